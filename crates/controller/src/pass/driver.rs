//! Carries out the effects of one pass.

use std::{sync::Arc, time::Duration};

use jetbridge_lifecycle::{
    Answer, Baseline, Effect, Fault, Known, Next, Outcome, Report, Resource, Target, TargetQuery,
    Writer, baseline, step,
};
use jetbridge_model::Kind;
use jetbridge_value::{Applied, Diagnostic, Value};
use jiff::Timestamp;
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::{
    Api,
    api::{DynamicObject, ListParams, Patch},
};
use serde_json::Value as Json;
use tokio::time::{Instant, timeout};
use tracing::{debug, error, warn};

use crate::{
    Context,
    api::{self, optional, request},
    baselines::{Grounds, Revision},
    cache::Update,
    catalog::{Key, Watched, crd_name},
    dependents::Dependency,
    events,
    plugins::Route,
    poll::FailedRead,
    queue::Pressure,
    reserve::Permit,
    secrets,
    session::{Session, call_name},
    store::Slot,
    watch,
};

/// An apply that lasts longer may make way for further passes.
const SLOW_APPLY: Duration = Duration::from_secs(1);
/// How long a status is held back in the hope of a final one.
const STATUS_PATIENCE: Duration = Duration::from_secs(2);

pub struct Driver<'a> {
    context: &'a Context,
    key: &'a Key,
    api: Api<DynamicObject>,
    /// With our own writes.
    resource: Resource,
    slot: Slot<'a>,
    session: Option<Session<'a>>,
    permit: Option<Permit<'a, Key>>,
    route: Option<Route>,
    failed_read: Option<Box<FailedRead>>,
    /// It read something that no watch follows.
    is_unwatched: bool,
    has_created: bool,
    has_applied: bool,
    /// This pass only checks the create before it, and may change nothing in the cloud.
    is_checking: bool,
    pressure: Pressure,
}

/// What came of a pass.
pub struct Passed {
    pub next: Next,
    /// As the pass left it.
    pub resource: Resource,
    pub has_applied: bool,
    pub pressure: Pressure,
}

impl Passed {
    pub fn idle(next: Next, resource: Resource) -> Self {
        Self { next, resource, has_applied: false, pressure: Pressure::Unknown }
    }
}

impl<'a> Driver<'a> {
    pub fn new(context: &'a Context, key: &'a Key, resource: Resource) -> Self {
        let kind = context.catalog.api_resource(Watched::Managed(key.kind));
        let api = api::dynamic(&context.client, &kind, key.namespace.as_deref());
        Self {
            context,
            key,
            api,
            slot: context.store.slot(&resource),
            resource,
            session: None,
            permit: None,
            route: None,
            failed_read: None,
            is_unwatched: false,
            has_created: false,
            has_applied: false,
            is_checking: false,
            pressure: Pressure::Unknown,
        }
    }

    pub async fn run(mut self, failed_read: Option<Box<FailedRead>>) -> Passed {
        self.failed_read = failed_read;
        let context = self.context;
        let kind = match context.catalog.entry(self.key.kind).kind() {
            Ok(kind) => kind,
            Err(problem) => {
                error!("{problem}");
                return Passed::idle(Next::Never, self.resource);
            }
        };

        for name in kind.rules.hooks.iter().filter(|name| !context.hooks.contains_key(*name)) {
            warn!(
                "the definition names the hook {name}, which this build lacks; going on without it"
            );
        }
        let mut known = Known {
            kind: kind.clone(),
            hooks: kind.hooks_among(&context.hooks),
            options: context.options,
            resource: self.resource.clone(),
            now: Timestamp::now(),
            entropy: rand::random(),
            outcomes: Vec::new(),
        };
        context.baselines.begin(self.key);
        context.dependents.forget(self.key);
        let mut report = self.pass(&mut known).await;
        let mut at_rest = if report.next == Next::Poll { baseline(&known) } else { None };
        if self.has_created && report.awaits_check() {
            at_rest = self.check(known, &mut report).await;
        }
        let next = self.finish(report).await;
        let grounds =
            at_rest.filter(|_| next == Next::Poll).and_then(|object| self.grounds(object));
        context.baselines.end(self.key, grounds);
        Passed {
            next,
            resource: self.resource,
            has_applied: self.has_applied,
            pressure: self.pressure,
        }
    }

    async fn pass(&mut self, known: &mut Known) -> Report {
        let kind = known.kind.clone();
        loop {
            match step(known) {
                Effect::Finish(report) => return report,
                effect => known.learn(self.perform(&kind, effect).await),
            }
        }
    }

    /// Reads and plans a new object at once, so that one status can say both Ready and UpToDate.
    /// Any other finding is dropped: the cloud may lag, and the usual pass follows shortly.
    async fn check(&mut self, earlier: Known, report: &mut Report) -> Option<Baseline> {
        let mut resource = self.resource.json().clone();
        resource["status"] = report.status.clone()?;
        let mut known = Known {
            resource: resource.into(),
            now: Timestamp::now(),
            outcomes: Vec::new(),
            ..earlier
        };
        self.is_checking = true;
        // With no apply in it, this pass may be cut off.
        let mut checked = timeout(STATUS_PATIENCE, self.pass(&mut known)).await.ok()?;
        let at_rest = baseline(&known)?;
        checked.events.splice(..0, report.events.drain(..));
        *report = checked;
        Some(at_rest)
    }

    fn grounds(&mut self, object: Baseline) -> Option<Grounds> {
        let (name, version) = self.slot.revision().filter(|_| !self.is_unwatched)?;
        Some(Grounds {
            object,
            route: self.route.take()?,
            resource_version: self.resource.version().into(),
            record: Revision::of(name, version)?,
        })
    }

    async fn perform(&mut self, kind: &Arc<Kind>, effect: Effect) -> Outcome {
        let (context, done) = (self.context, |()| Answer::Done);
        match effect {
            Effect::LoadRecord => {
                let loaded =
                    if self.is_checking { self.slot.last_seen() } else { self.slot.load().await };
                loaded.map(|record| Answer::Record(record.map(Box::new)))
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
            Effect::Confirm if !self.is_ours() => Err(Fault::Busy),
            Effect::Confirm => self.check_current().await.map(done),
            Effect::Admit => self.admit().await.map(done),
            Effect::Connect { .. } if let Some(session) = &self.session => {
                Ok(Answer::Site(session.site.clone()))
            }
            Effect::Connect { region } => {
                let connected =
                    context.plugins.connect(context, self.key, &self.resource, region).await;
                let (session, route) = connected.inspect_err(|fault| self.note_fault(fault))?;
                self.route = Some(route);
                Ok(Answer::Site(self.session.insert(session).site.clone()))
            }
            Effect::Read(instance)
                if let Some(failed) = self.failed_read.take()
                    && failed.instance == instance
                    && self
                        .session
                        .as_ref()
                        .is_some_and(|session| session.process == failed.process) =>
            {
                self.note_fault(&failed.fault);
                Err(failed.fault)
            }
            // We may have stood still since the pass was admitted.
            Effect::Apply { prior, .. } if !context.tenure.is_valid() => withhold(prior),
            call => {
                let session = self.session.take().ok_or_else(|| {
                    Fault::Failed("no plugin is connected; this is a bug in jetbridge".into())
                })?;
                let outcome = self.call(&session, kind, call).await;
                self.session = Some(session);
                match &outcome {
                    Ok(Answer::Applied(applied, _)) => self.note_errors(&applied.errors),
                    Ok(_) => self.note_errors(&[]),
                    Err(fault) => self.note_fault(fault),
                }
                outcome
            }
        }
    }

    fn is_throttling(&self, message: &str) -> bool {
        self.context.catalog.provider().errors.is_throttling(message)
    }

    fn note_fault(&mut self, fault: &Fault) {
        match fault {
            Fault::Refused(errors) => self.note_errors(errors),
            Fault::Failed(message) if self.is_throttling(message) => {
                self.pressure = Pressure::Throttled
            }
            _ => {}
        }
    }

    fn note_errors(&mut self, errors: &[Diagnostic]) {
        // An error about one field is a mistake in the spec, even if the field is a rate limit.
        if errors.iter().any(|error| error.path.is_empty() && self.is_throttling(&error.message)) {
            self.pressure = Pressure::Throttled;
        } else if self.pressure == Pressure::Unknown {
            self.pressure = Pressure::Answered;
        }
    }

    async fn call(&mut self, session: &Session<'_>, kind: &Kind, effect: Effect) -> Outcome {
        let Effect::Apply { prior, meanwhile, .. } = &effect else {
            return measured_call(self.context, session, kind, effect).await;
        };
        (self.has_applied, self.has_created) = (true, prior.is_null());
        let status = meanwhile.clone();
        let mut call = std::pin::pin!(measured_call(self.context, session, kind, effect));
        // Only the waits end here. The call itself goes on.
        if let Ok(outcome) = timeout(SLOW_APPLY, &mut call).await {
            return outcome;
        }
        self.context.queue.note_lasting(self.key, SLOW_APPLY);
        if let Ok(outcome) = timeout(STATUS_PATIENCE, &mut call).await {
            return outcome;
        }
        self.context.queue.note_lasting(self.key, SLOW_APPLY + STATUS_PATIENCE);
        tokio::join!(call, self.write_status(&status)).0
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
        &mut self,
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
        } else {
            self.is_unwatched = true;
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
            Writer::RESOLVER_NAME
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

    async fn admit(&mut self) -> Result<(), Fault> {
        let Context { reserve, queue, stopping, .. } = self.context;
        if self.permit.is_none()
            && self.may_apply()
            && let Some(session) = &self.session
        {
            let entered =
                stopping.run_until_cancelled(reserve.enter(session.process, self.key)).await;
            self.permit = entered.filter(|_| self.may_apply()).transpose()?;
        }
        if !self.may_apply() || !queue.admit(self.key) {
            return Err(Fault::Busy);
        }
        self.check_current().await
    }

    fn is_ours(&self) -> bool {
        self.context.tenure.serves_now(&self.resource.config_ref())
    }

    fn may_apply(&self) -> bool {
        !self.is_checking && !self.context.stopping.is_cancelled() && self.is_ours()
    }

    async fn check_current(&self) -> Result<(), Fault> {
        match request("read the resource", optional(self.api.get(&self.key.name)))
            .await?
            .map(api::to_resource)
        {
            Some(live) if live.version() == self.resource.version() => return Ok(()),
            Some(live) => {
                self.context.cache.correct(self.key, &self.resource, &live);
                watch::wake_referrers(self.context, self.key);
            }
            None => watch::forget_if_still(self.context, self.key, &self.resource),
        }
        Err(Fault::Conflict)
    }

    async fn finish(&mut self, report: Report) -> Next {
        (self.session, self.permit) = (None, None);
        let written = match &report.status {
            Some(status) => self.write_status(status).await,
            None => Ok(()),
        };
        for event in &report.events {
            events::record(&self.context.client, &self.resource, event).await;
        }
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

pub async fn measured_call(
    context: &Context,
    session: &Session<'_>,
    kind: &Kind,
    effect: Effect,
) -> Outcome {
    let (call, began) = (call_name(&effect), Instant::now());
    let outcome = session.call(kind, effect).await;
    debug!(call, ok = outcome.is_ok(), "called the plugin");
    context.metrics.note_call(call, began.elapsed());
    outcome
}

/// The outcome of an apply that was never sent. A create is on record as pending by now, and must
/// go on record as failed, or our successor would wait for a person to look in the cloud.
fn withhold(prior: Value) -> Outcome {
    if !prior.is_null() {
        return Err(Fault::Busy);
    }
    let errors =
        vec![Diagnostic::new("this replica lost its Lease, and leaves the create to another")];
    Ok(Answer::Applied(Applied { instance: prior.into(), errors }, Timestamp::now()))
}
