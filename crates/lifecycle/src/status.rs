//! Conditions and the plan, as a status shows them.

use jetbridge_model::{
    Form, Kind,
    manifest::{Section, form_to_json},
};
use jetbridge_value::{Change, Path, Value};
use jiff::Timestamp;
use serde_json::{Value as Json, json};

use crate::redact::MASK;

const MAX_MESSAGE: usize = 4000;
const MAX_CHANGES: usize = 40;
const MAX_VALUE: usize = 256;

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

pub fn plan(kind: &Kind, id: &str, action: &str, changes: &[Change], forced: &[Path]) -> Json {
    let forces = |change: &Change| {
        forced.iter().any(|path| change.path.starts_with(path) || path.starts_with(&change.path))
    };
    // What forces a replacement goes first, so that the bound never hides it.
    let (first, rest): (Vec<&Change>, Vec<&Change>) =
        changes.iter().partition(|change| forces(change));
    let row = |change: &Change| {
        let shown = |value: &Value| match value {
            _ if change.sensitive && !value.is_null() => MASK.to_owned(),
            _ if !value.is_wholly_known()
                && value.elements().is_empty()
                && value.entries().next().is_none() =>
            {
                "(known after apply)".to_owned()
            }
            _ => shortened(
                &form_to_json(&Form::Any, value, Section::Status).unwrap_or_default().to_string(),
                MAX_VALUE,
            ),
        };
        let mut row = json!({"path": kind.spell(&change.path), "before": shown(&change.before), "after": shown(&change.after)});
        if forces(change) {
            row["forcesReplacement"] = true.into();
        }
        row
    };
    let rows: Vec<Json> = first.into_iter().chain(rest).take(MAX_CHANGES).map(row).collect();
    let mut plan = json!({"id": id, "action": action, "changes": rows});
    if changes.len() > MAX_CHANGES {
        plan["omitted"] = (changes.len() - MAX_CHANGES).into();
    }
    plan
}

/// The changed fields, for a message.
pub fn field_list<'a>(kind: &Kind, paths: impl IntoIterator<Item = &'a Path>) -> String {
    let mut fields: Vec<String> = paths.into_iter().map(|path| kind.spell(path)).collect();
    fields.dedup();
    match fields.len().checked_sub(10) {
        Some(more @ 1..) => format!("{} and {more} more", fields[..10].join(", ")),
        _ => fields.join(", "),
    }
}

/// A change in full, secrets included, as input to a digest.
pub fn canonical(change: &Change) -> String {
    let text = |value: &Value| form_to_json(&Form::Any, value, Section::Status).unwrap_or_default();
    json!([change.path.to_string(), text(&change.before), text(&change.after)]).to_string()
}
