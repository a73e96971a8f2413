//! A plugin that hangs or panics is replaced, nothing is doubled, and no error shows a secret.

use anyhow::Result;
use jetbridge_testkit::{Object, Op};
use serde_json::json;

use super::{Tenant, start};
use crate::world::{Stack, run};

async fn apply_with_password(stack: &Stack, tenant: &Tenant, password: &str) -> Result<Object> {
    stack.plane.put_secret("default", "password", "value", password).await?;
    let mut manifest = tenant.thing("a");
    manifest["spec"]["forProvider"]["passwordSecretRef"] =
        json!({"namespace": "default", "name": "password", "key": "value"});
    stack.plane.apply(&manifest).await
}

/// The resource, its events and the controller's log.
async fn all_that_is_shown(stack: &Stack, thing: &Object) -> Result<String> {
    Ok(format!("{}{:?}{}", thing.get().await?, thing.events().await?, stack.process.log()))
}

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
        tenant.cloud.on(Op::Create).afterwards().panic()?;
        let thing = apply_with_password(&stack, &tenant, "hunter2").await?;
        thing.event("a panic in thing.Create").await?;
        tenant.has_only(&thing).await?;
        assert_eq!(tenant.cloud.thing("a")?["password"], "hunter2");
        assert_eq!((tenant.cloud.count(Op::Create)?, tenant.cloud.processes()?.len()), (1, 2));
        assert!(!all_that_is_shown(&stack, &thing).await?.contains("hunter2"));
        Ok(())
    });
}

#[test]
fn a_secret_is_masked_in_the_plugins_words_and_not_in_ours() {
    run(async {
        let stack = start(&[]).await?;
        let tenant = Tenant::new(&stack, "t").await?;
        let quoted = r#"word process, form hunter2+%26+co, body "hunter2 \u0026 co", basic dTpodW50ZXIyICYgY28."#;
        tenant.cloud.on(Op::Plan).panic()?;
        tenant.cloud.on(Op::Plan).always().deny(quoted)?;
        let password = r#"{"word": "process", "key": "hunter2 & co"}"#;
        let thing = apply_with_password(&stack, &tenant, password).await?;
        thing.event("a new process takes its place").await?;
        thing.event("word (sensitive), form (sensitive), body").await?;
        let shown = all_that_is_shown(&stack, &thing).await?;
        assert!(!shown.contains("hunter2") && !shown.contains("odW50ZXIy"), "{shown}");
        Ok(())
    });
}
