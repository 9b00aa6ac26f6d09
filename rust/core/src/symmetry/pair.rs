//! Whether two tables are exchangeable. Every permutation returned is verified on the whole table.

use std::str::FromStr;

use super::canonical::canonical_form;
use super::deft::{self, Outcome};
use super::refine::axis_hashes;
use super::table::{Axes, Table, relate};
use crate::{Error, Result, Watch};

/// How to look for a rearrangement. All agree on whether there is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Hashes of the axes, and canonical forms where those tie.
    Auto,
    /// DEFT: only the permutations that every bucket allows. Past the paper's bound on their
    /// number, [`Method::Auto`] takes over.
    Deft,
    /// As in advanced colour passing: all permutations, if the buckets hold the same potentials.
    Acp,
    /// All permutations that keep the ranges.
    Naive,
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let named = [
            ("auto", Self::Auto),
            ("deft", Self::Deft),
            ("acp", Self::Acp),
            ("naive", Self::Naive),
        ];
        crate::support::error::choose("method", name, &named)
    }
}

impl Method {
    /// Offers `accepts` what the filter of one of the paper's methods leaves. What that leaves
    /// open is for [`Method::Auto`], which offers nothing.
    pub(super) fn try_permutations(
        self,
        a: &Table,
        b: &Table,
        watch: &mut Watch,
        accepts: &mut dyn FnMut(&[usize], &mut Watch) -> Result<bool>,
    ) -> Result<Outcome> {
        let (choices, most_failures) = match self {
            Self::Auto => return Ok(Outcome::Open),
            Self::Deft => {
                let found = deft::possible_rearrangements(a, b, true, watch)?;
                let most_failures = found.promised_tries(a, watch)?;
                (found.intersection, most_failures)
            }
            Self::Acp if !deft::buckets_agree(a, b, watch)? => return Ok(Outcome::Settled(None)),
            Self::Acp | Self::Naive => (deft::equal_ranges(a, b), u64::MAX),
        };
        deft::backtrack(&choices, most_failures, watch, accepts)
    }
}

/// The `axes` for which `b.transpose(axes)` equals `a`, if there are any.
pub fn find_rearrangement(
    a: &Table,
    b: &Table,
    method: Method,
    watch: &mut Watch,
) -> Result<Option<Axes>> {
    if !a.has_ranges_of(b) {
        return Ok(None);
    }
    let mut verifies = |axes: &[usize], watch: &mut Watch| b.transposes_to(axes, a, watch);
    if let Outcome::Settled(answer) = method.try_permutations(a, b, watch, &mut verifies)? {
        return Ok(answer);
    }
    if let Some(answer) = find_rearrangement_quickly(a, b, watch)? {
        return Ok(answer);
    }
    let plain = vec![0; a.arity()];
    let axes =
        relate(&canonical_form(*a, &plain, watch)?.axes, &canonical_form(*b, &plain, watch)?.axes);
    Ok(b.transposes_to(&axes, a, watch)?.then_some(axes))
}

/// Hashes each table once and verifies once, which settles ordinary and fully symmetric tables.
/// The outer `None` means that axes tie and a search is needed.
pub fn find_rearrangement_quickly(
    a: &Table,
    b: &Table,
    watch: &mut Watch,
) -> Result<Option<Option<Axes>>> {
    let mut ranked = |table: &Table| -> Result<(Vec<_>, Axes)> {
        let ranges: Vec<_> = table.shape.iter().map(|&range| range as u64).collect();
        let mut keyed: Vec<_> =
            ranges.iter().copied().zip(axis_hashes(table, &ranges, watch)?).zip(0..).collect();
        keyed.sort_unstable();
        Ok(keyed.into_iter().unzip())
    };
    let ((keys_of_a, to_a), (keys_of_b, to_b)) = (ranked(a)?, ranked(b)?);
    if keys_of_a != keys_of_b {
        return Ok(Some(None));
    }
    let axes = relate(&to_a, &to_b);
    if b.transposes_to(&axes, a, watch)? {
        return Ok(Some(Some(axes)));
    }
    Ok(keys_of_a.is_sorted_by(|x, y| x < y).then_some(None))
}
