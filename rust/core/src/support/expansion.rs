//! Numbers as unevaluated sums of a few floats. The arithmetic has no branch, so it vectorises.
//!
//! Terms are not shifted up when they cancel. So an error is small beside the value that the same
//! computation has without its signs, which is all that the engine's bound asks. The exponent is a
//! float's.

use std::ops::{Add, Mul};

use bytemuck::{Pod, Zeroable};

/// Each term is about a float's rounding error of the one before.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Expansion<const TERMS: usize>([f64; TERMS]);

/// Knuth's error-free sum: the rounded sum, and what the rounding lost.
#[inline(always)]
fn two_sum(a: f64, b: f64) -> [f64; 2] {
    let sum = a + b;
    let from_b = sum - a;
    [sum, (a - (sum - from_b)) + (b - from_b)]
}

/// A sum of floats whose error does not grow with their number.
#[derive(Clone, Copy, Default)]
pub(crate) struct CompensatedSum {
    rounded: f64,
    lost: f64,
}

impl CompensatedSum {
    /// Adds a finite term.
    #[inline]
    pub(crate) fn add(&mut self, term: f64) {
        let [rounded, lost] = two_sum(self.rounded, term);
        *self = Self { rounded, lost: self.lost + lost };
    }

    /// The sum so far.
    pub(crate) fn value(self) -> f64 {
        self.rounded + self.lost
    }

    /// The sum of `terms`.
    pub(crate) fn of(terms: impl Iterator<Item = f64>) -> f64 {
        let mut sum = Self::default();
        terms.for_each(|term| sum.add(term));
        sum.value()
    }
}

impl<const TERMS: usize> Expansion<TERMS> {
    /// Zero.
    pub(crate) const ZERO: Self = Self([0.0; TERMS]);
    /// As a power of two. Each term loses a few bits to the number of products that fall on it.
    pub(crate) const ROUNDING: i64 = -50 * TERMS as i64;

    /// The same value.
    #[inline(always)]
    pub(crate) const fn from_float(value: f64) -> Self {
        let mut terms = [0.0; TERMS];
        terms[0] = value;
        Self(terms)
    }

    /// The value, rounded. Leading terms that cancel do so exactly.
    pub(crate) fn to_float(self) -> f64 {
        let settle = |number: Self, _| number.settled();
        (0..TERMS).fold(self, settle).0.iter().rev().sum()
    }

    /// Whether every term is zero.
    #[inline(always)]
    pub(crate) fn is_zero(self) -> bool {
        self.0.iter().all(|&term| term == 0.0)
    }

    /// Adds `value`, which has the size of term `first`. Only the last term rounds.
    #[inline(always)]
    fn push(&mut self, first: usize, mut value: f64) {
        for term in 0..TERMS - 1 {
            if term >= first {
                [self.0[term], value] = two_sum(self.0[term], value);
            }
        }
        self.0[TERMS - 1] += value;
    }

    /// Passes up what has gathered in the lower terms.
    #[inline(always)]
    fn settled(mut self) -> Self {
        for term in (1..TERMS).rev() {
            [self.0[term - 1], self.0[term]] = two_sum(self.0[term - 1], self.0[term]);
        }
        self
    }

    /// `self + a * b`.
    #[inline(always)]
    fn plus_product(mut self, Self(a): Self, Self(b): Self) -> Self {
        for (i, &a) in a.iter().enumerate() {
            for (j, &b) in b.iter().enumerate() {
                if i + j < TERMS {
                    self.push(i + j, a * b);
                }
                if i + j + 1 < TERMS {
                    self.push(i + j + 1, a.mul_add(b, -(a * b)));
                }
            }
        }
        self.settled()
    }

    /// `sums + a * b` in each lane. It is one loop over the lanes, which the compiler vectorises
    /// whole; it would leave most of the same steps scalar if each had a loop of its own.
    #[inline(always)]
    pub(crate) fn multiply_add<const LANES: usize>(
        sums: &[Self; LANES],
        a: &[Self; LANES],
        b: &[Self; LANES],
    ) -> [Self; LANES] {
        let mut results = *sums;
        for lane in 0..LANES {
            results[lane] = sums[lane].plus_product(a[lane], b[lane]);
        }
        results
    }
}

impl<const TERMS: usize> Add for Expansion<TERMS> {
    type Output = Self;

    #[inline(always)]
    fn add(mut self, other: Self) -> Self {
        for (term, &value) in other.0.iter().enumerate() {
            self.push(term, value);
        }
        self.settled()
    }
}

impl<const TERMS: usize> Mul for Expansion<TERMS> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self::ZERO.plus_product(self, other)
    }
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use num_bigint::BigInt;
    use num_traits::Signed;
    use num_traits::float::FloatCore;
    use rand::RngExt;

    use super::*;
    use crate::support::random::stream;

    const UNIT: i64 = 1200;

    fn exactly<const TERMS: usize>(number: Expansion<TERMS>) -> BigInt {
        let term = |term: f64| {
            let (mantissa, exponent, sign) = term.integer_decode();
            (BigInt::from(mantissa) * sign) << (UNIT + i64::from(exponent))
        };
        number.0.into_iter().map(term).sum()
    }

    /// Feeds results back in, so that the terms are as untidy as they ever get.
    fn check<const TERMS: usize>() {
        let random = &mut stream(0, TERMS as u64);
        // Each number goes with its value without signs.
        let fresh = |value: f64| (Expansion::<TERMS>::from_float(value), value.abs());
        let mut pool: Vec<_> = (0..20).map(|_| fresh(random.random_range(-1.0..1.0))).collect();
        for _ in 0..20_000 {
            let [(c, c_size), (a, a_size), (b, b_size)] =
                from_fn(|_| pool[random.random_range(0..pool.len())]);
            let ([found], size) =
                (Expansion::multiply_add(&[c], &[a], &[b]), c_size + a_size * b_size);
            let error = exactly(found) - exactly(c) - ((exactly(a) * exactly(b)) >> UNIT);
            assert!(error.abs() <= exactly(fresh(size).0) >> -Expansion::<TERMS>::ROUNDING);
            let scale = if size > 1.0 { 0.5 } else { 1.0 };
            let scaled = (Expansion(found.0.map(|term| term * scale)), size * scale);
            pool[random.random_range(0..20)] = if random.random_ratio(1, 8) {
                fresh(random.random_range(-1.0..1.0))
            } else {
                scaled
            };
        }
    }

    #[test]
    fn errors_stay_within_the_rounding() {
        check::<3>();
        check::<4>();
        check::<6>();
    }
}
