//! Canonical forms of tables whose potentials are replaced by levels, and their symmetries.

use rustc_hash::FxHashMap;

use crate::support::union_find::{Node, find};
use crate::symmetry::canonical::canonical_form;
use crate::symmetry::table::{Axes, Table, relate};
use crate::{Result, Watch};

/// The axes that a family of tables shares, sorted by colour.
pub(super) struct Frame {
    pub shape: Vec<usize>,
    /// Ranks. Only axes of one colour may trade places, and they have one range.
    pub colours: Vec<u64>,
}

impl Frame {
    /// `cells` as a table of this shape.
    pub(super) fn table<'a>(&'a self, cells: &'a [u64]) -> Table<'a> {
        Table { shape: &self.shape, cells }
    }

    /// The transposition that gives the canonical form of `cells`.
    pub(super) fn canonical_axes(&self, cells: &[u64], watch: &mut Watch) -> Result<Axes> {
        Ok(canonical_form(self.table(cells), &self.colours, watch)?.axes)
    }

    /// Joins the sets in `ties` that `axes` moves onto each other. Both name a set by one cell.
    pub(super) fn tie(&self, ties: &[u32], axes: &[usize], watch: &mut Watch) -> Result<Vec<u32>> {
        let mut links: Vec<_> = ties.iter().copied().map(Node::from_raw).collect();
        for (cell, source) in (0..).zip(sources(&self.shape, axes, watch)?) {
            let [a, b] = [cell, source].map(|cell| find(&mut links, Node::from_raw(cell)));
            links[a.max(b).index()] = a.min(b);
        }
        Ok(ties.iter().map(|&tie| find(&mut links, Node::from_raw(tie)).raw()).collect())
    }
}

/// For each cell of a transposed table, the cell that it comes from.
pub(super) fn sources(shape: &[usize], axes: &[usize], watch: &mut Watch) -> Result<Vec<u32>> {
    let cells: Vec<_> = (0..shape.iter().product::<usize>() as u64).collect();
    let moved = Table { shape, cells: &cells }.transposed_cells(axes, watch)?;
    Ok(moved.into_iter().map(|cell| cell as u32).collect())
}

/// A table of levels in canonical form.
pub(super) struct Form {
    pub levels: Vec<u64>,
    /// For each axis, the lowest axis that it commutes with.
    pub classes: Vec<usize>,
    /// Automorphisms that generate all others. Every swap of commutative axes is among them.
    pub moves: Vec<Axes>,
    /// For each cell, one cell that stands for its orbit.
    pub orbits: Vec<u32>,
}

impl Form {
    fn new(frame: &Frame, levels: Vec<u64>, watch: &mut Watch) -> Result<Self> {
        let (table, arity) = (frame.table(&levels), frame.shape.len());
        let mut colours = frame.colours.clone();
        let mut canonical = canonical_form(table, &colours, watch)?;
        let classes = canonical.classes.clone();
        let (mut moves, mut generators) = (Vec::new(), Vec::new());
        for (axis, &class) in classes.iter().enumerate() {
            for other in (0..axis).filter(|&other| classes[other] == class) {
                let mut swap: Axes = (0..arity).collect();
                swap.swap(axis, other);
                generators.extend((other == class).then_some(moves.len()));
                moves.push(swap);
            }
        }
        // Each class in turn is moved to all the others in its orbit, and then held in place.
        let leaders = || (0..arity).filter(|&axis| classes[axis] == axis);
        for class in leaders() {
            if canonical.only_commutes {
                break;
            }
            let holding = |held: usize| -> Vec<u64> {
                let colour = |axis: usize| {
                    if classes[axis] == held { (arity + class) as u64 } else { colours[axis] }
                };
                (0..arity).map(colour).collect()
            };
            let held = canonical_form(table, &holding(class), watch)?;
            let orbit = canonical.orbits[class];
            for other in leaders().filter(|&axis| axis > class && canonical.orbits[axis] == orbit) {
                generators.push(moves.len());
                moves
                    .push(relate(&held.axes, &canonical_form(table, &holding(other), watch)?.axes));
            }
            (colours, canonical) = (holding(class), held);
        }
        let mut orbits: Vec<_> = (0..levels.len() as u32).collect();
        for generator in generators {
            orbits = frame.tie(&orbits, &moves[generator], watch)?;
        }
        Ok(Self { levels, classes, moves, orbits })
    }
}

/// How a table of levels turns into its form.
pub(super) struct Orientation {
    /// An index into [`Forms::forms`].
    pub form: u32,
    /// For each cell of the form, the cell that it comes from.
    pub sources: Vec<u32>,
}

/// The forms met in one family. Small tables have few, so each is searched for once.
#[derive(Default)]
pub(super) struct Forms {
    pub forms: Vec<Form>,
    numbers: FxHashMap<Vec<u64>, u32>,
    orientations: Vec<Orientation>,
    known: FxHashMap<Vec<u64>, usize>,
}

impl Forms {
    /// The form of `levels`, and the way to it.
    pub(super) fn orient(
        &mut self,
        frame: &Frame,
        levels: &[u64],
        watch: &mut Watch,
    ) -> Result<&Orientation> {
        if let Some(&index) = self.known.get(levels) {
            return Ok(&self.orientations[index]);
        }
        let sources = sources(&frame.shape, &frame.canonical_axes(levels, watch)?, watch)?;
        let canonical: Vec<_> = sources.iter().map(|&cell| levels[cell as usize]).collect();
        let next = self.forms.len() as u32;
        let form = *self.numbers.entry(canonical.clone()).or_insert(next);
        if form == next {
            self.forms.push(Form::new(frame, canonical, watch)?);
        }
        let index = self.orientations.len();
        self.known.insert(levels.to_vec(), index);
        self.orientations.push(Orientation { form, sources });
        Ok(&self.orientations[index])
    }
}
