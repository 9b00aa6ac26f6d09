//! DEFT and its two baselines (Luttermann, Machemer and Gehrke): which axes may go where.

use super::buckets::Buckets;
use super::table::{Axes, Table};
use crate::{Result, Watch};

/// For each axis of `a`, a bitmask of the axes of `b` that it may be.
pub(super) type Choices = Vec<u64>;

/// What DEFT's filter leaves of the ways to match the axes of `a` with those of `b`.
pub struct Rearrangements {
    /// The buckets of `a`.
    pub buckets: Buckets,
    /// Empty if the tables' ranges differ.
    pub by_bucket: Vec<Choices>,
    /// What all buckets allow. Every match is within it, but not all within it are matches.
    pub intersection: Choices,
}

impl Rearrangements {
    /// The paper's bound on the permutations to try: the degree of freedom of `a`.
    ///
    /// The intersection can hold far more. With mixed ranges, the bucket with the least freedom may
    /// differ in the axes of one range only, and then it says nothing about the others.
    pub(super) fn promised_tries(&self, a: &Table, watch: &mut Watch) -> Result<u64> {
        let choices = &self.intersection;
        if choices.contains(&0) || choices.iter().all(|choice| choice.is_power_of_two()) {
            return Ok(1);
        }
        Ok(self.buckets.degree_of_freedom(a, watch)?.try_into().unwrap_or(u64::MAX))
    }
}

/// Only axes of equal range can trade places.
pub(super) fn equal_ranges(a: &Table, b: &Table) -> Choices {
    let mask = |&range: &usize| {
        (0..b.arity()).filter(|&axis| b.shape[axis] == range).map(|axis| 1u64 << axis).sum()
    };
    a.shape.iter().map(mask).collect()
}

type Sorted = Vec<(u64, u32)>;

/// Visits the buckets of `a` with their counterparts in `b`, until `visit` returns false. It gets
/// `None` where the multisets of potentials differ.
fn for_each_bucket(
    [a, b]: [&Table; 2],
    [of_a, of_b]: [&Buckets; 2],
    watch: &mut Watch,
    mut visit: impl FnMut(Option<[Sorted; 2]>, &mut Watch) -> Result<bool>,
) -> Result<bool> {
    for (bucket, counterpart) in of_a.counterparts(of_b).into_iter().enumerate() {
        let (in_a, in_b) = (of_a.sorted(bucket, a, watch)?, of_b.sorted(counterpart, b, watch)?);
        let equal = in_a.iter().zip(&in_b).all(|(x, y)| x.0 == y.0);
        if !visit(equal.then_some([in_a, in_b]), watch)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The filter of advanced colour passing: every bucket holds the same multiset in both tables.
pub(super) fn buckets_agree(a: &Table, b: &Table, watch: &mut Watch) -> Result<bool> {
    let (of_a, of_b) = (Buckets::new(a.shape, watch)?, Buckets::new(b.shape, watch)?);
    for_each_bucket([a, b], [&of_a, &of_b], watch, |rows, _| Ok(rows.is_some()))
}

/// The (axis, symbol) pairs of one row.
fn symbols<'a>(
    table: &'a Table,
    buckets: &'a Buckets,
    row: u32,
) -> impl Iterator<Item = (usize, usize)> + 'a {
    (0..table.arity()).rev().scan(row, |rest, axis| {
        let range = table.shape[axis] as u32;
        let state = std::mem::replace(rest, *rest / range) % range;
        Some((axis, buckets.first_symbols[axis] + state as usize))
    })
}

/// An axis of a row of `a` may go wherever some row of `b`, in the same bucket and with the same
/// potential, has that axis's state. With `stop_early`, ends once some axis has nowhere to go.
pub fn possible_rearrangements(
    a: &Table,
    b: &Table,
    stop_early: bool,
    watch: &mut Watch,
) -> Result<Rearrangements> {
    let (of_a, nowhere) = (Buckets::new(a.shape, watch)?, vec![0; a.arity()]);
    if !a.has_ranges_of(b) {
        return Ok(Rearrangements { buckets: of_a, by_bucket: Vec::new(), intersection: nowhere });
    }
    let (of_b, anywhere) = (Buckets::new(b.shape, watch)?, equal_ranges(a, b));
    let (mut by_bucket, mut intersection) = (Vec::new(), anywhere.clone());
    let mut places = vec![0u64; of_b.symbol_count];
    for_each_bucket([a, b], [&of_a, &of_b], watch, |rows, watch| {
        let mut choices = if rows.is_some() { anywhere.clone() } else { nowhere.clone() };
        let [in_a, in_b] = rows.unwrap_or_default();
        let same_potential = |x: &(u64, u32), y: &(u64, u32)| x.0 == y.0;
        for (rows_of_a, rows_of_b) in
            in_a.chunk_by(same_potential).zip(in_b.chunk_by(same_potential))
        {
            // All rows of a bucket hold the same symbols, so one row names those to reset.
            symbols(b, &of_b, rows_of_b[0].1).for_each(|(_, symbol)| places[symbol] = 0);
            for &(_, row) in rows_of_b {
                watch.tick(8 * b.arity())?;
                symbols(b, &of_b, row).for_each(|(axis, symbol)| places[symbol] |= 1 << axis);
            }
            for &(_, row) in rows_of_a {
                watch.tick(8 * a.arity())?;
                symbols(a, &of_a, row).for_each(|(axis, symbol)| choices[axis] &= places[symbol]);
            }
        }
        intersection.iter_mut().zip(&choices).for_each(|(kept, choice)| *kept &= choice);
        by_bucket.push(choices);
        Ok(!(stop_early && intersection.contains(&0)))
    })?;
    Ok(Rearrangements { buckets: of_a, by_bucket, intersection })
}

/// How far a search got.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    /// It found these axes, or that there are none.
    Settled(Option<Axes>),
    /// It stopped before it knew.
    Open,
}

/// Tries the permutations that `choices` allow, in order, and returns the first that is accepted.
/// Stops after more than `most_failures` rejections and dead ends.
pub(super) fn backtrack(
    choices: &[u64],
    most_failures: u64,
    watch: &mut Watch,
    accepts: &mut dyn FnMut(&[usize], &mut Watch) -> Result<bool>,
) -> Result<Outcome> {
    let (mut axes, mut used): (Axes, u64) = (Vec::with_capacity(choices.len()), 0);
    let (mut untried, mut failures) = (choices.first().copied().unwrap_or(0), 0);
    if choices.contains(&0) {
        return Ok(Outcome::Settled(None));
    }
    loop {
        watch.tick(4)?;
        if axes.len() == choices.len() && accepts(&axes, watch)? {
            return Ok(Outcome::Settled(Some(axes)));
        }
        if failures > most_failures {
            return Ok(Outcome::Open);
        } else if untried != 0 {
            axes.push(untried.trailing_zeros() as usize);
            used |= untried & untried.wrapping_neg();
            untried = choices.get(axes.len()).map_or(0, |choice| choice & !used);
            failures += u64::from(untried == 0);
        } else if let Some(last) = axes.pop() {
            used &= !(1 << last);
            untried = choices[axes.len()] & !used & !1 << last;
        } else {
            return Ok(Outcome::Settled(None));
        }
    }
}
