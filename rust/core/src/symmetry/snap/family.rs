//! Grouping the tables that have the same axes.

use super::align::{Centre, Oriented};
use super::cover::cover;
use super::forms::{Form, Forms, Frame};
use super::points::{Part, Points, lexicographic, remove_mean};
use super::ratios::{Fit, Ratio, is_scalable, kind_of};
use super::{Member, Snapped};
use crate::graph::Lists;
use crate::symmetry::Tolerance;
use crate::symmetry::buckets::Buckets;
use crate::symmetry::refine::combine;
use crate::{Result, Watch};

/// Covers the error of a difference of logarithms, which reach 745.
const LOG_ROUNDING: f64 = 1e-12;

/// Tables with the same axes, up to their order.
pub(super) struct Family<'a> {
    frame: &'a Frame,
    members: &'a [Member],
    /// For each typed order of axes, the cell that each cell of a frame comes from.
    layouts: &'a [Vec<u32>],
    tolerance: Tolerance,
    /// The frame's cells, by bucket.
    buckets: Lists,
    /// Each member's potentials, bucket by bucket and ascending within each. Transposing a table
    /// leaves these as they are, and sorting brings no two tables further apart.
    sorted: Vec<f64>,
    /// Their logarithms.
    profiles: Points,
}

impl<'a> Family<'a> {
    /// Reads the `members` from `cells`.
    pub(super) fn new(
        frame: &'a Frame,
        members: &'a [Member],
        layouts: &'a [Vec<u32>],
        cells: &[f64],
        tolerance: Tolerance,
        watch: &mut Watch,
    ) -> Result<Self> {
        let colours: Vec<_> = frame.colours.iter().map(|&colour| colour as usize).collect();
        let buckets = Buckets::with_colours(&frame.shape, &colours, watch)?.rows;
        let dimension = buckets.items().len();
        let mut sorted = Vec::with_capacity(dimension * members.len());
        let mut values = Vec::with_capacity(dimension * members.len());
        for member in members {
            watch.tick(20 * dimension)?;
            let (start, layout) = (sorted.len(), &layouts[member.layout as usize]);
            let potential = |&cell: &u32| cells[member.start + layout[cell as usize] as usize];
            sorted.extend(buckets.items().iter().map(potential));
            let own = &mut sorted[start..];
            for bucket in (0..buckets.len()).map(|bucket| buckets.span(bucket)) {
                own[bucket].sort_unstable_by(f64::total_cmp);
            }
            let log =
                |&cell: &f64| if is_scalable(cell) { libm::log(cell.abs()) } else { f64::NAN };
            values.extend(own.iter().map(log));
            if tolerance.up_to_scale {
                remove_mean(&mut values[start..]);
            }
        }
        let reach = reach(tolerance) + LOG_ROUNDING;
        let profiles = Points { dimension, values, may_shift: tolerance.up_to_scale, reach };
        Ok(Self { frame, members, layouts, tolerance, buckets, sorted, profiles })
    }

    fn sorted(&self, member: u32) -> &[f64] {
        &self.sorted[self.profiles.span(member)]
    }

    /// Splits the members into blocks whose profiles have a centre, and snaps each block.
    pub(super) fn snap(&self, snapped: &mut Snapped, watch: &mut Watch) -> Result<()> {
        let kinds = |member: u32| {
            let cells = (0..).zip(self.sorted(member)).filter(|(_, cell)| kind_of(**cell) != 1);
            cells.fold(0, |hash, (at, &cell)| combine(combine(hash, at), kind_of(cell) as u64))
        };
        let mut keyed: Vec<_> = (0..self.members.len() as u32).map(|m| (kinds(m), m)).collect();
        watch.sort_by(&mut keyed, Ord::cmp)?;
        let mut forms = Forms::default();
        for alike in keyed.chunk_by(|a, b| a.0 == b.0) {
            let members = alike.iter().map(|&(_, member)| member).collect();
            cover(&self.profiles, members, watch, |block, watch| match block {
                &[single] if !self.has_near_ties(single) => Ok(()),
                _ => self.snap_block(block, &mut forms, snapped, watch),
            })?;
        }
        Ok(())
    }

    /// The places in a profile that follow another of their bucket.
    fn inner_places(&self) -> impl Iterator<Item = usize> {
        (0..self.buckets.len()).flat_map(|bucket| self.buckets.span(bucket).skip(1))
    }

    /// Whether the potentials at `place` and before it are near enough for noise to swap them.
    fn is_linked(&self, member: u32, place: usize) -> bool {
        let (sorted, profile) = (self.sorted(member), self.profiles.get(member));
        sorted[place] == sorted[place - 1]
            || ((profile[place] - profile[place - 1]).abs() <= 2.0 * self.profiles.reach
                && kind_of(sorted[place]) == kind_of(sorted[place - 1]))
    }

    /// Whether a table could be symmetric within the tolerance in a way that it is not exactly.
    fn has_near_ties(&self, member: u32) -> bool {
        let (sorted, has_pairs) =
            (self.sorted(member), self.buckets.len() < self.profiles.dimension);
        has_pairs
            && self
                .inner_places()
                .any(|at| sorted[at] != sorted[at - 1] && self.is_linked(member, at))
    }

    /// For each place in a profile, the first place of its level. A level ends where every member
    /// has a clear gap, so two tables that match one centre have the same levels in the same cells.
    fn levels(&self, block: &[u32]) -> Vec<u64> {
        let mut levels: Vec<_> = (0..self.profiles.dimension as u64).collect();
        for place in self.inner_places() {
            if block.iter().any(|&member| self.is_linked(member, place)) {
                levels[place] = levels[place - 1];
            }
        }
        levels
    }

    /// Arranges the members of `block` by the forms of their levels, and groups those of each form.
    fn snap_block(
        &self,
        block: &[u32],
        forms: &mut Forms,
        snapped: &mut Snapped,
        watch: &mut Watch,
    ) -> Result<()> {
        let (levels, dimension) = (self.levels(block), self.profiles.dimension);
        let profiles = block.iter().map(|&member| self.sorted(member));
        // The largest, so that a representative is not needlessly subnormal.
        let pivot = profiles.max_by(|a, b| lexicographic(a, b)).expect("a block has members");
        let (mut values, mut places) = (Vec::new(), Vec::new());
        let (mut residuals, mut keyed) = (Vec::new(), Vec::with_capacity(block.len()));
        let (mut place_of, mut level_of) = (vec![0; dimension], vec![0; dimension]);
        for (point, &member) in (0u32..).zip(block) {
            watch.tick(40 * dimension)?;
            let (sorted, Member { start, layout, .. }) =
                (self.sorted(member), self.members[member as usize]);
            let layout = &self.layouts[layout as usize];
            for span in (0..self.buckets.len()).map(|bucket| self.buckets.span(bucket)) {
                for cell in self.buckets.items()[span.clone()].iter().map(|&cell| cell as usize) {
                    let potential = snapped.cells[start + layout[cell] as usize];
                    place_of[cell] =
                        span.start + sorted[span.clone()].partition_point(|&x| x < potential);
                    level_of[cell] = levels[place_of[cell]];
                }
            }
            self.residuals(sorted, pivot, &levels, &mut residuals);
            let orientation = forms.orient(self.frame, &level_of, watch)?;
            let sources = orientation.sources.iter().map(|&cell| cell as usize);
            values.extend(sources.clone().map(|cell| residuals[place_of[cell]]));
            places.extend(sources.map(|cell| layout[cell]));
            keyed.push((orientation.form, point));
        }
        let points = Points { values, reach: reach(self.tolerance), ..self.profiles };
        let oriented = Oriented { frame: self.frame, points, places };
        let mut block = Block { family: self, members: block, pivot, oriented };
        watch.sort_by(&mut keyed, Ord::cmp)?;
        for alike in keyed.chunk_by(|a, b| a.0 == b.0) {
            let points = alike.iter().map(|&(_, point)| point).collect();
            block.snap_form(points, &forms.forms[alike[0].0 as usize], snapped, watch)?;
        }
        Ok(())
    }

    /// The logarithms of a member's ratios to the first potential of each level in `pivot`. Unlike
    /// differences of logarithms, these keep the last bits of the potentials.
    fn residuals(&self, sorted: &[f64], pivot: &[f64], levels: &[u64], residuals: &mut Vec<f64>) {
        let mut scale = (!self.tolerance.up_to_scale).then_some(Ratio::ONE);
        residuals.clear();
        residuals.extend(sorted.iter().zip(levels).map(|(&potential, &level)| {
            if !is_scalable(potential) {
                return f64::NAN;
            }
            let ratio = Ratio::of(potential, pivot[level as usize]);
            ratio.ln_over(*scale.get_or_insert(ratio))
        }));
        if self.tolerance.up_to_scale {
            remove_mean(residuals);
        }
    }
}

/// The tolerance as a distance between logarithms.
fn reach(tolerance: Tolerance) -> f64 {
    -libm::log1p(-tolerance.relative)
}

/// Members of a family whose profiles have a centre. Point `i` is `members[i]`.
struct Block<'a> {
    family: &'a Family<'a>,
    members: &'a [u32],
    /// The sorted potentials that the points are relative to.
    pivot: &'a [f64],
    oriented: Oriented<'a>,
}

impl Block<'_> {
    /// Splits `points`, which share `form`, until each part has a representative.
    fn snap_form(
        &mut self,
        mut points: Vec<u32>,
        form: &Form,
        snapped: &mut Snapped,
        watch: &mut Watch,
    ) -> Result<()> {
        let (mut parts, is_tied) = (vec![Part::whole(points.len())], !form.moves.is_empty());
        while let Some(part) = parts.pop() {
            let group = &points[part.span.clone()];
            // A centre with all the symmetries of the form suits every arrangement of the members.
            let values = self.oriented.points.centre(group, &form.orbits, watch)?;
            let mut is_done = values.is_some_and(|values| {
                self.replace(group, form, &Centre { values, is_tied }, snapped)
            });
            if !is_done && is_tied {
                for &point in group {
                    self.oriented.standardise(point, form, watch)?;
                }
                if group.len() > 1 {
                    self.oriented.align(group, form, !part.was_cut, watch)?;
                }
                let centre = self.oriented.centre(group, form, watch)?;
                is_done = centre.is_some_and(|centre| self.replace(group, form, &centre, snapped));
            }
            if !is_done {
                self.oriented.points.split(&mut points, &part, &mut parts, watch)?;
            }
        }
        Ok(())
    }

    /// The member at `point`, and the indices of its cells as it is now arranged.
    fn cells(&self, point: u32) -> (Member, impl Iterator<Item = usize>) {
        let member = self.family.members[self.members[point as usize] as usize];
        let places = &self.oriented.places[self.oriented.points.span(point)];
        (member, places.iter().map(move |&place| member.start + place as usize))
    }

    /// Replaces the tables of `group` by the one at `centre`, if that is close to all of them in
    /// the potentials themselves.
    fn replace(&self, group: &[u32], form: &Form, centre: &Centre, snapped: &mut Snapped) -> bool {
        let potentials = |point: u32| self.cells(point).1.map(|cell| snapped.cells[cell]);
        if !centre.is_tied && group.iter().all(|&point| potentials(point).eq(potentials(group[0])))
        {
            return true;
        }
        let potential = |(&level, &residual): (&u64, &f64)| match self.pivot[level as usize] {
            base if is_scalable(base) => (base * libm::exp(residual)).clamp(f64::MIN, f64::MAX),
            base => base,
        };
        let representative: Vec<_> =
            form.levels.iter().zip(&centre.values).map(potential).collect();
        let Tolerance { relative, up_to_scale } = self.family.tolerance;
        let fit = |&point: &u32| {
            Fit::of(potentials(point).zip(representative.iter().copied()), up_to_scale)
                .filter(|fit| fit.deviation <= relative)
        };
        let Some(fits) = group.iter().map(fit).collect::<Option<Vec<_>>>() else { return false };
        for (&point, fit) in group.iter().zip(fits) {
            let (member, cells) = self.cells(point);
            cells.zip(&representative).for_each(|(cell, &value)| snapped.cells[cell] = value);
            snapped.log_scales[member.table as usize] = fit.log_scale;
            snapped.deviation = snapped.deviation.max(fit.deviation);
        }
        true
    }
}
