//! Mixing a new message with the old one.
//!
//! The mean is geometric. An arithmetic one would take a thousand rounds to reach a probability of
//! 1e-300, and would never reach zero.

use super::lanes::Lanes;
use super::tuning::{DAMPING_DIGITS, DEFAULT_DAMPING, UNDAMPED_ROUNDS};
use super::weight::Weight;

const WHOLE: u32 = 1 << DAMPING_DIGITS;

/// The weight of the old message, in parts of [`WHOLE`].
#[derive(Clone, Copy)]
pub(super) struct Damping(u32);

impl Damping {
    /// Rounds count from zero.
    pub(super) fn of_round(round: u64, given: Option<f64>) -> Self {
        let share = given.unwrap_or(if round < UNDAMPED_ROUNDS { 0.0 } else { DEFAULT_DAMPING });
        Self(((share * f64::from(WHOLE)).ceil() as u32).min(WHOLE - 1))
    }

    pub(super) fn share_of_new(self) -> f64 {
        1.0 - f64::from(self.0) / f64::from(WHOLE)
    }

    /// Each binary digit of the weight, last first, takes a geometric mean with one of the two.
    #[inline(always)]
    pub(super) fn mix<V: Lanes<L>, const L: usize>(self, new: V, old: V) -> V {
        let mut mixed = new;
        for digit in self.0.trailing_zeros()..DAMPING_DIGITS {
            let other = if self.0 >> digit & 1 == 1 { old } else { new };
            mixed = mixed.times(&other).each(Weight::sqrt);
        }
        mixed
    }
}
