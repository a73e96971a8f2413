//! Which resources to wake when something that they read changes.

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, Mutex},
};

use jetbridge_lifecycle::ConfigRef;
use jetbridge_model::SecretName;
use jetbridge_plugin::locked;

use crate::catalog::{Key, KindId};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Dependency {
    Secret(SecretName),
    /// Only its removal wakes: other changes are mostly our own.
    ConnectionSecret(SecretName),
    Config(ConfigRef),
    Resource(Key),
    /// Any resource of a kind in a namespace, for a selector.
    Kind(KindId, Option<Arc<str>>),
}

#[derive(Default)]
pub struct Dependents(Mutex<Index>);

#[derive(Default)]
struct Index {
    waiting: HashMap<Arc<Dependency>, HashSet<Key>>,
    read: HashMap<Key, Vec<Arc<Dependency>>>,
}

impl Dependents {
    /// Call it before the read, or a change in between is missed.
    pub fn add(&self, key: &Key, dependency: Dependency) {
        let mut index = locked(&self.0);
        // Thousands of resources share one copy of their ProviderConfig's name.
        let known = index.waiting.get_key_value(&dependency).map(|(known, _)| known.clone());
        let dependency = known.unwrap_or_else(|| Arc::new(dependency));
        if index.waiting.entry(dependency.clone()).or_default().insert(key.clone()) {
            index.read.entry(key.clone()).or_default().push(dependency);
        }
    }

    pub fn forget(&self, key: &Key) {
        let mut index = locked(&self.0);
        for dependency in index.read.remove(key).unwrap_or_default() {
            if index
                .waiting
                .get_mut(&dependency)
                .is_some_and(|keys| keys.remove(key) && keys.is_empty())
            {
                index.waiting.remove(&dependency);
            }
        }
    }

    /// Every Secret that some resource depends on.
    pub fn secrets(&self) -> HashSet<SecretName> {
        let name = |dependency: &Arc<Dependency>| match &**dependency {
            Dependency::Secret(name) | Dependency::ConnectionSecret(name) => Some(name.clone()),
            _ => None,
        };
        locked(&self.0).waiting.keys().filter_map(name).collect()
    }

    pub fn of(&self, dependency: &Dependency) -> Vec<Key> {
        locked(&self.0).waiting.get(dependency).into_iter().flatten().cloned().collect()
    }
}
