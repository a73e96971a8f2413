//! The first stage: the policies, the record, the spec with all that it refers to, and a plugin.

mod ownership;
mod references;
mod spec;

use std::ops::ControlFlow::{self, Break, Continue};

pub use self::{
    ownership::{repoint, resume},
    references::{reference_value, target_queries},
};
use crate::{
    desired::Inputs,
    halt::{Halt, Halting, Problem, Step},
    ledger::Ledger,
    naming,
    outcome::End,
    pass::Pass,
    policy::Policies,
    world::World,
};

/// Breaks off where the pass has no business with the cloud.
pub async fn gather(
    pass: &mut Pass<'_, impl World>,
) -> Result<ControlFlow<End, (Inputs, Ledger)>, Halt> {
    let resource = pass.resource();
    if resource.is_deleted() && !resource.is_held() {
        return Ok(Break(End::Ignored));
    }
    if resource.is_paused() {
        return Ok(Break(End::Paused));
    }
    let policies = Policies::of(resource, pass.subject.options.management_policies);
    let Some(policies) = policies.map_err(Problem::Stated).during(Step::Policy)? else {
        return Ok(Break(End::Paused));
    };
    if resource.is_deleted()
        && let Break(end) = ownership::let_go(pass, policies).await.during(Step::Delete)?
    {
        return Ok(Break(end));
    }

    let mut ledger = match ownership::claim(pass).await.during(Step::Initialize)? {
        Continue(ledger) => ledger,
        Break(end) => return Ok(Break(end)),
    };
    let spec = references::resolve(pass, &mut ledger.record).await.during(Step::References)?;
    let desired =
        spec::read(pass, &ledger.record, policies, &spec).await.during(Step::Initialize)?;
    let region = naming::region(pass.kind(), &desired.initial);
    let connected = pass.world.connect(region).await.during(Step::Connect)?;
    pass.mask.extend(connected.secrets);
    Ok(Continue((
        Inputs { policies, desired, facts: connected.facts, tags: connected.tags },
        ledger,
    )))
}
