//! The latest known version of each managed resource, kept as JSON text: a tenth of its parsed size.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash, Hasher},
    sync::Arc,
};

use jetbridge_lifecycle::{ConfigRef, Resource, annotation, condition, traces};
use parking_lot::Mutex;

use super::marks::{self, Marks};
use crate::{
    catalog::{Key, KindId},
    queue::{Due, Lane},
};

/// All resources of a ProviderConfig share one copy of its name.
pub type ConfigName = Arc<ConfigRef>;

#[derive(Default)]
pub struct Cache(Mutex<Contents>);

#[derive(Default)]
struct Contents {
    resources: HashMap<Key, Cached>,
    users: HashMap<ConfigName, usize>,
    counts: HashMap<KindId, usize>,
    /// Each resource under the hash of each of its [`traces`], and under the marks that a selector can ask for.
    traced: BTreeSet<(u64, Key)>,
    /// The kinds that have been listed to the end.
    whole: HashSet<KindId>,
}

struct Cached {
    json: Box<str>,
    version: u64,
    intent: u64,
    config: ConfigName,
    conditions: Conditions,
    first_due: Due,
    traces: Box<[u64]>,
    marks: Marks,
}

impl Cached {
    /// The first mark is that of the name, for which the key serves.
    fn hashes(&self) -> impl Iterator<Item = u64> {
        self.traces.iter().chain(self.marks.iter().skip(1)).copied()
    }
}

/// The copy that another has taken the place of.
pub struct Outdated {
    json: Box<str>,
    pub marks: Marks,
}

impl Outdated {
    pub fn resource(&self) -> Option<Resource> {
        parsed(&self.json)
    }
}

fn parsed(json: &str) -> Option<Resource> {
    serde_json::from_str::<serde_json::Value>(json).ok().map(Resource::from)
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
pub fn first_due(resource: &Resource) -> Due {
    let status = resource.status();
    let requested = resource.annotation(annotation::RECONCILE_REQUESTED);
    let is_settled = Conditions::of(resource).synced
        && status["observedGeneration"] == resource.generation()
        && condition(status, "UpToDate")["reason"] != "Applied"
        && requested.is_none_or(|token| status["lastHandledReconcileAt"] == token)
        && !resource.is_deleted();
    match is_settled {
        false => Due::Now(Lane::Change),
        true if resource.poll_interval().is_some() => Due::Now(Lane::Poll),
        true => Due::FirstLook,
    }
}

#[derive(PartialEq)]
pub enum Update {
    /// The cache has this version or a later one.
    Stale,
    StatusOnly,
    /// Something has changed that a pass acts on.
    Intent,
    New,
}

/// Where a copy of a resource comes from, which decides whether it counts as newer.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// A watch may lag behind our own writes, so its older versions are passed over.
    Watch,
    /// A list counts even if a restore has set its versions back.
    List,
    /// The answer to our own write must not bring back a resource that is gone by now.
    Write,
    /// A read found it in place of this copy. If the watch has brought nothing since, even a lower
    /// version counts, as after a restore.
    ReadInsteadOf(&'a Resource),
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
    // After a restore, one generation can come round again with another spec.
    resource.spec().hash(&mut hasher);
    hasher.finish()
}

fn hash(trace: &str) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(trace)
}

/// A version that is no number counts as 0, and is never taken for stale.
fn version(resource: &Resource) -> u64 {
    resource.version().parse().unwrap_or_default()
}

impl Cache {
    pub fn get(&self, key: &Key) -> Option<Resource> {
        let json = self.0.lock().resources.get(key)?.json.clone();
        parsed(&json)
    }

    pub fn intent(&self, key: &Key) -> Option<u64> {
        Some(self.0.lock().resources.get(key)?.intent)
    }

    pub fn config(&self, key: &Key) -> Option<ConfigName> {
        Some(self.0.lock().resources.get(key)?.config.clone())
    }

    pub fn put(
        &self,
        key: &Key,
        resource: &Resource,
        source: Source<'_>,
    ) -> (Update, Option<Outdated>) {
        let (version, intent, mut cache) = (version(resource), intent(resource), self.0.lock());
        let is_stale = match (cache.resources.get(key), source) {
            (None, Source::Watch | Source::List) => false,
            (None, Source::Write | Source::ReadInsteadOf(_)) => true,
            (Some(_), _) if version == 0 => false,
            (Some(old), Source::Watch | Source::Write) => old.version >= version,
            (Some(old), Source::List) => old.version == version && old.intent == intent,
            (Some(old), Source::ReadInsteadOf(seen)) => {
                old.version >= version && old.version != self::version(seen)
            }
        };
        if is_stale {
            return (Update::Stale, None);
        }
        let users = cache.users.entry(resource.config_ref().into());
        let config = users.key().clone();
        *users.or_default() += 1;
        let new = Cached {
            // This copy has the exact size, since shrinking in place would leave the heap full of holes.
            json: serde_json::to_string(resource.json()).unwrap_or_default().as_str().into(),
            version,
            intent,
            config,
            conditions: Conditions::of(resource),
            first_due: first_due(resource),
            traces: traces(resource).into_iter().map(hash).collect(),
            marks: marks::of_resource(key.kind, resource),
        };
        let old = cache.resources.remove(key).inspect(|old| cache.discount(key, old));
        *cache.counts.entry(key.kind).or_default() += 1;
        cache.traced.extend(new.hashes().map(|hash| (hash, key.clone())));
        cache.resources.insert(key.clone(), new);
        let update = match &old {
            // A version that went back may have taken the status and the record with it.
            Some(old) if old.intent == intent && old.version <= version => Update::StatusOnly,
            Some(_) => Update::Intent,
            None => Update::New,
        };
        (update, old.map(|Cached { json, marks, .. }| Outdated { json, marks }))
    }

    /// With `seen`, it leaves a namesake that the watch has brought since that copy. Returns whether the key is gone.
    pub fn remove(&self, key: &Key, seen: Option<&Resource>) -> bool {
        let mut cache = self.0.lock();
        let held = cache.resources.get(key).zip(seen);
        if held.is_some_and(|(old, seen)| old.version != version(seen)) {
            return false;
        }
        cache.resources.remove(key).inspect(|old| cache.discount(key, old));
        true
    }

    pub fn keys_of(&self, kind: KindId) -> HashSet<Key> {
        self.0.lock().resources.keys().filter(|key| key.kind == kind).cloned().collect()
    }

    pub fn count(&self, kind: KindId) -> usize {
        self.0.lock().counts.get(&kind).copied().unwrap_or(0)
    }

    /// The resources of a kind that have any of these traces.
    pub fn traced(&self, kind: KindId, traces: &[String]) -> BTreeSet<Key> {
        let cache = self.0.lock();
        traces.iter().flat_map(|trace| cache.under(kind, hash(trace))).cloned().collect()
    }

    /// The resources that a selector with these marks finds.
    pub fn marked(&self, kind: KindId, wanted: &[u64]) -> Vec<Key> {
        let cache = self.0.lock();
        let has_all = |key: &&Key| {
            cache.resources.get(key).is_some_and(|cached| marks::are_among(wanted, &cached.marks))
        };
        let candidates = wanted.first().into_iter().flat_map(|mark| cache.under(kind, *mark));
        candidates.filter(has_all).cloned().collect()
    }

    pub fn marks(&self, key: &Key) -> Marks {
        self.0.lock().resources.get(key).map(|cached| cached.marks.clone()).unwrap_or_default()
    }

    pub fn is_whole(&self, kind: KindId) -> bool {
        self.0.lock().whole.contains(&kind)
    }

    pub fn note_whole(&self, kind: KindId, is_whole: bool) {
        match is_whole {
            true => self.0.lock().whole.insert(kind),
            false => self.0.lock().whole.remove(&kind),
        };
    }

    /// Each comes with its [`first_due`].
    pub fn keys_under(&self, config: &ConfigRef) -> Vec<(Key, Due)> {
        let cache = self.0.lock();
        let under = cache.resources.iter().filter(|(_, cached)| *cached.config == *config);
        under.map(|(key, cached)| (key.clone(), cached.first_due)).collect()
    }

    pub fn users_of(&self, config: &ConfigRef) -> usize {
        self.0.lock().users.get(config).copied().unwrap_or(0)
    }

    /// The ProviderConfigs that resources name, whether they exist or not.
    pub fn configs(&self) -> Vec<ConfigName> {
        self.0.lock().users.keys().cloned().collect()
    }

    pub fn config_count(&self) -> usize {
        self.0.lock().users.len()
    }

    pub fn conditions(&self) -> Vec<(KindId, ConfigName, Conditions)> {
        let cache = self.0.lock();
        let summary =
            |(key, cached): (&Key, &Cached)| (key.kind, cached.config.clone(), cached.conditions);
        cache.resources.iter().map(summary).collect()
    }
}

impl Contents {
    fn under(&self, kind: KindId, hash: u64) -> impl Iterator<Item = &Key> {
        let from = self.traced.range((hash, Key { kind, namespace: None, name: "".into() })..);
        from.take_while(move |(other, key)| *other == hash && key.kind == kind).map(|(_, key)| key)
    }

    fn discount(&mut self, key: &Key, gone: &Cached) {
        self.counts.entry(key.kind).and_modify(|count| *count -= 1);
        for hash in gone.hashes() {
            self.traced.remove(&(hash, key.clone()));
        }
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
            cache.put(&key, &at(watched), Source::Watch);
            cache.put(&key, &at(live), Source::ReadInsteadOf(&at(4)));
            assert_eq!(cache.get(&key).unwrap().version(), kept);

            cache.remove(&key, None);
            cache.put(&key, &at(live), Source::ReadInsteadOf(&at(4)));
            assert!(cache.get(&key).is_none());
        }
    }

    #[test]
    fn a_read_that_finds_a_resource_gone_leaves_a_newer_namesake() {
        let key = Key::of(KindId::FIRST, &at(0));
        for (watched, is_removed) in [(4, true), (6, false)] {
            let cache = Cache::default();
            cache.put(&key, &at(watched), Source::Watch);
            assert_eq!(cache.remove(&key, Some(&at(4))), is_removed);
            assert_eq!(cache.get(&key).is_none(), is_removed);
        }
    }
}
