//! Exact inference.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use chordwise_core::graph::Vertex;
use chordwise_core::inference::{self, Evidence, Precision, Resources, Schedule};
use chordwise_core::{Error, Watch};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::call::Raised;
use crate::errors::{input_error, to_python};
use crate::model::{Model, states_from};

type Array<'py, T> = Bound<'py, PyArray1<T>>;

/// What a call may use, and whom it tells.
#[derive(FromPyObject)]
pub struct Settings {
    memory: Option<usize>,
    default_memory: Py<PyAny>,
    threads: Option<usize>,
    progress: Option<Py<PyAny>>,
}

/// One case's evidence.
#[derive(FromPyObject)]
pub struct Case<'py> {
    states: PyReadonlyArray1<'py, i64>,
    weighted: Vec<Vertex>,
    weights: Vec<f64>,
}

impl From<Case<'_>> for Evidence {
    fn from(case: Case) -> Self {
        Self { states: states_from(&case.states), weighted: case.weighted, weights: case.weights }
    }
}

/// A question by the name of its kind. No `variables` means all.
#[derive(FromPyObject)]
pub struct Question {
    kind: String,
    variables: Option<Vec<Vertex>>,
    draws: usize,
    seed: u64,
}

/// A schedule as plain data, for another process.
#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
pub struct PlainSchedule {
    order: Vec<Vertex>,
    pairs: Vec<[u32; 2]>,
    conditioned: Vec<Vertex>,
    precision: u8,
}

/// The figures of a plan.
#[derive(IntoPyObject)]
pub struct Outline {
    variables: usize,
    width: usize,
    table_cells: u64,
    largest_table: u64,
    operations: u64,
    memory: u64,
    conditioned: Vec<Vertex>,
    cases: u64,
}

/// Answers questions about one model.
#[pyclass(frozen, module = "chordwise._native")]
pub struct Engine {
    core: inference::Engine,
    variable_count: usize,
    /// The variables' labels, for messages.
    labels: Py<PyAny>,
}

impl Settings {
    /// Runs `job` without the GIL. `spread` takes a schedule and its number of parts, and returns
    /// what [`Engine::run_part`] gives for each.
    fn run<T: Send>(
        &self,
        py: Python,
        labels: &Py<PyAny>,
        spread: Option<Py<PyAny>>,
        job: impl FnOnce(&Resources, &mut Watch) -> chordwise_core::Result<T> + Send,
    ) -> PyResult<T> {
        let (raised, done) = (&Raised::default(), &Mutex::new(0.0));
        let default_memory =
            &|| raised.catch(Python::attach(|py| self.default_memory.call0(py)?.extract(py)));
        let spread = spread.as_ref().map(|spread| {
            move |schedule: &Schedule, parts: usize| {
                let Schedule { order, pairs, conditioned, precision } = schedule.clone();
                let precision = precision.level();
                let arguments = (PlainSchedule { order, pairs, conditioned, precision }, parts);
                let tallies: Vec<Option<PyBackedBytes>> =
                    raised.catch(Python::attach(|py| spread.call1(py, arguments)?.extract(py)))?;
                tallies
                    .into_iter()
                    .map(|bytes| Ok(bytes.ok_or(Error::OutOfRange)?.to_vec()))
                    .collect()
            }
        });
        let resources = &Resources {
            memory: self.memory.map_or_else(OnceLock::new, OnceLock::from),
            default_memory,
            threads: self.threads,
            spread: spread.as_ref().map(|spread| spread as _),
            progress: done,
        };
        let report = |py: Python| {
            // Rounding must not announce the end before it has come.
            let share = done.lock().unwrap_or_else(PoisonError::into_inner).min(1f64.next_down());
            self.progress.iter().try_for_each(|progress| progress.call1(py, (share,)).map(drop))
        };
        let job = |watch: &mut Watch| {
            job(resources, watch).or_else(|error| Err(raised.catch(with_labels(error, labels))?))
        };
        py.detach(|| raised.watch(report, job))
    }
}

/// Names the variables that a refusal blames.
fn with_labels(error: Error, labels: &Py<PyAny>) -> PyResult<Error> {
    let Error::Intractable { culprits, is_conditioned, .. } = &error else { return Ok(error) };
    let names = Python::attach(|py| {
        let name = |&variable: &Vertex| Ok(labels.bind(py).get_item(variable)?.repr()?.to_string());
        culprits.iter().map(name).collect::<PyResult<Vec<_>>>()
    })?;
    Ok(Error::TooLarge(format!(
        "{error}{}, and the limit is {:.0e}; the variables most to blame are {}; for an approximate \
         answer, use belief_propagation or chordwise infer --approximate",
        if *is_conditioned { " in the memory allowed" } else { "" },
        inference::MOST_OPERATIONS,
        names.join(", ")
    )))
}

impl Engine {
    fn question(
        &self,
        Question { kind, variables, draws, seed }: Question,
    ) -> PyResult<inference::Question> {
        let variables =
            || variables.unwrap_or_else(|| (0..self.variable_count as Vertex).collect());
        Ok(match kind.as_str() {
            "sum" => inference::Question::Sum,
            "marginals" => inference::Question::Marginals(variables()),
            "joint" => inference::Question::Joint(variables()),
            "most_probable" => inference::Question::MostProbable(variables()),
            "samples" => inference::Question::Samples { count: draws, seed },
            _ => return Err(input_error(format!("no question is called {kind:?}"))),
        })
    }
}

#[pymethods]
impl Engine {
    /// With `settings`, it plans ahead for many cases.
    #[new]
    fn new(
        py: Python,
        model: &Model,
        labels: Py<PyAny>,
        settings: Option<Settings>,
    ) -> PyResult<Self> {
        let (model, variable_count) = (Arc::clone(&model.0), model.0.variable_count());
        let core = match settings {
            Some(settings) => settings.run(py, &labels, None, |resources, watch| {
                inference::Engine::prepared(model, resources, watch)
            })?,
            None => inference::Engine::new(model).map_err(to_python)?,
        };
        Ok(Self { core, variable_count, labels })
    }

    /// The log probability of the evidence if it came with the answer, probabilities, and states.
    fn answer<'py>(
        &self,
        py: Python<'py>,
        case: Case,
        question: Question,
        settings: Settings,
        spread: Option<Py<PyAny>>,
    ) -> PyResult<(Option<f64>, Array<'py, f64>, Array<'py, u32>)> {
        let (evidence, question) = (case.into(), self.question(question)?);
        let answer = settings.run(py, &self.labels, spread, |resources, watch| {
            self.core.answer(&evidence, &question, resources, watch)
        })?;
        Ok((
            answer.log_evidence,
            answer.probabilities.into_pyarray(py),
            answer.states.into_pyarray(py),
        ))
    }

    /// The tally of one part of the cases, or None if floats cannot hold its tables.
    fn run_part(
        &self,
        py: Python,
        case: Case,
        question: Question,
        settings: Settings,
        schedule: PlainSchedule,
        part: usize,
    ) -> PyResult<Option<Vec<u8>>> {
        let (evidence, question) = (case.into(), self.question(question)?);
        let PlainSchedule { order, pairs, conditioned, precision } = schedule;
        let schedule = Schedule { order, pairs, conditioned, precision: Precision::new(precision) };
        settings.run(py, &self.labels, None, |resources, watch| {
            match self.core.run_part(&evidence, &question, (schedule, part), resources, watch) {
                Err(Error::OutOfRange) => Ok(None),
                outcome => outcome.map(Some),
            }
        })
    }

    fn outline(
        &self,
        py: Python,
        case: Case,
        question: Question,
        settings: Settings,
    ) -> PyResult<Outline> {
        let (evidence, question) = (case.into(), self.question(question)?);
        let found = settings.run(py, &self.labels, None, |resources, watch| {
            self.core.outline(&evidence, &question, resources, watch)
        })?;
        Ok(Outline {
            variables: found.variables,
            width: found.width,
            table_cells: found.table_cells as u64,
            largest_table: found.largest_table as u64,
            operations: found.operations as u64,
            memory: found.bytes as u64,
            conditioned: found.conditioned,
            cases: found.cases as u64,
        })
    }

    /// Each row's log probability, and for each variable asked about its marginals or its state, row after row.
    fn answer_rows<'py>(
        &self,
        py: Python<'py>,
        columns: Vec<(Vertex, PyReadonlyArray1<i64>)>,
        count: usize,
        question: Question,
        settings: Settings,
    ) -> PyResult<(Array<'py, f64>, Vec<Array<'py, f64>>)> {
        let columns: Vec<_> =
            columns.iter().map(|(variable, states)| (*variable, states_from(states))).collect();
        let question = self.question(question)?;
        let answers = settings.run(py, &self.labels, None, |resources, watch| {
            self.core.answer_rows(&columns, count, &question, resources, watch)
        })?;
        let tables = answers.tables.into_iter().map(|table| table.into_pyarray(py)).collect();
        Ok((answers.log_evidence.into_pyarray(py), tables))
    }
}
