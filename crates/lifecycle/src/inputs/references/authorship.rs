//! Who wrote a value that stands beside its reference: a controller, or the manifest's author.

use serde_json::Value as Json;

use super::field::ReferenceField;
use crate::{
    halt::Halt,
    resource::annotation,
    world::{Cluster, Writer},
};

/// These remove what a manifest no longer says, though they send no server-side apply.
const CLIENT_SIDE: [&str; 3] = ["kubectl-client-side-apply", "helm", "argocd-controller"];

/// Whether an entry of `managedFields` stands for a manifest that will be applied again.
pub fn is_applier(entry: &Json) -> bool {
    let manager = entry["manager"].as_str().unwrap_or_default();
    // Upjet's providers write resolved references by an apply.
    entry["operation"] == "Apply" && manager != Writer::RESOLVER_NAME
        || CLIENT_SIDE.contains(&manager)
}

fn is_controller(entry: &Json) -> bool {
    let mut names = Writer::CONTROLLERS.into_iter().chain([Writer::RESOLVER_NAME]);
    names.any(|name| entry["manager"] == name)
}

/// It asks for the resource's `managedFields` once.
#[derive(Default)]
pub struct Authorship(Option<Evidence>);

struct Evidence {
    managers: Vec<Json>,
    /// A client-side apply takes no share in a field whose value it leaves as it is.
    last_applied: Json,
}

impl Authorship {
    /// A value counts as the author's unless something shows that it is not. `was_resolved` is the
    /// record's word, which outlives a restore that gives all fields to the tool that made it.
    pub async fn is_authors(
        &mut self,
        cluster: &mut impl Cluster,
        field: &ReferenceField<'_>,
        value: &Json,
        was_resolved: bool,
    ) -> Result<bool, Halt> {
        let Evidence { managers, last_applied } = match &mut self.0 {
            Some(evidence) => evidence,
            unknown => {
                let applied =
                    field.resource.annotation(annotation::LAST_APPLIED).unwrap_or_default();
                let last_applied = serde_json::from_str(applied).unwrap_or_default();
                unknown.insert(Evidence { managers: cluster.field_owners().await?, last_applied })
            }
        };
        let applied = last_applied["spec"].pointer(&field.place());
        if applied
            .is_some_and(|it| it == value || it.as_array().is_some_and(|all| all.contains(value)))
        {
            return Ok(true);
        }
        let (spec, steps) = (field.resource.spec(), field.steps(&field.holder.property.json));
        let owners =
            managers.iter().filter(|entry| owns(&entry["fieldsV1"]["f:spec"], spec, &steps, value));
        let (controllers, others): (Vec<&Json>, Vec<&Json>) =
            owners.partition(|entry| is_controller(entry));
        Ok(match was_resolved {
            true => others.into_iter().any(is_applier),
            false => controllers.is_empty() || !others.is_empty(),
        })
    }
}

/// Whether a set of fields, which describes `json`, holds `value` at the end of `steps`.
fn owns(fields: &Json, json: &Json, steps: &[String], value: &Json) -> bool {
    let Some(members) = fields.as_object() else { return false };
    let Some((step, rest)) = steps.split_first() else {
        // Each element of a set has owners of its own.
        return members.is_empty() || members.contains_key(&format!("v:{value}"));
    };
    let Json::Array(items) = json else {
        return owns(&fields[format!("f:{step}")], &json[step], rest, value);
    };
    let Some(item) = step.parse().ok().and_then(|at: usize| items.get(at)) else { return false };
    let is_item = |member: &str| {
        let key = member.strip_prefix("k:").and_then(|key| serde_json::from_str(key).ok());
        matches!(key, Some(Json::Object(key)) if key.iter().all(|(name, is)| item[name] == *is))
    };
    // A list without keys is owned whole.
    members.is_empty()
        || members.iter().any(|(member, inner)| is_item(member) && owns(inner, item, rest, value))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn ownership_is_read_through_every_kind_of_list() {
        let spec = json!({"id": "a", "ids": ["a", "b"], "rules": [{"index": "7", "id": "a"}]});
        for (fields, path, expected) in [
            (json!({"f:id": {}}), "id", true),
            (json!({"f:idRef": {}}), "id", false),
            (json!({"f:ids": {}}), "ids", true),
            (json!({"f:ids": {".": {}, "v:\"a\"": {}}}), "ids", true),
            (json!({"f:ids": {".": {}, "v:\"b\"": {}}}), "ids", false),
            (json!({"f:rules": {}}), "rules/0/id", true),
            (json!({"f:rules": {"k:{\"index\":\"7\"}": {"f:id": {}}}}), "rules/0/id", true),
            (json!({"f:rules": {"k:{\"index\":\"7\"}": {"f:idRef": {}}}}), "rules/0/id", false),
            (json!({"f:rules": {"k:{\"index\":\"0\"}": {"f:id": {}}}}), "rules/0/id", false),
        ] {
            let steps: Vec<String> = path.split('/').map(Into::into).collect();
            assert_eq!(owns(&fields, &spec, &steps, &json!("a")), expected, "{fields}");
        }
    }
}
