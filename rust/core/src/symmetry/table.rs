//! Tables of potentials, and walking one under a permutation of its axes.

use std::borrow::Cow;

use crate::support::bits::vectorised;
use crate::support::limits;
use crate::{Error, Result, Watch};

/// A permutation as numpy's `transpose` takes it: axis `i` of the result is axis `axes[i]`.
pub type Axes = Vec<usize>;

/// A table in row order. Cells are codes: equal potentials, and only those, have equal codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Table<'a> {
    /// The range of each axis.
    pub shape: &'a [usize],
    /// One code for each row, with the last axis running fastest.
    pub cells: &'a [u64],
}

/// Turns the bits of floats into codes: -0.0 becomes 0.0, and NaN is an error.
pub fn float_codes(bits: &[u64]) -> Result<Cow<'_, [u64]>> {
    const SIGN: u64 = 1 << 63;
    let (greatest, negative_zeros) = vectorised(
        #[inline(always)]
        || {
            bits.iter().fold((0, 0u64), |(greatest, zeros), &cell| {
                ((cell & !SIGN).max(greatest), zeros + u64::from(cell == SIGN))
            })
        },
    );
    if greatest > f64::INFINITY.to_bits() {
        return Err(Error::Invalid("a table holds NaN".into()));
    }
    if negative_zeros == 0 {
        return Ok(bits.into());
    }
    let mut codes = limits::copied(bits)?;
    codes.iter_mut().filter(|cell| **cell == SIGN).for_each(|cell| *cell = 0);
    Ok(codes.into())
}

impl<'a> Table<'a> {
    /// Fails unless `cells` fill `shape`, no range is zero, and both are within the limits.
    pub fn new(shape: &'a [usize], cells: &'a [u64]) -> Result<Self> {
        limits::ARGUMENTS.check(shape.len())?;
        let len = shape.iter().fold(1usize, |len, &range| len.saturating_mul(range));
        if limits::TABLE_CELLS.check(len)? != cells.len() || len == 0 {
            return Err(Error::Invalid(format!(
                "{} cells do not fill the shape {shape:?}",
                cells.len()
            )));
        }
        Ok(Self { shape, cells })
    }

    /// The number of axes.
    pub fn arity(&self) -> usize {
        self.shape.len()
    }

    /// For each axis, the distance in cells from one state to the next.
    pub fn strides(&self) -> Vec<usize> {
        strides(self.shape)
    }

    /// Whether the shapes are equal up to the order of axes.
    pub fn has_ranges_of(&self, other: &Table) -> bool {
        let sorted = |shape: &[usize]| {
            let mut ranges = shape.to_vec();
            ranges.sort_unstable();
            ranges
        };
        sorted(self.shape) == sorted(other.shape)
    }

    /// The shape of `self.transpose(axes)`.
    pub fn transposed_shape(&self, axes: &[usize]) -> Vec<usize> {
        axes.iter().map(|&axis| self.shape[axis]).collect()
    }

    /// The cells of `self.transpose(axes)`, in row order.
    pub fn transposed_cells(&self, axes: &[usize], watch: &mut Watch) -> Result<Vec<u64>> {
        let mut cells = limits::filled(0, self.cells.len())?;
        self.for_each_run(axes, watch, |start, source, offsets| {
            cells[start..]
                .iter_mut()
                .zip(offsets)
                .for_each(|(cell, &offset)| *cell = source[offset]);
            true
        })?;
        Ok(cells)
    }

    /// Whether `self.transpose(axes)` equals `target`, whose shape must already match.
    pub fn transposes_to(&self, axes: &[usize], target: &Table, watch: &mut Watch) -> Result<bool> {
        self.for_each_run(axes, watch, |start, source, offsets| {
            let pairs = target.cells[start..].iter().zip(offsets);
            pairs.fold(0, |difference, (&cell, &offset)| difference | (cell ^ source[offset])) == 0
        })
    }

    /// Covers `self.transpose(axes)` with runs of consecutive cells until `visit` returns false:
    /// cell `start + i` of the result is `source[offsets[i]]`.
    ///
    /// Successive runs move along this table's own last axes, so both sides use whole cache lines.
    #[inline]
    pub fn for_each_run(
        &self,
        axes: &[usize],
        watch: &mut Watch,
        mut visit: impl FnMut(usize, &[u64], &[usize]) -> bool,
    ) -> Result<bool> {
        const RUN: usize = 32;
        let (shape, source_strides) = (self.transposed_shape(axes), self.strides());
        let split = trailing_axes(&shape, RUN);
        let offsets = sums(
            (split..axes.len()).map(|i| (shape[i], source_strides[axes[i]])),
            |stride, state| stride * state,
        )?;
        let target_strides = strides(&shape);
        let mut outer: Vec<_> =
            (0..split).map(|i| (source_strides[axes[i]], target_strides[i], shape[i], 0)).collect();
        outer.sort_unstable();
        // A long axis is taken in strips, unless it is consecutive here too. A whole run would
        // touch more cache lines than can stay until the next run needs them.
        let is_scattered = offsets.len() > 2 * RUN && offsets[1] > 1;
        let strip = if is_scattered { RUN / 2 } else { offsets.len() };
        'strips: for (first, offsets) in (0..).step_by(strip).zip(offsets.chunks(strip)) {
            let (mut source, mut target) = (0, first);
            'runs: while visit(target, &self.cells[source..], offsets) {
                watch.tick(offsets.len())?;
                for (source_stride, target_stride, range, state) in &mut outer {
                    if *state + 1 < *range {
                        (*state, source, target) =
                            (*state + 1, source + *source_stride, target + *target_stride);
                        continue 'runs;
                    }
                    (source, target) =
                        (source - *state * *source_stride, target - *state * *target_stride);
                    *state = 0;
                }
                continue 'strips;
            }
            watch.tick(200)?;
            return Ok(false);
        }
        Ok(true)
    }
}

fn strides(shape: &[usize]) -> Vec<usize> {
    let mut strides = vec![1; shape.len()];
    for axis in (1..shape.len()).rev() {
        strides[axis - 1] = strides[axis] * shape[axis];
    }
    strides
}

/// Where the fewest last axes with at least `cells` cells begin.
pub(super) fn trailing_axes(shape: &[usize], cells: usize) -> usize {
    let (mut split, mut covered) = (shape.len(), 1);
    while split > 0 && covered < cells {
        split -= 1;
        covered *= shape[split];
    }
    split
}

/// For each row over some `(range, item)` axes, in row order, the sum of `term(item, state)`.
pub(super) fn sums<I: Copy, T: Copy + Default + num_traits::WrappingAdd>(
    axes: impl DoubleEndedIterator<Item = (usize, I)> + Clone,
    term: impl Fn(I, usize) -> T,
) -> Result<Vec<T>> {
    let mut sums = limits::filled(T::default(), axes.clone().map(|(range, _)| range).product())?;
    let mut len = 1;
    for (range, item) in axes.rev() {
        for state in (0..range).rev() {
            let term = term(item, state);
            sums.copy_within(..len, state * len);
            sums[state * len..][..len].iter_mut().for_each(|sum| *sum = sum.wrapping_add(&term));
        }
        len *= range;
    }
    Ok(sums)
}

/// The `axes` for which `b.transpose(axes)` is `a`, given `a.transpose(to_a) == b.transpose(to_b)`.
pub(super) fn relate(to_a: &[usize], to_b: &[usize]) -> Axes {
    let mut axes = vec![0; to_a.len()];
    to_a.iter().zip(to_b).for_each(|(&of_a, &of_b)| axes[of_a] = of_b);
    axes
}
