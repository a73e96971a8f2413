//! What an object held, when it was created or adopted, in the fields that its spec leaves out.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    /// They go by path, and hold no secret.
    pub values: BTreeMap<String, FirstValue>,
    /// A digest of each list element as the spec had it when the object last matched.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub elements: BTreeMap<String, String>,
    /// All values date from the create or the adoption, so they may be written to the spec.
    pub is_first_hand: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct FirstValue {
    /// Terraform's JSON, as text so that numbers stay exact.
    pub json: String,
    #[serde(default, skip_serializing_if = "Role::is_seen")]
    pub role: Role,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Role {
    /// The plugin has asked for no change to it. It may be a default, or the cloud's own choice.
    #[default]
    Seen,
    /// It lasts only because we add it to the configuration.
    Kept,
    /// The same, and we have written it to the spec, which may have lost it since.
    Written,
}

impl Role {
    fn is_seen(&self) -> bool {
        *self == Self::Seen
    }
}
