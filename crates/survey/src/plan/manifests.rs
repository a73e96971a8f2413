//! Picks this provider's resources out of the documents, and checks what the API server would.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use anyhow::{Result, bail, ensure};
use jetbridge_lifecycle::Resource;
use jetbridge_model::{Kind, Scope, definition::suggestion};
use serde_json::{Value as Json, json};

use super::{overlay, request::Request};
use crate::{Document, Survey, access, documents};

const SPEC_FIELDS: [&str; 5] = [
    "forProvider",
    "initProvider",
    "managementPolicies",
    "providerConfigRef",
    "writeConnectionSecretToRef",
];
/// What an author may set. An apply ignores the rest, and the status.
const METADATA_FIELDS: [&str; 4] = ["name", "labels", "annotations", "ownerReferences"];

pub(super) struct Manifest {
    pub resource: Resource,
    /// The error says why it cannot be planned.
    pub kind: Result<Arc<Kind>, String>,
    /// False for a dependant that is only in the cluster.
    pub is_given: bool,
}

impl Manifest {
    /// What the resource in the cluster would be after an apply of the files.
    pub fn laid_over(&self, live: Json) -> Resource {
        match self.is_given {
            true => overlay::applied(live, self.resource.json()).into(),
            false => live.into(),
        }
    }
}

impl Survey {
    /// Whether `kind` looks like a misspelling of a kind in the bundle, and not like one left out on purpose.
    fn resembles_kind(&self, group: &str, kind: &str, scope: Scope) -> bool {
        let bundle = &self.setup.bundle;
        let mut in_group = bundle
            .entries()
            .iter()
            .filter(|entry| bundle.provider.group(&entry.names, scope) == group);
        in_group.any(|entry| {
            strsim::osa_distance(&entry.names.kind.to_lowercase(), &kind.to_lowercase()) <= 1
        })
    }

    /// Also counts the documents that are passed over, by kind.
    pub(super) fn sort_documents(
        &self,
        request: &Request<'_>,
    ) -> Result<(Vec<Manifest>, BTreeMap<String, usize>)> {
        let (provider, mut manifests, mut others) =
            (&self.setup.bundle.provider, Vec::new(), BTreeMap::new());
        let mut seen = HashMap::new();
        for Document { file, json } in request.documents {
            if access::is_secret(json) || access::config_kind(provider, json).is_some() {
                continue;
            }
            let (group, file) = (documents::group(json), documents::name_of(file));
            let is_in = |scope: &Scope| {
                format!(".{group}").ends_with(&format!(".{}", provider.domain(*scope)))
            };
            let kind_name = json["kind"].as_str().unwrap_or_default();
            let (kind, scope) = match (self.kind_of(json), Scope::ALL.into_iter().rfind(is_in)) {
                (Some((entry, scope)), _) => {
                    let kind = entry.kind()?;
                    (check(json, &kind, scope).map(|()| kind), scope)
                }
                (None, Some(scope))
                    if !json["spec"]["forProvider"].is_null()
                        && (!request.is_narrowed
                            || self.resembles_kind(group, kind_name, scope)) =>
                {
                    let known =
                        self.setup.bundle.entries().iter().map(|entry| entry.names.kind.as_str());
                    (
                        Err(format!(
                            "{group} has no kind {kind_name}{}",
                            suggestion(kind_name, known)
                        )),
                        scope,
                    )
                }
                (None, _) => {
                    *others.entry(kind_name.to_owned()).or_default() += 1;
                    continue;
                }
            };
            let resource = as_created(json, scope, request.namespace);
            ensure!(
                !resource.name().is_empty(),
                "{file}: a {kind_name} has no metadata.name; give it one"
            );
            if let Some(first) = seen.insert(resource.uid().to_owned(), file.clone()) {
                bail!("{kind_name} {} is in both {first} and {file}; keep one", resource.name());
            }
            manifests.push(Manifest {
                resource,
                kind: kind.map_err(|problem| format!("{problem} (in {file})")),
                is_given: true,
            });
        }
        ensure!(
            !request.documents.is_empty(),
            "the files hold no manifest; check -f, and pass -R to look in subfolders"
        );
        Ok((manifests, others))
    }
}

fn check(json: &Json, kind: &Kind, scope: Scope) -> Result<(), String> {
    let served = format!("{}/{}", documents::group(json), kind.rules.names.version(scope));
    if json["apiVersion"] != served {
        return Err(format!("apiVersion: only {served} is served; use that"));
    }
    if !json["spec"]["forProvider"].is_object() {
        return Err("spec.forProvider: is required, and must be an object".into());
    }
    let known =
        SPEC_FIELDS.into_iter().chain((scope == Scope::Cluster).then_some("deletionPolicy"));
    let mut given = json["spec"].as_object().into_iter().flat_map(|spec| spec.keys());
    if let Some(name) = given.find(|name| !known.clone().any(|field| field == *name)) {
        return Err(format!("spec.{name}: is not a field of this kind{}", suggestion(name, known)));
    }
    // The lifecycle would take a value of another type for none, and so for the lenient default.
    let is_texts = |json: &Json| {
        json.as_object()
            .is_some_and(|all| all.values().all(|value| value.is_string() || value.is_null()))
    };
    let is_deletion_policy = |json: &Json| json == "Orphan" || json == "Delete";
    let is_policies =
        |json: &Json| json.as_array().is_some_and(|all| all.iter().all(Json::is_string));
    type Rule<'a> = (&'a str, &'a dyn Fn(&Json) -> bool, &'a str);
    let rules: [Rule<'_>; 6] = [
        ("/metadata/annotations", &is_texts, "a map of strings; quote its values"),
        ("/metadata/labels", &is_texts, "a map of strings; quote its values"),
        ("/spec/providerConfigRef", &is_texts, "an object with a name"),
        ("/spec/initProvider", &Json::is_object, "an object"),
        ("/spec/deletionPolicy", &is_deletion_policy, "Orphan or Delete"),
        ("/spec/managementPolicies", &is_policies, "a list of strings"),
    ];
    for (pointer, fits, expected) in rules {
        if json.pointer(pointer).is_some_and(|value| !value.is_null() && !fits(value)) {
            return Err(format!("{}: must be {expected}", pointer[1..].replace('/', ".")));
        }
    }
    check_required(kind, &json["spec"])
}

/// Checks required arguments as the CRD does. The lifecycle would take a missing argument from the object.
pub(crate) fn check_required(kind: &Kind, spec: &Json) -> Result<(), String> {
    let is_write = |policy: &Json| ["*", "Create", "Update"].iter().any(|write| policy == write);
    let writes =
        spec["managementPolicies"].as_array().is_none_or(|policies| policies.iter().any(is_write));
    let region = kind.rules.lifecycle.region.as_ref().map(|region| &region.argument);
    let required = kind.layout.properties.iter().filter(|property| {
        property.in_spec
            && property.reference.is_none()
            && (property.required || region == Some(&property.name))
    });
    let mut names = required
        .filter(|property| writes || property.identifier)
        .map(|property| property.spec_name());
    let missing = names
        .find(|name| spec["forProvider"][name].is_null() && spec["initProvider"][name].is_null());
    missing.map_or(Ok(()), |name| Err(format!("spec.forProvider.{name}: is required; set it")))
}

fn as_created(json: &Json, scope: Scope, default_namespace: &str) -> Resource {
    let given = &json["metadata"];
    let mut metadata: Json = METADATA_FIELDS
        .iter()
        .filter_map(|field| {
            Some((*field, given.get(field).filter(|value| !value.is_null())?.clone()))
        })
        .collect();
    if scope == Scope::Namespaced {
        metadata["namespace"] = given["namespace"].as_str().unwrap_or(default_namespace).into();
    }
    metadata["uid"] =
        json!([documents::group(json), json["kind"], metadata.get("namespace"), given["name"]])
            .to_string()
            .into();
    json!({"apiVersion": json["apiVersion"], "kind": json["kind"], "metadata": metadata, "spec": json["spec"]}).into()
}
