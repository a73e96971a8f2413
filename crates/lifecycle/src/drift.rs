//! Reporting the drift that is not put back.

use jetbridge_value::json;

use crate::{
    compare::{Comparison, Fit},
    desired::Inputs,
    ignored::Ignored,
    ledger::Ledger,
    origin,
    outcome::{Findings, Notice},
    pass::Pass,
    record::Stored,
    world::World,
};

/// Notes the fields that the spec leaves out, and that stay as the cloud has them.
/// `previous` is the state from before this pass's read.
pub fn note_left(
    pass: &mut Pass<'_, impl World>,
    ledger: &Ledger,
    inputs: &Inputs,
    comparison: &Comparison,
    previous: Option<&Stored>,
    findings: &mut Findings,
) {
    let (kind, record) = (pass.kind(), &ledger.record);
    let Comparison::Present { object, supplement, fit } = comparison else { return };
    let planned = match &**fit {
        Fit::Matches { .. } => Vec::new(),
        Fit::Differs { difference, .. } => difference.paths(),
        Fit::ReportOnly(_) | Fit::NeedsReplacement { .. } => return,
    };
    findings.left = supplement.left.iter().cloned().collect();
    let previous = previous
        .filter(|previous| previous.is_current(kind) && Some(*previous) != record.object.stored());
    if let Some(Ok(before)) =
        previous.map(|previous| json::decode(&previous.state, &kind.state_type))
    {
        let mut changed =
            origin::changed_in_cloud(kind, inputs, &supplement.left, [&before, &object.state]);
        let ignored = Ignored::of(pass.resource());
        changed.retain(|path| {
            ignored.around(kind, path).is_none()
                && !supplement.kept.contains(path)
                && !planned.iter().any(|change| change.starts_with(path))
        });
        if !changed.is_empty() {
            pass.notices.push(Notice::DriftLeft(changed));
        }
    }
}
