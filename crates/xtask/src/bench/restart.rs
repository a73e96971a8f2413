//! A restart with a whole estate, watched until every resource has had its first pass.

use std::{collections::HashSet, time::Duration};

use anyhow::{Context, Result, ensure};
use jetbridge_testkit::Account;
use serde_json::json;
use tokio::time::{Instant, sleep};

use super::{
    Size,
    polls::Cost,
    report::Findings,
    rig::{Rig, Running, SECRET_VERSION},
};

/// The stretch over which the rate of reads is judged, in seconds.
const STRETCH: usize = 10;
/// First passes come on top of the usual polls, so twice the usual rate is to be expected.
const STAMPEDE: f64 = 3.0;

/// What reached the cloud.
#[derive(Default)]
struct Traffic {
    change_served: Option<Duration>,
    other_writes: u32,
    read: HashSet<String>,
    reads_by_second: Vec<u32>,
}

/// `last`, which is listed last, changes while no controller runs. Returns the cost of all that followed.
pub async fn run(
    rig: &Rig,
    account: &Account,
    size: &Size,
    last: &str,
    findings: &mut Findings,
) -> Result<(Running, Cost)> {
    let total = size.estate() + size.newcomers;
    let changed = rig.plane.object(SECRET_VERSION, "Secret", None, last);
    changed.edit(json!({"description": "second"})).await?;
    account.proxy.take_calls();
    let (began, mut traffic) = (Instant::now(), Traffic::default());
    let running = rig.start().await?;
    while traffic.read.len() < total || traffic.change_served.is_none() {
        let (elapsed, read) = (began.elapsed(), traffic.read.len());
        ensure!(elapsed.as_secs() < size.poll * 2, "only {read} of {total} were read again");
        sleep(Duration::from_millis(50)).await;
        traffic.take_in(account, last, began.elapsed());
    }
    let cost = Cost::so_far(&running).await?;
    let held = account.json("secretsmanager", "DescribeSecret", json!({"SecretId": last})).await?;
    ensure!(held["Description"] == "second", "the change did not reach the cloud");

    let errors = running.metrics().await?.sum("jetbridge_passes_total", "error");
    findings.fact("restart: failed passes", errors);
    findings.fact("restart: seconds until all were read", began.elapsed().as_secs_f64());
    let stretches = traffic.reads_by_second.windows(STRETCH).map(|reads| reads.iter().sum::<u32>());
    let busiest = stretches.max().unwrap_or_else(|| traffic.reads_by_second.iter().sum());
    let (busiest, at_rest) = (f64::from(busiest) / STRETCH as f64, total as f64 / size.poll as f64);
    findings.fact(format!("restart: reads a second, busiest {STRETCH} s"), busiest);
    findings.fact("restart: reads a second at rest", at_rest);
    findings.goal("Restart: cloud writes besides the change", traffic.other_writes.into(), 0.0);
    findings.goal(
        "Restart: busiest rate of reads, times that at rest",
        busiest / at_rest,
        STAMPEDE,
    );
    let served = traffic.change_served.context("the change was not served")?.as_secs_f64();
    findings.goal("Restart: seconds until a change reaches the cloud", served, 5.0);
    Ok((running, cost))
}

impl Traffic {
    fn take_in(&mut self, account: &Account, changed: &str, elapsed: Duration) {
        let mut reads = 0;
        for call in account.proxy.take_calls() {
            match (call.is_write(), call.body.contains(changed)) {
                (true, true) if self.change_served.is_none() => self.change_served = Some(elapsed),
                (true, _) => self.other_writes += 1,
                _ if call.action == "DescribeSecret" => {
                    reads += 1;
                    self.read.insert(call.body);
                }
                _ => {}
            }
        }
        self.reads_by_second.resize(elapsed.as_secs() as usize + 1, 0);
        self.reads_by_second.last_mut().into_iter().for_each(|second| *second += reads);
    }
}
