//! The move of the annealing: prune a subtree, the *scion*, and graft it onto another edge.
//!
//! Only the steps and edges between the two places change, and only in the scion's own indices. So
//! one walk towards the scion's neighbours prices every place on the way, at a few multiplications
//! each. The place is then drawn from all of them at once, which carries a tensor past barriers
//! that single rotations would take thousands of tries to cross.

use std::sync::LazyLock;

use super::tree::{End, Tree};
use crate::contraction::tuning::anneal::{MOST_WALK_WORK, NOISE_DRAWS, OTHER_SCION_ONE_IN, REACH};
use crate::support::random::{exponential, stream};

/// Draws from the Gumbel distribution. With one taken from each place's energy, the least is a
/// draw from the Boltzmann distribution over all the places.
static NOISE: LazyLock<[f32; NOISE_DRAWS]> = LazyLock::new(|| {
    let random = &mut stream(0, 0);
    std::array::from_fn(|_| -libm::logf(exponential(random).max(f32::EPSILON)))
});

/// Some of the scion's indices: where their words start in a list of such sets, and their cells.
#[derive(Clone, Copy)]
struct Subset {
    start: usize,
    cells: f64,
}

/// The scion, about to pass a step.
#[derive(Clone, Copy)]
struct Front {
    entry: End,
    /// What its way so far has added.
    energy: f64,
    /// Its indices that the tensors which it has passed hold.
    behind: Subset,
    /// The cells of its indices that the tensors ahead hold.
    ahead: f64,
}

/// What a move needs besides the tree.
pub(super) struct Regrafter {
    /// The words of the scion's row that are not zero, each with its column.
    scion: Vec<(usize, u64)>,
    subsets: Vec<u64>,
    fronts: Vec<Front>,
    /// Where the walk entered each node.
    entries: Vec<End>,
    /// Where the scion leaves each step on its way, last first.
    exits: Vec<End>,
    work: usize,
}

impl Regrafter {
    pub(super) fn new(tree: &Tree) -> Self {
        Self {
            scion: Vec::new(),
            subsets: Vec::new(),
            fronts: Vec::new(),
            entries: vec![End::default(); tree.nodes.len()],
            exits: Vec::new(),
            work: 0,
        }
    }

    /// Draws a new place for `step` and one of its small tensors. `price` is for each cell
    /// in a tensor, and `draw` is random. Returns the work done.
    #[inline(always)]
    pub(super) fn regraft(
        &mut self,
        tree: &mut Tree,
        step: usize,
        temperature: f64,
        price: f64,
        draw: u64,
    ) -> usize {
        let (node, penalty) = (tree.nodes[step], Penalty { price, most_cells: tree.most_cells });
        let cells = node.edges.map(|edge| tree.cells[edge as usize]);
        let root = End::new(step, scion_slot(cells, node.operations, draw as u32));
        self.scion.clear();
        let words = tree.row(node.edges[root.slot()]).iter().copied().enumerate();
        self.scion.extend(words.filter(|&(_, word)| word != 0));
        self.subsets.clear();
        self.subsets.resize(self.scion.len(), 0);
        self.work = 50 + tree.columns.len();

        // The temperature is relative to the step's own cost, so that every scale anneals at once.
        let inner = node.edges.iter().zip(cells).filter(|(edge, _)| **edge as usize >= tree.leaves);
        let local = node.operations + inner.map(|(_, cells)| penalty.of(cells)).sum::<f64>();
        let mut choice = Choice::new(temperature * local, (draw >> 32) as usize);
        self.walk(tree, root, penalty, &mut choice);
        if let Some(place) = choice.place {
            self.graft(tree, root, place);
        }
        self.work
    }

    /// Offers `choice` the edges that lead to the scion's neighbours, and those next to them.
    #[inline(always)]
    fn walk(&mut self, tree: &Tree, root: End, penalty: Penalty, choice: &mut Choice) {
        let (origin, [first, second]) = (tree.nodes[root.node()], root.other_slots());
        let (scion_cells, reach) =
            (tree.cells[origin.edges[root.slot()] as usize], REACH * choice.scale);
        for (forward, back) in [(first, second), (second, first)] {
            let front = Front {
                entry: origin.twins[forward],
                energy: -origin.operations - penalty.of(tree.cells[origin.edges[forward] as usize]),
                behind: self.extended(tree, 0, origin.edges[back]),
                ahead: self.shared_cells(tree, origin.edges[forward]),
            };
            self.fronts.push(front);
        }
        while let Some(Front { mut entry, mut energy, behind, ahead }) = self.fronts.pop() {
            // Until the way forks, everything that the scion passes grows by the same factor.
            let (growth, graft_growth) = (behind.cells / ahead, scion_cells / ahead);
            while entry.node() >= tree.leaves && energy <= reach && self.work < MOST_WALK_WORK {
                let (node, [left, right]) = (&tree.nodes[entry.node()], entry.other_slots());
                self.entries[entry.node()] = entry;
                self.work += 6 + 2 * self.scion.len();
                let is_shared =
                    [self.shares(tree, node.edges[left]), self.shares(tree, node.edges[right])];
                if is_shared[0] != is_shared[1] {
                    let exit = if is_shared[0] { left } else { right };
                    let cells = tree.cells[node.edges[exit] as usize];
                    energy += node.operations * (growth - 1.0) + penalty.of(cells * growth);
                    choice.offer(End::new(entry.node(), exit), energy + cells * graft_growth);
                    energy -= penalty.of(cells);
                    entry = node.twins[exit];
                    continue;
                }
                self.work += 20 + 8 * self.scion.len();
                for (exit, side) in [(left, right), (right, left)] {
                    let behind = self.extended(tree, behind.start, node.edges[side]);
                    let beyond = self.shared_cells(tree, node.edges[exit]);
                    let unshared = tree.cells[node.edges[exit] as usize] / beyond;
                    let energy = energy
                        + node.operations * (behind.cells / ahead - 1.0)
                        + penalty.of(unshared * behind.cells);
                    choice.offer(End::new(entry.node(), exit), energy + unshared * scion_cells);
                    if is_shared[0] {
                        let energy = energy - penalty.of(unshared * beyond);
                        self.fronts.push(Front {
                            entry: node.twins[exit],
                            energy,
                            behind,
                            ahead: beyond,
                        });
                    }
                }
                break;
            }
        }
    }

    /// Moves the scion at `root` onto the edge at `place`, which the last walk reached.
    #[inline(always)]
    fn graft(&mut self, tree: &mut Tree, root: End, place: End) {
        let origin = tree.nodes[root.node()];
        self.exits.clear();
        let mut exit = place;
        while exit.node() != root.node() {
            self.exits.push(exit);
            exit = tree.nodes[exit.node()].twins[self.entries[exit.node()].slot()];
        }
        let (forward, back) = (exit.slot(), 3 - exit.slot() - root.slot());
        // The two edges at the old place become one, and the one at the new place becomes two.
        let spare = origin.edges[forward];
        let mut behind = self.extended(tree, 0, origin.edges[back]);
        let mut ahead = self.shared_cells(tree, spare);
        while let Some(exit) = self.exits.pop() {
            self.work += 6 + 2 * self.scion.len();
            let edges = tree.nodes[exit.node()].edges;
            let (mut edge, before) = (edges[exit.slot()], ahead);
            let side = edges[3 - exit.slot() - self.entries[exit.node()].slot()];
            if self.shares(tree, side) {
                behind = self.extended(tree, behind.start, side);
                ahead = self.shared_cells(tree, edge);
            }
            tree.nodes[exit.node()].operations *= behind.cells / before;
            let unshared = tree.cells[edge as usize] / ahead;
            if exit == place {
                let scion_cells = tree.cells[origin.edges[root.slot()] as usize];
                tree.nodes[root.node()].operations = unshared * scion_cells;
                tree.copy_row(edge, spare);
                edge = spare;
            }
            tree.cells[edge as usize] = unshared * behind.cells;
            let row = tree.row_mut(edge);
            for (&(column, word), held) in self.scion.iter().zip(&self.subsets[behind.start..]) {
                row[column] = row[column] & !word | held;
            }
        }
        tree.link(origin.twins[back], origin.twins[forward], origin.edges[back]);
        let target = tree.nodes[place.node()];
        tree.link(place, End::new(root.node(), back), spare);
        tree.link(
            target.twins[place.slot()],
            End::new(root.node(), forward),
            target.edges[place.slot()],
        );
    }

    /// Whether `edge` has any of the scion's indices.
    #[inline(always)]
    fn shares(&self, tree: &Tree, edge: u32) -> bool {
        let row = tree.row(edge);
        self.scion.iter().fold(0, |any, &(column, word)| any | row[column] & word) != 0
    }

    /// The cells of the scion's indices on `edge`.
    #[inline(always)]
    fn shared_cells(&self, tree: &Tree, edge: u32) -> f64 {
        let (row, mut cells) = (tree.row(edge), 1.0);
        for &(column, word) in &self.scion {
            cells *= tree.columns[column].cells(row[column] & word);
        }
        cells
    }

    /// The subset at `start`, with the scion's indices on `edge`. The subset at zero is empty.
    #[inline(always)]
    fn extended(&mut self, tree: &Tree, start: usize, edge: u32) -> Subset {
        let (row, mut subset) = (tree.row(edge), Subset { start: self.subsets.len(), cells: 1.0 });
        for (offset, &(column, word)) in self.scion.iter().enumerate() {
            let held = self.subsets[start + offset] | row[column] & word;
            self.subsets.push(held);
            subset.cells *= tree.columns[column].cells(held);
        }
        subset
    }
}

/// Mostly the smallest of a step's three tensors. Another moves only if it is not much larger.
#[inline(always)]
fn scion_slot(cells: [f64; 3], operations: f64, draw: u32) -> usize {
    let smaller = |a: usize, b: usize| if cells[a] < cells[b] { a } else { b };
    let smallest = smaller(smaller(0, 1), 2);
    let other = (smallest + 1 + (draw & 1) as usize) % 3;
    let is_small = cells[other] * cells[other] <= operations * cells[smallest];
    if (draw >> 1).is_multiple_of(OTHER_SCION_ONE_IN) && is_small { other } else { smallest }
}

/// What a tensor adds to the energy for being too large. All its cells count, or else one that
/// is just above the limit would pay next to nothing.
#[derive(Clone, Copy)]
struct Penalty {
    price: f64,
    most_cells: f64,
}

impl Penalty {
    #[inline(always)]
    fn of(self, cells: f64) -> f64 {
        if cells > self.most_cells { self.price * cells } else { 0.0 }
    }
}

/// A draw among places that are offered one by one.
struct Choice {
    scale: f64,
    noise: &'static [f32; NOISE_DRAWS],
    next_noise: usize,
    least: f64,
    /// `None` stands for the present place.
    place: Option<End>,
}

impl Choice {
    #[inline(always)]
    fn new(scale: f64, draw: usize) -> Self {
        let noise = &*NOISE;
        let least = -scale * f64::from(noise[draw % NOISE_DRAWS]);
        Self { scale, noise, next_noise: draw % NOISE_DRAWS, least, place: None }
    }

    /// `energy` is relative to the present place's.
    #[inline(always)]
    fn offer(&mut self, place: End, energy: f64) {
        self.next_noise += 1;
        let noisy = energy - self.scale * f64::from(self.noise[self.next_noise % NOISE_DRAWS]);
        if noisy < self.least {
            (self.least, self.place) = (noisy, Some(place));
        }
    }
}
