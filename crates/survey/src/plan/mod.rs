//! What the controller would do if some manifests were applied.

mod manifests;
mod overlay;
mod render;
mod report;
mod request;

use std::collections::BTreeMap;

use anyhow::Result;
use jetbridge_cluster::Inspector;
use jetbridge_lifecycle::{
    Fault, Preview, Provenance, Record, Resource, Target, TargetQuery, target_queries,
};
use jetbridge_model::Scope;

pub(crate) use self::manifests::check_required;
use self::{manifests::Manifest, report::ResourcePlan};
pub use self::{report::Report, request::Request};
use crate::{Progress, Survey, access::explain, driver::Start};

/// Where Crossplane runs its providers, unless it was installed otherwise.
const CROSSPLANE_NAMESPACE: &str = "crossplane-system";

/// One round of previews. A manifest that refers to one that is not done waits for a later round.
struct Round<'a> {
    survey: &'a Survey,
    request: &'a Request<'a>,
    manifests: &'a [Manifest],
    done: &'a BTreeMap<usize, ResourcePlan>,
    /// False breaks a cycle: the targets then count as they are written.
    waits: bool,
}

impl Survey {
    pub async fn plan(&self, request: &Request<'_>, progress: &dyn Progress) -> Result<Report> {
        let (manifests, passed_over) = self.sort_documents(request)?;
        progress.begin("Planning", manifests.len());
        let (mut done, mut waits) = (BTreeMap::new(), true);
        while done.len() < manifests.len() {
            let due: Vec<usize> =
                (0..manifests.len()).filter(|at| !done.contains_key(at)).collect();
            let round = Round { survey: self, request, manifests: &manifests, done: &done, waits };
            let work = async |at: &usize| round.entry(*at).await.inspect(|_| progress.tick());
            let entries = self.each(&due, &Silent, work).await;
            waits = entries.iter().any(Option::is_some);
            done.extend(due.into_iter().zip(entries).filter_map(|(at, entry)| Some((at, entry?))));
        }
        Ok(Report { entries: done.into_values().collect(), passed_over })
    }
}

struct Silent;

impl Progress for Silent {
    fn begin(&self, _: &str, _: usize) {}
    fn tick(&self) {}
    fn note(&self, _: &str) {}
}

impl Round<'_> {
    /// `None` if it has to wait.
    async fn entry(&self, at: usize) -> Option<ResourcePlan> {
        let manifest = &self.manifests[at];
        let failed = |error: String| Some(ResourcePlan::failed(manifest.resource.clone(), error));
        let mut start = match &manifest.kind {
            Ok(kind) => Start::new(kind.clone(), manifest.resource.clone()),
            Err(problem) => return failed(problem.clone()),
        };
        let note = match &self.survey.setup.cluster {
            Some(cluster) => match self.lay_over_cluster(cluster, &mut start).await {
                Ok(note) => note,
                Err(fault) => return failed(explain(&fault, &[])),
            },
            None => None,
        };
        let (has_true_id, scope) =
            (start.digest_key.is_some(), manifest.resource.config_ref().scope);
        if self.waits && self.has_undone_target(&start, scope) {
            return None;
        }
        let find = async |query: TargetQuery| self.targets(&query, scope).await;
        let Preview { mut plan, mut held, error, mut adoption, resource } =
            self.survey.preview(start, find).await;
        if let Some(plan) = plan.as_mut().filter(|plan| !has_true_id && !plan.id.is_empty()) {
            held = held.map(|held| held.replace(&plan.id, "ID"));
            plan.id.clear();
        }
        // With no cluster there is no record of any object, so only a stranger's is news.
        adoption.take_if(|how| self.survey.setup.cluster.is_none() && *how != Provenance::Stranger);
        Some(ResourcePlan { resource, plan, held, error, adoption, note })
    }

    /// Makes the resource what an apply would make of it, and may return a warning.
    async fn lay_over_cluster(
        &self,
        cluster: &Inspector,
        start: &mut Start,
    ) -> Result<Option<String>, Fault> {
        let given = start.resource.clone();
        let address = self.survey.address(&start.kind.rules.names, given.config_ref().scope);
        let live = cluster.get(&address, given.namespace(), given.name()).await?;
        let is_live = live.is_some();
        if let Some(live) = live {
            start.resource = overlay::applied(live, given.json()).into();
        }
        let mut namespaces = self.request.state_namespace.map_or_else(
            || vec![cluster.default_namespace(), CROSSPLANE_NAMESPACE],
            |given| vec![given],
        );
        namespaces.dedup();
        start.state_namespaces = namespaces.iter().map(ToString::to_string).collect();
        for namespace in &namespaces {
            start.record = cluster.record(namespace, &given).await?;
            if start.record.is_some() {
                start.digest_key = cluster.digest_key(namespace).await?.filter(|_| is_live);
                return Ok(None);
            }
        }
        let was_served = start.resource.is_held();
        Ok(was_served.then(|| {
            format!(
                "it has no stored state in namespace {}, so this plan is that of an adoption; check --state-namespace",
                namespaces.join(" or ")
            )
        }))
    }

    fn has_undone_target(&self, start: &Start, scope: Scope) -> bool {
        let record =
            start.record.as_ref().and_then(|(_, envelope)| Record::from_bytes(envelope).ok());
        target_queries(&start.kind, &start.resource, &record.unwrap_or_default()).iter().any(
            |query| {
                let mut candidates = self.in_files(query, scope);
                candidates.any(|(at, resource)| {
                    !self.done.contains_key(&at) && is_wanted(query, resource)
                })
            },
        )
    }

    /// The manifests of the kind and namespace that a query asks for, with their positions.
    fn in_files(
        &self,
        query: &TargetQuery,
        scope: Scope,
    ) -> impl Iterator<Item = (usize, &Resource)> {
        let address = self.survey.address(&query.kind, scope);
        let resources = self.manifests.iter().map(|manifest| &manifest.resource).enumerate();
        resources.filter(move |(_, resource)| {
            resource.kind() == address.kind
                && resource.group() == address.group
                && resource.namespace() == query.namespace.as_deref()
        })
    }

    async fn targets(&self, query: &TargetQuery, scope: Scope) -> Result<Vec<Resource>, Fault> {
        let (address, namespace) =
            (self.survey.address(&query.kind, scope), query.namespace.as_deref());
        let (mut found, mut in_files) = (Vec::new(), Vec::new());
        for (at, resource) in self.in_files(query, scope) {
            in_files.push(resource.name());
            match self.done.get(&at) {
                Some(entry) => found.push(entry.resource.clone()),
                None => found.push(self.as_it_stands(at, query, scope).await?),
            }
        }
        if let Some(cluster) = &self.survey.setup.cluster {
            let live = match &query.target {
                Target::Named(name) => Vec::from_iter(
                    cluster.get(&address, namespace, name).await?.map(Resource::from),
                ),
                Target::Labelled(_) => cluster.list(&address, namespace).await?,
            };
            found.extend(live.into_iter().filter(|resource| !in_files.contains(&resource.name())));
        }
        found.retain(|resource| is_wanted(query, resource));
        Ok(found)
    }

    /// A target in a cycle, with what the cluster knows of it.
    async fn as_it_stands(
        &self,
        at: usize,
        query: &TargetQuery,
        scope: Scope,
    ) -> Result<Resource, Fault> {
        let given = &self.manifests[at].resource;
        let Some(cluster) = self.survey.setup.cluster.as_ref().filter(|_| !self.waits) else {
            return Ok(given.clone());
        };
        let live = cluster
            .get(&self.survey.address(&query.kind, scope), given.namespace(), given.name())
            .await?;
        Ok(live.map_or_else(|| given.clone(), |live| overlay::applied(live, given.json()).into()))
    }
}

fn is_wanted(query: &TargetQuery, resource: &Resource) -> bool {
    match &query.target {
        Target::Named(name) => resource.name() == name,
        Target::Labelled(labels) => {
            labels.iter().all(|(label, value)| resource.metadata()["labels"][label] == *value)
        }
    }
}
