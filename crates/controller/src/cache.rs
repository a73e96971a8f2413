//! The latest known version of each managed resource, kept as JSON text: a tenth of its parsed size.

use std::{
    collections::{HashMap, HashSet},
    hash::{DefaultHasher, Hash, Hasher},
    sync::Mutex,
};

use jetbridge_lifecycle::{ConfigRef, Resource};

use crate::{
    catalog::{Key, KindId},
    locked,
};

#[derive(Default)]
pub struct Cache(Mutex<HashMap<Key, Cached>>);

struct Cached {
    json: Box<str>,
    version: u64,
    intent: u64,
    config: ConfigRef,
    conditions: Conditions,
}

#[derive(Clone, Copy, Default)]
pub struct Conditions {
    pub ready: bool,
    pub synced: bool,
}

impl Conditions {
    pub fn of(resource: &Resource) -> Self {
        let all = resource.status()["conditions"].as_array();
        let holds = |kind: &str| {
            all.into_iter()
                .flatten()
                .any(|condition| condition["type"] == kind && condition["status"] == "True")
        };
        Self { ready: holds("Ready"), synced: holds("Synced") }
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

impl Cache {
    pub fn get(&self, key: &Key) -> Option<Resource> {
        let json = locked(&self.0).get(key)?.json.clone();
        serde_json::from_str::<serde_json::Value>(&json).ok().map(Resource::from)
    }

    pub fn intent(&self, key: &Key) -> Option<u64> {
        Some(locked(&self.0).get(key)?.intent)
    }

    pub fn config(&self, key: &Key) -> Option<ConfigRef> {
        Some(locked(&self.0).get(key)?.config.clone())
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

    fn put(&self, key: &Key, resource: &Resource, is_stale: impl Fn(u64, u64) -> bool) -> Update {
        let (version, intent) = (resource.version().parse().unwrap_or_default(), intent(resource));
        let json = resource.json().to_string().into();
        let new = Cached {
            json,
            version,
            intent,
            config: resource.config_ref(),
            conditions: Conditions::of(resource),
        };
        let mut cache = locked(&self.0);
        if cache.get(key).is_some_and(|old| version != 0 && is_stale(old.version, version)) {
            return Update::Stale;
        }
        match cache.insert(key.clone(), new) {
            Some(old) if old.intent == intent => Update::StatusOnly,
            _ => Update::Intent,
        }
    }

    pub fn remove(&self, key: &Key) {
        locked(&self.0).remove(key);
    }

    pub fn keys_of(&self, kind: KindId) -> HashSet<Key> {
        locked(&self.0).keys().filter(|key| key.kind == kind).cloned().collect()
    }

    pub fn any_uses(&self, config: &ConfigRef) -> bool {
        locked(&self.0).values().any(|cached| cached.config == *config)
    }

    pub fn conditions(&self) -> Vec<(KindId, Conditions)> {
        locked(&self.0).iter().map(|(key, cached)| (key.kind, cached.conditions)).collect()
    }
}
