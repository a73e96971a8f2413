//! Keeps one place in the pool free of slow applies. A process cannot be ended during an apply, so
//! slow applies in all of them would leave none to read for the other accounts.

use std::{collections::HashMap, sync::Mutex, time::Duration};

use jetbridge_lifecycle::Fault;
use jetbridge_plugin::locked;
use tokio::time::{Instant, sleep};

use crate::session::ProcessKey;

/// In a smaller pool, the reserve would cost too large a share of the applies.
const SMALLEST_POOL: usize = 4;
const SLOW: Duration = Duration::from_secs(10);
const RECHECK: Duration = Duration::from_millis(100);

pub struct Reserve {
    pool_size: usize,
    /// When each apply in flight was let in.
    applies: Mutex<HashMap<ProcessKey, Vec<Instant>>>,
}

/// Counts as an apply in flight until it is dropped.
pub struct Permit<'a> {
    reserve: &'a Reserve,
    process: ProcessKey,
    since: Instant,
}

impl Reserve {
    pub fn new(pool_size: usize) -> Self {
        Self { pool_size, applies: Mutex::default() }
    }

    /// Nobody knows beforehand which apply will be slow. So the last process waits until another has
    /// none in flight, or has shown that its own are quick.
    pub async fn enter(&self, process: ProcessKey) -> Result<Permit<'_>, Fault> {
        let asked = Instant::now();
        loop {
            if let Some(permit) = self.try_enter(process, asked)? {
                return Ok(permit);
            }
            sleep(RECHECK).await;
        }
    }

    fn try_enter(&self, process: ProcessKey, asked: Instant) -> Result<Option<Permit<'_>>, Fault> {
        let (mut applies, now) = (locked(&self.applies), Instant::now());
        let is_slow = |since: &Vec<Instant>| since.iter().any(|since| now - *since >= SLOW);
        let others =
            || applies.iter().filter(|(other, _)| **other != process).map(|(_, since)| since);
        let is_last = self.pool_size >= SMALLEST_POOL && others().count() >= self.pool_size - 1;
        if is_last && !applies.get(&process).is_some_and(is_slow) {
            if others().all(is_slow) {
                return Err(Fault::Failed(format!(
                    "{} of {} plugin processes are busy with slow applies, and the last is kept for reads; \
                     this change waits for one of them, or raise --max-plugins",
                    self.pool_size - 1,
                    self.pool_size
                )));
            }
            if now - asked < SLOW {
                return Ok(None);
            }
        }
        applies.entry(process).or_default().push(now);
        Ok(Some(Permit { reserve: self, process, since: now }))
    }
}

impl Drop for Permit<'_> {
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

    fn at_once(reserve: &Reserve, process: u8) -> Permit<'_> {
        reserve.enter([process; 32]).now_or_never().unwrap().ok().unwrap()
    }

    #[tokio::test(start_paused = true)]
    async fn the_last_process_is_refused_while_all_others_are_slow() {
        let (reserve, start) = (Reserve::new(4), Instant::now());
        let mut slow = Vec::from([1, 2, 3, 3].map(|process| at_once(&reserve, process)));
        assert!(reserve.enter([4; 32]).await.is_err());
        assert_eq!(start.elapsed(), SLOW);
        at_once(&reserve, 1);
        slow.pop();
        assert!(reserve.enter([4; 32]).await.is_err());
        slow.pop();
        at_once(&reserve, 4);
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
            entered = reserve.enter([4; 32]) => assert!(entered.is_ok()),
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
