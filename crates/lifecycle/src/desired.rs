//! What the inputs of a pass come to.

use jetbridge_model::{Facts, Kind, Property, TagPolicy, timeouts::TIMEOUTS};
use jetbridge_value::Value;

use crate::{policy::Policies, write_only::WriteOnly};

pub const FOR_PROVIDER: &str = "spec.forProvider";
pub const INIT_PROVIDER: &str = "spec.initProvider";

/// The result of the first stage.
pub struct Inputs {
    pub policies: Policies,
    pub desired: Desired,
    /// What is known of where the plugin works.
    pub facts: Facts,
    pub tags: TagPolicy,
}

/// The spec as a Terraform configuration. Whatever it leaves out is null, blocks included.
pub struct Desired {
    /// `forProvider` and the external name.
    pub enforced: Value,
    /// The same, laid over `initProvider`.
    pub initial: Value,
    pub write_only: WriteOnly,
}

impl Desired {
    /// Whether the spec says more than where the object is, and all that a create requires.
    pub fn is_whole(&self, kind: &Kind) -> bool {
        let is_set = |property: &Property| !self.initial.get(&property.name).is_null();
        let arguments = kind.layout.properties.iter().filter(|property| property.in_spec);
        arguments.clone().all(|property| is_set(property) || !property.required)
            && arguments.clone().any(|property| is_set(property) && !property.identifier)
    }

    /// All that the spec gives, for an object in this state.
    pub fn given(&self, kind: &Kind, state: &Value) -> Value {
        self.write_only.with_versions(kind, &self.initial, state)
    }

    /// What an object in this state is to be changed to.
    pub fn for_existing(&self, kind: &Kind, state: &Value) -> Value {
        let config = settled(&self.enforced, &self.initial, &kind.block().arguments_of(state));
        self.write_only.with_versions(kind, &with_required(kind, config, state), state)
    }

    /// Takes the arguments that steer a delete from the spec, or else from `defaults`. Its timeouts steer it too.
    pub fn lay_deletion_arguments(&self, kind: &Kind, state: &mut Value, defaults: &Value) {
        let names = kind.rules.lifecycle.deletion_arguments.iter();
        for name in names.filter(|name| kind.block().fields.contains_key(*name)) {
            let given = self.initial.get(name);
            state.insert(name, if given.is_null() { defaults.get(name) } else { given }.clone());
        }
        *state = kind.with_timeouts(std::mem::take(state), self.initial.get(TIMEOUTS));
    }
}

/// Gives required arguments that the spec lacks their observed values.
pub fn with_required(kind: &Kind, mut config: Value, state: &Value) -> Value {
    let is_name = |name: &String| kind.rules.external_name.argument.as_ref() == Some(name);
    let arguments = kind.block().arguments_of(state);
    for (name, field) in &kind.block().fields {
        if (field.required || is_name(name)) && config.get(name).is_null() {
            config.insert(name, arguments.get(name).clone());
        }
    }
    config
}

/// What only `initProvider` sets stays as it is observed.
fn settled(enforced: &Value, initial: &Value, observed: &Value) -> Value {
    match (enforced, initial) {
        _ if enforced == initial => initial.clone(),
        (Value::Null, _) => observed.clone(),
        (Value::Map(own), Value::Map(all)) => {
            let entry = |(key, initial): (&String, &Value)| {
                let value = settled(enforced.get(key), initial, observed.get(key));
                (own.contains_key(key) || !value.is_null()).then(|| (key.clone(), value))
            };
            Value::Map(all.iter().filter_map(entry).collect())
        }
        (Value::List(own), Value::List(all)) => {
            let observed = observed.elements().iter().chain(std::iter::repeat(&Value::Null));
            Value::List(
                own.iter()
                    .zip(all)
                    .zip(observed)
                    .map(|((own, all), observed)| settled(own, all, observed))
                    .collect(),
            )
        }
        _ => initial.clone(),
    }
}
