//! The declarative diff rules, and what they share with late initialisation.

use jetbridge_model::{DiffRule, Kind};
use jetbridge_value::{Block, Change, Field, Nesting, Path, Step, Value};
use serde_json::Value as Json;

/// The innermost schema field that `path` lies in.
pub fn field_at<'a>(block: &'a Block, path: &Path) -> Option<(Path, &'a Field)> {
    let (mut block, mut found) = (Some(block), None);
    let mut steps = path.0.iter().enumerate();
    while let (Some(current), Some((at, Step::Name(name)))) = (block, steps.next()) {
        let field = current.fields.get(name)?;
        found = Some((Path(path.0[..=at].to_vec()), field));
        block = field.nested().map(|nested| &nested.block);
        if field
            .nested()
            .is_some_and(|nested| !matches!(nested.nesting, Nesting::Single | Nesting::Group))
        {
            steps.next();
        }
    }
    found
}

/// The path at which the configuration should take the observed value, if a rule excuses `change`.
pub fn excused(kind: &Kind, change: &Change) -> Option<Path> {
    let texts = change.before.as_str().zip(change.after.as_str());
    let by_rule = |rule: &DiffRule| {
        let (path, equal) = match rule {
            DiffRule::Ignore { path } => return change.path.prefix_matching(path),
            DiffRule::EqualAsJson { path } => (path, texts.is_some_and(|(a, b)| same_json(a, b))),
            DiffRule::EqualIgnoringCase { path } => {
                (path, same_but_for_case(&change.before, &change.after))
            }
            DiffRule::MatchBy { .. } => return None,
        };
        change.path.prefix_matching(path).filter(|_| equal).map(|_| change.path.clone())
    };
    // What the spec cannot set belongs to another kind. If computed, it merely follows from other fields.
    let omitted = |pattern: &String| {
        let path = change.path.prefix_matching(pattern)?;
        let is_name = kind.rules.external_name.argument.as_ref() == Some(pattern);
        (!is_name && !field_at(kind.block(), &path)?.1.computed).then_some(path)
    };
    kind.rules
        .diff
        .iter()
        .find_map(by_rule)
        .or_else(|| kind.rules.fields.omitted.iter().find_map(omitted))
}

fn same_json(a: &str, b: &str) -> bool {
    matches!((serde_json::from_str::<Json>(a), serde_json::from_str::<Json>(b)), (Ok(a), Ok(b)) if a == b)
}

fn same_but_for_case(a: &Value, b: &Value) -> bool {
    let fold = |value: &Value| {
        value.as_str().map_or_else(|| value.clone(), |text| text.to_lowercase().into())
    };
    match (a, b) {
        (Value::Set(a), Value::Set(b)) => {
            Value::set(a.iter().map(fold)) == Value::set(b.iter().map(fold))
        }
        _ => fold(a) == fold(b),
    }
}

/// Applies the `MatchBy` rules: what a set element leaves unset, it takes from its observed partner.
pub fn match_elements(kind: &Kind, observed_arguments: &Value, config: &mut Value) {
    for rule in &kind.rules.diff {
        let DiffRule::MatchBy { path: pattern, key } = rule else { continue };
        let mut paths = Vec::new();
        kind.block().walk(config, &mut |path, _, value| {
            paths.extend(path.prefix_matching(pattern).filter(|_| matches!(value, Value::Set(_))));
            !matches!(value, Value::Set(_))
        });
        for path in paths {
            let merged = |wanted: &Value| {
                let partner = observed_arguments
                    .at(&path)
                    .elements()
                    .iter()
                    .find(|live| live.get(key) == wanted.get(key));
                let field = |(name, value): (&String, &Value)| match partner {
                    Some(partner) if value.is_null() => (name.clone(), partner.get(name).clone()),
                    _ => (name.clone(), value.clone()),
                };
                if matches!(wanted, Value::Map(_)) {
                    Value::Map(wanted.entries().map(field).collect())
                } else {
                    wanted.clone()
                }
            };
            config.replace_at(&path, Value::set(config.at(&path).elements().iter().map(merged)));
        }
    }
}

#[cfg(test)]
mod tests {
    use jetbridge_model::Rules;
    use jetbridge_value::{diff, json::decode};
    use serde_json::json;

    use super::*;

    fn kind() -> Kind {
        let text = json!({"shape": {"typed": "string"}, "optional": true});
        let rule = json!({"shape": {"blocks": {"nesting": "set", "block": {"fields": {"name": text, "port": text}}}}, "optional": true});
        let fields =
            json!({"count": text, "policy": text, "tier": text, "acl": text, "rule": rule});
        let mut rules = Rules {
            diff: vec![
                DiffRule::Ignore { path: "count".into() },
                DiffRule::EqualAsJson { path: "policy".into() },
                DiffRule::EqualIgnoringCase { path: "tier".into() },
                DiffRule::MatchBy { path: "rule".into(), key: "name".into() },
            ],
            ..Rules::default()
        };
        rules.fields.omitted.insert("acl".into());
        Kind::new(
            "thing",
            serde_json::from_value(json!({"version": 0, "block": {"fields": fields}})).unwrap(),
            rules,
        )
    }

    fn object(json: Json) -> Value {
        decode(&json.to_string(), &kind().state_type).unwrap()
    }

    #[test]
    fn each_rule_excuses_its_own_kind_of_difference_and_no_other() {
        for (field, before, after, is_excused) in [
            ("count", "1", "2", true),
            ("acl", "private", "", true),
            ("policy", r#"{"a":1,"b":2}"#, r#"{ "b": 2, "a": 1 }"#, true),
            ("policy", "[1,2]", "[2,1]", false),
            ("policy", "not json", "NOT JSON", false),
            ("tier", "Premium", "PREMIUM", true),
            ("tier", "Premium", "Basic", false),
        ] {
            let changes = diff(
                kind().block(),
                &object(json!({field: before})),
                &object(json!({field: after})),
            );
            assert_eq!(
                excused(&kind(), &changes[0]),
                is_excused.then(|| Path::of(field)),
                "{field} {after}"
            );
        }
    }

    #[test]
    fn set_elements_take_what_they_leave_unset_from_their_partner() {
        let observed =
            object(json!({"rule": [{"name": "a", "port": "1"}, {"name": "b", "port": "2"}]}));
        let mut config =
            object(json!({"rule": [{"name": "a", "port": "9"}, {"name": "b"}, {"name": "c"}]}));
        match_elements(&kind(), &observed, &mut config);
        assert_eq!(
            config,
            object(
                json!({"rule": [{"name": "a", "port": "9"}, {"name": "b", "port": "2"}, {"name": "c"}]})
            )
        );
    }
}
