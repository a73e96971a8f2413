use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tokio::process::Command;

use crate::{ControlPlane, Process, eventually};

/// One scrape, in Prometheus's text format.
pub struct Metrics(pub String);

impl Metrics {
    /// Of a controller that was given `--metrics-bind-address`.
    pub async fn of(controller: &Process) -> Result<Self> {
        let mut log = std::io::BufRead::lines(std::io::BufReader::new(std::fs::File::open(
            controller.log_path(),
        )?));
        let address = log.find_map(|line| {
            Some(line.ok()?.split("probes on ").nth(1)?.split('"').next()?.to_owned())
        });
        let request = http::Request::get(format!(
            "http://{}/metrics",
            address.context("it serves no metrics")?
        ));
        let response = crate::proxy::send(request.body(Default::default())?).await?;
        Ok(Self(String::from_utf8_lossy(response.body()).into_owned()))
    }

    /// Each series of `name`, as its labels and its value.
    pub fn series(&self, name: &str) -> impl Iterator<Item = (&str, f64)> {
        self.0.lines().filter_map(move |line| {
            let (labels, value) = line.strip_prefix(name)?.rsplit_once(' ')?;
            (labels.is_empty() || labels.starts_with('{')).then_some((labels, value.parse().ok()?))
        })
    }

    /// Over the series whose labels hold `part`.
    pub fn sum(&self, name: &str, part: &str) -> f64 {
        self.series(name)
            .filter(|(labels, _)| labels.contains(part))
            .fold(0.0, |sum, (_, value)| sum + value)
    }
}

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
