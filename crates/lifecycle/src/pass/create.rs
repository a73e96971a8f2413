//! Creating an object.
//!
//! The order of writes is what keeps a create from happening twice:
//!
//! 1. The intent goes into the record, then the pending annotation onto the resource. The second
//!    write conflicts if another pass got there first. With both in place the create is unfinished.
//! 2. Apply.
//! 3. The result goes into the record, then the outcome and the external name onto the resource.
//!
//! A crash before 2 or between the writes of 3 mends itself. After a crash in between, the object
//! is found by its name or its token, or else the resource stops.

use jetbridge_value::{Instance, Planned, Value, diff};
use jiff::{SignedDuration, Timestamp};

use super::{Flow, Pass, Stage, desired::Desired, fail, tags::TOKEN, write_only::Digests};
use crate::{Action, Next, annotation, record::Create, status::whole_seconds};

const MAX_REPLACED_NAMES: usize = 10;

pub(super) struct Creation<'a> {
    config: Value,
    planned: &'a Planned,
    write_only: Digests,
    token: Option<String>,
}

impl<'a> Pass<'a> {
    pub(super) fn create_missing(&mut self, desired: &Desired) -> Flow<Next> {
        if !self.policies.create {
            self.show_absent(desired)?;
            return Ok(self.stall("the external resource does not exist, and managementPolicies does not allow Create"));
        }
        self.stage = Stage::Create;
        self.condition("Ready", "False", "Creating", "");
        let creation = self.plan_creation(desired)?;
        let is_approved = self.record.approved_plan.is_some()
            && self
                .record
                .approved_generation
                .is_none_or(|then| then == self.resource.generation());
        let waits = !is_approved && self.all_changes_wait()?;
        if waits || self.previewing {
            let id = self.show_creation(&creation, desired)?;
            if waits && !self.is_approved(&id) {
                return Ok(self.await_approval("the object does not exist", &id));
            }
        }
        self.admit()?;
        self.create(&creation, desired)
    }

    /// Without Create, an absent object is only reported: with the plan to create it, if the spec is whole.
    pub(super) fn show_absent(&mut self, desired: &Desired) -> Flow<()> {
        let why = "The object does not exist in the cloud";
        self.show_unavailable(why);
        if !self.is_whole(desired) {
            return Ok(());
        }
        let shown = self.attempt(|pass| {
            let creation = pass.plan_creation(desired)?;
            pass.show_creation(&creation, desired)
        })?;
        if let Err(problem) = shown {
            self.condition(
                "UpToDate",
                "False",
                "NeedsCreate",
                &format!("{why}, and could not be created: {problem}"),
            );
        }
        Ok(())
    }

    fn show_creation(&mut self, creation: &Creation<'_>, desired: &Desired) -> Flow<String> {
        // The token is new at every pass, and would make the plan a new one too.
        let planned = self.without_tags(&creation.planned.instance.state, &[TOKEN]);
        let mut changes = diff(self.kind.block(), &Value::Null, &planned);
        changes.retain(|change| {
            !change.path.root().is_some_and(|root| desired.initial.get(root).is_null())
        });
        if self.previewing {
            // For the resources that refer to this one.
            self.show_state(&planned);
        }
        self.show_plan(Action::Create, &changes, &[])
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
        let token = self.new_token();
        let config = self.with_own_tags(config, token.as_deref());
        self.validate(&config)?;
        Ok(Creation {
            planned: self.plan(&Instance::default(), &config)?,
            config,
            write_only,
            token,
        })
    }

    pub(super) fn create(&mut self, creation: &Creation<'_>, desired: &Desired) -> Flow<Next> {
        // Times are whole seconds, and a create counts as pending only if it is the latest.
        let after_last = self
            .last_outcome()
            .and_then(|last| last.checked_add(SignedDuration::from_secs(1)).ok());
        let started = whole_seconds(self.now.max(after_last.unwrap_or(self.now)));
        let open_token = self.open_token().map(str::to_owned);
        self.record.create = Some(Create {
            started,
            ended: None,
            succeeded: false,
            partial: false,
            token: creation.token.clone(),
        });
        self.record.location = self.here(desired);
        self.save()?;
        let chosen_name =
            self.external_name().filter(|_| self.kind.rules.external_name.argument.is_some());
        let pending = [
            (annotation::CREATE_PENDING, Some(started.to_string())),
            (annotation::EXTERNAL_NAME, chosen_name),
        ];
        if let Err(problem) = self.attempt(|pass| pass.annotate(&pending))? {
            self.call_off_create(open_token)?;
            return fail(problem);
        }

        let applied = self.apply(&Value::Null, creation.planned, &creation.config)?;
        let made = &applied.instance;
        let is_in_doubt = !made.exists()
            && !applied.errors.iter().any(|error| self.site.errors.is_rejection(&error.message));
        // That this try was refused says nothing of an earlier one.
        let token = creation.token.clone().filter(|_| is_in_doubt).or(open_token);
        self.end_create(made.exists(), applied.errors.is_empty(), token.filter(|_| !made.exists()));
        if made.exists() {
            // Partial state is kept too: the next pass finishes the object in place.
            self.keep(made)?;
            self.name_successor(made);
            (self.record.approved_plan, self.record.needs_fill) = (None, false);
            self.record.plans_applied += 1;
            self.note_converged(&desired.enforced, creation.write_only.clone());
            self.show_state(&made.state);
        } else {
            self.restore_deposed();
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

    /// A pending annotation whose write got no answer may be there all the same. Only this pass
    /// knows that no apply followed it, and so that nobody need look in the cloud.
    fn call_off_create(&mut self, open_token: Option<String>) -> Flow<()> {
        if let Some(create) = &mut self.record.create {
            (create.ended, create.token) = (Some(create.started), open_token);
        }
        self.restore_deposed();
        self.save()
    }

    fn restore_deposed(&mut self) {
        if self.record.object.is_none() {
            self.record.object = self.record.deposed.take();
        }
    }

    /// Gives the resource the name of a new object, and remembers that of one that it replaces.
    pub(super) fn name_successor(&mut self, made: &Instance) {
        let name = self.name_of(made);
        let replaces = self.record.approved_plan.is_some() || self.record.deposed.is_some();
        let names = &mut self.record.replaced_names;
        names.extend(self.record.external_name.clone().filter(|_| replaces));
        names.retain(|old| *old != name);
        // The first stays: it is the one that a manifest was written with.
        if names.len() > MAX_REPLACED_NAMES {
            names.remove(1);
        }
        self.rename(name);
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

    /// Its object has turned up, so it counts as applied, and its approval as spent.
    pub(super) fn note_lost_create(&mut self) {
        self.end_create(true, self.create_is_unfinished(), None);
        self.record.approved_plan = None;
        self.record.plans_applied += 1;
    }

    fn end_create(&mut self, made_object: bool, without_error: bool, token: Option<String>) {
        let started = self.resource.time(annotation::CREATE_PENDING).unwrap_or(self.now);
        self.record.create = Some(Create {
            started,
            ended: Some(whole_seconds(self.now).max(started)),
            succeeded: made_object && without_error,
            partial: made_object && !without_error,
            token,
        });
    }
}
