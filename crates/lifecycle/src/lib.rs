//! What to do next for one managed resource, given what is known.
//!
//! ```text
//! Known ──step──▶ Effect ──(a driver carries it out)──▶ Outcome ──Known::learn──▶ Known …
//! ```
//!
//! [`step`] is pure. A pass begins knowing only the resource and ends with [`Effect::Finish`]. It may
//! be cut off after any effect: all that a later pass needs is in the [`Record`] and the resource.
//!
//! This crate is internal to jetbridge: the stable surface is what the `jetbridge` crate re-exports.

mod connection;
mod effect;
mod immaterial;
mod pass;
mod plan;
mod policy;
mod record;
mod redact;
mod resource;
mod status;

pub use effect::{
    Answer, Effect, Event, Fault, Next, Outcome, Report, Site, Target, TargetQuery, Writer,
};
pub use immaterial::field_at;
pub use pass::{
    Baseline, Known, OWN_TAGS, Options, Preview, Previewing, baseline, preview, reference_value,
    step,
};
pub use plan::{Action, FieldChange, Plan, Shown};
pub use record::{Record, RecordError};
pub use redact::redact;
pub use resource::{ConfigRef, FINALIZER, Resource, annotation};
pub use status::{condition, set_condition};
