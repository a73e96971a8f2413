//! Changing an object in place.

use jetbridge_model::{Kind, TagPolicy};
use jetbridge_value::{Change, Instance, Value};

use super::apply::{Execution, succeeded, words};
use crate::{
    compare::Difference,
    halt::{Halt, Step, fail},
    immaterial::field_at,
    ledger::Ledger,
    origin,
    outcome::Notice,
    pass::Pass,
    record::Repeat,
    tags,
    world::{Applier, Cluster, Plugin},
};

pub async fn update(
    execution: &mut Execution<'_, '_, impl Applier>,
    object: &Instance,
    decided: &Difference,
    repeat: Repeat,
) -> Result<(), Halt> {
    let kind = execution.pass.kind();
    let tagged = with_own_tags(execution.pass, &execution.inputs.tags, object, decided).await?;
    let difference = tagged.as_ref().unwrap_or(decided);
    execution.admit().await?;
    execution.take_over().await?;
    let Execution { pass, ledger, inputs, findings } = execution;
    origin::withdraw(pass, &ledger.record, inputs, &decided.supplement).await?;
    findings.is_retry = repeat.error.is_some();
    let put_back = origin::put_back(kind, &ledger.record, inputs, decided.paths());
    let sent = execution.send(&object.state, &difference.planned, &difference.config).await?;
    let applied = sent.ok_or(Halt::Deferred)?.applied;
    let mut updated = applied.instance.clone();
    if !updated.exists() {
        // Only a read may say that an object is gone.
        succeeded(&applied)?;
        return fail("the plugin returned no object");
    }
    let error = succeeded(&applied).err();
    let Execution { pass, ledger: Ledger { record, .. }, inputs, .. } = execution;
    let count = repeat.count.saturating_add(error.is_none().into());
    record.repeat =
        Some(Repeat { count, error: error.as_ref().map(|error| words(pass, error)), ..repeat });
    for path in decided.paths() {
        record.unsent.remove(&path.to_string());
    }
    if error.is_none() {
        let states = [&object.state, &difference.planned.instance.state, &updated.state];
        origin::follow_update(kind, record, inputs, &decided.supplement, states);
        pass.notices.push(Notice::Updated(decided.paths()));
        pass.notices.extend((!put_back.is_empty()).then_some(Notice::PutBack(put_back)));
        execution.note_applied(&execution.inputs.desired.enforced);
        execution.ledger.record.plans_applied += 1;
        if execution.findings.setback.wanting.is_none() {
            execution.ledger.record.aftermath.error = None;
            execution.findings.setback.error = None;
        }
    } else {
        distrust(kind, &mut updated.state, &object.state, &difference.changes);
    }
    let (stored, name) = (execution.ledger.take_in(kind, &updated)?, execution.name_of(&updated));
    execution.ledger.record.object.refresh(stored);
    if name != execution.name_of(object) {
        execution.ledger.record.rename(name, execution.pass.resource().external_name());
    }
    execution.save_result(Step::Update, error).await?;
    execution.publish(&updated).await
}

/// Our tags go along with an update, unless they would force a replacement.
async fn with_own_tags<W: Cluster + Plugin>(
    pass: &mut Pass<'_, W>,
    policy: &TagPolicy,
    object: &Instance,
    difference: &Difference,
) -> Result<Option<Difference>, Halt> {
    let config = tags::along_with(pass.kind(), pass.resource(), policy, &difference.config);
    if !pass.subject.options.default_tags || config == difference.config {
        return Ok(None);
    }
    let tagged = Difference::plan(pass, object, config).await?;
    Ok(tagged.forced.is_empty().then_some(tagged))
}

/// A failed update may report the planned values. A read restores those that took, and could never
/// correct the unreadable ones.
fn distrust(kind: &Kind, reported: &mut Value, before: &Value, changes: &[Change]) {
    for change in changes {
        if let Some((path, field)) = field_at(kind.block(), &change.path)
            && (change.sensitive || !field.computed)
        {
            reported.replace_at(&path, before.at(&path).clone());
        }
    }
}
