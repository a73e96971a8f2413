//! Makes every answer of the API server fit for serde_json, which refuses some JSON that a tenant can
//! store. One such object would otherwise fail a whole list or watch.
//!
//! What is trimmed stays recognisable, so [`check_whole`] can keep it from being acted on.

use jetbridge_value::MAX_DEPTH;
use serde_json::Value as Json;

/// An array or object at this level loses its members. The level is below serde_json's limit of 128,
/// and above that of any value within [`MAX_DEPTH`], even in the `managedFields` of a list's item.
const LAST_LEVEL: usize = MAX_DEPTH + 16;
/// serde_json takes an object that begins with this key for a wrapper around JSON text.
const RESERVED_KEY: &str = "$serde_json::private::RawValue";
/// This is appended to the reserved key, and makes it an ordinary one.
const MARK: &str = " (reserved)";

/// Trims a stream of JSON that comes in pieces of any size.
#[derive(Default)]
pub(crate) struct Trimmer {
    /// The number of arrays and objects that are open.
    level: usize,
    place: Place,
}

#[derive(Default, Clone, Copy)]
enum Place {
    #[default]
    Structure,
    ObjectStart,
    /// An object's first key has matched this many bytes of the reserved one.
    FirstKey(usize),
    Text,
    Escape,
}

impl Trimmer {
    pub fn trim(&mut self, piece: &[u8]) -> Vec<u8> {
        let mut kept = Vec::with_capacity(piece.len());
        for &byte in piece {
            let (level, place) = (self.level, self.place);
            self.step(byte);
            if level.min(self.level) >= LAST_LEVEL {
                continue;
            }
            if byte == b'"' && matches!(place, Place::FirstKey(at) if at == RESERVED_KEY.len()) {
                kept.extend(MARK.as_bytes());
            }
            kept.push(byte);
        }
        kept
    }

    fn step(&mut self, byte: u8) {
        use Place::*;
        self.place = match (self.place, byte) {
            (Text | FirstKey(_), b'"') => Structure,
            (Text | FirstKey(_), b'\\') => Escape,
            (FirstKey(at), _) if RESERVED_KEY.as_bytes().get(at) == Some(&byte) => FirstKey(at + 1),
            (Text | FirstKey(_) | Escape, _) => Text,
            (ObjectStart, b'"') => FirstKey(0),
            (Structure, b'"') => Text,
            (_, b'{' | b'[') => {
                self.level += 1;
                if byte == b'{' { ObjectStart } else { Structure }
            }
            (_, b'}' | b']') => {
                self.level = self.level.saturating_sub(1);
                Structure
            }
            // Before a first key or a closing brace there can be only white space.
            (place, _) => place,
        };
    }
}

/// Refuses a spec that is beyond the limits, as every trimmed one is. The error names the way out.
pub fn check_whole(spec: &Json) -> Result<(), String> {
    for (section, value) in spec.as_object().into_iter().flatten() {
        if let Some(flaw) = flaw(value, 0) {
            return Err(format!("spec.{section}: {flaw}"));
        }
    }
    Ok(())
}

fn flaw(value: &Json, depth: usize) -> Option<String> {
    let is_reserved = |key: &String| key.starts_with(RESERVED_KEY);
    match value {
        _ if depth > MAX_DEPTH => {
            Some(format!("is nested more than {MAX_DEPTH} levels deep; flatten it"))
        }
        Json::Object(members) if members.keys().any(is_reserved) => {
            Some(format!("holds the reserved key {RESERVED_KEY}; rename it"))
        }
        Json::Object(members) => members.values().find_map(|member| flaw(member, depth + 1)),
        Json::Array(items) => items.iter().find_map(|item| flaw(item, depth + 1)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// Sends a value as the `forProvider` of a list's first item, and returns that item's spec.
    fn received(value: &str, piece: usize) -> Json {
        let list = format!(r#"{{"items":[{{"spec":{{"forProvider":{value},"z":1}}}},"next"]}}"#);
        let mut trimmer = Trimmer::default();
        let pieces = list.as_bytes().chunks(piece).flat_map(|piece| trimmer.trim(piece));
        let list: Json = serde_json::from_slice(&Vec::from_iter(pieces)).unwrap();
        assert_eq!(
            (&list["items"][0]["spec"]["z"], &list["items"][1]),
            (&json!(1), &json!("next"))
        );
        list["items"][0]["spec"].clone()
    }

    fn nested(levels: usize) -> [String; 2] {
        [("[", "]"), (r#"{"]\"}\\":"#, "}")].map(|(open, close)| {
            format!(r#"{}"[{{ü"{}"#, open.repeat(levels), close.repeat(levels))
        })
    }

    #[test]
    fn a_value_within_the_limits_arrives_unchanged() {
        let others =
            [json!({"a": RESERVED_KEY, "b": [RESERVED_KEY], "c": {"$serde": {}}}).to_string()];
        for value in nested(MAX_DEPTH).iter().chain(&others) {
            for piece in [1, 7, 1 << 20] {
                let spec = received(value, piece);
                assert_eq!(spec["forProvider"].to_string(), *value);
                assert_eq!(check_whole(&spec), Ok(()));
            }
        }
    }

    #[test]
    fn a_value_of_any_greater_depth_is_read_and_refused() {
        for value in (MAX_DEPTH + 1..140).chain([100_000]).flat_map(nested) {
            assert_eq!(
                check_whole(&received(&value, 7)).unwrap_err(),
                "spec.forProvider: is nested more than 100 levels deep; flatten it"
            );
        }
    }

    #[test]
    fn the_reserved_key_is_read_and_refused() {
        for piece in [1, 1 << 20] {
            let spec = received(&format!(r#"{{"tags":{{ "{RESERVED_KEY}":"no JSON"}}}}"#), piece);
            assert!(check_whole(&spec).unwrap_err().contains("reserved key"));
        }
    }
}
