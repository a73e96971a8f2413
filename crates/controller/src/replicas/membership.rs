//! Joins, stays and leaves, as a lone leader or as one of several replicas.
//!
//! A lone leader holds the leader Lease. Sharded replicas hold it together, under one identity,
//! which keeps out a lone leader. Each also holds a Lease of its own, which makes it a member.

use std::{sync::Arc, time::Duration};

use k8s_openapi::api::coordination::v1::Lease;
use kube::{Api, Client};
use tokio::time::timeout;
use tracing::info;

use super::{
    heartbeat::Heartbeat,
    leases::{Leases, holder},
    shards::{Shards, Workload},
    tenure::Tenure,
};

/// Every release counts on this duration of the leader Lease.
const LEADER_DURATION: Duration = Duration::from_secs(60);
const LEAVE_TIMEOUT: Duration = Duration::from_secs(2);
const SHARED_IDENTITY: &str = "jetbridge-shards";

pub struct Membership {
    leases: Leases,
    leader: Heartbeat,
    /// `None` for a lone leader.
    own: Option<Heartbeat>,
}

impl Membership {
    /// `name` is that of the leader Lease, and `sharding` the duration of this replica's own.
    pub fn new(client: Client, namespace: &str, name: String, sharding: Option<Duration>) -> Self {
        let host = std::env::var("HOSTNAME").unwrap_or_else(|_| "jetbridge".to_owned());
        let id = format!("{:016x}", rand::random::<u64>());
        let identity = format!("{host}_{id}");
        let mut leader = Lease::default();
        leader.metadata.name = Some(name.clone());
        let leases = Leases { api: Api::namespaced(client, namespace), leader: name };
        let blank = leases.blank(&format!("replica-{id}"));
        let own = sharding.map(|duration| Heartbeat::new(blank, &identity, duration));
        let identity = if own.is_some() { SHARED_IDENTITY } else { &identity };
        let leader = Heartbeat::new(leader, identity, LEADER_DURATION);
        Self { leases, leader, own }
    }

    /// `None` for a lone leader.
    pub fn shards(&self, tenure: Arc<Tenure>, work: Arc<dyn Workload>) -> Option<Shards> {
        let own = self.own.as_ref()?;
        let (leases, identity) = (self.leases.clone(), own.identity.clone());
        Some(Shards { leases, identity, duration: own.duration, tenure, work })
    }

    pub async fn join(&mut self, tenure: &Tenure) {
        let Self { leases, leader, own } = self;
        info!(lease = leases.leader, "waiting to become the leader");
        leader.acquire(leases, tenure).await;
        let Some(own) = own else { return info!(lease = leases.leader, "became the leader") };
        own.acquire(leases, tenure).await;
        // The last replica to leave may have released the leader Lease before it could see us.
        leader.acquire(leases, tenure).await;
        info!(lease = leases.leader, identity = own.identity, "joined the replicas");
    }

    /// Renews the Leases. Returns when one is lost, which leaves `tenure` invalid.
    pub async fn hold(&mut self, tenure: &Tenure) {
        let Self { leases, leader, own } = self;
        let Some(own) = own else { return leader.hold(leases, tenure).await };
        tokio::select! {
            () = leader.hold(leases, tenure) => {}
            () = own.hold(leases, tenure) => {}
        }
    }

    /// Lets others take over at once, so no pass may be running. If it fails, the Leases run out.
    pub async fn leave(self) {
        let Self { leases, leader, own } = self;
        let release = async {
            if let Some(own) = &own {
                leases.delete(&own.blank).await.ok()?;
            }
            // It is read before the members are, so that the write fails if one joins in between.
            let mut lease = leases.get(&leases.leader).await.ok()??;
            let is_last = own.is_none() || leases.list().await.ok()?.0.is_empty();
            if is_last && holder(&lease) == Some(&leader.identity) {
                lease.spec.as_mut()?.holder_identity = None;
                leases.write(&lease).await.ok()?;
            }
            Some(())
        };
        timeout(LEAVE_TIMEOUT, release).await.ok();
    }
}
