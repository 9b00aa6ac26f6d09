use rand::seq::SliceRandom;

use super::*;
use crate::Watch;
use crate::graph::Lists;
use crate::support::random::stream;

const BINARY: [usize; 16] = [2; 16];

/// 2 on the rows that are an edge, and 1 elsewhere.
fn edge_table(arity: usize, is_edge: impl Fn(usize, usize) -> bool) -> Vec<u64> {
    let cell = |row: usize| {
        row.count_ones() == 2 && is_edge(row.trailing_zeros() as usize, row.ilog2() as usize)
    };
    (0..1 << arity).map(|row| 1 + u64::from(cell(row))).collect()
}

#[test]
fn strongly_regular_graphs_are_told_apart_and_recognised() {
    let watch = &mut Watch::default();
    let rook = edge_table(16, |u, v| u / 4 == v / 4 || u % 4 == v % 4);
    let step = |u: usize, v: usize| ((4 + u / 4 - v / 4) % 4, (4 + u % 4 - v % 4) % 4);
    let shrikhande =
        edge_table(16, |u, v| matches!(step(u, v), (0, 1 | 3) | (1 | 3, 0) | (1, 1) | (3, 3)));
    let [rook, shrikhande] = [&rook, &shrikhande].map(|cells| Table::new(&BINARY, cells).unwrap());
    assert_eq!(find_rearrangement(&rook, &shrikhande, Method::Auto, watch), Ok(None));
    for table in [rook, shrikhande] {
        let mut axes: Axes = (0..16).collect();
        axes.shuffle(&mut stream(0, 0));
        let cells = table.transposed_cells(&axes, watch).unwrap();
        let shuffled = Table { cells: &cells, ..table };
        let found = find_rearrangement(&table, &shuffled, Method::Auto, watch).unwrap().unwrap();
        assert_eq!(shuffled.transposed_cells(&found, watch).unwrap(), table.cells);
        assert_eq!(canonical_form(table, &[0; 16], watch).unwrap().orbits, [0; 16]);
    }
}

#[test]
fn deft_tries_every_permutation_of_a_hexagon_against_two_triangles() {
    let watch = &mut Watch::default();
    let (hexagon, triangles) =
        (edge_table(6, |u, v| v - u == 1 || v - u == 5), edge_table(6, |u, v| u / 3 == v / 3));
    let [a, b] = [&hexagon, &triangles].map(|cells| Table::new(&BINARY[..6], cells).unwrap());
    let mut tried = 0;
    let found = Method::Deft.try_permutations(&a, &b, watch, &mut |axes, watch| {
        tried += 1;
        b.transposes_to(axes, &a, watch)
    });
    assert_eq!((found, tried), (Ok(deft::Outcome::Settled(None)), 720));
}

#[test]
fn a_symmetric_chain_folds_in_the_middle() {
    let watch = &mut Watch::default();
    let (mut scopes, mut shapes) = (Lists::default(), Lists::default());
    for variable in 0..4 {
        scopes.push(&[variable, variable + 1]).unwrap();
        shapes.push(&[2, 2]).unwrap();
    }
    let cells = [1, 2, 2, 3].repeat(4);
    let classes = Classes::new(&shapes, &cells, watch).unwrap();
    let colouring = lifting::colour_passing(&scopes, &classes, &[0; 5], watch).unwrap();
    assert_eq!((colouring.variables, colouring.factors), (vec![0, 1, 2, 1, 0], vec![0, 1, 1, 0]));
}
