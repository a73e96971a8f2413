//! A managed resource, as the API server has it.

use std::{sync::Arc, time::Duration};

use jetbridge_model::Scope;
use jiff::{SignedDuration, Timestamp};
use serde_json::Value as Json;
use sha2::{Digest, Sha256};

pub const FINALIZER: &str = "finalizer.managedresource.crossplane.io";

pub mod annotation {
    pub const EXTERNAL_NAME: &str = "crossplane.io/external-name";
    pub const CREATE_PENDING: &str = "crossplane.io/external-create-pending";
    pub const CREATE_SUCCEEDED: &str = "crossplane.io/external-create-succeeded";
    pub const CREATE_FAILED: &str = "crossplane.io/external-create-failed";
    pub const PAUSED: &str = "crossplane.io/paused";
    pub const POLL_INTERVAL: &str = "crossplane.io/poll-interval";
    pub const RECONCILE_REQUESTED: &str = "crossplane.io/reconcile-requested-at";
    pub const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
    pub const IGNORE_FIELDS: &str = "jetbridge.io/ignore-fields";
    pub const ADDRESS: &str = "jetbridge.io/address";
    pub const SECRET_OUTPUTS: &str = "jetbridge.io/secret-outputs";
    pub const HAND_OVER: &str = "jetbridge.io/hand-over";
    pub const APPROVAL: &str = "jetbridge.io/approval";
    pub const APPROVED_PLAN: &str = "jetbridge.io/approved-plan";
    pub const RECREATE: &str = "jetbridge.io/recreate";
    pub const REPLACEMENT: &str = "jetbridge.io/replacement";
}

#[derive(Debug, Clone, PartialEq)]
pub struct Resource(Arc<Json>);

/// The ProviderConfig that a resource names.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct ConfigRef {
    /// The resource's scope decides the API group.
    pub scope: Scope,
    pub kind: String,
    pub namespace: Option<String>,
    pub name: String,
}

impl std::fmt::Display for ConfigRef {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.namespace {
            Some(namespace) => write!(f, "{} {namespace}/{}", self.kind, self.name),
            None => write!(f, "{} {}", self.kind, self.name),
        }
    }
}

impl From<Json> for Resource {
    fn from(json: Json) -> Self {
        Self(Arc::new(json))
    }
}

impl Resource {
    /// Any longer time from a manifest counts as this, so that no clock overflows.
    pub const LONGEST_INTERVAL: Duration = Duration::from_secs(366 * 86_400);

    pub fn json(&self) -> &Json {
        &self.0
    }

    pub fn metadata(&self) -> &Json {
        &self.0["metadata"]
    }

    pub fn spec(&self) -> &Json {
        &self.0["spec"]
    }

    pub fn status(&self) -> &Json {
        &self.0["status"]
    }

    pub fn kind(&self) -> &str {
        self.0["kind"].as_str().unwrap_or_default()
    }

    pub fn group(&self) -> &str {
        self.0["apiVersion"]
            .as_str()
            .and_then(|version| version.split('/').next())
            .unwrap_or_default()
    }

    pub fn name(&self) -> &str {
        self.metadata()["name"].as_str().unwrap_or_default()
    }

    pub fn namespace(&self) -> Option<&str> {
        self.metadata()["namespace"].as_str()
    }

    pub fn uid(&self) -> &str {
        self.metadata()["uid"].as_str().unwrap_or_default()
    }

    /// A short digest of its kind and name, which a restore leaves as it is.
    pub fn mark(&self) -> String {
        Self::mark_of(self.group(), self.kind(), self.namespace(), self.name())
    }

    pub fn mark_of(group: &str, kind: &str, namespace: Option<&str>, name: &str) -> String {
        let parts = serde_json::json!([group, kind, namespace, name]);
        hex::encode(&Sha256::digest(parts.to_string())[..10])
    }

    pub fn version(&self) -> &str {
        self.metadata()["resourceVersion"].as_str().unwrap_or_default()
    }

    pub fn generation(&self) -> i64 {
        self.metadata()["generation"].as_i64().unwrap_or_default()
    }

    pub fn is_deleted(&self) -> bool {
        !self.metadata()["deletionTimestamp"].is_null()
    }

    pub fn finalizers(&self) -> impl Iterator<Item = &str> {
        self.metadata()["finalizers"].as_array().into_iter().flatten().filter_map(Json::as_str)
    }

    /// Whether the annotation pauses it. Empty policies do so too.
    pub(crate) fn is_paused(&self) -> bool {
        self.annotation(annotation::PAUSED) == Some("true")
    }

    /// Whether its status describes an object.
    pub fn shows_object(&self) -> bool {
        self.status()["atProvider"].as_object().is_some_and(|shown| !shown.is_empty())
    }

    /// Whether our finalizer is on it.
    pub fn is_held(&self) -> bool {
        self.finalizers().any(|name| name == FINALIZER)
    }

    pub fn controller_uid(&self) -> Option<&str> {
        let owners = self.metadata()["ownerReferences"].as_array()?;
        owners.iter().find(|owner| owner["controller"] == true)?["uid"].as_str()
    }

    /// An empty annotation counts as absent.
    pub fn annotation(&self, name: &str) -> Option<&str> {
        self.metadata()["annotations"][name].as_str().filter(|value| !value.is_empty())
    }

    pub fn external_name(&self) -> Option<&str> {
        self.annotation(annotation::EXTERNAL_NAME)
    }

    pub(crate) fn time(&self, annotation: &str) -> Option<Timestamp> {
        self.annotation(annotation)?.parse().ok()
    }

    /// When the latest create ended, as the annotations have it.
    pub(crate) fn last_create_outcome(&self) -> Option<Timestamp> {
        self.time(annotation::CREATE_SUCCEEDED).max(self.time(annotation::CREATE_FAILED))
    }

    /// An invalid or non-positive interval is ignored, as Crossplane does.
    pub fn poll_interval(&self) -> Option<Duration> {
        let interval: SignedDuration = self.annotation(annotation::POLL_INTERVAL)?.parse().ok()?;
        interval
            .is_positive()
            .then(|| interval.unsigned_abs().clamp(Duration::from_secs(1), Self::LONGEST_INTERVAL))
    }

    pub fn config_ref(&self) -> ConfigRef {
        let given = &self.spec()["providerConfigRef"];
        let (scope, kind) = match self.namespace() {
            None => (Scope::Cluster, "ProviderConfig"),
            Some(_) => {
                (Scope::Namespaced, given["kind"].as_str().unwrap_or("ClusterProviderConfig"))
            }
        };
        ConfigRef {
            scope,
            kind: kind.to_owned(),
            namespace: self.namespace().filter(|_| kind == "ProviderConfig").map(str::to_owned),
            name: given["name"].as_str().unwrap_or("default").to_owned(),
        }
    }
}
