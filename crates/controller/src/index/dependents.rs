//! Which resources to wake when something that they read changes.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use jetbridge_lifecycle::{ConfigRef, Reads};
use jetbridge_model::SecretName;
use parking_lot::Mutex;

use super::marks::{self, Marks};
use crate::catalog::Key;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Dependency {
    Secret(SecretName),
    /// Only its removal wakes: other changes are mostly our own.
    ConnectionSecret(SecretName),
    Config(ConfigRef),
    Resource(Key),
    /// The resources that have all of these marks.
    Targets(Marks, Reads),
    /// Another resource's record, by the name of its Secret.
    Record(Box<str>),
    /// The records that have a link to the resource with this mark.
    Referrers(Box<str>),
}

#[derive(Default)]
pub struct Dependents(Mutex<Edges>);

#[derive(Default)]
struct Edges {
    waiting: HashMap<Arc<Dependency>, HashSet<Key>>,
    read: HashMap<Key, Vec<Arc<Dependency>>>,
    /// Each [`Dependency::Targets`] that is waited on, under its first mark.
    queries: HashMap<u64, HashSet<Arc<Dependency>>>,
}

impl Dependency {
    fn first_mark(&self) -> Option<u64> {
        let Self::Targets(marks, _) = self else { return None };
        marks.first().copied()
    }
}

impl Dependents {
    /// Call it before the read, or a change in between is missed.
    pub fn add(&self, key: &Key, dependency: Dependency) {
        let mut edges = self.0.lock();
        // Thousands of resources share one copy of their ProviderConfig's name.
        let known = edges.waiting.get_key_value(&dependency).map(|(known, _)| known.clone());
        let dependency = known.unwrap_or_else(|| Arc::new(dependency));
        if let Some(mark) = dependency.first_mark() {
            edges.queries.entry(mark).or_default().insert(dependency.clone());
        }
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
                if let Some(mark) = dependency.first_mark()
                    && edges
                        .queries
                        .get_mut(&mark)
                        .is_some_and(|all| all.remove(&dependency) && all.is_empty())
                {
                    edges.queries.remove(&mark);
                }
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

    /// The queries that find a resource with these marks.
    pub fn finding(&self, held: &[u64]) -> HashSet<Arc<Dependency>> {
        let edges = self.0.lock();
        let queries = held.iter().filter_map(|mark| edges.queries.get(mark)).flatten();
        let finds = |query: &&Arc<Dependency>| matches!(&***query, Dependency::Targets(wanted, _) if marks::are_among(wanted, held));
        queries.filter(finds).cloned().collect()
    }

    pub fn of(&self, dependency: &Dependency) -> Vec<Key> {
        self.0.lock().waiting.get(dependency).into_iter().flatten().cloned().collect()
    }
}
