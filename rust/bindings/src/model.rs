//! A model's numbers, as floats.

use std::sync::Arc;

use chordwise_core::graph::{States, Vertex};
use chordwise_core::{limits, model};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::call::{detached, poll_signals};
use crate::errors::{input_error, to_python};
use crate::lists::Lists;

type Floats<'py> = Bound<'py, PyArray1<f64>>;

/// A product of factors over variables numbered from zero.
#[pyclass(frozen, module = "chordwise._native")]
pub struct Model(pub Arc<model::Model>);

/// States as the core has them. Python marks an unobserved variable with -1.
pub fn states_from(states: &PyReadonlyArray1<i64>) -> Vec<u32> {
    states
        .as_array()
        .iter()
        .map(|&state| u32::try_from(state).unwrap_or(model::UNOBSERVED))
        .collect()
}

/// Copies with the GIL held, so that no other thread writes meanwhile.
fn interruptible_copy(py: Python, cells: &[f64]) -> PyResult<Vec<f64>> {
    const PIECE: usize = 1 << 18;
    let mut copy = Vec::new();
    limits::reserve(&mut copy, cells.len()).map_err(to_python)?;
    for piece in cells.chunks(PIECE) {
        py.check_signals()?;
        copy.extend_from_slice(piece);
    }
    Ok(copy)
}

#[pymethods]
impl Model {
    #[new]
    fn new(
        py: Python,
        counts: PyReadonlyArray1<i64>,
        scopes: &Lists,
        cells: PyReadonlyArray1<f64>,
    ) -> PyResult<Self> {
        let counts = counts
            .as_array()
            .iter()
            .map(|&count| limits::TABLE_CELLS.check(count as usize).map(|count| count as u64))
            .collect::<Result<_, _>>()
            .map_err(to_python)?;
        let cells = interruptible_copy(py, cells.as_slice()?)?;
        detached(py, |watch| {
            model::Model::new(States::new(counts)?, scopes.0.clone(), cells, watch)
        })
        .map(Arc::new)
        .map(Self)
    }

    /// The scopes and the cells of the model over the unobserved variables.
    fn given<'py>(
        &self,
        py: Python<'py>,
        evidence: PyReadonlyArray1<i64>,
    ) -> PyResult<(Lists, Floats<'py>)> {
        let evidence = states_from(&evidence);
        let small = detached(py, |watch| model::given(&self.0, &evidence, watch))?;
        Ok((Lists(small.scopes().clone()), PyArray1::from_slice(py, small.cells())))
    }

    /// A new array for each of `variables`, all by default, from their marginals end to end.
    fn split<'py>(
        &self,
        marginals: PyReadonlyArray1<'py, f64>,
        variables: Option<Vec<Vertex>>,
    ) -> PyResult<Vec<Floats<'py>>> {
        let (py, mut rest, counts) =
            (marginals.py(), marginals.as_slice()?, self.0.states().counts());
        let variables = variables.unwrap_or_else(|| (0..counts.len() as Vertex).collect());
        let next = |(index, variable): (usize, Vertex)| {
            poll_signals(py, index)?;
            let own =
                counts.get(variable as usize).and_then(|&count| rest.split_off(..count as usize));
            own.map(|own| PyArray1::from_slice(py, own))
                .ok_or_else(|| input_error("the marginals do not fit the model".into()))
        };
        variables.into_iter().enumerate().map(next).collect()
    }
}
