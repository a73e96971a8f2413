//! What the controller would do if some manifests were applied.

mod dependants;
mod manifests;
mod overlay;
mod render;
mod report;
mod request;

use std::{
    cell::RefCell,
    collections::{HashMap, HashSet},
    sync::Arc,
};

use anyhow::Result;
use jetbridge_cluster::Inspector;
use jetbridge_lifecycle::{
    Fault, Preview, Provenance, Record, Resource, Target, TargetQuery, target_queries,
};
use jetbridge_model::Scope;

pub(crate) use self::manifests::check_required;
use self::{
    dependants::{Done, drop_outdated, note_successors, records_by_target},
    manifests::Manifest,
    report::ResourcePlan,
};
pub use self::{report::Report, request::Request};
use crate::{
    Progress, Survey,
    access::explain,
    driver::{Start, Successors},
};

/// Where Crossplane runs its providers, unless it was installed otherwise.
const CROSSPLANE_NAMESPACE: &str = "crossplane-system";

/// One round of previews. A manifest that refers to one that is not done waits for a later round.
struct Round<'a> {
    survey: &'a Survey,
    request: &'a Request<'a>,
    manifests: &'a [Manifest],
    done: &'a Done,
    successors: Arc<Successors>,
    referrers: Arc<HashMap<String, Vec<Vec<u8>>>>,
    /// False breaks a cycle: the targets then count as they are written.
    waits: bool,
}

impl Survey {
    pub async fn plan(&self, request: &Request<'_>, progress: &dyn Progress) -> Result<Report> {
        let (mut manifests, passed_over) = self.sort_documents(request)?;
        progress.begin("Planning", manifests.len());
        let (mut done, mut successors, mut waits) = (Done::new(), Successors::new(), true);
        let mut unticked: HashSet<usize> = (0..manifests.len()).collect();
        while done.len() < manifests.len() {
            let due: Vec<usize> =
                (0..manifests.len()).filter(|at| !done.contains_key(at)).collect();
            let round = Round::new(self, request, &manifests, &done, &successors, waits);
            let ticks = RefCell::new(&mut unticked);
            let tick = |at: usize| ticks.borrow_mut().remove(&at).then(|| progress.tick());
            let work = async |at: &usize| round.entry(*at).await.inspect(|_| _ = tick(*at));
            let entries = self.each(&due, &Silent, work).await;
            waits = entries.iter().any(Option::is_some);
            done.extend(due.into_iter().zip(entries).filter_map(|(at, entry)| Some((at, entry?))));
            note_successors(&done, &mut successors);
            drop_outdated(&mut done, &successors);
            if done.len() == manifests.len() {
                manifests.extend(self.further_manifests(&manifests, &done).await);
            }
        }

        // Only now have all dependants said what following would take.
        let mut round = Round::new(self, request, &manifests, &done, &successors, false);
        round.referrers = Arc::new(records_by_target(&done));
        let is_referred_to =
            |entry: &ResourcePlan| round.referrers.contains_key(&entry.resource.mark());
        let replaced = done.iter().filter(|(_, entry)| is_referred_to(entry));
        let replaced: Vec<usize> = replaced.map(|(at, _)| *at).collect();
        let again = self.each(&replaced, &Silent, async |at| round.entry(*at).await).await;
        done.extend(replaced.into_iter().zip(again).filter_map(|(at, entry)| Some((at, entry?))));

        // Whatever is wrong with a resource that is not in the files is not their doing.
        done.retain(|at, entry| {
            manifests[*at].is_given || entry.error.is_none() && entry.plan.is_some()
        });
        Ok(Report { entries: done.into_values().collect(), passed_over })
    }
}

struct Silent;

impl Progress for Silent {
    fn begin(&self, _: &str, _: usize) {}
    fn tick(&self) {}
    fn note(&self, _: &str) {}
}

impl<'a> Round<'a> {
    fn new(
        survey: &'a Survey,
        request: &'a Request<'a>,
        manifests: &'a [Manifest],
        done: &'a Done,
        successors: &Successors,
        waits: bool,
    ) -> Self {
        let (successors, referrers) = (Arc::new(successors.clone()), Arc::default());
        Self { survey, request, manifests, done, successors, referrers, waits }
    }

    /// `None` if it has to wait.
    async fn entry(&self, at: usize) -> Option<ResourcePlan> {
        let manifest = &self.manifests[at];
        let failed = |error: String| Some(ResourcePlan::failed(manifest.resource.clone(), error));
        let mut start = match &manifest.kind {
            Ok(kind) => Start::new(kind.clone(), manifest.resource.clone()),
            Err(problem) => return failed(problem.clone()),
        };
        (start.successors, start.referrers) = (self.successors.clone(), self.referrers.clone());
        let warning = match &self.survey.setup.cluster {
            Some(cluster) => match self.lay_over_cluster(cluster, manifest, &mut start).await {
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
        let taken_to_stay = RefCell::new(Vec::new());
        let find = async |query: TargetQuery| {
            let found = self.targets(&query, scope).await?;
            let uids = found.iter().map(|target| target.uid().to_owned());
            taken_to_stay
                .borrow_mut()
                .extend(uids.filter(|uid| !self.successors.contains_key(uid)));
            Ok(found)
        };
        let Preview {
            mut plan,
            mut held,
            error,
            mut adoption,
            resource,
            record,
            unheeded,
            follows,
            dependants,
            successor,
        } = self.survey.preview(start, find).await;
        // The controller's plan will have the values that this one does not know yet.
        let has_true_id = has_true_id && follows.is_empty();
        if let Some(plan) = plan.as_mut().filter(|plan| !has_true_id && !plan.id.is_empty()) {
            held = held.map(|held| held.replace(&plan.id, "ID"));
            plan.id.clear();
        }
        // With no cluster there is no record of any object, so only a stranger's is news.
        adoption.take_if(|how| self.survey.setup.cluster.is_none() && *how != Provenance::Stranger);
        let follows = (!follows.is_empty() && plan.is_some()).then(|| {
            format!("this is the plan for after the replacement of {}", follows.join(" and "))
        });
        let unlisted =
            (!manifest.is_given).then(|| "it is in the cluster, and not in the files".to_owned());
        let notes: Vec<String> =
            [warning, follows, unlisted, unheeded].into_iter().flatten().collect();
        let note = (!notes.is_empty()).then(|| notes.join("\n"));
        let taken_to_stay = taken_to_stay.into_inner();
        Some(ResourcePlan {
            resource,
            plan,
            held,
            error,
            adoption,
            note,
            dependants,
            successor,
            record,
            taken_to_stay,
        })
    }

    /// Makes the resource what an apply would make of it, and may return a warning.
    async fn lay_over_cluster(
        &self,
        cluster: &Inspector,
        manifest: &Manifest,
        start: &mut Start,
    ) -> Result<Option<String>, Fault> {
        let given = start.resource.clone();
        let address = self.survey.address(&start.kind.rules.names, given.config_ref().scope);
        let live = cluster.get(&address, given.namespace(), given.name()).await?;
        let is_live = live.is_some();
        if let Some(live) = live {
            start.field_owners = overlay::managers(&live, manifest.is_given.then(|| given.json()));
            start.resource = manifest.laid_over(live);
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
                start.home = Some((*namespace).to_owned());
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
                _ if matches!(&query.target, Target::Named(name) if name != resource.name()) => {}
                Some(entry) => found.push(entry.resource.clone()),
                None => found.push(self.as_it_stands(at, query, scope).await?),
            }
        }
        let is_answered = matches!(query.target, Target::Named(_)) && !found.is_empty();
        if let Some(cluster) = self.survey.setup.cluster.as_ref().filter(|_| !is_answered) {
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

    /// A target that has had no preview yet, with what the cluster knows of it.
    async fn as_it_stands(
        &self,
        at: usize,
        query: &TargetQuery,
        scope: Scope,
    ) -> Result<Resource, Fault> {
        let given = &self.manifests[at].resource;
        let Some(cluster) = &self.survey.setup.cluster else {
            return Ok(given.clone());
        };
        let live = cluster
            .get(&self.survey.address(&query.kind, scope), given.namespace(), given.name())
            .await?;
        Ok(live.map_or_else(|| given.clone(), |live| self.manifests[at].laid_over(live)))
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
