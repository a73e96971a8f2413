//! Observe-only manifests for objects that exist.
//!
//! ```text
//! listing · IDs · state files ─▶ Found ─locate─▶ Located ─name─▶ Member ─compose─▶ manifest
//! ```

mod arguments;
mod compose;
mod existing;
mod folder;
mod ids;
mod listing;
mod locate;
mod naming;
mod references;
mod state_file;
mod summary;

use std::{collections::HashSet, path::PathBuf, sync::Arc};

use anyhow::Result;
use jetbridge_controller::Session;
use jetbridge_lifecycle::{Answer, ConfigRef, Effect, Fault, Resource};
use jetbridge_model::{ACCOUNT, Facts, Kind, Scope, manifest};
use jetbridge_value::{Instance, Value};
use serde_json::{Value as Json, json};

pub use self::{ids::Wanted, state_file::StateFile, summary::Summary};
use crate::{Progress, Survey, access::explain};

/// Where a kind without a region rule says where it is, and where kinds keep their tags.
const LOCATION: &str = "location";
const TAGS: [&str; 3] = ["tags", "tags_all", "labels"];

pub struct Request {
    /// With neither these nor state files, every kind that can be listed is.
    pub ids: Option<Vec<Wanted>>,
    pub states: Vec<StateFile>,
    pub regions: Vec<String>,
    /// Each key, with the value that it must have, if any.
    pub tags: Vec<(String, Option<String>)>,
    /// `None` for the cluster scope.
    pub namespace: Option<String>,
    /// Of the ProviderConfig that the manifests name.
    pub config_name: Option<String>,
    pub name_prefix: String,
    pub full: bool,
    /// `None` leaves the manifests in the summary.
    pub out: Option<PathBuf>,
    /// Whether the user chose the kinds.
    pub is_narrowed: bool,
}

/// An object in the cloud.
struct Found {
    kind: Arc<Kind>,
    object: Instance,
    /// A listing may give less than a read.
    is_listed: bool,
    facts: Facts,
    /// The ID that imported it.
    imported_by: Option<String>,
    /// In a state file.
    address: Option<String>,
    /// What the state file marks as sensitive.
    withheld: Vec<String>,
}

struct Import<'a> {
    survey: &'a Survey,
    request: &'a Request,
    progress: &'a dyn Progress,
    /// As asked for, or else the default one. Empty where the provider has no regions.
    regions: Vec<String>,
}

impl Found {
    fn new(kind: &Arc<Kind>, object: Instance, session: &Session<'_>) -> Self {
        let facts = session.site.facts.clone();
        Self {
            kind: kind.clone(),
            object,
            is_listed: false,
            facts,
            imported_by: None,
            address: None,
            withheld: Vec::new(),
        }
    }

    fn region(&self) -> Option<&str> {
        self.object
            .state
            .get(region_argument(&self.kind)?)
            .as_str()
            .filter(|region| !region.is_empty())
    }

    /// Never a secret one.
    fn id(&self) -> Option<String> {
        let is_open = self.kind.block().fields.get("id").is_some_and(|field| !field.is_secret());
        self.object.state.get("id").to_text().filter(|id| is_open && !id.is_empty())
    }

    fn account(&self) -> Option<&str> {
        self.facts.get(ACCOUNT).map(String::as_str)
    }

    /// Whether a status describes this object, if that can be told.
    fn is_shown_in(&self, at_provider: &Json) -> Option<bool> {
        // One object may have several IDs, and some clouds spell one ID in several cases.
        let by_arn = at_provider["arn"]
            .as_str()
            .zip(self.object.state.get("arn").as_str())
            .filter(|(theirs, _)| !theirs.is_empty());
        let by_id = || Some(at_provider["id"].as_str()?.eq_ignore_ascii_case(&self.id()?));
        by_arn.map(|(theirs, ours)| theirs == ours).or_else(by_id)
    }

    fn secrets(&self) -> Vec<String> {
        let own = manifest::secret_values(self.kind.block(), &self.object.state);
        own.into_iter().map(|(_, _, text)| text).chain(self.withheld.clone()).collect()
    }

    fn label(&self) -> String {
        let name =
            || self.id().or_else(|| self.kind.external_name_of(&self.object.state, &self.facts));
        self.address
            .clone()
            .unwrap_or_else(|| format!("{} {}", self.kind.type_name, name().unwrap_or_default()))
    }
}

fn region_argument(kind: &Kind) -> Option<&str> {
    Some(&kind.rules.lifecycle.region.as_ref()?.argument)
}

/// The import ID for `id` in a region.
fn in_region(kind: &Kind, id: &str, region: Option<&str>) -> String {
    let separator =
        kind.rules.lifecycle.region.as_ref().and_then(|rule| rule.import_separator.as_ref());
    separator
        .zip(region)
        .map_or_else(|| id.to_owned(), |(separator, region)| format!("{id}{separator}{region}"))
}

impl Survey {
    pub async fn import(&self, request: &Request, progress: &dyn Progress) -> Result<Summary> {
        let mut import =
            Import { survey: self, request, progress, regions: request.regions.clone() };
        let in_folder = import.in_folder()?;
        // Bad credentials fail once here, and not once for each type.
        let session = import.connect(request.regions.first().map(String::as_str)).await;
        let facts = session.map_err(anyhow::Error::msg)?.site.facts;
        if import.regions.is_empty()
            && let Some(region) = facts.get("default_region").or(facts.get("region"))
        {
            if request.states.is_empty() {
                progress.note(&format!("Looking in {region}; give --region for others."));
            }
            import.regions.push(region.clone());
        }

        let (mut summary, mut found) = (Summary::default(), Vec::new());
        if request.ids.is_none() && request.states.is_empty() {
            found = import.list(&mut summary).await?;
        }
        found.extend(import.read_states(&mut summary).await);
        summary.filtered += found.extract_if(.., |found| !import.is_in_regions(found)).count();
        found.extend(import.read_ids(&mut summary).await);
        summary.filtered += found.extract_if(.., |found| !import.has_tags(found)).count();

        let mut located = import.locate_all(found, &mut summary).await;
        let mut seen = HashSet::new();
        located.retain(|object| seen.insert(object.key()));
        located.sort_by_cached_key(locate::Located::key);
        let mut existing = import.in_cluster(&located).await;
        existing.extend(in_folder);
        let members = import.name_all(located, &existing, &mut summary);
        import.compose_all(&members, &mut summary).await;
        Ok(summary)
    }
}

impl Import<'_> {
    fn scope(&self) -> Scope {
        if self.request.namespace.is_some() { Scope::Namespaced } else { Scope::Cluster }
    }

    /// What the manifests say in `spec.providerConfigRef`.
    fn config_ref(&self) -> Json {
        let fixed = self.survey.access.fixed_config();
        let name = self.request.config_name.as_ref().or(fixed.map(|config| &config.name));
        let Some(name) = name else { return Json::Null };
        match self.scope() {
            Scope::Cluster => json!({"name": name}),
            Scope::Namespaced if fixed.is_some_and(|config| config.namespace.is_some()) => {
                json!({"kind": "ProviderConfig", "name": name})
            }
            Scope::Namespaced => json!({"kind": "ClusterProviderConfig", "name": name}),
        }
    }

    async fn connect(&self, region: Option<&str>) -> Result<Session<'_>, String> {
        let any: ConfigRef = Resource::from(Json::Null).config_ref();
        self.survey.connect(&any, region).await.map_err(|fault| explain(&fault, &[]))
    }

    async fn call(
        &self,
        session: &Session<'_>,
        kind: &Kind,
        effect: Effect,
    ) -> Result<Answer, Fault> {
        self.survey.access.watched(session.call(kind, effect).await)
    }

    /// For the calls that answer with an object.
    async fn fetch(
        &self,
        session: &Session<'_>,
        kind: &Kind,
        effect: Effect,
        hidden: &[String],
    ) -> Result<Instance, String> {
        match self.call(session, kind, effect).await {
            Ok(Answer::Instance(object)) => Ok(object),
            Ok(_) => Ok(Instance::default()),
            Err(fault) => Err(explain(&fault, &[hidden, &session.site.secrets].concat())),
        }
    }

    /// Each region to look for a kind in, or `None` once for a global one.
    fn regions_of(&self, kind: &Kind) -> Vec<Option<&str>> {
        match region_argument(kind) {
            Some(_) if !self.regions.is_empty() => {
                self.regions.iter().map(|region| Some(region.as_str())).collect()
            }
            _ => vec![None],
        }
    }

    fn is_in_regions(&self, found: &Found) -> bool {
        let plain = |name: &str| name.replace(' ', "").to_lowercase();
        let place = found.region().or_else(|| found.object.state.get(LOCATION).as_str());
        let wanted = &self.request.regions;
        wanted.is_empty()
            || place.is_none_or(|place| wanted.iter().any(|region| plain(region) == plain(place)))
    }

    fn has_tags(&self, found: &Found) -> bool {
        self.request.tags.iter().all(|(key, wanted)| {
            let mut values = TAGS
                .iter()
                .map(|tags| found.object.state.get(tags).get(key))
                .filter_map(Value::as_str);
            values.any(|value| wanted.as_ref().is_none_or(|wanted| wanted == value))
        })
    }
}
