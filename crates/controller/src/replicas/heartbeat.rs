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
    role: Role,
    /// What to create where the Lease does not exist.
    pub blank: Lease,
    pub identity: String,
    pub duration: Duration,
    /// When our identity took the Lease, as of our last write.
    acquired: Option<MicroTime>,
    silence: Silence<Option<String>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Leader,
    Member,
}

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Candidate,
    Holder,
    /// We have not renewed in time, so another may have served since.
    Lapsed,
}

#[derive(Debug, PartialEq)]
enum Action {
    Take,
    Renew,
    Yield,
}

impl Heartbeat {
    pub fn new(role: Role, blank: Lease, identity: &str, duration: Duration) -> Self {
        let identity = identity.to_owned();
        Self { role, blank, identity, duration, acquired: None, silence: Silence::default() }
    }

    pub async fn acquire(&mut self, leases: &Leases, tenure: &Tenure) {
        let mut reported = None;
        loop {
            match self.beat(leases, tenure, Standing::Candidate).await {
                Ok(Action::Take | Action::Renew) => return,
                Ok(Action::Yield) => {}
                Err(fault) => warn_once(&mut reported, fault),
            }
            sleep(RETRY).await;
        }
    }

    /// Returns when the Lease is lost. One that only cannot be renewed lets `tenure` lapse meanwhile.
    pub async fn hold(&mut self, leases: &Leases, tenure: &Tenure) {
        let name = self.blank.name_any();
        let mut is_reported = false;
        loop {
            // The jitter keeps replicas that renew one Lease from conflicting each time.
            sleep((self.duration / 12).mul_f64(0.8 + fastrand::f64() / 5.0)).await;
            // Without the leader Lease a replica cannot serve. Its silence makes others take over.
            if self.role == Role::Member && tenure.has_lapsed(&leases.leader) {
                continue;
            }
            match self.beat(leases, tenure, Standing::Holder).await {
                Ok(Action::Yield) => return tenure.set_deadline(&name, Instant::now()),
                Ok(_) if is_reported => {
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

    async fn beat(
        &mut self,
        leases: &Leases,
        tenure: &Tenure,
        mut standing: Standing,
    ) -> Result<Action, Fault> {
        let (name, began) = (self.blank.name_any(), Instant::now());
        let found = leases.get(&name).await?;
        if standing == Standing::Holder && tenure.has_lapsed(&name) {
            standing = Standing::Lapsed;
        }
        let silence = self.silence.observe(found.as_ref().and_then(Lease::resource_version));
        let action = self.decide(found.as_ref(), standing, silence);
        let mut lease = found.unwrap_or_else(|| self.blank.clone());
        match action {
            Action::Take => set_holder(&mut lease, &self.identity),
            Action::Renew => {}
            Action::Yield => return Ok(action),
        }
        let spec = lease.spec.get_or_insert_default();
        spec.renew_time = Some(MicroTime(Timestamp::now()));
        spec.lease_duration_seconds = Some(self.duration.as_secs_f64().ceil() as i32);
        self.acquired = leases.write(&lease).await?.spec.and_then(|spec| spec.acquire_time);
        // We stop starting work a third of the duration before anyone may take over.
        tenure.set_deadline(&name, began + self.duration * 2 / 3);
        Ok(action)
    }

    fn decide(&self, found: Option<&Lease>, standing: Standing, silence: Duration) -> Action {
        let holder = found.and_then(holder);
        let is_ours = holder == Some(&self.identity);
        let acquired = found.and_then(|lease| lease.spec.as_ref()?.acquire_time.as_ref());
        match standing {
            // Replicas share an identity, so only the time shows that it was ours throughout.
            Standing::Lapsed if is_ours && acquired == self.acquired.as_ref() => Action::Renew,
            Standing::Lapsed => Action::Yield,
            _ if is_ours => Action::Renew,
            // A member is evicted by deleting its Lease, and others then claim its ProviderConfigs.
            Standing::Holder if self.role == Role::Member => Action::Yield,
            _ if holder.is_none() || silence >= self.duration => Action::Take,
            _ => Action::Yield,
        }
    }
}

#[cfg(test)]
mod tests {
    use k8s_openapi::api::coordination::v1::LeaseSpec;

    use super::{Action::*, Standing::*, *};

    fn time(second: i64) -> Option<MicroTime> {
        Some(MicroTime(Timestamp::from_second(second).unwrap()))
    }

    fn held(by: &str, since: i64) -> Option<Lease> {
        let spec = LeaseSpec {
            holder_identity: Some(by.to_owned()),
            acquire_time: time(since),
            ..LeaseSpec::default()
        };
        Some(Lease { spec: Some(spec), ..Lease::default() })
    }

    /// What "us", who took a Lease of 60 s at second 1, does after so many seconds of silence.
    fn decide(found: Option<Lease>, standing: Standing, silence: u64) -> Action {
        let mut heartbeat =
            Heartbeat::new(Role::Leader, Lease::default(), "us", Duration::from_secs(60));
        heartbeat.acquired = time(1);
        heartbeat.decide(found.as_ref(), standing, Duration::from_secs(silence))
    }

    #[test]
    fn a_candidate_takes_a_lease_that_is_missing_or_released() {
        for found in [None, Some(Lease::default()), held("", 1)] {
            assert_eq!(decide(found, Candidate, 0), Take);
        }
    }

    #[test]
    fn a_candidate_waits_until_a_rival_has_been_silent_for_the_whole_duration() {
        assert_eq!(decide(held("rival", 1), Candidate, 59), Yield);
        assert_eq!(decide(held("rival", 1), Candidate, 60), Take);
    }

    #[test]
    fn replicas_that_share_an_identity_renew_what_one_of_them_took() {
        assert_eq!(decide(held("us", 2), Candidate, 0), Renew);
        assert_eq!(decide(held("us", 2), Holder, 0), Renew);
    }

    #[test]
    fn a_leader_takes_back_a_missing_or_released_lease_but_yields_to_a_rival() {
        assert_eq!(decide(None, Holder, 0), Take);
        assert_eq!(decide(held("", 1), Holder, 0), Take);
        assert_eq!(decide(held("rival", 2), Holder, 0), Yield);
    }

    #[test]
    fn after_a_lapse_only_a_lease_that_was_ours_throughout_is_renewed() {
        assert_eq!(decide(held("us", 1), Lapsed, 600), Renew);
        for found in [None, held("us", 2), held("", 1), held("rival", 1)] {
            assert_eq!(decide(found, Lapsed, 600), Yield);
        }
    }

    #[test]
    fn an_evicted_replica_does_not_create_its_lease_again() {
        let member = Heartbeat::new(Role::Member, Lease::default(), "us", Duration::from_secs(60));
        assert_eq!(member.decide(None, Candidate, Duration::ZERO), Take);
        assert_eq!(member.decide(None, Holder, Duration::ZERO), Yield);
    }
}
