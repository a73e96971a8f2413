//! What applying a manifest would make of the resource in the cluster, worked out with no write.

use jetbridge_lifecycle::is_applier;
use serde_json::{Value as Json, json};

/// Fields that an earlier apply set go, unless the manifest sets them again. Those of controllers stay.
pub(super) fn applied(mut live: Json, manifest: &Json) -> Json {
    let spec = live["spec"].clone();
    let managers = live["metadata"]["managedFields"].take();
    let (authors, others): (Vec<&Json>, Vec<&Json>) =
        managers.as_array().into_iter().flatten().partition(|entry| is_applier(entry));
    let others: Vec<&Json> = others.iter().map(|entry| &entry["fieldsV1"]).collect();
    for author in authors {
        remove_owned(&mut live, &author["fieldsV1"], &others);
    }
    let metadata: Json = ["labels", "annotations"]
        .into_iter()
        .filter_map(|field| Some((field, manifest["metadata"].get(field)?.clone())))
        .collect();
    json_patch::merge(&mut live, &json!({"metadata": metadata, "spec": manifest["spec"]}));
    // The API server's defaults would come back.
    let is_default = |field: &str| match field {
        "managementPolicies" => spec[field] == json!(["*"]),
        "deletionPolicy" => spec[field] == "Delete",
        _ => spec[field]["name"] == "default" && spec[field]["kind"] != "ProviderConfig",
    };
    for field in ["managementPolicies", "deletionPolicy", "providerConfigRef"] {
        if live["spec"][field].is_null() && is_default(field) {
            live["spec"][field] = spec[field].clone();
        }
    }
    if live["spec"] != spec {
        live["metadata"]["generation"] =
            (live["metadata"]["generation"].as_i64().unwrap_or(0) + 1).into();
    }
    live
}

/// The entries of `managedFields` after that apply.
pub(super) fn managers(live: &Json, manifest: Option<&Json>) -> Vec<Json> {
    let mut all = live["metadata"]["managedFields"].as_array().cloned().unwrap_or_default();
    if let Some(manifest) = manifest {
        all.retain(|entry| !is_applier(entry));
        all.push(
            json!({"operation": "Apply", "fieldsV1": {"f:spec": fields_of(&manifest["spec"])}}),
        );
    }
    all
}

/// An element of a list of objects goes by its `index`, or else the list is owned whole.
fn fields_of(json: &Json) -> Json {
    let element = |item: &Json| match item.get("index") {
        Some(index) => Some((format!("k:{}", json!({"index": index})), fields_of(item))),
        None => (!item.is_object()).then(|| (format!("v:{item}"), json!({}))),
    };
    match json {
        Json::Object(fields) => {
            fields.iter().map(|(name, value)| (format!("f:{name}"), fields_of(value))).collect()
        }
        Json::Array(items) => items.iter().filter_map(element).collect(),
        _ => json!({}),
    }
}

/// `owned` and `others` are field sets in the form of `managedFields`. A list counts as one field.
fn remove_owned(object: &mut Json, owned: &Json, others: &[&Json]) {
    let Some(fields) = object.as_object_mut() else { return };
    for (key, inner) in owned.as_object().into_iter().flatten() {
        let Some(name) = key.strip_prefix("f:") else { continue };
        let Some(value) = fields.get_mut(name) else { continue };
        let others: Vec<&Json> = others.iter().filter_map(|other| other.get(key)).collect();
        let is_whole =
            !inner.as_object().is_some_and(|inner| inner.keys().any(|key| key.starts_with("f:")));
        remove_owned(value, inner, &others);
        if others.is_empty()
            && (is_whole || *value == json!({}))
            && !["metadata", "spec"].contains(&name)
        {
            fields.remove(name);
        }
    }
}
