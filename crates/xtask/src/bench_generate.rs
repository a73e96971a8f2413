//! `cargo xtask bench-generate`: all AWS CRDs, against OpenTofu only printing the schema.

use std::{
    fs::{self, File},
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use jetbridge_testkit::Tools;

const ROUNDS: usize = 5;
const MAX_RATIO: f64 = 1.5;
const MAX_MIB: u64 = 1024;

pub fn run() -> Result<()> {
    let (plugin, tofu) = (Tools::get()?.plugin("aws")?, Tools::extra()?.program("tofu"));
    let binary = crate::build_jetbridge(&["--release"])?;
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path();
    // An override needs no `tofu init`, and so no network.
    let plugins = plugin.parent().context("the plugin has no folder")?;
    fs::write(
        folder.join("tofurc"),
        format!(
            "provider_installation {{\n dev_overrides {{ \"hashicorp/aws\" = {plugins:?} }}\n}}\n"
        ),
    )?;
    fs::write(
        folder.join("main.tf"),
        "terraform {\n required_providers {\n aws = { source = \"hashicorp/aws\" }\n }\n}\n",
    )?;

    let (mut theirs, mut ours) = (Vec::new(), Vec::new());
    for round in 1..=ROUNDS {
        let mut schema = Command::new(&tofu);
        schema.args(["providers", "schema", "-json"]).env("TF_CLI_CONFIG_FILE", "tofurc");
        let (tofu_time, tofu_mib) =
            measure(schema.current_dir(folder).stdout(File::create(folder.join("schema.json"))?))?;
        let mut generate = Command::new(&binary);
        generate.args(["generate", "--provider", "aws", "--out", "out", "--plugin"]).arg(&plugin);
        let (time, mib) = measure(generate.current_dir(folder).stderr(Stdio::null()))?;
        fs::remove_dir_all(folder.join("out"))?;
        println!(
            "round {round}: tofu {tofu_time:.2} s, {tofu_mib} MiB; jetbridge {time:.2} s, {mib} MiB"
        );
        ensure!(
            mib < MAX_MIB,
            "jetbridge and the plugin took {mib} MiB, and the limit is {MAX_MIB}"
        );
        theirs.push(tofu_time);
        ours.push(time);
    }
    let (theirs, ours) = (median(theirs), median(ours));
    println!("median: tofu {theirs:.2} s, jetbridge {ours:.2} s, ratio {:.2}", ours / theirs);
    ensure!(ours <= theirs * MAX_RATIO, "the ratio is above {MAX_RATIO}");
    Ok(())
}

fn median(mut seconds: Vec<f64>) -> f64 {
    seconds.sort_by(f64::total_cmp);
    seconds[seconds.len() / 2]
}

/// Seconds, and the most MiB that the process and its children held at one sampling.
fn measure(command: &mut Command) -> Result<(f64, u64)> {
    let (start, mut child, mut peak) = (Instant::now(), command.spawn()?, 0);
    loop {
        if let Some(status) = child.try_wait()? {
            ensure!(status.success(), "{command:?} failed");
            ensure!(peak > 0, "this benchmark reads memory use from Linux's /proc");
            return Ok((start.elapsed().as_secs_f64(), peak / 1024));
        }
        peak = peak.max(resident_kib(&child.id().to_string()));
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn resident_kib(id: &str) -> u64 {
    let status = fs::read_to_string(format!("/proc/{id}/status")).unwrap_or_default();
    let own = status
        .lines()
        .find_map(|line| line.strip_prefix("VmRSS:")?.split_whitespace().next()?.parse().ok());
    let threads = fs::read_dir(format!("/proc/{id}/task")).into_iter().flatten().flatten();
    let children: String = threads
        .filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok())
        .collect();
    own.unwrap_or(0) + children.split_whitespace().map(resident_kib).sum::<u64>()
}
