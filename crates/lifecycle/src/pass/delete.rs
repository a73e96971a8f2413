//! Deleting an object, or letting go of it.

use jetbridge_value::{Instance, Value};
use serde_json::json;

use super::{Flow, Pass, Stage, ask::answer, desired::Desired, fail};
use crate::{Action, Answer, Effect, FINALIZER, Next, Writer};

impl Pass<'_> {
    /// Ends the pass for a deleted resource whose object is to stay.
    pub(super) fn release_without_deleting(&mut self) -> Flow<Option<Next>> {
        self.stage = Stage::Delete;
        // Uninstalling a provider must not destroy an estate. The record stays for a reinstall.
        if answer!(self, Effect::IsKindBeingRemoved, Answer::Flag(removed) => *removed) {
            self.event(
                "OrphanedExternalResource",
                "The CRD is being deleted, so the object and its stored state are kept",
            );
            return self.remove_finalizer().map(Some);
        }
        if self.policies.delete {
            return Ok(None);
        }
        self.confirm()?;
        let record = self.fetch_record()?;
        if record.is_some_and(|record| self.owns(&record)) {
            self.ask(|| Effect::RemoveRecord)?;
        }
        self.event("OrphanedExternalResource", "The object is left in the cloud");
        self.remove_finalizer().map(Some)
    }

    pub(super) fn delete(&mut self, observed: Option<Instance>, desired: &Desired) -> Flow<Next> {
        self.stage = Stage::Delete;
        self.condition("Ready", "False", "Deleting", "");
        // Another finalizer's owner may still need the object, as a Usage does.
        let other = self.resource.finalizers().find(|name| *name != FINALIZER).map(str::to_owned);
        if let Some(other) = other {
            self.condition(
                "Ready",
                "False",
                "Deleting",
                &format!("Waiting for the finalizer {other}"),
            );
            return Ok(self.synced(Next::Poll));
        }
        self.await_late_listing()?;
        self.delete_deposed(&observed.clone().unwrap_or_default(), desired)?;
        if let Some(observed) = observed {
            self.admit()?;
            self.destroy(&observed, desired)?;
            self.event(
                "DeletedExternalResource",
                format!("Deleted {}", self.resource.external_name().unwrap_or_default()),
            );
            if self.record.create.take().is_some() {
                // Or a crash right here would have the absence pass for a slow create.
                self.save()?;
            }
        }
        if self.stored.is_some() {
            self.confirm()?;
            self.ask(|| Effect::RemoveRecord)?;
        }
        self.remove_finalizer()
    }

    /// A successor whose create failed may match the spec and still not work.
    pub(super) fn hold_deposed(&mut self) -> Flow<Option<Next>> {
        if self.record.deposed.is_none()
            || self.record.create.as_ref().is_none_or(|create| create.succeeded)
        {
            return Ok(None);
        }
        let id = self.show_plan(Action::Replace, &[], &[])?;
        let why =
            "the old object is yet to be deleted, but its successor's create ended in an error";
        self.condition("UpToDate", "False", "NeedsReplace", why);
        Ok((!self.is_approved(&id)).then(|| self.await_approval(why, &id)))
    }

    /// Deletes the object that `current` has replaced, if there is one.
    pub(super) fn delete_deposed(&mut self, current: &Instance, desired: &Desired) -> Flow<()> {
        let Some(stored) = self.record.deposed.clone().filter(|_| self.policies.delete) else {
            return Ok(());
        };
        let deposed = self.restore(&stored)?;
        let name =
            |instance: &Instance| self.kind.external_name_of(&instance.state, &self.site.facts);
        // Some creates only overwrite, and then both are one object.
        let place = |instance: &Instance| (name(instance), self.region_of(&instance.state));
        let is_current = current.exists() && place(current) == place(&deposed);
        if !is_current && let Some(deposed) = self.read(&deposed)? {
            self.admit()?;
            self.destroy(&deposed, desired)?;
        }
        self.record.deposed = None;
        self.save()
    }

    pub(super) fn destroy(&mut self, observed: &Instance, desired: &Desired) -> Flow<()> {
        let mut doomed = observed.clone();
        let arguments = &self.kind.rules.lifecycle.deletion_arguments;
        let defaults = match arguments.iter().any(|name| desired.initial.get(name).is_null()) {
            false => Value::Null,
            // An import leaves these unset or lax, and deleting by them can skip a recovery window.
            true if self.record.needs_fill => self.defaults(observed, desired)?,
            true => self
                .attempt(|pass| pass.defaults(observed, desired))?
                .unwrap_or_else(|_| observed.state.clone()),
        };
        self.lay_deletion_arguments(&mut doomed.state, desired, &defaults);
        let planned = self.plan(&doomed, &Value::Null)?;
        let applied = self.apply(&doomed.state, planned, &Value::Null)?;
        self.succeeded(applied)?;
        if applied.instance.exists() {
            fail("the plugin reported success but the object remains")
        } else {
            Ok(())
        }
    }

    pub(super) fn lay_deletion_arguments(
        &self,
        state: &mut Value,
        desired: &Desired,
        defaults: &Value,
    ) {
        for name in self
            .kind
            .rules
            .lifecycle
            .deletion_arguments
            .iter()
            .filter(|name| self.kind.block().fields.contains_key(*name))
        {
            let given = desired.initial.get(name);
            state.insert(name, if given.is_null() { defaults.get(name) } else { given }.clone());
        }
    }

    fn remove_finalizer(&mut self) -> Flow<Next> {
        let others: Vec<&str> =
            self.resource.finalizers().filter(|name| *name != FINALIZER).collect();
        self.patch(json!({"metadata": {"finalizers": others}}), Writer::Controller)?;
        self.status = None;
        Ok(Next::Never)
    }
}
