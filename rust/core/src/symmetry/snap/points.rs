//! Finding a centre that is within reach of some points, and splitting those that have none.
//!
//! Every result depends on the set of points alone, and not on their order.

use std::ops::Range;

use crate::{Result, Watch};

/// After this many, even cuts come first, which keeps the depth logarithmic.
const MOST_UNEVEN_CUTS: u32 = 24;

/// The least and the greatest of some values. NaN is passed over.
#[derive(Clone, Copy)]
pub(super) struct Interval {
    pub least: f64,
    pub most: f64,
}

impl Interval {
    /// Holds no value: its width is negative and its middle is NaN.
    pub(super) const EMPTY: Self = Self { least: f64::INFINITY, most: f64::NEG_INFINITY };

    /// Widens the interval to hold `value`.
    pub(super) fn include(&mut self, value: f64) {
        self.least = if value < self.least { value } else { self.least };
        self.most = if value > self.most { value } else { self.most };
    }

    /// The distance between the ends.
    pub(super) fn width(self) -> f64 {
        self.most - self.least
    }

    fn middle(self) -> f64 {
        (self.least + self.most) / 2.0
    }
}

/// A stretch of a list of points that is still to be covered.
pub(super) struct Part {
    pub span: Range<usize>,
    /// Whether it may have been parted from points that it could share a centre with.
    pub was_cut: bool,
    /// How many of the cuts that led here took off only a few points.
    uneven_cuts: u32,
}

impl Part {
    /// The first `len` points, not yet cut.
    pub(super) fn whole(len: usize) -> Self {
        Self { span: 0..len, was_cut: false, uneven_cuts: 0 }
    }
}

/// Logarithms of potentials, one point for each table. Zeros and infinities are NaN, and must be at
/// the same coordinates in all points that are compared.
pub(super) struct Points {
    pub dimension: usize,
    pub values: Vec<f64>,
    /// Whether a constant may be added to each point. If so, each must have a mean of zero.
    pub may_shift: bool,
    /// How far a coordinate may lie from the centre's.
    pub reach: f64,
}

impl Points {
    /// Where a point lies in `values`.
    pub(super) fn span(&self, point: u32) -> Range<usize> {
        point as usize * self.dimension..(point as usize + 1) * self.dimension
    }

    /// A point's coordinates.
    pub(super) fn get(&self, point: u32) -> &[f64] {
        &self.values[self.span(point)]
    }

    /// The most by which two points with one centre can differ in a coordinate.
    pub(super) fn diameter(&self) -> f64 {
        self.reach * if self.may_shift { 4.0 } else { 2.0 }
    }

    fn bounds(&self, members: &[u32], shifts: &[f64], watch: &mut Watch) -> Result<Vec<Interval>> {
        let mut bounds = vec![Interval::EMPTY; self.dimension];
        for (index, &member) in members.iter().enumerate() {
            watch.tick(self.dimension)?;
            let shift = shifts.get(index).unwrap_or(&0.0);
            for (bound, value) in bounds.iter_mut().zip(self.get(member)) {
                bound.include(value - shift);
            }
        }
        Ok(bounds)
    }

    /// A centre within reach of all `members`. `ties` is empty, or has for each coordinate a leader
    /// whose value it must share.
    ///
    /// Without shifts, the middle of the bounding box is best. With them, centring the box and the
    /// points in turn approaches the best.
    pub(super) fn centre(
        &self,
        members: &[u32],
        ties: &[u32],
        watch: &mut Watch,
    ) -> Result<Option<Vec<f64>>> {
        const ROUNDS: u32 = 32;
        let (mut shifts, mut previous) = (Vec::new(), f64::INFINITY);
        for rounds_left in (0..ROUNDS).rev() {
            let mut bounds = self.bounds(members, &shifts, watch)?;
            for (coordinate, &leader) in ties.iter().enumerate() {
                let (own, shared) = (bounds[coordinate], &mut bounds[leader as usize]);
                (shared.least, shared.most) =
                    (shared.least.min(own.least), shared.most.max(own.most));
            }
            for (coordinate, &leader) in ties.iter().enumerate() {
                bounds[coordinate] = bounds[leader as usize];
            }
            let width = bounds.iter().map(|bound| bound.width()).fold(0.0, f64::max);
            if width > self.diameter() {
                break;
            }
            let centre: Vec<_> = bounds.into_iter().map(Interval::middle).collect();
            if width <= 2.0 * self.reach {
                return Ok(Some(centre));
            }
            let mut radius = 0.0f64;
            shifts.clear();
            for &member in members {
                let mut offsets = Interval::EMPTY;
                self.get(member).iter().zip(&centre).for_each(|(x, y)| offsets.include(x - y));
                radius = radius.max(offsets.width() / 2.0);
                shifts.push(offsets.middle());
            }
            if radius <= self.reach {
                return Ok(Some(centre));
            }
            if radius - self.reach > f64::from(rounds_left) * (previous - radius) {
                break;
            }
            previous = radius;
        }
        Ok(None)
    }

    /// Reorders `part` of `members`, and adds its pieces to `parts`: none if its points are equal.
    pub(super) fn split(
        &self,
        members: &mut [u32],
        part: &Part,
        parts: &mut Vec<Part>,
        watch: &mut Watch,
    ) -> Result<()> {
        let bounds = self.bounds(&members[part.span.clone()], &[], watch)?;
        let mut coordinates: Vec<_> =
            (0..self.dimension).filter(|&at| bounds[at].width() > 0.0).collect();
        coordinates.sort_by(|&a, &b| bounds[b].width().total_cmp(&bounds[a].width()));
        let too_wide = coordinates.partition_point(|&at| bounds[at].width() > self.diameter());
        // In a crowd, a search of every coordinate for wide gaps seldom pays.
        let is_crowd = part.was_cut && part.uneven_cuts < MOST_UNEVEN_CUTS;
        let searched = if is_crowd { &[] } else { &coordinates[..too_wide] };
        let mut pieces = self.separate(members, part, searched, watch)?;
        if pieces.len() > 1 {
            parts.append(&mut pieces);
        } else if !coordinates.is_empty() {
            parts.extend(self.cut(&mut members[part.span.clone()], part, &coordinates, watch)?);
        }
        Ok(())
    }

    /// Sorts `members` by one coordinate, whose values `line` then holds beside them.
    fn sort_along(
        &self,
        coordinate: usize,
        members: &mut [u32],
        line: &mut Vec<(f64, u32)>,
        watch: &mut Watch,
    ) -> Result<()> {
        line.clear();
        line.extend(members.iter().map(|&member| (self.get(member)[coordinate], member)));
        watch.sort_by(line, |a, b| a.0.total_cmp(&b.0))?;
        members.iter_mut().zip(line).for_each(|(member, sorted)| *member = sorted.1);
        Ok(())
    }

    /// Cuts at every gap that no box can span, which loses nothing.
    fn separate(
        &self,
        members: &mut [u32],
        part: &Part,
        coordinates: &[usize],
        watch: &mut Watch,
    ) -> Result<Vec<Part>> {
        let piece = |span| Part { span, ..*part };
        let (mut open, mut single, mut line) = (vec![piece(part.span.clone())], vec![], vec![]);
        for &coordinate in coordinates {
            for Part { span, .. } in std::mem::take(&mut open) {
                let mut start = span.start;
                self.sort_along(coordinate, &mut members[span], &mut line, watch)?;
                for linked in line.chunk_by(|a, b| b.0 - a.0 <= self.diameter()) {
                    let pieces = if linked.len() == 1 { &mut single } else { &mut open };
                    pieces.push(piece(start..start + linked.len()));
                    start += linked.len();
                }
            }
        }
        single.append(&mut open);
        Ok(single)
    }

    /// Cuts in two where the points are sparsest, as that is least likely to be within a cluster.
    /// `coordinates` has the widest first.
    fn cut(
        &self,
        members: &mut [u32],
        part: &Part,
        coordinates: &[usize],
        watch: &mut Watch,
    ) -> Result<[Part; 2]> {
        const COORDINATES_TRIED: usize = 4;
        const UNEVEN_ONE_IN: usize = 8;
        let len = members.len();
        let smaller_side = |at: usize| at.min(len - at);
        let is_even = |at: usize| smaller_side(at) * UNEVEN_ONE_IN >= len;
        let (mut best, mut line) = (((false, 0.0), 0, 0), Vec::new());
        for &coordinate in coordinates.iter().take(COORDINATES_TRIED) {
            self.sort_along(coordinate, members, &mut line, watch)?;
            for at in (1..len).filter(|&at| line[at].0 > line[at - 1].0) {
                let merit = (
                    part.uneven_cuts >= MOST_UNEVEN_CUTS && is_even(at),
                    (line[at].0 - line[at - 1].0) * (smaller_side(at) as f64).sqrt(),
                );
                if merit > best.0 {
                    best = (merit, coordinate, at);
                }
            }
        }
        let (_, coordinate, at) = best;
        self.sort_along(coordinate, members, &mut line, watch)?;
        let Range { start, end } = part.span;
        let uneven_cuts = part.uneven_cuts + u32::from(!is_even(at));
        Ok([start..start + at, start + at..end].map(|span| Part {
            span,
            was_cut: true,
            uneven_cuts,
        }))
    }
}

/// Subtracts the mean from `point`, passing over NaN.
pub(super) fn remove_mean(point: &mut [f64]) {
    let known = point.iter().filter(|value| !value.is_nan());
    let (sum, count) = known.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    let mean = sum / count;
    point.iter_mut().for_each(|value| *value -= mean);
}

/// Orders points by their first unequal coordinate.
pub(super) fn lexicographic(a: &[f64], b: &[f64]) -> std::cmp::Ordering {
    let mut orders = a.iter().zip(b).filter_map(|(x, y)| x.partial_cmp(y));
    orders.find(|order| order.is_ne()).unwrap_or(std::cmp::Ordering::Equal)
}
