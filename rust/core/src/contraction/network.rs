//! A binary tree over the operands, with the indices that each intermediate keeps.

use std::ops::Range;

use super::Einsum;
use crate::graph::{NONE, Vertex};
use crate::support::limits::copied;
use crate::{Error, Result, Watch};

/// The open indices of a tensor, ascending, each with how many of its operands hold it.
pub(super) type Legs = Vec<(Vertex, u32)>;

/// A contraction tree. Tensors are numbered: the operands, and then the result of each pair. Once
/// all are paired, the last is the root.
#[derive(Clone)]
pub(super) struct Network<'a> {
    pub einsum: Einsum<'a>,
    /// How many terms hold each index, the output included. It is summed once all have met.
    holders: Vec<u32>,
    sliced: Vec<Vertex>,
    /// The length of each index within one slice, and its logarithm.
    sizes: Vec<f64>,
    size_bits: Vec<f64>,
    /// For each operand, whether the indices that it alone has are summed in a step of their own.
    pub sums_alone: Vec<bool>,
    legs: Vec<Legs>,
    pairs: Vec<[usize; 2]>,
}

impl<'a> Network<'a> {
    /// The operands, not yet paired.
    pub(super) fn new(einsum: Einsum<'a>, watch: &mut Watch) -> Result<Self> {
        let Some(operands) = einsum.terms.len().checked_sub(1).filter(|&count| count > 0) else {
            return Err(Error::Invalid("an einsum needs at least one operand".into()));
        };
        let mut holders = einsum.terms.transpose(einsum.sizes.counts().len(), watch)?;
        holders.dedup();
        let terms = holders.transpose(einsum.terms.len(), watch)?;
        let holders: Vec<_> = holders.iter().map(|terms| terms.len() as u32).collect();
        let is_open = |index: &&Vertex| holders[**index as usize] > 1;
        let terms = terms.iter().take(operands);
        Ok(Self {
            sums_alone: terms
                .clone()
                .map(|term| {
                    term.iter().any(|index| !is_open(&index) && einsum.sizes.of(*index) > 1)
                })
                .collect(),
            legs: terms
                .map(|term| term.iter().filter(is_open).map(|&index| (index, 1)).collect())
                .collect(),
            pairs: Vec::new(),
            sliced: Vec::new(),
            sizes: einsum.sizes.counts().iter().map(|&size| size as f64).collect(),
            size_bits: einsum.sizes.logarithms(),
            holders,
            einsum,
        })
    }

    pub(super) fn operands(&self) -> usize {
        self.sums_alone.len()
    }

    pub(super) fn index_count(&self) -> usize {
        self.holders.len()
    }

    /// How many terms hold `index`, the output included.
    pub(super) fn holders(&self, index: Vertex) -> u32 {
        self.holders[index as usize]
    }

    pub(super) fn output(&self) -> &'a [Vertex] {
        self.einsum.terms.get(self.operands())
    }

    /// The tensors that are the results of pairs.
    pub(super) fn results(&self) -> Range<usize> {
        self.operands()..self.legs.len()
    }

    pub(super) fn root(&self) -> usize {
        self.legs.len() - 1
    }

    pub(super) fn pairs(&self) -> &[[usize; 2]] {
        &self.pairs
    }

    /// The two tensors that make `result`.
    pub(super) fn parts(&self, result: usize) -> [usize; 2] {
        self.pairs[result - self.operands()]
    }

    pub(super) fn legs(&self, tensor: usize) -> &[(Vertex, u32)] {
        &self.legs[tensor]
    }

    /// The open indices of `tensor`, sliced ones included.
    pub(super) fn indices(&self, tensor: usize) -> impl Iterator<Item = Vertex> + Clone {
        self.legs[tensor].iter().map(|&(index, _)| index)
    }

    /// The indices of `a` and `b` together, each with how many of their operands hold it.
    fn union(&self, [a, b]: [usize; 2]) -> impl Iterator<Item = (Vertex, u32)> {
        let (mut a, mut b) = (self.legs(a), self.legs(b));
        std::iter::from_fn(move || {
            let heads = [a, b].map(|legs| legs.first().copied().unwrap_or((NONE, 0)));
            let index = Some(heads[0].0.min(heads[1].0)).filter(|&index| index != NONE)?;
            let [in_a, in_b] = heads.map(|(head, _)| head == index);
            (a, b) = (&a[usize::from(in_a)..], &b[usize::from(in_b)..]);
            Some((index, u32::from(in_a) * heads[0].1 + u32::from(in_b) * heads[1].1))
        })
    }

    /// The indices of the step that contracts `pair`.
    pub(super) fn step(&self, pair: [usize; 2]) -> impl Iterator<Item = Vertex> {
        self.union(pair).map(|(index, _)| index)
    }

    /// The legs of the result of `pair`.
    pub(super) fn left_by(&self, pair: [usize; 2]) -> impl Iterator<Item = (Vertex, u32)> {
        self.union(pair).filter(|&(index, count)| count < self.holders(index))
    }

    /// The product of these indices' lengths within one slice.
    pub(super) fn product(&self, indices: impl Iterator<Item = Vertex>) -> f64 {
        indices.map(|index| self.sizes[index as usize]).product()
    }

    /// The logarithm of [`Self::product`], which cannot overflow.
    pub(super) fn bits(&self, indices: impl Iterator<Item = Vertex>) -> f64 {
        indices.map(|index| self.size_bits[index as usize]).sum()
    }

    pub(super) fn cells(&self, tensor: usize) -> f64 {
        self.product(self.indices(tensor))
    }

    /// The cells of the largest result other than the output.
    pub(super) fn largest_intermediate(&self) -> f64 {
        (self.operands()..self.root()).map(|result| self.cells(result)).fold(1.0, f64::max)
    }

    /// Of the step that makes `result`.
    pub(super) fn operations(&self, result: usize) -> f64 {
        self.product(self.step(self.parts(result)))
    }

    /// The logarithm of [`Self::operations`].
    pub(super) fn operation_bits(&self, result: usize) -> f64 {
        self.bits(self.step(self.parts(result)))
    }

    pub(super) fn sliced(&self) -> &[Vertex] {
        &self.sliced
    }

    /// Replaces the indices that are sliced.
    pub(super) fn set_sliced(&mut self, sliced: Vec<Vertex>) {
        for &index in &self.sliced {
            let size = self.einsum.sizes.of(index) as f64;
            (self.sizes[index as usize], self.size_bits[index as usize]) = (size, libm::log2(size));
        }
        for &index in &sliced {
            (self.sizes[index as usize], self.size_bits[index as usize]) = (1.0, 0.0);
        }
        self.sliced = sliced;
    }

    /// Contracts two tensors that are in no pair yet, and returns their result.
    pub(super) fn join(&mut self, pair: [usize; 2], watch: &mut Watch) -> Result<usize> {
        let legs = copied(&Legs::from_iter(self.left_by(pair)))?;
        watch.tick(60 + 6 * legs.len())?;
        self.legs.push(legs);
        self.pairs.push(pair);
        Ok(self.root())
    }

    /// The results of pairs, each after its two tensors.
    pub(super) fn bottom_up(&self) -> Vec<usize> {
        let (mut order, mut stack) = (Vec::new(), vec![self.root()]);
        while let Some(tensor) = stack.pop() {
            if tensor >= self.operands() {
                order.push(tensor);
                stack.extend(self.parts(tensor));
            }
        }
        order.reverse();
        order
    }

    /// Replaces all pairs, and works out the legs again.
    pub(super) fn set_pairs(&mut self, pairs: Vec<[usize; 2]>, watch: &mut Watch) -> Result<()> {
        self.legs.resize(self.operands() + pairs.len(), Legs::new());
        self.pairs = pairs;
        let mut legs = Legs::new();
        for result in self.bottom_up() {
            legs.clear();
            legs.extend(self.left_by(self.parts(result)));
            watch.tick(30 + 4 * legs.len())?;
            self.legs[result] = copied(&legs)?;
        }
        Ok(())
    }
}
