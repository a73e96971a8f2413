//! The failure detector: how long a Lease has been seen not to change.

use std::time::Duration;

use tokio::time::Instant;

/// The most that the time between two looks counts for. What kept us from the API server may have
/// kept the others too. Slow looks therefore delay a verdict, but never prevent it.
const LONGEST_GAP: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct Silence<T> {
    last_look: Option<(T, Instant)>,
    length: Duration,
}

impl<T: PartialEq> Silence<T> {
    /// Returns how long `value` has stayed the same. That is never more than the time that has passed.
    pub fn observe(&mut self, value: T) -> Duration {
        self.length = match &self.last_look {
            Some((seen, at)) if *seen == value => self.length + at.elapsed().min(LONGEST_GAP),
            _ => Duration::ZERO,
        };
        self.last_look = Some((value, Instant::now()));
        self.length
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The silence in seconds at each look, which comes so many seconds after the one before.
    async fn silences<const N: usize>(looks: [(u64, &str); N]) -> Vec<u64> {
        let mut silence = Silence::default();
        let mut lengths = Vec::new();
        for (seconds, version) in looks {
            tokio::time::advance(Duration::from_secs(seconds)).await;
            lengths.push(silence.observe(version).as_secs());
        }
        lengths
    }

    #[tokio::test(start_paused = true)]
    async fn silence_counts_from_the_first_look_at_each_version() {
        let looks = [(9, "1"), (2, "1"), (2, "1"), (2, "2"), (1, "2")];
        assert_eq!(silences(looks).await, [0, 2, 4, 0, 1]);
    }

    #[tokio::test(start_paused = true)]
    async fn an_outage_of_ours_is_not_held_against_others() {
        assert_eq!(silences([(0, "1"), (2, "1"), (600, "1")]).await, [0, 2, 5]);
    }

    #[tokio::test(start_paused = true)]
    async fn silence_adds_up_however_slow_the_api_server_is() {
        assert_eq!(silences([(8, "1"); 5]).await, [0, 3, 6, 9, 12]);
    }
}
