//! What a pass adds to the metrics.

use jiff::Timestamp;

use super::contents::Measures;
use crate::{
    outcome::{Drift, End, Hold, Outcome, Readiness},
    status::condition,
};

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
