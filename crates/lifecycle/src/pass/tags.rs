//! The `crossplane-*` tags. They are added at creation or along with another update, and never cause one.

use jetbridge_value::Value;

use super::Pass;

const OWN: [&str; 3] = ["crossplane-kind", "crossplane-name", "crossplane-providerconfig"];

impl Pass<'_> {
    pub(super) fn with_own_tags(&self, config: Value) -> Value {
        if !self.known.options.default_tags {
            return config;
        }
        let resource = &self.resource;
        let kind = format!("{}.{}", resource.kind(), resource.group()).to_lowercase();
        let values = [kind, resource.name().to_owned(), resource.config_ref().name];
        let authored = |key: &str| !resource.spec()["forProvider"]["tags"][key].is_null();
        self.with_tags(
            config,
            OWN.into_iter().zip(values.map(Value::from)).filter(|(key, _)| !authored(key)),
        )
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

    pub(super) fn without_own_tags(&self, state: &Value) -> Value {
        let mut state = state.clone();
        if let Some(argument) = &self.kind.rules.lifecycle.tags {
            let others =
                state.get(argument).entries().filter(|(key, _)| !OWN.contains(&key.as_str()));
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
