//! Getting at the cloud: by ProviderConfigs and Secrets from files or the cluster, or as the user.

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, HashMap},
    time::Duration,
};

use anyhow::{Context, Result};
use base64::{Engine, prelude::BASE64_STANDARD};
use jetbridge_cluster::KindAddress;
use jetbridge_lifecycle::{ConfigRef, Connected, Fault, redact};
use jetbridge_model::{FieldError, Provider, Scope, SecretName, Secrets};
use jetbridge_plugin::{Pool, PoolLimits, Purpose};
use jetbridge_session::{Ambient, Connector, Origin, Session};
use serde_json::Value as Json;

use crate::{AT_ONCE, Document, Setup, Survey, documents};

pub enum Credentials {
    /// The ProviderConfig that each resource names. With no cluster and none in the files, the user's own.
    AsNamed,
    /// What the plugin finds in the environment, as under Terraform.
    Own,
    /// The one ProviderConfig in the files.
    FromFiles,
}

pub(crate) struct Access {
    credentials: Credentials,
    connector: Connector,
    configs: HashMap<ConfigRef, Json>,
    secrets: RefCell<Secrets>,
    crashes: Cell<usize>,
}

impl Access {
    pub fn new(
        setup: &Setup,
        credentials: Credentials,
        documents: &[Document],
        namespace: &str,
    ) -> Result<Self> {
        let (mut configs, mut secrets) = (HashMap::new(), Secrets::default());
        for Document { file, json } in documents {
            let name = json["metadata"]["name"].as_str().unwrap_or_default().to_owned();
            let namespace = json["metadata"]["namespace"].as_str().unwrap_or(namespace).to_owned();
            if is_secret(json) {
                let data = secret_data(json).with_context(|| {
                    format!(
                        "{}: Secret {name}: each value must be text, and under data in base64",
                        documents::name_of(file)
                    )
                })?;
                secrets.0.insert(SecretName { namespace, name }, data);
            } else if let Some((scope, kind)) = config_kind(&setup.bundle.provider, json) {
                let namespace =
                    (scope == Scope::Namespaced && kind == "ProviderConfig").then_some(namespace);
                configs.insert(
                    ConfigRef { scope, kind: kind.to_owned(), namespace, name },
                    json["spec"].clone(),
                );
            }
        }
        anyhow::ensure!(
            !matches!(credentials, Credentials::FromFiles) || configs.len() == 1,
            "--provider-config must hold one ProviderConfig of {}, and holds {}",
            setup.bundle.provider.cluster_domain,
            configs.len()
        );
        let limits = PoolLimits { processes: AT_ONCE, idle: Duration::from_secs(60) };
        let connector = Connector {
            provider: setup.bundle.provider.clone().into(),
            format: setup.format.clone(),
            plugin: setup.plugin.clone(),
            ambient: Ambient::User,
            trust_namespaces: setup.options.trust_namespaces,
            pool: Pool::new(limits),
        };
        Ok(Self { credentials, connector, configs, secrets: secrets.into(), crashes: 0.into() })
    }

    pub fn fixed_config(&self) -> Option<&ConfigRef> {
        self.configs.keys().next().filter(|_| matches!(self.credentials, Credentials::FromFiles))
    }

    /// How many plugin calls have got no answer so far.
    pub fn crashes(&self) -> usize {
        self.crashes.get()
    }

    pub fn watched<T>(&self, outcome: Result<T, Fault>) -> Result<T, Fault> {
        self.crashes.set(self.crashes() + usize::from(matches!(outcome, Err(Fault::Failed(_)))));
        outcome
    }

    pub async fn shut_down(&self) {
        self.connector.pool.shut_down().await;
    }
}

pub(crate) fn is_secret(json: &Json) -> bool {
    json["apiVersion"] == "v1" && json["kind"] == "Secret"
}

pub(crate) fn config_kind<'a>(provider: &Provider, json: &'a Json) -> Option<(Scope, &'a str)> {
    let kind = json["kind"].as_str().filter(|kind| is_config_kind(kind))?;
    let scope =
        Scope::ALL.into_iter().find(|scope| provider.domain(*scope) == documents::group(json))?;
    Some((scope, kind))
}

fn is_config_kind(kind: &str) -> bool {
    ["ProviderConfig", "ClusterProviderConfig"].contains(&kind)
}

fn secret_data(json: &Json) -> Option<BTreeMap<String, Vec<u8>>> {
    let entries = |field: &str| json[field].as_object().into_iter().flatten();
    let encoded = entries("data").map(|(key, value)| {
        Some((key.clone(), BASE64_STANDARD.decode(value.as_str()?.replace(['\n', '\r'], "")).ok()?))
    });
    let plain =
        entries("stringData").map(|(key, value)| Some((key.clone(), value.as_str()?.into())));
    encoded.chain(plain).collect()
}

/// For a person, without the configuration's secrets.
pub(crate) fn explain(fault: &Fault, secrets: &[String]) -> String {
    match fault {
        Fault::Refused(diagnostics) => {
            let lines: Vec<_> = diagnostics.iter().map(ToString::to_string).collect();
            redact(&lines.join("; "), secrets.iter())
        }
        Fault::Failed(sentence) => sentence.masked(secrets.iter()),
        Fault::Conflict | Fault::Deferred => "it changed meanwhile; try again".to_owned(),
    }
}

impl Survey {
    /// Without those that exist nowhere.
    pub(crate) async fn secrets(&self, names: Vec<SecretName>) -> Result<Secrets, Fault> {
        let mut found = Secrets::default();
        for name in names {
            let mut data = self.access.secrets.borrow().0.get(&name).cloned();
            if let (None, Some(cluster)) = (&data, &self.setup.cluster) {
                data = cluster.secret(&name).await?;
                self.access
                    .secrets
                    .borrow_mut()
                    .0
                    .extend(data.clone().map(|data| (name.clone(), data)));
            }
            found.0.extend(data.map(|data| (name, data)));
        }
        Ok(found)
    }

    /// The ProviderConfig's spec, or `None` for the user's own credentials.
    async fn config(&self, named: &ConfigRef) -> Result<Option<Json>, Fault> {
        let cluster =
            match (&self.access.credentials, self.access.configs.get(named), &self.setup.cluster) {
                (Credentials::Own, ..) => return Ok(None),
                (_, Some(spec), _) => return Ok(Some(spec.clone())),
                (_, None, None) if self.access.configs.is_empty() => return Ok(None),
                (_, None, cluster) => cluster.as_ref().filter(|_| is_config_kind(&named.kind)),
            };
        let kind = KindAddress {
            group: self.setup.bundle.provider.domain(named.scope).to_owned(),
            version: Provider::CONFIG_VERSION.to_owned(),
            kind: named.kind.clone(),
            plural: format!("{}s", named.kind.to_lowercase()),
        };
        if let Some(cluster) = cluster
            && let Some(mut config) =
                cluster.get(&kind, named.namespace.as_deref(), &named.name).await?
        {
            return Ok(Some(config["spec"].take()));
        }
        Err(Fault::Failed(format!(
            "spec.providerConfigRef: {named} of {} is in neither the files nor a cluster; add it, or pass --own-credentials",
            kind.group
        ).into()))
    }

    pub(crate) async fn connect(
        &self,
        named: &ConfigRef,
        region: Option<&str>,
    ) -> Result<(Session, Connected), Fault> {
        let (connector, named) =
            (&self.access.connector, self.access.fixed_config().unwrap_or(named));
        let spec = self.config(named).await?;
        let origin = Origin { config: spec.as_ref().map(|spec| (named, spec)), region };
        let references = connector.secret_refs(&origin)?;
        let secrets =
            self.secrets(references.iter().map(|one| one.secret.clone()).collect()).await?;
        if let Some(missing) = references.iter().find(|one| secrets.whole(one).is_err()) {
            let problem = format!(
                "Secret {} is in neither the files nor a cluster; add it to the files, or use your own credentials",
                missing.secret
            );
            return Err(origin.invalid(FieldError::new(&missing.field, problem)));
        }
        let resolved = connector.resolve(&origin, &secrets)?;
        let permit = connector.pool.request(resolved.process, Purpose::Change);
        permit.wait().await;
        connector.open(resolved, permit.into()).await
    }
}
