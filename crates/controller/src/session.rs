//! Configured plugins, and the lifecycle's calls on them.

use std::{fmt::Display, path::PathBuf};

use jetbridge_lifecycle::{Answer, Effect, Fault, Outcome, Site, redact};
use jetbridge_model::{Facts, Kind, Provider, Settings};
use jetbridge_plugin::{Error, Launch, Lease, Plugin, Pool, PoolLimits, ResourceType};
use jetbridge_value::{Diagnostic, Instance, Path, Value, msgpack};
use jiff::Timestamp;
use sha2::{Digest, Sha256};
use tracing::debug;

pub struct Sessions {
    pub pool: Pool<Facts>,
    path: PathBuf,
}

/// A plugin, held for one pass.
pub struct Session<'a> {
    plugin: Lease<'a, Facts>,
    pub site: Site,
    pub(crate) process: ProcessKey,
}

/// A hash of all that a process was started with.
pub(crate) type ProcessKey = [u8; 32];

impl Sessions {
    pub fn new(path: PathBuf, limits: PoolLimits) -> Self {
        Self { pool: Pool::new(limits), path }
    }

    /// `named` says in errors where the settings come from.
    pub async fn open(
        &self,
        provider: &Provider,
        named: impl Display,
        settings: Settings,
    ) -> Result<Session<'_>, Fault> {
        let failed = |error: Error| {
            let spelled = |diagnostic: &Diagnostic| match diagnostic.path.is_empty()
                || provider.config_format.is_some()
            {
                true => diagnostic.to_string(),
                false => format!(
                    "{}: {}",
                    provider.config_layout().spell("spec.configuration", &diagnostic.path),
                    diagnostic.message
                ),
            };
            let text = match error {
                Error::Refused(diagnostics) => {
                    diagnostics.iter().map(spelled).collect::<Vec<_>>().join("; ")
                }
                other => other.to_string(),
            };
            Fault::Failed(format!("{named}: {}", redact(&text, settings.secrets.iter())))
        };
        let pool_key = pool_key(provider, &settings).map_err(failed)?;
        let plugin =
            self.pool.lease(pool_key, self.start(provider, &settings)).await.map_err(failed)?;
        let facts = settings.facts.into_iter().chain(plugin.learned().clone()).collect();
        let site = Site { facts, secrets: settings.secrets, errors: provider.errors.clone() };
        Ok(Session { plugin, site, process: pool_key })
    }

    /// A process that is still up. The session knows no [`Site`], so none of its errors may be shown as it is.
    pub(crate) fn resume(&self, process: ProcessKey) -> Option<Session<'_>> {
        Some(Session { plugin: self.pool.running(process)?, site: Site::default(), process })
    }

    async fn start(
        &self,
        provider: &Provider,
        settings: &Settings,
    ) -> Result<(Plugin, Facts), Error> {
        debug!("starting a plugin process");
        let launch = Launch { path: self.path.clone(), environment: settings.environment.clone() };
        let plugin = Plugin::configured(
            &launch,
            &provider.config,
            provider.provider_meta.as_ref(),
            provider.capabilities,
            &settings.config,
        )
        .await?;
        let mut facts = Facts::new();
        for probe in &settings.probes {
            if let Some(block) = provider.data_sources.get(&probe.data_source) {
                facts.extend(
                    probe.facts_in(&plugin.read_data_source(&probe.data_source, block).await?),
                );
            }
        }
        Ok((plugin, facts))
    }
}

fn pool_key(provider: &Provider, settings: &Settings) -> Result<ProcessKey, Error> {
    let config = msgpack::encode(&settings.config, &provider.config.implied_type())?;
    Ok(Sha256::new()
        .chain_update(config)
        .chain_update(serde_json::json!(settings.environment).to_string())
        .finalize()
        .into())
}

impl Session<'_> {
    pub async fn call(&self, kind: &Kind, effect: Effect) -> Outcome {
        let (plugin, of) = (&self.plugin, resource_type(kind));
        let answer = match effect {
            Effect::Upgrade { version, json } => {
                plugin.upgrade(of, version, &json).await.map(|state| Answer::Instance(state.into()))
            }
            Effect::Import { id } => match plugin.import(of, &id).await {
                Err(Error::Unimplemented(_)) => Ok(Answer::Instance(Instance::default())),
                imported => imported.map(Answer::Instance),
            },
            Effect::Search { arguments, path, value } => {
                return self.search(kind, &arguments, &path, &value).await.map(Answer::Instances);
            }
            Effect::Read(current) => plugin.read(of, &current).await.map(Answer::Instance),
            Effect::Validate(config) => plugin.validate(of, &config).await.map(|()| Answer::Done),
            Effect::Plan { prior, config } => {
                plugin.plan(of, &prior, &config).await.map(Answer::Planned)
            }
            Effect::Apply { prior, planned, config, .. } => {
                let applied = plugin.apply(of, &prior, &planned, &config).await;
                applied.map(|applied| Answer::Applied(applied, Timestamp::now()))
            }
            _ => return Err(Fault::Failed("not a plugin call; this is a bug in jetbridge".into())),
        };
        answer.map_err(fault)
    }

    /// Hands each object of a kind to `take`, or else what went wrong with it.
    pub async fn list(
        &self,
        kind: &Kind,
        arguments: &Value,
        mut take: impl FnMut(Result<Instance, Fault>),
    ) -> Result<(), Fault> {
        let schema = kind
            .schema
            .list
            .as_ref()
            .ok_or_else(|| Fault::Failed("the plugin cannot list this type".into()))?;
        let take = |listed: Result<Instance, Error>| take(listed.map_err(fault));
        self.plugin.list(resource_type(kind), schema, arguments, take).await.map_err(fault)
    }

    pub async fn import_identity(&self, kind: &Kind, identity: &Value) -> Result<Instance, Fault> {
        let schema = kind
            .schema
            .identity
            .as_ref()
            .ok_or_else(|| Fault::Failed("this type has no identity; give its ID".into()))?;
        self.plugin.import_identity(resource_type(kind), schema, identity).await.map_err(fault)
    }

    async fn search(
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
        trouble.filter(|_| found.is_empty()).map_or(Ok(found), Err)
    }
}

/// For logs and metrics.
pub fn call_name(effect: &Effect) -> &'static str {
    match effect {
        Effect::Upgrade { .. } => "upgrade",
        Effect::Import { .. } => "import",
        Effect::Search { .. } => "list",
        Effect::Read(_) => "read",
        Effect::Validate(_) => "validate",
        Effect::Plan { .. } => "plan",
        Effect::Apply { .. } => "apply",
        _ => "other",
    }
}

fn resource_type(kind: &Kind) -> ResourceType<'_> {
    ResourceType { name: &kind.type_name, block: kind.block(), ty: &kind.state_type }
}

fn fault(error: Error) -> Fault {
    match error {
        Error::Refused(diagnostics) => Fault::Refused(diagnostics),
        other => Fault::Failed(other.to_string()),
    }
}
