//! The numbers that messages are made of: plain floats where those are safe, and else wide ones.

use std::ops::{Add, Mul};

use super::beliefs::{Beliefs, Products};
use super::tuning::LEAST_EXPONENT;
use crate::support::wide::Wide;

/// A number that is not negative. A *slot* is one state of one group of variables.
pub(super) trait Weight: Copy + Add<Output = Self> + Mul<Output = Self> + 'static {
    /// `value` over `unit`, which is positive.
    fn quotient(value: f64, unit: f64) -> Self;
    fn widened(self) -> Wide;
    /// Of zero, any number.
    fn reciprocal(self) -> Self;
    fn sqrt(self) -> Self;
    /// Raised to the least size that a message may have, unless it is zero.
    fn floored(self) -> Self;
    fn is_below(self, other: Self) -> bool;
    /// Whether it differs from `old` by more than `tolerance` times that.
    fn differs(self, old: Self, tolerance: f64) -> bool;

    /// What a variable tells the factor whose message to it is `message`.
    fn cavity(beliefs: &Beliefs, slot: usize, message: Self) -> Self;
    fn multiply_into(self, products: &mut Products, slot: usize);
}

impl Weight for f64 {
    #[inline(always)]
    fn quotient(value: f64, unit: f64) -> Self {
        value / unit
    }

    #[inline(always)]
    fn widened(self) -> Wide {
        Wide::new(self, 0)
    }

    #[inline(always)]
    fn reciprocal(self) -> Self {
        1.0 / self
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        f64::sqrt(self)
    }

    #[inline(always)]
    fn floored(self) -> Self {
        self
    }

    #[inline(always)]
    fn is_below(self, other: Self) -> bool {
        self < other
    }

    #[inline(always)]
    fn differs(self, old: Self, tolerance: f64) -> bool {
        (self - old).abs() > tolerance * old
    }

    #[inline(always)]
    fn cavity(beliefs: &Beliefs, slot: usize, message: Self) -> Self {
        beliefs.plain(slot) / message
    }

    #[inline(always)]
    fn multiply_into(self, products: &mut Products, slot: usize) {
        products.multiply_plain(slot, self);
    }
}

impl Weight for Wide {
    #[inline(always)]
    fn quotient(value: f64, unit: f64) -> Self {
        Wide::new(value, 0) / Wide::new(unit, 0)
    }

    #[inline(always)]
    fn widened(self) -> Wide {
        self
    }

    #[inline(always)]
    fn reciprocal(self) -> Self {
        Wide::ONE / if self.is_zero() { Wide::ONE } else { self }
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Wide::sqrt(self)
    }

    #[inline(always)]
    fn floored(self) -> Self {
        let is_below = (self.exponent() < LEAST_EXPONENT) & !self.is_zero();
        if is_below { Wide::ONE.shifted(LEAST_EXPONENT) } else { self }
    }

    #[inline(always)]
    fn is_below(self, other: Self) -> bool {
        let [own, other] = self.aligned_with(other);
        own < other
    }

    #[inline(always)]
    fn differs(self, old: Self, tolerance: f64) -> bool {
        let [new, old] = self.aligned_with(old);
        new.differs(old, tolerance)
    }

    #[inline(always)]
    fn cavity(beliefs: &Beliefs, slot: usize, message: Self) -> Self {
        beliefs.without(slot, message)
    }

    #[inline(always)]
    fn multiply_into(self, products: &mut Products, slot: usize) {
        products.multiply(slot, self, 1);
    }
}
