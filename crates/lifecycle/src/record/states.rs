//! The record, and the ways from one of its states to the next. docs/architecture.md draws them.

use std::collections::{BTreeMap, BTreeSet};

use jetbridge_model::Kind;
use jetbridge_value::Value;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{
    aftermath::{Aftermath, Probation},
    denials::Denials,
    lineage::Lineage,
    links::Links,
    origin::Origin,
    provenance::Provenance,
    stored::Stored,
};

const MAX_REPLACED_NAMES: usize = 10;

/// It holds secrets, so it has no `Debug`.
#[derive(Clone, Default, PartialEq)]
pub struct Record {
    pub(crate) uid: String,
    pub(crate) external_name: Option<String>,
    /// The annotation's value from before we changed the name. While it still reads so, our write is due.
    pub(crate) superseded_name: Option<String>,
    /// The external names of the latest objects that were replaced. A manifest may still give one.
    pub(crate) replaced_names: Vec<String>,
    pub(crate) location: Location,
    pub(crate) object: Object,
    pub(crate) provenance: Provenance,
    pub(crate) denials: Option<Denials>,
    pub(crate) create: Create,
    /// Where the latest create was to put its object, if the spec says so.
    pub(crate) attempted: Option<String>,
    pub(crate) aftermath: Aftermath,
    pub(crate) replacement: Replacement,
    pub(crate) lineage: Lineage,
    /// It goes into plan IDs, so that no approval counts twice.
    pub(crate) plans_applied: u64,
    pub(crate) offer: Offer,
    /// The fields that the author set when the object last matched the spec.
    pub(crate) authored: BTreeSet<String>,
    /// `None` without the policy `LateInitialize`.
    pub(crate) origin: Option<Origin>,
    /// The secret arguments that the state has only from the spec.
    pub(crate) unsent: BTreeSet<String>,
    /// The keys of the tags that the object bears as its ProviderConfig's defaults.
    pub(crate) default_tags: BTreeSet<String>,
    /// The values of references inside lists, by field.
    pub(crate) resolved: BTreeMap<String, Resolved>,
    pub(crate) links: Option<Links>,
    /// Keyed digests of the write-only arguments, by path.
    pub(crate) write_only: BTreeMap<String, String>,
    pub(crate) repeat: Option<Repeat>,
    /// The record that was last set aside. It comes back if its external name does.
    pub(crate) former: Option<Box<Record>>,
    /// What a later release has stored is written back as it was.
    pub(crate) unknown: BTreeMap<String, Json>,
}

/// The object that the resource stands for.
#[derive(Clone, Default, PartialEq)]
pub enum Object {
    #[default]
    None,
    /// There is none, and the connection Secret describes one whose record was set aside.
    Disowned,
    /// It was found in the cloud, and what a read cannot return is still to be filled in.
    Adopted(Stored),
    Managed(Stored),
}

/// The tries to create the object.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Create {
    #[default]
    None,
    /// No try has shown an object yet. The doubt outlives each attempt.
    Open {
        attempt: Attempt,
        doubt: Option<Doubt>,
    },
    Made {
        started: Timestamp,
        ended: Timestamp,
        completion: Completion,
    },
}

/// The latest try of a create that is open.
#[derive(Debug, Clone, PartialEq)]
pub enum Attempt {
    /// It may have been sent if the pending annotation holds the same time.
    Intended {
        started: Timestamp,
        token: Option<String>,
    },
    Failed {
        started: Timestamp,
        ended: Timestamp,
    },
}

/// Some try that has ended may have made an object that we have not heard of.
#[derive(Debug, Clone, PartialEq)]
pub struct Doubt {
    /// The random value of a tag that such an object bears, if its kind needs one.
    pub token: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Completion {
    Whole,
    /// The create failed, and made an object all the same.
    Partial,
}

#[derive(Clone, Default, PartialEq)]
pub enum Replacement {
    #[default]
    None,
    /// The old object is being deleted or is gone, and its successor is due.
    DeleteFirst(Approval),
    /// The old object is deposed: it stays until its successor matches the spec.
    CreateFirst {
        deposed: Stored,
        /// A `DeleteFirst` that has begun: of the old object before it was deposed, or of its successor.
        interrupted: Option<Approval>,
        denials: Option<Denials>,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub struct Approval {
    pub plan: String,
    /// The resource's generation at the time. A later spec is not covered.
    pub generation: Option<i64>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Location {
    pub provider_config: String,
    pub account: Option<String>,
    pub region: Option<String>,
    /// A digest of each setting that could lead elsewhere. The first release stored none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub settings: Option<BTreeMap<String, String>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Resolved {
    /// The reference and selector that gave the value.
    pub source: Json,
    pub value: Json,
}

/// The updates under one spec.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Repeat {
    pub digest: String,
    /// How many have succeeded since the object last matched.
    pub count: u32,
    pub last: Timestamp,
    /// A digest of the fields of the latest.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub fields: String,
    /// How many in a row were for those fields, whatever came of them.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub tries: u32,
    /// What the latest failed with, unless the object has matched since. Its secrets are masked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

fn is_zero(count: &u32) -> bool {
    *count == 0
}

/// The plan that is up for approval.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Offer {
    pub plan: Option<String>,
    /// How many have come and gone. It goes into plan IDs, so that an approval ends with its plan.
    pub lapsed: u64,
}

impl Offer {
    pub fn is_unused(&self) -> bool {
        *self == Self::default()
    }

    /// Puts another plan up, or none.
    pub fn make(&mut self, plan: Option<String>) {
        self.lapsed += u64::from(self.plan.is_some() && self.plan != plan);
        self.plan = plan;
    }
}

impl Object {
    pub fn stored(&self) -> Option<&Stored> {
        match self {
            Self::Adopted(stored) | Self::Managed(stored) => Some(stored),
            Self::None | Self::Disowned => None,
        }
    }

    pub fn needs_fill(&self) -> bool {
        matches!(self, Self::Adopted(_))
    }

    /// Takes in a newer state of the same object.
    pub fn refresh(&mut self, stored: Stored) {
        *self = if self.needs_fill() { Self::Adopted(stored) } else { Self::Managed(stored) };
    }
}

impl Create {
    pub fn started(&self) -> Option<Timestamp> {
        match *self {
            Self::None => None,
            Self::Open { attempt: Attempt::Intended { started, .. }, .. }
            | Self::Open { attempt: Attempt::Failed { started, .. }, .. }
            | Self::Made { started, .. } => Some(started),
        }
    }

    pub fn ended(&self) -> Option<Timestamp> {
        match *self {
            Self::None | Self::Open { attempt: Attempt::Intended { .. }, .. } => None,
            Self::Open { attempt: Attempt::Failed { ended, .. }, .. }
            | Self::Made { ended, .. } => Some(ended),
        }
    }

    pub fn is_intended(&self) -> bool {
        matches!(self, Self::Open { attempt: Attempt::Intended { .. }, .. })
    }

    pub fn is_made(&self) -> bool {
        matches!(self, Self::Made { .. })
    }

    pub fn has_succeeded(&self) -> bool {
        matches!(self, Self::Made { completion: Completion::Whole, .. })
    }

    pub fn intended(started: Timestamp, token: Option<String>, doubt: Option<Doubt>) -> Self {
        Self::Open { attempt: Attempt::Intended { started, token }, doubt }
    }

    pub fn failed(started: Timestamp, ended: Timestamp, doubt: Option<Doubt>) -> Self {
        Self::Open { attempt: Attempt::Failed { started, ended }, doubt }
    }

    pub fn end_doubt(&mut self) {
        if let Self::Open { doubt, .. } = self {
            *doubt = None;
        }
    }
}

impl Replacement {
    pub fn deposed(&self) -> Option<&Stored> {
        match self {
            Self::CreateFirst { deposed, .. } => Some(deposed),
            Self::None | Self::DeleteFirst(_) => None,
        }
    }

    /// Counts a read that did not find the deposed object, and returns how many have not.
    pub fn deny_deposed(&mut self, began: Timestamp, ended: Timestamp) -> u32 {
        let Self::CreateFirst { denials, .. } = self else { return 0 };
        denials.insert(Denials::count(*denials, began, ended)).reads
    }

    pub fn note_deposed_is_there(&mut self) {
        if let Self::CreateFirst { denials, .. } = self {
            *denials = None;
        }
    }

    /// The approval under which we have set about deleting the old object.
    pub fn approval(&self) -> Option<&Approval> {
        match self {
            Self::None => None,
            Self::DeleteFirst(approval) => Some(approval),
            Self::CreateFirst { interrupted, .. } => interrupted.as_ref(),
        }
    }

    /// The object in the record is about to be deleted. A deposed one stays.
    pub fn begin_delete(&mut self, approval: Approval) {
        match self {
            Self::CreateFirst { interrupted, .. } => *interrupted = Some(approval),
            Self::None | Self::DeleteFirst(_) => *self = Self::DeleteFirst(approval),
        }
    }

    /// An approval is spent once there is an object that needs no replacement.
    pub fn spend_approval(&mut self) {
        match self {
            Self::CreateFirst { interrupted, .. } => *interrupted = None,
            Self::None | Self::DeleteFirst(_) => *self = Self::None,
        }
    }

    pub fn take_deposed(&mut self) -> Option<Stored> {
        let deposed = self.deposed()?.clone();
        *self = self.approval().cloned().map_or(Self::None, Self::DeleteFirst);
        Some(deposed)
    }
}

impl Record {
    pub(crate) fn new(uid: &str) -> Self {
        Self { uid: uid.to_owned(), ..Self::default() }
    }

    /// Whether it describes any cloud object, and so must never be overwritten by a stranger.
    pub fn holds_object(&self) -> bool {
        self.object.stored().is_some() || self.replacement.deposed().is_some()
    }

    /// A state of the object without the secrets that it is only assumed to have.
    pub(crate) fn vouched(&self, kind: &Kind, state: &Value) -> Value {
        let mut vouched = state.clone();
        kind.block().walk(state, &mut |path, _, _| {
            if self.unsent.contains(&path.to_string()) {
                vouched.replace_at(path, Value::Null);
            }
            !self.unsent.is_empty()
        });
        vouched
    }

    /// For an object that is absent: whether it was there, and no replacement deleted it.
    pub(crate) fn has_vanished(&self) -> bool {
        self.object.stored().is_some() && self.replacement.approval().is_none()
    }

    /// Makes way for a successor.
    pub(crate) fn depose(&mut self) {
        if let Object::Adopted(deposed) | Object::Managed(deposed) =
            std::mem::take(&mut self.object)
        {
            let interrupted = self.replacement.approval().cloned();
            self.replacement = Replacement::CreateFirst { deposed, interrupted, denials: None };
        }
    }

    /// Puts the deposed object back in its place, unless it has a successor.
    pub(crate) fn restore_deposed(&mut self) {
        if self.object.stored().is_none()
            && let Some(deposed) = self.replacement.take_deposed()
        {
            self.object = Object::Managed(deposed);
        }
    }

    /// A create has made the object, so its plan counts as applied and its approval as spent.
    pub(crate) fn complete_create(
        &mut self,
        started: Timestamp,
        ended: Timestamp,
        completion: Completion,
    ) {
        self.create = Create::Made { started, ended: ended.max(started), completion };
        self.attempted = None;
        (self.aftermath.parents, self.aftermath.silence) = (None, None);
        self.replacement.spend_approval();
        self.lineage.succeed();
        self.plans_applied += 1;
    }

    /// Its object is one whose create no plugin has seen through.
    pub(crate) fn begin_probation(&mut self) {
        self.aftermath.probation = Some(Probation { plans_applied: self.plans_applied });
    }

    /// Takes on a new external name, which the annotation is yet to show.
    pub(crate) fn rename(&mut self, name: String, annotated: Option<&str>) {
        self.superseded_name = annotated.filter(|old| *old != name).map(str::to_owned);
        self.external_name = Some(name);
    }

    /// Renames for a new object, and remembers the name of one that it replaces.
    pub(crate) fn name_successor(&mut self, name: String, annotated: Option<&str>) {
        if self.replacement != Replacement::None {
            self.replaced_names.extend(self.external_name.clone());
        }
        self.replaced_names.retain(|old| *old != name);
        // The first stays, since it is the one that a manifest was written with.
        if self.replaced_names.len() > MAX_REPLACED_NAMES {
            self.replaced_names.remove(1);
        }
        self.rename(name, annotated);
    }
}
