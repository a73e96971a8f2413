//! Which values of other resources a record's objects hold.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use super::{
    links::{Link, text},
    states::Record,
};

/// The stored states of a record's objects, to search for values.
pub struct Holdings(Vec<Json>);

impl Holdings {
    /// A deposed object counts too.
    pub fn of(record: &Record) -> Self {
        let stored = record.object.stored().into_iter().chain(record.replacement.deposed());
        Self(stored.filter_map(|stored| serde_json::from_str(&stored.state).ok()).collect())
    }

    pub fn have(&self, argument: &str, value: &str) -> bool {
        self.0.iter().any(|state| mentions(&state[argument], value))
    }
}

/// A cloud may answer with a longer name for the same thing, such as an ARN for an ID.
fn mentions(json: &Json, value: &str) -> bool {
    match json {
        Json::Array(items) => items.iter().any(|item| mentions(item, value)),
        Json::Object(fields) => fields.values().any(|field| mentions(field, value)),
        Json::String(held) => held
            .strip_suffix(value)
            .is_some_and(|before| before.is_empty() || before.ends_with(['/', ':'])),
        other => text(other) == value,
    }
}

impl Record {
    /// The marks of its targets, by which the store is to find it.
    pub fn targets(&self) -> BTreeSet<&str> {
        self.all_links().iter().map(|link| link.mark.as_str()).collect()
    }

    /// The object has the values that the spec has.
    pub(crate) fn settle_links(&mut self) {
        self.links
            .iter_mut()
            .flat_map(|links| &mut links.all)
            .for_each(|link| link.previous = None);
    }

    pub(crate) fn all_links(&self) -> &[Link] {
        self.links.as_ref().map_or(&[], |links| &links.all)
    }
}
