//! What keeps a resource from an object that it must not touch.

use jetbridge_lifecycle::{End, FINALIZER, Hold, Problem, annotation, condition};
use jetbridge_model::Region;
use serde_json::json;

use crate::{
    case::{Case, Trace},
    kinds::{add, changed, kind, tagged_kind},
    replica::{Effect, Mishap},
    world::World,
};

fn settled(mut world: World) -> World {
    world.clean_passes(6);
    assert!(matches!(world.end(), Some(End::Settled(_))) && world.applies == 1);
    world
}

#[test]
fn another_account_gets_no_write_and_the_resource_is_not_let_go() {
    let mut world = settled(World::new(kind(true), &json!({})));
    world.account = "second".into();
    world.edit(json!({"size": "2"}));
    world.clean_passes(2);
    world.delete();
    world.clean_passes(2);
    assert!(matches!(world.problem(), Some(Problem::Moved { .. })));
    assert!(world.applies == 1 && world.resource().is_held());

    world.account = "first".into();
    world.clean_passes(1);
    assert!(world.cloud.is_empty() && world.resource().json().is_null());
}

#[test]
fn absence_is_not_believed_once_the_region_has_changed() {
    let regional = changed(&kind(false), |schema, rules| {
        add(schema, "region", json!("string"), false);
        rules.lifecycle.region = Some(Region { argument: "region".into(), import_separator: None });
    });
    let mut world =
        settled(World::new(regional, &json!({"spec": {"forProvider": {"region": "north"}}})));
    world.cloud.clear();
    world.edit(json!({"region": "south"}));
    world.clean_passes(2);
    assert!(matches!(world.problem(), Some(Problem::Moved { .. })) && world.cloud.is_empty());

    world.edit(json!({"region": "north"}));
    world.clean_passes(3);
    assert_eq!(world.cloud.len(), 1);
}

#[test]
fn a_new_external_name_sets_the_old_record_aside_through_a_crash_at_any_point() {
    for at in 0.. {
        let mut world = settled(World::new(kind(false), &json!({})));
        let (record, mut other) = (world.record.clone().unwrap(), world.cloud["id-1"].clone());
        other.insert("id", "other".into());
        world.cloud.insert("other".into(), other);
        world.annotate(annotation::EXTERNAL_NAME, "other");
        let mut effects = 0;
        let mut crash = |_| (effects += 1, (effects == at + 1).then_some(Mishap::Crash)).1;
        (0..2).for_each(|_| world.pass(0, &mut crash));
        world.clean_passes(3);
        assert_eq!(world.resource().status()["atProvider"]["id"], "other");
        world.delete();
        world.clean_passes(1);
        assert_eq!(Vec::from_iter(world.cloud.keys()), ["id-1"], "after effect {at}");
        assert!(world.aside.contains(&record));
        if effects <= at {
            break;
        }
    }
}

#[test]
fn a_namesake_takes_a_record_only_if_it_has_the_same_external_name_or_spec() {
    let first = settled(World::new(kind(false), &json!({})));
    for (name, spec, objects, set_aside, owned) in [
        (Some("id-1"), json!({}), 1, 0, "Created"),
        (None, json!({}), 1, 0, "Found"),
        (None, json!({"size": "2"}), 1, 0, "Stranger"),
        (None, json!({"zone": "b"}), 2, 1, "Created"),
    ] {
        let metadata = json!({"uid": "another", "annotations": {annotation::EXTERNAL_NAME: name}});
        let mut world = World::new(kind(false), &json!({"metadata": metadata}));
        (world.record, world.cloud, world.applies) = (first.record.clone(), first.cloud.clone(), 1);
        world.edit(spec);
        world.clean_passes(3);
        assert_eq!((world.cloud.len(), world.aside.len()), (objects, set_aside));
        assert_eq!(world.cloud["id-1"], first.cloud["id-1"]);
        assert_eq!(
            jetbridge_lifecycle::condition(world.resource().status(), "Owned")["reason"],
            owned
        );
    }
}

#[test]
fn deleting_the_crd_keeps_the_object_and_its_record() {
    let mut world = settled(World::new(kind(false), &json!({})));
    world.is_kind_being_removed = true;
    world.delete();
    world.clean_passes(1);
    assert!(world.resource().json().is_null() && world.record.is_some() && world.cloud.len() == 1);
}

#[test]
fn a_delete_waits_for_other_finalizers() {
    let mut world = settled(World::new(kind(false), &json!({})));
    world.patch(&json!({"metadata": {"finalizers": [FINALIZER, "usage"]}}));
    world.delete();
    world.clean_passes(2);
    assert!(matches!(world.end(), Some(End::Held(Hold::Finalizer(_)))) && world.cloud.len() == 1);
    world.patch(&json!({"metadata": {"finalizers": [FINALIZER]}}));
    world.clean_passes(1);
    assert!(world.cloud.is_empty());
}

#[test]
fn a_listing_that_is_denied_stops_an_unfinished_create_but_not_the_retry_of_a_failed_one() {
    for mishap in [Mishap::Crash, Mishap::TimedOut, Mishap::Error] {
        let mut world = World::new(tagged_kind(), &json!({}));
        world.pass(0, &mut |effect| effect.is_apply().then_some(mishap));
        world.pass(0, &mut |effect| (effect == Effect::Search).then_some(Mishap::Rejected));
        let is_stopped =
            matches!(world.problem(), Some(Problem::Unfinished { listing: Some(_), .. }));
        assert_eq!((is_stopped, world.applies), (mishap != Mishap::Error, 1));
    }
}

#[test]
fn a_deposed_object_that_cannot_be_deleted_stays_in_the_status() {
    let mut world = settled(Case::new(Trace::Nothing, "CreateFirst").world());
    world.edit(json!({"zone": "b"}));
    world.pass(0, &mut |_| Some(Mishap::Partial));
    world.clean_passes(1);
    let Some(End::Held(Hold::Approval { plan, .. })) = world.end().cloned() else { panic!() };
    let up_to_date = |world: &World| condition(world.resource().status(), "UpToDate").clone();
    let waiting = up_to_date(&world);
    world.annotate(annotation::APPROVED_PLAN, plan);
    world.pass(0, &mut |_| Some(Mishap::Rejected));
    assert!(world.problem().is_some() && world.cloud.len() == 2);
    assert_eq!(up_to_date(&world), waiting);
}
