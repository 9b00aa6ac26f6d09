use rand::RngExt;

use super::*;
use crate::support::random::Random;

/// Terms of up to four indices among `reach` neighbouring ones, with hyperedges and an output.
fn random_terms(operands: u32, reach: u32, random: &mut Random) -> (Lists, States) {
    let mut terms = Lists::default();
    for operand in 0..operands {
        let (rank, first) = (random.random_range(0..=4), operand.saturating_sub(reach));
        let term = Vec::from_iter((0..rank).map(|_| first + random.random_range(0..reach)));
        terms.push(&term).unwrap();
    }
    let output = terms.items()[..2].to_vec();
    terms.push(&output).unwrap();
    let lengths = (0..operands + reach).map(|_| random.random_range(1..=5)).collect();
    (terms, States::new(lengths).unwrap())
}

/// The scores before and after. Debug assertions check the tree after each sweep.
fn annealed(operands: u32, reach: u32, memory: Memory, work: u64) -> [plan::Score; 2] {
    let (random, watch) = (&mut stream(operands.into(), reach.into()), &mut Watch::default());
    let (terms, sizes) = random_terms(operands, reach, random);
    let mut network = Network::new(Einsum { terms: &terms, sizes: &sizes }, watch).unwrap();
    buckets::pair_by_buckets(&mut network, &Vec::from_iter(0..operands + reach), watch).unwrap();
    let before = Plan::fitted(&mut network, memory, watch).unwrap().score;
    anneal::anneal(&mut network, memory, temperatures::WARM.end, work, random, watch).unwrap();
    let mut parts = Vec::from_iter(network.pairs().iter().flatten().copied());
    parts.sort_unstable();
    assert_eq!(parts, Vec::from_iter(0..network.root()), "each tensor is used once");
    assert_eq!(network.bottom_up().len(), operands as usize - 1, "and is reached from the root");
    [before, Plan::fitted(&mut network, memory, watch).unwrap().score]
}

#[test]
fn moves_keep_the_tree_consistent_and_lower_its_cost() {
    for operands in [20, 70, 200] {
        for memory in [Memory::UNLIMITED, Memory { cells: 100.0, may_slice: true }] {
            let [before, after] = annealed(operands, operands / 2, memory, 4_000_000);
            assert!(after.bits < before.bits, "{operands} operands, {memory:?}");
        }
    }
}

#[test]
fn a_tree_of_several_windows_is_annealed_and_stays_a_tree() {
    let [before, after] = annealed(20_000, 12, Memory::UNLIMITED, 20_000_000);
    assert!(after.bits < before.bits - 1.0);
}

#[test]
fn operations_beyond_the_range_of_floats_are_annealed() {
    let [before, after] = annealed(4000, 4000, Memory::UNLIMITED, 30_000_000);
    assert!(before.bits > 1024.0 && after.bits < before.bits - 100.0, "{before:?} {after:?}");
}
