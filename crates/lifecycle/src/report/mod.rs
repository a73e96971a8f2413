//! Turning an outcome into status, events and measures.

pub mod contents;
mod dependants;
mod draft;
mod measures;
mod wording;

use std::time::Duration;

use jetbridge_model::Kind;
use jiff::Timestamp;
use serde_json::Value as Json;

pub use self::{
    contents::{Event, Measures, Next, Report},
    dependants::unheeded,
    draft::shown_state,
    wording::{PAUSED, Wording},
};
use self::{draft::Draft, wording::failure_words};
use crate::{
    halt::{Failure, Halt, Lag, Problem, Step},
    outcome::{Absence, Awaited, End, Findings, Hold, Notice, Outcome},
    pass::Pass,
    record::DENIAL_SPACING,
    redact::Mask,
    resource::{Resource, annotation},
    status::{OWNED, condition, shortened},
    world::World,
};

const HANDLED: &str = "lastHandledReconcileAt";
const MAX_EVENT: usize = 1000;
/// The longest wait for a slow cloud to show a new object, or to make it usable.
const SLOW_CLOUD: Duration = Duration::from_secs(30);

/// A damped update that is due later than this is left to the polls.
const LOOP_CHECK: Duration = Duration::from_secs(300);

/// `resource` is the latest copy, with the pass's own writes.
pub fn report(outcome: &Outcome, resource: &Resource, now: Timestamp) -> Report {
    let wording = Wording { kind: &outcome.kind, resource, mask: &outcome.mask };
    let mut reporter =
        Reporter { draft: Draft::new(&wording, &outcome.findings, now), events: Vec::new() };
    if outcome.end.has_status() && !resource.is_paused() {
        reporter.note_request();
    }
    let was_owned = &condition(outcome.before.status(), OWNED)["reason"];
    for notice in &outcome.notices {
        let warning = match notice {
            // Every pass finds someone else's object anew.
            Notice::Adopted(_, how) if how.is_foreign() && was_owned == how.reason() => continue,
            Notice::Adopted(_, how) => how.is_foreign(),
            other => other.is_warning(),
        };
        let (reason, message) = wording.notice(notice, outcome.findings.manager.as_ref());
        reporter.events.push(Event { warning, reason, message });
    }
    if let Some(message) = wording.misspelt_entries().filter(|_| outcome.findings.drift.is_some()) {
        reporter.draft.qualify("UpToDate", &message);
        reporter.events.push(Event { warning: true, reason: "UnknownIgnoredField", message });
    }
    let next = match reporter.end(&outcome.end) {
        Next::Poll if outcome.findings.setback.wanting.is_some() => {
            Next::After(resource.poll_interval().map_or(SLOW_CLOUD, |own| own.min(SLOW_CLOUD)))
        }
        next => next,
    };
    let Reporter { draft: Draft { mut status, .. }, events } = reporter;
    status["observedGeneration"] = resource.generation().into();
    let status = outcome.end.has_status().then_some(status);
    Report { status, events, measures: Measures::of(outcome, now), next }
}

/// The status of a pass that has not ended.
pub(crate) fn progress(
    kind: &Kind,
    resource: &Resource,
    mask: &Mask,
    findings: &Findings,
    now: Timestamp,
) -> Json {
    let wording = Wording { kind, resource, mask };
    let mut draft = Draft::new(&wording, findings, now);
    // All that an earlier pass can have failed at lies behind this one, except for the change itself.
    let synced = condition(&draft.status, "Synced");
    let stands = findings.is_retry && synced["observedGeneration"] == resource.generation();
    if synced["status"] == "False" && !stands {
        draft.condition("Synced", "Unknown", "Applying", "A change is under way");
    }
    draft.status
}

/// The report of a pass that is held up by a problem, and goes on.
pub(crate) fn interim(
    pass: &Pass<'_, impl World>,
    findings: &Findings,
    step: Step,
    problem: Problem,
) -> Report {
    let wording = Wording { kind: pass.kind(), resource: pass.resource(), mask: &pass.mask };
    let draft = Draft::new(&wording, findings, pass.world.now());
    let mut reporter = Reporter { draft, events: Vec::new() };
    let next = reporter.failure(&Failure { step: Some(step), problem });
    let Reporter { draft, events } = reporter;
    Report { status: Some(draft.status), events, measures: Measures::default(), next }
}

/// The report of a notice that no crash may lose.
pub(crate) fn at_once(pass: &Pass<'_, impl World>, notice: &Notice) -> Report {
    let wording = Wording { kind: pass.kind(), resource: pass.resource(), mask: &pass.mask };
    let (reason, message) = wording.notice(notice, None);
    let events = vec![Event { warning: notice.is_warning(), reason, message }];
    Report { status: None, events, measures: Measures::default(), next: Next::Poll }
}

struct Reporter<'a> {
    draft: Draft<'a>,
    events: Vec<Event>,
}

impl Reporter<'_> {
    fn note_request(&mut self) {
        let resource = self.draft.wording.resource;
        if let Some(token) = resource.annotation(annotation::RECONCILE_REQUESTED)
            && resource.status()[HANDLED] != token
        {
            self.draft.status[HANDLED] = token.into();
            self.event("ReconcileRequestHandled", "Handled a request to reconcile");
        }
    }

    fn end(&mut self, end: &End) -> Next {
        match end {
            End::Ignored | End::Released => Next::Never,
            End::Halted(Halt::Conflict) => Next::AFTER_CONFLICT,
            End::Halted(Halt::Deferred) => Next::Deferred,
            End::Halted(Halt::Failed(failure)) => self.failure(failure),
            End::Held(hold) => self.hold(hold),
            End::Settled(_) => self.synced(Next::Poll),
            End::Changed => self.synced(Next::After(Duration::from_secs(1))),
            End::Repointed => {
                self.draft.forget_object();
                self.draft.show_unavailable("The external name now points at another object");
                Next::After(Duration::ZERO)
            }
            End::Paused => {
                if condition(&self.draft.status, "Synced")["reason"] != "ReconcilePaused" {
                    self.event("ReconciliationPaused", "Reconciliation is paused");
                }
                self.draft.condition("Synced", "False", "ReconcilePaused", PAUSED);
                Next::Never
            }
        }
    }

    fn failure(&mut self, Failure { step, problem }: &Failure) -> Next {
        let message = self.draft.wording.problem(problem);
        match problem {
            // Its notice says all, and the next pass has the status.
            Problem::Lagging(Lag::WrittenOff) => return Next::After(Duration::ZERO),
            Problem::Unfinished { .. } | Problem::Searching { .. } => {
                self.draft.condition("Ready", "False", "Creating", "")
            }
            Problem::Unrecoverable { .. } => {
                self.draft.show_unavailable("The object cannot be found")
            }
            Problem::Lagging(_) => self.event("PendingExternalResource", &message),
            _ => {}
        }
        match problem {
            Problem::Unstored { .. } => self.warn(("CannotStoreState", ""), &message),
            _ => self.not_synced(step.unwrap_or(Step::Observe), &message),
        }
        match (step, problem) {
            // Only a change to the spec can mend its policies.
            (Some(Step::Policy), _) => Next::Never,
            (_, Problem::Lagging(Lag::Unconfirmed)) => Next::After(DENIAL_SPACING),
            (_, Problem::Searching { remaining, .. }) => {
                Next::After((*remaining / 2).clamp(DENIAL_SPACING, SLOW_CLOUD))
            }
            _ => Next::Retry,
        }
    }

    /// Trying again soon would not lift a hold, but a missing object may be on its way.
    fn hold(&mut self, hold: &Hold) -> Next {
        let mut message = self.draft.wording.hold(hold);
        let mut differs =
            |reason, message| self.draft.condition("UpToDate", "False", reason, message);
        match hold {
            Hold::Finalizer(_) | Hold::Heir(_) => {
                self.draft.condition("Ready", "False", "Deleting", &message);
                return self.synced(Next::Poll);
            }
            Hold::Dependants { .. } => {
                differs("WaitingForDependants", &message);
                return self.synced(Next::Poll);
            }
            Hold::Loop { .. } => differs("UpdateLoop", &message),
            Hold::CannotEmpty(_) => differs("CannotConverge", &message),
            Hold::Approval { of: Awaited::Replace(_) | Awaited::ReplaceAgain(_), .. } => {
                message.insert_str(0, "refused: ")
            }
            Hold::Approval { .. }
            | Hold::Missing(_)
            | Hold::Replacement { .. }
            | Hold::Taken(_) => {}
        }
        let (step, next) = match hold {
            Hold::Missing(Absence::NotFound(_) | Absence::Unnamed) => (Step::Observe, Next::Retry),
            Hold::Missing(_) => (Step::Observe, Next::Poll),
            Hold::Loop { remaining, .. } => {
                let poll = self.draft.wording.resource.poll_interval().unwrap_or(LOOP_CHECK);
                (Step::Update, if *remaining < poll { Next::After(*remaining) } else { Next::Poll })
            }
            Hold::Approval { of: Awaited::Create | Awaited::Recreate, .. } => {
                (Step::Create, Next::Poll)
            }
            _ => (Step::Update, Next::Poll),
        };
        self.not_synced(step, &message);
        next
    }

    fn synced(&mut self, next: Next) -> Next {
        self.draft.condition("Synced", "True", "ReconcileSuccess", "");
        next
    }

    fn not_synced(&mut self, step: Step, message: &str) {
        self.warn(failure_words(step), message);
    }

    fn warn(&mut self, (reason, prefix): (&'static str, &str), message: &str) {
        let message = format!("{prefix}{message}");
        self.draft.condition("Synced", "False", "ReconcileError", &message);
        self.events.push(Event { warning: true, reason, message: shortened(&message, MAX_EVENT) });
    }

    fn event(&mut self, reason: &'static str, message: &str) {
        self.events.push(Event { warning: false, reason, message: message.to_owned() });
    }
}
