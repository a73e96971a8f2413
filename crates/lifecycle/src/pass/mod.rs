//! The step function.
//!
//! A pass is written as straight-line code. Each request to the world takes the next outcome from
//! what is known; the first request without one halts the code and becomes the next effect. So the
//! code must be deterministic: time and randomness come from [`Known`].

mod adopt;
mod approval;
mod ask;
mod baseline;
mod converge;
mod create;
mod delete;
mod desired;
mod dry_run;
mod late_init;
mod observe;
mod ownership;
mod preview;
mod recover;
mod references;
mod report;
mod tags;
mod update;
mod write_only;

use std::sync::Arc;

use jetbridge_model::{DiffHook, FieldError, Kind};
use jiff::Timestamp;
use serde_json::{Value as Json, json};

use self::report::Stage;
pub use self::{
    baseline::{Baseline, baseline},
    preview::{Preview, Previewing, preview},
    references::reference_value,
    tags::OWN as OWN_TAGS,
};
use crate::{
    Effect, Event, FINALIZER, Next, Outcome, Plan, Record, Resource, Site, annotation,
    policy::Policies,
};

#[derive(Debug, Clone, Copy)]
pub struct Options {
    pub management_policies: bool,
    pub default_tags: bool,
    /// Whether namespaced resources may use the controller's files.
    pub trust_namespaces: bool,
}

/// All that one pass knows.
pub struct Known {
    pub kind: Arc<Kind>,
    pub hooks: Vec<Arc<dyn DiffHook>>,
    pub options: Options,
    /// As it was when the pass began.
    pub resource: Resource,
    pub now: Timestamp,
    /// Fresh from a secure source.
    pub entropy: [u8; 32],
    /// Of the effects so far, in order. Starts empty.
    pub outcomes: Vec<Outcome>,
}

impl Known {
    pub fn learn(&mut self, outcome: Outcome) {
        self.outcomes.push(outcome);
    }
}

/// The next effect. After [`Effect::Finish`] the pass is over.
pub fn step(known: &Known) -> Effect {
    let mut pass = Pass::new(known);
    let end = pass.run();
    pass.conclude(end)
}

/// Why the code of a pass stopped short.
enum Halt {
    Ask(Box<Effect>),
    /// The message is free of secrets.
    Fail(String),
    Conflict,
    Busy,
    /// A preview has come to its first apply.
    Previewed,
}

type Flow<T> = Result<T, Halt>;

impl From<FieldError> for Halt {
    fn from(error: FieldError) -> Self {
        Halt::Fail(error.to_string())
    }
}

impl From<jetbridge_value::ValueError> for Halt {
    fn from(error: jetbridge_value::ValueError) -> Self {
        Halt::Fail(format!("the state does not fit the plugin's schema: {error}"))
    }
}

fn fail<T>(message: impl Into<String>) -> Flow<T> {
    Err(Halt::Fail(message.into()))
}

struct Pass<'a> {
    known: &'a Known,
    kind: &'a Kind,
    outcomes: std::slice::Iter<'a, Outcome>,
    now: Timestamp,
    /// With our own writes.
    resource: Resource,
    /// The API server has shown, during this pass, that the copy was not stale.
    is_confirmed: bool,
    policies: Policies,
    record: Record,
    /// What the store holds, to save only what has changed.
    stored: Option<Record>,
    site: Site,
    secrets: Vec<String>,
    stage: Stage,
    /// `None` leaves the status alone.
    status: Option<Json>,
    events: Vec<Event>,
    looping: Vec<String>,
    /// The one that this pass has put into the status.
    plan: Option<Plan>,
    previewing: bool,
}

impl<'a> Pass<'a> {
    fn new(known: &'a Known) -> Self {
        let status = Some(known.resource.status()).filter(|status| status.is_object()).cloned();
        Self {
            known,
            kind: &known.kind,
            outcomes: known.outcomes.iter(),
            now: known.now,
            resource: known.resource.clone(),
            is_confirmed: false,
            policies: Policies::default(),
            record: Record { uid: known.resource.uid().to_owned(), ..Record::default() },
            stored: None,
            site: Site::default(),
            secrets: Vec::new(),
            stage: Stage::Policy,
            status: Some(status.unwrap_or_else(|| json!({}))),
            events: Vec::new(),
            looping: Vec::new(),
            plan: None,
            previewing: false,
        }
    }

    fn run(&mut self) -> Flow<Next> {
        let deleted = self.resource.is_deleted();
        if deleted && !self.resource.finalizers().any(|name| name == FINALIZER) {
            self.status = None;
            return Ok(Next::Never);
        }
        if self.resource.annotation(annotation::PAUSED) == Some("true") {
            return Ok(self.pause());
        }
        self.note_request();
        match Policies::of(&self.resource, self.known.options.management_policies)
            .map_err(Halt::Fail)?
        {
            Some(policies) => self.policies = policies,
            None => return Ok(self.pause()),
        }
        if deleted && let Some(next) = self.release_without_deleting()? {
            return Ok(next);
        }

        self.stage = Stage::Initialize;
        if let Some(next) = self.load_record()? {
            return Ok(next);
        }
        let desired = self.desired()?;
        self.connect(&desired)?;
        let observed = self.observe(&desired)?;
        match observed {
            _ if deleted => self.delete(observed, &desired),
            Some(observed) => self.converge(observed, &desired),
            None => self.create_missing(&desired),
        }
    }
}
