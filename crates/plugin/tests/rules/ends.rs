//! Crashes, interrupts and shutdowns.

use anyhow::Result;
use jetbridge_plugin::Error;
use jetbridge_testkit::Op;
use jetbridge_value::Diagnostic;
use tokio::join;

use crate::rig::*;

#[tokio::test]
async fn a_panic_is_reported_by_its_function_alone_and_a_new_process_carries_on() -> Result<()> {
    let rig = Rig::new().await?;
    let plugin = rig.start().await?;
    let made = rig.create(&plugin, "a").await?.instance;
    // The panic's message quotes the password.
    rig.cloud.on(Op::Read).of("a").panic()?;
    let crash = error(plugin.read(rig.thing(), &made).await);
    assert_eq!(
        crash.to_string(),
        "the plugin ended (exit status: 2) with a panic in thing.Read; a new process takes its place"
    );
    assert!(!plugin.is_fit());
    assert!(matches!(error(plugin.read(rig.thing(), &made).await), Error::Lost(_)));

    assert_eq!(rig.start().await?.read(rig.thing(), &made).await?.state, made.state);
    let reads = rig.cloud.visits()?.into_iter().filter(|visit| visit.op == Op::Read);
    assert_eq!(Vec::from_iter(reads.map(|read| read.process)), rig.cloud.processes()?);
    Ok(())
}

#[tokio::test]
async fn a_panic_leaves_every_apply_of_its_process_in_doubt() -> Result<()> {
    let rig = Rig::new().await?;
    let plugin = rig.start().await?;
    let _held = rig.cloud.on(Op::Create).of("bystander").afterwards().hold()?;
    rig.cloud.on(Op::Create).of("poison").panic()?;
    let (bystander, poison) = join!(rig.create(&plugin, "bystander"), async {
        rig.cloud.made("bystander").await.unwrap();
        rig.create(&plugin, "poison").await
    });
    for lost in [error(bystander), error(poison)] {
        assert!(matches!(lost, Error::Lost(how) if how.ends_with("a panic in thing.Create")));
    }
    assert_eq!(rig.cloud.things()?, [rig.cloud.thing("bystander")?]);
    Ok(())
}

#[tokio::test]
async fn an_interrupted_apply_gives_its_partial_state_and_without_one_is_in_doubt() -> Result<()> {
    let rig = Rig::new().await?;
    let plugin = rig.start().await?;
    let _begun = rig.cloud.on(Op::Create).of("begun").afterwards().hold()?;
    let _unbegun = rig.cloud.on(Op::Create).of("unbegun").hold()?;
    let (begun, unbegun, ()) =
        join!(rig.create(&plugin, "begun"), rig.create(&plugin, "unbegun"), async {
            rig.cloud.saw(Op::Create, 2).await.unwrap();
            plugin.interrupt().await;
        });
    let begun = begun?;
    rig.assert_made(&begun, "begun")?;
    assert_eq!(begun.errors, [Diagnostic::new("interrupted")]);
    assert!(matches!(error(unbegun), Error::Lost(how) if how.contains("interrupted")));
    assert!(!plugin.is_fit());
    Ok(())
}

#[tokio::test]
async fn a_process_ends_when_it_is_dropped_or_shut_down_even_if_it_is_frozen() -> Result<()> {
    let rig = Rig::new().await?;
    let (dropped, willing, frozen) = (rig.start().await?, rig.start().await?, rig.start().await?);
    drop(dropped);
    willing.shut_down().await;
    rig.cloud.on(Op::Create).freeze()?;
    let (cut_off, ()) = join!(rig.create(&frozen, "a"), async {
        rig.cloud.saw(Op::Create, 1).await.unwrap();
        frozen.shut_down().await;
    });
    assert!(matches!(error(cut_off), Error::Lost(how) if how.contains("signal: 9")));
    assert_eq!(rig.cloud.processes()?.len(), 3);
    for process in rig.cloud.processes()? {
        ended(process).await?;
    }
    Ok(())
}
