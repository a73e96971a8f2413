//! The controller's work, as the replicas see it.

use std::{collections::HashMap, sync::Arc};

use jetbridge_lifecycle::ConfigRef;

use crate::{
    index::{Index, WorkQueue},
    processes::Processes,
    queue::Load,
    replicas::{Activity, Usage, Workload},
    telemetry::Metrics,
};

pub struct Work {
    pub index: Arc<Index>,
    pub queue: Arc<WorkQueue>,
    pub processes: Arc<Processes>,
    pub metrics: Arc<Metrics>,
}

impl Workload for Work {
    fn configs(&self) -> HashMap<ConfigRef, Usage> {
        let existing = self.index.configs().all().into_iter().map(|config| (config, Usage::Unused));
        let named = self.index.cache().configs().into_iter();
        existing.chain(named.map(|config| ((*config).clone(), Usage::InUse))).collect()
    }

    fn activity(&self, config: &ConfigRef) -> Activity {
        match self.queue.load(|group| **group == *config) {
            Load { running: 0, .. } => Activity::Idle,
            Load { slow: 0, .. } => Activity::Busy,
            _ => Activity::Slow,
        }
    }

    fn start(&self, config: &ConfigRef) {
        self.index.took_over(config);
    }

    fn stop(&self, config: &ConfigRef) {
        self.index.let_go(config);
    }

    fn retire(&self, config: &ConfigRef) {
        self.processes.retire(config);
    }

    fn note_replicas(&self, count: usize) {
        self.metrics.note_replicas(count);
    }
}
