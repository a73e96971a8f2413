//! The schemas that all Crossplane providers share.

use jetbridge_model::Scope;
use serde_json::{Map, Value as Json, json};

/// An object of required strings.
pub fn strings(names: &[&str]) -> Json {
    let properties: Map<_, _> =
        names.iter().map(|name| (name.to_string(), json!({"type": "string"}))).collect();
    json!({"type": "object", "properties": properties, "required": names})
}

fn policy() -> Json {
    json!({"type": "object", "properties": {
        "resolution": {"type": "string", "enum": ["Required", "Optional"], "default": "Required"},
        "resolve": {"type": "string", "enum": ["Always", "IfNotPresent"]},
    }})
}

fn with_policy(mut schema: Json, scope: Scope) -> Json {
    schema["properties"]["policy"] = policy();
    if scope == Scope::Namespaced {
        schema["properties"]["namespace"] = json!({"type": "string"});
    }
    schema
}

pub fn reference(scope: Scope) -> Json {
    with_policy(strings(&["name"]), scope)
}

pub fn selector(scope: Scope) -> Json {
    let selector = json!({"type": "object", "properties": {
        "matchControllerRef": {"type": "boolean"},
        "matchLabels": {"type": "object", "additionalProperties": {"type": "string"}},
    }});
    with_policy(selector, scope)
}

/// A namespaced object can only name Secrets of its own namespace.
pub fn secret(scope: Scope, names: &[&str]) -> Json {
    match scope {
        Scope::Cluster => strings(&[names, &["namespace"]].concat()),
        Scope::Namespaced => strings(names),
    }
}

pub fn provider_config_ref(scope: Scope) -> Json {
    match scope {
        Scope::Cluster => reference(scope),
        Scope::Namespaced => strings(&["kind", "name"]),
    }
}

pub fn conditions() -> Json {
    let mut condition = strings(&["lastTransitionTime", "reason", "status", "type"]);
    condition["properties"]["lastTransitionTime"]["format"] = "date-time".into();
    condition["properties"]["message"] = json!({"type": "string"});
    condition["properties"]["observedGeneration"] = integer();
    json!({
        "type": "array",
        "items": condition,
        "x-kubernetes-list-type": "map",
        "x-kubernetes-list-map-keys": ["type"],
    })
}

pub fn integer() -> Json {
    json!({"type": "integer", "format": "int64"})
}

pub fn described(mut schema: Json, description: &str) -> Json {
    schema["description"] = description.into();
    schema
}
