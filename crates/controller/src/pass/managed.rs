//! The requests to the API server about one managed resource. The index hears of every answer.

use std::sync::Arc;

use jetbridge_cluster::{
    api::{self, crd_name, optional, request},
    trim::check_whole,
};
use jetbridge_lifecycle::{Fault, Resource, Target, TargetQuery, Writer};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::{
    Api,
    api::{DynamicObject, ListParams, Patch},
};
use serde_json::Value as Json;

use crate::{
    catalog::{Key, Kinds, Watched},
    index::{Dependency, Index, Source},
};

pub struct Managed<'a> {
    kinds: &'a Kinds,
    index: &'a Index,
    api: Api<DynamicObject>,
    pub key: &'a Key,
    /// The copy that the pass began with, and its own writes since.
    pub resource: Resource,
    /// It has read something that no watch follows.
    pub is_unwatched: bool,
}

impl<'a> Managed<'a> {
    pub fn new(kinds: &'a Kinds, index: &'a Index, key: &'a Key, resource: Resource) -> Self {
        let kind = kinds.catalog.api_resource(Watched::Managed(key.kind));
        let api = api::dynamic(&kinds.client, &kind, key.namespace.as_deref());
        Self { kinds, index, api, key, resource, is_unwatched: false }
    }

    /// No plugin may act on a spec that was trimmed. A delete goes by the record, so it may go ahead.
    pub fn check_spec(&self) -> Result<(), Fault> {
        if self.resource.is_deleted() {
            return Ok(());
        }
        check_whole(self.resource.spec())
            .map_err(|flaw| Fault::Failed(format!("{flaw}, or delete the resource").into()))
    }

    pub async fn fetch(&self) -> Result<Option<Resource>, Fault> {
        let live = request("read the resource", optional(self.api.get(&self.key.name))).await?;
        Ok(live.map(api::to_resource))
    }

    pub async fn field_owners(&self) -> Result<Vec<Json>, Fault> {
        let live = request("read the resource", optional(self.api.get(&self.key.name))).await?;
        let owners = live.and_then(|live| live.metadata.managed_fields).unwrap_or_default();
        Ok(owners.iter().map(|owner| serde_json::json!(owner)).collect())
    }

    /// After a conflict, the next pass starts from the copy that this has read.
    pub async fn confirm(&self) -> Result<(), Fault> {
        match self.fetch().await? {
            Some(live) if live.version() == self.resource.version() => return Ok(()),
            Some(live) => self.index.saw(self.key, &live, Source::ReadInsteadOf(&self.resource)),
            None => self.index.lost(self.key, Some(&self.resource)),
        }
        Err(Fault::Conflict)
    }

    pub async fn patch(&mut self, mut patch: Json, writer: Writer) -> Result<(), Fault> {
        patch["metadata"]["resourceVersion"] = self.resource.version().into();
        let params = api::patch_as(match writer {
            Writer::ReferenceResolver => Writer::RESOLVER_NAME,
            Writer::Controller => api::MANAGER,
        });
        let patch = Patch::Merge(patch);
        let patched = request(
            "update the resource",
            optional(self.api.patch(&self.key.name, &params, &patch)),
        )
        .await;
        self.take_in(patched.map(|patched| patched.map(api::to_resource))).await
    }

    pub async fn write_status(&mut self, status: &Json) -> Result<(), Fault> {
        if self.resource.status() == status {
            return Ok(());
        }
        let write = optional(api::write_status(&self.api, &self.resource, status));
        let written = request("write the status", write).await;
        self.take_in(written).await
    }

    async fn take_in(&mut self, written: Result<Option<Resource>, Fault>) -> Result<(), Fault> {
        match written {
            Ok(Some(resource)) => {
                self.index.saw(self.key, &resource, Source::Write);
                self.resource = resource;
                Ok(())
            }
            Ok(None) | Err(Fault::Conflict) => self.confirm().await.and(Err(Fault::Conflict)),
            Err(fault) => Err(fault),
        }
    }

    pub async fn is_kind_being_removed(&self) -> Result<bool, Fault> {
        let name = crd_name(&self.kinds.catalog.api_resource(Watched::Managed(self.key.kind)));
        let crds: Api<CustomResourceDefinition> = Api::all(self.kinds.client.clone());
        let doing = format!("check that the CRD {name} is staying");
        let crd = request(doing, optional(crds.get_metadata(&name))).await?;
        Ok(crd.is_none_or(|crd| crd.metadata.deletion_timestamp.is_some()))
    }

    pub async fn find_targets(&mut self, query: TargetQuery) -> Result<Vec<Resource>, Fault> {
        let TargetQuery { kind, namespace, target } = query;
        let resource = self.kinds.catalog.named(&kind, self.key.kind.scope);
        let name = if let Target::Named(name) = &target { Some(name.as_str()) } else { None };
        if !namespace.as_deref().into_iter().chain(name).all(api::is_name) {
            return Ok(Vec::new());
        }
        if let Some(Watched::Managed(kind)) = self.kinds.catalog.defined_by(&crd_name(&resource)) {
            let namespace = namespace.as_deref().map(Arc::from);
            let dependency = match name {
                Some(name) => Dependency::Resource(Key { kind, namespace, name: name.into() }),
                None => Dependency::Kind(kind, namespace),
            };
            self.index.will_read(self.key, dependency);
        } else {
            self.is_unwatched = true;
        }
        let targets = api::dynamic(&self.kinds.client, &resource, namespace.as_deref());
        let doing = format!("read {}", crd_name(&resource));
        Ok(match target {
            Target::Named(name) => {
                let found = request(doing, optional(targets.get(&name))).await?;
                Vec::from_iter(found.map(api::to_resource))
            }
            Target::Labelled(labels) => {
                let selector: Vec<String> =
                    labels.iter().map(|(label, value)| format!("{label}={value}")).collect();
                let params = ListParams::default().labels(&selector.join(","));
                let list = request(doing, optional(api::list(&targets, &params))).await?;
                list.map(|list| list.items).unwrap_or_default()
            }
        })
    }
}
