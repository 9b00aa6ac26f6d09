//! A pairing that grows one tensor, by the neighbour that adds least to it.
//!
//! Ties go to the neighbour met last, and then to the one straight ahead. On a lattice, that lays
//! down one row and fills in each further row before it starts the next.

use std::collections::BinaryHeap;

use rand::RngExt;
use rand::seq::SliceRandom;

use super::Memory;
use super::network::Network;
use super::plan::score;
use super::tuning::{FRONT_STEPS_PER_BIT, MOST_SWEEPS};
use crate::graph::{Lists, Vertex};
use crate::support::random::Random;
use crate::{Result, Watch};

/// The best of as many sweeps as `work` allows, and of one at least.
pub(super) fn best_of<'a>(
    unpaired: &Network<'a>,
    work: u64,
    random: &mut Random,
    watch: &mut Watch,
) -> Result<Network<'a>> {
    let end = watch.spent() + work;
    let mut holders = unpaired.einsum.terms.transpose(unpaired.index_count(), watch)?;
    holders.dedup();
    let neighbourhood = Neighbourhood { network: unpaired, holders };
    let mut sweep = |watch: &mut Watch| -> Result<_> {
        let (mut network, order) = (unpaired.clone(), neighbourhood.sweep(random, watch)?);
        order[1..].iter().try_fold(order[0], |grown, &next| network.join([grown, next], watch))?;
        Ok((score(&network, Memory::UNLIMITED), network))
    };
    let (mut best, mut tries) = (sweep(watch)?, 1);
    while tries < MOST_SWEEPS && watch.spent() < end {
        best = std::cmp::min_by(best, sweep(watch)?, |a, b| a.0.order(&b.0));
        tries += 1;
    }
    Ok(best.1)
}

struct Neighbourhood<'a> {
    network: &'a Network<'a>,
    /// The terms that hold each index.
    holders: Lists,
}

impl Neighbourhood<'_> {
    fn operands_with(&self, index: Vertex) -> impl Iterator<Item = usize> {
        let terms = self.holders.get(index as usize).iter().map(|&term| term as usize);
        terms.filter(|&term| term < self.network.operands())
    }

    /// The operand farthest from `source`, which on a lattice is a corner; and for each operand,
    /// the number of shortest ways to it, which is least along straight lines.
    fn explore(&self, source: usize) -> (usize, Vec<f64>) {
        let mut ways = vec![0.0; self.network.operands()];
        let (mut distances, mut is_crossed) =
            (vec![None; ways.len()], vec![false; self.holders.len()]);
        (ways[source], distances[source]) = (1.0, Some(0));
        let (mut reached, mut next) = (vec![source], 0);
        while let Some(&operand) = reached.get(next) {
            let further = distances[operand].map(|distance| distance + 1);
            let indices = self.network.indices(operand);
            for index in
                indices.filter(|&each| !std::mem::replace(&mut is_crossed[each as usize], true))
            {
                for other in self.operands_with(index) {
                    if distances[other].is_none() {
                        distances[other] = further;
                        reached.push(other);
                    }
                    if distances[other] == further {
                        ways[other] += ways[operand];
                    }
                }
            }
            next += 1;
        }
        (reached[next - 1], ways)
    }

    fn sweep(&self, random: &mut Random, watch: &mut Watch) -> Result<Vec<usize>> {
        let (network, operands) = (self.network, self.network.operands());
        let (first, _) = self.explore(random.random_range(0..operands));
        let (_, ways) = self.explore(first);
        // Uneven lengths bend the front, and a straight one may still be cheaper.
        let ignores_lengths: bool = random.random();
        let weight = |index: Vertex| {
            let bits = if ignores_lengths { 1.0 } else { network.bits([index].into_iter()) };
            (FRONT_STEPS_PER_BIT * bits) as i64
        };
        let mut growth: Vec<i64> =
            (0..operands).map(|operand| network.indices(operand).map(weight).sum()).collect();

        let (mut is_taken, mut met) = (vec![false; operands], vec![0; network.index_count()]);
        let (mut order, mut front, mut clock) = (Vec::new(), BinaryHeap::new(), 0);
        for source in [first].into_iter().chain(0..operands) {
            front.push((0, 0, source));
            while let Some((_, _, operand)) = front.pop() {
                if std::mem::replace(&mut is_taken[operand], true) {
                    continue;
                }
                order.push(operand);
                let mut relieved = Vec::new();
                for index in network.indices(operand) {
                    met[index as usize] += 1;
                    // Its other holders no longer open it, and the last of them closes it.
                    let met = met[index as usize];
                    let relief = i64::from(met == 1) + i64::from(met + 1 == network.holders(index));
                    let others = self.operands_with(index).take_while(|_| relief > 0);
                    for other in others.filter(|&other| !is_taken[other]) {
                        growth[other] -= relief * weight(index);
                        relieved.push(other);
                    }
                }
                watch.tick(200 + 100 * relieved.len())?;
                relieved.shuffle(random);
                relieved.sort_by(|&a, &b| ways[b].total_cmp(&ways[a]));
                for other in relieved {
                    clock += 1;
                    front.push((-growth[other], clock, other));
                }
            }
        }
        Ok(order)
    }
}
