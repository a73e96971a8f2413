//! The watches on the provider's own kinds. Each starts when its CRD appears, and ends when the CRD goes.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use jetbridge_cluster::api::{self, crd_name};
use jetbridge_lifecycle::Resource;
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::{
    Api,
    api::{ListParams, PartialObjectMeta},
};
use kube_runtime::watcher::Event;
use tokio_util::{sync::CancellationToken, sync::DropGuard};
use tracing::{debug, warn};

use super::follow::Followed;
use crate::{
    catalog::{Key, Kinds, Watched},
    index::{Index, Name, Source},
    processes::Processes,
    tasks::Tasks,
};

#[derive(Clone)]
pub struct Watches {
    pub kinds: Kinds,
    pub index: Arc<Index>,
    pub processes: Arc<Processes>,
    pub tasks: Tasks,
}

impl Watches {
    pub async fn follow_crds(self) {
        let mut running: HashMap<Watched, DropGuard> = HashMap::new();
        let mut listed = HashSet::new();
        let crds: Api<PartialObjectMeta<CustomResourceDefinition>> =
            Api::all(self.kinds.client.clone());
        let handle = |event: Event<Resource>| {
            match &event {
                Event::Init => listed.clear(),
                Event::Apply(crd) | Event::InitApply(crd) => {
                    if let Some(watched) = self.kinds.catalog.defined_by(crd.name()) {
                        listed.insert(watched);
                        running.entry(watched).or_insert_with(|| self.start(watched));
                    }
                }
                Event::Delete(crd) => {
                    let gone = self.kinds.catalog.defined_by(crd.name());
                    listed.retain(|watched| Some(*watched) != gone)
                }
                Event::InitDone if listed.is_empty() => {
                    warn!(
                        "none of this provider's CRDs is installed yet; apply what `jetbridge generate` writes"
                    )
                }
                Event::InitDone => {}
            }
            if matches!(event, Event::Delete(_) | Event::InitDone) {
                for (watched, watch) in running.extract_if(|watched, _| !listed.contains(watched)) {
                    drop(watch);
                    self.note_whole(watched, false);
                    self.keep_only(watched, &HashSet::new());
                }
            }
        };
        let params = ListParams::default().limit(500);
        Followed { what: "CRDs", api: crds, params }.follow(&self.index, handle).await;
    }

    /// The watch lasts as long as the guard.
    fn start(&self, watched: Watched) -> DropGuard {
        let stop = CancellationToken::new();
        self.tasks.spawn_until(
            "the watch of a kind",
            stop.clone(),
            self.clone().follow_kind(watched),
        );
        stop.drop_guard()
    }

    async fn follow_kind(self, watched: Watched) {
        let resource = self.kinds.catalog.api_resource(watched);
        let what = crd_name(&resource);
        debug!("watching {what}");
        let mut listed: HashSet<Name> = HashSet::new();
        let api = api::dynamic(&self.kinds.client, &resource, None);
        let all = Followed { what: &what, api, params: ListParams::default().limit(100) };
        let name =
            |object: &Resource| (object.namespace().map(str::to_owned), object.name().to_owned());
        let mut handle = |event: Event<Resource>| match event {
            Event::Init => listed.clear(),
            Event::InitApply(object) => {
                listed.insert(name(&object));
                self.tell(watched, name(&object), Some((object, Source::List)));
            }
            Event::InitDone => {
                self.keep_only(watched, &std::mem::take(&mut listed));
                self.note_whole(watched, true);
            }
            Event::Apply(object) => {
                self.tell(watched, name(&object), Some((object, Source::Watch)))
            }
            Event::Delete(object) => self.tell(watched, name(&object), None),
        };
        // Nothing checks a ProviderConfig again before an apply, so its first copy must be the latest.
        if !matches!(watched, Watched::Config(..)) {
            all.follow_from_cache(&mut handle).await;
        }
        all.follow(&self.index, handle).await;
    }

    /// Without a copy, the object is gone.
    fn tell(&self, watched: Watched, name: Name, copy: Option<(Resource, Source<'_>)>) {
        let Watched::Managed(kind) = watched else {
            let gone = self.index.saw_config(watched, name, copy.map(|(config, _)| config));
            return gone.into_iter().for_each(|config| self.processes.retire(&config));
        };
        let key = Key { kind, namespace: name.0.map(Arc::from), name: name.1.into() };
        match copy {
            Some((resource, source)) => self.index.saw(&key, &resource, source),
            None => self.index.lost(&key, None),
        }
    }

    fn note_whole(&self, watched: Watched, is_whole: bool) {
        if let Watched::Managed(kind) = watched {
            self.index.cache().note_whole(kind, is_whole);
        }
    }

    fn keep_only(&self, watched: Watched, kept: &HashSet<Name>) {
        let name = |key: Key| (key.namespace.as_deref().map(str::to_owned), key.name.to_string());
        let known: Vec<Name> = match watched {
            Watched::Managed(kind) => {
                self.index.cache().keys_of(kind).into_iter().map(name).collect()
            }
            _ => self.index.configs().names(watched),
        };
        for name in known.into_iter().filter(|name| !kept.contains(name)) {
            self.tell(watched, name, None);
        }
    }
}
