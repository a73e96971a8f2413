//! The result of a plan.

use std::collections::BTreeMap;

use jetbridge_lifecycle::{Dependants, Plan, Provenance, Resource, Successor};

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
    pub dependants: Option<Dependants>,
    pub successor: Option<Successor>,
    pub record: Option<Vec<u8>>,
    /// The UIDs of the targets for which no successor was known.
    pub taken_to_stay: Vec<String>,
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
        let (plan, held, adoption, note, dependants, successor, record, taken_to_stay) =
            Default::default();
        let error = Some(error);
        Self {
            resource,
            plan,
            held,
            error,
            adoption,
            note,
            dependants,
            successor,
            record,
            taken_to_stay,
        }
    }
}
