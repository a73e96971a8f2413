//! Finding out whether the object exists, and whether its absence can be believed.

use jetbridge_model::ACCOUNT;
use jetbridge_value::{Instance, Value, json};
use jiff::SignedDuration;

use super::{Flow, Halt, Pass, Stage, ask::answer, desired::Desired, fail};
use crate::{
    Answer, Effect,
    record::{Location, Stored},
};

/// Clouds can deny for this long that a new object exists.
pub(super) const CONSISTENCY_GRACE: SignedDuration = SignedDuration::from_secs(30);

impl Pass<'_> {
    pub(super) fn region_of(&self, object: &Value) -> Option<String> {
        object
            .get(&self.kind.rules.lifecycle.region.as_ref()?.argument)
            .to_text()
            .filter(|region| !region.is_empty())
    }

    pub(super) fn connect(&mut self, desired: &Desired) -> Flow<()> {
        self.stage = Stage::Connect;
        let region = self.region_of(&desired.initial);
        self.site = answer!(self, Effect::Connect { region }, Answer::Site(site) => site.clone());
        Ok(())
    }

    /// Where the spec says the object is.
    pub(super) fn here(&self, desired: &Desired) -> Location {
        Location {
            provider_config: self.resource.config_ref().to_string(),
            account: self.site.facts.get(ACCOUNT).cloned(),
            region: self.region_of(&desired.initial),
        }
    }

    /// `None` only if the object is known not to exist.
    pub(super) fn observe(&mut self, desired: &Desired) -> Flow<Option<Instance>> {
        self.stage = Stage::Observe;
        let (here, there) = (self.here(desired), self.record.location.clone());
        // Another account may hold an object of the same name, which is not ours to touch.
        if self.record.holds_object()
            && here.account.is_some()
            && there.account.is_some()
            && here.account != there.account
        {
            return moved(&there, &here);
        }
        let had_state = self.record.object.is_some();
        let observed = match self.record.object.clone() {
            Some(stored) => self.restore(&stored).and_then(|current| self.read(&current))?,
            None => self.adopt(desired)?,
        };
        let observed = self.recover(observed, desired)?;
        let Some(observed) = observed else {
            return self.confirm_absence(had_state, &there, &here).map(|()| None);
        };

        self.record.location = Location { account: here.account.or(there.account), ..here };
        self.keep(&observed)?;
        if let (Some(stored), Some(read)) = (&mut self.stored, &self.record.object)
            && stored.object.as_ref().is_some_and(|old| old.is_alike(read))
        {
            // The first read after a create turns nulls into empty collections. That is not worth a write.
            stored.object = Some(read.clone());
        }
        if self.create_is_unfinished() {
            self.note_lost_create();
        }
        // No record may exist without the finalizer that removes it.
        self.annotate(&[])?;
        self.save()?;
        self.announce()?;
        Ok(Some(observed))
    }

    /// A stored object in the plugin's current schema.
    pub(super) fn restore(&mut self, stored: &Stored) -> Flow<Instance> {
        let damaged = |error| Halt::Fail(format!("cannot use the stored state: {error}"));
        if stored.is_current(self.kind) {
            return stored
                .instance(json::decode(&stored.state, &self.kind.state_type)?)
                .map_err(damaged);
        }
        if stored.schema_version > self.kind.schema.version {
            return fail(format!(
                "the stored state has schema version {}, and this plugin knows only {}; run the newer plugin again",
                stored.schema_version, self.kind.schema.version
            ));
        }
        let state = self.upgrade(stored.schema_version, &stored.state)?;
        if state.is_null() {
            return fail(
                "the plugin upgraded the stored state to nothing; run the plugin version that wrote it",
            );
        }
        // The identity's schema may have changed too. The next read supplies it anew.
        Ok(Instance { identity: Vec::new(), ..stored.instance(state).map_err(damaged)? })
    }

    fn confirm_absence(&mut self, had_state: bool, there: &Location, here: &Location) -> Flow<()> {
        if self.create_is_unfinished() {
            return self.unfinished("");
        }
        if !had_state {
            return Ok(());
        }
        let same_account = match &there.account {
            Some(_) => there.account == here.account,
            None => there.provider_config == here.provider_config,
        };
        // We deleted it ourselves, or had found it absent before a create that failed.
        let is_known_gone = self.record.approved_plan.is_some() || self.create_made_nothing();
        if !same_account || !is_known_gone && here.region.is_some() && there.region != here.region {
            return moved(there, here);
        }

        let created = self
            .record
            .create
            .as_ref()
            .filter(|create| create.succeeded || create.partial)
            .and_then(|create| create.ended);
        if self.record.approved_plan.is_none()
            && created.is_some_and(|created| self.now.duration_since(created) < CONSISTENCY_GRACE)
        {
            return self.await_cloud("the object was just created but reads as absent");
        }
        self.show_unavailable("The object does not exist in the cloud");
        Ok(())
    }

    pub(super) fn await_cloud(&mut self, why: &str) -> Flow<()> {
        let message = format!("{why}; waiting for the cloud to catch up");
        self.event("PendingExternalResource", message.clone());
        fail(message)
    }
}

fn moved<T>(there: &Location, here: &Location) -> Flow<T> {
    let describe = |location: &Location| {
        let account = location.account.as_ref().map(|account| format!(", account {account}"));
        let region = location.region.as_ref().map(|region| format!(", region {region}"));
        format!(
            "{}{}{}",
            location.provider_config,
            account.unwrap_or_default(),
            region.unwrap_or_default()
        )
    };
    fail(format!(
        "the object lives under {}, but the resource now leads to {}, so nothing is created or deleted. Point \
         spec.providerConfigRef, its credentials and the region back; or, to let go of the object, delete this \
         resource with a policy that orphans it",
        describe(there),
        describe(here)
    ))
}
