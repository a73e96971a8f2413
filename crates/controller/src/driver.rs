//! Carries out the effects of one pass.

use std::{sync::Arc, time::Duration};

use jetbridge_lifecycle::{
    Answer, Effect, Fault, Known, Next, Outcome, Report, Resource, Target, TargetQuery, Writer,
    step,
};
use jetbridge_model::Kind;
use jiff::Timestamp;
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::{
    Api,
    api::{DynamicObject, ListParams, Patch},
};
use serde_json::Value as Json;
use tracing::{debug, error, warn};

use crate::{
    Context,
    api::{self, optional, request},
    cache::Update,
    catalog::{Key, Watched, crd_name},
    dependents::Dependency,
    events, secrets,
    session::{Session, call_name},
    store::Slot,
    watch,
};

/// Crossplane's name for it, so that field ownership carries over from other providers.
const RESOLVER: &str = "managed.crossplane.io/api-simple-reference-resolver";
/// An apply that ends sooner needs no status of its own.
const SLOW_APPLY: Duration = Duration::from_secs(1);

pub struct Driver<'a> {
    context: &'a Context,
    key: &'a Key,
    api: Api<DynamicObject>,
    /// With our own writes.
    resource: Resource,
    slot: Slot<'a>,
    session: Option<Session<'a>>,
}

impl<'a> Driver<'a> {
    pub fn new(context: &'a Context, key: &'a Key, resource: Resource) -> Self {
        let kind = context.catalog.api_resource(Watched::Managed(key.kind));
        let api = api::dynamic(&context.client, &kind, key.namespace.as_deref());
        Self { context, key, api, slot: context.store.slot(&resource), resource, session: None }
    }

    /// Returns when the next pass is due, and the resource as this one left it.
    pub async fn run(mut self) -> (Next, Resource) {
        let context = self.context;
        let kind = match context.catalog.entry(self.key.kind).kind() {
            Ok(kind) => kind,
            Err(problem) => {
                error!("{problem}");
                return (Next::Never, self.resource);
            }
        };
        let names = kind.rules.hooks.iter().chain([&kind.type_name]);
        let hooks = names.filter_map(|name| context.hooks.get(name).cloned()).collect();
        for name in kind.rules.hooks.iter().filter(|name| !context.hooks.contains_key(*name)) {
            warn!(
                "the definition names the hook {name}, which this build lacks; going on without it"
            );
        }
        let mut known = Known {
            kind: kind.clone(),
            hooks,
            options: context.options,
            resource: self.resource.clone(),
            now: Timestamp::now(),
            entropy: rand::random(),
            outcomes: Vec::new(),
        };
        context.dependents.forget(self.key);
        loop {
            match step(&known) {
                Effect::Finish(report) => return (self.finish(report).await, self.resource),
                effect => known.learn(self.perform(&kind, effect).await),
            }
        }
    }

    async fn perform(&mut self, kind: &Arc<Kind>, effect: Effect) -> Outcome {
        let (context, done) = (self.context, |()| Answer::Done);
        match effect {
            Effect::LoadRecord => {
                self.slot.load().await.map(|record| Answer::Record(record.map(Box::new)))
            }
            Effect::SaveRecord { record, holds_result: true } => {
                self.slot.save_result(&record).await.map(done)
            }
            Effect::SaveRecord { record, holds_result: false } => {
                self.slot.save(&record).await.map(done)
            }
            Effect::SetRecordAside => self.slot.set_aside().await.map(done),
            Effect::RemoveRecord => self.slot.remove().await.map(done),
            Effect::DigestKey => context.store.digest_key().await.map(Answer::Key),
            Effect::IsKindBeingRemoved => self.is_kind_being_removed().await.map(Answer::Flag),
            Effect::FindTargets(query) => self.find_targets(query).await.map(Answer::Targets),
            Effect::ReadSecrets(names) => {
                secrets::read(context, self.key, names).await.map(Answer::Secrets)
            }
            Effect::SeedSecret { reference, value } => {
                secrets::seed(context, &reference, value).await.map(done)
            }
            Effect::Publish { secret, data } => {
                secrets::publish(context, self.key, &self.resource, secret, data).await.map(done)
            }
            Effect::Patch { patch, writer } => {
                self.patch(patch, writer).await.map(Answer::Resource)
            }
            Effect::Admit => self.admit().await.map(done),
            Effect::Connect { region } => {
                let session = context
                    .plugins
                    .connect(context, self.key, &self.resource, region.as_deref())
                    .await?;
                Ok(Answer::Site(self.session.insert(session).site.clone()))
            }
            call => {
                let session = self.session.take().ok_or_else(|| {
                    Fault::Failed("no plugin is connected; this is a bug in jetbridge".into())
                })?;
                let name = call_name(&call);
                let outcome = self.call(&session, kind, call).await;
                debug!(call = name, ok = outcome.is_ok(), "called the plugin");
                context.metrics.note_call(name);
                self.session = Some(session);
                outcome
            }
        }
    }

    async fn call(&mut self, session: &Session<'_>, kind: &Kind, effect: Effect) -> Outcome {
        let meanwhile = if let Effect::Apply { meanwhile, .. } = &effect {
            Some(meanwhile.clone())
        } else {
            None
        };
        let mut call = std::pin::pin!(session.call(kind, effect));
        if let Some(status) = meanwhile {
            // Only the wait ends here. The call itself goes on.
            if let Ok(outcome) = tokio::time::timeout(SLOW_APPLY, &mut call).await {
                return outcome;
            }
            return tokio::join!(call, self.write_status(&status)).0;
        }
        call.await
    }

    async fn is_kind_being_removed(&self) -> Result<bool, Fault> {
        let name = crd_name(&self.context.catalog.api_resource(Watched::Managed(self.key.kind)));
        let crds: Api<CustomResourceDefinition> = Api::all(self.context.client.clone());
        let crd = request(
            format!("check that the CRD {name} is staying"),
            optional(crds.get_metadata(&name)),
        )
        .await?;
        Ok(crd.is_none_or(|crd| crd.metadata.deletion_timestamp.is_some()))
    }

    async fn find_targets(
        &self,
        TargetQuery { kind, namespace, target }: TargetQuery,
    ) -> Result<Vec<Resource>, Fault> {
        let resource = self.context.catalog.named(&kind, self.key.kind.scope);
        let name = if let Target::Named(name) = &target { Some(name.as_str()) } else { None };
        if !namespace.as_deref().into_iter().chain(name).all(api::is_name) {
            return Ok(Vec::new());
        }
        if let Some(Watched::Managed(kind)) = self.context.catalog.defined_by(&crd_name(&resource))
        {
            let namespace = namespace.as_deref().map(Arc::from);
            let dependency = match name {
                Some(name) => Dependency::Resource(Key { kind, namespace, name: name.into() }),
                None => Dependency::Kind(kind, namespace),
            };
            self.context.dependents.add(self.key, dependency);
        }
        let (api, doing) = (
            api::dynamic(&self.context.client, &resource, namespace.as_deref()),
            format!("read {}", crd_name(&resource)),
        );
        let found = match target {
            Target::Named(name) => {
                request(doing, optional(api.get(&name))).await?.into_iter().collect()
            }
            Target::Labelled(labels) => {
                let selector: Vec<String> =
                    labels.iter().map(|(label, value)| format!("{label}={value}")).collect();
                let list = request(
                    doing,
                    optional(api.list(&ListParams::default().labels(&selector.join(",")))),
                )
                .await?;
                list.map(|list| list.items).unwrap_or_default()
            }
        };
        Ok(found.into_iter().map(api::to_resource).collect())
    }

    async fn patch(&mut self, mut patch: Json, writer: Writer) -> Result<Resource, Fault> {
        patch["metadata"]["resourceVersion"] = self.resource.version().into();
        let params = api::patch_as(if writer == Writer::ReferenceResolver {
            RESOLVER
        } else {
            api::MANAGER
        });
        let patched = request(
            "update the resource",
            optional(self.api.patch(&self.key.name, &params, &Patch::Merge(patch))),
        )
        .await;
        self.took(patched.map(|patched| patched.map(api::to_resource))).await?;
        Ok(self.resource.clone())
    }

    async fn write_status(&mut self, status: &Json) -> Result<(), Fault> {
        if self.resource.status() == status {
            return Ok(());
        }
        let written = request(
            "write the status",
            optional(api::write_status(&self.api, &self.resource, status)),
        )
        .await;
        self.took(written).await
    }

    /// Takes in the result of a write. After a conflict, the next pass starts from a fresh copy.
    async fn took(&mut self, written: Result<Option<Resource>, Fault>) -> Result<(), Fault> {
        match written {
            Ok(Some(resource)) => {
                if self.context.cache.refresh(self.key, &resource) != Update::Stale {
                    watch::wake_referrers(self.context, self.key);
                }
                self.resource = resource;
                Ok(())
            }
            Ok(None) | Err(Fault::Conflict) => self.check_current().await.and(Err(Fault::Conflict)),
            Err(fault) => Err(fault),
        }
    }

    async fn admit(&self) -> Result<(), Fault> {
        if self.context.stopping.is_cancelled() || !self.context.queue.admit(self.key) {
            return Err(Fault::Busy);
        }
        self.check_current().await
    }

    async fn check_current(&self) -> Result<(), Fault> {
        match request("read the resource", optional(self.api.get(&self.key.name)))
            .await?
            .map(api::to_resource)
        {
            Some(live) if live.version() == self.resource.version() => return Ok(()),
            Some(live) => {
                self.context.cache.replace(self.key, &live);
                watch::wake_referrers(self.context, self.key);
            }
            None => watch::forget(self.context, self.key),
        }
        Err(Fault::Conflict)
    }

    async fn finish(&mut self, report: Report) -> Next {
        self.session = None;
        let written = match &report.status {
            Some(status) => self.write_status(status).await,
            None => Ok(()),
        };
        for event in &report.events {
            events::record(&self.context.client, &self.resource, event).await;
        }
        self.context.metrics.note_pass(report.next);
        self.context.metrics.note_loops(self.key, &report.looping);
        match written {
            Ok(()) => report.next,
            Err(Fault::Failed(problem)) => {
                warn!("{problem}");
                Next::Retry
            }
            Err(_) => Next::After(Duration::from_millis(50)),
        }
    }
}
