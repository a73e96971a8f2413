//! `cargo xtask differential`: wherever `tofu apply` converges, jetbridge has to.
//!
//! A trial takes one field of one kind through changes in the cloud and in the manifest. It does so
//! twice, on an object that jetbridge manages and on a twin that OpenTofu does. Each step is a case.

mod author;
mod cases;
mod cloud;
mod compare;
mod coverage;
mod reference;
mod report;
mod rig;
mod scene;
mod subject;

use std::{collections::BTreeSet, path::PathBuf, time::Instant};

use anyhow::{Context, Result, ensure};
use futures::{
    FutureExt,
    future::{join_all, try_join_all},
};
use globset::Glob;
use tokio::sync::Semaphore;

use self::{
    cases::{Cases, Trial},
    reference::Reference,
    report::{Report, judge},
    rig::Rig,
    scene::Stage,
};

/// Trials of slow kinds mostly wait, and do not count.
const TRIALS_AT_ONCE: usize = 32;

#[derive(clap::Args)]
pub struct Differential {
    /// Only the Terraform types that match
    #[arg(long, value_name = "GLOB", default_value = "*")]
    kind: Glob,
    /// Only the fields that match. Arguments are then not accounted for
    #[arg(long, value_name = "GLOB")]
    field: Option<Glob>,
    /// Only this many trials, none of a slow kind. Arguments are then not accounted for
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    /// Picks the sample
    #[arg(long, default_value = "1")]
    seed: u64,
    /// List each argument that is left out and each case that is counted apart, with the reason
    #[arg(long)]
    gaps: bool,
    /// Keep OpenTofu's outcomes in this file, and reuse those that it already holds
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
    /// The binary to test, in place of a fresh build
    #[arg(long, value_name = "PATH")]
    jetbridge: Option<PathBuf>,
}

impl Differential {
    pub async fn run(self) -> Result<()> {
        let cases = Cases::load()?;
        let trials = self.choose(cases.trials()?);
        ensure!(!trials.is_empty(), "cases.yaml has no such kind or field");
        let tested: BTreeSet<&str> = trials.iter().map(|trial| trial.type_name).collect();
        let binary = self.jetbridge.clone().map_or_else(|| crate::build_jetbridge(&[]), Ok)?;
        let began = Instant::now();
        let rig = Rig::start(&binary, &cases, &tested).await?;
        let (stage, mut report) = (Stage::new(&rig.cloud, &cases), Report::default());
        eprintln!("The controller logs to {}", rig.controller.log_path().display());

        let mut reference: Reference = match &self.reference {
            Some(file) if file.exists() => serde_json::from_slice(&std::fs::read(file)?)?,
            _ => Reference::default(),
        };
        let twins = async {
            reference.complete(&stage, &trials).await?;
            let kept = serde_json::to_vec(&reference)?;
            anyhow::Ok(self.reference.iter().try_for_each(|file| std::fs::write(file, &kept))?)
        };
        let places = Semaphore::new(TRIALS_AT_ONCE);
        let played = trials.iter().map(async |trial| {
            let _place = if trial.cases.slow { None } else { Some(places.acquire().await?) };
            anyhow::Ok(subject::run(&rig, trial, &stage.for_trial("ours", trial).await?).await)
        });
        let is_whole = self.field.is_none() && self.sample.is_none();
        let accounts = tested.iter().filter(|_| is_whole).enumerate().map(async |(at, &name)| {
            let arguments = coverage::of_kind(&stage, at, name, &cases.kinds[name]).await;
            anyhow::Ok((name, arguments.context(name.to_owned())?))
        });
        let ((), played, accounts) =
            tokio::try_join!(twins, try_join_all(played), join_all(accounts).map(Ok))?;

        for account in accounts {
            match account {
                Ok((name, all)) => all.iter().for_each(|(a, c)| report.add_argument(name, a, *c)),
                Err(error) => report.failures.push(format!("{error:#}")),
            }
        }
        for (trial, ours) in trials.iter().zip(&played) {
            let twin = reference.of(trial);
            for (at, ((step, twin), ours)) in trial.steps.iter().zip(twin).zip(ours).enumerate() {
                report.add_case(trial, at, judge(trial, step, twin, ours));
            }
        }
        report.print(self.gaps);
        println!("\n{} trials in {} s", trials.len(), began.elapsed().as_secs());
        ensure!(report.failures.is_empty(), "{} failures, listed above", report.failures.len());
        // A broken rig would otherwise pass, with every case counted apart.
        let all: usize = trials.iter().map(|trial| trial.steps.len()).sum();
        ensure!(report.passed() * 2 > all, "half the cases or more showed nothing; see --gaps");
        Ok(())
    }

    fn choose<'a>(&self, mut trials: Vec<Trial<'a>>) -> Vec<Trial<'a>> {
        let (kind, field) =
            (self.kind.compile_matcher(), self.field.as_ref().map(Glob::compile_matcher));
        trials.retain(|trial| {
            kind.is_match(trial.type_name) && field.as_ref().is_none_or(|f| f.is_match(trial.field))
        });
        if let Some(size) = self.sample {
            trials.retain(|trial| !trial.cases.slow);
            fastrand::Rng::with_seed(self.seed).shuffle(&mut trials);
            trials.truncate(size);
        }
        trials
    }
}
