//! When a resource's next pass is due.
//!
//! Each resource has a fixed moment in every poll interval, so polls stay spread however resources
//! arrive. With more ProviderConfigs than plugin processes, the moments of one ProviderConfig lie
//! close together, and its plugin starts once in an interval.

use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash},
    time::{Duration, UNIX_EPOCH},
};

use jetbridge_lifecycle::{Next, Resource};
use jiff::SignedDuration;

use crate::{
    Context,
    catalog::Key,
    queue::{Priority, Then},
};

const BASE_DELAY: Duration = Duration::from_secs(1);
const MAX_DELAY: Duration = Duration::from_secs(60);
/// A moment that is nearer than this share of the interval is passed over.
const TOO_SOON: f64 = 0.05;
/// Moments are rounded to this. Polls that run together share the cost of waking both processes.
const TICK: Duration = Duration::from_secs(1);
/// Between the polls of one ProviderConfig, where they are grouped.
const GROUPED_SPACING: Duration = Duration::from_millis(25);

fn interval(context: &Context, resource: &Resource) -> Duration {
    resource.poll_interval().unwrap_or(context.poll)
}

pub fn longest_wait(context: &Context, resource: &Resource) -> Duration {
    interval(context, resource).mul_f64(1.0 + TOO_SOON)
}

pub fn after(context: &Context, key: &Key, resource: &Resource, next: Next) -> Then {
    match next {
        Next::Poll => {
            let (interval, config) = (interval(context, resource), resource.config_ref());
            let served =
                context.tenure.served_count().unwrap_or_else(|| context.cache.group_count());
            let window = match served > context.max_plugins {
                true => {
                    GROUPED_SPACING.mul_f64(context.cache.users_of(&config) as f64).min(interval)
                }
                false => interval,
            };
            let moment = interval.mul_f64(fraction(&config)) + window.mul_f64(fraction(key));
            let moment = TICK.mul_f64(moment.div_duration_f64(TICK).floor());
            Then::After(
                until(moment, interval, UNIX_EPOCH.elapsed().unwrap_or_default()),
                Priority::Poll,
            )
        }
        Next::After(delay) => Then::After(delay, Priority::Change),
        Next::WhenAdmitted => Then::WhenAdmitted,
        Next::Never => Then::Rest,
        Next::Retry => {
            let config = context.configs.get(&resource.config_ref());
            let given = |field: &str| {
                let limiter = &config.as_ref()?.spec()["reconciliationPolicy"]["exponentialFailureRateLimiter"];
                let delay: SignedDuration = limiter[field].as_str()?.parse().ok()?;
                Some(delay.unsigned_abs().max(BASE_DELAY))
            };
            Then::BackOff {
                base: given("baseDelay").unwrap_or(BASE_DELAY),
                max: given("maxDelay").unwrap_or(MAX_DELAY),
            }
        }
    }
}

/// From 0 to 1, and the same after a restart.
fn fraction(of: &impl Hash) -> f64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(of) as f64 / u64::MAX as f64
}

fn until(moment: Duration, interval: Duration, now: Duration) -> Duration {
    let earliest = interval.mul_f64(TOO_SOON);
    let ahead = moment.as_secs_f64() - (now + earliest).as_secs_f64();
    earliest
        + Duration::try_from_secs_f64(ahead.rem_euclid(interval.as_secs_f64())).unwrap_or(interval)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_poll_keeps_its_moment_however_late_the_last_one_was() {
        let seconds = Duration::from_secs;
        let wait = |now| until(seconds(30), seconds(100), seconds(now)).as_secs();
        assert_eq!([1031, 1060, 1120, 1128].map(wait), [99, 70, 10, 102]);
    }
}
