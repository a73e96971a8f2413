//! A cluster, a store and a cloud in memory, which replicas share.

use std::{collections::BTreeMap, sync::Arc};

use jetbridge_lifecycle::{
    AdoptionPolicy, End, Event, Failure, Fence, Halt, Options, Outcome, Problem, Resource,
};
use jetbridge_model::{DiffHook, Kind, SecretName, Secrets, TagPolicy};
use jetbridge_value::Value;
use jiff::Timestamp;
use serde_json::{Value as Json, json};

pub struct World {
    pub kind: Arc<Kind>,
    pub options: Options,
    pub tags: TagPolicy,
    /// The resource's `managedFields`.
    pub field_owners: Vec<Json>,
    /// What the plugin plans for arguments that a configuration leaves out.
    pub defaults: Value,
    /// The plugin refuses a configuration that sets both of these arguments.
    pub conflict: Option<[&'static str; 2]>,
    pub hooks: Vec<Arc<dyn DiffHook>>,
    /// Every version of the resource so far. The last is null once it is gone.
    pub versions: Vec<Json>,
    pub events: Vec<Event>,
    pub secrets: Secrets,
    /// The resources that references can lead to, by name.
    pub targets: BTreeMap<String, Resource>,
    /// For each resource's UID, the part of its spec that the reference resolver wrote.
    pub resolved: BTreeMap<String, Json>,
    pub record: Option<Vec<u8>>,
    /// It moves with every write, for compare-and-swap.
    pub record_version: u64,
    /// The other resources of the kind, each with its record.
    pub others: Vec<Party>,
    pub aside: Vec<Vec<u8>>,
    pub cloud: BTreeMap<String, Value>,
    /// The account that the ProviderConfig leads to.
    pub account: String,
    /// Where the plugin knows no account, the server that its settings name.
    pub host: Option<String>,
    /// The password that the cloud gives a new object, and never tells again.
    pub made_up: Option<&'static str>,
    pub is_kind_being_removed: bool,
    /// Whether a create is checked at once, as the controller does.
    pub checks_creates: bool,
    /// The configuration of each apply, or for a delete the state.
    pub sent: Vec<Value>,
    /// The cloud denies so many of the next reads of objects that it holds.
    pub lies: usize,
    /// No search shows the objects with these IDs.
    pub unlisted: Vec<String>,
    /// Whether the definition has a tag search.
    pub has_tag_search: bool,
    pub applies: usize,
    pub upgrades: usize,
    /// What the Leases allow each replica.
    pub fences: [Fence; 2],
    pub sabotage: Option<Sabotage>,
    /// The outcome of the latest pass, if it came to its end.
    pub finished: Option<Outcome>,
    pub now: Timestamp,
    pub random: fastrand::Rng,
}

/// A resource that the passes are not about for now.
pub struct Party {
    pub versions: Vec<Json>,
    pub record: Option<Vec<u8>>,
    record_version: u64,
}

/// Takes a safeguard out, to show that the simulation would notice.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Sabotage {
    /// The pending annotation is never written.
    ForgetIntent,
    /// The store takes every write, whatever it has replaced.
    BlindWrites,
    /// A replica is told that it holds the Lease when it does not.
    IgnoreLease,
    /// One read that finds no object is believed.
    BelieveOneRead,
    /// No resource learns of another for the same object.
    NoNamesakes,
}

pub fn secret(name: &str) -> SecretName {
    SecretName { namespace: "default".into(), name: name.into() }
}

/// Points at what [`World::set_password`] sets.
pub fn password_ref() -> Json {
    json!({"namespace": "default", "name": "input", "key": "password"})
}

pub fn merge(target: &mut Json, patch: &Json) {
    let Json::Object(fields) = patch else { return *target = patch.clone() };
    for (name, value) in fields {
        merge(&mut target[name], value);
    }
    if let Some(fields) = target.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
}

impl World {
    pub fn new(kind: Arc<Kind>, patch: &Json) -> Self {
        let first = json!({"metadata": {"name": "thing", "uid": "u"}, "spec": {"forProvider": {"zone": "a", "size": "1"}}});
        let mut world = Self {
            kind,
            options: Options {
                management_policies: true,
                default_tags: true,
                trust_namespaces: false,
                adoption: AdoptionPolicy::Marked,
                absence_reads: Options::ABSENCE_READS,
            },
            lies: 0,
            unlisted: Vec::new(),
            has_tag_search: false,
            tags: TagPolicy::default(),
            field_owners: Vec::new(),
            defaults: Value::Null,
            conflict: None,
            hooks: Vec::new(),
            versions: vec![first],
            events: Vec::new(),
            secrets: Secrets::default(),
            targets: BTreeMap::new(),
            resolved: BTreeMap::new(),
            record: None,
            record_version: 0,
            others: Vec::new(),
            host: None,
            made_up: None,
            aside: Vec::new(),
            cloud: BTreeMap::new(),
            account: "first".into(),
            is_kind_being_removed: false,
            checks_creates: false,
            sent: Vec::new(),
            applies: 0,
            upgrades: 0,
            fences: [Fence::Open; 2],
            sabotage: None,
            finished: None,
            now: "2026-01-01T00:00:00Z".parse().unwrap(),
            random: fastrand::Rng::with_seed(1),
        };
        world.patch(patch);
        world.versions.remove(0);
        world
    }

    pub fn resource(&self) -> Resource {
        self.versions.last().unwrap().clone().into()
    }

    /// Adds a younger resource with this UID, and turns to it.
    pub fn add(&mut self, uid: &str, patch: &Json) {
        let mut versions = Self::new(self.kind.clone(), patch).versions;
        versions[0]["metadata"]["uid"] = uid.into();
        self.others.push(Party { versions, record: None, record_version: 0 });
        self.turn_to(uid);
    }

    /// From now on, passes and changes are about the resource that had this UID at first.
    pub fn turn_to(&mut self, uid: &str) -> &mut Self {
        let mut others = self.others.iter_mut();
        if let Some(party) = others.find(|party| party.versions[0]["metadata"]["uid"] == uid) {
            std::mem::swap(&mut party.versions, &mut self.versions);
            std::mem::swap(&mut party.record, &mut self.record);
            std::mem::swap(&mut party.record_version, &mut self.record_version);
        }
        self
    }

    pub fn is_gone(&self) -> bool {
        self.resource().json().is_null()
    }

    pub fn end(&self) -> Option<&End> {
        self.finished.as_ref().map(|outcome| &outcome.end)
    }

    /// What the latest pass failed of.
    pub fn problem(&self) -> Option<&Problem> {
        match self.end()? {
            End::Halted(Halt::Failed(Failure { problem, .. })) => Some(problem),
            _ => None,
        }
    }

    pub fn set_password(&mut self, password: &str) {
        self.secrets.0.insert(secret("input"), [("password".into(), password.into())].into());
    }

    pub fn patch(&mut self, patch: &Json) {
        let before = self.resource();
        let mut next = before.json().clone();
        if next.is_null() {
            return;
        }
        merge(&mut next, patch);
        let version: u64 = before.version().parse().unwrap_or(0);
        next["metadata"]["resourceVersion"] = (version + 1).to_string().into();
        next["metadata"]["generation"] =
            (before.generation() + i64::from(patch.get("spec").is_some())).into();
        let changed = Resource::from(next.clone());
        let is_gone = changed.is_deleted() && changed.finalizers().next().is_none();
        self.versions.push(if is_gone { Json::Null } else { next });
    }

    pub fn annotate(&mut self, name: &str, value: impl Into<Json>) {
        self.patch(&json!({"metadata": {"annotations": {name: value.into()}}}));
    }

    pub fn edit(&mut self, for_provider: Json) {
        self.patch(&json!({"spec": {"forProvider": for_provider}}));
    }

    pub fn delete(&mut self) {
        self.patch(&json!({"metadata": {"deletionTimestamp": "2026-01-01T00:00:00Z"}}));
    }

    pub fn add_target(&mut self, name: &str) {
        let annotations = json!({"crossplane.io/external-name": format!("net-{name}")});
        let target = json!({"metadata": {"name": name, "uid": name, "annotations": annotations}});
        self.targets.insert(name.into(), target.into());
    }
}
