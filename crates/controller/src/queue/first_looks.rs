//! After a start or a handover, each settled resource gets an ordinary poll ahead of its time.
//!
//! They fall due one group after another, so that a full pool starts each group's process once.

use std::{
    collections::{HashMap, VecDeque},
    hash::Hash,
    time::Duration,
};

use tokio::time::Instant;

/// They come closer only where they would otherwise outlast the poll interval.
const SPACING: Duration = Duration::from_millis(50);

pub struct FirstLooks<K, G> {
    interval: Duration,
    pub keys: HashMap<G, VecDeque<K>>,
    /// How many keys there have been since there were none.
    count: u32,
    next: Instant,
}

impl<K, G: Clone + Eq + Hash> FirstLooks<K, G> {
    pub fn new(interval: Duration) -> Self {
        Self { interval, keys: HashMap::new(), count: 0, next: Instant::now() }
    }

    pub fn push(&mut self, key: K, group: G) {
        if self.keys.is_empty() {
            self.count = 0;
            self.next = self.next.max(Instant::now());
        }
        self.count = self.count.saturating_add(1);
        self.keys.entry(group).or_default().push_back(key);
    }

    pub fn next_due(&self) -> Option<Instant> {
        (!self.keys.is_empty()).then_some(self.next)
    }

    pub fn pop_due(&mut self, now: Instant) -> Option<(K, G)> {
        self.next_due().filter(|due| *due <= now)?;
        self.next += SPACING.min(self.interval / self.count);
        let (group, keys) = self.keys.iter_mut().next()?;
        let (key, group) = (keys.pop_front()?, group.clone());
        if keys.is_empty() {
            self.keys.remove(&group);
        }
        Some((key, group))
    }
}
