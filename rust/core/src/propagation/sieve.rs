//! A quick test of whether colour passing could find enough to pay for itself.
//!
//! It passes hashes that ignore the order of arguments, so the colours that it tells apart are a
//! bound on the groups. It only decides how the work is done, and never what the answer is.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::tuning::{LEAST_SIEVED_FACTORS, MOST_GROUP_SHARE, SIEVE_GROWTH};
use crate::model::Model;
use crate::support::limits::{ensure_memory, filled};
use crate::{Result, Watch};

pub(super) fn may_compress(model: &Model, watch: &mut Watch) -> Result<bool> {
    let (scopes, count) = (model.scopes(), model.variable_count());
    if scopes.len() < LEAST_SIEVED_FACTORS {
        return Ok(true);
    }
    ensure_memory(8 * scopes.len() + 40 * count)?;
    // The range of a table depends neither on its scale nor on the order of its axes.
    let range = |factor: usize| {
        let [smallest, largest] = model.summary(factor).sizes;
        u64::from(((smallest / largest) as f32).to_bits()) << 32 | model.table(factor).len() as u64
    };
    let ranges = Vec::from_iter((0..scopes.len()).map(range));
    let (mut colours, mut distinct) = (filled(0u64, count)?, 1);
    loop {
        watch.tick(4 * scopes.items().len() + 10 * count)?;
        let mut next = Vec::from_iter(colours.iter().map(|&colour| mixed(colour)));
        for (scope, &range) in scopes.iter().zip(&ranges) {
            let around = scope.iter().map(|&variable| colours[variable as usize]);
            let heard = mixed(around.fold(range, u64::wrapping_add));
            for &variable in scope {
                next[variable as usize] = next[variable as usize].wrapping_add(heard);
            }
        }
        colours = next.into_iter().map(mixed).collect();
        let before = std::mem::replace(&mut distinct, FxHashSet::from_iter(&colours).len());
        if distinct as f64 > MOST_GROUP_SHARE * count as f64 {
            return Ok(false);
        }
        if distinct <= SIEVE_GROWTH * before {
            return Ok(true);
        }
    }
}

/// The hash of one word is linear, so its halves are folded to keep sums of hashes apart.
fn mixed(word: u64) -> u64 {
    let once = FxBuildHasher.hash_one(word);
    FxBuildHasher.hash_one(once ^ once >> 32)
}
