//! `chordwise._native`: converts arguments, releases the GIL and maps errors. No algorithm is here.
//!
//! It imports nothing from the Python package, which hands over what `errors` and `label_rules` need.

mod call;
mod contraction;
mod criterion;
mod edge_list;
mod errors;
mod factor;
mod formats;
mod graph;
mod inference;
mod label_rules;
mod labels;
mod lists;
mod model;
mod propagation;
mod triangulation;

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::contraction::contraction_path;
    #[pymodule_export]
    use crate::edge_list::parse_rows;
    #[pymodule_export]
    use crate::errors::set_error_classes;
    #[pymodule_export]
    use crate::factor::{
        buckets, canonical_form, classify, colour_passing, commutative_classes, degree_of_freedom,
        find_rearrangement, possible_rearrangements, snap,
    };
    #[pymodule_export]
    use crate::formats::{decode, parse_dimacs, parse_evidence, parse_model};
    #[pymodule_export]
    use crate::graph::Graph;
    #[pymodule_export]
    use crate::inference::Engine;
    #[pymodule_export]
    use crate::label_rules::set_label_rules;
    #[pymodule_export]
    use crate::labels::distinct_labels;
    #[pymodule_export]
    use crate::lists::Lists;
    #[pymodule_export]
    use crate::model::Model;
    #[pymodule_export]
    use crate::propagation::propagate;
    #[pymodule_export]
    use crate::triangulation::{Triangulation, check_method, eliminate, triangulate};

    #[pyfunction]
    fn can_allocate(bytes: usize) -> bool {
        chordwise_core::limits::ensure_memory(bytes).is_ok()
    }

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        use chordwise_core::search::Method;
        module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
        module.add("METHODS", Method::NAMED.map(|(name, _)| name))?;
        module.add("MAX_ARGUMENTS", chordwise_core::limits::ARGUMENTS.most)?;
        module.add("MAX_TABLE_CELLS", chordwise_core::limits::TABLE_CELLS.most)?;
        module.add("MAX_VERTICES", chordwise_core::limits::VERTICES.most)
    }
}
