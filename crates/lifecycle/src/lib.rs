//! What to do for one managed resource, and in which order.
//!
//! ```text
//! inputs ─▶ observe ─▶ compare ─▶ decide ─▶ execute ─▶ Outcome ──report──▶ status, events, measures
//!              ▲                     ▲
//!        `locate` ends         `preview` ends
//! ```
//!
//! A pass does no I/O of its own: it asks a [`World`]. Its future may be dropped at any point, as
//! in a crash, since all that a later pass needs is in the [`Record`] and on the resource.
//!
//! This crate is internal to jetbridge: the stable surface is what the `jetbridge` crate re-exports.

mod address;
mod approval;
mod baseline;
mod compare;
mod connection;
mod decide;
mod dependant;
mod dependants;
mod desired;
mod drift;
mod excerpt;
mod execute;
mod halt;
mod ignored;
mod immaterial;
mod inputs;
mod ledger;
mod naming;
mod observe;
mod offer;
mod origin;
mod outcome;
mod pass;
mod plan;
mod policy;
mod preview;
mod probation;
mod reconcile;
mod record;
mod redact;
mod report;
mod resolution;
mod resource;
mod resume;
mod status;
mod succession;
mod tag_map;
mod tags;
mod tenancy;
mod unsent;
mod world;
mod write_only;

pub use address::traces;
pub use baseline::Baseline;
pub use dependant::{Dependant, Dependants, Effect, Reason};
pub use halt::{Failure, Halt, Lag, Problem, Step};
pub use immaterial::field_at;
pub use inputs::{is_applier, offer, reference_value, target_queries};
pub use outcome::{Absence, Awaited, End, Hold, Manager, Obstacle, Outcome};
pub use pass::{AdoptionPolicy, Options, Subject};
pub use plan::{Action, FieldChange, Plan, Shown};
pub use preview::{Preview, Successor, locate, preview};
pub use reconcile::{check, reconcile};
pub use record::{Provenance, Record, RecordError, Trial};
pub use redact::{Sentence, redact};
pub use report::{Event, Measures, Next, Report, report};
pub use resource::{ConfigRef, FINALIZER, Resource, annotation};
pub use status::{condition, set_condition};
pub use tags::{OWN as OWN_TAGS, foreign as with_foreign_tags};
pub use world::{
    Applier, Apply, ApplyReply, Cluster, Connected, Currency, Details, Fault, Fence, Found, Plugin,
    Reads, Store, Target, TargetQuery, World, Writer,
};
