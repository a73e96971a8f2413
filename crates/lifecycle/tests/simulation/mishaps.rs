//! One replica under crashes, errors and stale reads.

use jetbridge_lifecycle::annotation;
use jetbridge_value::Value;
use serde_json::{Value as Json, json};

use crate::{
    case::{Case, Trace},
    kinds::{kind, tagged_kind, with_hidden},
    replica::{Effect, Mishap},
    world::{Sabotage, World},
};

#[test]
fn a_mishap_after_any_effect_doubles_and_loses_nothing() {
    std::thread::scope(|scope| {
        for case in Case::all() {
            scope.spawn(move || case.with_each_mishap().unwrap());
        }
    });
}

#[test]
fn storms_of_mishaps_and_stale_reads_double_and_lose_nothing() {
    for (seed, case) in Case::all().cycle().take(1200).enumerate() {
        let mut random = fastrand::Rng::with_seed(seed as u64);
        let mut storm = |world: &mut World| {
            for _ in 0..6 {
                let staleness = if random.u8(..3) == 0 { random.usize(..6) } else { 0 };
                world.pass(staleness, &mut |_| case.mishaps().get(random.usize(..30)).copied());
            }
        };
        case.live(&mut storm).unwrap_or_else(|fault| panic!("{case:?}, seed {seed}: {fault}"));
    }
}

/// As when the next controller's first list comes from a cache that lags.
#[test]
fn a_stale_copy_after_a_crash_doubles_and_loses_nothing() {
    for case in Case::all().filter(|case| case.policies == "*") {
        for staleness in 1..5 {
            for at in 0.. {
                let mut count = 0;
                let mut crash = |_| (count += 1, (count == at + 1).then_some(Mishap::Crash)).1;
                let mut trouble = |world: &mut World| {
                    world.pass(0, &mut crash);
                    let stored = world.record.clone();
                    let is_stale = world.versions.len() > 1;
                    world.pass(staleness, &mut |_| None);
                    assert!(!is_stale || world.record == stored, "a stale copy changed the record");
                };
                case.live(&mut trouble).unwrap_or_else(|fault| {
                    panic!("{case:?}, {staleness} behind after effect {at}: {fault}")
                });
                if count <= at {
                    break;
                }
            }
        }
    }
}

#[test]
fn a_retry_that_never_began_does_not_end_the_search_for_an_object_that_is_listed_late() {
    for mishap in [Mishap::Error, Mishap::LostAnswer] {
        let (mut world, mut struck) = (World::new(tagged_kind(), &json!({})), false);
        world.pass(0, &mut |_| Some(Mishap::Denied));
        let unlisted = std::mem::take(&mut world.cloud);
        for _ in 0..10 {
            world.pass(0, &mut |effect| {
                struck |= effect == Effect::MarkPending;
                (effect == Effect::MarkPending).then_some(mishap)
            });
        }
        assert!(struck);
        world.cloud = unlisted;
        world.clean_passes(3);
        assert_eq!((world.resource().external_name(), world.applies), (Some("id-1"), 1));
    }
}

#[test]
fn a_retry_that_the_cloud_rejects_does_not_end_that_search_either() {
    let mut world = World::new(tagged_kind(), &json!({}));
    world.pass(0, &mut |_| Some(Mishap::Denied));
    let (unlisted, mut rejections) = (std::mem::take(&mut world.cloud), 0);
    for _ in 0..10 {
        world.pass(0, &mut |effect| {
            rejections += usize::from(effect.is_apply());
            effect.is_apply().then_some(Mishap::Rejected)
        });
    }
    assert!(rejections > 1);
    world.cloud = unlisted;
    world.clean_passes(3);
    assert_eq!((world.resource().external_name(), world.cloud.len()), (Some("id-1"), 1));
}

#[test]
fn a_delete_soon_after_a_create_in_doubt_finds_an_object_that_is_listed_late() {
    for is_made in [true, false] {
        let mut world = World::new(tagged_kind(), &json!({}));
        world.pass(0, &mut |_| Some(Mishap::Denied));
        let unlisted = std::mem::take(&mut world.cloud);
        world.delete();
        world.clean_passes(2);
        if is_made {
            world.cloud = unlisted;
        }
        world.clean_passes(3);
        assert!(world.cloud.is_empty() && world.versions.last().unwrap().is_null());
    }
}

fn searches(world: &mut World, mishap: Option<Mishap>) -> bool {
    let mut searched = false;
    world.pass(0, &mut |effect| {
        searched |= effect == Effect::Search;
        mishap
    });
    searched
}

#[test]
fn a_create_that_was_only_ever_rejected_is_not_searched_for() {
    let mut world = World::new(tagged_kind(), &json!({}));
    assert!(!(0..5).any(|_| searches(&mut world, Some(Mishap::Rejected))));
    assert!(world.resource().annotation(annotation::CREATE_FAILED).is_some());
}

#[test]
fn the_search_for_a_successor_that_is_no_longer_wanted_comes_to_an_end() {
    let first = json!({"metadata": {"annotations": {annotation::REPLACEMENT: "CreateFirst"}}});
    let mut world = World::new(tagged_kind(), &first);
    world.pass(0, &mut |_| None);
    world.patch(&json!({"spec": {"forProvider": {"zone": "b"}}}));
    world.pass(0, &mut |effect| effect.is_apply().then_some(Mishap::Error));
    // The retry gets no further than its intent.
    let (mut is_admitted, mut crashed) = (false, false);
    world.pass(0, &mut |effect| {
        is_admitted |= effect == Effect::Admit;
        crashed |= is_admitted && effect == Effect::Swap;
        crashed.then_some(Mishap::Crash)
    });
    world.patch(&json!({"spec": {"forProvider": {"zone": "a"}}}));
    assert!(crashed && searches(&mut world, None));
    world.clean_passes(10);
    world.now += jiff::SignedDuration::from_hours(1);
    world.clean_passes(1);
    assert!(!searches(&mut world, None));
    assert_eq!(Vec::from_iter(world.cloud.keys()), ["id-1"]);
}

#[test]
fn a_create_that_was_never_sent_waits_for_nobody() {
    for case in Case::all().filter(|case| case.policies == "*" && case.replacement != "OnApproval")
    {
        let mut world = case.world();
        for zone in ["a", "b"] {
            world.patch(&json!({"spec": {"forProvider": {"zone": zone}}}));
            let mut struck = false;
            world.pass(0, &mut |effect| {
                struck |= effect == Effect::MarkPending;
                (effect == Effect::MarkPending).then_some(Mishap::LostAnswer)
            });
            assert!(struck);
            world.clean_passes(10);
            let zones = Vec::from_iter(world.cloud.values().map(|held| held.get("zone").clone()));
            assert_eq!(zones, [zone.into()], "{case:?}: {}", world.resource().json());
        }
    }
}

#[test]
fn without_the_intent_a_crash_doubles_the_object() {
    let case =
        Case { sabotage: Some(Sabotage::ForgetIntent), ..Case::new(Trace::Nothing, "OnApproval") };
    assert!(case.with_each_mishap().unwrap_err().contains("doubled"));
}

#[test]
fn a_successor_whose_create_failed_does_not_cost_the_old_object() {
    let case = Case::new(Trace::Nothing, "CreateFirst");
    let mut world = case.world();
    world.pass(0, &mut |_| None);
    world.patch(&json!({"spec": {"forProvider": {"zone": "b"}}}));
    world.pass(0, &mut |_| Some(Mishap::Partial));
    world.clean_passes(3);
    assert_eq!(world.cloud.len(), 2);
}

#[test]
fn a_hidden_field_is_set_from_the_spec_and_never_shown() {
    let hiding = with_hidden(&kind(false), "size");
    let mut world = World::new(hiding, &json!({"spec": {"forProvider": {"size": "marker-1"}}}));
    world.pass(0, &mut |_| None);
    world.patch(&json!({"metadata": {"annotations": {annotation::APPROVAL: "All"}}, "spec": {"forProvider": {"size": "marker-2"}}}));
    world.pass(0, &mut |_| None);
    assert_eq!(world.cloud["id-1"].get("size"), &"marker-1".into());
    assert_eq!(world.resource().status()["plan"]["changes"][0]["path"], "spec.forProvider.size");
    assert!(!world.resource().status().to_string().contains("marker"));
}

#[test]
fn the_token_is_never_the_one_tag_too_many() {
    let tags: Json = (0..7).map(|at| (at.to_string(), "x")).collect();
    let mut world = World::new(tagged_kind(), &json!({"spec": {"forProvider": {"tags": tags}}}));
    world.clean_passes(3);
    let held = world.cloud["id-1"].get("tags");
    assert_eq!((held.entries().count(), world.applies), (10, 1));
    assert!(!held.get("jetbridge-create-token").is_null());
}

#[test]
fn a_manifest_that_still_names_the_replaced_object_does_not_cost_its_successor() {
    for replacement in ["DeleteFirst", "CreateFirst"] {
        let mut world = Case::new(Trace::Token, replacement).world();
        world.pass(0, &mut |_| None);
        for _ in 0..4 {
            world.patch(&json!({"metadata": {"annotations": {annotation::EXTERNAL_NAME: "id-1"}}, "spec": {"forProvider": {"zone": "b"}}}));
            world.pass(0, &mut |_| None);
        }
        assert_eq!(Vec::from_iter(world.cloud.keys()), [world.resource().external_name().unwrap()]);
        assert_eq!(world.applies, 3);
    }
}

#[test]
fn a_failing_replacement_keeps_showing_its_error_and_its_approval_covers_no_later_spec() {
    let mut world = Case::new(Trace::Name, "OnApproval").world();
    world.pass(0, &mut |_| None);
    world.patch(&json!({"metadata": {"annotations": {annotation::APPROVAL: "All"}}, "spec": {"forProvider": {"zone": "b"}}}));
    world.pass(0, &mut |_| None);
    world.patch(&json!({"metadata": {"annotations": {annotation::APPROVED_PLAN: world.resource().status()["plan"]["id"]}}}));
    for _ in 0..5 {
        world.pass(0, &mut |effect| effect.is_apply().then_some(Mishap::Error));
        assert!(world.resource().status().to_string().contains("update failed: refused\""));
    }
    world.pass(0, &mut |effect| (effect == Effect::Create).then_some(Mishap::Error));
    world.patch(&json!({"spec": {"forProvider": {"size": "9"}}}));
    world.pass(0, &mut |_| None);
    assert!(
        world.cloud.is_empty()
            && world.resource().status().to_string().contains("waits for approval")
    );
}

#[test]
fn an_object_that_a_person_named_is_not_displaced_by_that_of_a_denied_create() {
    let mut world = World::new(tagged_kind(), &json!({}));
    world.pass(0, &mut |_| Some(Mishap::Denied));
    let mut theirs = world.cloud["id-1"].clone();
    theirs.insert("id", "theirs".into());
    theirs.insert("tags", Value::Null);
    world.cloud.insert("theirs".into(), theirs);
    world.patch(&json!({"metadata": {"annotations": {annotation::EXTERNAL_NAME: "theirs"}}}));
    world.clean_passes(3);
    assert_eq!((world.resource().external_name(), world.applies), (Some("theirs"), 1));
    assert!(world.events.iter().any(|event| event.warning && event.message.contains("made id-1")));
}
