//! Whether the cost of one resource grows in step with its references.

use anyhow::{Result, ensure};
use serde_json::{Value as Json, json};

use super::{report::Findings, rig::Rig, usage::cpu_seconds};

const DEFINITION: &str = "\
format: 1
provider: {name: random, typePrefix: random_, domain: random.jetbridge.io}
references:
  random_shuffle:
    input: {to: random_pet, ref: inputRefs, selector: inputSelector}
";
const SIZES: [usize; 2] = [200, 2000];
/// The kernel counts CPU time in steps of 10 ms, so several resources of each size are measured.
const REPEATS: usize = 5;

fn manifest(kind: &str, metadata: Json, for_provider: Json) -> Json {
    let spec = json!({"forProvider": for_provider});
    json!({"apiVersion": "random.jetbridge.io/v1alpha1", "kind": kind, "metadata": metadata, "spec": spec})
}

pub async fn run(findings: &mut Findings) -> Result<()> {
    let definition = tempfile::Builder::new().suffix(".yaml").tempfile()?;
    std::fs::write(&definition, DEFINITION)?;
    let rig = Rig::new("random", &["--provider", &definition.path().to_string_lossy()]).await?;
    let config = json!({"apiVersion": "random.jetbridge.io/v1beta1", "kind": "ProviderConfig", "metadata": {"name": "default"}});
    // The targets are paused, so that only the resource that refers to them costs anything.
    let target = |at| {
        let annotations = json!({"crossplane.io/external-name": format!("id-{at}"), "crossplane.io/paused": "true"});
        manifest("Pet", json!({"name": format!("pet-{at}"), "annotations": annotations}), json!({}))
    };
    let [few, many] = SIZES;
    rig.apply_all((0..many).map(target).chain([config])).await?;
    let running = rig.start().await?;
    running.await_rest().await?;

    let (controller, mut millis) = ([running.process.id()?], Vec::new());
    for count in SIZES {
        let pointers: Json = (0..count).map(|at| json!({"name": format!("pet-{at}")})).collect();
        let before = cpu_seconds(&controller);
        for at in 0..REPEATS {
            let metadata = json!({"name": format!("shuffle-{count}-{at}")});
            let shuffle = manifest("Shuffle", metadata, json!({"inputRefs": pointers}));
            let settled = rig.plane.apply(&shuffle).await?.settled().await?;
            let made = settled["status"]["atProvider"]["result"].as_array().map(Vec::len);
            ensure!(made == Some(count), "{made:?} of {count} references reached the plugin");
        }
        let each = (cpu_seconds(&controller) - before) * 1000.0 / REPEATS as f64;
        findings.fact(format!("{count}: CPU ms each, controller"), each);
        millis.push(each);
    }
    findings.goal(
        format!("From {few} to {many} references: times the CPU"),
        millis[1] / millis[0],
        15.0,
    );
    Ok(())
}
