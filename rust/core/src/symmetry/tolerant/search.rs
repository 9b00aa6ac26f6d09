//! The complete search: backtracking with forward checking, most constrained axis first.
//!
//! Each node compares only the rows one step from its new corners, which rules out places for all
//! the unplaced axes. That is cheap, but sees rows far from every corner late. So a node whose
//! subtree has already been costly also gets the test of sorted buckets, which reads every row.

use super::corners::{Corner, Corners, Step};
use super::matcher::{LANES, Matcher, Spread};
use super::members;
use super::sorted::Sorted;
use crate::support::bits::vectorised;
use crate::symmetry::canonical::commutative_classes;
use crate::symmetry::deft::{Choices, Outcome};
use crate::symmetry::table::Table;
use crate::{Result, Watch};

/// Some axes placed, and what is left for the others.
#[derive(Clone)]
struct Node {
    /// A bitmask for each table.
    unplaced: [u64; 2],
    /// Only those of unplaced axes are kept up.
    choices: Choices,
    /// For each choice, by axis and then by place, the spread over the corners that it would add.
    spreads: Vec<Spread>,
    /// The spread over the corners that were added.
    spread: Spread,
    /// Has taken all corners.
    matcher: Matcher,
    corner_count: usize,
    /// The branches that are left.
    untried: Vec<[usize; 2]>,
    /// Whether the sorted buckets were compared.
    is_refined: bool,
}

/// A search that can pause.
pub(super) struct Search<'a> {
    problem: &'a Corners<'a>,
    sorted: &'a Sorted<'a>,
    /// For each axis of each table, a bitmask of the axes that it commutes with exactly.
    commuting: [Vec<u64>; 2],
    /// One for each depth. The first `height` are the current path.
    nodes: Vec<Node>,
    height: usize,
    /// For each depth, the branch being tried.
    placed: Vec<[usize; 2]>,
    corners: Vec<Corner>,
    /// The work spent at which the next node is refined.
    next_refinement: u64,
    steps: Vec<Step>,
    /// Scratch: the logarithms at the ends of `steps`, along one axis of the first table and along
    /// each of the second.
    ends: [Vec<[i32; LANES]>; 2],
}

impl<'a> Search<'a> {
    /// Starts at the root.
    pub(super) fn new(
        problem: &'a Corners<'a>,
        sorted: &'a Sorted<'a>,
        watch: &mut Watch,
    ) -> Result<Self> {
        let arity = problem.tables[0].arity();
        let root = Node {
            unplaced: [(0..arity).map(|axis| 1 << axis).sum(); 2],
            choices: (0..arity).map(|axis| problem.cell_of(axis)[1]).collect(),
            spreads: vec![Spread::default(); arity * arity],
            spread: Spread::default(),
            matcher: problem.matcher,
            corner_count: 0,
            untried: Vec::new(),
            is_refined: true,
        };
        let mut search = Self {
            problem,
            sorted,
            commuting: [commuting(problem.tables[0], watch)?, commuting(problem.tables[1], watch)?],
            nodes: vec![root; arity + 1],
            height: 0,
            placed: vec![[0; 2]; arity],
            corners: problem.first.clone(),
            next_refinement: watch.spent(),
            steps: Vec::new(),
            ends: Default::default(),
        };
        search.enter(watch)?;
        Ok(search)
    }

    /// Goes on for about `work`.
    pub(super) fn resume(&mut self, work: u64, watch: &mut Watch) -> Result<Outcome> {
        let pause = watch.spent() + work;
        while let Some(depth) = self.height.checked_sub(1) {
            if depth == self.placed.len() {
                self.placed.sort_unstable();
                return Ok(Outcome::Settled(Some(
                    self.placed.iter().map(|pair| pair[1]).collect(),
                )));
            } else if watch.spent() >= pause {
                return Ok(Outcome::Open);
            } else if watch.spent() >= self.next_refinement && self.refine_a_node(watch)? {
                continue;
            }
            match self.nodes[depth].untried.pop() {
                Some(pair) => self.place(pair, watch)?,
                None => self.height = depth,
            }
        }
        Ok(Outcome::Settled(None))
    }

    /// Descends to the child that places `pair`, unless that fails at once.
    fn place(&mut self, pair @ [axis, place]: [usize; 2], watch: &mut Watch) -> Result<()> {
        let (depth, arity) = (self.height - 1, self.placed.len());
        let [parent, child] = &mut self.nodes[depth..depth + 2] else { unreachable!("two nodes") };
        self.placed[depth] = pair;
        self.corners.truncate(parent.corner_count);
        let unplaced = self.problem.cell_of(axis)[0] & parent.unplaced[0];
        self.problem.list_steps(&self.corners, unplaced, &mut self.steps);
        self.corners.extend(self.problem.added(&self.steps, pair));
        child.unplaced = [0, 1].map(|side| parent.unplaced[side] & !(1 << pair[side]));
        child.choices.copy_from_slice(&parent.choices);
        child.spreads.copy_from_slice(&parent.spreads);
        child.spread = parent.spread.join(parent.spreads[axis * arity + place]);
        (child.matcher, child.corner_count) = (parent.matcher, parent.corner_count);
        child.is_refined = false;
        // The search only comes back if this child fails, and then so would its mirror images.
        let [axes, places] = [0, 1].map(|side| self.commuting[side][pair[side]]);
        members(axes).for_each(|axis| parent.choices[axis] &= !places);
        parent.drop_lost_branches();
        self.enter(watch)
    }

    /// Extends the path by the next node, if the corners that it has not yet seen allow that.
    fn enter(&mut self, watch: &mut Watch) -> Result<()> {
        let is_alive = vectorised(
            #[inline(always)]
            || self.check_forward(watch),
        )?;
        let (node, [a, b]) = (&mut self.nodes[self.height], self.problem.tables);
        let added = &self.corners[node.corner_count..];
        watch.tick(100 + 4 * added.len())?;
        let mut potentials = added.iter().map(|&[x, y]| (a.cells[x as usize], b.cells[y as usize]));
        if is_alive && node.choose_branches() && potentials.all(|(x, y)| node.matcher.accepts(x, y))
        {
            node.corner_count = self.corners.len();
            self.height += 1;
        }
        Ok(())
    }

    /// Drops the next node's choices that its new corners rule out. False if an axis has none left.
    #[inline(always)]
    fn check_forward(&mut self, watch: &mut Watch) -> Result<bool> {
        let Self { problem, steps, ends: [ends_a, ends_b], .. } = self;
        let (node, arity) = (&mut self.nodes[self.height], self.placed.len());
        for cell in &problem.cells {
            let [axes, places] = [0, 1].map(|side| cell[side] & node.unplaced[side]);
            problem.list_steps(&self.corners[node.corner_count..], axes, steps);
            if let Some(&repeated) = steps.first() {
                steps.resize(steps.len().next_multiple_of(LANES), repeated);
            }
            let len = steps.len() / LANES;
            let gather = |side: usize, axis: usize, ends: &mut [[i32; LANES]]| {
                let (logarithms, stride) =
                    (&problem.logarithms.of[side], problem.strides[side][axis]);
                for (end, step) in ends.as_flattened_mut().iter_mut().zip(steps.iter()) {
                    *end = logarithms[step.row(side, stride)];
                }
            };
            let start = |place: usize| len * (places & ((1 << place) - 1)).count_ones() as usize;
            ends_a.resize(len.max(ends_a.len()), [0; LANES]);
            ends_b.resize((len * places.count_ones() as usize).max(ends_b.len()), [0; LANES]);
            members(places).for_each(|place| gather(1, place, &mut ends_b[start(place)..]));
            for axis in members(axes) {
                gather(0, axis, ends_a);
                let mut choices = node.choices[axis] & places;
                watch.tick(2 * steps.len() + (4 + len) * choices.count_ones() as usize)?;
                for place in members(choices) {
                    let spread = &mut node.spreads[axis * arity + place];
                    *spread = spread.join(Spread::between(&ends_a[..len], &ends_b[start(place)..]));
                    choices ^=
                        u64::from(!problem.logarithms.allow(spread.join(node.spread))) << place;
                }
                node.choices[axis] = choices;
                if choices == 0 {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Compares sorted buckets at the highest node that has not had that, and drops what they rule
    /// out from the path. False if there is no such node.
    fn refine_a_node(&mut self, watch: &mut Watch) -> Result<bool> {
        /// After a comparison that left the path as it was, the search gets this many times its work.
        const PATIENCE: u64 = 8;
        let Some(depth) = self.nodes[..self.height].iter().position(|node| !node.is_refined) else {
            return Ok(false);
        };
        let (started, height) = (watch.spent(), self.height);
        let mut colours = self.problem.colours.clone();
        self.placed[..depth].iter().for_each(|&pair| colours.single_out(pair));
        self.nodes[depth].is_refined = true;
        match self.sorted.refine(colours, watch)? {
            Some(colours) => self.keep_to(&colours.cells(), depth),
            None => self.height = depth,
        }
        let patience = if self.height == height { PATIENCE } else { 1 };
        self.next_refinement = watch.spent() + patience * (watch.spent() - started);
        Ok(true)
    }

    /// From `depth` down, keeps only the choices that stay within `cells`.
    fn keep_to(&mut self, cells: &[[u64; 2]], depth: usize) {
        let mut allowed = vec![0; self.placed.len()];
        for &[axes, places] in cells {
            members(axes).for_each(|axis| allowed[axis] = places);
        }
        let is_allowed = |&[axis, place]: &[usize; 2]| allowed[axis] >> place & 1 == 1;
        let kept = self.placed[depth..self.height - 1].iter().take_while(|pair| is_allowed(pair));
        self.height = depth + kept.count() + 1;
        for node in &mut self.nodes[depth..self.height] {
            node.choices
                .iter_mut()
                .zip(&allowed)
                .for_each(|(choices, allowed)| *choices &= allowed);
            node.drop_lost_branches();
        }
    }
}

fn commuting(table: Table, watch: &mut Watch) -> Result<Vec<u64>> {
    let classes = commutative_classes(table, watch)?;
    let mut masks = vec![0; classes.len()];
    classes.iter().enumerate().for_each(|(axis, &class)| masks[class] |= 1 << axis);
    Ok(classes.iter().map(|&class| masks[class]).collect())
}

impl Node {
    /// Drops the branches that are no longer among the choices, and all if an axis has none.
    fn drop_lost_branches(&mut self) {
        if members(self.unplaced[0]).any(|axis| self.choices[axis] == 0) {
            self.untried.clear();
        }
        self.untried.retain(|&[axis, place]| self.choices[axis] >> place & 1 == 1);
    }

    /// Branches on the axis, of either table, with the fewest choices. False if one has none.
    fn choose_branches(&mut self) -> bool {
        let [axes, places] = self.unplaced;
        let mut takers = [0u8; u64::BITS as usize];
        members(axes).flat_map(|axis| members(self.choices[axis])).for_each(|at| takers[at] += 1);
        let axis = members(axes).min_by_key(|&axis| self.choices[axis].count_ones());
        let place = members(places).min_by_key(|&place| takers[place]);
        self.untried.clear();
        let Some((axis, place)) = axis.zip(place) else { return true };
        if self.choices[axis].count_ones() <= takers[place].into() {
            self.untried.extend(members(self.choices[axis]).map(|place| [axis, place]));
        } else {
            let takers = members(axes).filter(|&axis| self.choices[axis] >> place & 1 == 1);
            self.untried.extend(takers.map(|axis| [axis, place]));
        }
        !self.untried.is_empty()
    }
}
