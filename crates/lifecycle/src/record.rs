//! What is stored for one resource, and its envelope. docs/state.md describes the format.

use std::{
    collections::{BTreeMap, BTreeSet},
    io::{Read, Write},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use jetbridge_model::Kind;
use jetbridge_value::{Instance, Value, ValueError, json};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, value::RawValue};

const MAGIC: &[u8] = b"jetbridge-state ";
const FORMAT: &str = "1";
const MAX_UNPACKED: u64 = 64 << 20;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum RecordError {
    #[error("it has format {0}, and this release reads format {FORMAT}; upgrade jetbridge")]
    NewerFormat(String),
    #[error(
        "it is damaged ({0}); restore it from a backup, or delete it to have the object adopted again"
    )]
    Damaged(&'static str),
}

/// Holds secrets, so it has no `Debug`.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub(crate) uid: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) external_name: Option<String>,
    /// The annotation's value from before we changed the name. While it still reads so, our write is due.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) superseded_name: Option<String>,
    #[serde(default)]
    pub(crate) location: Location,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) object: Option<Stored>,
    /// The object was adopted, and what a read cannot return is still to be filled in.
    #[serde(default)]
    pub(crate) needs_fill: bool,
    /// An earlier record was set aside, so the connection Secret describes another object.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) disowned: bool,
    /// The latest create, from the intent on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) create: Option<Create>,
    /// An object that was replaced, and is still to be deleted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) deposed: Option<Stored>,
    /// A replacement that was approved and begun.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) approved_plan: Option<String>,
    /// The resource's generation then. A later spec is not covered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) approved_generation: Option<i64>,
    /// The external names of the latest objects that were replaced. A manifest may still give one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) replaced_names: Vec<String>,
    /// Goes into plan IDs, so that no approval counts twice.
    #[serde(default)]
    pub(crate) plans_applied: u64,
    /// The fields that the spec set when the object last matched it.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) authored: BTreeSet<String>,
    /// References inside lists, by field.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) resolved: BTreeMap<String, Resolved>,
    /// Keyed digests of the write-only arguments, by path.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) write_only: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) repeat: Option<Repeat>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Location {
    pub provider_config: String,
    pub account: Option<String>,
    pub region: Option<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stored {
    pub schema_version: i64,
    /// [`Kind::shape_digest`] at the time.
    pub shape: String,
    /// Terraform's JSON, as text so that numbers stay exact.
    pub state: String,
    /// Base64.
    pub private: String,
    /// Base64.
    pub identity: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Create {
    pub started: Timestamp,
    /// `None` while nothing is known of what the cloud did.
    pub ended: Option<Timestamp>,
    pub succeeded: bool,
    /// It failed, and made an object all the same.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    /// The random value of a tag that the create sets, by which a lost object is found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Resolved {
    /// The reference and selector that gave the value.
    pub source: Json,
    pub value: Json,
}

/// Updates in a row, under one spec, that each left a difference.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Repeat {
    pub digest: String,
    pub count: u32,
    pub last: Timestamp,
}

impl Record {
    pub fn to_bytes(&self) -> std::io::Result<Vec<u8>> {
        let mut encoder =
            GzEncoder::new([MAGIC, FORMAT.as_bytes(), b"\n"].concat(), Compression::default());
        encoder.write_all(&serde_json::to_vec(self)?)?;
        encoder.finish()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, RecordError> {
        let mut parts =
            bytes.strip_prefix(MAGIC).unwrap_or_default().splitn(2, |byte| *byte == b'\n');
        let (Some(format), Some(packed)) = (parts.next(), parts.next()) else {
            return Err(RecordError::Damaged("no header"));
        };
        if format != FORMAT.as_bytes() {
            return Err(RecordError::NewerFormat(
                String::from_utf8_lossy(format).chars().take(10).collect(),
            ));
        }
        let mut json = Vec::new();
        GzDecoder::new(packed)
            .take(MAX_UNPACKED + 1)
            .read_to_end(&mut json)
            .map_err(|_| RecordError::Damaged("it does not unpack"))?;
        if json.len() as u64 > MAX_UNPACKED {
            return Err(RecordError::Damaged("over 64 MiB unpacked"));
        }
        // serde's own message could quote the state.
        serde_json::from_slice(&json).map_err(|_| RecordError::Damaged("unexpected content"))
    }

    /// Of the resource that wrote it.
    pub fn uid(&self) -> &str {
        &self.uid
    }

    /// Whether a create had begun, and nothing was known of its result.
    pub fn awaits_create(&self) -> bool {
        self.create.as_ref().is_some_and(|create| create.ended.is_none())
    }

    /// Whether another replica wrote this after an apply of its own, while the apply that leads from
    /// `before` to `result` was under way. Adopting the object of that very apply is none.
    pub fn supersedes(&self, result: &Self, before: &Self) -> bool {
        let adopted = before.awaits_create() && self.external_name == result.external_name;
        self.plans_applied > before.plans_applied + u64::from(adopted)
    }

    /// Whether it describes any cloud object, and so must never be overwritten by a stranger.
    pub fn holds_object(&self) -> bool {
        self.object.is_some() || self.deposed.is_some()
    }
}

impl Stored {
    pub fn new(kind: &Kind, instance: &Instance) -> Result<Self, ValueError> {
        Ok(Self {
            schema_version: kind.schema.version,
            shape: kind.shape_digest.clone(),
            state: json::encode(
                &kind.block().without_write_only(&instance.state),
                &kind.state_type,
            )?,
            private: BASE64_STANDARD.encode(&instance.private),
            identity: BASE64_STANDARD.encode(&instance.identity),
        })
    }

    pub fn is_current(&self, kind: &Kind) -> bool {
        self.schema_version == kind.schema.version && self.shape == kind.shape_digest
    }

    /// Equal, but for nulls in the place of empty collections.
    pub fn is_alike(&self, other: &Self) -> bool {
        let is_only_state = (self.schema_version, &self.shape, &self.private, &self.identity)
            == (other.schema_version, &other.shape, &other.private, &other.identity);
        // Raw values, so that numbers compare exactly.
        let attributes = |text| serde_json::from_str::<BTreeMap<&str, &RawValue>>(text).ok();
        let is_empty = |value: &RawValue| ["null", "{}", "[]"].contains(&value.get());
        let alike = |(own, other): (&&RawValue, &&RawValue)| {
            own.get() == other.get() || is_empty(own) && is_empty(other)
        };
        is_only_state
            && (self.state == other.state
                || attributes(&self.state).zip(attributes(&other.state)).is_some_and(
                    |(own, other)| {
                        own.keys().eq(other.keys()) && own.values().zip(other.values()).all(alike)
                    },
                ))
    }

    pub fn instance(&self, state: Value) -> Result<Instance, RecordError> {
        let bytes = |text: &str| {
            BASE64_STANDARD.decode(text).map_err(|_| RecordError::Damaged("not base64"))
        };
        Ok(Instance { state, private: bytes(&self.private)?, identity: bytes(&self.identity)? })
    }

    /// A top-level string, whatever the schema version.
    pub fn text(&self, attribute: &str) -> Option<String> {
        serde_json::from_str::<Json>(&self.state).ok()?[attribute]
            .as_str()
            .filter(|text| !text.is_empty())
            .map(str::to_owned)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_late_result_yields_to_any_apply_since_but_not_to_an_adoption() {
        let record = |plans_applied, name: &str| Record {
            plans_applied,
            external_name: Some(name.into()),
            ..Record::default()
        };
        let (updating, result) = (record(4, "a"), record(5, "a"));
        assert!(!record(4, "a").supersedes(&result, &updating));
        assert!(record(5, "a").supersedes(&result, &updating));
        let intent = Create {
            started: Timestamp::UNIX_EPOCH,
            ended: None,
            succeeded: false,
            partial: false,
            token: None,
        };
        let creating = Record { create: Some(intent), ..updating };
        assert!(!record(5, "a").supersedes(&result, &creating));
        assert!(
            record(5, "b").supersedes(&result, &creating)
                && record(6, "a").supersedes(&result, &creating)
        );
    }
}
