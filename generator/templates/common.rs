//! The parts that all managed resources share.

use std::collections::BTreeMap;

pub use k8s_openapi::apimachinery::pkg::apis::meta::v1::{ObjectMeta, Time};
use serde::{Deserialize, Serialize};

/// The annotation that names the external resource.
pub const EXTERNAL_NAME: &str = "crossplane.io/external-name";

/// What can be asked of any managed resource.
pub trait Managed: k8s_openapi::Metadata<Ty = ObjectMeta> {
    /// The fields of `status.atProvider`.
    type Observation;

    /// Absent until a controller has seen the resource.
    fn status(&self) -> Option<&Status<Self::Observation>>;

    /// The external resource as last observed.
    fn at_provider(&self) -> Option<&Self::Observation> {
        self.status()?.at_provider.as_ref()
    }

    /// The condition of this type, such as `Ready`.
    fn condition(&self, type_: &str) -> Option<&Condition> {
        self.status()?.conditions.iter().find(|condition| condition.type_ == type_)
    }

    /// Whether the external resource is available.
    fn is_ready(&self) -> bool {
        self.condition("Ready").is_some_and(|ready| ready.status == "True")
    }

    /// Whether the current spec has been reconciled without an error.
    fn is_synced(&self) -> bool {
        self.condition("Synced").is_some_and(|synced| {
            let seen = synced.observed_generation;
            synced.status == "True" && (seen.is_none() || seen == self.metadata().generation)
        })
    }

    /// The name or ID of the external resource.
    fn external_name(&self) -> Option<&str> {
        self.metadata().annotations.as_ref()?.get(EXTERNAL_NAME).map(String::as_str)
    }
}

/// The spec of a namespaced resource.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Spec<P> {
    /// The arguments to keep in force.
    pub for_provider: P,
    /// Arguments for the creation only. Identifiers do not belong here.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub init_provider: Option<P>,
    /// What the controller may do. An empty list pauses it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub management_policies: Option<Vec<ManagementPolicy>>,
    /// The ProviderConfig to connect with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provider_config_ref: Option<ProviderConfigReference>,
    /// The Secret that receives the connection details.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub write_connection_secret_to_ref: Option<SecretReference>,
}

/// The spec of a cluster-scoped resource.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ClusterSpec<P> {
    /// The arguments to keep in force.
    pub for_provider: P,
    /// Arguments for the creation only. Identifiers do not belong here.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub init_provider: Option<P>,
    /// What the controller may do. An empty list pauses it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub management_policies: Option<Vec<ManagementPolicy>>,
    /// What becomes of the external resource when this object is deleted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deletion_policy: Option<DeletionPolicy>,
    /// The ProviderConfig to connect with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provider_config_ref: Option<Reference>,
    /// The Secret that receives the connection details.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub write_connection_secret_to_ref: Option<SecretReference>,
}

/// One thing that the controller may do with the external resource.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum ManagementPolicy {
    /// Read it.
    Observe,
    /// Create it.
    Create,
    /// Change it.
    Update,
    /// Delete it.
    Delete,
    /// Copy its defaults into the spec.
    LateInitialize,
    /// All of these.
    #[serde(rename = "*")]
    All,
}

/// What becomes of the external resource when its object is deleted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum DeletionPolicy {
    /// It is deleted too.
    Delete,
    /// It stays.
    Orphan,
}

/// Names a `ProviderConfig` of the same namespace, or a `ClusterProviderConfig`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProviderConfigReference {
    /// Which of the two kinds it is.
    pub kind: String,
    /// Its name.
    pub name: String,
}

/// Names another resource.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reference {
    /// Its name.
    pub name: String,
    /// For namespaced resources only. Defaults to their own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// When to resolve it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub policy: Option<Policy>,
}

impl From<&str> for Reference {
    fn from(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }
}

/// Selects other resources.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Selector {
    /// The labels that they must have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub match_labels: Option<BTreeMap<String, String>>,
    /// Whether they must have the same controller as this resource.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub match_controller_ref: Option<bool>,
    /// For namespaced resources only. Defaults to their own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// When to resolve it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub policy: Option<Policy>,
}

/// When a reference or selector is resolved.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Policy {
    /// Whether a missing target is an error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resolution: Option<Resolution>,
    /// Whether a field that has a value is resolved again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resolve: Option<Resolve>,
}

/// Whether a missing target is an error.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Resolution {
    /// It is.
    Required,
    /// The field stays unset.
    Optional,
}

/// Whether a field that has a value is resolved again.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Resolve {
    /// On every pass.
    Always,
    /// Never.
    IfNotPresent,
}

/// Names a Secret.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SecretReference {
    /// Its name.
    pub name: String,
    /// Cluster-scoped resources must give it, and namespaced ones must not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
}

/// Names one key of a Secret.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SecretKeySelector {
    /// The Secret's name.
    pub name: String,
    /// Cluster-scoped resources must give it, and namespaced ones must not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// The key that holds the value.
    pub key: String,
}

/// The status of a managed resource.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Status<O> {
    /// The external resource as last observed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at_provider: Option<O>,
    /// `Ready`, `Synced` and others.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<Condition>,
    /// The generation that this status describes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed_generation: Option<i64>,
    /// The last value of the `crossplane.io/reconcile-requested-at` annotation that was acted on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_handled_reconcile_at: Option<String>,
    /// A change that is planned and not yet made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan: Option<Plan>,
}

/// One aspect of a resource's state.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Condition {
    /// Such as `Ready` or `Synced`.
    #[serde(rename = "type")]
    pub type_: String,
    /// `True`, `False` or `Unknown`.
    pub status: String,
    /// The cause, in one word.
    pub reason: String,
    /// The cause, for people.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// When it last changed.
    pub last_transition_time: Time,
    /// The generation that it describes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed_generation: Option<i64>,
}

/// A change that is planned and not yet made.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Plan {
    /// Identifies this plan.
    pub id: String,
    /// What it would do.
    pub action: String,
    /// The fields that it would change.
    pub changes: Vec<Change>,
    /// How many further changes are not listed.
    pub omitted: i64,
    /// What refers to an external resource that is to be replaced.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dependants: Vec<Dependant>,
    /// What the order of the replacement means for them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dependants_note: Option<String>,
    /// How many further dependants are not listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub omitted_dependants: Option<i64>,
}

/// One field of another resource that has its value from this one.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Dependant {
    /// That resource's API version.
    pub api_version: String,
    /// Its kind.
    pub kind: String,
    /// Its namespace, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// Its name.
    pub name: String,
    /// The field, as its manifest spells it.
    pub path: String,
    /// `None`, `Update`, `Replace`, `DoesNotFollow` or `Unknown`.
    pub effect: String,
    /// Whether that change waits for an approval of its own.
    pub needs_approval: bool,
    /// The effect in words.
    pub message: String,
}

/// One field that a plan would change.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Change {
    /// The field, as the manifest spells it.
    pub path: String,
    /// Its value now.
    pub before: String,
    /// Its planned value.
    pub after: String,
    /// Whether the external resource would have to be replaced.
    pub forces_replacement: bool,
}
