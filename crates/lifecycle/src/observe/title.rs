//! Acting on what the rivals for an object allow.

use jetbridge_value::{Instance, Value, json};

use super::{
    claims::{Title, weigh},
    lookup::{Finder, Id},
    rivals::{Claim, Rank, Sought},
};
use crate::{
    address::{self, Identity},
    desired::Inputs,
    halt::{Halt, Problem},
    ledger::Ledger,
    naming,
    outcome::Notice,
    pass::Pass,
    record::{Location, Object, Provenance, Record, Trial},
    resource::annotation,
    world::World,
};

/// What a resource has to show for an object that its record does not hold yet.
pub fn rank_of_newcomer(pass: &Pass<'_, impl World>, finder: &Finder<'_>) -> Rank {
    match finder.record.attempted.is_some() && finder.may_have_made_it(pass.kind(), pass.resource())
    {
        true => Rank::Creating,
        false => Rank::by_status(pass.resource()),
    }
}

/// Enters into the ledger who manages the object that it holds. An heir gets a fuller `object`.
pub async fn settle(
    pass: &mut Pass<'_, impl World>,
    ledger: &mut Ledger,
    rank: Rank,
    object: &mut Instance,
) -> Result<(), Halt> {
    let (kind, location) = (pass.kind(), &ledger.record.location);
    let Some(identity) = Identity::of_state(kind, &object.state) else { return Ok(()) };
    let is_strangers = ledger.record.provenance == Provenance::Stranger;
    let claim = Claim { identity, location, object: Sought::Read(object), rank, is_strangers };
    match weigh(pass, &claim).await? {
        Title::Clear => {}
        Title::Taken(manager) => {
            ledger.record.provenance = Provenance::Taken;
            ledger.manager = Some(manager);
        }
        Title::Bequeathed(heir) => ledger.heir = Some(heir),
        Title::Inherited(record) => {
            if let Some(stored) = record.as_ref().and_then(|record| record.object.stored()) {
                let inherited = pass.restore(stored).await?;
                *object = pass.read(&inherited).await?.ok_or(Halt::Conflict)?;
            }
            ledger.record.object = Object::Adopted(ledger.take_in(kind, object)?);
            if let Some(record) = record {
                let own = &mut ledger.record;
                (own.write_only, own.unsent) = (record.write_only, record.unsent);
                own.lineage.predecessors = record.lineage.predecessors;
            }
            ledger.record.provenance = Provenance::Received(Trial::Pending);
            pass.notices.push(Notice::Received);
        }
    }
    Ok(())
}

/// The resource that is yet to take over from this deleted one, which orphans its object.
pub async fn heir_of_stored(
    pass: &mut Pass<'_, impl World>,
    record: &Record,
) -> Result<Option<String>, Halt> {
    let (kind, rank) = (pass.kind(), Rank::of(record, pass.resource()));
    let state = record
        .object
        .stored()
        .and_then(|stored| json::decode(&stored.state, &kind.state_type).ok());
    let identity = state.as_ref().and_then(|state| Identity::of_state(kind, state));
    let Some((state, identity)) = state.zip(identity) else { return Ok(None) };
    let (location, object) = (&record.location, Sought::Stored(&state));
    Ok(
        match weigh(pass, &Claim { identity, location, object, rank, is_strangers: false }).await? {
            Title::Bequeathed(heir) => Some(heir),
            Title::Clear | Title::Taken(_) | Title::Inherited(_) => None,
        },
    )
}

/// Notes who manages the object that a create would make. Only that resource may make it again.
pub async fn settle_absent(
    pass: &mut Pass<'_, impl World>,
    ledger: &mut Ledger,
    inputs: &Inputs,
    location: &Location,
) -> Result<(), Halt> {
    let (kind, resource) = (pass.kind(), pass.resource().clone());
    let mut seed = inputs.desired.initial.clone().without_unknowns();
    let finder = Finder { record: &ledger.record, inputs };
    let id = finder.id(kind, &resource, &seed, &Value::Null);
    if let (Ok(Id::Known(id)), false) = (id, naming::cloud_assigns_name(kind)) {
        if kind.block().fields.contains_key("id") {
            seed.insert("id", id.into());
        }
        let rank = Rank::of(&ledger.record, &resource).max(rank_of_newcomer(pass, &finder));
        if let Some(identity) = Identity::of_state(kind, &seed) {
            let claim = Claim {
                identity,
                location,
                object: Sought::Wanted(&seed),
                rank,
                is_strangers: false,
            };
            if let Title::Taken(manager) = weigh(pass, &claim).await? {
                ledger.manager = Some(manager);
            }
            ledger.destination = Some(claim.identity.digest(location));
        }
    }
    // A deleted manager waits for every resource whose annotation names its object.
    if !ledger.record.holds_object() && !naming::once_existed(kind, &resource, &ledger.record) {
        // A create writes the annotation along with its intent, which saves a request.
        let is_due = ledger.manager.is_some() || address::annotated_object(&resource).is_some();
        pass.set_address(ledger.destination.clone().filter(|_| is_due)).await?;
    }
    Ok(())
}

/// Fails if an adopted object lacks secret values that it had, which a restore may yet bring back.
pub fn require_secrets(pass: &Pass<'_, impl World>, ledger: &Ledger) -> Result<(), Halt> {
    let (resource, record) = (pass.resource(), &ledger.record);
    let Some(stored) = record.object.stored() else { return Ok(()) };
    let held = address::secret_outputs(pass.kind(), stored);
    let had = resource.annotation(annotation::SECRET_OUTPUTS).into_iter();
    let missing = had.flat_map(|names| names.split(',')).filter(|name| {
        pass.kind().block().fields.contains_key(*name) && !held.iter().any(|one| one == name)
    });
    let missing: Vec<String> = missing.map(Into::into).collect();
    if missing.is_empty() || resource.is_deleted() || record.provenance.is_foreign() {
        return Ok(());
    }
    Err(Problem::SecretsMissing { missing, place: pass.world.place() }.into())
}
