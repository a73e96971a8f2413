//! One work queue for all kinds.
//!
//! Changes go before polls, one key never has two passes at once, and limits hold for each group
//! (a ProviderConfig). A pass that applies gives up its reading slot, so slow applies starve no reads.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, VecDeque},
    hash::Hash,
    sync::Mutex,
    time::Duration,
};

use tokio::{
    sync::Notify,
    time::{Instant, timeout_at},
};

use crate::locked;

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    /// Passes at once, apart from those that apply.
    pub reads: usize,
    pub reads_per_group: usize,
    pub applies_per_group: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    Change,
    Poll,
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

pub struct Queue<K, G> {
    inner: Mutex<Inner<K, G>>,
    changed: Notify,
}

struct Inner<K, G> {
    limits: Limits,
    entries: HashMap<K, Entry<G>>,
    groups: HashMap<G, Group<K>>,
    timers: BTreeSet<(Instant, K)>,
    reading: usize,
    turn: u64,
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
    Running { applying: bool, again: bool },
}

struct Group<K> {
    ready: BTreeMap<(Priority, u64), K>,
    parked: VecDeque<K>,
    reading: usize,
    applying: usize,
}

impl<K: Clone + Ord + Hash, G: Clone + Eq + Hash> Queue<K, G> {
    pub fn new(limits: Limits) -> Self {
        let inner = Inner {
            limits,
            entries: HashMap::new(),
            groups: HashMap::new(),
            timers: BTreeSet::new(),
            reading: 0,
            turn: 0,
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
            match &mut entry.state {
                State::Running { again, .. } => *again |= even_if_running,
                State::Ready(queued, _) if *queued <= priority && entry.group == *group => {}
                _ => inner.make_ready(key, Some(group), priority),
            }
        });
    }

    pub async fn next(&self) -> K {
        loop {
            let (taken, due) = {
                let mut inner = locked(&self.inner);
                (inner.take(), inner.timers.first().map(|(due, _)| *due))
            };
            match (taken, due) {
                (Some(key), _) => return key,
                (None, Some(due)) => drop(timeout_at(due, self.changed.notified()).await),
                (None, None) => self.changed.notified().await,
            }
        }
    }

    /// Trades a running pass's reading slot for an applying one, if its group has room.
    pub fn admit(&self, key: &K) -> bool {
        self.with(|inner| {
            let Some(Entry { group, state: State::Running { applying, .. }, .. }) =
                inner.entries.get_mut(key)
            else {
                return false;
            };
            let Some(group) = inner.groups.get_mut(group) else { return false };
            if !*applying && group.applying < inner.limits.applies_per_group {
                (*applying, group.applying, group.reading, inner.reading) =
                    (true, group.applying + 1, group.reading - 1, inner.reading - 1);
            }
            *applying
        })
    }

    pub fn finish(&self, key: &K, then: Then) {
        self.with(|inner| inner.finish(key, then));
    }

    /// How many keys are due.
    pub fn depth(&self) -> usize {
        locked(&self.inner)
            .groups
            .values()
            .map(|group| group.ready.len() + group.parked.len())
            .sum()
    }
}

impl<K: Clone + Ord + Hash, G: Clone + Eq + Hash> Inner<K, G> {
    fn make_ready(&mut self, key: &K, new_group: Option<&G>, priority: Priority) {
        let Some(entry) = self.entries.get_mut(key) else { return };
        match (entry.state, self.groups.get_mut(&entry.group)) {
            (State::Timed(due, _), _) => drop(self.timers.remove(&(due, key.clone()))),
            (State::Ready(priority, turn), Some(group)) => {
                drop(group.ready.remove(&(priority, turn)))
            }
            (State::Parked, Some(group)) => group.parked.retain(|parked| parked != key),
            _ => {}
        }
        if let Some(group) = new_group {
            entry.group = group.clone();
        }
        self.turn += 1;
        entry.state = State::Ready(priority, self.turn);
        let empty =
            || Group { ready: BTreeMap::new(), parked: VecDeque::new(), reading: 0, applying: 0 };
        self.groups
            .entry(entry.group.clone())
            .or_insert_with(empty)
            .ready
            .insert((priority, self.turn), key.clone());
    }

    fn take(&mut self) -> Option<K> {
        let now = Instant::now();
        while self.timers.first().is_some_and(|(due, _)| *due <= now) {
            let (_, key) = self.timers.pop_first()?;
            if let Some(State::Timed(_, priority)) = self.entries.get(&key).map(|entry| entry.state)
            {
                self.make_ready(&key, None, priority);
            }
        }
        if self.reading >= self.limits.reads {
            return None;
        }
        // At equal priority the least busy group goes first, so that a slow account slows only itself.
        let open =
            self.groups.values_mut().filter(|group| group.reading < self.limits.reads_per_group);
        let waiting = open.filter_map(|group| Some((*group.ready.first_key_value()?.0, group)));
        let (_, group) =
            waiting.min_by_key(|((priority, turn), group)| (*priority, group.reading, *turn))?;
        let (_, key) = group.ready.pop_first()?;
        (group.reading, self.reading) = (group.reading + 1, self.reading + 1);
        self.entries.get_mut(&key)?.state = State::Running { applying: false, again: false };
        Some(key)
    }

    fn finish(&mut self, key: &K, then: Then) {
        let Some(entry) = self.entries.get_mut(key) else { return };
        let (State::Running { applying, again }, Some(group)) =
            (entry.state, self.groups.get_mut(&entry.group))
        else {
            return;
        };
        if applying {
            group.applying -= 1;
        } else {
            (group.reading, self.reading) = (group.reading - 1, self.reading - 1);
        }
        let failures = std::mem::take(&mut entry.failures);
        let (delay, priority) = match then {
            _ if again => (Some(Duration::ZERO), Priority::Change),
            Then::After(delay, priority) => (Some(delay), priority),
            Then::BackOff { base, max } => {
                entry.failures = failures.saturating_add(1);
                (Some(base.saturating_mul(1 << failures.min(20)).min(max)), Priority::Poll)
            }
            Then::WhenAdmitted | Then::Rest => (None, Priority::Change),
        };
        let group_key = entry.group.clone();
        if let Some(due) = delay.and_then(|delay| Instant::now().checked_add(delay)) {
            entry.state = State::Timed(due, priority);
            self.timers.insert((due, key.clone()));
        } else if then == Then::WhenAdmitted {
            (entry.state, entry.failures) = (State::Parked, failures);
            group.parked.push_back(key.clone());
        } else {
            self.entries.remove(key);
        }
        if let Some(parked) =
            group.parked.front().filter(|_| group.applying < self.limits.applies_per_group).cloned()
        {
            self.make_ready(&parked, None, Priority::Change);
        } else if group.reading + group.applying + group.ready.len() + group.parked.len() == 0 {
            self.groups.remove(&group_key);
        }
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;

    fn queue(keys: &[(u32, char, Priority)]) -> Queue<u32, char> {
        let queue = Queue::new(Limits { reads: 4, reads_per_group: 2, applies_per_group: 1 });
        keys.iter().for_each(|(key, group, priority)| queue.wake(key, group, *priority, false));
        queue
    }

    fn due(queue: &Queue<u32, char>) -> Vec<u32> {
        std::iter::from_fn(|| queue.next().now_or_never()).collect()
    }

    #[tokio::test(start_paused = true)]
    async fn changes_go_first_and_a_full_group_holds_up_no_other() {
        use Priority::*;
        let queue = queue(&[
            (1, 'a', Poll),
            (2, 'a', Poll),
            (3, 'a', Change),
            (4, 'b', Poll),
            (3, 'a', Poll),
        ]);
        assert_eq!(due(&queue), [3, 4, 1]);
        queue.finish(&3, Then::Rest);
        assert_eq!(due(&queue), [2]);
    }

    #[tokio::test(start_paused = true)]
    async fn a_key_woken_during_its_pass_runs_again_afterwards() {
        let queue = queue(&[(1, 'a', Priority::Change)]);
        assert_eq!(due(&queue), [1]);
        queue.wake(&1, &'a', Priority::Change, true);
        assert!(due(&queue).is_empty());
        queue.finish(&1, Then::Rest);
        assert_eq!(due(&queue), [1]);
    }

    #[tokio::test(start_paused = true)]
    async fn applies_free_their_reading_slot_and_wait_their_turn() {
        let queue = queue(&[1, 2, 3, 4].map(|key| (key, 'a', Priority::Change)));
        assert_eq!(due(&queue), [1, 2]);
        assert_eq!((queue.admit(&1), queue.admit(&2)), (true, false));
        queue.finish(&2, Then::WhenAdmitted);
        assert_eq!(due(&queue), [3, 4]);
        queue.finish(&3, Then::Rest);
        assert!(due(&queue).is_empty());
        queue.finish(&1, Then::Rest);
        assert_eq!(due(&queue), [2]);
    }

    #[tokio::test(start_paused = true)]
    async fn back_off_doubles_up_to_its_limit() {
        let queue = queue(&[(1, 'a', Priority::Change)]);
        let mut waits = Vec::new();
        for _ in 0..5 {
            let since = Instant::now();
            let key = queue.next().await;
            waits.push(since.elapsed().as_secs());
            queue.finish(
                &key,
                Then::BackOff { base: Duration::from_secs(1), max: Duration::from_secs(5) },
            );
        }
        assert_eq!(waits, [0, 1, 2, 4, 5]);
    }
}
