//! Which resources to wake when something that they read changes.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use jetbridge_lifecycle::ConfigRef;
use jetbridge_model::SecretName;
use parking_lot::Mutex;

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
pub struct Dependents(Mutex<Edges>);

#[derive(Default)]
struct Edges {
    waiting: HashMap<Arc<Dependency>, HashSet<Key>>,
    read: HashMap<Key, Vec<Arc<Dependency>>>,
}

impl Dependents {
    /// Call it before the read, or a change in between is missed.
    pub fn add(&self, key: &Key, dependency: Dependency) {
        let mut edges = self.0.lock();
        // Thousands of resources share one copy of their ProviderConfig's name.
        let known = edges.waiting.get_key_value(&dependency).map(|(known, _)| known.clone());
        let dependency = known.unwrap_or_else(|| Arc::new(dependency));
        if edges.waiting.entry(dependency.clone()).or_default().insert(key.clone()) {
            edges.read.entry(key.clone()).or_default().push(dependency);
        }
    }

    pub fn forget(&self, key: &Key) {
        let mut edges = self.0.lock();
        for dependency in edges.read.remove(key).unwrap_or_default() {
            if edges
                .waiting
                .get_mut(&dependency)
                .is_some_and(|keys| keys.remove(key) && keys.is_empty())
            {
                edges.waiting.remove(&dependency);
            }
        }
    }

    /// Every Secret that some resource depends on.
    pub fn secrets(&self) -> HashSet<SecretName> {
        let name = |dependency: &Arc<Dependency>| match &**dependency {
            Dependency::Secret(name) | Dependency::ConnectionSecret(name) => Some(name.clone()),
            _ => None,
        };
        self.0.lock().waiting.keys().filter_map(name).collect()
    }

    pub fn of(&self, dependency: &Dependency) -> Vec<Key> {
        self.0.lock().waiting.get(dependency).into_iter().flatten().cloned().collect()
    }
}
