//! Deleting an object.

use jetbridge_value::{Instance, Value};

use super::apply::{Execution, succeeded};
use crate::{
    halt::{Halt, Halting, Lag, Problem, fail},
    naming,
    observe::defaults,
    outcome::{End, Notice},
    record::Create,
    report,
    world::Applier,
};

/// Deletes the deposed object, the object and the record, and only then removes the finalizer.
pub async fn delete(
    execution: &mut Execution<'_, '_, impl Applier>,
    object: Option<&Instance>,
) -> Result<End, Halt> {
    delete_deposed(execution, object).await?;
    if let Some(object) = object {
        execution.admit().await?;
        destroy(execution, object).await?;
        let name = execution.pass.resource().external_name().unwrap_or_default().to_owned();
        execution.pass.notices.push(Notice::Deleted(name));
        // A crash before the record is removed must not have the absence pass for a slow create.
        execution.ledger.record.create = Create::None;
        execution.note_deleted();
        execution.ledger.save(execution.pass).await?;
        // If the resource has changed meanwhile, the next pass needs the record to know of this delete.
        execution.pass.confirm_afresh().await?;
    }
    let Execution { pass, ledger, .. } = execution;
    // With a record of the object or of its create, the cloud's answer can be believed.
    let is_unknown =
        ledger.record.object.stored().is_none() && ledger.record.create == Create::None;
    let name = pass.resource().external_name().filter(|_| is_unknown).map(str::to_owned);
    release(execution, name.map(Notice::NotFound)).await
}

async fn release(
    Execution { pass, ledger, .. }: &mut Execution<'_, '_, impl Applier>,
    notice: Option<Notice>,
) -> Result<End, Halt> {
    ledger.remove(pass).await?;
    let former = ledger.record.former.as_ref().and_then(|former| former.external_name.clone());
    pass.notices.extend(notice.into_iter().chain(former.map(Notice::LeftBehind)));
    pass.remove_finalizer().await
}

/// Lets the resource go, and leaves an object that is not ours to delete.
pub async fn let_go(
    execution: &mut Execution<'_, '_, impl Applier>,
    object: &Instance,
) -> Result<End, Halt> {
    match execution.ledger.users {
        Some(_) => let_deposed_go(execution).await?,
        None => delete_deposed(execution, Some(object)).await?,
    }
    let name = execution.name_of(object);
    let Execution { pass, ledger, .. } = execution;
    // The record may be all that is left of a password.
    let was_owned = ledger.stored().is_some_and(|stored| stored.provenance.may_delete());
    if was_owned && pass.kind().block().holds_secrets() {
        ledger.copy_aside(pass).await?;
    }
    let notice = match ledger.manager.clone() {
        Some(manager) => Notice::LeftToOther(name, manager),
        None => Notice::LetGo(name),
    };
    release(execution, Some(notice)).await
}

/// Leaves the deposed object in the cloud. The event comes first, since it is the last trace of that object.
pub async fn let_deposed_go(execution: &mut Execution<'_, '_, impl Applier>) -> Result<(), Halt> {
    let Execution { pass, ledger, inputs, .. } = execution;
    let Some(stored) = ledger.record.replacement.deposed() else { return Ok(()) };
    let deposed = pass.restore(stored).await?;
    let name = pass.kind().external_name_of(&deposed.state, &inputs.facts);
    pass.confirm().await?;
    let report = report::at_once(pass, &Notice::Superseded(name.unwrap_or_default()));
    pass.world.tell(report).await;
    ledger.record.replacement.take_deposed();
    ledger.save(pass).await
}

/// Deletes the object that `successor` has replaced, if there is one.
pub async fn delete_deposed(
    execution: &mut Execution<'_, '_, impl Applier>,
    successor: Option<&Instance>,
) -> Result<(), Halt> {
    let Some(stored) = execution.ledger.record.replacement.deposed() else { return Ok(()) };
    let deposed = execution.pass.restore(stored).await?;
    let (kind, facts) = (execution.pass.kind(), &execution.inputs.facts);
    let place = |object: &Instance| {
        (kind.external_name_of(&object.state, facts), naming::region(kind, &object.state))
    };
    // Some creates only overwrite, and then both are one object.
    let is_successor = successor.is_some_and(|successor| place(successor) == place(&deposed));
    if !is_successor {
        if let Some(deposed) = execution.pass.read(&deposed).await? {
            execution.ledger.record.replacement.note_deposed_is_there();
            execution.ledger.save(execution.pass).await?;
            execution.admit().await?;
            destroy(execution, &deposed).await?;
        } else {
            let Execution { pass, ledger, .. } = execution;
            let reads = ledger.record.replacement.deny_deposed(pass.began, pass.world.now());
            if reads < pass.subject.options.absence_reads {
                ledger.save(pass).await?;
                return Err(Problem::Lagging(Lag::Unconfirmed).into());
            }
        }
    }
    execution.ledger.record.replacement.take_deposed();
    execution.ledger.save(execution.pass).await
}

/// The caller has had the change admitted.
pub async fn destroy(
    execution: &mut Execution<'_, '_, impl Applier>,
    object: &Instance,
) -> Result<(), Halt> {
    let (kind, desired) = (execution.pass.kind(), &execution.inputs.desired);
    let mut arguments = kind.rules.lifecycle.deletion_arguments.iter();
    let defaults = match arguments.any(|name| desired.initial.get(name).is_null()) {
        false => Value::Null,
        true => match defaults(execution.pass, object, desired).await.tolerated()? {
            Ok(defaults) => defaults,
            // An import leaves these unset or lax, and deleting by them can skip a recovery window.
            Err(problem) if execution.ledger.record.object.needs_fill() => {
                return Err(problem.into());
            }
            Err(_) => object.state.clone(),
        },
    };
    let mut doomed = object.clone();
    desired.lay_deletion_arguments(kind, &mut doomed.state, &defaults);
    let planned = execution.pass.plan(&doomed, &Value::Null).await?;
    let sent = execution.send(&doomed.state, &planned, &Value::Null).await?;
    let applied = sent.ok_or(Halt::Deferred)?.applied;
    succeeded(&applied)?;
    if applied.instance.exists() {
        return fail("the plugin reported success but the object remains");
    }
    Ok(())
}
