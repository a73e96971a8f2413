//! One resource's hold on a plugin: its permits, its session, and what its calls have shown.

use std::sync::Arc;

use jetbridge_lifecycle::{Connected, Fault, Resource};
use jetbridge_model::{Facts, Provider};
use jetbridge_plugin::{Answer, ApplyPermit, Error, ProcessKey, ReadPermit, Urgency};
use jetbridge_session::{Origin, Pressure, Session};
use tokio::time::Instant;
use tracing::debug;

use super::secrets;
use crate::{
    catalog::{Key, Kinds},
    configs,
    index::{Dependency, Index, Route},
    processes::Processes,
    telemetry::Metrics,
};

/// A pass that is deferred leaves its permits here, and is run again once the pool has answered.
pub struct Link<'a> {
    processes: &'a Processes,
    metrics: &'a Metrics,
    urgency: Urgency,
    read: Option<Arc<ReadPermit<Facts>>>,
    apply: Option<ApplyPermit>,
    /// The pool has put one of them in line.
    is_in_line: bool,
    session: Option<Arc<Session>>,
    pub route: Option<Route>,
    pub pressure: Pressure,
}

impl<'a> Link<'a> {
    pub fn new(processes: &'a Processes, metrics: &'a Metrics, urgency: Urgency) -> Self {
        let (read, apply, is_in_line, session, route, pressure) = Default::default();
        Self { processes, metrics, urgency, read, apply, is_in_line, session, route, pressure }
    }

    fn provider(&self) -> &'a Provider {
        &self.processes.connector.provider
    }

    /// Resolves the resource's ProviderConfig, and gets hold of the process for it.
    pub async fn connect(
        &mut self,
        kinds: &Kinds,
        index: &Index,
        (key, resource): (&Key, &Resource),
        region: Option<String>,
    ) -> Result<Connected, Fault> {
        let (connector, named) = (&self.processes.connector, resource.config_ref());
        index.will_read(key, Dependency::Config(named.clone()));
        let config = configs::find(kinds, index.configs(), &named).await?;
        configs::track_usage(kinds, index.configs(), resource).await?;

        let origin = Origin { config: Some((&named, config.spec())), region: region.as_deref() };
        let names: Vec<_> =
            connector.secret_refs(&origin)?.into_iter().map(|one| one.secret).collect();
        names.iter().for_each(|name| index.will_read(key, Dependency::Secret(name.clone())));
        let resolved = connector.resolve(&origin, &secrets::read(&kinds.client, names).await?)?;
        let route = Route { process: resolved.process, region, reads_files: resolved.reads_files };

        let opened = connector.open(resolved, self.permit(route.process)?).await;
        let (session, connected) = opened.inspect_err(|fault| self.note(fault))?;
        self.processes.note_use(named, route.region.clone(), route.process);
        self.session = Some(session.into());
        self.route = Some(route);
        Ok(connected)
    }

    /// Takes up a process without resolving its settings. Returns whether it was still running.
    pub fn resume(&mut self, process: ProcessKey) -> Result<bool, Fault> {
        self.session = self.processes.connector.resume(self.permit(process)?).map(Arc::new);
        Ok(self.session.is_some())
    }

    fn permit(&mut self, process: ProcessKey) -> Result<Arc<ReadPermit<Facts>>, Fault> {
        self.session = None;
        let held = self.read.take().filter(|permit| permit.key == process);
        let pool = &self.processes.connector.pool;
        let permit = held.unwrap_or_else(|| pool.request(process, self.urgency).into());
        self.read = Some(permit.clone());
        self.is_in_line = permit.answer() == Answer::Waiting;
        if self.is_in_line { Err(Fault::Deferred) } else { Ok(permit) }
    }

    /// Gets the pool's leave to apply.
    pub fn admit(&mut self) -> Result<(), Fault> {
        let (process, pool) = (self.session()?.process(), &self.processes.connector.pool);
        let held = self.apply.take().filter(|permit| permit.key == process);
        match self.apply.insert(held.unwrap_or_else(|| pool.request_apply(process))).answer() {
            Answer::Granted => Ok(()),
            Answer::Refused => {
                Err(Fault::Failed(Error::NoRoomToApply(pool.limits.processes).to_string()))
            }
            Answer::Waiting => {
                // The process is for others' reads meanwhile.
                self.read = None;
                self.is_in_line = true;
                Err(Fault::Deferred)
            }
        }
    }

    /// Ends a pass's use of the plugin, and gives up its permits unless one is in line.
    pub fn release(&mut self) {
        self.session = None;
        if !self.is_in_line {
            self.read = None;
            self.apply = None;
        }
    }

    pub fn is_in_line(&self) -> bool {
        self.is_in_line
    }

    /// Returns once the pool has answered.
    pub async fn wait(&mut self) {
        if let Some(permit) = &self.apply {
            permit.wait().await;
        }
        if let Some(permit) = &self.read {
            permit.wait().await;
        }
        self.is_in_line = false;
    }

    pub fn session(&self) -> Result<Arc<Session>, Fault> {
        let bug = || Fault::Failed("no plugin is connected; this is a bug in jetbridge".into());
        self.session.clone().ok_or_else(bug)
    }

    /// Awaits a call on the session, and counts it under `name`.
    pub async fn call<T>(
        &mut self,
        name: &'static str,
        call: impl Future<Output = Result<T, Fault>>,
    ) -> Result<T, Fault> {
        let began = Instant::now();
        let answer = call.await;
        debug!(call = name, ok = answer.is_ok(), "called the plugin");
        self.metrics.note_call(name, began.elapsed());
        match &answer {
            Ok(_) => self.note_answer(&[]),
            Err(fault) => self.note(fault),
        }
        answer
    }

    pub fn note_answer(&mut self, errors: &[jetbridge_value::Diagnostic]) {
        self.pressure = self.pressure.max(Pressure::of_answer(self.provider(), errors));
    }

    fn note(&mut self, fault: &Fault) {
        self.pressure = self.pressure.max(Pressure::of_fault(self.provider(), fault));
    }
}
