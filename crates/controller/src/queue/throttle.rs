//! Spaces out the passes of one group while its cloud throttles them.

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

#[derive(Default)]
pub struct Throttle {
    spacing: Duration,
    slowed: Option<Instant>,
    /// No pass starts before this time.
    pub opens: Option<Instant>,
}

impl Throttle {
    pub fn is_on(&self) -> bool {
        self.spacing >= MIN_SPACING && self.slowed.is_some_and(|slowed| slowed.elapsed() < MEMORY)
    }

    pub fn spend(&mut self, now: Instant) {
        if !self.is_on() {
            self.spacing = Duration::ZERO;
        }
        self.opens = Some(self.opens.unwrap_or(now).max(now) + self.spacing);
    }

    pub fn learn(&mut self, pressure: Pressure, began: Instant, now: Instant) {
        match pressure {
            // A pass from before the last slowdown says nothing about the present rate.
            _ if Some(began) <= self.slowed => {}
            Pressure::Unknown => {}
            Pressure::Answered => self.spacing = self.spacing.mul_f64(RECOVERY),
            Pressure::Throttled => {
                self.spacing = (self.spacing * 2).clamp(FIRST_SPACING, MAX_SPACING);
                self.slowed = Some(now);
                self.spend(now);
            }
        }
    }
}
