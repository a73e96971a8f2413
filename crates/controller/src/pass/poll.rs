//! The quick poll: one read, compared with the baseline. It never changes the cloud or a status.

use jetbridge_lifecycle::{Fault, Resource};
use jetbridge_plugin::ProcessKey;
use jetbridge_value::Instance;

use super::{link::Link, schedule::Schedule};
use crate::{
    catalog::{Key, Kinds},
    configs,
    index::Index,
};

pub enum Polled {
    Unchanged,
    /// The pool has put it in line.
    Deferred,
    /// A full pass must decide, from what it reads for itself.
    InDoubt,
    /// The same, and the read has just failed.
    Failed(Box<FailedRead>),
}

/// It spares a cloud that is in trouble the same call again.
pub struct FailedRead {
    pub process: ProcessKey,
    pub instance: Instance,
    /// It may quote secrets, which only a pass on the same process knows.
    pub fault: Fault,
}

pub async fn poll(
    kinds: &Kinds,
    index: &Index,
    schedule: &Schedule,
    link: &mut Link<'_>,
    (key, resource): (&Key, &Resource),
) -> Polled {
    // Only a full pass can clear a suspect.
    if link.suspicion(key, resource).is_some() {
        return Polled::InDoubt;
    }
    let read = async {
        let at_rest = index.at_rest(key, resource, schedule.plan_age(resource)?)?;
        let (kind, route) = (kinds.catalog.entry(key.kind).kind().ok()?, &at_rest.route);
        configs::track_usage(kinds, index.configs(), resource).await.ok()?;
        if route.reads_files || !link.resume(route.process).ok()? {
            link.connect(kinds, index, (key, resource), route.region.clone()).await.ok()?;
        }
        // The settings must be the very ones that the baseline was read with.
        let session = link.session().ok().filter(|session| session.process() == route.process)?;
        let instance = at_rest.object.instance(&kind)?;
        match link.call("read", session.read(&kind, &instance)).await {
            Ok(read) if at_rest.object.is_confirmed_by(&kind, &read) => {
                index.confirm(key);
                Some(Polled::Unchanged)
            }
            Ok(_) => None,
            Err(fault) => {
                Some(Polled::Failed(FailedRead { process: route.process, instance, fault }.into()))
            }
        }
    };
    match read.await {
        None if link.is_in_line() => Polled::Deferred,
        polled => polled.unwrap_or(Polled::InDoubt),
    }
}
