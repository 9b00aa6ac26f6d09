//! How much work the search for a path may do.

use std::time::Instant;

use super::Options;
use super::plan::Score;
use super::tuning::budget::*;
use crate::Watch;
use crate::support::watch::Pace;

/// Whether the memory limit binds. Good paths are then few and far between.
pub(super) fn is_cramped(score: Score, options: &Options) -> bool {
    score.width + ROOMY_BITS > libm::log2(options.memory.cells)
}

/// The work without a deadline: by the number of operands, and less if contracting is cheap.
pub(super) fn default_work(operands: usize, first: Score, options: &Options) -> f64 {
    let operands = operands as f64;
    let when_cheap = CHEAP_RATE * operands + WORK_PER_OPERATION * libm::exp2(first.operation_bits);
    let is_cramped = is_cramped(first, options);
    let most = if is_cramped { MOST_WORK } else { when_cheap.min(MOST_WORK) };
    match options.order {
        Some(_) if !is_cramped => (ORDERED_RATE * operands).min(most),
        _ => (RATE * operands).min(most) * options.restarts as f64,
    }
}

/// A search runs in cycles: one of the default work, or ever longer ones until a deadline.
pub(super) struct Budget {
    deadline: Option<Instant>,
    pace: Pace,
    /// The work of the present cycle, unless it is to take all the time that is left.
    cycle: Option<f64>,
    /// The work without a gain after which the search has nothing left to find.
    patience: f64,
    best: Option<Score>,
    /// The value of [`Watch::spent`] when `best` was found.
    spent_at_best: f64,
}

impl Budget {
    pub(super) fn new(
        work: f64,
        operands: usize,
        deadline: Option<Instant>,
        watch: &Watch,
    ) -> Self {
        let patience = PATIENCE_RATE * operands as f64 * operands as f64;
        let mut budget = Self {
            deadline,
            pace: Pace::new(watch),
            cycle: None,
            patience,
            best: None,
            spent_at_best: 0.0,
        };
        budget.begin_cycle(work, watch);
        budget
    }

    /// A cycle takes all the time if what it would leave is too short for the next.
    fn begin_cycle(&mut self, work: f64, watch: &Watch) {
        self.cycle = Some(work).filter(|work| (1.0 + CYCLE_GROWTH) * work < self.left(watch));
    }

    fn left(&self, watch: &Watch) -> f64 {
        self.deadline.map_or(f64::INFINITY, |deadline| self.pace.work_until(deadline, watch))
    }

    pub(super) fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// The work for `share` of this cycle, of which `share_left` has not been spent.
    pub(super) fn work(&self, share: f64, share_left: f64, watch: &Watch) -> f64 {
        share * self.cycle.unwrap_or_else(|| SHARE_OF_TIME_LEFT * self.left(watch) / share_left)
    }

    /// Begins another cycle, unless the search should end with `best`.
    pub(super) fn next_cycle(&mut self, best: Score, watch: &Watch) -> bool {
        let (Some(_), Some(work)) = (self.deadline, self.cycle) else { return false };
        let (spent, mut beaten) = (watch.spent() as f64, best);
        beaten.bits += LEAST_GAIN_BITS;
        if self.best.is_none_or(|before| beaten < before) {
            (self.best, self.spent_at_best) = (Some(best), spent);
        }
        self.begin_cycle(CYCLE_GROWTH * work, watch);
        let patience = self.patience.min(PATIENCE_PER_OPERATION * libm::exp2(best.operation_bits));
        spent - self.spent_at_best < patience.max(CYCLE_GROWTH * self.spent_at_best)
    }
}
