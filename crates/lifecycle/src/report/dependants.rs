//! The words for dependants, and for references that have no effect.

use std::fmt;

use serde_json::{Value as Json, json};

use crate::{
    dependant::{Dependant, Dependants, Effect, OUTSIDERS_GRACE, Reason, Stage},
    outcome::{Mismatch, Unheeded},
    resource::annotation::{APPROVED_PLAN, IGNORE_FIELDS, REPLACEMENT},
    status::listed,
};

const MAX_IN_STATUS: usize = 40;
const DELETES_FIRST: &str = "The old object is deleted first. While its dependants exist, the cloud may refuse that, or \
    delete their objects with it";
const OUTSIDERS: &str = "resources outside this namespace";

impl Dependants {
    /// What the order of the replacement means for them.
    pub fn note(&self) -> String {
        let order = match self.stage {
            Stage::DeleteFirst if self.may_keep_values => format!(
                "{DELETES_FIRST}. If it refuses, delete them or point them elsewhere. They follow only if the successor \
                 gives them another value"
            ),
            Stage::DeleteFirst => format!(
                "{DELETES_FIRST}. To have them move to the successor before that, annotate with \
                 {REPLACEMENT}=CreateFirst, which needs no further approval"
            ),
            Stage::CreateFirst | Stage::InUse => {
                "The old object is deleted once its dependants have moved to the successor".into()
            }
            Stage::Unchecked => "What refers to the object is unknown, since the state Secrets or the resources that they \
                name could not be listed or read".into(),
            Stage::LetGo => "The old object is left in the cloud".to_owned(),
        };
        match (self.has_outsiders, self.stage) {
            (false, _) => order,
            (true, Stage::DeleteFirst | Stage::LetGo) => {
                format!("{order}. There are {OUTSIDERS} among them")
            }
            (true, _) => format!(
                "{order}. There are {OUTSIDERS} among them, and other tenants get {OUTSIDERS_GRACE:#} to move"
            ),
        }
    }

    /// Adds to a plan's JSON, without a bound.
    pub fn add_to(&self, plan: &mut Json) {
        self.add_at_most(usize::MAX, plan);
    }

    pub(super) fn add_to_status(&self, plan: &mut Json) {
        self.add_at_most(MAX_IN_STATUS, plan);
    }

    fn add_at_most(&self, limit: usize, plan: &mut Json) {
        plan["dependants"] = self.named.iter().take(limit).map(Dependant::to_json).collect();
        plan["dependantsNote"] = self.note().into();
        if self.named.len() > limit {
            plan["omittedDependants"] = (self.named.len() - limit).into();
        }
    }

    pub(super) fn awaited(&self, plan: &str) -> String {
        let named = self.named.iter().map(|one| format!("{} ({})", one.title(), one.effect));
        let all = named.chain(self.has_outsiders.then(|| OUTSIDERS.into()));
        format!(
            "The old object stays until these have moved to its successor: {}. To delete it all the same, annotate \
             with {APPROVED_PLAN}={plan}",
            listed(all.collect())
        )
    }
}

impl Dependant {
    pub fn title(&self) -> String {
        let namespace = self.namespace.as_ref().map(|namespace| format!("{namespace}/"));
        format!("{} {}{}", self.kind.kind, namespace.unwrap_or_default(), self.name)
    }

    fn to_json(&self) -> Json {
        let (effect, needs_approval) = match self.effect {
            Effect::Unchanged => ("None", false),
            Effect::Update { needs_approval } => ("Update", needs_approval),
            Effect::Replace { needs_approval } => ("Replace", needs_approval),
            Effect::Stays(_) => ("DoesNotFollow", false),
            Effect::Unknown => ("Unknown", false),
        };
        let mut row = json!({
            "apiVersion": self.api_version, "kind": self.kind.kind, "name": self.name,
            "path": self.field, "effect": effect, "message": self.effect.to_string(),
        });
        if let Some(namespace) = &self.namespace {
            row["namespace"] = namespace.as_str().into();
        }
        if needs_approval {
            row["needsApproval"] = true.into();
        }
        row
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unchanged => "keeps its value, since the successor gives the same",
            Self::Update { needs_approval: false } => "follows by an update",
            Self::Update { needs_approval: true } => {
                "follows by an update, which waits for its own approval"
            }
            Self::Replace { needs_approval: false } => {
                "must itself be replaced, and has a standing approval"
            }
            Self::Replace { needs_approval: true } => {
                "must itself be replaced, which waits for its own approval"
            }
            Self::Unknown => "has not shown yet what following takes",
            Self::Stays(reason) => return write!(f, "does not follow, since {reason}"),
        })
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Deleted => "it is being deleted",
            Self::Missing => "only its stored state can be found",
            Self::Paused => "it is paused",
            Self::Repointed => "its reference no longer leads here, although its object still does",
            Self::Authored => "its author wrote the value",
            Self::InitOnly => "the field is under initProvider",
            Self::Ignored => {
                return write!(f, "changes to the field are ignored, as by {IGNORE_FIELDS}");
            }
            Self::MayNotUpdate => "its policies do not allow Update",
            Self::MayNotReplace => "it would have to be replaced, which its policies forbid",
        })
    }
}

/// `None` if every reference has its effect.
pub fn unheeded(all: &[Unheeded]) -> Option<String> {
    let sentence = |Unheeded { field, reference, selector, mismatch }: &Unheeded| {
        let why = match mismatch {
            Mismatch::Unselected(target) => {
                return format!(
                    "{selector} has no effect: it does not match {target}, which was chosen before. Remove {field} and \
                     {reference}, or give the selector policy.resolve: Always"
                );
            }
            Mismatch::Missing(target) => format!("{target} does not exist"),
            Mismatch::OtherValue(target) => format!("{target} would give another"),
            Mismatch::Authored(target) => {
                format!("its author wrote that, so it has not followed {target} to its successor")
            }
            Mismatch::Surplus => "part of that is from none of its targets".into(),
        };
        format!(
            "{reference} has no effect: {field} has a value already, and {why}. Remove {field}, or give the reference \
             policy.resolve: Always"
        )
    };
    (!all.is_empty()).then(|| all.iter().map(sentence).collect::<Vec<_>>().join(". "))
}
