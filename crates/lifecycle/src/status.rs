//! Conditions and their messages.

use jetbridge_model::Kind;
use jetbridge_value::Path;
use jiff::Timestamp;
use serde_json::Value as Json;

/// The condition that says how the object was come by, and whether it is ours to delete.
pub const OWNED: &str = "Owned";
const MAX_MESSAGE: usize = 4000;

/// Null if there is none of that type.
pub fn condition<'a>(status: &'a Json, kind: &str) -> &'a Json {
    let mut all = status["conditions"].as_array().into_iter().flatten();
    all.find(|condition| condition["type"] == kind).unwrap_or(&Json::Null)
}

/// Sets a condition from its `type`, `status`, `reason` and so on. Its time moves only with its status.
pub fn set_condition(status: &mut Json, mut condition: Json, now: Timestamp) {
    let mut conditions = status["conditions"].as_array().cloned().unwrap_or_default();
    let at = conditions.iter().position(|other| other["type"] == condition["type"]);
    let unchanged = at.map(|at| &conditions[at]).filter(|old| old["status"] == condition["status"]);
    condition["lastTransitionTime"] = unchanged.map_or_else(
        || whole_seconds(now).to_string().into(),
        |old| old["lastTransitionTime"].clone(),
    );
    if let Some(message) = condition["message"].as_str() {
        condition["message"] = shortened(message, MAX_MESSAGE).into();
    }
    match at {
        Some(at) => conditions[at] = condition,
        None => conditions.push(condition),
    }
    status["conditions"] = conditions.into();
}

pub fn whole_seconds(time: Timestamp) -> Timestamp {
    Timestamp::from_second(time.as_second()).unwrap_or(time)
}

pub fn shortened(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The changed fields, for a message.
pub fn field_list<'a>(kind: &Kind, paths: impl IntoIterator<Item = &'a Path>) -> String {
    listed(paths.into_iter().map(|path| kind.spell(path)).collect())
}

pub fn listed(mut fields: Vec<String>) -> String {
    fields.dedup();
    match fields.len().checked_sub(10) {
        Some(more @ 1..) => format!("{} and {more} more", fields[..10].join(", ")),
        _ => fields.join(", "),
    }
}
