//! The resource types of the simulated plugin. `zone` and `engine` force a replacement, and `size` changes in place.

use std::sync::Arc;

use jetbridge_model::{Kind, Names, Reference, Rules};
use jetbridge_value::ResourceSchema;
use serde_json::{Value as Json, json};

pub fn kind(name_is_chosen: bool) -> Arc<Kind> {
    let argument = json!({"shape": {"typed": "string"}, "optional": true});
    let computed = json!({"shape": {"typed": "string"}, "optional": true, "computed": true});
    let fields = json!({"id": computed, "name": argument, "zone": argument, "size": argument});
    let mut rules = Rules::default();
    rules.external_name.argument = name_is_chosen.then(|| "name".into());
    let schema = serde_json::from_value(json!({"version": 0, "block": {"fields": fields}}));
    Arc::new(Kind::new("thing", schema.unwrap(), rules))
}

pub fn changed(kind: &Kind, change: impl FnOnce(&mut ResourceSchema, &mut Rules)) -> Arc<Kind> {
    let (mut schema, mut rules) = (kind.schema.clone(), kind.rules.clone());
    change(&mut schema, &mut rules);
    Arc::new(Kind::new("thing", schema, rules))
}

pub fn add(schema: &mut ResourceSchema, name: &str, ty: Json, sensitive: bool) {
    let field = json!({"shape": {"typed": ty}, "optional": true, "sensitive": sensitive});
    schema.block.fields.insert(name.into(), serde_json::from_value(field).unwrap());
}

/// The cloud assigns its ID, and it has tags and can be listed.
pub fn tagged_kind() -> Arc<Kind> {
    changed(&kind(false), |schema, rules| {
        add(schema, "tags", json!(["map", "string"]), false);
        schema.list = Some(Default::default());
        rules.lifecycle.tags = Some("tags".into());
        rules.lifecycle.tag_limits = vec![10, 50];
    })
}

pub fn to_network(ref_field: &str) -> Reference {
    Reference {
        to: Names { kind: "Network".into(), ..Names::default() },
        value: None,
        prefix: None,
        ref_field: ref_field.into(),
        selector_field: "networkSelector".into(),
    }
}

/// Adds `password`, which no read returns, and `networks`, which refers to other resources.
pub fn with_secret_and_references(kind: &Kind) -> Arc<Kind> {
    changed(kind, |schema, rules| {
        add(schema, "password", json!("string"), true);
        add(schema, "networks", json!(["set", "string"]), false);
        rules.fields.references.insert("networks".into(), to_network("networkRefs"));
    })
}

/// The plugin's next release, whose state has a further field.
pub fn upgraded(kind: &Kind) -> Arc<Kind> {
    changed(kind, |schema, _| {
        schema.version += 1;
        add(schema, "tier", json!("string"), false);
    })
}

pub fn with_hidden(kind: &Kind, field: &str) -> Arc<Kind> {
    changed(kind, |_, rules| rules.fields.hidden.extend([field.into()]))
}
