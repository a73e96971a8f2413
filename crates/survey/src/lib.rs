//! Looks at clouds and clusters, and changes nothing: `jetbridge plan` and `jetbridge import`.
//!
//! Both give the lifecycle a world that cannot apply, and stop it after a stage.
//!
//! This crate is internal to jetbridge: the stable surface is what the `jetbridge` crate re-exports.

mod access;
mod documents;
mod driver;
pub mod import;
pub mod plan;

use std::{collections::HashMap, path::PathBuf, sync::Arc};

pub use access::Credentials;
pub use documents::{Document, read_documents};
use futures::{StreamExt, lock::Mutex, stream};
use jetbridge_cluster::{Inspector, KindAddress};
use jetbridge_lifecycle::{Options, Resource};
use jetbridge_model::{Bundle, ConfigFormat, Entry, Hooks, Kind, Names, Scope};
use serde_json::Value as Json;

/// As many as the controller reads at once for one ProviderConfig.
const AT_ONCE: usize = 16;

pub struct Setup {
    pub bundle: Bundle,
    pub format: Arc<dyn ConfigFormat>,
    pub hooks: Hooks,
    pub plugin: PathBuf,
    pub options: Options,
    pub cluster: Option<Inspector>,
}

pub struct Survey {
    setup: Setup,
    access: access::Access,
    /// The cluster's resources of each type that has been asked for, in both scopes.
    listed: Mutex<HashMap<String, Arc<[Resource]>>>,
}

/// Told of each step of the work, and of each item that is done.
pub trait Progress {
    fn begin(&self, doing: &str, items: usize);
    fn tick(&self);
    fn note(&self, message: &str);
}

impl Survey {
    /// ProviderConfigs and Secrets among `documents` count before the cluster's.
    pub fn new(
        setup: Setup,
        credentials: Credentials,
        documents: &[Document],
        namespace: &str,
    ) -> anyhow::Result<Self> {
        let access = access::Access::new(&setup, credentials, documents, namespace)?;
        Ok(Self { access, setup, listed: Mutex::default() })
    }

    pub async fn close(self) {
        self.access.shut_down().await;
    }

    fn address(&self, names: &Names, scope: Scope) -> KindAddress {
        KindAddress {
            group: self.setup.bundle.provider.group(names, scope),
            version: names.version(scope).to_owned(),
            kind: names.kind.clone(),
            plural: names.plural.clone(),
        }
    }

    async fn resources_of(&self, kind: &Kind) -> Arc<[Resource]> {
        let mut listed = self.listed.lock().await;
        if let (Some(cluster), false) = (&self.setup.cluster, listed.contains_key(&kind.type_name))
        {
            let mut all = Vec::new();
            for address in Scope::ALL.map(|scope| self.address(&kind.rules.names, scope)) {
                // One who may read only some namespaces still gets a plan.
                all.extend(cluster.list(&address, None).await.unwrap_or_default());
            }
            listed.insert(kind.type_name.clone(), all.into());
        }
        listed.get(&kind.type_name).cloned().unwrap_or_default()
    }

    /// The kind that a manifest is of, whichever version it names.
    fn kind_of(&self, manifest: &Json) -> Option<(&Entry, Scope)> {
        let (bundle, group) = (&self.setup.bundle, documents::group(manifest));
        let named = bundle.entries().iter().filter(|entry| manifest["kind"] == entry.names.kind);
        let mut candidates = named.flat_map(|entry| Scope::ALL.map(|scope| (entry, scope)));
        candidates.find(|(entry, scope)| bundle.provider.group(&entry.names, *scope) == group)
    }

    /// Works on many items at once, and answers in their order.
    async fn each<'i, I, T>(
        &self,
        items: &'i [I],
        progress: &dyn Progress,
        work: impl AsyncFn(&'i I) -> T,
    ) -> Vec<T> {
        let work = &work;
        let tries = stream::iter(items.iter().enumerate()).map(|(at, item)| async move {
            let crashes = self.access.crashes();
            let result = work(item).await;
            progress.tick();
            (at, result, crashes != self.access.crashes())
        });
        let mut tries: Vec<_> = tries.buffer_unordered(AT_ONCE).collect().await;
        tries.sort_by_key(|(at, ..)| *at);
        let mut results = Vec::new();
        // An item that crashes the plugin takes its neighbours along. Alone, only it fails again.
        for (at, result, was_disturbed) in tries {
            results.push(if was_disturbed { work(&items[at]).await } else { result });
        }
        results
    }
}
