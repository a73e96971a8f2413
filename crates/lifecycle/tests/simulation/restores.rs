//! Resources that come back in parts, or that lead elsewhere than before.

use jetbridge_lifecycle::{Problem, annotation, condition};
use jetbridge_value::Value;
use serde_json::{Value as Json, json};

use crate::{
    kinds::{changed, kind, tagged_kind},
    replica::{Effect, Mishap},
    world::{World, secret},
};

/// The manifest comes from Git, with a new UID and nothing that the controller wrote.
fn from_git(world: &mut World) {
    world.versions = World::new(world.kind.clone(), &json!({"metadata": {"uid": "new"}})).versions;
}

fn warnings(world: &World) -> String {
    let all = world.events.iter().filter(|event| event.warning);
    all.map(|event| event.message.as_str()).collect::<Vec<_>>().join("\n")
}

#[test]
fn a_manifest_with_no_external_name_resumes_from_restored_state() {
    let mut world = World::new(kind(false), &json!({}));
    world.clean_passes(2);
    from_git(&mut world);
    world.clean_passes(2);
    assert_eq!((world.applies, world.resource().external_name()), (1, Some("id-1")));
    world.delete();
    world.clean_passes(1);
    assert!(world.cloud.is_empty());
}

#[test]
fn a_backup_from_mid_create_finds_the_object_by_its_token() {
    for keeps_annotations in [true, false] {
        let mut world = World::new(tagged_kind(), &json!({}));
        world.pass(0, &mut |effect| (effect == Effect::Create).then_some(Mishap::Crash));
        match keeps_annotations {
            true => world.patch(&json!({"metadata": {"uid": "new"}})),
            false => from_git(&mut world),
        }
        world.clean_passes(2);
        assert_eq!((world.applies, world.resource().external_name()), (1, Some("id-1")));
    }
}

#[test]
fn a_secret_that_only_the_state_had_is_waited_for() {
    let with_key = changed(&kind(false), |schema, _| {
        let field = json!({"shape": {"typed": "string"}, "computed": true, "sensitive": true});
        schema.block.fields.insert("password".into(), serde_json::from_value(field).unwrap());
    });
    let reference = json!({"namespace": "default", "name": "details"});
    let mut made =
        World::new(with_key, &json!({"spec": {"writeConnectionSecretToRef": reference}}));
    made.made_up = Some("marker");
    made.clean_passes(2);
    for way_out in ["state", "connection Secret", "annotation"] {
        let mut restored = made.resource().json().clone();
        (restored["status"], restored["metadata"]["uid"]) = (Json::Null, "new".into());
        let mut world =
            World { cloud: made.cloud.clone(), ..World::new(made.kind.clone(), &restored) };
        world.clean_passes(2);
        assert!(matches!(world.problem(), Some(Problem::SecretsMissing { .. })));
        // A restore passes over a Secret that exists.
        assert!(world.record.is_none() && world.secrets.0.is_empty());
        match way_out {
            "state" => world.record = made.record.clone(),
            "connection Secret" => world.secrets = made.secrets.clone(),
            _ => world.annotate(annotation::SECRET_OUTPUTS, Json::Null),
        }
        world.clean_passes(2);
        assert_eq!(condition(world.resource().status(), "Ready")["status"], "True");
        let published = world.secrets.0[&secret("details")].get("attribute.password");
        assert_eq!(published.is_some_and(|key| key == b"marker"), way_out != "annotation");
    }
}

#[test]
fn state_that_a_typo_set_aside_comes_back_and_is_not_dropped_in_silence() {
    for undoes in [true, false] {
        let mut world = World::new(kind(false), &json!({}));
        world.clean_passes(2);
        for typo in ["id-l", "id-I"] {
            world.annotate(annotation::EXTERNAL_NAME, typo);
            world.clean_passes(3);
        }
        if undoes {
            world.annotate(annotation::EXTERNAL_NAME, "id-1");
            world.clean_passes(2);
            assert_eq!(condition(world.resource().status(), "Owned")["reason"], "Created");
        }
        world.events.clear();
        world.delete();
        world.clean_passes(4);
        assert!(world.is_gone());
        assert_eq!((world.cloud.is_empty(), warnings(&world).contains("id-1")), (undoes, !undoes));
    }
}

#[test]
fn a_resource_that_may_lead_elsewhere_waits_for_approval_with_or_without_its_state() {
    for (changes_host, loses_state) in [(true, false), (true, true), (false, false), (false, true)]
    {
        let mut world =
            World { host: Some("staging".into()), ..World::new(kind(true), &json!({})) };
        world.clean_passes(2);
        match changes_host {
            true => world.host = Some("production".into()),
            false => world.patch(&json!({"spec": {"providerConfigRef": {"name": "other"}}})),
        }
        world.record.take_if(|_| loses_state);
        world.edit(json!({"size": "2"}));
        world.clean_passes(3);
        let Some(Problem::MayHaveMoved { approval, .. }) = world.problem().cloned() else {
            panic!()
        };
        assert_eq!(world.applies, 1);
        world.annotate(annotation::APPROVED_PLAN, approval);
        world.clean_passes(1);
        world.annotate(annotation::APPROVED_PLAN, Json::Null);
        world.clean_passes(1);
        assert!(world.problem().is_none());
        assert_eq!(world.cloud["thing"].get("size"), &"2".into());
    }
}

#[test]
fn a_namesake_in_another_account_is_not_adopted_after_a_loss_of_state() {
    let with_arn = changed(&kind(true), |schema, _| {
        let field = json!({"shape": {"typed": "string"}, "computed": true});
        schema.block.fields.insert("arn".into(), serde_json::from_value(field).unwrap());
    });
    // The first release and upjet leave no annotation, so that only the status can tell.
    for is_annotated in [true, false] {
        let mut world = World::new(with_arn.clone(), &json!({}));
        world.clean_passes(1);
        world.cloud.get_mut("thing").unwrap().insert("arn", "arn:first:thing".into());
        world.clean_passes(1);
        world.cloud.get_mut("thing").unwrap().insert("arn", "arn:second:thing".into());
        (world.account, world.record) = ("second".into(), None);
        if !is_annotated {
            world.annotate(annotation::ADDRESS, Json::Null);
        }
        world.delete();
        world.clean_passes(5);
        assert!(world.applies == 1 && !world.is_gone());
    }
}

#[test]
fn an_object_is_sought_where_the_spec_says_and_adopted_nowhere_else() {
    let mut world = World::new(kind(false), &json!({}));
    world.annotate(annotation::EXTERNAL_NAME, "orders");
    let fields = [("id", "orders"), ("zone", "default"), ("size", "1")];
    world.cloud.insert("orders".into(), Value::object(fields.map(|(k, v)| (k, v.into()))));
    world.clean_passes(3);
    assert!(matches!(world.problem(), Some(Problem::Elsewhere { .. })));
    assert!(!world.resource().shows_object() && world.applies == 0);

    let fields = [("id", "orders"), ("zone", "a"), ("name", "ours"), ("size", "1")];
    world.cloud.insert("a:orders".into(), Value::object(fields.map(|(k, v)| (k, v.into()))));
    world.clean_passes(1);
    assert_eq!(world.resource().status()["atProvider"]["name"], "ours");
}
