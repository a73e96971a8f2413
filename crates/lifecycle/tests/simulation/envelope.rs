//! The stored format.

use jetbridge_lifecycle::{Record, RecordError};
use serde_json::{Value as Json, json};

use crate::{kinds::kind, world::World};

/// Written by the first release. Never regenerate it: every later release must open it.
const FORMAT_1: &[u8] = include_bytes!("format-1.state");
/// The JSON of one record of each shape that the first release wrote in its simulation.
const FORMAT_1_SHAPES: &str = include_str!("format-1.jsonl");

fn pack(json: &Json) -> Vec<u8> {
    let header = b"jetbridge-state 1\n".to_vec();
    let mut encoder = flate2::write::GzEncoder::new(header, Default::default());
    serde_json::to_writer(&mut encoder, json).unwrap();
    encoder.finish().unwrap()
}

fn unpack(envelope: &[u8]) -> Json {
    let packed = envelope.strip_prefix(b"jetbridge-state 1\n").unwrap();
    serde_json::from_reader(flate2::read::GzDecoder::new(packed)).unwrap()
}

/// So the first release, after a rollback, reads what it would have written itself.
#[test]
fn every_state_of_format_1_is_written_back_as_it_was() {
    assert!(FORMAT_1_SHAPES.lines().count() > 20);
    for line in FORMAT_1_SHAPES.lines() {
        let mut json: Json = serde_json::from_str(line).unwrap();
        let record = Record::from_bytes(&pack(&json)).unwrap();
        // The generation of an approval that is spent means nothing to any release.
        if json["approved_plan"].is_null() {
            json.as_object_mut().unwrap().remove("approved_generation");
        }
        assert_eq!(unpack(&record.to_bytes().unwrap()), json);
    }
}

#[test]
fn a_field_of_a_later_release_outlives_an_update() {
    let mut world = World::new(kind(false), &json!({}));
    world.clean_passes(2);
    let mut stored = unpack(world.record.as_ref().unwrap());
    stored["later"] = json!({"kept": [1, "two"]});
    world.record = Some(pack(&stored));
    world.edit(json!({"size": "2"}));
    world.clean_passes(2);
    let after = unpack(world.record.as_ref().unwrap());
    assert_eq!((&after["later"], &after["plans_applied"]), (&stored["later"], &json!(2)));
}

#[test]
fn format_1_opens_whole() {
    let record = Record::from_bytes(FORMAT_1).unwrap();
    assert_eq!(serde_json::to_value(&record).unwrap(), unpack(FORMAT_1));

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
