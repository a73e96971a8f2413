//! The real world, as the lifecycle asks for it. Every decision is the lifecycle's.

use std::{collections::BTreeSet, pin::pin, sync::Arc, time::Duration};

use backon::{BackoffBuilder, ExponentialBuilder};
use jetbridge_cluster::store::StateSecret;
use jetbridge_lifecycle::{
    Applier, Apply, ApplyReply, Cluster, Connected, Currency, Details, Fault, Fence, Found, Plugin,
    Report, Resource, Store, TargetQuery, World, Writer,
};
use jetbridge_model::{Kind, SecretName, SecretRef, Secrets, Tagged};
use jetbridge_value::{Instance, Path, Planned, Value};
use jiff::Timestamp;
use serde_json::Value as Json;
use tokio::time::{sleep, timeout};
use tracing::{info, warn};

use super::{
    link::Link, managed::Managed, namesakes, poll::FailedRead, secrets, services::Services,
};
use crate::{events, index::Dependency, queue::SURELY_SLOW};

/// An apply that lasts longer may make way for further passes.
const SLOW_APPLY: Duration = Duration::from_secs(1);
const STORE_BACK_OFF: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(100))
    .with_max_delay(Duration::from_secs(2))
    .without_max_times();

pub struct Driver<'a, 'l> {
    pub services: &'a Services,
    pub kind: Arc<Kind>,
    pub managed: Managed<'a>,
    pub state: StateSecret<'a>,
    pub link: &'a mut Link<'l>,
    pub failed_read: Option<Box<FailedRead>>,
    /// What the last write stored, for the check after a create. Any fault makes it unknown.
    pub written: Option<Vec<u8>>,
    /// The check after a create goes on with the plugin of the create.
    pub connected: Option<Connected>,
}

impl World for Driver<'_, '_> {
    fn now(&self) -> Timestamp {
        Timestamp::now()
    }

    fn random(&mut self) -> [u8; 32] {
        rand::random()
    }
}

impl Cluster for Driver<'_, '_> {
    fn resource(&self) -> &Resource {
        &self.managed.resource
    }

    fn fence(&self) -> Fence {
        match &self.services.tenure {
            tenure if !tenure.is_valid() => Fence::Closed,
            tenure if !tenure.serves(&self.resource().config_ref()) => Fence::Closing,
            _ => Fence::Open,
        }
    }

    async fn confirm(&mut self) -> Result<(), Fault> {
        self.managed.confirm().await
    }

    async fn patch(&mut self, patch: Json, writer: Writer) -> Result<(), Fault> {
        self.managed.patch(patch, writer).await
    }

    async fn is_kind_being_removed(&mut self) -> Result<bool, Fault> {
        self.managed.is_kind_being_removed().await
    }

    async fn field_owners(&mut self) -> Result<Vec<Json>, Fault> {
        self.managed.field_owners().await
    }

    async fn find_targets(&mut self, query: TargetQuery) -> Result<Vec<Found>, Fault> {
        Ok(self.managed.find_targets(query).await?.into_iter().map(Found::Existing).collect())
    }

    async fn namesakes(
        &mut self,
        traces: Vec<String>,
        currency: Currency,
    ) -> Result<Vec<Resource>, Fault> {
        let Services { kinds, index, .. } = self.services;
        namesakes::find(kinds, index, self.managed.key, &traces, currency).await
    }

    async fn read_secrets(&mut self, names: Vec<SecretName>) -> Result<Secrets, Fault> {
        for name in &names {
            self.services.index.will_read(self.managed.key, Dependency::Secret(name.clone()));
        }
        secrets::read(&self.services.kinds.client, names).await
    }

    async fn seed_secret(&mut self, reference: SecretRef, value: String) -> Result<(), Fault> {
        secrets::seed(&self.services.kinds.client, &reference, value).await
    }

    async fn publish(&mut self, details: Details) -> Result<(), Fault> {
        self.services
            .index
            .will_read(self.managed.key, Dependency::ConnectionSecret(details.secret.clone()));
        secrets::publish(&self.services.kinds.client, self.resource(), details).await
    }
}

impl Store for Driver<'_, '_> {
    fn place(&self) -> String {
        self.state.place()
    }

    async fn load(&mut self) -> Result<Option<Vec<u8>>, Fault> {
        match self.written.take() {
            Some(envelope) => Ok(Some(envelope)),
            None => self.state.load().await,
        }
    }

    async fn load_other(&mut self, other: &Resource) -> Result<Option<Vec<u8>>, Fault> {
        namesakes::follow(&self.services.index, self.managed.key, other)?;
        self.services.store.secret_of(other).load().await
    }

    async fn load_target(&mut self, target: &Resource) -> Result<Option<Vec<u8>>, Fault> {
        let mut secret = self.services.store.secret_of(target);
        self.services.index.will_read(self.managed.key, Dependency::Record(secret.name().into()));
        secret.load().await
    }

    async fn load_referrers(&mut self, mark: &str) -> Result<Vec<Vec<u8>>, Fault> {
        let (Services { index, store, .. }, own) = (self.services, self.managed.key);
        index.will_read(own, Dependency::Referrers(mark.into()));
        let (names, envelopes): (Vec<String>, _) = store.referrers(mark).await?.into_iter().unzip();
        // A record that has dropped its link no longer has the label to tell by.
        names.into_iter().for_each(|name| index.will_read(own, Dependency::Record(name.into())));
        Ok(envelopes)
    }

    async fn swap(&mut self, envelope: &[u8], targets: &BTreeSet<&str>) -> Result<(), Fault> {
        self.written = None;
        self.state.swap(envelope, targets).await?;
        self.written = Some(envelope.to_vec());
        Ok(())
    }

    async fn remove(&mut self) -> Result<(), Fault> {
        self.written = None;
        self.state.remove().await
    }

    async fn copy_aside(&mut self, envelope: &[u8]) -> Result<(), Fault> {
        self.state.copy_aside(envelope).await
    }

    async fn digest_key(&mut self) -> Result<Vec<u8>, Fault> {
        self.state.digest_key().await
    }
}

impl Plugin for Driver<'_, '_> {
    async fn connect(&mut self, region: Option<String>) -> Result<Connected, Fault> {
        if let Some(connected) = &self.connected {
            return Ok(connected.clone());
        }
        self.managed.check_spec()?;
        let (Services { kinds, index, .. }, Managed { key, resource, .. }) =
            (self.services, &self.managed);
        let connected = self.link.connect(kinds, index, (key, resource), region).await?;
        Ok(self.connected.insert(connected).clone())
    }

    async fn upgrade(&mut self, version: i64, json: &str) -> Result<Value, Fault> {
        let session = self.link.session()?;
        self.link.call("upgrade", session.upgrade(&self.kind, version, json)).await
    }

    async fn import(&mut self, id: &str) -> Result<Instance, Fault> {
        let session = self.link.session()?;
        self.link.call("import", session.import(&self.kind, id)).await
    }

    async fn search(
        &mut self,
        arguments: &Value,
        path: &Path,
        value: &Value,
    ) -> Result<Vec<Instance>, Fault> {
        let session = self.link.session()?;
        self.link.call("list", session.search(&self.kind, arguments, path, value)).await
    }

    async fn search_tags(
        &mut self,
        region: Option<&str>,
        key: &str,
        value: &str,
    ) -> Result<Option<Vec<Tagged>>, Fault> {
        let session = self.link.session()?;
        self.link.call("list", session.search_tags(region, key, value)).await
    }

    async fn read(&mut self, current: &Instance) -> Result<Instance, Fault> {
        let session = self.link.session()?;
        match self.failed_read.take() {
            Some(failed) if failed.instance == *current && failed.process == session.process() => {
                Err(failed.fault)
            }
            _ => self.link.call("read", session.read(&self.kind, current)).await,
        }
    }

    async fn validate(&mut self, config: &Value) -> Result<(), Fault> {
        let session = self.link.session()?;
        self.link.call("validate", session.validate(&self.kind, config)).await
    }

    async fn plan(&mut self, prior: &Instance, config: &Value) -> Result<Planned, Fault> {
        let session = self.link.session()?;
        self.link.call("plan", session.plan(&self.kind, prior, config)).await
    }
}

impl Applier for Driver<'_, '_> {
    async fn admit(&mut self) -> Result<(), Fault> {
        let Services { queue, stopping, .. } = self.services;
        if stopping.is_cancelled() || !queue.admit(self.managed.key) {
            return Err(Fault::Deferred);
        }
        self.link.admit()
    }

    async fn apply(&mut self, apply: Apply<'_>) -> Result<ApplyReply, Fault> {
        let (session, queue, key) = (self.link.session()?, &self.services.queue, self.managed.key);
        let reply = async {
            let mut call = pin!(self.link.call("apply", session.apply(&self.kind, &apply)));
            // Only the waits end here. The call itself goes on.
            for (wait, lasted) in
                [(SLOW_APPLY, SLOW_APPLY), (SURELY_SLOW - SLOW_APPLY, SURELY_SLOW)]
            {
                match timeout(wait, &mut call).await {
                    Ok(reply) => return reply,
                    Err(_) => queue.note_lasting(key, lasted),
                }
            }
            tokio::join!(call, self.managed.write_status(&apply.progress)).0
        };
        let reply = reply.await?;
        // This comes before any write that could fail or hang.
        if apply.prior.is_null()
            && let Some(Connected { facts, .. }) = &self.connected
            && let Some(name) = self.kind.external_name_of(&reply.applied.instance.state, facts)
        {
            info!("the cloud has made {name}");
        }
        self.link.note_answer(&reply.applied.errors);
        Ok(reply)
    }

    async fn fetch(&mut self) -> Result<Option<Resource>, Fault> {
        self.managed.fetch().await
    }

    fn go_on_with(&mut self, resource: Resource) {
        self.managed.resource = resource;
    }

    async fn tell(&mut self, report: Report) {
        for event in &report.events {
            events::record(&self.services.kinds.client, &self.managed.resource, event).await;
        }
        if let Some(status) = &report.status {
            self.managed.write_status(status).await.ok();
        }
    }

    async fn back_off(&mut self, failures: usize, fault: &Fault) {
        if let (0, Fault::Failed(problem)) = (failures, fault) {
            warn!("holding the result of an apply: {problem}");
        }
        sleep(STORE_BACK_OFF.build().nth(failures).unwrap_or_default()).await;
    }
}
