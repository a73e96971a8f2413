//! The Kubernetes client and the state store, for the controller and for the commands that only read.
//!
//! This crate is internal to jetbridge: the stable surface is what the `jetbridge` crate re-exports.

pub mod api;
mod inspect;
pub mod store;
pub mod trim;

pub use inspect::{Inspector, KindAddress};
