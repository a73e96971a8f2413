//! etcd and kube-apiserver.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use kube::config::{KubeConfigOptions, Kubeconfig};
use serde_json::json;
use tempfile::TempDir;
use tokio::process::Command;

use crate::{
    Cluster, Metrics, Process, Tools, eventually,
    process::{free_port, scratch},
};

/// Derefs to a [`Cluster`] that acts as its administrator.
pub struct ControlPlane {
    cluster: Cluster,
    api_server: Process,
    etcd: Process,
    folder: TempDir,
    ports: [u16; 3],
    token: String,
}

impl ControlPlane {
    /// Its etcd does not wait for the disk: a stall there of 7 s would fail a request.
    pub async fn start() -> Result<Self> {
        Self::start_with(&["--unsafe-no-fsync"]).await
    }

    /// For measurements, in which a write must cost what it does in a cluster.
    pub async fn start_durable() -> Result<Self> {
        Self::start_with(&[]).await
    }

    async fn start_with(etcd_flags: &[&str]) -> Result<Self> {
        let (tools, folder, ports) =
            (Tools::get()?, scratch()?, [free_port()?, free_port()?, free_port()?]);
        let (path, [port, client, peer]) =
            (folder.path(), ports.map(|port| format!("127.0.0.1:{port}")));
        let mut etcd = Command::new(tools.program("etcd"));
        etcd.args(etcd_flags).arg("--data-dir").arg(path.join("etcd")).args([
            format!("--listen-client-urls=http://{client}"),
            format!("--advertise-client-urls=http://{client}"),
            format!("--listen-peer-urls=http://{peer}"),
            format!("--initial-advertise-peer-urls=http://{peer}"),
            format!("--initial-cluster=default=http://{peer}"),
            "--quota-backend-bytes=8000000000".into(),
        ]);
        let etcd = Process::start(etcd, &path.join("etcd.log")).await?;

        let mut key = Command::new(tools.program("openssl"));
        key.args(["ecparam", "-name", "prime256v1", "-genkey", "-noout", "-out"])
            .arg(path.join("service-account.key"));
        ensure!(key.status().await?.success(), "openssl could not make a key");
        let [token, other] = [(); 2].map(|()| format!("{:032x}", rand::random::<u128>()));
        std::fs::write(
            path.join("tokens.csv"),
            format!("{token},admin,admin,system:masters\n{other},controller,controller\n"),
        )?;
        for (user, token) in [("admin", &token), ("controller", &other)] {
            let kubeconfig = json!({
                "apiVersion": "v1", "kind": "Config", "current-context": "local",
                "clusters": [{"name": "local", "cluster": {"server": format!("https://{port}"), "insecure-skip-tls-verify": true}}],
                "users": [{"name": user, "user": {"token": token}}],
                "contexts": [{"name": "local", "context": {"cluster": "local", "user": user}}],
            });
            std::fs::write(path.join(format!("{user}.kubeconfig")), kubeconfig.to_string())?;
        }
        let kubeconfig = Kubeconfig::read_from(path.join("admin.kubeconfig"))?;
        let mut config =
            kube::Config::from_custom_kubeconfig(kubeconfig, &KubeConfigOptions::default()).await?;
        config.proxy_url = None;
        let api_server = start_api_server(path, ports).await?;
        let plane = Self {
            cluster: Cluster::new(config.try_into()?),
            api_server,
            etcd,
            folder,
            ports,
            token,
        };
        plane.wait_until_ready().await.map(|()| plane)
    }

    async fn wait_until_ready(&self) -> Result<()> {
        let ready = async || {
            self.client().request_text(http::Request::get("/readyz").body(Vec::new())?).await?;
            Ok(self
                .client()
                .request_text(http::Request::get("/api/v1/namespaces/default").body(Vec::new())?)
                .await?)
        };
        eventually("the API server", ready).await.map(drop).with_context(|| self.api_server.log())
    }

    /// The API server's.
    pub async fn metrics(&self) -> Result<Metrics> {
        let request = http::Request::get("/metrics").body(Vec::new())?;
        Ok(Metrics(self.client().request_text(request).await?))
    }

    /// The API server's own count of requests, by resource: its writes, or else its reads, watches apart.
    pub async fn requests(&self, writes: bool) -> Result<BTreeMap<String, f64>> {
        let verbs: &[&str] =
            if writes { &["POST", "PUT", "PATCH", "APPLY", "DELETE"] } else { &["GET", "LIST"] };
        let mut counts = BTreeMap::new();
        for (labels, count) in self.metrics().await?.series("apiserver_request_total") {
            let label = |name: &str| labels.split(&format!(",{name}=\"")).nth(1)?.split('"').next();
            // The API server renews a Lease of its own.
            let resource = label("resource").filter(|name| !["", "leases"].contains(name));
            if let Some(resource) =
                resource.filter(|_| label("verb").is_some_and(|verb| verbs.contains(&verb)))
            {
                *counts.entry(resource.to_owned()).or_default() += count;
            }
        }
        Ok(counts)
    }

    /// Of etcd and the API server.
    pub fn process_ids(&self) -> Result<[i32; 2]> {
        Ok([self.etcd.id()?, self.api_server.id()?])
    }

    pub async fn kill_api_server(&mut self) -> Result<()> {
        self.api_server.kill().await
    }

    pub async fn restart_api_server(&mut self) -> Result<()> {
        self.api_server = start_api_server(self.folder(), self.ports).await?;
        self.wait_until_ready().await
    }

    /// Goes away with the control plane.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// The administrator's.
    pub fn kubeconfig(&self) -> PathBuf {
        self.folder().join("admin.kubeconfig")
    }

    pub fn url(&self) -> String {
        format!("https://127.0.0.1:{}", self.ports[0])
    }

    /// The administrator's.
    pub fn token(&self) -> &str {
        &self.token
    }
}

impl std::ops::Deref for ControlPlane {
    type Target = Cluster;

    fn deref(&self) -> &Cluster {
        &self.cluster
    }
}

async fn start_api_server(folder: &Path, [port, etcd, _]: [u16; 3]) -> Result<Process> {
    let mut command = Command::new(Tools::get()?.program("kube-apiserver"));
    command
        .current_dir(folder)
        .args([format!("--etcd-servers=http://127.0.0.1:{etcd}"), format!("--secure-port={port}")])
        .args([
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            "--cert-dir=certs",
            "--token-auth-file=tokens.csv",
            "--authorization-mode=RBAC",
            "--service-account-issuer=https://kubernetes.default.svc",
            "--service-account-key-file=service-account.key",
            "--service-account-signing-key-file=service-account.key",
            "--service-cluster-ip-range=10.96.0.0/24",
            "--enable-admission-plugins=OwnerReferencesPermissionEnforcement",
            "--enable-priority-and-fairness=false",
        ]);
    Process::start(command, &folder.join("kube-apiserver.log")).await
}
