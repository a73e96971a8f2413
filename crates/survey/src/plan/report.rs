//! The result of a plan.

use std::collections::BTreeMap;

use jetbridge_lifecycle::{Plan, Provenance, Resource};

pub struct Report {
    pub(super) entries: Vec<ResourcePlan>,
    /// How many documents there were of each other kind.
    pub(super) passed_over: BTreeMap<String, usize>,
}

/// What would happen to one resource.
pub(super) struct ResourcePlan {
    pub resource: Resource,
    /// Its ID is empty where the controller would come to another.
    pub plan: Option<Plan>,
    pub held: Option<String>,
    pub error: Option<String>,
    pub adoption: Option<Provenance>,
    pub note: Option<String>,
}

impl Report {
    pub fn has_errors(&self) -> bool {
        self.entries.iter().any(|entry| entry.error.is_some())
    }

    pub fn has_changes(&self) -> bool {
        self.entries.iter().any(|entry| entry.plan.is_some())
    }
}

impl ResourcePlan {
    pub fn failed(resource: Resource, error: String) -> Self {
        Self { resource, plan: None, held: None, error: Some(error), adoption: None, note: None }
    }
}
