//! Plugin processes, one for each resolved configuration.

use std::{
    collections::HashMap,
    ops::Deref,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use tokio::{
    sync::{Notify, OnceCell},
    time::{Instant, timeout_at},
};

use crate::{Error, Plugin};

/// How long a failed start answers for everyone with the same configuration.
const FAILURE_MEMORY: Duration = Duration::from_secs(3);

/// A caller that waits for room holds up others, so it soon gives up.
const ROOM_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Debug, Clone, Copy)]
pub struct PoolLimits {
    pub processes: usize,
    /// A process that nobody used for this long is retired.
    pub idle: Duration,
}

/// A process ends only when its last [`Lease`] is gone, so no call is ever cut short.
///
/// `T` is what the caller learned of a process when it started.
pub struct Pool<T> {
    limits: PoolLimits,
    slots: Mutex<Slots<T>>,
    released: Notify,
}

struct Slots<T> {
    /// By a hash of the configuration.
    serving: HashMap<[u8; 32], Arc<Slot<T>>>,
    /// Dead or hung, but still leased.
    draining: Vec<Arc<Slot<T>>>,
    starts: u64,
}

type Started<T> = Result<Arc<(Plugin, T)>, Error>;

struct Slot<T> {
    started: OnceCell<(Started<T>, Instant)>,
    last_used: Mutex<Instant>,
}

pub struct Lease<'a, T> {
    process: Arc<(Plugin, T)>,
    _claim: Claim<'a, T>,
}

struct Claim<'a, T> {
    pool: &'a Pool<T>,
    slot: Option<Arc<Slot<T>>>,
}

/// Locks a mutex even if a holder has panicked, so that one bug does not stop every resource.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<T> Slot<T> {
    fn is_spent(&self) -> bool {
        match self.started.get() {
            None => false,
            Some((Ok(process), _)) => !process.0.link.is_fit(),
            Some((Err(_), at)) => at.elapsed() > FAILURE_MEMORY,
        }
    }

    fn is_idle(self: &Arc<Self>) -> bool {
        Arc::strong_count(self) == 1
    }
}

impl<T> Pool<T> {
    pub fn new(limits: PoolLimits) -> Self {
        let slots = Mutex::new(Slots { serving: HashMap::new(), draining: Vec::new(), starts: 0 });
        Self { limits, slots, released: Notify::new() }
    }

    /// The process for `key`, from `start` if there is none. Waits briefly if the pool is full and busy.
    pub async fn lease(
        &self,
        key: [u8; 32],
        start: impl Future<Output = Result<(Plugin, T), Error>>,
    ) -> Result<Lease<'_, T>, Error> {
        let deadline = Instant::now() + ROOM_TIMEOUT;
        let slot = loop {
            let released = self.released.notified();
            match self.claim(key) {
                Some(slot) => break slot,
                None => timeout_at(deadline, released)
                    .await
                    .map_err(|_| Error::PoolFull(self.limits.processes))?,
            }
        };
        let claim = Claim { pool: self, slot: Some(slot.clone()) };
        let started = slot
            .started
            .get_or_init(|| async { (start.await.map(Arc::new), Instant::now()) })
            .await
            .0
            .clone();
        drop(slot);
        Ok(Lease { process: started?, _claim: claim })
    }

    /// The process for `key`, if it is up and fit.
    pub fn running(&self, key: [u8; 32]) -> Option<Lease<'_, T>> {
        let slot = locked(&self.slots).serving.get(&key).filter(|slot| !slot.is_spent())?.clone();
        let claim = Claim { pool: self, slot: Some(slot) };
        let process = claim.slot.as_ref()?.started.get()?.0.clone().ok()?;
        Some(Lease { process, _claim: claim })
    }

    /// Ends the process for `key`, unless someone holds it.
    pub fn retire(&self, key: [u8; 32]) {
        locked(&self.slots).serving.retain(|other, slot| *other != key || !slot.is_idle());
        self.released.notify_waiters();
    }

    /// How many processes were ever started, or tried.
    pub fn starts(&self) -> u64 {
        locked(&self.slots).starts
    }

    fn claim(&self, key: [u8; 32]) -> Option<Arc<Slot<T>>> {
        let mut slots = self.swept();
        if !slots.serving.contains_key(&key)
            && slots.serving.len() + slots.draining.len() >= self.limits.processes
        {
            let idle = slots.serving.iter().filter(|(_, slot)| slot.is_idle());
            let oldest = *idle.min_by_key(|(_, slot)| *locked(&slot.last_used))?.0;
            slots.serving.remove(&oldest);
        }
        slots.starts += u64::from(!slots.serving.contains_key(&key));
        let fresh =
            || Arc::new(Slot { started: OnceCell::new(), last_used: Mutex::new(Instant::now()) });
        Some(slots.serving.entry(key).or_insert_with(fresh).clone())
    }

    /// Retires what is dead, hung or long idle, and says how many processes remain.
    pub fn sweep(&self) -> usize {
        let slots = self.swept();
        slots.serving.len() + slots.draining.len()
    }

    fn swept(&self) -> MutexGuard<'_, Slots<T>> {
        let mut slots = locked(&self.slots);
        let Slots { serving, draining, .. } = &mut *slots;
        let unused = |slot: &Arc<Slot<T>>| {
            slot.is_idle() && locked(&slot.last_used).elapsed() > self.limits.idle
        };
        draining.extend(
            serving.extract_if(|_, slot| slot.is_spent() || unused(slot)).map(|(_, slot)| slot),
        );
        draining.retain(|slot| !slot.is_idle());
        slots
    }

    /// Asks every process to cut its calls short.
    pub async fn interrupt(&self) {
        futures::future::join_all(
            self.processes().iter().map(|process| process.0.link.interrupt()),
        )
        .await;
    }

    pub async fn shut_down(&self) {
        futures::future::join_all(
            self.processes().iter().map(|process| process.0.link.shut_down()),
        )
        .await;
    }

    fn processes(&self) -> Vec<Arc<(Plugin, T)>> {
        let slots = locked(&self.slots);
        slots
            .serving
            .values()
            .chain(&slots.draining)
            .filter_map(|slot| slot.started.get()?.0.clone().ok())
            .collect()
    }
}

impl<T> Lease<'_, T> {
    pub fn learned(&self) -> &T {
        &self.process.1
    }
}

impl<T> Deref for Lease<'_, T> {
    type Target = Plugin;

    fn deref(&self) -> &Plugin {
        &self.process.0
    }
}

impl<T> Drop for Claim<'_, T> {
    fn drop(&mut self) {
        // The slot must be let go before waiters look for an idle one.
        if let Some(slot) = self.slot.take() {
            *locked(&slot.last_used) = Instant::now();
        }
        self.pool.released.notify_waiters();
    }
}
