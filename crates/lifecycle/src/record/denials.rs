//! Clouds deny now and then that an object exists, so no single read shows that it is gone.

use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// A read counts only if it comes this long after the last that did.
pub const DENIAL_SPACING: Duration = Duration::from_secs(5);

/// The reads in a row that found no object.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Denials {
    pub reads: u32,
    pub last: Timestamp,
}

impl Denials {
    /// Counts a read that lay between `began` and `ended`.
    pub fn count(earlier: Option<Self>, began: Timestamp, ended: Timestamp) -> Self {
        match earlier {
            None => Self { reads: 1, last: ended },
            Some(earlier) if began.duration_since(earlier.last).unsigned_abs() < DENIAL_SPACING => {
                earlier
            }
            Some(earlier) => Self { reads: earlier.reads.saturating_add(1), last: ended },
        }
    }

    /// An object that we have just deleted needs no read at all.
    pub fn conclusive(now: Timestamp) -> Self {
        Self { reads: u32::MAX, last: now }
    }
}
