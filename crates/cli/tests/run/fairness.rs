//! An account in trouble slows only itself.

use jetbridge_testkit::{Fault, Metrics, condition, eventually};
use serde_json::json;
use tokio::sync::watch;

use crate::world::*;

#[test]
fn hanging_and_throttled_accounts_and_slow_applies_hold_up_nobody_else() {
    run(async {
        let stack = Stack::own(&["--max-reconcile-rate", "12"]).await?;
        let (hanging, throttled, busy) =
            (stack.user().await?, stack.user().await?, stack.user().await?);
        let gauge = async |name: &str| anyhow::Ok(Metrics::of(&stack.process).await?.sum(name, ""));
        let (release, released) = watch::channel(false);
        for (user, action, fault) in [
            (&hanging, "DescribeSecret", Fault::HoldReply(released.clone())),
            (&busy, "CreateSecret", Fault::HoldReply(released)),
            (&throttled, "CreateSecret", Fault::Reject("ThrottlingException")),
        ] {
            user.cloud.proxy.inject(&user.cloud.access_key, action, usize::MAX, fault);
        }

        // It shows once the SDK has given up its own tries.
        let slowed = stack.plane.apply(&throttled.secret("s", json!({}))).await?;
        slowed.failing("ThrottlingException").await?;
        eventually("the slowdown", async || {
            holds(gauge("jetbridge_throttled_provider_configs").await? == 1.0)
        })
        .await?;

        let mut waiting = Vec::new();
        for at in 0..14 {
            let name = format!("s{at}");
            let arn = hanging.create_secret(json!({"Name": name})).await?;
            waiting
                .push(stack.plane.apply(&hanging.secret(&name, json!({})).observing(&arn)).await?);
        }
        hanging.saw("DescribeSecret", 6).await?;

        let bystander = stack.plane.apply(&busy.vpc("v", "10.1.0.0/16")).await?;
        bystander.settled().await?;
        // More than may read at once, for this account or in all.
        for at in 0..20 {
            waiting.push(stack.plane.apply(&busy.secret(&format!("s{at}"), json!({}))).await?);
        }
        busy.saw("CreateSecret", 20).await?;
        bystander.reconcile().await?;
        assert!(gauge("jetbridge_applies_in_flight").await? >= 20.0);
        assert_eq!(
            hanging.cloud.count("DescribeSecret"),
            6,
            "it holds half of the places, and no more"
        );
        assert_ne!(condition(&slowed.get().await?, "Ready")["status"], "True");

        release.send(true)?;
        throttled.cloud.proxy.heal(&throttled.cloud.access_key);
        slowed.reconcile().await?;
        for resource in waiting.iter().chain([&slowed]) {
            resource.settled().await?;
        }
        assert_eq!(busy.cloud.count("CreateSecret"), 20);
        Ok(())
    });
}

#[test]
fn two_hundred_slow_applies_leave_a_plugin_process_for_reads() {
    run(async {
        let stack = Stack::own(&["--max-plugins", "4"]).await?;
        let (reader, latecomer) = (stack.user().await?, stack.user().await?);
        let watched = stack.plane.apply(&reader.secret("watched", json!({}))).await?;
        watched.settled().await?;

        let (release, released) = watch::channel(false);
        let (mut busy, mut waiting) = (Vec::new(), Vec::new());
        for count in [67, 67, 66] {
            let user = stack.user().await?;
            let fault = Fault::HoldReply(released.clone());
            user.cloud.proxy.inject(&user.cloud.access_key, "CreateSecret", usize::MAX, fault);
            for at in 0..count {
                waiting.push(stack.plane.apply(&user.secret(&format!("s{at}"), json!({}))).await?);
            }
            busy.push((user, count));
        }
        for (user, count) in &busy {
            user.saw("CreateSecret", *count).await?;
        }

        let read_again = async || {
            let reads = reader.cloud.count("DescribeSecret");
            watched.reconcile().await?;
            holds(reader.cloud.count("DescribeSecret") > reads)
        };
        read_again().await?;
        let refused = stack.plane.apply(&latecomer.secret("late", json!({}))).await?;
        refused.failing("the last is kept for reads").await?;
        assert_eq!(latecomer.cloud.writes(), [""; 0]);
        read_again().await?;
        let metrics = Metrics::of(&stack.process).await?;
        assert_eq!(metrics.sum("jetbridge_applies_in_flight", ""), 200.0);

        release.send(true)?;
        for resource in &waiting {
            resource.settled().await?;
        }
        refused.settled().await?;
        for (user, count) in busy.iter().chain([&(latecomer, 1)]) {
            assert_eq!(user.cloud.writes(), vec!["CreateSecret"; *count]);
        }
        Ok(())
    });
}
