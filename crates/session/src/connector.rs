//! Resolving a ProviderConfig into settings, and starting a plugin with them.

use std::{cell::Cell, path::PathBuf, sync::Arc};

use jetbridge_lifecycle::{ConfigRef, Connected, Fault, OWN_TAGS, redact};
use jetbridge_model::{
    ConfigFormat, ConfigRequest, Facts, FieldError, Provider, Scope, SecretRef, Secrets, Settings,
    TagPolicy,
};
use jetbridge_plugin::{Confinement, Environment, Error, Launch, Permit, Plugin, Pool, ProcessKey};
use jetbridge_value::{Diagnostic, msgpack};
use serde_json::{Value as Json, json};
use sha2::{Digest, Sha256};
use tracing::debug;

use crate::{
    entitlement,
    session::{Session, sentence},
};

const UNCONFINED: &str = "this node's kernel offers no Landlock to keep the plugin away from the controller's files, \
    and no definition says which of its arguments reach them, so a namespaced resource may not use it; \
    use a cluster-scoped resource, or have the operator enable Landlock or pass --trust-namespaces";

pub struct Connector {
    pub provider: Arc<Provider>,
    pub format: Arc<dyn ConfigFormat>,
    pub plugin: PathBuf,
    pub ambient: Ambient,
    /// Whether namespaced ProviderConfigs and resources may use this process's identity and files.
    pub trust_namespaces: bool,
    pub pool: Pool<Facts>,
}

/// What a trusted configuration inherits of this process's environment.
pub enum Ambient {
    /// What the operator hands on: variables, which override the configuration's, and files for
    /// the processes that are confined.
    Operator(Environment),
    /// A person's environment stands in for a pod's identity. Beside a Secret it could only mislead.
    User,
}

/// Where the settings of a plugin come from.
pub struct Origin<'a> {
    /// A ProviderConfig with its spec, or `None` for the user's own credentials.
    pub config: Option<(&'a ConfigRef, &'a Json)>,
    /// The region of the resource that needs the plugin.
    pub region: Option<&'a str>,
}

/// It holds credentials, so it has no `Debug`.
pub struct Resolved {
    /// Equal settings with equal rights to files share one process, whichever ProviderConfig they come from.
    pub process: ProcessKey,
    /// The settings hang on a file, whose changes no watch reports.
    pub reads_files: bool,
    settings: Settings,
    /// The plugin never sees it, so it has no bearing on the process.
    tags: TagPolicy,
    confinement: Option<Confinement>,
    /// What errors call the origin.
    label: String,
}

impl Origin<'_> {
    fn label(&self) -> String {
        self.config.map_or_else(|| "your own credentials".into(), |(named, _)| named.to_string())
    }

    fn namespace(&self) -> Option<&str> {
        self.config?.0.namespace.as_deref()
    }

    pub fn invalid(&self, error: FieldError) -> Fault {
        Fault::Failed(format!("{}: {error}", self.label()).into())
    }
}

impl Connector {
    fn is_trusted(&self, origin: &Origin<'_>) -> bool {
        origin.namespace().is_none() || self.trust_namespaces
    }

    /// Returns the format's answer, and whether it has read a file for it.
    fn ask<T>(
        &self,
        origin: &Origin<'_>,
        question: impl FnOnce(&ConfigRequest<'_>) -> Result<T, FieldError>,
    ) -> Result<(T, bool), Fault> {
        let has_read = Cell::new(false);
        let answer = question(&ConfigRequest {
            provider: &self.provider,
            spec: origin.config.map_or(&Json::Null, |(_, spec)| spec),
            namespace: origin.namespace(),
            region: origin.region,
            trusted: self.is_trusted(origin),
            variable: &|name| std::env::var(name).ok(),
            file: &|path| {
                has_read.set(true);
                std::fs::read(path)
            },
        });
        Ok((answer.map_err(|error| origin.invalid(error))?, has_read.get()))
    }

    /// The Secrets that [`Self::resolve`] needs.
    pub fn secret_refs(&self, origin: &Origin<'_>) -> Result<Vec<SecretRef>, Fault> {
        match origin.config {
            Some(_) => Ok(self.ask(origin, |request| self.format.secret_refs(request))?.0),
            None => Ok(Vec::new()),
        }
    }

    /// Returns the settings, and whether a file was read for them.
    fn settings(&self, origin: &Origin<'_>, secrets: &Secrets) -> Result<(Settings, bool), Fault> {
        let (mut settings, reads_files) = self.ask(origin, |request| match origin.config {
            Some(_) => self.format.settings(request, secrets),
            None => self.format.own_settings(request),
        })?;
        // The environment may hold this process's own credentials.
        if self.is_trusted(origin) {
            match &self.ambient {
                Ambient::Operator(given) => settings.environment.extend(given.variables.clone()),
                Ambient::User if secrets.0.is_empty() => {
                    settings.environment = user_environment().chain(settings.environment).collect()
                }
                Ambient::User => {}
            }
        }
        Ok((settings, reads_files))
    }

    /// A process that serves tenants gets no files but those that a trusted configuration names.
    fn confinement(
        &self,
        origin: &Origin<'_>,
        secrets: &Secrets,
    ) -> Result<Option<Confinement>, Fault> {
        let is_namespaced =
            origin.config.is_some_and(|(named, _)| named.scope == Scope::Namespaced);
        if !is_namespaced || self.trust_namespaces {
            return Ok(None);
        }
        match (&self.ambient, Confinement::is_available()) {
            (_, true) if !self.is_trusted(origin) => Ok(Some(Confinement::default())),
            // A person's credentials lie wherever their tools keep them.
            (Ambient::User, _) => Ok(None),
            (Ambient::Operator(given), true) => {
                // The region is the tenant's word, so it must not pass for a path.
                let (settings, _) = self.settings(&Origin { region: None, ..*origin }, secrets)?;
                let mut confinement = given.confinement.clone().unwrap_or_default();
                confinement.named.extend(entitlement::named_by(&settings));
                Ok(Some(confinement))
            }
            (Ambient::Operator(_), false) if is_vouched_for(&self.provider) => Ok(None),
            (Ambient::Operator(_), false) => Err(Fault::Failed(UNCONFINED.into())),
        }
    }

    pub fn resolve(&self, origin: &Origin<'_>, secrets: &Secrets) -> Result<Resolved, Fault> {
        let (settings, reads_files) = self.settings(origin, secrets)?;
        let confinement = self.confinement(origin, secrets)?;
        let (tags, _) = self.ask(origin, |request| {
            TagPolicy::read(request.spec, &self.provider.refused_tags, &OWN_TAGS)
        })?;
        let label = origin.label();
        let config = msgpack::encode(&settings.config, &self.provider.config.implied_type());
        let config = config.map_err(|error| self.failed(&label, &settings, error.into()))?;
        let environment =
            json!([settings.environment, confinement.as_ref().map(Confinement::fingerprint)])
                .to_string();
        let process =
            Sha256::new().chain_update(config).chain_update(environment).finalize().into();
        Ok(Resolved { process, reads_files, settings, tags, confinement, label })
    }

    /// Starts the process if it is not up. The pool has answered the permit.
    pub async fn open(
        &self,
        Resolved { settings, tags, confinement, label, .. }: Resolved,
        permit: Arc<Permit<Facts>>,
    ) -> Result<(Session, Connected), Fault> {
        let process =
            self.pool.process(&permit, Box::pin(self.start(&settings, confinement))).await;
        let process = process.map_err(|error| self.failed(&label, &settings, error))?;
        let facts = settings.facts.into_iter().chain(process.1.clone()).collect();
        let session = Session::new(process, permit, self.provider.clone());
        Ok((session, Connected { facts, secrets: settings.secrets, tags }))
    }

    /// Takes up a process that is still running. Without its settings, none of its errors can be masked.
    pub fn resume(&self, permit: Arc<Permit<Facts>>) -> Option<Session> {
        Some(Session::new(Pool::running(&permit)?, permit, self.provider.clone()))
    }

    async fn start(
        &self,
        settings: &Settings,
        confinement: Option<Confinement>,
    ) -> Result<(Plugin, Facts), Error> {
        debug!("starting a plugin process");
        let environment = Environment { variables: settings.environment.clone(), confinement };
        let launch = Launch { path: self.plugin.clone(), environment };
        let Provider { config, provider_meta, capabilities, data_sources, .. } = &*self.provider;
        let plugin = Plugin::configured(
            &launch,
            config,
            provider_meta.as_ref(),
            *capabilities,
            &settings.config,
        )
        .await?;
        let mut facts = Facts::new();
        for probe in &settings.probes {
            if let Some(block) = data_sources.get(&probe.data_source) {
                facts.extend(
                    probe.facts_in(&plugin.read_data_source(&probe.data_source, block).await?),
                );
            }
        }
        Ok((plugin, facts))
    }

    fn failed(&self, label: &str, settings: &Settings, error: Error) -> Fault {
        // Only a spec that follows the plugin's own schema has a field for each of its paths.
        let spelled = |error: &Diagnostic| {
            if error.path.is_empty() || self.provider.config_format.is_some() {
                return redact(&error.to_string(), settings.secrets.iter());
            }
            let field = self.provider.config_layout().spell("spec.configuration", &error.path);
            format!("{field}: {}", redact(&error.message, settings.secrets.iter()))
        };
        let text = match error {
            Error::Refused(errors) => errors.iter().map(spelled).collect::<Vec<_>>().join("; "),
            other => sentence(&other).masked(settings.secrets.iter()),
        };
        Fault::Failed(format!("{label}: {text}").into())
    }
}

/// Whether a definition has seen to the arguments that reach local files: it either marks those of
/// the provider block, or has a format that offers tenants none.
fn is_vouched_for(provider: &Provider) -> bool {
    provider.config_format.is_some() || !provider.config_rules.local_access.is_empty()
}

/// Leaves out what would have a plugin write logs, or serve elsewhere than we expect.
fn user_environment() -> impl Iterator<Item = (String, String)> {
    let all = std::env::vars_os()
        .filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
    all.filter(|(name, _)| {
        !["TF_LOG", "TF_ACC", "PLUGIN_"].iter().any(|prefix| name.starts_with(prefix))
    })
}
