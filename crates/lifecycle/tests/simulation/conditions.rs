//! No condition outlives its cause, or claims what was not checked.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use jetbridge_lifecycle::annotation::{
    APPROVED_PLAN, EXTERNAL_NAME, IGNORE_FIELDS, PAUSED, REPLACEMENT,
};
use jetbridge_model::{DiffHook, HookInput};
use jetbridge_value::Value;
use serde_json::{Value as Json, json};

use crate::{
    kinds::{kind, with_secret_and_references},
    replica::{Effect, Mishap},
    world::{World, password_ref, secret},
};

#[test]
fn a_pass_that_compares_nothing_takes_back_the_last_comparison() {
    let stops: [fn(&mut World); 3] = [
        |world| world.edit(json!({"size": 2})),
        |world| world.annotate(PAUSED, "true"),
        |world| world.patch(&json!({"spec": {"managementPolicies": ["Create"]}})),
    ];
    for (stop, zone) in stops.into_iter().flat_map(|stop| [(stop, "a"), (stop, "b")]) {
        let mut world = World::new(kind(true), &json!({}));
        world.clean_passes(2);
        world.edit(json!({"zone": zone}));
        world.clean_passes(1);
        stop(&mut world);
        world.clean_passes(1);
        assert_eq!(world.condition("UpToDate")["status"], "Unknown");
        assert_eq!(world.resource().status()["plan"], Json::Null);
    }
}

#[test]
fn a_resource_that_stops_between_the_halves_of_a_replacement_is_not_ready() {
    let stops: [fn(&mut World); 2] =
        [|world| world.annotate(PAUSED, "true"), |world| world.edit(json!({"size": 2}))];
    for stop in stops {
        let mut world = World::new(kind(true), &json!({}));
        world.clean_passes(2);
        world.annotate(REPLACEMENT, "DeleteFirst");
        world.edit(json!({"zone": "b"}));
        world.pass(0, &mut |effect| (effect == Effect::Delete).then_some(Mishap::Crash));
        stop(&mut world);
        world.clean_passes(1);
        assert!(world.cloud.is_empty());
        assert_eq!(world.condition("Ready")["status"], "False");
    }
}

#[test]
fn a_hook_that_never_says_the_same_twice_loses_no_result() {
    struct Fickle(AtomicUsize);
    impl DiffHook for Fickle {
        fn adjust(&self, _: &HookInput<'_>, config: &mut Value) {
            config
                .insert("size", format!("call {}", self.0.fetch_add(1, Ordering::Relaxed)).into());
        }
    }
    let mut world = World::new(kind(true), &json!({}));
    world.hooks.push(Arc::new(Fickle(AtomicUsize::new(0))));
    world.clean_passes(3);
    assert_eq!((world.applies, world.held("size")), (3, json!("call 1")));
    assert_eq!(world.resource().status()["atProvider"]["size"], "call 1");
}

/// A database that someone made by hand, and a resource whose Secret has another password.
fn adopting() -> World {
    let spec = json!({
        "forProvider": {"passwordSecretRef": password_ref()},
        "writeConnectionSecretToRef": {"namespace": "default", "name": "details"},
    });
    let patch = json!({"metadata": {"annotations": {EXTERNAL_NAME: "old"}}, "spec": spec});
    let mut world = World::new(with_secret_and_references(&kind(false)), &patch);
    world.cloud.insert("old".into(), Value::Null);
    world.drift(json!({"id": "old", "zone": "a", "size": "1", "password": "marker-old"}));
    world.set_password("marker-new");
    world
}

fn published(world: &World) -> Option<&str> {
    str::from_utf8(world.secrets.0.get(&secret("details"))?.get("attribute.password")?).ok()
}

#[test]
fn a_password_that_was_never_sent_is_not_published_until_it_is() {
    let approve: fn(&mut World) =
        |world| world.annotate(APPROVED_PLAN, world.resource().status()["plan"]["id"].clone());
    for (way_out, held, shown) in [
        (approve, "marker-new", "marker-new"),
        (|world| world.set_password("marker-3"), "marker-3", "marker-3"),
        (|world| world.annotate(IGNORE_FIELDS, "passwordSecretRef"), "marker-old", "marker-new"),
    ] {
        let mut world = adopting();
        world.clean_passes(3);
        assert_eq!((world.applies, published(&world)), (0, None));
        assert_eq!(world.condition("UpToDate")["reason"], "SecretNeverSent");
        way_out(&mut world);
        world.clean_passes(2);
        assert_eq!((world.held("password"), published(&world)), (json!(held), Some(shown)));
        assert_eq!(world.condition("UpToDate")["status"], "True");
        assert!(!format!("{:?} {:?}", world.events, world.versions).contains("marker"));
    }
}

#[test]
fn an_earlier_connection_secret_vouches_for_a_password() {
    let mut world = adopting();
    world.set_password("marker-old");
    world
        .secrets
        .0
        .insert(secret("details"), [("attribute.password".into(), "marker-old".into())].into());
    world.clean_passes(2);
    assert_eq!((world.applies, &world.condition("UpToDate")["status"]), (0, &json!("True")));
}

#[test]
fn a_password_stays_unsent_through_a_failed_update_and_without_the_update_policy() {
    let mut failed = adopting();
    failed.clean_passes(2);
    failed.set_password("marker-3");
    failed.pass(0, &mut |effect| (effect == Effect::Update).then_some(Mishap::Rejected));
    failed.set_password("marker-new");
    let mut limited = adopting();
    limited.patch(&json!({"spec": {"managementPolicies": ["Observe", "Create", "Delete"]}}));
    for mut world in [failed, limited] {
        world.clean_passes(2);
        assert_eq!(
            (published(&world), &world.condition("UpToDate")["reason"]),
            (None, &json!("SecretNeverSent"))
        );
    }
}
