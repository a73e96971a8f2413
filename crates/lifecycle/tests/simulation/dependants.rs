//! A replacement carries along the resources that refer to its object.

use jetbridge_lifecycle::{End, Hold, Record, annotation, condition};
use jetbridge_model::Reference;
use jetbridge_value::Value;
use jiff::SignedDuration;
use serde_json::{Value as Json, json};

use crate::{
    kinds::{add, changed, tagged_kind, to_network},
    replica::{Mishap, Strike},
    world::{World, merge},
};

/// Resources of one kind that refer to each other. Each has its name for a UID, and for its `size`.
struct Estate {
    world: World,
    names: Vec<&'static str>,
}

fn annotated(name: &str, value: &str) -> Json {
    json!({"metadata": {"annotations": {name: value}}})
}

fn standing(order: &str) -> Json {
    annotated(annotation::REPLACEMENT, order)
}

fn to_base() -> Json {
    json!({"parentRef": {"name": "base"}})
}

fn ids_in(value: &Value) -> Vec<String> {
    let inner = value.elements().iter().chain(value.entries().map(|(_, entry)| entry));
    value.to_text().into_iter().chain(inner.flat_map(ids_in)).collect()
}

impl Estate {
    /// It begins with `base`. Of the fields that take references, only `engine` forces a replacement.
    fn new(base: Json) -> Self {
        let kind = changed(&tagged_kind(), |schema, rules| {
            add(schema, "parent", json!("string"), false);
            add(schema, "engine", json!("string"), false);
            add(schema, "peers", json!(["set", "string"]), false);
            add(schema, "route", json!(["list", ["object", {"via": "string"}]]), false);
            for (path, name, value) in [
                ("parent", "parent", None),
                ("engine", "engine", Some("id")),
                ("peers", "peer", None),
                ("route.via", "via", Some("id")),
            ] {
                let plural = if path == "peers" { "s" } else { "" };
                let reference = Reference {
                    value: value.map(Into::into),
                    selector_field: format!("{name}Selector"),
                    ..to_network(&format!("{name}Ref{plural}"))
                };
                rules.fields.references.insert(path.into(), reference);
            }
        });
        let mut estate = Self { world: World::new(kind, &json!({})), names: Vec::new() };
        estate.add("base", json!({}), base);
        estate
    }

    fn add(&mut self, name: &'static str, for_provider: Json, mut rest: Json) {
        merge(&mut rest, &json!({"spec": {"forProvider": for_provider}}));
        let labels = json!({"name": name});
        let own = json!({"metadata": {"name": name, "labels": labels}, "spec": {"forProvider": {"size": name}}});
        merge(&mut rest, &own);
        self.world.add(name, &rest);
        self.names.push(name);
        self.rounds(2);
    }

    fn at(&mut self, name: &str) -> &mut World {
        self.world.turn_to(name)
    }

    fn round(&mut self, strike: Strike<'_>, mut after_each: impl FnMut(&World)) {
        for name in self.names.clone() {
            self.at(name).pass(0, strike);
            after_each(&self.world);
        }
    }

    fn rounds(&mut self, count: usize) {
        (0..count).for_each(|_| self.round(&mut |_| None, |_| ()));
    }

    fn replace_base(&mut self) {
        self.at("base").edit(json!({"zone": "b"}));
        self.rounds(5);
    }

    fn id(&mut self, name: &str) -> String {
        self.at(name).resource().external_name().unwrap().to_owned()
    }

    /// What the cloud has in this field of the resource's object.
    fn held(&mut self, name: &str, field: &str) -> Vec<String> {
        let id = self.id(name);
        ids_in(self.world.cloud[&id].get(field))
    }

    fn plan(&mut self, name: &str) -> Json {
        self.at(name).resource().status()["plan"].clone()
    }

    fn approve(&mut self, name: &str) {
        let id = self.plan(name)["id"].clone();
        self.at(name).annotate(annotation::APPROVED_PLAN, id);
        self.rounds(5);
    }

    fn message(&mut self, name: &str, kind: &str) -> String {
        let resource = self.at(name).resource();
        condition(resource.status(), kind)["message"].as_str().unwrap_or_default().to_owned()
    }
}

fn assert_nothing_dangles(world: &World) {
    for object in world.cloud.values() {
        for id in
            ["parent", "engine", "peers", "route"].iter().flat_map(|it| ids_in(object.get(it)))
        {
            assert!(world.cloud.contains_key(&id), "{id} is gone from under {object:?}");
        }
    }
}

#[test]
fn the_old_object_goes_last_through_a_mishap_at_any_effect() {
    for mishap in [Mishap::Crash, Mishap::Error, Mishap::LostAnswer] {
        for at in 0.. {
            let mut estate = Estate::new(standing("CreateFirst"));
            estate.add("child", json!({"engineRef": {"name": "base"}}), standing("CreateFirst"));
            let select = json!({"viaSelector": {"matchLabels": {"name": "child"}}});
            estate.add(
                "leaf",
                json!({"route": [select], "peerRefs": [{"name": "base"}]}),
                json!({}),
            );
            estate.at("base").edit(json!({"zone": "b"}));
            let mut effects = 0;
            let mut strike = |_| (effects += 1, (effects == at + 1).then_some(mishap)).1;
            (0..4).for_each(|_| estate.round(&mut strike, assert_nothing_dangles));
            let mut more = 0..12;
            while estate.world.cloud.len() > 3 || estate.held("base", "zone") != ["b"] {
                assert!(
                    more.next().is_some(),
                    "{mishap:?} at effect {at}: {:?}",
                    estate.world.cloud
                );
                estate.round(&mut |_| None, assert_nothing_dangles);
            }
            let (base, child) = (estate.id("base"), estate.id("child"));
            assert_eq!(
                estate.held("child", "engine"),
                [base.as_str()],
                "{mishap:?} at effect {at}"
            );
            assert_eq!(
                [estate.held("leaf", "peers"), estate.held("leaf", "route")],
                [[base], [child]]
            );
            if effects <= at {
                break;
            }
        }
    }
}

#[test]
fn the_plan_says_what_becomes_of_each_dependant_and_keeps_its_id() {
    let mut estate = Estate::new(json!({}));
    estate.at("base").edit(json!({"zone": "b"}));
    estate.rounds(1);
    let (alone, old) = (estate.plan("base"), estate.id("base"));
    let engine = || json!({"engineRef": {"name": "base"}});
    let policies = |all: &[&str]| json!({"spec": {"managementPolicies": all}});
    let cases = [
        ("a", to_base(), json!({}), "Update", "follows by an update"),
        ("b", engine(), json!({}), "Replace", "waits for its own approval"),
        ("c", engine(), standing("DeleteFirst"), "Replace", "has a standing approval"),
        (
            "d",
            json!({"parent": old, "parentRef": {"name": "base"}}),
            json!({}),
            "DoesNotFollow",
            "author",
        ),
        ("e", to_base(), policies(&["Observe", "Create"]), "DoesNotFollow", "do not allow Update"),
        ("f", engine(), policies(&["Observe", "Create", "Update"]), "DoesNotFollow", "forbid"),
        (
            "g",
            to_base(),
            annotated(annotation::IGNORE_FIELDS, "parent"),
            "DoesNotFollow",
            "ignored",
        ),
        (
            "h",
            json!({}),
            json!({"spec": {"initProvider": to_base()}}),
            "DoesNotFollow",
            "initProvider",
        ),
        ("i", to_base(), json!({}), "DoesNotFollow", "paused"),
    ];
    for (name, spec, rest, ..) in cases.clone() {
        estate.add(name, spec, rest);
    }
    estate.at("i").annotate(annotation::PAUSED, "true");
    estate.rounds(1);
    let plan = estate.plan("base");
    assert_eq!((&plan["id"], &alone["dependants"]), (&alone["id"], &Json::Null));
    assert!(plan["dependantsNote"].as_str().unwrap().contains("the cloud may refuse"));
    for (at, (name, _, _, effect, words)) in cases.iter().enumerate() {
        let row = &plan["dependants"][at];
        let is_so = row["name"] == *name && row["effect"] == *effect;
        assert!(is_so && row["message"].as_str().unwrap().contains(words), "{name}: {row}");
    }

    // Each does as the plan said.
    estate.approve("base");
    let new = estate.id("base");
    for (name, ..) in cases {
        let expected = if ["a", "c"].contains(&name) { &new } else { &old };
        let held = [estate.held(name, "parent"), estate.held(name, "engine")].concat();
        assert_eq!(held, [expected.as_str()], "{name}");
    }
    assert_eq!(estate.at("d").resource().spec()["forProvider"]["parent"], old);
    assert!(estate.message("d", "ReferencesInEffect").contains("its author wrote"));
    estate.approve("b");
    assert_eq!(estate.held("b", "engine"), [new]);
}

#[test]
fn the_old_object_waits_for_the_cloud_and_not_for_the_spec() {
    let mut estate = Estate::new(standing("CreateFirst"));
    estate.add("child", to_base(), json!({}));
    let old = estate.id("base");
    estate.at("base").edit(json!({"zone": "b"}));
    for _ in 0..5 {
        estate.at("base").clean_passes(1);
        estate.at("child").pass(0, &mut |effect| effect.is_apply().then_some(Mishap::Rejected));
    }
    let new = estate.id("base");
    assert_eq!(estate.at("child").resource().spec()["forProvider"]["parent"], new);
    assert!(estate.world.cloud.contains_key(&old));
    assert!(estate.message("base", "UpToDate").contains("child (follows by an update)"));
    // An update that keeps failing is tried less and less often.
    estate.world.now += SignedDuration::from_hours(1);
    estate.rounds(2);
    assert!(!estate.world.cloud.contains_key(&old) && estate.held("child", "parent") == [new]);
}

#[test]
fn an_approval_is_the_way_past_a_dependant_that_never_moves() {
    let observes = json!({"spec": {"managementPolicies": ["Observe"]}});
    let repointed = json!({"spec": {"forProvider": {"parentRef": {"name": "none"}}}});
    for obstacle in [annotated(annotation::PAUSED, "true"), observes, repointed] {
        let mut estate = Estate::new(standing("CreateFirst"));
        estate.add("child", to_base(), json!({}));
        estate.at("child").patch(&obstacle);
        let old = estate.id("base");
        estate.replace_base();
        // Neither time nor a further replacement ends the wait.
        estate.world.now += SignedDuration::from_hours(100);
        estate.at("base").edit(json!({"zone": "c"}));
        estate.rounds(2);
        estate.at("base").edit(json!({"zone": "b"}));
        estate.rounds(2);
        estate.at("base").clean_passes(1);
        assert!(matches!(estate.world.end(), Some(End::Held(Hold::Dependants { .. }))));
        assert!(estate.message("base", "UpToDate").contains("child (does not follow"));
        assert!(estate.world.cloud.contains_key(&old), "{obstacle}");
        estate.approve("base");
        assert!(!estate.world.cloud.contains_key(&old), "{obstacle}");
    }
}

#[test]
fn another_tenant_is_not_named_and_keeps_the_old_object_only_for_a_while() {
    let mut base = standing("CreateFirst");
    base["metadata"]["namespace"] = "ours".into();
    let mut estate = Estate::new(base);
    let pointer = json!({"parentRef": {"name": "base", "namespace": "ours"}});
    estate.add("marker-1", pointer, json!({"metadata": {"namespace": "marker-2"}}));
    estate.at("marker-1").annotate(annotation::PAUSED, "true");
    let old = estate.id("base");
    estate.replace_base();
    assert!(estate.message("base", "UpToDate").contains("resources outside this namespace"));
    assert!(!Json::from(estate.at("base").versions.clone()).to_string().contains("marker"));
    assert!(estate.world.cloud.contains_key(&old));
    estate.world.now += SignedDuration::from_hours(1);
    estate.rounds(1);
    assert!(!estate.world.cloud.contains_key(&old));
}

#[test]
fn a_dependant_catches_up_over_several_replacements_and_a_vanished_object() {
    let mut estate = Estate::new(standing("DeleteFirst"));
    estate.add("child", json!({"route": [{"viaRef": {"name": "base"}}]}), json!({}));
    estate.at("child").annotate(annotation::PAUSED, "true");
    estate.replace_base();
    let second = estate.id("base");
    estate.world.cloud.remove(&second);
    estate.at("child").annotate(annotation::PAUSED, Json::Null);
    estate.at("base").clean_passes(10);
    estate.rounds(2);
    let third = estate.id("base");
    assert!(third != second && estate.held("child", "route") == [third]);
}

#[test]
fn values_that_an_earlier_controller_resolved_follow_with_no_link_in_the_record() {
    let mut estate = Estate::new(standing("DeleteFirst"));
    let old = estate.id("base");
    let route = json!([{"via": old, "viaRef": {"name": "base"}}]);
    let spec = json!({"parent": old, "parentRef": {"name": "base"}, "route": route});
    estate.world.resolved.insert("child".into(), json!({"forProvider": spec}));
    estate.add("child", spec, json!({}));
    let record = Record::from_bytes(estate.at("child").record.as_ref().unwrap()).unwrap();
    assert_eq!(record.targets().len(), 1);
    estate.at("child").record = None;
    estate.replace_base();
    let new = estate.id("base");
    assert_eq!(estate.at("child").resource().spec()["forProvider"]["route"][0]["via"], new);
    assert_eq!(
        [estate.held("child", "parent"), estate.held("child", "route")],
        [[new.clone()], [new]]
    );
}

#[test]
fn a_value_that_the_author_has_taken_into_the_manifest_stays() {
    let mut estate = Estate::new(standing("DeleteFirst"));
    estate.add("child", to_base(), json!({}));
    let old = estate.id("base");
    let manifest = json!({"spec": {"forProvider": {"parent": old}}}).to_string();
    estate.at("child").annotate("kubectl.kubernetes.io/last-applied-configuration", manifest);
    estate.replace_base();
    assert_eq!(estate.held("child", "parent"), [old]);
}

#[test]
fn nothing_follows_to_a_successor_that_is_not_usable_yet() {
    let mut estate = Estate::new(standing("CreateFirst"));
    estate.add("child", to_base(), json!({}));
    let old = estate.id("base");
    estate.at("base").edit(json!({"zone": "b"}));
    estate.at("base").pass(0, &mut |_| Some(Mishap::Partial));
    estate.at("child").clean_passes(2);
    assert!(estate.id("base") != old && estate.held("child", "parent") == [old]);
}

#[test]
fn an_edited_reference_or_selector_says_that_it_has_no_effect_until_the_value_is_removed() {
    let select = |name: &str| json!({"parentSelector": {"matchLabels": {"name": name}}});
    for (first, then, words) in [
        (to_base(), json!({"parentRef": {"name": "other"}}), "Remove spec.forProvider.parent, or"),
        (
            select("base"),
            select("other"),
            "Remove spec.forProvider.parent and spec.forProvider.parentRef",
        ),
    ] {
        let mut estate = Estate::new(json!({}));
        estate.add("other", json!({}), json!({}));
        estate.add("child", first, json!({}));
        assert_eq!(estate.message("child", "ReferencesInEffect"), "");
        estate.at("child").edit(then.clone());
        estate.rounds(2);
        assert!(estate.message("child", "ReferencesInEffect").contains(words));
        assert_eq!(estate.held("child", "parent"), [estate.id("base")]);
        estate.at("child").edit(json!({"parent": null, "parentRef": then["parentRef"]}));
        estate.rounds(2);
        assert_eq!(estate.message("child", "ReferencesInEffect"), "");
        assert_eq!(estate.held("child", "parent"), [estate.id("other")]);
    }
}

#[test]
fn two_references_to_one_value_give_a_set_that_value_once() {
    let mut estate = Estate::new(standing("CreateFirst"));
    estate.add("child", json!({"peerRefs": [{"name": "base"}, {"name": "base"}]}), json!({}));
    for _ in 0..2 {
        let id = estate.id("base");
        assert_eq!(estate.at("child").resource().spec()["forProvider"]["peers"], json!([id]));
        estate.replace_base();
    }
}

#[test]
fn approving_a_failed_create_does_not_delete_the_old_object_from_under_a_dependant() {
    let mut estate = Estate::new(standing("CreateFirst"));
    estate.add("child", to_base(), json!({}));
    estate.world.kind = changed(&estate.world.kind, |_, rules| {
        rules.lifecycle.ready_when.insert("name".into(), vec!["*".into()]);
    });
    estate.at("base").edit(json!({"zone": "b"}));
    estate.at("base").pass(0, &mut |_| Some(Mishap::Partial));
    estate.approve("base");
    estate.at("base").edit(json!({"name": "usable"}));
    (0..4).for_each(|_| estate.round(&mut |_| None, assert_nothing_dangles));
    estate.approve("base");
    assert_eq!(
        (estate.world.cloud.len(), estate.held("child", "parent")),
        (2, vec![estate.id("base")])
    );
}

#[test]
fn a_dependant_holds_the_old_object_until_its_own_has_moved_whatever_becomes_of_its_resource() {
    let fates: [fn(&mut World); 2] =
        [|child| child.edit(json!({"parentRef": null})), |child| child.versions.push(Json::Null)];
    for fate in fates {
        let mut estate = Estate::new(standing("CreateFirst"));
        estate.add("child", to_base(), json!({}));
        estate.at("child").annotate(annotation::APPROVAL, "All");
        estate.replace_base();
        fate(estate.at("child"));
        (0..3).for_each(|_| estate.round(&mut |_| None, assert_nothing_dangles));
        assert!(estate.message("base", "UpToDate").contains("child (does not follow"));
    }
}

#[test]
fn a_rename_in_the_middle_of_a_replacement_leaves_the_old_object_to_its_dependants() {
    let mut estate = Estate::new(standing("CreateFirst"));
    estate.add("child", to_base(), json!({}));
    estate.at("child").annotate(annotation::PAUSED, "true");
    let old = estate.id("base");
    estate.replace_base();
    let successor = estate.id("base");
    estate.add("heir", json!({"zone": "b"}), annotated(annotation::EXTERNAL_NAME, &successor));
    estate.at("base").delete();
    (0..4).for_each(|_| estate.round(&mut |_| None, assert_nothing_dangles));
    assert!(estate.at("base").is_gone() && estate.world.cloud.contains_key(&successor));
    assert!(estate.world.said("OrphanedExternalResource")[0].contains(&old));
}
