//! Sorting many tables into exchangeability classes.

use rustc_hash::FxHashMap;

use super::canonical::{Canonical, canonical_form};
use super::table::Table;
use crate::graph::Lists;
use crate::{Error, Result, Watch};

/// The ranges and the cells of each of the tables that `cells` holds end to end.
pub(super) fn each_table<'s, 'c>(
    shapes: &'s Lists,
    mut cells: &'c [u64],
) -> impl Iterator<Item = Result<(&'s [u32], &'c [u64])>> {
    shapes.iter().map(move |ranges| {
        let len = ranges.iter().fold(1usize, |len, &range| len.saturating_mul(range as usize));
        let own = cells.split_off(..len);
        Ok((ranges, own.ok_or_else(|| Error::Invalid("the tables lack cells".into()))?))
    })
}

/// Numbers canonical forms in order of first appearance.
#[derive(Default)]
pub(super) struct Forms(FxHashMap<(Vec<usize>, Vec<u64>), u32>);

impl Forms {
    /// The number of `table.transpose(axes)`; a new form takes the next one.
    pub(super) fn number(
        &mut self,
        table: &Table,
        axes: &[usize],
        watch: &mut Watch,
    ) -> Result<u32> {
        let (form, next) = (
            (table.transposed_shape(axes), table.transposed_cells(axes, watch)?),
            self.0.len() as u32,
        );
        Ok(*self.0.entry(form).or_insert(next))
    }
}

/// One table as it was typed, however often it repeats.
pub(super) struct Distinct<'a> {
    /// The range of each axis.
    pub shape: Vec<usize>,
    /// Codes, in row order.
    pub cells: &'a [u64],
    /// With all axes of one colour.
    pub canonical: Canonical,
    /// Shared by exactly the tables that are exchangeable with it.
    pub class: u32,
}

impl Distinct<'_> {
    /// Its shape and cells together.
    pub(super) fn table(&self) -> Table<'_> {
        Table { shape: &self.shape, cells: self.cells }
    }
}

/// A model's tables, sorted into classes of exchangeable ones.
pub struct Classes<'a> {
    /// In order of first appearance.
    pub(super) distinct: Vec<Distinct<'a>>,
    /// For each table, its index in `distinct`.
    pub(super) distinct_of: Vec<u32>,
}

impl<'a> Classes<'a> {
    /// `cells` holds the tables of `shapes` end to end. Models mostly repeat a few tables, so only
    /// the first of each is put in canonical form.
    pub fn new(shapes: &Lists, cells: &'a [u64], watch: &mut Watch) -> Result<Self> {
        crate::support::limits::ensure_memory(8 * cells.len() + 64 * shapes.len())?;
        let mut classes =
            Self { distinct: Vec::new(), distinct_of: Vec::with_capacity(shapes.len()) };
        let (mut seen, mut forms) = (FxHashMap::default(), Forms::default());
        for parts in each_table(shapes, cells) {
            let (ranges, own) = parts?;
            watch.tick(20 + own.len())?;
            let next = classes.distinct.len() as u32;
            let index = *seen.entry((ranges, own)).or_insert(next);
            if index == next {
                let shape: Vec<_> = ranges.iter().map(|&range| range as usize).collect();
                let table = Table::new(&shape, own)?;
                let canonical = canonical_form(table, &vec![0; shape.len()], watch)?;
                let class = forms.number(&table, &canonical.axes, watch)?;
                classes.distinct.push(Distinct { shape, cells: own, canonical, class });
            }
            classes.distinct_of.push(index);
        }
        Ok(classes)
    }

    /// Each table's class, numbered in order of first appearance.
    pub fn numbers(&self) -> Vec<u32> {
        self.distinct_of.iter().map(|&index| self.distinct[index as usize].class).collect()
    }
}
