//! More accounts than the pool has plugin processes.

use std::{
    collections::HashSet,
    time::{Duration, Instant},
};

use anyhow::Result;
use jetbridge_testkit::{Account, Metrics, Moto};

use super::{
    Size,
    report::Findings,
    rig::{Rig, Running, secret},
    usage::{children_cpu_seconds, cpu_seconds},
};

fn polls_begun(metrics: &Metrics) -> f64 {
    metrics.sum("jetbridge_queue_wait_seconds_count", "poll")
}

/// `seconds` is a bound of the histogram.
fn polls_later_than(metrics: &Metrics, seconds: u32) -> f64 {
    let bucket = format!(r#"le="{seconds}.0",priority="poll""#);
    polls_begun(metrics) - metrics.sum("jetbridge_queue_wait_seconds_bucket", &bucket)
}

/// Returns the metrics as they are once the controller is at rest.
async fn create(
    rig: &Rig,
    moto: &Moto,
    total: usize,
    findings: &mut Findings,
) -> Result<(Running, Metrics)> {
    let (clocks, began) = (rig.time_surroundings(moto)?, Instant::now());
    let running = rig.start().await?;
    running.await_ready(total).await?;
    findings.fact("create: seconds", began.elapsed().as_secs_f64());
    running.await_rest().await?;
    findings.fact("create: seconds until at rest", began.elapsed().as_secs_f64());
    let controller = running.process.id()?;
    let ours =
        [("controller", cpu_seconds(&[controller])), ("plugins", children_cpu_seconds(controller))];
    for (part, seconds) in clocks.spent().chain(ours) {
        findings.fact(format!("create: CPU seconds, {part}"), seconds);
    }
    let metrics = running.metrics().await?;
    findings.fact("create: polls", polls_begun(&metrics));
    for seconds in [10, 60, 120, 300] {
        let late = polls_later_than(&metrics, seconds);
        findings.fact(format!("create: polls begun over {seconds} s late"), late);
    }
    findings.fact("create: plugin starts", metrics.sum("jetbridge_plugin_starts_total", ""));
    findings.fact("create: anonymous MiB at peak", running.memory.peaks().anonymous);
    Ok((running, metrics))
}

pub async fn run(size: &Size, findings: &mut Findings) -> Result<()> {
    let moto = Moto::start_without_turns().await?;
    let accounts: Vec<Account> = (0..size.accounts).map(|_| moto.new_account()).collect();
    let (rig, total) =
        (Rig::aws(&accounts, size.accounts_poll).await?, size.accounts * size.per_account);
    // In turns, which is the worst order for the pool.
    let manifests = (0..total)
        .zip(accounts.iter().cycle())
        .map(|(at, account)| secret(account, &format!("secret-{at}")));
    rig.apply_all(manifests).await?;
    let (running, before) = create(&rig, &moto, total, findings).await?;

    moto.proxy.take_calls();
    tokio::time::sleep(Duration::from_secs(size.accounts_poll).mul_f64(1.1)).await;
    let (calls, after) = (moto.proxy.take_calls(), running.metrics().await?);
    let read: HashSet<_> = calls
        .iter()
        .filter(|call| call.action == "DescribeSecret")
        .map(|call| &call.body)
        .collect();
    let starts = |metrics: &Metrics| metrics.sum("jetbridge_plugin_starts_total", "");
    findings.fact("poll: plugin starts", starts(&after) - starts(&before));
    findings.fact("poll: count", polls_begun(&after) - polls_begun(&before));
    let late = |seconds| polls_later_than(&after, seconds) - polls_later_than(&before, seconds);
    for seconds in [1, 5] {
        findings.fact(format!("poll: begun over {seconds} s late"), late(seconds));
    }
    findings.fact("failed passes", after.sum("jetbridge_passes_total", "error"));
    findings.fact("plugin processes at peak", running.memory.peaks().plugins as f64);
    let subject = format!("{} accounts of {}", size.accounts, size.per_account);
    findings.goal(
        format!("{subject}: anonymous MiB in all at peak"),
        running.memory.peaks().anonymous,
        1536.0,
    );
    findings.goal(
        format!("{subject}: resources not read within 1.1 intervals"),
        total as f64 - read.len() as f64,
        0.0,
    );
    findings.goal(format!("{subject}: polls begun over 10 s late"), late(10), 0.0);
    Ok(())
}
