//! Buckets: the rows of a table that have the same count of each range value.

use std::collections::BTreeSet;
use std::ops::Range;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::table::{Table, sums};
use crate::graph::Lists;
use crate::support::limits;
use crate::{Result, Watch};

/// The buckets of one shape; they do not depend on the potentials.
pub struct Buckets {
    /// For each bucket, its rows' (class of axes, state) pairs as sorted symbols.
    pub(super) keys: Vec<Vec<u32>>,
    /// For each bucket, its rows in table order. Buckets come in order of their first rows.
    pub rows: Lists,
    /// For each axis, the symbol of its state zero.
    pub(super) first_symbols: Vec<usize>,
    /// All symbols are below this.
    pub(super) symbol_count: usize,
}

impl Buckets {
    /// Values are counted within each class of axes of equal range, shortest range first.
    pub fn new(shape: &[usize], watch: &mut Watch) -> Result<Self> {
        Self::with_colours(shape, &vec![0; shape.len()], watch)
    }

    /// Values are counted within each class of axes of equal colour and range.
    pub(super) fn with_colours(
        shape: &[usize],
        colours: &[usize],
        watch: &mut Watch,
    ) -> Result<Self> {
        let axes: Vec<_> = colours.iter().copied().zip(shape.iter().copied()).collect();
        let classes: BTreeSet<_> = axes.iter().copied().collect();
        let first_symbols =
            axes.iter().map(|axis| classes.range(..axis).map(|&(_, range)| range).sum()).collect();
        let len = shape.iter().product();
        limits::ensure_memory(24 * len)?;
        // A bucket is one bucket of each class. Its code has their numbers as digits.
        let (mut codes, mut keys, mut symbol_count) = (vec![0u32; len], vec![Vec::new()], 0);
        for class @ (_, range) in classes {
            let arity = axes.iter().filter(|&&other| other == class).count();
            let (class_keys, bucket_of) =
                of_one_class(symbol_count..symbol_count + range, arity, watch)?;
            let strides = (0..shape.len()).map(|axis| {
                let later = axes[axis + 1..].iter().filter(|&&other| other == class).count();
                (shape[axis], if axes[axis] == class { range.pow(later as u32) } else { 0 })
            });
            let class_rows = sums(strides, |stride: usize, state| (stride * state) as u32)?;
            watch.tick(2 * len)?;
            for (code, class_row) in codes.iter_mut().zip(class_rows) {
                *code = *code * class_keys.len() as u32 + bucket_of[class_row as usize];
            }
            keys = if symbol_count == 0 { class_keys } else { joined(&keys, &class_keys, watch)? };
            symbol_count += range;
        }
        let (mut numbers, mut ordered_keys) = (vec![None; keys.len()], Vec::new());
        for code in &mut codes {
            *code = *numbers[*code as usize].get_or_insert_with(|| {
                ordered_keys.push(std::mem::take(&mut keys[*code as usize]));
                ordered_keys.len() as u32 - 1
            });
        }
        let rows = Lists::grouping(codes, ordered_keys.len(), watch)?;
        Ok(Self { keys: ordered_keys, rows, first_symbols, symbol_count })
    }

    /// For each bucket, the count of each range value.
    pub fn counts(&self) -> Result<Lists> {
        limits::LISTED.check(self.keys.len().saturating_mul(self.symbol_count))?;
        let mut all_counts = Lists::default();
        for key in &self.keys {
            let mut counts = vec![0; self.symbol_count];
            key.iter().for_each(|&symbol| counts[symbol as usize] += 1);
            all_counts.push(&counts)?;
        }
        Ok(all_counts)
    }

    /// For each bucket, the same bucket of a table with the same classes of axes.
    pub(super) fn counterparts(&self, other: &Self) -> Vec<usize> {
        let numbers: FxHashMap<_, _> = other.keys.iter().zip(0..).collect();
        self.keys.iter().map(|key| numbers[key]).collect()
    }

    /// A bucket's (potential, row) pairs, sorted.
    pub(super) fn sorted(
        &self,
        bucket: usize,
        table: &Table,
        watch: &mut Watch,
    ) -> Result<Vec<(u64, u32)>> {
        let rows = self.rows.get(bucket);
        let mut pairs: Vec<_> = rows.iter().map(|&row| (table.cells[row as usize], row)).collect();
        watch.sort_by(&mut pairs, |a, b| a.0.cmp(&b.0))?;
        Ok(pairs)
    }

    /// The least, over buckets of two or more rows, of the product of the factorials of the
    /// multiplicities of their potentials; 1 if there is no such bucket.
    pub fn degree_of_freedom(&self, table: &Table, watch: &mut Watch) -> Result<BigUint> {
        let mut buckets: Vec<_> =
            (0..self.rows.len()).filter(|&bucket| self.rows.get(bucket).len() > 1).collect();
        // Small buckets go first, so that no huge factorial is ever multiplied out.
        buckets.sort_by_key(|&bucket| self.rows.get(bucket).len());
        let mut least: Option<BigUint> = None;
        'buckets: for bucket in buckets {
            let mut freedom = BigUint::from(1u8);
            for equals in self.sorted(bucket, table, watch)?.chunk_by(|a, b| a.0 == b.0) {
                for factor in 2..=equals.len() {
                    freedom *= factor;
                    if least.as_ref().is_some_and(|least| freedom >= *least) {
                        continue 'buckets;
                    }
                }
            }
            if *least.insert(freedom) == 1u8.into() {
                break;
            }
        }
        Ok(least.unwrap_or(1u8.into()))
    }
}

/// Each of `firsts` followed by each of `seconds`.
fn joined(firsts: &[Vec<u32>], seconds: &[Vec<u32>], watch: &mut Watch) -> Result<Vec<Vec<u32>>> {
    let count = firsts.len() * seconds.len();
    limits::ensure_memory(count * (96 + 4 * (firsts[0].len() + seconds[0].len())))?;
    let mut keys = Vec::with_capacity(count);
    for first in firsts {
        watch.tick(20 * seconds.len())?;
        keys.extend(seconds.iter().map(|second| [&first[..], second].concat()));
    }
    Ok(keys)
}

/// The keys of the buckets over `arity` axes whose states are `symbols`, and each row's bucket.
fn of_one_class(
    symbols: Range<usize>,
    arity: usize,
    watch: &mut Watch,
) -> Result<(Vec<Vec<u32>>, Vec<u32>)> {
    // Extends the buckets of the rows over the first few axes by one axis at a time.
    let (range, mut keys, mut bucket_of) = (symbols.len(), vec![Vec::new()], vec![0u32]);
    for _ in 0..arity {
        limits::ensure_memory(range * (16 * bucket_of.len() + (128 + 8 * arity) * keys.len()))?;
        let (mut numbers, mut longer_keys, mut successors) =
            (FxHashMap::default(), Vec::new(), Vec::new());
        for key in &keys {
            for symbol in symbols.clone().map(|symbol| symbol as u32) {
                watch.tick(100)?;
                let (below, above) = key.split_at(key.partition_point(|&other| other < symbol));
                let longer: Vec<u32> = [below, &[symbol], above].concat();
                successors.push(*numbers.entry(longer).or_insert_with_key(|longer| {
                    longer_keys.push(longer.clone());
                    longer_keys.len() as u32 - 1
                }));
            }
        }
        watch.tick(range * bucket_of.len())?;
        let mut longer_rows = Vec::with_capacity(range * bucket_of.len());
        for bucket in bucket_of {
            longer_rows.extend_from_slice(&successors[bucket as usize * range..][..range]);
        }
        (keys, bucket_of) = (longer_keys, longer_rows);
    }
    Ok((keys, bucket_of))
}
