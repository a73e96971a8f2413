//! The latest known version of each managed resource, kept as JSON text: a tenth of its parsed size.

use std::{
    collections::{HashMap, HashSet},
    hash::{DefaultHasher, Hash, Hasher},
    sync::{Arc, Mutex},
};

use jetbridge_lifecycle::{ConfigRef, Resource, annotation, condition};
use jetbridge_plugin::locked;

use crate::{
    catalog::{Key, KindId},
    queue::Priority,
};

/// A ProviderConfig's name, shared by all its resources.
pub type Group = Arc<ConfigRef>;

#[derive(Default)]
pub struct Cache(Mutex<Contents>);

#[derive(Default)]
struct Contents {
    resources: HashMap<Key, Cached>,
    users: HashMap<Group, usize>,
}

struct Cached {
    json: Box<str>,
    version: u64,
    intent: u64,
    config: Group,
    conditions: Conditions,
    urgency: Priority,
}

#[derive(Clone, Copy, Default)]
pub struct Conditions {
    pub ready: bool,
    pub synced: bool,
}

impl Conditions {
    pub fn of(resource: &Resource) -> Self {
        let holds = |kind: &str| condition(resource.status(), kind)["status"] == "True";
        Self { ready: holds("Ready"), synced: holds("Synced") }
    }
}

/// How soon a resource needs its first pass, after a start or a handover.
pub fn urgency(resource: &Resource) -> Priority {
    let status = resource.status();
    let requested = resource.annotation(annotation::RECONCILE_REQUESTED);
    let is_settled = Conditions::of(resource).synced
        && status["observedGeneration"] == resource.generation()
        && condition(status, "UpToDate")["reason"] != "Applied"
        && requested.is_none_or(|token| status["lastHandledReconcileAt"] == token)
        && !resource.is_deleted();
    match is_settled {
        false => Priority::Change,
        true if resource.poll_interval().is_some() => Priority::Poll,
        true => Priority::Survey,
    }
}

#[derive(PartialEq)]
pub enum Update {
    /// Nothing new.
    Stale,
    StatusOnly,
    /// Calls for a pass.
    Intent,
}

/// A hash of all that a pass acts on. The status is not part of it.
pub fn intent(resource: &Resource) -> u64 {
    let mut hasher = DefaultHasher::new();
    for field in [
        "uid",
        "generation",
        "deletionTimestamp",
        "labels",
        "annotations",
        "finalizers",
        "ownerReferences",
    ] {
        resource.metadata()[field].hash(&mut hasher);
    }
    hasher.finish()
}

/// 0 if it is no number.
fn version(resource: &Resource) -> u64 {
    resource.version().parse().unwrap_or_default()
}

impl Cache {
    pub fn get(&self, key: &Key) -> Option<Resource> {
        let json = locked(&self.0).resources.get(key)?.json.clone();
        serde_json::from_str::<serde_json::Value>(&json).ok().map(Resource::from)
    }

    pub fn intent(&self, key: &Key) -> Option<u64> {
        Some(locked(&self.0).resources.get(key)?.intent)
    }

    pub fn config(&self, key: &Key) -> Option<Group> {
        Some(locked(&self.0).resources.get(key)?.config.clone())
    }

    /// A watch may lag behind our own writes, so older versions are passed over.
    pub fn offer(&self, key: &Key, resource: &Resource) -> Update {
        self.put(key, resource, |old, new| old >= new)
    }

    /// For what the API server has just said, even if a restore has set its versions back.
    pub fn replace(&self, key: &Key, resource: &Resource) -> Update {
        self.put(key, resource, |old, new| old == new)
    }

    /// For the answer to our own write, which must not bring back a resource that is gone by now.
    pub fn refresh(&self, key: &Key, resource: &Resource) -> Update {
        if self.intent(key).is_some() { self.offer(key, resource) } else { Update::Stale }
    }

    /// For a read that found `live` in place of `seen`. The watch may have brought something newer
    /// meanwhile. If it has not, even a lower version counts, as after a restore.
    pub fn correct(&self, key: &Key, seen: &Resource, live: &Resource) {
        if self.intent(key).is_some() {
            self.put(key, live, |old, new| old >= new && old != version(seen));
        }
    }

    fn put(&self, key: &Key, resource: &Resource, is_stale: impl Fn(u64, u64) -> bool) -> Update {
        let version = version(resource);
        let mut cache = locked(&self.0);
        if cache
            .resources
            .get(key)
            .is_some_and(|old| version != 0 && is_stale(old.version, version))
        {
            return Update::Stale;
        }
        let (intent, users) = (intent(resource), cache.users.entry(resource.config_ref().into()));
        let config = users.key().clone();
        *users.or_default() += 1;
        let new = Cached {
            // A copy of the exact size: shrinking in place would leave the heap full of holes.
            json: serde_json::to_string(resource.json()).unwrap_or_default().as_str().into(),
            version,
            intent,
            config,
            conditions: Conditions::of(resource),
            urgency: urgency(resource),
        };
        let old = cache.resources.insert(key.clone(), new);
        match old.inspect(|old| cache.discount(old)) {
            Some(old) if old.intent == intent => Update::StatusOnly,
            _ => Update::Intent,
        }
    }

    pub fn remove(&self, key: &Key) {
        let mut cache = locked(&self.0);
        cache.resources.remove(key).inspect(|old| cache.discount(old));
    }

    /// For a read that found `seen` gone. The watch may have brought a namesake meanwhile.
    pub fn remove_if_still(&self, key: &Key, seen: &Resource) -> bool {
        let mut cache = locked(&self.0);
        let is_seen = cache.resources.get(key).is_none_or(|old| old.version == version(seen));
        if is_seen {
            cache.resources.remove(key).inspect(|old| cache.discount(old));
        }
        is_seen
    }

    pub fn keys_of(&self, kind: KindId) -> HashSet<Key> {
        locked(&self.0).resources.keys().filter(|key| key.kind == kind).cloned().collect()
    }

    /// Each with its [`urgency`].
    pub fn keys_under(&self, config: &ConfigRef) -> Vec<(Key, Priority)> {
        let cache = locked(&self.0);
        let under = cache.resources.iter().filter(|(_, cached)| *cached.config == *config);
        under.map(|(key, cached)| (key.clone(), cached.urgency)).collect()
    }

    pub fn users_of(&self, config: &ConfigRef) -> usize {
        locked(&self.0).users.get(config).copied().unwrap_or(0)
    }

    /// The ProviderConfigs that resources name, whether they exist or not.
    pub fn groups(&self) -> Vec<Group> {
        locked(&self.0).users.keys().cloned().collect()
    }

    pub fn group_count(&self) -> usize {
        locked(&self.0).users.len()
    }

    pub fn conditions(&self) -> Vec<(KindId, Group, Conditions)> {
        let cache = locked(&self.0);
        let summary =
            |(key, cached): (&Key, &Cached)| (key.kind, cached.config.clone(), cached.conditions);
        cache.resources.iter().map(summary).collect()
    }
}

impl Contents {
    fn discount(&mut self, gone: &Cached) {
        match self.users.get_mut(&gone.config) {
            Some(users @ 2..) => *users -= 1,
            _ => drop(self.users.remove(&gone.config)),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn at(version: u64) -> Resource {
        json!({"metadata": {"name": "a", "resourceVersion": version.to_string()}}).into()
    }

    #[test]
    fn a_read_sets_a_version_back_only_if_the_watch_has_brought_nothing_since() {
        let key = Key::of(KindId::FIRST, &at(0));
        for (watched, live, kept) in [(4, 5, "5"), (6, 5, "6"), (5, 6, "6"), (4, 2, "2")] {
            let cache = Cache::default();
            cache.offer(&key, &at(watched));
            cache.correct(&key, &at(4), &at(live));
            assert_eq!(cache.get(&key).unwrap().version(), kept);

            cache.remove(&key);
            cache.correct(&key, &at(4), &at(live));
            assert!(cache.get(&key).is_none());
        }
    }

    #[test]
    fn a_read_that_finds_a_resource_gone_leaves_a_newer_namesake() {
        let key = Key::of(KindId::FIRST, &at(0));
        for (watched, is_removed) in [(4, true), (6, false)] {
            let cache = Cache::default();
            cache.offer(&key, &at(watched));
            assert_eq!(cache.remove_if_still(&key, &at(4)), is_removed);
            assert_eq!(cache.get(&key).is_none(), is_removed);
        }
    }
}
