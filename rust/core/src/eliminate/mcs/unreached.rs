//! The components of the vertices that MCS-M has not yet given any weight.
//!
//! Such vertices pass every path on, so a search can cross a whole component at once instead of
//! flooding it at each step. Components only ever split. To find the pieces, searches from all
//! sides take turns until at most one is left, so the largest piece is never walked.

use std::collections::VecDeque;

use crate::graph::{Graph, NONE, Vertex};
use crate::support::union_find::{Node, find};

pub(super) struct Unreached<'a> {
    graph: &'a Graph,
    /// [`NONE`] for a vertex that has been reached.
    components: Vec<u32>,
    /// For each component, its edges to reached vertices, its own end first. Some may be stale.
    borders: Vec<Vec<[Vertex; 2]>>,
    /// During a split, the probe that found each vertex.
    finders: Vec<u32>,
    /// Work done since the caller last took it.
    pub work: usize,
}

/// A breadth-first search from one side of the vertices that were taken out.
struct Probe {
    found: Vec<Vertex>,
    next: usize,
}

impl<'a> Unreached<'a> {
    pub(super) fn new(graph: &'a Graph) -> Self {
        let count = graph.vertex_count();
        let mut unreached = Self {
            graph,
            components: vec![NONE; count],
            borders: Vec::new(),
            finders: vec![NONE; count],
            work: 0,
        };
        for first in graph.vertices() {
            if unreached.components[first as usize] == NONE {
                unreached.flood(first);
            }
        }
        unreached
    }

    fn flood(&mut self, first: Vertex) {
        let (component, mut stack) = (self.borders.len() as u32, vec![first]);
        self.borders.push(Vec::new());
        self.components[first as usize] = component;
        while let Some(vertex) = stack.pop() {
            let is_new = |other: &&Vertex| {
                std::mem::replace(&mut self.components[**other as usize], component) == NONE
            };
            stack.extend(self.graph.neighbours(vertex).iter().filter(is_new));
        }
    }

    pub(super) fn component(&self, vertex: Vertex) -> Option<usize> {
        Some(self.components[vertex as usize])
            .filter(|&each| each != NONE)
            .map(|each| each as usize)
    }

    pub(super) fn component_count(&self) -> usize {
        self.borders.len()
    }

    /// The reached vertices next to `component` that are still open, some more than once.
    pub(super) fn border(
        &mut self,
        component: usize,
        is_open: impl Fn(Vertex) -> bool,
    ) -> impl Iterator<Item = Vertex> {
        let border = &mut self.borders[component];
        self.work += border.len();
        border.retain(|&[own, other]| {
            self.components[own as usize] == component as u32 && is_open(other)
        });
        border.iter().map(|&[_, other]| other)
    }

    /// Takes out `chosen` and its neighbours.
    pub(super) fn reach_around(&mut self, chosen: Vertex) {
        let around = self.graph.neighbours(chosen).iter().chain([&chosen]).copied();
        let reached = Vec::from_iter(around.filter(|&vertex| {
            std::mem::replace(&mut self.components[vertex as usize], NONE) != NONE
        }));
        let mut sides = Vec::new();
        for vertex in reached {
            self.work += self.graph.degree(vertex);
            for &side in self.graph.neighbours(vertex) {
                if let Some(component) = self.component(side) {
                    self.borders[component].push([side, vertex]);
                    sides.push((component, side));
                }
            }
        }
        sides.sort_unstable();
        sides.dedup();
        for sides in sides.chunk_by(|a, b| a.0 == b.0).filter(|sides| sides.len() > 1) {
            self.split(
                sides.iter().map(|&(_, side)| Probe { found: vec![side], next: 0 }).collect(),
            );
        }
    }

    /// Gives new numbers to the pieces that `probes` start in, but for one that is still growing.
    fn split(&mut self, mut probes: Vec<Probe>) {
        (0..)
            .zip(&probes)
            .for_each(|(number, probe)| self.finders[probe.found[0] as usize] = number);
        // Probes that have met form a piece. Its root counts those of them that are still running.
        let mut links = Vec::from_iter((0..probes.len()).map(Node::new));
        let (mut running_in, mut growing) = (vec![1; probes.len()], probes.len());
        let mut turns = VecDeque::from_iter(0..probes.len());
        while let Some(number) = turns.pop_front().filter(|_| growing > 1) {
            let (probe, piece) = (&mut probes[number], find(&mut links, Node::new(number)));
            let neighbours = self.graph.neighbours(probe.found[probe.next]);
            self.work += 4 + neighbours.len();
            for &other in
                neighbours.iter().filter(|&&other| self.components[other as usize] != NONE)
            {
                let finder = self.finders[other as usize];
                if finder == NONE {
                    self.finders[other as usize] = number as u32;
                    probe.found.push(other);
                } else if finder as usize != number {
                    let met = find(&mut links, Node::new(finder as usize));
                    if met != piece {
                        links[met.index()] = piece;
                        running_in[piece.index()] += running_in[met.index()];
                        growing -= 1;
                    }
                }
            }
            probe.next += 1;
            if probe.next < probe.found.len() {
                turns.push_back(number);
            } else {
                running_in[piece.index()] -= 1;
                growing -= usize::from(running_in[piece.index()] == 0);
            }
        }

        let mut numbers = vec![None; probes.len()];
        for (number, probe) in probes.iter().enumerate() {
            probe.found.iter().for_each(|&vertex| self.finders[vertex as usize] = NONE);
            let piece = find(&mut links, Node::new(number)).index();
            if running_in[piece] == 0 {
                let component = *numbers[piece].get_or_insert_with(|| {
                    self.borders.push(Vec::new());
                    self.borders.len() - 1
                });
                probe.found.iter().for_each(|&vertex| self.move_to(component, vertex));
            }
        }
    }

    fn move_to(&mut self, component: usize, vertex: Vertex) {
        self.components[vertex as usize] = component as u32;
        let neighbours = self.graph.neighbours(vertex).iter();
        let reached = neighbours.filter(|&&other| self.components[other as usize] == NONE);
        self.borders[component].extend(reached.map(|&other| [vertex, other]));
    }
}
