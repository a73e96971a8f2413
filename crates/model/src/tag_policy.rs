//! What a ProviderConfig says of the tags of all its resources.

use std::collections::BTreeMap;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct TagPolicy {
    pub defaults: BTreeMap<String, String>,
    pub ignored_keys: Vec<String>,
    pub ignored_prefixes: Vec<String>,
}
