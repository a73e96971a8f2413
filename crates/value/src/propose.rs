//! The proposed new state: the configuration, with the plugin's earlier choices carried over.

use crate::{Block, Field, Nested, Nesting, Shape, Value};

/// Merges `config`, in wire form, with `prior`. A null `prior` proposes a creation.
pub fn proposed_state(block: &Block, prior: &Value, config: &Value) -> Value {
    if !matches!(config, Value::Map(_)) {
        return config.clone();
    }
    let field = |(name, field): (&String, &Field)| {
        (name.clone(), propose_field(field, prior.get(name), config.get(name)))
    };
    Value::Map(block.fields.iter().map(field).collect())
}

fn propose_field(field: &Field, prior: &Value, config: &Value) -> Value {
    if field.write_only {
        return Value::Null;
    }
    if field.computed && config.is_null() {
        return if was_configured(field, prior) { Value::Null } else { prior.clone() };
    }
    let Some(nested) = field.nested() else { return config.clone() };
    let propose = |prior: &Value, config: &Value| proposed_state(&nested.block, prior, config);
    match (nested.nesting, config) {
        (Nesting::Single | Nesting::Group, _) => propose(prior, config),
        (_, Value::List(objects)) => {
            let priors = prior.elements().iter().chain(std::iter::repeat(&Value::Null));
            Value::List(priors.zip(objects).map(|(prior, config)| propose(prior, config)).collect())
        }
        (_, Value::Map(objects)) => Value::Map(
            objects
                .iter()
                .map(|(key, config)| (key.clone(), propose(prior.get(key), config)))
                .collect(),
        ),
        (_, Value::Set(objects)) => propose_set(nested, prior.elements(), objects),
        _ => config.clone(),
    }
}

/// An optional, computed object that holds a value which only a configuration can have set was
/// written by the author, so its absence now is a removal.
fn was_configured(field: &Field, prior: &Value) -> bool {
    let (true, Shape::Attributes(nested)) = (field.optional, &field.shape) else { return false };
    let mut found = false;
    for (_, object) in nested.objects(prior, &Default::default()) {
        nested.block.walk(object, &mut |_, inner, value| {
            found |= !inner.computed && !value.is_null();
            !found
        });
    }
    found
}

/// Set elements have no address. A prior element belongs to a configured one if proposing from the
/// two gives that prior element back. Elements that say most choose first, lest a vaguer one take
/// their only partner.
fn propose_set(nested: &Nested, priors: &[Value], configs: &[Value]) -> Value {
    let mut unclaimed: Vec<&Value> = priors.iter().collect();
    let mut configs: Vec<&Value> = configs.iter().collect();
    configs.sort_by_key(|config| config.entries().filter(|(_, value)| value.is_null()).count());
    Value::set(configs.into_iter().map(|config| {
        match unclaimed
            .iter()
            .position(|prior| proposed_state(&nested.block, prior, config) == **prior)
        {
            Some(at) => unclaimed.swap_remove(at).clone(),
            None => proposed_state(&nested.block, &Value::Null, config),
        }
    }))
}
