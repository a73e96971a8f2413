//! Shares out a fixed number of places among keys, to permits that wait in one line.
//!
//! All permits for one key share its place. A key keeps its place while it is in use, and gives it
//! up to a waiter only when its last permit is gone. Only some of the places may apply at once.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::Duration,
};

use parking_lot::Mutex;
use tokio::{
    sync::Notify,
    time::{Instant, timeout},
};

/// A place counts as in use for this long after its last permit, which bridges the gap between two passes.
const LINGER: Duration = Duration::from_secs(1);
/// How long a busy key keeps what others wait for. A permit this old is stuck.
const TURN: Duration = Duration::from_secs(30);
/// A pass this old is taken to hang.
pub const STALLED: Duration = Duration::from_secs(10);

/// A hash of all that a process is started with.
pub type Key = [u8; 32];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Purpose {
    Poll,
    /// To read and plan for a change.
    Change,
    /// The same, and to apply.
    Apply,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Answer {
    Granted,
    Waiting,
    /// Every place that could serve it is stuck, so waiting may never end.
    Refused,
}

/// Each place holds a `V`, which goes when its key gives the place up.
pub struct Allocator<V>(Arc<Mutex<State<V>>>);

struct State<V> {
    capacity: usize,
    max_applying: usize,
    places: Vec<Place<V>>,
    line: Vec<Request>,
    requests: u64,
    allocated: Instant,
}

struct Place<V> {
    /// `None` once it takes no more permits.
    key: Option<Key>,
    value: Arc<V>,
    permits: HashMap<u64, (Instant, Purpose)>,
    since: Instant,
    /// It keeps the right to apply for as long as it has changes.
    applying_since: Option<Instant>,
    /// It went to overdue polls, which no change displaces during its turn.
    is_favoured: bool,
    last_used: Instant,
    last_change: Option<Instant>,
}

struct Request {
    id: u64,
    key: Key,
    purpose: Purpose,
    since: Instant,
    granted: Arc<Notify>,
}

/// A share in a place, or a spot in the line for one. Dropping it gives up either.
pub struct Permit<V: Default> {
    pub key: Key,
    pub purpose: Purpose,
    id: u64,
    granted: Arc<Notify>,
    state: Arc<Mutex<State<V>>>,
}

impl<V: Default> Allocator<V> {
    pub fn new(capacity: usize, max_applying: usize) -> Self {
        let (places, line, allocated) = (Vec::new(), Vec::new(), Instant::now());
        Self(Arc::new(Mutex::new(State {
            capacity,
            max_applying,
            places,
            line,
            requests: 0,
            allocated,
        })))
    }

    pub fn request(&self, key: Key, purpose: Purpose) -> Permit<V> {
        let (mut state, granted) = (self.0.lock(), Arc::new(Notify::new()));
        state.requests += 1;
        let id = state.requests;
        state.line.push(Request {
            id,
            key,
            purpose,
            since: Instant::now(),
            granted: granted.clone(),
        });
        state.allocate();
        Permit { key, purpose, id, granted, state: self.0.clone() }
    }

    /// Closes the places that `is_done` picks by key, value and idle time. Each goes with its last permit.
    pub fn close(&self, is_done: impl Fn(&Key, &V, Option<Duration>) -> bool) {
        let places = &mut self.0.lock().places;
        for Place { key, value, permits, last_used, .. } in places.iter_mut() {
            key.take_if(|key| is_done(key, value, permits.is_empty().then(|| last_used.elapsed())));
        }
        places.retain(Place::is_needed);
    }

    pub fn values(&self) -> Vec<Arc<V>> {
        self.0.lock().places.iter().map(|place| place.value.clone()).collect()
    }

    /// Whether a new key would be refused an apply.
    pub fn is_stuck(&self) -> bool {
        self.0.lock().refuses(Purpose::Apply)
    }
}

impl<V: Default> State<V> {
    /// Serves the line, changes first.
    fn allocate(&mut self) {
        let (mut line, now) = (std::mem::take(&mut self.line), Instant::now());
        self.allocated = now;
        self.places.retain(Place::is_needed);
        for place in self.places.iter_mut().filter(|place| !place.has_changes(now)) {
            place.applying_since = None;
        }
        // So that polls never starve, those of one key at a time count as changes once they have waited for a turn.
        let has_favourite =
            self.places.iter().any(|place| place.is_favoured && now - place.since < TURN);
        let overdue = line
            .iter()
            .filter(|request| request.purpose == Purpose::Poll && now - request.since >= TURN);
        let favourite = overdue
            .min_by_key(|request| request.id)
            .filter(|_| !has_favourite)
            .map(|request| request.key);
        let is_urgent =
            |request: &Request| request.purpose != Purpose::Poll || Some(request.key) == favourite;
        line.sort_by_key(|request| (!is_urgent(request), request.id));

        // These keys get no permit now, or none to apply: they must make way, or have found no room.
        let (mut stopped, mut stopped_applying) = (HashSet::new(), HashSet::new());
        for request in line {
            let Request { id, key, purpose, .. } = request;
            let is_in = !stopped.contains(&key)
                && (purpose != Purpose::Apply || self.may_apply(key, &mut stopped_applying, now))
                && self.has_place(key, is_urgent(&request), &mut stopped, now);
            match self.places.iter_mut().find(|place| is_in && place.key == Some(key)) {
                Some(place) => {
                    place.permits.insert(id, (now, purpose));
                    place.is_favoured |= Some(key) == favourite;
                    if purpose == Purpose::Apply {
                        place.applying_since.get_or_insert(now);
                    }
                    request.granted.notify_one();
                }
                None => self.line.push(request),
            }
        }
    }

    /// Gives the key a place if it can, and else stops one that can be freed soon.
    fn has_place(
        &mut self,
        key: Key,
        is_urgent: bool,
        stopped: &mut HashSet<Key>,
        now: Instant,
    ) -> bool {
        if self.places.iter().any(|place| place.key == Some(key)) {
            return true;
        }
        if self.places.len() >= self.capacity {
            let leaver = self.stop_one(stopped, now, |place| place.yields(is_urgent, now));
            let Some(at) = leaver.filter(|at| self.places[*at].permits.is_empty()) else {
                stopped.insert(key);
                return false;
            };
            self.places.swap_remove(at);
        }
        self.places.push(Place::new(key, now));
        true
    }

    /// Finds the key room to apply if it can, and else stops the applies of one that has had its turn.
    fn may_apply(&mut self, key: Key, stopped: &mut HashSet<Key>, now: Instant) -> bool {
        let mut applying = self.places.iter().filter(|place| place.applying_since.is_some());
        if stopped.contains(&key) {
            return false;
        }
        if applying.clone().count() < self.max_applying
            || applying.any(|place| place.key == Some(key))
        {
            return true;
        }
        let has_had_turn =
            |place: &Place<V>| place.applying_since.is_some_and(|since| now - since >= TURN);
        let leaver = self.stop_one(stopped, now, has_had_turn);
        let Some(at) = leaver.filter(|at| !self.places[*at].has(Purpose::Apply)) else {
            stopped.insert(key);
            return false;
        };
        self.places[at].applying_since = None;
        true
    }

    /// Stops the yielding place that will be free soonest. One that is stuck goes on being served.
    fn stop_one(
        &self,
        stopped: &mut HashSet<Key>,
        now: Instant,
        yields: impl Fn(&Place<V>) -> bool,
    ) -> Option<usize> {
        let yielding = self.places.iter().enumerate().filter(|(_, place)| {
            place.key.is_some_and(|key| !stopped.contains(&key))
                && yields(place)
                && !place.is_older(TURN, now)
        });
        // The order of busy places must hold from call to call, or none would ever be drained.
        let (at, place) = yielding.min_by_key(|(_, place)| match place.permits.is_empty() {
            true => (0, place.last_used),
            false => (1 + u8::from(place.is_older(STALLED, now)), place.since),
        })?;
        stopped.extend(place.key);
        Some(at)
    }

    fn refuses(&self, purpose: Purpose) -> bool {
        let stuck = self.places.iter().filter(|place| place.is_older(TURN, Instant::now()));
        let stuck_applying = stuck.clone().filter(|place| place.applying_since.is_some());
        stuck.count() >= self.capacity
            || purpose == Purpose::Apply && stuck_applying.count() >= self.max_applying
    }
}

impl<V: Default> Place<V> {
    fn new(key: Key, now: Instant) -> Self {
        let (value, permits, applying_since, is_favoured, last_change) = Default::default();
        Self {
            key: Some(key),
            value,
            permits,
            since: now,
            applying_since,
            is_favoured,
            last_used: now,
            last_change,
        }
    }

    fn is_needed(&self) -> bool {
        self.key.is_some() || !self.permits.is_empty()
    }

    fn has(&self, purpose: Purpose) -> bool {
        self.permits.values().any(|(_, held)| *held == purpose)
    }

    fn has_changes(&self, now: Instant) -> bool {
        self.has(Purpose::Apply)
            || self.has(Purpose::Change)
            || self.last_change.is_some_and(|last| now - last < LINGER)
    }

    fn is_older(&self, age: Duration, now: Instant) -> bool {
        self.permits.values().any(|(granted, _)| now - *granted >= age)
    }

    /// An unused place yields to all. A change also displaces mere polls, and changes that have had their turn.
    fn yields(&self, is_urgent: bool, now: Instant) -> bool {
        let is_unused = self.permits.is_empty() && now - self.last_used >= LINGER;
        let has_claim = (self.is_favoured || self.has_changes(now)) && now - self.since < TURN;
        is_unused || is_urgent && !has_claim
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
        match self.value() {
            Some(_) => Answer::Granted,
            None if self.state.lock().refuses(self.purpose) => Answer::Refused,
            None => Answer::Waiting,
        }
    }

    /// Returns once it is granted or refused.
    pub async fn wait(&self) {
        while self.answer() == Answer::Waiting {
            // Places also come free with time. One waiter looks for all.
            timeout(LINGER / 4, self.granted.notified()).await.ok();
            let mut state = self.state.lock();
            if state.allocated.elapsed() >= LINGER / 4 {
                state.allocate();
            }
        }
    }
}

impl<V: Default> Drop for Permit<V> {
    fn drop(&mut self) {
        let mut state = self.state.lock();
        state.line.retain(|request| request.id != self.id);
        if let Some(place) =
            state.places.iter_mut().find(|place| place.permits.contains_key(&self.id))
        {
            place.permits.remove(&self.id);
            place.last_used = Instant::now();
            if self.purpose != Purpose::Poll {
                place.last_change = Some(place.last_used);
            }
        }
        state.allocate();
    }
}
