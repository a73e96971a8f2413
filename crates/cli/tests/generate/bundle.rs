//! The stored format of bundles.

use jetbridge_model::Bundle;
use serde_json::{Value as Json, json};

/// Made from the acme files by the first release. Never regenerate it: every later release must open it.
const FORMAT_1: &[u8] = include_bytes!("format-1.bundle");

/// Most fields have defaults, so one that is no longer understood would be dropped in silence.
fn assert_kept(stored: &Json, opened: &Json, path: &str) {
    match stored {
        Json::Object(fields) => {
            for (name, value) in fields {
                assert_kept(value, &opened[name], &format!("{path}.{name}"));
            }
        }
        // Opening adds the argument that the external name fills.
        Json::Array(items) if path.ends_with(".fields.omitted") => {
            assert!(items.iter().all(|item| opened.as_array().unwrap().contains(item)), "{path}");
        }
        Json::Array(items) => {
            assert_eq!(opened.as_array().map(Vec::len), Some(items.len()), "{path}");
            for (at, item) in items.iter().enumerate() {
                assert_kept(item, &opened[at], &format!("{path}[{at}]"));
            }
        }
        leaf => assert_eq!(opened, leaf, "{path}"),
    }
}

#[test]
fn format_1_opens_whole() {
    let bundle = Bundle::from_bytes(FORMAT_1).unwrap();
    let parts: Vec<&[u8]> = FORMAT_1.splitn(3, |byte| *byte == b'\n').collect();
    let index: Json = serde_json::from_slice(parts[1]).unwrap();
    assert_kept(&index["provider"], &json!(bundle.provider), "provider");

    let kinds = serde_json::Deserializer::from_reader(flate2::read::MultiGzDecoder::new(parts[2]));
    let stored: Vec<Json> = kinds.into_iter().map(Result::unwrap).collect();
    let opened = bundle.entries().iter().map(|entry| entry.unpack().unwrap());
    let opened: Vec<Json> = opened.map(|kind| json!([kind.schema, kind.rules])).collect();
    assert!(opened.len() > 1);
    assert_kept(&stored.into(), &opened.into(), "kinds");
}
