//! The CRD of a managed resource.

use jetbridge_model::{Kind, Provider, Scope};
use serde_json::{Value as Json, json};

use super::{
    Crd, age_column, column,
    crossplane::{self, described},
    openapi,
};
use crate::api::{Api, Member, Need, Section, Shape};

const CEL_KEYWORDS: [&str; 21] = [
    "as",
    "break",
    "const",
    "continue",
    "else",
    "false",
    "for",
    "function",
    "if",
    "import",
    "in",
    "let",
    "loop",
    "namespace",
    "null",
    "package",
    "return",
    "true",
    "var",
    "void",
    "while",
];

pub fn managed(provider: &Provider, kind: &Kind, scope: Scope) -> Crd {
    let (api, names) = (Api::of(kind), &kind.rules.names);
    let mut schema = json!({
        "type": "object",
        "description": crate::summary(kind),
        "required": ["spec"],
    });
    schema["properties"]["spec"] = spec(&api, scope);
    schema["properties"]["status"] = status(&api, scope);
    let condition = |name: &str| {
        column(
            &name.to_uppercase(),
            "string",
            &format!(".status.conditions[?(@.type=='{name}')].status"),
        )
    };
    let external_name =
        column("EXTERNAL-NAME", "string", r".metadata.annotations.crossplane\.io/external-name");
    Crd {
        group: provider.group(names, scope),
        version: names.version(scope).to_owned(),
        kind: names.kind.clone(),
        plural: names.plural.clone(),
        scope,
        categories: vec!["crossplane".into(), "managed".into(), provider.name.clone()],
        columns: vec![condition("Synced"), condition("Ready"), external_name, age_column()],
        schema,
    }
}

fn spec(api: &Api<'_>, scope: Scope) -> Json {
    let mut spec = json!({"type": "object", "required": ["forProvider"], "properties": {
        "managementPolicies": {
            "description": "What the controller may do with the external resource.",
            "type": "array",
            "items": {"type": "string", "enum": ["Observe", "Create", "Update", "Delete", "LateInitialize", "*"]},
            "default": ["*"],
        },
        "providerConfigRef": described(crossplane::provider_config_ref(scope), "The ProviderConfig to connect with."),
        "writeConnectionSecretToRef":
            described(crossplane::secret(scope, &["name"]), "The Secret that receives the connection details."),
    }});
    let properties = &mut spec["properties"];
    properties["providerConfigRef"]["default"] = match scope {
        Scope::Cluster => json!({"name": "default"}),
        Scope::Namespaced => json!({"kind": "ClusterProviderConfig", "name": "default"}),
    };
    if scope == Scope::Cluster {
        properties["deletionPolicy"] = json!({
            "description": "What becomes of the external resource when this object is deleted.",
            "type": "string",
            "enum": ["Orphan", "Delete"],
            "default": "Delete",
        });
    }
    let arguments = api.members(Section::ForProvider);
    properties["forProvider"] =
        described(openapi::object(&arguments, scope), "The arguments to keep in force.");
    properties["initProvider"] = described(
        openapi::object(&api.members(Section::InitProvider), scope),
        "Arguments for the creation only. Later changes to them, on either side, are ignored.",
    );
    let rules: Vec<Json> = arguments.iter().filter_map(required_rule).collect();
    if !rules.is_empty() {
        spec["x-kubernetes-validations"] = rules.into();
    }
    spec
}

/// `None` also where CEL cannot see the field; the plugin then asks for it.
fn required_rule(member: &Member<'_>) -> Option<Json> {
    let name = &*member.name;
    let visible = !matches!(member.shape.element(), Shape::Any)
        && name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric());
    if member.need != Need::ToWrite || !visible {
        return None;
    }
    let field = if CEL_KEYWORDS.contains(&name) { format!("__{name}__") } else { name.to_owned() };
    let mut rule = format!(
        "!('*' in self.managementPolicies || 'Create' in self.managementPolicies \
         || 'Update' in self.managementPolicies) || has(self.forProvider.{field})"
    );
    if !member.property.is_some_and(|property| property.secret) {
        rule += &format!(" || (has(self.initProvider) && has(self.initProvider.{field}))");
    }
    Some(
        json!({"rule": rule, "message": format!("spec.forProvider.{name} is a required parameter")}),
    )
}

fn status(api: &Api<'_>, scope: Scope) -> Json {
    let text = json!({"type": "string"});
    let mut status = json!({"type": "object", "properties": {
        "conditions": crossplane::conditions(),
        "lastHandledReconcileAt": text,
        "observedGeneration": crossplane::integer(),
        "plan": super::plan::schema(),
    }});
    status["properties"]["atProvider"] = described(
        openapi::object(&api.members(Section::AtProvider), scope),
        "The external resource as last observed.",
    );
    status
}
