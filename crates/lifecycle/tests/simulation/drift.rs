//! Fields that the spec leaves out: late initialisation, drift, and the author's changes.

use jetbridge_lifecycle::{Record, annotation, condition};
use jetbridge_value::{Shape, Value, json::decode};
use serde_json::{Value as Json, json};

use crate::{
    kinds::{add, changed, kind, upgraded},
    replica::{Effect, Mishap},
    world::World,
};

/// `enabled` and `delay` have defaults, `note` conflicts with `label`, and `engine` forces a replacement.
fn world(patch: Json) -> World {
    let kind = changed(&kind(false), |schema, _| {
        for name in ["note", "label", "boundary", "engine", "version"] {
            add(schema, name, json!("string"), false);
        }
        add(schema, "enabled", json!("bool"), false);
        add(schema, "count", json!("number"), false);
        add(schema, "delay", json!("number"), false);
        schema.block.fields.get_mut("version").unwrap().computed = true;
        let text = json!({"shape": {"typed": "string"}, "optional": true});
        let block = json!({"fields": {"target": text, "weight": text}});
        let rule =
            json!({"shape": {"blocks": {"nesting": "list", "block": block}}, "optional": true});
        schema.block.fields.insert("rule".into(), serde_json::from_value(rule).unwrap());
    });
    let mut world = World::new(kind, &patch);
    world.defaults = Value::object([("enabled", true.into()), ("delay", 0.into())]);
    world.conflict = Some(["note", "label"]);
    world
}

fn created() -> World {
    let mut world = world(json!({}));
    world.clean_passes(2);
    world
}

/// An object that someone else has made, and a resource that names it.
fn to_adopt(fields: Json) -> World {
    let mut world = world(json!({"metadata": {"annotations": {annotation::EXTERNAL_NAME: "old"}}}));
    world.cloud.insert("old".into(), Value::Null);
    world.drift(json!({"id": "old", "zone": "a", "size": "1", "enabled": true, "delay": 0}));
    world.drift(fields);
    world
}

fn adopted(fields: Json) -> World {
    let mut world = to_adopt(fields);
    world.clean_passes(2);
    assert_eq!(world.applies, 0, "the adoption wrote to the cloud");
    world
}

impl World {
    /// Changes the one object behind the controller's back.
    pub fn drift(&mut self, fields: Json) {
        let values = decode(&fields.to_string(), &self.kind.state_type).unwrap();
        let object = self.cloud.values_mut().next().unwrap();
        for name in fields.as_object().unwrap().keys() {
            object.insert(name, values.get(name).clone());
        }
    }

    /// A field of the one object.
    pub fn held(&self, name: &str) -> Json {
        let [object] = Vec::from_iter(self.cloud.values())[..] else { panic!("not one object") };
        let json = jetbridge_value::json::encode(
            &self.kind.block().complete(object),
            &self.kind.state_type,
        );
        serde_json::from_str::<Json>(&json.unwrap()).unwrap()[name].take()
    }

    pub fn said(&self, reason: &str) -> Vec<&str> {
        let events = self.events.iter().filter(|event| event.reason == reason);
        events.map(|event| event.message.as_str()).collect()
    }

    pub fn condition(&self, kind: &str) -> Json {
        condition(self.resource().status(), kind).clone()
    }

    /// What the spec has beyond the two fields that every test sets.
    fn added(&self) -> Json {
        let mut fields = self.resource().spec()["forProvider"].clone();
        fields.as_object_mut().unwrap().retain(|name, _| name != "zone" && name != "size");
        fields
    }

    /// Takes fields out of the record, as if the first release had written it.
    fn forget(&mut self, field: &str) {
        let mut fields = json!(Record::from_bytes(self.record.as_ref().unwrap()).unwrap());
        fields.as_object_mut().unwrap().remove(field).unwrap();
        let mut packed =
            flate2::write::GzEncoder::new(b"jetbridge-state 1\n".to_vec(), Default::default());
        serde_json::to_writer(&mut packed, &fields).unwrap();
        self.record = Some(packed.finish().unwrap());
    }
}

#[test]
fn drift_is_put_back_or_left_and_never_enters_the_spec() {
    let first = json!({"boundary": "b", "count": 0, "version": "1"});
    for (drift, expected, event) in [
        (json!({"enabled": false}), json!(true), "CorrectedDrift"),
        (json!({"delay": 9}), json!(0), "CorrectedDrift"),
        (json!({"boundary": "other"}), json!("b"), "CorrectedDrift"),
        (json!({"boundary": null}), json!("b"), "CorrectedDrift"),
        (json!({"note": "theirs"}), json!("theirs"), "UnmanagedDrift"),
        (json!({"count": 5}), json!(5), "UnmanagedDrift"),
        (json!({"version": "2"}), json!("2"), "UnmanagedDrift"),
        (json!({"engine": "new"}), json!("new"), "UnmanagedDrift"),
    ] {
        for is_replaced in [false, true] {
            let (mut world, name) =
                (adopted(first.clone()), drift.as_object().unwrap().keys().next().unwrap());
            assert_eq!(world.added(), json!({"boundary": "b"}));
            if is_replaced {
                world.edit(json!({"boundary": null}));
            }
            let spec = world.added();
            world.drift(drift.clone());
            world.clean_passes(3);
            world.edit(json!({"size": "2"}));
            world.clean_passes(3);
            assert_eq!(
                (world.held(name), world.held("size")),
                (expected.clone(), json!("2")),
                "{drift}"
            );
            assert_eq!(world.added(), spec, "{drift}");
            let [message] = world.said(event)[..] else { panic!("{drift}: {:?}", world.events) };
            assert!(message.contains(&format!("spec.forProvider.{name}")), "{message}");
            assert_eq!(world.said("CorrectedDrift").len() + world.said("UnmanagedDrift").len(), 1);
            assert_eq!(world.said("LateInitialized").len(), 1);
            assert_eq!(world.condition("UpToDate")["status"], "True");
        }
    }
}

#[test]
fn a_created_object_gets_its_default_back_even_before_its_first_check() {
    let mut world = world(json!({}));
    world.clean_passes(1);
    world.drift(json!({"enabled": false, "note": "theirs"}));
    world.clean_passes(3);
    assert_eq!((world.held("enabled"), world.held("note")), (json!(true), json!("theirs")));
    assert_eq!(world.added(), json!({}));
    assert!(world.condition("UpToDate")["message"].as_str().unwrap().contains("forProvider.note"));
}

#[test]
fn a_first_value_outranks_the_default_whatever_befalls_the_adoption() {
    for mishap in [Mishap::Crash, Mishap::Error, Mishap::LostAnswer] {
        for at in 1.. {
            let (mut world, mut effects) =
                (to_adopt(json!({"enabled": false, "boundary": "b"})), 0);
            world.pass(0, &mut |_| (effects += 1, (effects == at).then_some(mishap)).1);
            world.clean_passes(2);
            world.edit(json!({"enabled": null, "boundary": null}));
            world.clean_passes(2);
            assert_eq!(world.applies, 0, "{mishap:?} at {at}");
            world.drift(json!({"enabled": true}));
            world.clean_passes(2);
            assert_eq!((world.held("enabled"), world.held("boundary")), (json!(false), json!("b")));
            if effects < at {
                break;
            }
        }
    }
}

#[test]
fn an_adoption_keeps_a_computed_field_that_the_plugin_would_set_to_its_default() {
    let mut world = to_adopt(json!({"version": "7", "size": "0"}));
    world.defaults.insert("version", "1".into());
    world.clean_passes(4);
    assert_eq!(
        (world.applies, world.held("version"), world.held("size")),
        (1, json!("7"), json!("1"))
    );
}

#[test]
fn a_field_that_the_author_has_set_and_removed_is_unset() {
    let applied = json!({"spec": {"forProvider": {"boundary": "b"}}}).to_string();
    for (value, last_applied) in [("own", None), ("b", Some(applied))] {
        let mut world = adopted(json!({"boundary": "b"}));
        world.edit(json!({"boundary": value}));
        world.annotate("kubectl.kubernetes.io/last-applied-configuration", last_applied);
        world.clean_passes(2);
        world.edit(json!({"boundary": null}));
        world.clean_passes(3);
        assert_eq!((world.held("boundary"), world.added()), (Json::Null, json!({})));
    }
}

#[test]
fn without_the_policy_the_spec_is_the_whole_truth() {
    let mut world = adopted(json!({"boundary": "b"}));
    world.drift(json!({"note": "theirs"}));
    let policies = ["Observe", "Create", "Update", "Delete"];
    world.patch(
        &json!({"spec": {"managementPolicies": policies, "forProvider": {"boundary": null}}}),
    );
    world.clean_passes(2);
    assert_eq!((world.held("boundary"), world.held("note")), (Json::Null, Json::Null));
}

#[test]
fn a_value_of_ours_gives_way_to_the_authors_and_the_others_stay() {
    let mut written = adopted(json!({"note": "n", "boundary": "b"}));
    let mut kept = adopted(json!({"note": "n", "boundary": "b"}));
    kept.edit(json!({"note": null}));
    let mut left = adopted(json!({"boundary": "b"}));
    left.drift(json!({"note": "n"}));
    for world in [&mut written, &mut kept, &mut left] {
        world.edit(json!({"label": "l"}));
        world.clean_passes(3);
        assert_eq!(
            ["note", "label", "boundary"].map(|name| world.held(name)),
            [Json::Null, json!("l"), json!("b")]
        );
        assert_eq!(world.added(), json!({"boundary": "b", "label": "l"}));
        assert_eq!((world.applies, &world.condition("Synced")["status"]), (1, &json!("True")));
    }
    assert!(written.said("CorrectedDrift").is_empty());
    assert!(written.said("DroppedLateInitialization")[0].contains("forProvider.note"));
}

#[test]
fn a_value_gives_way_only_to_a_change_that_is_made() {
    let mut world = adopted(json!({"note": "n"}));
    world.edit(json!({"label": "l"}));
    world.pass(0, &mut |effect| (effect == Effect::Update).then_some(Mishap::Rejected));
    world.edit(json!({"label": null, "size": "2"}));
    world.clean_passes(2);
    assert_eq!((world.held("note"), world.held("size")), (json!("n"), json!("2")));
}

#[test]
fn a_spec_that_is_invalid_by_itself_costs_no_value() {
    let mut world = adopted(json!({"boundary": "b"}));
    world.edit(json!({"note": "n", "label": "l"}));
    world.clean_passes(2);
    assert_eq!((world.applies, &world.added()["boundary"]), (0, &json!("b")));
    assert!(world.condition("Synced")["message"].as_str().unwrap().contains("conflicts"));
}

#[test]
fn values_that_no_configuration_may_hold_together_are_not_written_together() {
    let world = adopted(json!({"note": "n", "label": "l"}));
    assert_eq!(world.added(), json!({"label": "l"}));
    assert_eq!(world.condition("Synced")["status"], "True");
}

#[test]
fn a_value_inside_a_list_lasts_until_the_author_changes_its_element() {
    let rules = |targets: &[&str]| json!({"rule": Vec::from_iter(targets.iter().map(|one| json!({"target": one})))});
    let first = json!([{"target": "a", "weight": "1"}, {"target": "b", "weight": "2"}]);
    let mut world = to_adopt(json!({"rule": first}));
    world.edit(rules(&["a", "b"]));
    world.clean_passes(2);
    assert_eq!((world.applies, world.added()), (0, rules(&["a", "b"])));

    world.drift(json!({"rule": [{"target": "x", "weight": "9"}, {"target": "b"}]}));
    world.clean_passes(2);
    assert_eq!(world.held("rule"), first);

    world.edit(rules(&["a", "c"]));
    world.clean_passes(3);
    assert_eq!(
        world.held("rule"),
        json!([{"target": "a", "weight": "1"}, {"target": "c", "weight": null}])
    );
    assert_eq!(world.applies, 2);
}

#[test]
fn a_successor_has_the_values_that_the_spec_has_lost() {
    let mut world = adopted(json!({"boundary": "b", "enabled": false, "note": "n"}));
    world.annotate(annotation::REPLACEMENT, "DeleteFirst");
    world.edit(json!({"boundary": null, "enabled": null, "zone": "b", "label": "l"}));
    world.clean_passes(4);
    assert_eq!(
        ["zone", "boundary", "enabled", "note"].map(|name| world.held(name)),
        [json!("b"), json!("b"), json!(false), Json::Null]
    );
    assert_eq!((world.applies, world.added()), (2, json!({"label": "l"})));
}

#[test]
fn what_other_controllers_wrote_stays_and_is_not_taken_for_the_authors() {
    let owns = |manager, name: &str| json!({"manager": manager, "fieldsV1": {"f:spec": {"f:forProvider": {format!("f:{name}"): {}}}}});
    let mut world = to_adopt(json!({"boundary": "b", "note": "n"}));
    world.field_owners =
        vec![owns("provider", "boundary"), owns("provider", "note"), owns("flux", "note")];
    world.edit(json!({"boundary": "b", "note": "n"}));
    world.clean_passes(2);
    assert_eq!(world.added(), json!({"boundary": "b", "note": "n"}));
    world.edit(json!({"boundary": null, "note": null}));
    world.clean_passes(2);
    assert_eq!((world.held("boundary"), world.held("note")), (json!("b"), Json::Null));
}

#[test]
fn a_record_without_an_origin_takes_it_from_its_stored_state() {
    let mut world = created();
    world.forget("origin");
    world.drift(json!({"enabled": false, "note": "theirs"}));
    world.clean_passes(3);
    assert_eq!((world.held("enabled"), world.held("note")), (json!(true), json!("theirs")));
    assert_eq!(world.added(), json!({}));
}

#[test]
fn a_field_that_a_new_plugin_brings_changes_neither_cloud_nor_spec() {
    for has_origin in [true, false] {
        let mut world = created();
        if !has_origin {
            world.forget("origin");
        }
        world.kind = upgraded(&world.kind);
        world.defaults.insert("tier", "basic".into());
        world.drift(json!({"tier": "premium"}));
        world.clean_passes(3);
        assert_eq!((world.applies, world.added()), (1, json!({})));
    }
}

#[test]
fn what_changes_while_an_object_is_only_observed_is_no_drift() {
    let mut world = to_adopt(json!({"boundary": "b"}));
    world.patch(&json!({"spec": {"managementPolicies": ["Observe"]}}));
    world.clean_passes(2);
    world.drift(json!({"boundary": "c", "enabled": false}));
    world.patch(&json!({"spec": {"managementPolicies": ["*"]}}));
    world.clean_passes(2);
    assert_eq!((world.applies, world.added()), (0, json!({"boundary": "c", "enabled": false})));
}

#[test]
fn a_late_value_that_only_a_replacement_could_put_back_is_left() {
    let mut world = adopted(json!({"engine": "old"}));
    world.annotate(annotation::REPLACEMENT, "DeleteFirst");
    world.drift(json!({"engine": "new"}));
    world.clean_passes(3);
    assert_eq!((world.applies, world.said("UnmanagedDrift").len()), (0, 1));
}

#[test]
fn an_author_who_adds_to_a_block_of_ours_is_heard() {
    let mut world = to_adopt(json!({"rule": [{"target": "a", "weight": "1"}]}));
    world.kind = changed(&world.kind, |schema, _| {
        let Shape::Blocks(rule) = &mut schema.block.fields.get_mut("rule").unwrap().shape else {
            panic!()
        };
        rule.block.fields.get_mut("weight").unwrap().computed = true;
    });
    world.clean_passes(2);
    assert_eq!((world.applies, world.added()), (0, json!({"rule": [{"target": "a"}]})));
    world.edit(json!({"rule": [{"target": "a", "weight": "2"}]}));
    world.clean_passes(2);
    assert_eq!(world.held("rule")[0]["weight"], "2");
}

#[test]
fn a_first_value_follows_an_element_that_the_author_only_moves() {
    let mut world =
        to_adopt(json!({"rule": [{"target": "a", "weight": "1"}, {"target": "b", "weight": "2"}]}));
    world.edit(json!({"rule": [{"target": "a"}, {"target": "b"}]}));
    world.clean_passes(2);
    world.edit(json!({"rule": [{"target": "new"}, {"target": "b"}, {"target": "a"}]}));
    world.clean_passes(3);
    let weights = world
        .held("rule")
        .as_array()
        .unwrap()
        .iter()
        .map(|rule| rule["weight"].clone())
        .collect::<Json>();
    assert_eq!((world.applies, weights), (1, json!([null, "2", "1"])));
}

#[test]
fn drift_that_conflicts_with_a_first_value_is_what_gives_way() {
    for (first, drift) in [("note", "label"), ("label", "note")] {
        let mut world = adopted(json!({first: "first"}));
        world.drift(json!({first: null, drift: "theirs"}));
        world.clean_passes(3);
        assert_eq!((world.held(first), world.held(drift)), (json!("first"), Json::Null));
    }
}

#[test]
fn an_object_that_is_replaced_before_it_ever_matched_hands_its_values_on() {
    let mut world = to_adopt(json!({"boundary": "b", "engine": "old"}));
    world.edit(json!({"engine": "new"}));
    world.clean_passes(2);
    world.annotate(annotation::APPROVED_PLAN, world.resource().status()["plan"]["id"].clone());
    world.clean_passes(3);
    assert_eq!((world.held("engine"), world.held("boundary")), (json!("new"), json!("b")));
}

#[test]
fn drift_that_excludes_a_field_of_the_authors_is_undone_though_that_field_still_shows() {
    let mut world = world(json!({"spec": {"forProvider": {"label": "l"}}}));
    world.clean_passes(2);
    world.drift(json!({"note": "theirs", "boundary": "theirs"}));
    world.clean_passes(3);
    assert_eq!((world.held("note"), world.held("boundary")), (Json::Null, json!("theirs")));
}
