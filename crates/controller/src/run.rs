//! Putting the parts together, and taking them down again.

use std::{collections::BTreeSet, net::SocketAddr, sync::Arc, time::Duration};

use anyhow::{Context, Result, anyhow};
use jetbridge_cluster::{api, store::StateStore};
use jetbridge_lifecycle::Options;
use jetbridge_model::{Bundle, ConfigFormat, Hooks};
use jetbridge_plugin::{Launch, Pool, PoolLimits};
use jetbridge_session::{Ambient, Connector};
use kube::Client;
use tokio::{net::TcpListener, time::timeout};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tracing::{info, warn};

use crate::{
    catalog::{Catalog, Kinds},
    configs,
    index::Index,
    pass::{self, Schedule, Services},
    processes::Processes,
    queue::{Limits, Queue},
    replicas::{Membership, Tenure},
    tasks::Tasks,
    telemetry::{self, Gauges},
    watch::{self, Watches},
    workload::Work,
};

/// Together these stay within the 30 s that a pod gets by default.
const DRAIN: Duration = Duration::from_secs(20);
const DRAIN_AFTER_INTERRUPT: Duration = Duration::from_secs(5);

pub struct Config {
    pub bundle: Bundle,
    pub format: Arc<dyn ConfigFormat>,
    /// Each goes by the name that a definition gives, or by its Terraform type.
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

/// Serves until `shutdown` resolves, then lets the applies in flight end and stores their results.
pub async fn run(config: Config, shutdown: impl Future<Output = ()>) -> Result<()> {
    let client = api::connect().await?;
    let namespace =
        config.state_namespace.clone().unwrap_or_else(|| client.default_namespace().to_owned());
    let addresses =
        BTreeSet::from_iter(config.metrics_address.into_iter().chain(config.health_address));
    let mut membership = config
        .lease
        .clone()
        .map(|name| Membership::new(client.clone(), &namespace, name, config.sharding));
    let (services, tasks) = (Arc::new(assemble(config, client, &namespace)), Tasks::default());
    for address in addresses {
        listen(&services, &tasks, address).await.with_context(|| {
            format!("cannot listen on {address}; give another address, or 0 for none")
        })?;
    }

    let shutdown = futures::FutureExt::shared(shutdown);
    if let Some(membership) = &mut membership {
        tokio::select! {
            () = membership.join(&services.tenure) => {}
            () = shutdown.clone() => return Ok(()),
        }
    }
    let passes = start(&services, &tasks, membership.as_ref());

    // The Lease is held until the drain ends, so that a successor finds every result stored.
    let hold = async {
        match &mut membership {
            Some(membership) => membership.hold(&services.tenure).await,
            None => std::future::pending().await,
        }
    };
    let serve = async {
        let served = tokio::select! {
            () = shutdown.clone() => Ok(()),
            task = tasks.failed() => {
                finish(&services, &passes, shutdown.clone()).await;
                Err(anyhow!("{task} has stopped; this is a bug in jetbridge"))
            }
        };
        drain(&services, &passes).await;
        served
    };
    let served = tokio::select! {
        () = hold => None,
        served = serve => Some(served),
    };
    let Some(served) = served else {
        warn!("lost the Lease; starting nothing new, and finishing the passes under way");
        finish(&services, &passes, shutdown).await;
        drain(&services, &passes).await;
        return Err(anyhow!(
            "lost the Lease in namespace {namespace} to another replica; start again to rejoin"
        ));
    };
    if let Some(membership) = membership {
        membership.leave().await;
    }
    served
}

fn assemble(config: Config, client: Client, namespace: &str) -> Services {
    let queue = Arc::new(Queue::new(config.limits, config.poll));
    let tenure = Arc::new(match (&config.lease, config.sharding) {
        (Some(_), Some(_)) => Tenure::sharded(),
        _ => Tenure::default(),
    });
    let connector = Connector {
        provider: config.bundle.provider.clone().into(),
        format: config.format,
        plugin: config.launch.path,
        ambient: Ambient::Operator(config.launch.environment),
        trust_namespaces: config.options.trust_namespaces,
        pool: Pool::new(config.pool),
    };
    Services {
        store: StateStore::new(client.clone(), namespace),
        kinds: Kinds { client, catalog: Catalog::new(config.bundle).into() },
        index: Index::new(queue.clone(), tenure.clone()).into(),
        queue,
        tenure,
        processes: Processes::new(connector.into()).into(),
        metrics: Arc::default(),
        hooks: config.hooks,
        options: config.options,
        schedule: Schedule {
            poll: config.poll,
            sync: config.sync,
            max_plugins: config.pool.processes,
        },
        stopping: CancellationToken::new(),
    }
}

async fn listen(services: &Services, tasks: &Tasks, address: SocketAddr) -> std::io::Result<()> {
    let listener = TcpListener::bind(address).await?;
    info!("serving metrics and probes on {}", listener.local_addr()?);
    let gauges = Gauges {
        catalog: services.kinds.catalog.clone(),
        index: services.index.clone(),
        queue: services.queue.clone(),
        tenure: services.tenure.clone(),
        connector: services.processes.connector.clone(),
    };
    tasks.spawn(
        "the metrics server",
        telemetry::serve(listener, services.metrics.clone(), gauges.into()),
    );
    Ok(())
}

/// Starts watching and serving, and returns the passes under way.
fn start(services: &Arc<Services>, tasks: &Tasks, membership: Option<&Membership>) -> TaskTracker {
    let Services { kinds, index, queue, tenure, processes, metrics, stopping, .. } = &**services;
    let work = Work {
        index: index.clone(),
        queue: queue.clone(),
        processes: processes.clone(),
        metrics: metrics.clone(),
    };
    if let Some(shards) =
        membership.and_then(|membership| membership.shards(tenure.clone(), Arc::new(work)))
    {
        tasks.spawn_until("the division among replicas", stopping.clone(), shards.balance());
    }
    let (client, namespace) = (&kinds.client, services.store.namespace());
    info!(
        kinds = kinds.catalog.len(),
        state_namespace = namespace,
        "serving the kinds whose CRDs are installed"
    );
    let watches = Watches {
        kinds: kinds.clone(),
        index: index.clone(),
        processes: processes.clone(),
        tasks: tasks.clone(),
    };
    tasks.spawn("the watch of CRDs", watches.follow_crds());
    tasks.spawn("the watch of Secrets", watch::follow_users(client.clone(), index.clone()));
    tasks.spawn(
        "the watch of state",
        watch::follow_state(client.clone(), namespace.to_owned(), index.clone()),
    );
    tasks.spawn("the watch of other kinds", watch::follow_outside(client.clone(), index.clone()));
    let accounting = configs::account_for_usages(kinds.clone(), index.clone(), tenure.clone());
    tasks.spawn_until("the count of users", stopping.clone(), accounting);
    let passes = TaskTracker::new();
    tasks.spawn_until(
        "the dispatcher",
        stopping.clone(),
        pass::dispatch(services.clone(), passes.clone()),
    );
    passes
}

/// The results of applies in flight exist nowhere else, so only a signal cuts the wait for them short.
async fn finish(services: &Services, passes: &TaskTracker, shutdown: impl Future<Output = ()>) {
    services.stopping.cancel();
    passes.close();
    tokio::select! {
        () = passes.wait() => {}
        () = shutdown => {}
    }
}

async fn drain(services: &Services, passes: &TaskTracker) {
    let pool = &services.processes.connector.pool;
    services.stopping.cancel();
    passes.close();
    info!(passes = passes.len(), "shutting down");
    if timeout(DRAIN, passes.wait()).await.is_err() {
        warn!(
            passes = passes.len(),
            "interrupting the plugins, to store what they have done so far"
        );
        let interrupted = async { tokio::join!(pool.interrupt(), passes.wait()) };
        if timeout(DRAIN_AFTER_INTERRUPT, interrupted).await.is_err() {
            warn!(
                passes = passes.len(),
                "leaving passes unfinished; a create among them will say what to do in its status"
            );
        }
    }
    pool.shut_down().await;
}
