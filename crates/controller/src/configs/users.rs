//! Whether a ProviderConfig is still in use, which decides when it and its Secrets may go.

use std::collections::{HashMap, HashSet, hash_map::Entry};

use jetbridge_cluster::api::{self, crd_name, optional, request};
use jetbridge_lifecycle::{ConfigRef, Fault, Resource};
use jetbridge_model::Scope;
use kube::api::{ApiResource, GroupVersionKind, ListParams};

use crate::{
    catalog::{Kinds, Watched},
    index::{Index, used_by},
};

/// One round of questions. It remembers what it has listed, so it must not be kept for long.
pub struct Users<'a> {
    kinds: &'a Kinds,
    index: &'a Index,
    /// The ProviderConfigs that resources name, in one namespace or in all.
    named: HashMap<(Scope, Option<String>), HashSet<ConfigRef>>,
}

impl<'a> Users<'a> {
    pub fn new(kinds: &'a Kinds, index: &'a Index) -> Self {
        Self { kinds, index, named: HashMap::new() }
    }

    /// Only the resources themselves can say no. Our cache is empty after a start and lacks the
    /// kinds of a family's other providers, and a teardown deletes usages before their resources.
    pub async fn exist_for(&mut self, config: &ConfigRef) -> Result<bool, Fault> {
        if self.index.cache().users_of(config) > 0 || has_usage(self.kinds, config).await? {
            return Ok(true);
        }
        let named = match self.named.entry((config.scope, config.namespace.clone())) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                new.insert(named_in(self.kinds, config.scope, config.namespace.as_deref()).await?)
            }
        };
        Ok(named.contains(config))
    }
}

async fn has_usage(kinds: &Kinds, named: &ConfigRef) -> Result<bool, Fault> {
    let usages = api::dynamic(
        &kinds.client,
        &kinds.catalog.api_resource(Watched::Usage(named.scope)),
        named.namespace.as_deref(),
    );
    let usages =
        request("list usages", optional(api::list(&usages, &ListParams::default()))).await?;
    for usage in usages.into_iter().flatten().filter(|usage| used_by(usage).as_ref() == Some(named))
    {
        let user = &usage.json()["resourceRef"];
        let text = |field: &str| user[field].as_str().unwrap_or_default();
        let (group, version) = text("apiVersion").split_once('/').unwrap_or_default();
        let Some(kind) =
            kinds.catalog.served(&GroupVersionKind::gvk(group, version, text("kind")), named.scope)
        else {
            return Ok(true);
        };
        // The garbage collector may not have got to the usage of a resource that is gone.
        let users = api::dynamic(&kinds.client, &kind, usage.namespace());
        let live =
            request("read a usage's resource", optional(users.get_metadata(text("name")))).await?;
        if live.is_some_and(|live| live.metadata.uid.as_deref() == usage.controller_uid()) {
            return Ok(true);
        }
    }
    Ok(false)
}

async fn named_in(
    kinds: &Kinds,
    scope: Scope,
    namespace: Option<&str>,
) -> Result<HashSet<ConfigRef>, Fault> {
    let mut named = HashSet::new();
    for kind in installed(kinds, scope).await? {
        let resources = api::dynamic(&kinds.client, &kind, namespace);
        let is_foreign = kinds.catalog.defined_by(&crd_name(&kind)).is_none();
        let mut params = ListParams::default().limit(100);
        loop {
            let list = async {
                match optional(api::list(&resources, &params)).await {
                    // Crossplane lets a family's providers read each other's kinds, so this is not one's.
                    Err(kube::Error::Api(status)) if status.code == 403 && is_foreign => Ok(None),
                    other => other,
                }
            };
            let Some(page) = request(format!("list {}", crd_name(&kind)), list).await? else {
                break;
            };
            // A composite or a StoreConfig may lie under the domain too, and uses no ProviderConfig.
            let is_managed = |one: &&Resource| !is_foreign || one.spec()["forProvider"].is_object();
            named.extend(page.items.iter().filter(is_managed).map(Resource::config_ref));
            params.continue_token = page.metadata.continue_.filter(|token| !token.is_empty());
            if params.continue_token.is_none() {
                break;
            }
        }
    }
    Ok(named)
}

/// The managed kinds under the provider's domain, whichever controller serves them.
async fn installed(kinds: &Kinds, scope: Scope) -> Result<Vec<ApiResource>, Fault> {
    let domain = format!(".{}", kinds.catalog.provider().domain(scope));
    let groups = request("list API groups", kinds.client.list_api_groups()).await?.groups;
    let mut found = HashMap::new();
    for group in groups.iter().filter(|group| format!(".{}", group.name).ends_with(&domain)) {
        for version in &group.versions {
            let list = optional(kinds.client.list_api_group_resources(&version.group_version));
            let list = request(format!("list the kinds of {}", group.name), list).await?;
            for served in list.into_iter().flat_map(|list| list.resources) {
                let kind = GroupVersionKind::gvk(&group.name, &version.version, &served.kind);
                let kind = ApiResource::from_gvk_with_plural(&kind, &served.name);
                let is_managed = !served.name.contains('/')
                    && served.namespaced == (scope == Scope::Namespaced)
                    && matches!(
                        kinds.catalog.defined_by(&crd_name(&kind)),
                        None | Some(Watched::Managed(_))
                    );
                if is_managed {
                    found.entry(crd_name(&kind)).or_insert(kind);
                }
            }
        }
    }
    Ok(found.into_values().collect())
}
