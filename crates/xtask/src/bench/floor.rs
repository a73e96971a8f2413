//! The floor: a bare client that makes the controller's plugin calls, with no cluster.

use std::{ffi::OsStr, sync::Arc};

use anyhow::{Context, Result, ensure};
use futures::{StreamExt, TryStreamExt};
use jetbridge_model::{Bundle, Kind};
use jetbridge_plugin::{Launch, Plugin, ResourceType};
use jetbridge_testkit::Account;
use jetbridge_value::{Instance, Value};

use super::rig::Rig;

/// As the controller has for one ProviderConfig.
const AT_ONCE: usize = 16;

pub struct Floor {
    plugin: Plugin,
    kind: Arc<Kind>,
}

impl Floor {
    pub async fn start(rig: &Rig, account: &Account) -> Result<Self> {
        let bundle = Bundle::from_bytes(&std::fs::read(rig.generated.path().join("bundle"))?)?;
        let command = account.command(&rig.plugin);
        let text = |text: &OsStr| text.to_string_lossy().into_owned();
        let variables = command
            .as_std()
            .get_envs()
            .filter_map(|(name, value)| Some((text(name), text(value?))));
        let launch = Launch { path: rig.plugin.clone(), environment: variables.collect() };
        let (provider, config) =
            (&bundle.provider, Value::object([("region", account.region.into())]));
        let plugin = Plugin::configured(
            &launch,
            &provider.config,
            provider.provider_meta.as_ref(),
            provider.capabilities,
            &config,
        );
        Ok(Self {
            kind: bundle.entries().first().context("an empty bundle")?.kind()?,
            plugin: plugin.await?,
        })
    }

    fn of(&self) -> ResourceType<'_> {
        ResourceType {
            name: &self.kind.type_name,
            block: self.kind.block(),
            ty: &self.kind.state_type,
        }
    }

    /// Validates, plans and applies; then reads, validates and plans, to see that it took.
    pub async fn create(&self, name: &str) -> Result<Instance> {
        let tags = [
            "team",
            "crossplane-kind",
            "crossplane-name",
            "crossplane-providerconfig",
            "jetbridge-create-token",
        ];
        let config = Value::object([
            ("name", name.into()),
            ("description", "first".into()),
            ("tags", Value::object(tags.map(|tag| (tag, name.into())))),
        ]);
        self.plugin.validate(self.of(), &config).await?;
        let planned = self.plugin.plan(self.of(), &Instance::default(), &config).await?;
        let applied =
            self.plugin.apply(self.of(), &Value::Null, &planned.instance, &config).await?;
        ensure!(applied.errors.is_empty(), "the floor's create failed: {:?}", applied.errors);
        let read = self.read(&applied.instance).await?;
        self.plugin.validate(self.of(), &config).await?;
        self.plugin.plan(self.of(), &read, &config).await?;
        Ok(read)
    }

    pub async fn create_many(&self, count: usize) -> Result<Vec<Instance>> {
        let creates = (0..count).map(async |at| self.create(&format!("floor-{at}")).await);
        futures::stream::iter(creates).buffer_unordered(AT_ONCE).try_collect().await
    }

    pub async fn read(&self, instance: &Instance) -> Result<Instance> {
        let read = self.plugin.read(self.of(), instance).await?;
        ensure!(read.exists(), "the floor's object is gone");
        Ok(read)
    }
}
