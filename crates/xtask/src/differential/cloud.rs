//! The cloud as others see and change it: through a plugin process of their own, with no stored state.

use std::{ffi::OsStr, sync::Arc, time::Duration};

use anyhow::{Context, Result, bail, ensure};
use jetbridge_model::{Bundle, Kind};
use jetbridge_plugin::{Launch, Plugin, ResourceType};
use jetbridge_testkit::{Account, Tools};
use jetbridge_value::{Instance, Path, Planned, Value};

/// Above the plugin's waits for the slow kinds, and below those for a value that moto will never show.
const APPLY_PATIENCE: Duration = Duration::from_secs(150);

pub struct Cloud {
    pub account: Account,
    pub bundle: Bundle,
    plugin: Plugin,
}

fn of(kind: &Kind) -> ResourceType<'_> {
    ResourceType { name: &kind.type_name, block: kind.block(), ty: &kind.state_type }
}

fn is_jetbridges(tag: &str) -> bool {
    tag.starts_with("crossplane-") || tag.starts_with("jetbridge-")
}

/// The state without the tags that jetbridge adds.
pub fn without_own_tags(object: &Instance) -> Value {
    let mut state = object.state.clone();
    let tags = state.get("tags").entries().filter(|(key, _)| !is_jetbridges(key));
    let tags = Value::object(tags.map(|(key, value)| (key.as_str(), value.clone())));
    state.insert("tags", tags);
    state
}

impl Cloud {
    pub async fn start(account: Account, bundle: Bundle) -> Result<Self> {
        let path = Tools::get()?.plugin("aws")?;
        let mut command = account.command(&path);
        let text = |text: &OsStr| text.to_string_lossy().into_owned();
        let variables = command.env("GOGC", "400").as_std().get_envs();
        let variables = variables.filter_map(|(name, value)| Some((text(name), text(value?))));
        let launch = Launch { path, environment: variables.collect() };
        let config = Value::object([
            ("region", account.region.into()),
            ("s3_use_path_style", true.into()),
            ("max_retries", 2.into()),
        ]);
        let provider = &bundle.provider;
        let meta = provider.provider_meta.as_ref();
        let plugin =
            Plugin::configured(&launch, &provider.config, meta, provider.capabilities, &config);
        Ok(Self { plugin: plugin.await?, account, bundle })
    }

    pub fn kind(&self, type_name: &str) -> Result<Arc<Kind>> {
        let entry = self.bundle.entries().iter().find(|entry| entry.type_name == type_name);
        Ok(entry.with_context(|| format!("the plugin has no {type_name}"))?.kind()?)
    }

    pub async fn validate(&self, kind: &Kind, config: &Value) -> Result<()> {
        Ok(self.plugin.validate(of(kind), config).await?)
    }

    pub async fn plan(&self, kind: &Kind, prior: &Instance, config: &Value) -> Result<Planned> {
        Ok(self.plugin.plan(of(kind), prior, config).await?)
    }

    /// Imports afresh, so that no value can come from an earlier state.
    pub async fn read(&self, kind: &Kind, id: &str) -> Result<Instance> {
        let imported = self.plugin.import(of(kind), id).await?;
        let object = self.refresh(kind, &imported).await?;
        ensure!(object.exists(), "{id} does not exist");
        Ok(object)
    }

    pub async fn refresh(&self, kind: &Kind, object: &Instance) -> Result<Instance> {
        Ok(self.plugin.read(of(kind), object).await?)
    }

    pub async fn create(&self, kind: &Kind, config: &Value) -> Result<Instance> {
        let nothing = Instance::default();
        self.apply(kind, &nothing, &self.plan(kind, &nothing, config).await?, config).await
    }

    /// Leaves jetbridge's tags alone, as someone in a console would.
    pub async fn change(&self, kind: &Kind, object: &Instance, config: &Value) -> Result<()> {
        let (mut config, tags) = (config.clone(), object.state.get("tags"));
        let mut kept = config.get("tags").clone();
        for (key, value) in tags.entries().filter(|(key, _)| is_jetbridges(key)) {
            kept.insert(key, value.clone());
        }
        config.insert("tags", kept);
        let planned = self.plan(kind, object, &config).await?;
        if let Some(path) = forced(object, &planned).next() {
            bail!("{path} forces a replacement");
        }
        if planned.instance.state != object.state {
            self.apply(kind, object, &planned, &config).await?;
        }
        Ok(())
    }

    async fn apply(
        &self,
        kind: &Kind,
        prior: &Instance,
        planned: &Planned,
        config: &Value,
    ) -> Result<Instance> {
        let apply = self.plugin.apply(of(kind), &prior.state, &planned.instance, config);
        let applied = tokio::time::timeout(APPLY_PATIENCE, apply).await;
        let applied = applied.context("the plugin is still waiting for the cloud")??;
        applied.errors.first().map_or(Ok(()), |error| bail!("{error}"))?;
        Ok(applied.instance)
    }
}

/// The changed paths that force a replacement.
pub fn forced<'a>(prior: &'a Instance, planned: &'a Planned) -> impl Iterator<Item = &'a Path> {
    let differs = |path: &&Path| prior.state.at(path) != planned.instance.state.at(path);
    planned.requires_replace.iter().filter(differs)
}
