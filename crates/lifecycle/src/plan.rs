//! A plan as people see it: in manifest spelling, and without its secrets.

use jetbridge_model::{
    Form, Kind, Object,
    manifest::{Section, form_to_json},
};
use jetbridge_value::{Change, Path, Value, ValueError};
use serde::Serialize;
use serde_json::{Value as Json, json};

use crate::{
    excerpt::excerpts,
    record::Record,
    redact::{MASK, keyed_digest},
    status::shortened,
};

const MAX_CHANGES: usize = 40;
const MAX_VALUE: usize = 256;
const UNKNOWN: &str = "(known after apply)";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Action {
    Create,
    Update,
    Replace,
    Delete,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Plan {
    pub id: String,
    pub action: Action,
    /// What forces a replacement goes first, so that no bound ever hides it.
    pub changes: Vec<FieldChange>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct FieldChange {
    pub path: String,
    pub before: Shown,
    pub after: Shown,
    pub forces_replacement: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Shown {
    Value(Json),
    Sensitive,
    Unknown,
}

impl std::fmt::Display for Action {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Debug::fmt(self, f)
    }
}

impl std::fmt::Display for Shown {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Shown::Value(json) => json.fmt(f),
            Shown::Sensitive => f.write_str(MASK),
            Shown::Unknown => f.write_str(UNKNOWN),
        }
    }
}

impl Plan {
    /// The ID is keyed, and so reveals no secret value. A `waiver` names a safeguard that an approval
    /// would lift, so that no other approval does.
    pub(crate) fn new(
        kind: &Kind,
        record: &Record,
        key: &[u8],
        action: Action,
        changes: &[Change],
        forced: &[Path],
        waiver: &str,
    ) -> Result<Self, ValueError> {
        let Record { uid, external_name, plans_applied, offer, .. } = record;
        let mut parts = vec![format!("{uid} {external_name:?} {plans_applied} {action}{waiver}")];
        parts.extend(changes.iter().map(canonical));
        let parts: Vec<&[u8]> = parts.iter().map(String::as_bytes).collect();
        let id_after = |lapsed: u64| {
            let count = lapsed.to_string();
            let parts = parts.iter().copied().chain((lapsed > 0).then_some(count.as_bytes()));
            keyed_digest(key, &Vec::from_iter(parts)).map(|digest| digest[..16].to_owned())
        };
        let mut id = id_after(offer.lapsed)?;
        // A plan that takes the place of another makes that one lapse.
        if offer.plan.as_ref().is_some_and(|offered| *offered != id) {
            id = id_after(offer.lapsed + 1)?;
        }

        let describe = |change: &Change| {
            let form = kind.layout.form_at(&change.path).unwrap_or(&Form::Any);
            let shown = |value: &Value| match value.concrete() {
                Value::Null => Shown::Value(Json::Null),
                _ if change.sensitive => Shown::Sensitive,
                Value::Unknown(_) => Shown::Unknown,
                _ => Shown::Value(spelled(form, value)),
            };
            FieldChange {
                path: kind.spell(&change.path),
                before: shown(&change.before),
                after: shown(&change.after),
                forces_replacement: forced
                    .iter()
                    .any(|path| change.path.starts_with(path) || path.starts_with(&change.path)),
            }
        };
        let mut changes: Vec<FieldChange> = changes.iter().map(describe).collect();
        changes.sort_by_key(|change| !change.forces_replacement);
        Ok(Self { id, action, changes })
    }

    /// The status holds a bounded part of the plan.
    pub(crate) fn to_status(&self) -> Json {
        let row = |change: &FieldChange| {
            let [before, after] = match [&change.before, &change.after] {
                [Shown::Value(before), Shown::Value(after)] => excerpts(before, after, MAX_VALUE),
                both => both.map(|shown| shortened(&shown.to_string(), MAX_VALUE)),
            };
            let mut row = json!({"path": change.path, "before": before, "after": after});
            if change.forces_replacement {
                row["forcesReplacement"] = true.into();
            }
            row
        };
        let rows: Vec<Json> = self.changes.iter().take(MAX_CHANGES).map(row).collect();
        let mut plan = json!({"id": self.id, "action": self.action, "changes": rows});
        if self.changes.len() > MAX_CHANGES {
            plan["omitted"] = (self.changes.len() - MAX_CHANGES).into();
        }
        plan
    }
}

/// As a manifest would have it, with a mark for each part that is not known yet.
fn spelled(form: &Form, value: &Value) -> Json {
    let fields = |object: &Object, value: &Value| {
        let set = object
            .properties
            .iter()
            .filter(|property| !property.secret && !value.get(&property.name).is_null());
        set.map(|property| {
            (property.json.clone(), spelled(&property.form, value.get(&property.name)))
        })
        .collect()
    };
    let element = match form {
        Form::List(element) | Form::Set(element) | Form::Map(element) => element,
        _ => &Form::Any,
    };
    match (form, value.concrete()) {
        (_, Value::Unknown(_)) => UNKNOWN.into(),
        (Form::Object(object) | Form::Embedded { object, .. }, value @ Value::Map(_)) => {
            fields(object, value)
        }
        (Form::Embedded { .. }, value) => {
            value.elements().first().map(|only| spelled(form, only)).unwrap_or_default()
        }
        (_, Value::List(items) | Value::Set(items)) => {
            items.iter().map(|item| spelled(element, item)).collect()
        }
        (_, Value::Map(entries)) => {
            entries.iter().map(|(key, entry)| (key.clone(), spelled(element, entry))).collect()
        }
        (_, scalar) => form_to_json(form, scalar, Section::Status).unwrap_or_default(),
    }
}

/// A change in full, secrets included, as input to a digest.
fn canonical(change: &Change) -> String {
    let text = |value: &Value| form_to_json(&Form::Any, value, Section::Status).unwrap_or_default();
    json!([change.path.to_string(), text(&change.before), text(&change.after)]).to_string()
}
