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
    etcd_flags: &'static [&'static str],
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

    async fn start_with(etcd_flags: &'static [&str]) -> Result<Self> {
        let (tools, folder, ports) =
            (Tools::get()?, scratch()?, [free_port()?, free_port()?, free_port()?]);
        let (path, port) = (folder.path(), format!("127.0.0.1:{}", ports[0]));
        let etcd = start_etcd(path, ports, etcd_flags).await?;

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
            etcd_flags,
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

    /// Runs Kubernetes' own namespace controller and garbage collector, until the result is dropped.
    /// Without them, a deleted namespace keeps its contents and an object outlives its owner.
    pub async fn start_collectors(&self) -> Result<Process> {
        let mut command = Command::new(Tools::get()?.program("kube-controller-manager"));
        command.env_clear().arg("--kubeconfig").arg(self.kubeconfig()).args([
            "--controllers=namespace-controller,garbage-collector-controller",
            "--leader-elect=false",
            "--secure-port=0",
        ]);
        Process::start(command, &self.folder().join("kube-controller-manager.log")).await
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

    /// Takes a snapshot of etcd, in place of any earlier one.
    pub async fn back_up(&self) -> Result<()> {
        let endpoint = format!("--endpoints=http://127.0.0.1:{}", self.ports[1]);
        self.etcdctl(&["snapshot", "save", "snapshot", &endpoint]).await
    }

    /// Puts the snapshot back without raising its revision, so that resource versions go backwards.
    pub async fn restore(&mut self) -> Result<()> {
        self.kill_api_server().await?;
        self.etcd.kill().await?;
        std::fs::remove_dir_all(self.folder().join("etcd"))?;
        let [advertised, cluster] = membership(self.ports);
        self.etcdctl(&[
            "snapshot",
            "restore",
            "snapshot",
            "--data-dir=etcd",
            &advertised,
            &cluster,
        ])
        .await?;
        self.etcd = start_etcd(self.folder(), self.ports, self.etcd_flags).await?;
        self.restart_api_server().await
    }

    async fn etcdctl(&self, arguments: &[&str]) -> Result<()> {
        let mut command = Command::new(Tools::get()?.program("etcdctl"));
        let output =
            command.env_clear().current_dir(self.folder()).args(arguments).output().await?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Ok(())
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

/// The flags of a cluster with one member, on which etcd and a restore must agree.
fn membership([_, _, peer]: [u16; 3]) -> [String; 2] {
    ["--initial-advertise-peer-urls", "--initial-cluster=default"]
        .map(|flag| format!("{flag}=http://127.0.0.1:{peer}"))
}

async fn start_etcd(folder: &Path, ports: [u16; 3], flags: &[&str]) -> Result<Process> {
    let [_, client, peer] = ports.map(|port| format!("http://127.0.0.1:{port}"));
    let mut command = Command::new(Tools::get()?.program("etcd"));
    command.args(flags).arg("--data-dir").arg(folder.join("etcd")).args(membership(ports)).args([
        format!("--listen-client-urls={client}"),
        format!("--advertise-client-urls={client}"),
        format!("--listen-peer-urls={peer}"),
        "--quota-backend-bytes=8000000000".into(),
    ]);
    Process::start(command, &folder.join("etcd.log")).await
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
