//! Creating an object.
//!
//! The order of writes is what keeps a create from happening twice:
//!
//! 1. The intent goes into the record, then the pending annotation onto the resource. The second
//!    write conflicts if another pass got there first. With both in place the create is unfinished.
//! 2. Apply.
//! 3. The result goes into the record, then the outcome and the external name onto the resource.
//!
//! A crash before the end of 1 or between the writes of 3 mends itself. After a crash in between,
//! the object is found by its name or its token, or else the resource stops.

use jetbridge_value::Value;
use jiff::{SignedDuration, Timestamp};

use super::apply::{Execution, succeeded};
use crate::{
    compare::Creation,
    halt::{Halt, Halting, fail},
    naming,
    observe::Finder,
    outcome::Notice,
    record::{Completion, Create, Doubt, Object, Provenance, Record, Standing},
    resource::{Resource, annotation},
    status::whole_seconds,
    world::{Applier, ApplyReply},
};

/// The caller has had the change admitted.
pub async fn create(
    execution: &mut Execution<'_, '_, impl Applier>,
    creation: &Creation,
) -> Result<(), Halt> {
    let Execution { pass, ledger, inputs, .. } = execution;
    let (kind, resource) = (pass.kind(), pass.resource().clone());
    let started = start_time(&resource, pass.world.now());
    let finder = Finder { record: &ledger.record, inputs };
    // Without a token, a doubt about another destination says nothing of this one.
    let earlier_doubt = Standing::of(&ledger.record, &resource).doubt().cloned();
    let earlier_doubt = earlier_doubt
        .filter(|doubt| doubt.token.is_some() || finder.may_have_made_it(kind, &resource));
    ledger.record.attempted = finder.destination(kind, &resource);
    ledger.record.create = Create::intended(started, creation.token.clone(), earlier_doubt.clone());
    ledger.record.location =
        naming::location(kind, &resource, &inputs.facts, &inputs.desired.initial);
    ledger.save(pass).await?;
    let pending = [
        (annotation::CREATE_PENDING, Some(started.to_string())),
        (annotation::EXTERNAL_NAME, naming::chosen_name(kind, &resource)),
    ];
    // A write that got no answer may be there all the same. Only this pass knows that no apply followed it.
    if let Err(problem) = pass.annotate(&pending).await.tolerated()? {
        note_failure(&mut ledger.record, started, started, earlier_doubt);
        ledger.save(pass).await?;
        return Err(problem.into());
    }

    let sent = execution.send(&Value::Null, &creation.planned, &creation.config).await?;
    let ended = whole_seconds(execution.pass.world.now()).max(started);
    let Some(ApplyReply { applied, is_rejected }) = sent else {
        // Our successor would otherwise wait for a person to look in the cloud.
        note_failure(&mut execution.ledger.record, started, ended, earlier_doubt);
        execution.ledger.save_result(execution.pass).await?;
        return Err(Halt::Deferred);
    };
    let made = &applied.instance;
    if !made.exists() {
        // That this try was rejected says nothing of an earlier one.
        let doubt = (!is_rejected).then(|| Doubt { token: creation.token.clone() });
        note_failure(&mut execution.ledger.record, started, ended, doubt.or(earlier_doubt));
        execution.ledger.save_result(execution.pass).await?;
        succeeded(&applied)?;
        return fail("the plugin reported success but returned no object");
    }

    // Partial state is kept too: the next pass finishes the object in place.
    let completion =
        if applied.errors.is_empty() { Completion::Whole } else { Completion::Partial };
    let (stored, name) = (execution.ledger.take_in(kind, made)?, execution.name_of(made));
    let record = &mut execution.ledger.record;
    record.object = Object::Managed(stored);
    record.provenance = Provenance::Created;
    record.denials = None;
    record.name_successor(name.clone(), execution.pass.resource().external_name());
    record.complete_create(started, ended, completion);
    execution.note_applied(&creation.config);
    execution.findings.state = Some(made.state.clone());
    execution.ledger.save_result(execution.pass).await?;
    succeeded(&applied)?;
    execution.pass.notices.push(Notice::Created(name));
    execution.publish(made).await
}

/// The annotations hold whole seconds, and a create counts as pending only if it is the latest.
fn start_time(resource: &Resource, now: Timestamp) -> Timestamp {
    let last = resource.last_create_outcome();
    let earliest = last.and_then(|last| last.checked_add(SignedDuration::from_secs(1)).ok());
    whole_seconds(earliest.map_or(now, |earliest| earliest.max(now)))
}

fn note_failure(record: &mut Record, started: Timestamp, ended: Timestamp, doubt: Option<Doubt>) {
    record.create = Create::failed(started, ended, doubt);
    record.restore_deposed();
}
