//! One object's Terraform state, as it is stored.

use std::collections::BTreeMap;

use base64::{Engine, prelude::BASE64_STANDARD};
use jetbridge_model::Kind;
use jetbridge_value::{Instance, Value, ValueError, json};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

pub const FORMAT: &str = "1";

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum RecordError {
    #[error("it has format {0}, and this release reads format {FORMAT}; upgrade jetbridge")]
    NewerFormat(String),
    #[error(
        "it is damaged ({0}); restore it from a backup, or delete it to have the object adopted again"
    )]
    Damaged(&'static str),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Stored {
    pub schema_version: i64,
    /// [`Kind::shape_digest`] at the time.
    pub shape: String,
    /// Terraform's JSON, as text so that numbers stay exact.
    pub state: String,
    /// The plugin's private bytes, in base64.
    pub private: String,
    /// The resource identity, in base64.
    pub identity: String,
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

    /// Whether both are equal but for nulls in the place of empty collections.
    pub fn is_alike(&self, other: &Self) -> bool {
        let is_only_state = (self.schema_version, &self.shape, &self.private, &self.identity)
            == (other.schema_version, &other.shape, &other.private, &other.identity);
        // Raw values keep numbers exact.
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

    /// The top-level strings that are not empty, whatever the schema version.
    pub fn texts(&self) -> BTreeMap<String, String> {
        let attributes: BTreeMap<String, &RawValue> =
            serde_json::from_str(&self.state).unwrap_or_default();
        let text =
            |(name, raw): (String, &RawValue)| Some((name, serde_json::from_str(raw.get()).ok()?));
        attributes
            .into_iter()
            .filter_map(text)
            .filter(|(_, text): &(_, String)| !text.is_empty())
            .collect()
    }
}
