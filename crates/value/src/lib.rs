//! Terraform's value system: types, values, schemas, both wire codecs, the proposed state and diffs.
//!
//! Nothing here does I/O. This crate is internal to jetbridge: the stable surface is what the
//! `jetbridge` crate re-exports.

#[cfg(feature = "arbitrary")]
pub mod arbitrary;
mod diff;
mod error;
mod exchange;
pub mod json;
pub mod msgpack;
mod number;
mod path;
mod propose;
mod schema;
mod types;
mod value;

pub use diff::{Change, diff};
pub use error::ValueError;
pub use exchange::{Applied, Diagnostic, Instance, Planned};
pub use number::Number;
pub use path::{Path, Step};
pub use propose::proposed_state;
pub use schema::{
    Block, Capabilities, Field, Nested, Nesting, PluginSchema, ResourceSchema, Shape,
};
pub use types::Type;
pub use value::{Refinements, Value};

/// How deep a decoded value may nest. Keeps hostile input from overflowing the stack.
pub const MAX_DEPTH: usize = 100;
