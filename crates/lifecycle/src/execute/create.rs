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
//! or an error that leaves the same doubt, the object is found by its name or its token. Or its
//! absence is confirmed, or else the resource stops.

use jetbridge_model::Fate;
use jetbridge_value::Value;
use jiff::{SignedDuration, Timestamp};

use super::apply::{Execution, succeeded, words};
use crate::{
    compare::Creation,
    halt::{Halt, Halting, Problem, Step},
    ledger::Ledger,
    naming,
    observe::{Finder, parents, twins},
    origin::{self, Birth},
    outcome::{Notice, Readiness},
    probation,
    record::{Completion, Create, Doubt, Object, Provenance, Record, Standing},
    resource::{Resource, annotation},
    status::whole_seconds,
    succession, tags,
    world::{Applier, ApplyReply},
};

/// The caller has had the change admitted.
pub async fn create(
    execution: &mut Execution<'_, '_, impl Applier>,
    creation: &Creation,
) -> Result<(), Halt> {
    let Execution { pass, ledger, inputs, findings } = execution;
    origin::withdraw(pass, &ledger.record, inputs, &creation.supplement).await?;
    findings.is_retry = matches!(ledger.record.create, Create::Open { .. });
    let (kind, resource) = (pass.kind(), pass.resource().clone());
    let started = start_time(&resource, pass.world.now());
    let finder = Finder { record: &ledger.record, inputs };
    // Without a token, a doubt about another destination says nothing of this one.
    let earlier_doubt = Standing::of(&ledger.record, &resource).doubt().cloned();
    let earlier_doubt = earlier_doubt
        .filter(|doubt| doubt.token.is_some() || finder.may_have_made_it(kind, &resource));
    ledger.record.attempted = finder.destination(kind, &resource);
    ledger.record.lineage.intended = succession::intended(pass, &ledger.record, inputs).await?;
    ledger.record.aftermath.parents = parents(kind, &inputs.desired.initial);
    ledger.record.aftermath.error = None;
    ledger.record.aftermath.silence = None;
    ledger.record.aftermath.was_accepted = false;
    ledger.record.create = Create::intended(started, creation.token.clone(), earlier_doubt.clone());
    ledger.record.location =
        naming::location(kind, &resource, &inputs.facts, &inputs.desired.initial);
    ledger.save(pass).await?;
    let pending = [
        (annotation::CREATE_PENDING, Some(started.to_string())),
        (annotation::EXTERNAL_NAME, naming::chosen_name(kind, &resource)),
        (annotation::ADDRESS, ledger.destination.clone().filter(|_| !ledger.record.holds_object())),
    ];
    // A write that got no answer may be there all the same. Only this pass knows that no apply followed it.
    if let Err(problem) = pass.annotate(&pending).await.tolerated()? {
        note_failure(&mut ledger.record, started, started, earlier_doubt);
        ledger.save(pass).await?;
        return Err(problem.into());
    }

    let sent = execution.send(&Value::Null, &creation.planned, &creation.config).await?;
    let ended = whole_seconds(execution.pass.world.now()).max(started);
    let Some(ApplyReply { applied, fate }) = sent else {
        // Our successor would otherwise wait for a person to look in the cloud.
        note_failure(&mut execution.ledger.record, started, ended, earlier_doubt);
        execution.save_result(Step::Create, None).await?;
        return Err(Halt::Deferred);
    };
    let (made, error) = (&applied.instance, succeeded(&applied).err());
    if !made.exists() {
        let nothing =
            || Problem::Stated("the plugin reported success but returned no object".into());
        let error = error.unwrap_or_else(nothing);
        let (Execution { pass, ledger, .. }, token) = (&mut *execution, creation.token.clone());
        ledger.record.aftermath.error = (fate != Fate::Rejected).then(|| words(pass, &error));
        match fate {
            // That this try was rejected says nothing of an earlier one.
            Fate::Rejected => note_failure(&mut ledger.record, started, ended, earlier_doubt),
            Fate::Failed => note_failure(&mut ledger.record, started, ended, Some(Doubt { token })),
            // The create stays unfinished, as after a crash, so the record only gains the error.
            Fate::InDoubt | Fate::Accepted => {
                ledger.record.aftermath.was_accepted = fate == Fate::Accepted;
                ledger.save(pass).await.ok();
                return Err(error.into());
            }
        }
        return execution.save_result(Step::Create, Some(error)).await;
    }

    // Partial state is kept too: the next pass finishes the object in place.
    let (stored, name) = (execution.ledger.take_in(kind, made)?, execution.name_of(made));
    let Execution { pass, ledger: Ledger { record, .. }, findings, inputs } = execution;
    record.object = Object::Managed(stored);
    record.provenance = Provenance::Created;
    record.denials = None;
    record.unsent.clear();
    record.default_tags = tags::borne_defaults(kind, inputs, &made.state);
    origin::forget(record, &creation.supplement.dropped);
    origin::capture(kind, record, inputs, &made.state, Birth::Created);
    record.name_successor(name.clone(), pass.resource().external_name());
    if let Some(error) = &error {
        record.complete_create(started, ended, Completion::Partial);
        record.aftermath.error = Some(words(pass, error));
        record.begin_probation();
        pass.notices.push(Notice::PartlyCreated(name));
        findings.readiness = Some(Readiness::Available);
    } else {
        record.complete_create(started, ended, Completion::Whole);
        record.aftermath.probation = None;
        pass.notices.push(Notice::Created(name));
    }
    if let Some(token) = earlier_doubt.and_then(|doubt| doubt.token) {
        twins::watch(kind, record, &token, made, ended);
    }
    findings.state = Some(made.state.clone());
    findings.provenance = Some(Provenance::Created);
    findings.setback = probation::setback(kind, record, &made.state);
    execution.note_applied(&creation.config);
    execution.save_result(Step::Create, error).await?;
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
