//! Taking up an object for which there is no stored state.

use jetbridge_model::{
    ACCOUNT, Facts, Kind,
    manifest::{Reader, Source},
};
use jetbridge_value::{Instance, Value};

use super::{
    fill::{fill, reread},
    guard,
    lookup::{Finder, Id, Lookup},
    place,
};
use crate::{
    desired::Inputs,
    halt::{Halt, Halting, Problem},
    naming,
    outcome::Absence,
    pass::Pass,
    record::{Record, Standing},
    resource::Resource,
    world::World,
};

pub enum Adoption {
    Found(Instance),
    /// The plugin keeps it nowhere but in its state, so no other resource can stand for it.
    Assumed(Instance),
    /// No ID leads to an object, so far. A create may have made one all the same.
    Nothing,
    /// The resource may not create, and leads to no object.
    Missing(Absence),
}

pub async fn adopt(
    pass: &mut Pass<'_, impl World>,
    record: &Record,
    inputs: &Inputs,
    standing: &Standing,
) -> Result<Adoption, Halt> {
    let (kind, resource) = (pass.kind(), pass.resource().clone());
    let names_deposed = record.replacement.deposed().is_some()
        && resource.external_name() == record.external_name.as_deref();
    if names_deposed || id_is_unknown(kind, &inputs.desired.initial) {
        return Ok(Adoption::Nothing);
    }
    let shown = shown_state(kind, &resource, &inputs.facts);
    let mut seed = inputs.desired.initial.clone().without_unknowns();
    fill(kind, &mut seed, &shown, &|_| true);
    let (finder, once_existed) =
        (Finder { record, inputs }, naming::once_existed(kind, &resource, record));
    let id = match finder.id(kind, &resource, &seed, &shown)? {
        Id::Known(id) => id,
        Id::Unnamed => return Ok(Adoption::Missing(Absence::Unnamed)),
        Id::ToCome if once_existed && !standing.is_unfinished() => {
            return Err(Problem::Unrecoverable { id: None }.into());
        }
        Id::ToCome => return Ok(Adoption::Nothing),
    };

    let lookup = finder.by_id(pass, &id, seed).await.tolerated()?;
    let lookup = lookup.map_err(|cause| Problem::Lookup { id: id.clone(), cause: cause.into() })?;
    let is_deleted = resource.is_deleted();
    let is_guess = kind.rules.external_name.unverified && shown.get("id").is_null();
    let unrecoverable = Problem::Unrecoverable { id: Some(id.clone()) };
    let is_assumed = !matches!(lookup, Lookup::Found(_));
    let mut found = match lookup {
        Lookup::Found(found) | Lookup::Assumed(found) => found,
        // A delete needs no more than the ID.
        Lookup::Inconclusive(seeded) if is_deleted && once_existed => seeded,
        // Absence under a guessed ID is no reason to let go.
        _ if is_deleted && once_existed && is_guess => return Err(unrecoverable.into()),
        _ if is_deleted || standing.is_unfinished() => return Ok(Adoption::Nothing),
        _ if !inputs.policies.create => return Ok(Adoption::Missing(Absence::NotFound(id))),
        _ if once_existed => return Err(unrecoverable.into()),
        _ => return Ok(Adoption::Nothing),
    };

    let account = inputs.facts.get(ACCOUNT).map(String::as_str);
    guard::match_status(kind, &shown, &found.state, account)?;
    // A resource that has lost its state may have been waiting to replace the object that it shows.
    let spec = inputs.desired.initial.clone().without_unknowns();
    if let Some(argument) = place::elsewhere(pass, &found, &spec).await?
        && shown.at(&argument) != found.state.at(&argument)
    {
        if is_deleted && !once_existed {
            return Ok(Adoption::Nothing);
        }
        let value = found.state.at(&argument).to_text().unwrap_or_default();
        return Err(Problem::Elsewhere { argument, value }.into());
    }

    // What a read cannot return may still stand in the status and the connection Secret.
    let as_read = found.state.clone();
    let deletion_arguments = &kind.rules.lifecycle.deletion_arguments;
    fill(kind, &mut found.state, &shown, &|name| !deletion_arguments.contains(name));
    finder.fill_from_connection_secret(pass, &mut found.state).await?;
    let found = reread(pass, found, &as_read).await?;
    Ok(if is_assumed { Adoption::Assumed(found) } else { Adoption::Found(found) })
}

/// Reads `status.atProvider`, unless that shows someone else's object or the external name has moved on.
fn shown_state(kind: &Kind, resource: &Resource, facts: &Facts) -> Value {
    let shown = Reader(Source::Status).object(&kind.layout, &resource.status()["atProvider"], "");
    let shown = shown.unwrap_or_default();
    let is_stale = resource.external_name().is_some_and(|name| {
        let derived = kind.external_name_of(&shown, facts);
        derived.is_some_and(|derived| derived != name) && shown.get("id").as_str() != Some(name)
    });
    if naming::shows_foreign(resource) || is_stale && !kind.rules.external_name.unverified {
        Value::Null
    } else {
        shown
    }
}

/// In a preview, the ID may hang on an object that is yet to be created.
fn id_is_unknown(kind: &Kind, config: &Value) -> bool {
    let rule = &kind.rules.external_name;
    let mut unknown = kind.block().fields.keys().filter(|name| !config.get(name).is_wholly_known());
    unknown.any(|name| rule.id.iter().chain(&rule.argument_value).any(|id| id.uses(name)))
}
