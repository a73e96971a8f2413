//! The second stage: whether the object exists, and whether its absence can be believed.

mod absence;
mod adopt;
mod claims;
mod fill;
mod guard;
mod kin;
mod lookup;
mod place;
mod provenance;
mod recover;
mod rivals;
mod search;
mod title;
pub mod twins;
mod unfinished;

use jetbridge_value::Instance;

use self::{adopt::Adoption, recover::Recovered, rivals::Rank};
pub use self::{
    fill::{complete, defaults},
    lookup::Finder,
    search::parents,
    title::heir_of_stored,
};
use crate::{
    desired::Inputs,
    halt::Halt,
    ledger::Ledger,
    naming,
    outcome::{Absence, Notice},
    pass::Pass,
    record::{Completion, Location, Object, Provenance, Record, Standing},
    resource::annotation,
    status::{condition, whole_seconds},
    world::World,
};

pub enum Observation {
    /// The record holds this state by now. Unless the object is someone else's, so does the store.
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
    let here = guard::admit(&resource, &ledger.record, here)?;
    let region = ledger.record.location.region.take();
    ledger.record.location = Location { region, ..here.clone() };

    let standing = Standing::of(&ledger.record, &resource);
    let found = match look(pass, ledger, inputs, &standing, here.clone()).await? {
        Ok(found) => found,
        Err(absence) => {
            if inputs.policies.manages() && !resource.is_deleted() {
                title::settle_absent(pass, ledger, inputs, &here).await?;
            }
            return Ok(Observation::Absent(absence));
        }
    };

    ledger.record.location = here;
    let is_new = !matches!(found, Sighting::Stored(_));
    let is_adopted = matches!(found, Sighting::Adopted(_) | Sighting::Assumed(_));
    let is_contestable = inputs.policies.manages() && !matches!(found, Sighting::Assumed(_));
    let rank = match is_new {
        true => title::rank_of_newcomer(pass, &Finder { record: &ledger.record, inputs }),
        false => Rank::of(&ledger.record, &resource),
    };
    let mut object = take_up(pass, ledger, inputs, &standing, found)?;
    if is_contestable {
        title::settle(pass, ledger, rank, &mut object).await?;
    }
    if is_adopted {
        title::require_secrets(pass, ledger)?;
    }
    // No record may exist without the finalizer that removes it.
    pass.annotate(&[]).await?;
    ledger.save(pass).await?;
    ledger.announce(pass).await?;
    // Of two that adopt an object at once, at least one now sees the other's record.
    if is_contestable && is_new && !ledger.record.provenance.is_foreign() {
        title::settle(pass, ledger, Rank::of(&ledger.record, &resource), &mut object).await?;
    }
    let Record { provenance, external_name, .. } = &ledger.record;
    if is_adopted || provenance.is_foreign() && !resource.is_deleted() {
        pass.notices.push(Notice::Adopted(external_name.clone().unwrap_or_default(), *provenance));
    }
    Ok(Observation::Present(object))
}

/// Finds the object, or says how its absence is known.
async fn look(
    pass: &mut Pass<'_, impl World>,
    ledger: &mut Ledger,
    inputs: &Inputs,
    standing: &Standing,
    here: Location,
) -> Result<Result<Sighting, Absence>, Halt> {
    let (kind, resource, record) = (pass.kind(), pass.resource().clone(), &mut ledger.record);
    Ok(Ok(match record.object.stored() {
        Some(stored) => {
            let current = pass.restore(stored).await?;
            let read = pass.read(&current).await?;
            match recover::lost_object(pass, ledger, inputs, standing, read.is_some()).await? {
                Some(recovered) => Sighting::Recovered(recovered, read),
                None => match read {
                    Some(read) => Sighting::Stored(read),
                    None => {
                        absence::rule_out_others(pass.began, &ledger.record, standing, here)?;
                        absence::confirm(pass, ledger).await?;
                        return Ok(Err(Absence::Vanished));
                    }
                },
            }
        }
        None => match adopt::adopt(pass, record, inputs, standing).await? {
            Adoption::Found(object) => Sighting::Adopted(object),
            Adoption::Assumed(object) => Sighting::Assumed(object),
            Adoption::Missing(absence) => return Ok(Err(absence)),
            Adoption::Nothing => {
                match recover::lost_object(pass, ledger, inputs, standing, false).await? {
                    Some(recovered) => Sighting::Recovered(recovered, None),
                    // Only a deleted resource comes this far without the object that it once had.
                    None if naming::once_existed(kind, &resource, &ledger.record)
                        && resource.is_deleted() =>
                    {
                        absence::confirm(pass, ledger).await?;
                        return Ok(Err(Absence::Vanished));
                    }
                    None => {
                        // Some creates overwrite, so a stranger's object has to be gone for certain too.
                        if naming::shows_foreign(&resource) && !resource.is_deleted() {
                            absence::confirm(pass, ledger).await?;
                        }
                        return Ok(Err(Absence::NeverMade));
                    }
                }
            }
        },
    }))
}

/// How an object was found.
enum Sighting {
    Stored(Instance),
    Adopted(Instance),
    /// It was adopted, and exists only in the plugin's state.
    Assumed(Instance),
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
    // What a create left only in the plugin's state is nobody else's.
    let is_own_state = matches!(found, Sighting::Assumed(_))
        && resource.annotation(annotation::CREATE_SUCCEEDED).is_some();
    let mut ends_create = standing.is_unfinished() || matches!(found, Sighting::Recovered(..));
    let object = match found {
        Sighting::Stored(object) => {
            let stored = ledger.take_in(kind, &object)?;
            ledger.record.object.refresh(stored);
            ledger.ignore_emptied_nulls();
            if ledger.is_unproven {
                ledger.record.provenance = Provenance::Stranger;
            }
            object
        }
        Sighting::Adopted(object) | Sighting::Assumed(object) => {
            let name = resource.external_name().map_or_else(|| name_of(&object), str::to_owned);
            let finder = Finder { record: &ledger.record, inputs };
            let provenance = match is_own_state {
                true => Provenance::Created,
                false => provenance::judge(pass.subject, &resource, &finder, &object),
            };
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
    if ends_create && !ledger.record.provenance.is_foreign() {
        let started = resource.time(annotation::CREATE_PENDING).unwrap_or(pass.began);
        let has_failed = !standing.is_unfinished() || ledger.record.aftermath.error.is_some();
        let completion = if has_failed { Completion::Partial } else { Completion::Whole };
        ledger.record.complete_create(started, whole_seconds(pass.began), completion);
        ledger.record.begin_probation();
    } else if is_adopted
        && ledger.record.provenance.may_delete()
        && condition(resource.status(), "Ready")["reason"] == "Creating"
    {
        // The status outlives a lost record, and says that the object was never usable.
        ledger.record.begin_probation();
    }
    if let Some(token) = standing.token().filter(|_| ends_create || is_adopted) {
        twins::watch(kind, &mut ledger.record, token, &object, pass.began);
    }
    Ok(object)
}
