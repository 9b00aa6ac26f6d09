//! Exchangeable factors: tables that are equal once their arguments are permuted.

mod buckets;
mod canonical;
mod classes;
mod deft;
pub mod lifting;
mod pair;
mod refine;
mod snap;
mod table;
#[cfg(test)]
mod tests;
mod tolerant;

pub use buckets::Buckets;
pub use canonical::{Canonical, canonical_form, commutative_classes};
pub use classes::Classes;
pub use deft::{Rearrangements, possible_rearrangements};
pub use pair::{Method, find_rearrangement, find_rearrangement_quickly};
pub use snap::{Snapped, snap, snap_model};
pub use table::{Axes, Table, float_codes};
pub use tolerant::{Tolerance, find_close_rearrangement};
