//! Updates that fail or do not last, and approvals that outlive their plans.

use jetbridge_lifecycle::annotation::{APPROVAL, APPROVED_PLAN};
use jiff::SignedDuration;
use serde_json::{Value as Json, json};

use crate::{
    kinds::{kind, tagged_kind},
    replica::{Effect, Mishap},
    world::World,
};

/// At 7 s each, these take about an hour.
const PASSES: usize = 500;

fn created() -> World {
    let mut world = World::new(kind(true), &json!({}));
    world.clean_passes(2);
    world
}

#[test]
fn an_update_that_keeps_failing_slows_down_and_keeps_its_error_in_sight() {
    let mut world = created();
    world.edit(json!({"size": "2"}));
    for _ in 0..PASSES {
        world.pass(0, &mut |effect| (effect == Effect::Update).then_some(Mishap::Rejected));
        assert!(world.condition("Synced")["message"].as_str().unwrap().contains("refused"));
    }
    assert_eq!(world.sent.len() - 1, 8);
    assert_eq!(world.condition("UpToDate")["reason"], "UpdateLoop");
    world.edit(json!({"size": "3"}));
    world.clean_passes(1);
    assert_eq!(world.held("size"), "3");
}

#[test]
fn an_update_that_gets_no_answer_slows_down_too() {
    let mut world = created();
    world.edit(json!({"size": "2"}));
    for _ in 0..PASSES {
        world.pass(0, &mut |effect| (effect == Effect::Update).then_some(Mishap::LostAnswer));
        world.drift(json!({"size": "1"}));
    }
    assert_eq!(world.sent.len() - 1, 8);
}

#[test]
fn the_try_after_a_failed_update_goes_without_our_tags() {
    let mut world = World::new(tagged_kind(), &json!({}));
    world.clean_passes(2);
    world.drift(json!({"tags": {}}));
    world.edit(json!({"size": "2"}));
    world.pass(0, &mut |effect| (effect == Effect::Update).then_some(Mishap::Rejected));
    world.clean_passes(1);
    let is_tagged = world.sent.iter().map(|config| !config.get("tags").is_empty());
    assert_eq!(
        (Vec::from_iter(is_tagged), world.held("size")),
        (vec![true, true, false], json!("2"))
    );
}

#[test]
fn a_read_that_matches_does_not_reset_the_damping_but_a_quiet_time_does() {
    let mut world = created();
    for pass in 0..PASSES {
        world.drift(json!({"size": if pass % 2 == 0 { "9" } else { "1" }}));
        world.clean_passes(1);
    }
    assert_eq!(world.applies - 1, 8);
    world.now += SignedDuration::from_hours(2);
    for _ in 0..3 {
        world.drift(json!({"size": "9"}));
        world.clean_passes(2);
        assert_eq!(world.held("size"), "1");
    }
}

#[test]
fn an_approval_ends_with_its_plan() {
    let plan = |world: &World| world.resource().status()["plan"]["id"].clone();
    for (field, detour) in [("zone", "a"), ("zone", "c"), ("size", "1"), ("size", "3")] {
        let mut world = created();
        world.annotate(APPROVAL, "All");
        world.edit(json!({field: "b"}));
        world.clean_passes(2);
        world.annotate(APPROVED_PLAN, plan(&world));
        world.edit(json!({field: detour}));
        world.clean_passes(2);
        world.edit(json!({field: "b"}));
        world.clean_passes(2);
        assert_eq!(world.applies, 1, "{field} by way of {detour}");

        // A failed pass and a pause withdraw no plan.
        let id = plan(&world);
        world.pass(0, &mut |_| Some(Mishap::Error));
        world.annotate("crossplane.io/paused", "true");
        world.clean_passes(1);
        world.annotate(APPROVED_PLAN, id);
        world.annotate("crossplane.io/paused", Json::Null);
        world.clean_passes(3);
        assert_eq!(world.held(field), "b");
    }
}
