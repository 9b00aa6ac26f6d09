//! Pair tests on floats, within a relative tolerance or up to a positive scale.
//!
//! Closeness is not transitive, so rounding would lose matches. Instead, potentials get codes that
//! every match preserves, so the exact search can rule out and propose. If its proposal is not
//! close enough, a complete search takes over, in turns with guesses from the noise.

mod corners;
mod guess;
mod matcher;
mod search;
mod sorted;
#[cfg(test)]
mod tests;

use self::corners::Corners;
use self::guess::Guesser;
use self::matcher::Matcher;
use self::search::Search;
use self::sorted::{Colours, Sorted};
use super::deft::Outcome;
use super::pair::{Method, find_rearrangement};
use super::table::{Axes, Table};
use crate::support::limits;
use crate::{Result, Watch};

/// Two potentials are close if they differ by at most `relative` (below one) times the larger.
#[derive(Clone, Copy, Debug)]
pub struct Tolerance {
    /// At least zero, and below one.
    pub relative: f64,
    /// Whether one table may first be multiplied by a positive constant.
    pub up_to_scale: bool,
}

/// The cells of `a` and `b` are the bits of floats, without NaN or -0.0.
pub fn find_close_rearrangement(
    a: &Table,
    b: &Table,
    method: Method,
    tolerance: Tolerance,
    watch: &mut Watch,
) -> Result<Option<Axes>> {
    if !a.has_ranges_of(b) {
        return Ok(None);
    }
    limits::ensure_memory(160 * a.cells.len())?;
    let tables = [*a, *b];
    let matcher = Matcher::new(tables, tolerance);
    let mut verifies = |axes: &[usize], watch: &mut Watch| matcher.verifies(tables, axes, watch);
    if method == Method::Naive
        && let Outcome::Settled(answer) = method.try_permutations(a, b, watch, &mut verifies)?
    {
        return Ok(answer);
    }
    let sorted = Sorted { tables, matcher };
    let colours = Colours::by_range(tables);
    let Some(codes) = sorted.codes(&colours, watch)? else { return Ok(None) };
    let [coded_a, coded_b] = [0, 1].map(|side| Table { cells: &codes[side], ..tables[side] });
    if let Outcome::Settled(answer) =
        method.try_permutations(&coded_a, &coded_b, watch, &mut verifies)?
    {
        return Ok(answer);
    }
    match find_rearrangement(&coded_a, &coded_b, Method::Auto, watch)? {
        Some(axes) if !verifies(&axes, watch)? => {}
        answer => return Ok(answer),
    }
    let Some(colours) = sorted.refine(colours, watch)? else { return Ok(None) };
    let corners = Corners::new(tables, matcher, colours, watch)?;
    search_and_guess(&corners, &sorted, &codes, watch)
}

/// Takes turns, with ever more work for each, so that neither holds the other up for long.
fn search_and_guess(
    corners: &Corners,
    sorted: &Sorted,
    codes: &[Vec<u64>; 2],
    watch: &mut Watch,
) -> Result<Option<Axes>> {
    const FIRST_TURN: u64 = 1 << 22;
    const SEARCH_PER_GUESS: u64 = 4;
    /// A longer guess would hold more than some tens of megabytes.
    const LONGEST_GUESS: u64 = 1 << 29;
    let (mut search, mut turn) = (Search::new(corners, sorted, watch)?, FIRST_TURN);
    let guesser = Guesser::new(corners, codes);
    loop {
        if let Outcome::Settled(answer) = search.resume(turn, watch)? {
            return Ok(answer);
        }
        let work = turn / SEARCH_PER_GUESS;
        if work <= LONGEST_GUESS {
            if let Some(axes) = guesser.guess(work as usize, watch)? {
                return Ok(Some(axes));
            }
            turn *= 2;
        }
    }
}

/// The axes in a bitmask, lowest first.
fn members(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let axis = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        axis
    })
}
