//! A guess for tables that share some of their noise, as when one is a noisy copy of the other.
//!
//! Wrong placements are then within the tolerance on most rows, so the complete search is slow to
//! drop them. But under the right one the noise is correlated, which a beam search can follow.

use super::corners::Corners;
use super::matcher::Spread;
use super::members;
use crate::symmetry::table::Axes;
use crate::{Result, Watch};

/// Looks for the match under which the noise of two tables agrees best.
pub(super) struct Guesser<'a> {
    problem: &'a Corners<'a>,
    /// For each row of each table, its logarithm less the mean of those with its code.
    noise: [Vec<f32>; 2],
}

/// Places for the first few axes.
struct Partial {
    places: Axes,
    /// The sum of the products of the noise, over the corners that the places add.
    agreement: f32,
}

impl<'a> Guesser<'a> {
    /// The `codes` of each table's rows are numbered without gaps.
    pub(super) fn new(problem: &'a Corners<'a>, codes: &[Vec<u64>; 2]) -> Self {
        Self {
            problem,
            noise: [0, 1].map(|side| noise(&problem.logarithms.of[side], &codes[side])),
        }
    }

    /// A match, if a beam search of about `work` ends at one.
    pub(super) fn guess(&self, work: usize, watch: &mut Watch) -> Result<Option<Axes>> {
        /// The beam is widest over about this many axes. Past them the best placement stands out.
        const DOUBTFUL_AXES: usize = 4;
        let Corners { tables, matcher, .. } = *self.problem;
        let mut beam = vec![Partial { places: Vec::new(), agreement: 0.0 }];
        let mut level_work = work / DOUBTFUL_AXES;
        for axis in 0..tables[0].arity() {
            let (mut longer, started) = (Vec::new(), watch.spent());
            for (rank, partial) in beam.iter().enumerate() {
                if !longer.is_empty() && watch.spent() - started > level_work as u64 {
                    level_work /= 2;
                    break;
                }
                self.extend(partial, watch, |place, agreement| {
                    longer.push((agreement, rank, place))
                })?;
            }
            watch.sort_by(&mut longer, |x, y| y.0.total_cmp(&x.0))?;
            longer.truncate(1 + level_work / (UPKEEP * (tables[0].arity() - axis)));
            let partials = longer.into_iter().map(|(agreement, rank, place)| Partial {
                places: [&beam[rank].places[..], &[place]].concat(),
                agreement,
            });
            beam = partials.collect();
        }
        let Some(Partial { places, .. }) = beam.into_iter().next() else { return Ok(None) };
        Ok(matcher.verifies(tables, &places, watch)?.then_some(places))
    }

    /// Visits the places that the next axis can take, with the agreement that each brings.
    fn extend(
        &self,
        partial: &Partial,
        watch: &mut Watch,
        mut visit: impl FnMut(usize, f32),
    ) -> Result<()> {
        let (problem, axis) = (self.problem, partial.places.len());
        let unplaced_from = |axis: usize| problem.cell_of(axis)[0] >> axis << axis;
        let (mut corners, mut steps) = (problem.first.clone(), Vec::new());
        let mut free = problem.cell_of(axis)[1];
        for (earlier, &place) in partial.places.iter().enumerate() {
            problem.list_steps(&corners, unplaced_from(earlier), &mut steps);
            corners.extend(problem.added(&steps, [earlier, place]));
            free &= !(1 << place);
        }
        problem.list_steps(&corners, unplaced_from(axis), &mut steps);
        let ([noise_a, noise_b], [of_a, of_b]) = (&self.noise, &problem.logarithms.of);
        for place in members(free) {
            watch.tick(UPKEEP + 2 * steps.len())?;
            let (mut agreement, mut spread) = (partial.agreement, Spread::default());
            for [x, y] in
                problem.added(&steps, [axis, place]).map(|rows| rows.map(|row| row as usize))
            {
                agreement += noise_a[x] * noise_b[y];
                spread = spread.join(Spread::of(of_a[x], of_b[y]));
            }
            if problem.logarithms.allow(spread) {
                visit(place, agreement);
            }
        }
        Ok(())
    }
}

/// The work of keeping one placement.
const UPKEEP: usize = 32;

fn noise(logarithms: &[i32], codes: &[u64]) -> Vec<f32> {
    // Logarithms wrap around, so each is measured from the first with its code.
    let mut groups = vec![(0, 0.0, 0.0); codes.iter().max().map_or(0, |&last| last as usize + 1)];
    for (&logarithm, &code) in logarithms.iter().zip(codes) {
        let (first, sum, count) = &mut groups[code as usize];
        if *count == 0.0 {
            *first = logarithm;
        }
        (*sum, *count) = (*sum + f64::from(logarithm.wrapping_sub(*first)), *count + 1.0);
    }
    let deviation = |(&logarithm, &code): (&i32, &u64)| {
        let (first, sum, count) = groups[code as usize];
        (f64::from(logarithm.wrapping_sub(first)) - sum / count) as f32
    };
    logarithms.iter().zip(codes).map(deviation).collect()
}
