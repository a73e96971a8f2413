//! The mapping between a manifest's JSON and Terraform values.

mod read;
mod visit;
mod write;

pub use read::{Reader, Source, unknown};
pub use visit::{Holder, Place, first_set, secret_refs, secret_values, visit};
pub use write::{Section, form_to_json, to_json};
