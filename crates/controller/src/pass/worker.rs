//! Takes keys from the queue, and runs a poll or a pass for each.

use std::{panic::AssertUnwindSafe, sync::Arc, time::Duration};

use futures::FutureExt;
use jetbridge_lifecycle::{End, Fault, Next, Resource, Subject, check, reconcile, report};
use jetbridge_plugin::Purpose;
use jiff::Timestamp;
use tokio::time::timeout;
use tokio_util::task::TaskTracker;
use tracing::{Instrument, error, info_span, warn};

use super::{
    driver::Driver,
    link::Link,
    managed::Managed,
    poll::{FailedRead, Polled, poll},
    services::Services,
};
use crate::{
    catalog::Key,
    events,
    index::{AtRest, ConfigName, Revision, intent},
    queue::{Due, Lane, Phase, Taken, Then},
};

/// How often the pool is swept, and a key looks whether a lapsed Lease is renewed.
const HOUSEKEEPING: Duration = Duration::from_secs(10);
/// How long the status of a create is held back in the hope of a final one.
const CHECK_PATIENCE: Duration = Duration::from_secs(2);

pub async fn dispatch(services: Arc<Services>, passes: TaskTracker) {
    let mut sweep = tokio::time::interval(HOUSEKEEPING);
    loop {
        tokio::select! {
            _ = sweep.tick() => services.processes.connector.pool.sweep(),
            // Nothing ever aborts this task: an apply and the write of its result are one.
            taken = services.queue.next() => drop(passes.spawn(serve(services.clone(), taken))),
        }
    }
}

async fn serve(
    services: Arc<Services>,
    Taken { key, group, lane, waited }: Taken<Key, ConfigName>,
) {
    let Services { index, queue, tenure, metrics, .. } = &*services;
    let purpose = if lane == Lane::Change { Purpose::Change } else { Purpose::Poll };
    let (mut link, mut waited) = (Link::new(&services.processes, metrics, purpose), waited);
    let (then, acted_on) = loop {
        if !tenure.is_valid() {
            break (Then::After(HOUSEKEEPING, lane), index.cache().intent(&key));
        }
        // A handover waits for the passes of the group, so a pass must run in its own.
        let is_ours =
            |resource: &Resource| resource.config_ref() == *group && tenure.serves(&group);
        let Some(resource) = index.cache().get(&key).filter(is_ours) else {
            index.forget_findings(&key);
            break (Then::Rest, None);
        };
        let (next, resource) = guarded(&services, &mut link, &key, resource, lane).await;
        link.release();
        if !link.is_in_line() {
            metrics.note_wait(lane, waited);
            metrics.note_pass(next);
            break (services.schedule.after(index, &key, &resource, next), Some(intent(&resource)));
        }
        // The pass starts afresh afterwards, since all that it has read may be old by then.
        let since = tokio::time::Instant::now();
        queue.enter(&key, Phase::Blocked);
        if services.stopping.run_until_cancelled(link.wait()).await.is_none() {
            return;
        }
        queue.enter(&key, Phase::Reading);
        waited += since.elapsed();
    };
    queue.finish(&key, then, link.pressure);
    if link.was_refused {
        services.processes.note_refusal(key.clone());
    }
    for refused in services.processes.take_refused_if_room() {
        index.wake(&refused, Due::Now(Lane::Change));
    }
    // The pass has seen its own writes. Anything else is news.
    if index.cache().intent(&key) != acted_on {
        index.wake(&key, Due::Now(Lane::Change));
    }
}

/// Returns what is to follow, and the resource as the pass left it. A panic costs only this pass.
async fn guarded(
    services: &Services,
    link: &mut Link<'_>,
    key: &Key,
    resource: Resource,
    lane: Lane,
) -> (Next, Resource) {
    let kind = format!("{}.{}", resource.kind(), resource.group());
    let name = match &key.namespace {
        Some(namespace) => format!("{namespace}/{}", key.name),
        None => key.name.to_string(),
    };
    let pass = AssertUnwindSafe(poll_or_pass(services, link, key, &resource, lane)).catch_unwind();
    pass.instrument(info_span!("reconcile", kind, resource = name)).await.unwrap_or_else(|_| {
        error!(kind, name, "a pass panicked; this is a bug in jetbridge");
        services.index.forget_findings(key);
        (Next::Retry, resource.clone())
    })
}

async fn poll_or_pass(
    services: &Services,
    link: &mut Link<'_>,
    key: &Key,
    resource: &Resource,
    lane: Lane,
) -> (Next, Resource) {
    let Services { kinds, index, schedule, metrics, .. } = services;
    let polled = match lane {
        Lane::Poll => poll(kinds, index, schedule, link, (key, resource)).await,
        Lane::Change | Lane::Retry => Polled::InDoubt,
    };
    let failed_read = match polled {
        Polled::Unchanged => {
            metrics.note_poll("quick");
            return (Next::Poll, resource.clone());
        }
        Polled::Deferred => return (Next::Deferred, resource.clone()),
        Polled::InDoubt => None,
        Polled::Failed(read) => Some(read),
    };
    // The box keeps a quick poll from paying for the size of a pass.
    let passed =
        Box::pin(full_pass(services, link, key, resource.clone(), lane, failed_read)).await;
    if lane == Lane::Poll && !link.is_in_line() {
        metrics.note_poll("full");
    }
    passed
}

async fn full_pass(
    services: &Services,
    link: &mut Link<'_>,
    key: &Key,
    resource: Resource,
    lane: Lane,
    failed_read: Option<Box<FailedRead>>,
) -> (Next, Resource) {
    let Services { kinds, index, metrics, .. } = services;
    let Some(subject) = subject(services, key) else { return (Next::Never, resource) };
    let last_at_rest = index.begin_pass(key);
    let mut driver = Driver {
        services,
        kind: subject.kind.clone(),
        state: services.store.secret_of(&resource),
        managed: Managed::new(kinds, index, key, resource),
        link,
        failed_read,
        written: None,
        connected: None,
    };
    let mut outcome = reconcile(&mut driver, &subject).await;
    if outcome.awaits_check() {
        timeout(CHECK_PATIENCE, check(&mut driver, &subject, &mut outcome)).await.ok();
    }
    let Driver { mut managed, state, link, .. } = driver;
    link.release();

    let report = report(&outcome, &managed.resource, Timestamp::now());
    let written = match &report.status {
        Some(status) => managed.write_status(status).await,
        None => Ok(()),
    };
    for event in &report.events {
        events::record(&kinds.client, &managed.resource, event).await;
    }
    if lane == Lane::Poll && report.measures.has_drifted {
        metrics.note_drift(&managed.resource, last_at_rest);
    }
    let next = match written {
        Ok(()) => {
            metrics.note_report(&managed.resource, &report);
            report.next
        }
        Err(Fault::Failed(problem)) => {
            warn!("{problem}");
            Next::Retry
        }
        Err(_) => Next::AFTER_CONFLICT,
    };
    let at_rest = match (outcome.end, link.route.take(), state.revision()) {
        (End::Settled(Some(object)), Some(route), Some((name, version)))
            if next == Next::Poll && !managed.has_missed_target =>
        {
            let resource_version = managed.resource.version().into();
            Revision::of(name, version).map(|record| AtRest {
                object,
                route,
                resource_version,
                record,
            })
        }
        _ => None,
    };
    index.end_pass(key, at_rest, report.measures.looping);
    (next, managed.resource)
}

fn subject(Services { kinds, hooks, options, .. }: &Services, key: &Key) -> Option<Subject> {
    let kind =
        kinds.catalog.entry(key.kind).kind().inspect_err(|problem| error!("{problem}")).ok()?;
    for name in kind.rules.hooks.iter().filter(|name| !hooks.contains_key(*name)) {
        warn!("the definition names the hook {name}, which this build lacks; going on without it");
    }
    Some(Subject { hooks: kind.hooks_among(hooks), kind, options: *options })
}
