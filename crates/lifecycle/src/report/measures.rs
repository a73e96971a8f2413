//! What a pass adds to the metrics.

use std::time::Duration;

use jiff::Timestamp;

use crate::{
    outcome::{Drift, End, Hold, Outcome, Readiness},
    status::condition,
};

/// The times are judged by the resource alone, so that a restart counts nothing twice.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Measures {
    /// From creation to this pass, if it is the first.
    pub first_reconcile: Option<Duration>,
    /// From creation to now, if the resource is Ready for the first time.
    pub first_readiness: Option<Duration>,
    /// From the request to delete to now, if that is done.
    pub deletion: Option<Duration>,
    /// The object was up to date with this very spec, and has changed since.
    pub has_drifted: bool,
    /// The fields that updates keep failing to settle.
    pub looping: Vec<String>,
}

impl Measures {
    pub(super) fn of(outcome: &Outcome, now: Timestamp) -> Self {
        let Outcome { before, findings, end, .. } = outcome;
        let since = |field: &str, until: Timestamp| {
            let since = before.metadata()[field].as_str()?.parse().ok()?;
            Some(until.duration_since(since).try_into().unwrap_or_default())
        };
        let was = |kind: &str| condition(before.status(), kind);
        let mut measures = Self::default();
        match end {
            End::Released => measures.deletion = since("deletionTimestamp", now),
            End::Held(Hold::Loop { paths, .. }) => {
                measures.looping = paths.iter().map(|path| outcome.kind.spell(path)).collect()
            }
            _ => {}
        }
        if !end.has_status() {
            return measures;
        }
        if before.status()["conditions"].is_null() {
            measures.first_reconcile = since("creationTimestamp", outcome.began);
        }
        let is_new = !before.shows_object() && was("Ready")["status"] != "True";
        let is_usable = findings.setback.wanting.is_none();
        if is_new && is_usable && matches!(findings.readiness, Some(Readiness::Available)) {
            measures.first_readiness = since("creationTimestamp", now);
        }
        measures.has_drifted = was("UpToDate")["status"] == "True"
            && was("UpToDate")["observedGeneration"] == before.generation()
            && matches!(
                findings.drift,
                Some(Drift::Planned(_) | Drift::Absent(_) | Drift::Applied)
            );
        measures
    }
}
