//! Takes one Lease and keeps renewing it.

use std::time::Duration;

use jiff::Timestamp;
use k8s_openapi::{api::coordination::v1::Lease, apimachinery::pkg::apis::meta::v1::MicroTime};
use kube::ResourceExt;
use tokio::time::{Instant, sleep};
use tracing::{info, warn};

use super::{
    leases::{Fault, Leases, holder, set_holder, warn_once},
    silence::Silence,
    tenure::Tenure,
};

const RETRY: Duration = Duration::from_secs(1);

pub struct Heartbeat {
    /// What to create where the Lease does not exist.
    pub blank: Lease,
    pub identity: String,
    pub duration: Duration,
    /// When our identity took the Lease, as of our last write.
    acquired: Option<MicroTime>,
    silence: Silence<Option<String>>,
}

/// What a replica may do to have the Lease.
#[derive(Debug, PartialEq)]
enum Right {
    /// It may renew the Lease, or take it if it is free or its holder has fallen silent.
    Take,
    /// It may only renew a Lease that has been ours throughout.
    Renew,
}

impl Right {
    /// Another may have served after a lapse, or once a member is evicted by deleting its Lease.
    fn of_holder(lease: &str, leader: &str, tenure: &Tenure) -> Self {
        if lease != leader || tenure.has_lapsed(lease) { Self::Renew } else { Self::Take }
    }
}

impl Heartbeat {
    pub fn new(blank: Lease, identity: &str, duration: Duration) -> Self {
        let identity = identity.to_owned();
        Self { blank, identity, duration, acquired: None, silence: Silence::default() }
    }

    pub async fn acquire(&mut self, leases: &Leases, tenure: &Tenure) {
        let mut reported = None;
        loop {
            match self.beat(leases, tenure, || Right::Take).await {
                Ok(true) => return,
                Ok(false) => {}
                Err(fault) => warn_once(&mut reported, fault),
            }
            sleep(RETRY).await;
        }
    }

    /// Returns when the Lease is lost. One that only cannot be renewed lets `tenure` lapse meanwhile.
    pub async fn hold(&mut self, leases: &Leases, tenure: &Tenure) {
        let (name, mut is_reported) = (self.blank.name_any(), false);
        let right = || Right::of_holder(&name, &leases.leader, tenure);
        loop {
            // The jitter keeps replicas that renew one Lease from conflicting each time.
            sleep((self.duration / 12).mul_f64(0.8 + fastrand::f64() / 5.0)).await;
            // Without the leader Lease a replica cannot serve. Its silence makes others take over.
            if name != leases.leader && tenure.has_lapsed(&leases.leader) {
                continue;
            }
            match self.beat(leases, tenure, right).await {
                Ok(false) => return tenure.set_deadline(&name, Instant::now()),
                Ok(true) if is_reported => {
                    is_reported = false;
                    info!(lease = name, "renewed the Lease, which nobody took meanwhile");
                }
                Err(fault) if !is_reported && tenure.has_lapsed(&name) => {
                    is_reported = true;
                    let problem = match &fault {
                        Fault::Failed(problem) => problem,
                        _ => "others keep writing it first",
                    };
                    warn!("starting nothing new until the Lease is renewed: {problem}");
                }
                _ => {}
            }
        }
    }

    /// Returns whether the Lease is ours. `right` is asked after the read, which may outlast a lapse.
    async fn beat(
        &mut self,
        leases: &Leases,
        tenure: &Tenure,
        right: impl Fn() -> Right,
    ) -> Result<bool, Fault> {
        let (name, began) = (self.blank.name_any(), Instant::now());
        let mut lease = leases.get(&name).await?.unwrap_or_else(|| self.blank.clone());
        let silence = self.silence.observe(lease.resource_version());
        if !self.may_have(&lease, right(), silence) {
            return Ok(false);
        }
        if holder(&lease) != Some(&self.identity) {
            set_holder(&mut lease, &self.identity);
        }
        let spec = lease.spec.get_or_insert_default();
        spec.renew_time = Some(MicroTime(Timestamp::now()));
        spec.lease_duration_seconds = Some(self.duration.as_secs_f64().ceil() as i32);
        self.acquired = leases.write(&lease).await?.spec.and_then(|spec| spec.acquire_time);
        // We stop starting work a third of the duration before anyone may take over.
        tenure.set_deadline(&name, began + self.duration * 2 / 3);
        Ok(true)
    }

    fn may_have(&self, lease: &Lease, right: Right, silence: Duration) -> bool {
        let is_ours = holder(lease) == Some(&self.identity);
        let acquired = lease.spec.as_ref().and_then(|spec| spec.acquire_time.as_ref());
        match right {
            Right::Take => is_ours || holder(lease).is_none() || silence >= self.duration,
            // Replicas share an identity, so only the time shows that it was ours throughout.
            Right::Renew => is_ours && acquired == self.acquired.as_ref(),
        }
    }
}

#[cfg(test)]
mod tests {
    use k8s_openapi::api::coordination::v1::LeaseSpec;

    use super::{Right::*, *};

    fn time(second: i64) -> Option<MicroTime> {
        Some(MicroTime(Timestamp::from_second(second).unwrap()))
    }

    fn held(by: &str, since: i64) -> Lease {
        let spec = LeaseSpec {
            holder_identity: Some(by.to_owned()),
            acquire_time: time(since),
            ..LeaseSpec::default()
        };
        Lease { spec: Some(spec), ..Lease::default() }
    }

    /// Whether "us", who took a Lease of 60 s at second 1, may have it after so many seconds of silence.
    fn may_have(lease: Lease, right: Right, silence: u64) -> bool {
        let mut heartbeat = Heartbeat::new(Lease::default(), "us", Duration::from_secs(60));
        heartbeat.acquired = time(1);
        heartbeat.may_have(&lease, right, Duration::from_secs(silence))
    }

    #[test]
    fn a_lease_that_is_missing_or_released_is_taken() {
        for lease in [Lease::default(), held("", 1)] {
            assert!(may_have(lease, Take, 0));
        }
    }

    #[test]
    fn a_rival_keeps_its_lease_until_it_has_been_silent_for_the_whole_duration() {
        assert!(!may_have(held("rival", 1), Take, 59));
        assert!(may_have(held("rival", 1), Take, 60));
    }

    #[test]
    fn replicas_that_share_an_identity_renew_what_one_of_them_took() {
        assert!(may_have(held("us", 2), Take, 0));
    }

    #[test]
    fn only_the_leader_lease_is_taken_anew_and_only_until_it_lapses() {
        let tenure = Tenure::default();
        assert_eq!(Right::of_holder("leader", "leader", &tenure), Take);
        assert_eq!(Right::of_holder("member", "leader", &tenure), Renew);
        tenure.set_deadline("leader", Instant::now());
        assert_eq!(Right::of_holder("leader", "leader", &tenure), Renew);
    }

    #[test]
    fn after_a_lapse_or_an_eviction_only_a_lease_that_was_ours_throughout_is_renewed() {
        assert!(may_have(held("us", 1), Renew, 600));
        for lease in [Lease::default(), held("us", 2), held("", 1), held("rival", 1)] {
            assert!(!may_have(lease, Renew, 600));
        }
    }
}
