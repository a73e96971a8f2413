//! What is known of where a configured plugin works, and where that knowledge comes from.

use std::collections::BTreeMap;

use jetbridge_value::Value;
use serde::{Deserialize, Serialize};

/// Values by name. Templates read them as `{provider.NAME}`.
pub type Facts = BTreeMap<String, String>;

/// The fact that tells one account, project or server from another.
pub const ACCOUNT: &str = "account";

/// The fact that names the region for which the plugin is configured.
pub const REGION: &str = "region";

/// The fact that names the user's own region, where that may differ from [`REGION`].
pub const DEFAULT_REGION: &str = "default_region";

/// Where a definition says that a fact comes from. Paths are dotted, and have no positions.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FactSource {
    /// An argument of the provider block.
    Argument(String),
    DataSource {
        name: String,
        attribute: String,
    },
}

/// A data source that is read without arguments, once for each plugin process, for further facts.
#[derive(Debug, Clone, PartialEq)]
pub struct Probe {
    /// A key of [`Provider::data_sources`](crate::Provider::data_sources).
    pub data_source: String,
    /// The attribute that holds each fact.
    pub attributes: BTreeMap<String, String>,
}

impl Probe {
    /// The facts in what the data source answered.
    pub fn facts_in(&self, answer: &Value) -> Facts {
        let fact = |(name, path): (&String, &String)| Some((name.clone(), text_at(answer, path)?));
        self.attributes.iter().filter_map(fact).collect()
    }
}

/// Of a list or set of blocks, the first element counts. Empty text counts as no value.
pub(crate) fn text_at(object: &Value, path: &str) -> Option<String> {
    let value = path
        .split('.')
        .fold(object, |value, name| value.elements().first().unwrap_or(value).get(name));
    value.to_text().filter(|text| !text.is_empty())
}
