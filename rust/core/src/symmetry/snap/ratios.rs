//! Ratios of potentials, exact to rounding at every magnitude.

use std::f64::consts::LN_2;

use super::points::Interval;

/// Whether a scale or a relative error changes `cell`: it is neither zero nor infinite.
pub(super) fn is_scalable(cell: f64) -> bool {
    cell != 0.0 && cell.is_finite()
}

/// Only potentials of one kind can be close: -2 and 2 are infinite, and the others are signs.
pub(super) fn kind_of(cell: f64) -> i8 {
    (i8::from(cell > 0.0) - i8::from(cell < 0.0)) * (1 + i8::from(cell.is_infinite()))
}

/// A positive number that may be beyond the range of floats: `fraction * 2^exponent`.
#[derive(Clone, Copy)]
pub(super) struct Ratio {
    fraction: f64,
    exponent: i32,
}

impl Ratio {
    /// The ratio of equals.
    pub(super) const ONE: Self = Self { fraction: 1.0, exponent: 0 };

    /// `x / y`, for scalable potentials of one sign.
    pub(super) fn of(x: f64, y: f64) -> Self {
        const SAFE: std::ops::Range<f64> = 1e-150..1e150;
        if SAFE.contains(&(x / y)) {
            return Self { fraction: x / y, exponent: 0 };
        }
        let ((x, x_exponent), (y, y_exponent)) = (libm::frexp(x), libm::frexp(y));
        Self { fraction: x / y, exponent: x_exponent - y_exponent }
    }

    /// `self / other` as a float.
    fn over(self, other: Self) -> f64 {
        match self.exponent - other.exponent {
            0 => self.fraction / other.fraction,
            gap => libm::ldexp(self.fraction / other.fraction, gap),
        }
    }

    /// The logarithm of `self / other`.
    pub(super) fn ln_over(self, other: Self) -> f64 {
        match self.over(other) {
            ratio if ratio.is_normal() => libm::log(ratio),
            _ => self.ln() - other.ln(),
        }
    }

    fn ln(self) -> f64 {
        libm::log(self.fraction) + f64::from(self.exponent) * LN_2
    }
}

/// How a table relates to its replacement.
#[derive(Clone, Copy)]
pub(super) struct Fit {
    /// The logarithm of the best scale for the replacement.
    pub log_scale: f64,
    /// The largest difference at that scale, relative to the larger potential.
    pub deviation: f64,
}

impl Fit {
    /// From pairs of a potential and its replacement. `None` if a pair differs in kind.
    pub(super) fn of(pairs: impl Iterator<Item = (f64, f64)>, up_to_scale: bool) -> Option<Self> {
        let (mut first, mut ratios, mut deviation) = (None, Interval::EMPTY, 0.0f64);
        for (x, y) in pairs {
            if kind_of(x) != kind_of(y) {
                return None;
            } else if is_scalable(x) && up_to_scale {
                let ratio = Ratio::of(x, y);
                ratios.include(ratio.over(*first.get_or_insert(ratio)));
            } else if is_scalable(x) {
                deviation = deviation.max((x - y).abs() / x.abs().max(y.abs()));
            }
        }
        let Some(first) = first else { return Some(Self { log_scale: 0.0, deviation }) };
        let middle = (ratios.least * ratios.most).sqrt();
        Some(Self {
            log_scale: Ratio { fraction: first.fraction * middle, ..first }.ln(),
            deviation: ratios.width() / (ratios.most + middle),
        })
    }
}
