//! Objects from a Terraform or OpenTofu state file, or from `show -json`.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Context, Result, anyhow, bail};
use base64::{Engine, prelude::BASE64_STANDARD};
use serde::Deserialize;
use serde_json::{Value as Json, value::RawValue};

use crate::documents;

const EXPORT: &str = "give the output of `tofu show -json` or `terraform show -json`";

/// Holds secrets, so it has no `Debug`.
pub struct StateFile(pub(super) Vec<StoredObject>);

pub(super) struct StoredObject {
    pub address: String,
    pub type_name: String,
    /// Why it is not to be imported, whatever its provider.
    pub excluded: Option<&'static str>,
    pub schema_version: i64,
    /// The JSON is kept as text, so that numbers stay exact.
    pub attributes: String,
    pub private: Vec<u8>,
    /// Has the shape of the attributes, with `true` at all that is sensitive.
    pub marks: Json,
}

#[derive(Deserialize)]
struct State {
    resources: Vec<StateResource>,
}

#[derive(Deserialize)]
struct StateResource {
    module: Option<String>,
    mode: String,
    #[serde(rename = "type")]
    type_name: String,
    name: String,
    #[serde(default)]
    instances: Vec<StateInstance>,
}

#[derive(Deserialize)]
struct StateInstance {
    index_key: Option<Json>,
    deposed: Option<String>,
    #[serde(default)]
    schema_version: i64,
    attributes: Option<Box<RawValue>>,
    #[serde(default)]
    sensitive_attributes: Json,
    private: Option<String>,
}

/// What `show -json` prints for a state, or for a plan, which holds the state that it starts from.
#[derive(Deserialize)]
struct Shown {
    values: Option<BTreeMap<String, Box<RawValue>>>,
    prior_state: Option<Box<Shown>>,
}

#[derive(Deserialize)]
struct ShownModule {
    #[serde(default)]
    resources: Vec<ShownResource>,
    #[serde(default)]
    child_modules: Vec<ShownModule>,
}

#[derive(Deserialize)]
struct ShownResource {
    address: String,
    mode: String,
    #[serde(rename = "type")]
    type_name: String,
    deposed_key: Option<String>,
    #[serde(default)]
    schema_version: i64,
    values: Option<Box<RawValue>>,
    #[serde(default)]
    sensitive_values: Json,
}

impl StateFile {
    pub fn read(file: &Path) -> Result<Self> {
        let text = documents::text_of(file)?;
        Self::parse(&text)
            .with_context(|| format!("cannot use the state in {}", documents::name_of(file)))
    }

    // serde's own messages could quote the state.
    fn parse(text: &str) -> Result<Self> {
        let top: Json = serde_json::from_str(text).map_err(|error| match error.line() {
            _ if text.trim().is_empty() => {
                anyhow!("it is empty; for a remote backend, save the output of `state pull`")
            }
            line if error.is_eof() => {
                anyhow!("it is truncated: the JSON breaks off at line {line}; fetch it again")
            }
            line => anyhow!("it is not JSON (line {line}); {EXPORT}"),
        })?;
        let has = |field: &str| top.get(field).is_some();
        let parsed = match top["version"].as_u64() {
            _ if has("encrypted_data") || has("encryption_version") || has("sops") => {
                bail!("it is encrypted; {EXPORT}, which decrypts it")
            }
            _ if has("backend") => {
                bail!("it only points to a backend; save the output of `state pull`")
            }
            Some(4) => serde_json::from_str(text).map(from_state),
            Some(old @ ..4) => bail!(
                "it is too old: state version {old} is from before Terraform 0.12; refresh it with a newer release first"
            ),
            Some(new) => {
                bail!("it has state version {new}, and this release reads version 4; {EXPORT}")
            }
            None if has("format_version") && !has("provider_schemas") => {
                serde_json::from_str(text).and_then(from_shown)
            }
            None => bail!("it is JSON, but no state; {EXPORT}"),
        };
        parsed
            .map(Self)
            .map_err(|error| anyhow!("it is damaged: unexpected content at line {}", error.line()))
    }
}

fn exclusion(mode: &str, is_deposed: bool) -> Option<&'static str> {
    (mode != "managed").then_some("data sources").or(is_deposed.then_some("deposed objects"))
}

fn from_state(state: State) -> Vec<StoredObject> {
    let mut objects = Vec::new();
    for StateResource { module, mode, type_name, name, instances } in state.resources {
        let module = module.map(|module| module + ".").unwrap_or_default();
        let data = if mode == "data" { "data." } else { "" };
        for instance in instances {
            let key = instance.index_key.map(|key| format!("[{key}]")).unwrap_or_default();
            let attributes =
                instance.attributes.map_or_else(String::new, |raw| raw.get().to_owned());
            let mut marks = Json::Null;
            for path in instance.sensitive_attributes.as_array().into_iter().flatten() {
                mark(&mut marks, path.as_array().map_or(&[], Vec::as_slice));
            }
            objects.push(StoredObject {
                address: format!("{module}{data}{type_name}.{name}{key}"),
                type_name: type_name.clone(),
                excluded: exclusion(&mode, instance.deposed.is_some()),
                schema_version: instance.schema_version,
                attributes,
                private: instance
                    .private
                    .and_then(|text| BASE64_STANDARD.decode(text).ok())
                    .unwrap_or_default(),
                marks,
            });
        }
    }
    objects
}

fn mark(marks: &mut Json, path: &[Json]) {
    let Some((step, rest)) = path.split_first() else { return *marks = true.into() };
    match (step["value"].get("value").unwrap_or(&step["value"]), &mut *marks) {
        (Json::String(name), Json::Null | Json::Object(_)) => mark(&mut marks[name], rest),
        (Json::Number(_), Json::Null | Json::Array(_)) => {
            let mut element = Json::Null;
            mark(&mut element, rest);
            *marks = marks.as_array().into_iter().flatten().cloned().chain([element]).collect();
        }
        // A step that cannot be followed, as into a set, stands for all that lies below.
        _ => *marks = true.into(),
    }
}

fn from_shown(shown: Shown) -> serde_json::Result<Vec<StoredObject>> {
    let values = shown.values.or(shown.prior_state.and_then(|prior| prior.values));
    let root = values.as_ref().and_then(|values| values.get("root_module"));
    let mut modules: Vec<ShownModule> =
        root.map(|root| serde_json::from_str(root.get())).into_iter().collect::<Result<_, _>>()?;
    let mut objects = Vec::new();
    while let Some(module) = modules.pop() {
        modules.extend(module.child_modules);
        for resource in module.resources {
            let attributes = resource.values.map_or_else(String::new, |raw| raw.get().to_owned());
            objects.push(StoredObject {
                excluded: exclusion(&resource.mode, resource.deposed_key.is_some()),
                address: resource.address,
                type_name: resource.type_name,
                schema_version: resource.schema_version,
                attributes,
                private: Vec::new(),
                marks: resource.sensitive_values,
            });
        }
    }
    Ok(objects)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unusable_state_is_refused_with_its_cause() {
        for (text, cause) in [
            (r#"{"version": 4, "resources": [{"name": "hunter2"#, "truncated"),
            (
                r#"{"serial": 1, "meta": {}, "encrypted_data": "aGk=", "encryption_version": "v0"}"#,
                "encrypted",
            ),
            (r#"{"version": 3, "modules": []}"#, "too old"),
            (r#"{"version": 3, "backend": {"type": "s3"}}"#, "state pull"),
            (r#"{"version": 5}"#, "version 5"),
            (r#"{"version": 4, "resources": "hunter2"}"#, "damaged"),
            ("resource \"hunter2\" {}", "not JSON"),
            ("[]", "no state"),
            ("\n", "empty"),
        ] {
            let problem = StateFile::parse(text).err().unwrap().to_string();
            assert!(problem.contains(cause) && !problem.contains("hunter2"), "{problem}");
        }
    }
}
