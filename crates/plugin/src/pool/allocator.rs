//! The line of permits. Each needs a place for its process, and one that is to apply first needs
//! a place among the appliers, of which there are fewer.

use std::{cmp::Reverse, sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio::{
    sync::SetOnce,
    time::{Instant, timeout},
};

use super::places::{Key, LINGER, Places, STALLED};

/// A turn is long because a process must be started for the next.
const TURN: Duration = Duration::from_secs(30);
/// On a starved machine all applies are slow, and yet they end.
const APPLY_PATIENCE: Duration = Duration::from_secs(25);

/// The line is served from the last of these to the first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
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

pub struct Allocator<V> {
    pub processes: Places<V>,
    appliers: Places<()>,
    line: Vec<Request<V>>,
    requests: u64,
    /// So that polls never starve, those of one key count as changes for a turn from this time.
    favourite: Option<(Key, Instant)>,
    served: Instant,
}

struct Request<V> {
    id: u64,
    key: Key,
    purpose: Purpose,
    since: Instant,
    granted: Arc<SetOnce<Arc<V>>>,
}

/// A share in a place, or a spot in the line for one. Dropping it gives up either.
pub struct Permit<V: Default> {
    pub key: Key,
    pub purpose: Purpose,
    id: u64,
    granted: Arc<SetOnce<Arc<V>>>,
    allocator: Arc<Mutex<Allocator<V>>>,
}

impl<V: Default> Allocator<V> {
    pub fn new(processes: usize, appliers: usize) -> Self {
        Self {
            processes: Places::new(processes, TURN, TURN),
            appliers: Places::new(appliers, TURN, APPLY_PATIENCE),
            line: Vec::new(),
            requests: 0,
            favourite: None,
            served: Instant::now(),
        }
    }

    /// A closed process counts as an applier until its applies end, apart from its successor.
    pub fn close(&mut self, is_done: impl Fn(&Key, &V, Option<Duration>) -> bool) {
        let closed = self.processes.close(is_done);
        self.appliers.close(|key, (), _| closed.contains(key));
    }

    pub fn refuses(&self, purpose: Purpose) -> bool {
        self.processes.are_stuck() || purpose == Purpose::Apply && self.appliers.are_stuck()
    }

    fn serve(&mut self) {
        let Self { processes, appliers, line, favourite, served, .. } = self;
        *served = Instant::now();
        if favourite.is_none_or(|(_, since)| *served - since >= TURN) {
            let polls = line.iter().filter(|request| request.purpose == Purpose::Poll);
            let oldest = polls.min_by_key(|request| request.id);
            let overdue = oldest.filter(|request| *served - request.since >= TURN);
            *favourite = overdue.map(|request| (request.key, *served));
        }
        let rank = |request: &Request<V>| match *favourite {
            Some((key, _)) if key == request.key => request.purpose.max(Purpose::Change),
            _ => request.purpose,
        };
        line.sort_by_key(|request| (Reverse(rank(request)), request.id));
        // One key can wait to apply in the spare process, so that a short turn costs no start.
        let applies = line.iter().filter(|request| request.purpose == Purpose::Apply);
        let mut keys = applies.map(|request| request.key).filter(|key| !appliers.has(*key));
        let first = keys.next();
        appliers.turn = if keys.all(|key| Some(key) == first) { STALLED } else { TURN };
        processes.stopped.clear();
        appliers.stopped.clear();
        line.retain(|request @ &Request { id, key, purpose, .. }| {
            if (purpose != Purpose::Apply || appliers.admit(id, key, true).is_some())
                && let Some(value) = processes.admit(id, key, rank(request) != Purpose::Poll)
            {
                request.granted.set(value).ok();
            }
            !request.granted.initialized()
        });
    }
}

impl<V: Default> Permit<V> {
    pub(super) fn request(from: &Arc<Mutex<Allocator<V>>>, key: Key, purpose: Purpose) -> Self {
        let (mut allocator, granted) = (from.lock(), Arc::new(SetOnce::new()));
        allocator.requests += 1;
        let (id, since) = (allocator.requests, Instant::now());
        allocator.line.push(Request { id, key, purpose, since, granted: granted.clone() });
        allocator.serve();
        Self { key, purpose, id, granted, allocator: from.clone() }
    }

    /// What its place holds, once it is granted.
    pub fn value(&self) -> Option<Arc<V>> {
        self.granted.get().cloned()
    }

    pub fn answer(&self) -> Answer {
        let allocator = self.allocator.lock();
        match self.granted.get() {
            Some(_) => Answer::Granted,
            None if allocator.refuses(self.purpose) => Answer::Refused,
            None => Answer::Waiting,
        }
    }

    /// Returns once it is granted or refused.
    pub async fn wait(&self) {
        while self.answer() == Answer::Waiting {
            // Places also come free with time. One waiter looks for all.
            timeout(LINGER / 4, self.granted.wait()).await.ok();
            let mut allocator = self.allocator.lock();
            if allocator.served.elapsed() >= LINGER / 4 {
                allocator.serve();
            }
        }
    }
}

impl<V: Default> Drop for Permit<V> {
    fn drop(&mut self) {
        let mut allocator = self.allocator.lock();
        allocator.line.retain(|request| request.id != self.id);
        allocator.processes.release(self.id);
        allocator.appliers.release(self.id);
        allocator.serve();
    }
}
