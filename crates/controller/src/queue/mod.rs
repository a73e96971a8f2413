//! One work queue for all kinds. Each group (a ProviderConfig) has lanes for changes, retries and polls.
//!
//! One key never has two passes at once. The queue knows nothing of plugin processes: a pass that
//! must wait for the pool blocks its own lane, and no other.

mod first_looks;
mod group;
mod pace;
#[cfg(test)]
mod tests;

use std::{collections::HashMap, hash::Hash, time::Duration};

use jetbridge_plugin::STALLED;
use jetbridge_session::Pressure;
use parking_lot::Mutex;
use tokio::{
    sync::Notify,
    time::{Instant, timeout_at},
};

pub use self::group::{Lane, Phase};
use self::{
    first_looks::FirstLooks,
    group::{Group, Position, Running},
    pace::Pace,
};

/// Passes may run this far ahead of their rate, as in Crossplane's own limiter.
const BURST: Duration = Duration::from_secs(10);
/// An apply that lasts this long gives up its place even under load.
pub const SURELY_SLOW: Duration = Duration::from_secs(3);

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    /// Passes that may start in a second, and that may read at once.
    pub reads: usize,
    pub passes_per_lane: usize,
    pub applies_per_group: usize,
}

/// When a key is to have its pass.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Due {
    Now(Lane),
    /// The first poll after a start or a handover. These are paced.
    FirstLook,
}

/// What follows a pass.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Then {
    After(Duration, Lane),
    /// The delay doubles from `base` up to `max` while the failures last.
    BackOff {
        base: Duration,
        max: Duration,
    },
    /// The key waits until its group has room for an apply.
    Park,
    Rest,
}

pub struct Taken<K, G> {
    pub key: K,
    pub group: G,
    pub lane: Lane,
    pub waited: Duration,
}

/// What the queue holds, of one group or of all.
#[derive(Default)]
pub struct Load {
    /// A pass that waits for the pool counts here. It starts afresh, so no handover need wait for it.
    pub due: usize,
    pub running: usize,
    /// Slow applies, and other passes that have stalled.
    pub slow: usize,
    pub applying: usize,
    pub throttled_groups: usize,
}

pub struct Queue<K, G> {
    state: Mutex<State<K, G>>,
    changed: Notify,
}

struct State<K, G> {
    limits: Limits,
    entries: HashMap<K, Entry<G>>,
    groups: HashMap<G, Group<K>>,
    enqueued: u64,
    pace: Pace,
    first_looks: FirstLooks<K, G>,
}

struct Entry<G> {
    group: G,
    /// Where the key waits, unless it runs.
    waits: Option<(Option<Lane>, Position)>,
    failures: u32,
}

impl<K: Clone + Eq + Hash, G: Clone + Eq + Hash> Queue<K, G> {
    pub fn new(limits: Limits, poll: Duration) -> Self {
        let (entries, groups, pace) = Default::default();
        let state = State {
            limits,
            entries,
            groups,
            enqueued: 0,
            pace,
            first_looks: FirstLooks::new(poll),
        };
        Self { state: Mutex::new(state), changed: Notify::new() }
    }

    fn change<T>(&self, change: impl FnOnce(&mut State<K, G>) -> T) -> T {
        let result = change(&mut self.state.lock());
        self.changed.notify_one();
        result
    }

    /// Asks for a pass that begins after this call.
    pub fn wake(&self, key: &K, group: &G, due: Due) {
        self.change(|state| match state.running(key) {
            Some(pass) => pass.is_due_again = true,
            None => state.bring_forward(key, group, due),
        });
    }

    /// Asks for a pass, unless one is running.
    pub fn wake_if_idle(&self, key: &K, group: &G, due: Due) {
        self.change(|state| state.bring_forward(key, group, due));
    }

    pub async fn next(&self) -> Taken<K, G> {
        loop {
            let taken = self.state.lock().take();
            match taken {
                Ok(taken) => return taken,
                Err(Some(again)) => drop(timeout_at(again, self.changed.notified()).await),
                Err(None) => self.changed.notified().await,
            }
        }
    }

    /// Notes that a pass waits for the pool, or reads again.
    pub fn enter(&self, key: &K, phase: Phase) {
        self.change(|state| {
            let pass = state.running(key)?;
            pass.phase = phase;
            pass.began = Instant::now();
            Some(())
        });
    }

    /// Lets a running pass apply, if its group has room.
    pub fn admit(&self, key: &K) -> bool {
        self.change(|state| {
            let limit = state.limits.applies_per_group;
            let has_room = state.group_of(key).is_some_and(|group| group.applying() < limit);
            let Some(pass) = state.running(key) else { return false };
            if has_room && pass.phase == Phase::Reading {
                pass.phase = Phase::Applying;
            }
            pass.phase >= Phase::Applying
        })
    }

    /// Lets another pass take the place of one whose apply has lasted this long. If other changes of
    /// its group have ended meanwhile, the cause is more likely load, to which more would only add.
    pub fn note_lasting(&self, key: &K, lasted: Duration) {
        self.change(|state| {
            if lasted >= SURELY_SLOW || !state.group_of(key)?.is_moving(lasted) {
                state.running(key)?.phase = Phase::SlowApply;
            }
            Some(())
        });
    }

    pub fn finish(&self, key: &K, then: Then, pressure: Pressure) {
        self.change(|state| state.finish(key, then, pressure));
    }

    /// Drops all of a group's keys but those that are running.
    pub fn clear(&self, name: &G) {
        self.change(|State { entries, groups, first_looks, .. }| {
            first_looks.keys.remove(name);
            entries.retain(|_, entry| entry.group != *name || entry.waits.is_none());
            groups.get_mut(name).map(|group| group.waiting.clear())
        });
    }

    /// Sums over the groups that `counts` picks.
    pub fn load(&self, counts: impl Fn(&G) -> bool) -> Load {
        let (state, now, mut load) = (self.state.lock(), Instant::now(), Load::default());
        let first_looks = state.first_looks.keys.iter().filter(|(name, _)| counts(name));
        load.due = first_looks.map(|(_, keys)| keys.len()).sum();
        for (_, group) in state.groups.iter().filter(|(name, _)| counts(name)) {
            let lanes = group.waiting.values();
            load.due += lanes.map(|lane| lane.range(..=(now, u64::MAX)).count()).sum::<usize>();
            let blocked = group.count(|pass| pass.phase == Phase::Blocked);
            let is_stalled =
                |pass: &Running| pass.phase != Phase::Blocked && now - pass.began > STALLED;
            load.due += blocked;
            load.running += group.running.len() - blocked;
            load.slow += group.count(|pass| pass.phase == Phase::SlowApply || is_stalled(pass));
            load.applying += group.applying();
            load.throttled_groups += usize::from(group.throttle.is_on());
        }
        load
    }
}

impl<K: Clone + Eq + Hash, G: Clone + Eq + Hash> State<K, G> {
    fn group_of(&mut self, key: &K) -> Option<&mut Group<K>> {
        self.groups.get_mut(&self.entries.get(key)?.group)
    }

    fn running(&mut self, key: &K) -> Option<&mut Running> {
        self.group_of(key)?.running.get_mut(key)
    }

    /// A key that waits already keeps the more urgent lane and the earlier time.
    fn bring_forward(&mut self, key: &K, group: &G, due: Due) {
        let (mut lane, mut time) = match due {
            _ if self.running(key).is_some() => return,
            Due::FirstLook => return self.first_looks.push(key.clone(), group.clone()),
            Due::Now(lane) => (lane, Instant::now()),
        };
        if let Some((waits_in, (since, _))) = self.entries.get(key).and_then(|entry| entry.waits) {
            lane = lane.min(waits_in.unwrap_or(Lane::Change));
            // A poll that turns into a change joins the changes at their end.
            time = if waits_in == Some(lane) { time.min(since) } else { time };
        }
        self.enqueue(key, group, Some(lane), time);
    }

    fn enqueue(&mut self, key: &K, group: &G, lane: Option<Lane>, due: Instant) {
        let earlier = self.entries.remove(key);
        if let Some(Entry { group, waits: Some((lane, position)), .. }) = &earlier {
            self.groups
                .get_mut(group)
                .and_then(|group| group.waiting.get_mut(lane)?.remove(position));
        }
        self.enqueued += 1;
        let (position, failures) =
            ((due, self.enqueued), earlier.map_or(0, |entry| entry.failures));
        let waiting = &mut self.groups.entry(group.clone()).or_insert_with(Group::new).waiting;
        waiting.entry(lane).or_default().insert(position, key.clone());
        self.entries.insert(
            key.clone(),
            Entry { group: group.clone(), waits: Some((lane, position)), failures },
        );
    }

    /// `Err` says when to look again, if nothing else happens first.
    fn take(&mut self) -> Result<Taken<K, G>, Option<Instant>> {
        while let Some((key, group)) = self.first_looks.pop_due(Instant::now()) {
            self.bring_forward(&key, &group, Due::Now(Lane::Poll));
        }
        let now = Instant::now();
        if let Some(open) = self.pace.closed_until(now, BURST) {
            return Err(Some(open));
        }
        self.groups.retain(|_, group| !group.is_idle());
        let (name, lane) = self.choose(now).ok_or_else(|| {
            let limit = self.limits.passes_per_lane;
            let times = self.groups.values().filter_map(|group| group.next_change(limit, now));
            times.chain(self.first_looks.next_due()).min()
        })?;
        self.start(name, lane).ok_or(Some(now))
    }

    /// The least busy group goes first, so that a slow account slows only itself.
    fn choose(&self, now: Instant) -> Option<(G, Lane)> {
        let fresh: usize = self.groups.values().map(|group| group.fresh_reads(now)).sum();
        let ready = self.groups.iter().filter_map(|(name, group)| {
            let (lane, position) = group.next(self.limits.passes_per_lane, now)?;
            let own = group.count(|pass| pass.phase == Phase::Reading);
            // Another group's stalled reads cost this one no place.
            let free = self.limits.reads.saturating_sub(own + fresh - group.fresh_reads(now));
            (own == 0 || own < free).then_some(((lane != Lane::Change, own, position), name, lane))
        });
        ready.min_by_key(|(rank, ..)| *rank).map(|(_, name, lane)| (name.clone(), lane))
    }

    fn start(&mut self, name: G, lane: Lane) -> Option<Taken<K, G>> {
        let (group, now) = (self.groups.get_mut(&name)?, Instant::now());
        let ((due, _), key) = group.waiting.get_mut(&Some(lane))?.pop_first()?;
        self.entries.get_mut(&key)?.waits = None;
        let pass = Running { lane, phase: Phase::Reading, began: now, is_due_again: false };
        group.running.insert(key.clone(), pass);
        match lane {
            Lane::Change => {}
            Lane::Retry => group.in_turn = Lane::Poll,
            Lane::Poll => group.in_turn = Lane::Retry,
        }
        group.throttle.spend(now);
        self.pace.spend(now, Duration::from_secs(1).div_f64(self.limits.reads.max(1) as f64));
        Some(Taken { key, group: name, lane, waited: now - due })
    }

    fn finish(&mut self, key: &K, then: Then, pressure: Pressure) -> Option<()> {
        let (entry, now) = (self.entries.get_mut(key)?, Instant::now());
        let (name, group) = (entry.group.clone(), self.groups.get_mut(&entry.group)?);
        let pass = group.running.remove(key)?;
        if pass.lane == Lane::Change {
            group.last_change_ended = Some(now);
        }
        group.throttle.learn(pressure, pass.began, now);
        let has_room = group.applying() < self.limits.applies_per_group;
        let failures = std::mem::take(&mut entry.failures);
        match then {
            _ if pass.is_due_again => self.enqueue(key, &name, Some(Lane::Change), now),
            Then::After(delay, lane) => self.enqueue(key, &name, Some(lane), now + delay),
            Then::BackOff { base, max } => {
                entry.failures = failures.saturating_add(1);
                let delay = base.saturating_mul(1 << failures.min(20)).min(max);
                self.enqueue(key, &name, Some(pass.lane.max(Lane::Retry)), now + delay)
            }
            Then::Park => {
                entry.failures = failures;
                self.enqueue(key, &name, None, now)
            }
            Then::Rest => drop(self.entries.remove(key)),
        }
        let parked = self.groups.get(&name)?.waiting.get(&None)?.first_key_value()?.1.clone();
        has_room.then(|| self.enqueue(&parked, &name, Some(Lane::Change), now))
    }
}
