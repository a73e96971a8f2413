//! The finalizer that keeps a ProviderConfig's Secrets for the deletes of a teardown.
//!
//! A pass puts it on. It comes off when no ProviderConfig in use names the Secret, and also when the
//! Secret is deleted outside a teardown, as for a rotation. Each provider has its own. The members
//! of a family share theirs, and agree on it since each asks the API server before it lets go.

use std::collections::{BTreeSet, HashMap, HashSet};

use jetbridge_cluster::{
    api::{self, optional, request},
    store::SECRET_TYPE,
};
use jetbridge_lifecycle::{ConfigRef, Event, Fault, Resource};
use jetbridge_model::{Scope, SecretName, SecretRef};
use k8s_openapi::api::core::v1::Secret;
use kube::{
    Api,
    api::{ApiResource, DynamicObject, ListParams, Patch, PostParams},
    core::Status,
};
use serde_json::{Value as Json, json};

use super::users::Users;
use crate::{
    catalog::{Kinds, Watched},
    events,
    index::{Configs, Index},
};

fn finalizer(kinds: &Kinds) -> String {
    format!("{}{}", kinds.catalog.provider().domain(Scope::Cluster), Configs::HOLD)
}

fn is_held(kinds: &Kinds, secret: &Resource) -> bool {
    let ours = finalizer(kinds);
    secret.finalizers().any(|name| name == ours)
}

fn secrets(kinds: &Kinds, name: &SecretName) -> Api<DynamicObject> {
    api::dynamic(&kinds.client, &ApiResource::erase::<Secret>(&()), Some(&name.namespace))
}

/// Goes by Crossplane's naming of fields, so a spec that is invalid for now still keeps its Secrets.
fn secrets_of(config: &Resource) -> BTreeSet<SecretName> {
    let (mut found, mut open) = (BTreeSet::new(), vec![("", config.spec())]);
    while let Some((field, json)) = open.pop() {
        match json {
            Json::Array(items) => open.extend(items.iter().map(|item| (field, item))),
            _ if field == "secretRef" || field.ends_with("SecretRef") => {
                let reference = SecretRef::parse(json, field, config.namespace());
                found.extend(reference.map(|reference| reference.secret));
            }
            Json::Object(fields) => {
                open.extend(fields.iter().map(|(field, json)| (field.as_str(), json)))
            }
            _ => {}
        }
    }
    found
}

/// Asks nothing of the API server about a Secret that is held already.
pub async fn hold(kinds: &Kinds, configs: &Configs, config: &Resource) -> Result<(), Fault> {
    for name in secrets_of(config) {
        if !configs.held_secret(&name).is_some_and(|secret| is_held(kinds, &secret)) {
            match hold_one(kinds, &name).await {
                // Mostly another pass was quicker, which a second read shows.
                Err(Fault::Conflict) => hold_one(kinds, &name).await?,
                other => other?,
            }
        }
    }
    Ok(())
}

async fn hold_one(kinds: &Kinds, name: &SecretName) -> Result<(), Fault> {
    let api = secrets(kinds, name);
    let secret = request(format!("read Secret {name}"), optional(api.get(&name.name))).await?;
    // A deleted Secret takes no finalizer, and no watch would tell us to let go of a state Secret.
    let is_free = |secret: &Resource| {
        !is_held(kinds, secret) && !secret.is_deleted() && secret.json()["type"] != SECRET_TYPE
    };
    match secret.map(api::to_resource).filter(is_free) {
        Some(secret) => set_held(kinds, name, &secret, true).await,
        None => Ok(()),
    }
}

async fn set_held(
    kinds: &Kinds,
    name: &SecretName,
    secret: &Resource,
    held: bool,
) -> Result<(), Fault> {
    let ours = finalizer(kinds);
    let others = secret.finalizers().filter(|other| *other != ours);
    let finalizers: Vec<&str> = others.chain(held.then_some(ours.as_str())).collect();
    let patch = Patch::Merge(
        json!({"metadata": {"resourceVersion": secret.version(), "finalizers": finalizers}}),
    );
    let (api, params) = (secrets(kinds, name), api::patch_as(api::MANAGER));
    let doing = format!("set the finalizers of Secret {name}");
    request(doing, optional(api.patch(&name.name, &params, &patch))).await.map(drop)
}

/// The held Secrets whose need the watches cannot vouch for.
pub fn in_question(kinds: &Kinds, index: &Index) -> HashMap<SecretName, Resource> {
    let configs = index.configs().with_users().into_iter();
    let in_use = configs.filter(|(named, (_, usages))| usages + index.cache().users_of(named) > 0);
    let needed: HashSet<_> = in_use.flat_map(|(_, (config, _))| secrets_of(&config)).collect();
    let mut held = index.configs().held_secrets();
    held.retain(|name, secret| {
        is_held(kinds, secret) && (secret.is_deleted() || !needed.contains(name))
    });
    held
}

/// Asks the API server, since a Secret that is let go too early may be lost for good.
pub async fn all_configs(kinds: &Kinds) -> Result<Vec<(ConfigRef, Resource)>, Fault> {
    let mut all = Vec::new();
    for (scope, kind) in [
        (Scope::Cluster, "ProviderConfig"),
        (Scope::Namespaced, "ProviderConfig"),
        (Scope::Namespaced, "ClusterProviderConfig"),
    ] {
        let resource = kinds.catalog.api_resource(Watched::Config(scope, kind));
        let (api, params) = (api::dynamic(&kinds.client, &resource, None), ListParams::default());
        let list = request("list ProviderConfigs", optional(api::list(&api, &params))).await?;
        all.extend(list.into_iter().flatten().map(|config| {
            let (namespace, name) = (config.namespace().map(Into::into), config.name().into());
            (ConfigRef { scope, kind: kind.into(), namespace, name }, config)
        }));
    }
    Ok(all)
}

/// Lets go of the Secret, or else returns a ProviderConfig that needs it.
pub async fn release_unless_needed<'a>(
    kinds: &Kinds,
    users: &mut Users<'_>,
    configs: &'a [(ConfigRef, Resource)],
    (name, secret): (&SecretName, &Resource),
) -> Result<Option<&'a Resource>, Fault> {
    for (named, config) in configs.iter().filter(|(_, config)| secrets_of(config).contains(name)) {
        if users.exist_for(named).await?
            && (!secret.is_deleted() || config.is_deleted() || is_terminating(kinds, name).await?)
        {
            return Ok(Some(config));
        }
    }
    set_held(kinds, name, secret, false).await.map(|()| None)
}

/// A provider may not read Namespaces, so this asks in a dry run whether the Secret could be put back.
async fn is_terminating(kinds: &Kinds, name: &SecretName) -> Result<bool, Fault> {
    // It lacks its keys, so it is turned down after the namespace's check and before any quota's.
    let invalid = DynamicObject::new(&name.name, &ApiResource::erase::<Secret>(&()))
        .data(json!({"type": "kubernetes.io/tls"}));
    let params = PostParams { dry_run: true, ..api::post() };
    let is_closed = |status: &Status| {
        let mut causes = status.details.iter().flat_map(|details| &details.causes);
        causes.any(|cause| cause.reason == "NamespaceTerminating")
    };
    let ask = async {
        match secrets(kinds, name).create(&params, &invalid).await {
            Err(kube::Error::Api(status)) if is_closed(&status) => Ok(true),
            // Any other 403 is no answer: an API server that is starting gives it to everyone.
            Err(kube::Error::Api(status)) if [400, 409, 422].contains(&status.code) => Ok(false),
            other => other.map(|_| false),
        }
    };
    request(format!("check whether the namespace of Secret {name} is staying"), ask).await
}

/// The event is the ProviderConfig's, since the Secret's namespace may take none.
pub async fn explain_wait(kinds: &Kinds, config: &Resource, name: &SecretName) {
    let message = format!(
        "Secret {name} is deleted, but stays while resources use this configuration; \
         delete them, or name another Secret. Its data can still be edited"
    );
    let event = Event { warning: true, reason: "CredentialsInUse", message };
    events::record(&kinds.client, config, &event).await
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_reference_counts_and_a_namespaced_config_reaches_only_its_own_secrets() {
        let at = |name: &str| json!({"namespace": "far", "name": name, "key": "k"});
        let spec = json!({
            "credentials": {"secretRef": at("a"), "webIdentity": {"tokenConfig": {"secretRef": at("b")}}},
            "configuration": {"proxy": [{"keysSecretRef": [at("c"), at("../d")]}], "other": at("e")},
        });
        for (own, namespace) in [(None, "far"), (Some("near"), "near")] {
            let config = json!({"metadata": {"namespace": own}, "spec": spec}).into();
            let found = Vec::from_iter(secrets_of(&config).iter().map(SecretName::to_string));
            assert_eq!(found, ["a", "b", "c"].map(|name| format!("{namespace}/{name}")));
        }
    }
}
