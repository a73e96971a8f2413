//! What lets a poll stop after one read.
//!
//! A pass is a function of the resource, the record, what it reads from the cluster and what the
//! cloud says. If a pass left all at rest and none of these has changed, another would do nothing.

use jetbridge_model::Kind;
use jetbridge_value::{Instance, json};

use crate::{
    record::{Record, Standing, Stored},
    resource::Resource,
};

/// The object as a pass at rest last read it. It can call for a full pass, and for nothing else.
#[derive(Clone)]
pub struct Baseline(Stored);

impl Baseline {
    /// A deposed object is still to be deleted, a token in doubt calls for a search, and an object on
    /// probation is yet to turn Ready, so none of these is rest.
    pub(crate) fn of(record: &Record, resource: &Resource) -> Option<Self> {
        if record.replacement.deposed().is_some()
            || Standing::of(record, resource).token().is_some()
            || !record.aftermath.twin_watches.is_empty()
            || record.aftermath.probation.is_some()
        {
            return None;
        }
        record.object.stored().cloned().map(Self)
    }

    /// What to hand to the plugin's read.
    pub fn instance(&self, kind: &Kind) -> Option<Instance> {
        self.0.instance(json::decode(&self.0.state, &kind.state_type).ok()?).ok()
    }

    pub fn is_confirmed_by(&self, kind: &Kind, read: &Instance) -> bool {
        Stored::new(kind, read).is_ok_and(|read| read == self.0)
    }
}
