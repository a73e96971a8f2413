//! The Leases of one set of replicas. Every release must name and label them alike.

use std::collections::HashMap;

use jetbridge_cluster::{
    api::{optional, post, request},
    store::short_hash,
};
use jetbridge_lifecycle::ConfigRef;
pub use jetbridge_lifecycle::Fault;
use jetbridge_model::Scope;
use jiff::Timestamp;
use k8s_openapi::{api::coordination::v1::Lease, apimachinery::pkg::apis::meta::v1::MicroTime};
use kube::{
    Api, ResourceExt,
    api::{DeleteParams, ListParams, Preconditions},
};
use tracing::warn;

/// The label of the Leases of replicas and of ProviderConfigs.
const SET: &str = "jetbridge.io/shards";
/// The annotation that marks the Lease of a ProviderConfig, and names it for people.
const CONFIG: &str = "jetbridge.io/provider-config";

#[derive(Clone)]
pub struct Leases {
    pub api: Api<Lease>,
    /// The name of the leader Lease, with which all other names begin.
    pub leader: String,
}

impl Leases {
    /// A Lease of this set that is yet to be created.
    pub fn blank(&self, suffix: &str) -> Lease {
        let mut lease = Lease::default();
        lease.metadata.name = Some(format!("{}-{suffix}", self.leader));
        lease.labels_mut().insert(SET.to_owned(), short_hash(self.leader.as_bytes()));
        lease
    }

    pub fn blank_for(&self, config: &ConfigRef) -> Lease {
        let scope = if config.scope == Scope::Cluster { "cluster" } else { "namespaced" };
        let namespace = config.namespace.as_deref().unwrap_or_default();
        let subject = [scope, &config.kind, namespace, &config.name].join("/");
        let mut lease = self.blank(&format!("config-{}", short_hash(subject.as_bytes())));
        lease.annotations_mut().insert(CONFIG.to_owned(), subject.chars().take(600).collect());
        lease
    }

    pub async fn get(&self, name: &str) -> Result<Option<Lease>, Fault> {
        request(format!("read the Lease {name}"), optional(self.api.get(name))).await
    }

    /// The Leases of the replicas, and those of the ProviderConfigs by name, as of one moment.
    pub async fn list(&self) -> Result<(Vec<Lease>, HashMap<String, Lease>), Fault> {
        let selector = format!("{SET}={}", short_hash(self.leader.as_bytes()));
        let params = ListParams::default().labels(&selector);
        let all = request("list the replicas' Leases", self.api.list(&params)).await?;
        let (configs, replicas): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|lease| lease.annotations().contains_key(CONFIG));
        Ok((replicas, configs.into_iter().map(|lease| (lease.name_any(), lease)).collect()))
    }

    /// Creates the Lease, or replaces the version that it was read at.
    pub async fn write(&self, lease: &Lease) -> Result<Lease, Fault> {
        let name = lease.name_any();
        let doing = format!("claim the Lease {name}");
        match lease.metadata.resource_version {
            Some(_) => request(doing, self.api.replace(&name, &post(), lease)).await,
            None => request(doing, self.api.create(&post(), lease)).await,
        }
    }

    /// Deletes the version that the Lease was read at, or any version if it is a blank.
    pub async fn delete(&self, lease: &Lease) -> Result<(), Fault> {
        let name = lease.name_any();
        let unchanged =
            Preconditions { resource_version: lease.resource_version(), uid: lease.uid() };
        let params = DeleteParams::default().preconditions(unchanged);
        request(format!("remove the Lease {name}"), optional(self.api.delete(&name, &params)))
            .await?;
        Ok(())
    }
}

pub fn holder(lease: &Lease) -> Option<&str> {
    lease.spec.as_ref()?.holder_identity.as_deref().filter(|holder| !holder.is_empty())
}

pub fn set_holder(lease: &mut Lease, identity: &str) {
    let spec = lease.spec.get_or_insert_default();
    spec.holder_identity = Some(identity.to_owned());
    spec.acquire_time = Some(MicroTime(Timestamp::now()));
}

/// Logs a failure unless it is the one `reported` last. A conflict is no failure.
pub fn warn_once(reported: &mut Option<String>, fault: Fault) {
    if let Fault::Failed(problem) = fault
        && reported.as_deref() != Some(&*problem)
    {
        warn!("{}", reported.insert(problem.to_string()));
    }
}
