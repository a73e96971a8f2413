//! Everything specific to AWS, Azure or Google: definitions, ProviderConfig formats and hooks.
//!
//! This crate is internal to jetbridge: the stable surface is what the `jetbridge` crate re-exports.

mod aws;
mod azure;
mod formats;
mod generic;
mod spec;

pub use formats::{config_format, hooks};
