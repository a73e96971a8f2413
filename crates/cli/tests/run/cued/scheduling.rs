//! What goes first when not everything can.

use jetbridge_testkit::Op;
use serde_json::json;

use super::{Tenant, start};
use crate::world::{Manifest, run};

#[test]
fn a_full_pool_never_ends_a_process_in_the_middle_of_an_apply() {
    run(async {
        let stack = start(&["--max-plugins", "1"]).await?;
        let (tenant, other) = (Tenant::new(&stack, "t").await?, Tenant::new(&stack, "o").await?);
        let (thing, held) = tenant.begin_create(&stack, "a").await?;
        let waiting = stack.plane.apply(&other.thing("b")).await?;
        waiting.failing("raise --max-plugins").await?;
        assert_eq!(stack.process.children(), tenant.cloud.processes()?);
        held.release()?;
        other.has_only(&waiting).await?;
        tenant.has_only(&thing).await?;
        assert!(stack.metrics()?.contains("jetbridge_plugin_processes 1\n"));
        Ok(())
    });
}

#[test]
fn a_failed_create_is_retried_ahead_of_polls_that_wait() {
    run(async {
        let stack = start(&[]).await?;
        let tenant = Tenant::new(&stack, "t").await?;
        let (cloud, mut polled) = (&tenant.cloud, Vec::new());
        // More than the account has places for polls.
        for at in 0..17 {
            let id = cloud.put(json!({"name": "polled"}))?;
            let mut manifest = tenant.thing("polled").observing(&id);
            manifest["metadata"]["name"] = format!("polled-{at}").into();
            let manifest = manifest.annotated("crossplane.io/poll-interval", "2s");
            polled.push(stack.plane.apply(&manifest).await?);
        }
        for resource in &polled {
            resource.settled().await?;
        }
        let held = cloud.on(Op::Read).of("polled").always().hold()?;
        held.caught(16).await?;

        cloud.on(Op::Create).deny("StatusCode: 400, invalid parameter")?;
        tenant.has_only(&stack.plane.apply(&tenant.thing("a")).await?).await?;
        assert_eq!(cloud.count(Op::Create)?, 2);
        assert!(!stack.process.log().contains("no answer"), "the polls are still held");
        Ok(())
    });
}
