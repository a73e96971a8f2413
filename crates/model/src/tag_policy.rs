//! What a ProviderConfig says of the tags of all its resources.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::{FieldError, definition::suggestion, import_rules::whole_match};

const DEFAULTS: &str = "spec.defaultTags";
const IGNORED: &str = "spec.ignoreTags";
const IGNORED_FIELDS: [&str; 2] = ["keys", "keyPrefixes"];

#[derive(Debug, Clone, Default, PartialEq)]
pub struct TagPolicy {
    pub defaults: BTreeMap<String, String>,
    pub ignored_keys: Vec<String>,
    pub ignored_prefixes: Vec<String>,
    /// The keys that one object is known to bear as defaults. Those that are none any more are to go.
    pub borne: BTreeSet<String>,
    /// The tags in that object's spec were initialised late, so they override nothing.
    pub outranks_spec: bool,
}

/// The tags that a cloud turns down, as regular expressions for a whole key or value, each with its reason.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RefusedTags {
    pub keys: Vec<(String, String)>,
    pub values: Vec<(String, String)>,
}

impl RefusedTags {
    fn problem(&self, key: &str, value: &str) -> Option<String> {
        let first = |part: &str, rules: &[(String, String)], text: &str| {
            let fits = |pattern: &str| whole_match(pattern).is_ok_and(|regex| regex.is_match(text));
            let (_, reason) = rules.iter().find(|(pattern, _)| fits(pattern))?;
            Some(format!("the {part} {reason}; change it"))
        };
        first("key", &self.keys, key).or_else(|| first("value", &self.values, value))
    }
}

impl TagPolicy {
    /// Reads a ProviderConfig's spec, which no CRD has checked if it comes from a file. No default
    /// may have one of the keys in `own`.
    pub fn read(spec: &Json, refused: &RefusedTags, own: &[&str]) -> Result<Self, FieldError> {
        let default = |(key, value): (&String, &Json)| {
            let invalid = |problem: &str| FieldError::new(format!("{DEFAULTS}[{key}]"), problem);
            let value = value.as_str().ok_or_else(|| invalid("must be a string; quote it"))?;
            if key.trim().is_empty() {
                return Err(invalid("the key is blank; remove it"));
            }
            if own.iter().any(|own| own.eq_ignore_ascii_case(key)) {
                return Err(invalid("jetbridge tells its objects by this tag; remove it"));
            }
            match refused.problem(key, value) {
                Some(problem) => Err(invalid(&problem)),
                None => Ok((key.clone(), value.to_owned())),
            }
        };
        let ignored = &spec["ignoreTags"];
        if let Some((name, _)) =
            entries(ignored, IGNORED)?.find(|(name, _)| !IGNORED_FIELDS.contains(&name.as_str()))
        {
            let near = suggestion(name, IGNORED_FIELDS);
            let help = if near.is_empty() { "; use keys or keyPrefixes" } else { &near };
            return Err(FieldError::new(format!("{IGNORED}.{name}"), format!("is no field{help}")));
        }
        let defaults = entries(&spec["defaultTags"], DEFAULTS)?.map(default);
        let [keys, prefixes] = IGNORED_FIELDS.map(|name| texts(ignored, name));
        Ok(Self {
            defaults: defaults.collect::<Result<_, _>>()?,
            ignored_keys: keys?,
            ignored_prefixes: prefixes?,
            borne: BTreeSet::new(),
            outranks_spec: false,
        })
    }
}

fn entries<'a>(
    json: &'a Json,
    at: &str,
) -> Result<impl Iterator<Item = (&'a String, &'a Json)>, FieldError> {
    if !json.is_object() && !json.is_null() {
        return Err(FieldError::new(at, "must be a map"));
    }
    Ok(json.as_object().into_iter().flatten())
}

fn texts(ignored: &Json, name: &str) -> Result<Vec<String>, FieldError> {
    let text = |(at, item): (usize, &Json)| {
        let problem = match item.as_str() {
            None => "must be a string; quote it",
            Some(text) if text.trim().is_empty() => "is blank; remove it",
            Some(text) if text.ends_with('*') => {
                "takes no pattern; put what comes before the `*` under keyPrefixes"
            }
            Some(text) => return Ok(text.to_owned()),
        };
        Err(FieldError::new(format!("{IGNORED}.{name}[{at}]"), problem))
    };
    match &ignored[name] {
        Json::Null => Ok(Vec::new()),
        Json::Array(items) => items.iter().enumerate().map(text).collect(),
        _ => Err(FieldError::new(format!("{IGNORED}.{name}"), "must be a list")),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_bad_value_is_named_by_its_field() {
        let refused = RefusedTags {
            keys: vec![("x:.*".into(), "is reserved".into())],
            values: vec![(".{4,}".into(), "is too long".into())],
        };
        for (spec, expected) in [
            (json!({"defaultTags": ["a"]}), "spec.defaultTags: must be a map"),
            (json!({"defaultTags": {"a": 1}}), "spec.defaultTags[a]: must be a string"),
            (json!({"defaultTags": {"": "b"}}), "spec.defaultTags[]: the key is blank"),
            (json!({"defaultTags": {"Ours": "b"}}), "spec.defaultTags[Ours]: jetbridge tells"),
            (json!({"defaultTags": {"x:a": "b"}}), "spec.defaultTags[x:a]: the key is reserved"),
            (json!({"defaultTags": {"ax:": "long"}}), "spec.defaultTags[ax:]: the value is too"),
            (json!({"ignoreTags": ["a"]}), "spec.ignoreTags: must be a map"),
            (json!({"ignoreTags": {"key_prefixes": []}}), "spec.ignoreTags.key_prefixes: is no"),
            (json!({"ignoreTags": {"keys": "a"}}), "spec.ignoreTags.keys: must be a list"),
            (json!({"ignoreTags": {"keys": ["a", "b:*"]}}), "spec.ignoreTags.keys[1]: takes no"),
            (json!({"ignoreTags": {"keyPrefixes": [""]}}), "spec.ignoreTags.keyPrefixes[0]: is bl"),
        ] {
            let error = TagPolicy::read(&spec, &refused, &["ours"]).unwrap_err().to_string();
            assert!(error.starts_with(expected), "{error}");
        }
    }
}
