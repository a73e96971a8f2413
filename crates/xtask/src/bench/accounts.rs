//! More accounts than the pool has plugin processes.

use std::{collections::HashSet, time::Duration};

use anyhow::Result;
use jetbridge_testkit::{Account, Moto};

use super::{
    Size,
    report::Findings,
    rig::{Rig, secret},
};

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
    let running = rig.start().await?;
    running.await_ready(total).await?;
    running.await_rest().await?;
    let before = running.metrics().await?;
    let in_time = before.sum("jetbridge_queue_wait_seconds_bucket", r#"le="10.0",priority="poll""#);
    findings.fact(
        "create: polls begun over 10 s late",
        before.sum("jetbridge_queue_wait_seconds_count", "poll") - in_time,
    );
    findings.fact("create: plugin starts", before.sum("jetbridge_plugin_starts_total", ""));
    findings.fact("create: anonymous MiB at peak", running.memory.peaks().anonymous);

    moto.proxy.take_calls();
    tokio::time::sleep(Duration::from_secs(size.accounts_poll).mul_f64(1.1)).await;
    let (calls, after) = (moto.proxy.take_calls(), running.metrics().await?);
    let read: HashSet<_> = calls
        .iter()
        .filter(|call| call.action == "DescribeSecret")
        .map(|call| &call.body)
        .collect();
    let since = |name: &str, part: &str| after.sum(name, part) - before.sum(name, part);
    findings.fact("poll: plugin starts", since("jetbridge_plugin_starts_total", ""));
    let polls = since("jetbridge_queue_wait_seconds_count", "poll");
    findings.fact("poll: count", polls);
    let late = |seconds: &str| {
        let bucket = format!(r#"le="{seconds}",priority="poll""#);
        polls - since("jetbridge_queue_wait_seconds_bucket", &bucket)
    };
    for seconds in ["1.0", "5.0"] {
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
    findings.goal(format!("{subject}: polls begun over 10 s late"), late("10.0"), 0.0);
    Ok(())
}
