//! Floating point with a 64-bit exponent, which no product of potentials can overflow.

use std::hint::select_unpredictable;
use std::ops::{Add, Div, Mul};

use bytemuck::{Pod, Zeroable};

const FRACTION_BITS: u32 = 52;
const BIAS: i64 = 1023;
const EXPONENT_MASK: u64 = 0x7ff << FRACTION_BITS;
/// Below every real exponent, with room to add two of them.
const EXPONENT_OF_ZERO: i64 = i64::MIN / 4;

/// `mantissa` times two to the `exponent`, where the mantissa is zero or of size 1 up to 2.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Wide {
    mantissa: f64,
    exponent: i64,
}

/// Two to the power of `exponent`, which must be within the range of normal floats.
#[inline(always)]
pub(crate) fn power_of_two(exponent: i64) -> f64 {
    f64::from_bits(((exponent + BIAS) as u64) << FRACTION_BITS)
}

impl Wide {
    /// Zero.
    pub(crate) const ZERO: Self = Self { mantissa: 0.0, exponent: EXPONENT_OF_ZERO };
    /// One.
    pub(crate) const ONE: Self = Self { mantissa: 1.0, exponent: 0 };

    /// `value` times two to the `exponent`, for any finite `value`.
    #[inline(always)]
    pub(crate) fn new(value: f64, exponent: i64) -> Self {
        const LIFT: i64 = 64;
        if value.abs() < f64::MIN_POSITIVE {
            return Self::normalised(value * power_of_two(LIFT), exponent - LIFT);
        }
        Self::normalised(value, exponent)
    }

    /// `value` must not be subnormal.
    #[inline(always)]
    fn normalised(value: f64, exponent: i64) -> Self {
        let bits = value.to_bits();
        let own = ((bits & EXPONENT_MASK) >> FRACTION_BITS) as i64 - BIAS;
        let mantissa = f64::from_bits(bits & !EXPONENT_MASK | 1f64.to_bits());
        // Without a branch, several of these become one vector instruction.
        Self {
            mantissa: select_unpredictable(value == 0.0, 0.0, mantissa),
            exponent: select_unpredictable(value == 0.0, EXPONENT_OF_ZERO, exponent + own),
        }
    }

    /// Its mantissa and its exponent.
    #[inline(always)]
    pub(crate) const fn into_parts(self) -> (f64, i64) {
        (self.mantissa, self.exponent)
    }

    /// The inverse of [`Self::into_parts`].
    #[inline(always)]
    pub(crate) fn from_parts(mantissa: f64, exponent: i64) -> Self {
        Self { mantissa, exponent }
    }

    /// The whole part of the base-two logarithm of its size.
    pub(crate) fn exponent(self) -> i64 {
        self.exponent
    }

    /// It times two to the `exponent`.
    #[inline(always)]
    pub(crate) fn shifted(self, exponent: i64) -> Self {
        Self::normalised(self.mantissa, self.exponent + exponent)
    }

    /// Whether it is zero.
    #[inline(always)]
    pub(crate) fn is_zero(self) -> bool {
        self.mantissa == 0.0
    }

    /// Whether it is below zero.
    pub(crate) fn is_negative(self) -> bool {
        self.mantissa < 0.0
    }

    /// Whether it is more than `other`. Neither may be negative.
    #[inline(always)]
    pub(crate) fn exceeds(self, other: Self) -> bool {
        (self.exponent, self.mantissa) > (other.exponent, other.mantissa)
    }

    /// It over `other`, as a plain float.
    #[inline]
    pub(crate) fn ratio(self, other: Self) -> f64 {
        let (quotient, exponent) = (self.mantissa / other.mantissa, self.exponent - other.exponent);
        if exponent.abs() < BIAS - 1 {
            return quotient * power_of_two(exponent);
        }
        libm::ldexp(quotient, exponent.clamp(-4 * BIAS, 4 * BIAS) as i32)
    }

    /// It times a float within a few hundred bits of one.
    #[inline(always)]
    pub(crate) fn times(self, factor: f64) -> Self {
        Self::normalised(self.mantissa * factor, self.exponent)
    }

    /// As a float, or zero if it is too small for a normal one. It must not be too large.
    #[inline(always)]
    pub(crate) fn flushed(self) -> f64 {
        self.mantissa * power_of_two(self.exponent.max(-BIAS))
    }

    /// Both, as floats in the unit of the larger. One that cannot count beside the other is not exact.
    #[inline(always)]
    pub(crate) fn aligned_with(self, other: Self) -> [f64; 2] {
        /// A term this many bits below the other cannot change its rounding.
        const NEGLIGIBLE: i64 = -128;
        let gap = self.exponent - other.exponent;
        [
            self.mantissa * power_of_two(gap.clamp(NEGLIGIBLE, 0)),
            other.mantissa * power_of_two((-gap).clamp(NEGLIGIBLE, 0)),
        ]
    }

    /// The square root. It must not be negative.
    #[inline(always)]
    pub(crate) fn sqrt(self) -> Self {
        Self::normalised(
            (self.mantissa * power_of_two(self.exponent & 1)).sqrt(),
            self.exponent >> 1,
        )
    }

    /// It to a whole power, by squaring.
    pub(crate) fn pow(self, power: u32) -> Self {
        (0..u32::BITS - power.leading_zeros()).rev().fold(Self::ONE, |partial, bit| {
            if power >> bit & 1 == 1 { partial * partial * self } else { partial * partial }
        })
    }

    /// The natural logarithm.
    pub(crate) fn ln(self) -> f64 {
        // Just below one, the two terms would cancel.
        if self.exponent.abs() < BIAS - 1 {
            return libm::log(self.mantissa * power_of_two(self.exponent));
        }
        libm::log(self.mantissa) + self.exponent as f64 * std::f64::consts::LN_2
    }
}

impl Mul for Wide {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self::normalised(self.mantissa * other.mantissa, self.exponent + other.exponent)
    }
}

impl Div for Wide {
    type Output = Self;

    /// `other` must not be zero.
    #[inline(always)]
    fn div(self, other: Self) -> Self {
        Self::normalised(self.mantissa / other.mantissa, self.exponent - other.exponent)
    }
}

impl Add for Wide {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let [a, b] = self.aligned_with(other);
        Self::normalised(a + b, self.exponent.max(other.exponent))
    }
}

impl std::iter::Sum for Wide {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Add::add)
    }
}
