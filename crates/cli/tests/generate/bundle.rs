//! The stored format of bundles.

use jetbridge_model::Bundle;
use jetbridge_providers::migrate_bundle;
use serde_json::{Value as Json, json};

use crate::{ACME, DEFINITION, Workspace};

/// Made from the acme files by the first release. Never regenerate it: every later release must open it.
const FORMAT_1: &[u8] = include_bytes!("format-1.bundle");

fn open(bytes: &[u8]) -> Bundle {
    migrate_bundle(Bundle::from_bytes(bytes).unwrap()).unwrap()
}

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
    let bundle = open(FORMAT_1);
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

#[test]
fn format_1_gains_what_its_release_had_built_in_and_keeps_that_when_packaged() {
    let workspace = Workspace::new();
    workspace.succeed(ACME);
    let fresh = open(&std::fs::read(workspace.path("out/bundle")).unwrap());
    let packaged = open(FORMAT_1).subset(|_| true).to_bytes().unwrap();
    for old in [open(FORMAT_1), open(&packaged)] {
        assert_eq!(old.provider, fresh.provider);
        assert!(old.provider.errors.is_throttling("api error SlowDown"));
        assert!(old.provider.errors.is_rejection("StatusCode: 400"));
        assert!(old.provider.import.is_whole_id("arn:aws:iam::1:role/a"));
        let lifecycle = old.entries()[0].unpack().unwrap().rules.lifecycle;
        assert_eq!(lifecycle.tag_limits, [10, 50]);
        assert_eq!(lifecycle.fact_fields["region"], "region");
    }
}

#[test]
fn a_new_bundle_keeps_what_is_declared_and_does_not_pass_for_format_1() {
    let workspace = Workspace::new();
    let declared = "
facts: {endpoint: {argument: endpoint}}
account: endpoint
errors: {rejection: [HTTP 422]}
lifecycle: {'*': {tagLimits: [3]}}
";
    workspace.write("acme.yaml", format!("{DEFINITION}{declared}"));
    workspace.succeed(ACME);
    let bytes = std::fs::read(workspace.path("out/bundle")).unwrap();
    assert!(bytes.starts_with(b"jetbridge-bundle 2\n"));
    let bundle = open(&bytes);
    assert_eq!(json!(bundle.provider.facts["account"]), json!({"argument": "endpoint"}));
    assert!(bundle.provider.errors.is_rejection("HTTP 422"));
    assert_eq!(bundle.entries()[0].unpack().unwrap().rules.lifecycle.tag_limits, [3]);
}
