//! The keys of a connection Secret.

use std::collections::BTreeMap;

use jetbridge_model::{Facts, Kind, manifest};
use jetbridge_value::{Path, Value};

/// Empty values are left out, so that nothing published earlier is ever blanked.
pub fn details(
    kind: &Kind,
    state: &Value,
    facts: &Facts,
    external_name: Option<&str>,
) -> BTreeMap<String, Vec<u8>> {
    let attributes = manifest::secret_values(kind.block(), state)
        .into_iter()
        .map(|(field, rest, text)| (key(&field, &rest), text));
    let value_of = Kind::placeholders(state, facts, external_name);
    let extra = kind
        .rules
        .connection
        .iter()
        .filter_map(|(key, template)| Some((key.clone(), template.render(&value_of).ok()?)));
    attributes
        .chain(extra)
        .filter(|(_, text)| !text.is_empty())
        .map(|(key, text)| (key, text.into_bytes()))
        .collect()
}

/// upjet's key for a secret attribute, or for the member `rest` of a secret list or map.
pub fn key(field: &Path, rest: &Path) -> String {
    let field = field.to_string();
    let key = match rest.is_empty() {
        true => format!("attribute.{field}"),
        false => format!("attribute.{}.{rest}", field.strip_suffix('s').unwrap_or(&field)),
    };
    key.replace(|c: char| !c.is_ascii_alphanumeric() && !"-._".contains(c), "_")
}
