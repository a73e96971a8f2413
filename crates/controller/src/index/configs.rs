//! The ProviderConfigs, their usages and their held Secrets, as the watches have them.

use std::collections::HashMap;

use jetbridge_lifecycle::{ConfigRef, Resource};
use jetbridge_model::{Scope, SecretName};
use parking_lot::Mutex;
use serde_json::{Value as Json, json};
use tokio::sync::Notify;

use crate::catalog::Watched;

/// A namespace and a name.
pub type Name = (Option<String>, String);

#[derive(Default)]
pub struct Configs {
    configs: Mutex<HashMap<ConfigRef, Resource>>,
    /// We may not delete usages, so those without an owner are left out.
    usages: Mutex<HashMap<(Scope, Name), ConfigRef>>,
    held: Mutex<HashMap<SecretName, Resource>>,
    changed: Notify,
}

impl Configs {
    /// Behind a provider's domain, this is its finalizer on a Secret.
    pub const HOLD: &str = "/credentials-in-use";

    pub fn get(&self, named: &ConfigRef) -> Option<Resource> {
        self.configs.lock().get(named).cloned()
    }

    pub fn all(&self) -> Vec<ConfigRef> {
        self.configs.lock().keys().cloned().collect()
    }

    pub fn has_deleted(&self) -> bool {
        self.configs.lock().values().any(Resource::is_deleted)
    }

    /// The Secrets that any provider holds.
    pub fn held_secrets(&self) -> HashMap<SecretName, Resource> {
        self.held.lock().clone()
    }

    pub fn held_secret(&self, name: &SecretName) -> Option<Resource> {
        self.held.lock().get(name).cloned()
    }

    /// Takes in a Secret's metadata, or its removal. Returns whether it has gained a hold.
    pub fn note_secret(&self, name: SecretName, secret: Option<&Resource>) -> bool {
        let holds = |secret: &Resource| {
            secret.finalizers().filter(|name| name.ends_with(Self::HOLD)).count()
        };
        let now = secret.map_or(0, holds);
        let before = match secret.filter(|_| now > 0).map(Resource::metadata) {
            // The rest is left out, since kubectl copies a Secret's data into an annotation.
            Some(metadata) => {
                let kept = ["resourceVersion", "finalizers", "deletionTimestamp"];
                let kept = Json::from_iter(kept.map(|field| (field, metadata[field].clone())));
                self.held.lock().insert(name, json!({"metadata": kept}).into())
            }
            None => self.held.lock().remove(&name),
        };
        let before = before.as_ref().map_or(0, holds);
        if now + before > 0 {
            self.recount();
        }
        now > before
    }

    pub fn forget_secrets(&self) {
        self.held.lock().clear();
    }

    /// Every ProviderConfig, with the number of its usages.
    pub fn with_users(&self) -> HashMap<ConfigRef, (Resource, usize)> {
        let configs = self.configs.lock().clone().into_iter();
        let mut configs: HashMap<_, _> =
            configs.map(|(named, config)| (named, (config, 0))).collect();
        for named in self.usages.lock().values() {
            configs.get_mut(named).into_iter().for_each(|(_, users)| *users += 1);
        }
        configs
    }

    /// The ProviderConfig that a resource's usage names.
    pub fn usage_of(&self, resource: &Resource) -> Option<ConfigRef> {
        self.usages.lock().get(&usage_key(resource)).cloned()
    }

    pub fn note_usage(&self, resource: &Resource) {
        self.usages.lock().insert(usage_key(resource), resource.config_ref());
    }

    /// Returns once something has happened that a count of users may hang on.
    pub async fn changed(&self) {
        self.changed.notified().await
    }

    pub fn recount(&self) {
        self.changed.notify_one();
    }

    /// Returns the ProviderConfig whose spec has changed, if any.
    pub fn update(
        &self,
        watched: Watched,
        name: Name,
        resource: Option<Resource>,
    ) -> Option<ConfigRef> {
        self.recount();
        match watched {
            Watched::Managed(_) => None,
            Watched::Usage(scope) => {
                match resource.as_ref().and_then(used_by) {
                    Some(config) => self.usages.lock().insert((scope, name), config),
                    None => self.usages.lock().remove(&(scope, name)),
                };
                None
            }
            Watched::Config(scope, kind) => {
                let named =
                    ConfigRef { scope, kind: kind.to_owned(), namespace: name.0, name: name.1 };
                let old = match &resource {
                    Some(resource) => self.configs.lock().insert(named.clone(), resource.clone()),
                    None => self.configs.lock().remove(&named),
                };
                (old.as_ref().map(Resource::spec) != resource.as_ref().map(Resource::spec))
                    .then_some(named)
            }
        }
    }

    pub fn names(&self, watched: Watched) -> Vec<Name> {
        let is_config = |named: &&ConfigRef| matches!(watched, Watched::Config(scope, kind) if named.scope == scope && named.kind == kind);
        let configs: Vec<Name> = self
            .configs
            .lock()
            .keys()
            .filter(is_config)
            .map(|named| (named.namespace.clone(), named.name.clone()))
            .collect();
        let usages = self.usages.lock();
        usages
            .keys()
            .filter(|(scope, _)| watched == Watched::Usage(*scope))
            .map(|(_, name)| name.clone())
            .chain(configs)
            .collect()
    }
}

pub fn used_by(usage: &Resource) -> Option<ConfigRef> {
    usage.controller_uid()?;
    Some(Resource::from(json!({"metadata": usage.metadata(), "spec": {"providerConfigRef": usage.json()["providerConfigRef"]}})).config_ref())
}

fn usage_key(resource: &Resource) -> (Scope, Name) {
    let name = (resource.namespace().map(str::to_owned), resource.uid().to_owned());
    (resource.config_ref().scope, name)
}
