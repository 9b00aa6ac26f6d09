//! From an elimination order of the indices to a pairing of a network that has no pairs yet.

use std::collections::BTreeSet;

use super::network::Network;
use super::tuning::PARTNERS;
use crate::eliminate::{Problem, Stages};
use crate::graph::{Graph, Lists, Vertex};
use crate::search::{Method, Options, triangulate};
use crate::{Result, Watch};

/// Follows an order from triangulating the graph in which each term is a clique.
pub(super) fn pair_by_triangulation(
    network: &mut Network,
    method: Method,
    options: &Options,
    watch: &mut Watch,
) -> Result<()> {
    let (count, mut last) = (network.index_count(), Lists::default());
    last.push(network.output())?;
    let graph = &Graph::from_scopes(count, network.einsum.terms, watch)?;
    let problem =
        Problem { graph, states: network.einsum.sizes, stages: &Stages::new(count, &last)? };
    pair_by_buckets(network, triangulate(&problem, method, options, watch)?.order(), watch)
}

/// Each tensor waits at its first index in `order`, and each bucket is contracted to one.
pub(super) fn pair_by_buckets(
    network: &mut Network,
    order: &[Vertex],
    watch: &mut Watch,
) -> Result<()> {
    let mut step_of = vec![order.len(); network.index_count()];
    order.iter().enumerate().for_each(|(step, &index)| step_of[index as usize] = step);
    let bucket_of = |network: &Network, tensor: usize, from: usize| {
        let steps = network.indices(tensor).map(|index| step_of[index as usize]);
        steps.filter(|&step| step >= from).min().unwrap_or(order.len())
    };
    let mut buckets = vec![Vec::new(); order.len() + 1];
    (0..network.operands()).for_each(|each| buckets[bucket_of(network, each, 0)].push(each));
    for step in 0..=order.len() {
        if let Some(result) = pair_all(network, std::mem::take(&mut buckets[step]), watch)? {
            buckets[bucket_of(network, result, step + 1)].push(result);
        }
    }
    Ok(())
}

fn pair_all(
    network: &mut Network,
    tensors: Vec<usize>,
    watch: &mut Watch,
) -> Result<Option<usize>> {
    // Ordered by size, and equal tensors side by side.
    let key = |network: &Network, tensor: usize| {
        (network.cells(tensor).to_bits(), network.legs(tensor).last().map(|leg| leg.0), tensor)
    };
    let mut waiting: BTreeSet<_> = tensors.into_iter().map(|each| key(network, each)).collect();
    while let Some((_, _, smallest)) = waiting.pop_first() {
        let operations = |other| network.product(network.step([smallest, other])).to_bits();
        let partners = waiting.iter().take(PARTNERS);
        let Some(&partner) = partners.min_by_key(|&&(_, _, other)| operations(other)) else {
            return Ok(Some(smallest));
        };
        waiting.remove(&partner);
        let result = network.join([smallest, partner.2], watch)?;
        watch.tick(40 + 3 * PARTNERS * network.legs(result).len())?;
        waiting.insert(key(network, result));
    }
    Ok(None)
}
