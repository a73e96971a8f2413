//! What this replica may serve, and until when.

use std::collections::{HashMap, HashSet};

use jetbridge_lifecycle::ConfigRef;
use parking_lot::Mutex;
use tokio::{sync::Notify, time::Instant};

#[derive(Default)]
pub struct Tenure {
    /// For each Lease that this replica renews, when it lapses.
    deadlines: Mutex<HashMap<String, Instant>>,
    /// `None` where one replica serves all.
    served: Option<Mutex<HashSet<ConfigRef>>>,
    /// The ProviderConfigs that are no news.
    pub(super) known: Mutex<HashSet<ConfigRef>>,
    pub(super) news: Notify,
}

impl Tenure {
    /// Serves no ProviderConfig until it is claimed. The default serves all.
    pub fn sharded() -> Self {
        Self { served: Some(Mutex::default()), ..Self::default() }
    }

    /// Asks the clock, and so is right even before anything else has run after a long pause.
    pub fn is_valid(&self) -> bool {
        let now = Instant::now();
        self.deadlines.lock().values().all(|deadline| now < *deadline)
    }

    pub fn serves(&self, config: &ConfigRef) -> bool {
        self.served.as_ref().is_none_or(|served| served.lock().contains(config))
    }

    pub fn serves_now(&self, config: &ConfigRef) -> bool {
        self.is_valid() && self.serves(config)
    }

    /// `None` where one replica serves all.
    pub fn served_count(&self) -> Option<usize> {
        Some(self.served.as_ref()?.lock().len())
    }

    /// Has a new ProviderConfig claimed at once, without waiting for the next round.
    pub fn note_config(&self, config: &ConfigRef) {
        if self.served.is_some() && self.known.lock().insert(config.clone()) {
            self.news.notify_one();
        }
    }

    pub(super) fn set_deadline(&self, lease: &str, deadline: Instant) {
        self.deadlines.lock().insert(lease.to_owned(), deadline);
    }

    pub(super) fn has_lapsed(&self, lease: &str) -> bool {
        self.deadlines.lock().get(lease).is_some_and(|deadline| Instant::now() >= *deadline)
    }

    pub(super) fn add(&self, config: &ConfigRef) {
        if let Some(served) = &self.served {
            served.lock().insert(config.clone());
        }
    }

    /// Returns whether it was served.
    pub(super) fn remove(&self, config: &ConfigRef) -> bool {
        self.served.as_ref().is_some_and(|served| served.lock().remove(config))
    }
}
