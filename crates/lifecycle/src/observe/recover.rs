//! Finding the object of a create whose result was lost, by its name or the token in its tags.

use jetbridge_value::{Instance, Path};

use super::lookup::{Finder, Lookup};
use crate::{
    desired::Inputs,
    halt::{Failure, Halt, Problem, Step, fail},
    naming,
    outcome::Proof,
    pass::Pass,
    record::{Record, Replacement, Standing},
    tags::TOKEN,
    world::{Fault, World},
};

pub struct Recovered {
    pub object: Instance,
    pub proof: Proof,
}

/// `is_present` says whether the object in the record has just been read.
pub async fn lost_object(
    pass: &mut Pass<'_, impl World>,
    record: &mut Record,
    inputs: &Inputs,
    standing: &Standing,
    is_present: bool,
) -> Result<Option<Recovered>, Halt> {
    let by_token = |object| Recovered { object, proof: Proof::Token };
    if is_present {
        // After a failed try to create first, the old object is back in its place and may have a successor.
        let is_creating_first = matches!(record.replacement, Replacement::CreateFirst { .. });
        if standing.is_unfinished() || is_creating_first || standing.token().is_none() {
            return Ok(None);
        }
        let found = search(pass, &Finder { record, inputs }, standing, None).await?;
        if found.is_none() && !record.create.is_recent(pass.began) {
            record.create.end_doubt();
        }
        return Ok(found.map(by_token));
    }
    // With no other object in its place, the record's region is that of the create.
    let finder = Finder { record, inputs };
    if let Some(found) = search(pass, &finder, standing, record.location.region.as_deref()).await? {
        return Ok(Some(by_token(found)));
    }
    // Without a stored object, the adoption has tried the name already.
    if record.object.stored().is_some()
        && finder.may_have_made_it(pass.kind(), pass.resource())
        && let Lookup::Found(object) | Lookup::Assumed(object) = finder.as_desired(pass).await?
    {
        return Ok(Some(Recovered { object, proof: Proof::Name }));
    }
    Ok(None)
}

/// Lists in `region`, or else in the spec's.
async fn search(
    pass: &mut Pass<'_, impl World>,
    finder: &Finder<'_>,
    standing: &Standing,
    region: Option<&str>,
) -> Result<Option<Instance>, Halt> {
    let (kind, inputs) = (pass.kind(), finder.inputs);
    let (Some(token), Some(tags)) = (standing.token(), &kind.rules.lifecycle.tags) else {
        return Ok(None);
    };
    let mut beside = inputs.desired.initial.clone();
    if let Some((rule, region)) = kind.rules.lifecycle.region.as_ref().zip(region) {
        beside.insert(&rule.argument, region.into());
    }
    let Some(Ok(arguments)) = kind.list_arguments(&beside) else { return Ok(None) };
    let (path, token) = (Path::of(tags).join(TOKEN), token.into());
    let listed = match pass.world.search(&arguments, &path, &token).await {
        Err(Fault::Refused(errors)) if standing.is_unfinished() => {
            return Err(unfinished(standing, Some(Problem::Quoted(errors))));
        }
        // Credentials that may not list must still be able to repeat a failed create.
        Err(Fault::Refused(_)) => return Ok(None),
        listed => listed?,
    };
    match &listed[..] {
        [] => Ok(None),
        [only] => finder.as_listed(pass, only).await,
        several => {
            let name = |one| naming::name_of(kind, pass.resource(), &inputs.facts, one);
            fail(format!(
                "the cloud made several objects for one create: {}. Delete all but one of them there",
                several.iter().map(name).collect::<Vec<_>>().join(", ")
            ))
        }
    }
}

/// Stops the resource. `listing` is what went wrong with the search.
pub fn unfinished(standing: &Standing, listing: Option<Problem>) -> Halt {
    let token = standing.token().map(str::to_owned);
    let problem = Problem::Unfinished { token, listing: listing.map(Box::new) };
    Halt::Failed(Failure { step: Some(Step::Initialize), problem })
}
