use futures::FutureExt;

use super::*;

const POLL: Duration = Duration::from_secs(600);
const DEFAULTS: Limits = Limits { reads: 100, passes_per_lane: 16, applies_per_group: 200 };

fn queue(keys: &[(u32, char, Lane)]) -> Queue<u32, char> {
    let queue = Queue::new(Limits { reads: 8, passes_per_lane: 2, applies_per_group: 1 }, POLL);
    keys.iter().for_each(|(key, group, lane)| queue.wake_if_idle(key, group, Due::Now(*lane)));
    queue
}

fn due(queue: &Queue<u32, char>) -> Vec<u32> {
    std::iter::from_fn(|| queue.next().now_or_never()).map(|taken| taken.key).collect()
}

#[tokio::test(start_paused = true)]
async fn changes_go_first_and_a_full_group_holds_up_no_other() {
    use Lane::*;
    let queue = queue(&[
        (1, 'a', Poll),
        (2, 'a', Poll),
        (3, 'a', Change),
        (4, 'b', Poll),
        (5, 'a', Poll),
        (3, 'a', Poll),
    ]);
    assert_eq!(due(&queue), [3, 4, 1, 2]);
    queue.finish(&1, Then::Rest, Pressure::Answered);
    assert_eq!(due(&queue), [5]);
}

#[tokio::test(start_paused = true)]
async fn a_key_woken_during_its_pass_runs_again_afterwards() {
    let queue = queue(&[(1, 'a', Lane::Change)]);
    assert_eq!(due(&queue), [1]);
    queue.wake(&1, &'a', Due::Now(Lane::Change));
    assert!(due(&queue).is_empty());
    queue.finish(&1, Then::Rest, Pressure::Answered);
    assert_eq!(due(&queue), [1]);
}

#[tokio::test(start_paused = true)]
async fn slow_applies_free_their_place_and_wait_their_turn() {
    let queue = queue(&[1, 2, 3, 4].map(|key| (key, 'a', Lane::Change)));
    assert_eq!(due(&queue), [1, 2]);
    assert_eq!((queue.admit(&1), queue.admit(&2)), (true, false));
    queue.finish(&2, Then::Park, Pressure::Answered);
    assert_eq!(due(&queue), [3]);
    queue.note_lasting(&1, Duration::from_secs(1));
    assert!(due(&queue).is_empty(), "another change has just ended, so it may be mere load");
    queue.note_lasting(&1, SURELY_SLOW);
    assert_eq!(due(&queue), [4]);
    queue.finish(&3, Then::Rest, Pressure::Answered);
    assert!(due(&queue).is_empty());
    queue.finish(&1, Then::Rest, Pressure::Answered);
    assert_eq!(due(&queue), [2]);
}

#[tokio::test(start_paused = true)]
async fn back_off_doubles_up_to_its_limit() {
    let queue = queue(&[(1, 'a', Lane::Change)]);
    let mut waits = Vec::new();
    for _ in 0..5 {
        let since = Instant::now();
        let key = queue.next().await.key;
        waits.push(since.elapsed().as_secs());
        queue.finish(
            &key,
            Then::BackOff { base: Duration::from_secs(1), max: Duration::from_secs(5) },
            Pressure::Answered,
        );
    }
    assert_eq!(waits, [0, 1, 2, 4, 5]);
}

const IN_A_SECOND: Then =
    Then::BackOff { base: Duration::from_secs(1), max: Duration::from_secs(1) };

/// Each of the keys has failed once as a change, and falls due in a second.
fn failed_changes(keys: std::ops::Range<u32>, group: char) -> Queue<u32, char> {
    let queue = queue(&[]);
    for key in keys {
        queue.wake_if_idle(&key, &group, Due::Now(Lane::Change));
        assert_eq!(due(&queue), [key]);
        queue.finish(&key, IN_A_SECOND, Pressure::Answered);
    }
    queue
}

/// After that second, one at a time.
async fn next_keys(queue: &Queue<u32, char>, count: usize) -> Vec<u32> {
    tokio::time::advance(Duration::from_secs(1)).await;
    let mut keys = Vec::new();
    for _ in 0..count {
        let key = queue.next().await.key;
        queue.finish(&key, Then::Rest, Pressure::Answered);
        keys.push(key);
    }
    keys
}

#[tokio::test(start_paused = true)]
async fn a_retry_stays_one_however_often_it_fails_and_a_failed_poll_stays_a_poll() {
    use Lane::*;
    for (first, later) in
        [(Due::Now(Change), Retry), (Due::Now(Poll), Poll), (Due::FirstLook, Poll)]
    {
        let queue = queue(&[]);
        queue.wake(&0, &'a', first);
        assert_eq!(due(&queue), [0]);
        for _ in 0..10 {
            queue.finish(&0, IN_A_SECOND, Pressure::Answered);
            assert_eq!(queue.next().await.lane, later);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn retries_follow_changes_and_alternate_with_overdue_polls() {
    let queue = failed_changes(0..3, 'a');
    fill(&queue, 10..20, 'a', Lane::Poll);
    fill(&queue, 20..21, 'a', Lane::Change);
    assert_eq!(next_keys(&queue, 8).await, [20, 0, 10, 1, 11, 2, 12, 13]);
}

#[tokio::test(start_paused = true)]
async fn a_retry_overtakes_the_polls_of_its_own_group_only() {
    let queue = failed_changes(0..1, 'a');
    fill(&queue, 10..12, 'b', Lane::Poll);
    fill(&queue, 12..13, 'a', Lane::Poll);
    fill(&queue, 13..15, 'b', Lane::Poll);
    assert_eq!(next_keys(&queue, 6).await, [10, 11, 0, 12, 13, 14]);
}

#[tokio::test(start_paused = true)]
async fn retries_that_hang_take_no_place_of_a_change_or_a_poll() {
    let queue = failed_changes(0..3, 'a');
    tokio::time::advance(Duration::from_secs(1)).await;
    assert_eq!(due(&queue), [0, 1]);
    fill(&queue, 10..11, 'a', Lane::Change);
    fill(&queue, 11..12, 'a', Lane::Poll);
    assert_eq!(due(&queue), [10, 11]);
}

#[tokio::test(start_paused = true)]
async fn a_change_that_is_put_off_keeps_its_lane_when_a_poll_is_asked_for() {
    use Lane::*;
    for (then, kept) in [(Then::After(POLL, Change), Change), (IN_A_SECOND, Retry)] {
        let queue = queue(&[(0, 'a', Change)]);
        assert_eq!(due(&queue), [0]);
        queue.finish(&0, then, Pressure::Answered);
        queue.wake_if_idle(&0, &'a', Due::Now(Poll));
        assert_eq!(queue.next().await.lane, kept);
    }
}

fn fill(queue: &Queue<u32, char>, keys: std::ops::Range<u32>, group: char, lane: Lane) {
    keys.for_each(|key| queue.wake_if_idle(&key, &group, Due::Now(lane)));
}

/// Runs `count` passes that take no time, and returns how long that took and their groups.
async fn work(queue: &Queue<u32, char>, count: usize, pressure: Pressure) -> (Duration, String) {
    let (since, mut groups) = (Instant::now(), String::new());
    for _ in 0..count {
        let taken = queue.next().await;
        queue.finish(&taken.key, Then::Rest, pressure);
        groups.push(taken.group);
    }
    (since.elapsed(), groups)
}

#[tokio::test(start_paused = true)]
async fn two_hundred_slow_applies_delay_no_read() {
    let queue = Queue::new(DEFAULTS, POLL);
    for key in 0..200 {
        queue.wake_if_idle(&key, &'a', Due::Now(Lane::Change));
        assert_eq!(due(&queue), [key]);
        assert!(queue.admit(&key));
        // Another group's changes say nothing of this one's load.
        fill(&queue, 999..1000, 'b', Lane::Change);
        assert_eq!(work(&queue, 1, Pressure::Answered).await.1, "b");
        queue.note_lasting(&key, Duration::from_secs(1));
    }
    fill(&queue, 200..216, 'a', Lane::Poll);
    fill(&queue, 216..232, 'a', Lane::Change);
    assert_eq!(due(&queue).len(), 32);
}

#[tokio::test(start_paused = true)]
async fn groups_that_hang_leave_room_for_another() {
    let queue = Queue::new(DEFAULTS, POLL);
    for (at, group) in (0..).zip('a'..='h') {
        fill(&queue, at * 50..at * 50 + 50, group, Lane::Poll);
    }
    assert!(due(&queue).len() > 80);
    fill(&queue, 1000..1100, 'z', Lane::Poll);
    assert_eq!(work(&queue, 100, Pressure::Answered).await, (Duration::ZERO, "z".repeat(100)));
}

#[tokio::test(start_paused = true)]
async fn groups_that_hang_in_every_place_cost_another_only_its_first_seconds() {
    let queue = Queue::new(DEFAULTS, POLL);
    let mut hanging = 0;
    for (at, group) in (0..).zip('a'..='t') {
        fill(&queue, at * 50..at * 50 + 16, group, Lane::Poll);
        hanging += due(&queue).len();
    }
    assert!(hanging >= DEFAULTS.reads);
    fill(&queue, 2000..2100, 'z', Lane::Poll);
    assert_eq!(due(&queue), [2000]);
    let of_z = || due(&queue).into_iter().filter(|key| *key >= 2000).count();
    let mut started = 1;
    for _ in 0..3 {
        tokio::time::advance(Duration::from_secs(11)).await;
        started += of_z();
    }
    assert_eq!(started, DEFAULTS.passes_per_lane);
}

#[tokio::test(start_paused = true)]
async fn a_throttled_group_slows_down_alone_and_recovers() {
    let queue = Queue::new(DEFAULTS, POLL);
    fill(&queue, 0..200, 'a', Lane::Poll);
    assert_eq!(work(&queue, 6, Pressure::Throttled).await.0.as_secs(), 11);
    fill(&queue, 200..250, 'b', Lane::Poll);
    assert_eq!(work(&queue, 50, Pressure::Answered).await, (Duration::ZERO, "b".repeat(50)));
    assert_eq!(queue.load(|_| true).throttled_groups, 1);
    work(&queue, 100, Pressure::Answered).await;
    assert_eq!(work(&queue, 94, Pressure::Answered).await.0, Duration::ZERO);
    assert_eq!(queue.load(|_| true).throttled_groups, 0);
}

#[tokio::test(start_paused = true)]
async fn passes_keep_to_the_rate_after_a_burst() {
    let queue = Queue::new(DEFAULTS, POLL);
    fill(&queue, 0..1500, 'a', Lane::Change);
    assert_eq!(work(&queue, 1000, Pressure::Answered).await.0, Duration::ZERO);
    assert_eq!(work(&queue, 500, Pressure::Answered).await.0.as_secs_f64().round(), 5.0);
}

#[tokio::test(start_paused = true)]
async fn first_looks_are_paced_yet_end_within_the_interval_and_hold_up_no_change() {
    let queue = Queue::new(DEFAULTS, Duration::from_secs(100));
    (0..5000).for_each(|key| queue.wake(&key, &'a', Due::FirstLook));
    assert_eq!(work(&queue, 2500, Pressure::Answered).await.0.as_secs(), 49);
    queue.wake_if_idle(&4999, &'a', Due::Now(Lane::Change));
    assert_eq!(due(&queue), [4999]);
    assert!(work(&queue, 2499, Pressure::Answered).await.0.as_secs() <= 50);
}

#[tokio::test(start_paused = true)]
async fn first_looks_come_one_group_after_another() {
    let queue = Queue::new(DEFAULTS, POLL);
    for (key, group) in (0..9).zip("abc".chars().cycle()) {
        queue.wake(&key, &group, Due::FirstLook);
    }
    let mut groups = Vec::from_iter(work(&queue, 9, Pressure::Answered).await.1.chars());
    groups.dedup();
    assert_eq!(groups.len(), 3);
}

#[tokio::test(start_paused = true)]
async fn first_looks_pause_while_a_poll_waits_for_the_pool_but_not_for_a_group_that_hangs() {
    let queue = queue(&[(1, 'a', Lane::Poll), (2, 'a', Lane::Poll)]);
    assert_eq!(due(&queue), [1, 2]);
    queue.enter(&1, Phase::Blocked);
    queue.wake(&3, &'a', Due::FirstLook);
    queue.wake(&4, &'b', Due::FirstLook);
    assert!(due(&queue).is_empty());
    assert_eq!(queue.load(|_| true).due, 3);
    queue.enter(&1, Phase::Reading);
    assert_eq!(due(&queue), [4]);
}

#[tokio::test(start_paused = true)]
async fn a_pass_that_waits_for_the_pool_holds_up_its_own_lane_only() {
    let queue = queue(&[(1, 'a', Lane::Change)]);
    assert_eq!(due(&queue), [1]);
    queue.enter(&1, Phase::Blocked);
    fill(&queue, 2..3, 'a', Lane::Change);
    fill(&queue, 3..4, 'a', Lane::Poll);
    fill(&queue, 4..5, 'b', Lane::Change);
    assert_eq!(due(&queue), [4, 3]);
    queue.finish(&3, Then::Rest, Pressure::Answered);
    tokio::time::advance(STALLED * 2).await;
    let load = queue.load(|group| *group == 'a');
    assert_eq!((load.due, load.running, load.slow), (2, 0, 0), "it holds up no handover");
    queue.enter(&1, Phase::Reading);
    assert_eq!(due(&queue), [2]);
}

#[tokio::test(start_paused = true)]
async fn any_number_of_groups_run_at_once() {
    let queue = Queue::new(DEFAULTS, POLL);
    (0..200).for_each(|key| queue.wake(&key, &key, Due::Now(Lane::Change)));
    assert_eq!(std::iter::from_fn(|| queue.next().now_or_never()).count(), 200);
}

#[tokio::test(start_paused = true)]
async fn a_group_that_is_cleared_keeps_only_its_running_pass() {
    let queue = queue(&[(1, 'a', Lane::Change)]);
    assert_eq!(due(&queue), [1]);
    fill(&queue, 2..4, 'a', Lane::Poll);
    queue.clear(&'a');
    let load = queue.load(|_| true);
    assert_eq!((load.running, load.due, due(&queue).len()), (1, 0, 0));
    fill(&queue, 2..3, 'a', Lane::Poll);
    assert_eq!(due(&queue), [2]);
}

#[tokio::test(start_paused = true)]
async fn endless_polls_do_not_keep_a_first_look_waiting_for_ever() {
    use Lane::*;
    let (queue, start) = (queue(&[(1, 'a', Poll), (2, 'b', Poll)]), Instant::now());
    queue.wake(&3, &'a', Due::FirstLook);
    loop {
        let key = queue.next().await.key;
        if key == 3 {
            break;
        }
        assert!(start.elapsed() < POLL + Duration::from_secs(20));
        tokio::time::advance(Duration::from_secs(5)).await;
        queue.finish(&key, Then::After(Duration::ZERO, Poll), Pressure::Answered);
    }
    assert!(start.elapsed() > POLL);
}
