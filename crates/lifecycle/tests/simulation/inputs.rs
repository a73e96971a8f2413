//! Arguments that do not simply come from the spec.

use jetbridge_model::GeneratedSecret;
use jetbridge_value::Value;
use serde_json::json;

use crate::{
    kinds::{add, changed, kind, to_network, with_secret_and_references},
    replica::Mishap,
    world::{World, password_ref, secret},
};

#[test]
fn a_delete_goes_by_the_deletion_arguments_of_the_latest_spec() {
    let forceful = changed(&kind(false), |schema, rules| {
        add(schema, "force", json!("bool"), false);
        rules.lifecycle.deletion_arguments.insert("force".into());
    });
    for (first, last) in [(true, None), (false, Some(true))] {
        let mut world =
            World::new(forceful.clone(), &json!({"spec": {"forProvider": {"force": first}}}));
        world.clean_passes(2);
        world.edit(json!({"force": last}));
        world.delete();
        world.clean_passes(1);
        assert_eq!(*world.sent[1].get("force"), last.map_or(Value::Null, Value::Bool));
    }
}

#[test]
fn a_write_only_value_is_sent_when_it_changes_and_is_never_stored() {
    let write_only = changed(&kind(false), |schema, _| {
        add(schema, "key_wo", json!("string"), true);
        add(schema, "key_wo_version", json!("number"), false);
        schema.block.fields.get_mut("key_wo").unwrap().write_only = true;
    });
    let spec = json!({"spec": {"forProvider": {"keyWoSecretRef": password_ref()}}});
    let mut world = World::new(write_only, &spec);
    for (password, applies) in [("marker-1", 1), ("marker-1", 1), ("marker-2", 2)] {
        world.set_password(password);
        world.clean_passes(3);
        assert_eq!(
            (world.applies, world.sent.last().unwrap().get("key_wo")),
            (applies, &password.into())
        );
        let record = jetbridge_lifecycle::Record::from_bytes(world.record.as_ref().unwrap());
        assert!(!serde_json::to_string(&record.unwrap()).unwrap().contains("marker"));
    }
}

#[test]
fn a_generated_password_is_the_clouds_through_a_crash_at_any_point_and_the_loss_of_its_secret() {
    let generating = changed(&with_secret_and_references(&kind(true)), |_, rules| {
        let rule =
            GeneratedSecret { flag: "autoGeneratePassword".into(), argument: "password".into() };
        rules.fields.generated = Some(rule);
    });
    let spec = json!({"autoGeneratePassword": true, "passwordSecretRef": password_ref()});
    for at in 0.. {
        let (mut world, mut effects) =
            (World::new(generating.clone(), &json!({"spec": {"forProvider": spec}})), 0);
        world.pass(0, &mut |_| (effects += 1, (effects == at + 1).then_some(Mishap::Crash)).1);
        world.clean_passes(11);
        world.secrets.0.clear();
        world.clean_passes(2);
        let held = world.cloud["thing"].get("password").to_text().unwrap();
        assert_eq!(world.secrets.0[&secret("input")]["password"], held.as_bytes());
        assert_eq!(world.applies, 1, "after effect {at}");
        if effects <= at {
            break;
        }
    }
}

#[test]
fn a_reference_inside_a_list_stays_out_of_the_spec_and_outlives_its_target() {
    let routed = changed(&kind(false), |schema, rules| {
        add(schema, "route", json!(["list", ["object", {"network": "string"}]]), false);
        rules.fields.references.insert("route.network".into(), to_network("networkRef"));
    });
    let spec = json!({"spec": {"forProvider": {"route": [{"networkRef": {"name": "a"}}]}}});
    let mut world = World::new(routed, &spec);
    world.add_target("a");
    world.clean_passes(2);
    world.targets.clear();
    world.edit(json!({"size": "2"}));
    world.clean_passes(2);
    let held = &world.cloud["id-1"];
    assert_eq!(
        (held.get("size"), held.get("route").elements()[0].get("network")),
        (&"2".into(), &"net-a".into())
    );
    assert_eq!(
        world.resource().spec()["forProvider"]["route"],
        spec["spec"]["forProvider"]["route"]
    );
}
