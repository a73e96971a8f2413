//! One object has one manager. Other resources that stand for it only observe, or take it over
//! when the manager is deleted.
//!
//! A resource's record is its claim. Each resource writes only its own: an heir copies the record
//! of a deleted manager, which waits for that and then lets go.

use jetbridge_model::Kind;

use crate::{
    address::{self, Identity, UNSEEN},
    halt::Halt,
    naming,
    outcome::Manager,
    pass::Pass,
    policy::Policies,
    record::{Create, Location, Provenance, Record, Standing},
    resource::{Resource, annotation},
    status::{OWNED, condition},
    tenancy,
    world::{Currency, World},
};

/// How strong a claim is. Of two equal ones, the older resource's wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    None,
    /// Its record holds the object, and no pass has managed that yet.
    Pending,
    /// It has lost its record, and its status says that the object is its own.
    Shown,
    /// Its create of this very object may be under way, or has an unknown result.
    Creating,
    Managed,
    Made,
}

impl Rank {
    pub fn of(record: &Record, resource: &Resource) -> Self {
        match record.provenance {
            _ if record.object.stored().is_none() => Self::None,
            _ if matches!(record.create, Create::Made { .. }) => Self::Made,
            how if has_made(how.reason(), resource) => Self::Made,
            how if how.may_delete() || matches!(how, Provenance::Received(_)) => Self::Managed,
            _ => Self::Pending,
        }
    }

    pub fn by_status(resource: &Resource) -> Self {
        let owned = &condition(resource.status(), OWNED)["status"];
        let is_owned = *owned == "True" || owned.is_null() && resource.is_held();
        if is_owned && resource.shows_object() { Self::Shown } else { Self::None }
    }
}

fn has_made(reason: &str, resource: &Resource) -> bool {
    reason == Provenance::Created.reason()
        || reason == Provenance::Inherited.reason()
            && resource.annotation(annotation::CREATE_SUCCEEDED).is_some()
}

/// What a resource has to show for an object.
pub struct Claim<'a> {
    pub identity: Identity,
    pub location: &'a Location,
    pub rank: Rank,
    /// The object exists, so it is not about to be created.
    pub is_present: bool,
}

pub enum Title {
    /// No other resource has a say.
    Clear,
    Taken(Manager),
    /// A deleted manager leaves the object to this resource, with its record if it may see that.
    Inherited(Option<Box<Record>>),
    /// This resource is deleted, and the one described is yet to take over.
    Bequeathed(String),
}

struct Rival {
    resource: Resource,
    record: Option<Record>,
    rank: Rank,
}

pub async fn weigh(pass: &mut Pass<'_, impl World>, claim: &Claim<'_>) -> Result<Title, Halt> {
    let own = pass.resource().clone();
    let rivals = find(pass, claim).await?;
    let leaves_to = |manager: &Resource, heir: &Resource| {
        manager.is_deleted() && !heir.is_deleted() && tenancy::may_inherit(manager, heir)
    };
    let is_bequest = |rival: &Rival| {
        claim.is_present && rival.rank >= Rank::Managed && leaves_to(&rival.resource, &own)
    };
    let bequest = rivals.iter().find(|rival| is_bequest(rival) && claim.rank < Rank::Managed);
    let rank = if bequest.is_some() { Rank::Managed } else { claim.rank };
    let prevails = |rival: &&Rival| {
        let (other, is_certain) = (&rival.resource, is_certain(claim, &rival.resource, &own));
        if rival.rank == Rank::None || is_bequest(rival) {
            false
        } else if own.is_deleted() && !other.is_deleted() && rival.rank >= Rank::Managed {
            is_certain || leaves_to(&own, other)
        } else {
            let is_adoption = claim.is_present && rank <= Rank::Pending;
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
        let may_know = tenancy::may_know_secrets(resource, &own);
        return Ok(Title::Inherited(record.clone().filter(|_| may_know).map(Box::new)));
    }
    let heir = rivals.iter().map(|rival| &rival.resource).find(|other| {
        claim.is_present && rank >= Rank::Managed && leaves_to(&own, other) && may_want(other, &own)
    });
    Ok(heir.map_or(Title::Clear, |heir| Title::Bequeathed(tenancy::describe(heir, &own))))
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
    address::annotated_object(other).is_some()
        || naming::shows_foreign(other)
        || !has_looked && was_there
}

/// The other resources that may manage the object, each with its claim.
async fn find(pass: &mut Pass<'_, impl World>, claim: &Claim<'_>) -> Result<Vec<Rival>, Halt> {
    let (kind, own) = (pass.kind(), pass.resource().clone());
    // Where the cloud chooses IDs, each create makes an object of its own, whatever its ID.
    let is_maker = claim.rank == Rank::Made && naming::cloud_assigns_name(kind);
    if is_maker && !own.is_deleted() {
        return Ok(Vec::new());
    }
    let at_stake = claim.rank < Rank::Managed || own.is_deleted() || naming::shows_foreign(&own);
    let currency = if at_stake && claim.is_present { Currency::Checked } else { Currency::Cached };
    let mut rivals = Vec::new();
    for resource in pass.world.namesakes(traces(kind, &own, claim), currency).await? {
        let policies = Policies::of(&resource, pass.subject.options.management_policies);
        let reason = condition(resource.status(), OWNED)["reason"].as_str();
        let reason = reason.unwrap_or(Provenance::Inherited.reason());
        let has_its_own = is_maker && resource.shows_object() && has_made(reason, &resource);
        if has_its_own || matches!(policies, Ok(Some(may)) if !may.manages()) {
            continue;
        }
        let envelope = pass.world.load_other(&resource).await?;
        let record = envelope.and_then(|bytes| Record::from_bytes(&bytes).ok());
        let is_creating = record.as_ref().is_some_and(|record| {
            let there = claim.identity.id().map(|id| naming::destination(id, claim.location));
            there.is_some()
                && record.attempted == there
                && Standing::of(record, &resource).may_have_made_object()
        });
        let record = record.filter(|record| record.object.stored().is_some());
        let shown_id = resource.status()["atProvider"]["id"].as_str();
        let rank = match &record {
            Some(record) if holds(kind, record, claim) => Rank::of(record, &resource),
            _ if is_creating => Rank::Creating,
            Some(_) => continue,
            None if address::annotated_object(&resource).is_some() => Rank::by_status(&resource),
            // Without the annotation, only its ProviderConfig says which account its status is of.
            None if shown_id == claim.identity.id()
                && resource.config_ref() == own.config_ref() =>
            {
                Rank::by_status(&resource)
            }
            None => Rank::None,
        };
        rivals.push(Rival { resource, record, rank });
    }
    Ok(rivals)
}

fn traces(kind: &Kind, own: &Resource, claim: &Claim<'_>) -> Vec<String> {
    let name = naming::external_name(kind, own);
    // Where the ID follows from the spec, nothing on a new resource gives its object away.
    let is_nameless =
        kind.rules.external_name.argument.is_none() && !naming::cloud_assigns_name(kind);
    let unseen = (is_nameless && own.is_deleted()).then_some(UNSEEN);
    let others = [claim.identity.id(), name.as_deref(), unseen].into_iter().flatten();
    [claim.identity.digest(claim.location)].into_iter().chain(others.map(Into::into)).collect()
}

fn holds(kind: &Kind, record: &Record, Claim { identity, location: here, .. }: &Claim<'_>) -> bool {
    let there = &record.location;
    let is_same_site = match (&there.account, &here.account, &there.settings) {
        (Some(one), Some(other), _) => one == other,
        (.., Some(_)) => there.settings == here.settings,
        (.., None) => there.provider_config == here.provider_config,
    };
    is_same_site && Identity::of_record(kind, record).as_ref() == Some(identity)
}
