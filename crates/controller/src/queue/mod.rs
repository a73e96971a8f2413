//! One work queue for all kinds. Each group (a ProviderConfig) has lanes for changes, retries and polls.
//!
//! One key never has two passes at once. The queue knows nothing of plugin processes: a pass that
//! must wait for the pool blocks its own lane, and no other.

mod group;
#[cfg(test)]
mod tests;
mod throttle;

use std::{collections::HashMap, hash::Hash, time::Duration};

use jetbridge_plugin::STALLED;
use jetbridge_session::Pressure;
use parking_lot::Mutex;
use tokio::{
    sync::Notify,
    time::{Instant, timeout_at},
};

pub use self::group::{Due, Lane, Phase};
use self::group::{Group, Position, Running};

/// Passes may run this far ahead of their rate, as in Crossplane's own limiter.
const BURST: Duration = Duration::from_secs(10);
/// First looks come closer only where they would otherwise be late.
const FIRST_LOOK_SPACING: Duration = Duration::from_millis(50);
/// An apply that lasts this long gives up its place even under load.
pub const SURELY_SLOW: Duration = Duration::from_secs(3);

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    /// Passes that may start in a second, and that may read at once.
    pub reads: usize,
    pub passes_per_lane: usize,
    pub applies_per_group: usize,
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
    poll: Duration,
    entries: HashMap<K, Entry<G>>,
    groups: HashMap<G, Group<K>>,
    enqueued: u64,
    /// The passes so far have used up the rate until this time.
    spent: Instant,
    next_first_look: Instant,
}

/// Where a key waits, or where it waited if it runs.
struct Entry<G> {
    group: G,
    due: Due,
    position: Position,
    failures: u32,
}

impl<K: Clone + Eq + Hash, G: Clone + Eq + Hash> Queue<K, G> {
    pub fn new(limits: Limits, poll: Duration) -> Self {
        let (entries, groups, now) = (HashMap::new(), HashMap::new(), Instant::now());
        let state =
            State { limits, poll, entries, groups, enqueued: 0, spent: now, next_first_look: now };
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
            let ended = state.group_of(key)?.last_change_ended;
            if lasted >= SURELY_SLOW || ended.is_none_or(|ended| ended.elapsed() >= lasted) {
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
        self.change(|State { entries, groups, .. }| {
            let waiting = groups.get_mut(name).map(|group| std::mem::take(&mut group.waiting));
            for key in waiting.iter().flat_map(|all| all.values()).flat_map(|keys| keys.values()) {
                entries.remove(key);
            }
        });
    }

    /// Sums over the groups that `counts` picks.
    pub fn load(&self, counts: impl Fn(&G) -> bool) -> Load {
        let (state, now, mut load) = (self.state.lock(), Instant::now(), Load::default());
        for (_, group) in state.groups.iter().filter(|(name, _)| counts(name)) {
            for (due, keys) in &group.waiting {
                let until = if *due == Due::FirstLook { now + state.poll } else { now };
                load.due += keys.range(..=(until, u64::MAX)).count();
            }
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
        if self.running(key).is_some() {
            return;
        }
        let earlier = self.entries.get(key).map(|entry| (entry.due, entry.position.0));
        let due = earlier.map_or(due, |(was, _)| was.min(due)).max(Due::Now(Lane::Change));
        let time = Instant::now() + if due == Due::FirstLook { self.poll } else { Duration::ZERO };
        // A poll that turns into a change joins the changes at their end.
        let since = earlier.filter(|(was, _)| *was == due).map_or(time, |(_, since)| since);
        self.enqueue(key, group, due, time.min(since));
    }

    fn enqueue(&mut self, key: &K, name: &G, due: Due, time: Instant) {
        self.enqueued += 1;
        let (position, mut failures) = ((time, self.enqueued), 0);
        if let Some(earlier) = self.entries.get(key)
            && let Some(group) = self.groups.get_mut(&earlier.group)
        {
            group.waiting.entry(earlier.due).or_default().remove(&earlier.position);
            failures = earlier.failures;
        }
        let group = self.groups.entry(name.clone()).or_insert_with(Group::new);
        group.waiting.entry(due).or_default().insert(position, key.clone());
        self.entries.insert(key.clone(), Entry { group: name.clone(), due, position, failures });
    }

    /// `Err` says when to look again, if nothing else happens first.
    fn take(&mut self) -> Result<Taken<K, G>, Option<Instant>> {
        let now = Instant::now();
        if self.spent > now + BURST {
            return Err(Some(self.spent - BURST));
        }
        self.groups.retain(|_, group| !group.is_idle());
        self.choose(now).and_then(|(name, due)| self.start(name, due, now)).ok_or_else(|| {
            let alarms = self.groups.values().flat_map(Group::alarms);
            alarms.chain([self.next_first_look]).filter(|time| *time > now).min()
        })
    }

    /// The least busy group goes first, so that a slow account slows only itself.
    fn choose(&self, now: Instant) -> Option<(G, Due)> {
        let Limits { reads, passes_per_lane, .. } = self.limits;
        let fresh: usize = self.groups.values().map(|group| group.fresh_reads(now)).sum();
        let mut open = self.groups.iter().filter_map(|(name, group)| {
            let own = group.count(|pass| pass.phase == Phase::Reading);
            // Another group's stalled reads cost this one no place.
            let free = reads.saturating_sub(own + fresh - group.fresh_reads(now));
            let may_read = (own == 0 || own < free) && group.throttle.opens <= Some(now);
            may_read.then_some((name, group, own))
        });
        let ready = open.clone().filter_map(|(name, group, own)| {
            let (position, due) = group.next(passes_per_lane, now)?;
            Some(((due.lane() != Lane::Change, own, position), name, due))
        });
        if let Some((_, name, due)) = ready.min_by_key(|(rank, ..)| *rank) {
            return Some((name.clone(), due));
        }
        // First looks go one group after another, so that a full pool starts each process once.
        if now < self.next_first_look || self.groups.values().any(|all| all.is_blocked(Lane::Poll))
        {
            return None;
        }
        let first =
            open.find(|(_, group, _)| group.head(Due::FirstLook, passes_per_lane).is_some());
        first.map(|(name, ..)| (name.clone(), Due::FirstLook))
    }

    fn start(&mut self, name: G, due: Due, now: Instant) -> Option<Taken<K, G>> {
        let (group, lane) = (self.groups.get_mut(&name)?, due.lane());
        let ((time, _), key) = group.waiting.get_mut(&due)?.pop_first()?;
        let pass = Running { lane, phase: Phase::Reading, began: now, is_due_again: false };
        group.running.insert(key.clone(), pass);
        if lane != Lane::Change {
            group.went_last = lane;
        }
        group.throttle.spend(now);
        let spacing = Duration::from_secs(1).div_f64(self.limits.reads.max(1) as f64);
        self.spent = self.spent.max(now) + spacing;
        if due == Due::FirstLook {
            let left = self.groups.values().filter_map(|group| group.waiting.get(&due));
            let left: usize = left.map(|keys| keys.len()).sum();
            let spacing = FIRST_LOOK_SPACING.min((time - now) / (left as u32 + 1));
            self.next_first_look = now.max(self.next_first_look + spacing);
        }
        Some(Taken { key, group: name, lane, waited: now - time })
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
            _ if pass.is_due_again => self.enqueue(key, &name, Due::Now(Lane::Change), now),
            Then::After(delay, lane) => self.enqueue(key, &name, Due::Now(lane), now + delay),
            Then::BackOff { base, max } => {
                entry.failures = failures.saturating_add(1);
                let delay = base.saturating_mul(1 << failures.min(20)).min(max);
                self.enqueue(key, &name, Due::Now(pass.lane.max(Lane::Retry)), now + delay)
            }
            Then::Park => {
                entry.failures = failures;
                self.enqueue(key, &name, Due::Parked, now)
            }
            Then::Rest => drop(self.entries.remove(key)),
        }
        let parked = self.groups.get(&name)?.waiting.get(&Due::Parked)?.values().next()?.clone();
        has_room.then(|| self.enqueue(&parked, &name, Due::Now(Lane::Change), now))
    }
}
