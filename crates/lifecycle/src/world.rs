//! What the lifecycle asks of the world. The controller, `plan`, `import` and the simulation each supply one.
//!
//! Most of these types hold secrets, so they have no `Debug`.

// Every caller names a concrete world, so the compiler can tell whether its future is `Send`.
#![allow(async_fn_in_trait)]

use std::collections::{BTreeMap, BTreeSet};

use jetbridge_model::{Facts, Fate, Names, SecretName, SecretRef, Secrets, TagPolicy, Tagged};
use jetbridge_value::{Applied, Diagnostic, Instance, Path, Planned, Value};
use jiff::Timestamp;
use serde_json::Value as Json;

use crate::{redact::Sentence, report::contents::Report, resource::Resource};

/// All that a pass needs, short of changing the cloud.
pub trait World: Cluster + Store + Plugin {
    fn now(&self) -> Timestamp;

    /// The bytes come fresh from a secure source.
    fn random(&mut self) -> [u8; 32];
}

/// The API server, as one resource sees it.
pub trait Cluster {
    /// The copy that the pass began with, and the pass's own writes since.
    fn resource(&self) -> &Resource;

    /// Whether this replica may serve the resource at this very moment.
    fn fence(&self) -> Fence;

    /// Conflicts unless the API server itself still has this version of the resource.
    async fn confirm(&mut self) -> Result<(), Fault>;

    /// Sends a merge patch, which conflicts if the resource has changed.
    async fn patch(&mut self, patch: Json, writer: Writer) -> Result<(), Fault>;

    /// The resource's `managedFields`, which no cached copy has.
    async fn field_owners(&mut self) -> Result<Vec<Json>, Fault>;

    /// Asks the API server itself whether the kind's CRD is being deleted.
    async fn is_kind_being_removed(&mut self) -> Result<bool, Fault>;

    /// Any change to what the query reads calls for another pass.
    async fn find_targets(&mut self, query: TargetQuery) -> Result<Vec<Found>, Fault>;

    /// The other resources of this type, in either scope, that have one of these [`traces`](crate::traces).
    async fn namesakes(
        &mut self,
        traces: Vec<String>,
        currency: Currency,
    ) -> Result<Vec<Resource>, Fault>;

    /// Leaves out those that do not exist.
    async fn read_secrets(&mut self, names: Vec<SecretName>) -> Result<Secrets, Fault>;

    /// Gives a Secret's key this value, unless it has one.
    async fn seed_secret(&mut self, reference: SecretRef, value: String) -> Result<(), Fault>;

    /// Adds keys to the connection Secret, after dropping those of any other object.
    async fn publish(&mut self, details: Details) -> Result<(), Fault>;
}

/// The place of one resource's record. It holds bytes, and decides nothing.
pub trait Store {
    /// What messages call the place.
    fn place(&self) -> String;

    async fn load(&mut self) -> Result<Option<Vec<u8>>, Fault>;

    /// Reads the record of a rival. Any change to that resource from here on calls for another pass.
    async fn load_other(&mut self, other: &Resource) -> Result<Option<Vec<u8>>, Fault>;

    /// Reads the record of a reference's target. Any change to that record calls for another pass.
    async fn load_target(&mut self, target: &Resource) -> Result<Option<Vec<u8>>, Fault>;

    /// Reads the records that have this mark among their targets. Any change to them calls for another pass.
    async fn load_referrers(&mut self, mark: &str) -> Result<Vec<Vec<u8>>, Fault>;

    /// Conflicts if another has written since our last load or swap.
    async fn swap(&mut self, envelope: &[u8], targets: &BTreeSet<&str>) -> Result<(), Fault>;

    /// Conflicts as [`Self::swap`] does.
    async fn remove(&mut self) -> Result<(), Fault>;

    /// Keeps a copy where nothing overwrites it.
    async fn copy_aside(&mut self, envelope: &[u8]) -> Result<(), Fault>;

    /// The installation's key for digests of secret values.
    async fn digest_key(&mut self) -> Result<Vec<u8>, Fault>;
}

/// The plugin's calls that change nothing.
pub trait Plugin {
    /// Gets hold of a plugin for the resource's ProviderConfig. It comes before any other call.
    async fn connect(&mut self, region: Option<String>) -> Result<Connected, Fault>;

    async fn upgrade(&mut self, version: i64, json: &str) -> Result<Value, Fault>;

    /// The instance does not exist if the plugin has no import.
    async fn import(&mut self, id: &str) -> Result<Instance, Fault>;

    /// The objects that a listing with these arguments finds with `value` at `path`. An error along
    /// the way counts only if it finds none.
    async fn search(
        &mut self,
        arguments: &Value,
        path: &Path,
        value: &Value,
    ) -> Result<Vec<Instance>, Fault>;

    /// The objects of any type that bear this tag. `None` if the definition has no tag search.
    async fn search_tags(
        &mut self,
        region: Option<&str>,
        key: &str,
        value: &str,
    ) -> Result<Option<Vec<Tagged>>, Fault>;

    async fn read(&mut self, current: &Instance) -> Result<Instance, Fault>;

    async fn validate(&mut self, config: &Value) -> Result<(), Fault>;

    /// A null `config` plans a delete.
    async fn plan(&mut self, prior: &Instance, config: &Value) -> Result<Planned, Fault>;
}

/// A world that can change the cloud. The worlds of `plan` and `import` cannot.
pub trait Applier: World {
    /// Gets room for the applies of this pass.
    async fn admit(&mut self) -> Result<(), Fault>;

    /// After an `Err`, nothing is known of what the cloud did.
    async fn apply(&mut self, apply: Apply<'_>) -> Result<ApplyReply, Fault>;

    /// The resource as the API server itself has it now.
    async fn fetch(&mut self) -> Result<Option<Resource>, Fault>;

    /// Takes this copy as the one that further writes build on.
    fn go_on_with(&mut self, resource: Resource);

    /// Shows a report as far as it can, before the pass has ended.
    async fn tell(&mut self, report: Report);

    /// Waits before the next try to store the result of an apply.
    async fn back_off(&mut self, failures: usize, fault: &Fault);
}

#[derive(Clone)]
pub enum Fault {
    /// Someone else wrote first.
    Conflict,
    /// The pass cannot be served now, and the world starts another when it can.
    Deferred,
    /// The plugin said no.
    Refused(Vec<Diagnostic>),
    Failed(Sentence),
}

/// What the Leases allow this replica to do for the resource.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fence {
    Open,
    /// Its ProviderConfig is being handed over. What was admitted may end, and nothing else begins.
    Closing,
    /// The Lease has lapsed, so another replica may be serving already.
    Closed,
}

/// How sure a search has to be that it has missed no new resource.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Currency {
    Cached,
    /// The API server has to confirm it.
    Checked,
}

/// What is known of a configured plugin.
#[derive(Clone, Default)]
pub struct Connected {
    pub facts: Facts,
    /// The ProviderConfig's secret values, which no message may show.
    pub secrets: Vec<String>,
    pub tags: TagPolicy,
}

/// What a connection Secret is to hold.
pub struct Details {
    pub secret: SecretName,
    /// The external name of the object that the values are of.
    pub object: String,
    pub data: BTreeMap<String, Vec<u8>>,
}

pub struct Apply<'a> {
    /// Null for a create.
    pub prior: &'a Value,
    pub planned: &'a Instance,
    /// Null for a delete.
    pub config: &'a Value,
    /// The status to show if the apply takes long.
    pub progress: Json,
}

pub struct ApplyReply {
    pub applied: Applied,
    /// What the errors say of a create that returned no object.
    pub fate: Fate,
}

/// Which field manager a patch goes under.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Writer {
    Controller,
    ReferenceResolver,
}

impl Writer {
    /// The field managers under which we and upjet's providers initialise a spec.
    pub const CONTROLLERS: [&str; 2] = ["jetbridge", "provider"];

    /// Crossplane's name for it, so that field ownership carries over from other providers.
    pub const RESOLVER_NAME: &str = "managed.crossplane.io/api-simple-reference-resolver";
}

/// Asks for resources of another kind, in the same scope.
#[derive(Debug, Clone, PartialEq)]
pub struct TargetQuery {
    pub kind: Names,
    pub namespace: Option<String>,
    pub target: Target,
    /// Only those whose controller has this UID are wanted. A world may answer with others too.
    pub controller: Option<String>,
    pub reads: Reads,
}

/// What a pass looks at in the resources that it finds.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Reads {
    /// Their [`offer`](crate::offer) for a reference with this path.
    Value(Option<String>),
    All,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Target {
    Named(String),
    Labelled(BTreeMap<String, String>),
}

/// A resource that a reference leads to.
pub enum Found {
    /// A reference waits for a value that the resource lacks.
    Existing(Resource),
    /// A preview takes its create as done, so a value that it lacks is merely unknown.
    Planned(Resource),
    /// A preview has planned a new object for it, which would leave it as `successor`.
    Replaced { now: Resource, successor: Resource },
}

impl Found {
    pub fn resource(&self) -> &Resource {
        let (Self::Existing(resource)
        | Self::Planned(resource)
        | Self::Replaced { now: resource, .. }) = self;
        resource
    }
}
