//! The resources that use an object which is to be replaced, or has been.
//!
//! Each dependant keeps its [`Link`]s in its own record, which the store finds by their targets.
//! So the target needs to know nothing of a dependant's kind, which another controller may serve.

mod forecast;

use std::collections::HashSet;

use jetbridge_model::Kind;
use jetbridge_value::Value;
use serde_json::json;

pub use self::forecast::forecast;
use crate::{
    approval::{self, ReplacementPolicy},
    compare::{Comparison, Creation, Fit},
    dependant::{Dependant, Dependants, Effect, OUTSIDERS_GRACE, Reason, Stage},
    desired::Inputs,
    halt::{Halt, Halting},
    inputs::value_in_outline,
    ledger::Ledger,
    naming,
    outcome::{Drift, Findings},
    pass::Pass,
    record::{Holdings, Link, Links, Outline, Record, Source, text},
    report::shown_state,
    resource::Resource,
    status::condition,
    tenancy,
    world::{Reads, Target, TargetQuery, World},
};

impl Dependants {
    fn new(stage: Stage, may_keep_values: bool) -> Self {
        Self { named: Vec::new(), has_outsiders: false, stage, may_keep_values }
    }

    fn add(&mut self, target: &Resource, referrer: &Referrer, link: &Link, effect: Effect) {
        let Referrer { resource, links, is_missing, .. } = referrer;
        if !tenancy::may_name(resource, target) {
            self.has_outsiders = true;
            return;
        }
        self.named.push(Dependant {
            kind: links.kind.clone(),
            api_version: resource.json()["apiVersion"].as_str().unwrap_or_default().to_owned(),
            namespace: links.namespace.clone(),
            name: links.name.clone(),
            field: link.field.clone(),
            effect: if *is_missing { Effect::Stays(Reason::Missing) } else { effect },
        });
    }

    fn unless_empty(self) -> Option<Self> {
        (self.has_outsiders || !self.named.is_empty()).then_some(self)
    }
}

struct Referrer {
    resource: Resource,
    record: Record,
    /// Only those to the target.
    links: Links,
    /// Only the record could be read.
    is_missing: bool,
}

/// Notes the dependants that a plan has to name, or that a deposed object has to wait for.
pub async fn review(
    pass: &mut Pass<'_, impl World>,
    ledger: &mut Ledger,
    inputs: &Inputs,
    comparison: &mut Comparison,
    findings: &mut Findings,
) -> Result<(), Halt> {
    let record = &ledger.record;
    let (object, fit) = match comparison {
        Comparison::Present { object, fit, .. } => (object, fit),
        // The object lives on without this resource, and so do its dependants.
        Comparison::Unwanted(Some(object))
            if !record.provenance.may_delete() && record.replacement.deposed().is_some() =>
        {
            ledger.users = users_of_deposed(pass, record, inputs, &object.state).await?;
            return Ok(());
        }
        _ => return Ok(()),
    };
    if record.replacement.deposed().is_some()
        && record.aftermath.probation.is_none()
        && inputs.policies.delete
        && matches!(**fit, Fit::Matches { .. } | Fit::NeedsReplacement { .. })
    {
        ledger.users = users_of_deposed(pass, record, inputs, &object.state).await?;
        // Approving this plan is the way past a dependant that never moves.
        if ledger.users.is_some() {
            let waiting = pass.show_forced_delete(record).await?;
            match &mut **fit {
                Fit::Matches { plan, .. } => *plan = Some(waiting.clone()),
                Fit::NeedsReplacement { plan, .. } => *plan = waiting.clone(),
                Fit::Differs { .. } | Fit::ReportOnly(_) => {}
            }
            findings.drift = Some(Drift::InUse(waiting));
        }
    }
    findings.dependants = match (&ledger.users, &**fit) {
        (None, Fit::NeedsReplacement { .. }) if !record.provenance.is_foreign() => {
            // Nothing is decided by these, so a plan can do without.
            let found = of_replacement(pass, record, inputs, &object.state).await.tolerated()?;
            found.unwrap_or(Some(Dependants::new(Stage::Unchecked, false)))
        }
        (users, _) => users.clone(),
    };
    Ok(())
}

async fn of_replacement(
    pass: &mut Pass<'_, impl World>,
    record: &Record,
    inputs: &Inputs,
    state: &Value,
) -> Result<Option<Dependants>, Halt> {
    let (kind, target, referrers) = (pass.kind(), pass.resource().clone(), referrers(pass).await?);
    if referrers.is_empty() {
        return Ok(None);
    }
    let creation = Creation::plan(pass, record, inputs).await.tolerated()?;
    let successor = creation.ok().map(|creation| foreseen(kind, &target, inputs, &creation));
    let stage = match approval::replacement_policy(&target) {
        Ok(ReplacementPolicy::CreateFirst) if inputs.policies.delete => Stage::CreateFirst,
        Ok(ReplacementPolicy::CreateFirst) => Stage::LetGo,
        _ => Stage::DeleteFirst,
    };
    let mut dependants = Dependants::new(stage, !naming::cloud_assigns_name(kind));
    let object = outline(kind, record, state);
    // A dropped reference may have led to an earlier resource of this name.
    let is_relevant = |link: &&Link| {
        link.source != Source::Former || value(link, &object) == Some(text(&link.value))
    };
    for referrer in &referrers {
        for link in referrer.links.all.iter().filter(is_relevant) {
            let effect = match successor.as_ref().and_then(|successor| value(link, successor)) {
                Some(value) if value == text(&link.value) => Effect::Unchanged,
                _ => Effect::of(&referrer.resource, &referrer.record, link, false),
            };
            dependants.add(&target, referrer, link, effect);
        }
    }
    Ok(dependants.unless_empty())
}

/// What references could take from the object of a create, as far as its plan says.
pub fn foreseen(kind: &Kind, resource: &Resource, inputs: &Inputs, creation: &Creation) -> Outline {
    let state = creation.foreseen_state(kind);
    let external_name = naming::chosen_name(kind, resource)
        .or_else(|| kind.external_name_of(&state, &inputs.facts));
    Outline { external_name, shown: shown_state(kind, &state) }
}

async fn users_of_deposed(
    pass: &mut Pass<'_, impl World>,
    record: &Record,
    inputs: &Inputs,
    successor: &Value,
) -> Result<Option<Dependants>, Halt> {
    let (kind, target, referrers) = (pass.kind(), pass.resource().clone(), referrers(pass).await?);
    let Some(deposed) = record.replacement.deposed().filter(|_| !referrers.is_empty()) else {
        return Ok(None);
    };
    let deposed = pass.restore(deposed).await?.state;
    let shown = shown_state(kind, &deposed);
    // An adopted object may have gone by another name than its state gives.
    let mut known = record.lineage.predecessors.iter().rev();
    let known = known.find(|one| !shown["id"].is_null() && one.shown["id"] == shown["id"]);
    let name = known.and_then(|one| one.external_name.clone());
    let external_name = name.or_else(|| kind.external_name_of(&deposed, &inputs.facts));
    let old = Outline { external_name, shown };
    let new = outline(kind, record, successor);
    let made = record.create.ended();
    let is_early = made.is_some_and(|made| pass.began.duration_since(made) < OUTSIDERS_GRACE);

    let mut users = Dependants::new(Stage::InUse, false);
    for referrer in &referrers {
        if !is_early && !tenancy::may_pin(&referrer.resource, &target) {
            continue;
        }
        let holdings = Holdings::of(&referrer.record);
        for link in &referrer.links.all {
            let (Some(old), new) = (value(link, &old), value(link, &new)) else { continue };
            if Some(&old) != new.as_ref() && referrer.uses(&holdings, link, &old, new.as_deref()) {
                let has_followed = Some(text(&link.value)) == new;
                let effect = Effect::of(&referrer.resource, &referrer.record, link, has_followed);
                users.add(&target, referrer, link, effect);
            }
        }
    }
    Ok(users.unless_empty())
}

fn outline(kind: &Kind, record: &Record, state: &Value) -> Outline {
    Outline { external_name: record.external_name.clone(), shown: shown_state(kind, state) }
}

fn value(link: &Link, object: &Outline) -> Option<String> {
    value_in_outline(object, link.path.as_deref(), link.prefix.as_deref()).map(|value| text(&value))
}

impl Referrer {
    /// It goes by what the cloud last said of the dependant's objects, and not by its spec.
    fn uses(&self, holdings: &Holdings, link: &Link, old: &str, new: Option<&str>) -> bool {
        // A create that is under way may have been sent with the old value.
        if holdings.have(&link.argument, old) || self.record.create.is_intended() {
            return true;
        }
        let is_telling = new.is_some_and(|new| holdings.have(&link.argument, new));
        if is_telling || !self.record.holds_object() || link.source == Source::Former {
            return false;
        }
        // The cloud spells the value in a way of its own, so only a plan can tell.
        let up_to_date = condition(self.resource.status(), "UpToDate");
        text(&link.value) == old
            || link.previous.is_some()
            || up_to_date["status"] != "True"
            || up_to_date["observedGeneration"] != self.resource.generation()
    }
}

/// The other resources whose records have links to this one, in a fixed order.
async fn referrers(pass: &mut Pass<'_, impl World>) -> Result<Vec<Referrer>, Halt> {
    let (mark, mut seen, mut found) = (pass.resource().mark(), HashSet::new(), Vec::new());
    seen.insert(pass.resource().uid().to_owned());
    for envelope in pass.world.load_referrers(&mark).await? {
        let Ok(mut record) = Record::from_bytes(&envelope) else { continue };
        let Some(mut links) = record.links.take() else { continue };
        links.all.retain(|link| link.mark == mark);
        let query = TargetQuery {
            kind: links.kind.clone(),
            namespace: links.namespace.clone(),
            target: Target::Named(links.name.clone()),
            controller: None,
            reads: Reads::All,
        };
        // A restore may be about to bring the resource back, and its object is there in any case.
        let resource =
            pass.world.find_targets(query).await.tolerated()?.ok().and_then(|mut all| all.pop());
        let is_missing = resource.is_none();
        let stand_in =
            || json!({"metadata": {"namespace": links.namespace, "uid": record.uid}}).into();
        let resource: Resource = resource.map_or_else(stand_in, |found| found.resource().clone());
        if seen.insert(resource.uid().to_owned()) {
            found.push(Referrer { resource, record, links, is_missing });
        }
    }
    found.sort_by_cached_key(|Referrer { links, .. }| {
        (links.kind.kind.clone(), links.namespace.clone(), links.name.clone())
    });
    Ok(found)
}
