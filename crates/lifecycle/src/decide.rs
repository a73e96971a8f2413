//! The fourth stage: what to do. It is a plain function of values.

use jetbridge_model::Kind;
use jetbridge_value::{Instance, Path, ValueError, msgpack};
use jiff::{SignedDuration, Timestamp};
use sha2::{Digest, Sha256};

use crate::{
    approval::{self, ReplacementPolicy},
    compare::{Comparison, Creation, Difference, Fit},
    desired::Inputs,
    halt::{Halt, Lag, Problem},
    outcome::{Awaited, Hold, Obstacle},
    plan::Plan,
    record::{Record, Repeat, Standing},
    resource::{FINALIZER, Resource},
    status::whole_seconds,
};

/// After this many updates that each leave a difference, the next waits for [`LOOP_INTERVAL`].
const LOOP_TRIES: u32 = 3;
pub const LOOP_INTERVAL: SignedDuration = SignedDuration::from_hours(6);

/// All that a decision rests on, beside the comparison.
pub struct Situation<'a> {
    pub kind: &'a Kind,
    pub resource: &'a Resource,
    pub record: &'a Record,
    pub inputs: &'a Inputs,
    pub now: Timestamp,
}

pub enum Decision<'a> {
    /// The cloud stays as it is.
    Keep,
    /// It stays so although a change is called for.
    Hold(Hold),
    Change(Change<'a>),
}

pub enum Change<'a> {
    Create(&'a Creation),
    Update {
        object: &'a Instance,
        difference: &'a Difference,
        repeat: Repeat,
    },
    Replace {
        object: &'a Instance,
        successor: &'a Creation,
        order: Order,
        plan: &'a Plan,
        repeat: Repeat,
    },
    /// The successor matches the spec, so the object that it replaces can go.
    DeleteDeposed {
        successor: &'a Instance,
    },
    /// Deletes whatever is left, and lets the resource go.
    Delete(Option<&'a Instance>),
}

#[derive(Clone, Copy, PartialEq)]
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
        Comparison::Absent { plan: Some(plan), .. } if !situation.approves(plan) => {
            Ok(awaiting(plan, Awaited::Create))
        }
        Comparison::Absent { creation, .. } => Ok(Decision::Change(Change::Create(creation))),
        Comparison::Present { object, fit, .. } => match &**fit {
            Fit::Watched(_) => Ok(Decision::Keep),
            Fit::Matches { unemptied, plan } => {
                Ok(situation.rest(object, unemptied, plan.as_ref()))
            }
            Fit::Differs { difference, plan } => situation.update(object, difference, plan),
            Fit::MustGo { forced, plan, successor } => {
                situation.replace(object, forced, plan, successor)
            }
        },
    }
}

fn awaiting(plan: &Plan, of: Awaited) -> Decision<'static> {
    Decision::Hold(Hold::Approval { plan: plan.id.clone(), of })
}

impl Situation<'_> {
    fn approves(&self, plan: &Plan) -> bool {
        approval::is_approved(self.resource, plan)
    }

    fn rest<'a>(
        &self,
        object: &'a Instance,
        unemptied: &[Path],
        plan: Option<&Plan>,
    ) -> Decision<'a> {
        match plan {
            Some(plan) if !self.approves(plan) => awaiting(plan, Awaited::DeleteDeposed),
            _ if self.record.replacement.deposed().is_some() && self.inputs.policies.delete => {
                Decision::Change(Change::DeleteDeposed { successor: object })
            }
            _ if !unemptied.is_empty() => Decision::Hold(Hold::CannotEmpty(unemptied.to_vec())),
            _ => Decision::Keep,
        }
    }

    fn update<'a>(
        &self,
        object: &'a Instance,
        difference: &'a Difference,
        plan: &Plan,
    ) -> Result<Decision<'a>, Halt> {
        if approval::all_changes_wait(self.resource)? && !self.approves(plan) {
            return Ok(awaiting(plan, Awaited::Update(difference.paths())));
        }
        Ok(match self.count_try(difference.paths())? {
            Ok(repeat) => Decision::Change(Change::Update { object, difference, repeat }),
            Err(hold) => Decision::Hold(hold),
        })
    }

    fn replace<'a>(
        &self,
        object: &'a Instance,
        forced: &[Path],
        plan: &'a Plan,
        successor: &'a Result<Creation, Problem>,
    ) -> Result<Decision<'a>, Halt> {
        let blocked =
            |obstacle| Ok(Decision::Hold(Hold::Replacement { forced: forced.to_vec(), obstacle }));
        if !(self.inputs.policies.delete && self.inputs.policies.create) {
            return blocked(Obstacle::Policies);
        }
        if self.record.replacement.deposed().is_some() {
            return blocked(Obstacle::EarlierReplacement);
        }
        let policy = approval::replacement_policy(self.resource)?;
        let order = match policy {
            ReplacementPolicy::CreateFirst if self.may_share_id(object) => {
                return blocked(Obstacle::SharedId);
            }
            ReplacementPolicy::CreateFirst => Order::CreateFirst,
            ReplacementPolicy::DeleteFirst | ReplacementPolicy::OnApproval => Order::DeleteFirst,
        };
        let waits =
            policy == ReplacementPolicy::OnApproval || approval::all_changes_wait(self.resource)?;
        if waits && !self.approves(plan) {
            return Ok(awaiting(plan, Awaited::Replace(forced.to_vec())));
        }
        let repeat = match self.count_try(forced.to_vec())? {
            Ok(repeat) => repeat,
            Err(hold) => return Ok(Decision::Hold(hold)),
        };
        let successor = successor.as_ref().map_err(Problem::clone)?;
        Ok(Decision::Change(Change::Replace { object, successor, order, plan, repeat }))
    }

    /// Whether a successor could get the same ID as this object.
    fn may_share_id(&self, object: &Instance) -> bool {
        let rule = &self.kind.rules.external_name;
        rule.argument.is_some()
            || rule.id.is_some()
            || self.kind.external_name_of(&object.state, &self.inputs.facts).is_none()
    }

    fn delete<'a>(&self, object: Option<&'a Instance>) -> Result<Decision<'a>, Halt> {
        if let Some(other) = self.resource.finalizers().find(|name| *name != FINALIZER) {
            return Ok(Decision::Hold(Hold::Finalizer(other.to_owned())));
        }
        // A delete ends the search, so it waits until a listing that finds nothing can be believed.
        if Standing::of(self.record, self.resource).doubt().is_some()
            && self.kind.schema.list.is_some()
            && self.record.create.is_recent(self.now)
        {
            return Err(Problem::Lagging(Lag::AfterFailedCreate).into());
        }
        Ok(Decision::Change(Change::Delete(object)))
    }

    /// Counts one more try under this spec, unless the earlier ones have come to a loop.
    fn count_try(&self, paths: Vec<Path>) -> Result<Result<Repeat, Hold>, ValueError> {
        let (kind, desired) = (self.kind, &self.inputs.desired);
        let spec =
            msgpack::encode(&kind.block().without_write_only(&desired.initial), &kind.state_type)?;
        // The fields are left out: mending one may disturb another, and that is a loop too.
        let context = serde_json::json!([desired.write_only.digests, self.resource.generation()]);
        let digest = Sha256::new().chain_update(spec).chain_update(context.to_string()).finalize();
        let digest = hex::encode(digest);
        let earlier = self.record.repeat.as_ref().filter(|repeat| repeat.digest == digest);
        let tries = earlier.map_or(0, |repeat| repeat.count);
        let is_recent = |repeat: &Repeat| self.now.duration_since(repeat.last) < LOOP_INTERVAL;
        if tries >= LOOP_TRIES && earlier.is_some_and(is_recent) {
            return Ok(Err(Hold::Loop { paths, tries }));
        }
        Ok(Ok(Repeat { digest, count: tries.saturating_add(1), last: whole_seconds(self.now) }))
    }
}
