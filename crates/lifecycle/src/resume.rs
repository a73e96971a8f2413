//! Whether a resource that names no object is the one that the stored record was written for.
//!
//! A manifest from Git meets restored state just as a newcomer meets the state of a namesake that
//! was removed by force. Only its spec tells them apart.

use std::ops::ControlFlow::{self, Break, Continue};

use jetbridge_model::ACCOUNT;

use crate::{
    compare::material,
    desired::Inputs,
    halt::Halt,
    inputs::{repoint, resume},
    ledger::Ledger,
    outcome::End,
    pass::Pass,
    record::{Provenance, Trial},
    world::World,
};

/// A spec that matches the record resumes it, and one that needs another object sets it aside.
/// Any other is treated as a stranger's until a person decides.
pub async fn judge(
    pass: &mut Pass<'_, impl World>,
    ledger: &mut Ledger,
    inputs: &Inputs,
) -> Result<ControlFlow<End>, Halt> {
    let record = &ledger.record;
    if record.uid == pass.resource().uid() {
        return Ok(Continue(()));
    }
    let accounts = record.location.account.as_ref().zip(inputs.facts.get(ACCOUNT));
    let (mut is_other, mut differs) = (accounts.is_some_and(|(old, new)| old != new), true);
    if let Some(stored) = record.object.stored().or(record.replacement.deposed())
        && !is_other
        && !pass.resource().is_deleted()
    {
        let object = pass.restore(stored).await?;
        let difference = material(pass, record, inputs, &object).await?;
        (is_other, differs) = (!difference.forced.is_empty(), !difference.changes.is_empty());
    }
    if is_other {
        // The inputs were read with the old record, so the next pass has to read them again.
        if !pass.resource().shows_object() {
            repoint(pass, ledger).await?;
        }
        return Ok(Break(End::Repointed));
    }
    ledger.record.provenance = Provenance::Found(Trial::Pending);
    if differs {
        ledger.record.uid = pass.resource().uid().to_owned();
        ledger.is_unproven = true;
    } else {
        resume(pass, ledger).await?;
    }
    Ok(Continue(()))
}
