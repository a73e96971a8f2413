//! Keeps one place in the pool free of slow applies. A process cannot be ended during an apply, so
//! slow applies in all of them would leave none to read for the other accounts.

use std::{
    collections::{HashMap, HashSet},
    hash::Hash,
    sync::Mutex,
    time::Duration,
};

use jetbridge_lifecycle::Fault;
use jetbridge_plugin::locked;
use tokio::time::{Instant, sleep};

use crate::session::ProcessKey;

/// In a smaller pool, the reserve would cost too large a share of the applies.
const SMALLEST_POOL: usize = 4;
const SLOW: Duration = Duration::from_secs(10);
/// On a starved machine all applies are slow, and yet they end. Shorter than the time after which
/// the queue gives up on a waiting pass's seat.
const PATIENCE: Duration = Duration::from_secs(25);
const RECHECK: Duration = Duration::from_millis(100);

pub struct Reserve<K> {
    pool_size: usize,
    /// When each apply in flight was let in.
    applies: Mutex<HashMap<ProcessKey, Vec<Instant>>>,
    refused: Mutex<HashSet<K>>,
}

/// Counts as an apply in flight until it is dropped.
pub struct Permit<'a, K> {
    reserve: &'a Reserve<K>,
    process: ProcessKey,
    since: Instant,
}

impl<K: Clone + Eq + Hash> Reserve<K> {
    pub fn new(pool_size: usize) -> Self {
        Self { pool_size, applies: Mutex::default(), refused: Mutex::default() }
    }

    /// Nobody knows beforehand which apply will be slow. So the last process waits until another has
    /// none in flight, or has shown that its own are quick.
    pub async fn enter(&self, process: ProcessKey, key: &K) -> Result<Permit<'_, K>, Fault> {
        let asked = Instant::now();
        loop {
            match self.try_enter(process, asked) {
                Ok(Some(permit)) => return Ok(permit),
                Ok(None) => sleep(RECHECK).await,
                Err(fault) => {
                    locked(&self.refused).insert(key.clone());
                    return Err(fault);
                }
            }
        }
    }

    /// Those that should try again now, and not only after their back-off.
    pub fn take_refused_if_room(&self) -> HashSet<K> {
        let has_room = locked(&self.applies).len() + 1 < self.pool_size;
        if has_room { std::mem::take(&mut locked(&self.refused)) } else { HashSet::new() }
    }

    fn try_enter(
        &self,
        process: ProcessKey,
        asked: Instant,
    ) -> Result<Option<Permit<'_, K>>, Fault> {
        let (mut applies, now) = (locked(&self.applies), Instant::now());
        let lasts = |since: &[Instant], age| since.iter().any(|since| now - *since >= age);
        let is_slow = |since: &Vec<Instant>| lasts(since, SLOW);
        let others =
            || applies.iter().filter(|(other, _)| **other != process).map(|(_, since)| since);
        let is_last = self.pool_size >= SMALLEST_POOL && others().count() >= self.pool_size - 1;
        if is_last && !applies.get(&process).is_some_and(is_slow) {
            let all_slow = others().all(is_slow);
            if all_slow && (now - asked >= PATIENCE || others().all(|since| lasts(since, PATIENCE)))
            {
                return Err(Fault::Failed(format!(
                    "{} of {} plugin processes are busy with slow applies, and the last is kept for reads; \
                     this change waits for one of them, or raise --max-plugins",
                    self.pool_size - 1,
                    self.pool_size
                )));
            }
            if all_slow || now - asked < SLOW {
                return Ok(None);
            }
        }
        applies.entry(process).or_default().push(now);
        Ok(Some(Permit { reserve: self, process, since: now }))
    }
}

impl<K> Drop for Permit<'_, K> {
    fn drop(&mut self) {
        let mut applies = locked(&self.reserve.applies);
        let Some(all) = applies.get_mut(&self.process) else { return };
        if let Some(at) = all.iter().position(|since| *since == self.since) {
            all.swap_remove(at);
        }
        if all.is_empty() {
            applies.remove(&self.process);
        }
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;

    fn at_once(reserve: &Reserve<u8>, process: u8) -> Permit<'_, u8> {
        reserve.enter([process; 32], &process).now_or_never().unwrap().ok().unwrap()
    }

    #[tokio::test(start_paused = true)]
    async fn the_last_process_is_refused_while_all_others_are_slow() {
        let (reserve, start) = (Reserve::new(4), Instant::now());
        let mut slow = Vec::from([1, 2, 3, 3].map(|process| at_once(&reserve, process)));
        assert!(reserve.enter([4; 32], &4).await.is_err());
        assert_eq!(start.elapsed(), PATIENCE);
        at_once(&reserve, 1);
        slow.pop();
        assert!(reserve.enter([4; 32], &4).now_or_never().unwrap().is_err());
        assert!(reserve.take_refused_if_room().is_empty());
        slow.pop();
        assert_eq!(reserve.take_refused_if_room(), [4].into());
        at_once(&reserve, 4);
    }

    #[tokio::test(start_paused = true)]
    async fn applies_that_load_has_slowed_are_waited_for() {
        let reserve = Reserve::new(4);
        let _slow = [1, 2].map(|process| at_once(&reserve, process));
        let (third, start) = (at_once(&reserve, 3), Instant::now());
        let end = async move {
            sleep(SLOW * 2).await;
            drop(third);
        };
        let ((), entered) = tokio::join!(end, reserve.enter([4; 32], &4));
        assert!(entered.is_ok());
        assert!(start.elapsed() >= SLOW * 2);
    }

    #[tokio::test(start_paused = true)]
    async fn an_endless_run_of_quick_applies_does_not_keep_it_waiting() {
        let reserve = Reserve::new(4);
        let _slow = [1, 2].map(|process| at_once(&reserve, process));
        let quick = async {
            let mut held = at_once(&reserve, 3);
            loop {
                sleep(Duration::from_secs(1)).await;
                drop(std::mem::replace(&mut held, at_once(&reserve, 3)));
            }
        };
        let start = Instant::now();
        tokio::select! {
            biased;
            () = quick => {}
            entered = reserve.enter([4; 32], &4) => assert!(entered.is_ok()),
        }
        assert_eq!(start.elapsed(), SLOW);
    }

    #[tokio::test(start_paused = true)]
    async fn a_small_pool_keeps_no_reserve() {
        let reserve = Reserve::new(3);
        let _all = [1, 2, 3].map(|process| at_once(&reserve, process));
        assert_eq!(locked(&reserve.applies).len(), 3);
    }
}
