//! All of a factor's messages at once, in a few operations for each cell, whatever its arity.

use super::lanes::Lanes;
use crate::support::limits::filled;
use crate::{Result, Watch};

/// The working memory for `L` tables of one shape.
pub(super) struct Kernel<V, const L: usize> {
    /// The messages to the factor, and from it, for each axis in turn.
    pub incoming: Vec<V>,
    pub outgoing: Vec<V>,
    /// For each axis, the outer product of the messages on the axes before it.
    prefixes: Vec<V>,
    /// The table with its last axes summed out. Two take turns.
    sums: [Vec<V>; 2],
}

/// Lets a large table be interrupted, at no cost to a small one.
#[inline(always)]
fn tick_rows(row: usize, range: usize, watch: &mut Watch) -> Result<()> {
    const ROWS: usize = 256;
    if row % ROWS == ROWS - 1 { watch.tick(4 * ROWS * range) } else { Ok(()) }
}

impl<V: Lanes<L>, const L: usize> Kernel<V, L> {
    pub(super) fn new(shape: &[usize]) -> Result<Self> {
        let rows = |axis: usize| shape[..axis].iter().product::<usize>();
        let ones = |len: usize| filled(V::ONE, len);
        let (states, most_rows) = (shape.iter().sum(), rows(shape.len().saturating_sub(1)));
        Ok(Self {
            incoming: ones(states)?,
            outgoing: ones(states)?,
            prefixes: ones((0..shape.len()).map(rows).sum())?,
            sums: [ones(most_rows)?, ones(most_rows)?],
        })
    }

    /// Sets the outgoing messages, and returns the sum of the table times all incoming ones.
    #[inline(always)]
    pub(super) fn contract(
        &mut self,
        shape: &[usize],
        table: &[V],
        watch: &mut Watch,
    ) -> Result<V> {
        let Some((_, leading)) = shape.split_last() else { return Ok(table[0]) };
        // The first prefix is the empty product, and stays one.
        let (mut prefix_start, mut rows, mut state_start) = (0, 1, 0);
        for &range in leading {
            let (known, next) = self.prefixes[prefix_start..].split_at_mut(rows);
            let mut next = next.iter_mut();
            for (row, prefix) in known.iter().enumerate() {
                tick_rows(row, range, watch)?;
                for (message, next) in self.incoming[state_start..][..range].iter().zip(&mut next) {
                    *next = prefix.times(message);
                }
            }
            (prefix_start, rows, state_start) =
                (prefix_start + rows, rows * range, state_start + range);
        }

        let [mut summed, mut spare] = self.sums.each_mut();
        for (axis, &range) in shape.iter().enumerate().rev() {
            let mut cells = if axis == leading.len() { table.iter() } else { summed.iter() };
            let incoming = &self.incoming[state_start..][..range];
            let outgoing = &mut self.outgoing[state_start..][..range];
            for (row, (sum, prefix)) in
                spare.iter_mut().zip(&self.prefixes[prefix_start..][..rows]).enumerate()
            {
                tick_rows(row, range, watch)?;
                let mut total = V::ZERO;
                for ((incoming, outgoing), cell) in
                    incoming.iter().zip(outgoing.iter_mut()).zip(&mut cells)
                {
                    total = total.plus(&cell.times(incoming));
                    let term = cell.times(prefix);
                    *outgoing = if row == 0 { term } else { outgoing.plus(&term) };
                }
                *sum = total;
            }
            std::mem::swap(&mut summed, &mut spare);
            if let Some(&before) = shape[..axis].last() {
                rows = if axis == 1 { 1 } else { rows / before };
                (prefix_start, state_start) = (prefix_start - rows, state_start - before);
            }
        }
        Ok(summed[0])
    }
}
