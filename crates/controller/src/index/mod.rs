//! All that the controller remembers of the cluster. It is told what has changed, and works out
//! which baselines fall and which resources are due.

mod baselines;
mod cache;
mod configs;
mod dependents;
pub mod marks;
#[cfg(test)]
mod tests;

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::Duration,
};

use jetbridge_lifecycle::{ConfigRef, Reads, Resource, offer};
use jetbridge_model::SecretName;
use kube::api::ApiResource;
use parking_lot::Mutex;
use tokio::{sync::Notify, time::Instant};

use self::{
    baselines::Baselines,
    cache::{Cache, Outdated, Update, first_due},
    dependents::Dependents,
};
pub use self::{
    baselines::{AtRest, Revision, Route},
    cache::{Conditions, ConfigName, Source, intent},
    configs::{Configs, Name, used_by},
    dependents::Dependency,
};
use crate::{
    catalog::{Key, Watched},
    queue::{Due, Lane, Queue},
    replicas::Tenure,
};

pub type WorkQueue = Queue<Key, ConfigName>;

pub struct Index {
    cache: Cache,
    configs: Configs,
    dependents: Dependents,
    baselines: Baselines,
    /// The fields that each resource's updates keep failing to settle.
    looping: Mutex<HashMap<Key, Vec<String>>>,
    /// The kinds outside the catalog that references have led to, and whether each has its watch.
    outside: Mutex<HashMap<ApiResource, bool>>,
    outside_wanted: Notify,
    queue: Arc<WorkQueue>,
    tenure: Arc<Tenure>,
}

impl Index {
    pub fn new(queue: Arc<WorkQueue>, tenure: Arc<Tenure>) -> Self {
        let (cache, configs, dependents, baselines, looping, outside, outside_wanted) =
            Default::default();
        Self {
            cache,
            configs,
            dependents,
            baselines,
            looping,
            outside,
            outside_wanted,
            queue,
            tenure,
        }
    }

    pub fn cache(&self) -> &Cache {
        &self.cache
    }

    pub fn configs(&self) -> &Configs {
        &self.configs
    }

    pub fn served_configs(&self) -> usize {
        self.tenure.served_count().unwrap_or_else(|| self.cache.config_count())
    }

    pub fn looping(&self) -> HashMap<Key, Vec<String>> {
        self.looping.lock().clone()
    }

    pub fn secrets_in_use(&self) -> HashSet<SecretName> {
        self.dependents.secrets()
    }

    /// Takes in a copy of a resource.
    pub fn saw(&self, key: &Key, resource: &Resource, source: Source<'_>) {
        let (update, outdated) = self.cache.put(key, resource, source);
        let due = match update {
            Update::Stale => return,
            Update::StatusOnly => None,
            Update::Intent => Some(Due::Now(Lane::Change)),
            Update::New => Some(first_due(resource)),
        };
        if let Some(due) = due {
            // A running pass finds out by itself whether this was its own write.
            self.served_config(key).inspect(|config| self.queue.wake_if_idle(key, config, due));
            self.tenure.note_config(&resource.config_ref());
        }
        self.wake_readers(key, &Dependency::Resource(key.clone()));
        self.wake_referrers(key, resource, outdated);
    }

    /// Takes in a change to a resource of a kind outside the catalog.
    pub fn saw_outside(&self, crd: &str, resource: &Resource) {
        let queries = self.dependents.finding(&marks::of_resource(crd, resource));
        queries.iter().for_each(|query| self.changed(query, Lane::Change));
    }

    /// Asks for a watch of a kind outside the catalog. Its first list wakes whoever has read before.
    pub fn want_watch(&self, kind: ApiResource) {
        if !*self.outside.lock().entry(kind).or_default() {
            self.outside_wanted.notify_one();
        }
    }

    /// Returns each kind once.
    pub async fn next_wanted_watch(&self) -> ApiResource {
        loop {
            if let Some((kind, is_watched)) = self.outside.lock().iter_mut().find(|(_, is)| !**is) {
                *is_watched = true;
                return kind.clone();
            }
            self.outside_wanted.notified().await;
        }
    }

    /// A resource is gone. With `seen`, a namesake that has come since that copy stays.
    pub fn lost(&self, key: &Key, seen: Option<&Resource>) {
        let marks = self.cache.marks(key);
        if self.cache.remove(key, seen) {
            self.dependents.forget(key);
            self.forget_findings(key);
            self.configs.recount();
            self.wake_readers(key, &Dependency::Resource(key.clone()));
            self.dependents.finding(&marks).iter().for_each(|query| self.wake_readers(key, query));
        }
    }

    /// Takes in a ProviderConfig or a usage, or its removal. Returns a ProviderConfig that is gone.
    pub fn saw_config(
        &self,
        watched: Watched,
        name: Name,
        copy: Option<Resource>,
    ) -> Option<ConfigRef> {
        let is_gone = copy.is_none();
        let config = self.configs.update(watched, name, copy)?;
        self.tenure.note_config(&config);
        self.changed(&Dependency::Config(config.clone()), Lane::Change);
        is_gone.then_some(config)
    }

    /// Whatever has read this gets a full pass now.
    pub fn changed(&self, dependency: &Dependency, lane: Lane) {
        self.dependents.of(dependency).iter().for_each(|key| self.wake(key, Due::Now(lane)));
    }

    /// Whatever has read this gets a full pass at its next poll.
    pub fn doubt(&self, dependency: &Dependency) {
        self.dependents.of(dependency).iter().for_each(|key| self.baselines.discard(key));
    }

    /// Asks for a full pass, if the resource is this replica's to serve.
    pub fn wake(&self, key: &Key, due: Due) {
        self.baselines.discard(key);
        self.served_config(key).inspect(|config| self.queue.wake(key, config, due));
    }

    /// Wakes only those whose query has another answer now.
    fn wake_referrers(&self, key: &Key, target: &Resource, outdated: Option<Outdated>) {
        let finding = self.dependents.finding(&marks::of_resource(key.kind, target));
        let found =
            outdated.as_ref().map(|old| self.dependents.finding(&old.marks)).unwrap_or_default();
        let before = outdated.filter(|_| !found.is_empty()).and_then(|old| old.resource());
        for query in finding.union(&found) {
            let is_same = match (&**query, &before) {
                (Dependency::Targets(_, Reads::Value(path)), Some(before)) => {
                    finding.contains(query) == found.contains(query)
                        && offer(before, path.as_deref()) == offer(target, path.as_deref())
                }
                _ => false,
            };
            if !is_same {
                self.wake_readers(key, query);
            }
        }
    }

    fn wake_readers(&self, changed: &Key, dependency: &Dependency) {
        for key in self.dependents.of(dependency).iter().filter(|key| *key != changed) {
            self.wake(key, Due::Now(Lane::Change));
        }
    }

    fn served_config(&self, key: &Key) -> Option<ConfigName> {
        self.cache.config(key).filter(|config| self.tenure.serves(config))
    }

    /// This replica serves the ProviderConfig from now on.
    pub fn took_over(&self, config: &ConfigRef) {
        self.cache.keys_under(config).iter().for_each(|(key, due)| self.wake(key, *due));
        self.configs.recount();
    }

    /// Its passes under way go on, but none starts.
    pub fn let_go(&self, config: &ConfigRef) {
        self.queue.clear(&Arc::new(config.clone()));
        self.cache.keys_under(config).iter().for_each(|(key, _)| self.forget_findings(key));
    }

    /// Drops what earlier passes have found.
    pub fn forget_findings(&self, key: &Key) {
        self.baselines.discard(key);
        self.looping.lock().remove(key);
    }

    /// Comes before a full pass reads anything, so that a change during the pass counts.
    /// Returns when the object was last seen at rest.
    pub fn begin_pass(&self, key: &Key) -> Option<Instant> {
        let confirmed = self.baselines.confirmed(key);
        self.baselines.begin(key);
        self.dependents.forget(key);
        confirmed
    }

    /// Comes before the read, or a change in between would be missed.
    pub fn will_read(&self, key: &Key, dependency: Dependency) {
        self.dependents.add(key, dependency);
    }

    pub fn end_pass(&self, key: &Key, at_rest: Option<AtRest>, looping: Vec<String>) {
        self.baselines.end(key, at_rest);
        match looping.is_empty() {
            true => self.looping.lock().remove(key),
            false => self.looping.lock().insert(key.clone(), looping),
        };
    }

    /// Returns what a poll may compare its read with, if the last plan is younger than `age`.
    pub fn at_rest(&self, key: &Key, resource: &Resource, age: Duration) -> Option<Arc<AtRest>> {
        self.baselines.get(key, resource, age)
    }

    /// A poll has found the object as it was.
    pub fn confirm(&self, key: &Key) {
        self.baselines.confirm(key);
    }

    pub fn note_record(&self, revision: Revision, exists: bool) {
        self.baselines.note_record(revision, exists);
    }

    pub fn forget_records(&self) {
        self.baselines.forget_records();
    }

    pub fn watch_failed(&self) {
        self.baselines.note_watch_failure();
    }
}
