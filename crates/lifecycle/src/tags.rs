//! The tags that no spec mentions: our own, and those of the ProviderConfig's policy.
//!
//! Our own are added at creation or along with another update, and never cause one.

use std::collections::BTreeSet;

use jetbridge_model::{FieldError, Kind, TagPolicy};
use jetbridge_value::Value;

use crate::{
    desired::Inputs,
    resource::Resource,
    tag_map::{TagMap, Tags},
};

pub const TOKEN: &str = "jetbridge-create-token";
const KIND: &str = "crossplane-kind";
const NAME: &str = "crossplane-name";
const PROVIDER_CONFIG: &str = "crossplane-providerconfig";
/// The tags that no spec needs to mention.
pub const OWN: [&str; 4] = [KIND, NAME, PROVIDER_CONFIG, TOKEN];

pub fn with_own(kind: &Kind, resource: &Resource, config: Value, token: Option<&str>) -> Value {
    let rules = &kind.rules.lifecycle;
    let Some(argument) = &rules.tags else { return config };
    let values = [qualified_kind(resource), resource.name().to_owned(), resource.config_ref().name];
    let field = kind.layout.property(argument).map_or("", |property| &property.json);
    let is_authored = |key: &str| !resource.spec()["forProvider"][field][key].is_null();
    let named = OWN.into_iter().zip(values.map(Value::from)).filter(|(key, _)| !is_authored(key));
    let config = with(config, argument, named.chain([(TOKEN, token.into())]));
    // The token must not be the one tag too many, and it is worth more than the ProviderConfig's.
    let tags = config.get(argument);
    let is_over =
        !tags.get(TOKEN).is_null() && rules.tag_limits.contains(&(tags.entries().count() - 1));
    if is_over && !is_authored(PROVIDER_CONFIG) {
        without(kind, &config, &[PROVIDER_CONFIG])
    } else {
        config
    }
}

/// Adds our tags to an update, but for those that are ignored, and only if they fit.
pub fn along_with(kind: &Kind, resource: &Resource, policy: &TagPolicy, config: &Value) -> Value {
    let mut tagged = with_own(kind, resource, config.clone(), None);
    let Some(map) = TagMap::of(kind, policy) else { return tagged };
    let (before, mut tags) = (map.read(config), map.read(&tagged));
    tags.retain(|key, _| !map.is_ignored(key));
    tags.extend(before.clone().into_iter().filter(|(key, _)| map.is_ignored(key)));
    let added = tags.len().saturating_sub(before.len());
    tagged.replace_at(&map.path, config.at(&map.path).clone());
    map.write(&mut tagged, tags);
    if map.exceeded(&tagged, added).is_some() { config.clone() } else { tagged }
}

fn qualified_kind(resource: &Resource) -> String {
    format!("{}.{}", resource.kind(), resource.group()).to_lowercase()
}

/// Whether an object bears the tags that we or upjet give it for this resource.
pub fn mark(kind: &Kind, resource: &Resource, state: &Value) -> bool {
    kind.rules.lifecycle.tags.as_ref().map(|argument| state.get(argument)).is_some_and(|tags| {
        tags.get(KIND).as_str() == Some(&qualified_kind(resource))
            && tags.get(NAME).as_str() == Some(resource.name())
    })
}

/// Has our own, the default and the ignored tags as the cloud has them, so that the plan sees no
/// difference in them. A key that the spec sets is none of these.
pub fn with_observed(kind: &Kind, inputs: &Inputs, mut config: Value, state: &Value) -> Value {
    if let Some(map) = TagMap::of(kind, &inputs.tags) {
        let is_covered = |key: &str| {
            (map.is_default(key) || map.is_ignored(key))
                && !map.is_set_in(&inputs.desired.initial, key)
        };
        let (mut tags, held) = (map.read(&config), map.read(state));
        if !map.is_computed() || !config.at(&map.path).is_null() {
            tags.retain(|key, _| !is_covered(key));
            tags.extend(held.into_iter().filter(|(key, _)| is_covered(key)));
            map.write(&mut config, tags);
        }
    }
    let Some(argument) = &kind.rules.lifecycle.tags else { return config };
    let unset: Vec<&str> =
        OWN.into_iter().filter(|key| config.get(argument).get(key).is_null()).collect();
    with(config, argument, unset.into_iter().map(|key| (key, state.get(argument).get(key).clone())))
}

/// All that the spec gives for a new object, with the default tags.
pub fn for_creation(kind: &Kind, inputs: &Inputs) -> Value {
    let mut config = inputs.desired.given(kind, &Value::Null);
    if let Some(map) = TagMap::of(kind, &inputs.tags) {
        let mut tags = map.read(&config);
        tags.extend(map.defaults(&config, &Tags::new()));
        map.write(&mut config, tags);
    }
    config
}

/// Fails if the defaults in a new object's `config` take it over its limit.
pub fn require_room(kind: &Kind, inputs: &Inputs, config: &Value) -> Result<(), FieldError> {
    let Some(map) = TagMap::of(kind, &inputs.tags) else { return Ok(()) };
    map.require_room(config, map.defaults(&inputs.desired.initial, &Tags::new()).len())
}

/// The keys that the object bears as defaults, present or past. A past one is still to be removed.
pub fn borne_defaults(kind: &Kind, inputs: &Inputs, state: &Value) -> BTreeSet<String> {
    let Some(map) = TagMap::of(kind, &inputs.tags) else { return BTreeSet::new() };
    let (spec, mut held) = (&inputs.desired.initial, map.read(state));
    let defaults = map.defaults(spec, &held);
    held.retain(|key, value| {
        defaults.get(key) == Some(value)
            || inputs.tags.borne.contains(key) && !map.is_set_in(spec, key)
    });
    held.into_keys().collect()
}

/// The state without our own, the default and the ignored tags.
pub fn foreign(kind: &Kind, policy: &TagPolicy, state: &Value) -> Value {
    let mut state = without(kind, state, &OWN);
    if let Some(map) = TagMap::of(kind, policy) {
        let mut tags = map.read(&state);
        tags.retain(|key, _| !map.is_default(key) && !map.is_ignored(key));
        map.write(&mut state, tags);
    }
    state
}

pub fn without(kind: &Kind, state: &Value, keys: &[&str]) -> Value {
    let mut state = state.clone();
    if let Some(argument) = &kind.rules.lifecycle.tags {
        let others = state.get(argument).entries().filter(|(key, _)| !keys.contains(&key.as_str()));
        let others = others.map(|(key, value)| (key.clone(), value.clone())).collect();
        state.insert(argument, Value::Map(others));
    }
    state
}

fn with<'k>(
    mut config: Value,
    argument: &str,
    added: impl Iterator<Item = (&'k str, Value)>,
) -> Value {
    let mut tags = config.get(argument).clone();
    added.filter(|(_, value)| !value.is_null()).for_each(|(key, value)| tags.insert(key, value));
    config.insert(argument, tags);
    config
}
