//! What applying a manifest would make of the resource in the cluster, worked out with no write.

use jetbridge_lifecycle::Writer;
use serde_json::{Value as Json, json};

/// These remove what a manifest no longer says, though they send no server-side apply.
const CLIENT_SIDE: [&str; 3] = ["kubectl-client-side-apply", "helm", "argocd-controller"];

/// Fields that an earlier apply set go, unless the manifest sets them again. Those of controllers stay.
pub(super) fn applied(mut live: Json, manifest: &Json) -> Json {
    let spec = live["spec"].clone();
    let managers = live["metadata"]["managedFields"].take();
    let is_author = |entry: &&Json| {
        let manager = entry["manager"].as_str().unwrap_or_default();
        // Upjet's providers write resolved references by an apply.
        entry["operation"] == "Apply" && manager != Writer::RESOLVER_NAME
            || CLIENT_SIDE.contains(&manager)
    };
    let (authors, others): (Vec<&Json>, Vec<&Json>) =
        managers.as_array().into_iter().flatten().partition(is_author);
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
