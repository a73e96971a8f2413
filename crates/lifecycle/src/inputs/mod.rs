//! The first stage: the policies, the record, the spec with all that it refers to, and a plugin.

mod ownership;
mod references;
mod spec;

use std::ops::ControlFlow::{self, Break, Continue};

use jetbridge_model::TagPolicy;
use serde_json::Value as Json;

pub use self::{
    ownership::{repoint, resume},
    references::{is_applier, offer, reference_value, target_queries, value_in_outline},
};
use crate::{
    desired::Inputs,
    halt::{Halt, Halting, Problem, Step},
    ledger::Ledger,
    naming, origin,
    outcome::{End, Findings, Readiness},
    pass::Pass,
    policy::Policies,
    record::Record,
    resource::Resource,
    world::World,
};

/// Breaks off where the pass has no business with the cloud.
pub async fn gather(
    pass: &mut Pass<'_, impl World>,
    findings: &mut Findings,
) -> Result<ControlFlow<End, (Inputs, Ledger)>, Halt> {
    let resource = pass.resource();
    if resource.is_deleted() && !resource.is_held() {
        return Ok(Break(End::Ignored));
    }
    let policies = match resource.is_paused() {
        true => Ok(None),
        false => Policies::of(resource, pass.subject.options.management_policies),
    };
    let Ok(Some(policies)) = policies else {
        // The pass ends whether or not the record can be read.
        if let Ok(ledger) = Ledger::open(pass.world).await {
            findings.readiness =
                ledger.stored().and_then(|record| readiness(record, pass.resource()));
        }
        return policies.map(|_| Break(End::Paused)).map_err(Problem::Stated).during(Step::Policy);
    };
    let resource = pass.resource();
    if resource.is_deleted()
        && let Break(end) = ownership::let_go(pass, policies).await.during(Step::Delete)?
    {
        return Ok(Break(end));
    }

    let mut ledger = match ownership::claim(pass).await.during(Step::Initialize)? {
        Continue(ledger) => ledger,
        Break(end) => return Ok(Break(end)),
    };
    findings.readiness = readiness(&ledger.record, pass.resource());
    ledger.references =
        references::resolve(pass, &mut ledger.record).await.during(Step::References)?;
    let inputs = of_spec(pass, &ledger.record, policies, &ledger.references.spec).await?;
    Ok(Continue((inputs, ledger)))
}

/// `spec` has its references resolved.
pub async fn of_spec(
    pass: &mut Pass<'_, impl World>,
    record: &Record,
    policies: Policies,
    spec: &Json,
) -> Result<Inputs, Halt> {
    let desired = spec::read(pass, record, policies, spec).await.during(Step::Initialize)?;
    let region = naming::region(pass.kind(), &desired.initial);
    let connected = pass.world.connect(region).await.during(Step::Connect)?;
    pass.mask.extend(connected.secrets);
    let own = origin::without_written(pass.kind(), record, &desired.initial);
    let outranks_spec = own
        .zip(pass.kind().tag_path())
        .is_some_and(|(own, tags)| own.at(&tags) != desired.initial.at(&tags));
    let tags = TagPolicy { borne: record.default_tags.clone(), outranks_spec, ..connected.tags };
    Ok(Inputs { policies, desired, facts: connected.facts, tags })
}

/// What the record alone shows, for a pass that ends before it has seen the object.
fn readiness(record: &Record, resource: &Resource) -> Option<Readiness> {
    let is_between_halves = record.replacement.approval().is_some() && record.uid == resource.uid();
    is_between_halves.then_some(Readiness::Replacing)
}
