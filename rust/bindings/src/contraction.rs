//! Einsum paths.

use std::time::{Duration, Instant};

use chordwise_core::contraction::{self, Einsum, Memory, Options};
use chordwise_core::graph::States;
use pyo3::prelude::*;

use crate::call::detached;
use crate::errors::to_python;
use crate::lists::Lists;
use crate::triangulation::Triangulation;

/// The steps, and the sliced indices. `terms` are the operands' indices and then the output's.
/// The graph of `order` must number the indices as they do.
#[pyfunction]
#[expect(clippy::too_many_arguments, reason = "they are the Python function's")]
pub fn contraction_path(
    py: Python,
    terms: &Lists,
    sizes: Vec<u64>,
    order: Option<&Triangulation>,
    most_cells: f64,
    may_slice: bool,
    seed: u64,
    restarts: usize,
    seconds: Option<f64>,
    threads: Option<usize>,
) -> PyResult<(Lists, Vec<u32>)> {
    let einsum = Einsum { terms: &terms.0, sizes: &States::new(sizes).map_err(to_python)? };
    let options = Options {
        memory: Memory { cells: most_cells, may_slice },
        // Only cotengra can slice, and it counts multiplications alone.
        counts_additions: !may_slice,
        order: order.map(|order| order.solution.order()),
        seed,
        restarts,
        deadline: seconds.map(|seconds| Instant::now() + Duration::from_secs_f64(seconds)),
        threads,
    };
    let path = detached(py, |watch| contraction::path(einsum, &options, watch))?;
    Ok((Lists(path.steps), path.sliced))
}
