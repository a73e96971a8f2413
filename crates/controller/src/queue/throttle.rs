//! Limits on how fast passes start.

use std::time::Duration;

use jetbridge_session::Pressure;
use tokio::time::Instant;

const FIRST_SPACING: Duration = Duration::from_millis(250);
const MAX_SPACING: Duration = Duration::from_secs(10);
/// Below this, the spacing is dropped.
const MIN_SPACING: Duration = Duration::from_millis(20);
const RECOVERY: f64 = 0.9;
/// A group with few passes would otherwise take hours to recover.
const MEMORY: Duration = Duration::from_secs(300);

/// A token bucket, kept as the time until which all tokens are spent.
#[derive(Default)]
pub struct Pace(Option<Instant>);

impl Pace {
    /// When the next start is allowed, if not now. Starts may run ahead of their rate by `burst`.
    pub fn closed_until(&self, now: Instant, burst: Duration) -> Option<Instant> {
        self.0.filter(|spent| *spent > now + burst).map(|spent| spent - burst)
    }

    pub fn spend(&mut self, now: Instant, spacing: Duration) {
        self.0 = Some(self.0.map_or(now, |spent| spent.max(now)) + spacing);
    }
}

/// Spaces out the passes of one group while its cloud throttles them.
#[derive(Default)]
pub struct Throttle {
    spacing: Duration,
    slowed: Option<Instant>,
    pace: Pace,
}

impl Throttle {
    pub fn is_on(&self) -> bool {
        !self.spacing.is_zero() && self.slowed.is_some_and(|slowed| slowed.elapsed() < MEMORY)
    }

    pub fn closed_until(&self, now: Instant) -> Option<Instant> {
        self.pace.closed_until(now, Duration::ZERO)
    }

    pub fn spend(&mut self, now: Instant) {
        if !self.is_on() {
            self.spacing = Duration::ZERO;
        }
        self.pace.spend(now, self.spacing);
    }

    pub fn learn(&mut self, pressure: Pressure, began: Instant, now: Instant) {
        // A pass from before the last slowdown says nothing about the present rate.
        if self.slowed.is_some_and(|slowed| began <= slowed) {
            return;
        }
        match pressure {
            Pressure::Unknown => {}
            Pressure::Answered if self.spacing < MIN_SPACING => self.spacing = Duration::ZERO,
            Pressure::Answered => self.spacing = self.spacing.mul_f64(RECOVERY),
            Pressure::Throttled => {
                self.spacing = (self.spacing * 2).clamp(FIRST_SPACING, MAX_SPACING);
                self.slowed = Some(now);
                self.spend(now);
            }
        }
    }
}
