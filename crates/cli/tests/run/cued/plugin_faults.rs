//! A plugin that hangs or panics is replaced, and nothing is doubled.

use jetbridge_testkit::Op;
use serde_json::json;

use super::{Tenant, start};
use crate::world::run;

#[test]
fn a_plugin_that_hangs_in_an_apply_is_replaced() {
    run(async {
        let stack = start(&[]).await?;
        let tenant = Tenant::new(&stack, "t").await?;
        tenant.cloud.on(Op::Create).afterwards().freeze()?;
        let thing = stack.plane.apply(&tenant.thing("a")).await?;
        thing.event("the plugin hung").await?;
        tenant.has_only(&thing).await?;
        assert!(!stack.process.children().contains(&tenant.cloud.processes()?[0]));
        Ok(())
    });
}

#[test]
fn a_panic_after_a_create_doubles_nothing_and_shows_no_secret() {
    run(async {
        let stack = start(&[]).await?;
        let tenant = Tenant::new(&stack, "t").await?;
        stack.plane.put_secret("default", "password", "value", "hunter2").await?;
        let mut manifest = tenant.thing("a");
        manifest["spec"]["forProvider"]["passwordSecretRef"] =
            json!({"namespace": "default", "name": "password", "key": "value"});
        tenant.cloud.on(Op::Create).afterwards().panic()?;
        let thing = stack.plane.apply(&manifest).await?;
        thing.event("a panic in thing.Create").await?;
        tenant.has_only(&thing).await?;
        assert_eq!(tenant.cloud.thing("a")?["password"], "hunter2");
        assert_eq!((tenant.cloud.count(Op::Create)?, tenant.cloud.processes()?.len()), (1, 2));
        let shown = format!("{}{:?}", thing.get().await?, thing.events().await?);
        assert!(!(shown + &stack.process.log()).contains("hunter2"));
        Ok(())
    });
}
