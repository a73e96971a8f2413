//! Dividing ProviderConfigs among replicas.
//!
//! Each ProviderConfig has a Lease that names its replica. It needs no renewal: it counts for as long
//! as that replica's own Lease exists. Whoever sees a replica's Lease go unrenewed for its duration
//! deletes it, by compare-and-swap. That replica stopped starting work a third of the duration before.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    sync::Arc,
    time::Duration,
};

use jetbridge_lifecycle::{ConfigRef, Fault};
use jiff::Timestamp;
use k8s_openapi::{
    api::coordination::v1::{Lease, LeaseSpec},
    apimachinery::pkg::apis::meta::v1::MicroTime,
};
use kube::{
    Api, ResourceExt,
    api::{DeleteParams, ListParams, ObjectMeta, Preconditions},
};
use tokio::time::{Instant, sleep, timeout};
use tracing::{info, warn};

use crate::{
    Context,
    api::{optional, request},
    cache::Group,
    lease::{self, holder_of},
    store::short_hash,
};

/// On all Leases of one set of replicas.
const SET: &str = "jetbridge.io/shards";
/// On the Lease of a ProviderConfig, for people to read.
const CONFIG: &str = "jetbridge.io/provider-config";
const ROUND: Duration = Duration::from_secs(2);
const BETWEEN_ROUNDS: Duration = Duration::from_millis(200);

#[derive(Clone)]
pub struct Shards {
    leases: Api<Lease>,
    prefix: String,
    identity: String,
    duration: Duration,
    /// Each replica's latest renewal, and when we first saw it.
    renewals: HashMap<String, (Option<String>, Instant)>,
    /// The Leases whose ProviderConfigs take no new passes, and are given up once the last has ended.
    draining: HashSet<String>,
    /// Those that we have tried to give up. A request that timed out may still arrive, so there is no way back.
    released: HashSet<String>,
}

fn holder(lease: &Lease) -> Option<&str> {
    holder_of(lease.spec.as_ref()?)
}

fn is_replica(lease: &Lease) -> bool {
    !lease.annotations().contains_key(CONFIG)
}

impl Shards {
    pub fn new(leases: Api<Lease>, prefix: &str, identity: &str, duration: Duration) -> Self {
        Self {
            leases,
            prefix: prefix.to_owned(),
            identity: identity.to_owned(),
            duration,
            renewals: HashMap::new(),
            draining: HashSet::new(),
            released: HashSet::new(),
        }
    }

    pub fn metadata(&self, suffix: &str) -> ObjectMeta {
        ObjectMeta {
            name: Some(format!("{}-{suffix}", self.prefix)),
            labels: Some([(SET.to_owned(), short_hash(self.prefix.as_bytes()))].into()),
            ..ObjectMeta::default()
        }
    }

    fn metadata_for(&self, config: &ConfigRef) -> ObjectMeta {
        // Replicas of different releases must agree on this.
        let scope =
            if config.scope == jetbridge_model::Scope::Cluster { "cluster" } else { "namespaced" };
        let namespace = config.namespace.as_deref().unwrap_or_default();
        let subject = [scope, &config.kind, namespace, &config.name].join("/");
        ObjectMeta {
            annotations: Some([(CONFIG.to_owned(), subject.chars().take(600).collect())].into()),
            ..self.metadata(&format!("config-{}", short_hash(subject.as_bytes())))
        }
    }

    fn name_for(&self, config: &ConfigRef) -> String {
        self.metadata_for(config).name.unwrap_or_default()
    }

    async fn list(&self) -> Result<Vec<Lease>, Fault> {
        let ours =
            ListParams::default().labels(&format!("{SET}={}", short_hash(self.prefix.as_bytes())));
        Ok(request("list the replicas' Leases", self.leases.list(&ours)).await?.items)
    }

    pub async fn any_replica(&self) -> Result<bool, Fault> {
        Ok(self.list().await?.iter().any(is_replica))
    }

    pub async fn balance(mut self, context: Arc<Context>) {
        let mut reported = None;
        while !context.stopping.is_cancelled() {
            match self.round(&context).await {
                Err(Fault::Failed(problem)) if reported.as_ref() != Some(&problem) => {
                    warn!("{}", reported.insert(problem));
                }
                Err(_) => {}
                Ok(()) => reported = None,
            }
            sleep(BETWEEN_ROUNDS).await;
            timeout(ROUND, context.tenure.news.notified()).await.ok();
        }
    }

    async fn round(&mut self, context: &Context) -> Result<(), Fault> {
        // One list is one moment, so a holder without a Lease in it is really gone.
        let (replicas, leases): (Vec<_>, Vec<_>) =
            self.list().await?.into_iter().partition(is_replica);
        let mut loads: BTreeMap<&str, usize> =
            replicas.iter().filter_map(holder).map(|name| (name, 0)).collect();
        context.metrics.note_replicas(loads.len());
        let leases: HashMap<String, Lease> =
            leases.into_iter().map(|lease| (lease.name_any(), lease)).collect();
        let (identity, is_alive) = (self.identity.clone(), loads.contains_key(&*self.identity));
        let is_ours =
            |name: &String| is_alive && leases.get(name).and_then(holder) == Some(&identity);
        self.draining.retain(is_ours);
        self.released.retain(is_ours);

        let existing = context.configs.all().into_iter().map(Arc::new);
        let configs: BTreeMap<String, Group> = existing
            .chain(context.cache.groups())
            .map(|config| (self.name_for(&config), config))
            .collect();
        let wanted: HashSet<&ConfigRef> = configs.values().map(|config| &**config).collect();
        context.tenure.retain_known(|config| wanted.contains(config));
        let served = context.tenure.served().unwrap_or_default();
        for config in served.iter().filter(|config| !is_ours(&self.name_for(config))) {
            stop_serving(context, &Arc::new(config.clone()));
        }
        if !is_alive || !context.tenure.is_valid() || context.stopping.is_cancelled() {
            return Ok(());
        }

        let (mut free, mut ours) = (Vec::new(), Vec::new());
        for (name, config) in &configs {
            match leases.get(name).and_then(holder).and_then(|holder| loads.get_mut(holder)) {
                Some(load) => *load += 1,
                None => free.push((name, config)),
            }
            ours.extend(is_ours(name).then_some((name, config)));
        }
        let (claims, surplus) = share(loads.clone(), free.len(), &identity);
        for (name, config) in claims.into_iter().filter_map(|at| free.get(at)) {
            self.claim(context, config, leases.get(*name)).await?;
        }
        self.hand_over(context, ours, surplus, &leases).await?;

        for (name, lease) in leases.iter().filter(|(name, _)| !configs.contains_key(*name)) {
            let config = served.iter().find(|config| self.name_for(config) == *name);
            match config.cloned().map(Arc::new) {
                Some(config) if context.queue.load(&config).passes > 0 => continue,
                Some(config) => stop_serving(context, &config),
                None => {}
            }
            if is_ours(name) || holder(lease).is_none_or(|holder| !loads.contains_key(holder)) {
                self.release(lease).await?;
            }
        }
        self.bury_the_silent(&replicas).await
    }

    async fn claim(
        &self,
        context: &Context,
        config: &Group,
        left: Option<&Lease>,
    ) -> Result<(), Fault> {
        let lease = Lease {
            metadata: left.map_or_else(|| self.metadata_for(config), |left| left.metadata.clone()),
            spec: Some(LeaseSpec {
                holder_identity: Some(self.identity.clone()),
                acquire_time: Some(MicroTime(Timestamp::now())),
                ..LeaseSpec::default()
            }),
        };
        match lease::write(&self.leases, &lease).await {
            Ok(_) => start_serving(context, config),
            Err(Fault::Conflict) => {}
            Err(fault) => return Err(fault),
        }
        Ok(())
    }

    /// Drains and gives up `surplus` ProviderConfigs, and serves the rest. One with a slow apply
    /// stays, since its other resources would go unserved for as long as that takes.
    async fn hand_over(
        &mut self,
        context: &Context,
        mut ours: Vec<(&String, &Group)>,
        mut surplus: usize,
        leases: &HashMap<String, Lease>,
    ) -> Result<(), Fault> {
        ours.sort_by_cached_key(|(name, config)| {
            (
                !self.released.contains(*name),
                !self.draining.contains(*name),
                context.cache.users_of(config),
            )
        });
        for (name, config) in ours {
            let may_go = surplus > 0 && context.queue.load(config).slow_applies == 0;
            if !may_go && !self.released.contains(name) {
                self.draining.remove(name);
                start_serving(context, config);
                continue;
            }
            surplus = surplus.saturating_sub(1);
            self.draining.insert(name.clone());
            stop_serving(context, config);
            if let Some(lease) = leases.get(name).filter(|_| context.queue.load(config).passes == 0)
            {
                context.plugins.retire(config);
                self.release(lease).await?;
            }
        }
        Ok(())
    }

    async fn release(&mut self, lease: &Lease) -> Result<(), Fault> {
        self.released.insert(lease.name_any());
        self.delete(lease).await?;
        self.released.remove(&lease.name_any());
        Ok(())
    }

    async fn bury_the_silent(&mut self, replicas: &[Lease]) -> Result<(), Fault> {
        self.renewals.retain(|name, (version, _)| {
            replicas
                .iter()
                .any(|lease| lease.name_any() == *name && lease.resource_version() == *version)
        });
        for lease in replicas {
            let renewal = self.renewals.entry(lease.name_any());
            let (_, since) = renewal.or_insert_with(|| (lease.resource_version(), Instant::now()));
            let seconds =
                lease.spec.as_ref().and_then(|spec| spec.lease_duration_seconds?.try_into().ok());
            if since.elapsed() > seconds.map_or(self.duration, Duration::from_secs) {
                self.delete(lease).await?;
                info!(identity = holder(lease), "gave up a silent replica for dead");
                self.renewals.remove(&lease.name_any());
            }
        }
        Ok(())
    }

    /// Unless it has changed since it was read.
    async fn delete(&self, lease: &Lease) -> Result<(), Fault> {
        let preconditions =
            Preconditions { resource_version: lease.resource_version(), uid: lease.uid() };
        let (name, params) =
            (lease.name_any(), DeleteParams::default().preconditions(preconditions));
        request(format!("remove the Lease {name}"), optional(self.leases.delete(&name, &params)))
            .await
            .map(drop)
    }
}

fn start_serving(context: &Context, config: &Group) {
    if context.tenure.set_served(config, true) {
        info!("took over {config}");
        for (key, urgency) in context.cache.keys_under(config) {
            context.baselines.discard(&key);
            context.wake(&key, urgency, true);
        }
        context.configs.recount();
    }
}

/// Passes under way go on, but none starts, and none is admitted to an apply.
fn stop_serving(context: &Context, config: &Group) {
    if context.tenure.set_served(config, false) {
        info!("letting go of {config}");
        context.queue.clear(config);
        for (key, _) in context.cache.keys_under(config) {
            context.baselines.discard(&key);
            context.metrics.note_loops(&key, &[]);
        }
    }
}

/// Which of the `free` ProviderConfigs `own` is to claim, and how many of its own to give up.
/// Replicas that see the same loads agree, and no ProviderConfig moves without need.
fn share(mut loads: BTreeMap<&str, usize>, free: usize, own: &str) -> (Vec<usize>, usize) {
    fn add_to_least<'a>(loads: &mut BTreeMap<&'a str, usize>) -> Option<&'a str> {
        let (name, load) = loads.iter_mut().min_by_key(|(_, load)| **load)?;
        *load += 1;
        Some(name)
    }
    let claims = (0..free).filter(|_| add_to_least(&mut loads) == Some(own)).collect();
    let mut surplus = 0;
    while let Some(least) = loads.values().min().copied()
        && let Some((name, load)) = loads.iter_mut().max_by_key(|(_, load)| **load)
        && *load > least + 1
    {
        *load -= 1;
        surplus += usize::from(*name == own);
        add_to_least(&mut loads);
    }
    (claims, surplus)
}

#[cfg(test)]
mod tests {
    use super::share;

    #[test]
    fn free_configs_go_to_the_least_loaded_and_each_to_one() {
        let shares =
            ["a", "b", "c"].map(|own| share([("a", 2), ("b", 0), ("c", 1)].into(), 4, own));
        assert_eq!(shares, [(vec![3], 0), (vec![0, 1], 0), (vec![2], 0)]);
    }

    #[test]
    fn only_what_a_newcomer_needs_is_given_up() {
        let surplus = |loads: [usize; 3]| {
            let names = ["a", "b", "c"];
            names.map(|own| share(names.into_iter().zip(loads).collect(), 0, own).1)
        };
        assert_eq!(surplus([3, 3, 0]), [1, 1, 0]);
        assert_eq!(surplus([7, 0, 0]), [4, 0, 0]);
        assert_eq!(surplus([2, 1, 1]), [0, 0, 0]);
    }
}
