use std::cell::Cell;

use futures::FutureExt;
use tokio::time::sleep;

use super::{Answer::*, Purpose::*, *};

const TURN: Duration = Duration::from_secs(30);
const PASS: Duration = Duration::from_millis(100);

fn pool(processes: usize) -> Pool<()> {
    Pool::new(PoolLimits { processes, idle: Duration::from_secs(600) })
}

fn key(name: char) -> ProcessKey {
    [name as u8; 32]
}

/// Waits, and returns the answer with the whole seconds that it took.
async fn answer(permit: &Permit<()>) -> (Answer, u64) {
    let since = Instant::now();
    permit.wait().await;
    (permit.answer(), since.elapsed().as_secs())
}

/// Passes that overlap, so that their place is never free of itself.
async fn keep_busy(request: impl Fn() -> Permit<()>) {
    let worker = async |delay| {
        sleep(delay).await;
        loop {
            let permit = request();
            permit.wait().await;
            sleep(PASS).await;
        }
    };
    tokio::join!(worker(Duration::ZERO), worker(PASS / 2));
}

async fn beside<T>(endless: impl Future<Output = ()>, test: impl Future<Output = T>) -> T {
    tokio::select! {
        biased;
        () = endless => panic!("it has ended"),
        result = test => result,
    }
}

#[tokio::test(start_paused = true)]
async fn any_number_of_passes_share_one_process() {
    let pool = pool(1);
    let permits = Vec::from_iter((0..200).map(|_| pool.request(key('a'), Change)));
    assert!(permits.iter().all(|permit| permit.answer() == Granted));
    assert_eq!(pool.process_count(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_process_keeps_its_place_until_its_polls_are_done_or_a_change_needs_it() {
    let pool = pool(1);
    let first = pool.request(key('a'), Poll);
    let other = pool.request(key('b'), Poll);
    drop(first);
    for _ in 0..2 {
        assert_eq!(pool.request(key('a'), Poll).answer(), Granted);
    }
    assert_eq!(answer(&other).await, (Granted, 1));

    let (poll, change) = (pool.request(key('c'), Poll), pool.request(key('d'), Change));
    let held_back = pool.request(key('b'), Poll);
    drop(other);
    assert_eq!([&change, &poll, &held_back].map(Permit::answer), [Granted, Waiting, Waiting]);
}

#[tokio::test(start_paused = true)]
async fn a_busy_process_makes_way_after_its_turn_and_does_not_take_the_place_straight_back() {
    for purpose in [Change, Poll] {
        let pool = pool(1);
        let test = async {
            let waiter = pool.request(key('b'), purpose);
            assert_eq!(answer(&waiter).await, (Granted, TURN.as_secs()));
            sleep(TURN / 2).await;
            assert_eq!(pool.request(key('b'), purpose).answer(), Granted);
        };
        beside(keep_busy(|| pool.request(key('a'), Change)), test).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_waiter_is_refused_once_every_process_is_stuck_and_those_are_still_served() {
    let pool = pool(1);
    let stuck = pool.request(key('a'), Change);
    let waiter = pool.request(key('b'), Change);
    assert_eq!(answer(&waiter).await, (Refused, TURN.as_secs()));
    assert_eq!(pool.request(key('c'), Poll).answer(), Refused);
    assert_eq!(pool.request(key('a'), Poll).answer(), Granted);
    drop(stuck);
    assert_eq!(waiter.answer(), Granted);
}

#[tokio::test(start_paused = true)]
async fn a_process_with_a_stalled_pass_is_the_last_to_be_asked_to_leave() {
    let pool = pool(2);
    let _stalled = pool.request(key('a'), Poll);
    sleep(STALLED).await;
    let quick = pool.request(key('b'), Poll);
    let change = pool.request(key('c'), Change);
    assert_eq!(pool.request(key('a'), Poll).answer(), Granted);
    drop(quick);
    assert_eq!(change.answer(), Granted);
}

#[tokio::test(start_paused = true)]
async fn the_last_process_never_applies_while_all_others_do() {
    let pool = pool(4);
    let mut slow = Vec::from(['a', 'b', 'c', 'c'].map(|name| pool.request(key(name), Apply)));
    let last = pool.request(key('d'), Apply);
    assert_eq!(last.answer(), Waiting);
    assert_eq!(pool.request(key('e'), Poll).answer(), Granted, "the waiter holds no process");
    assert_eq!(answer(&last).await, (Refused, 25));
    assert_eq!(pool.request(key('a'), Apply).answer(), Granted);
    slow.pop();
    assert_eq!(pool.request(key('d'), Apply).answer(), Refused);
    assert!(pool.is_stuck());
    slow.pop();
    assert!(!pool.is_stuck());
    assert_eq!(last.answer(), Granted);
}

#[tokio::test(start_paused = true)]
async fn applies_that_load_has_slowed_are_waited_for() {
    let pool = pool(4);
    let [_a, _b, third] = ['a', 'b', 'c'].map(|name| pool.request(key(name), Apply));
    let end = async move {
        sleep(STALLED * 2).await;
        drop(third);
    };
    let waiter = pool.request(key('d'), Apply);
    assert_eq!(tokio::join!(end, answer(&waiter)).1, (Granted, 20));
}

#[tokio::test(start_paused = true)]
async fn an_endless_run_of_quick_applies_does_not_keep_another_waiting() {
    let pool = pool(4);
    let _slow = ['a', 'b'].map(|name| pool.request(key(name), Apply));
    let test = async { answer(&pool.request(key('d'), Apply)).await };
    assert_eq!(beside(keep_busy(|| pool.request(key('c'), Apply)), test).await, (Granted, 10));
}

#[tokio::test(start_paused = true)]
async fn an_apply_that_begins_during_the_wait_of_another_counts_against_the_process_for_reads() {
    let pool = pool(4);
    let _slow = ['a', 'b'].map(|name| pool.request(key(name), Apply));
    let (quick, waiter) = (pool.request(key('c'), Apply), pool.request(key('d'), Apply));
    sleep(STALLED - PASS).await;
    let _late = pool.request(key('c'), Apply);
    drop(quick);
    assert_eq!(answer(&waiter).await, (Refused, 25));
    assert_eq!(pool.request(key('e'), Poll).answer(), Granted);
}

#[tokio::test(start_paused = true)]
async fn an_apply_keeps_its_turn_to_apply_while_it_waits_for_a_process() {
    let pool = pool(4);
    let _slow = ['a', 'b'].map(|name| pool.request(key(name), Apply));
    let busy = [('c', Apply), ('e', Change)].map(|(name, purpose)| {
        let pool = &pool;
        keep_busy(move || pool.request(key(name), purpose))
    });
    let test = async { answer(&pool.request(key('d'), Apply)).await };
    assert_eq!(beside(join_all(busy).map(drop), test).await, (Granted, 11));
}

#[tokio::test(start_paused = true)]
async fn a_small_pool_keeps_no_process_for_reads() {
    let pool = pool(3);
    let all = ['a', 'b', 'c'].map(|name| pool.request(key(name), Apply));
    assert!(all.iter().all(|permit| permit.answer() == Granted));
}

#[tokio::test(start_paused = true)]
async fn a_failed_start_answers_for_a_moment_and_its_place_counts_until_it_is_let_go() {
    let pool = pool(1);
    let start = |permit| {
        let failed = pool.process(permit, async { Err(Error::Lost("failed".into())) });
        assert!(failed.now_or_never().unwrap().is_err());
    };
    let permits = [(); 2].map(|()| pool.request(key('a'), Change));
    permits.iter().for_each(start);
    assert_eq!(pool.starts(), 1);
    sleep(FAILURE_MEMORY * 2).await;
    let again = pool.request(key('a'), Change);
    assert_eq!(again.answer(), Waiting);
    drop(permits);
    assert_eq!(again.answer(), Granted);
    assert!(again.value().unwrap().get().is_none());
}

#[tokio::test(start_paused = true)]
async fn only_an_idle_process_is_retired() {
    let pool = pool(2);
    let held = pool.request(key('a'), Poll);
    drop(pool.request(key('b'), Poll));
    pool.retire(key('a'));
    sleep(pool.limits.idle * 2).await;
    assert_eq!(pool.process_count(), 1);
    drop(held);
    pool.retire(key('a'));
    assert_eq!(pool.process_count(), 0);
}

#[tokio::test(start_paused = true)]
async fn a_process_that_is_closed_in_an_apply_still_counts_as_applying() {
    let pool = pool(4);
    let _slow = ['a', 'b', 'c'].map(|name| pool.request(key(name), Apply));
    pool.allocator.lock().close(|closed, _, _| *closed == key('a'));
    assert_eq!(pool.request(key('a'), Apply).answer(), Waiting);
    assert_eq!(pool.request(key('a'), Change).answer(), Granted);
}

#[tokio::test(start_paused = true)]
async fn a_change_goes_before_a_backlog_of_overdue_polls() {
    let pool = pool(2);
    let endless = ('a'..='t').map(|name| {
        keep_busy({
            let pool = &pool;
            move || pool.request(key(name), Poll)
        })
    });
    let test = async {
        sleep(TURN * 3 / 2).await;
        assert_eq!(answer(&pool.request(key('z'), Change)).await, (Granted, 0));
    };
    beside(join_all(endless).map(drop), test).await;
}

/// They share ten processes that take 2 s to start.
struct Accounts {
    allocator: Arc<Mutex<Allocator<OnceCell<()>>>>,
    starts: Cell<usize>,
}

impl Accounts {
    fn new() -> Self {
        Self { allocator: Arc::new(Allocator::new(10, 9).into()), starts: Cell::new(0) }
    }

    async fn create(&self, account: u8) {
        let request = |purpose| allocator::Permit::request(&self.allocator, [account; 32], purpose);
        let granted = async |permit: allocator::Permit<OnceCell<()>>| {
            permit.wait().await;
            assert_eq!(permit.answer(), Granted);
            let start = async || {
                self.starts.update(|starts| starts + 1);
                sleep(Duration::from_secs(2)).await
            };
            permit.value().unwrap().get_or_init(start).await;
            permit
        };
        let read = granted(request(Change)).await;
        let apply = request(Apply);
        drop(read);
        let _apply = granted(apply).await;
        sleep(Duration::from_secs(1)).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_burst_in_two_hundred_accounts_starts_few_processes_twice_and_refuses_nobody() {
    let (accounts, began) = (Accounts::new(), Instant::now());
    join_all((0..200).map(|account| accounts.create(account))).await;
    assert!(accounts.starts.get() <= 230, "{}", accounts.starts.get());
    assert!(began.elapsed() < Duration::from_secs(100), "{:?}", began.elapsed());
}

#[tokio::test(start_paused = true)]
async fn more_busy_accounts_than_processes_start_each_process_at_most_twice_in_a_turn() {
    let (accounts, began) = (Accounts::new(), Instant::now());
    let work = async |account| {
        for _ in 0..150 {
            accounts.create(account).await;
        }
    };
    join_all((0..20).map(work)).await;
    let turns = began.elapsed().div_duration_f64(TURN).ceil() as usize;
    // An account may need one start to read, and another when its turn to apply has come.
    assert!(accounts.starts.get() <= 2 * 10 * turns, "{} in {turns} turns", accounts.starts.get());
}
