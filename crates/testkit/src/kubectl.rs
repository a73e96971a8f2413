//! kubectl, for what has to pass through the YAML parser and the validation that users' files meet.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use tokio::process::Command;

use crate::{ControlPlane, Tools, eventually};

impl ControlPlane {
    /// Runs kubectl as the administrator, on `files` if there are any, and returns what it printed.
    pub async fn kubectl(&self, arguments: &[&str], files: &[PathBuf]) -> Result<String> {
        let mut command = Command::new(Tools::get()?.program("kubectl"));
        command
            .env_clear()
            .env("KUBECONFIG", self.kubeconfig())
            .env("HOME", self.folder())
            .args(arguments);
        for file in files {
            command.arg("--filename").arg(file);
        }
        let output = command.kill_on_drop(true).output().await?;
        ensure!(
            output.status.success(),
            "kubectl {}: {}",
            arguments.join(" "),
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(String::from_utf8(output.stdout)?)
    }

    /// Creates one CRD from each file, and waits until all are served, which takes distinct names.
    pub async fn establish(&self, files: &[PathBuf]) -> Result<()> {
        let created =
            self.kubectl(&["create", "--validate=strict", "--warnings-as-errors"], files).await?;
        ensure!(
            created.lines().count() == files.len(),
            "{} files gave only:\n{created}",
            files.len()
        );
        let columns = r#"--output=custom-columns=:.status.conditions[?(@.type=="Established")].status,:.metadata.name"#;
        let all_established = async || {
            let listing = self.kubectl(&["get", "crds", "--no-headers", columns], &[]).await?;
            let waiting: Vec<_> =
                listing.lines().filter(|line| !line.starts_with("True")).collect();
            ensure!(waiting.is_empty(), "these are not: {waiting:?}");
            Ok(())
        };
        eventually("the CRDs to be established", all_established).await
    }
}
