//! What is still to be seen to after a create that did not go as planned.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::denials::Denials;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Aftermath {
    /// The parents under which the open create was to put its object, if a listing needs any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parents: Option<String>,
    /// What the latest create failed with, unless it was rejected. Its secrets are masked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// That error shows that the cloud took the request.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub was_accepted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub silence: Option<Silence>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub probation: Option<Probation>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub twin_watches: Vec<TwinWatch>,
}

/// The searches in a row that found no object of an unfinished create.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Silence {
    /// When that create began.
    pub create: Timestamp,
    /// When it was first searched for. Its request may have gone out at any time before.
    pub since: Timestamp,
    /// The searches that came after the cloud had had time to catch up.
    pub denials: Option<Denials>,
}

/// No plugin has seen the object's create through, and it has not been usable since.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Probation {
    /// The record's count at the start. A higher one shows that an update has finished the object.
    pub plans_applied: u64,
}

/// Another try with this token may have made a second object, which the cloud does not show yet.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TwinWatch {
    pub token: String,
    pub region: Option<String>,
    /// The ID of the object with this token that the resource took, if any.
    pub own: Option<String>,
    pub since: Timestamp,
}

impl Aftermath {
    pub fn watch(&mut self, watch: TwinWatch) {
        self.twin_watches.retain(|other| other.token != watch.token);
        self.twin_watches.push(watch);
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}
