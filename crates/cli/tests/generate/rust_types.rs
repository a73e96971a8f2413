//! The generated Rust types, in use.

#[path = "../../examples/typed_network.rs"]
#[allow(dead_code)]
mod example;

use std::process::Command;

use anyhow::{Context, Result};
use aws_apis::common::Managed;
use jetbridge_testkit::Tools;

use crate::{ACME, AwsStack, Workspace};

#[tokio::test]
async fn the_example_program_creates_a_network_and_awaits_it() -> Result<()> {
    let stack = AwsStack::start(&Tools::workspace().join("crds"), "aws_{vpc,subnet}").await?;
    let (vpc, subnet) = example::create_network(stack.plane.client()).await?;

    let cloud = stack.moto.account("123456789012");
    let id = vpc.external_name().context("no external name")?;
    assert_eq!(cloud.vpcs("10.42.0.0/16").await?, [id]);
    let observed = subnet.at_provider().context("no status")?;
    assert_eq!(observed.vpc_id.as_deref(), Some(id));
    let subnets = cloud.values("ec2", "DescribeSubnets", "subnetId").await?;
    assert!(subnets.contains(observed.id.as_ref().context("no ID")?));
    Ok(())
}

#[test]
fn names_that_rust_reserves_still_compile() {
    let workspace = Workspace::new();
    workspace.succeed(&format!("{ACME} --rust"));
    std::fs::copy(Tools::workspace().join("Cargo.lock"), workspace.path("out/rust/Cargo.lock"))
        .unwrap();
    let mut check = Command::new(env!("CARGO"));
    check.args([
        "clippy",
        "--offline",
        "--features",
        "full",
        "--target-dir",
        env!("CARGO_TARGET_TMPDIR"),
    ]);
    let output = check
        .args(["--", "--deny", "warnings", "--deny", "missing_docs"])
        .current_dir(workspace.path("out/rust"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
