//! Choosing the order, the pairing and the variables to condition on.

use super::order::{self, Effort};
use super::program::{Blueprint, Program, Role, Step};
use super::tuning::*;
use super::{Precision, Question, Resources};
use crate::contraction::slicing::{self, Shares};
use crate::contraction::{self, Einsum};
use crate::eliminate::{Problem, Stages};
use crate::graph::{Graph, Lists, Vertex};
use crate::model::Model;
use crate::support::wide::Wide;
use crate::tree::ScoredOrder;
use crate::{Error, Result, Watch};

/// All that was searched for. With it, any process builds the same program at once.
#[derive(Clone, Debug, Default)]
pub struct Schedule {
    /// The variables, first eliminated first.
    pub order: Vec<Vertex>,
    /// The contraction tree, bottom up: factors are numbered first, and then each pair's result.
    pub pairs: Vec<[u32; 2]>,
    /// The variables whose states are gone through case by case, slowest first.
    pub conditioned: Vec<Vertex>,
    /// What the cells hold.
    pub precision: Precision,
}

/// What to find a schedule for.
pub(super) struct Task<'a> {
    /// A simplified model.
    pub(super) model: &'a Model,
    /// In its numbering.
    pub(super) question: &'a Question,
    /// Before any conditioning.
    pub(super) roles: &'a [Role],
    /// How many runs the program will make.
    pub(super) runs: f64,
    /// Memory and threads.
    pub(super) resources: &'a Resources<'a>,
}

impl Schedule {
    /// `roles`, with the conditioned variables fixed.
    pub(super) fn roles(&self, roles: &[Role]) -> Vec<Role> {
        let mut roles = roles.to_vec();
        self.conditioned.iter().for_each(|&variable| roles[variable as usize] = Role::Fixed);
        roles
    }

    /// The number of cases.
    pub(super) fn cases(&self, model: &Model) -> f64 {
        self.conditioned.iter().map(|&variable| model.count(variable) as f64).product()
    }

    /// The memory that `program` takes on this schedule, a joint table included.
    pub(super) fn bytes(&self, program: &Program, model: &Model, question: &Question) -> f64 {
        self.precision.bytes() as f64 * program.arena as f64 + joint_bytes(model, question)
    }
}

/// A large joint table is held in a tally, as offsets, and as the answer.
fn joint_bytes(model: &Model, question: &Question) -> f64 {
    let Question::Joint(variables) = question else { return 0.0 };
    let cells: f64 = variables.iter().map(|&variable| model.count(variable) as f64).product();
    let bytes = cells * (2 * size_of::<Wide>() + size_of::<usize>() + size_of::<f64>()) as f64;
    if bytes > TRIVIAL_BYTES as f64 { bytes } else { 0.0 }
}

impl Task<'_> {
    /// A schedule with no conditioning. `inherited` gives an order of a larger problem.
    pub(super) fn unconditioned(
        &self,
        inherited: impl FnOnce() -> Option<Vec<Vertex>>,
        watch: &mut Watch,
    ) -> Result<Schedule> {
        let mut schedule = Schedule::default();
        self.search(&mut schedule, inherited, watch)?;
        Ok(schedule)
    }

    /// The program of `schedule`, for `lanes` rows at once.
    pub(super) fn program(
        &self,
        schedule: &Schedule,
        lanes: usize,
        watch: &mut Watch,
    ) -> Result<Program> {
        let (&Self { model, question, .. }, roles) = (self, &schedule.roles(self.roles));
        Blueprint { model, roles, question, order: &schedule.order, pairs: &schedule.pairs, lanes }
            .build(watch)
    }

    /// Conditions on one variable after another, searching again each time, until the program
    /// fits in memory. Refuses work past the limit.
    pub(super) fn fit(&self, schedule: &mut Schedule, watch: &mut Watch) -> Result<Program> {
        let joint = joint_bytes(self.model, self.question);
        if joint > 0.0 && !self.resources.allow(joint)? {
            let cause = format!(
                "the joint table alone needs {joint:.2e} bytes, which is more than the memory allowed"
            );
            return Err(Error::TooLarge(cause));
        }
        loop {
            let program = self.program(schedule, 1, watch)?;
            let operations = schedule.cases(self.model) * program.operations.iter().sum::<f64>();
            if schedule.precision.is_long()
                && operations * schedule.precision.cost() > MOST_LONG_OPERATIONS
            {
                return Err(Error::TooLarge(
                    "the signed tables cancel so far that an accurate result would take too long"
                        .into(),
                ));
            }
            if operations > MOST_OPERATIONS {
                let culprits =
                    schedule.conditioned.iter().copied().chain(self.rank(&program, schedule));
                return Err(Error::Intractable {
                    operations,
                    culprits: culprits.take(CULPRITS).collect(),
                    is_conditioned: !schedule.conditioned.is_empty(),
                });
            }
            if self.resources.allow(schedule.bytes(&program, self.model, self.question))? {
                return Ok(program);
            }
            // With no variable left, every tensor is a single cell.
            let Some(&variable) = self.rank(&program, schedule).first() else { return Ok(program) };
            schedule.conditioned.push(variable);
            self.search(schedule, || None, watch)?;
        }
    }

    /// The variables to condition on next, best first.
    fn rank(&self, program: &Program, schedule: &Schedule) -> Vec<Vertex> {
        let count = program.lens.len();
        let tensors = program.axes.iter().map(|axes| axes.iter().copied());
        let memory = Shares::of(count, tensors.zip(program.sizes.iter().copied()));
        let steps = program.steps.iter().map(|step| match *step {
            Step::Contract { operands, .. } => program.step_axes(operands),
            Step::Load { out: tensor, .. } | Step::Read { tensor, .. } => {
                program.step_axes([tensor; 2])
            }
        });
        let work = Shares::of(count, steps.zip(program.operations.iter().copied()));
        let is_open = |variable: &Vertex| !schedule.conditioned.contains(variable);
        let with_count = |variable| (variable, self.model.count(variable) as f64);
        // Cases can add up only after every maximum, so the variables of those go first.
        if let Question::MostProbable(variables) = self.question
            && variables.iter().any(is_open)
        {
            return slicing::rank(
                variables.iter().copied().filter(is_open).map(with_count),
                &memory,
                &work,
            );
        }
        slicing::rank((0..count as Vertex - 1).filter(is_open).map(with_count), &memory, &work)
    }

    /// Sets the order and the pairing, starting from the order that `schedule` has, if any.
    pub(super) fn search(
        &self,
        schedule: &mut Schedule,
        inherited: impl FnOnce() -> Option<Vec<Vertex>>,
        watch: &mut Watch,
    ) -> Result<()> {
        let (count, roles) = (self.model.variable_count(), schedule.roles(self.roles));
        let (kept, last): (&[Vertex], &[Vertex]) = match self.question {
            Question::Joint(variables) => (variables, variables),
            Question::MostProbable(variables) => (&[], variables),
            _ => (&[], &[]),
        };
        let (mut terms, mut term) = (Lists::default(), Vec::new());
        for scope in self.model.scopes().iter().chain([kept]) {
            term.clear();
            term.extend(scope.iter().filter(|&&variable| roles[variable as usize] != Role::Fixed));
            terms.push(&term)?;
        }
        let mut listed = Lists::default();
        if !last.is_empty() {
            listed.push(last)?;
        }
        let (graph, stages) =
            (Graph::from_scopes(count, &terms, watch)?, Stages::new(count, &listed)?);
        let problem = &Problem { graph: &graph, states: self.model.states(), stages: &stages };

        let (start, share) = match std::mem::take(&mut schedule.order) {
            order if order.is_empty() => (order::first(problem, watch)?, 1.0),
            order => (ScoredOrder::new(&graph, problem.states, order, watch)?, RESEARCH_SHARE),
        };
        let cases = self.runs * schedule.cases(self.model) * schedule.precision.cost();
        let effort = Effort { share, cases, threads: self.resources.threads };
        schedule.order = order::improve(problem, start, inherited, effort, watch)?;

        // Annealing the pairs knows nothing of sums that must come before maxima.
        let is_mixed = matches!(self.question, Question::MostProbable(_)) && last.len() < count;
        let factors = self.model.scopes().len() as f64;
        let work = |operations: f64| {
            let work = (PAIRING_PER_OPERATION * cases * operations)
                .min(MOST_PAIRING_PER_FACTOR * factors)
                .min(MOST_SEARCH_IF_HOPELESS);
            if is_mixed || work < LEAST_PAIRING_PER_FACTOR * factors { 0 } else { work as u64 }
        };
        let einsum = Einsum { terms: &terms, sizes: problem.states };
        schedule.pairs = contraction::pairing(einsum, &schedule.order, work, watch)?;
        Ok(())
    }
}
