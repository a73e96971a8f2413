//! The processes of a run: one moto, one cluster and one controller for all trials.

use std::{collections::BTreeSet, path::Path};

use anyhow::{Result, ensure};
use jetbridge_model::{Bundle, Scope};
use jetbridge_testkit::{Call, ControlPlane, Controller, Moto, Process, Tools};
use parking_lot::Mutex;
use serde_json::json;
use tempfile::TempDir;

use super::{cases::Cases, cloud::Cloud};

/// Some cases spell it out.
const ACCOUNT: &str = "123456789012";

pub struct Rig {
    pub cloud: Cloud,
    pub plane: ControlPlane,
    pub controller: Process,
    /// The controller has a key of its own, which tells its calls from those of others.
    controller_key: String,
    writes: Mutex<Vec<Call>>,
    moto: Moto,
    _folder: TempDir,
}

impl Rig {
    /// With the CRDs of the `tested` types.
    pub async fn start(binary: &Path, cases: &Cases, tested: &BTreeSet<&str>) -> Result<Self> {
        let (plugin, folder) = (Tools::get()?.plugin("aws")?, tempfile::tempdir()?);
        let out = folder.path().join("out");
        let needed = cases.objects.values().map(|object| object.type_name.as_str());
        let mut generate = tokio::process::Command::new(binary);
        generate.args(["generate", "--provider", "aws", "--plugin"]).arg(&plugin);
        generate.arg("--out").arg(&out);
        generate.args(needed.chain(tested.iter().copied()).flat_map(|name| ["--include", name]));
        let generate = async { Ok(generate.output().await?) };
        let (generated, moto, plane) =
            tokio::try_join!(generate, Moto::start(), ControlPlane::start())?;
        let complaint = String::from_utf8_lossy(&generated.stderr);
        ensure!(generated.status.success(), "generate failed: {complaint}");

        let bundle = Bundle::from_bytes(&std::fs::read(out.join("bundle"))?)?;
        for (entry, scope) in bundle.entries().iter().flat_map(|e| Scope::ALL.map(|s| (e, s))) {
            if !tested.contains(entry.type_name.as_str()) {
                let group = bundle.provider.group(&entry.names, scope);
                std::fs::remove_file(
                    out.join(format!("crds/{group}_{}.yaml", entry.names.plural)),
                )?;
            }
        }
        plane.install(&out.join("crds")).await?;

        let account = moto.account(ACCOUNT);
        let mut keys = account.clone();
        keys.access_key += "CONTROLLER";
        plane.put_secret("default", "aws", "keys", &keys.credentials()).await?;
        let secret = json!({"namespace": "default", "name": "aws", "key": "keys"});
        let config = json!({
            "apiVersion": "aws.upbound.io/v1beta1", "kind": "ProviderConfig", "metadata": {"name": "default"},
            "spec": {
                "credentials": {"source": "Secret", "secretRef": secret},
                "endpoint": {"url": {"type": "Static", "static": moto.proxy.url()}},
                "s3_use_path_style": true,
            },
        });
        plane.apply(&config).await?;
        // No poll may put a change back before the trial has seen that it took.
        let controller = Controller::new(binary, &plugin)
            .with(&["--bundle", &out.join("bundle").to_string_lossy(), "--poll", "1000h"])
            .with(&["--plugin-env", "GOGC"])
            .env("GOGC", "400")
            .env("TMPDIR", &folder.path().to_string_lossy())
            .behind(&moto.proxy);
        let (controller, cloud) =
            tokio::try_join!(controller.start(&plane), Cloud::start(account, bundle))?;
        let (controller_key, writes) = (keys.access_key, Mutex::default());
        Ok(Self { cloud, plane, controller, controller_key, writes, moto, _folder: folder })
    }

    /// Takes the actions of the controller's writes that name one of `marks`.
    pub fn take_writes(&self, marks: &[String]) -> Vec<String> {
        let (calls, mut writes) = (self.moto.proxy.take_calls(), self.writes.lock());
        let is_wanted = |call: &Call| call.access_key == self.controller_key && call.is_write();
        writes.extend(calls.into_iter().filter(is_wanted));
        let is_marked = |call: &mut Call| {
            marks.iter().any(|mark| call.action.contains(mark) || call.body.contains(mark))
        };
        writes.extract_if(.., is_marked).map(|call| call.action).collect()
    }
}
