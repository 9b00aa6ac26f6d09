//! Lower bounds on what any order can achieve.

use num_bigint::BigUint;

use super::{Candidate, Objective};
use crate::eliminate::queue::Queue;
use crate::graph::{Graph, Product, States};
use crate::{Result, Watch};

/// Every triangulation has a clique of at least this many vertices: the degeneracy plus one.
pub fn largest_clique(graph: &Graph, watch: &mut Watch) -> Result<usize> {
    let mut queue = Queue::new(graph.vertex_count());
    graph.vertices().for_each(|vertex| queue.set(vertex, graph.degree(vertex) as u64));
    let mut bound = 0;
    while let Some(vertex) = queue.least() {
        watch.tick(40 + 8 * graph.degree(vertex))?;
        bound = bound.max(*queue.key(vertex) as usize + 1);
        queue.remove(vertex);
        for &neighbour in graph.neighbours(vertex) {
            if *queue.key(neighbour) != u64::MAX {
                queue.set(neighbour, queue.key(neighbour) - 1);
            }
        }
    }
    Ok(bound)
}

/// Every triangulation has at least this many table cells.
pub fn table_size(graph: &Graph, states: &States, watch: &mut Watch) -> Result<BigUint> {
    let mut counts = states.counts().to_vec();
    counts.sort_unstable();
    let mut table = Product::default();
    counts[..largest_clique(graph, watch)?].iter().for_each(|&count| table.multiply(count));
    Ok(if counts.is_empty() { BigUint::ZERO } else { table.value() })
}

/// A bound on the total table size, or on the size of the largest clique, given one order's result.
pub fn lower_bound(
    graph: &Graph,
    states: &States,
    found: &Candidate,
    objective: Objective,
    watch: &mut Watch,
) -> Result<BigUint> {
    let adds_no_fill = found.tree.filled_edge_count() == graph.edge_count() as u64;
    match objective {
        Objective::Width if adds_no_fill => Ok(found.largest_clique.into()),
        Objective::Width => largest_clique(graph, watch).map(Into::into),
        // An edge to a one-state vertex can merge two tables for free; no other edge ever helps.
        Objective::TableSize if adds_no_fill && !states.counts().contains(&1) => {
            Ok(found.sizes.total.clone())
        }
        Objective::TableSize => table_size(graph, states, watch),
    }
}
