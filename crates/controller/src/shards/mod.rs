//! Dividing ProviderConfigs among replicas.
//!
//! Each ProviderConfig has a Lease that names its replica. It needs no renewal: it counts for as long
//! as that replica's own Lease exists. Whoever sees a replica's Lease go unrenewed for its duration
//! deletes it, by compare-and-swap. That replica stopped starting work a third of the duration before.

mod division;
mod pulses;
mod restraint;

use std::{
    cmp::Reverse,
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
use tokio::time::{sleep, timeout};
use tracing::{info, warn};

use self::{
    division::{is_picked, share},
    pulses::{Health, Pulses},
    restraint::Restraint,
};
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
    pulses: Pulses,
    restraint: Restraint,
    /// The Leases whose ProviderConfigs take no new passes, and are given up once the last has ended.
    draining: HashSet<String>,
    /// Those that we have tried to give up. A request that timed out may still arrive, so there is no way back.
    released: HashSet<String>,
}

fn holder(lease: &Lease) -> Option<&str> {
    holder_of(lease.spec.as_ref()?)
}

/// The holder, if that is still a replica.
fn live_holder<'a>(lease: Option<&'a Lease>, members: &BTreeMap<&str, Health>) -> Option<&'a str> {
    holder(lease?).filter(|holder| members.contains_key(holder))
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
            pulses: Pulses::new(duration),
            restraint: Restraint::new(duration),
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
            if !context.tenure.is_valid() {
                self.pulses.forget();
            }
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
        self.pulses.take(&replicas);
        let members: BTreeMap<&str, Health> = replicas
            .iter()
            .filter_map(|lease| Some((holder(lease)?, self.pulses.health(lease))))
            .collect();
        context.metrics.note_replicas(members.len());
        let leases: HashMap<String, Lease> =
            leases.into_iter().map(|lease| (lease.name_any(), lease)).collect();
        let (identity, is_alive) = (self.identity.clone(), members.contains_key(&*self.identity));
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

        let is_free = |name: &&String| live_holder(leases.get(*name), &members).is_none();
        self.restraint.note_free(configs.keys().filter(is_free));
        // Those without resources are divided apart: each needs a replica, and is no load on it.
        let (used, unused): (Vec<_>, Vec<_>) =
            configs.iter().partition(|(_, config)| context.cache.users_of(config) > 0);
        let surplus = self.claim_share(context, &used, &members, &leases).await?;
        self.claim_share(context, &unused, &members, &leases).await?;
        let may_give = members.values().all(|health| *health != Health::New);
        for (mut ours, surplus) in [(used, if may_give { surplus } else { 0 }), (unused, 0)] {
            ours.retain(|(name, _)| is_ours(name));
            self.hand_over(context, ours, surplus, &leases).await?;
        }

        for (name, lease) in leases.iter().filter(|(name, _)| !configs.contains_key(*name)) {
            let config = served.iter().find(|config| self.name_for(config) == *name);
            match config.cloned().map(Arc::new) {
                Some(config) if context.queue.load(&config).passes > 0 => continue,
                Some(config) => stop_serving(context, &config),
                None => {}
            }
            if is_ours(name) || live_holder(Some(lease), &members).is_none() {
                self.release(lease).await?;
            }
        }
        self.bury_the_dead(&replicas).await
    }

    /// Claims our part of those that no replica holds. Returns how many we hold too many.
    async fn claim_share(
        &mut self,
        context: &Context,
        configs: &[(&String, &Group)],
        members: &BTreeMap<&str, Health>,
        leases: &HashMap<String, Lease>,
    ) -> Result<usize, Fault> {
        let takes_work = |name: &str, health: Health| {
            name == self.identity || matches!(health, Health::New | Health::Alive)
        };
        let mut loads: BTreeMap<&str, usize> = members
            .iter()
            .filter_map(|(name, health)| takes_work(name, *health).then_some((*name, 0)))
            .collect();
        let mut free = Vec::new();
        for (name, config) in configs {
            let lease = leases.get(*name);
            match live_holder(lease, members) {
                Some(holder) => loads.get_mut(holder).into_iter().for_each(|load| *load += 1),
                None => free.push((*name, config, lease)),
            }
        }
        let (claims, surplus) = share(loads, free.len(), &self.identity);
        for (at, (name, config, left)) in free.into_iter().enumerate() {
            if claims.contains(&at) {
                self.claim(context, config, left).await?;
            } else if self.restraint.is_abandoned(name) {
                self.claim(context, config, left).await?;
                self.restraint.note_failed_handover(name);
            }
        }
        Ok(surplus)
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

    /// Drains and gives up `surplus` ProviderConfigs, and serves the rest. One with a slow pass
    /// stays, since its other resources would go unserved for as long as that takes.
    async fn hand_over(
        &mut self,
        context: &Context,
        mut ours: Vec<(&String, &Group)>,
        mut surplus: usize,
        leases: &HashMap<String, Lease>,
    ) -> Result<(), Fault> {
        ours.sort_by_cached_key(|(_, config)| Reverse(context.cache.users_of(config)));
        let count = ours.len();
        let mut ranked: Vec<_> = ours.into_iter().enumerate().collect();
        ranked.sort_by_key(|(rank, (name, _))| {
            let is_next = is_picked(*rank, count, surplus);
            Reverse((self.released.contains(*name), self.draining.contains(*name), is_next))
        });
        for (_, (name, config)) in ranked {
            let may_go = surplus > 0
                && context.queue.load(config).slow_passes == 0
                && !self.restraint.must_stay(name);
            if !may_go && !self.released.contains(name) {
                if self.draining.remove(name) {
                    self.restraint.note_failed_handover(name);
                }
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

    async fn bury_the_dead(&self, replicas: &[Lease]) -> Result<(), Fault> {
        for lease in replicas.iter().filter(|lease| self.pulses.health(lease) == Health::Dead) {
            self.delete(lease).await?;
            info!(identity = holder(lease), "gave up a silent replica for dead");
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
