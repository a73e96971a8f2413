//! What kinds without resources, and other people's Secrets, cost.

use anyhow::{Result, ensure};
use jetbridge_testkit::eventually;
use serde_json::json;

use super::{Size, report::Findings, rig::Rig};

pub async fn run(size: &Size, findings: &mut Findings) -> Result<()> {
    // The bundle holds every AWS kind. Of the CRDs, the first cluster-scoped ones stay.
    let rig = Rig::bare("aws", &["--provider", "aws"]).await?;
    let folder = rig.generated.path().join("crds");
    let mut files: Vec<String> = std::fs::read_dir(&folder)?
        .flatten()
        .map(|file| file.file_name().to_string_lossy().into_owned())
        .collect();
    files.sort();
    let mut kinds = 0;
    for file in files.iter().filter(|file| !file.starts_with("aws.")) {
        match file.contains(".aws.upbound.io_") && kinds < size.kinds {
            true => kinds += 1,
            false => std::fs::remove_file(folder.join(file))?,
        }
    }
    rig.plane.install(&folder).await?;
    let secrets = size.estate();
    let secret = |at| {
        let metadata = json!({"namespace": "default", "name": format!("unrelated-{at}")});
        json!({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "stringData": {"key": "x".repeat(2048)}})
    };
    rig.apply_all((0..secrets).map(secret)).await?;

    let running = rig.start().await?;
    let watched = async || {
        let metrics = rig.plane.metrics().await?;
        let watches = metrics.series("apiserver_longrunning_requests");
        let kinds = watches
            .filter(|(labels, open)| labels.contains(".aws.upbound.io") && *open > 0.0)
            .count();
        ensure!(kinds >= size.kinds, "{kinds} kinds are watched");
        Ok(())
    };
    eventually("a watch on every kind", watched).await?;
    tokio::time::sleep(size.window / 4).await;
    let (peaks, subject) =
        (running.memory.peaks(), format!("{kinds} idle kinds and {secrets} Secrets"));
    findings.goal(
        format!("{subject}: controller, resident MiB at peak"),
        peaks.controller_resident,
        100.0,
    );
    findings.goal(format!("{subject}: plugin processes"), peaks.plugins as f64, 0.0);
    Ok(())
}
