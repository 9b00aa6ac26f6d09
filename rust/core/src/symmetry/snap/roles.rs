//! Snapping a model's tables, with the graph's help.
//!
//! If noise exceeds a table's asymmetry, its potentials cannot tell which argument is which. The
//! graph often can. Colour passing on constant tables gives each variable a role, and variables of
//! different roles could never share a group. So nothing is lost by matching only axes of one role.

use super::{Snapped, snap, snap_coloured};
use crate::graph::Lists;
use crate::support::limits;
use crate::symmetry::classes::each_table;
use crate::symmetry::lifting::colour_passing;
use crate::symmetry::{Classes, Tolerance};
use crate::{Result, Watch};

/// [`snap`] for the factors of `scopes`, ahead of colour passing from the `initial` colours.
pub fn snap_model(
    scopes: &Lists,
    shapes: &Lists,
    cells: &[f64],
    initial: &[u32],
    tolerance: Tolerance,
    watch: &mut Watch,
) -> Result<Snapped> {
    if tolerance.relative == 0.0 {
        return snap(shapes, cells, tolerance, watch);
    }
    // Each factor's table is taken to be its label in every cell.
    let roles = |labels: &[u32], watch: &mut Watch| -> Result<Vec<u32>> {
        let mut constants = Vec::new();
        limits::reserve(&mut constants, cells.len())?;
        for (parts, &label) in each_table(shapes, bytemuck::cast_slice(cells)).zip(labels) {
            constants.resize(constants.len() + parts?.1.len(), u64::from(label));
        }
        let classes = Classes::new(shapes, &constants, watch)?;
        let variables = colour_passing(scopes, &classes, initial, watch)?.variables;
        Ok(scopes.items().iter().map(|&variable| variables[variable as usize]).collect())
    };
    let by_graph = roles(&vec![0; shapes.len()], watch)?;
    let snapped = snap_coloured(shapes, &by_graph, cells, tolerance, watch)?;
    // Which tables are close is now known, and that can tell more variables apart.
    let labels = Classes::new(shapes, bytemuck::cast_slice(&snapped.cells), watch)?.numbers();
    let by_tables = roles(&labels, watch)?;
    if by_tables == by_graph {
        return Ok(snapped);
    }
    snap_coloured(shapes, &by_tables, cells, tolerance, watch)
}
