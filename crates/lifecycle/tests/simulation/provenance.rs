//! Objects that someone else made.

use std::sync::Arc;

use jetbridge_lifecycle::{AdoptionPolicy, Awaited, End, Hold, Problem, annotation, condition};
use jetbridge_model::Kind;
use jetbridge_value::Value;
use serde_json::{Value as Json, json};

use crate::{
    kinds::{add, changed, kind, tagged_kind},
    replica::{Effect, Mishap},
    world::World,
};

fn put(world: &mut World, id: &str, zone: &str, size: &str) {
    let fields = [("id", id), ("name", "thing"), ("zone", zone), ("size", size)];
    world.cloud.insert(id.into(), Value::object(fields.map(|(name, value)| (name, value.into()))));
}

/// The spec has engine `a` and size `1`, and the cloud an object of the same name.
fn beside(kind: Arc<Kind>, engine: &str, size: &str, annotations: Json) -> World {
    let kind = changed(&kind, |schema, _| add(schema, "engine", json!("string"), false));
    let mut world = World::new(kind, &json!({"metadata": {"annotations": annotations}}));
    world.edit(json!({"engine": "a"}));
    put(&mut world, "thing", "a", size);
    world.cloud.get_mut("thing").unwrap().insert("engine", engine.into());
    world
}

fn owned(world: &World) -> String {
    let owned = condition(world.resource().status(), "Owned").clone();
    format!(
        "{} {}",
        owned["status"].as_str().unwrap_or("none"),
        owned["reason"].as_str().unwrap_or("")
    )
}

/// A resource meets a stranger's object, has mishaps, may lose its state, and is deleted.
fn harms_strangers(adoption: AdoptionPolicy) -> bool {
    let mishaps = [Mishap::Crash, Mishap::Error, Mishap::LostAnswer];
    let objects = [("a", "1"), ("a", "9"), ("z", "1")];
    objects.into_iter().cycle().take(300).zip(0..).any(|((engine, size), seed)| {
        let mut world =
            beside(kind(true), engine, size, json!({annotation::REPLACEMENT: "DeleteFirst"}));
        world.options.adoption = adoption;
        let (theirs, mut random) = (world.cloud.clone(), fastrand::Rng::with_seed(seed));
        for pass in 0..8 {
            world.pass(random.usize(..2), &mut |_| mishaps.get(random.usize(..30)).copied());
            world.record.take_if(|_| random.u8(..4) == 0);
            if pass == 4 {
                world.delete();
            }
        }
        world.clean_passes(4);
        world.applies > 0 || world.cloud != theirs || !world.resource().json().is_null()
    })
}

#[test]
fn a_strangers_object_is_never_written_to_or_deleted() {
    assert!(!harms_strangers(AdoptionPolicy::Marked));
}

#[test]
fn adopting_all_takes_strangers_objects() {
    assert!(harms_strangers(AdoptionPolicy::Always));
}

#[test]
fn a_strangers_object_is_ready_and_is_let_go_with_a_warning() {
    let mut world = beside(kind(true), "a", "1", json!({}));
    world.clean_passes(3);
    assert_eq!(owned(&world), "False Stranger");
    assert_eq!(condition(world.resource().status(), "Ready")["status"], "True");
    world.delete();
    world.clean_passes(1);
    let warnings =
        Vec::from_iter(world.events.iter().filter(|event| event.warning).map(|event| event.reason));
    assert_eq!(warnings, ["NotOwned", "OrphanedExternalResource"]);
}

#[test]
fn naming_a_strangers_object_or_approving_its_plan_takes_it_over() {
    for (engine, by_name) in [("a", true), ("a", false), ("z", false)] {
        let mut world = beside(kind(true), engine, "9", json!({}));
        world.clean_passes(2);
        let Some(End::Held(Hold::Approval { plan, of: Awaited::TakeOver(_) })) =
            world.end().cloned()
        else {
            panic!()
        };
        match by_name {
            true => world.annotate(annotation::EXTERNAL_NAME, "thing"),
            false => world.annotate(annotation::APPROVED_PLAN, plan),
        }
        world.clean_passes(2);
        assert_eq!(world.cloud["thing"].get("size"), &"1".into());
        assert_eq!(owned(&world), if engine == "a" { "True Named" } else { "True Created" });
        world.delete();
        world.clean_passes(1);
        assert!(world.cloud.is_empty());
    }
}

#[test]
fn a_named_object_that_was_never_managed_outlives_its_resource() {
    for (engine, size, mishap) in [("z", "1", None), ("a", "9", Some(Mishap::Rejected))] {
        let annotations =
            json!({annotation::EXTERNAL_NAME: "thing", annotation::REPLACEMENT: "DeleteFirst"});
        let mut world = beside(kind(true), engine, size, annotations);
        let theirs = world.cloud.clone();
        (0..3).for_each(|_| world.pass(0, &mut |_| mishap));
        assert_eq!(owned(&world), "False Named");
        world.delete();
        world.clean_passes(1);
        assert!(world.cloud == theirs && world.resource().json().is_null());
    }
}

#[test]
fn an_object_with_our_tags_and_a_setting_are_ours() {
    let named =
        changed(&tagged_kind(), |_, rules| rules.external_name.argument = Some("name".into()));
    let mut maker = World::new(named.clone(), &json!({}));
    maker.clean_passes(1);
    let marked = World { cloud: maker.cloud.clone(), ..World::new(named.clone(), &json!({})) };
    let others = json!({"metadata": {"name": "thing"}, "kind": "Other"});
    let marked_for_another = World { cloud: maker.cloud, ..World::new(named, &others) };
    let setting = beside(
        changed(&kind(true), |_, rules| rules.lifecycle.setting = true),
        "a",
        "9",
        json!({}),
    );
    for (mut world, expected) in
        [(marked, "True Found"), (setting, "True Found"), (marked_for_another, "False Stranger")]
    {
        world.clean_passes(2);
        assert_eq!(owned(&world), expected);
    }
}

#[test]
fn what_was_ours_stays_so_when_its_state_is_lost() {
    let imported = beside(kind(true), "a", "1", json!({annotation::EXTERNAL_NAME: "thing"}));
    let mut upjets = beside(kind(true), "a", "1", json!({annotation::EXTERNAL_NAME: "thing"}));
    upjets.patch(&json!({"metadata": {"finalizers": [jetbridge_lifecycle::FINALIZER]}, "status": {"atProvider": {"id": "thing"}}}));
    for (mut world, passes) in [(World::new(kind(true), &json!({})), 1), (imported, 1), (upjets, 0)]
    {
        world.clean_passes(passes);
        world.record = None;
        world.delete();
        world.clean_passes(1);
        assert!(world.cloud.is_empty());
    }
}

#[test]
fn once_a_strangers_object_has_gone_the_resource_makes_its_own() {
    let mut world = beside(kind(true), "a", "9", json!({}));
    world.clean_passes(2);
    world.cloud.clear();
    world.clean_passes(2);
    world.pass(0, &mut |_| Some(Mishap::Rejected));
    world.clean_passes(2);
    assert_eq!((owned(&world).as_str(), world.cloud.len()), ("True Created", 1));
}

#[test]
fn that_a_name_is_taken_does_not_make_the_object_ours() {
    let mut world = World::new(kind(true), &json!({}));
    world.pass(0, &mut |_| Some(Mishap::Rejected));
    // This retry gets no further than its intent.
    world.pass(0, &mut |effect| (effect == Effect::Swap).then_some(Mishap::Crash));
    put(&mut world, "thing", "a", "9");
    world.clean_passes(3);
    assert_eq!((owned(&world).as_str(), world.applies), ("False Stranger", 0));
}

#[test]
fn a_replacement_deletes_nothing_if_its_successors_id_is_taken() {
    let zonal = changed(&kind(true), |_, rules| {
        rules.external_name.id = Some("{zone}/{externalName}".parse().unwrap())
    });
    let mut world = World::new(
        zonal,
        &json!({"metadata": {"annotations": {annotation::EXTERNAL_NAME: "thing", annotation::REPLACEMENT: "DeleteFirst"}}}),
    );
    put(&mut world, "a/thing", "a", "1");
    put(&mut world, "b/thing", "b", "9");
    let before = world.cloud.clone();
    world.clean_passes(1);
    world.edit(json!({"zone": "b"}));
    world.clean_passes(3);
    assert!(matches!(world.problem(), Some(Problem::Taken(_))) && world.cloud == before);
}

#[test]
fn a_create_in_doubt_gives_no_claim_to_an_object_of_another_name() {
    let mut world = World::new(kind(true), &json!({}));
    world.pass(0, &mut |_| Some(Mishap::Denied));
    world.cloud.clear();
    put(&mut world, "theirs", "a", "9");
    let theirs = world.cloud.clone();
    world.annotate(annotation::EXTERNAL_NAME, "theirs");
    (0..2).for_each(|_| world.pass(0, &mut |effect| effect.is_apply().then_some(Mishap::Rejected)));
    assert_eq!(owned(&world), "False Named");
    world.delete();
    world.clean_passes(2);
    assert!(world.cloud == theirs && world.resource().json().is_null());
}

#[test]
fn a_delete_soon_after_a_create_in_doubt_finds_a_named_object_that_shows_late() {
    let mut world = World::new(kind(true), &json!({}));
    world.pass(0, &mut |_| Some(Mishap::Denied));
    let made = std::mem::take(&mut world.cloud);
    world.delete();
    world.clean_passes(1);
    world.cloud = made;
    world.clean_passes(2);
    assert!(world.cloud.is_empty() && world.resource().json().is_null());
}

#[test]
fn false_denials_of_a_strangers_object_lead_to_no_create() {
    let mut world = beside(kind(true), "a", "9", json!({}));
    for _ in 0..3 {
        world.clean_passes(1);
        let theirs = std::mem::take(&mut world.cloud);
        world.clean_passes(2);
        world.cloud = theirs;
    }
    assert_eq!((owned(&world).as_str(), world.applies), ("False Stranger", 0));
}

#[test]
fn the_annotations_of_a_copied_manifest_give_no_claim() {
    let then = "2020-01-01T00:00:00Z";
    let copied = json!({annotation::CREATE_PENDING: then, annotation::CREATE_SUCCEEDED: then});
    let mut world = beside(kind(true), "a", "9", copied);
    world.clean_passes(2);
    assert_eq!((owned(&world).as_str(), world.applies), ("False Stranger", 0));
}

#[test]
fn a_strangers_details_are_not_published() {
    let mut world = beside(kind(true), "a", "1", json!({}));
    let reference = json!({"name": "connection", "namespace": "default"});
    world.patch(&json!({"spec": {"writeConnectionSecretToRef": reference}}));
    let before = world.secrets.0.len();
    world.clean_passes(2);
    assert_eq!(world.secrets.0.len(), before);
    world.annotate(annotation::EXTERNAL_NAME, "thing");
    world.clean_passes(1);
    assert_eq!(world.secrets.0.len(), before + 1);
}

#[test]
fn naming_the_object_of_a_lost_create_lets_a_deleted_resource_delete_it_if_it_has_our_tags() {
    for is_tagged in [true, false] {
        let mut world =
            World::new(changed(&tagged_kind(), |schema, _| schema.list = None), &json!({}));
        world.pass(0, &mut |effect| (effect == Effect::Create).then_some(Mishap::Crash));
        if !is_tagged {
            world.cloud.get_mut("id-1").unwrap().insert("tags", Value::Null);
        }
        world.delete();
        world.clean_passes(2);
        assert!(matches!(world.problem(), Some(Problem::Unfinished { .. })));
        world.annotate(annotation::EXTERNAL_NAME, "id-1");
        world.clean_passes(2);
        assert!(world.resource().json().is_null());
        assert_eq!(world.cloud.is_empty(), is_tagged);
    }
}
