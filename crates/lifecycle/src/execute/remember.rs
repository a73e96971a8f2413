//! Writing down what a comparison has shown, whatever is decided.

use jetbridge_value::Value;

use crate::{
    compare::{Comparison, Fit},
    desired::{Desired, Inputs},
    halt::{Halt, Halting, Step},
    ledger::Ledger,
    origin,
    pass::Pass,
    plan::Action,
    record::Record,
    tags,
    world::{Cluster, World},
};

pub async fn remember(
    pass: &mut Pass<'_, impl World>,
    ledger: &mut Ledger,
    inputs: &Inputs,
    comparison: &Comparison,
) -> Result<(), Halt> {
    let Inputs { desired, policies, .. } = inputs;
    let Comparison::Present { object, supplement, fit } = comparison else { return Ok(()) };
    if ledger.record.provenance.is_foreign() {
        return Ok(());
    }
    ledger.record.default_tags = tags::borne_defaults(pass.kind(), inputs, &object.state);
    match &**fit {
        Fit::Matches { .. } => {
            if let Some(repeat) = &mut ledger.record.repeat {
                (repeat.count, repeat.error) = (0, None);
            }
            ledger.record.replacement.spend_approval();
            origin::initialize(pass, ledger, inputs, supplement, &object.state)
                .await
                .during(Step::Observe)?;
            note_match(pass, &mut ledger.record, desired, &desired.enforced);
        }
        Fit::ReportOnly(Ok(plan))
            if plan.as_ref().is_none_or(|plan| plan.action != Action::Replace) =>
        {
            origin::initialize(pass, ledger, inputs, supplement, &object.state)
                .await
                .during(Step::Observe)?;
            // Without Update, this is all the managing there is. Merely observing is none.
            if policies.create || policies.delete {
                ledger.record.provenance.pass_trial();
            }
        }
        _ => return Ok(()),
    }
    ledger.save(pass).await
}

/// Notes what the spec said when the object matched `config`, to tell later what its author changed.
pub fn note_match(
    pass: &Pass<'_, impl Cluster>,
    record: &mut Record,
    desired: &Desired,
    config: &Value,
) {
    record.provenance.pass_trial();
    record.settle_links();
    origin::note_match(pass.kind(), pass.resource(), record, &desired.enforced);
    record.write_only = desired.write_only.sent_by(pass.kind(), config);
}
