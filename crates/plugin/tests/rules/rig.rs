//! A cloud, and processes of the test plugin that serve it.

use std::{path::Path, time::Duration};

use anyhow::{Result, ensure};
use jetbridge_plugin::{Error, Launch, Plugin, ResourceType, fetch_schema};
use jetbridge_testkit::{Cloud, eventually, test_plugin};
use jetbridge_value::{Applied, Instance, PluginSchema, Type, Value};

const THING: &str = "test_thing";

pub struct Rig {
    pub cloud: Cloud,
    pub launch: Launch,
    pub schema: PluginSchema,
    ty: Type,
}

pub fn named(name: &str) -> Value {
    Value::object([("name", name.into()), ("password", "hunter2".into())])
}

/// The error of a call whose result has no `Debug`.
pub fn error<T>(result: Result<T, Error>) -> Error {
    result.err().expect("the call succeeded")
}

/// Moves the clock on in one step. Left paused, it would also race ahead of a live process's answers.
pub async fn leap(seconds: u64) {
    tokio::time::pause();
    tokio::time::advance(Duration::from_secs(seconds)).await;
    tokio::time::resume();
}

pub async fn ended(process: i32) -> Result<()> {
    eventually("the process to end", async || {
        ensure!(!Path::new(&format!("/proc/{process}")).exists(), "it is still there");
        Ok(())
    })
    .await
}

impl Rig {
    pub async fn new() -> Result<Self> {
        let launch = Launch { path: test_plugin::binary()?, environment: Default::default() };
        let schema = fetch_schema(&launch.path).await?;
        let ty = schema.resources[THING].block.implied_type();
        Ok(Self { cloud: Cloud::new()?, launch, schema, ty })
    }

    pub async fn start(&self) -> Result<Plugin, Error> {
        let config = Value::object([("cloud", self.cloud.address().into())]);
        let PluginSchema { provider, capabilities, .. } = &self.schema;
        Plugin::configured(&self.launch, provider, None, *capabilities, &config).await
    }

    pub fn thing(&self) -> ResourceType<'_> {
        ResourceType { name: THING, block: &self.schema.resources[THING].block, ty: &self.ty }
    }

    /// Plans and applies.
    pub async fn change(
        &self,
        plugin: &Plugin,
        prior: &Instance,
        config: &Value,
    ) -> Result<Applied, Error> {
        let planned = plugin.plan(self.thing(), prior, config).await?;
        plugin.apply(self.thing(), &prior.state, &planned.instance, config).await
    }

    pub async fn create(&self, plugin: &Plugin, name: &str) -> Result<Applied, Error> {
        self.change(plugin, &Instance::default(), &named(name)).await
    }

    pub async fn list(&self, plugin: &Plugin) -> Result<Vec<Result<Instance, Error>>> {
        let (arguments, mut listed) = (self.schema.resources[THING].list.as_ref(), Vec::new());
        plugin.list(self.thing(), arguments.unwrap(), &Value::Null, |one| listed.push(one)).await?;
        Ok(listed)
    }

    /// Checks that `applied` tells of the one object that the cloud holds under `name`.
    pub fn assert_made(&self, applied: &Applied, name: &str) -> Result<()> {
        let told = Vec::from_iter(applied.instance.state.get("id").to_text());
        assert_eq!((told.len(), self.cloud.ids(name)?), (1, told));
        Ok(())
    }
}
