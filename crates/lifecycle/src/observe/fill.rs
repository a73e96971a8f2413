//! Filling in what a read cannot return, such as passwords and the plugin's own defaults.

use std::collections::BTreeSet;

use jetbridge_model::Kind;
use jetbridge_value::{Instance, Shape, Value};

use crate::{
    desired::{Desired, Inputs, with_required},
    halt::{Halt, fail},
    ledger::Ledger,
    origin,
    pass::Pass,
    record::Object,
    resource::annotation,
    world::{Plugin, World},
    write_only,
};

/// Completes an adopted state from the spec and the plugin's defaults, with no apply.
pub async fn complete(
    pass: &mut Pass<'_, impl World>,
    ledger: &mut Ledger,
    inputs: &Inputs,
    mut object: Instance,
) -> Result<Instance, Halt> {
    let desired = &inputs.desired;
    let (kind, resource, as_read) = (pass.kind(), pass.resource(), object.state.clone());
    let given = kind.block().without_write_only(&desired.given(kind, &as_read).without_unknowns());
    // A password that we made up is not yet that of an object that someone else created.
    let made_up = kind.rules.fields.generated.as_ref().filter(|rule| {
        resource.spec()["forProvider"][&rule.flag] == true
            && resource.annotation(annotation::CREATE_PENDING).is_none()
    });
    let is_given = |name: &str| made_up.is_none_or(|rule| rule.argument != name);
    let is_computed =
        |name: &str| kind.block().fields.get(name).is_some_and(|field| field.computed);
    fill(kind, &mut object.state, &given, &is_given);
    let defaults = defaults(pass, &object, desired).await?;
    fill(kind, &mut object.state, &defaults, &|name| is_given(name) && !is_computed(name));
    desired.lay_deletion_arguments(kind, &mut object.state, &defaults);

    let object = reread(pass, object, &as_read).await?;
    ledger.record.object = Object::Managed(ledger.take_in(kind, &object)?);
    // A create of ours has sent the spec's secrets, even if its result was lost.
    if !ledger.record.create.is_made() {
        ledger.record.unsent.extend(assumed_secrets(kind, &as_read, &object.state, &given));
    }
    origin::adopt(pass, &mut ledger.record, inputs, &object.state).await?;
    ledger.save(pass).await?;
    Ok(object)
}

/// The secrets that `filled` has only from the spec. A write-only one shows by its version.
fn assumed_secrets(
    kind: &Kind,
    as_read: &Value,
    filled: &Value,
    given: &Value,
) -> BTreeSet<String> {
    let mut assumed = BTreeSet::new();
    kind.block().walk(filled, &mut |path, field, value| {
        let is_secret = field.sensitive || write_only::is_version(kind, path);
        if is_secret && as_read.at(path).is_zero() && !value.is_zero() && value == given.at(path) {
            assumed.insert(path.to_string());
        }
        !is_secret
    });
    assumed
}

/// Returns the state as a plan would leave it, which holds the plugin's default for each unset argument.
pub async fn defaults(
    pass: &mut Pass<'_, impl Plugin>,
    object: &Instance,
    desired: &Desired,
) -> Result<Value, Halt> {
    let config = with_required(pass.kind(), desired.initial.clone(), &object.state);
    Ok(pass.plan(object, &config).await?.instance.state.without_unknowns())
}

/// Lets the cloud overrule whatever was filled in that it does report.
pub async fn reread(
    pass: &mut Pass<'_, impl Plugin>,
    filled: Instance,
    as_read: &Value,
) -> Result<Instance, Halt> {
    if filled.state == *as_read {
        return Ok(filled);
    }
    pass.read(&filled)
        .await?
        .map_or_else(|| fail("the object vanished while it was being adopted"), Ok)
}

/// Gives null attributes of `state` their values from `source`, under the top-level fields that
/// `wanted` accepts. It adds no block: a read always reports those.
pub fn fill(kind: &Kind, state: &mut Value, source: &Value, wanted: &dyn Fn(&str) -> bool) {
    let mut paths = Vec::new();
    kind.block().walk(state, &mut |path, field, value| {
        let wanted = path.root().is_some_and(wanted) && !field.write_only;
        let is_block = matches!(field.shape, Shape::Blocks(_));
        if wanted
            && !is_block
            && (value.is_null() || field.sensitive && value.as_str() == Some(""))
            && !source.at(path).is_null()
        {
            paths.push(path.clone());
        }
        // Positions in two sets correspond only if there is no choice.
        wanted
            && (!matches!(value, Value::Set(_))
                || value.elements().len() == 1 && source.at(path).elements().len() == 1)
    });
    for path in paths {
        state.replace_at(&path, source.at(&path).clone());
    }
}
