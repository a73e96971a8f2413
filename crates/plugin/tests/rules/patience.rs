//! How long a call is waited for.

use std::{net::TcpListener, time::Duration};

use anyhow::{Result, ensure};
use jetbridge_plugin::{Error, Launch, Plugin, ResourceType, fetch_schema};
use jetbridge_testkit::{Op, Tools, children_of, eventually};
use jetbridge_value::{Instance, Value};
use rustix::process::{Pid, Signal, kill_process};
use tokio::{
    join,
    time::{self, Instant},
};

use crate::rig::*;

const CALL_TIMEOUT: u64 = 180;

/// Waits for a call to a frozen process. No answer can come, so the clock may run ahead freely.
async fn assert_given_up<T>(call: impl Future<Output = Result<T, Error>>) {
    time::pause();
    let since = Instant::now();
    let lost = error(call.await);
    let waited = since.elapsed();
    time::resume();
    assert!(matches!(&lost, Error::Lost(how) if how == "hung, and was killed"), "{lost}");
    assert!((Duration::from_secs(30)..Duration::from_secs(51)).contains(&waited), "{waited:?}");
}

#[tokio::test]
async fn a_late_apply_is_waited_for_while_the_process_shows_signs_of_life() -> Result<()> {
    let rig = Rig::new().await?;
    let plugin = rig.start().await?;
    let held = rig.cloud.on(Op::Create).hold()?;
    let (applied, waited) = join!(rig.create(&plugin, "a"), async {
        rig.cloud.saw(Op::Create, 1).await?;
        // This is more health checks than may be missed, and each leap outlasts any other call.
        for checks in 1..=12 {
            leap(CALL_TIMEOUT + 1).await;
            rig.cloud.saw(Op::HealthCheck, checks).await?;
        }
        assert!(rig.cloud.things()?.is_empty());
        held.release()
    });
    waited?;
    rig.assert_made(&applied?, "a")?;
    assert!(plugin.is_fit());
    Ok(())
}

async fn time_out_a_read(rig: &Rig, plugin: &Plugin, made: &Instance) -> Result<()> {
    let (_held, before) = (rig.cloud.on(Op::Read).hold()?, rig.cloud.count(Op::Read)?);
    let (read, ()) = join!(plugin.read(rig.thing(), made), async {
        rig.cloud.saw(Op::Read, before + 1).await.unwrap();
        leap(CALL_TIMEOUT + 1).await;
    });
    assert!(matches!(error(read), Error::TimedOut(after) if after.as_secs() == CALL_TIMEOUT));
    Ok(())
}

#[tokio::test]
async fn only_three_timeouts_with_no_answer_between_them_make_a_process_unfit() -> Result<()> {
    let rig = Rig::new().await?;
    let plugin = rig.start().await?;
    let made = rig.create(&plugin, "a").await?.instance;
    for _ in 0..2 {
        time_out_a_read(&rig, &plugin, &made).await?;
    }
    assert!(plugin.read(rig.thing(), &made).await?.exists());
    for _ in 0..3 {
        assert!(plugin.is_fit());
        time_out_a_read(&rig, &plugin, &made).await?;
    }
    assert!(!plugin.is_fit());
    Ok(())
}

#[tokio::test]
async fn a_read_is_waited_for_up_to_its_own_limit_and_a_short_one_leaves_the_process_fit()
-> Result<()> {
    let rig = Rig::new().await?;
    let plugin = rig.start().await?;
    let made = rig.create(&plugin, "a").await?.instance;
    let held = rig.cloud.on(Op::Read).hold()?;
    let long = Duration::from_secs(2 * CALL_TIMEOUT);
    let (read, released) = join!(plugin.read_within(long, rig.thing(), &made), async {
        rig.cloud.saw(Op::Read, 1).await?;
        leap(CALL_TIMEOUT + 1).await;
        rig.cloud.saw(Op::HealthCheck, 1).await?;
        held.release()
    });
    released?;
    assert!(read?.exists());

    let short = Duration::from_millis(10);
    let mut holds = Vec::new();
    for count in 2..=5 {
        holds.push(rig.cloud.on(Op::Read).hold()?);
        let read = plugin.read_within(short, rig.thing(), &made).await;
        assert!(matches!(error(read), Error::TimedOut(after) if after == short));
        rig.cloud.saw(Op::Read, count).await?;
    }
    assert!(plugin.is_fit());
    Ok(())
}

#[tokio::test]
async fn a_process_that_hangs_is_killed_before_it_can_carry_out_its_apply() -> Result<()> {
    let rig = Rig::new().await?;
    let plugin = rig.start().await?;
    rig.cloud.on(Op::Create).freeze()?;
    let mut create = Box::pin(rig.create(&plugin, "a"));
    tokio::select! {
        _ = &mut create => panic!("a frozen process answered"),
        arrived = rig.cloud.saw(Op::Create, 1) => arrived?,
    }
    assert_given_up(create).await;
    assert!(!plugin.is_fit());
    ended(rig.cloud.processes()?[0]).await?;
    assert!(rig.cloud.things()?.is_empty());
    Ok(())
}

#[tokio::test]
async fn the_aws_plugin_is_killed_too_when_it_hangs() -> Result<()> {
    let path = Tools::get()?.plugin("aws")?;
    let schema = fetch_schema(&path).await?;
    // It is told to ask no service. If it did, the request would end at this listener.
    let dead_end = TcpListener::bind("127.0.0.1:0")?;
    let proxy = format!("http://{}", dead_end.local_addr()?);
    let environment = ["HTTP_PROXY", "HTTPS_PROXY"].map(|name| (name.into(), proxy.clone())).into();
    let config = Value::object([
        ("region", "us-east-1".into()),
        ("access_key", "test".into()),
        ("secret_key", "test".into()),
        ("skip_credentials_validation", true.into()),
        ("skip_requesting_account_id", true.into()),
        ("skip_metadata_api_check", "true".into()),
    ]);
    let launch = Launch { path: path.canonicalize()?, environment };
    let meta = schema.provider_meta.as_ref();
    let plugin =
        Plugin::configured(&launch, &schema.provider, meta, schema.capabilities, &config).await?;

    let is_aws = |id: &i32| {
        std::fs::read_link(format!("/proc/{id}/exe")).is_ok_and(|exe| exe == launch.path)
    };
    let process = children_of(std::process::id().try_into()?).into_iter().find(is_aws).unwrap();
    kill_process(Pid::from_raw(process).unwrap(), Signal::STOP)?;
    eventually("it to stop", async || {
        let status = std::fs::read_to_string(format!("/proc/{process}/status"))?;
        ensure!(status.contains("(stopped)"), "it still runs");
        Ok(())
    })
    .await?;
    let block = &schema.resources["aws_vpc"].block;
    let vpc = ResourceType { name: "aws_vpc", block, ty: &block.implied_type() };
    assert_given_up(plugin.validate(vpc, &Value::Null)).await;
    ended(process).await
}
