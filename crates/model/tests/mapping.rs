#![cfg(test)]

use jetbridge_model::{
    FieldRules, Object, SecretName, Secrets,
    manifest::{Reader, Section, Source, secret_refs, to_json},
};
use jetbridge_value::{
    Block, Path, Value,
    arbitrary::{Medium, objects, seeded},
    msgpack,
};
use proptest::prelude::*;
use serde_json::{Value as Json, json};

/// Arrays in a fixed order, since a set's canonical order depends on the types of dynamic values.
fn sorted(json: Json) -> Json {
    match json {
        Json::Array(items) => {
            let mut items: Vec<Json> = items.into_iter().map(sorted).collect();
            items.sort_by_key(Json::to_string);
            items.dedup();
            items.into()
        }
        Json::Object(entries) => {
            entries.into_iter().map(|(key, entry)| (key, sorted(entry))).collect()
        }
        other => other,
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_manifest_survives_the_trip_through_terraform((block, value) in objects(Medium::Manifest)) {
        let (layout, ty) = (Object::new(&block, &FieldRules::default()), block.implied_type());
        let trip = |manifest: &Json| {
            let config = Reader(Source::SpecWithoutSecrets).object(&layout, manifest, "spec").unwrap();
            to_json(&layout, &msgpack::decode(&msgpack::encode(&config, &ty).unwrap(), &ty).unwrap(), Section::Spec)
        };
        let manifest = to_json(&layout, &value, Section::Spec);
        let once = trip(&manifest);
        prop_assert_eq!(trip(&once), once.clone());
        prop_assert_eq!(sorted(once), sorted(manifest));
    }
}

fn database() -> Object {
    let string = json!({"typed": "string"});
    let backup = json!({"fields": {
        "kms_key_id": {"shape": string, "optional": true},
        "pass_phrase": {"shape": string, "optional": true, "sensitive": true},
    }});
    let block: Block = serde_json::from_value(json!({"fields": {
        "id": {"shape": string, "optional": true, "computed": true},
        "ports": {"shape": {"typed": ["list", "number"]}, "optional": true},
        "tags": {"shape": {"typed": ["map", "string"]}, "optional": true},
        "env": {"shape": {"typed": ["map", "string"]}, "optional": true, "sensitive": true},
        "backup": {"shape": {"blocks": {"nesting": "list", "max_items": 1, "block": backup}}, "optional": true},
        "replica": {"shape": {"blocks": {"nesting": "set", "block": backup}}, "optional": true},
    }}))
    .unwrap();
    Object::new(&block, &FieldRules::default())
}

#[test]
fn paths_are_spelled_as_in_the_manifest() {
    for (path, spelled) in [
        ("backup.0.kms_key_id", "spec.backup.kmsKeyId"),
        ("replica.1.kms_key_id", "spec.replica[1].kmsKeyId"),
        ("backup.0.pass_phrase", "spec.backup.passPhraseSecretRef"),
        ("tags.cost_center", "spec.tags[cost_center]"),
        ("env.TOKEN", "spec.envSecretRef"),
    ] {
        assert_eq!(database().spell("spec", &Path::parse(path)), spelled);
    }
}

#[test]
fn a_bad_field_is_named() {
    let error = |json: Json| {
        Reader(Source::SpecWithoutSecrets)
            .object(&database(), &json, "spec")
            .unwrap_err()
            .to_string()
    };
    assert_eq!(error(json!({"ports": [1, "two"]})), "spec.ports[1]: must be a number");
    assert_eq!(error(json!({"backup": []})), "spec.backup: must be an object");
    assert_eq!(error(json!({"id": "x"})), "spec.id: is not a field of this kind; remove it");
}

#[test]
fn lists_keep_their_order_and_empty_differs_from_absent() {
    let read =
        |json: Json| Reader(Source::SpecWithoutSecrets).object(&database(), &json, "spec").unwrap();
    let manifest = json!({"ports": [3, 1, 3, 0.1], "replica": []});
    assert_eq!(to_json(&database(), &read(manifest.clone()), Section::Spec), manifest);
    assert_eq!(read(json!({})).get("replica"), &Value::Null);
}

#[test]
fn secrets_come_from_the_own_namespace_and_stay_out_of_status() {
    let spec =
        json!({"backup": {"passPhraseSecretRef": {"name": "s", "namespace": "other", "key": "k"}}});
    let name = SecretName { namespace: "mine".into(), name: "s".into() };
    assert_eq!(secret_refs(&database(), &spec, "spec", Some("mine")).unwrap()[0].secret, name);

    let read = |secrets| {
        Reader(Source::Spec { secrets, own_namespace: Some("mine") }).object(
            &database(),
            &spec,
            "spec",
        )
    };
    let (none, secrets) =
        (Secrets::default(), Secrets([(name, [("k".into(), b"hunter2".to_vec())].into())].into()));
    assert!(
        read(&none)
            .unwrap_err()
            .to_string()
            .starts_with("spec.backup.passPhraseSecretRef: Secret mine/s does not")
    );
    let config = read(&secrets).unwrap();
    assert_eq!(config.at(&Path::parse("backup.0.pass_phrase")), &"hunter2".into());
    assert_eq!(to_json(&database(), &config, Section::Status), json!({"backup": {}}));
}
