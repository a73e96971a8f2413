//! What the scenarios share: a cluster with CRDs, a controller, and manifests in bulk.

use std::{cell::Cell, path::PathBuf, process::Command, time::Duration};

use anyhow::{Result, ensure};
use futures::{StreamExt, TryStreamExt};
use jetbridge_testkit::{Account, ControlPlane, Controller, Metrics, Moto, Process, Tools};
use serde_json::{Value as Json, json};
use tempfile::TempDir;
use tokio::time::{Instant, sleep};

use super::usage::{CpuClocks, Sampler};

pub const SECRET: &str = "aws_secretsmanager_secret";
pub const SECRET_VERSION: &str = "secretsmanager.aws.upbound.io/v1beta1";
/// A run is given up once its count has stood still for this long.
const STALL: Duration = Duration::from_secs(180);

pub struct Rig {
    pub plane: ControlPlane,
    pub controller: Controller,
    pub plugin: PathBuf,
    pub generated: TempDir,
}

pub struct Running {
    pub process: Process,
    pub memory: Sampler,
    /// That a scrape has shown in flight.
    pub most_applies: Cell<f64>,
}

impl Rig {
    /// The CRDs are generated, and not yet installed.
    pub async fn bare(plugin: &str, arguments: &[&str]) -> Result<Self> {
        let (plugin, generated) = (Tools::get()?.plugin(plugin)?, tempfile::tempdir()?);
        let binary = std::env::current_exe()?.with_file_name("jetbridge");
        let mut generate = Command::new(&binary);
        generate.arg("generate").arg("--plugin").arg(&plugin).arg("--out").arg(generated.path());
        let output = generate.args(arguments).output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let bundle = generated.path().join("bundle");
        let controller = Controller::new(binary, &plugin).with(&[
            "--bundle",
            &bundle.to_string_lossy(),
            "--metrics-bind-address",
            "127.0.0.1:0",
        ]);
        Ok(Self { plane: ControlPlane::start_durable().await?, controller, plugin, generated })
    }

    pub async fn new(plugin: &str, arguments: &[&str]) -> Result<Self> {
        let rig = Self::bare(plugin, arguments).await?;
        rig.plane.install(&rig.generated.path().join("crds")).await.map(|()| rig)
    }

    /// With the kind Secret, and a ProviderConfig for each account.
    pub async fn aws(accounts: &[Account], poll: u64) -> Result<Self> {
        let mut rig = Self::new("aws", &["--provider", "aws", "--include", SECRET]).await?;
        for account in accounts {
            rig.plane
                .put_secret("default", &account.id, "credentials", &account.credentials())
                .await?;
            let secret = json!({"namespace": "default", "name": account.id, "key": "credentials"});
            let config = json!({
                "apiVersion": "aws.upbound.io/v1beta1", "kind": "ProviderConfig", "metadata": {"name": account.id},
                "spec": {
                    "credentials": {"source": "Secret", "secretRef": secret},
                    "endpoint": {"url": {"type": "Static", "static": account.proxy.url()}},
                },
            });
            rig.plane.apply(&config).await?;
        }
        if let Some(account) = accounts.first() {
            rig.controller =
                rig.controller.behind(&account.proxy).with(&["--poll", &format!("{poll}s")]);
        }
        Ok(rig)
    }

    pub async fn start(&self) -> Result<Running> {
        let process = self.controller.start(&self.plane).await?;
        Ok(Running {
            memory: Sampler::start(process.id()?),
            process,
            most_applies: Cell::default(),
        })
    }

    /// Every part but the controller and the plugins.
    pub fn time_surroundings(&self, moto: &Moto) -> Result<CpuClocks> {
        let [etcd, api_server] = self.plane.process_ids()?;
        Ok(CpuClocks::start(&[
            ("etcd", etcd),
            ("API server", api_server),
            ("moto", moto.process_id()?),
            ("proxy and client", std::process::id().try_into()?),
        ]))
    }

    pub async fn apply_all(&self, manifests: impl Iterator<Item = Json>) -> Result<()> {
        let applies = manifests.map(async |manifest| self.plane.apply(&manifest).await.map(drop));
        futures::stream::iter(applies).buffer_unordered(8).try_collect().await
    }
}

impl Running {
    pub async fn metrics(&self) -> Result<Metrics> {
        let metrics = Metrics::of(&self.process).await?;
        self.most_applies.update(|most| most.max(metrics.sum("jetbridge_applies_in_flight", "")));
        Ok(metrics)
    }

    /// Until no poll is overdue, and the passes that follow creates are over.
    pub async fn await_rest(&self) -> Result<()> {
        let (began, mut changes) = (Instant::now(), None);
        loop {
            let metrics = self.metrics().await?;
            let begun = Some(metrics.sum("jetbridge_queue_wait_seconds_count", "change"));
            let has_stopped = std::mem::replace(&mut changes, begun) == begun;
            let waiting = metrics.sum("jetbridge_queue_depth", "");
            if has_stopped && waiting == 0.0 {
                return Ok(());
            }
            ensure!(
                began.elapsed() < 5 * STALL,
                "the queue, {waiting} deep, does not come to rest"
            );
            sleep(Duration::from_millis(3300)).await;
        }
    }

    /// Returns how many were Ready when it last looked.
    pub async fn await_ready(&self, count: usize) -> Result<usize> {
        let (mut best, mut moved) = (0, Instant::now());
        loop {
            let metrics = self.metrics().await?;
            let ready = metrics.sum("crossplane_managed_resource_ready", "") as usize;
            if ready >= count {
                return Ok(ready);
            }
            if ready > best {
                (best, moved) = (ready, Instant::now());
            }
            ensure!(
                moved.elapsed() < STALL,
                "only {ready} of {count} resources became Ready, and {} wait for a pass",
                metrics.sum("jetbridge_queue_depth", "")
            );
            // A scrape costs the controller something, so they are rare until the end is near.
            sleep(Duration::from_millis(if count - ready > 300 { 1000 } else { 100 })).await;
        }
    }
}

/// A Secrets Manager secret.
pub fn secret(account: &Account, name: &str) -> Json {
    let for_provider = json!({"region": account.region, "name": name, "description": "first", "tags": {"team": "bench"}});
    json!({
        "apiVersion": SECRET_VERSION, "kind": "Secret", "metadata": {"name": name},
        "spec": {"forProvider": for_provider, "providerConfigRef": {"name": account.id}},
    })
}
