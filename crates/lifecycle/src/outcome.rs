//! What came of a pass. [`report`](crate::report()) puts it into words.

use std::{sync::Arc, time::Duration};

use jetbridge_model::Kind;
use jetbridge_value::{Path, Value};
use jiff::{SignedDuration, Timestamp};

use crate::{
    baseline::Baseline,
    dependant::Dependants,
    halt::{Halt, Problem},
    plan::{Action, Plan},
    record::Provenance,
    redact::Mask,
    resource::Resource,
};

/// It holds secrets, so it has no `Debug`.
pub struct Outcome {
    pub end: End,
    pub(crate) began: Timestamp,
    pub(crate) kind: Arc<Kind>,
    /// The resource as the pass found it.
    pub(crate) before: Resource,
    pub(crate) findings: Findings,
    pub(crate) notices: Vec<Notice>,
    pub(crate) mask: Mask,
}

impl Outcome {
    /// Whether an object was created, and only the read that shows whether it took is left to do.
    pub fn awaits_check(&self) -> bool {
        matches!(self.end, End::Changed)
            && self.notices.iter().any(|notice| matches!(notice, Notice::Created(_)))
    }
}

#[derive(Clone)]
pub enum End {
    /// The resource is deleted, and was not ours to hold.
    Ignored,
    Paused,
    /// The external name points at another object now, and the status must forget the old one first.
    Repointed,
    /// There is nothing to do until the next poll. With a baseline, that poll may stop after its read.
    Settled(Option<Baseline>),
    /// The cloud was changed, which only the next read can confirm.
    Changed,
    Held(Hold),
    /// The finalizer is removed.
    Released,
    Halted(Halt),
}

impl End {
    /// Whether there is a resource to write a status to, and a pass that was not cut short by others.
    pub(crate) fn has_status(&self) -> bool {
        !matches!(
            self,
            Self::Ignored | Self::Released | Self::Halted(Halt::Conflict | Halt::Deferred)
        )
    }
}

/// Why a change that is called for is not made.
#[derive(Clone)]
pub enum Hold {
    /// The object does not exist, and the policies do not allow Create.
    Missing(Absence),
    Approval {
        plan: String,
        of: Awaited,
    },
    /// These fields force a replacement, which cannot be carried out.
    Replacement {
        forced: Vec<Path>,
        obstacle: Obstacle,
    },
    /// These fields differ after so many updates, the last of which may have failed.
    Loop {
        paths: Vec<Path>,
        tries: u32,
        wait: SignedDuration,
        remaining: Duration,
        error: Option<String>,
    },
    /// The spec has these blocks empty, and the plugin cannot empty them.
    CannotEmpty(Vec<Path>),
    /// These still use the deposed object. Approving the plan has it deleted all the same.
    Dependants {
        plan: String,
        users: Dependants,
    },
    /// The owner of this finalizer may still need the object, as a Usage does.
    Finalizer(String),
    Taken(Manager),
    /// The resource is deleted, and the one described may take its object over.
    Heir(String),
}

/// The other resource that manages the object.
#[derive(Clone)]
pub struct Manager {
    /// It says no more than this resource's readers may know.
    pub name: String,
    /// Whether it would leave the object to this resource.
    pub hands_over: bool,
}

/// What waits for approval, with the fields that call for it.
#[derive(Clone)]
pub enum Awaited {
    Create,
    /// The object has vanished, and an empty one in its place could be worse than none.
    Recreate,
    /// The object is a stranger's.
    TakeOver(Action),
    Update(Vec<Path>),
    Replace(Vec<Path>),
    /// A replacement made the object for these very values.
    ReplaceAgain(Vec<Path>),
    /// The old object is to go although its successor's create failed.
    DeleteDeposed,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Obstacle {
    Policies,
    EarlierReplacement,
    /// The successor could take the old object's ID, so it cannot be created first.
    SharedId,
}

/// How we know that there is no object.
#[derive(Debug, Clone, PartialEq)]
pub enum Absence {
    /// Nothing says that there ever was one.
    NeverMade,
    /// The stored one reads as absent.
    Vanished,
    /// A resource that may not create names this ID, and the cloud has none such.
    NotFound(String),
    /// A resource that may not create names no object.
    Unnamed,
}

/// What a pass has learned of the object so far. `None` leaves that part of the status as it is,
/// except that no `drift` says that the object was not compared.
#[derive(Default)]
pub(crate) struct Findings {
    pub state: Option<Value>,
    pub readiness: Option<Readiness>,
    pub drift: Option<Drift>,
    pub provenance: Option<Provenance>,
    pub manager: Option<Manager>,
    pub setback: Setback,
    /// The fields that the spec leaves out, and that stay as the cloud has them.
    pub left: Vec<Path>,
    /// The change under way has failed before, so its error stands until it ends.
    pub is_retry: bool,
    /// They belong to the plan, and are no part of its ID.
    pub dependants: Option<Dependants>,
    pub unheeded: Vec<Unheeded>,
}

/// A reference that has no effect, since its field has a value already.
#[derive(Clone)]
pub struct Unheeded {
    pub field: String,
    pub reference: String,
    pub selector: String,
    pub mismatch: Mismatch,
}

/// How a value differs from what its reference would give. The texts describe a target.
#[derive(Clone)]
pub enum Mismatch {
    Missing(String),
    OtherValue(String),
    /// The value is that of an earlier object, and not ours to change.
    Authored(String),
    /// The selector does not match the target that the reference names.
    Unselected(String),
    /// Some of the values are from no target.
    Surplus,
}

/// What qualifies the readiness of an object whose create was interrupted or failed.
#[derive(Default)]
pub(crate) struct Setback {
    /// Why it is not usable yet.
    pub wanting: Option<Wanting>,
    /// What the create failed with, masked already.
    pub error: Option<String>,
}

pub(crate) enum Wanting {
    /// This field does not meet the kind's readiness rule.
    Field(String),
    /// It has not matched the spec yet.
    Update,
}

pub(crate) enum Readiness {
    Available,
    Absent,
    Creating,
    Replacing,
    Deleting,
}

/// How the object compares with its spec.
pub(crate) enum Drift {
    None,
    Planned(Plan),
    /// The object matches, but its create failed, and this plan would delete the one that it replaces.
    Deposed(Plan),
    /// The object matches, and this plan would delete the one that it replaces from under its dependants.
    InUse(Plan),
    /// The object is absent. The problem is why it could not be created either.
    Absent(Option<Problem>),
    /// The plan of a resource that may not update could not be made.
    Unknown(Problem),
    /// An apply reports what it meant to do, and only a read says whether it took.
    Applied,
    /// The object may never have been given these secrets. The plan would send them.
    Unsent(Vec<Path>, Option<Plan>),
}

impl Drift {
    pub fn plan(&self) -> Option<&Plan> {
        match self {
            Self::Planned(plan) | Self::Deposed(plan) | Self::InUse(plan) => Some(plan),
            Self::Unsent(_, plan) => plan.as_ref(),
            Self::None | Self::Absent(_) | Self::Unknown(_) | Self::Applied => None,
        }
    }
}

/// Something that happened along the way, and is worth an event.
pub(crate) enum Notice {
    /// The annotation names an object that this one has replaced.
    OutdatedName(String),
    SetAside(Option<String>),
    Adopted(String, Provenance),
    Vanished(String),
    LetGo(String),
    /// The resource goes, and another manages its object.
    LeftToOther(String, Manager),
    /// The resource goes without having found the object that it names.
    NotFound(String),
    /// The resource goes, and once stood for this object too.
    LeftBehind(String),
    Received,
    /// The record of this object was set aside, and is in use again.
    Resumed(String),
    Recovered(String, Proof),
    Replacing {
        plan: String,
    },
    /// This object has a successor, and may not be deleted.
    Superseded(String),
    Created(String),
    /// The create failed, and made this object all the same.
    PartlyCreated(String),
    /// Another pass's record stands in place of that of this new object.
    Overtaken(String),
    /// The object of an unfinished create is confirmed absent.
    WrittenOff {
        token: Option<String>,
    },
    /// The IDs of further objects that bear the token of one of the resource's creates.
    Twins(Vec<String>),
    /// The field has taken its value from the successor of the target that is described.
    Followed {
        field: String,
        target: String,
    },
    Updated(Vec<Path>),
    LateInitialized(Vec<Path>),
    /// These values of ours are taken out of the spec.
    Withdrawn(Vec<Path>),
    /// The cloud had changed these fields, which no author has set.
    PutBack(Vec<Path>),
    /// The same, but they stay so.
    DriftLeft(Vec<Path>),
    Deleted(String),
    Orphaned,
    KindRemoved,
}

impl Notice {
    pub fn is_warning(&self) -> bool {
        matches!(
            self,
            Self::OutdatedName(_)
                | Self::SetAside(_)
                | Self::Vanished(_)
                | Self::LetGo(_)
                | Self::NotFound(_)
                | Self::LeftBehind(_)
                | Self::PartlyCreated(_)
                | Self::Overtaken(_)
                | Self::WrittenOff { .. }
                | Self::Twins(_)
        )
    }
}

/// What shows that an object is that of a create whose result was lost.
#[derive(Clone, Copy)]
pub(crate) enum Proof {
    Token,
    Name,
}
