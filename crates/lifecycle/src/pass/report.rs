//! What a pass tells people: conditions, events and the connection Secret.

use std::time::Duration;

use jetbridge_model::{
    SecretName, SecretRef,
    manifest::{Section, to_json},
};
use jetbridge_value::Value;
use serde_json::{Value as Json, json};

use super::{Flow, Halt, Pass};
use crate::{Effect, Event, Next, Report, annotation, connection, status};

pub(super) const HANDLED: &str = "lastHandledReconcileAt";

/// The API server stores no object over about 1.5 MiB.
const MAX_AT_PROVIDER: usize = 512 << 10;

/// What the pass is doing, which decides how a failure is reported.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Stage {
    Policy,
    Initialize,
    References,
    Connect,
    Observe,
    Create,
    Update,
    Delete,
    Publish,
}

impl Stage {
    /// Crossplane's event reason and message prefix.
    fn wording(self) -> (&'static str, &'static str) {
        match self {
            Stage::Policy => ("CannotUseInvalidManagementPolicy", ""),
            Stage::Initialize => ("CannotInitializeManagedResource", ""),
            Stage::References => ("CannotResolveResourceReferences", "cannot resolve references: "),
            Stage::Connect => ("CannotConnectToProvider", "connect failed: "),
            Stage::Observe => ("CannotObserveExternalResource", "observe failed: "),
            Stage::Create => ("CannotCreateExternalResource", "create failed: "),
            Stage::Update => ("CannotUpdateExternalResource", "update failed: "),
            Stage::Delete => ("CannotDeleteExternalResource", "delete failed: "),
            Stage::Publish => {
                ("CannotPublishConnectionDetails", "cannot publish connection details: ")
            }
        }
    }
}

impl Pass<'_> {
    pub(super) fn conclude(mut self, end: Flow<Next>) -> Effect {
        let next = match end {
            Ok(next) => next,
            Err(Halt::Ask(effect)) => return *effect,
            Err(Halt::Fail(message)) => {
                self.report_failure(&message);
                if self.stage == Stage::Policy { Next::Never } else { Next::Retry }
            }
            Err(Halt::Conflict) => {
                self.status = None;
                Next::After(Duration::from_millis(50))
            }
            Err(Halt::Busy | Halt::Previewed) => {
                self.status = None;
                Next::WhenAdmitted
            }
        };
        self.set_status("observedGeneration", self.resource.generation().into());
        Effect::Finish(Report {
            status: self.status,
            events: self.events,
            next,
            looping: self.looping,
        })
    }

    pub(super) fn report_failure(&mut self, message: &str) {
        let (reason, prefix) = self.stage.wording();
        let message = format!("{prefix}{message}");
        self.condition("Synced", "False", "ReconcileError", &message);
        self.events.push(Event {
            warning: true,
            reason,
            message: status::shortened(&message, 1000),
        });
    }

    /// Reports a problem that trying again soon will not solve.
    pub(super) fn stall(&mut self, message: &str) -> Next {
        self.report_failure(message);
        Next::Poll
    }

    pub(super) fn synced(&mut self, next: Next) -> Next {
        self.condition("Synced", "True", "ReconcileSuccess", "");
        next
    }

    pub(super) fn pause(&mut self) -> Next {
        let mut conditions = self.resource.status()["conditions"].as_array().into_iter().flatten();
        if !conditions.any(|condition| condition["reason"] == "ReconcilePaused") {
            self.event("ReconciliationPaused", "Reconciliation is paused");
        }
        let message = "Paused by the crossplane.io/paused annotation or by empty managementPolicies; deletion waits too";
        self.condition("Synced", "False", "ReconcilePaused", message);
        Next::Never
    }

    pub(super) fn note_request(&mut self) {
        if let Some(token) =
            self.resource.annotation(annotation::RECONCILE_REQUESTED).map(str::to_owned)
            && self.resource.status()[HANDLED] != token
        {
            self.set_status(HANDLED, token.into());
            self.event("ReconcileRequestHandled", "Handled a request to reconcile");
        }
    }

    pub(super) fn event(&mut self, reason: &'static str, message: impl Into<String>) {
        self.events.push(Event { warning: false, reason, message: message.into() });
    }

    pub(super) fn condition(&mut self, kind: &str, value: &str, reason: &str, message: &str) {
        let mut condition = json!({"type": kind, "status": value, "reason": reason, "observedGeneration": self.resource.generation()});
        if !message.is_empty() {
            condition["message"] = message.into();
        }
        if let Some(status) = &mut self.status {
            status::set_condition(status, condition, self.now);
        }
    }

    /// Null removes the field.
    pub(super) fn set_status(&mut self, field: &str, value: Json) {
        if let Some(Json::Object(status)) = &mut self.status {
            if value.is_null() {
                status.remove(field)
            } else {
                status.insert(field.to_owned(), value)
            };
        }
    }

    pub(super) fn show_state(&mut self, state: &Value) {
        let mut shown =
            to_json(&self.kind.layout, &self.kind.block().without_secrets(state), Section::Status);
        if shown.to_string().len() > MAX_AT_PROVIDER
            && let Some(fields) = shown.as_object_mut()
        {
            fields.retain(|_, value| value.to_string().len() < MAX_AT_PROVIDER / 16);
        }
        self.set_status("atProvider", shown);
    }

    pub(super) fn show_no_plan(&mut self) {
        self.plan = None;
        self.set_status("plan", Json::Null);
    }

    pub(super) fn show_up_to_date(&mut self) {
        self.show_no_plan();
        self.condition("UpToDate", "True", "NoChanges", "");
    }

    pub(super) fn show_unavailable(&mut self, why: &str) {
        self.show_no_plan();
        self.condition("Ready", "False", "Unavailable", why);
        self.condition("UpToDate", "False", "NeedsCreate", why);
    }

    /// An apply reports what it meant to do. Only the read that soon follows says whether it took.
    pub(super) fn show_applied(&mut self, state: &Value) -> Flow<Next> {
        self.show_available(state)?;
        self.show_no_plan();
        self.condition("UpToDate", "Unknown", "Applied", "The change is yet to be checked");
        Ok(self.synced(Next::After(Duration::from_secs(1))))
    }

    /// Ready comes last, since a composer then reads the status and the connection Secret.
    pub(super) fn show_available(&mut self, state: &Value) -> Flow<()> {
        self.show_state(state);
        let stage = std::mem::replace(&mut self.stage, Stage::Publish);
        if let Some(secret) = self.connection_secret()? {
            let data = connection::details(
                self.kind,
                state,
                &self.site.facts,
                self.resource.external_name(),
            );
            self.ask(|| Effect::Publish { secret, data })?;
        }
        self.stage = stage;
        self.condition("Ready", "True", "Available", "");
        // Left by upjet. A failure that they report would otherwise stand for ever.
        if let Some(Json::Array(conditions)) =
            self.status.as_mut().map(|status| &mut status["conditions"])
        {
            conditions.retain(|condition| {
                condition["type"] != "LastAsyncOperation" && condition["type"] != "AsyncOperation"
            });
        }
        Ok(())
    }

    pub(super) fn connection_secret(&self) -> Flow<Option<SecretName>> {
        let given = Some(&self.resource.spec()["writeConnectionSecretToRef"])
            .filter(|given| !given.is_null());
        let parse = |given| {
            SecretRef::parse(given, "spec.writeConnectionSecretToRef", self.resource.namespace())
        };
        Ok(given.map(parse).transpose()?.map(|reference| reference.secret))
    }
}
