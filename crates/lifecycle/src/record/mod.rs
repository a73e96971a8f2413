//! What is stored for one resource. docs/state.md describes the format.

mod aftermath;
mod contest;
mod denials;
mod envelope;
mod holdings;
mod lineage;
mod links;
mod origin;
mod provenance;
mod standing;
mod states;
mod stored;

pub use self::{
    aftermath::{Silence, TwinWatch},
    contest::{Rival, Verdict, settle},
    denials::{DENIAL_SPACING, Denials},
    holdings::Holdings,
    lineage::{Fingerprint, Outline, Succession},
    links::{Forecast, Link, Links, Source, text},
    origin::{FirstValue, Origin, Role},
    provenance::{Provenance, Trial},
    standing::{CONSISTENCY_GRACE, Standing},
    states::{
        Approval, Completion, Create, Doubt, Location, Object, Record, Repeat, Replacement,
        Resolved,
    },
    stored::{RecordError, Stored},
};
