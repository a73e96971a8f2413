//! A fixed number of places, at which keys take turns.
//!
//! All permits for one key share its place, and it gives the place up only when the last is gone.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::Duration,
};

use tokio::time::Instant;

/// A place counts as in use for this long after its last permit, which bridges the gap between two passes.
pub const LINGER: Duration = Duration::from_secs(1);
/// A pass this old is taken to hang.
pub const STALLED: Duration = Duration::from_secs(10);

/// A hash of all that a process is started with.
pub type Key = [u8; 32];

pub struct Places<V> {
    count: usize,
    /// How long a key with changes keeps a place that others wait for.
    pub turn: Duration,
    /// A place with a permit this old is stuck, and is no longer asked to make way.
    patience: Duration,
    pub taken: Vec<Place<V>>,
    /// These keys must make way, or have found no room, since the line was last served from its head.
    pub stopped: HashSet<Key>,
}

pub struct Place<V> {
    /// `None` once it takes no more permits.
    key: Option<Key>,
    pub value: Arc<V>,
    /// When each permit was granted, and whether it is for a change.
    permits: HashMap<u64, (Instant, bool)>,
    since: Instant,
    last_used: Instant,
    last_change: Option<Instant>,
}

impl<V: Default> Places<V> {
    pub fn new(count: usize, turn: Duration, patience: Duration) -> Self {
        Self { count, turn, patience, taken: Vec::new(), stopped: HashSet::new() }
    }

    pub fn has(&self, key: Key) -> bool {
        self.taken.iter().any(|place| place.key == Some(key))
    }

    /// Gives the permit `id` a share in its key's place if it can, and returns what the place holds.
    pub fn admit(&mut self, id: u64, key: Key, is_change: bool) -> Option<Arc<V>> {
        if !self.has(key) {
            if self.stopped.contains(&key) || !self.make_room(is_change) {
                self.stopped.insert(key);
                return None;
            }
            self.taken.push(Place::new(key));
        }
        let place = self.taken.iter_mut().find(|place| place.key == Some(key))?;
        if !self.stopped.contains(&key) {
            place.permits.entry(id).or_insert((Instant::now(), is_change));
        }
        place.permits.contains_key(&id).then(|| place.value.clone())
    }

    /// Frees a place if it can, and else stops the one that will be free soonest.
    fn make_room(&mut self, is_change: bool) -> bool {
        if self.taken.len() < self.count {
            return true;
        }
        let yielding = self.taken.iter().enumerate().filter(|(_, place)| {
            let has_claim = place.has_changes() && place.since.elapsed() < self.turn;
            (place.idle() >= Some(LINGER) || is_change && !has_claim)
                && !place.is_older(self.patience)
                && place.key.is_some_and(|key| !self.stopped.contains(&key))
        });
        // The order of busy places must hold from call to call, or none would ever be drained.
        let soonest = yielding.min_by_key(|(_, place)| match place.permits.is_empty() {
            true => (0, place.last_used),
            false => (1 + u8::from(place.is_older(STALLED)), place.since),
        });
        let Some((at, place)) = soonest else { return false };
        self.stopped.extend(place.key);
        let is_free = place.permits.is_empty();
        if is_free {
            self.taken.swap_remove(at);
        }
        is_free
    }

    pub fn release(&mut self, id: u64) {
        for place in &mut self.taken {
            let Some((_, is_change)) = place.permits.remove(&id) else { continue };
            place.last_used = Instant::now();
            if is_change {
                place.last_change = Some(place.last_used);
            }
        }
        self.taken.retain(Place::is_needed);
    }

    /// Closes the places that `is_done` picks by key, value and idle time. Each goes with its last permit.
    pub fn close(&mut self, is_done: impl Fn(&Key, &V, Option<Duration>) -> bool) -> Vec<Key> {
        let close = |place: &mut Place<V>| {
            let idle = place.idle();
            place.key.take_if(|key| is_done(key, &place.value, idle))
        };
        let closed = self.taken.iter_mut().filter_map(close).collect();
        self.taken.retain(Place::is_needed);
        closed
    }

    pub fn are_stuck(&self) -> bool {
        self.taken.iter().filter(|place| place.is_older(self.patience)).count() >= self.count
    }
}

impl<V: Default> Place<V> {
    fn new(key: Key) -> Self {
        let (value, permits, now) = (Arc::default(), HashMap::new(), Instant::now());
        Self { key: Some(key), value, permits, since: now, last_used: now, last_change: None }
    }

    fn is_needed(&self) -> bool {
        self.key.is_some() || !self.permits.is_empty()
    }

    fn idle(&self) -> Option<Duration> {
        self.permits.is_empty().then(|| self.last_used.elapsed())
    }

    fn has_changes(&self) -> bool {
        self.permits.values().any(|(_, is_change)| *is_change)
            || self.last_change.is_some_and(|last| last.elapsed() < LINGER)
    }

    fn is_older(&self, age: Duration) -> bool {
        let oldest = self.permits.values().map(|(granted, _)| granted).min();
        oldest.is_some_and(|granted| granted.elapsed() >= age)
    }
}
