//! One resource's hold on a plugin: its permit, its session, and what its calls have shown.

use std::sync::Arc;

use jetbridge_lifecycle::{Connected, Fault, Resource, Sentence};
use jetbridge_model::{Facts, Provider};
use jetbridge_plugin::{Answer, Error, Permit, Pool, ProcessKey, Purpose};
use jetbridge_session::{Origin, Pressure, Session};
use tokio::time::Instant;
use tracing::{debug, warn};

use super::secrets;
use crate::{
    catalog::{Key, Kinds},
    configs,
    index::{Dependency, Index, Route},
    processes::Processes,
    suspects::{self, Cell},
    telemetry::Metrics,
};

/// A pass that is deferred leaves its permit here, and is run again once the pool has answered.
pub struct Link<'a> {
    processes: &'a Processes,
    metrics: &'a Metrics,
    purpose: Purpose,
    /// The permit for the latest request, and the pool's answer at the time.
    permit: Option<(Arc<Permit<Facts>>, Answer)>,
    /// The pool has refused a request.
    pub was_refused: bool,
    session: Option<Arc<Session>>,
    pub route: Option<Route>,
    pub pressure: Pressure,
    /// The resource that is served, once that is known.
    key: Option<Key>,
    trial: Option<Trial<'a>>,
}

/// A suspect's pass.
struct Trial<'a> {
    cell: Cell<'a>,
    made: Vec<&'static str>,
    /// How many of those calls have failed, or have no answer.
    failed: usize,
}

impl<'a> Link<'a> {
    pub fn new(processes: &'a Processes, metrics: &'a Metrics, purpose: Purpose) -> Self {
        let (permit, was_refused, session, route, pressure, key, trial) = Default::default();
        Self {
            processes,
            metrics,
            purpose,
            permit,
            was_refused,
            session,
            route,
            pressure,
            key,
            trial,
        }
    }

    fn provider(&self) -> &'a Provider {
        &self.processes.connector.provider
    }

    /// The call that the resource is suspected of crashing a process with. This comes before any call.
    pub fn suspicion(&mut self, key: &Key, resource: &Resource) -> Option<String> {
        self.processes.suspects.suspicion(self.key.insert(key.clone()), resource)
    }

    /// Returns `shared`, or for a suspect a process like it that serves no other.
    fn process_for(
        &mut self,
        index: &Index,
        (key, resource): (&Key, &Resource),
        shared: ProcessKey,
    ) -> Result<ProcessKey, Fault> {
        let (suspects, held) = (&self.processes.suspects, self.trial.take());
        let Some(call) = self.suspicion(key, resource) else { return Ok(shared) };
        suspects.retain(|key| index.cache().config(key).is_some());
        let Some(cell) = held.map(|trial| trial.cell).or_else(|| suspects.take_cell(key)) else {
            let sentence = suspects::sentence(&call);
            let problem = format!(
                "a plugin process crashed while it served this resource, so {sentence}; \
                 it waits for its turn behind other such resources"
            );
            return Err(Fault::Failed(problem.into()));
        };
        Ok(self.trial.insert(Trial { cell, made: Vec::new(), failed: 0 }).cell.process(shared))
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

        let process = self.process_for(index, (key, resource), route.process)?;
        let opened = connector.open(resolved, self.permit(process)?).await;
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

    /// A permit that is refused is returned too, and the session that is opened with it says why.
    fn permit(&mut self, process: ProcessKey) -> Result<Arc<Permit<Facts>>, Fault> {
        self.session = None;
        match &self.permit {
            Some((permit, Answer::Granted)) if permit.key == process => Ok(permit.clone()),
            _ => self.request(process, self.purpose).map(|(permit, _)| permit),
        }
    }

    /// Gets the pool's leave to apply. While it waits for that, its process is for others' reads.
    pub fn admit(&mut self) -> Result<(), Fault> {
        if matches!(&self.permit, Some((permit, Answer::Granted)) if permit.purpose == Purpose::Apply)
        {
            return Ok(());
        }
        let processes = self.processes.connector.pool.limits.processes;
        match self.request(self.session()?.process(), Purpose::Apply)? {
            (_, Answer::Granted) => Ok(()),
            _ => Err(Fault::Failed(Error::NoRoomToApply(processes).to_string().into())),
        }
    }

    fn request(
        &mut self,
        process: ProcessKey,
        purpose: Purpose,
    ) -> Result<(Arc<Permit<Facts>>, Answer), Fault> {
        let permit = Arc::new(self.processes.connector.pool.request(process, purpose));
        let answer = permit.answer();
        self.permit = Some((permit.clone(), answer));
        self.was_refused |= answer == Answer::Refused;
        if answer == Answer::Waiting { Err(Fault::Deferred) } else { Ok((permit, answer)) }
    }

    /// Ends a pass's use of the plugin, and gives up its permit unless that is in line.
    pub fn release(&mut self) {
        self.session = None;
        self.permit.take_if(|(_, answer)| *answer != Answer::Waiting);
        if !self.is_in_line()
            && let (Some(key), Some(Trial { made, failed: 0, .. })) = (&self.key, self.trial.take())
            && !made.is_empty()
        {
            self.processes.suspects.note_good_pass(key, &made);
        }
    }

    pub fn is_in_line(&self) -> bool {
        matches!(self.permit, Some((_, Answer::Waiting)))
    }

    /// Returns once the pool has answered, and keeps the permit if it is granted.
    pub async fn wait(&mut self) {
        if let Some((permit, _)) = self.permit.take() {
            permit.wait().await;
            self.permit = (permit.answer() == Answer::Granted).then_some((permit, Answer::Granted));
        }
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
        let (began, was_lost) = (Instant::now(), matches!(self.crash(), Some(Error::Lost(_))));
        if let Some(trial) = &mut self.trial {
            trial.made.push(name);
            trial.failed += 1;
        }
        let answer = call.await;
        if let (Some(trial), Ok(_)) = (&mut self.trial, &answer) {
            trial.failed -= 1;
        }
        debug!(call = name, ok = answer.is_ok(), "called the plugin");
        self.metrics.note_call(name, began.elapsed());
        match &answer {
            Ok(_) => self.note_answer(&[]),
            Err(fault) => self.note(fault),
        }
        answer.map_err(|fault| if was_lost { fault } else { self.suspect(name, fault) })
    }

    fn crash(&self) -> Option<Error> {
        Pool::running(&self.permit.as_ref()?.0)?.0.crash()
    }

    /// Makes the resource a suspect if `fault` tells of a crash, and then has the fault say so.
    fn suspect(&self, call: &'static str, fault: Fault) -> Fault {
        let (Fault::Failed(said), Some(crash), Some(key)) = (&fault, self.crash(), &self.key)
        else {
            return fault;
        };
        // A process that lives on has failed one call only, and may quote that resource's secrets.
        if !matches!(crash, Error::Lost(_)) && crash.to_string() != **said {
            return fault;
        }
        self.processes.suspects.add(key.clone(), call);
        let finding = match self.trial {
            Some(_) => "That process served only this resource",
            None => "This resource had a call under way",
        };
        warn!(call, was_apart = self.trial.is_some(), "the plugin crashed during a call");
        let [before, quoted, after] = crash.around_quotation();
        let after = format!("{after}. {finding}, so {}", suspects::sentence(call));
        Fault::Failed(Sentence::quoting(&before, &quoted, &after))
    }

    pub fn note_answer(&mut self, errors: &[jetbridge_value::Diagnostic]) {
        if let Some(trial) = &mut self.trial {
            trial.failed += errors.len();
        }
        self.pressure = self.pressure.max(Pressure::of_answer(self.provider(), errors));
    }

    fn note(&mut self, fault: &Fault) {
        self.pressure = self.pressure.max(Pressure::of_fault(self.provider(), fault));
    }
}
