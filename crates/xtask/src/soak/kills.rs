//! Killing the controller, the plugin and the API server, each in the middle of work.

use std::time::Duration;

use anyhow::{Context, Result};
use jetbridge_testkit::{Call, Fault};
use tokio::{
    sync::mpsc::UnboundedReceiver,
    time::{Instant, sleep, timeout},
};

use super::{churn::Churn, rig::Rig, site::Site};

const KILLS_PER_OUTAGE: usize = 50;
/// A cloud that hears nothing for this long has nothing to do, so the user does something.
const LULL: Duration = Duration::from_millis(700);
/// So it is if it hears only reads for this long.
const ONLY_READS: Duration = Duration::from_secs(2);
/// A kill that has found no work to land on by then ends the round.
const STANDSTILL: Duration = Duration::from_secs(180);

pub async fn deal(
    rig: &mut Rig<'_>,
    site: &Site<'_>,
    churn: &mut Churn<'_>,
    kills: usize,
    mut random: fastrand::Rng,
) -> Result<()> {
    let (proxy, key, began) = (&site.cloud.proxy, &site.cloud.access_key, Instant::now());
    let mut calls = proxy.listen(key);
    for kill in 1..=kills {
        let has_outage = kill % KILLS_PER_OUTAGE == kills.min(KILLS_PER_OUTAGE) / 2;
        let moment = await_moment(rig, site, churn, &mut calls, has_outage, &mut random);
        let moment = timeout(STANDSTILL, moment).await;
        let moment = moment.with_context(|| format!("no work came: {}", rig.process.log()))??;
        // A plugin's death costs several starts, since its suspects get processes of their own.
        let victim = if random.usize(..3) == 0 && !rig.process.children().is_empty() {
            rig.process.kill_children()?;
            "plugin"
        } else {
            rig.restart().await?;
            "controller"
        };
        site.tally.count("kills", 1);
        site.tally.count(&format!("kills of the {victim}, {moment}"), 1);
        site.kills.send_replace(Some(kill));
        proxy.take_calls();
        if kill % 10 == 0 || kill == kills {
            println!(
                "round {}: {kill} of {kills} kills in {} s",
                site.round,
                began.elapsed().as_secs()
            );
        }
    }
    site.kills.send_replace(None);
    Ok(())
}

/// Returns when the next kill is due, and says what moment that is.
async fn await_moment(
    rig: &mut Rig<'_>,
    site: &Site<'_>,
    churn: &mut Churn<'_>,
    calls: &mut UnboundedReceiver<Call>,
    has_outage: bool,
    random: &mut fastrand::Rng,
) -> Result<&'static str> {
    churn.step().await?;
    // A new plugin first asks who it is. Any call before that is from the one that was killed.
    while calls.recv().await.is_some_and(|call| call.service != "sts") {}
    if has_outage {
        await_write(churn, calls).await?;
        rig.plane.kill_api_server().await?;
        rig.plane.restart_api_server().await?;
        site.tally.count("restarts of the API server", 1);
    }
    await_write(churn, calls).await?;
    if random.usize(..4) == 0 {
        let fault =
            if random.bool() { Fault::Unavailable } else { Fault::Reject("ThrottlingException") };
        site.cloud.proxy.inject(&site.cloud.access_key, "", random.usize(1..=2), fault);
    }
    // Some lives are long, so that passes of many calls come to their end too.
    let most = if random.usize(..10) == 0 { 8 } else { 2 };
    for _ in 0..random.usize(..=most) {
        await_write(churn, calls).await?;
    }
    if random.usize(..4) > 0 {
        return Ok("as a write reached the cloud");
    }
    // This reaches the storing of its result, and the next write's intent.
    sleep(Duration::from_millis(random.u64(..400))).await;
    Ok("up to 0.4 s after a write")
}

/// Returns as the next write arrives.
async fn await_write(churn: &mut Churn<'_>, calls: &mut UnboundedReceiver<Call>) -> Result<()> {
    loop {
        while calls.try_recv().is_ok() {}
        let since = Instant::now();
        while let Ok(Some(call)) = timeout(LULL, calls.recv()).await {
            if call.is_write() {
                return Ok(());
            } else if since.elapsed() > ONLY_READS {
                break;
            }
        }
        churn.step().await?;
    }
}
