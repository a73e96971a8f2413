//! The second stage: whether the object exists, and whether its absence can be believed.

mod absence;
mod adopt;
mod fill;
mod lookup;
mod provenance;
mod recover;
mod search;
pub mod twins;
mod unfinished;

use jetbridge_value::Instance;

use self::{absence::moved, adopt::Adoption, recover::Recovered};
pub use self::{
    fill::{complete, defaults},
    lookup::Finder,
    search::parents,
};
use crate::{
    desired::Inputs,
    halt::Halt,
    ledger::Ledger,
    naming,
    outcome::{Absence, Notice},
    pass::Pass,
    probation,
    record::{Completion, Location, Object, Provenance, Standing},
    resource::annotation,
    status::{condition, whole_seconds},
    world::World,
};

pub enum Observation {
    /// The record holds this state by now. Unless the object is a stranger's, so does the store.
    Present(Instance),
    Absent(Absence),
}

pub async fn observe(
    pass: &mut Pass<'_, impl World>,
    ledger: &mut Ledger,
    inputs: &Inputs,
) -> Result<Observation, Halt> {
    let (kind, resource) = (pass.kind(), pass.resource().clone());
    let here = naming::location(kind, &resource, &inputs.facts, &inputs.desired.initial);
    let there = ledger.record.location.clone();
    // Another account may hold an object of the same name, which is not ours to touch.
    let accounts = here.account.as_ref().zip(there.account.as_ref());
    if ledger.record.holds_object() && accounts.is_some_and(|(here, there)| here != there) {
        return Err(moved(there, here));
    }

    let (standing, record) = (Standing::of(&ledger.record, &resource), &mut ledger.record);
    let found = match record.object.stored() {
        Some(stored) => {
            let current = pass.restore(stored).await?;
            let read = pass.read(&current).await?;
            match recover::lost_object(pass, ledger, inputs, &standing, read.is_some()).await? {
                Some(recovered) => Sighting::Recovered(recovered, read),
                None => match read {
                    Some(read) => Sighting::Stored(read),
                    None => {
                        absence::rule_out_others(pass.began, &ledger.record, &standing, here)?;
                        absence::confirm(pass, ledger).await?;
                        return Ok(Observation::Absent(Absence::Vanished));
                    }
                },
            }
        }
        None => match adopt::adopt(pass, record, inputs, &standing).await? {
            Adoption::Found(object) => Sighting::Adopted(object),
            Adoption::Missing(absence) => return Ok(Observation::Absent(absence)),
            Adoption::Nothing => {
                match recover::lost_object(pass, ledger, inputs, &standing, false).await? {
                    Some(recovered) => Sighting::Recovered(recovered, None),
                    // Only a deleted resource comes this far without the object that it once had.
                    None if naming::once_existed(kind, &resource, &ledger.record)
                        && resource.is_deleted() =>
                    {
                        absence::confirm(pass, ledger).await?;
                        return Ok(Observation::Absent(Absence::Vanished));
                    }
                    None => {
                        // Some creates overwrite, so a stranger's object has to be gone for certain too.
                        if naming::shows_stranger(&resource) && !resource.is_deleted() {
                            absence::confirm(pass, ledger).await?;
                        }
                        return Ok(Observation::Absent(Absence::NeverMade));
                    }
                }
            }
        },
    };

    ledger.record.location = Location { account: here.account.or(there.account), ..here };
    let object = take_up(pass, ledger, inputs, &standing, found)?;
    // No record may exist without the finalizer that removes it.
    pass.annotate(&[]).await?;
    ledger.save(pass).await?;
    ledger.announce(pass).await?;
    Ok(Observation::Present(object))
}

/// How an object was found.
enum Sighting {
    Stored(Instance),
    Adopted(Instance),
    /// The second is the object that it was to replace, if that is still there.
    Recovered(Recovered, Option<Instance>),
}

/// Enters the object into the record.
fn take_up(
    pass: &mut Pass<'_, impl World>,
    ledger: &mut Ledger,
    inputs: &Inputs,
    standing: &Standing,
    found: Sighting,
) -> Result<Instance, Halt> {
    let (kind, resource) = (pass.kind(), pass.resource().clone());
    let name_of = |object: &Instance| naming::name_of(kind, &resource, &inputs.facts, object);
    let is_adopted = matches!(found, Sighting::Adopted(_));
    let mut ends_create = standing.is_unfinished() || matches!(found, Sighting::Recovered(..));
    let object = match found {
        Sighting::Stored(object) => {
            let stored = ledger.take_in(kind, &object)?;
            ledger.record.object.refresh(stored);
            ledger.ignore_emptied_nulls();
            object
        }
        Sighting::Adopted(object) => {
            let name = resource.external_name().map_or_else(|| name_of(&object), str::to_owned);
            let finder = Finder { record: &ledger.record, inputs };
            let provenance = provenance::judge(pass.subject, &resource, &finder, &object);
            pass.notices.push(Notice::Adopted(name.clone(), provenance));
            ends_create |= provenance == Provenance::Created && standing.may_have_made_object();
            ledger.record.provenance = provenance;
            ledger.record.external_name = Some(name);
            ledger.record.object = Object::Adopted(ledger.take_in(kind, &object)?);
            // An adopted object is not to be displaced by one that turns up later.
            ledger.record.create.end_doubt();
            object
        }
        Sighting::Recovered(Recovered { object, proof }, predecessor) => {
            if predecessor.is_some() {
                ledger.record.depose();
            }
            ledger.record.provenance = Provenance::Created;
            pass.notices.push(Notice::Recovered(name_of(&object), proof));
            ledger.record.name_successor(name_of(&object), resource.external_name());
            ledger.record.object = Object::Adopted(ledger.take_in(kind, &object)?);
            object
        }
    };
    ledger.record.denials = None;
    if ends_create && ledger.record.provenance != Provenance::Stranger {
        let started = resource.time(annotation::CREATE_PENDING).unwrap_or(pass.began);
        let has_failed = !standing.is_unfinished() || ledger.record.aftermath.error.is_some();
        let completion = if has_failed { Completion::Partial } else { Completion::Whole };
        ledger.record.complete_create(started, whole_seconds(pass.began), completion);
        probation::begin(&mut ledger.record);
    } else if is_adopted
        && ledger.record.provenance.may_delete()
        && condition(resource.status(), "Ready")["reason"] == "Creating"
    {
        // The status outlives a lost record, and says that the object was never usable.
        probation::begin(&mut ledger.record);
    }
    if let Some(token) = standing.token().filter(|_| ends_create || is_adopted) {
        twins::watch(kind, &mut ledger.record, token, &object, pass.began);
    }
    Ok(object)
}
