//! The resources whose values an object uses. Those resources read this to learn of their dependants.

use jetbridge_model::Names;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Links {
    /// With the next two, it leads from the record to its resource.
    pub kind: Names,
    pub namespace: Option<String>,
    pub name: String,
    pub all: Vec<Link>,
}

/// One value that one field has from one target.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Link {
    /// In manifest spelling.
    pub field: String,
    /// Terraform's name for the top-level argument that holds the field.
    pub argument: String,
    /// The target's [`mark`](crate::Resource::mark).
    pub mark: String,
    /// It names the target as a reference would.
    pub pointer: Json,
    /// With `prefix`, it says what the field takes, as in the definition's reference.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prefix: Option<String>,
    pub value: Json,
    /// The value before that, until the object has matched the spec with the new one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub previous: Option<Json>,
    pub source: Source,
    /// There is one while the target is about to be replaced, or has left the value behind.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub forecast: Option<Forecast>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// A pass with this record resolved the value.
    Resolved,
    /// The value was in the spec already.
    Found,
    /// The spec no longer gives it, and the object still has it.
    Former,
}

/// What a new value would mean for the object.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Forecast {
    Update,
    Replace,
    /// The plan passes over the field.
    Ignored,
    /// The author wrote the value, so there will be no new one.
    Authored,
}

/// An external name is text even where a field holds it as a number, so values are compared as text.
pub fn text(value: &Json) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
