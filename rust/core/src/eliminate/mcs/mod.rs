//! Maximum cardinality search, its minimal variant MCS-M, and the chordality test.

mod unreached;

use unreached::Unreached;

use super::{Problem, Stages, Ties};
use crate::graph::{Graph, Lists, NONE, Vertex};
use crate::support::limits::ensure_memory;
use crate::support::queue::{Key, Queue};
use crate::tree::EliminationTree;
use crate::{Result, Watch};

/// Numbers vertices from last to first, each time one of greatest weight. `raise` lists the
/// unnumbered vertices whose weight grows by one; a numbered vertex has weight [`NONE`].
fn search(
    graph: &Graph,
    stages: &Stages,
    ties: &Ties,
    watch: &mut Watch,
    mut raise: impl FnMut(Vertex, &[u32], &mut Vec<Vertex>) -> usize,
) -> Result<Vec<Vertex>> {
    ensure_memory(48 * graph.vertex_count())?;
    let key = |vertex, weight: u32| {
        u64::from(NONE - 1 - weight) << 32 | u64::from(ties.rank(vertex).unwrap_or(0))
    };
    let mut weights = vec![0; graph.vertex_count()];
    let mut queue = Queue::new(graph.vertex_count());
    let (mut order, mut raised) = (Vec::with_capacity(graph.vertex_count()), Vec::new());
    for stage in (0..stages.members().len()).rev() {
        queue.lower_all(stages.members().get(stage), |vertex, _| {
            key(vertex, weights[vertex as usize])
        });
        while let Some(chosen) = queue.least() {
            queue.remove(chosen);
            order.push(chosen);
            weights[chosen as usize] = NONE;
            raised.clear();
            watch.tick(40 + 4 * raise(chosen, &weights, &mut raised))?;
            queue.lower_all(&raised, |vertex, &key| {
                weights[vertex as usize] += 1;
                if key == u64::ABSENT { key } else { key - (1 << 32) }
            });
        }
    }
    order.reverse();
    Ok(order)
}

/// The weight of a vertex is its number of numbered neighbours.
pub(crate) fn mcs(
    graph: &Graph,
    stages: &Stages,
    ties: &Ties,
    watch: &mut Watch,
) -> Result<Vec<Vertex>> {
    search(graph, stages, ties, watch, |chosen, weights, raised| {
        super::keep(graph.neighbours(chosen), raised, |vertex| weights[vertex as usize] != NONE)
    })
}

/// A vertex also gains weight if a path of lighter, unnumbered vertices leads to it. Without
/// stages the triangulation is minimal (Berry, Blair, Heggernes and Peyton).
///
/// A step looks only at vertices that have weight, so sparse graphs take far less than the O(nm)
/// time of the worst case.
pub(crate) fn mcs_m(problem: &Problem, ties: &Ties, watch: &mut Watch) -> Result<Vec<Vertex>> {
    let graph = problem.graph;
    ensure_memory(64 * graph.vertex_count() + 16 * graph.edge_count())?;
    let mut unreached = Unreached::new(graph);
    // The last vertex whose search met each vertex, and crossed each component.
    let (mut met_by, mut crossed_by) = (vec![NONE; graph.vertex_count()], Vec::new());
    // Met vertices, by the greatest weight on the lightest path to them, their own included.
    let mut by_bottleneck: Vec<Vec<Vertex>> = vec![Vec::new()];
    search(graph, problem.stages, ties, watch, |chosen, weights, raised| {
        let is_open = |vertex: Vertex| weights[vertex as usize] != NONE;
        let (mut level, mut pending, mut work) = (0, 0, 0);
        crossed_by.resize(unreached.component_count(), NONE);
        raised.extend(graph.neighbours(chosen).iter().filter(|&&each| weights[each as usize] == 0));
        let mut next = Some(chosen);
        while let Some(from) = next {
            work += graph.degree(from);
            let mut meet = |vertex: Vertex| {
                if std::mem::replace(&mut met_by[vertex as usize], chosen) == chosen {
                    return;
                }
                let weight = weights[vertex as usize] as usize;
                raised.extend((weight > level).then_some(vertex));
                let bottleneck = level.max(weight);
                if bottleneck >= by_bottleneck.len() {
                    by_bottleneck.resize(bottleneck + 1, Vec::new());
                }
                by_bottleneck[bottleneck].push(vertex);
                pending += 1;
            };
            for &vertex in graph.neighbours(from).iter().filter(|&&vertex| is_open(vertex)) {
                match unreached.component(vertex) {
                    None => meet(vertex),
                    Some(component) => {
                        if std::mem::replace(&mut crossed_by[component], chosen) != chosen {
                            unreached.border(component, is_open).for_each(&mut meet);
                        }
                    }
                }
            }
            while pending > 0 && by_bottleneck[level].is_empty() {
                level += 1;
            }
            next = by_bottleneck[level].pop();
            pending -= usize::from(next.is_some());
        }
        unreached.reach_around(chosen);
        work + std::mem::take(&mut unreached.work)
    })
}

/// A graph is chordal exactly when maximum cardinality search adds no fill.
pub fn is_chordal(graph: &Graph, watch: &mut Watch) -> Result<bool> {
    let stages = Stages::new(graph.vertex_count(), &Lists::default())?;
    let order = mcs(graph, &stages, &Ties::BY_POSITION, watch)?;
    Ok(EliminationTree::new(graph, order, watch)?.filled_edge_count() == graph.edge_count() as u64)
}
