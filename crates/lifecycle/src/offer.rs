//! An approval ends with its plan, so the record notes which plan is up for one.

use crate::{
    decide::Decision,
    halt::Halt,
    ledger::Ledger,
    outcome::{Drift, Findings},
    pass::Pass,
    resource::annotation,
    world::World,
};

pub async fn offer(
    pass: &mut Pass<'_, impl World>,
    ledger: &mut Ledger,
    findings: &Findings,
    decision: &Decision<'_>,
) -> Result<(), Halt> {
    let is_answered = pass.resource().annotation(annotation::APPROVED_PLAN).is_some();
    // A plan is worth no write where nobody is asked, or where it would be all that is stored.
    let is_asked = !matches!(decision, Decision::Change(_))
        && ledger.record.holds_object()
        && !ledger.record.provenance.is_foreign();
    let plan = findings.drift.as_ref().and_then(Drift::plan).map(|plan| plan.id.clone());
    if plan != ledger.record.offer.plan
        && (is_answered || is_asked || ledger.record.offer.plan.is_some())
    {
        ledger.record.offer.make(plan);
        pass.annotate(&[]).await?;
        ledger.save(pass).await?;
    }
    Ok(())
}
