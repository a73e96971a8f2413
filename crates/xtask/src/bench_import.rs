//! `cargo xtask bench-import`: against `tofu plan -generate-config-out`, on the same objects.

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use jetbridge_testkit::{Moto, Tofu, Tools};
use serde_json::json;

const TRUST: &str = r#"{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Principal":{"Service":"ec2.amazonaws.com"},"Action":"sts:AssumeRole"}]}"#;

/// Each type with its SDK call, the parameter that names it, and where the answer holds an ID that is not the name.
const TYPES: [[&str; 5]; 4] = [
    ["aws_secretsmanager_secret", "secretsmanager", "create_secret", "Name", "ARN"],
    ["aws_ecr_repository", "ecr", "create_repository", "repositoryName", ""],
    ["aws_cloudwatch_log_group", "logs", "create_log_group", "logGroupName", ""],
    ["aws_iam_role", "iam", "create_role", "RoleName", ""],
];

pub async fn run(objects: usize) -> Result<()> {
    let (binary, plugin) = (crate::build_jetbridge(&["--release"])?, Tools::get()?.plugin("aws")?);
    let moto = Moto::start_without_turns().await?;
    let cloud = moto.new_account();
    let planned = (0..objects).map(|at| (TYPES[at % TYPES.len()], format!("object-{at}")));
    let calls = planned.clone().map(|([_, service, operation, named_by, _], name)| match service {
        "iam" => (service, operation, json!({named_by: name, "AssumeRolePolicyDocument": TRUST})),
        _ => (service, operation, json!({named_by: name})),
    });
    let (mut ids, mut blocks) = (String::new(), String::new());
    for (([type_name, .., id_field], name), made) in planned.zip(cloud.sdk(calls).await?) {
        let id = made[id_field].as_str().unwrap_or(&name);
        ids += &format!("{type_name}={id}\n");
        blocks += &format!("import {{\n to = {type_name}.{name}\n id = \"{id}\"\n}}\n");
    }
    let tofu = Tofu::new(&cloud)?;
    tofu.write("ids", &ids)?;
    tofu.write("main.tf", &blocks)?;
    Tools::peers()?;

    let (start, calls) = (Instant::now(), cloud.calls().len());
    // It writes the configuration and may then refuse it, which takes no less time.
    let outcome = tofu.run(&["plan", "-generate-config-out=generated.tf"]).await;
    let theirs = start.elapsed().as_secs_f64();
    let generated = std::fs::read_to_string(tofu.folder().join("generated.tf"))
        .with_context(|| format!("{outcome:?}"))?;
    ensure!(generated.matches("\nresource ").count() == objects, "tofu did not write every object");
    let verdict = if outcome.is_ok() { "" } else { ", and refused what it wrote" };
    println!(
        "tofu plan -generate-config-out: {theirs:.1} s, {} cloud calls{verdict}",
        cloud.calls().len() - calls
    );

    let include = TYPES.map(|[type_name, ..]| format!("--include={type_name}"));
    for (what, arguments) in [
        ("by ID", &["--ids", "ids"][..]),
        ("by ID, --full", &["--ids", "ids", "--full"]),
        ("by listing", &[]),
    ] {
        let mut import = cloud.command(&binary);
        import
            .args(["import", "--provider", "aws", "--plugin"])
            .arg(&plugin)
            .args(&include)
            .args(arguments);
        let (start, calls) = (Instant::now(), cloud.calls().len());
        let output = import.current_dir(tofu.folder()).output().await?;
        let (ours, summary) =
            (start.elapsed().as_secs_f64(), String::from_utf8_lossy(&output.stderr));
        ensure!(
            output.status.success() && summary.ends_with(&format!("Wrote {objects} manifests.\n")),
            "{summary}"
        );
        println!(
            "jetbridge import {what}: {ours:.1} s, {} cloud calls, {:.2} of tofu's time",
            cloud.calls().len() - calls,
            ours / theirs
        );
    }
    Ok(())
}
