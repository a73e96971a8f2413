//! Whose the stored record is, and keeping it and the resource's annotations in step.

use std::time::Duration;

use jetbridge_value::Instance;
use serde_json::Value as Json;

use super::{Flow, Pass, ask::answer};
use crate::{Answer, Effect, Event, Next, Record, annotation, record::Stored};

impl Pass<'_> {
    pub(super) fn fetch_record(&mut self) -> Flow<Option<Record>> {
        self.stored =
            answer!(self, Effect::LoadRecord, Answer::Record(record) => record.as_deref().cloned());
        Ok(self.stored.clone())
    }

    /// A restore from backup changes UIDs, so a matching external name counts too.
    pub(super) fn owns(&self, record: &Record) -> bool {
        record.uid == self.resource.uid()
            || record.external_name.is_some() && record.external_name == self.external_name()
            || self.names_replaced_object(record)
    }

    /// As when a manifest with an external name is applied again after a replacement.
    fn names_replaced_object(&self, record: &Record) -> bool {
        record.replaced_names.iter().any(|name| self.resource.external_name() == Some(name))
    }

    /// The annotation, or else the name that a kind with a chosen name defaults to.
    pub(super) fn external_name(&self) -> Option<String> {
        let default = self.kind.rules.external_name.argument.as_ref().map(|_| self.resource.name());
        self.resource.external_name().or(default).map(str::to_owned)
    }

    /// `Some` ends the pass.
    pub(super) fn load_record(&mut self) -> Flow<Option<Next>> {
        let Some(record) = self.fetch_record()? else { return Ok(None) };
        let annotated = self.resource.external_name().map(str::to_owned);
        let is_outdated =
            self.names_replaced_object(&record) && annotated != record.superseded_name;
        if is_outdated {
            let message = format!(
                "The external name was set back to that of a replaced object. Change it to {} in the manifest",
                record.external_name.as_deref().unwrap_or_default()
            );
            self.events.push(Event { warning: true, reason: "OutdatedExternalName", message });
        }
        let renamed = annotated.is_some()
            && !is_outdated
            && annotated != record.external_name
            && annotated != record.superseded_name;
        if !self.owns(&record) || renamed && record.object.is_some() {
            return self.disown(&record);
        }
        if record.uid != self.resource.uid() {
            // A stale copy of a deleted resource must not take its successor's record.
            self.confirm()?;
        }
        self.record = Record { uid: self.resource.uid().to_owned(), ..record };
        if self.record.object.is_none() && !renamed && !self.create_is_unfinished() {
            // A replacement that was to create first came to nothing.
            self.record.object = self.record.deposed.take();
        }
        if !renamed {
            self.announce()?;
        }
        Ok(None)
    }

    fn disown(&mut self, record: &Record) -> Flow<Option<Next>> {
        if !record.holds_object() {
            return Ok(None);
        }
        // The status must go first: without a record, its ID would lead back to the old object.
        if !self.resource.status()["atProvider"].as_object().is_none_or(|shown| shown.is_empty()) {
            self.set_status("atProvider", Json::Null);
            self.show_unavailable("The external name now points at another object");
            return Ok(Some(Next::After(Duration::ZERO)));
        }
        self.confirm()?;
        self.ask(|| Effect::SetRecordAside)?;
        let name = record.external_name.as_deref().unwrap_or("another object");
        self.event("SetStateAside", format!("The stored state describes {name}, which is not this resource's; that object is left as it is"));
        (self.stored, self.record.disowned) = (None, true);
        if record.uid == self.resource.uid() {
            self.save()?;
        }
        Ok(None)
    }

    /// Writes to the resource what the record knows and it does not show yet.
    pub(super) fn announce(&mut self) -> Flow<()> {
        let name = self.record.external_name.clone().filter(|_| self.record.object.is_some());
        let create = self.record.create.clone().filter(|create| {
            self.resource.time(annotation::CREATE_PENDING) == Some(create.started)
        });
        let ended = |succeeded: bool| {
            Some(create.as_ref().filter(|create| create.succeeded == succeeded)?.ended?.to_string())
        };
        if name.is_some() || create.is_some() {
            self.annotate(&[
                (annotation::EXTERNAL_NAME, name),
                (annotation::CREATE_SUCCEEDED, ended(true)),
                (annotation::CREATE_FAILED, ended(false)),
            ])?;
        }
        if self.record.superseded_name.take().is_some() { self.save() } else { Ok(()) }
    }

    /// Puts an object into the record, to be saved.
    pub(super) fn keep(&mut self, instance: &Instance) -> Flow<()> {
        (self.record.object, self.record.disowned) =
            (Some(Stored::new(self.kind, instance)?), false);
        if let Some(region) = self.region_of(&instance.state) {
            self.record.location.region = Some(region);
        }
        Ok(())
    }

    /// Records a new external name, which [`Self::announce`] then writes.
    pub(super) fn rename(&mut self, name: String) {
        self.record.superseded_name =
            self.resource.external_name().filter(|old| *old != name).map(str::to_owned);
        self.record.external_name = Some(name);
    }

    /// Every object gets an external name, since a restored resource finds its record by it.
    pub(super) fn name_of(&self, instance: &Instance) -> String {
        let derived = || self.kind.external_name_of(&instance.state, &self.site.facts);
        let chosen =
            self.external_name().filter(|_| self.kind.rules.external_name.argument.is_some());
        chosen.or_else(derived).unwrap_or_else(|| self.resource.name().to_owned())
    }
}
