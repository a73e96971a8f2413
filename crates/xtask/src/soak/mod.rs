//! `cargo xtask soak`: resources live through kills, outages, cloud errors and their operators'
//! mistakes. Then the cloud is counted.
//!
//! The kills are divided into rounds, each with a cluster and an account of its own, so that the last
//! kill costs no more than the first. Several run at once, since a controller that was just killed
//! mostly waits.

mod audit;
mod churn;
mod kills;
mod kinds;
mod mistakes;
mod rig;
mod site;
mod table;
mod tally;

use std::num::NonZeroUsize;

use anyhow::{Result, ensure};
use futures::{FutureExt, StreamExt, future::join_all, stream};
use tokio::time::Instant;

use self::{
    churn::Churn,
    mistakes::Mistake,
    rig::{Parts, Rig},
    tally::{Harm, Tally},
};

const KILLS_PER_ROUND: usize = 125;
const KILLS_PER_MISTAKE: usize = 8;

#[derive(clap::Args)]
pub struct Soak {
    #[arg(long, default_value = "1000")]
    kills: usize,
    /// How many resources live at once in each cluster, besides those of mistakes
    #[arg(long, default_value = "12")]
    resources: NonZeroUsize,
    /// How many clusters run at once
    #[arg(long, default_value = "3")]
    clusters: NonZeroUsize,
    /// Fixes the random choices. Where a kill lands is up to the machine, and later choices hang on it
    #[arg(long, default_value = "1")]
    seed: u64,
}

impl Soak {
    pub async fn run(self) -> Result<()> {
        let (parts, began) = (Parts::prepare().await?, Instant::now());
        let rounds =
            self.kills.div_ceil(KILLS_PER_ROUND).max(1).next_multiple_of(self.clusters.get());
        let rounds = (0..rounds).map(|at| self.round(&parts, at + 1, (self.kills + at) / rounds));
        let mut rounds = stream::iter(rounds).buffer_unordered(self.clusters.get());
        let mut total = Tally::default();
        while let Some(tally) = rounds.next().await {
            total.absorb(tally);
        }
        println!("\n{total}\nin {} s", began.elapsed().as_secs());
        ensure!(total.is_clean(), "the soak has failed; the evidence is above");
        Ok(())
    }

    /// A round that breaks off counts against the run, and leaves the others to go on.
    async fn round(&self, parts: &Parts, number: usize, kills: usize) -> Tally {
        let (tally, name) = (Tally::default(), format!("round {number}"));
        let played = async {
            let (mut rig, site) = Rig::start(parts, number, &tally).await?;
            let mut random = fastrand::Rng::with_seed(self.seed ^ (number as u64) << 32);
            let mut churn = Churn::new(&site, self.resources.get(), random.fork());
            let count = (kills / KILLS_PER_MISTAKE).max(Mistake::ALL.len());
            let mistakes = (0..count).map(|at| mistakes::make(&site, at, at * kills / count));
            let killing = async {
                kills::deal(&mut rig, &site, &mut churn, kills, random).await?;
                audit::of_the_living(&site, &churn.subjects).await
            };
            tokio::try_join!(killing, join_all(mistakes).map(Ok))?;
            audit::of_the_end(&site, &mut churn).await?;
            let log = rig.log();
            for (what, words) in [
                ("lost creates found by their token", "carries the token"),
                ("lost creates confirmed to have made nothing", "CreateLeftNoObject"),
            ] {
                tally.count(what, log.matches(words).count());
            }
            tally.print_evidence(&log);
            anyhow::Ok(())
        };
        if let Err(error) = played.await {
            tally.found(Harm::Stuck, &name, format!("{error:#}"));
        }
        println!("{name}: done");
        tally
    }
}
