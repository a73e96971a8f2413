//! For each resource at rest, what its last full pass saw when it found nothing to do.

use std::{
    collections::HashMap,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    sync::Arc,
    time::Duration,
};

use jetbridge_lifecycle::{Baseline, Resource};
use jetbridge_plugin::ProcessKey;
use parking_lot::Mutex;
use tokio::time::Instant;

use crate::catalog::Key;

/// This is longer than a failing watch waits between tries, so that there is no gap.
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
    at_rest: Option<Arc<AtRest>>,
    planned: Instant,
    confirmed: Instant,
}

pub struct AtRest {
    pub object: Baseline,
    pub route: Route,
    pub resource_version: Box<str>,
    pub record: Revision,
}

/// How a pass came by its plugin. It holds no credential.
#[derive(Clone)]
pub struct Route {
    pub process: ProcessKey,
    pub region: Option<String>,
    /// The settings hang on a file, whose changes no watch reports.
    pub reads_files: bool,
}

/// One version of one Secret.
#[derive(Clone, Copy)]
pub struct Revision {
    /// A hash of what identifies the Secret.
    pub name: u64,
    pub version: u64,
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
        self.entries
            .lock()
            .insert(key.clone(), Entry { at_rest: None, planned: now, confirmed: now });
    }

    pub fn end(&self, key: &Key, at_rest: Option<AtRest>) {
        let mut entries = self.entries.lock();
        match (entries.get_mut(key), at_rest) {
            (Some(entry), Some(at_rest)) => entry.at_rest = Some(Arc::new(at_rest)),
            _ => drop(entries.remove(key)),
        }
    }

    /// Makes the next pass a full one.
    pub fn discard(&self, key: &Key) {
        self.entries.lock().remove(key);
    }

    /// Returns the baseline if it is younger than `age`, and nothing in the cluster speaks against it.
    pub fn get(&self, key: &Key, resource: &Resource, age: Duration) -> Option<Arc<AtRest>> {
        let at_rest = self
            .entries
            .lock()
            .get(key)
            .filter(|entry| entry.planned.elapsed() < age)?
            .at_rest
            .clone()?;
        let holds = *at_rest.resource_version == *resource.version()
            && self.records.lock().get(&at_rest.record.name) == Some(&at_rest.record.version)
            && self.watch_failed.lock().is_none_or(|failed| failed.elapsed() > WATCH_DOUBT);
        holds.then_some(at_rest)
    }

    pub fn confirm(&self, key: &Key) {
        self.entries
            .lock()
            .get_mut(key)
            .into_iter()
            .for_each(|entry| entry.confirmed = Instant::now());
    }

    /// When the object was last seen at rest.
    pub fn confirmed(&self, key: &Key) -> Option<Instant> {
        self.entries.lock().get(key).map(|entry| entry.confirmed)
    }

    pub fn note_record(&self, revision: Revision, exists: bool) {
        match exists {
            true => self.records.lock().insert(revision.name, revision.version),
            false => self.records.lock().remove(&revision.name),
        };
    }

    pub fn forget_records(&self) {
        self.records.lock().clear();
    }

    /// While a watch fails, changes go unseen, and so every poll is a full pass.
    pub fn note_watch_failure(&self) {
        *self.watch_failed.lock() = Some(Instant::now());
    }
}
