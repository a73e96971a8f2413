//! Moves each ProviderConfig to the member that it is assigned to.
//!
//! The assignment is only a goal, on which replicas may disagree. The ProviderConfig's Lease is the
//! fence. It needs no renewal, and counts for as long as its holder is a member.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
    time::Duration,
};

use jetbridge_lifecycle::ConfigRef;
use k8s_openapi::api::coordination::v1::Lease;
use kube::ResourceExt;
use tokio::time::timeout;
use tracing::info;

use super::{
    assignment::assign,
    handover::{Activity, Assignee, Handover, Holder},
    leases::{Fault, Leases, holder, set_holder, warn_once},
    silence::Silence,
    tenure::Tenure,
};

const ROUND: Duration = Duration::from_secs(2);

/// The work that is divided.
pub trait Workload: Send + Sync {
    /// The ProviderConfigs that exist, or that a resource names.
    fn configs(&self) -> HashMap<ConfigRef, Usage>;
    /// A pass must count here before it asks [`Tenure`] whether it may run.
    fn activity(&self, config: &ConfigRef) -> Activity;
    /// Queues the resources of a ProviderConfig that is now served here.
    fn start(&self, config: &ConfigRef);
    /// Drops what waits for a ProviderConfig that is no longer served here. Running passes go on.
    fn stop(&self, config: &ConfigRef);
    /// Frees the plugin of a stopped ProviderConfig whose last pass has ended.
    fn retire(&self, config: &ConfigRef);
    fn note_replicas(&self, count: usize);
}

#[derive(Clone, Copy, PartialEq)]
pub enum Usage {
    InUse,
    Unused,
}

pub struct Shards {
    pub leases: Leases,
    pub identity: String,
    /// The duration of this replica's own Lease.
    pub duration: Duration,
    pub tenure: Arc<Tenure>,
    pub work: Arc<dyn Workload>,
}

/// By the name of each member's Lease, how long its version has stayed the same.
type Silences = HashMap<String, Silence<Option<String>>>;

impl Shards {
    /// Never returns. It may be dropped at any point, and must be when the replica begins to stop.
    pub async fn balance(self) {
        let (mut silences, mut handovers, mut reported) = Default::default();
        loop {
            match self.round(&mut silences, &mut handovers).await {
                Ok(()) => reported = None,
                Err(fault) => warn_once(&mut reported, fault),
            }
            timeout(ROUND, self.tenure.news.notified()).await.ok();
        }
    }

    /// A write that fails holds up no other. The first failure is returned.
    async fn round(
        &self,
        silences: &mut Silences,
        handovers: &mut HashMap<ConfigRef, Handover>,
    ) -> Result<(), Fault> {
        let (replicas, mut leases) = self.leases.list().await?;
        let members: BTreeSet<&str> = replicas.iter().filter_map(holder).collect();
        self.work.note_replicas(members.len());
        if !members.contains(&*self.identity) {
            handovers.keys().for_each(|config| self.stop(config));
            return Ok(());
        }
        if !self.tenure.is_valid() {
            return Ok(());
        }
        let mut outcome = self.evict_silent(&replicas, silences).await;

        let configs = self.work.configs();
        *self.tenure.known.lock() = configs.keys().cloned().collect();
        // Unused ProviderConfigs are divided apart: each needs a replica, but is no load on it.
        let (mut in_use, mut unused) = (Vec::new(), Vec::new());
        for (config, usage) in configs {
            let names = if usage == Usage::InUse { &mut in_use } else { &mut unused };
            names.push(self.leases.blank_for(&config).name_any());
            handovers.entry(config).or_insert_with(|| Handover::new(self.duration));
        }
        let mut assignees = assign(&members, &in_use);
        assignees.extend(assign(&members, &unused));

        for (config, mut handover) in std::mem::take(handovers) {
            let blank = self.leases.blank_for(&config);
            let lease = leases.remove(&blank.name_any()).unwrap_or(blank);
            let holder = match holder(&lease).filter(|holder| members.contains(holder)) {
                None => Holder::Nobody,
                Some(member) if member != self.identity => Holder::Other,
                Some(_) if self.tenure.serves(&config) => Holder::Serving,
                Some(_) => Holder::Draining,
            };
            let assignee = match assignees.get(&*lease.name_any()) {
                None => Assignee::Nobody,
                Some(member) if *member != self.identity => Assignee::Other,
                Some(_) => Assignee::Us,
            };
            let is_held = matches!(holder, Holder::Serving | Holder::Draining);
            match handover.is_ours(holder, assignee, self.work.activity(&config)) {
                true if holder == Holder::Serving => {}
                true => outcome = outcome.and(self.claim(&config, lease).await),
                false if is_held => outcome = outcome.and(self.release(&config, &lease).await),
                false => self.stop(&config),
            }
            if is_held || assignee != Assignee::Nobody {
                handovers.insert(config, handover);
            }
        }
        // The remaining Leases are of ProviderConfigs that we do not know.
        for lease in leases.values() {
            if holder(lease)
                .is_none_or(|holder| holder == self.identity || !members.contains(holder))
            {
                outcome = outcome.and(self.leases.delete(lease).await);
            }
        }
        outcome
    }

    /// Writing even a Lease that names us fences off a release that is still on its way.
    async fn claim(&self, config: &ConfigRef, mut lease: Lease) -> Result<(), Fault> {
        self.stop(config);
        set_holder(&mut lease, &self.identity);
        self.leases.write(&lease).await?;
        self.tenure.add(config);
        info!("took over {config}");
        self.work.start(config);
        Ok(())
    }

    /// Starts no more passes, and deletes the Lease once the last has ended.
    async fn release(&self, config: &ConfigRef, lease: &Lease) -> Result<(), Fault> {
        self.stop(config);
        // The activity is asked for again, since a pass may have begun just before the stop.
        if self.work.activity(config) == Activity::Idle {
            self.work.retire(config);
            self.leases.delete(lease).await?;
        }
        Ok(())
    }

    fn stop(&self, config: &ConfigRef) {
        if self.tenure.remove(config) {
            info!("letting go of {config}");
            self.work.stop(config);
        }
    }

    /// Deletes the Lease of each member that has not renewed it for its whole duration.
    async fn evict_silent(&self, replicas: &[Lease], silences: &mut Silences) -> Result<(), Fault> {
        silences.retain(|name, _| replicas.iter().any(|lease| lease.name_any() == *name));
        for lease in replicas {
            let silence =
                silences.entry(lease.name_any()).or_default().observe(lease.resource_version());
            let seconds =
                lease.spec.as_ref().and_then(|spec| spec.lease_duration_seconds?.try_into().ok());
            if silence > seconds.map_or(self.duration, Duration::from_secs) {
                self.leases.delete(lease).await?;
                info!(identity = holder(lease), "gave up a silent replica for dead");
            }
        }
        Ok(())
    }
}
