//! Plans for a resource whose policies forbid the change. They are only reported.

use jetbridge_value::{Change, Diagnostic, Instance};

use super::{creation::Creation, material::material};
use crate::{
    desired::{Desired, Inputs, with_required},
    halt::{Halt, Problem},
    immaterial::field_at,
    origin::Supplement,
    pass::Pass,
    plan::{Action, Plan},
    record::Record,
    world::{Fault, Plugin, World},
};

/// There is a plan only if the spec is whole.
pub async fn create(
    pass: &mut Pass<'_, impl World>,
    record: &Record,
    inputs: &Inputs,
) -> Result<Option<Plan>, Halt> {
    let desired = &inputs.desired;
    if !desired.is_whole(pass.kind()) {
        return Ok(None);
    }
    let creation = Creation::plan(pass, record, inputs).await?;
    creation.show(pass, record, desired).await.map(Some)
}

/// There is a plan if the object differs in a field that the spec sets.
pub async fn update(
    pass: &mut Pass<'_, impl World>,
    record: &Record,
    inputs: &Inputs,
    object: &Instance,
) -> Result<(Option<Plan>, Supplement), Halt> {
    validate_given(pass, &inputs.desired, object).await?;
    let mut difference = material(pass, record, inputs, object).await?;
    let block = pass.kind().block();
    let is_set = |change: &Change| {
        field_at(block, &change.path)
            .is_some_and(|(at, _)| !inputs.desired.enforced.at(&at).is_null())
    };
    let is_unreadable = |change: &Change| {
        record.object.needs_fill()
            && change.before.is_null()
            && change.path.0.len() == 1
            && change.after.to_text().is_some()
    };
    difference.changes.retain(|change| is_set(change) && !is_unreadable(change));
    if difference.changes.is_empty() {
        return Ok((None, difference.supplement));
    }
    let action = if difference.forced.is_empty() { Action::Update } else { Action::Replace };
    let plan = pass.show(record, action, &difference.changes, &difference.forced).await?;
    Ok((Some(plan), difference.supplement))
}

/// Fails only for what the spec says, since it is free to leave things out.
async fn validate_given(
    pass: &mut Pass<'_, impl Plugin>,
    desired: &Desired,
    object: &Instance,
) -> Result<(), Halt> {
    let kind = pass.kind();
    if !desired.is_whole(kind) {
        return Ok(());
    }
    let config = with_required(kind, desired.given(kind, &object.state), &object.state);
    let mut errors = match pass.world.validate(&config).await {
        Err(Fault::Refused(errors)) => errors,
        other => return Ok(other?),
    };
    errors.retain(|error: &Diagnostic| {
        error.path.root().is_some_and(|root| !desired.initial.get(root).is_null())
    });
    if errors.is_empty() { Ok(()) } else { Err(Problem::Quoted(errors).into()) }
}
