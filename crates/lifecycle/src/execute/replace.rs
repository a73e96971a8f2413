//! Replacing an object, in either order.

use jetbridge_value::Instance;

use super::{apply::Execution, create::create, delete::destroy};
use crate::{
    compare::Creation,
    decide::Order,
    halt::{Halt, Halting, Step},
    outcome::{Notice, Readiness},
    plan::Plan,
    record::Approval,
    world::Applier,
};

pub async fn replace(
    execution: &mut Execution<'_, '_, impl Applier>,
    object: &Instance,
    order: Order,
    plan: &Plan,
) -> Result<(), Halt> {
    let Execution { pass, ledger, inputs, .. } = execution;
    let successor = Creation::plan_successor(pass, &ledger.record, inputs, object).await?;
    execution.admit().await?;
    // An object on trial is replaced only under a plan that a person has approved.
    execution.take_over().await?;
    execution.ledger.record.provenance.pass_trial();
    execution.pass.notices.push(Notice::Replacing { plan: plan.id.clone() });
    match order {
        // The create stores this with its intent, and a later pass deletes the old object.
        Order::CreateFirst => execution.ledger.record.depose(),
        // After a crash from here on, the old object reads as absent and the new one is created.
        Order::DeleteFirst => {
            let generation = Some(execution.pass.resource().generation());
            let approval = Approval { plan: plan.id.clone(), generation };
            execution.ledger.record.replacement.begin_delete(approval);
            execution.ledger.save(execution.pass).await?;
            execution.findings.readiness = Some(Readiness::Replacing);
            destroy(execution, object).await?;
            execution.note_deleted();
        }
    }
    create(execution, &successor).await.during(Step::Create)
}
