//! The world of a preview. It reads for real, writes only to memory, and has no way to apply.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use jetbridge_lifecycle::{
    Cluster, Connected, Currency, Details, Fault, Fence, Found, Plugin, Preview, Resource, Store,
    Subject, Successor, TargetQuery, World, Writer, locate, preview, traces,
};
use jetbridge_model::{Kind, SecretName, SecretRef, Secrets, Tagged};
use jetbridge_session::Session;
use jetbridge_value::{Instance, Path, Planned, Value};
use jiff::Timestamp;
use serde_json::Value as Json;

use crate::Survey;

/// The planned successors, by the UIDs of their resources.
pub(crate) type Successors = HashMap<String, Successor>;

/// What one preview starts from.
pub(crate) struct Start {
    pub kind: Arc<Kind>,
    pub resource: Resource,
    /// The place of the stored record, and its envelope.
    pub record: Option<(String, Vec<u8>)>,
    pub digest_key: Option<Vec<u8>>,
    /// Where the cluster keeps its records. Without that, no other resource has a claim.
    pub state_namespaces: Vec<String>,
    /// The one of those that has this record.
    pub home: Option<String>,
    /// An import ID with the object that it is known to lead to, which saves asking the cloud.
    pub known: Option<(String, Instance)>,
    /// Values to mask beyond those that the preview meets itself.
    pub secrets: Vec<String>,
    pub field_owners: Vec<Json>,
    pub successors: Arc<Successors>,
    /// The records that other previews have left, by the marks of their targets. They count before the cluster's.
    pub referrers: Arc<HashMap<String, Vec<Vec<u8>>>>,
}

struct Driver<'a, F> {
    survey: &'a Survey,
    /// The writes of the preview change this.
    memory: Start,
    find: F,
    session: Option<Session>,
    seeded: Secrets,
    imported_by: Option<String>,
}

/// Finds the resources that a reference may lead to.
pub(crate) trait Find: AsyncFn(TargetQuery) -> Result<Vec<Resource>, Fault> {}

impl<F: AsyncFn(TargetQuery) -> Result<Vec<Resource>, Fault>> Find for F {}

impl Start {
    pub fn new(kind: Arc<Kind>, resource: Resource) -> Self {
        let (record, digest_key, state_namespaces, known, secrets) = Default::default();
        let (home, field_owners, successors, referrers) = Default::default();
        Self {
            kind,
            resource,
            record,
            digest_key,
            state_namespaces,
            known,
            secrets,
            home,
            field_owners,
            successors,
            referrers,
        }
    }
}

impl Survey {
    pub(crate) async fn preview(&self, start: Start, find: impl Find) -> Preview {
        let (mut driver, subject) = Driver::new(self, start, find);
        preview(&mut driver, &subject).await
    }

    /// Returns the object as a status shows it, and the ID of the import that found it, if one did.
    pub(crate) async fn locate(&self, start: Start) -> Result<(Json, Option<String>), String> {
        let (mut driver, subject) = Driver::new(self, start, async |_| Ok(Vec::new()));
        Ok((locate(&mut driver, &subject).await?, driver.imported_by))
    }
}

impl<'a, F> Driver<'a, F> {
    fn new(survey: &'a Survey, memory: Start, find: F) -> (Self, Subject) {
        let (setup, kind) = (&survey.setup, memory.kind.clone());
        let subject =
            Subject { hooks: kind.hooks_among(&setup.hooks), kind, options: setup.options };
        let (session, seeded, imported_by) = Default::default();
        (Self { survey, memory, find, session, seeded, imported_by }, subject)
    }

    async fn call<T>(
        &self,
        call: impl AsyncFnOnce(&Session, &Kind) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let bug = || Fault::Failed("no plugin is connected; this is a bug in jetbridge".into());
        let session = self.session.as_ref().ok_or_else(bug)?;
        self.survey.access.watched(call(session, &self.memory.kind).await)
    }
}

impl<F: Find> World for Driver<'_, F> {
    fn now(&self) -> Timestamp {
        Timestamp::now()
    }

    fn random(&mut self) -> [u8; 32] {
        rand::random()
    }
}

impl<F: Find> Cluster for Driver<'_, F> {
    fn resource(&self) -> &Resource {
        &self.memory.resource
    }

    fn fence(&self) -> Fence {
        Fence::Open
    }

    async fn confirm(&mut self) -> Result<(), Fault> {
        Ok(())
    }

    async fn patch(&mut self, patch: Json, _: Writer) -> Result<(), Fault> {
        let mut json = self.memory.resource.json().clone();
        json_patch::merge(&mut json, &patch);
        self.memory.resource = json.into();
        Ok(())
    }

    async fn is_kind_being_removed(&mut self) -> Result<bool, Fault> {
        Ok(false)
    }

    async fn field_owners(&mut self) -> Result<Vec<Json>, Fault> {
        Ok(self.memory.field_owners.clone())
    }

    async fn find_targets(&mut self, query: TargetQuery) -> Result<Vec<Found>, Fault> {
        let found = |target: Resource| match self.memory.successors.get(target.uid()).cloned() {
            Some(Successor { now, then }) => Found::Replaced { now, successor: then },
            None => Found::in_preview(target),
        };
        Ok((self.find)(query).await?.into_iter().map(found).collect())
    }

    async fn namesakes(
        &mut self,
        wanted: Vec<String>,
        _: Currency,
    ) -> Result<Vec<Resource>, Fault> {
        let Start { kind, resource: own, state_namespaces, .. } = &self.memory;
        if state_namespaces.is_empty() {
            return Ok(Vec::new());
        }
        let all = self.survey.resources_of(kind).await;
        let namesakes = all.iter().filter(|other| {
            (other.namespace(), other.name()) != (own.namespace(), own.name())
                && traces(other).iter().any(|trace| wanted.iter().any(|one| one == trace))
        });
        Ok(namesakes.cloned().collect())
    }

    async fn read_secrets(&mut self, names: Vec<SecretName>) -> Result<Secrets, Fault> {
        let mut secrets = self.survey.secrets(names).await?;
        for (name, data) in self.seeded.0.clone() {
            secrets.0.entry(name).or_default().extend(data);
        }
        Ok(secrets)
    }

    async fn seed_secret(&mut self, reference: SecretRef, value: String) -> Result<(), Fault> {
        let data = self.seeded.0.entry(reference.secret).or_default();
        data.insert(reference.key.unwrap_or_default(), value.into_bytes());
        Ok(())
    }

    async fn publish(&mut self, _: Details) -> Result<(), Fault> {
        Ok(())
    }
}

impl<F> Store for Driver<'_, F> {
    fn place(&self) -> String {
        self.memory.record.as_ref().map(|(place, _)| place.clone()).unwrap_or_default()
    }

    async fn load(&mut self) -> Result<Option<Vec<u8>>, Fault> {
        Ok(self.memory.record.as_ref().map(|(_, envelope)| envelope.clone()))
    }

    async fn load_other(&mut self, other: &Resource) -> Result<Option<Vec<u8>>, Fault> {
        for namespace in &self.memory.state_namespaces {
            if let Some(cluster) = &self.survey.setup.cluster
                && let Some((_, envelope)) = cluster.record(namespace, other).await?
            {
                return Ok(Some(envelope));
            }
        }
        Ok(None)
    }

    async fn load_target(&mut self, target: &Resource) -> Result<Option<Vec<u8>>, Fault> {
        self.load_other(target).await
    }

    async fn load_referrers(&mut self, mark: &str) -> Result<Vec<Vec<u8>>, Fault> {
        let mut found = self.memory.referrers.get(mark).cloned().unwrap_or_default();
        // A resource's dependants keep their records where it keeps its own.
        if let (Some(cluster), Some(namespace)) = (&self.survey.setup.cluster, &self.memory.home) {
            found.extend(cluster.referrers(namespace, mark).await?);
        }
        Ok(found)
    }

    async fn swap(&mut self, envelope: &[u8], _: &BTreeSet<&str>) -> Result<(), Fault> {
        self.memory.record = Some((self.place(), envelope.to_vec()));
        Ok(())
    }

    async fn remove(&mut self) -> Result<(), Fault> {
        self.memory.record = None;
        Ok(())
    }

    async fn copy_aside(&mut self, _: &[u8]) -> Result<(), Fault> {
        Ok(())
    }

    async fn digest_key(&mut self) -> Result<Vec<u8>, Fault> {
        Ok(self.memory.digest_key.get_or_insert_with(|| rand::random::<[u8; 32]>().into()).clone())
    }
}

impl<F> Plugin for Driver<'_, F> {
    async fn connect(&mut self, region: Option<String>) -> Result<Connected, Fault> {
        let named = self.memory.resource.config_ref();
        let (session, mut connected) = self.survey.connect(&named, region.as_deref()).await?;
        connected.secrets.extend_from_slice(&self.memory.secrets);
        self.session = Some(session);
        Ok(connected)
    }

    async fn upgrade(&mut self, version: i64, json: &str) -> Result<Value, Fault> {
        self.call(async |session, kind| session.upgrade(kind, version, json).await).await
    }

    async fn import(&mut self, id: &str) -> Result<Instance, Fault> {
        let imported = match &self.memory.known {
            Some((known, object)) if known == id => object.clone(),
            _ => self.call(async |session, kind| session.import(kind, id).await).await?,
        };
        if imported.exists() {
            self.imported_by = Some(id.to_owned());
        }
        Ok(imported)
    }

    async fn search(
        &mut self,
        arguments: &Value,
        path: &Path,
        value: &Value,
    ) -> Result<Vec<Instance>, Fault> {
        self.call(async |session, kind| session.search(kind, arguments, path, value).await).await
    }

    async fn search_tags(
        &mut self,
        region: Option<&str>,
        key: &str,
        value: &str,
    ) -> Result<Option<Vec<Tagged>>, Fault> {
        self.call(async |session, _| session.search_tags(region, key, value).await).await
    }

    async fn read(&mut self, current: &Instance) -> Result<Instance, Fault> {
        match &self.memory.known {
            Some((_, object)) if object == current => Ok(object.clone()),
            _ => self.call(async |session, kind| session.read(kind, current).await).await,
        }
    }

    async fn validate(&mut self, config: &Value) -> Result<(), Fault> {
        self.call(async |session, kind| session.validate(kind, config).await).await
    }

    async fn plan(&mut self, prior: &Instance, config: &Value) -> Result<Planned, Fault> {
        self.call(async |session, kind| session.plan(kind, prior, config).await).await
    }
}
