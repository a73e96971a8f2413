//! From a resource's ProviderConfig to a configured plugin, and the calls on it.

use std::sync::Arc;

use jetbridge_lifecycle::{Answer, Effect, Fault, Outcome, Resource, Site, redact};
use jetbridge_model::{ConfigFormat, ConfigRequest, Facts, FieldError, Kind, Provider, Settings};
use jetbridge_plugin::{Error, Launch, Lease, Plugin, Pool, PoolLimits, ResourceType};
use jetbridge_value::{Diagnostic, msgpack};
use jiff::Timestamp;
use sha2::{Digest, Sha256};
use tracing::debug;

use crate::{Context, catalog::Key, configs, dependents::Dependency, metrics::Metrics, secrets};

pub struct Plugins {
    pub pool: Pool<Facts>,
    launch: Launch,
    format: Arc<dyn ConfigFormat>,
}

/// A plugin, held for one pass.
pub struct Session<'a> {
    plugin: Lease<'a, Facts>,
    pub site: Site,
}

impl Plugins {
    pub fn new(launch: Launch, format: Arc<dyn ConfigFormat>, limits: PoolLimits) -> Self {
        Self { pool: Pool::new(limits), launch, format }
    }

    pub async fn connect(
        &self,
        context: &Context,
        key: &Key,
        resource: &Resource,
        region: Option<&str>,
    ) -> Result<Session<'_>, Fault> {
        let (provider, named) = (context.catalog.provider(), resource.config_ref());
        context.dependents.add(key, Dependency::Config(named.clone()));
        let config = configs::find(context, &named).await?;
        configs::track_usage(context, resource).await?;

        let trusted = named.namespace.is_none() || context.options.trust_namespaces;
        let request = || ConfigRequest {
            provider,
            spec: config.spec(),
            namespace: named.namespace.as_deref(),
            region,
            trusted,
            variable: &|name| std::env::var(name).ok(),
            file: &|path| std::fs::read(path),
        };
        let invalid = |error: FieldError| Fault::Failed(format!("{named}: {error}"));
        let references = self.format.secret_refs(&request()).map_err(invalid)?;
        let secrets = secrets::read(
            context,
            key,
            references.into_iter().map(|reference| reference.secret).collect(),
        )
        .await?;
        let mut settings = self.format.settings(&request(), &secrets).map_err(invalid)?;
        if trusted {
            // What the operator hands to plugins may be the pod's own credentials.
            settings.environment.extend(self.launch.environment.clone());
        }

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
        Ok(Session { plugin, site: Site { facts, secrets: settings.secrets } })
    }

    async fn start(
        &self,
        provider: &Provider,
        settings: &Settings,
    ) -> Result<(Plugin, Facts), Error> {
        debug!("starting a plugin process");
        let launch =
            Launch { path: self.launch.path.clone(), environment: settings.environment.clone() };
        let plugin = Plugin::configured(
            &launch,
            &provider.config,
            provider.provider_meta.as_ref(),
            provider.capabilities,
            &settings.config,
        )
        .await?;
        let mut facts = Facts::new();
        if let Some(probe) = &settings.probe
            && let Some(block) = provider.data_sources.get(probe.data_source)
        {
            let found = plugin.read_data_source(probe.data_source, block).await?;
            facts.extend(probe.facts.iter().filter_map(|(fact, attribute)| {
                Some((fact.to_string(), found.get(attribute).to_text()?))
            }));
        }
        Ok((plugin, facts))
    }
}

fn pool_key(provider: &Provider, settings: &Settings) -> Result<[u8; 32], Error> {
    let config = msgpack::encode(&settings.config, &provider.config.implied_type())?;
    Ok(Sha256::new()
        .chain_update(config)
        .chain_update(serde_json::json!(settings.environment).to_string())
        .finalize()
        .into())
}

impl Session<'_> {
    pub async fn call(&self, metrics: &Metrics, kind: &Kind, effect: Effect) -> Outcome {
        let (plugin, of) = (
            &self.plugin,
            ResourceType { name: &kind.type_name, block: kind.block(), ty: &kind.state_type },
        );
        let (call, answer) = match effect {
            Effect::Upgrade { version, json } => (
                "upgrade",
                plugin
                    .upgrade(of, version, &json)
                    .await
                    .map(|state| Answer::Instance(state.into())),
            ),
            Effect::Import { id } => match plugin.import(of, &id).await {
                Err(Error::Unimplemented(_)) => {
                    ("import", Ok(Answer::Instance(Default::default())))
                }
                imported => ("import", imported.map(Answer::Instance)),
            },
            Effect::Read(current) => {
                ("read", plugin.read(of, &current).await.map(Answer::Instance))
            }
            Effect::Validate(config) => {
                ("validate", plugin.validate(of, &config).await.map(|()| Answer::Done))
            }
            Effect::Plan { prior, config } => {
                ("plan", plugin.plan(of, &prior, &config).await.map(Answer::Planned))
            }
            Effect::Apply { prior, planned, config, .. } => (
                "apply",
                plugin
                    .apply(of, &prior, &planned, &config)
                    .await
                    .map(|applied| Answer::Applied(applied, Timestamp::now())),
            ),
            _ => return Err(Fault::Failed("not a plugin call; this is a bug in jetbridge".into())),
        };
        debug!(call, ok = answer.is_ok(), "called the plugin");
        metrics.note_call(call);
        answer.map_err(|error| match error {
            Error::Refused(diagnostics) => Fault::Refused(diagnostics),
            other => Fault::Failed(other.to_string()),
        })
    }
}
