//! Decides whether this replica is to serve one ProviderConfig.

use std::time::Duration;

use tokio::time::Instant;

use super::silence::Silence;

/// How long a ProviderConfig may drain, or lie free, before its handover has failed.
const HANDOVER_TIMEOUT: Duration = Duration::from_secs(10);

/// Which member the ProviderConfig's Lease names.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Holder {
    /// This replica, which starts passes for it.
    Serving,
    /// This replica, which starts none.
    Draining,
    Other,
    #[default]
    Nobody,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Assignee {
    Us,
    Other,
    /// The ProviderConfig is gone, and no resource names it.
    Nobody,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Activity {
    Idle,
    Busy,
    /// A pass is running that will not end soon.
    Slow,
}

pub struct Handover {
    holder: Silence<Holder>,
    first_back_off: Duration,
    /// When the last handover failed, and how long the next is put off.
    back_off: Option<(Instant, Duration)>,
}

impl Handover {
    pub fn new(first_back_off: Duration) -> Self {
        Self { holder: Silence::default(), first_back_off, back_off: None }
    }

    /// A replica serves what is assigned to it, and what it cannot hand over for now.
    pub fn is_ours(&mut self, holder: Holder, assignee: Assignee, activity: Activity) -> bool {
        let is_overdue = self.holder.observe(holder) > HANDOVER_TIMEOUT;
        if holder == Holder::Other || assignee != Assignee::Other {
            self.back_off = None;
            return holder != Holder::Other && assignee == Assignee::Us;
        }
        if self.back_off.is_some_and(|(since, wait)| since.elapsed() < wait) {
            return true;
        }
        // Waiting for a slow pass would leave the other resources unserved for as long.
        let is_slow = activity == Activity::Slow;
        if holder == Holder::Serving {
            return is_slow;
        }
        let has_failed = is_overdue || holder == Holder::Draining && is_slow;
        if has_failed {
            let wait = self.back_off.map(|(_, last)| last.saturating_mul(2));
            self.back_off = Some((Instant::now(), wait.unwrap_or(self.first_back_off)));
        }
        has_failed
    }
}

#[cfg(test)]
mod tests {
    use tokio::time::advance;

    use super::{Activity::*, *};

    const MINUTE: Duration = Duration::from_secs(60);

    /// The verdict once nothing has changed for so many seconds.
    async fn is_ours(seconds: u32, holder: Holder, assignee: Assignee, activity: Activity) -> bool {
        let mut handover = Handover::new(MINUTE);
        for _ in 0..seconds {
            handover.is_ours(holder, assignee, activity);
            advance(Duration::from_secs(1)).await;
        }
        handover.is_ours(holder, assignee, activity)
    }

    #[tokio::test(start_paused = true)]
    async fn what_another_member_holds_is_never_claimed() {
        for assignee in [Assignee::Us, Assignee::Other, Assignee::Nobody] {
            for activity in [Idle, Busy, Slow] {
                assert!(!is_ours(60, Holder::Other, assignee, activity).await);
            }
        }
    }

    #[tokio::test(start_paused = true)]
    async fn the_assignee_claims_what_is_free_or_draining_and_keeps_it() {
        assert!(is_ours(0, Holder::Nobody, Assignee::Us, Idle).await);
        assert!(is_ours(0, Holder::Draining, Assignee::Us, Idle).await);
        assert!(is_ours(60, Holder::Serving, Assignee::Us, Idle).await);
    }

    #[tokio::test(start_paused = true)]
    async fn a_handover_begins_and_goes_on_unless_a_pass_is_slow() {
        for holder in [Holder::Serving, Holder::Draining] {
            for (activity, stays) in [(Idle, false), (Busy, false), (Slow, true)] {
                assert_eq!(is_ours(0, holder, Assignee::Other, activity).await, stays);
            }
        }
    }

    #[tokio::test(start_paused = true)]
    async fn what_is_not_released_or_not_claimed_in_time_is_taken_back() {
        for holder in [Holder::Draining, Holder::Nobody] {
            assert!(!is_ours(10, holder, Assignee::Other, Idle).await);
            assert!(is_ours(11, holder, Assignee::Other, Idle).await);
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_config_that_is_gone_is_released_and_never_claimed() {
        assert!(!is_ours(0, Holder::Serving, Assignee::Nobody, Slow).await);
        assert!(!is_ours(60, Holder::Draining, Assignee::Nobody, Idle).await);
        assert!(!is_ours(60, Holder::Nobody, Assignee::Nobody, Idle).await);
    }

    #[tokio::test(start_paused = true)]
    async fn each_failed_handover_doubles_the_back_off_until_one_succeeds() {
        let mut handover = Handover::new(MINUTE);
        let mut is_ours = |holder, activity| handover.is_ours(holder, Assignee::Other, activity);
        for run in [&[1, 2, 4][..], &[1]] {
            for minutes in run {
                // The second verdict is for a claim that has to be tried again.
                assert!(is_ours(Holder::Draining, Slow) && is_ours(Holder::Draining, Slow));
                advance(MINUTE * *minutes - Duration::from_secs(1)).await;
                assert!(is_ours(Holder::Serving, Idle));
                advance(Duration::from_secs(1)).await;
                assert!(!is_ours(Holder::Serving, Idle));
            }
            assert!(!is_ours(Holder::Other, Idle));
        }
    }
}
