//! What the docs and examples tell people to do, done on a real API server.

use jetbridge_testkit::{Cluster, ControlPlane, Tools};
use serde_json::json;

use crate::world::*;

#[test]
fn the_migration_guides_commands_clear_the_way_for_our_crds() {
    run(async {
        let (plane, tools) = (ControlPlane::start().await?, Tools::get()?);
        let ours = Cluster::read(&Tools::workspace().join("crds/s3.aws.upbound.io_buckets.yaml"))?
            .remove(0);
        let mut upjets = ours.clone();
        let (mut older, mut newest) =
            (ours["spec"]["versions"][0].clone(), ours["spec"]["versions"][0].clone());
        (older["name"], newest["storage"]) = ("v1beta1".into(), false.into());
        upjets["spec"]["versions"] = json!([older, newest]);
        let crd = plane.apply(&upjets).await?;
        crd.wait("to be served", |crd| {
            jetbridge_testkit::condition(crd, "Established")["status"] == "True"
        })
        .await?;
        let bucket = json!({"apiVersion": "s3.aws.upbound.io/v1beta1", "kind": "Bucket", "metadata": {"name": "old"}, "spec": {"forProvider": {"region": "us-east-1"}}});
        plane.apply(&bucket).await?;
        let swap =
            async || crd.patch(json!({"spec": {"versions": ours["spec"]["versions"]}})).await;
        assert!(format!("{:#}", swap().await.unwrap_err()).contains("storedVersions"));

        // The blocks of the first two steps.
        let guide = std::fs::read_to_string(Tools::workspace().join("docs/migration.md"))?;
        let script: String = guide
            .split("```sh")
            .skip(1)
            .take(3)
            .filter_map(|block| block.split("```").next())
            .collect();
        let path = format!("{}:{}", tools.program("").display(), std::env::var("PATH")?);
        let mut shell = std::process::Command::new("bash");
        shell
            .args(["-euo", "pipefail", "-c", &script])
            .env("PATH", path)
            .env("KUBECONFIG", plane.kubeconfig());
        let output = shell.env("HOME", plane.folder()).output()?;
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

        swap().await?;
        let kept = plane.object("s3.aws.upbound.io/v1beta2", "Bucket", None, "old");
        kept.wait("to be paused", |bucket| {
            bucket["metadata"]["annotations"]["crossplane.io/paused"] == "true"
        })
        .await
        .map(drop)
    });
}

#[test]
fn the_examples_and_the_resources_of_the_compositions_are_valid() {
    run(async {
        let (plane, examples) =
            (&Stack::shared().await?.plane, Tools::workspace().join("examples"));
        let mut manifests = Cluster::read(&examples)?;
        for composition in Cluster::read(&examples.join("composition"))? {
            for resource in composition["spec"]["pipeline"][0]["input"]["resources"]
                .as_array()
                .into_iter()
                .flatten()
            {
                let mut base = resource["base"].clone();
                base["metadata"] = json!({"name": resource["name"], "namespace": "default"});
                manifests.push(base);
            }
        }
        assert!(manifests.iter().any(|manifest| manifest["kind"] == "Instance"));
        let dry_run = kube::api::PatchParams::apply("user").validation_strict().dry_run();
        for manifest in &manifests {
            let text = |pointer: &str| manifest.pointer(pointer).and_then(|text| text.as_str());
            let api = plane.api(
                text("/apiVersion").unwrap(),
                text("/kind").unwrap(),
                text("/metadata/namespace"),
            );
            api.patch(
                text("/metadata/name").unwrap(),
                &dry_run,
                &kube::api::Patch::Apply(manifest),
            )
            .await?;
        }
        Ok(())
    });
}
