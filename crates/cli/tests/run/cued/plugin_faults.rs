//! A plugin that hangs or panics is replaced, the culprit is kept apart, nothing is doubled, and no
//! error shows a secret.

use std::collections::BTreeSet;

use anyhow::Result;
use jetbridge_testkit::{Object, Op, eventually};
use serde_json::json;

use super::{Tenant, start};
use crate::world::{Manifest, Stack, holds, run};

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
        assert!(thing.event("the plugin hung").await?.contains("kept apart until its apply call"));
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
        assert_eq!(tenant.cloud.count(Op::Create)?, 1);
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
        tenant.cloud.on(Op::Plan).always().panic()?;
        let password = r#"{"word": "process", "key": "hunter2 & co"}"#;
        let thing = apply_with_password(&stack, &tenant, password).await?;
        thing.event("a new process takes its place").await?;
        tenant.cloud.on(Op::Validate).always().deny(quoted)?;
        thing.event("word (sensitive), form (sensitive), body").await?;
        let shown = all_that_is_shown(&stack, &thing).await?;
        assert!(!shown.contains("hunter2") && !shown.contains("odW50ZXIy"), "{shown}");
        Ok(())
    });
}

const ALONE: &str = "That process served only this resource, so it is kept apart";

/// The processes that have had `op` for the object called `name`, in order and with repeats.
fn served_by(tenant: &Tenant, op: Op, name: &str) -> Result<Vec<i32>> {
    let visits = tenant.cloud.visits()?.into_iter();
    let own = visits.filter(|visit| visit.op == op && visit.name.as_deref() == Some(name));
    Ok(own.map(|visit| visit.process).collect())
}

/// Waits for two more of the culprit's crashes, while a bystander's create is under way.
async fn harms_nothing(stack: &Stack, tenant: &Tenant, culprit: &Object, name: &str) -> Result<()> {
    let (bystander, held) = tenant.begin_create(stack, name).await?;
    for _ in 0..2 {
        let crashes = served_by(tenant, Op::Read, "poison")?.len();
        culprit.annotate("example.org/again", crashes.to_string()).await?;
        eventually("a crash", async || {
            holds(served_by(tenant, Op::Read, "poison")?.len() > crashes)
        })
        .await?;
    }
    held.release()?;
    tenant.has_only(&bystander).await?;
    let events = bystander.events().await?;
    assert!(!events.iter().any(|event| event.contains("panic")), "{events:?}");
    Ok(())
}

#[test]
fn after_one_crash_the_culprit_harms_nothing_else_even_across_a_restart() {
    run(async {
        let mut stack = start(&[]).await?;
        let tenant = Tenant::new(&stack, "t").await?;
        let (victim, _held) = tenant.begin_create(&stack, "victim").await?;
        let id = tenant.cloud.put(json!({"name": "poison"}))?;
        tenant.cloud.on(Op::Read).of("poison").always().panic()?;
        let culprit = stack.plane.apply(&tenant.thing("poison").observing(&id)).await?;
        victim.event("This resource had a call under way, so it is kept apart").await?;
        tenant.has_only(&victim).await?;
        assert!(culprit.failing(ALONE).await?.contains("a panic in thing.Read"));

        harms_nothing(&stack, &tenant, &culprit, "before").await?;
        culprit.failing(ALONE).await?;
        stack.restart().await?;
        harms_nothing(&stack, &tenant, &culprit, "after").await?;
        assert!(!stack.process.log().contains("was_apart=false"), "{}", stack.process.log());

        // Both are cleared, and share the process of all others again.
        tenant.cloud.heal()?;
        culprit.annotate("example.org/again", "healed").await?;
        culprit.settled().await?;
        let shared = served_by(&tenant, Op::Create, "after")?;
        for (thing, name) in [(&culprit, "poison"), (&victim, "victim")] {
            thing.reconcile().await?;
            assert_eq!(served_by(&tenant, Op::Read, name)?.last(), shared.last());
        }
        assert_eq!((tenant.cloud.things()?.len(), tenant.cloud.count(Op::Create)?), (4, 3));
        Ok(())
    });
}

#[test]
fn a_culprit_whose_update_crashes_is_not_cleared_by_passes_that_hold_the_update_back() {
    run(async {
        let stack = start(&[]).await?;
        let tenant = Tenant::new(&stack, "t").await?;
        let culprit = stack.plane.apply(&tenant.thing("poison")).await?;
        culprit.settled().await?;
        tenant.cloud.on(Op::Update).of("poison").always().panic()?;
        culprit.edit(json!({"size": 2})).await?;
        culprit.failing(ALONE).await?;
        culprit.patch(json!({"spec": {"managementPolicies": ["Observe"]}})).await?;
        for _ in 0..2 {
            culprit.reconcile().await?;
        }

        let (bystander, held) = tenant.begin_create(&stack, "bystander").await?;
        culprit.patch(json!({"spec": {"managementPolicies": ["*"]}})).await?;
        culprit.failing(ALONE).await?;
        held.release()?;
        tenant.has_only(&bystander).await?;
        assert!(!bystander.events().await?.iter().any(|event| event.contains("panic")));
        Ok(())
    });
}

#[test]
fn many_suspects_take_turns_in_one_process_and_hold_up_nobody_else() {
    run(async {
        let stack = start(&["--max-plugins", "4"]).await?;
        let tenant = Tenant::new(&stack, "t").await?;
        let (mut suspects, mut creates) = (Vec::new(), Vec::new());
        for at in 0..6 {
            let (thing, held) = tenant.begin_create(&stack, &format!("s{at}")).await?;
            suspects.push(thing);
            creates.push(held);
        }
        let search = tenant.cloud.on(Op::List).hold()?;
        stack.process.kill_children()?;
        search.caught(1).await?;
        eventually("all but one to wait", async || {
            let mut waiting = 0;
            for thing in &suspects {
                waiting +=
                    usize::from(thing.get().await?.to_string().contains("waits for its turn"));
            }
            holds(waiting == 5)
        })
        .await?;

        // Neither a change nor a retry under the same ProviderConfig waits for them.
        tenant.cloud.on(Op::Plan).of("other").deny("not yet")?;
        tenant.has_only(&stack.plane.apply(&tenant.thing("other")).await?).await?;
        assert_eq!(stack.process.children().len(), 2);

        search.release()?;
        for thing in &suspects {
            tenant.has_only(thing).await?;
        }
        let searches = tenant.cloud.visits()?.into_iter().filter(|visit| visit.op == Op::List);
        assert_eq!(BTreeSet::from_iter(searches.map(|visit| visit.process)).len(), 1);
        assert_eq!((tenant.cloud.count(Op::Create)?, tenant.cloud.processes()?.len()), (7, 3));
        Ok(())
    });
}

#[test]
fn a_resource_or_state_that_is_too_large_for_the_cluster_harms_no_other() {
    run(async {
        let stack = start(&[]).await?;
        let tenant = Tenant::new(&stack, "t").await?;
        let (bystander, held) = tenant.begin_create(&stack, "bystander").await?;
        let noise = |length| String::from_iter((0..length).map(|_| fastrand::alphanumeric()));

        // Its state needs several Secrets, and does not fit a status.
        let id = tenant.cloud.put(json!({"name": "wide", "zone": noise(3 << 20)}))?;
        let wide = stack.plane.apply(&tenant.thing("wide").observing(&id)).await?;
        assert!(wide.settled().await?["status"]["atProvider"]["zone"].is_null());
        assert!(stack.plane.state_of(&wide).await?.len() > 1);
        tenant.cloud.remove(&id)?;

        // Its spec leaves etcd no room for the usual status.
        let mut manifest = tenant.thing("long");
        manifest["spec"]["forProvider"]["zone"] = noise(450_000).into();
        manifest["spec"]["initProvider"]["zone"] = noise(800_000).into();
        let long = stack.plane.apply(&manifest).await?;
        tenant.cloud.made("long").await?;
        eventually("its status to be refused", async || {
            holds(stack.process.log().contains("too large"))
        })
        .await?;

        // An update would carry its spec three times, which is more than this plugin takes.
        let mut manifest = tenant.thing("longer");
        manifest["spec"]["forProvider"]["zone"] = noise(1_450_000).into();
        let longer = stack.plane.apply(&manifest).await?;
        longer.failing("larger than the plugin accepts").await?;

        held.release()?;
        tenant.has_only(&bystander).await?;
        longer.delete_and_wait().await?;
        long.delete_and_wait().await?;
        assert_eq!(tenant.cloud.things()?, [tenant.cloud.thing("bystander")?]);
        assert_eq!((tenant.cloud.count(Op::Create)?, tenant.cloud.processes()?.len()), (3, 1));
        Ok(())
    });
}
