//! Creates that are cut off or fail: nothing is doubled, and the user hears of each ID and error.

use jetbridge_testkit::{Op, eventually};
use serde_json::json;

use super::{Tenant, start};
use crate::world::{EXTERNAL_NAME, holds, run};

#[test]
fn a_lost_create_that_made_nothing_needs_no_person_and_a_late_twin_is_named() {
    run(async {
        let mut stack = start(&[]).await?;
        let tenant = Tenant::new(&stack, "t").await?;
        let _unsent = tenant.cloud.on(Op::Create).of("deleted").hold()?;
        let deleted = stack.plane.apply(&tenant.thing("deleted")).await?;
        let (thing, _held) = tenant.begin_create(&stack, "a").await?;
        tenant.cloud.saw(Op::Create, 2).await?;
        stack.process.kill().await?;
        // The cloud shows this object only after the retry.
        let late = tenant.cloud.thing("a")?;
        let id = late["id"].as_str().unwrap();
        tenant.cloud.remove(id)?;
        deleted.delete().await?;
        stack.process = stack.controller.start(&stack.plane).await?;

        thing.failing("has shown no object so far").await?;
        tenant.has_only(&thing).await?;
        deleted.gone().await?;
        assert_eq!(tenant.cloud.things()?.len(), 1);

        tenant.cloud.put(late.clone())?;
        thing.reconcile().await?;
        assert!(thing.event("DuplicateExternalResource").await?.contains(id));
        assert_eq!(tenant.cloud.ids("a")?.len(), 2);
        Ok(())
    });
}

#[test]
fn without_a_token_a_failed_waiter_stops_the_create_and_a_plain_error_does_not() {
    run(async {
        let stack = start(&["--skip-default-tags"]).await?;
        let tenant = Tenant::new(&stack, "t").await?;
        let waiter = "waiting for Thing create: StatusCode: 403";
        tenant.cloud.on(Op::Create).of("a").afterwards().deny(waiter)?;
        let thing = stack.plane.apply(&tenant.thing("a")).await?;
        assert!(thing.failing("cannot determine the result").await?.contains(waiter));
        thing.reconcile().await?;
        let [id] = &tenant.cloud.ids("a")?[..] else { panic!("it was doubled") };
        thing.annotate(EXTERNAL_NAME, id.as_str()).await?;
        tenant.has_only(&thing).await?;

        // The label makes the write that follows the create conflict.
        let held = tenant.cloud.on(Op::Create).of("b").hold()?;
        let labelled = stack.plane.apply(&tenant.thing("b")).await?;
        held.caught(1).await?;
        labelled.patch(json!({"metadata": {"labels": {"team": "a"}}})).await?;
        held.deny("the size is too large")?;
        labelled.event("create failed: the size is too large").await?;
        tenant.has_only(&labelled).await
    });
}

#[test]
fn the_id_of_a_create_outlives_a_state_secret_that_takes_no_write_and_a_restart() {
    run(async {
        let mut stack = start(&["--skip-default-tags"]).await?;
        let tenant = Tenant::new(&stack, "t").await?;
        let (thing, held) = tenant.begin_create(&stack, "a").await?;
        let state = stack.plane.state_of(&thing).await?.remove(0);
        let mut intent = state.get().await?;
        state.patch(json!({"immutable": true})).await?;
        thing.patch(json!({"metadata": {"labels": {"team": "a"}}})).await?;
        held.release()?;

        let id = tenant.cloud.ids("a")?.remove(0);
        thing.failing(&format!("created {id}, but the result cannot be stored")).await?;
        assert!(thing.event("CannotStoreState").await?.contains(&id));
        assert_eq!(thing.external_name().await?, id);
        eventually("the log", async || holds(stack.process.log().contains(&id))).await?;

        stack.process.kill().await?;
        state.delete_and_wait().await?;
        for field in ["uid", "resourceVersion", "managedFields", "creationTimestamp"] {
            intent["metadata"].as_object_mut().unwrap().remove(field);
        }
        stack.plane.apply(&intent).await?;
        stack.process = stack.controller.start(&stack.plane).await?;
        tenant.has_only(&thing).await?;
        thing.delete_and_wait().await?;
        assert!(tenant.cloud.things()?.is_empty());
        Ok(())
    });
}
