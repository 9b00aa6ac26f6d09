//! Every algorithm in chordwise, with no Python in it.
//!
//! Data flows one way: a [`graph::Graph`] of integer vertices goes into a method
//! ([`eliminate`], [`search`]) that only produces an order, and [`tree`] turns any order into
//! cliques, table size and a junction tree. [`inference`] answers questions about a
//! [`model::Model`] on such an order, and [`propagation`] approximates them on the groups that
//! [`symmetry`] finds.

#![warn(unreachable_pub)]

pub mod bounds;
pub mod contraction;
pub mod cost;
pub mod eliminate;
mod exact;
pub mod formats;
pub mod graph;
pub mod inference;
pub mod model;
pub mod propagation;
pub mod search;
mod support;
pub mod symmetry;
pub mod tree;

pub use support::error::{Error, Result};
pub use support::limits;
pub use support::watch::Watch;
