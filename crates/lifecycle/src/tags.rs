//! Our own tags. They are added at creation or along with another update, and never cause one.

use jetbridge_model::Kind;
use jetbridge_value::Value;

use crate::resource::Resource;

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

/// Adds our tags as the cloud has them, so that the plan sees no difference in them.
pub fn with_observed(kind: &Kind, config: Value, state: &Value) -> Value {
    let Some(argument) = &kind.rules.lifecycle.tags else { return config };
    let unset: Vec<&str> =
        OWN.into_iter().filter(|key| config.get(argument).get(key).is_null()).collect();
    with(config, argument, unset.into_iter().map(|key| (key, state.get(argument).get(key).clone())))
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
