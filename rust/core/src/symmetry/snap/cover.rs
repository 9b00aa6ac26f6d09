//! Dividing points into blocks that each have a centre.

use super::points::{Part, Points, remove_mean};
use crate::graph::Lists;
use crate::{Result, Watch};

/// Calls `visit` on each block of `members`.
///
/// Among many clusters, a cut that parts some can pass through another. The centres of its pieces
/// lie close together, though, so dividing the centres in turn brings most pieces together again.
pub(super) fn cover(
    points: &Points,
    mut members: Vec<u32>,
    watch: &mut Watch,
    mut visit: impl FnMut(&[u32], &mut Watch) -> Result<()>,
) -> Result<()> {
    let (mut pieces, mut centres) = (Lists::default(), Points { values: Vec::new(), ..*points });
    let mut parts = vec![Part::whole(members.len())];
    while let Some(part) = parts.pop() {
        let block = &members[part.span.clone()];
        if block.len() == 1 && !part.was_cut {
            visit(block, watch)?;
            continue;
        }
        match points.centre(block, &[], watch)? {
            None => points.split(&mut members, &part, &mut parts, watch)?,
            Some(_) if !part.was_cut => visit(block, watch)?,
            Some(mut centre) => {
                if points.may_shift {
                    remove_mean(&mut centre);
                }
                centres.values.append(&mut centre);
                pieces.push(block)?;
            }
        }
    }
    let mut order: Vec<_> = (0..pieces.len() as u32).collect();
    parts.extend((!order.is_empty()).then(|| Part::whole(order.len())));
    while let Some(part) = parts.pop() {
        let chosen = &order[part.span.clone()];
        members.clear();
        members.extend(chosen.iter().flat_map(|&piece| pieces.get(piece as usize)));
        if chosen.len() == 1 || points.centre(&members, &[], watch)?.is_some() {
            visit(&members, watch)?;
            continue;
        }
        let pending = parts.len();
        centres.split(&mut order, &part, &mut parts, watch)?;
        if parts.len() == pending {
            for &piece in &order[part.span] {
                visit(pieces.get(piece as usize), watch)?;
            }
        }
    }
    Ok(())
}
