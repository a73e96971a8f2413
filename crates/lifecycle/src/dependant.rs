//! What the replacement of its target means for each dependant.

use jetbridge_model::Names;
use jiff::SignedDuration;

use crate::{
    approval::{self, ReplacementPolicy},
    desired::INIT_PROVIDER,
    plan::Action,
    policy::Policies,
    record::{Forecast, Link, Record, Source},
    resource::Resource,
};

/// How long another tenant's resources may keep a replaced object in the cloud.
pub const OUTSIDERS_GRACE: SignedDuration = SignedDuration::from_hours(1);

#[derive(Debug, Clone, PartialEq)]
pub struct Dependants {
    pub named: Vec<Dependant>,
    /// There are others, of which the resource's readers may learn nothing more.
    pub has_outsiders: bool,
    pub stage: Stage,
    /// Whether a successor could give them the very same values, although its plan does not say.
    pub may_keep_values: bool,
}

/// Where the replacement stands, and what is to become of the old object.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Stage {
    DeleteFirst,
    CreateFirst,
    /// It is to be left in the cloud.
    LetGo,
    /// It is deposed, and these dependants still use it.
    InUse,
    /// The dependants could not be looked up.
    Unchecked,
}

/// One field of another resource that has a value from the object.
#[derive(Debug, Clone, PartialEq)]
pub struct Dependant {
    pub kind: Names,
    pub api_version: String,
    pub namespace: Option<String>,
    pub name: String,
    pub field: String,
    pub effect: Effect,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Effect {
    /// The successor gives the same value.
    Unchanged,
    Update {
        needs_approval: bool,
    },
    Replace {
        needs_approval: bool,
    },
    Stays(Reason),
    /// It has not said yet what following would take.
    Unknown,
}

/// Why a dependant does not follow.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Reason {
    Deleted,
    Paused,
    /// There is a record, and its resource is gone or cannot be read.
    Missing,
    /// Its reference leads elsewhere by now, and its object does not.
    Repointed,
    Authored,
    InitOnly,
    Ignored,
    MayNotUpdate,
    MayNotReplace,
}

impl Effect {
    /// `has_followed` says that the spec has the successor's value already.
    pub(crate) fn of(
        resource: &Resource,
        record: &Record,
        link: &Link,
        has_followed: bool,
    ) -> Self {
        let policies = match Policies::of(resource, true) {
            _ if resource.is_deleted() => return Self::Stays(Reason::Deleted),
            Ok(Some(policies)) if !resource.is_paused() => policies,
            Ok(_) => return Self::Stays(Reason::Paused),
            Err(_) => Policies::default(),
        };
        let planned = &resource.status()["plan"]["action"];
        let forecast = match link.forecast {
            None if has_followed && *planned == Action::Update.to_string() => {
                Some(Forecast::Update)
            }
            None if has_followed && *planned == Action::Replace.to_string() => {
                Some(Forecast::Replace)
            }
            forecast => forecast,
        };
        let all_wait = approval::all_changes_wait(resource).unwrap_or(true);
        let policy =
            approval::replacement_policy(resource).unwrap_or(ReplacementPolicy::OnApproval);
        let may_replace =
            policies.create && (policies.delete || policy == ReplacementPolicy::CreateFirst);
        match forecast {
            _ if link.source == Source::Former => Self::Stays(Reason::Repointed),
            Some(Forecast::Authored) => Self::Stays(Reason::Authored),
            _ if link.field.starts_with(INIT_PROVIDER) => Self::Stays(Reason::InitOnly),
            _ if !policies.update => Self::Stays(Reason::MayNotUpdate),
            Some(Forecast::Ignored) => Self::Stays(Reason::Ignored),
            Some(Forecast::Update) => Self::Update { needs_approval: all_wait },
            Some(Forecast::Replace) if !may_replace => Self::Stays(Reason::MayNotReplace),
            Some(Forecast::Replace) => Self::Replace {
                needs_approval: all_wait
                    || policy == ReplacementPolicy::OnApproval
                    || !record.provenance.may_delete(),
            },
            None => Self::Unknown,
        }
    }
}
