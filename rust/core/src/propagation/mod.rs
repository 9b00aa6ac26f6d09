//! Loopy belief propagation, on the graph that colour passing compresses.
//!
//! Only the messages from factors are stored. A variable's belief is their product, and its message
//! to a factor is that belief with the factor's own message divided out. So a variable costs the
//! same whether it is in one factor of a group or in millions.

mod batch;
mod beliefs;
mod compress;
mod convergence;
mod damping;
mod kernel;
mod lanes;
mod sieve;
mod tuning;
mod weight;

use batch::Round;
use beliefs::{Beliefs, Products};
use compress::Compressed;
use convergence::Convergence;
use damping::Damping;

use crate::model::{self, Model, UNOBSERVED};
use crate::support::limits;
use crate::{Error, Result, Watch};

/// What the caller asks of the propagation.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The most rounds.
    pub iterations: u64,
    /// It stops once no message or belief changes by a larger share than this; at zero, never.
    pub tolerance: f64,
    /// The weight of a message's old value, below one. `None` damps only a run that is slow to settle.
    pub damping: Option<f64>,
    /// Whether to look for variables and factors that behave alike.
    pub lifted: bool,
    /// The relative difference within which tables may count as one.
    pub table_tolerance: f64,
}

/// The state after the last round.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// Of every variable, end to end.
    pub marginals: Vec<f64>,
    /// The Bethe estimate of the logarithm of the sum.
    pub log_evidence: f64,
    /// Whether the last round changed nothing by more than the tolerance.
    pub converged: bool,
    /// The rounds made.
    pub iterations: u64,
    /// The groups of unobserved variables and of factors that messages were sent between.
    pub groups: [usize; 2],
    /// The largest relative difference between a table and the one that stood for it.
    pub deviation: f64,
}

/// `evidence` has a state, or [`UNOBSERVED`], for each variable.
pub fn propagate(
    model: &Model,
    evidence: &[u32],
    options: &Options,
    watch: &mut Watch,
) -> Result<Outcome> {
    model.ensure_finite()?;
    if model.is_signed() {
        return Err(Error::Invalid("belief propagation needs tables with no negative cell".into()));
    }
    let graph = Compressed::new(model::given(model, evidence, watch)?, options, watch)?;
    let mut batches = batch::batches(&graph, watch)?;
    let (mut products, mut beliefs) = (Products::new(&graph, watch)?, Beliefs::new(&graph, watch)?);
    batches.iter().try_for_each(|batch| batch.multiply_into(&mut products, watch))?;
    beliefs.take(&mut products, &graph, watch)?;
    let mut before = Beliefs::new(&graph, watch)?;

    let most_degree = graph.variables.iter().map(|group| group.degree).fold(1.0, f64::max);
    let (mut iterations, mut converged) = (0, false);
    while iterations < options.iterations && !(converged && options.tolerance > 0.0) {
        let damping = Damping::of_round(iterations, options.damping);
        let convergence =
            Convergence::of_round(iterations, options.tolerance, damping, most_degree);
        let mut round = Round {
            beliefs: &beliefs,
            products: &mut products,
            damping,
            convergence,
            has_moved: false,
        };
        batches.iter_mut().try_for_each(|batch| batch.send(&mut round, watch))?;
        let has_moved = round.has_moved;
        std::mem::swap(&mut beliefs, &mut before);
        watch.tick(50)?;
        beliefs.take(&mut products, &graph, watch)?;
        converged = !has_moved && !beliefs.have_moved(&before, convergence, &graph);
        iterations += 1;
    }

    let mut log_evidence = graph.log_scale + beliefs.bethe_terms(&graph);
    for batch in &mut batches {
        log_evidence += batch.bethe_terms(&beliefs, watch)?;
    }
    Ok(Outcome {
        marginals: marginals(model, evidence, &graph, &beliefs.probabilities(&graph))?,
        log_evidence,
        converged,
        iterations,
        groups: [graph.variables.len(), graph.factors.len()],
        deviation: graph.deviation,
    })
}

/// From those of the groups to those of all variables, observed ones too.
fn marginals(
    model: &Model,
    evidence: &[u32],
    graph: &Compressed,
    of_groups: &[f64],
) -> Result<Vec<f64>> {
    let (mut all, mut groups) = (Vec::new(), graph.group_of.iter());
    limits::reserve(&mut all, model.states().counts().iter().sum::<u64>() as usize)?;
    for (&state, &count) in evidence.iter().zip(model.states().counts()) {
        match (state == UNOBSERVED).then(|| groups.next()).flatten() {
            Some(&group) => all.extend(&of_groups[graph.variables[group as usize].states()]),
            None => all.extend((0..count).map(|each| f64::from(each == u64::from(state)))),
        }
    }
    Ok(all)
}
