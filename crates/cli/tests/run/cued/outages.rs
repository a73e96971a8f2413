//! The API server or the controller is away for a while.

use jetbridge_testkit::eventually;
use serde_json::json;

use super::{Tenant, start};
use crate::world::{holds, run};

#[test]
fn a_result_is_held_while_the_api_server_is_away() {
    run(async {
        let mut stack = start(&[]).await?;
        let tenant = Tenant::new(&stack, "t").await?;
        let (thing, held) = tenant.begin_create(&stack, "a").await?;
        stack.plane.kill_api_server().await?;
        held.release()?;
        let logged = |line: &str| stack.process.log().matches(line).count();
        eventually("the log", async || {
            holds(logged("holding the result") > 0 && logged("cannot reach the cluster") > 0)
        })
        .await?;
        assert_eq!(logged("cannot reach the cluster"), 1);

        stack.plane.restart_api_server().await?;
        tenant.has_only(&thing).await?;
        tenant.has_only(&stack.plane.apply(&tenant.thing("later")).await?).await
    });
}

#[test]
fn a_rollout_during_a_slow_create_creates_once() {
    run(async {
        let mut stack = start(&["--leader-election"]).await?;
        let tenant = Tenant::new(&stack, "t").await?;
        let (thing, held) = tenant.begin_create(&stack, "a").await?;
        let successor = stack.controller.spawn(&stack.plane).await?;
        stack.process.terminate()?;
        let both_ready = async || {
            holds(
                stack.process.log().contains("shutting down")
                    && successor.log().contains("waiting to become"),
            )
        };
        eventually("the overlap", both_ready).await?;
        held.release()?;
        assert!(stack.process.wait().await?.success());

        thing.reconcile().await?;
        tenant.has_only(&thing).await?;
        assert!(!thing.events().await?.iter().any(|event| event.starts_with("Cannot")));
        Ok(())
    });
}

#[test]
fn a_restart_lists_from_the_api_servers_cache_and_misses_no_change() {
    run(async {
        let mut stack = start(&[]).await?;
        let tenant = Tenant::new(&stack, "t").await?;
        let mut things = Vec::new();
        for name in ["edited", "deleted", "edited-later"] {
            things.push(stack.plane.apply(&tenant.thing(name)).await?);
            tenant.has_only(things.last().unwrap()).await?;
        }
        stack.process.kill().await?;
        things[0].edit(json!({"size": 2})).await?;
        things[1].delete().await?;
        stack.process = stack.controller.start(&stack.plane).await?;
        things[1].gone().await?;
        things[2].edit(json!({"size": 2})).await?;
        for (thing, name) in [(&things[0], "edited"), (&things[2], "edited-later")] {
            thing.settled().await?;
            assert_eq!(tenant.cloud.thing(name)?["size"], 2);
        }
        assert!(tenant.cloud.ids("deleted")?.is_empty());
        assert!(!stack.process.log().contains("things.test.jetbridge.io in pages"));
        Ok(())
    });
}
