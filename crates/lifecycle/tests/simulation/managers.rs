//! Several resources that stand for one object.

use std::{
    cell::{Cell, RefCell},
    sync::Arc,
};

use jetbridge_lifecycle::{End, Hold, annotation, condition};
use jetbridge_model::Kind;
use jetbridge_value::Value;
use serde_json::{Value as Json, json};

use crate::{
    kinds::{changed, kind, tagged_kind, with_secret_and_references},
    passes::Running,
    replica::{Effect, Mishap},
    world::{Sabotage, World, password_ref},
};

/// `place` is a namespace, or empty for cluster scope. With `*`, the ProviderConfig is the namespace's own.
fn manifest(place: &str, name: &str, size: &str) -> Json {
    let namespace = Some(place.trim_end_matches('*')).filter(|namespace| !namespace.is_empty());
    let config = place.ends_with('*').then_some("ProviderConfig");
    json!({
        "kind": "Thing",
        "metadata": {"name": name, "namespace": namespace},
        "spec": {"forProvider": {"size": size}, "providerConfigRef": {"kind": config}},
    })
}

/// `u` has made the object, and `v` names it.
fn pair(is_chosen: bool, (first, second): (&str, &str), size: &str) -> World {
    let mut world = World::new(kind(is_chosen), &manifest(first, "thing", "1"));
    world.clean_passes(2);
    let name = world.resource().external_name().unwrap().to_owned();
    world.add("v", &manifest(second, "renamed", size));
    world.annotate(annotation::EXTERNAL_NAME, name);
    world
}

fn owned(world: &World) -> Json {
    condition(world.resource().status(), "Owned").clone()
}

fn settle(world: &mut World, uids: &[&str]) {
    for uid in uids.iter().cycle().take(uids.len() * 4) {
        world.turn_to(uid).clean_passes(1);
    }
}

/// Runs a pass of each resource, with their effects interleaved and some going wrong.
fn race(world: &mut World, random: &mut fastrand::Rng) {
    let mishaps = [Mishap::Crash, Mishap::Error, Mishap::LostAnswer];
    let strike = |mut random: fastrand::Rng| move |_| mishaps.get(random.usize(..60)).copied();
    let (mut one, mut other) = (strike(random.fork()), strike(random.fork()));
    let (world, crashed) = (RefCell::new(world), [Cell::new(false), Cell::new(false)]);
    world.borrow_mut().turn_to("u");
    let first = Running::start(&world, 0, random.usize(..2), &mut one, &crashed[0]);
    world.borrow_mut().turn_to("v");
    let second = Running::start(&world, 1, random.usize(..2), &mut other, &crashed[1]);
    let mut running = vec![("u", first), ("v", second)];
    while !running.is_empty() {
        let at = random.usize(..running.len());
        world.borrow_mut().turn_to(running[at].0);
        if !running[at].1.step() {
            running.remove(at);
        }
    }
}

/// A resource is renamed or moved, at any moment of the new one's life, with mishaps and lost state.
fn renames(sabotage: Option<Sabotage>) -> Result<(), String> {
    let moves = [("", ""), ("", "a"), ("a", "a"), ("a*", "a"), ("a", "")];
    for (seed, places) in (0..400).zip(moves.into_iter().cycle()) {
        let (mut world, mut random) =
            (pair(seed % 2 == 0, places, "1"), fastrand::Rng::with_seed(seed));
        world.sabotage = sabotage;
        let made = world.cloud.clone();
        (0..random.u8(..3)).for_each(|_| race(&mut world, &mut random));
        world.turn_to("u").record.take_if(|_| random.u8(..4) == 0);
        world.turn_to("u").delete();
        (0..3).for_each(|_| race(&mut world, &mut random));
        settle(&mut world, &["u", "v"]);
        if !world.turn_to("u").is_gone() || world.cloud != made || world.applies != 1 {
            return Err(format!(
                "seed {seed}: {} applies, {}",
                world.applies,
                world.resource().json()
            ));
        }
        world.turn_to("v").delete();
        world.clean_passes(2);
        if !world.cloud.is_empty() {
            return Err(format!("seed {seed}: the object was forgotten"));
        }
    }
    Ok(())
}

/// A later resource with another spec comes and goes.
fn rivalries(sabotage: Option<Sabotage>) -> Result<(), String> {
    let places = [("a", "b"), ("a", "b*"), ("a*", "b*"), ("a", ""), ("", "a"), ("a", "a")];
    for (seed, places) in (0..300).zip(places.into_iter().cycle()) {
        let (mut world, mut random) =
            (pair(seed % 5 < 3, places, "2"), fastrand::Rng::with_seed(seed));
        world.sabotage = sabotage;
        let made = world.cloud.clone();
        for round in 0..6 {
            race(&mut world, &mut random);
            world.turn_to("u").record.take_if(|_| random.u8(..6) == 0);
            if round == 3 {
                world.turn_to("v").delete();
            }
        }
        settle(&mut world, &["u", "v"]);
        if !world.is_gone() || world.cloud != made || world.applies != 1 {
            return Err(format!("seed {seed}: {} applies", world.applies));
        }
    }
    Ok(())
}

#[test]
fn a_rename_or_a_move_into_a_namespace_hands_the_object_over() {
    renames(None).unwrap();
}

#[test]
fn a_later_claimant_writes_nothing_and_deletes_nothing() {
    rivalries(None).unwrap();
}

#[test]
fn without_one_manager_objects_are_harmed() {
    assert!(renames(Some(Sabotage::NoNamesakes)).is_err());
    assert!(rivalries(Some(Sabotage::NoNamesakes)).is_err());
}

#[test]
fn of_two_that_adopt_at_once_one_ends_up_as_the_manager() {
    for seed in 0..200 {
        let mut world = World::new(kind(true), &manifest("a", "thing", "2"));
        world.add("v", &manifest("b", "thing", "3"));
        let fields = [("id", "thing"), ("name", "thing"), ("zone", "a"), ("size", "1")];
        world.cloud.insert("thing".into(), Value::object(fields.map(|(k, v)| (k, v.into()))));
        for uid in ["u", "v"] {
            world.turn_to(uid).annotate(annotation::EXTERNAL_NAME, "thing");
        }
        race(&mut world, &mut fastrand::Rng::with_seed(seed));
        settle(&mut world, &["v", "u"]);
        let managers = ["u", "v"].map(|uid| owned(world.turn_to(uid))["status"] == "True");
        assert!(managers[0] != managers[1] && world.applies <= 2, "seed {seed}");
    }
}

#[test]
fn an_object_is_taken_from_the_moment_that_its_create_is_sent() {
    let mut world = World::new(kind(true), &manifest("a", "thing", "1"));
    world.pass(0, &mut |effect| (effect == Effect::Create).then_some(Mishap::Crash));
    world.add("v", &manifest("b", "thing", "2"));
    world.annotate(annotation::EXTERNAL_NAME, "thing");
    world.clean_passes(2);
    assert_eq!((&owned(&world)["reason"], world.applies), (&json!("Taken"), 1));
    world.turn_to("u").clean_passes(1);
    assert_eq!(owned(&world)["reason"], "Created");
}

#[test]
fn a_tenant_neither_learns_of_nor_pins_nor_gets_anothers_object() {
    for places in [("a", "b"), ("a*", "b*"), ("", "b*")] {
        let mut world = pair(false, places, "2");
        world.clean_passes(2);
        let message = owned(&world)["message"].to_string();
        assert!(message.contains("outside this namespace") && message.contains("not handed over"));
        assert!(matches!(world.end(), Some(End::Held(Hold::Taken(_)))));
        world.turn_to("u").delete();
        world.clean_passes(1);
        assert!(world.is_gone() && world.cloud.is_empty(), "{places:?}");
    }
}

#[test]
fn forged_annotations_and_status_seize_nothing() {
    let mut world = pair(true, ("a", "b"), "2");
    let victim = world.turn_to("u").resource();
    world.turn_to("v").patch(&json!({
        "metadata": {"annotations": victim.metadata()["annotations"], "creationTimestamp": ""},
        "status": victim.status(),
    }));
    world.annotate(annotation::CREATE_SUCCEEDED, Json::Null);
    settle(&mut world, &["u", "v"]);
    assert_eq!((&owned(&world)["reason"], world.applies), (&json!("Taken"), 1));
}

#[test]
fn the_manager_says_where_its_object_may_go() {
    for (places, hand_over, survives) in [(("a", "b*"), "b", true), (("", "b"), "Never", false)] {
        let mut world = pair(false, places, "1");
        world.turn_to("u").annotate(annotation::HAND_OVER, hand_over);
        world.delete();
        settle(&mut world, &["u", "v"]);
        assert!(world.turn_to("u").is_gone());
        assert_eq!(world.cloud.contains_key("id-1"), survives);
    }
}

#[test]
fn a_claims_object_goes_only_into_the_claims_namespace() {
    for (namespace, survives) in [("a", true), ("b", false)] {
        let mut world = pair(false, ("", namespace), "1");
        let labels = json!({"crossplane.io/claim-namespace": "a"});
        world.turn_to("u").patch(&json!({"metadata": {"labels": labels}}));
        world.delete();
        settle(&mut world, &["u", "v"]);
        assert_eq!(world.cloud.contains_key("id-1"), survives);
    }
}

#[test]
fn an_observer_holds_nothing_up() {
    let mut world = pair(true, ("a", "a"), "1");
    world.patch(&json!({"spec": {"managementPolicies": ["Observe"]}}));
    world.clean_passes(2);
    world.turn_to("u").delete();
    world.clean_passes(1);
    assert!(world.is_gone() && world.cloud.is_empty());
}

#[test]
fn an_observer_that_starts_to_manage_does_not_displace_the_manager() {
    let mut world = pair(true, ("a", "b"), "2");
    world.patch(&json!({"metadata": {"creationTimestamp": ""}, "spec": {"managementPolicies": ["Observe"]}}));
    world.clean_passes(2);
    world.patch(&json!({"spec": {"managementPolicies": ["*"]}}));
    settle(&mut world, &["u", "v"]);
    assert_eq!((&owned(&world)["reason"], world.applies), (&json!("Taken"), 1));
}

#[test]
fn only_the_manager_makes_a_vanished_object_again() {
    let mut world = pair(true, ("a", "b"), "2");
    world.clean_passes(1);
    world.cloud.clear();
    world.clean_passes(8);
    assert!(world.cloud.is_empty());
    world.turn_to("u").clean_passes(5);
    assert_eq!(world.cloud["thing"].get("size"), &"1".into());
}

#[test]
fn secret_values_go_along_only_where_they_could_be_read() {
    for (places, policy, goes_along) in
        [(("a", "a"), "Delete", true), (("a", "a"), "Orphan", true), (("", "a"), "Delete", false)]
    {
        let mut world =
            World::new(with_secret_and_references(&kind(true)), &manifest(places.0, "thing", "1"));
        world.set_password("marker");
        let data = world.secrets.0.values().next().unwrap().clone();
        let input = jetbridge_model::SecretName { namespace: "a".into(), name: "input".into() };
        world.secrets.0.insert(input, data);
        world.edit(json!({"passwordSecretRef": password_ref()}));
        world.clean_passes(2);
        world.add("v", &manifest(places.1, "renamed", "1"));
        world.annotate(annotation::EXTERNAL_NAME, "thing");
        world.patch(&json!({"spec": {"writeConnectionSecretToRef": {"name": "details"}}}));
        world.turn_to("u").patch(&json!({"spec": {"deletionPolicy": policy}}));
        world.delete();
        settle(&mut world, &["u", "v"]);
        assert!(world.turn_to("u").is_gone());
        let details = world.secrets.0.iter().find(|(name, _)| name.name == "details").unwrap().1;
        assert_eq!(details.contains_key("attribute.password"), goes_along);
    }
}

#[test]
fn a_name_in_another_account_or_a_repeated_id_is_another_object() {
    let mut world = World::new(kind(true), &manifest("a", "thing", "1"));
    world.clean_passes(2);
    (world.account, world.cloud) = ("second".into(), Default::default());
    world.add("v", &manifest("b", "thing", "2"));
    world.clean_passes(2);
    assert_eq!(owned(&world)["reason"], "Created");

    // The simulated cloud takes a name for the ID, as some plugins give all their objects one ID.
    let mut world = World::new(kind(false), &json!({"spec": {"forProvider": {"name": "none"}}}));
    world.clean_passes(2);
    world.cloud.clear();
    world.add("v", &json!({"spec": {"forProvider": {"name": "none"}}}));
    world.clean_passes(2);
    assert_eq!(owned(&world)["reason"], "Created");
}

fn requiring(kind: &Kind, argument: &str) -> Arc<Kind> {
    changed(kind, |schema, _| {
        let field = json!({"shape": {"typed": "string"}, "required": true});
        schema.block.fields.insert(argument.into(), serde_json::from_value(field).unwrap());
    })
}

#[test]
fn one_name_under_two_parents_is_two_objects() {
    // The simulated plugin replaces for `engine`, and the name of `api_id` gives it away.
    let kind = requiring(&requiring(&kind(true), "api_id"), "engine");
    let under = |api: &str| json!({"spec": {"forProvider": {"apiId": api, "engine": api}}});
    let mut world = World::new(kind, &under("a"));
    world.clean_passes(2);
    world.cloud.clear();
    world.add("v", &under("b"));
    world.clean_passes(2);
    world.edit(json!({"size": "2"}));
    world.clean_passes(2);
    assert_eq!(world.cloud["thing"].get("size"), &"2".into());
    world.delete();
    world.clean_passes(1);
    assert!(world.cloud.is_empty());
}

#[test]
fn a_renamed_setting_that_has_its_parents_id_is_not_removed() {
    let setting =
        changed(&requiring(&kind(false), "name"), |_, rules| rules.lifecycle.setting = true);
    let spec =
        |name| json!({"metadata": {"name": name}, "spec": {"forProvider": {"name": "bucket"}}});
    let mut world = World::new(setting, &spec("old"));
    world.clean_passes(2);
    world.add("v", &spec("new"));
    world.turn_to("u").delete();
    world.clean_passes(2);
    // Its create overwrites.
    assert!(world.cloud.remove("bucket").is_some());
    settle(&mut world, &["v", "u"]);
    assert!(world.is_gone() && world.cloud.contains_key("bucket"));
}

#[test]
fn an_object_with_no_id_is_known_by_its_external_name() {
    let named = changed(&kind(false), |schema, rules| {
        // A field that is secret counts as little as one that is missing.
        schema.block.fields.get_mut("id").unwrap().sensitive = true;
        rules.external_name.from_state = "{name}".parse().ok();
    });
    let mut world = World::new(named, &json!({"spec": {"forProvider": {"name": "db"}}}));
    world.clean_passes(2);
    world.add("v", &json!({"metadata": {"name": "new"}, "spec": {"forProvider": {"name": "db"}}}));
    world.annotate(annotation::EXTERNAL_NAME, "db");
    world.turn_to("u").delete();
    world.clean_passes(2);
    assert!(world.cloud.contains_key("db"));
}

#[test]
fn an_orphaned_object_does_not_fall_to_the_tenant_that_it_was_taken_from() {
    let tagged =
        changed(&tagged_kind(), |_, rules| rules.external_name.argument = Some("name".into()));
    let mut world = World::new(tagged, &manifest("a", "thing", "1"));
    world.patch(&json!({"spec": {"deletionPolicy": "Orphan"}}));
    world.clean_passes(2);
    world.add("v", &manifest("b", "thing", "2"));
    world.clean_passes(1);
    world.turn_to("u").delete();
    settle(&mut world, &["u", "v"]);
    assert_eq!((&owned(&world)["reason"], world.applies), (&json!("Stranger"), 1));
}

#[test]
fn a_namesake_under_an_unknown_account_does_not_cancel_a_delete() {
    let mut world = World { host: Some("api".into()), ..World::new(kind(true), &json!({})) };
    world.clean_passes(2);
    world.cloud.clear();
    world.add("v", &json!({"spec": {"providerConfigRef": {"name": "other-token"}}}));
    world.clean_passes(2);
    world.delete();
    world.clean_passes(1);
    assert!(world.is_gone() && world.cloud.is_empty());
}

#[test]
fn a_delete_waits_for_a_new_resource_whose_id_follows_from_its_spec() {
    let by_spec = changed(&kind(false), |_, rules| rules.external_name.id = "{name}".parse().ok());
    let spec =
        |name| json!({"metadata": {"name": name}, "spec": {"forProvider": {"name": "queue"}}});
    let mut world = World::new(by_spec, &spec("old"));
    world.clean_passes(2);
    world.add("v", &spec("new"));
    world.turn_to("u").delete();
    world.clean_passes(2);
    assert!(matches!(world.end(), Some(End::Held(Hold::Heir(_)))));
    settle(&mut world, &["u", "v"]);
    assert_eq!((&owned(&world)["reason"], world.applies), (&json!("HandedOver"), 1));
}
