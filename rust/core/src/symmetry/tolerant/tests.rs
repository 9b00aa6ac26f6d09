//! Each technique is guarded by a pair that takes more than the work allowed without it.

use rand::RngExt;
use rand::seq::SliceRandom;

use super::*;
use crate::support::random::stream;

const NOISE: f64 = 1e-3;

fn noisy(values: &[f64], noise: f64, seed: u64) -> Vec<f64> {
    let mut random = stream(seed, 0);
    values.iter().map(|value| value * (1.0 + random.random_range(-noise..noise))).collect()
}

fn counting(arity: usize) -> Vec<f64> {
    (0..1u32 << arity).map(|row| f64::from(1 + row.count_ones())).collect()
}

/// Whether Boolean tables match once `b` is shuffled. Fails if that takes more than `work`.
#[track_caller]
fn match_within(work: u64, [a, b]: [&[f64]; 2], relative: f64) -> bool {
    let (shape, watch) = (vec![2; a.len().ilog2() as usize], &mut Watch::default());
    let [a, b] = [a, b].map(|values| values.iter().map(|x| x.to_bits()).collect::<Vec<_>>());
    let mut axes: Axes = (0..shape.len()).collect();
    axes.shuffle(&mut stream(0, 0));
    let b = Table::new(&shape, &b).unwrap().transposed_cells(&axes, watch).unwrap();
    let [a, b] = [&a, &b].map(|cells| Table::new(&shape, cells).unwrap());
    let tolerance = Tolerance { relative, up_to_scale: false };
    let search =
        |watch: &mut Watch| find_close_rearrangement(&a, &b, Method::Auto, tolerance, watch);
    let found = watch.within(work, search).unwrap().expect("too much work");
    found.is_some()
}

#[test]
fn forward_checking_rules_out_independent_noise() {
    let [a, b] = [1, 2].map(|seed| noisy(&counting(13), NOISE, seed));
    assert!(!match_within(11_000_000, [&a, &b], 1.7 * NOISE));
}

#[test]
fn noise_of_a_few_roundings_is_ruled_out_too() {
    let [a, b] = [1, 2].map(|seed| noisy(&counting(12), 2e-15, seed));
    assert!(!match_within(80_000_000, [&a, &b], 3e-15));
}

#[test]
fn each_cell_has_corners_of_its_own() {
    let halves = |row: u32| f64::from(1 + (row >> 8).count_ones() + 9 * (row & 255).count_ones());
    let table: Vec<_> = (0..1 << 16).map(halves).collect();
    let [a, b] = [1, 2].map(|seed| noisy(&table, NOISE, seed));
    assert!(!match_within(36_000_000, [&a, &b], 1.87 * NOISE));
}

#[test]
fn a_guess_finds_a_noisy_copy() {
    let a = noisy(&counting(16), NOISE, 1);
    assert!(match_within(20_000_000, [&a, &noisy(&a, NOISE, 2)], 2.4 * NOISE));
}

#[test]
fn commuting_axes_are_tried_in_one_order() {
    let mut a = counting(12);
    let b = noisy(&a, NOISE, 1);
    for (row, value) in a.iter_mut().enumerate() {
        let halves = [row >> 6, row & 63].map(usize::count_ones);
        *value *= 1.0 + if halves == [3, 3] { NOISE } else { 0.0 };
    }
    assert!(!match_within(15_000_000, [&a, &b], 1.5 * NOISE));
    assert!(!match_within(2_000_000, [&b, &a], 1.5 * NOISE));
}

#[test]
fn sorted_buckets_see_rows_far_from_every_corner() {
    // The marked rows are the shifts of one pattern, so all axes look alike until one is placed.
    let mut table = counting(14);
    let pattern = 0b00_0101_1001_1101;
    for shift in 0..14 {
        table[(pattern << shift | pattern >> (14 - shift)) & ((1 << 14) - 1)] = 100.0;
    }
    let [mut a, mut b] = [1, 2].map(|seed| noisy(&table, 0.1 * NOISE, seed));
    // Some pairings of the marked rows are too far apart, so the first proposal fails.
    for (shift, row) in (0..table.len()).filter(|&row| table[row] == 100.0).enumerate() {
        a[row] = 100.0 * (1.0 + if shift % 2 == 0 { 0.7 * NOISE } else { 0.0 });
        b[row] = 100.0 * (1.0 - if shift < 5 { 0.7 * NOISE } else { 0.0 });
    }
    assert!(match_within(20_000_000, [&a, &b], NOISE));
}
