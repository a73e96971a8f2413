//! Whether the time for each resource grows with their number. The `random` plugin costs next to nothing.

use anyhow::{Result, ensure};
use serde_json::json;
use tokio::time::Instant;

use super::{Size, report::Findings, rig::Rig, usage::cpu_seconds};

pub async fn run(size: &Size, findings: &mut Findings) -> Result<()> {
    let (few, many) = (size.batch, size.estate());
    let (before, after) = (millis_each(few, findings).await?, millis_each(many, findings).await?);
    let measure = format!("From {few} to {many} resources: % more time for each");
    findings.goal(measure, (after / before - 1.0) * 100.0, 20.0);
    Ok(())
}

async fn millis_each(count: usize, findings: &mut Findings) -> Result<f64> {
    let mut rig = Rig::new("random", &["--include", "random_pet"]).await?;
    // Or the rate limit would be measured.
    rig.controller = rig.controller.with(&["--max-reconcile-rate", "10000"]);
    let config = json!({"apiVersion": "random.jetbridge.io/v1beta1", "kind": "ProviderConfig", "metadata": {"name": "default"}});
    let pet = |at| {
        json!({
            "apiVersion": "random.jetbridge.io/v1alpha1", "kind": "Pet", "metadata": {"name": format!("pet-{at}")},
            "spec": {"forProvider": {"length": 3}},
        })
    };
    rig.apply_all((0..count).map(pet).chain([config])).await?;
    let running = rig.start().await?;
    let controller = [running.process.id()?];
    // Start-up would weigh ten times as much on the smaller size.
    let head_start = running.await_ready(1).await?;
    ensure!(head_start < count, "all {count} were Ready before the clock started");
    let (began, cpu_before) = (Instant::now(), cpu_seconds(&controller));
    running.await_ready(count).await?;
    let each = |seconds: f64| seconds * 1000.0 / (count - head_start) as f64;
    let (millis, cpu) =
        (each(began.elapsed().as_secs_f64()), cpu_seconds(&controller) - cpu_before);
    findings.fact(format!("{count}: ms each"), millis);
    findings.fact(format!("{count}: CPU ms each, controller"), each(cpu));
    Ok(millis)
}
