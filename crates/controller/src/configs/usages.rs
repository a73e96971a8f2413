//! ProviderConfigs, their usages, and the finalizer that keeps one while it is in use.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    time::Duration,
};

use jetbridge_lifecycle::{ConfigRef, Event, Fault, Resource, set_condition};
use jetbridge_model::Scope;
use jetbridge_plugin::locked;
use kube::api::{DynamicObject, GroupVersionKind, ListParams, Patch};
use serde_json::json;
use tokio::{sync::Notify, time::Instant};
use tracing::warn;

use crate::{
    Context,
    api::{self, optional, request},
    catalog::Watched,
    events,
    watch::Name,
};

const IN_USE: &str = "in-use.crossplane.io";
/// Lets a burst of usages cost one status write.
const SETTLE: Duration = Duration::from_millis(500);
/// A count that keeps moving is written this often.
const MOVING_COUNT: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct Configs {
    configs: Mutex<HashMap<ConfigRef, Resource>>,
    /// We may not delete usages, so those without an owner are left out.
    usages: Mutex<HashMap<(Scope, Name), ConfigRef>>,
    changed: Notify,
}

impl Configs {
    pub fn get(&self, named: &ConfigRef) -> Option<Resource> {
        locked(&self.configs).get(named).cloned()
    }

    pub fn all(&self) -> Vec<ConfigRef> {
        locked(&self.configs).keys().cloned().collect()
    }

    pub fn recount(&self) {
        self.changed.notify_one();
    }

    /// Returns the ProviderConfig whose spec has changed, if any.
    pub fn update(
        &self,
        watched: Watched,
        name: Name,
        resource: Option<Resource>,
    ) -> Option<ConfigRef> {
        self.recount();
        match watched {
            Watched::Managed(_) => None,
            Watched::Usage(scope) => {
                match resource.as_ref().and_then(used_by) {
                    Some(config) => locked(&self.usages).insert((scope, name), config),
                    None => locked(&self.usages).remove(&(scope, name)),
                };
                None
            }
            Watched::Config(scope, kind) => {
                let named =
                    ConfigRef { scope, kind: kind.to_owned(), namespace: name.0, name: name.1 };
                let old = match &resource {
                    Some(resource) => locked(&self.configs).insert(named.clone(), resource.clone()),
                    None => locked(&self.configs).remove(&named),
                };
                (old.as_ref().map(Resource::spec) != resource.as_ref().map(Resource::spec))
                    .then_some(named)
            }
        }
    }

    pub fn names(&self, watched: Watched) -> Vec<Name> {
        let is_config = |named: &&ConfigRef| matches!(watched, Watched::Config(scope, kind) if named.scope == scope && named.kind == kind);
        let configs: Vec<Name> = locked(&self.configs)
            .keys()
            .filter(is_config)
            .map(|named| (named.namespace.clone(), named.name.clone()))
            .collect();
        let usages = locked(&self.usages);
        usages
            .keys()
            .filter(|(scope, _)| watched == Watched::Usage(*scope))
            .map(|(_, name)| name.clone())
            .chain(configs)
            .collect()
    }
}

fn used_by(usage: &Resource) -> Option<ConfigRef> {
    usage.controller_uid()?;
    Some(Resource::from(json!({"metadata": usage.metadata(), "spec": {"providerConfigRef": usage.json()["providerConfigRef"]}})).config_ref())
}

pub async fn find(context: &Context, named: &ConfigRef) -> Result<Resource, Fault> {
    if let Some(config) = context.configs.get(named) {
        return Ok(config);
    }
    if !["ProviderConfig", "ClusterProviderConfig"].contains(&named.kind.as_str()) {
        return Err(Fault::Failed(
            "spec.providerConfigRef.kind: must be ProviderConfig or ClusterProviderConfig".into(),
        ));
    }
    // The watch may not have caught up yet.
    let kind = context.catalog.config_resource(named);
    let configs = api::dynamic(&context.client, &kind, named.namespace.as_deref());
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
    found.map(api::to_resource).ok_or_else(|| Fault::Failed(missing()))
}

pub async fn track_usage(context: &Context, resource: &Resource) -> Result<(), Fault> {
    let named = resource.config_ref();
    let id = (named.scope, (resource.namespace().map(str::to_owned), resource.uid().to_owned()));
    // A foreground deletion waits for the usage to go, so it must not come back.
    let tracked = locked(&context.configs.usages).get(&id).cloned();
    if resource.is_deleted() || tracked.as_ref() == Some(&named) {
        return Ok(());
    }
    let kind = context.catalog.api_resource(Watched::Usage(named.scope));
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
    let usages = api::dynamic(&context.client, &kind, resource.namespace());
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
    locked(&context.configs.usages).insert(id, named);
    Ok(())
}

pub async fn account_for_usages(context: Arc<Context>) {
    // Each count, with when it last moved and when it began to.
    let mut counts: HashMap<ConfigRef, (usize, Instant, Instant)> = HashMap::new();
    while !context.stopping.is_cancelled() {
        context.configs.changed.notified().await;
        while !context.tenure.is_valid() {
            tokio::time::sleep(SETTLE).await;
        }
        let mut configs = locked(&context.configs.configs).clone();
        configs.retain(|named, _| context.tenure.serves(named));
        counts.retain(|named, _| configs.contains_key(named));
        let mut users: HashMap<&ConfigRef, usize> =
            configs.keys().map(|named| (named, 0)).collect();
        for named in locked(&context.configs.usages).values() {
            users.get_mut(named).into_iter().for_each(|count| *count += 1);
        }
        for (named, config) in &configs {
            let (users, now) = (users.get(named).copied().unwrap_or(0), Instant::now());
            let (last, moved, began) = counts.entry(named.clone()).or_insert((users, now, now));
            if std::mem::replace(last, users) != users {
                *moved = now;
            }
            let is_moving = now - *moved < SETTLE * 4 && now - *began < MOVING_COUNT;
            if is_moving && !config.is_deleted() && config.finalizers().any(|name| name == IN_USE) {
                context.configs.recount();
                continue;
            }
            *began = now;
            if let Err(Fault::Failed(problem)) =
                account(&context, named, config.clone(), users).await
            {
                warn!("{problem}");
                tokio::time::sleep(SETTLE * 10).await;
                context.configs.recount();
            }
        }
        tokio::time::sleep(SETTLE).await;
    }
}

async fn account(
    context: &Context,
    named: &ConfigRef,
    mut config: Resource,
    users: usize,
) -> Result<(), Fault> {
    let configs = api::dynamic(
        &context.client,
        &context.catalog.config_resource(named),
        named.namespace.as_deref(),
    );
    let is_held = config.finalizers().any(|name| name == IN_USE);
    let should_hold = !config.is_deleted() || is_held && is_in_use(context, named).await?;
    if is_held != should_hold {
        let finalizers: Vec<&str> = config
            .finalizers()
            .filter(|name| *name != IN_USE)
            .chain(should_hold.then_some(IN_USE))
            .collect();
        let patch = Patch::Merge(
            json!({"metadata": {"resourceVersion": config.version(), "finalizers": finalizers}}),
        );
        let patched = request(
            format!("update {named}"),
            optional(configs.patch(&named.name, &api::patch_as(api::MANAGER), &patch)),
        )
        .await?;
        config = patched.map(api::to_resource).ok_or(Fault::Conflict)?;
    }
    let mut status = json!({"users": users});
    if let Some(conditions) = config.status().get("conditions") {
        status["conditions"] = conditions.clone();
    }
    let message = "Resources still use this configuration, so its deletion waits for theirs";
    if config.is_deleted() {
        set_condition(
            &mut status,
            json!({"type": "Terminating", "status": "True", "reason": "InUse", "message": message}),
            jiff::Timestamp::now(),
        );
    }
    if should_hold && status != *config.status() {
        request(
            format!("write the status of {named}"),
            optional(api::write_status(&configs, &config, &status)),
        )
        .await?;
        if config.is_deleted() {
            events::record(
                &context.client,
                &config,
                &Event { warning: true, reason: "UsageAccounting", message: message.into() },
            )
            .await;
        }
    }
    Ok(())
}

/// Asks the API server, since our watches may lag and other controllers' kinds count too.
async fn is_in_use(context: &Context, named: &ConfigRef) -> Result<bool, Fault> {
    if context.cache.users_of(named) > 0 {
        return Ok(true);
    }
    let usages = api::dynamic(
        &context.client,
        &context.catalog.api_resource(Watched::Usage(named.scope)),
        named.namespace.as_deref(),
    );
    let usages = request("list usages", optional(usages.list(&ListParams::default()))).await?;
    for usage in usages
        .into_iter()
        .flatten()
        .map(api::to_resource)
        .filter(|usage| used_by(usage).as_ref() == Some(named))
    {
        let user = &usage.json()["resourceRef"];
        let text = |field: &str| user[field].as_str().unwrap_or_default();
        let (group, version) = text("apiVersion").split_once('/').unwrap_or_default();
        let Some(kind) = context
            .catalog
            .served(&GroupVersionKind::gvk(group, version, text("kind")), named.scope)
        else {
            return Ok(true);
        };
        // The garbage collector may not have got to the usage of a resource that is gone.
        let users = api::dynamic(&context.client, &kind, usage.namespace());
        let live =
            request("read a usage's resource", optional(users.get_metadata(text("name")))).await?;
        if live.is_some_and(|live| live.metadata.uid.as_deref() == usage.controller_uid()) {
            return Ok(true);
        }
    }
    Ok(false)
}
