//! Takes keys from the queue and runs a pass for each.

use std::{panic::AssertUnwindSafe, sync::Arc, time::Duration};

use futures::FutureExt;
use jetbridge_lifecycle::{Next, Resource};
use jiff::SignedDuration;
use tokio_util::task::TaskTracker;
use tracing::{Instrument, error, info_span};

use crate::{
    Context, cache,
    catalog::Key,
    driver::Driver,
    queue::{Priority, Then},
};

const BASE_DELAY: Duration = Duration::from_secs(1);
const MAX_DELAY: Duration = Duration::from_secs(60);
const SWEEP_INTERVAL: Duration = Duration::from_secs(10);

pub async fn dispatch(context: Arc<Context>, passes: TaskTracker) {
    let mut sweep = tokio::time::interval(SWEEP_INTERVAL);
    loop {
        tokio::select! {
            biased;
            () = context.stopping.cancelled() => return,
            _ = sweep.tick() => drop(context.plugins.sessions.pool.sweep()),
            // Nothing ever aborts this task: an apply and the write of its result are one.
            key = context.queue.next() => drop(passes.spawn(serve(context.clone(), key))),
        }
    }
}

async fn serve(context: Arc<Context>, key: Key) {
    let (mut then, mut acted_on) = (Then::Rest, None);
    if let Some(resource) = context.cache.get(&key) {
        let name =
            key.namespace.iter().map(|namespace| format!("{namespace}/")).collect::<String>()
                + &key.name;
        let span = info_span!(
            "reconcile",
            kind = format!("{}.{}", resource.kind(), resource.group()),
            name
        );
        let pass =
            AssertUnwindSafe(Driver::new(&context, &key, resource.clone()).run()).catch_unwind();
        let (next, last) = pass.instrument(span).await.unwrap_or_else(|_| {
            error!(kind = resource.kind(), name, "a pass panicked; this is a bug in jetbridge");
            (Next::Retry, resource)
        });
        (then, acted_on) = (schedule(&context, &last, next), Some(cache::intent(&last)));
    }
    context.queue.finish(&key, then);
    // The pass has seen its own writes. Anything else is news.
    if context.cache.intent(&key) != acted_on
        && let Some(config) = context.cache.config(&key)
    {
        context.queue.wake(&key, &config, Priority::Change, true);
    }
}

fn schedule(context: &Context, resource: &Resource, next: Next) -> Then {
    match next {
        Next::Poll => {
            let interval = resource.poll_interval().unwrap_or(context.poll);
            Then::After(interval.mul_f64(0.95 + fastrand::f64() / 10.0), Priority::Poll)
        }
        Next::After(delay) => Then::After(delay, Priority::Change),
        Next::WhenAdmitted => Then::WhenAdmitted,
        Next::Never => Then::Rest,
        Next::Retry => {
            let config = context.configs.get(&resource.config_ref());
            let given = |field: &str| {
                let limiter = &config.as_ref()?.spec()["reconciliationPolicy"]["exponentialFailureRateLimiter"];
                Some(
                    limiter[field]
                        .as_str()?
                        .parse::<SignedDuration>()
                        .ok()?
                        .unsigned_abs()
                        .max(BASE_DELAY),
                )
            };
            Then::BackOff {
                base: given("baseDelay").unwrap_or(BASE_DELAY),
                max: given("maxDelay").unwrap_or(MAX_DELAY),
            }
        }
    }
}
