//! The requests to the API server about one managed resource. The index hears of every answer.

use jetbridge_cluster::{
    api::{self, crd_name, optional, request},
    trim::check_whole,
};
use jetbridge_lifecycle::{Fault, Resource, TargetQuery, Writer};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::{
    Api,
    api::{DynamicObject, Patch},
};
use serde_json::Value as Json;

use super::targets;
use crate::{
    catalog::{Key, Kinds, Watched},
    index::{Index, Source},
};

pub struct Managed<'a> {
    kinds: &'a Kinds,
    index: &'a Index,
    api: Api<DynamicObject>,
    pub key: &'a Key,
    /// The copy that the pass began with, and its own writes since.
    pub resource: Resource,
    /// It has failed to read a target, and may have gone on without.
    pub has_missed_target: bool,
}

impl<'a> Managed<'a> {
    pub fn new(kinds: &'a Kinds, index: &'a Index, key: &'a Key, resource: Resource) -> Self {
        let kind = kinds.catalog.api_resource(Watched::Managed(key.kind));
        let api = api::dynamic(&kinds.client, &kind, key.namespace.as_deref());
        Self { kinds, index, api, key, resource, has_missed_target: false }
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
        let found = targets::find(self.kinds, self.index, self.key, query).await;
        self.has_missed_target |= found.is_err();
        found
    }

    /// The cache does without these, since they are as large as all the rest.
    pub async fn field_owners(&self) -> Result<Vec<Json>, Fault> {
        let live = request("read the resource", optional(self.api.get(&self.key.name))).await?;
        let metadata = live.map(|live| live.metadata).unwrap_or_default();
        if metadata.resource_version.as_deref() != Some(self.resource.version()) {
            return self.confirm().await.and(Err(Fault::Conflict));
        }
        Ok(metadata.managed_fields.iter().flatten().flat_map(serde_json::to_value).collect())
    }
}
