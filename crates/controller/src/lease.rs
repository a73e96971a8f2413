//! The Leases that let a replica serve. Every write is a compare-and-swap, and no two clocks are ever compared.
//!
//! A lone leader holds the leader Lease. Replicas that share the work hold it together, under one
//! name, which keeps out a leader of any release. Each also holds a Lease of its own, as a sign of life.

use std::time::Duration;

use jetbridge_lifecycle::Fault;
use jiff::Timestamp;
use k8s_openapi::{
    api::coordination::v1::{Lease, LeaseSpec},
    apimachinery::pkg::apis::meta::v1::MicroTime,
};
use kube::{Api, Client, api::ObjectMeta};
use tokio::time::{Instant, sleep, timeout};
use tracing::{info, warn};

use crate::{
    api::{self, optional, request},
    shards::Shards,
    tenure::Tenure,
};

/// Every release counts on this for the leader Lease.
const LEADER_DURATION: Duration = Duration::from_secs(60);
const TRY_EVERY: Duration = Duration::from_secs(1);
const SHARED_IDENTITY: &str = "jetbridge-shards";

pub struct Leases {
    leader: Holder,
    replica: Option<(Holder, Shards)>,
}

struct Holder {
    leases: Api<Lease>,
    metadata: ObjectMeta,
    name: String,
    identity: String,
    duration: Duration,
    /// Whether a Lease that has gone may be made anew. A replica's own goes when it is given up for dead.
    may_create: bool,
    /// When our identity took the Lease, as the Lease says.
    acquired: Option<MicroTime>,
    /// A rival's latest renewal, and when we first saw it.
    rival: Option<(Option<String>, Instant)>,
}

impl Leases {
    pub fn new(client: Client, namespace: &str, name: String, sharding: Option<Duration>) -> Self {
        let host = std::env::var("HOSTNAME").unwrap_or_else(|_| "jetbridge".to_owned());
        let id = format!("{:016x}", rand::random::<u64>());
        let (leases, own) = (Api::<Lease>::namespaced(client, namespace), format!("{host}_{id}"));
        let holder = |metadata: ObjectMeta, identity: &str, duration| Holder {
            leases: leases.clone(),
            name: metadata.name.clone().unwrap_or_default(),
            metadata,
            identity: identity.to_owned(),
            duration,
            may_create: true,
            acquired: None,
            rival: None,
        };
        let replica = sharding.map(|duration| {
            let shards = Shards::new(leases.clone(), &name, &own, duration);
            (holder(shards.metadata(&format!("replica-{id}")), &own, duration), shards)
        });
        let metadata = ObjectMeta { name: Some(name), ..ObjectMeta::default() };
        let identity = if replica.is_some() { SHARED_IDENTITY } else { &own };
        Self { leader: holder(metadata, identity, LEADER_DURATION), replica }
    }

    pub fn shards(&self) -> Option<Shards> {
        self.replica.as_ref().map(|(_, shards)| shards.clone())
    }

    pub async fn acquire(&mut self, tenure: &Tenure) {
        info!(lease = self.leader.name, "waiting to become the leader");
        self.leader.acquire(tenure).await;
        let Some((own, _)) = &mut self.replica else {
            return info!(lease = self.leader.name, "became the leader");
        };
        own.acquire(tenure).await;
        own.may_create = false;
        // The last replica to leave may have released it before it could see us.
        self.leader.acquire(tenure).await;
        info!(lease = self.leader.name, identity = own.identity, "joined the replicas");
    }

    /// Returns when a Lease is lost to another. One that only cannot be renewed lets `tenure` lapse meanwhile.
    pub async fn hold(&mut self, tenure: &Tenure) {
        let shared = self.leader.name.clone();
        match &mut self.replica {
            None => self.leader.hold(tenure, None).await,
            Some((own, _)) => tokio::select! {
                () = self.leader.hold(tenure, None) => {}
                () = own.hold(tenure, Some(&shared)) => {}
            },
        }
        tenure.extend(&self.leader.name, Instant::now());
    }

    pub async fn release(self) {
        let Holder { leases, name, identity, .. } = &self.leader;
        let release = async {
            if let Some((own, _)) = &self.replica {
                leases.delete(&own.name, &Default::default()).await.ok()?;
            }
            // Read before the others are counted, so that the write fails if one joins in between.
            let mut lease = leases.get(name).await.ok()?;
            if let Some((_, shards)) = &self.replica
                && shards.any_replica().await.ok()?
            {
                return None;
            }
            lease.spec.as_mut()?.holder_identity.take().filter(|holder| holder == identity)?;
            leases.replace(name, &api::post(), &lease).await.ok()
        };
        timeout(Duration::from_secs(2), release).await.ok();
    }
}

impl Holder {
    /// A holder that cannot renew stops starting work after this long, well before a rival takes over.
    fn validity(&self) -> Duration {
        self.duration * 2 / 3
    }

    async fn acquire(&mut self, tenure: &Tenure) {
        let mut reported = None;
        loop {
            let began = Instant::now();
            match self.claim(None).await {
                Ok(true) => return tenure.extend(&self.name, began + self.validity()),
                Err(Fault::Failed(problem)) if reported.as_ref() != Some(&problem) => {
                    warn!("{}", reported.insert(problem))
                }
                _ => {}
            }
            sleep(TRY_EVERY).await;
        }
    }

    /// Gives no sign of life while the Lease that it `needs` has lapsed, so that others take over.
    async fn hold(&mut self, tenure: &Tenure, needs: Option<&str>) {
        let mut is_reported = false;
        loop {
            // Jittered, since replicas that renew one Lease in step would keep conflicting.
            sleep((self.duration / 12).mul_f64(0.8 + fastrand::f64() / 5.0)).await;
            let (began, deadline) = (Instant::now(), tenure.deadline(&self.name));
            if needs.is_some_and(|needed| began >= tenure.deadline(needed)) {
                continue;
            }
            match self.claim(Some(deadline)).await {
                Ok(true) => {
                    tenure.extend(&self.name, began + self.validity());
                    if std::mem::take(&mut is_reported) {
                        info!(lease = self.name, "renewed the Lease, which nobody took meanwhile");
                    }
                }
                Ok(false) => return,
                Err(fault) if !is_reported && Instant::now() >= deadline => {
                    is_reported = true;
                    let problem = match &fault {
                        Fault::Failed(problem) => problem,
                        _ => "others keep writing it first",
                    };
                    warn!("starting nothing new until the Lease is renewed: {problem}");
                }
                Err(_) => {}
            }
        }
    }

    /// Takes or renews the Lease. False while a live rival holds it. Past the `deadline`, it is
    /// also false unless the Lease has been ours throughout: only then has nobody else served.
    async fn claim(&mut self, deadline: Option<Instant>) -> Result<bool, Fault> {
        let doing = format!("claim the Lease {}", self.name);
        let mut lease = match request(&doing, optional(self.leases.get(&self.name))).await? {
            Some(lease) => lease,
            None if self.may_create => Lease { metadata: self.metadata.clone(), spec: None },
            None => return Ok(false),
        };
        let (version, spec) =
            (lease.metadata.resource_version.clone(), lease.spec.get_or_insert_default());
        let now = Some(MicroTime(Timestamp::now()));
        let is_ours = spec.holder_identity.as_ref() == Some(&self.identity);
        let is_late = deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if is_late && !(is_ours && spec.acquire_time == self.acquired) {
            return Ok(false);
        }
        if !is_ours {
            let since = self
                .rival
                .take()
                .filter(|(seen, _)| *seen == version)
                .map_or_else(Instant::now, |(_, since)| since);
            self.rival = Some((version.clone(), since));
            if holder_of(spec).is_some() && since.elapsed() < self.duration {
                return Ok(false);
            }
            (spec.holder_identity, spec.acquire_time) = (Some(self.identity.clone()), now.clone());
        }
        let seconds = self.duration.as_secs() + u64::from(self.duration.subsec_nanos() > 0);
        (spec.renew_time, spec.lease_duration_seconds) = (now, seconds.try_into().ok());
        self.acquired = write(&self.leases, &lease).await?.spec.and_then(|spec| spec.acquire_time);
        Ok(true)
    }
}

pub fn holder_of(spec: &LeaseSpec) -> Option<&str> {
    spec.holder_identity.as_deref().filter(|holder| !holder.is_empty())
}

/// Creates the Lease, or replaces the version that it was read at.
pub async fn write(leases: &Api<Lease>, lease: &Lease) -> Result<Lease, Fault> {
    let name = lease.metadata.name.as_deref().unwrap_or_default();
    let doing = format!("claim the Lease {name}");
    match lease.metadata.resource_version {
        Some(_) => request(doing, leases.replace(name, &api::post(), lease)).await,
        None => request(doing, leases.create(&api::post(), lease)).await,
    }
}
