//! The work of one group: what waits, and what runs.

use std::collections::{BTreeMap, HashMap};

use jetbridge_plugin::STALLED;
use tokio::time::Instant;

use super::throttle::Throttle;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lane {
    Change,
    /// The retries of changes that failed.
    Retry,
    Poll,
}

/// When a key is to have its pass.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Due {
    /// When its group has room for an apply.
    Parked,
    Now(Lane),
    /// The first poll after a start or a handover. It is due in one interval, and is brought
    /// forward while nothing else is.
    FirstLook,
}

impl Due {
    pub fn lane(self) -> Lane {
        match self {
            Self::Parked => Lane::Change,
            Self::Now(lane) => lane,
            Self::FirstLook => Lane::Poll,
        }
    }
}

/// When a key falls due, and a number that keeps keys of one moment in their order.
pub type Position = (Instant, u64);

pub struct Group<K> {
    pub waiting: BTreeMap<Due, BTreeMap<Position, K>>,
    pub running: HashMap<K, Running>,
    pub throttle: Throttle,
    pub last_change_ended: Option<Instant>,
    /// Which of the retries and the polls went last.
    pub went_last: Lane,
}

pub struct Running {
    pub lane: Lane,
    pub phase: Phase,
    pub began: Instant,
    /// The key was woken during its pass.
    pub is_due_again: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub enum Phase {
    /// The pass waits for the pool, and the rest of its lane waits behind it.
    Blocked,
    Reading,
    Applying,
    /// The apply has given up its place in the lane.
    SlowApply,
}

impl<K> Group<K> {
    pub fn new() -> Self {
        let (waiting, running, throttle) = Default::default();
        Self { waiting, running, throttle, last_change_ended: None, went_last: Lane::Poll }
    }

    pub fn count(&self, counts: impl Fn(&Running) -> bool) -> usize {
        self.running.values().filter(|pass| counts(pass)).count()
    }

    pub fn applying(&self) -> usize {
        self.count(|pass| pass.phase >= Phase::Applying)
    }

    pub fn fresh_reads(&self, now: Instant) -> usize {
        self.count(|pass| pass.phase == Phase::Reading && now < pass.began + STALLED)
    }

    pub fn is_blocked(&self, lane: Lane) -> bool {
        self.count(|pass| pass.lane == lane && pass.phase == Phase::Blocked) > 0
    }

    /// When time alone may let a pass start: a key falls due, a read stalls, or the throttle opens.
    pub fn alarms(&self) -> impl Iterator<Item = Instant> {
        let heads = self.waiting.values().filter_map(|keys| Some(keys.first_key_value()?.0.0));
        let stalls = self.running.values().map(|pass| pass.began + STALLED);
        heads.chain(stalls).chain(self.throttle.opens)
    }

    /// The first position of these keys, if their lane has room for another pass.
    pub fn head(&self, due: Due, limit: usize) -> Option<Position> {
        let (first, lane) = (*self.waiting.get(&due)?.first_key_value()?.0, due.lane());
        let used = self.count(|pass| pass.lane == lane && pass.phase != Phase::SlowApply);
        (used < limit && !self.is_blocked(lane)).then_some(first)
    }

    /// What to serve now, and where that stands against other groups. Changes go first. Retries
    /// and polls take turns, at the position of whichever has waited longer.
    pub fn next(&self, limit: usize, now: Instant) -> Option<(Position, Due)> {
        let ready = |due| Some((self.head(due, limit).filter(|(time, _)| *time <= now)?, due));
        let poll = [Due::Now(Lane::Poll), Due::FirstLook].into_iter().filter_map(ready).min();
        match (ready(Due::Now(Lane::Change)), ready(Due::Now(Lane::Retry)), poll) {
            (None, Some(retry), Some(poll)) => {
                let (_, due) = if self.went_last == Lane::Poll { retry } else { poll };
                Some((retry.0.min(poll.0), due))
            }
            (change, retry, poll) => change.or(retry).or(poll),
        }
    }

    pub fn is_idle(&self) -> bool {
        self.running.is_empty()
            && self.waiting.values().all(BTreeMap::is_empty)
            && !self.throttle.is_on()
    }
}
