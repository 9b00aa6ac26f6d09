//! The moves that change which indices are sliced: one more, one fewer, or one for another.

use rand::RngExt;

use super::tree::Tree;
use crate::contraction::slicing::{self, Shares};
use crate::contraction::tuning::anneal::{NEGLIGIBLE_SHARE, SLICING_CHOICES, SLICING_HEAT, SWAPS};
use crate::support::random::{Random, exponential};
use crate::{Result, Watch};

/// `strictness` is the share of all operations that one limit's worth of excess is taken to cost.
pub(super) fn reslice(
    tree: &mut Tree,
    strictness: f64,
    temperature: f64,
    random: &mut Random,
    watch: &mut Watch,
) -> Result<()> {
    let energy = |tree: &Tree| {
        let bits = |position: &u32| libm::log2(tree.length(*position));
        let slices: f64 = tree.sliced.iter().map(bits).sum();
        slices + libm::log2(tree.operations() * (1.0 + strictness * tree.excess()))
    };
    let mut present = energy(tree);
    // The first try restores no index, and so can only add one.
    for swap in 0..=SWAPS.min(tree.sliced.len()) {
        watch.tick(10 * tree.nodes.len())?;
        let restored = (swap > 0 && !tree.sliced.is_empty())
            .then(|| tree.sliced[random.random_range(0..tree.sliced.len())]);
        if let Some(position) = restored {
            tree.toggle(position);
            if energy(tree) <= present {
                present = energy(tree);
                continue;
            }
        }
        let added = replacement(tree, restored, random, watch)?;
        added.into_iter().for_each(|position| tree.toggle(position));
        let slack = SLICING_HEAT * temperature * f64::from(exponential(random));
        if energy(tree) < present + if swap > 0 { slack } else { 0.0 } {
            present = energy(tree);
        } else {
            added.into_iter().chain(restored).for_each(|position| tree.toggle(position));
        }
    }
    Ok(())
}

/// One of the best few indices to slice, other than `restored`. There is none if everything fits.
fn replacement(
    tree: &Tree,
    restored: Option<u32>,
    random: &mut Random,
    watch: &mut Watch,
) -> Result<Option<u32>> {
    if tree.oversize().next().is_none() {
        return Ok(None);
    }
    let (count, negligible) = (tree.position_count(), NEGLIGIBLE_SHARE * tree.operations());
    let tensors =
        tree.oversize().map(|edge| (tree.positions_on(edge, edge), tree.cells[edge as usize]));
    let costly = tree.nodes.iter().filter(|node| node.operations > negligible);
    watch.tick(10 * count + 150 * (tree.oversize().count() + costly.clone().count()))?;
    let steps =
        costly.map(|node| (tree.positions_on(node.edges[0], node.edges[1]), node.operations));
    let open = (0..count as u32).filter(|&each| !tree.is_sliced(each) && Some(each) != restored);
    let ranked = slicing::rank(
        open.map(|position| (position, tree.length(position))),
        &Shares::of(count, tensors),
        &Shares::of(count, steps),
    );
    Ok((!ranked.is_empty())
        .then(|| ranked[random.random_range(0..SLICING_CHOICES.min(ranked.len()))]))
}
