//! Choosing indices to slice: to fix at each of their values in turn, so that memory becomes time.
//!
//! Inference calls this conditioning.

use crate::graph::Vertex;

/// For each index, the share of some total that lies in sets which hold it.
pub(crate) struct Shares(Vec<f64>);

impl Shares {
    /// `sets` are lists of indices below `count`, each with its weight.
    pub(crate) fn of<I: IntoIterator<Item = Vertex>>(
        count: usize,
        sets: impl Iterator<Item = (I, f64)>,
    ) -> Self {
        let (mut shares, mut total) = (vec![0.0; count], f64::MIN_POSITIVE);
        for (indices, weight) in sets {
            total += weight;
            indices.into_iter().for_each(|index| shares[index as usize] += weight);
        }
        shares.iter_mut().for_each(|share| *share /= total);
        Self(shares)
    }
}

/// Those of `candidates`, each an index and its length, that free any memory, best first: the one
/// that adds the fewest bits of work for each bit of memory that it frees.
///
/// `memory` weighs the tensors that take too much of it, and `work` the steps by their operations.
pub(crate) fn rank(
    candidates: impl Iterator<Item = (Vertex, f64)>,
    memory: &Shares,
    work: &Shares,
) -> Vec<Vertex> {
    /// Even an index that is in every step repeats some overhead, so freeing more is still better.
    const LEAST_ADDED_BITS: f64 = 0.02;
    let rate = |(index, len): (Vertex, f64)| {
        let left_of = |shares: &Shares| 1.0 - shares.0[index as usize] * (1.0 - 1.0 / len);
        let added = libm::log2(len * left_of(work)).max(0.0) + LEAST_ADDED_BITS;
        let freed = -libm::log2(left_of(memory));
        (freed > 0.0).then_some((added / freed, index))
    };
    let held = candidates.filter(|&(index, _)| memory.0[index as usize] > 0.0);
    let mut rated: Vec<_> = held.filter_map(rate).collect();
    rated.sort_by(|a, b| a.0.total_cmp(&b.0));
    rated.into_iter().map(|(_, index)| index).collect()
}
