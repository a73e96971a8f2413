//! Creates that are cut off or fail: what is tried again, what is Ready, and what the user hears.

use std::{
    cell::{Cell, RefCell},
    sync::Arc,
};

use jetbridge_lifecycle::{End, Problem, annotation, condition};
use jetbridge_model::Kind;
use jetbridge_value::Value;
use jiff::SignedDuration;
use serde_json::{Value as Json, json};

use crate::{
    kinds::{add, changed, kind, tagged_kind},
    passes::Running,
    replica::{Effect, Mishap},
    world::World,
};

const TWIN: &str = "DuplicateExternalResource";

fn strike(world: &mut World, at: Effect, mishap: Mishap) {
    world.pass(0, &mut |effect| (effect == at).then_some(mishap));
}

/// The controller dies before the cloud hears of the create.
fn unsent(kind: Arc<Kind>) -> World {
    let mut world = World::new(kind, &json!({}));
    strike(&mut world, Effect::MarkPending, Mishap::Crash);
    world
}

fn events(world: &World, reason: &str) -> Vec<String> {
    let fitting = world.events.iter().filter(|event| event.warning && event.reason == reason);
    fitting.map(|event| event.message.clone()).collect()
}

fn shown(world: &World, kind: &str) -> (bool, String) {
    let shown = condition(world.resource().status(), kind).clone();
    (shown["status"] == "True", shown["message"].as_str().unwrap_or_default().to_owned())
}

fn waits_for_a_person(world: &mut World) -> bool {
    let applies = world.applies;
    world.clean_passes(200);
    matches!(world.problem(), Some(Problem::Unfinished { .. } | Problem::Moved { .. }))
        && world.applies == applies
}

fn is_at_rest(world: &World) -> bool {
    matches!(world.end(), Some(End::Settled(Some(_))))
}

#[test]
fn a_lost_create_whose_object_is_confirmed_absent_is_tried_again() {
    for kind in [kind(true), tagged_kind()] {
        let mut world = unsent(kind);
        // However old the create, its request may have gone out a moment ago.
        world.now += SignedDuration::from_hours(1);
        // One search starts the 30 s, and the three that count come after them.
        world.clean_passes(8);
        assert!(world.cloud.is_empty());
        world.clean_passes(2);
        assert_eq!((world.cloud.len(), world.applies, shown(&world, "Ready").0), (1, 1, true));
        assert_eq!(events(&world, "CreateLeftNoObject").len(), 1);
    }
}

#[test]
fn the_delete_of_a_lost_create_does_not_hang() {
    for kind in [kind(true), tagged_kind()] {
        let mut world = unsent(kind);
        world.delete();
        world.clean_passes(9);
        assert!(world.resource().json().is_null() && world.record.is_none() && world.applies == 0);
    }
}

#[test]
fn another_controllers_lost_create_is_tried_again_only_if_it_has_a_name() {
    let pending = json!({annotation::CREATE_PENDING: "2025-01-01T00:00:00Z"});
    let patch = json!({"metadata": {"annotations": pending}});
    assert!(waits_for_a_person(&mut World::new(tagged_kind(), &patch)));
    let mut named = World::new(kind(true), &patch);
    named.clean_passes(10);
    assert_eq!(named.cloud.len(), 1);
}

#[test]
fn a_search_that_could_not_have_found_the_object_confirms_nothing() {
    let guessed = changed(&kind(true), |_, rules| rules.external_name.unverified = true);
    let search_may_miss =
        changed(&tagged_kind(), |_, rules| rules.lifecycle.search_may_miss = true);
    let under_zone = changed(&tagged_kind(), |schema, _| {
        let zone = json!({"zone": {"shape": {"typed": "string"}, "required": true}});
        schema.list = serde_json::from_value(json!({"fields": zone})).unwrap();
    });
    type Change = fn(&mut World);
    let cases: [(_, Change); 7] = [
        (kind(false), |_| ()),
        (guessed, |_| ()),
        (search_may_miss, |_| ()),
        (kind(true), |world| world.annotate(annotation::EXTERNAL_NAME, "other")),
        (kind(true), |world| world.account = "second".into()),
        (tagged_kind(), |world| world.account = "second".into()),
        (under_zone, |world| world.edit(json!({"zone": "b"}))),
    ];
    for (at, (kind, change)) in cases.into_iter().enumerate() {
        let mut world = unsent(kind);
        change(&mut world);
        assert!(waits_for_a_person(&mut world), "case {at}");
    }
}

/// The first try's object, `id-1`, shows only once the second has made `id-2`.
fn with_late_twin() -> World {
    let mut world = World::new(tagged_kind(), &json!({}));
    world.unlisted = vec!["id-1".into()];
    strike(&mut world, Effect::Create, Mishap::Crash);
    world.clean_passes(12);
    assert_eq!(world.resource().external_name(), Some("id-2"));
    assert!(events(&world, TWIN).is_empty());
    world.unlisted.clear();
    world
}

#[test]
fn a_late_twin_is_named_in_a_warning_for_as_long_as_it_is_there() {
    let mut world = with_late_twin();
    for _ in 0..3 {
        world.clean_passes(1);
        world.now += SignedDuration::from_hours(30);
    }
    let warnings = events(&world, TWIN);
    assert_eq!((warnings.len(), world.cloud.len()), (3, 2));
    assert!(warnings.iter().all(|text| text.contains("id-1") && !text.contains("id-2")));
    world.cloud.remove("id-1");
    world.clean_passes(1);
    assert!(is_at_rest(&world) && events(&world, TWIN).len() == 3);
}

#[test]
fn a_late_twin_is_named_when_its_resource_is_deleted() {
    let mut world = with_late_twin();
    world.delete();
    world.clean_passes(1);
    assert!(world.resource().json().is_null() && events(&world, TWIN)[0].contains("id-1"));
}

#[test]
fn a_late_twin_of_a_successor_is_named_too() {
    let first = json!({"metadata": {"annotations": {annotation::REPLACEMENT: "CreateFirst"}}});
    let mut world = World::new(tagged_kind(), &first);
    world.clean_passes(1);
    world.edit(json!({"zone": "b"}));
    world.unlisted = vec!["id-2".into()];
    strike(&mut world, Effect::Create, Mishap::Crash);
    world.clean_passes(12);
    world.unlisted.clear();
    world.clean_passes(1);
    assert_eq!(Vec::from_iter(world.cloud.keys()), ["id-2", "id-3"]);
    assert!(matches!(&events(&world, TWIN)[..], [only] if only.contains("made id-2,")));
}

#[test]
fn of_two_objects_with_one_token_one_is_taken_and_the_other_is_named() {
    let mut world = World::new(tagged_kind(), &json!({}));
    world.unlisted = vec!["id-1".into()];
    strike(&mut world, Effect::Create, Mishap::Denied);
    strike(&mut world, Effect::Create, Mishap::Crash);
    world.unlisted.clear();
    world.clean_passes(1);
    assert_eq!(world.resource().external_name(), Some("id-1"));
    assert!(events(&world, TWIN)[0].contains("id-2"));
}

#[test]
fn a_create_that_goes_well_is_followed_by_no_search() {
    let mut world = World::new(tagged_kind(), &json!({}));
    for _ in 0..2 {
        world.pass(0, &mut |effect| (effect == Effect::Search).then(|| panic!("it searched")));
    }
    assert!(is_at_rest(&world));
}

#[test]
fn a_failure_that_leaves_doubt_is_not_repeated_without_a_trace_and_keeps_its_error() {
    let mut world = World::new(kind(false), &json!({}));
    strike(&mut world, Effect::Create, Mishap::TimedOut);
    assert!(waits_for_a_person(&mut world));
    assert!(shown(&world, "Synced").1.contains("it ended in an error: refused"));
    world.record = None;
    assert!(waits_for_a_person(&mut world));
    world.annotate(annotation::EXTERNAL_NAME, "id-1");
    world.clean_passes(1);
    assert!(shown(&world, "Ready").0 && world.applies == 1);
}

#[test]
fn a_failure_that_leaves_doubt_waits_for_an_object_that_is_listed_late() {
    let mut world = World::new(tagged_kind(), &json!({}));
    world.unlisted = vec!["id-1".into()];
    strike(&mut world, Effect::Create, Mishap::TimedOut);
    world.clean_passes(7);
    world.unlisted.clear();
    world.clean_passes(1);
    assert_eq!((world.resource().external_name(), world.applies), (Some("id-1"), 1));
}

#[test]
fn an_ordinary_refusal_is_repeated_at_once_whatever_the_kind() {
    for kind in [kind(false), kind(true), tagged_kind()] {
        for mishap in [Mishap::Rejected, Mishap::Error] {
            let mut world = World::new(kind.clone(), &json!({}));
            strike(&mut world, Effect::Create, mishap);
            world.clean_passes(1);
            assert_eq!(world.cloud.len(), 1);
        }
    }
}

fn unlistable(lag: Option<u32>) -> Arc<Kind> {
    changed(&tagged_kind(), |schema, rules| {
        schema.list = None;
        rules.lifecycle.tag_search_lag = lag;
    })
}

#[test]
fn the_tag_search_finds_the_object_of_a_kind_that_cannot_be_listed() {
    let mut world = World { has_tag_search: true, ..World::new(unlistable(None), &json!({})) };
    strike(&mut world, Effect::Create, Mishap::Crash);
    world.clean_passes(1);
    assert_eq!((world.resource().external_name(), world.applies), (Some("id-1"), 1));
}

#[test]
fn the_tag_searchs_silence_counts_only_for_a_kind_that_it_covers_and_after_its_lag() {
    assert!(waits_for_a_person(&mut World { has_tag_search: true, ..unsent(unlistable(None)) }));
    assert!(waits_for_a_person(&mut unsent(unlistable(Some(600)))));
    let mut world = World { has_tag_search: true, ..unsent(unlistable(Some(600))) };
    world.clean_passes(600 / 7);
    assert!(world.cloud.is_empty());
    world.clean_passes(6);
    assert_eq!(world.cloud.len(), 1);
}

#[test]
fn something_that_has_the_token_and_cannot_be_read_stops_any_retry() {
    for mishap in [Mishap::Crash, Mishap::Denied] {
        let kind = unlistable(Some(60));
        let mut world = World { has_tag_search: true, lies: 1000, ..World::new(kind, &json!({})) };
        strike(&mut world, Effect::Create, mishap);
        assert!(waits_for_a_person(&mut world));
        assert!(shown(&world, "Synced").1.contains("which urn:id-1 has"));
    }
}

/// Its objects are usable while the cloud gives them the `phase` "up".
fn slow(kind: &Kind) -> Arc<Kind> {
    changed(kind, |schema, rules| {
        add(schema, "phase", json!("string"), false);
        schema.block.fields.get_mut("phase").unwrap().computed = true;
        rules.lifecycle.ready_when.insert("phase".into(), vec!["up".into()]);
    })
}

fn set_phase(world: &mut World, phase: &str) {
    world.cloud.values_mut().for_each(|object| object.insert("phase", phase.into()));
}

#[test]
fn an_interrupted_or_failed_create_is_not_ready_until_its_object_is_usable_and_then_stays_so() {
    let mishaps = [Mishap::Crash, Mishap::Partial, Mishap::TimedOut, Mishap::Denied];
    for (kind, mishap) in [kind(true), tagged_kind()].iter().flat_map(|k| mishaps.map(|m| (k, m))) {
        let mut world = World::new(slow(kind), &json!({}));
        strike(&mut world, Effect::Create, mishap);
        set_phase(&mut world, "creating");
        world.clean_passes(3);
        let (_, why) = shown(&world, "Ready");
        assert!(why.contains("until status.atProvider.phase is up"), "{mishap:?}: {why}");
        assert_eq!(why.contains("error: refused"), mishap != Mishap::Crash);
        let was_ready = |version: &Json| condition(&version["status"], "Ready")["status"] == "True";
        assert!(!world.versions.iter().any(was_ready));

        for phase in ["up", "maintenance"] {
            set_phase(&mut world, phase);
            world.clean_passes(1);
            assert_eq!(shown(&world, "Ready"), (true, String::new()));
        }
        assert_eq!(world.applies, 1);
    }
}

#[test]
fn an_object_that_is_not_usable_does_not_turn_ready_when_its_state_is_lost() {
    let mut world = World::new(slow(&kind(false)), &json!({}));
    strike(&mut world, Effect::Create, Mishap::Partial);
    world.record = None;
    world.clean_passes(2);
    assert!(!shown(&world, "Ready").0);
}

#[test]
fn the_rule_is_not_asked_of_an_object_whose_create_went_well() {
    let mut world = World::new(slow(&kind(false)), &json!({}));
    world.clean_passes(2);
    assert!(shown(&world, "Ready").0 && is_at_rest(&world));
}

#[test]
fn without_a_rule_a_partial_object_is_ready_once_an_update_has_finished_it() {
    let mut world = World::new(kind(false), &json!({}));
    strike(&mut world, Effect::Create, Mishap::Partial);
    world.cloud.get_mut("id-1").unwrap().insert("size", Value::Null);
    strike(&mut world, Effect::Update, Mishap::Rejected);
    assert!(matches!(shown(&world, "Ready"), (false, why) if why.contains("error: refused")));
    world.clean_passes(2);
    assert_eq!(shown(&world, "Ready"), (true, String::new()));
}

#[test]
fn the_error_of_a_create_stays_in_sight_until_something_shows_it_mended() {
    let mut world = World::new(kind(false), &json!({}));
    strike(&mut world, Effect::Create, Mishap::Partial);
    world.clean_passes(3);
    assert_eq!(shown(&world, "Ready"), (true, "Its create ended in an error: refused".into()));
    assert!(is_at_rest(&world));
    world.edit(json!({"size": "2"}));
    world.clean_passes(2);
    assert_eq!(shown(&world, "Ready"), (true, String::new()));
}

#[test]
fn an_old_object_stays_until_its_interrupted_successor_is_usable() {
    let first = json!({"metadata": {"annotations": {annotation::REPLACEMENT: "CreateFirst"}}});
    let mut world = World::new(slow(&tagged_kind()), &first);
    world.clean_passes(1);
    world.edit(json!({"zone": "b"}));
    strike(&mut world, Effect::Create, Mishap::Crash);
    world.clean_passes(5);
    assert_eq!(world.cloud.len(), 2);
    set_phase(&mut world, "up");
    world.clean_passes(1);
    assert_eq!(Vec::from_iter(world.cloud.keys()), ["id-2"]);
}

/// Someone adds a label while the create is under way. The pass gets `steps` more, and then dies.
fn label_during_create(world: &mut World, mishap: Option<Mishap>, store_fails: bool, steps: usize) {
    let (world, has_crashed, is_sent) = (RefCell::new(world), Cell::new(false), Cell::new(false));
    let mut strike = |effect| match effect {
        Effect::Create => (is_sent.set(true), mishap).1,
        Effect::Swap if is_sent.get() && store_fails => Some(Mishap::Error),
        _ => None,
    };
    let mut pass = Running::start(&world, 0, 0, &mut strike, &has_crashed);
    while !is_sent.get() {
        assert!(pass.step());
    }
    world.borrow_mut().patch(&json!({"metadata": {"labels": {"team": "a"}}}));
    for _ in 0..steps {
        pass.step();
    }
}

#[test]
fn a_conflict_swallows_neither_the_error_nor_the_id_of_a_create() {
    for mishap in [Mishap::Rejected, Mishap::Error, Mishap::Dropped, Mishap::Partial] {
        let mut world = World::new(kind(false), &json!({}));
        label_during_create(&mut world, Some(mishap), false, 20);
        assert_eq!(events(&world, "CannotCreateExternalResource"), ["create failed: refused"]);
    }
    for mishap in [None, Some(Mishap::Partial)] {
        let mut world = World::new(kind(false), &json!({}));
        label_during_create(&mut world, mishap, false, 20);
        assert!(world.events.iter().any(|event| event.message.contains("id-1")));
    }
}

#[test]
fn the_id_of_a_create_outlives_a_store_that_takes_no_write() {
    for mishap in [None, Some(Mishap::Partial)] {
        let mut world = World::new(kind(false), &json!({}));
        label_during_create(&mut world, mishap, true, 50);
        assert_eq!(world.resource().external_name(), Some("id-1"));
        let [warning] = &events(&world, "CannotStoreState")[..] else { panic!() };
        assert!(
            warning.contains("created id-1") && warning.contains("refused") == mishap.is_some()
        );
        assert_eq!(shown(&world, "Synced"), (false, warning.clone()));

        world.delete();
        world.clean_passes(2);
        assert!(world.cloud.is_empty() && world.resource().json().is_null());
    }
}

#[test]
fn the_error_of_a_create_outlives_a_store_that_takes_no_write() {
    let mut world = World::new(kind(false), &json!({}));
    label_during_create(&mut world, Some(Mishap::Rejected), true, 50);
    assert!(events(&world, "CannotStoreState")[0].contains("error: refused"));
}

#[test]
fn a_create_that_the_cloud_took_is_not_written_off_for_want_of_its_token() {
    let mut world = World::new(tagged_kind(), &json!({}));
    strike(&mut world, Effect::Create, Mishap::Untagged);
    assert!(waits_for_a_person(&mut world));
}

#[test]
fn an_object_that_is_listed_with_the_token_is_not_absent_because_a_read_denies_it() {
    let mut world = World::new(tagged_kind(), &json!({}));
    strike(&mut world, Effect::Create, Mishap::Denied);
    world.lies = 1;
    world.clean_passes(3);
    assert_eq!((world.applies, world.resource().external_name()), (1, Some("id-1")));
}

#[test]
fn a_delete_after_a_failed_create_waits_out_the_lag_of_the_tag_search() {
    let lagging = changed(&tagged_kind(), |schema, rules| {
        schema.list = None;
        rules.lifecycle.tag_search_lag = Some(600);
    });
    let mut world = World::new(lagging, &json!({}));
    strike(&mut world, Effect::Create, Mishap::Error);
    world.delete();
    world.clean_passes(80);
    assert!(!world.is_gone());
    world.clean_passes(15);
    assert!(world.is_gone());
}

#[test]
fn a_successor_that_is_outdated_before_it_is_usable_makes_way_and_the_old_object_goes_last() {
    for at in 0.. {
        let annotations = json!({annotation::REPLACEMENT: "CreateFirst"});
        let mut world =
            World::new(tagged_kind(), &json!({"metadata": {"annotations": annotations}}));
        world.clean_passes(2);
        world.edit(json!({"zone": "b"}));
        strike(&mut world, Effect::Create, Mishap::Crash);
        world.edit(json!({"zone": "c"}));
        let mut effects = 0;
        world.pass(0, &mut |_| (effects += 1, (effects == at + 1).then_some(Mishap::Crash)).1);
        for _ in 0..20 {
            let zones = Vec::from_iter(world.cloud.values().map(|one| one.get("zone").clone()));
            assert!(zones.len() <= 2 && (zones.contains(&"a".into()) || zones == ["c".into()]));
            world.clean_passes(1);
        }
        let zones = Vec::from_iter(world.cloud.values().map(|one| one.get("zone").clone()));
        assert!(zones == ["c".into()] && shown(&world, "Ready").0, "at effect {at}: {zones:?}");
        if effects <= at {
            break;
        }
    }
}

#[test]
fn a_further_change_finishes_a_replacement_but_a_successor_that_came_out_wrong_does_not() {
    for is_edited in [true, false] {
        let annotations = json!({annotation::REPLACEMENT: "CreateFirst"});
        let mut world = World::new(kind(false), &json!({"metadata": {"annotations": annotations}}));
        world.clean_passes(2);
        world.edit(json!({"zone": "b"}));
        world.clean_passes(1);
        match is_edited {
            true => world.edit(json!({"zone": "c"})),
            false => world.cloud.get_mut("id-2").unwrap().insert("zone", "c".into()),
        }
        world.clean_passes(5);
        let zones = Vec::from_iter(world.cloud.values().filter_map(|one| one.get("zone").as_str()));
        assert_eq!(zones, if is_edited { vec!["c"] } else { vec!["a", "c"] });
    }
}
