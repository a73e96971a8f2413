//! A configured plugin, in the lifecycle's terms. Its errors are classified here, and nowhere else.

use std::sync::Arc;

use jetbridge_lifecycle::{Apply, ApplyReply, Fault, Sentence};
use jetbridge_model::{Facts, Fate, Kind, Provider, Tagged, timeouts::TIMEOUTS};
use jetbridge_plugin::{Error, Permit, Plugin, ProcessKey, ResourceType, Running};
use jetbridge_value::{Diagnostic, Instance, Path, Planned, Value};

use crate::timeouts::Timeouts;

/// Its process stays up for as long as it lasts.
pub struct Session {
    process: Running<Facts>,
    permit: Arc<Permit<Facts>>,
    provider: Arc<Provider>,
}

/// What calls have shown of the cloud's patience. The greater counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pressure {
    #[default]
    Unknown,
    Answered,
    Throttled,
}

impl Pressure {
    pub fn of_fault(provider: &Provider, fault: &Fault) -> Self {
        match fault {
            Fault::Refused(errors) => Self::of_answer(provider, errors),
            Fault::Failed(message) if provider.errors.is_throttling(message) => Self::Throttled,
            Fault::Failed(_) | Fault::Conflict | Fault::Deferred => Self::Unknown,
        }
    }

    pub fn of_answer(provider: &Provider, errors: &[Diagnostic]) -> Self {
        // An error about one field is a mistake in the spec, even if the field is a rate limit.
        let mut general = errors.iter().filter(|error| error.path.is_empty());
        let is_throttled = general.any(|error| provider.errors.is_throttling(&error.message));
        if is_throttled { Self::Throttled } else { Self::Answered }
    }
}

impl Session {
    pub(crate) fn new(
        process: Running<Facts>,
        permit: Arc<Permit<Facts>>,
        provider: Arc<Provider>,
    ) -> Self {
        Self { process, permit, provider }
    }

    pub fn process(&self) -> ProcessKey {
        self.permit.key
    }

    fn plugin(&self) -> &Plugin {
        &self.process.0
    }

    pub async fn upgrade(&self, kind: &Kind, version: i64, json: &str) -> Result<Value, Fault> {
        self.plugin().upgrade(resource_type(kind), version, json).await.map_err(fault)
    }

    /// The instance does not exist if the plugin has no import.
    pub async fn import(&self, kind: &Kind, id: &str) -> Result<Instance, Fault> {
        match self.plugin().import(resource_type(kind), id).await {
            Err(Error::Unimplemented(_)) => Ok(Instance::default()),
            imported => imported.map_err(fault),
        }
    }

    pub async fn import_identity(&self, kind: &Kind, identity: &Value) -> Result<Instance, Fault> {
        let Some(schema) = &kind.schema.identity else {
            return Err(Fault::Failed("this type has no identity; give its ID".into()));
        };
        self.plugin().import_identity(resource_type(kind), schema, identity).await.map_err(fault)
    }

    /// Hands each object of a kind to `take`, or else what went wrong with it.
    pub async fn list(
        &self,
        kind: &Kind,
        arguments: &Value,
        mut take: impl FnMut(Result<Instance, Fault>),
    ) -> Result<(), Fault> {
        let Some(schema) = &kind.schema.list else {
            return Err(Fault::Failed("the plugin cannot list this type".into()));
        };
        let take = |listed: Result<Instance, Error>| take(listed.map_err(fault));
        self.plugin().list(resource_type(kind), schema, arguments, take).await.map_err(fault)
    }

    /// Lists the objects with `value` at `path`. An error along the way counts only if it finds none.
    pub async fn search(
        &self,
        kind: &Kind,
        arguments: &Value,
        path: &Path,
        value: &Value,
    ) -> Result<Vec<Instance>, Fault> {
        let (mut found, mut trouble) = (Vec::new(), None);
        let take = |listed: Result<Instance, Fault>| match listed {
            Ok(object) => found.extend((object.state.at(path) == value).then_some(object)),
            Err(fault) => trouble = Some(fault),
        };
        self.list(kind, arguments, take).await?;
        match trouble {
            Some(fault) if found.is_empty() => Err(fault),
            _ => Ok(found),
        }
    }

    /// `None` if the definition has no tag search.
    pub async fn search_tags(
        &self,
        region: Option<&str>,
        key: &str,
        value: &str,
    ) -> Result<Option<Vec<Tagged>>, Fault> {
        let Some(search) = &self.provider.tag_search else { return Ok(None) };
        let Some(block) = self.provider.data_sources.get(&search.data_source) else {
            return Ok(None);
        };
        let config = search.arguments(block, region, key, value);
        let answer = self.plugin().query_data_source(&search.data_source, block, &config).await;
        match answer.map_err(fault)? {
            // No answer is no proof that nothing has the tag.
            Value::Null => Ok(None),
            answer => Ok(Some(search.found_in(&answer))),
        }
    }

    pub async fn read(&self, kind: &Kind, current: &Instance) -> Result<Instance, Fault> {
        let (of, timeouts) = (resource_type(kind), Timeouts::of(kind, &current.state));
        let sent = timeouts.on(current);
        let read = match timeouts.read_limit() {
            Some(limit) => self.plugin().read_within(limit, of, &sent).await,
            None => self.plugin().read(of, &sent).await,
        };
        match read {
            Ok(read) => Ok(timeouts.off(read, current)),
            Err(error @ Error::TimedOut(_)) if kind.timed_operations().contains(&"read") => Err(
                Fault::Failed(format!("{error}, or raise spec.forProvider.timeouts.read").into()),
            ),
            Err(error) => Err(fault(error)),
        }
    }

    pub async fn validate(&self, kind: &Kind, config: &Value) -> Result<(), Fault> {
        self.plugin().validate(resource_type(kind), config).await.map_err(fault)
    }

    pub async fn plan(
        &self,
        kind: &Kind,
        prior: &Instance,
        config: &Value,
    ) -> Result<Planned, Fault> {
        let untimed = |object: &Value| kind.with_timeouts(object.clone(), &Value::Null);
        let (from, config) =
            (Instance { state: untimed(&prior.state), ..prior.clone() }, untimed(config));
        let mut planned =
            self.plugin().plan(resource_type(kind), &from, &config).await.map_err(fault)?;
        planned.instance.state =
            kind.with_timeouts(planned.instance.state, prior.state.get(TIMEOUTS));
        Ok(planned)
    }

    /// Never drop this future: the cloud would carry on, and no ID would come back.
    pub async fn apply(&self, kind: &Kind, apply: &Apply<'_>) -> Result<ApplyReply, Fault> {
        let is_delete = apply.config.is_null();
        let timeouts = Timeouts::of(kind, if is_delete { apply.prior } else { apply.config });
        let (prior, config) = (timeouts.on_value(apply.prior), timeouts.on_value(apply.config));
        let planned = timeouts.on(apply.planned);
        let applied = self.plugin().apply(resource_type(kind), &prior, &planned, &config);
        let (mut applied, phrases) = (applied.await.map_err(fault)?, &self.provider.errors);
        applied.instance = timeouts.off(applied.instance, apply.planned);
        // An error about one field is a mistake in the spec, whatever it quotes.
        let fate_of = |error: &Diagnostic| match phrases.fate(&error.message) {
            Fate::InDoubt | Fate::Accepted if !error.path.is_empty() => Fate::Failed,
            fate => fate,
        };
        // A plugin that reports success has surely done something.
        let fate = applied.errors.iter().map(fate_of).max().unwrap_or(Fate::Accepted);
        Ok(ApplyReply { applied, fate })
    }
}

fn resource_type(kind: &Kind) -> ResourceType<'_> {
    ResourceType { name: &kind.type_name, block: kind.block(), ty: &kind.state_type }
}

fn fault(error: Error) -> Fault {
    match error {
        Error::Refused(diagnostics) => Fault::Refused(diagnostics),
        other => Fault::Failed(sentence(&other)),
    }
}

pub(crate) fn sentence(error: &Error) -> Sentence {
    let [before, quoted, after] = error.around_quotation();
    Sentence::quoting(&before, &quoted, &after)
}
