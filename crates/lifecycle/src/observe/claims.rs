//! One object has one manager. Other resources that stand for it only observe, or take it over
//! when the manager is deleted.
//!
//! A resource's record is its claim. Each resource writes only its own: an heir copies the record
//! of a deleted manager, which waits for that and then lets go.

use super::rivals::{Claim, Rank, Rival, find};
use crate::{
    address,
    halt::Halt,
    naming,
    outcome::Manager,
    pass::Pass,
    record::{Provenance, Record},
    resource::Resource,
    status::condition,
    tenancy,
    world::World,
};

pub enum Title {
    /// No other resource has a say.
    Clear,
    Taken(Manager),
    /// A deleted manager leaves the object to this resource, with its record if that may be used.
    Inherited(Option<Box<Record>>),
    /// This resource is deleted, and the one described is yet to take over.
    Bequeathed(String),
}

pub async fn weigh(pass: &mut Pass<'_, impl World>, claim: &Claim<'_>) -> Result<Title, Halt> {
    let (own, is_present) = (pass.resource().clone(), claim.is_present());
    let rivals = find(pass, claim).await?;
    let leaves_to = |manager: &Resource, heir: &Resource| {
        manager.is_deleted() && !heir.is_deleted() && tenancy::may_inherit(manager, heir)
    };
    let is_bequest = |Rival { resource, rank, .. }: &Rival| {
        let counts = !claim.is_strangers || tenancy::is_believed(resource, &own);
        is_present && counts && *rank >= Rank::Managed && leaves_to(resource, &own)
    };
    let bequest = rivals.iter().find(|rival| is_bequest(rival) && claim.rank < Rank::Managed);
    let rank = if bequest.is_some() { Rank::Managed } else { claim.rank };
    let prevails = |rival: &&Rival| {
        let (other, is_certain) = (&rival.resource, is_certain(claim, &rival.resource, &own));
        if rival.rank == Rank::None || is_bequest(rival) {
            false
        } else if own.is_deleted() && !other.is_deleted() && rival.rank >= Rank::Managed {
            let how = rival.record.as_ref().map(|record| record.provenance);
            is_certain || leaves_to(&own, other) && matches!(how, Some(Provenance::Received(_)))
        } else {
            let is_adoption = is_present && rank <= Rank::Pending;
            let is_ahead = rival.rank > rank
                || rival.rank == rank && (bequest.is_some() || age(other) < age(&own));
            is_ahead && (is_certain || is_adoption)
        }
    };
    if let Some(Rival { resource, .. }) = rivals.iter().find(prevails) {
        let (name, hands_over) =
            (tenancy::describe(resource, &own), tenancy::may_inherit(resource, &own));
        return Ok(Title::Taken(Manager { name, hands_over }));
    }
    if let Some(Rival { resource, record, .. }) = bequest {
        let may_use =
            tenancy::may_know_secrets(resource, &own) && tenancy::is_believed(resource, &own);
        return Ok(Title::Inherited(record.clone().filter(|_| may_use).map(Box::new)));
    }
    let mut heirs = rivals.iter().filter(|rival| rival.rank < Rank::Managed);
    let heir = heirs.find(|Rival { resource, .. }| {
        is_present && rank >= Rank::Managed && leaves_to(&own, resource) && may_want(resource, &own)
    });
    Ok(heir.map_or(Title::Clear, |heir| Title::Bequeathed(tenancy::describe(&heir.resource, &own))))
}

/// A claim that may be to a namesake elsewhere only keeps others from adopting the object.
fn is_certain(claim: &Claim<'_>, rival: &Resource, own: &Resource) -> bool {
    let is_one_account = claim.location.account.is_some() || rival.config_ref() == own.config_ref();
    is_one_account && tenancy::is_believed(rival, own)
}

fn age(resource: &Resource) -> (Option<&str>, &str) {
    (resource.metadata()["creationTimestamp"].as_str(), resource.uid())
}

/// Whether a namesake stands for the object, or has yet to find out.
fn may_want(other: &Resource, manager: &Resource) -> bool {
    let ready = condition(other.status(), "Ready");
    let has_looked = ready["status"] == "True" || ready["reason"] == "Creating";
    // Those that come after the delete must not be able to put it off for ever.
    let was_there = age(other).0 <= manager.metadata()["deletionTimestamp"].as_str();
    was_there
        && (address::annotated_object(other).is_some()
            || naming::shows_foreign(other)
            || !has_looked)
}
