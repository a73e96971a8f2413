//! CustomResourceDefinitions.

mod config;
mod crossplane;
mod openapi;
mod plan;
mod resource;

pub use config::provider_configs;
use jetbridge_model::Scope;
pub use resource::managed;
use serde_json::{Value as Json, json};

/// A CRD with one version.
pub struct Crd {
    pub group: String,
    pub version: String,
    pub kind: String,
    pub plural: String,
    pub scope: Scope,
    categories: Vec<String>,
    columns: Vec<Json>,
    /// The schema of the whole object, but for `apiVersion`, `kind` and `metadata`.
    schema: Json,
}

impl Crd {
    pub fn name(&self) -> String {
        format!("{}.{}", self.plural, self.group)
    }

    pub fn into_json(mut self) -> Json {
        let name = self.name();
        for (name, ty) in [("apiVersion", "string"), ("kind", "string"), ("metadata", "object")] {
            self.schema["properties"][name] = json!({"type": ty});
        }
        let mut version = json!({
            "name": self.version,
            "served": true,
            "storage": true,
            "additionalPrinterColumns": self.columns,
        });
        if self.schema["properties"].get("status").is_some() {
            version["subresources"] = json!({"status": {}});
        }
        // Assigned, because `json!` would copy the whole schema.
        version["schema"]["openAPIV3Schema"] = self.schema;
        let mut crd = json!({
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": name},
            "spec": {
                "group": self.group,
                "names": {
                    "categories": self.categories,
                    "kind": self.kind,
                    "listKind": format!("{}List", self.kind),
                    "plural": self.plural,
                    "singular": self.kind.to_lowercase(),
                },
                "scope": if self.scope == Scope::Cluster { "Cluster" } else { "Namespaced" },
            },
        });
        crd["spec"]["versions"] = Json::Array(vec![version]);
        crd
    }
}

fn column(name: &str, ty: &str, path: &str) -> Json {
    json!({"name": name, "type": ty, "jsonPath": path})
}

fn age_column() -> Json {
    column("AGE", "date", ".metadata.creationTimestamp")
}
