//! A status in the making.

use jetbridge_model::{
    Kind,
    manifest::{Section, to_json},
};
use jetbridge_value::Value;
use jiff::Timestamp;
use serde_json::{Value as Json, json};

use super::{
    dependants,
    wording::{ABSENT, DEPOSED_WAITS, Wording},
};
use crate::{
    naming::shows_foreign,
    outcome::{Drift, Findings, Readiness, Setback},
    status::{OWNED, condition, field_list, listed, set_condition},
};

/// The API server stores no object over about 1.5 MiB.
const MAX_AT_PROVIDER: usize = 512 << 10;
/// The condition that is there only while some reference has no effect.
const IN_EFFECT: &str = "ReferencesInEffect";

pub struct Draft<'a> {
    pub status: Json,
    pub wording: &'a Wording<'a>,
    now: Timestamp,
}

impl<'a> Draft<'a> {
    /// Lays what a pass has found over the resource's present status.
    pub fn new(wording: &'a Wording<'a>, findings: &Findings, now: Timestamp) -> Self {
        let status = wording.resource.status().as_object().cloned().unwrap_or_default().into();
        let mut draft = Self { status, wording, now };
        let is_absent = matches!(findings.readiness, Some(Readiness::Absent | Readiness::Creating));
        if is_absent && shows_foreign(wording.resource) {
            draft.forget_object();
        }
        if let Some(state) = &findings.state {
            draft.status["atProvider"] = shown_state(wording.kind, state);
        }
        if let Some(readiness) = &findings.readiness {
            draft.show_readiness(readiness, &findings.setback);
        }
        draft.show_drift(findings);
        draft.show_references(findings);
        if let Some(provenance) = findings.provenance {
            let status = if provenance.may_delete() { "True" } else { "False" };
            let message = wording.provenance(provenance, findings.manager.as_ref());
            draft.condition(OWNED, status, provenance.reason(), &message);
        }
        draft
    }

    pub fn forget_object(&mut self) {
        self.remove("atProvider");
        if let Some(Json::Array(all)) = self.status.get_mut("conditions") {
            all.retain(|one| one["type"] != OWNED);
        }
    }

    fn show_references(&mut self, findings: &Findings) {
        if let (Some(dependants), Some(plan)) = (&findings.dependants, self.status.get_mut("plan"))
        {
            dependants.add_to_status(plan);
        }
        if let Some(message) = dependants::unheeded(&findings.unheeded) {
            self.condition(IN_EFFECT, "False", "ResolvedOnce", &message);
        } else if let Some(Json::Array(all)) = self.status.get_mut("conditions") {
            all.retain(|one| one["type"] != IN_EFFECT);
        }
    }

    fn show_readiness(&mut self, readiness: &Readiness, setback: &Setback) {
        let caveat = self.wording.setback(setback);
        let (status, reason, message) = match readiness {
            Readiness::Available if setback.wanting.is_some() => ("False", "Creating", &*caveat),
            Readiness::Available => ("True", "Available", &*caveat),
            Readiness::Absent => ("False", "Unavailable", ABSENT),
            Readiness::Creating => ("False", "Creating", ""),
            Readiness::Replacing => ("False", "Creating", "The object is being replaced"),
            Readiness::Deleting => ("False", "Deleting", ""),
        };
        self.condition("Ready", status, reason, message);
        // upjet leaves these, and a failure that they report would otherwise stand for ever.
        if let (Readiness::Available, Json::Array(all)) =
            (readiness, &mut self.status["conditions"])
        {
            all.retain(|one| {
                one["type"] != "LastAsyncOperation" && one["type"] != "AsyncOperation"
            });
        }
    }

    fn show_drift(&mut self, findings: &Findings) {
        self.remove("plan");
        let Some(drift) = &findings.drift else {
            let why = "The latest pass did not compare the object with the spec";
            return self.condition("UpToDate", "Unknown", "NotCompared", why);
        };
        match drift {
            Drift::None if findings.left.is_empty() => {
                self.condition("UpToDate", "True", "NoChanges", "")
            }
            Drift::None => {
                let fields = field_list(self.wording.kind, &findings.left);
                let message =
                    format!("Left as the cloud has it, since no author has set it: {fields}");
                self.condition("UpToDate", "True", "NoChanges", &message)
            }
            Drift::Unsent(paths, plan) => {
                if let Some(plan) = plan {
                    self.status["plan"] = plan.to_status();
                }
                let message = self.wording.unsent(paths, plan.as_ref());
                self.condition("UpToDate", "False", "SecretNeverSent", &message);
            }
            Drift::Planned(plan) => {
                self.status["plan"] = plan.to_status();
                let fields =
                    listed(plan.changes.iter().map(|change| change.path.clone()).collect());
                let reason = format!("Needs{}", plan.action);
                self.condition("UpToDate", "False", &reason, &format!("Differs in {fields}"));
            }
            Drift::Deposed(plan) => {
                self.status["plan"] = plan.to_status();
                self.condition("UpToDate", "False", "NeedsReplace", DEPOSED_WAITS);
            }
            Drift::InUse(plan) => {
                self.status["plan"] = plan.to_status();
                let message = "The old object is yet to be deleted";
                self.condition("UpToDate", "False", "WaitingForDependants", message);
            }
            Drift::Absent(None) => self.condition("UpToDate", "False", "NeedsCreate", ABSENT),
            Drift::Absent(Some(problem)) => {
                let message = format!(
                    "{ABSENT}, and could not be created: {}",
                    self.wording.problem(problem)
                );
                self.condition("UpToDate", "False", "NeedsCreate", &message);
            }
            Drift::Unknown(problem) => {
                self.condition("UpToDate", "Unknown", "CannotPlan", &self.wording.problem(problem))
            }
            Drift::Applied => {
                self.condition("UpToDate", "Unknown", "Applied", "The change is yet to be checked")
            }
        }
    }

    pub fn show_unavailable(&mut self, why: &str) {
        self.remove("plan");
        self.condition("Ready", "False", "Unavailable", why);
        self.condition("UpToDate", "False", "NeedsCreate", why);
    }

    pub fn condition(&mut self, kind: &str, status: &str, reason: &str, message: &str) {
        let generation = self.wording.resource.generation();
        let mut condition = json!({"type": kind, "status": status, "reason": reason, "observedGeneration": generation});
        if !message.is_empty() {
            condition["message"] = message.into();
        }
        set_condition(&mut self.status, condition, self.now);
    }

    /// Adds a sentence to a condition's message.
    pub fn qualify(&mut self, kind: &str, sentence: &str) {
        let mut qualified = condition(&self.status, kind).clone();
        let said =
            qualified["message"].as_str().map(|said| format!("{said}. ")).unwrap_or_default();
        qualified["message"] = format!("{said}{sentence}").into();
        set_condition(&mut self.status, qualified, self.now);
    }

    pub fn remove(&mut self, field: &str) {
        if let Some(fields) = self.status.as_object_mut() {
            fields.remove(field);
        }
    }
}

/// Returns a state as `status.atProvider` shows it.
pub fn shown_state(kind: &Kind, state: &Value) -> Json {
    let mut shown = to_json(&kind.layout, &kind.block().without_secrets(state), Section::Status);
    if shown.to_string().len() > MAX_AT_PROVIDER
        && let Some(fields) = shown.as_object_mut()
    {
        fields.retain(|_, value| value.to_string().len() < MAX_AT_PROVIDER / 16);
    }
    shown
}
