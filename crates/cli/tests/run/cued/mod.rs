//! Rules that have nothing to do with any cloud, tested with the plugin that misbehaves on cue.

mod allocation;
mod creates;
mod outages;
mod plugin_faults;
mod scheduling;
mod teardown;
mod watches;

use std::{path::PathBuf, sync::LazyLock};

use anyhow::Result;
use jetbridge_testkit::{Cloud, Controller, Hold, Object, Op, condition, test_plugin};
use serde_json::{Value as Json, json};

use crate::world::{BINARY, Stack, generate};

const THING_VERSION: &str = "test.jetbridge.io/v1alpha1";

/// A stack of its own, with the test plugin.
async fn start(arguments: &[&str]) -> Result<Stack> {
    static GENERATED: LazyLock<PathBuf> = LazyLock::new(|| {
        let (plugin, definition) = (test_plugin::binary().unwrap(), test_plugin::definition());
        generate("test", &plugin, &["--provider", &definition.to_string_lossy()])
    });
    Stack::around(Controller::new(BINARY, &test_plugin::binary()?), &GENERATED, arguments).await
}

/// A cloud, with a ProviderConfig called `name`.
struct Tenant {
    cloud: Cloud,
    name: String,
}

impl Tenant {
    async fn new(stack: &Stack, name: &str) -> Result<Self> {
        let tenant = Self { cloud: Cloud::new()?, name: name.to_owned() };
        stack.plane.apply(&tenant.provider_config(name)).await?;
        Ok(tenant)
    }

    /// Under any name it has the same settings, and so the same process.
    fn provider_config(&self, name: &str) -> Json {
        json!({
            "apiVersion": "test.jetbridge.io/v1beta1", "kind": "ProviderConfig", "metadata": {"name": name},
            "spec": {"configuration": {"cloud": self.cloud.address()}},
        })
    }

    /// A manifest whose object is called `name` in the cloud.
    fn thing(&self, name: &str) -> Json {
        json!({
            "apiVersion": THING_VERSION, "kind": "Thing", "metadata": {"name": format!("{name}-{}", self.name)},
            "spec": {"forProvider": {"name": name}, "providerConfigRef": {"name": self.name}},
        })
    }

    /// Applies a Thing, and returns once the cloud has made it but the controller has not heard so.
    async fn begin_create(&self, stack: &Stack, name: &str) -> Result<(Object, Hold)> {
        let held = self.cloud.on(Op::Create).of(name).afterwards().hold()?;
        let thing = stack.plane.apply(&self.thing(name)).await?;
        self.cloud.made(name).await?;
        thing.wait("to say so", |thing| condition(thing, "Ready")["reason"] == "Creating").await?;
        Ok((thing, held))
    }

    /// Waits for it to settle, and checks that the cloud holds its object and no twin.
    async fn has_only(&self, thing: &Object) -> Result<()> {
        let settled = thing.settled().await?;
        let name = settled["spec"]["forProvider"]["name"].as_str().unwrap();
        assert_eq!(self.cloud.ids(name)?, [thing.external_name().await?]);
        Ok(())
    }
}
