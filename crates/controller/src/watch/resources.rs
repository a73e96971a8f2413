//! Watches. Each kind's starts when its CRD appears, and ends when the CRD goes.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use jetbridge_lifecycle::Resource;
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::{
    Api, ResourceExt,
    api::{DynamicObject, PartialObjectMeta},
};
use kube_runtime::watcher::{self, Event};
use tokio_util::task::AbortOnDropHandle;
use tracing::{debug, warn};

use crate::{
    Context, api,
    cache::{self, Update},
    catalog::{Key, KindId, Watched, crd_name},
    dependents::Dependency,
    follow::{follow, follow_from_cache},
    queue::Priority,
    secret_watch,
};

pub fn start(context: &Arc<Context>) {
    tokio::spawn(watch_crds(context.clone()));
    tokio::spawn(secret_watch::follow_users(context.clone()));
    tokio::spawn(secret_watch::follow_state(context.clone()));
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
    let mut handle = |event: Event<DynamicObject>| match event {
        Event::Init => {}
        Event::InitApply(object) => {
            listed.insert((object.namespace(), object.name_any()));
            seen(&context, watched, api::to_resource(object), true);
        }
        Event::InitDone => clear(&context, watched, &std::mem::take(&mut listed)),
        Event::Apply(object) => seen(&context, watched, api::to_resource(object), false),
        Event::Delete(object) => gone(&context, watched, (object.namespace(), object.name_any())),
    };
    // Nothing checks a ProviderConfig again before an apply, so its first copy must be the latest.
    if !matches!(watched, Watched::Config(..)) {
        follow_from_cache(&all, &mut handle).await;
    }
    debug!("listing {what} in pages");
    follow(&context, &what, all, watcher::Config::default().page_size(100), handle).await;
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
        // After a start, what only needs a look waits its turn.
        let priority = if is_new { cache::urgency(&resource) } else { Priority::Change };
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

fn forget(context: &Context, key: &Key) {
    context.cache.remove(key);
    clean_up_after(context, key);
}

/// For a pass that has found `seen` gone.
pub fn forget_if_still(context: &Context, key: &Key, seen: &Resource) {
    if context.cache.remove_if_still(key, seen) {
        clean_up_after(context, key);
    }
}

fn clean_up_after(context: &Context, key: &Key) {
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
