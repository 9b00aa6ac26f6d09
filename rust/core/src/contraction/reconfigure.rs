//! Pairing the costliest part of a tree again, optimally.
//!
//! Under a tight limit on memory, the way from one pairing that fits to a better one can lead only
//! through pairings that do not. Annealing seldom finds such a way.

use super::network::Network;
use super::plan::{self, Plan};
use super::subnetwork::Subnetwork;
use super::tuning::MOST_OPTIMAL_UNDER_LIMIT;
use super::{Options, optimal, windows};
use crate::{Result, Watch};

/// Leaves `network`, which slices nothing, no worse than it was.
pub(super) fn reconfigure(
    network: &mut Network,
    options: &Options,
    watch: &mut Watch,
) -> Result<()> {
    let windows = windows::cover(network, MOST_OPTIMAL_UNDER_LIMIT - 1, watch)?;
    let Some(window) = windows.first() else { return Ok(()) };
    let output = Vec::from_iter(network.indices(window.results[window.results.len() - 1]));
    let part = Subnetwork::new(network, window.leaves.clone(), &output)?;
    let mut solved = Network::new(part.einsum(), watch)?;
    if !optimal::pair(&mut solved, options, watch)? {
        return Ok(());
    }
    let before = Plan::of(network, options.memory);
    let (tensors, mut pairs) =
        ([&window.leaves[..], &window.results].concat(), before.pairs.clone());
    for (result, pair) in window.results.iter().zip(solved.pairs()) {
        pairs[result - network.operands()] = pair.map(|tensor| tensors[tensor]);
    }
    network.set_pairs(pairs, watch)?;
    if before.score < plan::score(network, options.memory) {
        before.apply(network, watch)?;
    }
    Ok(())
}
