//! Tables, pairs of tables, and colour passing.

use std::borrow::Cow;

use chordwise_core::symmetry::{self, Axes, Buckets, Classes, Method, Table, Tolerance, lifting};
use chordwise_core::{Result, Watch, limits};
use num_bigint::BigUint;
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::call::{Raised, detached};
use crate::errors::to_python;
use crate::lists::Lists;

type Numbers<'py> = Bound<'py, PyArray1<u32>>;
type Floats<'py> = Bound<'py, PyArray1<f64>>;

/// A shape, contiguous 64-bit cells, and whether those are the bits of floats.
#[derive(FromPyObject)]
pub struct Encoded<'py>(Vec<usize>, PyReadonlyArray1<'py, u64>, bool);

impl Encoded<'_> {
    /// The codes, borrowed from the array where possible. Only for use while the GIL is held.
    fn codes(&self) -> PyResult<Cow<'_, [u64]>> {
        let cells = self.1.as_slice()?;
        if self.2 { symmetry::float_codes(cells).map_err(to_python) } else { Ok(cells.into()) }
    }

    /// A copy, which no other thread can write to once the GIL is released.
    fn owned(&self) -> PyResult<Owned> {
        let codes = match self.codes()? {
            Cow::Borrowed(cells) => limits::copied(cells).map_err(to_python)?,
            Cow::Owned(codes) => codes,
        };
        Ok(Owned { shape: self.0.clone(), codes })
    }
}

struct Owned {
    shape: Vec<usize>,
    codes: Vec<u64>,
}

impl Owned {
    fn table(&self) -> Result<Table<'_>> {
        Table::new(&self.shape, &self.codes)
    }
}

fn with_table<T: Send>(
    py: Python,
    table: &Encoded,
    job: impl FnOnce(Table, &mut Watch) -> Result<T> + Send,
) -> PyResult<T> {
    let owned = table.owned()?;
    detached(py, |watch| job(owned.table()?, watch))
}

/// `tolerance` is `rtol` and `up_to_scale`, for tables of floats.
#[pyfunction]
pub fn find_rearrangement(
    py: Python,
    a: Encoded,
    b: Encoded,
    method: &str,
    tolerance: Option<(f64, bool)>,
) -> PyResult<Option<Axes>> {
    /// Up to here the usual case takes milliseconds, and copying would be most of them.
    const BRIEF: usize = 1 << 22;
    let method = method.parse().map_err(to_python)?;
    if method == Method::Auto && tolerance.is_none() && a.1.len()? <= BRIEF {
        let (of_a, of_b) = (a.codes()?, b.codes()?);
        let job = |watch: &mut Watch| {
            symmetry::find_rearrangement_quickly(
                &Table::new(&a.0, &of_a)?,
                &Table::new(&b.0, &of_b)?,
                watch,
            )
        };
        if let Some(answer) = Raised::default().watch(|_| Ok(()), job)? {
            return Ok(answer);
        }
    }
    let (a, b) = (a.owned()?, b.owned()?);
    detached(py, |watch| match tolerance {
        None => symmetry::find_rearrangement(&a.table()?, &b.table()?, method, watch),
        Some((relative, up_to_scale)) => symmetry::find_close_rearrangement(
            &a.table()?,
            &b.table()?,
            method,
            Tolerance { relative, up_to_scale },
            watch,
        ),
    })
}

/// The counts that name each bucket, each bucket's masks, and their intersection.
#[pyfunction]
pub fn possible_rearrangements(
    py: Python,
    a: Encoded,
    b: Encoded,
) -> PyResult<(Lists, Vec<Vec<u64>>, Vec<u64>)> {
    let b = b.owned()?;
    with_table(py, &a, |a, watch| {
        let found = symmetry::possible_rearrangements(&a, &b.table()?, false, watch)?;
        Ok((Lists(found.buckets.counts()?), found.by_bucket, found.intersection))
    })
}

/// The counts that name each bucket, and its rows.
#[pyfunction]
pub fn buckets(py: Python, table: Encoded) -> PyResult<(Lists, Lists)> {
    with_table(py, &table, |table, watch| {
        let buckets = Buckets::new(table.shape, watch)?;
        Ok((Lists(buckets.counts()?), Lists(buckets.rows)))
    })
}

/// The fewest ways to permute equal potentials within a bucket of two or more rows.
#[pyfunction]
pub fn degree_of_freedom(py: Python, table: Encoded) -> PyResult<BigUint> {
    with_table(py, &table, |table, watch| {
        Buckets::new(table.shape, watch)?.degree_of_freedom(&table, watch)
    })
}

/// The transposition that gives the table's canonical form, and the codes of that form.
#[pyfunction]
pub fn canonical_form<'py>(
    py: Python<'py>,
    table: Encoded,
) -> PyResult<(Axes, Bound<'py, PyArray1<u64>>)> {
    let (axes, codes) = with_table(py, &table, |table, watch| {
        let axes = symmetry::canonical_form(table, &vec![0; table.arity()], watch)?.axes;
        table.transposed_cells(&axes, watch).map(|codes| (axes, codes))
    })?;
    Ok((axes, codes.into_pyarray(py)))
}

/// For each axis, the lowest axis that it can be swapped with.
#[pyfunction]
pub fn commutative_classes(py: Python, table: Encoded) -> PyResult<Vec<usize>> {
    with_table(py, &table, symmetry::commutative_classes)
}

/// The class of each of the tables that `cells` holds end to end.
#[pyfunction]
pub fn classify<'py>(py: Python<'py>, shapes: &Lists, cells: Encoded) -> PyResult<Numbers<'py>> {
    let cells = cells.owned()?.codes;
    Ok(detached(py, |watch| Ok(Classes::new(&shapes.0, &cells, watch)?.numbers()))?
        .into_pyarray(py))
}

/// Each table's representative, the logarithms of the scales, and the largest deviation. `graph`
/// is the scopes and the variables' first colours, if the tables are a model's.
#[pyfunction]
pub fn snap<'py>(
    py: Python<'py>,
    shapes: &Lists,
    cells: Encoded,
    tolerance: (f64, bool),
    graph: Option<(PyRef<Lists>, PyReadonlyArray1<u32>)>,
) -> PyResult<(Floats<'py>, Floats<'py>, f64)> {
    let cells: Vec<_> = cells.owned()?.codes.into_iter().map(f64::from_bits).collect();
    let tolerance = Tolerance { relative: tolerance.0, up_to_scale: tolerance.1 };
    let graph = graph.as_ref().map(|(scopes, initial)| (&scopes.0, initial.as_array().to_vec()));
    let snapped = detached(py, |watch| match graph {
        None => symmetry::snap(&shapes.0, &cells, tolerance, watch),
        Some((scopes, initial)) => {
            symmetry::snap_model(scopes, &shapes.0, &cells, &initial, tolerance, watch)
        }
    })?;
    Ok((snapped.cells.into_pyarray(py), snapped.log_scales.into_pyarray(py), snapped.deviation))
}

/// The group of each variable and of each factor, and the position of each axis.
#[pyfunction]
pub fn colour_passing<'py>(
    py: Python<'py>,
    scopes: &Lists,
    shapes: &Lists,
    cells: Encoded,
    initial: PyReadonlyArray1<u32>,
) -> PyResult<(Numbers<'py>, Numbers<'py>, Numbers<'py>)> {
    let (cells, initial) = (cells.owned()?.codes, initial.as_array().to_vec());
    let found = detached(py, |watch| {
        lifting::colour_passing(
            &scopes.0,
            &Classes::new(&shapes.0, &cells, watch)?,
            &initial,
            watch,
        )
    })?;
    Ok((
        found.variables.into_pyarray(py),
        found.factors.into_pyarray(py),
        found.positions.into_pyarray(py),
    ))
}
