//! Every call that an import makes: to the plugin, to the lifecycle and to the cluster.
//!
//! Errors leave this file as text for a person, without secrets.

use std::sync::Arc;

use jetbridge_lifecycle::{
    ConfigRef, Connected, Fault, FieldChange, Preview, Resource, Target, TargetQuery,
};
use jetbridge_model::{Facts, Kind, Names, Scope, TagPolicy};
use jetbridge_session::Session;
use jetbridge_value::{Diagnostic, Instance, Value};
use serde_json::Value as Json;

use crate::{Progress, Survey, access::explain, driver::Start};

pub struct Backend<'a> {
    survey: &'a Survey,
    pub progress: &'a dyn Progress,
}

/// A configured plugin. `hidden`, where a method takes it, is further text to keep out of its error.
pub struct Connection<'a> {
    survey: &'a Survey,
    session: Session,
    connected: Connected,
}

/// An import ID with the object that it is known to lead to, which saves asking the cloud.
pub type KnownImport = (String, Instance);

/// The object that the controller would adopt for a manifest.
pub struct Adoption {
    pub at_provider: Json,
    /// The ID of the import that found it, if one did.
    pub import_id: Option<String>,
}

/// What the controller would do with a manifest.
pub struct Takeover {
    pub changes: Vec<FieldChange>,
    pub error: Option<String>,
}

impl<'a> Backend<'a> {
    pub fn new(survey: &'a Survey, progress: &'a dyn Progress) -> Self {
        Self { survey, progress }
    }

    /// Works on many items at once, and answers in their order.
    pub async fn each<'i, I, T>(&self, items: &'i [I], work: impl AsyncFn(&'i I) -> T) -> Vec<T> {
        self.survey.each(items, self.progress, work).await
    }

    /// The ProviderConfig that all connections use, if the user gave one.
    pub fn fixed_config(&self) -> Option<&'a ConfigRef> {
        self.survey.access.fixed_config()
    }

    pub async fn connect(&self, region: Option<&str>) -> Result<Connection<'a>, String> {
        let any: ConfigRef = Resource::from(Json::Null).config_ref();
        match self.survey.connect(&any, region).await {
            Ok((session, connected)) => Ok(Connection { survey: self.survey, session, connected }),
            Err(fault) => Err(explain(&fault, &[])),
        }
    }

    /// The cluster's resources of one kind. There are none without a cluster.
    pub async fn resources(
        &self,
        names: &Names,
        scope: Scope,
        namespace: Option<&str>,
    ) -> Result<Vec<Resource>, String> {
        let Some(cluster) = &self.survey.setup.cluster else { return Ok(Vec::new()) };
        let listed = cluster.list(&self.survey.address(names, scope), namespace).await;
        listed.map_err(|fault| explain(&fault, &[]))
    }

    pub async fn try_adoption(
        &self,
        kind: &Arc<Kind>,
        manifest: Json,
        known: Option<KnownImport>,
    ) -> Result<Adoption, String> {
        let start = Start { known, ..Start::new(kind.clone(), manifest.into()) };
        let (at_provider, import_id) = self.survey.locate(start).await?;
        Ok(Adoption { at_provider, import_id })
    }

    /// `target` finds the resource that a reference names.
    pub async fn plan_takeover(
        &self,
        kind: &Arc<Kind>,
        manifest: Json,
        known: Option<KnownImport>,
        secrets: Vec<String>,
        target: impl Fn(&Names, &str) -> Option<Resource>,
    ) -> Takeover {
        let start = Start { known, secrets, ..Start::new(kind.clone(), manifest.into()) };
        let find = async |query: TargetQuery| match &query.target {
            Target::Named(name) => Ok(Vec::from_iter(target(&query.kind, name))),
            Target::Labelled(_) => Ok(Vec::new()),
        };
        let Preview { plan, error, .. } = self.survey.preview(start, find).await;
        Takeover { changes: plan.map(|plan| plan.changes).unwrap_or_default(), error }
    }
}

impl Connection<'_> {
    pub fn facts(&self) -> &Facts {
        &self.connected.facts
    }

    pub fn tags(&self) -> &TagPolicy {
        &self.connected.tags
    }

    pub async fn import(
        &self,
        kind: &Kind,
        id: &str,
        hidden: &[String],
    ) -> Result<Instance, String> {
        self.told(self.session.import(kind, id).await, hidden)
    }

    pub async fn import_identity(&self, kind: &Kind, identity: &Value) -> Result<Instance, String> {
        self.told(self.session.import_identity(kind, identity).await, &[])
    }

    pub async fn read(
        &self,
        kind: &Kind,
        object: Instance,
        hidden: &[String],
    ) -> Result<Instance, String> {
        self.told(self.session.read(kind, &object).await, hidden)
    }

    /// Brings a state that was stored under schema `version` up to the plugin's own.
    pub async fn upgrade(
        &self,
        kind: &Kind,
        version: i64,
        json: &str,
        hidden: &[String],
    ) -> Result<Value, String> {
        self.told(self.session.upgrade(kind, version, json).await, hidden)
    }

    /// The plugin's objections, whose text may quote secrets. There are none if it gives no answer.
    pub async fn validate(&self, kind: &Kind, config: &Value) -> Vec<Diagnostic> {
        match self.survey.access.watched(self.session.validate(kind, config).await) {
            Err(Fault::Refused(objections)) => objections,
            _ => Vec::new(),
        }
    }

    /// The planned state, or `None` if the plugin makes no plan.
    pub async fn plan(&self, kind: &Kind, prior: &Instance, config: &Value) -> Option<Value> {
        let planned = self.survey.access.watched(self.session.plan(kind, prior, config).await);
        Some(planned.ok()?.instance.state)
    }

    /// Each listed object, and each thing that went wrong on the way.
    pub async fn list(&self, kind: &Kind, arguments: &Value) -> Vec<Result<Instance, String>> {
        let mut results = Vec::new();
        let ended = self.session.list(kind, arguments, |listed| results.push(listed)).await;
        results.extend(self.survey.access.watched(ended).err().map(Err));
        results
            .into_iter()
            .map(|result| result.map_err(|fault| self.explain(&fault, &[])))
            .collect()
    }

    fn told<T>(&self, answer: Result<T, Fault>, hidden: &[String]) -> Result<T, String> {
        self.survey.access.watched(answer).map_err(|fault| self.explain(&fault, hidden))
    }

    fn explain(&self, fault: &Fault, hidden: &[String]) -> String {
        explain(fault, &[hidden, &self.connected.secrets].concat())
    }
}
