//! An elimination order that is worth its search.

use num_traits::ToPrimitive;

use super::tuning::*;
use crate::cost::{Cost, Pruner, TableSize};
use crate::eliminate::criteria::{MinFill, MinWeight, WeightedMinFill};
use crate::eliminate::template::{Criterion, Elimination, Observer};
use crate::eliminate::{Problem, Ties};
use crate::graph::Vertex;
use crate::search::{self, Method, Options};
use crate::tree::ScoredOrder;
use crate::{Error, Result, Watch};

/// The total table size, as a float.
pub(super) fn cells(order: &ScoredOrder) -> f64 {
    order.sizes.total.to_f64().unwrap_or(f64::INFINITY)
}

/// Stops a run at its first hopeless table, which spares it the fill that would follow.
struct Hope<'a> {
    problem: &'a Problem<'a>,
    clique: Vec<Vertex>,
    cells: f64,
}

impl Observer for Hope<'_> {
    fn admits(&mut self, clique: impl Iterator<Item = Vertex>) -> bool {
        self.clique.clear();
        self.clique.extend(clique);
        self.cells =
            self.clique.iter().map(|&vertex| self.problem.states.of(vertex) as f64).product();
        self.cells <= HOPELESS_CELLS
    }
}

/// Min-fill's order.
pub(super) fn first(problem: &Problem, watch: &mut Watch) -> Result<ScoredOrder> {
    let mut hope = Hope { problem, clique: Vec::new(), cells: 0.0 };
    greedy(problem, MinFill, &mut hope, watch)?.ok_or_else(|| {
        hope.clique.sort_by_key(|&vertex| std::cmp::Reverse(problem.graph.degree(vertex)));
        hope.clique.truncate(CULPRITS);
        Error::Intractable { operations: hope.cells, culprits: hope.clique, is_conditioned: false }
    })
}

fn greedy(
    problem: &Problem,
    criterion: impl Criterion,
    observer: &mut impl Observer,
    watch: &mut Watch,
) -> Result<Option<ScoredOrder>> {
    let elimination = Elimination::new(problem, criterion, watch)?;
    let order = elimination.finish(problem, &Ties::BY_POSITION, observer, watch)?;
    order.map(|order| ScoredOrder::new(problem.graph, problem.states, order, watch)).transpose()
}

/// How hard to look for a better order.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// Of the usual work.
    pub(super) share: f64,
    /// How often the tables will be gone through.
    pub(super) cases: f64,
    /// The most threads to use.
    pub(super) threads: Option<usize>,
}

/// `best`, or a better order, found with work in proportion to what it can save. `inherited` gives
/// an order that was good for a larger problem.
pub(super) fn improve(
    problem: &Problem,
    mut best: ScoredOrder,
    inherited: impl FnOnce() -> Option<Vec<Vertex>>,
    effort: Effort,
    watch: &mut Watch,
) -> Result<Vec<Vertex>> {
    let (Problem { graph, states, .. }, size) = (*problem, problem.graph.size() as f64);
    let is_costly = |best: &ScoredOrder| effort.cases * cells(best) > GREEDY_CELLS_PER_SIZE * size;
    let consider = |best: &mut ScoredOrder, other: Option<ScoredOrder>| {
        if let Some(other) = other.filter(|other| TableSize.compare(other, best).is_lt()) {
            *best = other;
        }
    };
    if is_costly(&best)
        && let Some(mut order) = inherited()
    {
        order.sort_by_key(|&vertex| problem.stages.of(vertex));
        consider(&mut best, Some(ScoredOrder::new(graph, states, order, watch)?));
    }
    if is_costly(&best) && states.uniform().is_none() {
        let pruner = &mut Pruner::new(states, &TableSize, Some(&best));
        consider(&mut best, greedy(problem, WeightedMinFill::new(states)?, pruner, watch)?);
        let pruner = &mut Pruner::new(states, &TableSize, Some(&best));
        consider(&mut best, greedy(problem, MinWeight::new(states), pruner, watch)?);
    }
    let allowance = |best: &ScoredOrder| {
        let all = effort.cases * cells(best);
        let most = if all > MOST_OPERATIONS { MOST_SEARCH_IF_HOPELESS } else { MOST_SEARCH };
        (effort.share * most.min(SEARCH_PER_CELL * all)) as u64
    };
    if (allowance(&best) as f64) < LEAST_SEARCH_PER_SIZE * size {
        return Ok(best.order().to_vec());
    }
    let (start, threads) = (Some(best.order()), effort.threads);
    let options =
        Options { start, allowance: Some(&allowance), threads, ..Options::new(&TableSize) };
    Ok(search::triangulate(problem, Method::Auto, &options, watch)?.order().to_vec())
}
