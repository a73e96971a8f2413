//! Finding the object of a create whose result was lost, by its name or the token in its tags.

use jetbridge_value::Instance;

use super::{
    lookup::{Finder, Lookup},
    search::{Searched, search},
    unfinished,
};
use crate::{
    desired::Inputs,
    halt::Halt,
    ledger::Ledger,
    naming,
    outcome::Proof,
    pass::Pass,
    record::{Replacement, Standing, TwinWatch},
    world::World,
};

pub struct Recovered {
    pub object: Instance,
    pub proof: Proof,
}

/// `is_present` says whether the object in the record has just been read. If it has not, and the
/// create is unfinished, this either finds an object or halts.
pub async fn lost_object(
    pass: &mut Pass<'_, impl World>,
    ledger: &mut Ledger,
    inputs: &Inputs,
    standing: &Standing,
    is_present: bool,
) -> Result<Option<Recovered>, Halt> {
    // Any other object with the token is reported as a twin.
    let by_token = |found: Vec<Instance>| {
        found.into_iter().next().map(|object| Recovered { object, proof: Proof::Token })
    };
    let record = &mut ledger.record;
    if is_present {
        // After a failed try to create first, the old object is back in its place and may have a successor.
        let is_creating_first = matches!(record.replacement, Replacement::CreateFirst { .. });
        let token = standing.token().filter(|_| !standing.is_unfinished() && !is_creating_first);
        let Some(token) = token.map(str::to_owned) else { return Ok(None) };
        let searched = search(pass, &Finder { record, inputs }, Some(&token), None).await?;
        if let Searched::Found(found) = searched {
            return Ok(by_token(found));
        }
        if !record.create.is_recent(pass.began) {
            record.create.end_doubt();
            let region = naming::region(pass.kind(), &inputs.desired.initial);
            record.aftermath.watch(TwinWatch { token, region, own: None, since: pass.began });
        }
        return Ok(None);
    }
    // With no other object in its place, the record's region is that of the create.
    let finder = Finder { record, inputs };
    let searched =
        search(pass, &finder, standing.token(), record.location.region.as_deref()).await?;
    if let Searched::Found(found) = searched {
        return Ok(by_token(found));
    }
    // Without a stored object, the adoption has tried the name already.
    if record.object.stored().is_some()
        && finder.may_have_made_it(pass.kind(), pass.resource())
        && let Lookup::Found(object) | Lookup::Assumed(object) = finder.as_desired(pass).await?
    {
        return Ok(Some(Recovered { object, proof: Proof::Name }));
    }
    // Credentials that may not list must still be able to repeat a create that plainly failed.
    if standing.is_unfinished() || matches!(searched, Searched::Unidentified(_)) {
        return Err(unfinished::halt(pass, ledger, inputs, standing, searched).await?);
    }
    Ok(None)
}
