//! `jetbridge run`

use std::{
    io::IsTerminal,
    net::{SocketAddr, ToSocketAddrs},
    num::NonZeroUsize,
    path::PathBuf,
    process::ExitCode,
    time::Duration,
};

use anyhow::{Context, Result};
use clap::ArgAction;
use jetbridge_controller::{Config, Limits};
use jetbridge_lifecycle::Options;
use jetbridge_model::Hooks;
use jetbridge_plugin::{Confinement, Environment, Launch, PoolLimits};
use jiff::SignedDuration;
use tokio::signal::unix::{SignalKind, signal};
use tracing::Level;
use tracing_subscriber::{filter::Targets, prelude::*};

use crate::{
    adoption::AdoptionFlag,
    source::{Runnable, SourceFlags},
};

/// One ProviderConfig runs this many each of changes, retries and polls at once, apart from slow applies.
const PASSES_PER_LANE: usize = 16;
const DEFAULT_SYNC: Duration = Duration::from_secs(3600);

#[derive(clap::Args)]
pub struct Run {
    #[command(flatten)]
    source: SourceFlags,
    /// The bundle that `generate` wrote for this plugin, which saves asking it for its schema
    #[arg(long, value_name = "FILE", conflicts_with_all = ["provider", "include"])]
    bundle: Option<PathBuf>,
    /// How often each resource is checked for drift
    #[arg(long, default_value = "10m", value_parser = duration)]
    poll: Duration,
    /// How often each resource is planned even if its reads show no change [default: 1h, or --poll if longer]
    #[arg(long, short, value_parser = duration)]
    sync: Option<Duration>,
    /// Accepted for upjet's sake. State metrics are worked out at each scrape
    #[arg(long, value_parser = duration, hide = true)]
    poll_state_metric: Option<Duration>,
    /// Where state Secrets and the Lease go [default: the kubeconfig's namespace]
    #[arg(long, value_name = "NS", env = "POD_NAMESPACE")]
    state_namespace: Option<String>,
    /// How many passes may start in a second, and how many may read at once
    #[arg(long, value_name = "N", default_value = "100")]
    max_reconcile_rate: NonZeroUsize,
    /// How many applies may run at once for one ProviderConfig
    #[arg(long, value_name = "N", default_value = "200")]
    max_applies: NonZeroUsize,
    /// How many plugin processes may run at once; each distinct configuration needs one
    #[arg(long, value_name = "N", default_value = "10")]
    max_plugins: NonZeroUsize,
    /// Serve only while holding a Lease [default: true in a pod]
    #[arg(long, short, env = "LEADER_ELECTION", value_name = "BOOL", num_args = 0..=1, default_missing_value = "true")]
    leader_election: Option<bool>,
    /// Divide the ProviderConfigs among all replicas that have this flag, instead of electing one
    #[arg(long, env = "SHARDING", value_name = "BOOL", num_args = 0..=1)]
    #[arg(action = ArgAction::Set, default_value = "false", default_missing_value = "true")]
    sharding: bool,
    /// With --sharding, how long a silent replica keeps its ProviderConfigs
    #[arg(long, default_value = "60s", value_parser = lease_duration)]
    shard_lease: Duration,
    /// Honour spec.managementPolicies
    #[arg(long, env = "ENABLE_MANAGEMENT_POLICIES", value_name = "BOOL", num_args = 0..=1)]
    #[arg(action = ArgAction::Set, default_value = "true", default_missing_value = "true")]
    enable_management_policies: bool,
    /// Do not add the crossplane-* tags
    #[arg(long)]
    skip_default_tags: bool,
    /// Let namespaced ProviderConfigs and resources use this process's cloud identity and files
    #[arg(long)]
    trust_namespaces: bool,
    #[command(flatten)]
    adoption: AdoptionFlag,
    /// Hand this environment variable on to plugins. May be repeated
    #[arg(long, value_name = "NAME")]
    plugin_env: Vec<String>,
    /// Let the confined plugins of ClusterProviderConfigs read this file or folder, or run this program. May be repeated
    #[arg(long, value_name = "PATH")]
    plugin_file: Vec<PathBuf>,
    /// Let them write in this folder. May be repeated
    #[arg(long, value_name = "DIR")]
    plugin_write: Vec<PathBuf>,
    /// Where /metrics is served, or 0 for nowhere [default: :8080 in a pod]
    #[arg(long, value_name = "ADDR", env = "METRICS_BIND_ADDRESS")]
    metrics_bind_address: Option<String>,
    /// Where /healthz and /readyz are served, or 0 for nowhere [default: :8081 in a pod]
    #[arg(
        long,
        value_name = "ADDR",
        env = "HEALTH_PROBE_BIND_ADDRESS",
        alias = "health-probe-bind-address"
    )]
    health_probe_bind_addr: Option<String>,
    /// Log each plugin call. Values are never logged
    #[arg(long, short)]
    debug: bool,
    /// Log for people, or one JSON object a line
    #[arg(long, env = "LOG_FORMAT", value_enum, default_value = "text")]
    log_format: LogFormat,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

fn lease_duration(text: &str) -> Result<Duration, String> {
    let is_sound = |given: &Duration| (10..=3600).contains(&given.as_secs());
    duration(text).ok().filter(is_sound).ok_or_else(|| "expected a duration from 10s to 1h".into())
}

fn duration(text: &str) -> Result<Duration, String> {
    let parsed = text
        .parse::<SignedDuration>()
        .ok()
        .filter(|given| given.is_positive() && given.as_hours() < 100_000);
    parsed
        .map(|given| given.unsigned_abs())
        .ok_or_else(|| "expected a positive duration such as 30s, 10m or 1h30m".into())
}

fn address(given: Option<&str>) -> Result<Option<SocketAddr>> {
    let Some(given) = given.filter(|given| !["", "0"].contains(given)) else { return Ok(None) };
    let full = if given.starts_with(':') { format!("0.0.0.0{given}") } else { given.to_owned() };
    Ok(full
        .to_socket_addrs()
        .with_context(|| format!("{given} is no address; write it as HOST:PORT or :PORT"))?
        .next())
}

impl Run {
    pub async fn execute(self, hooks: Hooks) -> Result<ExitCode> {
        self.start_log();
        match (self.log_format, self.serve(hooks).await) {
            (LogFormat::Json, Err(error)) => {
                tracing::error!("{error:#}");
                Ok(ExitCode::FAILURE)
            }
            (_, served) => served.map(|()| ExitCode::SUCCESS),
        }
    }

    fn start_log(&self) {
        // Libraries stay silent: some log request bodies, and each would repeat what we report.
        let filter = Targets::new()
            .with_target("jetbridge", if self.debug { Level::DEBUG } else { Level::INFO });
        let lines =
            tracing_subscriber::fmt::layer().with_target(false).with_writer(std::io::stderr);
        let lines = match self.log_format {
            LogFormat::Text => lines.with_ansi(std::io::stderr().is_terminal()).boxed(),
            LogFormat::Json => lines.json().flatten_event(true).with_span_list(false).boxed(),
        };
        tracing_subscriber::registry().with(lines).with(filter).try_init().ok();
    }

    async fn serve(self, hooks: Hooks) -> Result<()> {
        let in_pod = std::env::var_os("KUBERNETES_SERVICE_HOST").is_some();
        let metrics_address =
            address(self.metrics_bind_address.as_deref().or(in_pod.then_some(":8080")))?;
        let health_address =
            address(self.health_probe_bind_addr.as_deref().or(in_pod.then_some(":8081")))?;
        let Runnable { plugin, bundle, format } = self.source.load(self.bundle.as_deref()).await?;
        // The packages of one family each lead their own kinds.
        let package =
            std::env::var("PROVIDER_NAME").unwrap_or_else(|_| bundle.provider.name.clone());
        let passed_on = self
            .plugin_env
            .iter()
            .filter_map(|name| Some((name.clone(), std::env::var(name).ok()?)));
        let environment = Environment {
            variables: passed_on.collect(),
            confinement: Some(Confinement {
                named: self.plugin_file.into_iter().collect(),
                writable: self.plugin_write.into_iter().collect(),
            }),
        };
        let config = Config {
            lease: (self.sharding || self.leader_election.unwrap_or(in_pod))
                .then(|| format!("jetbridge-{package}")),
            sharding: self.sharding.then_some(self.shard_lease),
            launch: Launch { path: plugin, environment },
            options: Options {
                management_policies: self.enable_management_policies,
                default_tags: !self.skip_default_tags,
                trust_namespaces: self.trust_namespaces,
                adoption: self.adoption.policy(),
                absence_reads: Options::ABSENCE_READS,
            },
            limits: Limits {
                reads: self.max_reconcile_rate.get(),
                passes_per_lane: PASSES_PER_LANE,
                applies_per_group: self.max_applies.get(),
            },
            pool: PoolLimits {
                processes: self.max_plugins.get(),
                idle: self.poll.max(Duration::from_secs(60)) * 2,
            },
            poll: self.sync.map_or(self.poll, |sync| sync.min(self.poll)),
            sync: self.sync.unwrap_or(DEFAULT_SYNC),
            state_namespace: self.state_namespace,
            bundle,
            format,
            hooks,
            metrics_address,
            health_address,
        };
        let (mut terminate, mut interrupt) =
            (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
        let shutdown = async move {
            tokio::select! {
                _ = terminate.recv() => {}
                _ = interrupt.recv() => {}
            }
        };
        jetbridge_controller::run(config, shutdown).await
    }
}
