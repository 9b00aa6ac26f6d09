//! Turning tables towards each other, where their levels leave the order of the axes open.

use super::forms::{Form, Frame, sources};
use super::points::{Interval, Points, lexicographic};
use crate::symmetry::table::{Axes, relate, sums};
use crate::{Result, Watch};

/// Tables that are arranged as their forms are.
pub(super) struct Oriented<'a> {
    pub frame: &'a Frame,
    /// The logarithm of each potential's ratio to a value that stands for its level.
    pub points: Points,
    /// For each coordinate of each point, the cell of the table as typed.
    pub places: Vec<u32>,
}

/// A measure of the distance between a table and a target.
#[derive(Clone, Copy)]
enum Misfit {
    /// Every cell counts, so single moves lead towards the best arrangement.
    Squares,
    /// What the tolerance bounds.
    Largest,
}

impl Oriented<'_> {
    fn transpose(&mut self, point: u32, axes: &[usize], watch: &mut Watch) -> Result<()> {
        fn gather<T: Copy>(items: &mut [T], sources: &[u32]) {
            let moved: Vec<_> = sources.iter().map(|&source| items[source as usize]).collect();
            items.copy_from_slice(&moved);
        }
        if !axes.is_sorted() {
            let (span, sources) =
                (self.points.span(point), sources(&self.frame.shape, axes, watch)?);
            gather(&mut self.points.values[span.clone()], &sources);
            gather(&mut self.places[span], &sources);
        }
        Ok(())
    }

    /// Gives a point an arrangement that depends on neither the typed order of its axes nor its
    /// scale, and in which similar tables mostly agree.
    pub(super) fn standardise(&mut self, point: u32, form: &Form, watch: &mut Watch) -> Result<()> {
        let (frame, values) = (self.frame, self.points.get(point));
        let key = |cell: usize| (form.levels[cell], values[cell].to_bits());
        let mut order: Vec<_> = (0..values.len()).collect();
        watch.sort_by(&mut order, |&a, &b| {
            key(a).0.cmp(&key(b).0).then(lexicographic(&values[a..=a], &values[b..=b]))
        })?;
        let mut ranks = vec![0; values.len()];
        for (rank, equals) in (0..).zip(order.chunk_by(|&a, &b| key(a) == key(b))) {
            equals.iter().for_each(|&cell| ranks[cell] = rank);
        }
        let by_ranks = frame.canonical_axes(&ranks, watch)?;
        let levels = frame.table(&form.levels).transposed_cells(&by_ranks, watch)?;
        let back_to_form = frame.canonical_axes(&levels, watch)?;
        let axes: Axes = back_to_form.into_iter().map(|axis| by_ranks[axis]).collect();
        self.transpose(point, &axes, watch)?;

        let mut slopes = Vec::new();
        for axis in 0..axes.len() {
            watch.tick(self.points.dimension)?;
            let ranges = frame.shape.iter().copied().zip(0..axes.len());
            let states = sums(ranges, |other, state| if other == axis { state as u32 } else { 0 })?;
            let terms = self.points.get(point).iter().zip(states).map(|(x, y)| x * f64::from(y));
            slopes.push(terms.filter(|term| !term.is_nan()).sum::<f64>());
        }
        let mut commuting: Axes = (0..axes.len()).collect();
        commuting.sort_by_key(|&axis| form.classes[axis]);
        let mut by_slope = commuting.clone();
        by_slope.sort_by(|&a, &b| {
            form.classes[a].cmp(&form.classes[b]).then(slopes[a].total_cmp(&slopes[b]))
        });
        self.transpose(point, &relate(&commuting, &by_slope), watch)
    }

    /// Turns `members` towards their mean, which grows sharper with each round.
    /// It costs much to `look_ahead`, and helps if they are one cluster.
    pub(super) fn align(
        &mut self,
        members: &[u32],
        form: &Form,
        look_ahead: bool,
        watch: &mut Watch,
    ) -> Result<()> {
        const MOST_ROUNDS: usize = 6;
        // A fixed order, so that the rounding of the mean does not depend on the factors' order.
        let mut members = members.to_vec();
        watch.sort_by(&mut members, |&a, &b| {
            lexicographic(self.points.get(a), self.points.get(b))
        })?;
        for misfit in [Misfit::Squares, Misfit::Largest] {
            for _ in 0..MOST_ROUNDS {
                let (mut target, mut has_moved) = (vec![0.0; self.points.dimension], false);
                for &member in &members {
                    for (mean, value) in target.iter_mut().zip(self.points.get(member)) {
                        *mean += value / members.len() as f64;
                    }
                }
                for &member in &members {
                    has_moved |= self.approach(member, &target, form, misfit, look_ahead, watch)?;
                }
                if !has_moved {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Makes the best of the form's moves for as long as one brings `point` nearer to `target`.
    /// Where that ends too far away, it may look two moves ahead. Returns whether it moved.
    fn approach(
        &mut self,
        point: u32,
        target: &[f64],
        form: &Form,
        misfit: Misfit,
        look_ahead: bool,
        watch: &mut Watch,
    ) -> Result<bool> {
        /// The swaps of eight axes. Beyond, pairs cost too much for the little that they find.
        const MOST_MOVES_TO_PAIR: usize = 28;
        let unmoved: Axes = (0..self.frame.shape.len()).collect();
        let mut has_moved = false;
        loop {
            let mut best =
                self.best_move(point, target, form.moves.iter().cloned(), misfit, watch)?;
            let reach = self.points.diameter() / 2.0;
            if best.is_none()
                && look_ahead
                && form.moves.len() <= MOST_MOVES_TO_PAIR
                && self.distance(point, &unmoved, target, Misfit::Largest, reach, watch)? > reach
            {
                let pairs = form.moves.iter().flat_map(|first| {
                    form.moves.iter().map(|then| then.iter().map(|&axis| first[axis]).collect())
                });
                best = self.best_move(point, target, pairs, misfit, watch)?;
            }
            let Some(axes) = best else { return Ok(has_moved) };
            self.transpose(point, &axes, watch)?;
            has_moved = true;
        }
    }

    /// Of the `moves` that bring `point` nearer to `target`, the one that does so most.
    fn best_move(
        &self,
        point: u32,
        target: &[f64],
        moves: impl Iterator<Item = Axes>,
        misfit: Misfit,
        watch: &mut Watch,
    ) -> Result<Option<Axes>> {
        /// A smaller gain could be rounding.
        const LEAST_GAIN: f64 = 1e-9;
        let unmoved: Axes = (0..self.frame.shape.len()).collect();
        let mut least = self.distance(point, &unmoved, target, misfit, f64::INFINITY, watch)?;
        let mut best = None;
        for axes in moves {
            let distance = self.distance(point, &axes, target, misfit, least, watch)?;
            if distance < least * (1.0 - LEAST_GAIN) {
                (least, best) = (distance, Some(axes));
            }
        }
        Ok(best)
    }

    /// The distance of the transposed `point` from `target`, exact only if it is within `limit`.
    fn distance(
        &self,
        point: u32,
        axes: &[usize],
        target: &[f64],
        misfit: Misfit,
        limit: f64,
        watch: &mut Watch,
    ) -> Result<f64> {
        let (mut squares, mut offsets, mut distance) = (0.0, Interval::EMPTY, 0.0);
        let table = self.frame.table(bytemuck::cast_slice(self.points.get(point)));
        table.for_each_run(axes, watch, |start, source, cells| {
            for (wanted, &cell) in target[start..].iter().zip(cells) {
                let offset = f64::from_bits(source[cell]) - wanted;
                squares += (offset * offset).max(0.0);
                offsets.include(offset);
            }
            distance = match misfit {
                Misfit::Squares => squares,
                Misfit::Largest if self.points.may_shift => offsets.width().max(0.0),
                Misfit::Largest => offsets.most.max(-offsets.least).max(0.0),
            };
            distance <= limit
        })?;
        Ok(distance)
    }

    /// A centre for `members` that has every symmetry, among the form's moves, that they allow.
    pub(super) fn centre(
        &self,
        members: &[u32],
        form: &Form,
        watch: &mut Watch,
    ) -> Result<Option<Centre>> {
        let Some(values) = self.points.centre(members, &[], watch)? else { return Ok(None) };
        let mut centre = Centre { values, is_tied: false };
        let mut ties: Vec<_> = (0..self.points.dimension as u32).collect();
        // A quick test that spares most moves the full one.
        let (first, limit) = (self.points.get(members[0]), 2.0 * self.points.diameter());
        for axes in &form.moves {
            if self.distance(members[0], axes, first, Misfit::Largest, limit, watch)? > limit {
                continue;
            }
            let more_ties = self.frame.tie(&ties, axes, watch)?;
            if let Some(values) = self.points.centre(members, &more_ties, watch)? {
                (centre, ties) = (Centre { values, is_tied: true }, more_ties);
            }
        }
        Ok(Some(centre))
    }
}

/// A point within reach of a group's members.
pub(super) struct Centre {
    pub values: Vec<f64>,
    /// Whether it was made symmetric.
    pub is_tied: bool,
}
