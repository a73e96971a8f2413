//! From a resource's ProviderConfig to a configured plugin.

use std::{
    collections::{BTreeMap, HashMap},
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
};

use jetbridge_lifecycle::{ConfigRef, Fault, Resource};
use jetbridge_model::{ConfigFormat, ConfigRequest, FieldError};
use jetbridge_plugin::{Launch, PoolLimits, locked};

use crate::{
    Context, Session, Sessions, catalog::Key, configs, dependents::Dependency, secrets,
    session::ProcessKey,
};

pub struct Plugins {
    pub sessions: Sessions,
    /// What the operator hands on to plugins.
    environment: BTreeMap<String, String>,
    format: Arc<dyn ConfigFormat>,
    /// The latest process of each ProviderConfig, by region.
    used: Mutex<HashMap<ConfigRef, HashMap<Option<String>, ProcessKey>>>,
}

/// How a pass came by its plugin. It holds no credential.
#[derive(Clone)]
pub struct Route {
    process: ProcessKey,
    region: Option<String>,
    /// No watch reports a change to a file.
    reads_files: bool,
}

impl Plugins {
    pub fn new(launch: Launch, format: Arc<dyn ConfigFormat>, limits: PoolLimits) -> Self {
        Self {
            sessions: Sessions::new(launch.path, limits),
            environment: launch.environment,
            format,
            used: Mutex::default(),
        }
    }

    /// A plugin with the very settings that `route` led to, if they still hold.
    pub async fn reconnect(
        &self,
        context: &Context,
        key: &Key,
        resource: &Resource,
        route: &Route,
    ) -> Option<Session<'_>> {
        configs::track_usage(context, resource).await.ok()?;
        if !route.reads_files
            && let Some(session) = self.sessions.resume(route.process)
        {
            return Some(session);
        }
        let (session, _) = self.connect(context, key, resource, route.region.clone()).await.ok()?;
        (session.process == route.process).then_some(session)
    }

    /// Ends the idle processes of a ProviderConfig that is no longer served here.
    pub fn retire(&self, config: &ConfigRef) {
        let processes = locked(&self.used).remove(config).unwrap_or_default();
        processes.into_values().for_each(|process| self.sessions.pool.retire(process));
    }

    pub async fn connect(
        &self,
        context: &Context,
        key: &Key,
        resource: &Resource,
        region: Option<String>,
    ) -> Result<(Session<'_>, Route), Fault> {
        let (provider, named) = (context.catalog.provider(), resource.config_ref());
        context.dependents.add(key, Dependency::Config(named.clone()));
        let config = configs::find(context, &named).await?;
        configs::track_usage(context, resource).await?;

        let trusted = named.namespace.is_none() || context.options.trust_namespaces;
        let reads_files = AtomicBool::new(false);
        let file = |path: &str| {
            reads_files.store(true, Ordering::Relaxed);
            std::fs::read(path)
        };
        let request = || ConfigRequest {
            provider,
            spec: config.spec(),
            namespace: named.namespace.as_deref(),
            region: region.as_deref(),
            trusted,
            variable: &|name| std::env::var(name).ok(),
            file: &file,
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

        let session = self.sessions.open(provider, &named, settings).await?;
        let process = session.process;
        locked(&self.used).entry(named).or_default().insert(region.clone(), process);
        Ok((session, Route { process, region, reads_files: reads_files.into_inner() }))
    }
}
