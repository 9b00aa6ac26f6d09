//! Contraction paths: the order in which to multiply an einsum's operands, two at a time.

mod anneal;
mod buckets;
mod budget;
mod network;
mod optimal;
mod path;
mod plan;
mod reconfigure;
mod search;
mod simplify;
pub(crate) mod slicing;
mod subnetwork;
mod sweep;
#[cfg(test)]
mod tests;
mod tuning;
mod windows;

use std::time::Instant;

use network::Network;
use plan::Plan;

use crate::graph::{Lists, States, Vertex};
use crate::support::random::stream;
use crate::{Error, Result, Watch};
use tuning::{HOPELESS_BITS, temperatures};

/// A product of tensors, summed over the indices that its output lacks.
#[derive(Clone, Copy)]
pub struct Einsum<'a> {
    /// The indices of each operand, and then those of the output.
    pub terms: &'a Lists,
    /// The length of each index.
    pub sizes: &'a States,
}

/// How large an intermediate may be, and what becomes of one that would be larger.
#[derive(Clone, Copy, Debug)]
pub struct Memory {
    /// The most cells, or infinity.
    pub cells: f64,
    /// If so, indices are sliced until everything fits, the output included. If not, the
    /// intermediate is never formed, and its tensors join the next step.
    pub may_slice: bool,
}

impl Memory {
    const UNLIMITED: Self = Self { cells: f64::INFINITY, may_slice: false };
}

/// What the caller asks of a path.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// The limit on intermediates.
    pub memory: Memory,
    /// Whether a step that sums an index costs double, as numpy and opt_einsum count. Only the
    /// optimal paths of a few operands are fine enough to tell.
    pub counts_additions: bool,
    /// An order of all indices, the output's last, to start from in place of the search's own.
    pub order: Option<&'a [Vertex]>,
    /// Of the search's random choices.
    pub seed: u64,
    /// The multiple of the default work.
    pub restarts: usize,
    /// When to stop, in place of the default work.
    pub deadline: Option<Instant>,
    /// `None` means every core.
    pub threads: Option<usize>,
}

/// A way to contract an einsum.
pub struct Path {
    /// Each as positions in the list of operands left, to whose end its result is added.
    pub steps: Lists,
    /// The steps are made once for each combination of these indices' values.
    pub sliced: Vec<Vertex>,
}

/// The path with the fewest operations that the search finds; for a few operands, of all.
pub fn path(einsum: Einsum, options: &Options, watch: &mut Watch) -> Result<Path> {
    let (mut network, memory) = (Network::new(einsum, watch)?, options.memory);
    if !optimal::pair(&mut network, options, watch)? {
        let plan = search::best_plan(&network, options, watch)?;
        plan.apply(&mut network, watch)?;
        if !memory.may_slice && budget::is_cramped(plan.score, options) {
            reconfigure::reconfigure(&mut network, options, watch)?;
        }
    }
    if memory.cells.is_finite() {
        let score = plan::score(&network, memory);
        if score.merges_steps && score.operation_bits > HOPELESS_BITS {
            return Err(Error::TooLarge(format!(
                "the best path found within {} cells takes 2^{:.0} operations, and would never \
                 finish; slice it instead, with Optimizer(max_size={0}).search(...)",
                memory.cells, score.operation_bits
            )));
        }
    }
    Ok(Path { steps: path::steps(&network, memory)?, sliced: network.sliced().to_vec() })
}

/// The pairs, bottom up: the operands are numbered first, and then each pair's result.
///
/// They follow `order`, which is as in [`Options`], and are then annealed, but not into larger
/// tensors. `work` gives the annealing's work from the operations before it.
pub(crate) fn pairing(
    einsum: Einsum,
    order: &[Vertex],
    work: impl Fn(f64) -> u64,
    watch: &mut Watch,
) -> Result<Vec<[u32; 2]>> {
    if einsum.terms.len() <= 2 {
        return Ok(Vec::new());
    }
    let mut network = Network::new(einsum, watch)?;
    buckets::pair_by_buckets(&mut network, order, watch)?;
    let work = work(network.results().map(|result| network.operations(result)).sum());
    if work > 0 {
        let memory = Memory { cells: network.largest_intermediate(), may_slice: false };
        let random = &mut stream(0, 0);
        let before = Plan::of(&network, memory);
        anneal::anneal(&mut network, memory, temperatures::COOL, work, random, watch)?;
        if before.score < plan::score(&network, memory) {
            before.apply(&mut network, watch)?;
        }
    }
    let mut numbers = Vec::from_iter(0..network.results().end as u32);
    let renumber = |(number, result): (u32, usize)| {
        numbers[result] = number;
        network.parts(result).map(|part| numbers[part])
    };
    Ok((network.operands() as u32..).zip(network.bottom_up()).map(renumber).collect())
}
