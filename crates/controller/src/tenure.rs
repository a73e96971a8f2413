//! What this replica may serve, and until when.

use std::{
    collections::{HashMap, HashSet},
    sync::Mutex,
};

use jetbridge_lifecycle::ConfigRef;
use jetbridge_plugin::locked;
use tokio::{sync::Notify, time::Instant};

pub struct Tenure {
    /// By Lease.
    deadlines: Mutex<HashMap<String, Instant>>,
    /// `None` where one replica serves all.
    shard: Option<Mutex<Shard>>,
    /// A ProviderConfig has turned up that may have no replica yet.
    pub news: Notify,
}

#[derive(Default)]
struct Shard {
    served: HashSet<ConfigRef>,
    known: HashSet<ConfigRef>,
}

impl Tenure {
    pub fn new(is_sharded: bool) -> Self {
        Self {
            deadlines: Mutex::default(),
            shard: is_sharded.then(Mutex::default),
            news: Notify::new(),
        }
    }

    /// Asks the clock, and so is right even before anything else has run after a long pause.
    pub fn is_valid(&self) -> bool {
        let now = Instant::now();
        locked(&self.deadlines).values().all(|deadline| now < *deadline)
    }

    pub fn deadline(&self, lease: &str) -> Instant {
        locked(&self.deadlines).get(lease).copied().unwrap_or_else(Instant::now)
    }

    pub fn extend(&self, lease: &str, deadline: Instant) {
        locked(&self.deadlines).insert(lease.to_owned(), deadline);
    }

    pub fn serves(&self, config: &ConfigRef) -> bool {
        self.shard.as_ref().is_none_or(|shard| locked(shard).served.contains(config))
    }

    pub fn serves_now(&self, config: &ConfigRef) -> bool {
        self.is_valid() && self.serves(config)
    }

    /// `None` where one replica serves all.
    pub fn served(&self) -> Option<Vec<ConfigRef>> {
        Some(locked(self.shard.as_ref()?).served.iter().cloned().collect())
    }

    /// `None` where one replica serves all.
    pub fn served_count(&self) -> Option<usize> {
        Some(locked(self.shard.as_ref()?).served.len())
    }

    /// Returns whether that is a change.
    pub fn set_served(&self, config: &ConfigRef, is_served: bool) -> bool {
        self.shard.as_ref().is_some_and(|shard| match is_served {
            true => locked(shard).served.insert(config.clone()),
            false => locked(shard).served.remove(config),
        })
    }

    pub fn note_config(&self, config: &ConfigRef) {
        if self.shard.as_ref().is_some_and(|shard| locked(shard).known.insert(config.clone())) {
            self.news.notify_one();
        }
    }

    pub fn retain_known(&self, keep: impl FnMut(&ConfigRef) -> bool) {
        if let Some(shard) = &self.shard {
            locked(shard).known.retain(keep);
        }
    }
}
