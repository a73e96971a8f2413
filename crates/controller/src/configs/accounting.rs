//! Each ProviderConfig's count of users, and the finalizer that keeps it while it has any.

use std::{collections::HashMap, sync::Arc, time::Duration};

use jetbridge_cluster::api::{self, optional, request};
use jetbridge_lifecycle::{ConfigRef, Event, Fault, Resource, set_condition};
use kube::api::{GroupVersionKind, ListParams, Patch};
use serde_json::json;
use tokio::time::{Instant, sleep};
use tracing::warn;

use crate::{
    catalog::{Kinds, Watched},
    events,
    index::{Index, used_by},
    replicas::Tenure,
};

const IN_USE: &str = "in-use.crossplane.io";
/// This pause lets a burst of usages cost one status write.
const SETTLE: Duration = Duration::from_millis(500);
/// A count that keeps moving is written this often.
const MOVING_COUNT: Duration = Duration::from_secs(30);

struct Count {
    users: usize,
    moved: Instant,
    written: Instant,
}

pub async fn account_for_usages(kinds: Kinds, index: Arc<Index>, tenure: Arc<Tenure>) {
    let mut counts: HashMap<ConfigRef, Count> = HashMap::new();
    loop {
        index.configs().changed().await;
        while !tenure.is_valid() {
            sleep(SETTLE).await;
        }
        let mut configs = index.configs().with_users();
        configs.retain(|named, _| tenure.serves(named));
        counts.retain(|named, _| configs.contains_key(named));
        for (named, (config, users)) in configs {
            let now = Instant::now();
            let count =
                counts.entry(named.clone()).or_insert(Count { users, moved: now, written: now });
            if std::mem::replace(&mut count.users, users) != users {
                count.moved = now;
            }
            let is_moving = now - count.moved < SETTLE * 4 && now - count.written < MOVING_COUNT;
            if is_moving && !config.is_deleted() && config.finalizers().any(|name| name == IN_USE) {
                index.configs().recount();
                continue;
            }
            count.written = now;
            if let Err(Fault::Failed(problem)) =
                account(&kinds, &index, &named, config, users).await
            {
                warn!("{problem}");
                sleep(SETTLE * 10).await;
                index.configs().recount();
            }
        }
        sleep(SETTLE).await;
    }
}

async fn account(
    kinds: &Kinds,
    index: &Index,
    named: &ConfigRef,
    mut config: Resource,
    users: usize,
) -> Result<(), Fault> {
    let configs = api::dynamic(
        &kinds.client,
        &kinds.catalog.config_resource(named),
        named.namespace.as_deref(),
    );
    let is_held = config.finalizers().any(|name| name == IN_USE);
    let should_hold = !config.is_deleted() || is_held && is_in_use(kinds, index, named).await?;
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
                &kinds.client,
                &config,
                &Event { warning: true, reason: "UsageAccounting", message: message.into() },
            )
            .await;
        }
    }
    Ok(())
}

/// Asks the API server, since our watches may lag and other controllers' kinds count too.
async fn is_in_use(kinds: &Kinds, index: &Index, named: &ConfigRef) -> Result<bool, Fault> {
    if index.cache().users_of(named) > 0 {
        return Ok(true);
    }
    let usages = api::dynamic(
        &kinds.client,
        &kinds.catalog.api_resource(Watched::Usage(named.scope)),
        named.namespace.as_deref(),
    );
    let usages =
        request("list usages", optional(api::list(&usages, &ListParams::default()))).await?;
    for usage in usages.into_iter().flatten().filter(|usage| used_by(usage).as_ref() == Some(named))
    {
        let user = &usage.json()["resourceRef"];
        let text = |field: &str| user[field].as_str().unwrap_or_default();
        let (group, version) = text("apiVersion").split_once('/').unwrap_or_default();
        let Some(kind) =
            kinds.catalog.served(&GroupVersionKind::gvk(group, version, text("kind")), named.scope)
        else {
            return Ok(true);
        };
        // The garbage collector may not have got to the usage of a resource that is gone.
        let users = api::dynamic(&kinds.client, &kind, usage.namespace());
        let live =
            request("read a usage's resource", optional(users.get_metadata(text("name")))).await?;
        if live.is_some_and(|live| live.metadata.uid.as_deref() == usage.controller_uid()) {
            return Ok(true);
        }
    }
    Ok(false)
}
