//! What a controller that runs the command line pays for one reconcile.

use anyhow::Result;
use jetbridge_testkit::{Account, Tofu};

use super::usage::ended_children_cpu_seconds;

const RESOURCE: &str = "resource \"aws_secretsmanager_secret\" \"one\" {\n name = \"tofu\"\n}\n";

/// CPU seconds of OpenTofu and its plugins, for a plan of one secret that finds no change. The lesser of two.
pub async fn plan_cpu_seconds(account: &Account) -> Result<f64> {
    let tofu = Tofu::new(account)?;
    tofu.write("secret.tf", RESOURCE)?;
    tofu.run(&["apply", "-auto-approve"]).await?;
    let plan = async || {
        let before = ended_children_cpu_seconds();
        tofu.run(&["plan", "-detailed-exitcode"]).await?;
        anyhow::Ok(ended_children_cpu_seconds() - before)
    };
    Ok(plan().await?.min(plan().await?))
}
