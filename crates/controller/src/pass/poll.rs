//! The quick poll: one read, compared with the baseline. It never changes the cloud or a status.

use jetbridge_lifecycle::{Answer, Effect, Fault, Resource};
use jetbridge_value::Instance;

use crate::{Context, catalog::Key, driver::measured_call, schedule, session::ProcessKey};

pub enum Polled {
    Unchanged,
    /// A full pass must decide, from what it reads for itself.
    InDoubt,
    /// The same, and the read has just failed.
    Failed(Box<FailedRead>),
}

/// Spares a cloud that is in trouble the same call again.
pub struct FailedRead {
    pub process: ProcessKey,
    pub instance: Instance,
    /// Not yet free of secrets. Only a pass on the same process knows them.
    pub fault: Fault,
}

pub async fn poll(context: &Context, key: &Key, resource: &Resource) -> Polled {
    read(context, key, resource).await.unwrap_or(Polled::InDoubt)
}

async fn read(context: &Context, key: &Key, resource: &Resource) -> Option<Polled> {
    // The plan is due now if the next poll would be too late for it.
    let age = context.sync.checked_sub(schedule::longest_wait(context, resource))?;
    let grounds = context.baselines.standing(key, resource, age)?;
    let kind = context.catalog.entry(key.kind).kind().ok()?;
    let session = context.plugins.reconnect(context, key, resource, &grounds.route).await?;
    match measured_call(context, &session, &kind, Effect::Read(grounds.object.instance(&kind)?))
        .await
    {
        Ok(Answer::Instance(read)) if grounds.object.is_confirmed_by(&kind, &read) => {
            context.baselines.confirm(key);
            Some(Polled::Unchanged)
        }
        Ok(_) => None,
        Err(fault) => {
            let (process, instance) = (session.process, grounds.object.instance(&kind)?);
            Some(Polled::Failed(Box::new(FailedRead { process, instance, fault })))
        }
    }
}
