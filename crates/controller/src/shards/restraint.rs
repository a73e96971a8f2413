//! Keeps a handover that does not work from costing a ProviderConfig its service.

use std::{collections::HashMap, time::Duration};

use tokio::time::Instant;

/// Replicas that see different resources may each leave a free ProviderConfig to the other.
const UNCLAIMED: Duration = Duration::from_secs(10);
const LONGEST_STAY: Duration = Duration::from_secs(3600);

/// All by the name of the Lease.
#[derive(Clone)]
pub struct Restraint {
    first_stay: Duration,
    /// Since when, and for how long.
    stays: HashMap<String, (Instant, Duration)>,
    free_since: HashMap<String, Instant>,
}

impl Restraint {
    pub fn new(first_stay: Duration) -> Self {
        Self { first_stay, stays: HashMap::new(), free_since: HashMap::new() }
    }

    /// Puts off the next handover, for twice as long as the last time.
    pub fn note_failed_handover(&mut self, name: &str) {
        self.stays.retain(|_, (since, _)| since.elapsed() < LONGEST_STAY * 2);
        let stay = self.stays.get(name).map_or(self.first_stay, |(_, last)| *last * 2);
        self.stays.insert(name.to_owned(), (Instant::now(), stay.min(LONGEST_STAY)));
    }

    pub fn must_stay(&self, name: &str) -> bool {
        self.stays.get(name).is_some_and(|(since, stay)| since.elapsed() < *stay)
    }

    /// Takes in all that are free now.
    pub fn note_free<'a>(&mut self, free: impl Iterator<Item = &'a String>) {
        let since = |name| self.free_since.get(name).copied().unwrap_or_else(Instant::now);
        self.free_since = free.map(|name| (name.clone(), since(name))).collect();
    }

    /// Whether anyone may claim it, whoever's share it is.
    pub fn is_abandoned(&self, name: &str) -> bool {
        self.free_since.get(name).is_some_and(|since| since.elapsed() > UNCLAIMED)
    }
}

#[cfg(test)]
mod tests {
    use tokio::time::advance;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn each_failed_handover_doubles_the_stay() {
        let mut restraint = Restraint::new(Duration::from_secs(60));
        for seconds in [60, 120, 240] {
            restraint.note_failed_handover("a");
            advance(Duration::from_secs(seconds - 1)).await;
            assert!(restraint.must_stay("a") && !restraint.must_stay("b"));
            advance(Duration::from_secs(1)).await;
            assert!(!restraint.must_stay("a"));
        }
    }

    #[tokio::test(start_paused = true)]
    async fn only_what_has_stayed_free_is_abandoned() {
        let mut restraint = Restraint::new(Duration::ZERO);
        let names = ["a".to_owned(), "b".to_owned()];
        for free in [&names[..], &names[..1], &names[..]] {
            restraint.note_free(free.iter());
            advance(UNCLAIMED / 2).await;
        }
        assert!(restraint.is_abandoned("a") && !restraint.is_abandoned("b"));
    }
}
