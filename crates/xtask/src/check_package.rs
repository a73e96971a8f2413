//! `cargo xtask check-package`

use std::{path::Path, time::Instant};

use anyhow::{Result, ensure};
use jetbridge_testkit::{Access, Cluster, ControlPlane, Moto, OciRegistry, Pod, Pulled, Tools};
use serde_json::json;
use tokio::process::Command;

pub async fn run() -> Result<()> {
    let (binary, plugin) = (crate::build_jetbridge(&[])?, Tools::get()?.plugin("aws")?);
    let (registry, folder) = (OciRegistry::start(Access::Password).await?, tempfile::tempdir()?);
    let jetbridge = async |arguments: String| {
        println!("\n$ jetbridge {arguments}");
        let (mut command, started) = (Command::new(&binary), Instant::now());
        command.args(arguments.split(' ')).current_dir(&folder).envs(registry.environment());
        // conda-forge's folder of plugins is a mirror in the unpacked layout.
        command.envs(plugin.ancestors().nth(6).map(|mirror| ("JETBRIDGE_PLUGIN_MIRROR", mirror)));
        ensure!(command.status().await?.success(), "that failed");
        println!("That took {:.0?}", started.elapsed());
        Ok(())
    };
    let whole = format!("{}/whole/provider-aws:v1.0.0", registry.host);
    jetbridge("package build --provider aws --out aws.xpkg".into()).await?;
    jetbridge(format!("package push aws.xpkg {whole}")).await?;
    run_image(&Pulled::from(&registry, &whole)?, &folder.path().join("crds")).await?;

    let (family, before) = (whole.replace("/whole/", "/family/"), registry.uploads().len());
    jetbridge(format!(
        "package build --provider aws --family --destination {family} --out aws.xpkg"
    ))
    .await?;
    jetbridge(format!("package push aws.xpkg {family} --activate *.s3.aws.m.upbound.io")).await?;
    let mut uploads = registry.uploads().split_off(before);
    let count = uploads.len();
    uploads.sort();
    uploads.dedup();
    ensure!(uploads.len() == count, "a blob of the family was uploaded twice");
    println!("The family took {count} uploads, each of another blob");
    Ok(())
}

async fn run_image(image: &Pulled, crds: &Path) -> Result<()> {
    println!(
        "\nRunning the pulled image, which has {} CRDs, against moto",
        image.documents.len() - 1
    );
    let (plane, moto) = tokio::try_join!(ControlPlane::start(), Moto::start())?;
    let needed = ["keys.kms.aws.upbound.io", "secrets.secretsmanager.aws.upbound.io"];
    image.save_crds(crds, |name| name.contains("providerconfig") || needed.contains(&name))?;
    let mut workload = plane.install_provider("provider-aws", crds).await?;
    let endpoint = moto.proxy.url();
    workload.reachable.push(endpoint.rsplit(':').next().unwrap_or_default().parse()?);
    let pod = Pod::start(image, &plane, &workload).await?;

    let mut resources = Vec::new();
    for file in ["examples/00-provider-config.yaml", "examples/secret.yaml"] {
        for manifest in Cluster::read(&Tools::workspace().join(file))? {
            let local = manifest.to_string().replace(crate::demo::ENDPOINT, &endpoint);
            let object = plane.apply(&serde_json::from_str(&local)?).await?;
            resources.extend(manifest["spec"].get("forProvider").map(|_| object));
        }
    }
    for resource in &resources {
        resource.settled().await?;
        println!(
            "  {} {} is Ready as {}",
            resource.kind,
            resource.name,
            resource.external_name().await?
        );
    }
    for resource in resources.iter().rev() {
        resource.delete_and_wait().await?;
        println!("  {} {} is deleted", resource.kind, resource.name);
    }
    let left =
        moto.account("123456789012").json("secretsmanager", "ListSecrets", json!({})).await?;
    let was_deleted = moto.proxy.calls().iter().any(|call| call.action == "DeleteSecret");
    ensure!(was_deleted && left["SecretList"] == json!([]), "the cloud still has {left}");
    println!("  It ran as UID {}", pod.user()?);
    pod.stop().await.map(drop)
}
