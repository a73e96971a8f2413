//! Objects from a Terraform or OpenTofu state file, or from `show -json`.

use std::{collections::BTreeMap, path::Path, sync::Arc};

use anyhow::{Context, Result, anyhow, bail};
use base64::{Engine, prelude::BASE64_STANDARD};
use jetbridge_lifecycle::Effect;
use jetbridge_model::{
    Entry, Form, Kind,
    manifest::{Reader, Source, secret_values},
};
use jetbridge_value::{Instance, Value};
use serde::Deserialize;
use serde_json::{Value as Json, value::RawValue};

use super::{Found, Import, Summary, region_argument};
use crate::documents;

const EXPORT: &str = "give the output of `tofu show -json` or `terraform show -json`";

/// Holds secrets, so it has no `Debug`.
pub struct StateFile(Vec<Stated>);

struct Stated {
    address: String,
    type_name: String,
    /// Why it is not to be imported, whatever its provider.
    excluded: Option<&'static str>,
    schema_version: i64,
    /// As text, so that numbers stay exact.
    attributes: String,
    private: Vec<u8>,
    /// In the shape of the attributes, with `true` at all that is sensitive.
    marks: Json,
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

/// Of a state, or of a plan, which holds the state that it starts from.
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

fn from_state(state: State) -> Vec<Stated> {
    let mut stated = Vec::new();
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
            stated.push(Stated {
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
    stated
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

/// The marked text in `value`. Elements may have moved, so a mark on one holds for all.
fn marked(value: &Value, marks: &Json) -> Vec<String> {
    let (value, all) = (value.concrete(), *marks == true);
    let own = value.as_str().filter(|text| all && !text.is_empty()).map(str::to_owned);
    let fields = value
        .entries()
        .flat_map(|(name, field)| marked(field, if all { marks } else { &marks[name] }));
    let each = marks.as_array().map_or(std::slice::from_ref(marks), Vec::as_slice);
    let elements = value
        .elements()
        .iter()
        .flat_map(|element| each.iter().flat_map(|marks| marked(element, marks)));
    own.into_iter().chain(fields).chain(elements).collect()
}

fn from_shown(shown: Shown) -> serde_json::Result<Vec<Stated>> {
    let values = shown.values.or(shown.prior_state.and_then(|prior| prior.values));
    let root = values.as_ref().and_then(|values| values.get("root_module"));
    let mut modules: Vec<ShownModule> =
        root.map(|root| serde_json::from_str(root.get())).into_iter().collect::<Result<_, _>>()?;
    let mut stated = Vec::new();
    while let Some(module) = modules.pop() {
        modules.extend(module.child_modules);
        for resource in module.resources {
            let attributes = resource.values.map_or_else(String::new, |raw| raw.get().to_owned());
            stated.push(Stated {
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
    Ok(stated)
}

impl Import<'_> {
    pub(super) async fn read_states(&self, summary: &mut Summary) -> Vec<Found> {
        let (entries, mut ours) = (self.survey.setup.bundle.entries(), Vec::new());
        let other = if self.request.is_narrowed {
            "of other providers, or not included"
        } else {
            "of other providers"
        };
        for stated in self.request.states.iter().flat_map(|state| &state.0) {
            match (
                stated.excluded,
                entries.iter().find(|entry| entry.type_name == stated.type_name),
            ) {
                (None, Some(entry)) => ours.push((stated, entry)),
                (why, _) => summary
                    .passed_over
                    .entry(why.unwrap_or(other))
                    .or_default()
                    .push(stated.address.clone()),
            }
        }
        if ours.is_empty() {
            return Vec::new();
        }
        self.progress.stage("Reading the state's objects", ours.len());
        let read = async |(stated, entry): &(&Stated, &Entry)| {
            self.read_stated(stated, &entry.kind().map_err(|error| error.to_string())?).await
        };
        let results = self.survey.each(&ours, self.progress, read).await;
        summary.sift(ours.iter().map(|(stated, _)| stated.address.clone()).zip(results))
    }

    async fn read_stated(&self, stated: &Stated, kind: &Arc<Kind>) -> Result<Found, String> {
        if stated.schema_version > kind.schema.version {
            return Err("a newer plugin wrote its state; give that one as --plugin".into());
        }
        if stated.attributes.is_empty() {
            return Err(
                "its state is too old to hold attributes as JSON; refresh the state first".into()
            );
        }
        // Older plugins kept the region in the provider's configuration alone.
        let attributes: Json = serde_json::from_str(&stated.attributes).unwrap_or_default();
        let own_region = region_argument(kind)
            .and_then(|name| attributes[name].as_str())
            .filter(|region| !region.is_empty());
        let mut problem =
            "it no longer exists in the cloud; if it does, check the credentials and --region"
                .to_owned();
        for region in own_region.map_or_else(|| self.regions_of(kind), |region| vec![Some(region)])
        {
            let session = self.connect(region).await?;
            let upgrade =
                Effect::Upgrade { version: stated.schema_version, json: stated.attributes.clone() };
            let loose = Reader(Source::Plain).form(&Form::Any, &attributes, "").unwrap_or_default();
            let sensitive = marked(&loose, &stated.marks);
            let mut state = self.fetch(&session, kind, upgrade, &sensitive).await?.state;
            region_argument(kind).into_iter().for_each(|name| state.insert(name, region.into()));
            let secrets: Vec<String> =
                secret_values(kind.block(), &state).into_iter().map(|(_, _, text)| text).collect();
            let read = Effect::Read(Instance { private: stated.private.clone(), ..state.into() });
            match self.fetch(&session, kind, read, &[&secrets[..], &sensitive].concat()).await {
                Ok(object) if object.exists() => {
                    // The schema's own secrets are left out by field. By value, a password `admin` would take the user along.
                    let withheld =
                        marked(&kind.block().without_secrets(&object.state), &stated.marks);
                    return Ok(Found {
                        address: Some(stated.address.clone()),
                        withheld,
                        ..Found::new(kind, object, &session)
                    });
                }
                Ok(_) => {}
                Err(error) => problem = error,
            }
        }
        Err(problem)
    }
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
