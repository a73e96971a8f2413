//! No tenant gets at the controller's files, with any plugin and no definition.
#![cfg(target_os = "linux")]

use std::{fs, os::unix::fs::PermissionsExt, path::Path};

use anyhow::Result;
use jetbridge_testkit::{Cloud, ControlPlane, Controller, Object, Tools, eventually, test_plugin};
use serde_json::{Value as Json, json};

use crate::world::*;

/// Runs its arguments as on a kernel without Landlock: a seccomp filter answers its first system
/// call, number 444, with ENOSYS.
const WITHOUT_LANDLOCK: &str = r#"
import ctypes, os, struct, sys
steps = [(0x20, 0, 0, 0), (0x15, 0, 1, 444), (0x06, 0, 0, 0x50026), (0x06, 0, 0, 0x7FFF0000)]
code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
libc, word = ctypes.CDLL(None), ctypes.c_ulong
assert libc.prctl(38, word(1), word(0), word(0), word(0)) == 0
assert libc.prctl(22, word(2), struct.pack("HP", len(steps), ctypes.addressof(code))) == 0
os.execv(sys.argv[1], sys.argv[1:])
"#;

/// The three kinds of ProviderConfig, each called `default`. A tenant lives in the namespace `default`.
#[derive(Clone, Copy, PartialEq)]
enum Via {
    Cluster,
    Shared,
    Own,
}

impl Via {
    fn group(self, plugin: &str) -> String {
        format!("{plugin}{}.jetbridge.io", if self == Self::Cluster { "" } else { ".m" })
    }

    fn kind(self) -> &'static str {
        if self == Self::Shared { "ClusterProviderConfig" } else { "ProviderConfig" }
    }

    fn config(self, plugin: &str, spec: Json) -> Json {
        let mut config = json!({
            "apiVersion": format!("{}/v1beta1", self.group(plugin)), "kind": self.kind(),
            "metadata": {"name": "default"}, "spec": spec,
        });
        if self == Self::Own {
            config["metadata"]["namespace"] = "default".into();
        }
        config
    }

    fn resource(self, (plugin, kind): (&str, &str), name: &str, for_provider: Json) -> Json {
        let mut resource = json!({
            "apiVersion": format!("{}/v1alpha1", self.group(plugin)), "kind": kind, "metadata": {"name": name},
            "spec": {"forProvider": for_provider, "providerConfigRef": {"name": "default"}},
        });
        if self != Self::Cluster {
            resource["metadata"]["namespace"] = "default".into();
            resource["spec"]["providerConfigRef"]["kind"] = self.kind().into();
        }
        resource
    }
}

#[test]
fn a_tenants_object_cannot_be_filled_from_the_controllers_file_though_nothing_marks_its_source() {
    run(async {
        let plugin = Tools::get()?.plugin("aws")?;
        let generated = generate("aws-undefined", &plugin, &["--include", "aws_s3_object"]);
        let controller = Controller::new(BINARY, &plugin).behind(&moto().await?.proxy);
        let stack = Stack::around(controller, &generated, &[]).await?;
        let (plane, user) = (&stack.plane, User::new().await?);
        user.cloud.s3("PUT", &format!("/{}", user.name), "").await?;
        let [keys, private] = ["keys", "private"].map(|name| plane.folder().join(name));
        fs::write(&keys, user.cloud.credentials())?;
        fs::write(&private, "not for tenants")?;

        let url = user.cloud.proxy.url();
        let mut settings = json!({
            "region": "us-east-1", "s3UsePathStyle": true, "skipMetadataApiCheck": "true",
            "endpoints": [{"s3": url, "sts": url, "iam": url}], "sharedCredentialsFiles": [keys],
        });
        for via in [Via::Cluster, Via::Shared] {
            plane.apply(&via.config("aws", json!({"configuration": settings}))).await?;
        }
        // A tenant's own ProviderConfig gains nothing by naming the file.
        settings["sharedCredentialsFiles"] = json!([]);
        settings["defaultTags"] = json!([{"tags": {"wish": private}}]);
        let inline = json!({"access_key": user.cloud.access_key, "secret_key": "secret"});
        plane.put_secret("default", "keys", "json", &inline.to_string()).await?;
        let reference = json!({"namespace": "default", "name": "keys", "key": "json"});
        let credentials = json!({"source": "Secret", "secretRef": reference});
        let spec = json!({"configuration": settings, "credentials": credentials});
        plane.apply(&Via::Own.config("aws", spec)).await?;

        let upload = async |via: Via, key: &str, field: &str, value: Json| {
            let spec = json!({"bucket": user.name, "key": key, field: value});
            plane.apply(&via.resource(("aws", "S3Object"), key, spec)).await
        };
        let stored = async |key: &str, text: &str| {
            let path = format!("/{}/{key}", user.name);
            eventually(key, async || holds(user.cloud.s3("GET", &path, "").await?.contains(text)))
                .await
        };
        for (via, key) in [(Via::Shared, "shared"), (Via::Own, "own")] {
            upload(via, key, "content", "the tenant's".into()).await?;
            stored(key, "the tenant's").await?;
            let copy = upload(via, &format!("{key}-copy"), "source", json!(private)).await?;
            copy.event(&format!("open {}: permission denied", private.display())).await?;
        }
        assert!(!user.cloud.proxy.calls().iter().any(|call| call.body.contains("not for tenants")));

        upload(Via::Cluster, "administrators", "source", json!(private)).await?;
        stored("administrators", "not for tenants").await
    });
}

/// The test plugin with no definition. Its cloud is a folder, and so one of the controller's files.
async fn start(controller: Controller, label: &str) -> Result<(Stack, Cloud)> {
    let generated = generate(label, &test_plugin::binary()?, &[]);
    let cloud = Cloud::new()?;
    let stack =
        Stack::around(controller, &generated, &["--plugin-write", &cloud.address()]).await?;
    for via in [Via::Cluster, Via::Shared, Via::Own] {
        let spec = json!({"configuration": {"cloud": cloud.address()}});
        stack.plane.apply(&via.config("test", spec)).await?;
    }
    Ok((stack, cloud))
}

async fn thing(plane: &ControlPlane, via: Via, name: &str) -> Result<Object> {
    plane.apply(&via.resource(("test", "Thing"), name, json!({"name": name}))).await
}

async fn trust_namespaces(stack: &mut Stack) -> Result<()> {
    stack.controller = stack.controller.clone().with(&["--trust-namespaces"]);
    stack.restart().await
}

#[test]
fn a_folder_opens_to_cluster_provider_configs_by_a_flag_and_to_trusted_namespaces() {
    run(async {
        let granted = Cloud::new()?;
        let controller = Controller::new(BINARY, &test_plugin::binary()?)
            .with(&["--plugin-write", &granted.address()]);
        let (mut stack, cloud) = start(controller, "test-confined").await?;
        let own = thing(&stack.plane, Via::Own, "own").await?;
        own.failing("Permission denied").await?;
        assert!(cloud.visits()?.is_empty());
        thing(&stack.plane, Via::Cluster, "cluster").await?.settled().await?;
        thing(&stack.plane, Via::Shared, "shared").await?.settled().await?;
        assert_eq!((cloud.things()?.len(), cloud.processes()?.len()), (2, 2));

        // The flag opens a folder however a configuration spells it.
        let up = "../".repeat(std::env::current_dir()?.components().count());
        let spec = json!({"configuration": {"cloud": format!("{up}{}", granted.address())}});
        for (via, name) in [(Via::Own, "not-flagged"), (Via::Shared, "flagged")] {
            let mut config = via.config("test", spec.clone());
            config["metadata"]["name"] = name.into();
            stack.plane.apply(&config).await?;
            let mut manifest = via.resource(("test", "Thing"), name, json!({"name": name}));
            manifest["spec"]["providerConfigRef"]["name"] = name.into();
            let thing = stack.plane.apply(&manifest).await?;
            match via {
                Via::Own => drop(thing.failing("Permission denied").await?),
                _ => drop(thing.settled().await?),
            }
        }
        assert_eq!(granted.things()?, [granted.thing("flagged")?]);

        trust_namespaces(&mut stack).await?;
        own.settled().await?;
        assert_eq!(cloud.ids("own")?, [own.external_name().await?]);
        Ok(())
    });
}

#[test]
fn without_landlock_namespaces_need_trust_or_a_definition_that_vouches_for_the_plugin() {
    run(async {
        let folder = tempfile::tempdir()?;
        let path = |name: &str| folder.path().join(name);
        let python = Tools::get()?.program("python");
        fs::write(path("filter.py"), WITHOUT_LANDLOCK)?;
        let text =
            format!("#!/bin/sh\nexec {python:?} {:?} {BINARY:?} \"$@\"\n", path("filter.py"));
        fs::write(path("jetbridge"), text)?;
        fs::set_permissions(path("jetbridge"), fs::Permissions::from_mode(0o755))?;
        let (plugin, generated) = (test_plugin::binary()?, "test-unconfined");
        let controller = Controller::new(path("jetbridge"), &plugin);

        let (mut stack, cloud) = start(controller.clone(), generated).await?;
        let mut refused = Vec::new();
        for (via, name) in [(Via::Shared, "shared"), (Via::Own, "own")] {
            refused.push(thing(&stack.plane, via, name).await?);
        }
        for thing in &refused {
            assert!(thing.failing("offers no Landlock").await?.contains("--trust-namespaces"));
        }
        assert!(cloud.visits()?.is_empty());
        thing(&stack.plane, Via::Cluster, "cluster").await?.settled().await?;

        trust_namespaces(&mut stack).await?;
        for thing in &refused {
            thing.settled().await?;
        }
        assert_eq!(cloud.things()?.len(), 3);

        let definition = "format: 1\nprovider: {name: test, config: {localAccess: [cloud]}}\n";
        fs::write(path("test.yaml"), definition)?;
        let bundle = |folder: &Path| folder.join("bundle").to_string_lossy().into_owned();
        let vouched = generate(
            "test-vouched",
            &plugin,
            &["--provider", &path("test.yaml").to_string_lossy()],
        );
        stack.controller = controller.with(&["--bundle", &bundle(&vouched)]);
        stack.restart().await?;
        thing(&stack.plane, Via::Shared, "vouched").await?.settled().await?;
        let marked = thing(&stack.plane, Via::Own, "marked").await?;
        marked.failing("spec.configuration.cloud: would read the controller's files").await?;
        assert_eq!((cloud.ids("vouched")?.len(), cloud.things()?.len()), (1, 4));
        Ok(())
    });
}
