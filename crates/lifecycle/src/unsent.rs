//! Secret arguments that an adopted object may never have been given.
//!
//! No read returns a password, so an adoption takes the spec's into the state. Sending it unasked
//! could lock an application out, and trusting it would publish a password that does not work.

use jetbridge_value::Instance;

use crate::{
    approval,
    compare::{Comparison, Fit, compare},
    connection,
    desired::Inputs,
    halt::Halt,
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
    if ledger.record.unsent.is_empty() || !matches!(**fit, Fit::Matches { plan: None, .. }) {
        return Ok(comparison);
    }
    let state = ledger.record.vouched(pass.kind(), &object.state);
    let lacking = Observation::Present(Instance { state, ..object.clone() });
    let sending = compare(pass, &ledger.record, inputs, lacking).await?;
    let Comparison::Present { fit, .. } = &sending else { return Ok(comparison) };
    match &**fit {
        Fit::Differs { plan, .. } if approval::is_approved(pass.resource(), plan) => {
            findings.drift = sending.drift();
            return Ok(sending);
        }
        Fit::Differs { difference, plan } => {
            findings.drift = Some(Drift::Unsent(difference.paths(), Some(plan.clone())))
        }
        Fit::NeedsReplacement { forced, .. } => {
            findings.drift = Some(Drift::Unsent(forced.clone(), None))
        }
        // The author has had the field ignored, and so vouches for it.
        Fit::Matches { .. } | Fit::ReportOnly(_) => {
            ledger.record.unsent.clear();
            ledger.save(pass).await?;
            let kind = pass.kind();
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
    }
    Ok(comparison)
}
