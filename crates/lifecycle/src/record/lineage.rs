//! The objects that came before this one, and the spec that it was made for.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

const MAX_PREDECESSORS: usize = 10;
/// Once a successor has fitted its spec for this long, a difference is drift, and no flaw of that spec.
const PROVEN_AFTER: SignedDuration = SignedDuration::from_hours(24);

/// A digest of each argument that a spec sets, by its path.
pub type Fingerprint = BTreeMap<String, String>;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Lineage {
    /// It is stored with a create's intent, and takes effect once that create has an object.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub intended: Option<Succession>,
    /// The latest objects that were replaced or have vanished, oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub predecessors: Vec<Outline>,
    /// There is none unless a replacement made the object.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub made_for: Option<MadeFor>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Succession {
    pub predecessor: Outline,
    /// There is none if the predecessor has vanished.
    pub spec: Option<Fingerprint>,
}

/// What references can take from an object.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    pub external_name: Option<String>,
    /// The short fields of `status.atProvider`.
    pub shown: Json,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MadeFor {
    pub spec: Fingerprint,
    /// No pass since then has found that the object needs a replacement.
    pub fits_since: Option<Timestamp>,
}

impl Lineage {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The intended create has made its object.
    pub fn succeed(&mut self) {
        let Some(Succession { predecessor, spec }) = self.intended.take() else {
            self.made_for = None;
            return;
        };
        self.made_for = spec.map(|spec| MadeFor { spec, fits_since: None });
        self.predecessors.push(predecessor);
        // The first stays, since a dependant that has been paused all along still has its values.
        if self.predecessors.len() > MAX_PREDECESSORS {
            self.predecessors.remove(1);
        }
    }
}

impl MadeFor {
    pub fn is_proven(&self, now: Timestamp) -> bool {
        self.fits_since.is_some_and(|since| now.duration_since(since) >= PROVEN_AFTER)
    }
}
