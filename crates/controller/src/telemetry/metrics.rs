//! Prometheus metrics. Labels hold kinds and field names, never values.

use std::{collections::HashMap, sync::Arc, time::Duration};

use jetbridge_lifecycle::{Next, Report, Resource};
use jetbridge_session::Connector;
use prometheus_client::{
    metrics::{
        counter::{ConstCounter, Counter},
        family::Family,
        gauge::{ConstGauge, Gauge},
        histogram::Histogram,
    },
    registry::Registry,
};
use tokio::time::Instant;

use crate::{
    catalog::{Catalog, KindId, Watched},
    index::{Conditions, Index, WorkQueue},
    queue::Lane,
    replicas::Tenure,
};

type Labels = Vec<(&'static str, String)>;
type Counters = Family<Labels, Counter>;

const SECONDS: [f64; 15] =
    [0.01, 0.05, 0.1, 0.25, 0.5, 1.0, 5.0, 10.0, 15.0, 30.0, 60.0, 120.0, 300.0, 1800.0, 3600.0];

struct Durations(Family<Labels, Histogram>);

impl Default for Durations {
    fn default() -> Self {
        Self(Family::new_with_constructor(|| Histogram::new(SECONDS)))
    }
}

impl Durations {
    fn observe(&self, labels: &Labels, duration: Duration) {
        self.0.get_or_create(labels).observe(duration.as_secs_f64());
    }
}

#[derive(Default)]
pub struct Metrics {
    passes: Counters,
    polls: Counters,
    calls: Counters,
    drifts: Counters,
    call_time: Durations,
    queue_wait: Durations,
    first_reconcile: Durations,
    first_readiness: Durations,
    deletion: Durations,
    drift: Durations,
    replicas: Gauge,
}

/// What gauges are worked out from, at each scrape, so that none can go stale.
pub struct Gauges {
    pub catalog: Arc<Catalog>,
    pub index: Arc<Index>,
    pub queue: Arc<WorkQueue>,
    pub tenure: Arc<Tenure>,
    pub connector: Arc<Connector>,
}

fn label(name: &'static str, value: &str) -> Labels {
    vec![(name, value.to_owned())]
}

fn gvk(api_version: &str, kind: &str) -> Labels {
    vec![("gvk", format!("{api_version}, Kind={kind}"))]
}

fn gvk_of(resource: &Resource) -> Labels {
    gvk(resource.json()["apiVersion"].as_str().unwrap_or_default(), resource.kind())
}

fn signed(count: usize) -> i64 {
    count.try_into().unwrap_or(i64::MAX)
}

impl Metrics {
    pub fn note_pass(&self, next: Next) {
        let result = if next == Next::Retry { "error" } else { "done" };
        self.passes.get_or_create(&label("result", result)).inc();
    }

    pub fn note_poll(&self, depth: &str) {
        self.polls.get_or_create(&label("depth", depth)).inc();
    }

    pub fn note_call(&self, call: &str, took: Duration) {
        let labels = label("call", call);
        self.calls.get_or_create(&labels).inc();
        self.call_time.observe(&labels, took);
    }

    pub fn note_wait(&self, lane: Lane, waited: Duration) {
        let name = match lane {
            Lane::Change => "change",
            Lane::Retry => "retry",
            Lane::Poll => "poll",
        };
        self.queue_wait.observe(&label("priority", name), waited);
    }

    pub fn note_replicas(&self, count: usize) {
        self.replicas.set(signed(count));
    }

    /// The report's status is written by now.
    pub fn note_report(&self, resource: &Resource, Report { measures, .. }: &Report) {
        for (durations, took) in [
            (&self.first_reconcile, measures.first_reconcile),
            (&self.first_readiness, measures.first_readiness),
            (&self.deletion, measures.deletion),
        ] {
            took.inspect(|took| durations.observe(&gvk_of(resource), *took));
        }
    }

    /// `confirmed` is when the object was last seen at rest.
    pub fn note_drift(&self, resource: &Resource, confirmed: Option<Instant>) {
        self.drifts.get_or_create(&gvk_of(resource)).inc();
        confirmed.inspect(|confirmed| self.drift.observe(&gvk_of(resource), confirmed.elapsed()));
    }

    pub fn render(&self, gauges: &Gauges) -> String {
        let mut registry = Registry::default();
        drop(self.passes.get_or_create(&label("result", "error")));
        self.register_resources(gauges, &mut registry);
        for (name, help, counters) in [
            ("jetbridge_passes", "Reconcile passes, quick polls included", &self.passes),
            ("jetbridge_polls", "Polls and retries: one read, or a full pass", &self.polls),
            ("jetbridge_plugin_calls", "Calls to plugins", &self.calls),
            ("jetbridge_drifts", "Polls that found an up-to-date object changed", &self.drifts),
        ] {
            registry.register(name, help, counters.clone());
        }
        for (name, help, durations) in [
            ("jetbridge_plugin_call", "How long plugins take to answer", &self.call_time),
            ("jetbridge_queue_wait", "From when a pass is due until it starts", &self.queue_wait),
            (
                "crossplane_managed_resource_first_time_to_reconcile",
                "From creation to the first pass",
                &self.first_reconcile,
            ),
            (
                "crossplane_managed_resource_first_time_to_readiness",
                "From creation to Ready",
                &self.first_readiness,
            ),
            (
                "crossplane_managed_resource_deletion",
                "From the request to delete until it is done",
                &self.deletion,
            ),
            (
                "crossplane_managed_resource_drift",
                "From the last poll without drift until drift is dealt with",
                &self.drift,
            ),
        ] {
            registry.register(format!("{name}_seconds"), help, durations.0.clone());
        }
        let (pool, queue) = (&gauges.connector.pool, gauges.queue.load(|_| true));
        let held = gauges.index.served_configs();
        let served = if gauges.tenure.is_valid() { held } else { 0 };
        for (name, help, value) in [
            ("jetbridge_queue_depth", "Resources that are due and waiting", queue.due),
            ("jetbridge_applies_in_flight", "Passes that are changing the cloud", queue.applying),
            (
                "jetbridge_throttled_provider_configs",
                "ProviderConfigs that are slowed down",
                queue.throttled_groups,
            ),
            ("jetbridge_provider_configs", "ProviderConfigs that this replica serves", served),
            ("jetbridge_plugin_processes", "Plugin processes", pool.process_count()),
            (
                "jetbridge_plugin_processes_limit",
                "The value of --max-plugins",
                pool.limits.processes,
            ),
        ] {
            registry.register(name, help, ConstGauge::new(signed(value)));
        }
        registry.register(
            "jetbridge_plugin_starts",
            "Plugin processes started",
            ConstCounter::new(pool.starts()),
        );
        registry.register(
            "jetbridge_replicas",
            "Replicas that share the work, or 0",
            self.replicas.clone(),
        );
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &registry).ok();
        text
    }

    /// Prometheus sees no increase in a series that first appears at 1.
    fn begin_series(&self, gvk: &Labels) {
        drop(self.drifts.get_or_create(gvk));
        for durations in [&self.first_reconcile, &self.first_readiness, &self.deletion, &self.drift]
        {
            drop(durations.0.get_or_create(gvk));
        }
    }

    fn register_resources(&self, gauges: &Gauges, registry: &mut Registry) {
        let labels = |kind: KindId| {
            let kind = gauges.catalog.api_resource(Watched::Managed(kind));
            gvk(&kind.api_version, &kind.kind)
        };
        let mut counts: HashMap<KindId, [i64; 3]> = HashMap::new();
        // Each replica counts its own, so that their sum is right.
        for (kind, config, Conditions { ready, synced }) in gauges.index.cache().conditions() {
            if gauges.tenure.serves_now(&config) {
                let counts = counts.entry(kind).or_default().iter_mut();
                counts
                    .zip([true, ready, synced])
                    .for_each(|(count, holds)| *count += i64::from(holds));
            }
        }
        counts.keys().for_each(|kind| self.begin_series(&labels(*kind)));
        let names = [("exists", ""), ("ready", " that are Ready"), ("synced", " that are Synced")];
        for (at, (name, which)) in names.into_iter().enumerate() {
            let family = Family::<Labels, Gauge>::default();
            for (kind, counts) in &counts {
                family.get_or_create(&labels(*kind)).set(counts[at]);
            }
            registry.register(
                format!("crossplane_managed_resource_{name}"),
                format!("Managed resources{which}"),
                family,
            );
        }
        let looping = Family::<Labels, Gauge>::default();
        for (key, fields) in gauges.index.looping() {
            for field in fields {
                // A map's keys are users' text, and without bound.
                let field = label("field", field.split('[').next().unwrap_or_default());
                looping.get_or_create(&[labels(key.kind), field].concat()).inc();
            }
        }
        registry.register(
            "jetbridge_update_loops",
            "Resources whose updates do not settle this field",
            looping,
        );
    }
}
