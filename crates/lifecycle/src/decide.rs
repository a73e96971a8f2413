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
    outcome::{Awaited, Hold, Manager, Obstacle},
    plan::Plan,
    record::{Provenance, Record, Repeat, Standing},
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
    /// The other resource that manages the object.
    pub manager: Option<&'a Manager>,
    /// The resource that is yet to take over from this one.
    pub heir: Option<&'a str>,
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
        repeat: Repeat,
    },
    /// The successor has taken its place, so the object that it replaces can go.
    DeleteDeposed {
        successor: &'a Instance,
    },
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
        let is_approved = plan.is_some_and(|plan| approval::is_approved(self.resource, plan));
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

    fn rest<'a>(
        &self,
        object: &'a Instance,
        unemptied: &[Path],
        plan: Option<&Plan>,
    ) -> Decision<'a> {
        let waits = approval::deposed_waits(self.record);
        if let Some(held) = self.unapproved(waits, plan, Awaited::DeleteDeposed) {
            held
        } else if self.record.aftermath.probation.is_some() {
            // A deposed object serves until its successor is usable.
            Decision::Keep
        } else if self.record.replacement.deposed().is_some() && self.inputs.policies.delete {
            Decision::Change(Operation::DeleteDeposed { successor: object })
        } else if !unemptied.is_empty() {
            Decision::Hold(Hold::CannotEmpty(unemptied.to_vec()))
        } else {
            Decision::Keep
        }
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

    fn replace<'a>(
        &self,
        object: &'a Instance,
        forced: &[Path],
        plan: &'a Plan,
    ) -> Result<Decision<'a>, Halt> {
        let blocked =
            |obstacle| Ok(Decision::Hold(Hold::Replacement { forced: forced.to_vec(), obstacle }));
        if let Some(held) = self.foreign(plan) {
            return Ok(held);
        }
        if !(self.inputs.policies.delete && self.inputs.policies.create) {
            return blocked(Obstacle::Policies);
        }
        // A successor that was never usable can make way itself, while the old object stays.
        let has_deposed = self.record.replacement.deposed().is_some();
        if has_deposed && self.record.aftermath.probation.is_none() {
            // One that differs from the very spec that it was made for must not cost the old object.
            let is_new_spec = matches!(self.count_try(Vec::new())?, Ok(Repeat { count: 1, .. }));
            return match is_new_spec && self.record.create.has_succeeded() {
                true => Ok(Decision::Change(Operation::DeleteDeposed { successor: object })),
                false => blocked(Obstacle::EarlierReplacement),
            };
        }
        let policy = approval::replacement_policy(self.resource)?;
        let order = match policy {
            _ if has_deposed => Order::DeleteFirst,
            ReplacementPolicy::CreateFirst if self.may_share_id(object) => {
                return blocked(Obstacle::SharedId);
            }
            ReplacementPolicy::CreateFirst => Order::CreateFirst,
            ReplacementPolicy::DeleteFirst | ReplacementPolicy::OnApproval => Order::DeleteFirst,
        };
        let waits = policy == ReplacementPolicy::OnApproval
            || !self.record.provenance.may_delete()
            || approval::all_changes_wait(self.resource)?;
        if let Some(held) = self.unapproved(waits, Some(plan), Awaited::Replace(forced.to_vec())) {
            return Ok(held);
        }
        let repeat = match self.count_try(forced.to_vec())? {
            Ok(repeat) => repeat,
            Err(hold) => return Ok(Decision::Hold(hold)),
        };
        Ok(Decision::Change(Operation::Replace { object, order, plan, repeat }))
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

#[cfg(test)]
mod tests {
    use jetbridge_model::Rules;
    use jetbridge_value::Value;
    use serde_json::{Value as Json, json};

    use super::*;
    use crate::{
        compare::LateInit,
        desired::Desired,
        plan::Action,
        policy::Policies,
        resource::annotation::{APPROVAL, APPROVED_PLAN, REPLACEMENT},
    };

    /// What is decided of an object with this ID, whose spec forces a replacement under plan `p`.
    fn replacement(annotations: Json, may_delete: bool, id: Option<&str>) -> String {
        let fields = json!({"id": {"shape": {"typed": "string"}, "computed": true}});
        let schema = serde_json::from_value(json!({"version": 0, "block": {"fields": fields}}));
        let desired =
            Desired { enforced: Value::Null, initial: Value::Null, write_only: Default::default() };
        let policies =
            Policies { create: true, update: true, delete: may_delete, late_initialize: false };
        let situation = Situation {
            kind: &Kind::new("thing", schema.unwrap(), Rules::default()),
            resource: &json!({"metadata": {"annotations": annotations}}).into(),
            record: &Record::default(),
            manager: None,
            heir: None,
            inputs: &Inputs { policies, desired, facts: Default::default() },
            now: Timestamp::UNIX_EPOCH,
        };
        let plan = Plan { id: "p".into(), action: Action::Replace, changes: Vec::new() };
        let comparison = Comparison::Present {
            object: Value::object([("id", id.into())]).into(),
            late_init: LateInit::default(),
            fit: Fit::NeedsReplacement { forced: Vec::new(), plan }.into(),
        };
        match decide(&situation, &comparison) {
            Ok(Decision::Change(Operation::Replace { order, .. })) => format!("{order:?}"),
            Ok(Decision::Hold(Hold::Replacement { obstacle, .. })) => format!("{obstacle:?}"),
            Ok(Decision::Hold(Hold::Approval { plan, .. })) => format!("approve {plan}"),
            Ok(_) => "something else".into(),
            Err(_) => "an error".into(),
        }
    }

    #[test]
    fn a_replacement_goes_ahead_only_as_policies_and_annotations_allow() {
        for (annotations, may_delete, id, expected) in [
            (json!({}), true, Some("a"), "approve p"),
            (json!({APPROVED_PLAN: "q"}), true, Some("a"), "approve p"),
            (json!({APPROVED_PLAN: "p"}), true, Some("a"), "DeleteFirst"),
            (json!({APPROVED_PLAN: "p"}), false, Some("a"), "Policies"),
            (json!({REPLACEMENT: "CreateFirst"}), true, Some("a"), "CreateFirst"),
            (json!({REPLACEMENT: "CreateFirst"}), true, None, "SharedId"),
            (json!({REPLACEMENT: "DeleteFirst", APPROVAL: "All"}), true, Some("a"), "approve p"),
            (json!({REPLACEMENT: "deletefirst"}), true, Some("a"), "an error"),
            (json!({REPLACEMENT: "DeleteFirst", APPROVAL: "all"}), true, Some("a"), "an error"),
        ] {
            assert_eq!(replacement(annotations.clone(), may_delete, id), expected, "{annotations}");
        }
    }
}
