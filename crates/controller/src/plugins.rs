//! From a resource's ProviderConfig to a configured plugin.

use std::{collections::BTreeMap, sync::Arc};

use jetbridge_lifecycle::{Fault, Resource};
use jetbridge_model::{ConfigFormat, ConfigRequest, FieldError};
use jetbridge_plugin::{Launch, PoolLimits};

use crate::{Context, Session, Sessions, catalog::Key, configs, dependents::Dependency, secrets};

pub struct Plugins {
    pub sessions: Sessions,
    /// What the operator hands on to plugins.
    environment: BTreeMap<String, String>,
    format: Arc<dyn ConfigFormat>,
}

impl Plugins {
    pub fn new(launch: Launch, format: Arc<dyn ConfigFormat>, limits: PoolLimits) -> Self {
        Self {
            sessions: Sessions::new(launch.path, limits),
            environment: launch.environment,
            format,
        }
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
            settings.environment.extend(self.environment.clone());
        }

        self.sessions.open(provider, &named, settings).await
    }
}
