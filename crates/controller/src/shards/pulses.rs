//! Which replicas are alive, judged by our own clock and the renewals that we have seen.

use std::{collections::HashMap, time::Duration};

use k8s_openapi::api::coordination::v1::Lease;
use kube::ResourceExt;
use tokio::time::Instant;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Health {
    /// Not yet seen to renew. It may have died as it started.
    New,
    Alive,
    /// It has missed renewals, and is given no work.
    Silent,
    Dead,
}

#[derive(Clone)]
struct Pulse {
    version: Option<String>,
    /// When we first saw that version.
    since: Instant,
    has_renewed: bool,
}

#[derive(Clone)]
pub struct Pulses {
    /// By Lease.
    pulses: HashMap<String, Pulse>,
    /// For a Lease that names none.
    duration: Duration,
    taken: Instant,
}

impl Pulses {
    pub fn new(duration: Duration) -> Self {
        Self { pulses: HashMap::new(), duration, taken: Instant::now() }
    }

    pub fn take(&mut self, replicas: &[Lease]) {
        if std::mem::replace(&mut self.taken, Instant::now()).elapsed() > self.duration / 2 {
            self.forget();
        }
        let mut earlier = std::mem::take(&mut self.pulses);
        for lease in replicas {
            let (name, version) = (lease.name_any(), lease.resource_version());
            let pulse = match earlier.remove(&name) {
                Some(pulse) if pulse.version == version => pulse,
                older => Pulse { version, since: Instant::now(), has_renewed: older.is_some() },
            };
            self.pulses.insert(name, pulse);
        }
    }

    /// What has kept us from the API server may have kept the others too, so their time starts anew.
    pub fn forget(&mut self) {
        self.pulses.clear();
    }

    pub fn health(&self, lease: &Lease) -> Health {
        let Some(pulse) = self.pulses.get(&lease.name_any()) else { return Health::New };
        let seconds =
            lease.spec.as_ref().and_then(|spec| spec.lease_duration_seconds?.try_into().ok());
        let duration = seconds.map_or(self.duration, Duration::from_secs);
        match pulse.since.elapsed() {
            silence if silence > duration => Health::Dead,
            silence if silence > duration / 4 => Health::Silent,
            _ if pulse.has_renewed => Health::Alive,
            _ => Health::New,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_replica_is_alive_only_while_it_is_seen_to_renew() {
        let mut pulses = Pulses::new(Duration::from_secs(60));
        let mut health_after = async |seconds, version: &str| {
            tokio::time::advance(Duration::from_secs(seconds)).await;
            let mut lease = Lease::default();
            lease.metadata.resource_version = Some(version.into());
            pulses.take(std::slice::from_ref(&lease));
            pulses.health(&lease)
        };
        assert_eq!(health_after(0, "1").await, Health::New);
        assert_eq!(health_after(16, "1").await, Health::Silent);
        assert_eq!(health_after(1, "2").await, Health::Alive);
        assert_eq!(health_after(30, "2").await, Health::Silent);
        assert_eq!(health_after(30, "2").await, Health::Silent);
        assert_eq!(health_after(1, "2").await, Health::Dead);
        assert_eq!(health_after(31, "2").await, Health::New, "we could not look for a while");
    }
}
