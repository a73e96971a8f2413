//! The project's own commands: `cargo xtask --help`.

mod bench;
mod bench_generate;
mod bench_import;
mod check_generator;
mod check_install;
mod check_package;
#[cfg(test)]
mod circles;
mod demo;
mod differential;
mod regenerate;
mod soak;

use std::process::Command;

use anyhow::{Result, ensure};
use clap::Parser;
use jetbridge_testkit::Tools;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Runs examples/ against a local API server, the real AWS plugin and moto
    Demo {
        /// Stay up until Ctrl-C, to explore with kubectl
        #[arg(long)]
        keep: bool,
    },
    /// Runs rustfmt, clippy and every test
    Test,
    /// Writes crds/ and crates/apis again
    Regenerate {
        /// For `jetbridge generate`, such as --check or --allow-breaking
        #[arg(allow_hyphen_values = true)]
        flags: Vec<String>,
    },
    /// Sends every aws, azure and google CRD to an API server, and builds all AWS Rust types
    CheckGenerator {
        /// Do one of the two
        #[arg(long)]
        only: Option<check_generator::Part>,
    },
    /// Packages all of AWS, pushes it, and runs the pulled image; then the same as a family
    CheckPackage,
    /// Installs jetbridge from git and from its packaged crates, and tries both binaries
    CheckInstall,
    /// Measures the controller and its plugins at scale, against a bare client and `tofu plan`
    Bench(bench::Bench),
    /// Times generating all AWS CRDs against `tofu providers schema -json`
    BenchGenerate,
    /// Times `jetbridge import` against `tofu plan -generate-config-out`
    BenchImport {
        #[arg(long, default_value = "1000")]
        objects: usize,
    },
    /// Creates, changes and deletes resources through kills, outages and mistakes, then counts what the cloud holds
    Soak(soak::Soak),
    /// Changes fields in the cloud and in manifests, and compares the outcome with OpenTofu's
    Differential(differential::Differential),
}

#[tokio::main]
async fn main() -> Result<()> {
    match Task::parse() {
        Task::Demo { keep } => demo::run(keep).await,
        Task::Test => test(),
        Task::Regenerate { flags } => regenerate::run(&build_jetbridge(&[])?, &flags),
        Task::CheckGenerator { only } => check_generator::run(only).await,
        Task::CheckPackage => check_package::run().await,
        Task::CheckInstall => check_install::run().await,
        Task::Bench(bench) => bench::run(bench).await,
        Task::BenchGenerate => bench_generate::run(),
        Task::BenchImport { objects } => bench_import::run(objects).await,
        Task::Soak(soak) => soak.run().await,
        Task::Differential(differential) => differential.run().await,
    }
}

fn test() -> Result<()> {
    Tools::get()?;
    cargo(&["fmt", "--all", "--check"])?;
    cargo(&["clippy", "--workspace", "--all-targets", "--locked", "--", "--deny", "warnings"])?;
    // With the features of the tests, or much of it would be built twice.
    regenerate::run(&build_jetbridge(&["--tests"])?, &["--check".into()])?;
    // Most tests wait on a plugin, so more run at once than there may be cores.
    let mut tests = cargo_command(&["test", "--workspace", "--locked", "--no-fail-fast"]);
    tests.args(["--", "--test-threads", "4"]);
    // Each test starts an API server, which by default spends much of that on collecting garbage.
    ensure!(tests.env("GOGC", "400").status()?.success(), "cargo test failed");
    // After a failure the logs in there are worth keeping.
    std::fs::remove_dir_all(Tools::workspace().join(".tools/run")).ok();
    Ok(())
}

fn cargo_command(arguments: &[&str]) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    // `cargo run` sets these for us, and build scripts that see them change would run again.
    for (name, _) in std::env::vars_os() {
        if ["CARGO_PKG_", "CARGO_MANIFEST_"]
            .iter()
            .any(|prefix| name.to_string_lossy().starts_with(prefix))
        {
            command.env_remove(name);
        }
    }
    command.current_dir(Tools::workspace()).args(arguments);
    command
}

fn cargo(arguments: &[&str]) -> Result<()> {
    ensure!(cargo_command(arguments).status()?.success(), "cargo {} failed", arguments.join(" "));
    Ok(())
}

/// Builds the `jetbridge` binary, and returns its path.
fn build_jetbridge(flags: &[&str]) -> Result<std::path::PathBuf> {
    let mut build = cargo_command(&[
        "build",
        "--workspace",
        "--bin",
        "jetbridge",
        "--message-format",
        "json-render-diagnostics",
    ]);
    let output = build.args(flags).stderr(std::process::Stdio::inherit()).output()?;
    ensure!(output.status.success(), "cargo build failed");
    let messages =
        serde_json::Deserializer::from_slice(&output.stdout).into_iter::<serde_json::Value>();
    let binary = messages
        .flatten()
        .filter(|message| {
            message["target"]["name"] == "jetbridge" && message["profile"]["test"] == false
        })
        .filter_map(|message| message["executable"].as_str().map(Into::into))
        .last();
    binary.ok_or_else(|| anyhow::anyhow!("cargo built no binary"))
}
