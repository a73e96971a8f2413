//! What all kinds of one provider share, and how a ProviderConfig becomes plugin settings.

use std::collections::BTreeMap;

use jetbridge_value::{Block, Capabilities, Value};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::{
    ErrorPhrases, FactSource, Facts, FieldError, FieldRules, ImportRules, Names, Object, Probe,
    RefusedTags, SecretRef, Secrets, TagSearch, facts::text_at,
};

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
    /// The short name, which is also a CRD category: `acme`.
    pub name: String,
    /// For example `acme.example.org`.
    pub cluster_domain: String,
    /// For example `acme.m.example.org`.
    pub namespaced_domain: String,
    /// The name of a compiled-in [`ConfigFormat`]. Without one, the plugin's own schema is the format.
    pub config_format: Option<String>,
    pub config: Block,
    pub config_rules: FieldRules,
    pub provider_meta: Option<Block>,
    pub capabilities: Capabilities,
    /// Only those that supply facts, or serve the tag search.
    pub data_sources: BTreeMap<String, Block>,
    /// The facts that the definition declares. Its account is also under [`ACCOUNT`](crate::ACCOUNT).
    pub facts: BTreeMap<String, FactSource>,
    pub errors: ErrorPhrases,
    pub import: ImportRules,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tag_search: Option<TagSearch>,
    pub refused_tags: RefusedTags,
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
    /// The facts that are known before the plugin starts.
    pub facts: Facts,
    /// These supply the other facts.
    pub probes: Vec<Probe>,
}

impl Settings {
    /// Adds the facts that a definition declares. Each replaces the format's fact of the same name.
    pub fn with_declared_facts(mut self, provider: &Provider) -> Self {
        for (fact, source) in &provider.facts {
            self.facts.remove(fact);
            for probe in &mut self.probes {
                probe.attributes.remove(fact);
            }
            match source {
                FactSource::Argument(path) => {
                    self.facts.extend(text_at(&self.config, path).map(|text| (fact.clone(), text)));
                }
                FactSource::DataSource { name, attribute } => self.probe(fact, name, attribute),
            }
        }
        self.probes.retain(|probe| !probe.attributes.is_empty());
        self
    }

    /// Takes `fact` from a data source, which is read once however many facts it supplies.
    pub fn probe(&mut self, fact: &str, data_source: &str, attribute: &str) {
        let entry = [(fact.to_owned(), attribute.to_owned())];
        match self.probes.iter_mut().find(|probe| probe.data_source == data_source) {
            Some(probe) => probe.attributes.extend(entry),
            None => self
                .probes
                .push(Probe { data_source: data_source.to_owned(), attributes: entry.into() }),
        }
    }
}

/// One way to write a ProviderConfig's spec.
pub trait ConfigFormat: Send + Sync {
    /// The OpenAPI schema of the spec. `None` has it generated from the plugin's schema.
    fn spec_schema(&self) -> Option<Json>;

    /// The facts that its settings may hold, and that templates may use.
    fn fact_names(&self) -> &'static [&'static str] {
        &[]
    }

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
