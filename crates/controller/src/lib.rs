//! Watches managed resources and carries out their lifecycle.
//!
//! ```text
//! watch ─▶ cache ─▶ queue ─▶ worker ─▶ poll: one read, against a baseline
//!   ▲                          └─────▶ driver ◀─▶ lifecycle::step
//!   │                                    ├─▶ plugins (pool)
//!   └──── API server ◀───────────────────┴─▶ store, secrets, events
//! ```
//!
//! This crate is internal to jetbridge: the stable surface is what the `jetbridge` crate re-exports.

mod api;
mod baselines;
mod cache;
mod catalog;
mod configs;
mod dependents;
mod driver;
mod events;
mod follow;
mod inspect;
mod list_reader;
mod metrics;
mod plugins;
mod poll;
mod queue;
mod replicas;
mod reserve;
mod schedule;
mod secret_watch;
mod secrets;
mod serve;
mod session;
mod store;
mod watch;
mod worker;
mod workload;

use std::{net::SocketAddr, sync::Arc, time::Duration};

use anyhow::{Context as _, Result, bail};
pub use inspect::{Inspector, KindAddress};
pub use jetbridge_lifecycle::Options;
use jetbridge_model::{Bundle, ConfigFormat, Hooks};
use jetbridge_plugin::{Launch, PoolLimits};
pub use queue::Limits;
pub use session::{Session, Sessions};
use tokio::time::timeout;
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tracing::{info, warn};

/// Together these stay within the 30 s that a pod gets by default.
const DRAIN: Duration = Duration::from_secs(20);
const DRAIN_AFTER_INTERRUPT: Duration = Duration::from_secs(5);

pub struct Config {
    pub bundle: Bundle,
    pub format: Arc<dyn ConfigFormat>,
    /// By the name that a definition gives, or by Terraform type.
    pub hooks: Hooks,
    pub launch: Launch,
    pub options: Options,
    pub poll: Duration,
    /// How long polls may go without a plan.
    pub sync: Duration,
    /// `None` takes the client's own namespace.
    pub state_namespace: Option<String>,
    pub limits: Limits,
    pub pool: PoolLimits,
    /// The Lease to hold while serving.
    pub lease: Option<String>,
    /// Shares that Lease and the ProviderConfigs with other replicas, each of which is given up
    /// for dead after this long.
    pub sharding: Option<Duration>,
    pub metrics_address: Option<SocketAddr>,
    pub health_address: Option<SocketAddr>,
}

/// What all tasks share.
struct Context {
    client: kube::Client,
    catalog: catalog::Catalog,
    cache: cache::Cache,
    queue: queue::Queue<catalog::Key, cache::Group>,
    baselines: baselines::Baselines,
    tenure: Arc<replicas::Tenure>,
    dependents: dependents::Dependents,
    configs: configs::Configs,
    plugins: plugins::Plugins,
    reserve: reserve::Reserve<catalog::Key>,
    store: store::Store,
    metrics: metrics::Metrics,
    hooks: Hooks,
    options: Options,
    poll: Duration,
    sync: Duration,
    max_plugins: usize,
    /// Once cancelled, no pass and no apply starts.
    stopping: CancellationToken,
}

impl Context {
    /// Asks for a pass, if the resource is this replica's to serve.
    fn wake(&self, key: &catalog::Key, priority: queue::Priority, even_if_running: bool) {
        if let Some(config) = self.cache.config(key).filter(|config| self.tenure.serves(config)) {
            self.queue.wake(key, &config, priority, even_if_running);
        }
    }
}

/// Serves until `shutdown` resolves, then lets the applies in flight end and stores their results.
pub async fn run(config: Config, shutdown: impl Future<Output = ()>) -> Result<()> {
    let client = api::connect().await?;
    let namespace = config.state_namespace.unwrap_or_else(|| client.default_namespace().to_owned());
    let context = Arc::new(Context {
        catalog: catalog::Catalog::new(config.bundle),
        cache: Default::default(),
        queue: queue::Queue::new(config.limits, config.pool.processes, config.poll),
        baselines: Default::default(),
        tenure: Arc::new(match (&config.lease, config.sharding) {
            (Some(_), Some(_)) => replicas::Tenure::sharded(),
            _ => replicas::Tenure::default(),
        }),
        dependents: Default::default(),
        configs: Default::default(),
        plugins: plugins::Plugins::new(config.launch, config.format, config.pool),
        reserve: reserve::Reserve::new(config.pool.processes),
        store: store::Store::new(client.clone(), &namespace),
        metrics: Default::default(),
        hooks: config.hooks,
        options: config.options,
        poll: config.poll,
        sync: config.sync,
        max_plugins: config.pool.processes,
        stopping: CancellationToken::new(),
        client,
    });
    for address in [config.metrics_address, config.health_address]
        .into_iter()
        .flatten()
        .collect::<std::collections::BTreeSet<_>>()
    {
        serve::start(context.clone(), address).await.with_context(|| {
            format!("cannot listen on {address}; give another address, or 0 for none")
        })?;
    }

    let shutdown = futures::FutureExt::shared(shutdown);
    let mut membership = config.lease.map(|name| {
        replicas::Membership::new(context.client.clone(), &namespace, name, config.sharding)
    });
    if let Some(membership) = &mut membership {
        tokio::select! {
            () = membership.join(&context.tenure) => {}
            () = shutdown.clone() => return Ok(()),
        }
        if let Some(shards) = membership.shards(context.tenure.clone(), context.clone()) {
            tokio::spawn(context.stopping.clone().run_until_cancelled_owned(shards.balance()));
        }
    }
    info!(
        kinds = context.catalog.len(),
        state_namespace = namespace,
        "serving the kinds whose CRDs are installed"
    );
    let passes = TaskTracker::new();
    watch::start(&context);
    tokio::spawn(configs::account_for_usages(context.clone()));
    tokio::spawn(worker::dispatch(context.clone(), passes.clone()));

    // The Lease is held until the drain ends, so that a successor finds every result stored.
    let hold = async {
        match &mut membership {
            Some(membership) => membership.hold(&context.tenure).await,
            None => std::future::pending().await,
        }
    };
    let lost = tokio::select! {
        () = hold => true,
        () = async { shutdown.clone().await; drain(&context, &passes).await } => false,
    };
    if lost {
        // The results of applies in flight exist nowhere else.
        warn!("lost the Lease; starting nothing new, and finishing the passes under way");
        context.stopping.cancel();
        passes.close();
        tokio::select! {
            () = passes.wait() => {}
            () = shutdown => {}
        }
        drain(&context, &passes).await;
        bail!("lost the Lease in namespace {namespace} to another replica; start again to rejoin");
    }
    if let Some(membership) = membership {
        membership.leave().await;
    }
    Ok(())
}

async fn drain(context: &Context, passes: &TaskTracker) {
    context.stopping.cancel();
    passes.close();
    info!(passes = passes.len(), "shutting down");
    if timeout(DRAIN, passes.wait()).await.is_err() {
        warn!(
            passes = passes.len(),
            "interrupting the plugins, to store what they have done so far"
        );
        let interrupted =
            async { tokio::join!(context.plugins.sessions.pool.interrupt(), passes.wait()) };
        if timeout(DRAIN_AFTER_INTERRUPT, interrupted).await.is_err() {
            warn!(
                passes = passes.len(),
                "leaving passes unfinished; a create among them will say what to do in its status"
            );
        }
    }
    context.plugins.sessions.pool.shut_down().await;
}
