//! Minimal late initialisation: the spec shows the first values that would not last without us.

use jetbridge_model::manifest::{Section, form_to_json};
use jetbridge_value::{Path, Value};
use serde_json::{Value as Json, json};

use super::{
    places::{spec_place, tidy},
    supplement::{Supplement, ours_in_spec},
};
use crate::{
    desired::{Inputs, with_required},
    halt::Halt,
    immaterial::field_at,
    ledger::Ledger,
    outcome::Notice,
    pass::Pass,
    record::{Record, Role},
    world::{Cluster, Fault, World, Writer},
};

/// Notes which first values an object that matches its spec has needed, and writes those to the spec.
///
/// The record comes first, so that no crash can leave a value of ours to pass for the author's.
pub async fn initialize(
    pass: &mut Pass<'_, impl World>,
    ledger: &mut Ledger,
    inputs: &Inputs,
    supplement: &Supplement,
    state: &Value,
) -> Result<(), Halt> {
    let kind = pass.kind();
    let Some(origin) = &mut ledger.record.origin else { return Ok(()) };
    let mut config = with_required(kind, inputs.desired.given(kind, state), state);
    let (mut patch, mut written) = (Json::Null, Vec::new());
    for (path, field) in supplement.kept.iter().filter_map(|path| field_at(kind.block(), path)) {
        let Some((first, Role::Seen)) = origin.value(&path, field) else { continue };
        let (mut role, value) = (Role::Kept, tidy(field, &first));
        if let Some((names, form)) = spec_place(kind, &path).filter(|_| origin.is_first_hand)
            && let Some(json) = form_to_json(form, &value, Section::Spec)
        {
            let mut wider = config.clone();
            wider.replace_at(&path, value);
            // A cloud may report together what no configuration may say together.
            let validated = match inputs.policies.update {
                true => pass.world.validate(&wider).await,
                false => Ok(()),
            };
            if !matches!(validated, Err(Fault::Refused(_))) {
                validated?;
                *at(&mut patch, &names) = json;
                written.push(path.clone());
                (config, role) = (wider, Role::Written);
            }
        }
        origin.values.entry(path.to_string()).and_modify(|first| first.role = role);
    }
    if !written.is_empty() {
        ledger.save(pass).await?;
        pass.patch(json!({"spec": {"forProvider": patch}}), Writer::Controller).await?;
        pass.notices.push(Notice::LateInitialized(written));
    }
    Ok(())
}

/// Takes the values out of the spec that we wrote, and that the plugin refuses beside the author's.
///
/// The record keeps them until the change is made, in case the author takes it back.
pub async fn withdraw(
    pass: &mut Pass<'_, impl Cluster>,
    record: &Record,
    inputs: &Inputs,
    supplement: &Supplement,
) -> Result<(), Halt> {
    let ours = ours_in_spec(pass.kind(), record, &inputs.desired.enforced).into_keys();
    let refused: Vec<Path> = ours.filter(|path| supplement.dropped.contains(path)).collect();
    if refused.is_empty() {
        return Ok(());
    }
    let mut patch = Json::Null;
    for (names, _) in refused.iter().filter_map(|path| spec_place(pass.kind(), path)) {
        *at(&mut patch, &names) = Json::Null;
    }
    pass.patch(json!({"spec": {"forProvider": patch}}), Writer::Controller).await?;
    pass.notices.push(Notice::Withdrawn(refused));
    Ok(())
}

fn at<'a>(patch: &'a mut Json, names: &[&str]) -> &'a mut Json {
    names.iter().fold(patch, |object, name| &mut object[name])
}
