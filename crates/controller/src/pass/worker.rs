//! Takes keys from the queue and runs a poll or a pass for each.

use std::{panic::AssertUnwindSafe, sync::Arc, time::Duration};

use futures::FutureExt;
use jetbridge_lifecycle::{Next, Resource};
use jiff::Timestamp;
use tokio_util::task::TaskTracker;
use tracing::{Instrument, error, info_span};

use crate::{
    Context,
    cache::{self, Group},
    catalog::Key,
    driver::{Driver, Passed},
    poll::{Polled, poll},
    queue::{Pressure, Priority, Taken, Then},
    schedule,
};

const SWEEP_INTERVAL: Duration = Duration::from_secs(10);

pub async fn dispatch(context: Arc<Context>, passes: TaskTracker) {
    let mut sweep = tokio::time::interval(SWEEP_INTERVAL);
    loop {
        tokio::select! {
            biased;
            () = context.stopping.cancelled() => return,
            _ = sweep.tick() => drop(context.plugins.sessions.pool.sweep()),
            // Nothing ever aborts this task: an apply and the write of its result are one.
            taken = context.queue.next() => drop(passes.spawn(serve(context.clone(), taken))),
        }
    }
}

async fn serve(context: Arc<Context>, Taken { key, group, priority, waited }: Taken<Key, Group>) {
    let (mut then, mut pressure, mut acted_on) = (Then::Rest, Pressure::Unknown, None);
    // A handover waits for the passes of the group, so a pass must run in its own.
    let is_ours =
        |resource: &Resource| resource.config_ref() == *group && context.tenure.serves(&group);
    if !context.tenure.is_valid() {
        return context.queue.finish(&key, Then::After(SWEEP_INTERVAL, priority), pressure);
    }
    if let Some(resource) = context.cache.get(&key).filter(is_ours) {
        context.metrics.note_wait(priority, waited);
        let name =
            key.namespace.iter().map(|namespace| format!("{namespace}/")).collect::<String>()
                + &key.name;
        let span = info_span!(
            "reconcile",
            kind = format!("{}.{}", resource.kind(), resource.group()),
            resource = name
        );
        let pass = AssertUnwindSafe(reconcile(&context, &key, &resource, priority)).catch_unwind();
        let passed = pass.instrument(span).await.unwrap_or_else(|_| {
            error!(kind = resource.kind(), name, "a pass panicked; this is a bug in jetbridge");
            context.baselines.discard(&key);
            Passed::idle(Next::Retry, resource.clone())
        });
        context.metrics.note_pass(passed.next);
        then = schedule::after(&context, &key, &passed.resource, passed.next);
        (pressure, acted_on) = (passed.pressure, Some(cache::intent(&passed.resource)));
    } else {
        // It may be another replica's by now.
        context.metrics.note_loops(&key, &[]);
        context.baselines.discard(&key);
    }
    context.queue.finish(&key, then, pressure);
    for refused in context.reserve.take_refused_if_room() {
        context.wake(&refused, Priority::Change, true);
    }
    // The pass has seen its own writes. Anything else is news.
    if context.cache.intent(&key) != acted_on {
        context.wake(&key, Priority::Change, true);
    }
}

async fn reconcile(
    context: &Context,
    key: &Key,
    resource: &Resource,
    priority: Priority,
) -> Passed {
    let (began, confirmed) = (Timestamp::now(), context.baselines.confirmed(key));
    let is_poll = priority.is_poll();
    let polled = if is_poll { poll(context, key, resource).await } else { Polled::InDoubt };
    let failed_read = match polled {
        Polled::Unchanged => {
            context.metrics.note_poll("quick");
            return Passed {
                pressure: Pressure::Answered,
                ..Passed::idle(Next::Poll, resource.clone())
            };
        }
        Polled::InDoubt => None,
        Polled::Failed(read) => Some(read),
    };
    // Boxed, so that a quick poll does not pay for the size of a pass.
    let passed = Box::pin(Driver::new(context, key, resource.clone()).run(failed_read)).await;
    context.metrics.note_milestones(resource, &passed.resource, began);
    if is_poll {
        context.metrics.note_poll("full");
        context.metrics.note_drift(resource, &passed, confirmed);
    }
    passed
}
