//! The graph that messages are sent on. The ground graph is the one whose groups have one member.

use std::ops::Range;

use super::{Options, sieve};
use crate::graph::Lists;
use crate::model::Model;
use crate::support::expansion::CompensatedSum;
use crate::support::limits::{self, filled};
use crate::symmetry::lifting::{Colouring, colour_passing};
use crate::symmetry::{Classes, Tolerance, snap_model};
use crate::{Result, Watch};

/// Variables that send and receive the same messages.
#[derive(Clone, Copy)]
pub(super) struct VariableGroup {
    /// Its states are consecutive *slots*.
    pub first_slot: u32,
    count: u32,
    pub size: u32,
    /// The factors of each member.
    pub degree: f64,
}

impl VariableGroup {
    #[inline(always)]
    pub(super) fn states(&self) -> Range<usize> {
        self.first_slot as usize..(self.first_slot + self.count) as usize
    }
}

/// Factors that send and receive the same messages.
#[derive(Clone, Copy)]
pub(super) struct FactorGroup {
    /// Its first member.
    pub factor: u32,
    pub size: u32,
}

pub(super) struct Compressed {
    /// The members of a group of factors have exchangeable tables here.
    pub model: Model,
    /// For each variable of the model.
    pub group_of: Vec<u32>,
    pub variables: Vec<VariableGroup>,
    pub factors: Vec<FactorGroup>,
    /// For each axis of each factor, the lowest axis that carries the same messages.
    positions: Vec<u32>,
    /// What the logarithm of the model's sum lost when tables gave up their scales.
    pub log_scale: f64,
    pub deviation: f64,
}

impl Compressed {
    pub(super) fn new(model: Model, options: &Options, watch: &mut Watch) -> Result<Self> {
        let is_tolerant = options.table_tolerance > 0.0;
        if !(options.lifted && (is_tolerant || sieve::may_compress(&model, watch)?)) {
            let each = |count: usize| Vec::from_iter(0..count as u32);
            let colouring = Colouring {
                variables: each(model.variable_count()),
                factors: each(model.scopes().len()),
                positions: model.scopes().iter().flat_map(|scope| 0..scope.len() as u32).collect(),
            };
            return Self::from_colouring(model, colouring, watch);
        }
        let (scopes, counts) = (model.scopes(), model.states().counts());
        let shapes = &scopes.clone().map(|variable| counts[variable as usize] as u32);
        let initial = Vec::from_iter(counts.iter().map(|&count| count as u32));
        let tolerance = Tolerance { relative: options.table_tolerance, up_to_scale: true };
        let snapped = snap_model(scopes, shapes, model.cells(), &initial, tolerance, watch)?;
        let classes = Classes::new(shapes, bytemuck::cast_slice(&snapped.cells), watch)?;
        let colouring = colour_passing(scopes, &classes, &initial, watch)?;
        let graph =
            Self::from_colouring(model.with_cells(snapped.cells, watch)?, colouring, watch)?;
        Ok(Self {
            log_scale: CompensatedSum::of(snapped.log_scales.into_iter()),
            deviation: snapped.deviation,
            ..graph
        })
    }

    fn from_colouring(model: Model, colouring: Colouring, watch: &mut Watch) -> Result<Self> {
        let mut degrees = filled(0u32, model.variable_count())?;
        model.scopes().items().iter().for_each(|&variable| degrees[variable as usize] += 1);
        let (mut variables, mut factors, mut slots) = (Vec::new(), Vec::new(), 0);
        for (variable, &group) in (0..).zip(&colouring.variables) {
            if group as usize == variables.len() {
                let (count, degree) = (model.count(variable), degrees[variable as usize].into());
                variables.push(VariableGroup {
                    first_slot: slots as u32,
                    count: count as u32,
                    size: 0,
                    degree,
                });
                slots = limits::TABLE_CELLS.check(slots + count)?;
            }
            variables[group as usize].size += 1;
            watch.tick(10)?;
        }
        for (factor, &group) in (0..).zip(&colouring.factors) {
            if group as usize == factors.len() {
                factors.push(FactorGroup { factor, size: 0 });
            }
            factors[group as usize].size += 1;
            watch.tick(5)?;
        }
        let Colouring { variables: group_of, positions, .. } = colouring;
        Ok(Self { model, group_of, variables, factors, positions, log_scale: 0.0, deviation: 0.0 })
    }

    /// The number of slots.
    pub(super) fn state_count(&self) -> usize {
        self.variables.last().map_or(0, |last| last.states().end)
    }

    fn scopes(&self) -> &Lists {
        self.model.scopes()
    }

    /// The group of the variable on each axis.
    pub(super) fn scope(&self, group: FactorGroup) -> impl Iterator<Item = &VariableGroup> {
        let scope = self.scopes().get(group.factor as usize).iter();
        scope.map(|&variable| &self.variables[self.group_of[variable as usize] as usize])
    }

    /// For each axis, the lowest axis that carries the same messages.
    pub(super) fn positions(&self, group: FactorGroup) -> &[u32] {
        &self.positions[self.scopes().span(group.factor as usize)]
    }

    /// For each axis, how often each variable of its group hears its message. Of the axes at one
    /// position, the lowest counts for all.
    pub(super) fn multiplicities(&self, group: FactorGroup) -> impl Iterator<Item = u32> {
        let positions = self.positions(group);
        (0..).zip(self.scope(group)).map(move |(axis, variables)| {
            let axes = positions.iter().filter(|&&position| position == axis).count() as u32;
            axes * group.size / variables.size
        })
    }
}
