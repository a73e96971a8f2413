//! Deciding on a replacement, and on the object that it leaves behind.

use jetbridge_value::{Instance, Path};

use super::{Decision, Operation, Order, Situation};
use crate::{
    approval::{self, ReplacementPolicy},
    desired::Inputs,
    halt::Halt,
    outcome::{Awaited, Hold, Obstacle},
    plan::Plan,
    succession,
};

impl Situation<'_> {
    pub(super) fn rest<'a>(
        &self,
        object: &'a Instance,
        unemptied: &[Path],
        plan: Option<&Plan>,
    ) -> Decision<'a> {
        // Dependants come first, since each approval has a plan of its own.
        let waits = approval::deposed_waits(self.record) && self.users.is_none();
        if let Some(held) = self.unapproved(waits, plan, Awaited::DeleteDeposed) {
            held
        } else if self.record.aftermath.probation.is_some() {
            // A deposed object serves until its successor is usable.
            Decision::Keep
        } else if self.record.replacement.deposed().is_some() {
            self.finish(object, plan)
        } else if !unemptied.is_empty() {
            Decision::Hold(Hold::CannotEmpty(unemptied.to_vec()))
        } else {
            Decision::Keep
        }
    }

    /// Ends a replacement whose successor has taken its place.
    fn finish<'a>(&self, successor: &'a Instance, plan: Option<&Plan>) -> Decision<'a> {
        if let Some((users, plan)) = self.users.zip(plan)
            && !approval::is_approved(self.resource, &plan.id)
        {
            return Decision::Hold(Hold::Dependants {
                plan: plan.id.clone(),
                users: users.clone(),
            });
        }
        Decision::Change(match self.inputs.policies.delete {
            true => Operation::DeleteDeposed { successor },
            false => Operation::LetDeposedGo,
        })
    }

    pub(super) fn replace<'a>(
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
        let (record, Inputs { policies, desired, .. }) = (self.record, self.inputs);
        let repeats = succession::would_repeat(self.kind, record, desired, forced, self.now);
        // A successor that was never usable can make way itself, while the old object stays.
        let has_deposed = record.replacement.deposed().is_some();
        if has_deposed && record.aftermath.probation.is_none() {
            // One that differs from the very spec that it was made for must not cost the old object.
            let is_new_spec = record.lineage.made_for.is_some() && !repeats;
            return match is_new_spec && record.create.has_succeeded() {
                true => Ok(self.finish(object, Some(plan))),
                false => blocked(Obstacle::EarlierReplacement),
            };
        }
        let policy = approval::replacement_policy(self.resource)?;
        let order = match policy {
            ReplacementPolicy::CreateFirst if !has_deposed => Order::CreateFirst,
            _ => Order::DeleteFirst,
        };
        if !policies.create || order == Order::DeleteFirst && !policies.delete {
            return blocked(Obstacle::Policies);
        }
        if order == Order::CreateFirst && self.may_share_id(object) {
            return blocked(Obstacle::SharedId);
        }
        let waits = repeats
            || policy == ReplacementPolicy::OnApproval
            || !record.provenance.may_delete()
            || approval::all_changes_wait(self.resource)?;
        let of = if repeats { Awaited::ReplaceAgain } else { Awaited::Replace };
        let held = self.unapproved(waits, Some(plan), of(forced.to_vec()));
        Ok(held.unwrap_or(Decision::Change(Operation::Replace { object, order, plan })))
    }

    /// Whether a successor could get the same ID as this object.
    fn may_share_id(&self, object: &Instance) -> bool {
        let rule = &self.kind.rules.external_name;
        rule.argument.is_some()
            || rule.id.is_some()
            || self.kind.external_name_of(&object.state, &self.inputs.facts).is_none()
    }
}

#[cfg(test)]
mod tests {
    use jetbridge_model::{Kind, Rules};
    use jetbridge_value::Value;
    use jiff::Timestamp;
    use serde_json::{Value as Json, json};

    use super::*;
    use crate::{
        compare::{Comparison, Fit},
        decide::decide,
        desired::Desired,
        plan::Action,
        policy::Policies,
        record::Record,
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
            users: None,
            inputs: &Inputs {
                policies,
                desired,
                facts: Default::default(),
                tags: Default::default(),
            },
            now: Timestamp::UNIX_EPOCH,
        };
        let plan = Plan { id: "p".into(), action: Action::Replace, changes: Vec::new() };
        let comparison = Comparison::Present {
            object: Value::object([("id", id.into())]).into(),
            supplement: Default::default(),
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
            (json!({REPLACEMENT: "CreateFirst"}), false, Some("a"), "CreateFirst"),
            (json!({REPLACEMENT: "DeleteFirst"}), false, Some("a"), "Policies"),
            (json!({REPLACEMENT: "CreateFirst"}), true, None, "SharedId"),
            (json!({REPLACEMENT: "DeleteFirst", APPROVAL: "All"}), true, Some("a"), "approve p"),
            (json!({REPLACEMENT: "deletefirst"}), true, Some("a"), "an error"),
            (json!({REPLACEMENT: "DeleteFirst", APPROVAL: "all"}), true, Some("a"), "an error"),
        ] {
            assert_eq!(replacement(annotations.clone(), may_delete, id), expected, "{annotations}");
        }
    }
}
