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
    catalog::Key,
    index::Index,
    queue::{Lane, Then},
};

const BASE_DELAY: Duration = Duration::from_secs(1);
const MAX_DELAY: Duration = Duration::from_secs(60);
/// A moment that is nearer than this share of the interval is passed over.
const TOO_SOON: f64 = 0.05;
/// The polls of one ProviderConfig lie this far apart, where they are grouped.
const GROUPED_SPACING: Duration = Duration::from_millis(25);

#[derive(Clone, Copy)]
pub struct Schedule {
    pub poll: Duration,
    /// How long polls may go without a plan.
    pub sync: Duration,
    pub max_plugins: usize,
}

impl Schedule {
    fn interval(&self, resource: &Resource) -> Duration {
        resource.poll_interval().unwrap_or(self.poll)
    }

    /// How old the last plan may be for a poll to do without one. `None` if the next poll would be too late anyway.
    pub fn plan_age(&self, resource: &Resource) -> Option<Duration> {
        self.sync.checked_sub(self.interval(resource).mul_f64(1.0 + TOO_SOON))
    }

    pub fn after(&self, index: &Index, key: &Key, resource: &Resource, next: Next) -> Then {
        let config = resource.config_ref();
        match next {
            Next::Poll => {
                let (interval, mut window) = (self.interval(resource), self.interval(resource));
                if index.served_configs() > self.max_plugins {
                    window =
                        window.min(GROUPED_SPACING.mul_f64(index.cache().users_of(&config) as f64));
                }
                let moment = interval.mul_f64(fraction(&config)) + window.mul_f64(fraction(key));
                // Polls of one whole second share the cost of waking both processes.
                let moment = Duration::from_secs(moment.as_secs());
                Then::After(
                    until(moment, interval, UNIX_EPOCH.elapsed().unwrap_or_default()),
                    Lane::Poll,
                )
            }
            Next::After(delay) => Then::After(delay, Lane::Change),
            Next::Deferred => Then::Park,
            Next::Never => Then::Rest,
            Next::Retry => {
                let config = index.configs().get(&config);
                let given = |field: &str| {
                    let limiter = &config.as_ref()?.spec()["reconciliationPolicy"]["exponentialFailureRateLimiter"];
                    let delay: SignedDuration = limiter[field].as_str()?.parse().ok()?;
                    Some(delay.unsigned_abs().clamp(BASE_DELAY, Resource::LONGEST_INTERVAL))
                };
                Then::BackOff {
                    base: given("baseDelay").unwrap_or(BASE_DELAY),
                    max: given("maxDelay").unwrap_or(MAX_DELAY),
                }
            }
        }
    }
}

/// Returns a number from 0 to 1, which is the same after a restart.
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
