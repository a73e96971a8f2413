use futures::FutureExt;

use super::*;

const POLL: Duration = Duration::from_secs(600);
const DEFAULTS: Limits = Limits { reads: 100, reads_per_group: 16, applies_per_group: 200 };

fn queue(keys: &[(u32, char, Priority)]) -> Queue<u32, char> {
    let queue = Queue::new(Limits { reads: 8, reads_per_group: 2, applies_per_group: 1 }, 2, POLL);
    keys.iter().for_each(|(key, group, priority)| queue.wake(key, group, *priority, false));
    queue
}

fn due(queue: &Queue<u32, char>) -> Vec<u32> {
    std::iter::from_fn(|| queue.next().now_or_never()).map(|taken| taken.key).collect()
}

#[tokio::test(start_paused = true)]
async fn changes_go_first_and_a_full_group_holds_up_no_other() {
    use Priority::*;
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
    let queue = queue(&[(1, 'a', Priority::Change)]);
    assert_eq!(due(&queue), [1]);
    queue.wake(&1, &'a', Priority::Change, true);
    assert!(due(&queue).is_empty());
    queue.finish(&1, Then::Rest, Pressure::Answered);
    assert_eq!(due(&queue), [1]);
}

#[tokio::test(start_paused = true)]
async fn slow_applies_free_their_place_and_wait_their_turn() {
    let queue = queue(&[1, 2, 3, 4].map(|key| (key, 'a', Priority::Change)));
    assert_eq!(due(&queue), [1, 2]);
    assert_eq!((queue.admit(&1), queue.admit(&2)), (true, false));
    queue.finish(&2, Then::WhenAdmitted, Pressure::Answered);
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
    let queue = queue(&[(1, 'a', Priority::Change)]);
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
        queue.wake(&key, &group, Priority::Change, false);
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
    use Priority::*;
    for (first, later) in [(Change, Retry), (Poll, Poll), (Survey, Poll)] {
        let queue = queue(&[(0, 'a', first)]);
        assert_eq!(due(&queue), [0]);
        for _ in 0..10 {
            queue.finish(&0, IN_A_SECOND, Pressure::Answered);
            assert_eq!(queue.next().await.priority, later);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn retries_follow_changes_and_alternate_with_overdue_polls() {
    let queue = failed_changes(0..3, 'a');
    fill(&queue, 10..20, 'a', Priority::Poll);
    fill(&queue, 20..21, 'a', Priority::Change);
    assert_eq!(next_keys(&queue, 8).await, [20, 0, 10, 1, 11, 2, 12, 13]);
}

#[tokio::test(start_paused = true)]
async fn a_retry_overtakes_the_polls_of_its_own_group_only() {
    let queue = failed_changes(0..1, 'a');
    fill(&queue, 10..12, 'b', Priority::Poll);
    fill(&queue, 12..13, 'a', Priority::Poll);
    fill(&queue, 13..15, 'b', Priority::Poll);
    assert_eq!(next_keys(&queue, 6).await, [10, 11, 0, 12, 13, 14]);
}

#[tokio::test(start_paused = true)]
async fn retries_that_hang_take_no_place_of_a_change_or_a_poll() {
    let queue = failed_changes(0..3, 'a');
    tokio::time::advance(Duration::from_secs(1)).await;
    assert_eq!(due(&queue), [0, 1]);
    fill(&queue, 10..11, 'a', Priority::Change);
    fill(&queue, 11..12, 'a', Priority::Poll);
    assert_eq!(due(&queue), [10, 11]);
}

#[tokio::test(start_paused = true)]
async fn a_change_that_is_put_off_keeps_its_priority_when_a_poll_is_asked_for() {
    use Priority::*;
    for (then, kept) in [(Then::After(POLL, Change), Change), (IN_A_SECOND, Retry)] {
        let queue = queue(&[(0, 'a', Change)]);
        assert_eq!(due(&queue), [0]);
        queue.finish(&0, then, Pressure::Answered);
        queue.wake(&0, &'a', Poll, false);
        assert_eq!(queue.next().await.priority, kept);
    }
}

fn fill(queue: &Queue<u32, char>, keys: std::ops::Range<u32>, group: char, priority: Priority) {
    keys.for_each(|key| queue.wake(&key, &group, priority, false));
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
    let queue = Queue::new(DEFAULTS, 10, POLL);
    for key in 0..200 {
        queue.wake(&key, &'a', Priority::Change, false);
        assert_eq!(due(&queue), [key]);
        assert!(queue.admit(&key));
        // Another group's changes say nothing of this one's load.
        fill(&queue, 999..1000, 'b', Priority::Change);
        assert_eq!(work(&queue, 1, Pressure::Answered).await.1, "b");
        queue.note_lasting(&key, Duration::from_secs(1));
    }
    fill(&queue, 200..216, 'a', Priority::Poll);
    fill(&queue, 216..232, 'a', Priority::Change);
    assert_eq!(due(&queue).len(), 32);
}

#[tokio::test(start_paused = true)]
async fn groups_that_hang_leave_room_for_another() {
    let queue = Queue::new(DEFAULTS, 10, POLL);
    for (at, group) in (0..).zip('a'..='h') {
        fill(&queue, at * 50..at * 50 + 50, group, Priority::Poll);
    }
    assert!(due(&queue).len() > 80);
    fill(&queue, 1000..1100, 'z', Priority::Poll);
    assert_eq!(work(&queue, 100, Pressure::Answered).await, (Duration::ZERO, "z".repeat(100)));
}

#[tokio::test(start_paused = true)]
async fn groups_that_hang_in_every_place_cost_another_only_its_first_seconds() {
    let queue = Queue::new(DEFAULTS, 30, POLL);
    let mut hanging = 0;
    for (at, group) in (0..).zip('a'..='t') {
        fill(&queue, at * 50..at * 50 + 16, group, Priority::Poll);
        hanging += due(&queue).len();
    }
    assert!(hanging >= DEFAULTS.reads);
    fill(&queue, 2000..2100, 'z', Priority::Poll);
    assert_eq!(due(&queue), [2000]);
    let of_z = || due(&queue).into_iter().filter(|key| *key >= 2000).count();
    let mut started = 1;
    for _ in 0..3 {
        tokio::time::advance(Duration::from_secs(11)).await;
        started += of_z();
    }
    assert_eq!(started, DEFAULTS.reads_per_group);
}

#[tokio::test(start_paused = true)]
async fn a_throttled_group_slows_down_alone_and_recovers() {
    let queue = Queue::new(DEFAULTS, 10, POLL);
    fill(&queue, 0..200, 'a', Priority::Poll);
    assert_eq!(work(&queue, 6, Pressure::Throttled).await.0.as_secs(), 11);
    fill(&queue, 200..250, 'b', Priority::Poll);
    assert_eq!(work(&queue, 50, Pressure::Answered).await, (Duration::ZERO, "b".repeat(50)));
    assert_eq!(queue.totals().throttled, 1);
    work(&queue, 100, Pressure::Answered).await;
    assert_eq!(work(&queue, 94, Pressure::Answered).await.0, Duration::ZERO);
    assert_eq!(queue.totals().throttled, 0);
}

#[tokio::test(start_paused = true)]
async fn passes_keep_to_the_rate_after_a_burst() {
    let queue = Queue::new(DEFAULTS, 10, POLL);
    fill(&queue, 0..1500, 'a', Priority::Change);
    assert_eq!(work(&queue, 1000, Pressure::Answered).await.0, Duration::ZERO);
    assert_eq!(work(&queue, 500, Pressure::Answered).await.0.as_secs_f64().round(), 5.0);
}

#[tokio::test(start_paused = true)]
async fn a_survey_is_paced_yet_ends_within_the_interval_and_holds_up_no_change() {
    let queue = Queue::new(DEFAULTS, 10, Duration::from_secs(100));
    fill(&queue, 0..5000, 'a', Priority::Survey);
    assert_eq!(work(&queue, 2500, Pressure::Answered).await.0.as_secs(), 49);
    queue.wake(&4999, &'a', Priority::Change, false);
    assert_eq!(due(&queue), [4999]);
    assert!(work(&queue, 2499, Pressure::Answered).await.0.as_secs() <= 50);
}

#[tokio::test(start_paused = true)]
async fn a_group_keeps_its_seat_until_its_polls_are_done_or_a_change_needs_it() {
    let queue = Queue::new(DEFAULTS, 1, POLL);
    for (key, group) in (0..9).zip("abc".chars().cycle()) {
        queue.wake(&key, &group, Priority::Poll, false);
    }
    let first = work(&queue, 4, Pressure::Answered).await.1;
    assert_eq!(first[..3], first[..1].repeat(3));
    queue.wake(&9, &'d', Priority::Change, false);
    assert_eq!(work(&queue, 1, Pressure::Answered).await.1, "d");
}

#[tokio::test(start_paused = true)]
async fn a_busy_or_stuck_group_does_not_keep_the_only_seat_for_ever() {
    let queue = Queue::new(DEFAULTS, 1, POLL);
    fill(&queue, 0..10_000, 'a', Priority::Change);
    work(&queue, 1, Pressure::Answered).await;
    queue.wake(&10_000, &'b', Priority::Poll, false);
    assert!(work(&queue, 4100, Pressure::Answered).await.1.contains('b'));

    queue.clear(&'a');
    queue.wake(&0, &'a', Priority::Change, false);
    assert_eq!(queue.next().await.key, 0);
    queue.wake(&1, &'b', Priority::Change, false);
    assert!((30..=31).contains(&work(&queue, 1, Pressure::Answered).await.0.as_secs()));
}

#[tokio::test(start_paused = true)]
async fn endless_polls_do_not_keep_a_first_look_waiting_for_ever() {
    use Priority::*;
    let (queue, start) =
        (queue(&[(1, 'a', Poll), (2, 'b', Poll), (3, 'a', Survey)]), Instant::now());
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
