//! Shapes as OpenAPI schemas.

use jetbridge_model::{Scope, timeouts::DURATION_PATTERN};
use serde_json::{Map, Value as Json, json};

use super::crossplane;
use crate::api::{Member, Merge, Need, Shape};

pub fn object(members: &[Member<'_>], scope: Scope) -> Json {
    let property = |member: &Member<'_>| {
        let mut schema = schema(&member.shape, scope);
        if !member.description.is_empty() {
            schema["description"] = member.description.as_ref().into();
        }
        (member.name.to_string(), schema)
    };
    let mut schema = json!({"type": "object"});
    schema["properties"] = members.iter().map(property).collect::<Map<_, _>>().into();
    let required = members.iter().filter(|member| member.need == Need::Always);
    let required: Vec<Json> = required.map(|member| member.name.as_ref().into()).collect();
    if !required.is_empty() {
        schema["required"] = required.into();
    }
    schema
}

fn schema(shape: &Shape<'_>, scope: Scope) -> Json {
    match shape {
        Shape::String => json!({"type": "string"}),
        Shape::Number => json!({"type": "number"}),
        Shape::Bool => json!({"type": "boolean"}),
        Shape::Duration => json!({"type": "string", "pattern": DURATION_PATTERN}),
        Shape::Any => json!({"x-kubernetes-preserve-unknown-fields": true}),
        Shape::Undescribed => {
            json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true})
        }
        Shape::List(element, merge) => {
            let mut list = match merge {
                Merge::Atomic => json!({"type": "array"}),
                Merge::Set => json!({"type": "array", "x-kubernetes-list-type": "set"}),
                Merge::ByIndex => json!({
                    "type": "array",
                    "x-kubernetes-list-type": "map",
                    "x-kubernetes-list-map-keys": ["index"],
                }),
            };
            list["items"] = schema(element, scope);
            list
        }
        Shape::Map(element) => {
            let mut map = json!({"type": "object"});
            if matches!(**element, Shape::String | Shape::Number | Shape::Bool) {
                map["x-kubernetes-map-type"] = "granular".into();
            }
            map["additionalProperties"] = schema(element, scope);
            map
        }
        Shape::Object(members) => object(members, scope),
        Shape::Index => json!({"type": "string", "default": "default"}),
        Shape::Reference => crossplane::reference(scope),
        Shape::Selector => crossplane::selector(scope),
        Shape::SecretKey => crossplane::secret(scope, &["key", "name"]),
        Shape::Secret => crossplane::secret(scope, &["name"]),
    }
}
