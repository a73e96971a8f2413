//! What lets a poll stop after one read.
//!
//! A pass is a function of the resource, the record, what it reads from the cluster and what the
//! cloud says. If a pass left all at rest and none of these has changed, another would do nothing.

use jetbridge_model::Kind;
use jetbridge_value::{Instance, json};

use super::{Known, Pass};
use crate::{Next, Report, record::Stored, status::condition};

/// The object as a pass at rest last read it. It can call for a full pass, and for nothing else.
pub struct Baseline(Stored);

/// For a pass that has come to [`Effect::Finish`](crate::Effect::Finish). `None` if it left anything open.
pub fn baseline(known: &Known) -> Option<Baseline> {
    let mut pass = Pass::new(known);
    let next = pass.run().ok()?;
    let status = pass.status.as_ref()?;
    let is_at_rest = next == Next::Poll
        && !pass.resource.is_deleted()
        && pass.record.deposed.is_none()
        // A failed create may yet turn out to have made an object, which only a search finds.
        && pass.open_token().is_none()
        && condition(status, "Ready")["status"] == "True"
        && condition(status, "Synced")["status"] == "True"
        && condition(status, "UpToDate")["status"] != "Unknown";
    pass.record.object.filter(|_| is_at_rest).map(Baseline)
}

impl Baseline {
    /// What to hand to the plugin's read.
    pub fn instance(&self, kind: &Kind) -> Option<Instance> {
        self.0.instance(json::decode(&self.0.state, &kind.state_type).ok()?).ok()
    }

    pub fn is_confirmed_by(&self, kind: &Kind, read: &Instance) -> bool {
        Stored::new(kind, read).is_ok_and(|read| read == self.0)
    }
}

impl Report {
    /// Whether an apply went well, and only the read that shows whether it took is left to do.
    pub fn awaits_check(&self) -> bool {
        self.status.as_ref().is_some_and(|status| {
            matches!(self.next, Next::After(_))
                && condition(status, "UpToDate")["reason"] == "Applied"
        })
    }
}
