//! Keeps the text that a state file marks as sensitive out of manifests.

use serde_json::{Value as Json, json};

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
