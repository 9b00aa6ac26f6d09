//! A pairing as the list of steps that numpy and opt_einsum take.

use super::Memory;
use super::network::Network;
use crate::Result;
use crate::graph::Lists;

/// The list of tensors left, as a Fenwick tree of the places vacated.
struct OperandList {
    vacated: Vec<u32>,
    next_place: usize,
    steps: Lists,
}

impl OperandList {
    /// Records a step that takes the tensors at `places`, and returns the place of its result.
    fn step(&mut self, places: &[usize]) -> Result<usize> {
        let position = |&place: &usize| {
            let nodes =
                std::iter::successors(Some(place), |&node| (node > 0).then(|| node & (node - 1)));
            place as u32 - nodes.map(|node| self.vacated[node]).sum::<u32>()
        };
        let mut positions: Vec<_> = places.iter().map(position).collect();
        positions.sort_unstable();
        self.steps.push(&positions)?;
        for mut node in places.iter().map(|place| place + 1) {
            while let Some(count) = self.vacated.get_mut(node) {
                *count += 1;
                node += node & node.wrapping_neg();
            }
        }
        self.next_place += 1;
        Ok(self.next_place - 1)
    }
}

/// Unless indices are sliced, a result beyond `memory` is not formed: its tensors join the next step.
pub(super) fn steps(network: &Network, memory: Memory) -> Result<Lists> {
    let operands = network.operands();
    let mut list = OperandList {
        vacated: vec![0; 3 * operands + 1],
        next_place: operands,
        steps: Lists::default(),
    };
    let is_formed = |tensor: usize| {
        memory.may_slice || tensor == network.root() || network.cells(tensor) <= memory.cells
    };
    let mut places = vec![Vec::new(); network.results().end];
    for (operand, &sums_alone) in network.sums_alone.iter().enumerate() {
        let has_step = (sums_alone || operands == 1) && is_formed(operand);
        places[operand].push(if has_step { list.step(&[operand])? } else { operand });
    }
    for tensor in network.bottom_up() {
        let mut parts = network.parts(tensor).map(|part| std::mem::take(&mut places[part]));
        parts.sort_by_key(Vec::len);
        let [fewer, mut all] = parts;
        all.extend(fewer);
        places[tensor] = if is_formed(tensor) { vec![list.step(&all)?] } else { all };
    }
    Ok(list.steps)
}
