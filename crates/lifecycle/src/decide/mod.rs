//! The fourth stage: what to do. It is a plain function of values.

mod damping;
mod replace;

use jetbridge_model::Kind;
use jetbridge_value::Instance;
use jiff::{SignedDuration, Timestamp};

use crate::{
    approval,
    compare::{Comparison, Creation, Difference, Fit},
    dependant::Dependants,
    desired::Inputs,
    halt::{Halt, Lag, Problem},
    outcome::{Awaited, Hold, Manager},
    plan::Plan,
    record::{Provenance, Record, Repeat, Standing},
    resource::{FINALIZER, Resource},
};

/// All that a decision rests on, beside the comparison.
pub struct Situation<'a> {
    pub kind: &'a Kind,
    pub resource: &'a Resource,
    pub record: &'a Record,
    /// The other resource that manages the object.
    pub manager: Option<&'a Manager>,
    /// The resource that is yet to take over from this one.
    pub heir: Option<&'a str>,
    /// The resources that still use the deposed object.
    pub users: Option<&'a Dependants>,
    pub inputs: &'a Inputs,
    pub now: Timestamp,
}

pub enum Decision<'a> {
    /// The cloud stays as it is.
    Keep,
    /// It stays so although a change is called for.
    Hold(Hold),
    Change(Operation<'a>),
}

pub enum Operation<'a> {
    Create(&'a Creation),
    Update {
        object: &'a Instance,
        difference: &'a Difference,
        repeat: Repeat,
    },
    Replace {
        object: &'a Instance,
        order: Order,
        plan: &'a Plan,
    },
    /// The successor has taken its place, so the object that it replaces can go.
    DeleteDeposed {
        successor: &'a Instance,
    },
    /// The same, where the policies do not allow Delete.
    LetDeposedGo,
    /// Deletes whatever is left, and lets the resource go.
    Delete(Option<&'a Instance>),
    /// The resource is deleted, and its object is not ours to delete.
    LetGo(&'a Instance),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Order {
    DeleteFirst,
    CreateFirst,
}

pub fn decide<'a>(
    situation: &Situation<'_>,
    comparison: &'a Comparison,
) -> Result<Decision<'a>, Halt> {
    match comparison {
        Comparison::Unwanted(object) => situation.delete(object.as_ref()),
        Comparison::Missing { absence, .. } => Ok(Decision::Hold(Hold::Missing(absence.clone()))),
        Comparison::Absent { creation, plan } => {
            let waits = approval::create_waits(situation.resource, situation.record)?;
            let of =
                if situation.record.has_vanished() { Awaited::Recreate } else { Awaited::Create };
            let held = situation.taken().or(situation.unapproved(waits, plan.as_ref(), of));
            Ok(held.unwrap_or(Decision::Change(Operation::Create(creation))))
        }
        Comparison::Present { object, fit, .. } => match &**fit {
            Fit::ReportOnly(_) => Ok(Decision::Keep),
            Fit::Matches { unemptied, plan } => {
                Ok(situation.rest(object, unemptied, plan.as_ref()))
            }
            Fit::Differs { difference, plan } => situation.update(object, difference, plan),
            Fit::NeedsReplacement { forced, plan } => situation.replace(object, forced, plan),
        },
    }
}

impl Situation<'_> {
    /// Holds a change that `waits`, unless this very plan is approved.
    fn unapproved(
        &self,
        waits: bool,
        plan: Option<&Plan>,
        of: Awaited,
    ) -> Option<Decision<'static>> {
        let is_approved = plan.is_some_and(|plan| approval::is_approved(self.resource, &plan.id));
        let plan = plan.map(|plan| plan.id.clone()).unwrap_or_default();
        (waits && !is_approved).then_some(Decision::Hold(Hold::Approval { plan, of }))
    }

    fn taken(&self) -> Option<Decision<'static>> {
        self.manager.map(|manager| Decision::Hold(Hold::Taken(manager.clone())))
    }

    /// No standing approval covers a change to a stranger's object, and none at all another resource's.
    fn foreign(&self, plan: &Plan) -> Option<Decision<'static>> {
        let is_strangers = self.record.provenance == Provenance::Stranger;
        self.taken().or(self.unapproved(is_strangers, Some(plan), Awaited::TakeOver(plan.action)))
    }

    fn update<'a>(
        &self,
        object: &'a Instance,
        difference: &'a Difference,
        plan: &Plan,
    ) -> Result<Decision<'a>, Halt> {
        if let Some(held) = self.foreign(plan) {
            return Ok(held);
        }
        let waits = approval::all_changes_wait(self.resource)?;
        if let Some(held) = self.unapproved(waits, Some(plan), Awaited::Update(difference.paths()))
        {
            return Ok(held);
        }
        Ok(match self.count_try(difference.paths())? {
            Ok(repeat) => Decision::Change(Operation::Update { object, difference, repeat }),
            Err(hold) => Decision::Hold(hold),
        })
    }

    fn delete<'a>(&self, object: Option<&'a Instance>) -> Result<Decision<'a>, Halt> {
        if let Some(other) = self.resource.finalizers().find(|name| *name != FINALIZER) {
            return Ok(Decision::Hold(Hold::Finalizer(other.to_owned())));
        }
        if let Some(heir) = self.heir {
            return Ok(Decision::Hold(Hold::Heir(heir.to_owned())));
        }
        // A delete ends the search, so it waits until a search that finds nothing can be believed.
        let standing = Standing::of(self.record, self.resource);
        let lag = self.kind.rules.lifecycle.tag_search_lag.filter(|_| standing.token().is_some());
        let lag = lag.filter(|_| self.kind.schema.list.is_none());
        let by_token =
            lag.is_some() || standing.token().is_some() && self.kind.schema.list.is_some();
        let by_name =
            standing.doubt().is_some() && self.record.attempted.is_some() && object.is_none();
        let searched_up_to = self.now - SignedDuration::from_secs(lag.unwrap_or_default().into());
        if (by_token || by_name) && self.record.create.is_recent(searched_up_to) {
            return Err(Problem::Lagging(Lag::AfterFailedCreate).into());
        }
        Ok(Decision::Change(match object {
            Some(object) if !self.record.provenance.may_delete() => Operation::LetGo(object),
            _ => Operation::Delete(object),
        }))
    }
}
