//! A round's cluster and accounts, as their users see them. The API server may be away at any time,
//! so every request is tried until it succeeds.

use std::time::Duration;

use anyhow::{Result, ensure};
use jetbridge_testkit::{Account, Cluster, Moto, Object, condition};
use serde_json::{Value as Json, json};
use tokio::{
    sync::watch,
    time::{Instant, sleep},
};

use super::tally::Tally;

pub const NAMESPACES: [&str; 2] = ["east", "west"];
pub const EXTERNAL_NAME: &str = "crossplane.io/external-name";
pub const REQUESTED: &str = "crossplane.io/reconcile-requested-at";
/// How long a wait may last once the kills are over. The product's own waits add up to under a minute.
const PATIENCE: Duration = Duration::from_secs(150);

pub struct Site<'a> {
    pub round: usize,
    pub cluster: Cluster,
    pub cloud: Account,
    /// No resource has any business in this one.
    pub other: Account,
    pub tally: &'a Tally,
    /// How many kills there have been, or `None` once they are over.
    pub kills: watch::Sender<Option<usize>>,
}

impl<'a> Site<'a> {
    pub async fn set_up(
        cluster: Cluster,
        moto: &Moto,
        round: usize,
        tally: &'a Tally,
    ) -> Result<Self> {
        let (cloud, other, kills) =
            (moto.new_account(), moto.new_account(), watch::Sender::new(Some(0)));
        let site = Self { round, cluster, cloud, other, tally, kills };
        for account in [&site.cloud, &site.other] {
            site.cluster.put_secret("default", &account.id, "keys", &account.credentials()).await?;
        }
        for namespace in NAMESPACES {
            site.cluster.namespace(namespace).await?;
        }
        let mut config = provider_config("default", &site.cloud);
        site.cluster.apply(&config).await?;
        config["apiVersion"] = "aws.m.upbound.io/v1beta1".into();
        config["kind"] = "ClusterProviderConfig".into();
        site.cluster.apply(&config).await?;
        Ok(site)
    }

    /// Tries until `check` succeeds, and fails with its last error. Time under kills does not count.
    pub async fn until<T>(&self, mut check: impl AsyncFnMut() -> Result<T>) -> Result<T> {
        let mut since = Instant::now();
        loop {
            if self.kills.borrow().is_some() {
                since = Instant::now();
            }
            match check().await {
                Err(_) if since.elapsed() < PATIENCE => sleep(Duration::from_secs(1)).await,
                result => return result,
            }
        }
    }

    pub async fn apply(&self, manifest: &Json) -> Result<Object> {
        self.until(async || self.cluster.apply(manifest).await).await
    }

    pub async fn delete(&self, object: &Object) -> Result<()> {
        let delete = async || match object.get_if_there().await? {
            Some(_) => object.delete().await,
            None => Ok(()),
        };
        self.until(delete).await
    }

    /// Deletes it, and waits until it is gone.
    pub async fn remove(&self, object: &Object) -> Result<()> {
        self.delete(object).await?;
        let is_gone = async || {
            let left = object.get_if_there().await?;
            left.map_or(Ok(()), |left| anyhow::bail!("it stays, with {}", conditions(&left)))
        };
        self.until(is_gone).await
    }

    pub async fn wait(&self, object: &Object, holds: impl Fn(&Json) -> bool) -> Result<()> {
        let check = async || {
            let resource = object.get().await?;
            ensure!(holds(&resource), "it has {}", conditions(&resource));
            Ok(())
        };
        self.until(check).await
    }
}

pub fn provider_config(name: &str, account: &Account) -> Json {
    let secret = json!({"namespace": "default", "name": account.id, "key": "keys"});
    json!({
        "apiVersion": "aws.upbound.io/v1beta1", "kind": "ProviderConfig", "metadata": {"name": name},
        "spec": {
            "credentials": {"source": "Secret", "secretRef": secret},
            "endpoint": {"url": {"type": "Static", "static": account.proxy.url()}},
            "s3_use_path_style": true,
            // Kills in a row would otherwise leave resources in a back-off of a minute.
            "reconciliationPolicy": {"exponentialFailureRateLimiter": {"maxDelay": "8s"}},
        },
    })
}

pub fn conditions(resource: &Json) -> &Json {
    &resource["status"]["conditions"]
}

pub fn is_settled(resource: &Json) -> bool {
    ["Ready", "Synced", "UpToDate"].map(|kind| condition(resource, kind)).iter().all(|condition| {
        condition["status"] == "True"
            && condition["observedGeneration"] == resource["metadata"]["generation"]
    })
}

/// Whether these words leave a lost create to a person.
pub fn asks_for_person(words: &str) -> bool {
    words.contains("cannot determine the result")
}
