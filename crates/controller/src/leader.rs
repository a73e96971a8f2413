//! Leader election on a Lease. Every write is a compare-and-swap, and no two clocks are ever compared.

use std::time::Duration;

use jetbridge_lifecycle::Fault;
use jiff::Timestamp;
use k8s_openapi::{api::coordination::v1::Lease, apimachinery::pkg::apis::meta::v1::MicroTime};
use kube::{Api, Client};
use tokio::time::{Instant, sleep, timeout, timeout_at};
use tracing::{info, warn};

use crate::api::{self, optional, request};

/// A holder that cannot renew stops starting work at `RENEW_DEADLINE`, well before a rival takes over.
const DURATION: Duration = Duration::from_secs(60);
const RENEW_DEADLINE: Duration = Duration::from_secs(40);
const RENEW_EVERY: Duration = Duration::from_secs(5);
const TRY_EVERY: Duration = Duration::from_secs(1);

pub struct Leader {
    leases: Api<Lease>,
    name: String,
    identity: String,
    /// A rival's latest renewal, and when we first saw it.
    rival: Option<(Option<String>, Instant)>,
}

impl Leader {
    pub fn new(client: Client, namespace: &str, name: String) -> Self {
        let host = std::env::var("HOSTNAME").unwrap_or_else(|_| "jetbridge".to_owned());
        Self {
            leases: Api::namespaced(client, namespace),
            name,
            identity: format!("{host}_{:016x}", rand::random::<u64>()),
            rival: None,
        }
    }

    pub async fn acquire(&mut self) {
        info!(lease = self.name, "waiting to become the leader");
        let mut reported = None;
        loop {
            match self.claim().await {
                Ok(true) => return info!(lease = self.name, "became the leader"),
                Err(Fault::Failed(problem)) if reported.as_ref() != Some(&problem) => {
                    warn!("{}", reported.insert(problem))
                }
                _ => {}
            }
            sleep(TRY_EVERY).await;
        }
    }

    /// Returns when the Lease is lost.
    pub async fn hold(&mut self) {
        let mut deadline = Instant::now() + RENEW_DEADLINE;
        loop {
            sleep(RENEW_EVERY).await;
            let began = Instant::now();
            match timeout_at(deadline, self.claim()).await {
                Ok(Ok(true)) => deadline = began + RENEW_DEADLINE,
                Ok(Err(_)) if began < deadline => {}
                _ => return,
            }
        }
    }

    pub async fn release(self) {
        let release = async {
            let mut lease = self.leases.get(&self.name).await.ok()?;
            lease
                .spec
                .as_mut()?
                .holder_identity
                .take()
                .filter(|holder| *holder == self.identity)?;
            self.leases.replace(&self.name, &api::post(), &lease).await.ok()
        };
        timeout(Duration::from_secs(1), release).await.ok();
    }

    /// Takes or renews the Lease. False while a live rival holds it.
    async fn claim(&mut self) -> Result<bool, Fault> {
        let doing = format!("claim the Lease {}", self.name);
        let mut lease =
            request(&doing, optional(self.leases.get(&self.name))).await?.unwrap_or_default();
        let (version, spec) =
            (lease.metadata.resource_version.clone(), lease.spec.get_or_insert_default());
        let now = Some(MicroTime(Timestamp::now()));
        if spec.holder_identity.as_ref() != Some(&self.identity) {
            let since = self
                .rival
                .take()
                .filter(|(seen, _)| *seen == version)
                .map_or_else(Instant::now, |(_, since)| since);
            self.rival = Some((version.clone(), since));
            if spec.holder_identity.as_ref().is_some_and(|holder| !holder.is_empty())
                && since.elapsed() < DURATION
            {
                return Ok(false);
            }
            (spec.holder_identity, spec.acquire_time) = (Some(self.identity.clone()), now.clone());
        }
        (spec.renew_time, spec.lease_duration_seconds) = (now, DURATION.as_secs().try_into().ok());
        lease.metadata.name = Some(self.name.clone());
        match version {
            Some(_) => request(&doing, self.leases.replace(&self.name, &api::post(), &lease))
                .await
                .map(|_| true),
            None => request(&doing, self.leases.create(&api::post(), &lease)).await.map(|_| true),
        }
    }
}
