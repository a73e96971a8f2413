#![cfg(test)]

use jetbridge_value::{
    Block, Value,
    arbitrary::{Medium, objects, seeded},
    diff, json, proposed_state,
};
use proptest::prelude::*;
use serde_json::{Value as Json, json};

/// One field `x` of the given kind, whose objects have an argument, a default and a secret.
fn schema(kind: &str, nesting: &str, computed: bool) -> Block {
    let string = json!({"typed": "string"});
    let inner = json!({"fields": {
        "name": {"shape": string, "optional": true},
        "key": {"shape": string, "optional": true, "computed": true},
        "secret": {"shape": string, "optional": true, "sensitive": true},
        "once": {"shape": string, "optional": true, "write_only": true},
    }});
    let x = json!({"shape": {kind: {"nesting": nesting, "block": inner}}, "optional": true, "computed": computed});
    serde_json::from_value(json!({"fields": {"x": x}})).unwrap()
}

fn object(block: &Block, x: &Json) -> Value {
    json::decode(&json!({"x": x}).to_string(), &block.implied_type()).unwrap()
}

#[test]
fn the_proposal_keeps_what_the_plugin_chose() {
    let (a, b) = (json!({"name": "a"}), json!({"name": "b"}));
    let (a1, a2, b2) = (
        json!({"name": "a", "key": "1"}),
        json!({"name": "a", "key": "2"}),
        json!({"name": "b", "key": "2"}),
    );
    let cases = [
        ("a single object merges", "single", a1.clone(), a.clone(), a1.clone()),
        ("a removed object stays removed", "single", a1.clone(), json!(null), json!(null)),
        ("a configured value wins", "single", a1.clone(), a2.clone(), a2.clone()),
        ("write-only values are dropped", "single", json!(null), json!({"once": "x"}), json!({})),
        ("lists pair by position", "list", json!([b2]), json!([a, b]), json!([a2, b])),
        (
            "maps pair by key",
            "map",
            json!({"p": a1, "q": b2}),
            json!({"q": b, "r": a}),
            json!({"q": b2, "r": a}),
        ),
        ("sets pair by content", "set", json!([a1, b2]), json!([b]), json!([b2])),
        ("a new set element has no partner", "set", json!([a1]), json!([a, b]), json!([a1, b])),
        (
            "a vague element leaves an exact one its partner",
            "set",
            json!([a1, a2]),
            json!([a, a1]),
            json!([a1, a2]),
        ),
    ];
    for kind in ["blocks", "attributes"] {
        for (why, nesting, prior, config, expected) in &cases {
            let block = schema(kind, nesting, false);
            let proposed = proposed_state(&block, &object(&block, prior), &object(&block, config));
            assert_eq!(proposed, object(&block, expected), "{kind}: {why}");
        }
    }
}

#[test]
fn an_absent_computed_object_is_kept_unless_the_author_wrote_it() {
    let block = schema("attributes", "single", true);
    let absent = object(&block, &json!(null));
    let chosen = object(&block, &json!({"key": "1"}));
    assert_eq!(proposed_state(&block, &chosen, &absent), chosen);
    assert_eq!(proposed_state(&block, &object(&block, &json!({"name": "a"})), &absent), absent);
}

#[test]
fn absent_blocks_are_sent_empty() {
    for (nesting, expected) in [
        ("single", json!(null)),
        ("group", json!({})),
        ("list", json!([])),
        ("set", json!([])),
        ("map", json!({})),
    ] {
        let block = schema("blocks", nesting, false);
        assert_eq!(block.complete(&Value::Null), object(&block, &expected), "{nesting}");
    }
}

#[test]
fn a_diff_names_each_path_and_marks_secrets() {
    let changes = |nesting: &str, before: Json, after: Json| {
        let block = schema("blocks", nesting, false);
        let changes = diff(&block, &object(&block, &before), &object(&block, &after));
        changes.iter().map(|change| (change.path.to_string(), change.sensitive)).collect::<Vec<_>>()
    };
    assert_eq!(
        changes(
            "list",
            json!([{"name": "a", "secret": "1"}]),
            json!([{"name": "b", "secret": "2"}, {}])
        ),
        [("x.0.name".into(), false), ("x.0.secret".into(), true), ("x.1".into(), true)]
    );
    assert_eq!(
        changes("set", json!([{"name": "a"}]), json!([{"name": "b"}])),
        [("x".into(), true)]
    );
    assert_eq!(changes("set", json!([{"name": "a"}, {}]), json!([{}, {"name": "a"}])), []);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn proposing_a_state_over_itself_changes_nothing((block, state) in objects(Medium::State)) {
        prop_assert_eq!(diff(&block, &state, &proposed_state(&block, &state, &state)), []);
    }

    #[test]
    fn a_diff_misses_no_difference((block, planned) in objects(Medium::Wire)) {
        let known = planned.clone().without_unknowns();
        prop_assert_eq!(diff(&block, &known, &planned).is_empty(), known == planned);
    }
}
