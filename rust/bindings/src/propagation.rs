//! Belief propagation.

use chordwise_core::propagation::{self, Options};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::call::detached;
use crate::model::{Model, states_from};

/// The state after the last round, as a dictionary.
#[derive(IntoPyObject)]
pub struct Outcome<'py> {
    probabilities: Bound<'py, PyArray1<f64>>,
    log_evidence: f64,
    converged: bool,
    iterations: u64,
    groups: (usize, usize),
    deviation: f64,
}

/// Runs belief propagation. The options are not checked here.
#[pyfunction]
pub fn propagate<'py>(
    model: &Model,
    evidence: PyReadonlyArray1<'py, i64>,
    iterations: u64,
    tolerance: f64,
    damping: Option<f64>,
    lifted: bool,
    rtol: f64,
) -> PyResult<Outcome<'py>> {
    let (py, evidence) = (evidence.py(), states_from(&evidence));
    let options = Options { iterations, tolerance, damping, lifted, table_tolerance: rtol };
    let found = detached(py, |watch| propagation::propagate(&model.0, &evidence, &options, watch))?;
    Ok(Outcome {
        probabilities: found.marginals.into_pyarray(py),
        log_evidence: found.log_evidence,
        converged: found.converged,
        iterations: found.iterations,
        groups: found.groups.into(),
        deviation: found.deviation,
    })
}
