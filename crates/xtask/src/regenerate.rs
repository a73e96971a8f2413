//! `cargo xtask regenerate`

use std::{path::Path, process::Command};

use anyhow::{Result, ensure};
use jetbridge_testkit::Tools;

/// The types whose kinds examples/ uses.
const TYPES: [&str; 6] = [
    "aws_iam_role",
    "aws_kms_key",
    "aws_s3_bucket",
    "aws_secretsmanager_secret",
    "aws_subnet",
    "aws_vpc",
];

/// `flags` go to `jetbridge generate`.
pub fn run(binary: &Path, flags: &[String]) -> Result<()> {
    let mut command = Command::new(binary);
    command
        .current_dir(Tools::workspace())
        .args([
            "generate",
            "--provider",
            "aws",
            "--out",
            ".",
            "--rust",
            "crates/apis",
            "--no-bundle",
        ])
        .args(TYPES.iter().flat_map(|name| ["--include", name]))
        .arg("--plugin")
        .arg(Tools::get()?.plugin("aws")?)
        .args(flags);
    ensure!(
        command.status()?.success(),
        "crds/ and crates/apis are not up to date; `cargo xtask regenerate` writes them"
    );
    Ok(())
}
