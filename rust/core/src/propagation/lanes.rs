//! Several weights side by side, laid out so that one vector instruction works on them all.

use super::weight::Weight;
use crate::support::wide::Wide;

/// One weight for each of `L` factors.
pub(super) trait Lanes<const L: usize>: Copy + 'static {
    type Weight: Weight;
    const ZERO: Self;
    const ONE: Self;

    fn get(&self, lane: usize) -> Self::Weight;
    fn set(&mut self, lane: usize, weight: Self::Weight);

    /// `weight` must be `#[inline(always)]`, as must all that runs in `vectorised`.
    #[inline(always)]
    fn from_fn(mut weight: impl FnMut(usize) -> Self::Weight) -> Self {
        let mut lanes = Self::ZERO;
        for lane in 0..L {
            lanes.set(lane, weight(lane));
        }
        lanes
    }

    #[inline(always)]
    fn plus(&self, other: &Self) -> Self {
        Self::from_fn(
            #[inline(always)]
            |lane| self.get(lane) + other.get(lane),
        )
    }

    #[inline(always)]
    fn times(&self, other: &Self) -> Self {
        Self::from_fn(
            #[inline(always)]
            |lane| self.get(lane) * other.get(lane),
        )
    }

    /// Applies `change` in each lane.
    #[inline(always)]
    fn each(&self, change: impl Fn(Self::Weight) -> Self::Weight) -> Self {
        Self::from_fn(
            #[inline(always)]
            |lane| change(self.get(lane)),
        )
    }
}

impl<const L: usize> Lanes<L> for [f64; L] {
    type Weight = f64;
    const ZERO: Self = [0.0; L];
    const ONE: Self = [1.0; L];

    #[inline(always)]
    fn get(&self, lane: usize) -> f64 {
        self[lane]
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, weight: f64) {
        self[lane] = weight;
    }
}

/// All mantissas, and then all exponents.
#[derive(Clone, Copy)]
pub(super) struct WideLanes<const L: usize>([f64; L], [i64; L]);

impl<const L: usize> WideLanes<L> {
    const fn all(weight: Wide) -> Self {
        let (mantissa, exponent) = weight.into_parts();
        Self([mantissa; L], [exponent; L])
    }
}

impl<const L: usize> Lanes<L> for WideLanes<L> {
    type Weight = Wide;
    const ZERO: Self = Self::all(Wide::ZERO);
    const ONE: Self = Self::all(Wide::ONE);

    #[inline(always)]
    fn get(&self, lane: usize) -> Wide {
        Wide::from_parts(self.0[lane], self.1[lane])
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, weight: Wide) {
        (self.0[lane], self.1[lane]) = weight.into_parts();
    }
}
