//! The work of one group: what waits, and what runs.

use std::{
    collections::{BTreeMap, HashMap, VecDeque},
    time::Duration,
};

use tokio::time::Instant;

use super::{Priority, pace::Throttle};

/// A pass this old will not be done soon.
pub const STALLED: Duration = Duration::from_secs(10);

pub struct Group<K> {
    /// By priority and turn, each with the time at which it fell due.
    pub ready: BTreeMap<(Priority, u64), (K, Instant)>,
    /// Waiting for room to apply.
    pub parked: VecDeque<K>,
    /// By turn.
    pub running: HashMap<u64, Running>,
    pub throttle: Throttle,
    /// Since when it has had a seat.
    pub seated: Option<Instant>,
    /// When it last had to give up its seat with changes waiting.
    pub unseated: Option<Instant>,
    pub last_start: Option<Instant>,
    pub last_change_ended: Option<Instant>,
    /// Rather than a poll.
    pub retry_went_last: bool,
}

pub struct Running {
    pub priority: Priority,
    pub stage: Stage,
    pub began: Instant,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Stage {
    Reading,
    Applying,
    SlowApply,
}

impl<K> Default for Group<K> {
    fn default() -> Self {
        Self {
            ready: BTreeMap::new(),
            parked: VecDeque::new(),
            running: HashMap::new(),
            throttle: Throttle::default(),
            seated: None,
            unseated: None,
            last_start: None,
            last_change_ended: None,
            retry_went_last: false,
        }
    }
}

impl<K> Group<K> {
    pub fn count(&self, counts: impl Fn(&Running) -> bool) -> usize {
        self.running.values().filter(|pass| counts(pass)).count()
    }

    pub fn reading(&self) -> usize {
        self.count(|pass| pass.stage == Stage::Reading)
    }

    pub fn stalled_reads(&self, now: Instant) -> usize {
        self.count(|pass| pass.stage == Stage::Reading && now - pass.began > STALLED)
    }

    pub fn applying(&self) -> usize {
        self.count(|pass| pass.stage >= Stage::Applying)
    }

    pub fn first(&self, priority: Priority) -> Option<(Priority, u64)> {
        self.ready.range((priority, 0)..=(priority, u64::MAX)).next().map(|(place, _)| *place)
    }

    pub fn most_urgent(&self) -> Option<Priority> {
        self.ready.first_key_value().map(|((priority, _), _)| priority.rank())
    }

    /// Retries and polls alternate, so that a backlog of either starves neither.
    pub fn next(&self, survey_is_late: bool, limit: usize) -> Option<(Priority, u64)> {
        use Priority::{Change, Poll, Retry, Survey};
        let order = match (self.retry_went_last, survey_is_late) {
            (false, false) => [Change, Retry, Poll, Survey],
            (false, true) => [Change, Retry, Survey, Poll],
            (true, false) => [Change, Poll, Retry, Survey],
            (true, true) => [Change, Survey, Poll, Retry],
        };
        let mut waiting = order.into_iter().filter_map(|priority| self.first(priority));
        waiting.find(|(priority, _)| self.has_room(*priority, limit))
    }

    /// Changes, retries and polls have `limit` places each, so that none waits for another.
    fn has_room(&self, priority: Priority, limit: usize) -> bool {
        let sort = |priority: Priority| priority.min(Priority::Poll);
        self.count(|pass| sort(pass.priority) == sort(priority) && pass.stage != Stage::SlowApply)
            < limit
    }

    pub fn has_work(&self) -> bool {
        self.ready.len() + self.parked.len() + self.running.len() > 0
    }
}
