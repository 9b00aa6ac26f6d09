//! Cutting a tree into parts of bounded size, whose indices fit in rows of bits.

use std::collections::BinaryHeap;

use super::network::Network;
use super::plan::bits_of_sum;
use super::tuning::anneal::WINDOW_INDICES;
use crate::{Result, Watch};

/// A connected set of steps. It can be paired anew without changing any other step.
pub(super) struct Window {
    /// The tensors that enter it.
    pub leaves: Vec<usize>,
    /// The results of its steps, each after its parts. The last one leaves it.
    pub results: Vec<usize>,
    /// The logarithm of its operations.
    pub bits: f64,
    /// Of the work: half goes by the number of steps, and half by their operations.
    pub share: f64,
}

/// Windows of two steps or more, costliest first. Each grows from the costliest step left.
pub(super) fn cover(
    network: &Network,
    most_steps: usize,
    watch: &mut Watch,
) -> Result<Vec<Window>> {
    const UNOWNED: usize = usize::MAX;
    let tensors = network.results().end;
    let (mut parents, mut bits) = (vec![network.root(); tensors], vec![0.0; tensors]);
    for result in network.results() {
        watch.tick(100 + 8 * network.legs(result).len())?;
        network.parts(result).into_iter().for_each(|part| parents[part] = result);
        bits[result] = network.operation_bits(result).abs();
    }
    let mut seeds = Vec::from_iter(network.results());
    seeds.sort_by(|&a, &b| bits[b].total_cmp(&bits[a]));

    // Each step and each index is marked with the seed of the last window to take it.
    let (mut owners, mut index_owners) =
        (vec![UNOWNED; tensors], vec![UNOWNED; network.index_count()]);
    let (mut windows, all_bits) = (Vec::new(), bits_of_sum(&bits[network.results()]));
    for seed in seeds {
        let (mut front, mut steps, mut indices) = (BinaryHeap::from([(0, seed)]), 0, 0);
        while let Some((_, result)) =
            front.pop().filter(|_| steps < most_steps && indices < WINDOW_INDICES)
        {
            if result < network.operands() || owners[result] != UNOWNED {
                continue;
            }
            owners[result] = seed;
            steps += 1;
            for index in network.step(network.parts(result)) {
                indices +=
                    usize::from(std::mem::replace(&mut index_owners[index as usize], seed) != seed);
            }
            let around = network.parts(result).into_iter().chain([parents[result]]);
            front.extend(around.map(|other| (bits[other].to_bits(), other)));
        }
        if steps < 2 {
            continue;
        }
        let mut top = seed;
        while top != network.root() && owners[parents[top]] == seed {
            top = parents[top];
        }
        let (mut leaves, mut results, mut stack) = (Vec::new(), Vec::new(), vec![top]);
        while let Some(tensor) = stack.pop() {
            if owners[tensor] == seed {
                results.push(tensor);
                stack.extend(network.parts(tensor));
            } else {
                leaves.push(tensor);
            }
        }
        results.reverse();
        let bits = bits_of_sum(&Vec::from_iter(results.iter().map(|&result| bits[result])));
        let share =
            (steps as f64 / network.results().len() as f64 + libm::exp2(bits - all_bits)) / 2.0;
        windows.push(Window { leaves, results, bits, share });
    }
    Ok(windows)
}
