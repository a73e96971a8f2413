//! Creating an object.
//!
//! The order of writes is what keeps a create from happening twice:
//!
//! 1. The intent goes into the record, then the pending annotation onto the resource. The second
//!    write conflicts if another pass got there first. With both in place the create is unfinished.
//! 2. Apply.
//! 3. The result goes into the record, then the outcome and the external name onto the resource.
//!
//! A crash before 2 or between the writes of 3 mends itself. A crash in between stops the resource.

use jetbridge_value::{Instance, Planned, Value, diff};
use jiff::{SignedDuration, Timestamp};

use super::{Flow, Pass, Stage, approval::Action, desired::Desired, fail, write_only::Digests};
use crate::{Next, annotation, record::Create, status::whole_seconds};

pub(super) struct Creation<'a> {
    config: Value,
    planned: &'a Planned,
    write_only: Digests,
}

impl<'a> Pass<'a> {
    pub(super) fn create_missing(&mut self, desired: &Desired) -> Flow<Next> {
        if !self.policies.create {
            return Ok(self.stall("the external resource does not exist, and managementPolicies does not allow Create"));
        }
        self.stage = Stage::Create;
        self.condition("Ready", "False", "Creating", "");
        let creation = self.plan_creation(desired)?;
        if self.record.approved_plan.is_none() && self.all_changes_wait()? {
            let mut changes =
                diff(self.kind.block(), &Value::Null, &creation.planned.instance.state);
            changes.retain(|change| {
                !change.path.root().is_some_and(|root| desired.initial.get(root).is_null())
            });
            let id = self.show_plan(Action::Create, &changes, &[])?;
            if !self.is_approved(&id) {
                return Ok(self.await_approval("the object does not exist", &id));
            }
        }
        self.admit()?;
        self.create(&creation, desired)
    }

    pub(super) fn plan_creation(&mut self, desired: &Desired) -> Flow<Creation<'a>> {
        let (config, write_only) = self.with_write_only_versions(&desired.initial, &Value::Null)?;
        if self
            .kind
            .rules
            .external_name
            .argument
            .as_ref()
            .is_some_and(|name| config.get(name).is_null())
        {
            return fail(format!(
                "the annotation {} holds a whole ID, which can only find an object; to create one, set it to the bare name",
                annotation::EXTERNAL_NAME
            ));
        }
        let config = self.with_own_tags(config);
        self.validate(&config)?;
        Ok(Creation { planned: self.plan(&Instance::default(), &config)?, config, write_only })
    }

    pub(super) fn create(&mut self, creation: &Creation<'_>, desired: &Desired) -> Flow<Next> {
        // Times are whole seconds, and a create counts as pending only if it is the latest.
        let after_last = self
            .last_outcome()
            .and_then(|last| last.checked_add(SignedDuration::from_secs(1)).ok());
        let started = whole_seconds(self.now.max(after_last.unwrap_or(self.now)));
        self.record.create =
            Some(Create { started, ended: None, succeeded: false, partial: false });
        self.record.location = self.here(desired);
        self.save()?;
        let chosen_name =
            self.external_name().filter(|_| self.kind.rules.external_name.argument.is_some());
        self.annotate(&[
            (annotation::CREATE_PENDING, Some(started.to_string())),
            (annotation::EXTERNAL_NAME, chosen_name),
        ])?;

        let applied = self.apply(&Value::Null, creation.planned, &creation.config)?;
        let made = &applied.instance;
        self.end_create(made.exists(), applied.errors.is_empty());
        if made.exists() {
            // Partial state is kept too: the next pass finishes the object in place.
            self.keep(made)?;
            self.rename(self.name_of(made));
            (self.record.approved_plan, self.record.needs_fill) = (None, false);
            self.record.plans_applied += 1;
            self.note_converged(&desired.enforced, creation.write_only.clone());
            self.show_state(&made.state);
        } else if self.record.object.is_none() {
            self.record.object = self.record.deposed.take();
        }
        self.save_result()?;
        self.announce()?;
        self.succeeded(applied)?;
        if !made.exists() {
            return fail("the plugin reported success but returned no object");
        }
        self.event(
            "CreatedExternalResource",
            format!("Created {}", self.resource.external_name().unwrap_or_default()),
        );
        self.show_applied(&made.state)
    }

    fn last_outcome(&self) -> Option<Timestamp> {
        self.resource
            .time(annotation::CREATE_SUCCEEDED)
            .max(self.resource.time(annotation::CREATE_FAILED))
    }

    /// Judged by the annotations too, since the record may be lost or the create another controller's.
    pub(super) fn create_is_unfinished(&self) -> bool {
        let Some(pending) = self.resource.time(annotation::CREATE_PENDING) else { return false };
        match &self.record.create {
            Some(create) if create.started == pending => create.ended.is_none(),
            _ => Some(pending) > self.last_outcome(),
        }
    }

    pub(super) fn end_create(&mut self, made_object: bool, without_error: bool) {
        let started = self.resource.time(annotation::CREATE_PENDING).unwrap_or(self.now);
        self.record.create = Some(Create {
            started,
            ended: Some(whole_seconds(self.now).max(started)),
            succeeded: made_object && without_error,
            partial: made_object && !without_error,
        });
    }
}
