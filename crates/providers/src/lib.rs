//! Everything specific to AWS, Azure or Google: definitions, ProviderConfig formats and hooks.
//!
//! This crate is internal to jetbridge: the stable surface is what the `jetbridge` crate re-exports.

mod aws;
mod azure;
mod definitions;
mod formats;
mod generic;
mod spec;

pub use definitions::{definition_files, definition_names, migrate_bundle, parse_definition};
pub use formats::{config_format, config_format_names, hooks};
