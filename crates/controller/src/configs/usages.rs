//! Finding a resource's ProviderConfig, and recording its use.

use jetbridge_cluster::{
    api::{self, optional, request},
    trim::check_whole,
};
use jetbridge_lifecycle::{ConfigRef, Fault, Resource};
use jetbridge_model::Scope;
use kube::api::{DynamicObject, Patch};
use serde_json::json;
use tracing::warn;

use super::credentials;
use crate::{
    catalog::{Kinds, Watched},
    index::Configs,
};

pub async fn find(kinds: &Kinds, configs: &Configs, named: &ConfigRef) -> Result<Resource, Fault> {
    let config = read(kinds, configs, named).await?;
    check_whole(config.spec()).map_err(|flaw| Fault::Failed(format!("{named}: {flaw}").into()))?;
    Ok(config)
}

async fn read(kinds: &Kinds, configs: &Configs, named: &ConfigRef) -> Result<Resource, Fault> {
    if let Some(config) = configs.get(named) {
        return Ok(config);
    }
    if !["ProviderConfig", "ClusterProviderConfig"].contains(&named.kind.as_str()) {
        return Err(Fault::Failed(
            "spec.providerConfigRef.kind: must be ProviderConfig or ClusterProviderConfig".into(),
        ));
    }
    // The watch may not have caught up yet.
    let kind = kinds.catalog.config_resource(named);
    let configs = api::dynamic(&kinds.client, &kind, named.namespace.as_deref());
    let found = if api::is_name(&named.name) {
        request(format!("read {named}"), optional(configs.get(&named.name))).await?
    } else {
        None
    };
    let missing = || {
        format!(
            "spec.providerConfigRef: {named} does not exist in {}; create it, or name another",
            kind.api_version
        )
    };
    found.map(api::to_resource).ok_or_else(|| Fault::Failed(missing().into()))
}

/// Sees to it that the ProviderConfig and its Secrets outlast the resource.
pub async fn track_usage(
    kinds: &Kinds,
    configs: &Configs,
    resource: &Resource,
) -> Result<(), Fault> {
    write_usage(kinds, configs, resource).await?;
    let config = read(kinds, configs, &resource.config_ref()).await?;
    // A policy that keeps us from writing the Secret must not stop its resources.
    if let Err(Fault::Failed(problem)) = credentials::hold(kinds, configs, &config).await {
        warn!("{problem}; deleting its namespace would leave resources without credentials");
    }
    Ok(())
}

async fn write_usage(kinds: &Kinds, configs: &Configs, resource: &Resource) -> Result<(), Fault> {
    let named = resource.config_ref();
    // A foreground deletion waits for the usage to go, so it must not come back.
    let tracked = configs.usage_of(resource);
    if resource.is_deleted() || tracked.as_ref() == Some(&named) {
        return Ok(());
    }
    let kind = kinds.catalog.api_resource(Watched::Usage(named.scope));
    let mut usage = json!({
        "apiVersion": kind.api_version,
        "kind": kind.kind,
        "metadata": {"name": resource.uid(), "ownerReferences": [api::owner(resource)], "labels": {}},
        "providerConfigRef": {"name": named.name},
        "resourceRef": api::object_ref(resource),
    });
    if named.name.len() <= 63 {
        usage["metadata"]["labels"]["crossplane.io/provider-config"] = json!(named.name);
    }
    if named.scope == Scope::Namespaced {
        usage["metadata"]["labels"]["crossplane.io/provider-config-kind"] = json!(named.kind);
        usage["providerConfigRef"]["kind"] = json!(named.kind);
    }
    let usages = api::dynamic(&kinds.client, &kind, resource.namespace());
    let (params, doing) = (
        api::patch_as(api::MANAGER).force(),
        format!(
            "write a {} of {}; if this lasts, check that its CRD is installed",
            kind.kind, kind.api_version
        ),
    );
    // A create costs the API server much less than an apply.
    let first = serde_json::from_value::<DynamicObject>(usage.clone()).ok();
    let created = match first.filter(|_| tracked.is_none()) {
        Some(first) => request(&doing, usages.create(&api::post(), &first)).await,
        None => Err(Fault::Conflict),
    };
    match created {
        Err(Fault::Conflict) => {
            request(&doing, usages.patch(resource.uid(), &params, &Patch::Apply(usage))).await?
        }
        other => other?,
    };
    configs.note_usage(resource);
    Ok(())
}
