//! The last stage: carrying a decision out. No other code can change the cloud.

mod apply;
mod create;
mod delete;
mod remember;
mod replace;
mod result;
mod update;

pub use self::{apply::Execution, remember::remember};
use crate::{
    decide::Operation,
    halt::Halt,
    outcome::{Drift, End},
    status::condition,
    world::Applier,
};

pub async fn execute(
    execution: &mut Execution<'_, '_, impl Applier>,
    operation: Operation<'_>,
) -> Result<End, Halt> {
    match operation {
        Operation::Create(creation) => {
            execution.admit().await?;
            create::create(execution, creation).await?
        }
        Operation::Update { object, difference, repeat } => {
            update::update(execution, object, difference, repeat).await?
        }
        Operation::Replace { object, order, plan } => {
            replace::replace(execution, object, order, plan).await?
        }
        Operation::DeleteDeposed { successor } => {
            // The object is not up to date while its predecessor is still there.
            execution.findings.drift.take_if(|drift| matches!(drift, Drift::None));
            delete::delete_deposed(execution, Some(successor)).await?
        }
        Operation::LetDeposedGo => delete::let_deposed_go(execution).await?,
        Operation::LetGo(object) => return delete::let_go(execution, object).await,
        Operation::Delete(object) => {
            let status = execution.pass.resource().status();
            execution.findings.is_retry = condition(status, "Ready")["reason"] == "Deleting";
            return delete::delete(execution, object).await;
        }
    }
    execution.findings.drift = Some(Drift::Applied);
    Ok(End::Changed)
}
