//! Changing an object in place.

use jetbridge_model::{Kind, TagPolicy};
use jetbridge_value::{Applied, Change, Instance, Path, Value};

use super::apply::{Execution, succeeded, words};
use crate::{
    compare::Difference,
    halt::{Halt, Halting, Step, fail},
    immaterial::field_at,
    ledger::Ledger,
    origin::{self, Supplement},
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
    // Our tags may be why the last try failed, as where nobody may tag.
    let tagged = match repeat.error {
        None => with_own_tags(execution.pass, &execution.inputs.tags, object, decided).await?,
        Some(_) => None,
    };
    let difference = tagged.as_ref().unwrap_or(decided);
    execution.admit().await?;
    execution.take_over().await?;
    let Execution { pass, ledger, inputs, findings } = execution;
    origin::withdraw(pass, &ledger.record, inputs, &decided.supplement).await?;
    findings.is_retry = repeat.error.is_some();
    let put_back = origin::put_back(kind, &ledger.record, inputs, &object.state, decided.paths());
    let applied = match send(execution, object, difference).await.tolerated()? {
        Ok(applied) => applied,
        Err(problem) => {
            let Execution { pass, ledger, .. } = execution;
            ledger.record.repeat = Some(Repeat { error: Some(words(pass, &problem)), ..repeat });
            ledger.save(pass).await.ok();
            return Err(problem.into());
        }
    };
    let (mut updated, error) = (applied.instance.clone(), succeeded(&applied).err());
    let Execution { pass, ledger: Ledger { record, .. }, inputs, .. } = execution;
    record.default_tags.extend(tags::borne_defaults(kind, inputs, &updated.state));
    let count = repeat.count.saturating_add(error.is_none().into());
    record.repeat =
        Some(Repeat { count, error: error.as_ref().map(|error| words(pass, error)), ..repeat });
    if error.is_none() {
        let (Supplement { kept, dropped, .. }, changed) = (&decided.supplement, decided.paths());
        record
            .unsent
            .retain(|unsent| !changed.iter().any(|path| Path::parse(unsent).starts_with(path)));
        origin::forget(record, dropped);
        // A computed field would otherwise pass for the cloud's own once the object matches.
        let is_computed =
            |path: &&Path| field_at(kind.block(), path).is_some_and(|(_, field)| field.computed);
        origin::note_needed(record, kept.iter().filter(is_computed));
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

/// Fails unless the plugin has returned a state of the object.
async fn send(
    execution: &mut Execution<'_, '_, impl Applier>,
    object: &Instance,
    Difference { planned, config, .. }: &Difference,
) -> Result<Applied, Halt> {
    let applied =
        execution.send(&object.state, planned, config).await?.ok_or(Halt::Deferred)?.applied;
    if !applied.instance.exists() {
        // Only a read may say that an object is gone.
        succeeded(&applied)?;
        return fail("the plugin returned no object");
    }
    Ok(applied)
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
