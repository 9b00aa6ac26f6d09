//! What it means for potentials to be close: exactly, and as a quick test that can only rule out.

use super::Tolerance;
use crate::support::limits;
use crate::symmetry::table::Table;
use crate::{Result, Watch};

/// Takes pairs of potentials for as long as one scale makes them all close.
#[derive(Clone, Copy)]
pub(super) struct Matcher {
    tolerance: Tolerance,
    /// Each table's largest finite magnitude, or one if there is no scale.
    largest: [f64; 2],
    /// Taken out of every ratio, so that none overflows.
    exponent_gap: i32,
    least: f64,
    most: f64,
}

impl Matcher {
    /// A matcher that has taken no pair yet.
    pub(super) fn new(tables: [Table; 2], tolerance: Tolerance) -> Self {
        let largest = tables.map(|table| {
            if tolerance.up_to_scale {
                magnitudes(table).fold(f64::from_bits(1), f64::max)
            } else {
                1.0
            }
        });
        let exponent_gap = libm::frexp(largest[0]).1 - libm::frexp(largest[1]).1;
        Self { tolerance, largest, exponent_gap, least: f64::INFINITY, most: 0.0 }
    }

    /// Takes the bits of a potential of the first table, and of one of the second.
    pub(super) fn accepts(&mut self, x: u64, y: u64) -> bool {
        let (x, y, Tolerance { relative, up_to_scale }) =
            (f64::from_bits(x), f64::from_bits(y), self.tolerance);
        if x == 0.0 || y == 0.0 || x.is_infinite() || y.is_infinite() || (x < 0.0) != (y < 0.0) {
            return x == y;
        }
        if !up_to_scale {
            return (x - y).abs() <= relative * x.abs().max(y.abs());
        }
        let ((x, x_exponent), (y, y_exponent)) = (libm::frexp(x), libm::frexp(y));
        let ratio = libm::ldexp(x / y, x_exponent - y_exponent - self.exponent_gap);
        (self.least, self.most) = (self.least.min(ratio), self.most.max(ratio));
        self.most * (1.0 - relative).powi(2) <= self.least
    }

    /// Whether the pair could be taken; it is not.
    pub(super) fn would_accept(mut self, x: u64, y: u64) -> bool {
        self.accepts(x, y)
    }

    /// Whether all of `b.transpose(axes)` is close to `a`.
    pub(super) fn verifies(
        mut self,
        [a, b]: [Table; 2],
        axes: &[usize],
        watch: &mut Watch,
    ) -> Result<bool> {
        b.for_each_run(axes, watch, |start, source, offsets| {
            let mut pairs = a.cells[start..].iter().zip(offsets);
            pairs.all(|(&cell, &offset)| self.accepts(cell, source[offset]))
        })
    }
}

/// The magnitudes that have a logarithm.
fn magnitudes(table: Table) -> impl Iterator<Item = f64> {
    let magnitudes = table.cells.iter().map(|&cell| f64::from_bits(cell).abs());
    magnitudes.filter(|&magnitude| magnitude > 0.0 && magnitude.is_finite())
}

/// Logarithms of both tables' potentials in fixed point, so that many compare at once.
///
/// They wrap around, which can make distant potentials look close but never the reverse.
pub(super) struct Logarithms {
    /// For each table, in row order.
    pub of: [Vec<i32>; 2],
    up_to_scale: bool,
}

/// The tolerance, in the units of [`Logarithms`].
const REACH: i64 = 1 << 12;

impl Logarithms {
    /// Each table is taken relative to its largest potential if it may be scaled.
    pub(super) fn new(tables: [Table; 2], matcher: Matcher, watch: &mut Watch) -> Result<Self> {
        // Where potentials without a logarithm go, well apart from each other.
        const ZERO: i32 = 1 << 29;
        const INFINITE: i32 = 1 << 30;
        const NEGATIVE: i32 = i32::MIN;
        let Tolerance { relative, up_to_scale } = matcher.tolerance;
        let (least, most) = (tables.into_iter().flat_map(magnitudes))
            .fold((1.0, 1.0), |(least, most), x| (x.min(least), x.max(most)));
        let rounding = 8.0 * f64::EPSILON * (most.ln() - least.ln() + 1.0 / (1.0 - relative));
        let units = REACH as f64 / (rounding - (-relative).ln_1p());
        let mut of = [Vec::new(), Vec::new()];
        for ((logarithms, table), largest) in of.iter_mut().zip(tables).zip(matcher.largest) {
            limits::reserve(logarithms, table.cells.len())?;
            let origin = largest.ln();
            for value in table.cells.iter().map(|&cell| f64::from_bits(cell)) {
                watch.tick(8)?;
                let logarithm = match value.abs() {
                    0.0 => ZERO,
                    f64::INFINITY => INFINITE,
                    magnitude => ((magnitude.ln() - origin) * units) as i64 as i32,
                };
                logarithms.push(if value < 0.0 { logarithm ^ NEGATIVE } else { logarithm });
            }
        }
        Ok(Self { of, up_to_scale })
    }

    /// False only if no match can hold pairs whose differences have this spread.
    #[inline(always)]
    pub(super) fn allow(&self, spread: Spread) -> bool {
        /// Each of the two logarithms in a difference was truncated by less than one.
        const LIMIT: i64 = REACH + 2;
        let (least, most) = (i64::from(spread.least), i64::from(spread.most));
        if self.up_to_scale { most - least <= 2 * LIMIT } else { most.max(-least) <= LIMIT }
    }
}

/// How many logarithms are compared at once.
pub(super) const LANES: usize = 8;

/// The least and the greatest of some differences of [`Logarithms`], and of zero.
///
/// Zero belongs even under a scale: the first table's largest potential has a partner that is
/// relatively no larger, and so has the second's.
#[derive(Clone, Copy, Default)]
pub(super) struct Spread {
    least: i32,
    most: i32,
}

impl Spread {
    /// The spread of the one difference `a - b`.
    #[inline(always)]
    pub(super) fn of(a: i32, b: i32) -> Self {
        let difference = a.wrapping_sub(b);
        Self { least: difference.min(0), most: difference.max(0) }
    }

    /// The spread of `a - b`.
    #[inline(always)]
    pub(super) fn between(a: &[[i32; LANES]], b: &[[i32; LANES]]) -> Self {
        let (mut least, mut most) = ([0; LANES], [0; LANES]);
        for (a, b) in a.iter().zip(b) {
            for lane in 0..LANES {
                let difference = a[lane].wrapping_sub(b[lane]);
                (least[lane], most[lane]) =
                    (least[lane].min(difference), most[lane].max(difference));
            }
        }
        Self {
            least: least.into_iter().fold(0, i32::min),
            most: most.into_iter().fold(0, i32::max),
        }
    }

    /// The spread of both sets of differences.
    #[inline(always)]
    pub(super) fn join(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.max(other.most) }
    }
}
