use jetbridge_value::Value;
use serde_json::Value as Json;

use crate::{Form, Object};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Section {
    Spec,
    Status,
}

/// Turns a Terraform object into manifest JSON, without its secrets, nulls and unknowns.
pub fn to_json(object: &Object, value: &Value, section: Section) -> Json {
    let shown =
        object.properties.iter().filter(|p| !p.secret && (p.in_spec || section == Section::Status));
    Json::Object(
        shown
            .filter_map(|p| {
                Some((p.json.clone(), form_to_json(&p.form, value.get(&p.name), section)?))
            })
            .collect(),
    )
}

/// `None` where the manifest leaves the field out.
pub fn form_to_json(form: &Form, value: &Value, section: Section) -> Option<Json> {
    let element = match form {
        Form::List(element) | Form::Set(element) | Form::Map(element) => element,
        _ => &Form::Any,
    };
    // CRDs declare no element nullable; free-form JSON may hold anything.
    let member = |form: &Form, value: &Value| {
        form_to_json(form, value, section).or((*form == Form::Any).then_some(Json::Null))
    };
    Some(match (form, value.concrete()) {
        (_, Value::Null | Value::Unknown(_) | Value::Dynamic(_)) => return None,
        (_, Value::Bool(flag)) => Json::Bool(*flag),
        (_, Value::String(text)) => Json::String(text.clone()),
        // Kubernetes keeps 64-bit integers and floats. Stored state keeps the exact number.
        (_, Value::Number(number)) => match number.as_i64() {
            Some(integer) => integer.into(),
            None => serde_json::Number::from_f64(number.to_f64())?.into(),
        },
        (Form::Object(object), value) => to_json(object, value, section),
        (Form::Embedded { object, .. }, value) => {
            to_json(object, value.elements().first()?, section)
        }
        (Form::Tuple(forms), value) => forms
            .iter()
            .zip(value.elements())
            .map(|(form, item)| member(form, item).unwrap_or_default())
            .collect(),
        (_, Value::List(items) | Value::Set(items)) => {
            items.iter().filter_map(|item| member(element, item)).collect()
        }
        (_, Value::Map(entries)) => Json::Object(
            entries
                .iter()
                .filter_map(|(key, entry)| Some((key.clone(), member(element, entry)?)))
                .collect(),
        ),
    })
}
