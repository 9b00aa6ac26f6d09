//! Some tensors of a network, as an einsum of their own.

use super::Einsum;
use super::network::Network;
use super::plan::Plan;
use crate::graph::{Lists, NONE, States, Vertex};
use crate::{Result, Watch};

pub(super) struct Subnetwork {
    /// In the whole network: each of its operands, and each of its indices.
    tensors: Vec<usize>,
    indices: Vec<Vertex>,
    terms: Lists,
    sizes: States,
}

impl Subnetwork {
    pub(super) fn new(network: &Network, tensors: Vec<usize>, output: &[Vertex]) -> Result<Self> {
        let (mut numbers, mut indices) = (vec![NONE; network.index_count()], Vec::new());
        let mut number = |index: Vertex| {
            if numbers[index as usize] == NONE {
                numbers[index as usize] = indices.len() as Vertex;
                indices.push(index);
            }
            numbers[index as usize]
        };
        let mut terms = Lists::default();
        for &tensor in &tensors {
            terms.push(&Vec::from_iter(network.indices(tensor).map(&mut number)))?;
        }
        terms.push(&Vec::from_iter(output.iter().copied().map(number)))?;
        Ok(Self { sizes: network.einsum.sizes.select(&indices)?, tensors, indices, terms })
    }

    pub(super) fn einsum(&self) -> Einsum<'_> {
        Einsum { terms: &self.terms, sizes: &self.sizes }
    }

    /// Completes `network` by a plan for these tensors, which must be all that it has left.
    pub(super) fn expand(
        &self,
        plan: &Plan,
        network: &mut Network,
        watch: &mut Watch,
    ) -> Result<()> {
        let (operands, first_result) = (self.tensors.len(), network.results().end);
        let tensor = |part: usize| {
            self.tensors.get(part).copied().unwrap_or_else(|| first_result + part - operands)
        };
        let added = plan.pairs.iter().map(|pair| pair.map(tensor));
        network.set_sliced(plan.sliced.iter().map(|&index| self.indices[index as usize]).collect());
        network.set_pairs(network.pairs().iter().copied().chain(added).collect(), watch)
    }
}
