//! One object's name and dependencies, which fill the placeholders of a case.

use std::{collections::BTreeMap, sync::Arc};

use anyhow::{Context, Result, ensure};
use jetbridge_model::Kind;
use jetbridge_value::{Path, Value, json};
use serde_json::Value as Json;
use tokio::sync::OnceCell;

use super::{
    cases::{Arguments, Cases, KindCases, Trial, root},
    cloud::Cloud,
};

/// Makes dependencies as they are first needed.
pub struct Stage<'a> {
    pub cloud: &'a Cloud,
    cases: &'a Cases,
    shared: BTreeMap<&'a str, OnceCell<Value>>,
}

pub struct Scene {
    /// No other scene's name contains it.
    pub name: String,
    pub kind: Arc<Kind>,
    region: &'static str,
    objects: BTreeMap<String, Value>,
    /// The IDs of the dependencies that it shares with no other.
    pub own_ids: Vec<String>,
}

impl<'a> Stage<'a> {
    pub fn new(cloud: &'a Cloud, cases: &'a Cases) -> Self {
        let shared = cases.objects.keys().map(|key| (key.as_str(), OnceCell::new())).collect();
        Self { cloud, cases, shared }
    }

    /// Refuses a trial that the plugin or a manifest cannot take.
    pub async fn for_trial(&self, side: &str, trial: &Trial<'_>) -> Result<Scene> {
        let all = trial.steps.iter().flat_map(|step| step.cloud.iter().chain([&step.spec]));
        let all: Vec<_> = all.chain([&trial.cases.theirs]).collect();
        let checked = async {
            let name = format!("{side}-{:04}", trial.number);
            let scene = self.scene(name, trial.type_name, &all).await?;
            let property = scene.kind.layout.property(root(trial.field));
            ensure!(property.is_some_and(|p| p.in_spec && !p.secret), "a manifest cannot hold it");
            let mut specs: Vec<_> = trial.steps.iter().map(|step| &step.spec).collect();
            specs.dedup();
            for spec in specs {
                self.cloud.validate(&scene.kind, &scene.config(spec)?).await?;
            }
            Ok(scene)
        };
        checked.await.with_context(|| format!("cases.yaml: {}.{}", trial.type_name, trial.field))
    }

    /// With all that `arguments` depend on.
    pub async fn scene(
        &self,
        name: String,
        type_name: &str,
        arguments: &[&Arguments],
    ) -> Result<Scene> {
        let (kind, region) = (self.cloud.kind(type_name)?, self.cloud.account.region);
        let mut scene = Scene { name, kind, region, objects: BTreeMap::new(), own_ids: Vec::new() };
        self.provide(&mut scene, &serde_json::to_string(arguments)?).await?;
        Ok(scene)
    }

    async fn provide(&self, scene: &mut Scene, text: &str) -> Result<()> {
        for key in dependencies(text) {
            if scene.objects.contains_key(key) {
                continue;
            }
            let object = self.cases.objects.get(key).with_context(|| format!("no object {key}"))?;
            let make = async |scene: &mut Scene| {
                Box::pin(self.provide(scene, &serde_json::to_string(&object.args)?)).await?;
                let kind = self.cloud.kind(&object.type_name)?;
                let config = decode(&kind, &scene.fill(&object.args.clone().into())?)?;
                let made = self.cloud.create(&kind, &config).await;
                anyhow::Ok(made.with_context(|| format!("cannot make the object {key}"))?.state)
            };
            let state = if object.own {
                let state = make(scene).await?;
                scene.own_ids.extend(state.get("id").to_text());
                state
            } else {
                let once = async || {
                    let alone = self.scene(format!("shared-{key}"), &object.type_name, &[]);
                    make(&mut Box::pin(alone).await?).await
                };
                self.shared[key].get_or_try_init(once).await?.clone()
            };
            scene.objects.insert(key.to_owned(), state);
        }
        Ok(())
    }
}

/// The objects that `${object.attribute}` names in `text`.
fn dependencies(text: &str) -> impl Iterator<Item = &str> {
    let placeholders = text.split("${").skip(1).filter_map(|rest| rest.split('}').next());
    placeholders.filter_map(|placeholder| Some(placeholder.split_once('.')?.0))
}

fn substitute(text: &str, value_of: impl Fn(&str) -> Option<String>) -> Result<String> {
    let mut parts = text.split("${");
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (placeholder, rest) = part.split_once('}').context("a placeholder has no end")?;
        filled += &value_of(placeholder).with_context(|| format!("{placeholder} has no value"))?;
        filled += rest;
    }
    Ok(filled)
}

fn decode(kind: &Kind, arguments: &Json) -> Result<Value> {
    json::decode(&arguments.to_string(), &kind.state_type).context(kind.type_name.clone())
}

/// The ID by which the object with this state is imported.
pub fn import_id(cases: &KindCases, state: &Value) -> Result<String> {
    let template = cases.import.as_deref().unwrap_or("${id}");
    substitute(template, |attribute| state.get(attribute).to_text())
}

impl Scene {
    /// As OpenTofu gets them.
    pub fn arguments(&self, arguments: &Arguments) -> Result<Json> {
        let mut filled = self.fill(&arguments.clone().into())?;
        if self.kind.block().fields.get("region").is_some_and(|field| field.is_argument()) {
            filled["region"] = self.region.into();
        }
        Ok(filled)
    }

    pub fn config(&self, arguments: &Arguments) -> Result<Value> {
        decode(&self.kind, &self.arguments(arguments)?)
    }

    fn fill(&self, json: &Json) -> Result<Json> {
        let value_of = |placeholder: &str| match placeholder.split_once('.') {
            Some((key, path)) => self.objects.get(key)?.at(&Path::parse(path)).to_text(),
            None => (placeholder == "name").then(|| self.name.clone()),
        };
        Ok(match json {
            Json::String(text) => substitute(text, value_of)?.into(),
            Json::Array(items) => {
                items.iter().map(|item| self.fill(item)).collect::<Result<_>>()?
            }
            Json::Object(entries) => match entries.get("$json") {
                Some(document) => self.fill(document)?.to_string().into(),
                None => {
                    let entry = |(key, value): (&String, _)| Ok((key.clone(), self.fill(value)?));
                    Json::Object(entries.iter().map(entry).collect::<Result<_>>()?)
                }
            },
            other => other.clone(),
        })
    }
}
