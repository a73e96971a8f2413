//! Finding the other resources that stand for an object, and what each has to show for it.

use jetbridge_model::Kind;
use jetbridge_value::{Instance, Value};

use super::kin::Parents;
use crate::{
    address::{self, Identity, UNSEEN},
    halt::Halt,
    naming,
    pass::Pass,
    policy::Policies,
    record::{Create, Location, Provenance, Record, Standing},
    resource::{Resource, annotation},
    status::{OWNED, condition},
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
    pub object: Sought<'a>,
    pub rank: Rank,
    /// Nothing but its name leads the resource to the object.
    pub is_strangers: bool,
}

#[derive(Clone, Copy)]
pub enum Sought<'a> {
    Read(&'a Instance),
    /// The record has it so, and no plugin is at hand.
    Stored(&'a Value),
    /// It is absent, and this would create it.
    Wanted(&'a Value),
}

impl Claim<'_> {
    pub fn is_present(&self) -> bool {
        !matches!(self.object, Sought::Wanted(_))
    }

    fn state(&self) -> &Value {
        match self.object {
            Sought::Read(Instance { state, .. })
            | Sought::Stored(state)
            | Sought::Wanted(state) => state,
        }
    }
}

pub struct Rival {
    pub resource: Resource,
    pub record: Option<Record>,
    pub rank: Rank,
}

/// Leaves out those that only observe.
pub async fn find(pass: &mut Pass<'_, impl World>, claim: &Claim<'_>) -> Result<Vec<Rival>, Halt> {
    let (kind, own) = (pass.kind(), pass.resource().clone());
    let is_unique = is_made_anew(kind, claim.state());
    let is_maker = claim.rank == Rank::Made && is_unique;
    if is_maker && !own.is_deleted() {
        return Ok(Vec::new());
    }
    let at_stake = claim.rank < Rank::Managed || own.is_deleted() || naming::shows_foreign(&own);
    let currency =
        if at_stake && claim.is_present() { Currency::Checked } else { Currency::Cached };
    let probe = if let Sought::Read(object) = claim.object { Some(object) } else { None };
    let (mut rivals, mut parents) = (Vec::new(), Parents::of(kind, claim.state(), probe));
    for resource in pass.world.namesakes(traces(kind, &own, claim, is_unique), currency).await? {
        let policies = Policies::of(&resource, pass.subject.options.management_policies);
        let reason = condition(resource.status(), OWNED)["reason"].as_str();
        let reason = reason.unwrap_or(Provenance::Inherited.reason());
        let has_its_own = is_maker && resource.shows_object() && has_made(reason, &resource);
        if has_its_own
            || matches!(policies, Ok(Some(may)) if !may.manages())
            || parents.differ(pass, &resource).await?
        {
            continue;
        }
        let envelope = pass.world.load_other(&resource).await?;
        let record = envelope.and_then(|bytes| Record::from_bytes(&bytes).ok());
        if let Some(rank) = rank(kind, claim, &own, &resource, record.as_ref()) {
            rivals.push(Rival { resource, record, rank });
        }
    }
    Ok(rivals)
}

/// Whether each create makes an object of its own, whatever ID that gets. A setting that takes its
/// parent's ID is overwritten instead.
fn is_made_anew(kind: &Kind, state: &Value) -> bool {
    let mut required = kind.block().fields.iter().filter(|(_, field)| field.required);
    let has_parents_id = required.any(|(name, _)| state.get(name) == state.get("id"));
    naming::cloud_assigns_name(kind) && !(kind.rules.lifecycle.setting && has_parents_id)
}

/// `None` if its record holds another object.
fn rank(
    kind: &Kind,
    claim: &Claim<'_>,
    own: &Resource,
    other: &Resource,
    record: Option<&Record>,
) -> Option<Rank> {
    let id = claim.identity.id();
    let is_creating = |record: &Record| {
        id.is_some_and(|id| record.attempted == Some(naming::destination(id, claim.location)))
            && Standing::of(record, other).may_have_made_object()
    };
    // Without the annotation, only its ProviderConfig says which account its status is of.
    let is_shown = address::annotated_object(other).is_some()
        || other.status()["atProvider"]["id"].as_str() == id
            && other.config_ref() == own.config_ref();
    match record {
        Some(record) if holds(kind, record, claim) => Some(Rank::of(record, other)),
        Some(record) if is_creating(record) => Some(Rank::Creating),
        Some(record) if record.object.stored().is_some() => None,
        _ if is_shown => Some(Rank::by_status(other)),
        _ => Some(Rank::None),
    }
}

fn traces(kind: &Kind, own: &Resource, claim: &Claim<'_>, is_unique: bool) -> Vec<String> {
    let name = naming::external_name(kind, own);
    // Where the ID follows from the spec, nothing on a new resource gives its object away.
    let is_nameless = kind.rules.external_name.argument.is_none() && !is_unique;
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
