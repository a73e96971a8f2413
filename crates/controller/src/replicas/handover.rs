//! Decides what this replica does about one ProviderConfig.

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

#[derive(Debug, PartialEq)]
pub enum Action {
    Keep,
    Claim,
    /// Claim it though it is assigned to another, since its handover has failed.
    TakeBack,
    /// Start no more passes, and delete the Lease once the last has ended.
    Release,
    Ignore,
}

#[derive(Default)]
pub struct Handover {
    holder: Silence<Holder>,
    /// When the last handover failed, and how long the next is put off.
    back_off: Option<(Instant, Duration)>,
}

impl Handover {
    pub fn decide(&mut self, holder: Holder, assignee: Assignee, activity: Activity) -> Action {
        let is_overdue = self.holder.observe(holder) > HANDOVER_TIMEOUT;
        let is_backing_off = self.back_off.is_some_and(|(since, wait)| since.elapsed() < wait);
        // Waiting for a slow pass would leave the other resources unserved for as long.
        let is_slow = activity == Activity::Slow;
        match (holder, assignee) {
            (Holder::Serving, Assignee::Us) => Action::Keep,
            (Holder::Serving, Assignee::Other) if is_slow || is_backing_off => Action::Keep,
            (Holder::Draining | Holder::Nobody, Assignee::Us) => Action::Claim,
            (Holder::Draining, Assignee::Other) if is_slow || is_overdue => Action::TakeBack,
            (Holder::Nobody, Assignee::Other) if is_overdue => Action::TakeBack,
            (Holder::Serving | Holder::Draining, _) => Action::Release,
            (Holder::Other | Holder::Nobody, _) => Action::Ignore,
        }
    }

    /// Puts off the next handover by `first`, or by twice as long as the last time.
    pub fn back_off(&mut self, first: Duration) {
        let wait = self.back_off.map_or(first, |(_, last)| last.saturating_mul(2));
        self.back_off = Some((Instant::now(), wait));
    }

    /// The assignee holds the Lease, so earlier failures no longer count.
    pub fn succeed(&mut self) {
        self.back_off = None;
    }
}

#[cfg(test)]
mod tests {
    use tokio::time::advance;

    use super::{Action::*, Activity::*, *};

    const MINUTE: Duration = Duration::from_secs(60);

    /// The action once nothing has changed for so many seconds.
    async fn after(seconds: u32, holder: Holder, assignee: Assignee, activity: Activity) -> Action {
        let mut handover = Handover::default();
        for _ in 0..seconds {
            handover.decide(holder, assignee, activity);
            advance(Duration::from_secs(1)).await;
        }
        handover.decide(holder, assignee, activity)
    }

    #[tokio::test(start_paused = true)]
    async fn what_another_member_holds_is_never_claimed() {
        for assignee in [Assignee::Us, Assignee::Other, Assignee::Nobody] {
            for activity in [Idle, Busy, Slow] {
                assert_eq!(after(60, Holder::Other, assignee, activity).await, Ignore);
            }
        }
    }

    #[tokio::test(start_paused = true)]
    async fn the_assignee_claims_what_is_free_and_keeps_it() {
        assert_eq!(after(0, Holder::Nobody, Assignee::Us, Idle).await, Claim);
        assert_eq!(after(60, Holder::Serving, Assignee::Us, Idle).await, Keep);
    }

    #[tokio::test(start_paused = true)]
    async fn what_we_began_to_release_is_not_served_again_without_a_claim() {
        assert_eq!(after(0, Holder::Draining, Assignee::Us, Idle).await, Claim);
        assert_eq!(after(0, Holder::Draining, Assignee::Other, Slow).await, TakeBack);
    }

    #[tokio::test(start_paused = true)]
    async fn a_handover_begins_unless_a_pass_is_slow() {
        for (activity, action) in [(Idle, Release), (Busy, Release), (Slow, Keep)] {
            assert_eq!(after(0, Holder::Serving, Assignee::Other, activity).await, action);
        }
    }

    #[tokio::test(start_paused = true)]
    async fn what_is_not_released_or_not_claimed_in_time_is_taken_back() {
        for (holder, meanwhile) in [(Holder::Draining, Release), (Holder::Nobody, Ignore)] {
            assert_eq!(after(10, holder, Assignee::Other, Idle).await, meanwhile);
            assert_eq!(after(11, holder, Assignee::Other, Idle).await, TakeBack);
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_config_that_is_gone_is_released_and_never_claimed() {
        assert_eq!(after(0, Holder::Serving, Assignee::Nobody, Slow).await, Release);
        assert_eq!(after(60, Holder::Draining, Assignee::Nobody, Idle).await, Release);
        assert_eq!(after(60, Holder::Nobody, Assignee::Nobody, Idle).await, Ignore);
    }

    #[tokio::test(start_paused = true)]
    async fn each_failed_handover_doubles_the_back_off_until_one_succeeds() {
        let mut handover = Handover::default();
        for run in [&[1, 2, 4][..], &[1]] {
            for minutes in run {
                handover.back_off(MINUTE);
                advance(MINUTE * *minutes - Duration::from_secs(1)).await;
                assert_eq!(handover.decide(Holder::Serving, Assignee::Other, Idle), Keep);
                advance(Duration::from_secs(1)).await;
                assert_eq!(handover.decide(Holder::Serving, Assignee::Other, Idle), Release);
            }
            handover.succeed();
        }
    }
}
