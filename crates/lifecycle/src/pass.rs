//! What every stage of a pass is given: the world, and the kind that it serves.

use std::sync::Arc;

use jetbridge_model::{DiffHook, Kind, SecretName, Secrets, manifest};
use jetbridge_value::{Change, Instance, Path, Planned, Value, json};
use jiff::Timestamp;
use serde_json::{Value as Json, json};

use crate::{
    halt::{Halt, Problem, fail},
    outcome::{End, Findings, Notice, Outcome},
    plan::{Action, Plan},
    record::{Record, RecordError, Stored},
    redact::Mask,
    resource::{FINALIZER, Resource, annotation},
    world::{Cluster, Fence, Plugin, Store, World, Writer},
};

#[derive(Debug, Clone, Copy)]
pub struct Options {
    pub management_policies: bool,
    pub default_tags: bool,
    /// Whether namespaced resources may use the controller's files.
    pub trust_namespaces: bool,
    pub adoption: AdoptionPolicy,
    /// How many reads, some seconds apart, must find no object before that is believed.
    pub absence_reads: u32,
}

impl Options {
    /// A cloud that denies an object twice in a row is not believed yet.
    pub const ABSENCE_READS: u32 = 3;
}

/// Which objects are ours that are found under a name that merely follows from a manifest.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum AdoptionPolicy {
    /// Those that bear our tags, and settings.
    Marked,
    Always,
}

/// The kind of the resource, and how it is to be served.
pub struct Subject {
    pub kind: Arc<Kind>,
    pub hooks: Vec<Arc<dyn DiffHook>>,
    pub options: Options,
}

pub struct Pass<'a, W> {
    pub world: &'a mut W,
    pub subject: &'a Subject,
    /// What a read shows is judged by this time, which errs towards waiting.
    pub began: Timestamp,
    pub mask: Mask,
    pub notices: Vec<Notice>,
    /// The spec's. Each read takes them into the state, where a poll finds them too.
    pub timeouts: Value,
    before: Resource,
    /// The API server has shown, during this pass, that the copy was not stale.
    is_confirmed: bool,
}

impl<'a, W: World> Pass<'a, W> {
    pub fn new(world: &'a mut W, subject: &'a Subject) -> Self {
        Self {
            began: world.now(),
            before: world.resource().clone(),
            world,
            subject,
            mask: Mask::default(),
            notices: Vec::new(),
            timeouts: Value::Null,
            is_confirmed: false,
        }
    }
}

impl<'a, W> Pass<'a, W> {
    pub fn kind(&self) -> &'a Kind {
        &self.subject.kind
    }

    /// Keeps an object's secret values out of every message.
    pub fn hide(&mut self, object: &Value) {
        let values = manifest::secret_values(self.kind().block(), object);
        self.mask.extend(values.into_iter().map(|(_, _, text)| text));
    }

    pub fn conclude(self, findings: Findings, end: Result<End, Halt>) -> Outcome {
        Outcome {
            end: end.unwrap_or_else(End::Halted),
            began: self.began,
            kind: self.subject.kind.clone(),
            before: self.before,
            findings,
            notices: self.notices,
            mask: self.mask,
        }
    }
}

impl<W: Cluster> Pass<'_, W> {
    pub fn resource(&self) -> &Resource {
        self.world.resource()
    }

    /// Neither a stale copy nor a replica that has let go of the resource may change the record.
    pub async fn confirm(&mut self) -> Result<(), Halt> {
        if self.is_confirmed { Ok(()) } else { self.confirm_afresh().await }
    }

    /// Asks the API server even if this pass has confirmed the resource before.
    pub async fn confirm_afresh(&mut self) -> Result<(), Halt> {
        if self.world.fence() != Fence::Open {
            return Err(Halt::Deferred);
        }
        self.world.confirm().await?;
        self.is_confirmed = true;
        Ok(())
    }

    pub async fn patch(&mut self, patch: Json, writer: Writer) -> Result<(), Halt> {
        self.world.patch(patch, writer).await?;
        self.is_confirmed = true;
        Ok(())
    }

    /// Sets the annotations that have a value and adds the finalizer, in one write if any is needed.
    pub async fn annotate(&mut self, annotations: &[(&str, Option<String>)]) -> Result<(), Halt> {
        let (resource, mut metadata) = (self.resource(), json!({}));
        for (name, value) in annotations {
            if value.is_some() && resource.annotation(name) != value.as_deref() {
                metadata["annotations"][name] = json!(value);
            }
        }
        if !resource.is_held() {
            metadata["finalizers"] = resource.finalizers().chain([FINALIZER]).collect();
        }
        if metadata == json!({}) {
            return Ok(());
        }
        self.patch(json!({"metadata": metadata}), Writer::Controller).await
    }

    /// Has the annotations say no more of an object than this.
    pub async fn set_address(&mut self, address: Option<String>) -> Result<(), Halt> {
        if self.resource().annotation(annotation::ADDRESS) == address.as_deref() {
            return Ok(());
        }
        let annotations = json!({annotation::ADDRESS: address, annotation::SECRET_OUTPUTS: null});
        self.patch(json!({"metadata": {"annotations": annotations}}), Writer::Controller).await
    }

    pub async fn remove_finalizer(&mut self) -> Result<End, Halt> {
        let others: Json = self.resource().finalizers().filter(|name| *name != FINALIZER).collect();
        self.patch(json!({"metadata": {"finalizers": others}}), Writer::Controller).await?;
        Ok(End::Released)
    }

    pub async fn read_secrets(&mut self, mut names: Vec<SecretName>) -> Result<Secrets, Halt> {
        names.sort();
        names.dedup();
        if names.is_empty() {
            return Ok(Secrets::default());
        }
        Ok(self.world.read_secrets(names).await?)
    }
}

impl<W: Store> Pass<'_, W> {
    /// Returns changes as people see and approve them.
    pub async fn show(
        &mut self,
        record: &Record,
        action: Action,
        changes: &[Change],
        forced: &[Path],
    ) -> Result<Plan, Halt> {
        let key = self.world.digest_key().await?;
        Ok(Plan::new(self.kind(), record, &key, action, changes, forced, "")?)
    }

    /// Returns the plan to delete a deposed object from under its dependants.
    pub async fn show_forced_delete(&mut self, record: &Record) -> Result<Plan, Halt> {
        let key = self.world.digest_key().await?;
        Ok(Plan::new(self.kind(), record, &key, Action::Replace, &[], &[], " in use")?)
    }
}

impl<W: Plugin> Pass<'_, W> {
    pub async fn read(&mut self, current: &Instance) -> Result<Option<Instance>, Halt> {
        self.hide(&current.state);
        let state = self.kind().with_timeouts(current.state.clone(), &self.timeouts);
        let read = self.world.read(&Instance { state, ..current.clone() }).await?;
        self.hide(&read.state);
        Ok(Some(read).filter(Instance::exists))
    }

    pub async fn plan(&mut self, prior: &Instance, config: &Value) -> Result<Planned, Halt> {
        let planned = self.world.plan(prior, config).await?;
        self.hide(&planned.instance.state);
        Ok(planned)
    }

    /// Brings a stored object to the plugin's current schema.
    pub async fn restore(&mut self, stored: &Stored) -> Result<Instance, Halt> {
        let kind = self.kind();
        let damaged =
            |error: RecordError| Problem::Stated(format!("cannot use the stored state: {error}"));
        if stored.is_current(kind) {
            let state = json::decode(&stored.state, &kind.state_type)?;
            return Ok(stored.instance(state).map_err(damaged)?);
        }
        if stored.schema_version > kind.schema.version {
            return fail(format!(
                "the stored state has schema version {}, and this plugin knows only {}; run the newer plugin again",
                stored.schema_version, kind.schema.version
            ));
        }
        let state = self.world.upgrade(stored.schema_version, &stored.state).await?;
        if state.is_null() {
            return fail(
                "the plugin upgraded the stored state to nothing; run the plugin version that wrote it",
            );
        }
        // The identity's schema may have changed too. The next read supplies it anew.
        Ok(Instance { identity: Vec::new(), ..stored.instance(state).map_err(damaged)? })
    }
}
