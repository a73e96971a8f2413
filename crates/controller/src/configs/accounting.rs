//! Each ProviderConfig's count of users, and the finalizers that keep it and its Secrets while it has any.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::Duration,
};

use jetbridge_cluster::api::{self, optional, request};
use jetbridge_lifecycle::{ConfigRef, Event, Fault, Resource, set_condition};
use jetbridge_model::SecretName;
use kube::api::Patch;
use serde_json::json;
use tokio::time::{Instant, sleep, timeout};
use tracing::warn;

use super::{credentials, users::Users};
use crate::{catalog::Kinds, events, index::Index, replicas::Tenure};

const IN_USE: &str = "in-use.crossplane.io";
/// This pause lets a burst of usages cost one status write.
const SETTLE: Duration = Duration::from_millis(500);
/// A count that keeps moving is written this often.
const MOVING_COUNT: Duration = Duration::from_secs(30);
/// No watch tells us when another controller's resource goes, if its usage went first.
const RECHECK: Duration = Duration::from_secs(60);

struct Count {
    users: usize,
    moved: Instant,
    written: Instant,
}

pub async fn account_for_usages(kinds: Kinds, index: Arc<Index>, tenure: Arc<Tenure>) {
    let mut counts: HashMap<ConfigRef, Count> = HashMap::new();
    let mut waiting = HashSet::new();
    loop {
        if waiting.is_empty() && !index.configs().has_deleted() {
            index.configs().changed().await;
        } else {
            timeout(RECHECK, index.configs().changed()).await.ok();
        }
        while !tenure.is_valid() {
            sleep(SETTLE).await;
        }
        let mut configs = index.configs().with_users();
        configs.retain(|named, _| tenure.serves(named));
        counts.retain(|named, _| configs.contains_key(named));
        let mut live = Users::new(&kinds, &index);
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
            retry_after(&index, account(&kinds, &mut live, &named, config, users).await).await;
        }
        // The pause also lets a ProviderConfig's deletion catch up with that of its Secret.
        let secrets = credentials::in_question(&kinds, &index);
        sleep(SETTLE).await;
        waiting = release_secrets(&kinds, &index, secrets, &waiting).await;
    }
}

async fn account(
    kinds: &Kinds,
    live: &mut Users<'_>,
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
    let should_hold = !config.is_deleted() || is_held && live.exist_for(named).await?;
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

/// Lets go of those that are not needed. Returns the deleted ones that stay.
async fn release_secrets(
    kinds: &Kinds,
    index: &Index,
    secrets: HashMap<SecretName, Resource>,
    waiting: &HashSet<SecretName>,
) -> HashSet<SecretName> {
    let mut staying = HashSet::new();
    if secrets.is_empty() {
        return staying;
    }
    let (mut users, mut failure) = (Users::new(kinds, index), Ok(()));
    match credentials::all_configs(kinds).await {
        Ok(configs) => {
            for held @ (name, secret) in &secrets {
                match credentials::release_unless_needed(kinds, &mut users, &configs, held).await {
                    Ok(Some(config)) if secret.is_deleted() => {
                        staying.insert(name.clone());
                        if !waiting.contains(name) {
                            credentials::explain_wait(kinds, config, name).await;
                        }
                    }
                    // The watch brings whatever has caused a conflict.
                    Ok(_) | Err(Fault::Conflict) => {}
                    Err(fault) => failure = Err(fault),
                }
            }
        }
        Err(fault) => failure = Err(fault),
    }
    retry_after(index, failure).await;
    staying
}

async fn retry_after(index: &Index, result: Result<(), Fault>) {
    if let Err(Fault::Failed(problem)) = result {
        warn!("{problem}");
        sleep(SETTLE * 10).await;
        index.configs().recount();
    }
}
