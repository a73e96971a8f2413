//! Plugin processes, one for each resolved configuration. The pool alone says who may use one.
//!
//! A process ends only when its last permit is gone, so no call is ever cut short. Nobody knows
//! beforehand which apply will be slow, so one process is kept free of them all, for reads.

mod allocator;
mod places;
#[cfg(test)]
mod tests;

use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use futures::future::join_all;
use parking_lot::Mutex;
use tokio::{sync::OnceCell, time::Instant};

use self::allocator::Allocator;
pub use self::{
    allocator::{Answer, Purpose},
    places::{Key as ProcessKey, STALLED},
};
use crate::{client::Plugin, error::Error};

/// How long a failed start answers for everyone with the same configuration.
const FAILURE_MEMORY: Duration = Duration::from_secs(3);
/// In a smaller pool, the process for reads would cost too large a share of the applies.
const SMALLEST_WITH_RESERVE: usize = 4;

#[derive(Debug, Clone, Copy)]
pub struct PoolLimits {
    pub processes: usize,
    /// A process that nobody used for this long is retired.
    pub idle: Duration,
}

/// `T` is what the caller learned of a process when it started.
pub struct Pool<T> {
    pub limits: PoolLimits,
    allocator: Arc<Mutex<Allocator<Start<T>>>>,
    starts: AtomicU64,
}

pub type Running<T> = Arc<(Plugin, T)>;
/// How the start of a process went, and when it ended.
pub type Start<T> = OnceCell<(Result<Running<T>, Error>, Instant)>;
pub type Permit<T> = allocator::Permit<Start<T>>;

impl<T> Pool<T> {
    pub fn new(limits: PoolLimits) -> Self {
        let reserve = usize::from(limits.processes >= SMALLEST_WITH_RESERVE);
        let allocator = Allocator::new(limits.processes, limits.processes - reserve);
        Self { limits, allocator: Arc::new(allocator.into()), starts: 0.into() }
    }

    pub fn request(&self, key: ProcessKey, purpose: Purpose) -> Permit<T> {
        self.sweep();
        Permit::request(&self.allocator, key, purpose)
    }

    /// Whether some requests are refused for now.
    pub fn is_stuck(&self) -> bool {
        self.allocator.lock().refuses(Purpose::Apply)
    }

    /// The permit's process, from `start` if there is none yet.
    pub async fn process(
        &self,
        permit: &Permit<T>,
        start: impl Future<Output = Result<(Plugin, T), Error>>,
    ) -> Result<Running<T>, Error> {
        let started = permit.value().ok_or(Error::PoolFull(self.limits.processes))?;
        let start = || async {
            self.starts.fetch_add(1, Ordering::Relaxed);
            (start.await.map(Arc::new), Instant::now())
        };
        started.get_or_init(start).await.0.clone()
    }

    /// The permit's process, if it is up.
    pub fn running(permit: &Permit<T>) -> Option<Running<T>> {
        permit.value()?.get()?.0.clone().ok()
    }

    /// Ends the process for `key`, unless someone holds it.
    pub fn retire(&self, key: ProcessKey) {
        self.allocator.lock().close(|other, _, idle| *other == key && idle.is_some());
    }

    /// Retires what is dead, hung or long idle.
    pub fn sweep(&self) {
        self.allocator.lock().close(|_, start, idle| match start.get() {
            Some((Err(_), failed)) => failed.elapsed() > FAILURE_MEMORY,
            Some((Ok(process), _)) if !process.0.link.is_fit() => true,
            _ => idle > Some(self.limits.idle),
        });
    }

    pub fn process_count(&self) -> usize {
        self.sweep();
        self.allocator.lock().processes.taken.len()
    }

    /// How many processes were ever started, or tried.
    pub fn starts(&self) -> u64 {
        self.starts.load(Ordering::Relaxed)
    }

    /// Asks every process to cut its calls short.
    pub async fn interrupt(&self) {
        join_all(self.all().iter().map(|process| process.0.link.interrupt())).await;
    }

    pub async fn shut_down(&self) {
        join_all(self.all().iter().map(|process| process.0.link.shut_down())).await;
    }

    fn all(&self) -> Vec<Running<T>> {
        let places = &self.allocator.lock().processes.taken;
        places.iter().filter_map(|place| place.value.get()?.0.clone().ok()).collect()
    }
}
