//! What a reference takes from its target.

use jetbridge_model::{Form, Reference};
use serde_json::{Value as Json, json};

use crate::{plan::Action, record::Outline, resource::Resource};

/// What a reference takes from its target, or else what it waits for.
pub fn reference_value(reference: &Reference, target: &Resource) -> Result<Json, String> {
    let path = reference.value.as_deref();
    let value = value_of(target, path).map(|value| prefixed(value, reference.prefix.as_deref()));
    value.ok_or_else(|| {
        let wanted =
            path.map_or("an external name".to_owned(), |path| format!("status.atProvider.{path}"));
        format!("waiting for {} {} to have {wanted}", reference.to.kind, target.name())
    })
}

/// The same, from an object that no resource shows.
pub fn value_in_outline(
    object: &Outline,
    path: Option<&str>,
    prefix: Option<&str>,
) -> Option<Json> {
    let value = match path {
        None => object.external_name.as_deref().map(Json::from),
        Some(path) => under(&object.shown, path),
    };
    value.map(|value| prefixed(value, prefix))
}

/// All that a reference with this path learns of a target. No other change calls for a pass.
pub fn offer(target: &Resource, path: Option<&str>) -> Json {
    let labels = &target.metadata()["labels"];
    json!([target.uid(), labels, is_about_to_be_replaced(target), value_of(target, path)])
}

/// A plan without changes is only about the object that was replaced.
pub fn is_about_to_be_replaced(target: &Resource) -> bool {
    let plan = &target.status()["plan"];
    plan["action"] == json!(Action::Replace) && !plan["changes"][0].is_null()
}

fn value_of(target: &Resource, path: Option<&str>) -> Option<Json> {
    let Some(path) = path else { return target.external_name().map(Json::from) };
    under(&target.status()["atProvider"], path)
        .or_else(|| under(&target.spec()["forProvider"], path))
}

fn under(json: &Json, path: &str) -> Option<Json> {
    // An embedded list has no position, and a definition may leave a position out.
    let found =
        path.split('.').fold(json, |json, step| match (step.parse::<usize>(), json.is_array()) {
            (Ok(index), true) => &json[index],
            (Ok(_), false) => json,
            (Err(_), true) => &json[0][step],
            (Err(_), false) => &json[step],
        });
    (!found.is_null() && *found != "").then(|| found.clone())
}

fn prefixed(value: Json, prefix: Option<&str>) -> Json {
    match (prefix, value.as_str()) {
        (Some(prefix), Some(text)) => format!("{prefix}{text}").into(),
        _ => value,
    }
}

/// An external name is always text, even where the field wants a number, and the other way round.
pub fn fitted(value: Json, form: &Form) -> Json {
    match (form, &value) {
        (Form::List(element) | Form::Set(element), _) => fitted(value, element),
        (Form::String, Json::Number(number)) => number.to_string().into(),
        (Form::Number, Json::String(text)) => text.parse().map_or(value.clone(), Json::Number),
        _ => value,
    }
}
