//! The second stage: whether the object exists, and whether its absence can be believed.

mod adopt;
mod fill;
mod lookup;
mod recover;

use jetbridge_value::Instance;

pub use self::fill::{complete, defaults};
use self::{adopt::Adoption, recover::Recovered};
use crate::{
    desired::Inputs,
    halt::{Halt, Lag, Problem},
    ledger::Ledger,
    naming,
    outcome::{Absence, Notice},
    pass::Pass,
    record::{CONSISTENCY_GRACE, Completion, Create, Location, Object, Record, Standing},
    resource::annotation,
    status::whole_seconds,
    world::World,
};

pub enum Observation {
    /// The record holds this state by now.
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
            match recover::lost_object(pass, record, inputs, &standing, read.is_some()).await? {
                Some(recovered) => Sighting::Recovered(recovered, read),
                None => match read {
                    Some(read) => Sighting::Stored(read),
                    None => {
                        return confirm_absence(pass.began, record, &standing, here)
                            .map(|()| Observation::Absent(Absence::Vanished));
                    }
                },
            }
        }
        None => match adopt::adopt(pass, record, inputs, &standing).await? {
            Adoption::Found(object) => Sighting::Adopted(object),
            Adoption::Missing(absence) => return Ok(Observation::Absent(absence)),
            Adoption::Nothing => {
                match recover::lost_object(pass, record, inputs, &standing, false).await? {
                    Some(recovered) => Sighting::Recovered(recovered, None),
                    None if standing.is_unfinished() => {
                        return Err(recover::unfinished(&standing, None));
                    }
                    None => return Ok(Observation::Absent(Absence::NeverMade)),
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
    let ends_create = standing.is_unfinished() || matches!(found, Sighting::Recovered(..));
    let object = match found {
        Sighting::Stored(object) => {
            let stored = ledger.take_in(kind, &object)?;
            ledger.record.object.refresh(stored);
            ledger.ignore_emptied_nulls();
            object
        }
        Sighting::Adopted(object) => {
            let name = resource.external_name().map_or_else(|| name_of(&object), str::to_owned);
            pass.notices.push(Notice::Adopted(name.clone()));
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
            pass.notices.push(Notice::Recovered(name_of(&object), proof));
            ledger.record.name_successor(name_of(&object), resource.external_name());
            ledger.record.object = Object::Adopted(ledger.take_in(kind, &object)?);
            object
        }
    };
    if ends_create {
        let started = resource.time(annotation::CREATE_PENDING).unwrap_or(pass.began);
        let completion =
            if standing.is_unfinished() { Completion::Whole } else { Completion::Partial };
        ledger.record.complete_create(started, whole_seconds(pass.began), completion);
    }
    Ok(object)
}

/// Fails unless the stored object's absence can be believed.
fn confirm_absence(
    now: jiff::Timestamp,
    record: &Record,
    standing: &Standing,
    here: Location,
) -> Result<(), Halt> {
    if standing.is_unfinished() {
        return Err(recover::unfinished(standing, None));
    }
    let there = &record.location;
    let is_same_account = match &there.account {
        Some(_) => there.account == here.account,
        None => there.provider_config == here.provider_config,
    };
    let was_deleted_by_us = record.replacement.approval().is_some();
    // A create follows only on an absence that was believed.
    let is_known_gone = was_deleted_by_us || standing.has_shown_no_object();
    let is_other_region = here.region.is_some() && there.region != here.region;
    if !is_same_account || is_other_region && !is_known_gone {
        return Err(moved(there.clone(), here));
    }
    match record.create {
        Create::Made { ended, .. }
            if !was_deleted_by_us && now.duration_since(ended) < CONSISTENCY_GRACE =>
        {
            Err(Problem::Lagging(Lag::AfterCreate).into())
        }
        _ => Ok(()),
    }
}

fn moved(there: Location, here: Location) -> Halt {
    Problem::Moved { there: there.into(), here: here.into() }.into()
}
