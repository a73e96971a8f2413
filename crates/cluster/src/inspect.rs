//! Reading a cluster from outside the controller. Nothing here writes.

use std::collections::BTreeMap;

use anyhow::Result;
use jetbridge_lifecycle::{Fault, Resource};
use jetbridge_model::SecretName;
use k8s_openapi::api::core::v1::Secret;
use kube::{
    Api, Client,
    api::{ApiResource, DynamicObject, GroupVersionKind, ListParams},
};
use serde_json::Value as Json;

use crate::{
    api::{self, crd_name, optional, request},
    store::StateStore,
};

pub struct Inspector {
    client: Client,
}

/// Where the API server keeps a kind.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct KindAddress {
    pub group: String,
    pub version: String,
    pub kind: String,
    pub plural: String,
}

impl KindAddress {
    fn api_resource(&self) -> ApiResource {
        let gvk = GroupVersionKind::gvk(&self.group, &self.version, &self.kind);
        ApiResource::from_gvk_with_plural(&gvk, &self.plural)
    }
}

impl Inspector {
    /// `None` if no kubeconfig names a cluster. One that is named and cannot be reached is an error.
    pub async fn connect() -> Result<Option<Self>> {
        let in_pod = std::env::var_os("KUBERNETES_SERVICE_HOST").is_some();
        let is_named = match kube::config::Kubeconfig::read() {
            Ok(config) => config.current_context.is_some_and(|name| !name.is_empty()),
            Err(kube::config::KubeconfigError::ReadConfig(cause, _)) => {
                cause.kind() != std::io::ErrorKind::NotFound
            }
            Err(error) => !matches!(error, kube::config::KubeconfigError::FindPath),
        };
        Ok(if in_pod || is_named { Some(Self { client: api::connect().await? }) } else { None })
    }

    pub fn default_namespace(&self) -> &str {
        self.client.default_namespace()
    }

    /// The object keeps its `managedFields`.
    pub async fn get(
        &self,
        kind: &KindAddress,
        namespace: Option<&str>,
        name: &str,
    ) -> Result<Option<Json>, Fault> {
        if !namespace.into_iter().chain([name]).all(api::is_name) {
            return Ok(None);
        }
        let kind = kind.api_resource();
        let objects = api::dynamic(&self.client, &kind, namespace);
        let found: Option<DynamicObject> =
            request(format!("read {} {name}", crd_name(&kind)), optional(objects.get(name)))
                .await?;
        Ok(found.and_then(|object| serde_json::to_value(object).ok()))
    }

    /// There are none if the kind has no CRD. Without a namespace, it lists from all of them.
    pub async fn list(
        &self,
        kind: &KindAddress,
        namespace: Option<&str>,
    ) -> Result<Vec<Resource>, Fault> {
        if !namespace.is_none_or(api::is_name) {
            return Ok(Vec::new());
        }
        let kind = kind.api_resource();
        let objects = api::dynamic(&self.client, &kind, namespace);
        api::list_all(&format!("list {}", crd_name(&kind)), &objects, ListParams::default()).await
    }

    pub async fn secret(
        &self,
        name: &SecretName,
    ) -> Result<Option<BTreeMap<String, Vec<u8>>>, Fault> {
        let secrets: Api<Secret> = Api::namespaced(self.client.clone(), &name.namespace);
        let found =
            request(format!("read Secret {name}"), optional(secrets.get(&name.name))).await?;
        Ok(found.map(|secret| {
            secret.data.into_iter().flatten().map(|(key, bytes)| (key, bytes.0)).collect()
        }))
    }

    /// Returns the place of a resource's record, and the envelope that it holds.
    pub async fn record(
        &self,
        state_namespace: &str,
        resource: &Resource,
    ) -> Result<Option<(String, Vec<u8>)>, Fault> {
        let store = StateStore::new(self.client.clone(), state_namespace);
        let mut secret = store.secret_of(resource);
        Ok(secret.load().await?.map(|envelope| (secret.place(), envelope)))
    }

    /// Returns the envelopes of the records that have this mark among their targets.
    pub async fn referrers(
        &self,
        state_namespace: &str,
        mark: &str,
    ) -> Result<Vec<Vec<u8>>, Fault> {
        let found = StateStore::new(self.client.clone(), state_namespace).referrers(mark).await?;
        Ok(found.into_iter().map(|(_, envelope)| envelope).collect())
    }

    /// `None` until the controller has had a need for one.
    pub async fn digest_key(&self, state_namespace: &str) -> Result<Option<Vec<u8>>, Fault> {
        StateStore::new(self.client.clone(), state_namespace).existing_digest_key().await
    }
}
