//! The schema of `status.plan`.

use serde_json::{Value as Json, json};

use super::crossplane;

pub fn schema() -> Json {
    let text = json!({"type": "string"});
    json!({
        "description": "A change that is planned and not yet made.",
        "type": "object",
        "properties": {
            "id": text,
            "action": text,
            "omitted": crossplane::integer(),
            "changes": {"type": "array", "items": {"type": "object", "properties": {
                "path": text,
                "before": text,
                "after": text,
                "forcesReplacement": {"type": "boolean"},
            }}},
            "dependants": {"type": "array", "items": {"type": "object", "properties": {
                "apiVersion": text,
                "kind": text,
                "namespace": text,
                "name": text,
                "path": text,
                "effect": text,
                "needsApproval": {"type": "boolean"},
                "message": text,
            }}},
            "dependantsNote": text,
            "omittedDependants": crossplane::integer(),
        },
    })
}
