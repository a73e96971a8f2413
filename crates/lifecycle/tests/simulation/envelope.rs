//! The stored format.

use jetbridge_lifecycle::{Record, RecordError};
use serde_json::json;

use crate::world::{World, kind};

/// Written by the first release. Never regenerate it: every later release must open it.
const FORMAT_1: &[u8] = include_bytes!("format-1.state");

#[test]
fn format_1_opens_whole() {
    let record = Record::from_bytes(FORMAT_1).unwrap();
    let mut stored = String::new();
    std::io::Read::read_to_string(
        &mut flate2::read::GzDecoder::new(&FORMAT_1[b"jetbridge-state 1\n".len()..]),
        &mut stored,
    )
    .unwrap();
    assert_eq!(
        serde_json::to_value(&record).unwrap(),
        serde_json::from_str::<serde_json::Value>(&stored).unwrap()
    );

    let mut world = World::new(kind(false), &json!({}));
    let object = [
        ("id", "id-7".into()),
        ("name", None::<&str>.into()),
        ("zone", "a".into()),
        ("size", "1".into()),
    ];
    world.cloud.insert("id-7".into(), jetbridge_value::Value::object(object));
    world.record = Some(FORMAT_1.to_vec());
    world.pass(0, &mut |_| None);
    assert_eq!((world.resource().external_name(), world.applies), (Some("id-7"), 0));
}

#[test]
fn a_damaged_envelope_is_refused_or_unchanged() {
    let (whole, mut random) = (Record::from_bytes(FORMAT_1).unwrap(), fastrand::Rng::with_seed(1));
    for length in 0..FORMAT_1.len() {
        assert!(Record::from_bytes(&FORMAT_1[..length]).is_err());
    }
    for _ in 0..5000 {
        let mut bytes = FORMAT_1.to_vec();
        bytes[random.usize(..FORMAT_1.len())] = random.u8(..);
        assert!(Record::from_bytes(&bytes).ok().is_none_or(|record| record == whole));
    }
    assert!(matches!(Record::from_bytes(b"jetbridge-state 2\n"), Err(RecordError::NewerFormat(_))));
}
