//! The record of one pass, kept in step with the store and with the resource's annotations.

use std::borrow::Cow;

use jetbridge_model::Kind;
use jetbridge_value::Instance;

use crate::{
    address,
    dependant::Dependants,
    halt::{Halt, Problem},
    naming,
    outcome::Manager,
    pass::Pass,
    record::{Record, Rival, Stored, Verdict, settle},
    resolution::Resolution,
    resource::annotation,
    world::{Cluster, Fault, Store},
};

pub struct Ledger {
    /// The record as the pass wants it.
    pub record: Record,
    /// The other resource that manages the object.
    pub manager: Option<Manager>,
    /// The resource that is to take over from this deleted one, and has not yet.
    pub heir: Option<String>,
    /// The address of the object that a create would make, unless the cloud chooses its ID.
    pub destination: Option<String>,
    /// The record is that of an earlier resource of this name, whose spec was another.
    pub is_unproven: bool,
    pub references: Resolution,
    /// The resources that still use the deposed object.
    pub users: Option<Dependants>,
    stored: Option<Snapshot>,
}

/// What the store holds.
struct Snapshot {
    envelope: Vec<u8>,
    record: Record,
}

/// What the tries to store one result have shown.
#[derive(Default)]
pub struct Insistence {
    is_contested: bool,
}

impl Ledger {
    /// The pass begins with an empty record, since the stored one may be a stranger's.
    pub async fn open<W: Cluster + Store>(world: &mut W) -> Result<Self, Halt> {
        let mut ledger = Self {
            record: Record::new(world.resource().uid()),
            manager: None,
            heir: None,
            destination: None,
            is_unproven: false,
            references: Resolution::default(),
            users: None,
            stored: None,
        };
        if let Some(envelope) = world.load().await? {
            let record = Record::from_bytes(&envelope).map_err(|error| {
                let place = world.place();
                Problem::Stated(format!("cannot open {place}, and leaves it untouched: {error}"))
            })?;
            ledger.stored = Some(Snapshot { envelope, record });
        }
        Ok(ledger)
    }

    pub fn stored(&self) -> Option<&Record> {
        self.stored.as_ref().map(|stored| &stored.record)
    }

    /// Returns the state to keep of an object, and notes its region.
    pub fn take_in(&mut self, kind: &Kind, instance: &Instance) -> Result<Stored, Halt> {
        let stored = Stored::new(kind, instance)?;
        if let Some(region) = naming::region(kind, &instance.state) {
            self.record.location.region = Some(region);
        }
        Ok(stored)
    }

    /// The first read after a create turns nulls into empty collections, which is not worth a write.
    pub fn ignore_emptied_nulls(&mut self) {
        if let (Some(stored), Some(read)) = (&mut self.stored, self.record.object.stored())
            && stored.record.object.stored().is_some_and(|old| old.is_alike(read))
        {
            stored.record.object.refresh(read.clone());
        }
    }

    /// Writes the record if it has changed. Someone else's object is looked up afresh by each pass
    /// instead, so that the spec can move away from it.
    pub async fn save<W: Cluster + Store>(&mut self, pass: &mut Pass<'_, W>) -> Result<(), Halt> {
        let wanted = match self.record.provenance.is_foreign() {
            true => {
                let Record { uid, replacement, offer, .. } = self.record.clone();
                let old = self.stored().cloned();
                let old = old.or_else(|| (!offer.is_unused()).then(|| Record::new(&uid)));
                old.map(|old| Cow::Owned(Record { denials: None, replacement, offer, ..old }))
            }
            false => Some(Cow::Borrowed(&self.record)),
        };
        if let Some(record) = wanted.filter(|wanted| self.stored() != Some(wanted)) {
            let record = record.into_owned();
            pass.confirm().await?;
            let envelope = pack(&record)?;
            pass.world.swap(&envelope, &record.targets()).await?;
            self.stored = Some(Snapshot { envelope, record });
        }
        Ok(())
    }

    /// Makes one try to store the result of an apply, which needs neither the Lease nor a fresh resource.
    pub async fn insist(
        &mut self,
        store: &mut impl Store,
        insistence: &mut Insistence,
    ) -> Result<Result<Verdict, Fault>, Halt> {
        if self.stored() == Some(&self.record) {
            return Ok(Ok(Verdict::Stored));
        }
        let envelope = pack(&self.record)?;
        let tried = match insistence.is_contested {
            false => {
                store.swap(&envelope, &self.record.targets()).await.map(|()| Verdict::Overwrite)
            }
            true => self.contest(store, &envelope).await,
        };
        match &tried {
            Ok(_) => self.stored = Some(Snapshot { envelope, record: self.record.clone() }),
            Err(fault) => insistence.is_contested |= matches!(fault, Fault::Conflict),
        }
        Ok(tried)
    }

    async fn contest(&self, store: &mut impl Store, ours: &[u8]) -> Result<Verdict, Fault> {
        let theirs = store.load().await?;
        let rival = match theirs.as_deref().map(Record::from_bytes) {
            None => Rival::Removed,
            Some(Ok(record)) => Rival::Record(record.into()),
            Some(Err(_)) => Rival::Unreadable,
        };
        let before = self.stored().cloned().unwrap_or_default();
        let verdict = settle(&before, &self.record, &rival);
        match verdict {
            Verdict::Stored | Verdict::Discard => {}
            Verdict::Yield => store.copy_aside(ours).await?,
            Verdict::Overwrite => store.swap(ours, &self.record.targets()).await?,
            Verdict::Displace => {
                store.copy_aside(&theirs.unwrap_or_default()).await?;
                store.swap(ours, &self.record.targets()).await?;
            }
        }
        Ok(verdict)
    }

    /// Copies the stored record to where nothing overwrites it, if it describes an object.
    pub async fn copy_aside<W: Cluster + Store>(&self, pass: &mut Pass<'_, W>) -> Result<(), Halt> {
        if let Some(stored) = self.stored.as_ref().filter(|stored| stored.record.holds_object()) {
            pass.confirm().await?;
            pass.world.copy_aside(&stored.envelope).await?;
        }
        Ok(())
    }

    pub async fn remove<W: Cluster + Store>(&mut self, pass: &mut Pass<'_, W>) -> Result<(), Halt> {
        if self.stored.is_some() {
            pass.confirm().await?;
            pass.world.remove().await?;
            self.stored = None;
        }
        Ok(())
    }

    /// Writes to the resource what the record knows and it does not show yet.
    pub async fn announce<W: Cluster + Store>(
        &mut self,
        pass: &mut Pass<'_, W>,
    ) -> Result<(), Halt> {
        self.annotate(pass).await?;
        if self.record.superseded_name.take().is_some() { self.save(pass).await } else { Ok(()) }
    }

    pub async fn annotate(&self, pass: &mut Pass<'_, impl Cluster>) -> Result<(), Halt> {
        let Record { external_name, object, create, provenance, .. } = &self.record;
        // The annotation would pass for the user's naming of a stranger's object.
        let name = object.stored().and(external_name.clone()).filter(|_| !provenance.is_foreign());
        let pending = pass.resource().time(annotation::CREATE_PENDING);
        let is_latest = pending.is_some() && create.started() == pending;
        if object.stored().is_some() || is_latest {
            let outcome = match create.has_succeeded() {
                true => annotation::CREATE_SUCCEEDED,
                false => annotation::CREATE_FAILED,
            };
            let ended = if is_latest { create.ended() } else { None };
            let ended = ended.map(|ended| ended.to_string());
            pass.annotate(&[
                (annotation::EXTERNAL_NAME, name),
                (outcome, ended),
                (annotation::ADDRESS, address::of(pass.kind(), &self.record)),
                (annotation::SECRET_OUTPUTS, self.published_outputs(pass)),
            ])
            .await?;
        }
        Ok(())
    }

    /// The names of the secret outputs that the connection Secret holds, for a restore to check.
    fn published_outputs(&self, pass: &Pass<'_, impl Cluster>) -> Option<String> {
        let publishes = pass.resource().spec()["writeConnectionSecretToRef"].is_object()
            && !self.record.provenance.is_foreign();
        let stored = self.record.object.stored().filter(|_| publishes)?;
        Some(address::secret_outputs(pass.kind(), stored).join(",")).filter(|all| !all.is_empty())
    }
}

fn pack(record: &Record) -> Result<Vec<u8>, Problem> {
    record.to_bytes().map_err(|error| Problem::Stated(format!("cannot pack the state: {error}")))
}
