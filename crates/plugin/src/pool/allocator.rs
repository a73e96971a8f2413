//! Shares out a fixed number of places among keys, to permits that wait in one line.
//!
//! All permits for one key share its place. A key keeps its place while it is in use, and gives it
//! up to a waiter only when its last permit is gone.

use std::{collections::HashMap, sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio::{
    sync::Notify,
    time::{Instant, timeout},
};

/// A place counts as in use for this long after its last permit, which bridges the gap between two passes.
const LINGER: Duration = Duration::from_secs(1);
/// How long a busy key keeps its place while others wait. A permit this old will not end soon.
const TURN: Duration = Duration::from_secs(30);
/// A pass this old is taken to hang.
pub const STALLED: Duration = Duration::from_secs(10);

/// A hash of all that a process is started with.
pub type Key = [u8; 32];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Urgency {
    Change,
    Poll,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Answer {
    Granted,
    Waiting,
    /// Every place has a permit that is older than a turn, so waiting may never end.
    Refused,
}

/// Each place holds a `V`, which goes when its key gives the place up.
pub struct Allocator<V>(Arc<Mutex<State<V>>>);

struct State<V> {
    capacity: usize,
    places: Vec<Place<V>>,
    line: Vec<Request>,
    requests: u64,
}

struct Place<V> {
    /// `None` once it takes no more permits.
    key: Option<Key>,
    value: Arc<V>,
    since: Instant,
    /// Its key had waited for a whole turn, so all its work counts as changes.
    was_overdue: bool,
    permits: HashMap<u64, (Instant, Urgency)>,
    last_used: Instant,
    last_change: Option<Instant>,
}

struct Request {
    id: u64,
    key: Key,
    urgency: Urgency,
    since: Instant,
    granted: Arc<Notify>,
}

/// A share in a place, or a spot in the line for one. Dropping it gives up either.
pub struct Permit<V: Default> {
    pub key: Key,
    id: u64,
    granted: Arc<Notify>,
    state: Arc<Mutex<State<V>>>,
}

impl<V: Default> Allocator<V> {
    pub fn new(capacity: usize) -> Self {
        Self(Arc::new(Mutex::new(State {
            capacity,
            places: Vec::new(),
            line: Vec::new(),
            requests: 0,
        })))
    }

    pub fn request(&self, key: Key, urgency: Urgency) -> Permit<V> {
        let (mut state, granted) = (self.0.lock(), Arc::new(Notify::new()));
        state.requests += 1;
        let id = state.requests;
        state.line.push(Request {
            id,
            key,
            urgency,
            since: Instant::now(),
            granted: granted.clone(),
        });
        state.allocate();
        Permit { key, id, granted, state: self.0.clone() }
    }

    /// Closes the places that `is_done` picks by key, value and idle time. Each goes with its last permit.
    pub fn close(&self, is_done: impl Fn(&Key, &V, Option<Duration>) -> bool) {
        let mut state = self.0.lock();
        for Place { key, value, permits, last_used, .. } in &mut state.places {
            key.take_if(|key| is_done(key, value, permits.is_empty().then(|| last_used.elapsed())));
        }
        state.allocate();
    }

    pub fn values(&self) -> Vec<Arc<V>> {
        self.0.lock().places.iter().map(|place| place.value.clone()).collect()
    }
}

impl<V: Default> State<V> {
    /// Serves the line: changes first, with the polls that have waited for a turn.
    fn allocate(&mut self) {
        self.places.retain(|place| place.key.is_some() || !place.permits.is_empty());
        let (mut line, now) = (std::mem::take(&mut self.line), Instant::now());
        let is_overdue = |request: &Request| now - request.since >= TURN;
        let urgency =
            |request: &Request| if is_overdue(request) { Urgency::Change } else { request.urgency };
        line.sort_by_key(|request| (urgency(request), request.id));
        // The keys that are to get no permit now: those that must make way, and those that found no place.
        let mut stopped = Vec::new();
        for request in line {
            let held = self.places.iter().position(|place| place.key == Some(request.key));
            let at = match held {
                _ if stopped.contains(&request.key) => None,
                Some(at) => Some(at),
                None if self.make_room(urgency(&request), &mut stopped, now) => {
                    self.places.push(Place::new(request.key, is_overdue(&request), now));
                    Some(self.places.len() - 1)
                }
                None => {
                    stopped.push(request.key);
                    None
                }
            };
            match at {
                Some(at) => {
                    self.places[at].permits.insert(request.id, (now, request.urgency));
                    request.granted.notify_one();
                }
                None => self.line.push(request),
            }
        }
    }

    /// Frees a place if it can, and else stops one that can be freed soon.
    fn make_room(&mut self, urgency: Urgency, stopped: &mut Vec<Key>, now: Instant) -> bool {
        if self.places.len() < self.capacity {
            return true;
        }
        let yielding = self.places.iter().enumerate().filter(|(_, place)| {
            place.key.is_some_and(|key| !stopped.contains(&key)) && place.yields_to(urgency, now)
        });
        // The order of busy places must hold from call to call, or none would ever be drained.
        let first = yielding.min_by_key(|(_, place)| match place.permits.is_empty() {
            true => (0, place.last_used),
            false => (1 + u8::from(place.is_older(STALLED, now)), place.since),
        });
        match first {
            Some((at, place)) if place.permits.is_empty() => {
                self.places.swap_remove(at);
                return true;
            }
            Some((_, place)) => stopped.extend(place.key),
            None => {}
        }
        false
    }
}

impl<V: Default> Place<V> {
    fn new(key: Key, was_overdue: bool, now: Instant) -> Self {
        let (key, value, permits) = (Some(key), Arc::default(), HashMap::new());
        Self { key, value, since: now, was_overdue, permits, last_used: now, last_change: None }
    }

    fn is_older(&self, age: Duration, now: Instant) -> bool {
        self.permits.values().any(|(granted, _)| now - *granted >= age)
    }

    /// An unused place yields to all. A change also displaces mere polls, and changes that have had their turn.
    fn yields_to(&self, urgency: Urgency, now: Instant) -> bool {
        let is_in_use = !self.permits.is_empty() || now - self.last_used < LINGER;
        let has_changes = self.was_overdue
            || self.permits.values().any(|(_, urgency)| *urgency == Urgency::Change)
            || self.last_change.is_some_and(|last| now - last < LINGER);
        let has_claim = has_changes && now - self.since < TURN;
        !is_in_use || urgency == Urgency::Change && !has_claim && !self.is_older(TURN, now)
    }
}

impl<V: Default> Permit<V> {
    /// What its place holds, once it is granted.
    pub fn value(&self) -> Option<Arc<V>> {
        let state = self.state.lock();
        let place = state.places.iter().find(|place| place.permits.contains_key(&self.id))?;
        Some(place.value.clone())
    }

    pub fn answer(&self) -> Answer {
        let (state, now) = (self.state.lock(), Instant::now());
        if state.places.iter().any(|place| place.permits.contains_key(&self.id)) {
            Answer::Granted
        } else if state.places.iter().all(|place| place.is_older(TURN, now)) {
            Answer::Refused
        } else {
            Answer::Waiting
        }
    }

    /// Returns once it is granted or refused.
    pub async fn wait(&self) {
        while self.answer() == Answer::Waiting {
            // Places also come free with time.
            if timeout(LINGER / 2, self.granted.notified()).await.is_err() {
                self.state.lock().allocate();
            }
        }
    }
}

impl<V: Default> Drop for Permit<V> {
    fn drop(&mut self) {
        let mut state = self.state.lock();
        state.line.retain(|request| request.id != self.id);
        for place in &mut state.places {
            if let Some((_, urgency)) = place.permits.remove(&self.id) {
                place.last_used = Instant::now();
                if urgency == Urgency::Change {
                    place.last_change = Some(place.last_used);
                }
            }
        }
        state.allocate();
    }
}
