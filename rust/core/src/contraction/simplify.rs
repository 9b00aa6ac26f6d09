//! Absorbing each tensor whose merger with a neighbour is no larger than the larger of the two.
//!
//! Circuits shrink several times over, and chains vanish. What is left is the *core*.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Memory;
use super::network::Network;
use super::subnetwork::Subnetwork;
use super::tuning::PARTNERS;
use crate::{Result, Watch};

/// Adds the pairs that absorb to `network`, which has none yet. Their results fit in `memory`.
pub(super) fn core(network: &mut Network, memory: Memory, watch: &mut Watch) -> Result<Subnetwork> {
    let tensors = absorb(network, memory, watch)?;
    Subnetwork::new(network, tensors, network.output())
}

/// The smallest tensor goes first, into the neighbour that takes it most cheaply. Returns those left.
fn absorb(network: &mut Network, memory: Memory, watch: &mut Watch) -> Result<Vec<usize>> {
    let key = |network: &Network, tensor: usize| {
        Reverse((network.cells(tensor).to_bits(), network.legs(tensor).len(), tensor))
    };
    // The last list holds the scalars, which are neighbours of each other.
    let scalars = network.index_count();
    let lists_of = |network: &Network, tensor: usize| match network.legs(tensor) {
        [] => vec![scalars],
        legs => legs.iter().map(|&(index, _)| index as usize).collect(),
    };
    let (mut holders, mut is_left) = (vec![Vec::new(); scalars + 1], Vec::new());
    let mut waiting = BinaryHeap::new();
    loop {
        for tensor in is_left.len()..network.results().end {
            lists_of(network, tensor).into_iter().for_each(|list| holders[list].push(tensor));
            waiting.push(key(network, tensor));
            is_left.push(true);
        }
        let Some(Reverse((_, _, tensor))) = waiting.pop() else { break };
        if !is_left[tensor] {
            continue;
        }
        let mut neighbours = Vec::new();
        for list in lists_of(network, tensor) {
            let holders = &mut holders[list];
            neighbours
                .extend(latest_left(holders, &is_left).iter().filter(|&&each| each != tensor));
        }
        neighbours.sort_unstable();
        neighbours.dedup();
        let (cells, mut best) = (network.cells(tensor), None);
        for other in neighbours {
            watch.tick(40 + 10 * (network.legs(tensor).len() + network.legs(other).len()))?;
            let merged = network.product(network.left_by([tensor, other]).map(|(index, _)| index));
            let axes = network.left_by([tensor, other]).count();
            let most_axes = network.legs(tensor).len().max(network.legs(other).len());
            if merged <= cells.max(network.cells(other)).min(memory.cells) && axes <= most_axes {
                let operations = network.product(network.step([tensor, other]));
                let offer = (operations.to_bits(), merged.to_bits(), other);
                best = Some(best.map_or(offer, |best| offer.min(best)));
            }
        }
        if let Some((_, _, other)) = best {
            network.join([tensor, other], watch)?;
            (is_left[tensor], is_left[other]) = (false, false);
        }
    }
    Ok((0..is_left.len()).filter(|&tensor| is_left[tensor]).collect())
}

/// The last few of `holders` that are left, so that an index in very many tensors costs little.
fn latest_left<'a>(holders: &'a mut Vec<usize>, is_left: &[bool]) -> &'a [usize] {
    let mut first = holders.len();
    while first > 0 && holders.len() - first < PARTNERS {
        first -= 1;
        if !is_left[holders[first]] {
            holders.remove(first);
        }
    }
    &holders[first..]
}
