//! A pairing with its sliced indices, and how good that is.

use std::cmp::Ordering;

use super::Memory;
use super::network::Network;
use super::slicing::{self, Shares};
use super::tuning::{EXCESS_BITS_PER_SLICE, MOST_AXES, SLICE_WEIGHT, WIDTH_WEIGHT};
use crate::graph::Vertex;
use crate::{Result, Watch};

/// Lower is better, field by field.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) struct Score {
    /// Whether some intermediate is too large to form, so that a step has more than two tensors.
    pub merges_steps: bool,
    /// Whether a step has too many axes to run, only because of those of length one.
    has_too_many_axes: bool,
    /// The next field, and a little for each bit of the largest intermediate and of the slices.
    pub bits: f64,
    /// The logarithm of the operations of all slices together.
    pub operation_bits: f64,
    /// The logarithm of the cells of the largest intermediate.
    pub width: f64,
}

impl Score {
    pub(super) fn order(&self, other: &Self) -> Ordering {
        self.partial_cmp(other).unwrap_or(Ordering::Equal)
    }
}

/// All that a search keeps of a network.
#[derive(Clone)]
pub(super) struct Plan {
    pub pairs: Vec<[usize; 2]>,
    pub sliced: Vec<Vertex>,
    pub score: Score,
}

impl Plan {
    pub(super) fn of(network: &Network, memory: Memory) -> Self {
        let (pairs, sliced) = (network.pairs().to_vec(), network.sliced().to_vec());
        Self { pairs, sliced, score: score(network, memory) }
    }

    /// [`Self::of`], after slicing whatever more it takes to fit, if that is allowed.
    pub(super) fn fitted(network: &mut Network, memory: Memory, watch: &mut Watch) -> Result<Self> {
        while memory.may_slice && slice_more(network, memory, watch)? {}
        Ok(Self::of(network, memory))
    }

    pub(super) fn apply(&self, network: &mut Network, watch: &mut Watch) -> Result<()> {
        network.set_sliced(self.sliced.clone());
        network.set_pairs(self.pairs.clone(), watch)
    }
}

/// The tensors that must fit in `memory`, and do not.
pub(super) fn oversize(network: &Network, memory: Memory) -> impl Iterator<Item = usize> {
    let output = memory.may_slice.then(|| network.root());
    let intermediates = network.operands()..network.root();
    intermediates.chain(output).filter(move |&tensor| network.cells(tensor) > memory.cells)
}

/// The logarithm of the sum of the powers of two with these exponents, or 0 if there are none.
pub(super) fn bits_of_sum(bits: &[f64]) -> f64 {
    let most = bits.iter().copied().fold(0.0, f64::max);
    most + libm::log2(bits.iter().map(|each| libm::exp2(each - most)).sum::<f64>().max(1.0))
}

pub(super) fn score(network: &Network, memory: Memory) -> Score {
    let lengths = network.einsum.sizes;
    let mut is_formed = vec![true; network.results().end];
    if !memory.may_slice {
        oversize(network, memory).for_each(|tensor| is_formed[tensor] = false);
    }
    // What an unformed tensor hands on to the next step: its steps, and the indices that they sum.
    let mut handed_on = vec![(0.0, 0.0); is_formed.len()];
    let (mut step_bits, mut has_too_many_axes) = (Vec::new(), false);
    for result in network.bottom_up() {
        let [a, b] = network.parts(result).map(|part| handed_on[part]);
        let (steps, bits) = (1.0 + a.0 + b.0, network.operation_bits(result) + a.1 + b.1);
        if is_formed[result] {
            step_bits.push(bits + libm::log2(steps));
        } else {
            handed_on[result] = (steps, bits - network.bits(network.indices(result)));
        }
        let axes = || network.step(network.parts(result));
        has_too_many_axes |= axes().count() > MOST_AXES
            && axes().filter(|&index| lengths.of(index) > 1).count() <= MOST_AXES;
    }
    let slices = network.sliced().iter().map(|&index| libm::log2(lengths.of(index) as f64));
    let slice_bits: f64 = slices.sum();
    let operation_bits = bits_of_sum(&step_bits) + slice_bits;
    let intermediates = network.operands()..network.root();
    let width = intermediates.map(|each| network.bits(network.indices(each))).fold(0.0, f64::max);
    Score {
        merges_steps: is_formed.contains(&false),
        has_too_many_axes,
        bits: operation_bits + WIDTH_WEIGHT * width + SLICE_WEIGHT * slice_bits,
        operation_bits,
        width,
    }
}

/// Slices the best few indices, unless everything fits. Returns whether it did.
fn slice_more(network: &mut Network, memory: Memory, watch: &mut Watch) -> Result<bool> {
    let (count, limit_bits) = (network.index_count(), libm::log2(memory.cells));
    let large = Vec::from_iter(oversize(network, memory));
    if large.is_empty() {
        return Ok(false);
    }
    let size_bits = Vec::from_iter(large.iter().map(|&each| network.bits(network.indices(each))));
    let step_bits = Vec::from_iter(network.results().map(|each| network.operation_bits(each)));
    watch.tick(20 * network.results().map(|each| 1 + network.legs(each).len()).sum::<usize>())?;
    let (all_sizes, all_steps) = (bits_of_sum(&size_bits), bits_of_sum(&step_bits));
    let tensors = large.iter().map(|&tensor| network.indices(tensor));
    let sizes = size_bits.iter().map(|bits| libm::exp2(bits - all_sizes));
    let steps = network.pairs().iter().map(|&pair| network.step(pair));
    let work = step_bits.iter().map(|bits| libm::exp2(bits - all_steps));
    // A sliced index has length one here, so it frees nothing and is not ranked.
    let length = |index| (index, network.product([index].into_iter()));
    let ranked = slicing::rank(
        (0..count as Vertex).map(length),
        &Shares::of(count, tensors.zip(sizes)),
        &Shares::of(count, steps.zip(work)),
    );
    let excess = size_bits.iter().copied().fold(0.0, f64::max) - limit_bits;
    let taken = ranked.into_iter().take(1 + (excess / EXCESS_BITS_PER_SLICE) as usize);
    network.set_sliced(network.sliced().iter().copied().chain(taken).collect());
    Ok(true)
}
