//! What the lifecycle asks of the world, and what it may hear back.
//!
//! Most of these hold secrets, so they have no `Debug`.

use std::{collections::BTreeMap, time::Duration};

use jetbridge_model::{ErrorPhrases, Facts, Names, SecretName, SecretRef, Secrets};
use jetbridge_value::{Applied, Diagnostic, Instance, Path, Planned, Value};
use jiff::Timestamp;
use serde_json::Value as Json;

use crate::{Record, Resource};

/// Each names the [`Answer`] that it expects, or else expects [`Answer::Done`].
pub enum Effect {
    /// [`Answer::Record`]
    LoadRecord,
    /// Compare-and-swap against the record as loaded. A record that `holds_result` of an apply exists
    /// nowhere else: the driver must keep trying until it is stored.
    SaveRecord {
        record: Box<Record>,
        holds_result: bool,
    },
    /// Moves the stored record to a place where nothing overwrites it.
    SetRecordAside,
    RemoveRecord,
    /// [`Answer::Flag`]: whether the kind's CRD is being deleted, asked of the API server itself.
    IsKindBeingRemoved,
    /// [`Answer::Targets`]
    FindTargets(TargetQuery),
    /// [`Answer::Secrets`], without those that do not exist.
    ReadSecrets(Vec<SecretName>),
    /// Gives a Secret's key this value, unless it has one.
    SeedSecret {
        reference: SecretRef,
        value: String,
    },
    /// Adds these keys to the connection Secret.
    Publish {
        secret: SecretName,
        data: BTreeMap<String, Vec<u8>>,
    },
    /// [`Answer::Key`]: the installation's key for digests of secret values.
    DigestKey,
    /// [`Answer::Resource`]: a merge patch, which conflicts if the resource has changed.
    Patch {
        patch: Json,
        writer: Writer,
    },
    /// [`Answer::Site`]: gets hold of a plugin for the resource's ProviderConfig.
    Connect {
        region: Option<String>,
    },
    /// [`Answer::Instance`]
    Upgrade {
        version: i64,
        json: String,
    },
    /// [`Answer::Instance`]
    Import {
        id: String,
    },
    /// [`Answer::Instances`]: those that a listing with these arguments finds with `value` at `path`.
    /// An error along the way counts only if it finds none.
    Search {
        arguments: Value,
        path: Path,
        value: Value,
    },
    /// [`Answer::Instance`]
    Read(Instance),
    Validate(Value),
    /// [`Answer::Planned`]. A null `config` plans a delete.
    Plan {
        prior: Instance,
        config: Value,
    },
    /// Conflicts unless the API server itself still has this version of the resource, so that no
    /// stale copy ever changes the record.
    Confirm,
    /// Comes before every change to the cloud: the same, and room for an apply.
    Admit,
    /// [`Answer::Applied`]. `meanwhile` is the status to show if it takes long.
    Apply {
        prior: Value,
        planned: Instance,
        config: Value,
        meanwhile: Json,
    },
    Finish(Report),
}

pub enum Answer {
    Done,
    Record(Option<Box<Record>>),
    Flag(bool),
    Targets(Vec<Resource>),
    Secrets(Secrets),
    Key(Vec<u8>),
    Resource(Resource),
    Site(Site),
    Instance(Instance),
    Instances(Vec<Instance>),
    Planned(Planned),
    /// With the time at which it ended.
    Applied(Applied, Timestamp),
}

pub enum Fault {
    /// Someone else wrote first. The pass ends, and another starts from what is true now.
    Conflict,
    /// There is no room for an apply. The pass ends, and the driver starts another when there is.
    Busy,
    /// The plugin said no.
    Refused(Vec<Diagnostic>),
    /// Anything else. For an apply: what the cloud did is not known.
    Failed(String),
}

pub type Outcome = Result<Answer, Fault>;

/// Where a configured plugin works.
#[derive(Clone, Default)]
pub struct Site {
    pub facts: Facts,
    /// The ProviderConfig's secret values, to keep out of messages.
    pub secrets: Vec<String>,
    pub errors: ErrorPhrases,
}

/// Which field manager a patch goes under.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Writer {
    Controller,
    ReferenceResolver,
}

impl Writer {
    /// Crossplane's name for it, so that field ownership carries over from other providers.
    pub const RESOLVER_NAME: &str = "managed.crossplane.io/api-simple-reference-resolver";
}

/// Resources of another kind, in the same scope.
#[derive(Debug, Clone, PartialEq)]
pub struct TargetQuery {
    pub kind: Names,
    pub namespace: Option<String>,
    pub target: Target,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Target {
    Named(String),
    Labelled(BTreeMap<String, String>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Report {
    /// The whole status, or `None` to leave it.
    pub status: Option<Json>,
    pub events: Vec<Event>,
    pub next: Next,
    /// The fields that updates keep failing to settle.
    pub looping: Vec<String>,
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
    /// With back-off.
    Retry,
    After(Duration),
    /// When the driver has room for an apply.
    WhenAdmitted,
    Never,
}
