//! `cargo xtask demo`

use anyhow::{Result, ensure};
use jetbridge_testkit::{
    Account, Cluster, ControlPlane, Controller, Moto, Object, Tools, condition, eventually,
};
use serde_json::json;
use tokio::signal::unix::{SignalKind, signal};

/// What examples/ holds in the place of things that exist only once the demo runs.
pub const ENDPOINT: &str = "http://127.0.0.1:5000";
const EXISTING_VPC: &str = "vpc-0123456789abcdef0";

pub async fn run(keep: bool) -> Result<()> {
    let tools = Tools::get()?;
    let binary = crate::build_jetbridge(&[])?;
    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    // Dropping the demo ends its processes.
    tokio::select! {
        result = demo(&tools, Controller::new(binary, &tools.plugin("aws")?), keep) => result,
        _ = terminate.recv() => Ok(()),
        _ = interrupt.recv() => Ok(()),
    }
}

async fn demo(tools: &Tools, controller: Controller, keep: bool) -> Result<()> {
    println!("Starting etcd, kube-apiserver, moto and jetbridge with the AWS plugin");
    let (plane, moto) = tokio::try_join!(ControlPlane::start(), Moto::start())?;
    plane.install(&Tools::workspace().join("crds")).await?;
    let mut process = controller
        .with(&["--provider", "aws", "--poll", "5s"])
        .behind(&moto.proxy)
        .start(&plane)
        .await?;
    let cloud = moto.account("123456789012");
    let existing = cloud.create_vpc("172.20.0.0/16").await?;

    println!("\nApplying examples/");
    let mut resources = Vec::new();
    for manifest in Cluster::read(&Tools::workspace().join("examples"))? {
        let local = manifest
            .to_string()
            .replace(ENDPOINT, &moto.proxy.url())
            .replace(EXISTING_VPC, &existing);
        let object = plane.apply(&serde_json::from_str(&local)?).await?;
        resources.extend(manifest["spec"].get("forProvider").map(|_| object));
    }
    println!("  {:<24}{:<8}{:<7}EXTERNAL-NAME", "RESOURCE", "SYNCED", "READY");
    for resource in &resources {
        let settled = resource.settled().await?;
        let [synced, ready] = ["Synced", "Ready"]
            .map(|kind| condition(&settled, kind)["status"].as_str().unwrap_or_default());
        println!(
            "  {:<24}{synced:<8}{ready:<7}{}",
            format!("{}/{}", resource.kind, resource.name),
            resource.external_name().await?
        );
    }

    correct_drift(
        &cloud,
        &plane.object("secretsmanager.aws.upbound.io/v1beta1", "Secret", None, "api-token"),
    )
    .await?;

    println!("\nObserving {existing}, which was created outside Kubernetes");
    let observed =
        plane.object("ec2.aws.upbound.io/v1beta1", "VPC", None, "existing").get().await?;
    for field in ["arn", "cidrBlock", "ownerId"] {
        println!("  status.atProvider.{field}: {}", observed["status"]["atProvider"][field]);
    }
    let writes = moto
        .proxy
        .calls()
        .iter()
        .filter(|call| call.is_write() && call.body.contains(&existing))
        .count();
    println!("  writes to it: {writes}");

    if keep {
        println!("\nStill running; Ctrl-C stops everything. In another shell:\n");
        println!("  export KUBECONFIG={}", plane.kubeconfig().display());
        println!("  {} get managed --all-namespaces", tools.program("kubectl").display());
        println!(
            "\nmoto answers at {}, and the controller logs to {}",
            moto.proxy.url(),
            process.log_path().display()
        );
        anyhow::bail!("the controller ended ({}):\n{}", process.wait().await?, process.log());
    }
    process.terminate()?;
    process.wait().await.map(drop)
}

async fn correct_drift(cloud: &Account, secret: &Object) -> Result<()> {
    let id = secret.external_name().await?;
    let description = async || {
        anyhow::Ok(cloud.json("secretsmanager", "DescribeSecret", json!({"SecretId": id})).await?["Description"].clone())
    };
    let wanted = description().await?;
    println!("\nChanging the secret's description behind jetbridge's back");
    cloud
        .json(
            "secretsmanager",
            "UpdateSecret",
            json!({"SecretId": id, "Description": "changed by hand"}),
        )
        .await?;
    println!("  the cloud holds {}", description().await?);
    let corrected = async || {
        let held = description().await?;
        ensure!(held == wanted, "the cloud holds {held}");
        Ok(held)
    };
    let held = eventually("the drift to be corrected", corrected).await?;
    println!("  {}\n  the cloud holds {held}", secret.event("UpdatedExternalResource").await?);
    Ok(())
}
