//! What all kinds of one provider share, and how a ProviderConfig becomes plugin settings.

use std::collections::BTreeMap;

use jetbridge_value::{Block, Capabilities, Value};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::{FieldError, FieldRules, Names, Object, SecretRef, Secrets};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scope {
    Cluster,
    Namespaced,
}

impl Scope {
    pub const ALL: [Scope; 2] = [Scope::Cluster, Scope::Namespaced];
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Provider {
    /// The short name, which is also a CRD category: `aws`.
    pub name: String,
    /// `aws.upbound.io`
    pub cluster_domain: String,
    /// `aws.m.upbound.io`
    pub namespaced_domain: String,
    /// The name of a compiled-in [`ConfigFormat`]. Without one, the plugin's own schema is the format.
    pub config_format: Option<String>,
    pub config: Block,
    pub config_rules: FieldRules,
    pub provider_meta: Option<Block>,
    pub capabilities: Capabilities,
    /// Only those that the [`ConfigFormat`] asks for.
    pub data_sources: BTreeMap<String, Block>,
}

impl Provider {
    /// The version of the ProviderConfig kinds.
    pub const CONFIG_VERSION: &str = "v1beta1";

    pub fn domain(&self, scope: Scope) -> &str {
        match scope {
            Scope::Cluster => &self.cluster_domain,
            Scope::Namespaced => &self.namespaced_domain,
        }
    }

    pub fn group(&self, names: &Names, scope: Scope) -> String {
        match names.group.as_str() {
            "" => self.domain(scope).to_owned(),
            group => format!("{group}.{}", self.domain(scope)),
        }
    }

    /// The shape of `spec.configuration` in a ProviderConfig that follows the plugin's own schema.
    pub fn config_layout(&self) -> Object {
        Object::new(&self.config, &self.config_rules)
    }
}

/// What is known of where a configured plugin works. ID templates read these as `{provider.NAME}`.
pub type Facts = BTreeMap<String, String>;

/// The fact that names the account, subscription or project.
pub const ACCOUNT: &str = "account";

pub struct ConfigRequest<'a> {
    pub provider: &'a Provider,
    pub spec: &'a Json,
    /// Set for a namespaced ProviderConfig.
    pub namespace: Option<&'a str>,
    /// The region of the resource that needs the plugin.
    pub region: Option<&'a str>,
    /// Whether the configuration may use the pod's identity, environment and files.
    pub trusted: bool,
    /// Reads one of the controller's environment variables.
    pub variable: &'a dyn Fn(&str) -> Option<String>,
    /// Reads one of the controller's files.
    pub file: &'a dyn Fn(&str) -> std::io::Result<Vec<u8>>,
}

/// All that it takes to start a plugin process. Has no `Debug`, on purpose.
#[derive(Clone, Default)]
pub struct Settings {
    /// The plugin's provider block. Fields that are left out count as absent.
    pub config: Value,
    pub environment: BTreeMap<String, String>,
    /// Values to keep out of every message.
    pub secrets: Vec<String>,
    pub facts: Facts,
    pub probe: Option<Probe>,
}

/// A data source without arguments that supplies further facts.
#[derive(Debug, Clone)]
pub struct Probe {
    pub data_source: &'static str,
    /// Each fact with the attribute that holds it.
    pub facts: &'static [(&'static str, &'static str)],
}

/// One way to write a ProviderConfig's spec.
pub trait ConfigFormat: Send + Sync {
    /// The OpenAPI schema of the spec. `None` has it generated from the plugin's schema.
    fn spec_schema(&self) -> Option<Json>;

    /// The data sources that its probes may use.
    fn data_sources(&self) -> &'static [&'static str] {
        &[]
    }

    fn secret_refs(&self, request: &ConfigRequest<'_>) -> Result<Vec<SecretRef>, FieldError>;

    fn settings(
        &self,
        request: &ConfigRequest<'_>,
        secrets: &Secrets,
    ) -> Result<Settings, FieldError>;

    /// For a person at a terminal, with no ProviderConfig: the plugin finds their own credentials.
    fn own_settings(&self, _request: &ConfigRequest<'_>) -> Result<Settings, FieldError> {
        Ok(Settings::default())
    }
}
