//! A ProviderConfig's default and ignored tags.

use std::sync::Arc;

use jetbridge_lifecycle::{End, OWN_TAGS, Problem};
use jetbridge_model::Kind;
use jetbridge_value::{Path, Value};
use serde_json::{Value as Json, json};

use crate::{
    kinds::{add, changed, kind, tagged_kind},
    replica::Mishap,
    world::World,
};

const ID: &str = "id-1";

/// Its tags are in this field, and none of them is ours.
fn labelled(field: &str) -> Arc<Kind> {
    changed(&kind(false), |schema, rules| {
        add(schema, field, json!(["map", "string"]), false);
        rules.lifecycle.tag_field = Some(field.into());
        rules.lifecycle.tag_limits = vec![2, 4];
    })
}

fn made(kind: Arc<Kind>, for_provider: Json, defaults: Json) -> World {
    let mut world = World::new(kind, &json!({"spec": {"forProvider": for_provider}}));
    world.set_defaults(defaults);
    world
}

impl World {
    fn set_defaults(&mut self, defaults: Json) {
        self.tags.defaults = serde_json::from_value(defaults).unwrap();
        self.clean_passes(3);
    }

    /// The tags in the cloud, but for our own.
    fn held_tags(&self) -> Json {
        let tags = self.cloud[ID].at(&self.kind.tag_path().unwrap()).entries();
        let tags = tags.filter(|(key, _)| !OWN_TAGS.contains(&key.as_str()));
        Json::Object(tags.map(|(key, value)| (key.clone(), value.as_str().into())).collect())
    }

    fn tag_in_cloud(&mut self, key: &str, value: &str) {
        let path = self.kind.tag_path().unwrap();
        let mut tags = self.cloud[ID].at(&path).clone();
        tags.insert(key, value.into());
        self.cloud.get_mut(ID).unwrap().replace_at(&path, tags);
    }

    #[track_caller]
    fn assert_at_rest(&mut self) {
        let applies = self.applies;
        self.clean_passes(2);
        assert!(matches!(self.end(), Some(End::Settled(_))));
        assert_eq!(self.applies, applies);
    }

    #[track_caller]
    fn assert_says(&self, part: &str) {
        assert!(matches!(self.problem(), Some(Problem::Stated(text)) if text.contains(part)));
    }
}

#[test]
fn an_object_follows_the_defaults_that_its_spec_does_not_override() {
    let spec = json!({"tags": {"team": "own"}});
    let mut world = made(tagged_kind(), spec.clone(), json!({"team": "all", "env": "a"}));
    assert_eq!(world.held_tags(), json!({"team": "own", "env": "a"}));
    world.set_defaults(json!({"team": "all", "env": "b", "unit": "x"}));
    assert_eq!(world.held_tags(), json!({"team": "own", "env": "b", "unit": "x"}));
    world.tag_in_cloud("env", "edited");
    world.set_defaults(json!({"team": "all", "env": "b"}));
    assert_eq!(world.held_tags(), json!({"team": "own", "env": "b"}));
    assert_eq!(world.resource().spec()["forProvider"]["tags"], spec["tags"]);
    world.edit(json!({"tags": null}));
    world.clean_passes(2);
    assert_eq!(world.held_tags(), json!({"team": "all", "env": "b"}));
    assert!(world.resource().spec()["forProvider"]["tags"].is_null());
    world.assert_at_rest();
}

#[test]
fn a_default_strips_no_tag_from_an_object_whose_spec_has_none() {
    let computed = changed(&labelled("tags"), |schema, _| {
        schema.block.fields.get_mut("tags").unwrap().computed = true;
    });
    for kind in [labelled("tags"), computed] {
        let mut world = made(kind, json!({}), json!({}));
        world.tag_in_cloud("theirs", "x");
        world.set_defaults(json!({"env": "a"}));
        assert_eq!(world.held_tags(), json!({"theirs": "x", "env": "a"}));
        assert_eq!(world.cloud[ID].get("tags").entries().count(), 2);
        world.assert_at_rest();
    }
}

#[test]
fn a_tag_from_init_provider_or_under_ignore_fields_is_not_brought_to_its_default() {
    let spec = json!({"forProvider": {"tags": {}}, "initProvider": {"tags": {"first": "own"}}});
    let mut world = World::new(tagged_kind(), &json!({"spec": spec}));
    world.annotate("jetbridge.io/ignore-fields", "tags[free]");
    world.clean_passes(2);
    world.tag_in_cloud("free", "theirs");
    world.set_defaults(json!({"first": "all", "free": "all", "env": "a"}));
    assert_eq!(world.held_tags(), json!({"first": "own", "free": "theirs", "env": "a"}));
    world.assert_at_rest();
}

#[test]
fn a_default_never_forces_a_replacement_or_holds_up_an_update() {
    // The simulated plugin replaces an object for any change to `engine`.
    let mut world = made(labelled("engine"), json!({"engine": {"own": "x"}}), json!({}));
    world.annotate("jetbridge.io/replacement", "DeleteFirst");
    world.edit(json!({"size": "2"}));
    world.set_defaults(json!({"env": "a"}));
    assert_eq!(
        (world.held_tags(), world.cloud[ID].get("size")),
        (json!({"own": "x"}), &"2".into())
    );
    world.assert_at_rest();
}

#[test]
fn an_ignored_tag_stays_through_updates_unless_the_spec_sets_it() {
    let mut world = made(tagged_kind(), json!({"tags": {"audit:own": "a"}}), json!({}));
    world.tags.ignored_keys = vec!["owner".into()];
    world.tags.ignored_prefixes = vec!["audit:".into()];
    world.tag_in_cloud("owner", "theirs");
    world.tag_in_cloud("audit:seen", "today");
    world.assert_at_rest();
    world.tag_in_cloud("owners", "x");
    world.tag_in_cloud("audit:own", "edited");
    world.edit(json!({"size": "2"}));
    world.set_defaults(json!({"owner": "all", "audit:new": "all"}));
    let expected = json!({"owner": "theirs", "audit:seen": "today", "audit:own": "a"});
    assert_eq!((world.held_tags(), world.cloud[ID].get("size")), (expected, &"2".into()));
    world.assert_at_rest();
}

#[test]
fn our_own_tags_are_set_by_a_create_even_if_ignored_and_then_by_no_update() {
    let mut world = World::new(tagged_kind(), &json!({}));
    world.tags.ignored_prefixes = vec!["crossplane-".into(), "jetbridge-".into()];
    world.clean_passes(2);
    assert!(OWN_TAGS.iter().all(|key| !world.cloud[ID].get("tags").get(key).is_null()));
    world.tag_in_cloud("crossplane-providerconfig", "edited");
    let before = world.cloud[ID].get("tags").clone();
    world.edit(json!({"size": "2"}));
    world.clean_passes(2);
    assert_eq!((world.cloud[ID].get("tags"), world.cloud[ID].get("size")), (&before, &"2".into()));
}

#[test]
fn keys_that_the_cloud_takes_for_one_count_as_one() {
    let blind = changed(&labelled("tags"), |_, rules| rules.lifecycle.tag_keys_ignore_case = true);
    let mut world = made(blind, json!({"tags": {"team": "own"}}), json!({}));
    world.tags.ignored_prefixes = vec!["audit".into()];
    world.tag_in_cloud("ENV", "old");
    world.tag_in_cloud("Audited", "x");
    world.set_defaults(json!({"Team": "all", "env": "a"}));
    assert_eq!(world.held_tags(), json!({"team": "own", "ENV": "a", "Audited": "x"}));
    world.assert_at_rest();
}

#[test]
fn defaults_over_the_limit_are_reported_and_hold_up_no_update() {
    let own = json!({"a": "1", "b": "2", "c": "3"});
    let mut world = made(labelled("tags"), json!({"tags": own}), json!({}));
    world.edit(json!({"size": "2"}));
    world.set_defaults(json!({"d": "4", "e": "5"}));
    assert_eq!((world.held_tags(), world.cloud[ID].get("size")), (own, &"2".into()));
    world.assert_says("spec.forProvider.tags: with the ProviderConfig's defaultTags");
    world.set_defaults(json!({"d": "4"}));
    assert_eq!(world.held_tags()["d"], "4");
}

#[test]
fn tags_may_lie_inside_a_block() {
    let nested = changed(&kind(false), |schema, rules| {
        let meta = json!(["list", ["object", {"labels": ["map", "string"], "note": "string"}]]);
        add(schema, "meta", meta, false);
        rules.lifecycle.tag_field = Some("meta.labels".into());
    });
    let world = made(nested.clone(), json!({"meta": [{"note": "x"}]}), json!({"env": "a"}));
    assert_eq!(*world.cloud[ID].at(&Path::parse("meta.0.labels.env")), "a".into());
    let mut world = made(nested, json!({}), json!({"env": "a"}));
    assert_eq!(*world.cloud[ID].get("meta"), Value::Null);
    world.assert_at_rest();
}

#[test]
fn a_create_carries_the_defaults_or_says_that_they_do_not_fit() {
    let mut world = World::new(labelled("tags"), &json!({}));
    world.set_defaults(json!({"a": "1", "b": "2", "c": "3", "d": "4", "e": "5"}));
    world.assert_says("would have 5 tags, and it takes 4");
    assert!(world.cloud.is_empty());
    world.tags.ignored_keys = vec!["b".into()];
    world.set_defaults(json!({"a": "1", "b": "2"}));
    assert_eq!((world.applies, world.held_tags()), (1, json!({"a": "1", "b": "2"})));
}

#[test]
fn a_removed_default_leaves_an_object_whose_spec_has_no_tags_and_never_enters_the_spec() {
    let mut world = made(tagged_kind(), json!({}), json!({"env": "a", "unit": "x"}));
    world.tag_in_cloud("theirs", "x");
    world.set_defaults(json!({"env": "a"}));
    assert_eq!(world.held_tags(), json!({"env": "a", "theirs": "x"}));
    world.set_defaults(json!({}));
    assert_eq!(world.held_tags(), json!({"theirs": "x"}));
    for tags in world.versions.iter().map(|version| &version["spec"]["forProvider"]["tags"]) {
        assert!(tags["env"].is_null() && tags["unit"].is_null(), "{tags}");
    }
    world.assert_at_rest();
}

#[test]
fn a_removed_default_stays_where_removing_it_would_force_a_replacement() {
    let mut world = made(labelled("engine"), json!({"engine": {"own": "x"}}), json!({"env": "a"}));
    world.annotate("jetbridge.io/replacement", "DeleteFirst");
    world.set_defaults(json!({}));
    assert_eq!(world.held_tags(), json!({"own": "x", "env": "a"}));
    world.assert_at_rest();
}

#[test]
fn a_tag_that_was_there_first_is_not_put_back_once_it_is_ignored() {
    let mut world = made(labelled("tags"), json!({}), json!({}));
    world.tag_in_cloud("owner", "theirs");
    world.tag_in_cloud("kept", "x");
    world.record = None;
    world.clean_passes(3);
    world.tags.ignored_keys = vec!["owner".into()];
    world.edit(json!({"tags": null}));
    world.cloud.get_mut(ID).unwrap().insert("tags", Value::object([]));
    world.clean_passes(3);
    assert_eq!(world.held_tags(), json!({"kept": "x"}));
    world.assert_at_rest();
}

#[test]
fn no_change_of_a_default_waits_for_those_before_it() {
    let mut world = made(labelled("tags"), json!({}), json!({}));
    for value in 0..8 {
        world.set_defaults(json!({"env": value.to_string()}));
        assert_eq!(world.held_tags()["env"], value.to_string());
    }
}

#[test]
fn tags_that_were_initialised_late_override_no_policy() {
    let mut world = made(labelled("tags"), json!({}), json!({}));
    world.tag_in_cloud("owner", "alice");
    world.tag_in_cloud("team", "old");
    world.record = None;
    world.clean_passes(3);
    assert_eq!(world.resource().spec()["forProvider"]["tags"]["owner"], "alice");
    world.tags.ignored_keys = vec!["owner".into()];
    world.tag_in_cloud("owner", "bob");
    world.set_defaults(json!({"team": "new"}));
    assert_eq!(world.held_tags(), json!({"owner": "bob", "team": "new"}));
    world.assert_at_rest();
}

#[test]
fn a_default_that_is_removed_right_after_the_create_goes() {
    let mut world = World::new(labelled("tags"), &json!({}));
    world.tags.defaults.insert("env".into(), "a".into());
    world.clean_passes(1);
    world.set_defaults(json!({}));
    assert_eq!(world.held_tags(), json!({}));
}

#[test]
fn a_default_neither_holds_up_the_spec_nor_costs_a_first_value() {
    let mut world = made(labelled("tags"), json!({}), json!({}));
    world.tags.defaults.insert("env".into(), "a".into());
    world.edit(json!({"size": "2"}));
    world.pass(0, &mut |effect| effect.is_apply().then_some(Mishap::Rejected));
    world.clean_passes(1);
    assert_eq!((world.held("size"), world.held_tags()), (json!("2"), json!({})));

    world.drift(json!({"name": "excludes the size"}));
    world.conflict = Some(["name", "size"]);
    world.record = None;
    world.clean_passes(3);
    assert_eq!(
        (world.held("name"), world.held_tags()),
        (json!("excludes the size"), json!({"env": "a"}))
    );
}
