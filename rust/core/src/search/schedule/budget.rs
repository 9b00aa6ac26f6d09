//! How much work a search may do, and how much of it goes into the next round.

use std::time::Instant;

use crate::Watch;
use crate::eliminate::Problem;
use crate::graph::logarithm;
use crate::search::Options;
use crate::search::tuning::budget::*;
use crate::search::tuning::proof;
use crate::support::watch::Pace;
use crate::tree::ScoredOrder;

/// The work or the time that is left.
pub(crate) struct Budget {
    deadline: Option<Instant>,
    until_proved: bool,
    pace: Pace,
    /// Values of [`Watch::spent`]: at the start, and where a search with no deadline ends.
    spent_at_start: u64,
    end: u64,
    round: u64,
    least_round: u64,
    /// The work allowed if nothing is gained.
    base: u64,
    /// The logarithm of the total table size after the last worthwhile gain.
    marked_bits: f64,
}

/// In proportion to the graph, and within bounds to what using its tables would take.
fn default_work(size: u64, first: &ScoredOrder, options: &Options) -> u64 {
    let rate = (BASE_RATE + RATE_GROWTH * size).min(MOST_RATE);
    let by_size = (rate * size).min(NOTICEABLE + LARGE_RATE * size);
    if !options.cost.depends_on_states() {
        return by_size.max(LEAST);
    }
    let bits = logarithm(&first.sizes.total);
    let when_small =
        (SMALL_TABLE_RATE * size).saturating_add(libm::exp2(bits + BITS_PER_CELL) as u64);
    let when_large =
        ((WORK_PER_CELL * libm::exp2(bits)) as u64).min(MOST_BOOST * by_size).min(MOST_BOOSTED);
    by_size.min(when_small).max(when_large).max(LEAST)
}

impl Budget {
    /// `first` is min-fill's result.
    pub(crate) fn new(
        problem: &Problem,
        first: &ScoredOrder,
        options: &Options,
        until_proved: bool,
        watch: &Watch,
    ) -> Self {
        let size = problem.graph.size() as u64;
        let linear = |[base, rate]: [u64; 2]| base + rate * size;
        let work = options
            .allowance
            .map_or_else(|| default_work(size, first, options), |allowance| allowance(first));
        let least_round = (LEAST_ROUND_RATE * size).min(linear(LEAST_LARGE_ROUND));
        let base = work.saturating_mul(options.restarts as u64);
        Self {
            deadline: options.deadline,
            until_proved,
            pace: Pace::new(watch),
            spent_at_start: watch.spent(),
            end: base.saturating_add(watch.spent()),
            round: (work / ROUNDS).min(linear(FIRST_ROUND)).max(least_round),
            least_round,
            base,
            marked_bits: logarithm(&first.sizes.total),
        }
    }

    /// Replaces the work allowed in all, once a better order has changed what is at stake.
    pub(crate) fn allow(&mut self, work: u64) {
        self.end = self.spent_at_start.saturating_add(work);
    }

    /// Allows more work to a search that has just improved to `present`, if it is still paying.
    pub(crate) fn extend(&mut self, present: &ScoredOrder, watch: &Watch) {
        let bits = logarithm(&present.sizes.total);
        if self.marked_bits - bits >= WORTHWHILE_BITS {
            self.marked_bits = bits;
            let wanted = PATIENCE * (watch.spent() - self.spent_at_start);
            let most = self.base.saturating_mul(MOST_EXTENSION).min(MOST_EXTENDED);
            self.end = self.end.max(self.spent_at_start + wanted.min(most));
        }
    }

    /// Whether a proof would end the search much earlier.
    pub(crate) fn is_open_ended(&self) -> bool {
        self.until_proved || self.deadline.is_some()
    }

    /// The work to spend on proofs for each unit spent on search.
    pub(crate) fn proof_ratio(&self) -> f64 {
        if self.until_proved { proof::RATIO_WHEN_ASKED } else { proof::RATIO }
    }

    /// The work of the next round, if there is to be one. Rounds grow, and shrink to fit the end.
    pub(crate) fn next_round(&mut self, can_be_proved: bool, watch: &Watch) -> Option<u64> {
        let left = match self.deadline {
            Some(deadline) => {
                let left =
                    Some(self.pace.work_until(deadline, watch)).filter(|&left| left > 0.0)?;
                (left * SHARE_OF_TIME_LEFT) as u64
            }
            None if self.until_proved && can_be_proved => u64::MAX,
            None => {
                self.end.checked_sub(watch.spent()).filter(|&left| left > self.least_round / 2)?
            }
        };
        let work = self.round.min(left).max(self.least_round);
        self.round = work + work / ROUND_GROWTH;
        Some(work)
    }
}
