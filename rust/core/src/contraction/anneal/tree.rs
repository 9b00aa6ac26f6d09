//! A window of a contraction tree with no root, and with each tensor's indices as a row of bits.
//!
//! Tensors are edges and steps are nodes, where three tensors meet. A step runs over the same
//! indices whichever of the three is its result, so the output is just one more leaf.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::contraction::Memory;
use crate::contraction::network::Network;
use crate::contraction::tuning::ROUNDING;
use crate::contraction::tuning::anneal::{MOST_BITS, UNIT_LENGTH};
use crate::contraction::windows::Window;
use crate::graph::{NONE, Vertex};
use crate::support::limits::filled;
use crate::{Result, Watch};

const WORD_BITS: usize = u64::BITS as usize;

/// One end of an edge: a node, and one of its three slots.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct End(u32);

impl End {
    #[inline(always)]
    pub(super) fn new(node: usize, slot: usize) -> Self {
        Self((node << 2 | slot) as u32)
    }

    #[inline(always)]
    pub(super) fn node(self) -> usize {
        self.0 as usize >> 2
    }

    #[inline(always)]
    pub(super) fn slot(self) -> usize {
        self.0 as usize & 3
    }

    #[inline(always)]
    pub(super) fn other_slots(self) -> [usize; 2] {
        [[1, 2], [2, 0], [0, 1], [0, 1]][self.slot()]
    }
}

/// A step, or a leaf, which uses only its first slot.
#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    /// The far end of the edge in each slot.
    pub twins: [End; 3],
    pub edges: [u32; 3],
    pub operations: f64,
}

/// One word of every row. Its indices all have the same length, so a count of bits prices them.
#[derive(Clone)]
pub(super) struct Column {
    /// The bits of the indices that are not sliced.
    pub unsliced: u64,
    powers: [f64; WORD_BITS + 1],
}

impl Column {
    fn new(length: f64) -> Self {
        let mut powers = [1.0; WORD_BITS + 1];
        (1..=WORD_BITS).for_each(|count| powers[count] = powers[count - 1] * length);
        Self { unsliced: !0, powers }
    }

    /// The product of the lengths of these indices within one slice.
    #[inline(always)]
    pub(super) fn cells(&self, word: u64) -> f64 {
        self.powers[(word & self.unsliced).count_ones() as usize]
    }
}

/// Nodes are the window's leaves, its outlet and then its steps. A leaf's edge has its number.
pub(super) struct Tree {
    pub nodes: Vec<Node>,
    /// The outlet included.
    pub leaves: usize,
    /// Of each edge.
    pub cells: Vec<f64>,
    pub most_cells: f64,
    /// The first edge that must fit: the outlet's if slicing can make it, or else the next.
    first_limited: usize,
    pub columns: Vec<Column>,
    rows: Vec<u64>,
    /// An index's bit in a row is its *position*.
    positions: FxHashMap<Vertex, u32>,
    index_at: Vec<Vertex>,
    pub sliced: Vec<u32>,
}

impl Tree {
    pub(super) fn new(
        network: &Network,
        window: &Window,
        memory: Memory,
        watch: &mut Watch,
    ) -> Result<Self> {
        // Where operations would overflow, a root of every length stands in for it.
        let root = |cells: f64| libm::pow(cells, (MOST_BITS / window.bits).min(1.0));
        let (outlet, steps) = (window.leaves.len(), window.results.len());
        let mut tree = Self {
            nodes: vec![Node::default(); outlet + 1 + steps],
            leaves: outlet + 1,
            cells: Vec::new(),
            most_cells: root(memory.cells) * ROUNDING,
            first_limited: outlet + usize::from(!memory.may_slice),
            columns: Vec::new(),
            rows: Vec::new(),
            positions: FxHashMap::default(),
            index_at: Vec::new(),
            sliced: Vec::new(),
        };
        tree.place_indices(network, window, |length| root((length as f64).max(UNIT_LENGTH)));

        let (inner, top) = window.results.split_at(steps - 1);
        let tensors = Vec::from_iter([&window.leaves, top, inner].concat());
        tree.rows = filled(0, tensors.len() * tree.columns.len())?;
        for (edge, &tensor) in tensors.iter().enumerate() {
            watch.tick(100 + 5 * network.legs(tensor).len() + 4 * tree.columns.len())?;
            for position in network.indices(tensor).map(|index| tree.positions[&index] as usize) {
                tree.rows[edge * tree.columns.len() + position / WORD_BITS] |=
                    1 << (position % WORD_BITS);
            }
        }
        // But for the outlet's, each edge starts with the number of the node below it.
        let edges = FxHashMap::from_iter(tensors.iter().copied().zip(0..));
        for (step, &result) in tree.steps().zip(&window.results) {
            for (slot, edge) in (1..).zip(network.parts(result).map(|part| edges[&part])) {
                tree.link(End::new(step, slot), End::new(edge as usize, 0), edge);
            }
        }
        tree.link(End::new(outlet + steps, 0), End::new(outlet, 0), outlet as u32);

        tree.cells = (0..tensors.len() as u32).map(|edge| tree.cells_of(edge, edge)).collect();
        for step in tree.steps() {
            let [a, b, _] = tree.nodes[step].edges;
            tree.nodes[step].operations = tree.cells_of(a, b);
        }
        let sliced = network.sliced().iter().filter_map(|index| tree.positions.get(index));
        Vec::from_iter(sliced.copied()).into_iter().for_each(|position| tree.toggle(position));
        Ok(tree)
    }

    /// Indices that meet early get near positions, so that a small tensor's lie in few words.
    fn place_indices(&mut self, network: &Network, window: &Window, weight: impl Fn(u64) -> f64) {
        let mut next_of_length = FxHashMap::default();
        for index in window.leaves.iter().flat_map(|&leaf| network.indices(leaf)) {
            let length = network.einsum.sizes.of(index);
            self.positions.entry(index).or_insert_with(|| {
                let next = next_of_length.entry(length).or_insert(0);
                if *next % WORD_BITS == 0 {
                    *next = self.index_at.len();
                    self.index_at.extend([NONE; WORD_BITS]);
                    self.columns.push(Column::new(weight(length)));
                }
                self.index_at[*next] = index;
                *next += 1;
                *next as u32 - 1
            });
        }
    }

    /// The nodes that are steps.
    #[inline(always)]
    pub(super) fn steps(&self) -> Range<usize> {
        self.leaves..self.nodes.len()
    }

    #[inline(always)]
    pub(super) fn row(&self, edge: u32) -> &[u64] {
        &self.rows[edge as usize * self.columns.len()..][..self.columns.len()]
    }

    #[inline(always)]
    pub(super) fn row_mut(&mut self, edge: u32) -> &mut [u64] {
        &mut self.rows[edge as usize * self.columns.len()..][..self.columns.len()]
    }

    #[inline(always)]
    pub(super) fn copy_row(&mut self, from: u32, to: u32) {
        let stride = self.columns.len();
        self.rows.copy_within(
            from as usize * stride..(from as usize + 1) * stride,
            to as usize * stride,
        );
    }

    /// Makes `a` and `b` the ends of `edge`.
    #[inline(always)]
    pub(super) fn link(&mut self, a: End, b: End, edge: u32) {
        for (near, far) in [(a, b), (b, a)] {
            let node = &mut self.nodes[near.node()];
            (node.twins[near.slot()], node.edges[near.slot()]) = (far, edge);
        }
    }

    /// The product of the lengths of the indices on either edge.
    fn cells_of(&self, a: u32, b: u32) -> f64 {
        let words = self.row(a).iter().zip(self.row(b)).map(|(a, b)| a | b);
        words.zip(&self.columns).map(|(word, column)| column.cells(word)).product()
    }

    /// The positions of the indices on either edge.
    pub(super) fn positions_on(&self, a: u32, b: u32) -> impl Iterator<Item = u32> {
        (0..).step_by(WORD_BITS).zip(self.row(a).iter().zip(self.row(b))).flat_map(
            |(first, (a, b))| {
                let rests =
                    std::iter::successors(Some(a | b), |rest| Some(rest & rest.wrapping_sub(1)));
                rests.take_while(|&rest| rest != 0).map(move |rest| first + rest.trailing_zeros())
            },
        )
    }

    /// Of one slice.
    pub(super) fn operations(&self) -> f64 {
        self.nodes.iter().map(|node| node.operations).sum()
    }

    /// Of the tensors between two steps.
    pub(super) fn largest_inner_cells(&self) -> f64 {
        self.cells[self.leaves..].iter().copied().fold(1.0, f64::max)
    }

    /// The edges that must fit in memory, and do not.
    pub(super) fn oversize(&self) -> impl Iterator<Item = u32> {
        let limited = self.first_limited as u32..self.cells.len() as u32;
        limited.filter(|&edge| self.cells[edge as usize] > self.most_cells)
    }

    /// Their cells, in units of the limit.
    pub(super) fn excess(&self) -> f64 {
        self.oversize().map(|edge| self.cells[edge as usize] / self.most_cells).sum()
    }

    pub(super) fn position_count(&self) -> usize {
        self.index_at.len()
    }

    /// Of the index at `position`, before any slicing.
    pub(super) fn length(&self, position: u32) -> f64 {
        self.columns[position as usize / WORD_BITS].powers[1]
    }

    pub(super) fn is_sliced(&self, position: u32) -> bool {
        self.columns[position as usize / WORD_BITS].unsliced >> (position as usize % WORD_BITS) & 1
            == 0
    }

    pub(super) fn slices(&self) -> f64 {
        self.sliced.iter().map(|&position| self.length(position)).product()
    }

    pub(super) fn has_index(&self, index: Vertex) -> bool {
        self.positions.contains_key(&index)
    }

    pub(super) fn sliced_indices(&self) -> Vec<Vertex> {
        self.sliced.iter().map(|&position| self.index_at[position as usize]).collect()
    }

    /// Slices the index at `position`, or restores it if it is sliced.
    pub(super) fn toggle(&mut self, position: u32) {
        let (word, bit) = (position as usize / WORD_BITS, 1 << (position as usize % WORD_BITS));
        let factor = if self.is_sliced(position) {
            self.sliced.retain(|&other| other != position);
            self.length(position)
        } else {
            self.sliced.push(position);
            1.0 / self.length(position)
        };
        self.columns[word].unsliced ^= bit;
        let (rows, stride) = (&self.rows, self.columns.len());
        let has = |edge: usize| rows[edge * stride + word] & bit != 0;
        for (edge, cells) in self.cells.iter_mut().enumerate() {
            *cells *= if has(edge) { factor } else { 1.0 };
        }
        for Node { edges, operations, .. } in &mut self.nodes[self.leaves..] {
            *operations *=
                if has(edges[0] as usize) | has(edges[1] as usize) { factor } else { 1.0 };
        }
    }

    /// The invariant that moves keep: an index on one of a step's edges is on another too, and all
    /// cells and operations are up to date.
    pub(super) fn is_consistent(&self) -> bool {
        let agree = |kept: f64, true_value: f64| (kept / true_value - 1.0).abs() < 1e-9;
        self.nodes[self.leaves..].iter().all(|&Node { edges: [a, b, c], operations, .. }| {
            let mut words = self.row(a).iter().zip(self.row(b)).zip(self.row(c));
            words.all(|((a, b), c)| a | b == b | c && a | b == a | c)
                && agree(operations, self.cells_of(a, b))
                && [a, b, c]
                    .iter()
                    .all(|&edge| agree(self.cells[edge as usize], self.cells_of(edge, edge)))
        })
    }
}

/// Writes the pairs of a tree of `window` into those of the whole network.
pub(super) fn splice(window: &Window, nodes: &[Node], operands: usize, pairs: &mut [[usize; 2]]) {
    let outlet = window.leaves.len();
    // The first number given out is that of the result which leaves the window.
    let mut numbers = window.results.iter().rev().copied();
    let mut stack = Vec::from_iter(numbers.next().map(|top| (nodes[outlet].twins[0], top)));
    while let Some((entry, result)) = stack.pop() {
        pairs[result - operands] = entry.other_slots().map(|slot| {
            let below = nodes[entry.node()].twins[slot];
            window.leaves.get(below.node()).copied().unwrap_or_else(|| {
                stack.extend(numbers.next().map(|number| (below, number)));
                stack[stack.len() - 1].1
            })
        });
    }
}
