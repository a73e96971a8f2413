//! A start that fails says why.

use anyhow::Result;
use jetbridge_plugin::Error;
use jetbridge_testkit::{Op, test_plugin::HANDSHAKE};

use crate::rig::*;

async fn cause(rig: &mut Rig, handshake: &str) -> String {
    rig.launch.environment.variables.insert(HANDSHAKE.into(), handshake.into());
    match error(rig.start().await) {
        Error::Start { cause, .. } => cause,
        other => panic!("{other}"),
    }
}

#[tokio::test]
async fn a_bad_handshake_is_explained() -> Result<()> {
    let mut rig = Rig::new().await?;
    let nowhere = format!("1|6|unix|{}/no-socket|grpc|", rig.cloud.address());
    for (handshake, expected) in [
        ("usage: plugin", "it printed \"usage: plugin\" instead of a handshake"),
        (&"x".repeat(100_000), "xxx\" instead of a handshake"),
        (&nowhere.replace("|6|", "|4|"), "it speaks plugin protocol 4"),
        (&nowhere.replace("|grpc|", "|netrpc|"), "it does not offer gRPC on a Unix socket"),
        (&nowhere, "its socket: "),
    ] {
        let cause = cause(&mut rig, handshake).await;
        assert!(cause.contains(expected) && cause.len() < 200, "{cause}");
    }
    Ok(())
}

#[tokio::test]
async fn a_handshake_that_never_comes_is_given_up_on() -> Result<()> {
    let mut rig = Rig::new().await?;
    tokio::time::pause();
    assert_eq!(cause(&mut rig, "").await, "it sent no handshake within 60s");
    Ok(())
}

#[tokio::test]
async fn a_configuration_that_is_refused_or_crashes_leaves_no_process() -> Result<()> {
    let rig = Rig::new().await?;
    rig.cloud.on(Op::Configure).deny("the token has expired")?;
    rig.cloud.on(Op::Configure).panic()?;
    let refused = error(rig.start().await);
    assert!(matches!(refused, Error::Refused(all) if all[0].message == "the token has expired"));
    let crashed = error(rig.start().await);
    assert!(matches!(crashed, Error::Lost(how) if how.ends_with("a panic in thing.Configure")));
    assert_eq!(rig.cloud.processes()?.len(), 2);
    for process in rig.cloud.processes()? {
        ended(process).await?;
    }
    Ok(())
}
