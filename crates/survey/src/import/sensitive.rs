//! Keeps secrets out of manifests: those of the kind, and the text that a state file marks as sensitive.

use jetbridge_model::{
    Kind,
    manifest::{Section, secret_values, to_json},
};
use jetbridge_value::Value;
use serde_json::{Value as Json, json};

/// The `forProvider` of these arguments, and the fields that it lacks because they are secret or hidden.
pub fn spec_without_secrets(kind: &Kind, arguments: &Value) -> (Json, Vec<String>) {
    let secrets = secret_values(kind.block(), arguments);
    let mut left_out: Vec<String> = secrets.iter().map(|(path, ..)| kind.spell(path)).collect();
    left_out.dedup();
    (to_json(&kind.layout, &kind.block().without_secrets(arguments), Section::Spec), left_out)
}

/// Whether any string in `json` is one of `texts`.
pub fn holds_any(json: &Json, texts: &[String]) -> bool {
    match json {
        Json::String(text) => texts.contains(text),
        Json::Array(items) => items.iter().any(|item| holds_any(item, texts)),
        Json::Object(fields) => fields.values().any(|field| holds_any(field, texts)),
        _ => false,
    }
}

/// Removes the fields that hold any of `texts`, and names them.
pub fn remove_holders(json: &mut Json, texts: &[String], at: &str, removed: &mut Vec<String>) {
    match json {
        Json::Object(fields) => fields.retain(|name, field| {
            let at = format!("{at}.{name}");
            let was_empty = *field == json!({});
            remove_holders(field, texts, &at, removed);
            let goes = holds_any(field, texts);
            removed.extend(goes.then_some(at));
            !goes && (was_empty || *field != json!({}))
        }),
        Json::Array(items) => items.iter_mut().enumerate().for_each(|(index, item)| {
            remove_holders(item, texts, &format!("{at}[{index}]"), removed)
        }),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use jetbridge_model::Rules;

    use super::*;

    #[test]
    fn neither_a_secret_nor_a_hidden_argument_is_written() {
        let plain = json!({"shape": {"typed": "string"}, "optional": true});
        let secret = json!({"shape": {"typed": "string"}, "optional": true, "sensitive": true});
        let fields = json!({"size": plain, "auth_key": plain, "password": secret});
        let schema = serde_json::from_value(json!({"version": 0, "block": {"fields": fields}}));
        let mut rules = Rules::default();
        rules.fields.hidden.insert("auth_key".into());
        let kind = Kind::new("thing", schema.unwrap(), rules);
        let arguments = json!({"size": "big", "auth_key": "k", "password": "p"}).to_string();
        let arguments = jetbridge_value::json::decode(&arguments, &kind.state_type).unwrap();

        let (spec, left_out) = spec_without_secrets(&kind, &arguments);
        assert_eq!(spec, json!({"size": "big"}));
        assert_eq!(left_out, ["spec.forProvider.authKey", "spec.forProvider.passwordSecretRef"]);
    }
}
