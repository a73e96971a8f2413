//! The controller's work, as the replicas see it.

use std::{collections::HashMap, sync::Arc};

use jetbridge_lifecycle::ConfigRef;

use crate::{
    Context,
    replicas::{Activity, Usage, Workload},
};

impl Workload for Context {
    fn configs(&self) -> HashMap<ConfigRef, Usage> {
        let existing = self.configs.all().into_iter().map(|config| (config, Usage::Unused));
        let named = self.cache.groups().into_iter().map(|config| ((*config).clone(), Usage::InUse));
        existing.chain(named).collect()
    }

    fn activity(&self, config: &ConfigRef) -> Activity {
        let load = self.queue.load(&Arc::new(config.clone()));
        match (load.passes, load.slow_passes) {
            (0, _) => Activity::Idle,
            (_, 0) => Activity::Busy,
            _ => Activity::Slow,
        }
    }

    fn start(&self, config: &ConfigRef) {
        for (key, urgency) in self.cache.keys_under(config) {
            self.baselines.discard(&key);
            self.wake(&key, urgency, true);
        }
        self.configs.recount();
    }

    fn stop(&self, config: &ConfigRef) {
        self.queue.clear(&Arc::new(config.clone()));
        for (key, _) in self.cache.keys_under(config) {
            self.baselines.discard(&key);
            self.metrics.note_loops(&key, &[]);
        }
    }

    fn retire(&self, config: &ConfigRef) {
        self.plugins.retire(config);
    }

    fn note_replicas(&self, count: usize) {
        self.metrics.note_replicas(count);
    }
}
