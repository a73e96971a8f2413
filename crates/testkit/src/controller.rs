use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tokio::process::Command;

use crate::{ControlPlane, Process, eventually};

/// How to start `jetbridge run`. It gets only the rights that Crossplane grants a provider.
#[derive(Clone)]
pub struct Controller {
    pub binary: PathBuf,
    pub arguments: Vec<String>,
    pub environment: Vec<(String, String)>,
}

impl Controller {
    pub fn new(binary: impl Into<PathBuf>, plugin: &Path) -> Self {
        let controller =
            Self { binary: binary.into(), arguments: Vec::new(), environment: Vec::new() };
        controller.with(&["--plugin", &plugin.to_string_lossy()])
    }

    pub fn with(mut self, arguments: &[&str]) -> Self {
        self.arguments.extend(arguments.iter().map(|argument| argument.to_string()));
        self
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.environment.push((name.to_owned(), value.to_owned()));
        self
    }

    /// Sends all that the plugins do not send to loopback through a proxy that refuses it.
    pub fn behind(self, proxy: &crate::Proxy) -> Self {
        self.env("HTTP_PROXY", &proxy.url())
            .env("HTTPS_PROXY", &proxy.url())
            .env("AWS_EC2_METADATA_DISABLED", "true")
    }

    /// Does not wait for it to serve.
    pub async fn spawn(&self, plane: &ControlPlane) -> Result<Process> {
        let mut command = Command::new(&self.binary);
        command.arg("run").args(&self.arguments).env_clear().envs(self.environment.iter().cloned());
        command
            .env("KUBECONFIG", plane.folder().join("controller.kubeconfig"))
            .env("NO_PROXY", "127.0.0.1");
        Process::start(
            command,
            &plane.folder().join(format!("jetbridge-{:08x}.log", rand::random::<u32>())),
        )
        .await
    }

    pub async fn start(&self, plane: &ControlPlane) -> Result<Process> {
        let process = self.spawn(plane).await?;
        let has_news = async || {
            Some(process.log())
                .filter(|log| log.contains("serving the kinds") || log.contains("error:"))
                .context("it is silent")
        };
        let log = eventually("the controller", has_news).await?;
        ensure!(log.contains("serving the kinds"), "the controller did not start: {log}");
        Ok(process)
    }
}
