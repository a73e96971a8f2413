//! Secret arguments that an adopted object may never have been given.
//!
//! No read returns a password, so an adoption takes the spec's into the state. Sending it unasked
//! could lock an application out, and trusting it would publish a password that does not work.

use jetbridge_value::{Instance, Path};

use crate::{
    approval,
    compare::{Comparison, Fit, compare},
    connection,
    desired::Inputs,
    halt::Halt,
    ignored::Ignored,
    ledger::Ledger,
    observe::Observation,
    outcome::{Drift, Findings},
    pass::Pass,
    world::World,
};

/// Once an object matches in all else, shows the plan that would send its secrets. If that is
/// approved, it takes the place of `comparison`.
pub async fn review(
    pass: &mut Pass<'_, impl World>,
    ledger: &mut Ledger,
    inputs: &Inputs,
    comparison: Comparison,
    findings: &mut Findings,
) -> Result<Comparison, Halt> {
    let Comparison::Present { object, fit, .. } = &comparison else { return Ok(comparison) };
    let (kind, record) = (pass.kind(), &mut ledger.record);
    let (ignored, doubted) = (Ignored::of(pass.resource()), record.unsent.len());
    // An author who has the field ignored vouches for it.
    record.unsent.retain(|path| ignored.around(kind, &Path::parse(path)).is_none());
    if record.unsent.len() < doubted {
        ledger.save(pass).await?;
        connection::publish(
            pass.world,
            kind,
            &inputs.facts,
            &object.state,
            &ledger.record,
            findings,
        )
        .await?;
    }
    let record = &ledger.record;
    if record.unsent.is_empty()
        || !matches!(**fit, Fit::Matches { plan: None, .. } | Fit::ReportOnly(Ok(None)))
    {
        return Ok(comparison);
    }
    let lacking = Instance { state: record.vouched(kind, &object.state), ..object.clone() };
    let sending = compare(pass, record, inputs, Observation::Present(lacking)).await?;
    let plan = match &sending {
        Comparison::Present { fit, .. } => match &**fit {
            Fit::Differs { plan, .. } => Some(plan.clone()),
            _ => None,
        },
        _ => None,
    };
    if plan.as_ref().is_some_and(|plan| approval::is_approved(pass.resource(), &plan.id)) {
        findings.drift = sending.drift();
        return Ok(sending);
    }
    findings.drift =
        Some(Drift::Unsent(record.unsent.iter().map(|path| Path::parse(path)).collect(), plan));
    Ok(comparison)
}
