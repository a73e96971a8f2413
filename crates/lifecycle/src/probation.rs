//! An object whose create was interrupted or failed is not Ready until it is usable.
//!
//! It is usable once it meets its kind's readiness rule and nothing of the create is left to do.
//! That is asked only once, so later maintenance never takes Ready away.

use jetbridge_model::Kind;
use jetbridge_value::Value;

use crate::{
    compare::{Comparison, Fit},
    halt::Halt,
    ledger::Ledger,
    outcome::{Findings, Setback, Wanting},
    pass::Pass,
    record::{Completion, Create, Record},
    world::{Cluster, Store},
};

/// What Ready is to say of the create of the object in the record, which has this state.
pub fn setback(kind: &Kind, record: &Record, state: &Value) -> Setback {
    let is_partial = matches!(record.create, Create::Made { completion: Completion::Partial, .. });
    let wanting = record.aftermath.probation.map(|_| match kind.rules.lifecycle.unmet(state) {
        Some(field) => Wanting::Field(field.to_owned()),
        None => Wanting::Update,
    });
    Setback { wanting, error: record.aftermath.error.clone().filter(|_| is_partial) }
}

/// Ends the probation if the comparison shows the object to be usable.
pub async fn review<W: Cluster + Store>(
    pass: &mut Pass<'_, W>,
    ledger: &mut Ledger,
    comparison: &Comparison,
    findings: &mut Findings,
) -> Result<(), Halt> {
    let (kind, record) = (pass.kind(), &mut ledger.record);
    let (Comparison::Present { object, fit, .. }, Some(probation)) =
        (comparison, record.aftermath.probation)
    else {
        return Ok(());
    };
    let was_updated = record.plans_applied > probation.plans_applied;
    let is_finished = was_updated || matches!(**fit, Fit::Matches { .. } | Fit::ReportOnly(_));
    if !is_finished || kind.rules.lifecycle.unmet(&object.state).is_some() {
        return Ok(());
    }
    record.aftermath.probation = None;
    // An empty plan alone does not show that what failed has been mended.
    if was_updated || !kind.rules.lifecycle.ready_when.is_empty() {
        record.aftermath.error = None;
    }
    ledger.save(pass).await?;
    findings.setback = setback(kind, &ledger.record, &object.state);
    Ok(())
}
