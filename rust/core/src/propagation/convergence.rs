//! When a change to a message or a belief counts as movement.

use super::damping::Damping;
use super::tuning::{FADED, ROUNDING, UNDAMPED_ROUNDS};
use super::weight::Weight;

/// The rule for one round.
#[derive(Clone, Copy)]
pub(super) struct Convergence {
    tolerance: f64,
    /// Around a cycle of zeros, a probability can shrink for ever by a steady factor.
    overlooks_fading: bool,
}

impl Convergence {
    /// Rounds count from zero. `most_degree` is the most factors that any variable is in.
    pub(super) fn of_round(round: u64, tolerance: f64, damping: Damping, most_degree: f64) -> Self {
        // A product of many messages multiplies their rounding too.
        let rounding = if tolerance > 0.0 { ROUNDING * most_degree } else { 0.0 };
        Self {
            tolerance: tolerance * damping.share_of_new() + rounding,
            overlooks_fading: round >= UNDAMPED_ROUNDS,
        }
    }

    /// `old` times `cavity` is the belief in that state, where the likeliest has about one. If that
    /// is next to nothing and only falls, no probability anywhere can change by more than it.
    #[inline(always)]
    pub(super) fn has_moved<W: Weight>(self, new: W, old: W, cavity: W) -> bool {
        let is_fading = self.overlooks_fading
            && new.is_below(old) & (old * cavity).is_below(W::quotient(FADED, 1.0));
        new.differs(old, self.tolerance) & !is_fading
    }
}
