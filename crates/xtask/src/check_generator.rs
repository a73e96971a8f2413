//! `cargo xtask check-generator`: all that is generated, where the tests take a sample.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Result, ensure};
use jetbridge_testkit::{ControlPlane, Tools};

/// An API server slows down with thousands of CRDs, so each one gets about this many.
const BATCH: usize = 200;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Part {
    Crds,
    Rust,
}

pub async fn run(only: Option<Part>) -> Result<()> {
    let (tools, binary) = (Tools::get()?, crate::build_jetbridge(&[])?);
    let root = Tools::workspace().join("target/check-generator");
    let generate = |provider: &str, plugin: PathBuf, flags: &[&str]| {
        let mut command = Command::new(&binary);
        command
            .args(["generate", "--allow-breaking", "--provider", provider, "--plugin"])
            .arg(plugin);
        let status = command.arg("--out").arg(root.join(provider)).args(flags).status()?;
        ensure!(status.success(), "cannot generate {provider}");
        Ok(root.join(provider))
    };
    let aws = generate("aws", tools.plugin("aws")?, &["--rust"])?;
    if only != Some(Part::Rust) {
        // The tests leave this one out, since they do not install Google's plugin.
        let test =
            ["test", "--workspace", "--test", "generate", "--", "--ignored", "credentials::"];
        ensure!(crate::cargo_command(&test).status()?.success(), "google shows credentials");
        let azure = generate("azure", tools.plugin("azurerm")?, &[])?;
        let google = generate("google", Tools::extra()?.plugin("google")?, &[])?;
        for out in [&aws, &azure, &google] {
            send_crds(&out.join("crds")).await?;
        }
    }
    if only != Some(Part::Crds) {
        build_groups(&aws.join("rust"))?;
    }
    Ok(())
}

async fn send_crds(folder: &Path) -> Result<()> {
    // A group stays together, because that is where names can collide.
    let mut groups = BTreeMap::<String, Vec<PathBuf>>::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        groups
            .entry(name.split('_').next().unwrap_or_default().to_owned())
            .or_default()
            .push(entry.path());
    }
    let total: usize = groups.values().map(Vec::len).sum();
    let (mut batch, mut done) = (Vec::new(), 0);
    for files in groups.into_values() {
        batch.extend(files);
        if batch.len() >= BATCH || done + batch.len() == total {
            ControlPlane::start().await?.establish(&batch).await?;
            done += std::mem::take(&mut batch).len();
            println!("{}: {done} of {total} CRDs established", folder.display());
        }
    }
    Ok(())
}

fn build_groups(generated: &Path) -> Result<()> {
    // Cargo would take a crate inside this checkout for a member of its workspace.
    let workspace = generated.parent().unwrap_or(generated);
    fs::write(
        workspace.join("Cargo.toml"),
        "[workspace]\nresolver = \"3\"\nmembers = [\"rust\"]\n",
    )?;
    fs::copy(Tools::workspace().join("Cargo.lock"), workspace.join("Cargo.lock"))?;
    let manifest = fs::read_to_string(generated.join("Cargo.toml"))?;
    let groups: Vec<_> = manifest.lines().filter_map(|line| line.strip_suffix(" = []")).collect();
    ensure!(!groups.is_empty(), "the generated crate has no features");
    for (at, group) in groups.iter().enumerate() {
        let mut build = crate::cargo_command(&["build", "--quiet", "--features", group]);
        build.current_dir(generated).envs([
            ("CARGO_INCREMENTAL", "0"),
            ("CARGO_PROFILE_DEV_DEBUG", "false"),
            ("CARGO_PROFILE_DEV_BUILD_OVERRIDE_OPT_LEVEL", "2"),
        ]);
        ensure!(build.status()?.success(), "the group {group} does not build");
        println!("{} of {} groups built: {group}", at + 1, groups.len());
    }
    Ok(())
}
