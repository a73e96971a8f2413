//! The kinds that this controller can serve, and where the API server keeps them.

use std::{collections::HashMap, sync::Arc};

use jetbridge_cluster::api::crd_name;
use jetbridge_lifecycle::ConfigRef;
use jetbridge_model::{Bundle, Entry, Names, Provider, Scope};
use kube::{
    Client,
    api::{ApiResource, GroupVersionKind},
};

/// One kind in one scope: one CRD.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct KindId {
    index: usize,
    pub scope: Scope,
}

impl KindId {
    #[cfg(test)]
    pub const FIRST: Self = Self { index: 0, scope: Scope::Cluster };

    pub fn in_scope(self, scope: Scope) -> Self {
        Self { scope, ..self }
    }
}

/// One managed resource.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key {
    pub kind: KindId,
    pub namespace: Option<Arc<str>>,
    pub name: Arc<str>,
}

impl Key {
    pub fn of(kind: KindId, resource: &jetbridge_lifecycle::Resource) -> Self {
        Self { kind, namespace: resource.namespace().map(Arc::from), name: resource.name().into() }
    }
}

/// What a CRD defines.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Watched {
    Managed(KindId),
    Config(Scope, &'static str),
    Usage(Scope),
}

pub struct Catalog {
    bundle: Bundle,
    by_crd: HashMap<String, Watched>,
}

/// The catalog, with a client for the API server that holds its kinds.
#[derive(Clone)]
pub struct Kinds {
    pub client: Client,
    pub catalog: Arc<Catalog>,
}

impl Catalog {
    pub fn new(bundle: Bundle) -> Self {
        let mut catalog = Self { bundle, by_crd: HashMap::new() };
        let managed = (0..catalog.len())
            .flat_map(|index| Scope::ALL.map(|scope| Watched::Managed(KindId { index, scope })));
        let configs = Scope::ALL
            .into_iter()
            .flat_map(|scope| [Watched::Config(scope, "ProviderConfig"), Watched::Usage(scope)]);
        let all = managed
            .chain(configs)
            .chain([Watched::Config(Scope::Namespaced, "ClusterProviderConfig")]);
        catalog.by_crd =
            all.map(|watched| (crd_name(&catalog.api_resource(watched)), watched)).collect();
        catalog
    }

    pub fn len(&self) -> usize {
        self.bundle.entries().len()
    }

    pub fn provider(&self) -> &Provider {
        &self.bundle.provider
    }

    pub fn entry(&self, kind: KindId) -> &Entry {
        &self.bundle.entries()[kind.index]
    }

    pub fn defined_by(&self, crd: &str) -> Option<Watched> {
        self.by_crd.get(crd).copied()
    }

    pub fn api_resource(&self, watched: Watched) -> ApiResource {
        match watched {
            Watched::Managed(kind) => self.named(&self.entry(kind).names, kind.scope),
            Watched::Config(scope, kind) => self.config_kind(scope, kind),
            Watched::Usage(scope) => self.config_kind(scope, "ProviderConfigUsage"),
        }
    }

    /// A kind of this provider, which need not be in the bundle.
    pub fn named(&self, names: &Names, scope: Scope) -> ApiResource {
        let kind = GroupVersionKind::gvk(
            &self.provider().group(names, scope),
            names.version(scope),
            &names.kind,
        );
        ApiResource::from_gvk_with_plural(&kind, &names.plural)
    }

    /// A kind of the bundle, whichever version `kind` names.
    pub fn served(&self, kind: &GroupVersionKind, scope: Scope) -> Option<ApiResource> {
        let candidates = self.bundle.entries().iter().filter(|entry| entry.names.kind == kind.kind);
        candidates
            .map(|entry| self.named(&entry.names, scope))
            .find(|resource| resource.group == kind.group)
    }

    pub fn config_resource(&self, config: &ConfigRef) -> ApiResource {
        self.config_kind(config.scope, &config.kind)
    }

    fn config_kind(&self, scope: Scope, kind: &str) -> ApiResource {
        let gvk =
            GroupVersionKind::gvk(self.provider().domain(scope), Provider::CONFIG_VERSION, kind);
        ApiResource::from_gvk_with_plural(&gvk, &format!("{}s", kind.to_lowercase()))
    }
}
