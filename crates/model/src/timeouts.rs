//! How long a plugin may take over each operation on an object.

use std::{collections::BTreeMap, time::Duration};

use jetbridge_value::{Block, Nesting, Shape, Type, Value};
use serde_json::Value as Json;

use crate::{FieldError, Kind};

/// The name of the block, in Terraform and in a manifest.
pub const TIMEOUTS: &str = "timeouts";
/// The last stands for each operation that a type does not list.
pub const OPERATIONS: [&str; 5] = ["create", "read", "update", "delete", "default"];
/// The durations that [`duration`] reads, for a CRD.
pub const DURATION_PATTERN: &str = r"^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$";
pub(crate) const NO_DURATION: &str =
    "must be a duration above zero and up to a year, such as 90s, 45m or 1h30m";

const UNITS: [(&str, f64); 4] = [("ms", 0.001), ("s", 1.0), ("m", 60.0), ("h", 3600.0)];
const LONGEST: Duration = Duration::from_secs(366 * 24 * 3600);

/// Reads a duration as Go writes it, which is all that plugins take.
pub fn duration(text: &str) -> Option<Duration> {
    let (mut rest, mut seconds) = (text, 0.0);
    while !rest.is_empty() {
        let (number, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && c != '.')?);
        let (unit, factor) = UNITS.into_iter().find(|(unit, _)| after.starts_with(unit))?;
        seconds += number.parse::<f64>().ok()? * factor;
        rest = &after[unit.len()..];
    }
    Duration::try_from_secs_f64(seconds).ok().filter(|time| !time.is_zero() && *time <= LONGEST)
}

/// The operations that a type takes a timeout for, as a block or as a nested attribute.
pub(crate) fn operations(block: &Block) -> Vec<&'static str> {
    let field = block.fields.get(TIMEOUTS).filter(|field| field.optional && !field.computed);
    let nested = field.and_then(|field| field.nested());
    let Some(nested) = nested.filter(|nested| nested.nesting == Nesting::Single) else {
        return Vec::new();
    };
    let is_offered = |name: &&str| {
        let field = nested.block.fields.get(*name);
        field.is_some_and(|field| field.optional && field.shape == Shape::Typed(Type::String))
    };
    OPERATIONS.into_iter().filter(is_offered).collect()
}

impl Kind {
    pub fn timed_operations(&self) -> Vec<&'static str> {
        operations(self.block())
    }

    /// Reads the timeouts of a spec, which lie at `at`, as the plugin's block.
    pub fn read_timeouts(&self, json: &Json, at: &str) -> Result<Value, FieldError> {
        if !json.is_object() && !json.is_null() {
            return Err(FieldError::new(at, "must be an object, such as {create: 45m}"));
        }
        let (offered, mut given) = (self.timed_operations(), BTreeMap::new());
        for (name, time) in json.as_object().into_iter().flatten().filter(|(_, t)| !t.is_null()) {
            let invalid = |problem| FieldError::new(format!("{at}.{name}"), problem);
            if !offered.contains(&name.as_str()) {
                let offered = offered.join(", ");
                return Err(invalid(format!("is not a timeout of this kind; use {offered}")));
            }
            let time = time.as_str().filter(|time| duration(time).is_some());
            given.insert(name.clone(), time.ok_or_else(|| invalid(NO_DURATION.into()))?.into());
        }
        Ok(self.timeouts_block(given))
    }

    /// The timeouts of a configuration or a state, laid over those of the definition.
    pub fn timeouts_in_force(&self, object: &Value) -> Value {
        let defaults = self.rules.lifecycle.timeouts.iter();
        let defaults = defaults.map(|(name, time)| (name.clone(), time.as_str().into()));
        let own = object.get(TIMEOUTS).entries().filter(|(_, time)| !time.is_null());
        let own = own.map(|(name, time)| (name.clone(), time.clone()));
        self.timeouts_block(defaults.chain(own).collect())
    }

    /// `object` with these timeouts, if it exists and its kind has any.
    pub fn with_timeouts(&self, mut object: Value, timeouts: &Value) -> Value {
        if !object.is_null() && !self.timed_operations().is_empty() {
            object.insert(TIMEOUTS, timeouts.clone());
        }
        object
    }

    fn timeouts_block(&self, given: BTreeMap<String, Value>) -> Value {
        match self.block().fields.get(TIMEOUTS).and_then(|field| field.nested()) {
            Some(nested) if !given.is_empty() => nested.block.complete(&Value::Map(given)),
            _ => Value::Null,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{
        Rules,
        manifest::{Section, to_json},
    };

    fn kind(shape: &str) -> Kind {
        let text = json!({"shape": {"typed": "string"}, "optional": true});
        let nested =
            json!({"nesting": "single", "block": {"fields": {"create": text, "read": text}}});
        let fields = json!({"timeouts": {"shape": {shape: nested}, "optional": true}});
        let schema = serde_json::from_value(json!({"version": 0, "block": {"fields": fields}}));
        let mut rules = Rules::default();
        rules.lifecycle.timeouts = [("create", "1h"), ("read", "2m")]
            .map(|(name, time)| (name.to_owned(), time.to_owned()))
            .into();
        Kind::new("thing", schema.unwrap(), rules)
    }

    #[test]
    fn durations_are_those_of_go() {
        for (text, milliseconds) in [("90s", 90_000), ("1h30m", 5_400_000), ("1.5m5ms", 90_005)] {
            assert_eq!(duration(text), Some(Duration::from_millis(milliseconds)), "{text}");
        }
        for text in
            ["", "10", "0s", "-1s", "1d", "1h 30m", "10 m", "5min", "1.2.3s", "m", "1é", "9999h"]
        {
            assert_eq!(duration(text), None, "{text}");
        }
    }

    #[test]
    fn a_resources_timeouts_win_over_its_kinds_and_show_nowhere() {
        for kind in [kind("blocks"), kind("attributes")] {
            let own = kind.read_timeouts(&json!({"read": "9m"}), "at").unwrap();
            let state = kind.with_timeouts(Value::object([]), &own);
            let expected = Value::object([("create", "1h".into()), ("read", "9m".into())]);
            assert_eq!(kind.timeouts_in_force(&state), expected);
            for section in [Section::Spec, Section::Status] {
                assert_eq!(to_json(&kind.layout, &state, section), json!({}));
            }
        }
    }

    #[test]
    fn a_bad_timeout_is_named_by_its_field() {
        for (given, expected) in [
            (json!("1h"), "at: must be an object"),
            (json!({"create": 60}), "at.create: must be a duration"),
            (json!({"read": "1 hour"}), "at.read: must be a duration"),
            (json!({"update": "1h"}), "at.update: is not a timeout of this kind; use create, read"),
        ] {
            let error = kind("blocks").read_timeouts(&given, "at").unwrap_err().to_string();
            assert!(error.starts_with(expected), "{error}");
        }
    }
}
