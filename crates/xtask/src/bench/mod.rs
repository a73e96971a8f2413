//! `cargo xtask bench`: the controller and its plugins at scale. docs/performance.md has the method.

mod accounts;
mod estate;
mod floor;
mod growth;
mod idle;
mod polls;
mod references;
mod report;
mod restart;
mod rig;
mod tofu;
mod usage;

use std::{path::PathBuf, time::Duration};

use anyhow::Result;
use clap::ValueEnum;
use jetbridge_testkit::Tools;

use self::report::{Findings, Report};

#[derive(clap::Args)]
pub struct Bench {
    /// The sizes that the goals name, instead of the quick ones
    #[arg(long)]
    full: bool,
    /// Run this scenario, and keep the earlier results of the others. May be repeated
    #[arg(long, value_enum)]
    only: Vec<Scenario>,
    /// Where the JSON and the chart go [default: target/bench]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Scenario {
    /// One AWS account: creates, polls, memory, one new resource, a restart
    Estate,
    /// Ten times as many resources of the `random` plugin
    Growth,
    /// More AWS accounts than plugin processes
    Accounts,
    /// Many kinds and Secrets, and no resource
    Idle,
    /// One resource with 200 references, and one with 2,000
    References,
}

struct Size {
    name: &'static str,
    /// Created against the clock. Ten times as many make the estate, and the large side of `Growth`.
    batch: usize,
    /// The estate's `--poll`, in seconds. Both sizes come to the same polls a second.
    poll: u64,
    /// How long polls are watched.
    window: Duration,
    newcomers: usize,
    accounts: usize,
    per_account: usize,
    accounts_poll: u64,
    kinds: usize,
}

impl Size {
    fn estate(&self) -> usize {
        self.batch * 10
    }
}

const QUICK: Size = Size {
    name: "quick",
    batch: 50,
    poll: 30,
    window: Duration::from_secs(20),
    newcomers: 20,
    accounts: 12,
    per_account: 5,
    accounts_poll: 30,
    kinds: 50,
};

const FULL: Size = Size {
    name: "full",
    batch: 1000,
    poll: 600,
    window: Duration::from_secs(60),
    newcomers: 200,
    accounts: 50,
    per_account: 40,
    accounts_poll: 120,
    kinds: 500,
};

pub async fn run(bench: Bench) -> Result<()> {
    if cfg!(debug_assertions) {
        // The floor's client and the proxy run in this process, and a slow floor would flatter us.
        crate::cargo(&["build", "--release", "--workspace", "--bins"])?;
        let debug = std::env::current_exe()?;
        let mut release = std::process::Command::new(debug.with_file_name("../release/xtask"));
        anyhow::ensure!(
            release.args(std::env::args_os().skip(1)).status()?.success(),
            "the benchmark failed"
        );
        return Ok(());
    }
    let size = if bench.full { &FULL } else { &QUICK };
    let out = bench.out.unwrap_or_else(|| Tools::workspace().join("target/bench"));
    let mut report = Report::open(&out, size.name)?;
    for scenario in Scenario::value_variants() {
        if !bench.only.is_empty() && !bench.only.contains(scenario) {
            continue;
        }
        let mut findings = Findings::begin();
        match scenario {
            Scenario::Estate => estate::run(size, &mut findings).await?,
            Scenario::Growth => growth::run(size, &mut findings).await?,
            Scenario::Accounts => accounts::run(size, &mut findings).await?,
            Scenario::Idle => idle::run(size, &mut findings).await?,
            Scenario::References => references::run(&mut findings).await?,
        }
        report.add(&format!("{scenario:?}").to_lowercase(), findings)?;
    }
    report.print();
    Ok(())
}
