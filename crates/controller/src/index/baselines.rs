//! For each resource at rest, the grounds on which its last full pass found nothing to do.

use std::{
    collections::HashMap,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    sync::{Arc, Mutex},
    time::Duration,
};

use jetbridge_lifecycle::{Baseline, Resource};
use jetbridge_plugin::locked;
use tokio::time::Instant;

use crate::{catalog::Key, plugins::Route};

/// Longer than a failing watch waits between tries, so that there is no gap.
const WATCH_DOUBT: Duration = Duration::from_secs(15);

#[derive(Default)]
pub struct Baselines {
    entries: Mutex<HashMap<Key, Entry>>,
    /// The version of each state Secret, by a hash of its name, as the watch has it.
    records: Mutex<HashMap<u64, u64>>,
    watch_failed: Mutex<Option<Instant>>,
}

struct Entry {
    /// `None` while the pass runs.
    grounds: Option<Arc<Grounds>>,
    planned: Instant,
    confirmed: Instant,
}

pub struct Grounds {
    pub object: Baseline,
    pub route: Route,
    pub resource_version: Box<str>,
    pub record: Revision,
}

/// One version of one state Secret.
#[derive(Clone, Copy)]
pub struct Revision {
    name: u64,
    version: u64,
}

impl Revision {
    pub fn of(name: &str, version: &str) -> Option<Self> {
        let name = BuildHasherDefault::<DefaultHasher>::default().hash_one(name);
        Some(Self { name, version: version.parse().ok()? })
    }
}

impl Baselines {
    /// Comes before a full pass reads anything, so that a [`Self::discard`] during the pass counts.
    pub fn begin(&self, key: &Key) {
        let now = Instant::now();
        locked(&self.entries)
            .insert(key.clone(), Entry { grounds: None, planned: now, confirmed: now });
    }

    pub fn end(&self, key: &Key, grounds: Option<Grounds>) {
        let mut entries = locked(&self.entries);
        match (entries.get_mut(key), grounds) {
            (Some(entry), Some(grounds)) => entry.grounds = Some(Arc::new(grounds)),
            _ => drop(entries.remove(key)),
        }
    }

    /// Makes the next pass a full one.
    pub fn discard(&self, key: &Key) {
        locked(&self.entries).remove(key);
    }

    /// The grounds, if they are younger than `age` and nothing in the cluster speaks against them.
    pub fn standing(&self, key: &Key, resource: &Resource, age: Duration) -> Option<Arc<Grounds>> {
        let grounds = locked(&self.entries)
            .get(key)
            .filter(|entry| entry.planned.elapsed() < age)?
            .grounds
            .clone()?;
        let holds = *grounds.resource_version == *resource.version()
            && locked(&self.records).get(&grounds.record.name) == Some(&grounds.record.version)
            && locked(&self.watch_failed).is_none_or(|failed| failed.elapsed() > WATCH_DOUBT);
        holds.then_some(grounds)
    }

    pub fn confirm(&self, key: &Key) {
        locked(&self.entries)
            .get_mut(key)
            .into_iter()
            .for_each(|entry| entry.confirmed = Instant::now());
    }

    /// When the object was last seen at rest.
    pub fn confirmed(&self, key: &Key) -> Option<Instant> {
        locked(&self.entries).get(key).map(|entry| entry.confirmed)
    }

    pub fn note_record(&self, revision: Revision, exists: bool) {
        match exists {
            true => locked(&self.records).insert(revision.name, revision.version),
            false => locked(&self.records).remove(&revision.name),
        };
    }

    pub fn forget_records(&self) {
        locked(&self.records).clear();
    }

    /// While a watch fails, changes go unseen, and so every poll is a full pass.
    pub fn note_watch_failure(&self) {
        *locked(&self.watch_failed) = Some(Instant::now());
    }
}
