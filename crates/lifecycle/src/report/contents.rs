//! What a report holds. A world takes these, so they know nothing of a pass.

use std::time::Duration;

use serde_json::Value as Json;

#[derive(Debug, Clone, PartialEq)]
pub struct Report {
    /// The whole status, or `None` to leave it.
    pub status: Option<Json>,
    pub events: Vec<Event>,
    pub measures: Measures,
    pub next: Next,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Event {
    pub warning: bool,
    pub reason: &'static str,
    pub message: String,
}

/// When the next pass is due, unless a change brings it on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Next {
    Poll,
    /// The pass has failed, and the next follows with back-off.
    Retry,
    After(Duration),
    /// The next follows when the world has room for it.
    Deferred,
    Never,
}

impl Next {
    /// The watch needs a moment to bring the other writer's version.
    pub const AFTER_CONFLICT: Self = Self::After(Duration::from_millis(50));
}

/// The times are judged by the resource alone, so that a restart counts nothing twice.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Measures {
    /// From creation to this pass, if it is the first.
    pub first_reconcile: Option<Duration>,
    /// From creation to now, if the resource is Ready for the first time.
    pub first_readiness: Option<Duration>,
    /// From the request to delete to now, if that is done.
    pub deletion: Option<Duration>,
    /// The object was up to date with this very spec, and has changed since.
    pub has_drifted: bool,
    /// The fields that updates keep failing to settle.
    pub looping: Vec<String>,
}
