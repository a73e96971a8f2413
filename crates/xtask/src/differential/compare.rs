//! Comparing values. None of it uses the lifecycle's code, which is what is being judged.

use std::collections::BTreeSet;

use jetbridge_model::{
    Form, Kind,
    manifest::{Section, form_to_json},
};
use jetbridge_value::{Type, Value};
use serde_json::{Value as Json, json};

/// The top-level arguments of `config` that `state` does not hold.
pub fn unheld(kind: &Kind, config: &Value, state: &Value) -> BTreeSet<String> {
    let fields = kind.block().fields.iter();
    fields
        .filter(|(name, field)| !holds(&field.implied_type(), config.get(name), state.get(name)))
        .map(|(name, _)| name.clone())
        .collect()
}

/// An object may have more attributes than are wanted. A collection may not have more elements.
fn holds(ty: &Type, wanted: &Value, found: &Value) -> bool {
    let (items, others) = (wanted.elements(), found.elements());
    match ty {
        _ if wanted.is_null() => true,
        Type::Object(types) => {
            types.iter().all(|(name, ty)| holds(ty, wanted.get(name), found.get(name)))
        }
        Type::List(ty) => {
            items.len() == others.len() && items.iter().zip(others).all(|(a, b)| holds(ty, a, b))
        }
        Type::Set(ty) => {
            items.len() == others.len()
                && items.iter().all(|item| others.iter().any(|other| holds(ty, item, other)))
        }
        _ => same(wanted, found),
    }
}

pub fn same(a: &Value, b: &Value) -> bool {
    alike(&show(a), &show(b))
}

/// Plugins do not keep null apart from zero, nor the layout of a JSON document.
pub fn alike(a: &Json, b: &Json) -> bool {
    let document = |text: &str| serde_json::from_str::<Json>(text).ok().filter(|d| !d.is_string());
    let is_zero = |json| {
        [json!(null), json!(false), json!(0), json!(""), json!([]), json!({})].contains(json)
    };
    match (a, b) {
        (Json::Object(x), Json::Object(y)) => {
            x.keys().chain(y.keys()).all(|key| alike(&a[key], &b[key]))
        }
        (Json::Array(x), Json::Array(y)) => {
            x.len() == y.len() && x.iter().zip(y).all(|(a, b)| alike(a, b))
        }
        (Json::String(x), Json::String(y)) => {
            x == y || document(x).is_some_and(|x| Some(x) == document(y))
        }
        _ => a == b || is_zero(a) && is_zero(b),
    }
}

/// Whether all that `part` says stands in `whole`.
pub fn within(part: &Json, whole: &Json) -> bool {
    match (part, whole) {
        (Json::Object(entries), Json::Object(_)) => {
            entries.iter().all(|(key, value)| within(value, &whole[key]))
        }
        (Json::Array(items), Json::Array(others)) => {
            items.len() == others.len() && items.iter().zip(others).all(|(a, b)| within(a, b))
        }
        _ => part == whole,
    }
}

pub fn show(value: &Value) -> Json {
    form_to_json(&Form::Any, value, Section::Status).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use jetbridge_value::json::decode;

    use super::*;

    #[test]
    fn a_cloud_may_add_attributes_but_no_elements_keys_or_other_values() {
        let rule = json!(["object", {"port": "number", "note": "string"}]);
        let ty =
            json!(["object", {"rules": ["set", rule], "tags": ["map", "string"], "on": "bool"}]);
        let ty: Type = serde_json::from_value(ty).unwrap();
        let value = |json: &Json| decode(&json.to_string(), &ty).unwrap();
        let wanted = json!({"rules": [{"port": 1}], "tags": {"a": "1"}, "on": false});
        for (argument, found, is_held) in [
            ("rules", json!([{"port": 1, "note": "x"}]), true),
            ("rules", json!([{"port": 1}, {"port": 2}]), false),
            ("rules", json!([{"port": 2}]), false),
            ("tags", json!({"a": "1", "b": "2"}), false),
            ("tags", json!({}), false),
            ("on", json!(null), true),
            ("on", json!(true), false),
        ] {
            let mut cloud = wanted.clone();
            cloud[argument] = found;
            assert_eq!(holds(&ty, &value(&wanted), &value(&cloud)), is_held, "{cloud}");
        }
    }
}
