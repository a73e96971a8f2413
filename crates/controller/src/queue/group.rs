//! The work of one group: what waits in each lane, and what runs.

use std::{
    collections::{BTreeMap, HashMap},
    time::Duration,
};

use jetbridge_plugin::STALLED;
use tokio::time::Instant;

use super::pace::Throttle;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lane {
    Change,
    /// The retries of changes that failed.
    Retry,
    Poll,
}

/// When a key falls due, and a number that keeps keys of one moment in their order.
pub type Position = (Instant, u64);

pub struct Group<K> {
    /// By lane. The lane `None` holds the keys that wait for room to apply.
    pub waiting: BTreeMap<Option<Lane>, BTreeMap<Position, K>>,
    pub running: HashMap<K, Running>,
    pub throttle: Throttle,
    pub last_change_ended: Option<Instant>,
    /// Which of the retries and the polls goes next.
    pub in_turn: Lane,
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
        Self { waiting, running, throttle, last_change_ended: None, in_turn: Lane::Retry }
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

    /// When time alone next lets a pass start: a key falls due, the throttle opens, or a read stalls.
    pub fn next_change(&self, limit: usize, now: Instant) -> Option<Instant> {
        let heads = [Lane::Change, Lane::Retry, Lane::Poll].map(|lane| self.head(lane, limit));
        let stalls = self.running.values().map(|pass| pass.began + STALLED);
        let times = heads.into_iter().flatten().map(|(due, _)| due).chain(stalls);
        times.chain(self.throttle.closed_until(now)).filter(|time| *time > now).min()
    }

    /// The first position of a lane that has room for another pass.
    fn head(&self, lane: Lane, limit: usize) -> Option<Position> {
        let first = *self.waiting.get(&Some(lane))?.first_key_value()?.0;
        let is_open = self.count(|pass| pass.lane == lane && pass.phase == Phase::Blocked) == 0
            && self.count(|pass| pass.lane == lane && pass.phase != Phase::SlowApply) < limit;
        is_open.then_some(first)
    }

    /// The lane to serve now, and where that stands against other groups. Changes go first. Retries
    /// and polls take turns, at the position of whichever has waited longer.
    pub fn next(&self, limit: usize, now: Instant) -> Option<(Lane, Position)> {
        if self.throttle.closed_until(now).is_some() {
            return None;
        }
        let due = |lane| self.head(lane, limit).filter(|(due, _)| *due <= now);
        match (due(Lane::Change), due(Lane::Retry), due(Lane::Poll)) {
            (Some(change), ..) => Some((Lane::Change, change)),
            (None, Some(retry), Some(poll)) => Some((self.in_turn, retry.min(poll))),
            (None, Some(retry), None) => Some((Lane::Retry, retry)),
            (None, None, poll) => Some((Lane::Poll, poll?)),
        }
    }

    /// Whether a change has ended within this time.
    pub fn is_moving(&self, within: Duration) -> bool {
        self.last_change_ended.is_some_and(|ended| ended.elapsed() < within)
    }

    pub fn is_idle(&self) -> bool {
        self.running.is_empty()
            && self.waiting.values().all(BTreeMap::is_empty)
            && !self.throttle.is_on()
    }
}
