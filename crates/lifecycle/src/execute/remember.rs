//! Writing down what a comparison has shown, whatever is decided.

use std::collections::BTreeSet;

use jetbridge_model::Kind;
use jetbridge_value::Value;
use serde_json::json;

use crate::{
    compare::{Comparison, Fit},
    desired::{Desired, Inputs},
    halt::{Halt, Halting, Step},
    ledger::Ledger,
    pass::Pass,
    plan::Action,
    record::Record,
    world::{Cluster, Store, Writer},
};

/// Returns the fields that it has added to the spec.
pub async fn remember<W: Cluster + Store>(
    pass: &mut Pass<'_, W>,
    ledger: &mut Ledger,
    Inputs { desired, policies, .. }: &Inputs,
    comparison: &Comparison,
) -> Result<BTreeSet<String>, Halt> {
    let (kind, mut initialized) = (pass.kind(), BTreeSet::new());
    let Comparison::Present { object, late_init, fit } = comparison else { return Ok(initialized) };
    if ledger.record.provenance.is_foreign() {
        return Ok(initialized);
    }
    if let Some((patch, fields)) = late_init.to_patch(kind, &object.state) {
        let patch = json!({"spec": {"forProvider": patch}});
        pass.patch(patch, Writer::Controller).await.during(Step::Observe)?;
        ledger.record.authored.extend(fields.clone());
        initialized = fields;
    }
    match &**fit {
        Fit::Matches { .. } => {
            ledger.record.repeat = None;
            ledger.record.replacement.spend_approval();
            note_match(kind, &mut ledger.record, desired, &initialized, &desired.enforced);
            ledger.save(pass).await?;
        }
        // Without Update, this is all the managing there is. Merely observing is none.
        Fit::ReportOnly(Ok(plan))
            if (policies.create || policies.delete)
                && !ledger.record.provenance.may_delete()
                && plan.as_ref().is_none_or(|plan| plan.action != Action::Replace) =>
        {
            ledger.record.provenance.pass_trial();
            ledger.save(pass).await?;
        }
        _ => {}
    }
    Ok(initialized)
}

/// Notes what the spec said when the object matched `config`, to tell later what its author changed.
pub fn note_match(
    kind: &Kind,
    record: &mut Record,
    desired: &Desired,
    initialized: &BTreeSet<String>,
    config: &Value,
) {
    record.provenance.pass_trial();
    record.authored = initialized.clone();
    kind.block().walk(&desired.enforced, &mut |path, _, value| {
        if !value.is_null() {
            record.authored.insert(path.to_string());
        }
        !matches!(value, Value::Set(_))
    });
    record.write_only = desired.write_only.sent_by(kind, config);
}
