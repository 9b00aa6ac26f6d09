//! Pair tests on floats, within a relative tolerance or up to a positive scale.
//!
//! Closeness is not transitive, so rounding would lose matches. Instead, potentials that a chain of
//! close ones links get one code. Every match preserves those codes, so the exact search can rule
//! out and propose; if its proposal is not close enough, a complete search takes over.

use super::buckets::Buckets;
use super::deft;
use super::pair::{Method, find_rearrangement};
use super::table::{Axes, Table, sums};
use crate::support::limits;
use crate::{Result, Watch};

/// Two potentials are close if they differ by at most `relative` (below one) times the larger.
#[derive(Clone, Copy, Debug)]
pub struct Tolerance {
    /// At least zero, and below one.
    pub relative: f64,
    /// Whether one table may first be multiplied by a positive constant.
    pub up_to_scale: bool,
}

/// The cells of `a` and `b` are the bits of floats, without NaN or -0.0.
pub fn find_close_rearrangement(
    a: &Table,
    b: &Table,
    method: Method,
    tolerance: Tolerance,
    watch: &mut Watch,
) -> Result<Option<Axes>> {
    if !a.has_ranges_of(b) {
        return Ok(None);
    }
    limits::ensure_memory(80 * a.cells.len())?;
    let largest =
        [a, b].map(|table| if tolerance.up_to_scale { largest_finite(table) } else { 1.0 });
    let exponent_gap = libm::frexp(largest[0]).1 - libm::frexp(largest[1]).1;
    let search = Search {
        a: *a,
        b: *b,
        fresh: Matcher { tolerance, exponent_gap, least: f64::INFINITY, most: 0.0 },
    };
    let codes = linked_codes([a, b], largest, tolerance, watch)?;
    let (of_a, of_b) = codes.split_at(a.cells.len());
    let (coded_a, coded_b) = (Table { cells: of_a, ..*a }, Table { cells: of_b, ..*b });
    if method != Method::Auto {
        let choices = method.choices(&coded_a, &coded_b, watch)?;
        return deft::backtrack(&choices, watch, &mut |axes, watch| search.verifies(axes, watch));
    }
    match find_rearrangement(&coded_a, &coded_b, method, watch)? {
        Some(axes) if !search.verifies(&axes, watch)? => {
            let mut axes = Vec::new();
            Ok((search.buckets_match(&[], watch)? && search.extend(&mut axes, watch)?)
                .then_some(axes))
        }
        answer => Ok(answer),
    }
}

fn largest_finite(table: &Table) -> f64 {
    let magnitudes = table.cells.iter().map(|&cell| f64::from_bits(cell).abs());
    magnitudes.filter(|magnitude| magnitude.is_finite()).fold(f64::from_bits(1), f64::max)
}

/// Codes for the cells of both tables, each table taken relative to its `largest`.
fn linked_codes(
    tables: [&Table; 2],
    largest: [f64; 2],
    tolerance: Tolerance,
    watch: &mut Watch,
) -> Result<Vec<u64>> {
    const ROUNDING: f64 = 1e-12;
    // The largest potentials only fix the scale to within the tolerance, which doubles the reach.
    let reach =
        -(-tolerance.relative).ln_1p() * if tolerance.up_to_scale { 2.0 } else { 1.0 } + ROUNDING;
    let mut points = Vec::with_capacity(2 * tables[0].cells.len());
    for (table, origin) in tables.into_iter().zip(largest.map(f64::ln)) {
        for value in table.cells.iter().map(|&cell| f64::from_bits(cell)) {
            watch.tick(10)?;
            points.push((value.abs().ln() - origin, value < 0.0, points.len() as u32));
        }
    }
    watch.sort_by(&mut points, |x, y| x.0.total_cmp(&y.0))?;
    let mut codes = vec![0; points.len()];
    for (code, linked) in (0..).zip(points.chunk_by(|x, y| x.0 == y.0 || y.0 - x.0 <= reach)) {
        linked
            .iter()
            .for_each(|&(_, negative, cell)| codes[cell as usize] = 2 * code + u64::from(negative));
    }
    Ok(codes)
}

/// Takes pairs of potentials for as long as one scale makes them all close.
#[derive(Clone, Copy)]
struct Matcher {
    tolerance: Tolerance,
    /// Taken out of every ratio, so that none overflows.
    exponent_gap: i32,
    least: f64,
    most: f64,
}

impl Matcher {
    fn accepts(&mut self, x: u64, y: u64) -> bool {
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
}

/// Places the axes of `a` one at a time. A partial `axes` covers the first few.
struct Search<'a> {
    a: Table<'a>,
    b: Table<'a>,
    fresh: Matcher,
}

impl Search<'_> {
    fn verifies(&self, axes: &[usize], watch: &mut Watch) -> Result<bool> {
        let mut matcher = self.fresh;
        self.b.for_each_run(axes, watch, |start, source, offsets| {
            self.a.cells[start..]
                .iter()
                .zip(offsets)
                .all(|(&cell, &offset)| matcher.accepts(cell, source[offset]))
        })
    }

    fn extend(&self, axes: &mut Axes, watch: &mut Watch) -> Result<bool> {
        let Some(&range) = self.a.shape.get(axes.len()) else { return self.verifies(axes, watch) };
        let mut candidates = Vec::new();
        for axis in
            (0..self.b.arity()).filter(|axis| self.b.shape[*axis] == range && !axes.contains(axis))
        {
            if self.corner_matches(&[&axes[..], &[axis]].concat(), watch)? {
                candidates.push(axis);
            }
        }
        if range == 1 {
            candidates.truncate(1);
        }
        for &axis in &candidates {
            axes.push(axis);
            // The costly test is only worth it where there is a choice.
            if (candidates.len() == 1 || self.buckets_match(axes, watch)?)
                && self.extend(axes, watch)?
            {
                return Ok(true);
            }
            axes.pop();
        }
        Ok(false)
    }

    /// Compares the rows in which every axis not yet placed is at state zero.
    fn corner_matches(&self, axes: &[usize], watch: &mut Watch) -> Result<bool> {
        let (strides, mut matcher) = (self.b.strides(), self.fresh);
        let rows_of_b =
            sums(axes.iter().map(|&axis| (self.b.shape[axis], strides[axis])), |stride, state| {
                stride * state
            })?;
        watch.tick(200 + 8 * rows_of_b.len())?;
        let cells_of_a = self.a.cells.iter().step_by(self.a.cells.len() / rows_of_b.len());
        Ok(cells_of_a.zip(rows_of_b).all(|(&cell, row)| matcher.accepts(cell, self.b.cells[row])))
    }

    /// Compares buckets in which each placed axis is a class of its own. If any pairing of two
    /// lists is close, then so is the sorted one.
    fn buckets_match(&self, axes: &[usize], watch: &mut Watch) -> Result<bool> {
        let (mut colours_of_a, mut colours_of_b) =
            (vec![0; self.a.arity()], vec![0; self.a.arity()]);
        for (axis, &other) in axes.iter().enumerate() {
            (colours_of_a[axis], colours_of_b[other]) = (axis + 1, axis + 1);
        }
        let of_a = Buckets::with_colours(self.a.shape, &colours_of_a, watch)?;
        let of_b = Buckets::with_colours(self.b.shape, &colours_of_b, watch)?;
        let mut matcher = self.fresh;
        for (bucket, counterpart) in of_a.counterparts(&of_b).into_iter().enumerate() {
            // Bits sort by sign and then by magnitude, which serves as well as sorting by value.
            let (in_a, in_b) =
                (of_a.sorted(bucket, &self.a, watch)?, of_b.sorted(counterpart, &self.b, watch)?);
            if !in_a.iter().zip(&in_b).all(|(x, y)| matcher.accepts(x.0, y.0)) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
