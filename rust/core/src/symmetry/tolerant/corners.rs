//! The rows whose partners are known once some axes are placed.
//!
//! A cell is the axes of one colour. A corner is a row in which the unplaced axes of each cell
//! share one state, so it has the same partner wherever they go. Placing an axis adds the rows
//! that are one step from a corner along that axis. When all are placed, every row is a corner.

use super::matcher::{Logarithms, Matcher};
use super::members;
use super::sorted::Colours;
use crate::symmetry::table::{Table, sums};
use crate::{Result, Watch};

/// A row of the first table, and its partner in the second.
pub(super) type Corner = [u32; 2];

/// A change of state, at a corner, for one unplaced axis of a cell.
#[derive(Clone, Copy)]
pub(super) struct Step {
    from: Corner,
    /// Wraps around if the state goes down.
    change: u32,
}

impl Step {
    /// Where the step ends in one table, along an axis of that `stride`.
    #[inline(always)]
    pub(super) fn row(self, side: usize, stride: u32) -> usize {
        self.from[side].wrapping_add(self.change.wrapping_mul(stride)) as usize
    }
}

/// Two tables, prepared for placing their axes one pair at a time.
pub(super) struct Corners<'a> {
    /// The first table, and the second.
    pub tables: [Table<'a>; 2],
    /// Has taken no pair yet.
    pub matcher: Matcher,
    /// Those of `tables`.
    pub logarithms: Logarithms,
    /// Every match keeps these.
    pub colours: Colours,
    /// For each colour, a bitmask of its axes in each table.
    pub cells: Vec<[u64; 2]>,
    /// Those of each table.
    pub strides: [Vec<u32>; 2],
    /// The corners before any axis is placed.
    pub first: Vec<Corner>,
}

impl<'a> Corners<'a> {
    /// Each colour must have as many axes in both tables.
    pub(super) fn new(
        tables: [Table<'a>; 2],
        matcher: Matcher,
        mut colours: Colours,
        watch: &mut Watch,
    ) -> Result<Self> {
        let range = |cell: &[u64; 2]| tables[0].shape[cell[0].trailing_zeros() as usize];
        // Where an axis has one state, any place is as good as another.
        for [of_a, of_b] in colours.cells().into_iter().filter(|cell| range(cell) == 1) {
            members(of_a).zip(members(of_b)).for_each(|pair| colours.single_out(pair.into()));
        }
        let cells = colours.cells();
        let strides: [Vec<u32>; 2] =
            tables.map(|table| table.strides().into_iter().map(|stride| stride as u32).collect());
        let diagonals = |side: usize| {
            let stride =
                |cell: &[u64; 2]| members(cell[side]).map(|axis| strides[side][axis]).sum();
            let axes = cells.iter().map(|cell| (range(cell), stride(cell)));
            sums(axes, |stride: u32, state| stride * state as u32)
        };
        let first = diagonals(0)?.into_iter().zip(diagonals(1)?).map(Corner::from).collect();
        let logarithms = Logarithms::new(tables, matcher, watch)?;
        Ok(Self { tables, matcher, logarithms, colours, cells, strides, first })
    }

    /// The cell of an axis of the first table.
    pub(super) fn cell_of(&self, axis: usize) -> [u64; 2] {
        *self.cells.iter().find(|cell| cell[0] >> axis & 1 == 1).expect("every axis has a colour")
    }

    /// Lists the steps from `corners` for a cell whose `unplaced` axes in the first table are these.
    /// A last axis has none, since the corners already hold all its states.
    #[inline(always)]
    pub(super) fn list_steps(&self, corners: &[Corner], unplaced: u64, steps: &mut Vec<Step>) {
        steps.clear();
        if unplaced.count_ones() < 2 {
            return;
        }
        let axis = unplaced.trailing_zeros() as usize;
        let (stride, range) = (self.strides[0][axis], self.tables[0].shape[axis] as u32);
        for shift in 1..range {
            steps.extend(corners.iter().map(|&from| {
                let wraps = from[0] / stride % range + shift >= range;
                Step { from, change: shift.wrapping_sub(if wraps { range } else { 0 }) }
            }));
        }
    }

    /// The corners that placing `pair` adds, given the steps of its cell.
    #[inline(always)]
    pub(super) fn added(&self, steps: &[Step], pair: [usize; 2]) -> impl Iterator<Item = Corner> {
        let strides = [0, 1].map(|side| self.strides[side][pair[side]]);
        steps.iter().map(move |step| [0, 1].map(|side| step.row(side, strides[side]) as u32))
    }
}
