//! Discrete models as numbers: factors, evidence, and what can be cut away before inference.

mod domains;
mod restrict;
mod simplify;

pub use restrict::given;
pub(crate) use simplify::{Needs, Simplified, simplify};

use crate::graph::{Lists, NONE, States, Vertex};
use crate::support::bits::vectorised;
use crate::support::limits;
use crate::{Error, Result, Watch};

/// In evidence, the state of a variable that is not observed.
pub const UNOBSERVED: u32 = NONE;

/// A product of factors over the variables `0..n`.
#[derive(Clone, Debug)]
pub struct Model {
    states: States,
    scopes: Lists,
    /// Table `i` is `cells[starts[i]..starts[i + 1]]`, with its last variable running fastest.
    starts: Vec<usize>,
    cells: Vec<f64>,
    summaries: Vec<Summary>,
}

/// What one pass over a table shows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Summary {
    /// No cell is lower. It is positive, zero or negative as the lowest cell is.
    pub(crate) least: f64,
    /// The least and the greatest size of a cell that is not zero; infinity and zero if all are.
    pub(crate) sizes: [f64; 2],
}

impl Summary {
    /// `cells` hold no NaN.
    #[inline(always)]
    pub(crate) fn of(cells: &[f64]) -> Self {
        // Sizes compare as their bits do, and integer loops vectorise. Zero wraps to the top.
        let (mut below_smallest, mut largest, mut signs, mut has_zero) = (u64::MAX, 0, 0, false);
        for cell in cells {
            let size = cell.abs().to_bits();
            below_smallest = below_smallest.min(size.wrapping_sub(1));
            largest = largest.max(size);
            signs |= u64::from(*cell < 0.0);
            has_zero |= size == 0;
        }
        let smallest = below_smallest.checked_add(1).map_or(f64::INFINITY, f64::from_bits);
        let largest = f64::from_bits(largest);
        let least = if signs != 0 {
            -largest
        } else if has_zero {
            0.0
        } else {
            smallest
        };
        Self { least, sizes: [smallest, largest] }
    }
}

impl Model {
    /// `cells` has every table in turn, each with the last variable of its scope running fastest.
    pub fn new(states: States, scopes: Lists, cells: Vec<f64>, watch: &mut Watch) -> Result<Self> {
        let mut starts = Vec::with_capacity(scopes.len() + 1);
        let mut end = 0usize;
        starts.push(end);
        for scope in scopes.iter() {
            let count = |&variable: &Vertex| {
                states.counts().get(variable as usize).map_or(usize::MAX, |&count| count as usize)
            };
            end = end.saturating_add(scope.iter().map(count).fold(1, usize::saturating_mul));
            starts.push(end);
        }
        if end != cells.len() {
            return Err(Error::Invalid("the tables do not fit their scopes".into()));
        }
        let mut summaries = Vec::with_capacity(scopes.len());
        vectorised(
            #[inline(always)]
            || {
                for span in starts.windows(2) {
                    watch.tick(10 + (span[1] - span[0]) / 4)?;
                    summaries.push(Summary::of(&cells[span[0]..span[1]]));
                }
                Ok(())
            },
        )?;
        Ok(Self { states, scopes, starts, cells, summaries })
    }

    /// This model times one more factor on each of `variables`, whose tables are `cells`.
    pub fn with_unary_factors(
        &self,
        variables: &[Vertex],
        cells: &[f64],
        watch: &mut Watch,
    ) -> Result<Self> {
        let (mut scopes, mut all) = (self.scopes.clone(), limits::copied(&self.cells)?);
        variables.iter().try_for_each(|&variable| scopes.push(&[variable]))?;
        limits::reserve(&mut all, cells.len())?;
        all.extend(cells);
        Self::new(self.states.clone(), scopes, all, watch)
    }

    /// This model with other tables.
    pub(crate) fn with_cells(self, cells: Vec<f64>, watch: &mut Watch) -> Result<Self> {
        Self::new(self.states, self.scopes, cells, watch)
    }

    /// The state counts.
    pub fn states(&self) -> &States {
        &self.states
    }

    /// The scope of each factor.
    pub fn scopes(&self) -> &Lists {
        &self.scopes
    }

    /// All tables end to end.
    pub fn cells(&self) -> &[f64] {
        &self.cells
    }

    /// The number of variables.
    pub fn variable_count(&self) -> usize {
        self.states.counts().len()
    }

    /// The number of states of `variable`.
    #[inline]
    pub fn count(&self, variable: Vertex) -> usize {
        self.states.of(variable) as usize
    }

    /// The table of `factor`.
    #[inline]
    pub(crate) fn table(&self, factor: usize) -> &[f64] {
        &self.cells[self.starts[factor]..self.starts[factor + 1]]
    }

    /// The extremes of the table of `factor`.
    pub(crate) fn summary(&self, factor: usize) -> Summary {
        self.summaries[factor]
    }

    /// Whether any cell is negative.
    pub fn is_signed(&self) -> bool {
        self.summaries.iter().any(|summary| summary.least < 0.0)
    }

    /// Fails if a cell is infinite, since no sum over it means anything.
    pub fn ensure_finite(&self) -> Result<()> {
        match self.summaries.iter().position(|summary| !summary.sizes[1].is_finite()) {
            Some(factor) => {
                Err(Error::Invalid(format!("the table of factor {factor} is not finite")))
            }
            None => Ok(()),
        }
    }

    /// The variables of `scope`, last first, each with its stride in a table over that scope.
    pub(crate) fn strides<'a>(
        &'a self,
        scope: &'a [Vertex],
    ) -> impl Iterator<Item = (Vertex, usize)> + Clone {
        scope.iter().rev().scan(1, |stride: &mut usize, &variable| {
            let next = stride.saturating_mul(self.count(variable));
            Some((variable, std::mem::replace(stride, next)))
        })
    }
}

/// Extends `offsets`, those of the cells of a table, by a new first axis at each of `steps`.
pub(crate) fn add_outer_axis(
    offsets: &mut Vec<usize>,
    steps: impl ExactSizeIterator<Item = usize>,
) -> Result<()> {
    let (inner, mut steps) = (offsets.len(), steps);
    limits::reserve(offsets, inner.saturating_mul(steps.len().saturating_sub(1)))?;
    let first = steps.next().unwrap_or(0);
    for step in steps {
        offsets.extend_from_within(..inner);
        let start = offsets.len() - inner;
        offsets[start..].iter_mut().for_each(|offset| *offset += step);
    }
    offsets[..inner].iter_mut().for_each(|offset| *offset += first);
    Ok(())
}
