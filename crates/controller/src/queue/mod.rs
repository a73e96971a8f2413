//! One work queue for all kinds.
//!
//! Changes go before polls, one key never has two passes at once, and limits hold for each group
//! (a ProviderConfig). An apply that proves slow gives up its place, so slow applies starve no reads.

mod group;
mod pace;
mod seats;
#[cfg(test)]
mod tests;

use std::{
    collections::{BTreeSet, HashMap},
    hash::Hash,
    sync::Mutex,
    time::Duration,
};

use jetbridge_plugin::locked;
use tokio::{
    sync::Notify,
    time::{Instant, timeout_at},
};

pub use self::pace::Pressure;
use self::{
    group::{Group, Running, STALLED, Stage},
    pace::Pace,
};

/// Passes may run this far ahead of their rate, as in Crossplane's own limiter.
const BURST: Duration = Duration::from_secs(10);
/// Closer only where the survey would otherwise outlast the poll interval.
const SURVEY_SPACING: Duration = Duration::from_millis(50);
const SURVEY_BURST: Duration = Duration::from_millis(500);
/// An apply that lasts this long gives up its place even under load.
const SURELY_SLOW: Duration = Duration::from_secs(3);
/// Seats and reading places come free with time, too.
const RECHECK: Duration = Duration::from_secs(1);

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    /// Passes that may start in a second, and that may run at once apart from those that apply.
    pub reads: usize,
    /// For each of changes, retries and polls.
    pub reads_per_group: usize,
    pub applies_per_group: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    Change,
    /// Of a change that failed. It overtakes the polls of its own group only.
    Retry,
    Poll,
    /// The first look at a settled resource, after a start or a handover. These are paced.
    Survey,
}

impl Priority {
    pub fn is_poll(self) -> bool {
        self >= Self::Poll
    }

    /// What it counts as against other groups.
    fn rank(self) -> Self {
        if self == Self::Retry { Self::Poll } else { self }
    }
}

/// What follows a pass.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Then {
    After(Duration, Priority),
    /// Doubles from `base` up to `max` while the failures last.
    BackOff {
        base: Duration,
        max: Duration,
    },
    WhenAdmitted,
    Rest,
}

pub struct Taken<K, G> {
    pub key: K,
    pub group: G,
    pub priority: Priority,
    pub waited: Duration,
}

/// Of one group.
#[derive(Default)]
pub struct Load {
    pub passes: usize,
    /// Slow applies, and other passes that have stalled.
    pub slow_passes: usize,
}

pub struct Totals {
    pub waiting: usize,
    pub applying: usize,
    /// Groups.
    pub throttled: usize,
}

pub struct Queue<K, G> {
    inner: Mutex<Inner<K, G>>,
    changed: Notify,
}

struct Inner<K, G> {
    limits: Limits,
    seats: usize,
    poll: Duration,
    entries: HashMap<K, Entry<G>>,
    groups: HashMap<G, Group<K>>,
    timers: BTreeSet<(Instant, K)>,
    turn: u64,
    pace: Pace,
    survey_pace: Pace,
    /// How many keys the present survey has had.
    survey_size: u32,
}

struct Entry<G> {
    group: G,
    state: State,
    failures: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Resting,
    Timed(Instant, Priority),
    Ready(Priority, u64),
    Parked,
    Running { turn: u64, again: bool },
}

impl<K: Clone + Ord + Hash, G: Clone + Eq + Hash> Queue<K, G> {
    /// At most `seats` groups run at once, and a survey takes at most `poll`.
    pub fn new(limits: Limits, seats: usize, poll: Duration) -> Self {
        let inner = Inner {
            limits,
            seats,
            poll,
            entries: HashMap::new(),
            groups: HashMap::new(),
            timers: BTreeSet::new(),
            turn: 0,
            pace: Pace::default(),
            survey_pace: Pace::default(),
            survey_size: 0,
        };
        Self { inner: Mutex::new(inner), changed: Notify::new() }
    }

    fn with<T>(&self, change: impl FnOnce(&mut Inner<K, G>) -> T) -> T {
        let result = change(&mut locked(&self.inner));
        self.changed.notify_one();
        result
    }

    /// Asks for a pass. If one is running, another follows it only with `even_if_running`.
    pub fn wake(&self, key: &K, group: &G, priority: Priority, even_if_running: bool) {
        self.with(|inner| {
            let entry = inner.entries.entry(key.clone()).or_insert_with(|| Entry {
                group: group.clone(),
                state: State::Resting,
                failures: 0,
            });
            let priority = match &mut entry.state {
                State::Running { again, .. } => return *again |= even_if_running,
                State::Ready(queued, _) if *queued <= priority && entry.group == *group => return,
                State::Timed(_, put_off) if !put_off.is_poll() => priority.min(*put_off),
                State::Parked => Priority::Change,
                _ => priority,
            };
            inner.make_ready(key, Some(group), priority, Instant::now());
        });
    }

    pub async fn next(&self) -> Taken<K, G> {
        loop {
            let taken = locked(&self.inner).take(Instant::now());
            match taken {
                Ok(taken) => return taken,
                Err(Some(again)) => drop(timeout_at(again, self.changed.notified()).await),
                Err(None) => self.changed.notified().await,
            }
        }
    }

    /// Lets a running pass apply, if its group has room.
    pub fn admit(&self, key: &K) -> bool {
        self.with(|inner| inner.advance(key, Stage::Applying).is_some())
    }

    /// Lets another pass take the place of one whose apply has lasted this long. If other changes of
    /// its group have ended meanwhile, the cause is more likely load, to which more would only add.
    pub fn note_lasting(&self, key: &K, lasted: Duration) {
        self.with(|inner| {
            let group = inner.entries.get(key).and_then(|entry| inner.groups.get(&entry.group));
            let others_end = group
                .and_then(|group| group.last_change_ended)
                .is_some_and(|ended| ended.elapsed() < lasted);
            if lasted >= SURELY_SLOW || !others_end {
                inner.advance(key, Stage::SlowApply);
            }
        });
    }

    pub fn finish(&self, key: &K, then: Then, pressure: Pressure) {
        self.with(|inner| inner.finish(key, then, pressure));
    }

    /// Drops all of a group's keys but those that are running.
    pub fn clear(&self, group: &G) {
        self.with(|inner| {
            let waits = |entry: &Entry<G>| {
                entry.group == *group && !matches!(entry.state, State::Running { .. })
            };
            let keys: Vec<K> = inner
                .entries
                .iter()
                .filter(|(_, entry)| waits(entry))
                .map(|(key, _)| key.clone())
                .collect();
            for key in keys {
                inner.unqueue(&key);
                inner.entries.remove(&key);
            }
            inner.groups.retain(|name, cleared| name != group || cleared.has_work());
        });
    }

    pub fn load(&self, group: &G) -> Load {
        let load = |group: &Group<K>| Load {
            passes: group.running.len(),
            slow_passes: group
                .count(|pass| pass.stage == Stage::SlowApply || pass.began.elapsed() > STALLED),
        };
        locked(&self.inner).groups.get(group).map(load).unwrap_or_default()
    }

    pub fn totals(&self) -> Totals {
        let inner = locked(&self.inner);
        let sum = |of: fn(&Group<K>) -> usize| inner.groups.values().map(of).sum();
        Totals {
            waiting: sum(|group| group.ready.len() + group.parked.len()),
            applying: sum(Group::applying),
            throttled: sum(|group| group.throttle.is_on().into()),
        }
    }
}

impl<K: Clone + Ord + Hash, G: Clone + Eq + Hash> Inner<K, G> {
    fn unqueue(&mut self, key: &K) {
        let Some(entry) = self.entries.get(key) else { return };
        match (entry.state, self.groups.get_mut(&entry.group)) {
            (State::Timed(due, _), _) => drop(self.timers.remove(&(due, key.clone()))),
            (State::Ready(priority, turn), Some(group)) => {
                drop(group.ready.remove(&(priority, turn)))
            }
            (State::Parked, Some(group)) => group.parked.retain(|parked| parked != key),
            _ => {}
        }
    }

    fn make_ready(&mut self, key: &K, new_group: Option<&G>, priority: Priority, due: Instant) {
        self.unqueue(key);
        let Some(entry) = self.entries.get_mut(key) else { return };
        if let Some(group) = new_group {
            entry.group = group.clone();
        }
        self.turn += 1;
        self.survey_size = self.survey_size.saturating_add((priority == Priority::Survey).into());
        entry.state = State::Ready(priority, self.turn);
        let group = self.groups.entry(entry.group.clone()).or_default();
        group.ready.insert((priority, self.turn), (key.clone(), due));
    }

    /// `Err` says when to look again, if nothing else happens first.
    fn take(&mut self, now: Instant) -> Result<Taken<K, G>, Option<Instant>> {
        while self.timers.first().is_some_and(|(due, _)| *due <= now)
            && let Some((due, key)) = self.timers.pop_first()
        {
            if let Some(State::Timed(_, priority)) = self.entries.get(&key).map(|entry| entry.state)
            {
                self.make_ready(&key, None, priority, due);
            }
        }
        let (group, place) = self.choose(now).map_err(|again| {
            again.into_iter().chain(self.timers.first().map(|(due, _)| *due)).min()
        })?;
        self.start(group, place, now).ok_or(Some(now))
    }

    fn choose(&mut self, now: Instant) -> Result<(G, (Priority, u64)), Option<Instant>> {
        if let Some(until) = self.pace.closed_until(now, BURST) {
            return Err(Some(until));
        }
        let leaver = seats::arrange(&mut self.groups, self.seats, now);
        let reading: usize = self.groups.values().map(Group::reading).sum();
        let stalled: usize = self.groups.values().map(|group| group.stalled_reads(now)).sum();
        let survey_closed = self.survey_pace.closed_until(now, SURVEY_BURST);
        let (mut open, mut again) = (Vec::new(), Vec::new());
        for (name, group) in self.groups.iter().filter(|(_, group)| !group.ready.is_empty()) {
            let own = group.reading();
            // Another group's stalled reads cost this one no place.
            let taken = reading - stalled + group.stalled_reads(now);
            if group.seated.is_none() || leaver.as_ref() == Some(name) {
                again.push(now + RECHECK);
            } else if let Some(until) = group.throttle.closed_until(now) {
                again.push(until);
            // A group never takes more than it leaves free, but may always have one.
            } else if own > 0 && own + taken >= self.limits.reads {
                again.push(now + RECHECK);
            } else {
                // Under overload, the polls of those that had a first look would leave none for the rest.
                let survey =
                    group.first(Priority::Survey).and_then(|place| group.ready.get(&place));
                let is_late =
                    survey.is_some_and(|(_, due)| now.saturating_duration_since(*due) > self.poll);
                let Some(place) = group.next(is_late, self.limits.reads_per_group) else {
                    continue;
                };
                match (place, survey_closed) {
                    ((Priority::Survey, turn), _) if is_late => {
                        open.push(((Priority::Poll, own, turn), place, name))
                    }
                    ((Priority::Survey, _), Some(until)) => again.push(until),
                    ((Priority::Retry, turn), _) => {
                        // It stands in line where the poll that it overtakes stood.
                        let turn =
                            group.first(Priority::Poll).map_or(turn, |poll| poll.1.min(turn));
                        open.push(((Priority::Poll, own, turn), place, name));
                    }
                    ((priority, turn), _) => open.push(((priority, own, turn), place, name)),
                }
            }
        }
        // At equal priority the least busy group goes first, so that a slow account slows only itself.
        let best = open.into_iter().min_by_key(|(standing, ..)| *standing);
        best.map(|(_, place, name)| (name.clone(), place)).ok_or_else(|| again.into_iter().min())
    }

    fn start(
        &mut self,
        name: G,
        (priority, turn): (Priority, u64),
        now: Instant,
    ) -> Option<Taken<K, G>> {
        let group = self.groups.get_mut(&name)?;
        let (key, due) = group.ready.remove(&(priority, turn))?;
        self.entries.get_mut(&key)?.state = State::Running { turn, again: false };
        group.running.insert(turn, Running { priority, stage: Stage::Reading, began: now });
        if priority != Priority::Change {
            group.retry_went_last = priority == Priority::Retry;
        }
        group.throttle.spend(now);
        group.last_start = Some(now);
        self.pace.spend(now, Duration::from_secs(1).div_f64(self.limits.reads.max(1) as f64));
        if priority == Priority::Survey {
            self.survey_pace.spend(now, SURVEY_SPACING.min(self.poll / self.survey_size.max(1)));
            if self.groups.values().all(|group| group.first(Priority::Survey).is_none()) {
                self.survey_size = 0;
            }
        }
        Some(Taken { key, group: name, priority, waited: now.saturating_duration_since(due) })
    }

    /// `None` if the pass may not apply.
    fn advance(&mut self, key: &K, stage: Stage) -> Option<()> {
        let Entry { group, state: State::Running { turn, .. }, .. } = self.entries.get(key)? else {
            return None;
        };
        let group = self.groups.get_mut(group)?;
        let has_room = group.applying() < self.limits.applies_per_group;
        let pass =
            group.running.get_mut(turn).filter(|pass| has_room || pass.stage != Stage::Reading)?;
        if pass.stage < stage {
            pass.stage = stage;
        }
        Some(())
    }

    fn finish(&mut self, key: &K, then: Then, pressure: Pressure) {
        let Some(entry) = self.entries.get_mut(key) else { return };
        let (State::Running { turn, again }, Some(group)) =
            (entry.state, self.groups.get_mut(&entry.group))
        else {
            return;
        };
        let now = Instant::now();
        let Some(pass) = group.running.remove(&turn) else { return };
        if pass.priority == Priority::Change {
            group.last_change_ended = Some(now);
        }
        group.throttle.learn(pressure, pass.began, now);
        let failures = std::mem::take(&mut entry.failures);
        let (delay, priority) = match then {
            _ if again => (Some(Duration::ZERO), Priority::Change),
            Then::After(delay, priority) => (Some(delay), priority),
            Then::BackOff { base, max } => {
                entry.failures = failures.saturating_add(1);
                let priority =
                    if pass.priority.is_poll() { Priority::Poll } else { Priority::Retry };
                (Some(base.saturating_mul(1 << failures.min(20)).min(max)), priority)
            }
            Then::WhenAdmitted | Then::Rest => (None, Priority::Change),
        };
        if let Some(due) = delay.and_then(|delay| now.checked_add(delay)) {
            entry.state = State::Timed(due, priority);
            self.timers.insert((due, key.clone()));
        } else if then == Then::WhenAdmitted {
            (entry.state, entry.failures) = (State::Parked, failures);
            group.parked.push_back(key.clone());
        } else {
            self.entries.remove(key);
        }
        if let Some(parked) = group
            .parked
            .front()
            .filter(|_| group.applying() < self.limits.applies_per_group)
            .cloned()
        {
            self.make_ready(&parked, None, Priority::Change, now);
        }
    }
}
