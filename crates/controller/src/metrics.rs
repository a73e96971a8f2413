//! Prometheus metrics. Labels hold kinds and field names, never values.

use std::{collections::HashMap, sync::Mutex};

use jetbridge_lifecycle::Next;
use prometheus_client::{
    metrics::{counter::Counter, family::Family, gauge::Gauge},
    registry::Registry,
};

use crate::{
    Context,
    catalog::{Key, KindId, Watched},
    locked,
};

type Labels = Vec<(&'static str, String)>;

#[derive(Default)]
pub struct Metrics {
    passes: Family<Labels, Counter>,
    calls: Family<Labels, Counter>,
    looping: Mutex<HashMap<Key, Vec<String>>>,
}

impl Metrics {
    pub fn note_pass(&self, next: Next) {
        self.passes
            .get_or_create(&vec![(
                "result",
                if next == Next::Retry { "error" } else { "done" }.to_owned(),
            )])
            .inc();
    }

    pub fn note_call(&self, call: &str) {
        self.calls.get_or_create(&vec![("call", call.to_owned())]).inc();
    }

    pub fn note_loops(&self, key: &Key, fields: &[String]) {
        match fields {
            [] => locked(&self.looping).remove(key),
            _ => locked(&self.looping).insert(key.clone(), fields.to_vec()),
        };
    }

    /// Gauges are worked out at each scrape, so none can go stale.
    pub fn render(&self, context: &Context) -> String {
        let gvk = |kind: KindId| {
            let kind = context.catalog.api_resource(Watched::Managed(kind));
            ("gvk", format!("{}, Kind={}", kind.api_version, kind.kind))
        };
        let [exists, ready, synced, looping] =
            std::array::from_fn(|_| Family::<Labels, Gauge>::default());
        for (kind, conditions) in context.cache.conditions() {
            for (family, holds) in
                [(&exists, true), (&ready, conditions.ready), (&synced, conditions.synced)]
            {
                family.get_or_create(&vec![gvk(kind)]).inc_by(holds.into());
            }
        }
        for (key, fields) in locked(&self.looping).iter() {
            for field in fields {
                // A map's keys are users' text, and without bound.
                let field = field.split('[').next().unwrap_or_default().to_owned();
                looping.get_or_create(&vec![gvk(key.kind), ("field", field)]).inc();
            }
        }
        let gauge = |value: usize| {
            let gauge: Gauge = Gauge::default();
            gauge.set(value.try_into().unwrap_or(i64::MAX));
            gauge
        };
        let mut registry = Registry::default();
        registry.register("crossplane_managed_resource_exists", "Managed resources", exists);
        registry.register(
            "crossplane_managed_resource_ready",
            "Managed resources that are Ready",
            ready,
        );
        registry.register(
            "crossplane_managed_resource_synced",
            "Managed resources that are Synced",
            synced,
        );
        registry.register(
            "jetbridge_update_loops",
            "Resources whose updates do not settle this field",
            looping,
        );
        registry.register("jetbridge_passes", "Reconcile passes", self.passes.clone());
        registry.register("jetbridge_plugin_calls", "Calls to plugins", self.calls.clone());
        registry.register(
            "jetbridge_queue_depth",
            "Resources that are due and waiting",
            gauge(context.queue.depth()),
        );
        registry.register(
            "jetbridge_plugin_processes",
            "Plugin processes",
            gauge(context.plugins.sessions.pool.sweep()),
        );
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &registry).ok();
        text
    }
}
