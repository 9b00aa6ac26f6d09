//! What the sorted buckets of two tables say about every match between them.
//!
//! If any pairing of two lists is close, then so is the sorted one. And where an item is too large
//! for the partner of the item before it, every close pairing keeps the two parts apart.

use rustc_hash::FxHashMap;

use super::matcher::Matcher;
use crate::graph::Lists;
use crate::support::limits;
use crate::symmetry::refine::{axis_hashes, colour_count, combine, split_by};
use crate::symmetry::table::{Table, sums};
use crate::{Result, Watch};

/// Ranks for the axes of the first table and then of the second. Matches keep them.
#[derive(Clone)]
pub(super) struct Colours(Vec<u64>);

impl Colours {
    /// Only axes of equal range can trade places.
    pub(super) fn by_range([a, b]: [Table; 2]) -> Self {
        let ranges = [a.shape, b.shape].concat();
        let mut colours = vec![0; ranges.len()];
        split_by(&mut colours, |axis| ranges[axis]);
        Self(colours)
    }

    fn sides(&self) -> [&[u64]; 2] {
        self.0.split_at(self.0.len() / 2).into()
    }

    /// Gives an axis of each table a colour that no other has.
    pub(super) fn single_out(&mut self, [of_a, of_b]: [usize; 2]) {
        let arity = self.0.len() / 2;
        split_by(&mut self.0, |axis| axis == of_a || axis == arity + of_b);
    }

    /// For each colour, a bitmask of its axes in each table.
    pub(super) fn cells(&self) -> Vec<[u64; 2]> {
        let mut cells = vec![[0; 2]; colour_count(&self.0)];
        for (side, colours) in self.sides().into_iter().enumerate() {
            for (axis, &colour) in colours.iter().enumerate() {
                cells[colour as usize][side] |= 1 << axis;
            }
        }
        cells
    }
}

/// Compares two tables by their sorted buckets.
pub(super) struct Sorted<'a> {
    /// The first table, and the second.
    pub tables: [Table<'a>; 2],
    /// Has taken no pair yet.
    pub matcher: Matcher,
}

impl Sorted<'_> {
    /// For each table, the sorted (potential, row) pairs of each bucket, with values counted within
    /// each colour. Buckets are told apart by a hash; two that collide merge, and rule out less.
    fn buckets(&self, colours: &Colours, watch: &mut Watch) -> Result<[Lists<(u64, u32)>; 2]> {
        let mut numbers = FxHashMap::default();
        let mut group = |table: Table, colours: &[u64]| -> Result<_> {
            let axes = table.shape.iter().copied().zip(colours);
            let mut buckets = Vec::with_capacity(table.cells.len());
            for key in sums(axes, |&colour, state| combine(colour, state as u64))? {
                watch.tick(8)?;
                let next = numbers.len() as u32;
                buckets.push(*numbers.entry(key).or_insert(next));
            }
            let rows = Lists::grouping(buckets, numbers.len(), watch)?;
            let (mut pairs, mut bucket) = (Lists::default(), Vec::new());
            for rows in rows.iter() {
                bucket.clear();
                bucket.extend(rows.iter().map(|&row| (table.cells[row as usize], row)));
                // Bits sort by sign and then by magnitude, which serves as well as by value.
                watch.sort_by(&mut bucket, |x, y| x.0.cmp(&y.0))?;
                pairs.push(&bucket)?;
            }
            Ok(pairs)
        };
        let ([a, b], [of_a, of_b]) = (self.tables, colours.sides());
        Ok([group(a, of_a)?, group(b, of_b)?])
    }

    /// A code for each row of each table, which every match that keeps `colours` preserves.
    /// `None` if there is no such match. Each colour must have as many axes in both tables.
    pub(super) fn codes(
        &self,
        colours: &Colours,
        watch: &mut Watch,
    ) -> Result<Option<[Vec<u64>; 2]>> {
        let ([in_a, in_b], len) = (self.buckets(colours, watch)?, self.tables[0].cells.len());
        let mut matcher = self.matcher;
        for (&(x, _), &(y, _)) in in_a.items().iter().zip(in_b.items()) {
            watch.tick(4)?;
            if !matcher.accepts(x, y) {
                return Ok(None);
            }
        }
        let mut codes = [limits::filled(0, len)?, limits::filled(0, len)?];
        let mut code = 0;
        for (rows_a, rows_b) in in_a.iter().zip(in_b.iter()) {
            let mut before = None;
            for (&(x, row_a), &(y, row_b)) in rows_a.iter().zip(rows_b) {
                watch.tick(8)?;
                let is_linked = before.replace((x, y)).is_some_and(|(last_x, last_y)| {
                    matcher.would_accept(x, last_y) && matcher.would_accept(last_x, y)
                });
                code += u64::from(!is_linked);
                (codes[0][row_a as usize], codes[1][row_b as usize]) = (code, code);
            }
        }
        Ok(Some(codes))
    }

    /// Splits `colours` by the codes in their axes' slices until they are stable. `None` if no
    /// match keeps them.
    pub(super) fn refine(
        &self,
        mut colours: Colours,
        watch: &mut Watch,
    ) -> Result<Option<Colours>> {
        while let Some(codes) = self.codes(&colours, watch)? {
            let mut hashes = Vec::new();
            for ((table, cells), own) in self.tables.iter().zip(&codes).zip(colours.sides()) {
                hashes.extend(axis_hashes(&Table { cells, ..*table }, own, watch)?);
            }
            let before = colour_count(&colours.0);
            split_by(&mut colours.0, |axis| hashes[axis]);
            let cells = colours.cells();
            if cells.iter().any(|[of_a, of_b]| of_a.count_ones() != of_b.count_ones()) {
                break;
            }
            if cells.len() == before {
                return Ok(Some(colours));
            }
        }
        Ok(None)
    }
}
