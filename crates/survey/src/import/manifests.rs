//! What all manifests of one import have in common.

use jetbridge_lifecycle::{ConfigRef, annotation};
use jetbridge_model::{Kind, Provider, Scope};
use serde_json::{Value as Json, json};

use super::request::Request;

pub struct Manifests<'a> {
    pub provider: &'a Provider,
    namespace: Option<&'a str>,
    /// What they say in `spec.providerConfigRef`.
    config_ref: Option<Json>,
}

impl<'a> Manifests<'a> {
    /// `fixed` is the ProviderConfig that the import connects by, if any.
    pub fn new(provider: &'a Provider, request: &'a Request, fixed: Option<&ConfigRef>) -> Self {
        let namespace = request.namespace.as_deref();
        let name = request.config_name.as_ref().or(fixed.map(|config| &config.name));
        let config_ref = name.map(|name| match namespace {
            None => json!({"name": name}),
            Some(_) if fixed.is_some_and(|config| config.namespace.is_some()) => {
                json!({"kind": "ProviderConfig", "name": name})
            }
            Some(_) => json!({"kind": "ClusterProviderConfig", "name": name}),
        });
        Self { provider, namespace, config_ref }
    }

    /// A manifest that only observes.
    pub fn build(&self, kind: &Kind, name: &str, external_name: &str, for_provider: Json) -> Json {
        let scope = if self.namespace.is_some() { Scope::Namespaced } else { Scope::Cluster };
        let names = &kind.rules.names;
        let mut manifest = json!({
            "apiVersion": format!("{}/{}", self.provider.group(names, scope), names.version(scope)),
            "kind": names.kind,
            "metadata": {"name": name, "annotations": {annotation::EXTERNAL_NAME: external_name}},
            "spec": {"managementPolicies": ["Observe"], "forProvider": for_provider},
        });
        if let Some(namespace) = self.namespace {
            manifest["metadata"]["namespace"] = namespace.into();
        }
        if let Some(config_ref) = &self.config_ref {
            manifest["spec"]["providerConfigRef"] = config_ref.clone();
        }
        manifest
    }
}
