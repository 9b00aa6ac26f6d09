//! The search for a path: several starts, each annealed, and then the best of them again.

use std::time::Instant;

use rand::{Rng, RngExt};

use super::anneal::anneal;
use super::budget::{Budget, default_work};
use super::network::Network;
use super::plan::{self, Plan, bits_of_sum};
use super::subnetwork::Subnetwork;
use super::tuning::rounds::*;
use super::tuning::temperatures;
use super::{Options, buckets, simplify, sweep};
use crate::cost::TableSize;
use crate::search::tuning::threads::LEAST_WORK;
use crate::search::{self, Method};
use crate::support::random::{Random, stream};
use crate::support::watch::cores;
use crate::{Result, Watch};

/// Where an attempt begins. Each kind wins on some family of networks.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Start {
    /// The search for an order of the indices, which finds trees with several arms.
    Order,
    /// One front that moves through the network, as suits lattices.
    Sweep,
    /// A greedy order, melted. It settles into one long stem, as suits circuits and expanders.
    Melt,
    /// The plan of this rank so far, warmed until its larger parts can move.
    Reheat(usize),
    /// The plan of this rank so far, with its shape kept.
    Polish(usize),
}

/// Attempts that run side by side, and their share of a cycle.
pub(crate) type Round = (f64, &'static [Start]);

/// `unpaired` has no pairs yet.
pub(super) fn best_plan(unpaired: &Network, options: &Options, watch: &mut Watch) -> Result<Plan> {
    let (mut whole, memory) = (unpaired.clone(), options.memory);
    let mut share = 1.0;
    match options.order {
        Some(order) => buckets::pair_by_buckets(&mut whole, order, watch)?,
        None => {
            let core = simplify::core(&mut whole, memory, watch)?;
            let absorbed = Vec::from_iter(whole.results().map(|each| whole.operation_bits(each)));
            let deadline = options.deadline.map(|deadline| {
                let left = deadline.saturating_duration_since(Instant::now());
                deadline - left.mul_f64(if absorbed.is_empty() { 0.0 } else { WHOLE_SHARE })
            });
            let plan = plan_core(&core, &Options { deadline, ..*options }, watch)?;
            core.expand(&plan, &mut whole, watch)?;
            if absorbed.is_empty() {
                return Plan::fitted(&mut whole, memory, watch);
            }
            if !plan.score.merges_steps {
                share = libm::exp2(bits_of_sum(&absorbed) - plan.score.operation_bits)
                    .clamp(WHOLE_SHARE, 1.0);
            }
        }
    }
    // Absorbing is only nearly safe, so the whole network is annealed too.
    let first = Plan::fitted(&mut whole, memory, watch)?;
    let work = share * default_work(whole.operands(), first.score, options);
    Search { unpaired, options, pool: vec![first] }.run(&IMPROVING, work, watch)
}

fn plan_core(core: &Subnetwork, options: &Options, watch: &mut Watch) -> Result<Plan> {
    let unpaired = &Network::new(core.einsum(), watch)?;
    let mut network = unpaired.clone();
    let greedy = search::Options { deadline: options.deadline, ..search::Options::new(&TableSize) };
    buckets::pair_by_triangulation(&mut network, Method::MinFill, &greedy, watch)?;
    let first = Plan::fitted(&mut network, options.memory, watch)?;
    let work = default_work(network.operands(), first.score, options);
    Search { unpaired, options, pool: vec![first] }.run(&EXPLORING, work, watch)
}

/// The rounds of a cycle.
pub(crate) struct Cycle {
    /// When there is work enough to melt a tree and cool it again.
    pub(crate) long: &'static [Round],
    /// Otherwise.
    pub(crate) short: &'static [Round],
}

struct Search<'a> {
    unpaired: &'a Network<'a>,
    options: &'a Options<'a>,
    /// The best few plans, best first. None descends from another.
    pool: Vec<Plan>,
}

impl Search<'_> {
    fn run(mut self, cycle: &Cycle, work: f64, watch: &mut Watch) -> Result<Plan> {
        let (operands, deadline) = (self.unpaired.operands(), self.options.deadline);
        let mut budget = Budget::new(work, operands, deadline, watch);
        let random = &mut stream(self.options.seed, 0);
        watch.until(deadline, |watch| {
            loop {
                let is_long = budget.work(1.0, 1.0, watch) >= LONG_CYCLE_RATE * operands as f64;
                let mut share_left = 1.0;
                for &(share, starts) in if is_long { cycle.long } else { cycle.short } {
                    let work = budget.work(share, share_left, watch);
                    if budget.is_late() {
                        return Ok(());
                    }
                    self.play(starts, work, random, watch)?;
                    share_left -= share;
                }
                if !budget.next_cycle(self.pool[0].score, watch) {
                    return Ok(());
                }
            }
        })?;
        Ok(self.pool.swap_remove(0))
    }

    fn play(
        &mut self,
        starts: &[Start],
        work: f64,
        random: &mut Random,
        watch: &mut Watch,
    ) -> Result<()> {
        let threads = if work < LEAST_WORK as f64 { 1 } else { cores(self.options.threads) };
        // Without a deadline, the attempts must not depend on the machine.
        let count = match self.options.deadline {
            Some(_) => starts.len().next_multiple_of(threads),
            None => starts.len(),
        };
        let (seed, start_of) = (random.next_u64(), |number| starts[number % starts.len()]);
        let found = watch.map(count, threads, |number, watch| {
            let (work, random) = (work as u64 / count as u64, &mut stream(seed, number as u64));
            watch.until(None, |watch| self.attempt(start_of(number), work, random, watch))
        })?;
        let ranked = self.pool.len();
        for (number, plan) in found.into_iter().enumerate() {
            let Some(plan) = plan else { continue };
            match start_of(number) {
                Start::Reheat(rank) | Start::Polish(rank) => {
                    let parent = &mut self.pool[rank % ranked];
                    if plan.score < parent.score {
                        *parent = plan;
                    }
                }
                _ => self.pool.push(plan),
            }
        }
        self.pool.sort_by(|a, b| a.score.order(&b.score));
        self.pool.truncate(POOL);
        Ok(())
    }

    fn attempt(
        &self,
        start: Start,
        work: u64,
        random: &mut Random,
        watch: &mut Watch,
    ) -> Result<Plan> {
        let (mut network, memory) = (self.unpaired.clone(), self.options.memory);
        let (end, for_start) = (watch.spent() + work, |share: f64| (share * work as f64) as u64);
        let greedy = search::Options {
            seed: Some(random.next_u64()),
            threads: Some(1),
            ..search::Options::new(&TableSize)
        };
        match start {
            Start::Order => {
                let options =
                    search::Options { allowance: Some(&|_| for_start(ORDER_SHARE)), ..greedy };
                buckets::pair_by_triangulation(&mut network, Method::Auto, &options, watch)?;
            }
            Start::Sweep => {
                network = sweep::best_of(self.unpaired, for_start(SWEEP_SHARE), random, watch)?
            }
            Start::Melt => {
                buckets::pair_by_triangulation(&mut network, Method::MinWidth, &greedy, watch)?
            }
            Start::Reheat(rank) | Start::Polish(rank) => {
                self.pool[rank % self.pool.len()].apply(&mut network, watch)?;
            }
        }
        let temperature = match start {
            Start::Melt => temperatures::HOT,
            Start::Reheat(_) => random.random_range(temperatures::WARM),
            // Fitting in memory takes another shape.
            _ if plan::oversize(&network, memory).next().is_some() => temperatures::WARM.end,
            _ => temperatures::COOL,
        };
        anneal(
            &mut network,
            memory,
            temperature,
            end.saturating_sub(watch.spent()),
            random,
            watch,
        )?;
        watch.regardless_of_time(|watch| Plan::fitted(&mut network, memory, watch))
    }
}
