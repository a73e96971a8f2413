//! A data source that finds objects of any type by a tag, for the types that the plugin cannot list.

use jetbridge_value::{Block, Nesting, Type, Value};
use serde::{Deserialize, Serialize};

use crate::import_rules::whole_match;

/// Paths are dotted, and have no positions.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TagSearch {
    /// A key of [`Provider::data_sources`](crate::Provider::data_sources).
    pub data_source: String,
    /// The arguments that take the tag's key and value, and the region.
    pub key: String,
    pub value: String,
    pub region: Option<String>,
    /// The attribute that names each object found.
    pub found: String,
    /// Regular expressions for such a name. The first group of each that matches may be the object's ID.
    pub ids: Vec<String>,
}

/// An object that a tag search has found.
#[derive(Debug, Clone, PartialEq)]
pub struct Tagged {
    pub name: String,
    /// What its ID may be, likeliest first.
    pub ids: Vec<String>,
}

impl TagSearch {
    /// The configuration of the data source, whose schema is `block`.
    pub fn arguments(&self, block: &Block, region: Option<&str>, key: &str, value: &str) -> Value {
        let mut given = vec![(self.key.as_str(), key), (self.value.as_str(), value)];
        given.extend(self.region.as_deref().zip(region));
        object(block, &given)
    }

    pub fn found_in(&self, answer: &Value) -> Vec<Tagged> {
        let mut values = vec![answer];
        for name in self.found.split('.') {
            values = values.into_iter().flat_map(|value| spread(value.get(name))).collect();
        }
        let patterns: Vec<_> = self.ids.iter().flat_map(|pattern| whole_match(pattern)).collect();
        let tagged = |name: &str| {
            let groups = patterns.iter().filter_map(|pattern| pattern.captures(name)?.get(1));
            let mut ids: Vec<String> = groups.map(|group| group.as_str().to_owned()).collect();
            ids.dedup();
            Tagged { name: name.to_owned(), ids }
        };
        values.into_iter().filter_map(Value::as_str).map(tagged).collect()
    }
}

fn spread(value: &Value) -> &[Value] {
    match value.concrete() {
        Value::List(_) | Value::Set(_) => value.elements(),
        _ => std::slice::from_ref(value),
    }
}

/// An object with each text at its path. A list or set on the way gets one element.
fn object(block: &Block, given: &[(&str, &str)]) -> Value {
    let mut built = Value::object([]);
    for (name, field) in &block.fields {
        let prefix = format!("{name}.");
        let inner =
            given.iter().filter_map(|(path, text)| Some((path.strip_prefix(&prefix)?, *text)));
        let inner: Vec<(&str, &str)> = inner.collect();
        let one = match (given.iter().find(|(path, _)| path == name), field.nested()) {
            (Some((_, text)), _) => Value::from(*text),
            (None, Some(nested)) if !inner.is_empty() && nested.nesting != Nesting::Map => {
                object(&nested.block, &inner)
            }
            _ => continue,
        };
        let value = match field.implied_type() {
            Type::List(_) => Value::List(vec![one]),
            Type::Set(_) => Value::set([one]),
            _ => one,
        };
        built.insert(name, value);
    }
    built
}
