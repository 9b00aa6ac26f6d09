//! Annealing a pairing by its operations, together with the indices that it slices.
//!
//! The limit on memory is soft at first: each tensor that is too large pays for its cells, at a
//! price that rises as the temperature falls.

mod regraft;
mod reslice;
mod tree;

use rand::Rng;
use regraft::Regrafter;
use tree::{Node, Tree};

use super::Memory;
use super::network::Network;
use super::windows::{self, Window};
use crate::contraction::tuning::anneal::*;
use crate::contraction::tuning::{SLICE_WEIGHT, WIDTH_WEIGHT, temperatures};
use crate::cost::TableSize;
use crate::graph::Vertex;
use crate::search::improve::anneal::{Annealed, Metropolis, Schedule, cool};
use crate::support::bits::vectorised;
use crate::support::random::Random;
use crate::{Result, Watch};

/// Leaves `network` with the best pairing met on the way down from `temperature`. A deadline ends
/// the annealing early, and is no error.
pub(super) fn anneal(
    network: &mut Network,
    memory: Memory,
    temperature: f64,
    work: u64,
    random: &mut Random,
    watch: &mut Watch,
) -> Result<()> {
    let (mut pairs, mut sliced) = (network.pairs().to_vec(), network.sliced().to_vec());
    watch.until(None, |watch| {
        for (number, window) in windows::cover(network, WINDOW_STEPS, watch)?.iter().enumerate() {
            // Slicing changes every window, so only the costliest chooses it.
            let memory = Memory { may_slice: memory.may_slice && number == 0, ..memory };
            let work = (window.share * work as f64) as u64;
            let mut walk = Walk::new(network, window, memory, work, watch)?;
            let schedule = Schedule {
                cost: &TableSize,
                temperatures: [temperature, temperatures::COLD],
                work,
            };
            let outcome = cool(&mut walk, &schedule, random, watch);
            tree::splice(window, &walk.best_nodes, network.operands(), &mut pairs);
            sliced.retain(|&index| !memory.may_slice || !walk.tree.has_index(index));
            sliced.extend(walk.best_sliced.iter().filter(|_| memory.may_slice));
            outcome?;
        }
        Ok(())
    })?;
    network.set_sliced(sliced);
    watch.regardless_of_time(|watch| network.set_pairs(pairs, watch))
}

struct Walk {
    tree: Tree,
    regrafter: Regrafter,
    may_slice: bool,
    sweeps: usize,
    /// The value of [`Watch::spent`] at which even a sweep is cut short.
    end: u64,
    best_nodes: Vec<Node>,
    best_sliced: Vec<Vertex>,
}

impl Walk {
    fn new(
        network: &Network,
        window: &Window,
        memory: Memory,
        work: u64,
        watch: &mut Watch,
    ) -> Result<Self> {
        let tree = Tree::new(network, window, memory, watch)?;
        Ok(Self {
            regrafter: Regrafter::new(&tree),
            may_slice: memory.may_slice,
            sweeps: 0,
            end: watch.spent() + work,
            best_nodes: tree.nodes.clone(),
            best_sliced: tree.sliced_indices(),
            tree,
        })
    }

    /// What a tensor that is too large pays for each cell.
    fn price(&self, strictness: f64) -> f64 {
        let tree = &self.tree;
        let price = strictness * tree.operations() / tree.most_cells;
        if self.may_slice {
            // The slope of the energy that slicing follows.
            price / (1.0 + strictness * tree.excess())
        } else {
            UNSLICED_STRICTNESS * price
        }
    }
}

impl Annealed for Walk {
    fn measure(&self) -> (f64, u32) {
        let excess = self.tree.excess();
        let handicap = if excess > 0.0 { OVERSIZE_HANDICAP * (1.0 + excess) } else { 1.0 };
        let for_width = libm::pow(self.tree.largest_inner_cells(), WIDTH_WEIGHT);
        let for_slices = libm::pow(self.tree.slices(), 1.0 + SLICE_WEIGHT);
        (for_slices * self.tree.operations() * for_width * handicap, 0)
    }

    fn keep(&mut self) {
        self.best_nodes.copy_from_slice(&self.tree.nodes);
        self.best_sliced = self.tree.sliced_indices();
    }

    fn sweep(
        &mut self,
        metropolis: Metropolis,
        random: &mut Random,
        watch: &mut Watch,
    ) -> Result<()> {
        let temperature = metropolis.temperature;
        let strictness = libm::pow(STRICT_TEMPERATURE / temperature, STRICTNESS_POWER);
        self.sweeps += 1;
        if self.may_slice
            && temperature < SLICING_TEMPERATURE
            && self.sweeps.is_multiple_of(SWEEPS_PER_RESLICING)
        {
            reslice::reslice(&mut self.tree, strictness, temperature, random, watch)?;
        }
        let price = if self.tree.most_cells.is_finite() { self.price(strictness) } else { 0.0 };
        let Self { tree, regrafter, end, .. } = self;
        vectorised(
            #[inline(always)]
            || {
                for step in tree.steps() {
                    watch.tick(regrafter.regraft(
                        tree,
                        step,
                        temperature,
                        price,
                        random.next_u64(),
                    ))?;
                    if watch.spent() >= *end {
                        break;
                    }
                }
                debug_assert!(tree.is_consistent());
                Ok(())
            },
        )
    }
}
