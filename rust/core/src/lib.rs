//! Every algorithm in chordwise, with no Python in it.
//!
//! Data flows one way: a [`graph::Graph`] of integer vertices goes into a method
//! ([`eliminate`], [`search`]) that only produces an order, and [`tree`] turns any order into
//! cliques, table size and a junction tree.

mod bits;
pub mod contraction;
pub mod eliminate;
mod error;
pub mod factor;
pub mod formats;
pub mod graph;
pub mod limits;
mod random;
pub mod search;
#[cfg(test)]
mod testing;
pub mod tree;
mod watch;

pub use error::{Error, Result};
pub use watch::Watch;
