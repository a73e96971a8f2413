//! Our own tags. They are added at creation or along with another update, and never cause one.

use jetbridge_value::Value;

use super::Pass;

pub const TOKEN: &str = "jetbridge-create-token";
const PROVIDER_CONFIG: &str = "crossplane-providerconfig";
/// The tags that no spec needs to mention.
pub const OWN: [&str; 4] = ["crossplane-kind", "crossplane-name", PROVIDER_CONFIG, TOKEN];

impl Pass<'_> {
    pub(super) fn with_own_tags(&self, config: Value, token: Option<&str>) -> Value {
        if !self.known.options.default_tags {
            return config;
        }
        let resource = &self.resource;
        let kind = format!("{}.{}", resource.kind(), resource.group()).to_lowercase();
        let values = [kind, resource.name().to_owned(), resource.config_ref().name];
        let authored = |key: &str| !resource.spec()["forProvider"]["tags"][key].is_null();
        let named = OWN.into_iter().zip(values.map(Value::from)).filter(|(key, _)| !authored(key));
        let config = self.with_tags(config, named.chain([(TOKEN, token.into())]));
        // The token must not be the one tag too many, and it is worth more than this one.
        let tags = self.kind.rules.lifecycle.tags.as_ref().map(|argument| config.get(argument));
        let is_over = tags.is_some_and(|tags| {
            !tags.get(TOKEN).is_null()
                && self.kind.rules.lifecycle.tag_limits.contains(&(tags.entries().count() - 1))
        });
        if is_over && !authored(PROVIDER_CONFIG) {
            self.without_tags(&config, &[PROVIDER_CONFIG])
        } else {
            config
        }
    }

    /// Our tags as the cloud has them, so that the plan sees no difference in them.
    pub(super) fn with_observed_tags(&self, config: Value, state: &Value) -> Value {
        let Some(argument) = &self.kind.rules.lifecycle.tags else { return config };
        let unset: Vec<&str> =
            OWN.into_iter().filter(|key| config.get(argument).get(key).is_null()).collect();
        self.with_tags(
            config,
            unset.into_iter().map(|key| (key, state.get(argument).get(key).clone())),
        )
    }

    pub(super) fn without_tags(&self, state: &Value, keys: &[&str]) -> Value {
        let mut state = state.clone();
        if let Some(argument) = &self.kind.rules.lifecycle.tags {
            let others =
                state.get(argument).entries().filter(|(key, _)| !keys.contains(&key.as_str()));
            state.insert(
                argument,
                Value::Map(others.map(|(key, value)| (key.clone(), value.clone())).collect()),
            );
        }
        state
    }

    fn with_tags<'k>(
        &self,
        mut config: Value,
        added: impl Iterator<Item = (&'k str, Value)>,
    ) -> Value {
        if let Some(argument) = &self.kind.rules.lifecycle.tags {
            let mut tags = config.get(argument).clone();
            added
                .filter(|(_, value)| !value.is_null())
                .for_each(|(key, value)| tags.insert(key, value));
            config.insert(argument, tags);
        }
        config
    }
}
