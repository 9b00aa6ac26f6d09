//! Replacing tables that are close, or equal up to a scale, by one representative.
//!
//! Closeness is not transitive, so groups are made from the top down: a set of tables is a group
//! if one table is close to them all, and is otherwise cut where it is sparsest. That is done
//! twice. First on profiles, which do not depend on the order of the axes. Then on the tables,
//! arranged by the canonical forms of their levels: the runs of potentials that noise could swap.
//! Each choice depends on the potentials alone, never on the order of the tables or of their axes.

mod align;
mod cover;
mod family;
mod forms;
mod points;
mod ratios;
mod roles;

use std::hash::BuildHasher;

use family::Family;
use forms::{Frame, sources};
pub use roles::snap_model;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Tolerance;
use super::classes::each_table;
use super::refine::split_by;
use super::table::{Axes, Table, float_codes};
use crate::graph::Lists;
use crate::support::limits;
use crate::{Result, Watch};

/// Tables after each is replaced by its group's representative.
#[derive(Debug)]
pub struct Snapped {
    /// The replacements end to end, each in its own table's order of axes. There is no -0.0.
    pub cells: Vec<f64>,
    /// Table `i` is about `exp(log_scales[i])` times its replacement.
    pub log_scales: Vec<f64>,
    /// The largest difference from a scaled replacement, relative to the larger potential.
    pub deviation: f64,
}

/// Snaps the tables of `shapes`, which `cells` holds end to end. The members of a group become
/// exactly exchangeable, and symmetric where the tolerance allows. A scale is always allowed four
/// units in the last place. NaN is an error.
pub fn snap(
    shapes: &Lists,
    cells: &[f64],
    tolerance: Tolerance,
    watch: &mut Watch,
) -> Result<Snapped> {
    snap_coloured(shapes, shapes.items(), cells, tolerance, watch)
}

/// [`snap`], where only axes of one colour may be matched. `colours` has one for each axis of each
/// table.
fn snap_coloured(
    shapes: &Lists,
    colours: &[u32],
    cells: &[f64],
    mut tolerance: Tolerance,
    watch: &mut Watch,
) -> Result<Snapped> {
    const SCALE_ROUNDING: f64 = 4.0 * f64::EPSILON;
    if tolerance.up_to_scale {
        tolerance.relative = tolerance.relative.max(SCALE_ROUNDING);
    }
    limits::ensure_memory(16 * cells.len() + 64 * shapes.len())?;
    let codes = float_codes(bytemuck::cast_slice(cells))?;
    let mut snapped = Snapped {
        cells: limits::copied(bytemuck::cast_slice(&codes))?,
        log_scales: vec![0.0; shapes.len()],
        deviation: 0.0,
    };
    if tolerance.relative == 0.0 {
        return Ok(snapped);
    }
    let census = Census::new(shapes, colours, &codes, watch)?;
    for (frame, members) in &census.families {
        let len: usize = frame.shape.iter().product();
        limits::ensure_memory((64 * len + 96) * members.len())?;
        Family::new(frame, members, &census.layouts, &snapped.cells, tolerance, watch)?
            .snap(&mut snapped, watch)?;
    }
    let mut start = 0;
    for (table, &original) in census.original_of.iter().enumerate() {
        let original = census.originals[original as usize];
        let len = census.layouts[original.layout as usize].len();
        if original.start != start {
            snapped.cells.copy_within(original.start..original.start + len, start);
            snapped.log_scales[table] = snapped.log_scales[original.table as usize];
        }
        start += len;
    }
    Ok(snapped)
}

/// A table that stands for all that repeat it bit for bit.
#[derive(Clone, Copy)]
struct Member {
    table: u32,
    /// Its first cell.
    start: usize,
    /// An index into [`Census::layouts`].
    layout: u32,
}

/// The distinct tables, by family.
#[derive(Default)]
struct Census {
    families: Vec<(Frame, Vec<Member>)>,
    /// The family for each sorted list of the axes' colours and ranges.
    family_of: FxHashMap<Vec<(u32, u32)>, usize>,
    /// For each typed order of axes, the cell that each cell of its frame comes from.
    layouts: Vec<Vec<u32>>,
    originals: Vec<Member>,
    /// For each table, its index in `originals`.
    original_of: Vec<u32>,
}

impl Census {
    fn new(shapes: &Lists, colours: &[u32], codes: &[u64], watch: &mut Watch) -> Result<Self> {
        let mut census = Self { original_of: Vec::with_capacity(shapes.len()), ..Self::default() };
        // Two tables with one hash only cost the second its shortcut.
        let mut seen = FxHashMap::<u32, u32>::default();
        let (mut layouts, mut latest, mut start) = (FxHashMap::default(), None, 0);
        for (table, parts) in each_table(shapes, codes).enumerate() {
            let (ranges, own) = parts?;
            watch.tick(20 + own.len())?;
            let axes = (ranges, &colours[shapes.span(table)]);
            let is_same = |a: &[u32], b: &[u32]| a.iter().eq(b);
            let (layout, family) = match latest {
                Some(((a, b), found)) if is_same(a, axes.0) && is_same(b, axes.1) => found,
                _ => match layouts.get(&axes) {
                    Some(&found) => found,
                    None => *layouts.entry(axes).or_insert(census.add_layout(axes, own, watch)?),
                },
            };
            latest = Some((axes, (layout, family)));
            let next = census.originals.len() as u32;
            let known = *seen.entry(FxBuildHasher.hash_one((layout, own)) as u32).or_insert(next);
            let is_repeat = census.originals.get(known as usize).is_some_and(|original| {
                original.layout == layout && codes[original.start..][..own.len()] == *own
            });
            if !is_repeat {
                let member = Member { table: table as u32, start, layout };
                census.originals.push(member);
                census.families[family].1.push(member);
            }
            census.original_of.push(if is_repeat { known } else { next });
            start += own.len();
        }
        Ok(census)
    }

    /// Adds a typed order of axes, and returns its number and its family's.
    fn add_layout(
        &mut self,
        (ranges, colours): (&[u32], &[u32]),
        cells: &[u64],
        watch: &mut Watch,
    ) -> Result<(u32, usize)> {
        let shape: Vec<_> = ranges.iter().map(|&range| range as usize).collect();
        let (table, key) =
            (Table::new(&shape, cells)?, |axis: usize| (colours[axis], ranges[axis]));
        let mut axes: Axes = (0..shape.len()).collect();
        axes.sort_by_key(|&axis| key(axis));
        let next = self.families.len();
        let family = *self.family_of.entry(axes.iter().copied().map(key).collect()).or_insert(next);
        if family == next {
            let mut colours = vec![0; axes.len()];
            split_by(&mut colours, |place| key(axes[place]));
            let frame = Frame { shape: table.transposed_shape(&axes), colours };
            limits::push_owner(&mut self.families, (frame, Vec::new()))?;
        }
        limits::ensure_memory(24 * cells.len())?;
        self.layouts.push(sources(&shape, &axes, watch)?);
        Ok((self.layouts.len() as u32 - 1, family))
    }
}
