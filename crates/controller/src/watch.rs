//! Watches. Each kind's starts when its CRD appears, and ends when the CRD goes.

use std::{
    collections::{HashMap, HashSet},
    fmt::Debug,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use futures::StreamExt;
use jetbridge_lifecycle::Resource;
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::{Api, ResourceExt, api::PartialObjectMeta};
use kube_runtime::watcher::{self, Event};
use tokio_util::task::AbortOnDropHandle;
use tracing::{debug, info, warn};

use crate::{
    Context, api,
    cache::{self, Update},
    catalog::{Key, KindId, Watched, crd_name},
    dependents::Dependency,
    queue::Priority,
    secret_watch,
};

/// Set while the API server is away, so that a thousand watches report it once.
static UNREACHABLE: AtomicBool = AtomicBool::new(false);

pub fn start(context: &Arc<Context>) {
    tokio::spawn(watch_crds(context.clone()));
    tokio::spawn(secret_watch::follow_users(context.clone()));
    tokio::spawn(secret_watch::follow_state(context.clone()));
}

/// Feeds `handle` for ever. Each new kind of failure is logged once.
pub async fn follow<K>(
    context: &Context,
    what: &str,
    api: Api<K>,
    config: watcher::Config,
    mut handle: impl FnMut(Event<K>),
) where
    K: kube::Resource + Clone + serde::de::DeserializeOwned + Debug + Send + 'static,
{
    let mut events = watcher::watcher(api, config).boxed();
    let (mut failures, mut reported) = (0u32, None);
    while let Some(event) = events.next().await {
        let error = match event {
            Ok(Event::Init) => {
                handle(Event::Init);
                continue;
            }
            Ok(event) => {
                if UNREACHABLE.swap(false, Ordering::Relaxed) {
                    info!("the cluster is reachable again");
                }
                (failures, reported) = (0, None);
                handle(event);
                continue;
            }
            Err(
                watcher::Error::InitialListFailed(error) | watcher::Error::WatchStartFailed(error),
            ) => Some(error),
            Err(watcher::Error::WatchError(status)) if status.code == 410 => {
                Some(kube::Error::Api(status))
            }
            Err(_) => None,
        };
        // A list follows a watch that is out of date, and a CRD may not be served yet.
        if !matches!(&error, Some(kube::Error::Api(status)) if [404, 410].contains(&status.code)) {
            context.baselines.note_watch_failure();
        }
        match &error {
            // A CRD that is not served yet, or a watch that is merely out of date.
            Some(kube::Error::Api(status)) if [404, 410, 429].contains(&status.code) => {}
            Some(kube::Error::Api(status))
                if reported.replace(status.code) != Some(status.code) =>
            {
                warn!("cannot watch {what}, and will keep trying: {}", status.message);
            }
            Some(kube::Error::Api(_)) | None => {}
            Some(error) if !UNREACHABLE.swap(true, Ordering::Relaxed) => {
                warn!("cannot reach the cluster, and will keep trying: {}", api::describe(error));
            }
            Some(_) => {}
        }
        failures += 1;
        tokio::time::sleep(Duration::from_millis(fastrand::u64(50..100) << failures.min(6))).await;
    }
}

async fn watch_crds(context: Arc<Context>) {
    let mut running: HashMap<Watched, AbortOnDropHandle<()>> = HashMap::new();
    let mut listed = HashSet::new();
    let crds: Api<PartialObjectMeta<CustomResourceDefinition>> = Api::all(context.client.clone());
    follow(&context, "CRDs", crds, watcher::Config::default(), |event| {
        match &event {
            Event::Init => listed.clear(),
            Event::Apply(crd) | Event::InitApply(crd) => {
                if let Some(watched) = context.catalog.defined_by(&crd.name_any()) {
                    listed.insert(watched);
                    running.entry(watched).or_insert_with(|| AbortOnDropHandle::new(tokio::spawn(watch_kind(context.clone(), watched))));
                }
            }
            Event::Delete(crd) => listed.retain(|watched| Some(*watched) != context.catalog.defined_by(&crd.name_any())),
            Event::InitDone if listed.is_empty() => warn!("none of this provider's CRDs is installed yet; apply what `jetbridge generate` writes"),
            Event::InitDone => {}
        }
        if matches!(event, Event::Delete(_) | Event::InitDone) {
            for (watched, _) in running.extract_if(|watched, _| !listed.contains(watched)) {
                clear(&context, watched, &HashSet::new());
            }
        }
    })
    .await;
}

/// A namespace and a name.
pub type Name = (Option<String>, String);

async fn watch_kind(context: Arc<Context>, watched: Watched) {
    let resource = context.catalog.api_resource(watched);
    let what = crd_name(&resource);
    debug!("watching {what}");
    let mut listed: HashSet<Name> = HashSet::new();
    let all = api::dynamic(&context.client, &resource, None);
    follow(&context, &what, all, watcher::Config::default().page_size(100), |event| match event {
        Event::Init => {}
        Event::InitApply(object) => {
            listed.insert((object.namespace(), object.name_any()));
            seen(&context, watched, api::to_resource(object), true);
        }
        Event::InitDone => clear(&context, watched, &std::mem::take(&mut listed)),
        Event::Apply(object) => seen(&context, watched, api::to_resource(object), false),
        Event::Delete(object) => gone(&context, watched, (object.namespace(), object.name_any())),
    })
    .await;
}

fn seen(context: &Context, watched: Watched, resource: Resource, listing: bool) {
    let Watched::Managed(kind) = watched else {
        let name = (resource.namespace().map(str::to_owned), resource.name().to_owned());
        return config_changed(context, watched, name, Some(resource));
    };
    let key = Key::of(kind, &resource);
    let is_new = context.cache.intent(&key).is_none();
    let update = if listing {
        context.cache.replace(&key, &resource)
    } else {
        context.cache.offer(&key, &resource)
    };
    if update == Update::Intent {
        // After a start, what only needs a look waits its turn. A second list means missed changes.
        let priority = if listing && is_new { cache::urgency(&resource) } else { Priority::Change };
        // A running pass finds out by itself whether this was its own write.
        context.wake(&key, priority, false);
        context.tenure.note_config(&resource.config_ref());
    }
    if update != Update::Stale {
        wake_referrers(context, &key);
    }
}

fn gone(context: &Context, watched: Watched, (namespace, name): Name) {
    match watched {
        Watched::Managed(kind) => {
            forget(context, &Key { kind, namespace: namespace.map(Arc::from), name: name.into() })
        }
        _ => config_changed(context, watched, (namespace, name), None),
    }
}

/// Drops all of a kind but `kept`.
fn clear(context: &Context, watched: Watched, kept: &HashSet<Name>) {
    let name = |key: Key| (key.namespace.as_deref().map(str::to_owned), key.name.to_string());
    let of_kind = |kind: KindId| context.cache.keys_of(kind).into_iter().map(name).collect();
    let known: Vec<Name> = if let Watched::Managed(kind) = watched {
        of_kind(kind)
    } else {
        context.configs.names(watched)
    };
    known
        .into_iter()
        .filter(|name| !kept.contains(name))
        .for_each(|name| gone(context, watched, name));
}

pub fn forget(context: &Context, key: &Key) {
    context.cache.remove(key);
    context.dependents.forget(key);
    context.baselines.discard(key);
    context.metrics.note_loops(key, &[]);
    context.configs.recount();
    wake_referrers(context, key);
}

fn config_changed(context: &Context, watched: Watched, name: Name, resource: Option<Resource>) {
    if let Some(config) = context.configs.update(watched, name, resource) {
        context.tenure.note_config(&config);
        if context.configs.get(&config).is_none() {
            context.plugins.retire(&config);
        }
        wake(context, &Dependency::Config(config), Priority::Change);
    }
}

pub fn wake_referrers(context: &Context, target: &Key) {
    for dependency in [
        Dependency::Resource(target.clone()),
        Dependency::Kind(target.kind, target.namespace.clone()),
    ] {
        context
            .dependents
            .of(&dependency)
            .iter()
            .filter(|key| *key != target)
            .for_each(|key| wake_one(context, key, Priority::Change));
    }
}

pub fn wake(context: &Context, dependency: &Dependency, priority: Priority) {
    context.dependents.of(dependency).iter().for_each(|key| wake_one(context, key, priority));
}

fn wake_one(context: &Context, key: &Key, priority: Priority) {
    context.baselines.discard(key);
    context.wake(key, priority, true);
}
