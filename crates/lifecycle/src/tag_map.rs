//! The map in which a kind keeps its tags, and what a ProviderConfig's policy says of each key.

use std::collections::BTreeMap;

use jetbridge_model::{FieldError, Kind, TagPolicy};
use jetbridge_value::{Path, Value};

use crate::immaterial::field_at;

pub type Tags = BTreeMap<String, Value>;

pub struct TagMap<'a> {
    pub path: Path,
    kind: &'a Kind,
    policy: &'a TagPolicy,
}

impl<'a> TagMap<'a> {
    pub fn of(kind: &'a Kind, policy: &'a TagPolicy) -> Option<Self> {
        Some(Self { path: kind.tag_path()?, kind, policy })
    }

    pub fn read(&self, object: &Value) -> Tags {
        object.at(&self.path).entries().map(|(key, value)| (key.clone(), value.clone())).collect()
    }

    /// Leaves a null as it is if nothing changes, and adds no block that `object` lacks.
    pub fn write(&self, object: &mut Value, tags: Tags) {
        if tags != self.read(object) {
            object.replace_at(&self.path, Value::Map(tags));
        }
    }

    /// Whether the plugin keeps all tags when a configuration has none, and only then.
    pub fn is_computed(&self) -> bool {
        field_at(self.kind.block(), &self.path).is_some_and(|(_, field)| field.computed)
    }

    fn folded(&self, key: &str) -> String {
        if self.kind.rules.lifecycle.tag_keys_ignore_case { key.to_lowercase() } else { key.into() }
    }

    /// The one of `keys` that the cloud takes for `key`.
    pub fn find<'k>(
        &self,
        keys: impl IntoIterator<Item = &'k String>,
        key: &str,
    ) -> Option<&'k String> {
        let wanted = self.folded(key);
        keys.into_iter().find(|other| self.folded(other) == wanted)
    }

    /// Whether the author of this spec has set the key.
    pub fn is_set_in(&self, object: &Value, key: &str) -> bool {
        !self.policy.outranks_spec
            && self.find(object.at(&self.path).entries().map(|(key, _)| key), key).is_some()
    }

    /// Whether it is a default, or the object still bears it as one.
    pub fn is_default(&self, key: &str) -> bool {
        self.find(self.policy.defaults.keys(), key).is_some() || self.policy.borne.contains(key)
    }

    pub fn is_ignored(&self, key: &str) -> bool {
        let (mut prefixes, folded) = (self.policy.ignored_prefixes.iter(), self.folded(key));
        self.find(&self.policy.ignored_keys, key).is_some()
            || prefixes.any(|prefix| folded.starts_with(&self.folded(prefix)))
    }

    /// The defaults that `spec` does not override, each spelled as among `held` if it is there.
    pub fn defaults(&self, spec: &Value, held: &Tags) -> Tags {
        let mut tags = Tags::new();
        for (key, value) in &self.policy.defaults {
            if !self.is_set_in(spec, key) && self.find(tags.keys(), key).is_none() {
                tags.insert(
                    self.find(held.keys(), key).unwrap_or(key).clone(),
                    value.as_str().into(),
                );
            }
        }
        tags
    }

    /// The limit that `added` of the tags in `config` take it over. If the others alone are over
    /// it, the limit is for the cloud to judge.
    pub fn exceeded(&self, config: &Value, added: usize) -> Option<usize> {
        let limit = *self.kind.rules.lifecycle.tag_limits.iter().max()?;
        let count = config.at(&self.path).entries().count();
        (count > limit && count.saturating_sub(added) <= limit).then_some(limit)
    }

    pub fn require_room(&self, config: &Value, added: usize) -> Result<(), FieldError> {
        let Some(limit) = self.exceeded(config, added) else { return Ok(()) };
        let count = config.at(&self.path).entries().count();
        let problem = format!(
            "with the ProviderConfig's defaultTags the object would have {count} tags, and it takes {limit}; \
             remove some here or there"
        );
        Err(FieldError::new(self.kind.spell(&self.path), problem))
    }
}
