//! The ProviderConfig kinds.

use jetbridge_model::{Provider, Scope};
use serde_json::{Value as Json, json};

use super::{
    Crd, age_column, column,
    crossplane::{self, described, strings},
    openapi,
};
use crate::api::{Api, Section};

/// `spec` is the schema of a configuration format. Without one, the plugin's own is used.
pub fn provider_configs(provider: &Provider, spec: Option<&Json>) -> Vec<Crd> {
    let crd = |kind: &str, api: Scope, scope: Scope, (columns, schema)| Crd {
        group: provider.domain(api).to_owned(),
        version: Provider::CONFIG_VERSION.to_owned(),
        kind: kind.to_owned(),
        plural: format!("{}s", kind.to_lowercase()),
        scope,
        categories: vec!["crossplane".into(), "providerconfig".into(), provider.name.clone()],
        columns,
        schema,
    };
    let config = |scope| config(spec.cloned().unwrap_or_else(|| generic_spec(provider, scope)));
    let (cluster, namespaced) = (Scope::Cluster, Scope::Namespaced);
    vec![
        crd("ProviderConfig", cluster, cluster, config(cluster)),
        crd("ProviderConfigUsage", cluster, cluster, usage(cluster)),
        crd("ClusterProviderConfig", namespaced, cluster, config(cluster)),
        crd("ProviderConfig", namespaced, namespaced, config(namespaced)),
        crd("ProviderConfigUsage", namespaced, namespaced, usage(namespaced)),
    ]
}

fn config(mut spec: Json) -> (Vec<Json>, Json) {
    add_tag_policy(&mut spec["properties"]);
    let needs_spec = spec["required"].as_array().is_some_and(|names| !names.is_empty());
    let mut schema = json!({
        "description": "How the provider connects and authenticates.",
        "type": "object",
        "properties": {
            "spec": spec,
            "status": {"type": "object", "properties": {
                "conditions": crossplane::conditions(),
                "users": described(crossplane::integer(), "How many resources use it."),
            }},
        },
    });
    if needs_spec {
        schema["required"] = json!(["spec"]);
    }
    let mut secret = column("SECRET-NAME", "string", ".spec.credentials.secretRef.name");
    secret["priority"] = 1.into();
    (vec![age_column(), secret], schema)
}

fn add_tag_policy(properties: &mut Json) {
    let texts = json!({"type": "array", "items": {"type": "string"}});
    properties["defaultTags"] = json!({
        "description": "Tags or labels for each resource of a kind that has them. A resource's own tag wins.",
        "type": "object",
        "additionalProperties": {"type": "string"},
    });
    properties["ignoreTags"] = json!({
        "description": "Tags or labels that stay as the cloud has them, unless a resource sets them.",
        "type": "object",
        "properties": {"keys": texts, "keyPrefixes": texts},
    });
}

fn generic_spec(provider: &Provider, scope: Scope) -> Json {
    let layout = provider.config_layout();
    let configuration =
        openapi::object(&Api::of_layout(&layout).members(Section::ForProvider), scope);
    // As in other providers, a namespaced ProviderConfig may name a namespace, to no effect.
    let mut secret_ref = crossplane::secret(scope, &["key", "name"]);
    secret_ref["properties"]["namespace"] = json!({"type": "string"});
    json!({"type": "object", "properties": {
        "configuration": described(configuration, "The arguments of the plugin's provider block."),
        "credentials": {
            "description": "Where to find a JSON object of further arguments.",
            "type": "object",
            "required": ["source"],
            "properties": {
                "source": {
                    "type": "string",
                    "enum": ["None", "Secret", "Environment", "Filesystem", "InjectedIdentity"],
                },
                "secretRef": secret_ref,
                "env": strings(&["name"]),
                "fs": strings(&["path"]),
            },
        },
    }})
}

fn usage(scope: Scope) -> (Vec<Json>, Json) {
    let mut resource = strings(&["apiVersion", "kind", "name"]);
    resource["properties"]["uid"] = json!({"type": "string"});
    let columns = vec![
        age_column(),
        column("CONFIG-NAME", "string", ".providerConfigRef.name"),
        column("RESOURCE-KIND", "string", ".resourceRef.kind"),
        column("RESOURCE-NAME", "string", ".resourceRef.name"),
    ];
    let schema = json!({
        "description": "Records that a resource uses a ProviderConfig.",
        "type": "object",
        "required": ["providerConfigRef", "resourceRef"],
        "properties": {"providerConfigRef": crossplane::provider_config_ref(scope), "resourceRef": resource},
    });
    (columns, schema)
}
