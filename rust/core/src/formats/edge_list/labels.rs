//! From the labels as they are written to the nodes that they mean.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::formats::scanner::shown;
use crate::graph::{NONE, Vertex};

/// In order of first appearance.
pub enum Labels {
    Numbers(Vec<i64>),
    Text(Vec<String>),
}

impl Labels {
    pub fn count(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Text(labels) => labels.len(),
        }
    }
}

/// 7, 7.0 and 7e0, as numpy and spreadsheets write it; but 007 is a name.
pub fn whole_number(label: &str) -> Option<i64> {
    let digits = label.strip_prefix('-').unwrap_or(label).as_bytes();
    if !matches!(digits, [b'1'..=b'9', ..] | [b'0'] | [b'0', b'.' | b'e' | b'E', ..]) {
        return None;
    }
    let is_exact = |number: &f64| number.fract() == 0.0 && number.abs() < 1e15;
    label.parse().ok().or_else(|| label.parse().ok().filter(is_exact).map(|number| number as i64))
}

/// Renumbers `edges`, whose ends index `written`. Warns of a little text among many numbers.
pub fn resolve(
    written: Vec<String>,
    edges: &mut [[Vertex; 2]],
    warnings: &mut Vec<String>,
) -> Labels {
    let numbers: Vec<_> = written.iter().filter_map(|label| whole_number(label)).collect();
    let Some(odd) = written.iter().find(|label| whole_number(label).is_none()) else {
        return Labels::Numbers(renumber(&numbers, edges));
    };
    if 4 * numbers.len() >= 3 * written.len() {
        warnings.push(format!(
            "most labels are whole numbers, but {} is not, so all are read as text",
            shown(odd)
        ));
    }
    Labels::Text(
        renumber(&Vec::from_iter(written.iter().map(String::as_str)), edges)
            .into_iter()
            .map(Into::into)
            .collect(),
    )
}

fn renumber<T: Copy + Eq + Hash>(meanings: &[T], edges: &mut [[Vertex; 2]]) -> Vec<T> {
    let (mut nodes, mut known, mut renumbered) =
        (Vec::new(), FxHashMap::default(), vec![NONE; meanings.len()]);
    for end in edges.as_flattened_mut() {
        let (new, meaning) = (&mut renumbered[*end as usize], meanings[*end as usize]);
        if *new == NONE {
            *new = *known.entry(meaning).or_insert_with(|| {
                nodes.push(meaning);
                nodes.len() as Vertex - 1
            });
        }
        *end = *new;
    }
    nodes
}
