//! Taking the first values into the record, and keeping them in step with the spec.

use std::collections::{BTreeMap, BTreeSet};

use jetbridge_model::Kind;
use jetbridge_value::{Field, Path, Value};
use serde_json::Value as Json;

use super::{
    elements,
    places::{each_argument, is_inside, is_remembered, plain, spec_place, under},
    supplement::ours_in_spec,
};
use crate::{
    desired::Inputs,
    halt::Halt,
    naming,
    pass::Pass,
    record::{FirstValue, Origin, Record, Role, Stored},
    resource::{Resource, annotation},
    world::{Cluster, Plugin, Writer},
};

#[derive(Clone, Copy, PartialEq)]
pub enum Birth {
    /// The object was made from the spec, so its list elements are the spec's.
    Created,
    Adopted,
}

/// Starts the origin of an object that is new to the record. What was ours in its predecessor stays ours.
pub fn capture(kind: &Kind, record: &mut Record, inputs: &Inputs, state: &Value, birth: Birth) {
    let earlier = record.origin.take().unwrap_or_default();
    if !inputs.policies.late_initialize {
        return;
    }
    let mut origin = Origin { is_first_hand: true, ..Origin::default() };
    take_in(kind, &mut origin, inputs, state, &|_, field| {
        birth == Birth::Adopted || !field.computed
    });
    for (path, first) in earlier.values.into_iter().filter(|(_, first)| first.role != Role::Seen) {
        let role = first.role;
        origin.values.entry(path).or_insert(first).role = role;
    }
    if birth == Birth::Created {
        origin.elements = elements::digests(kind, &inputs.desired.enforced);
    }
    record.origin = Some(origin);
}

fn take_in(
    kind: &Kind,
    origin: &mut Origin,
    inputs: &Inputs,
    state: &Value,
    is_wanted: &dyn Fn(&Path, &Field) -> bool,
) {
    let arguments = plain(kind, inputs, state);
    each_argument(kind, &inputs.desired.initial, |path, field, given| {
        let value = arguments.at(path);
        if given.is_null() && is_remembered(field) && !value.is_null() && is_wanted(path, field) {
            let first = FirstValue::new(field, value, Role::Seen);
            origin.values.extend(first.map(|first| (path.to_string(), first)));
        }
    });
}

/// Gives the record an origin if it lacks one, and takes in the fields that a new plugin has brought.
/// `previous` is the state from before this pass's read.
pub async fn refresh<W: Cluster + Plugin>(
    pass: &mut Pass<'_, W>,
    record: &mut Record,
    inputs: &Inputs,
    state: &Value,
    previous: Option<&Stored>,
) -> Result<(), Halt> {
    let kind = pass.kind();
    if !inputs.policies.late_initialize {
        record.origin = None;
    } else if record.origin.is_none() {
        // An object that has matched its spec before may have drifted since.
        let matched = match previous.filter(|_| !record.authored.is_empty()) {
            Some(previous) => Some(pass.restore(previous).await?.state),
            None => None,
        };
        adopt(pass, record, inputs, matched.as_ref().unwrap_or(state)).await?;
        record.origin.iter_mut().for_each(|origin| origin.is_first_hand = matched.is_none());
    }
    let Some(origin) = &mut record.origin else { return Ok(()) };
    if let Some(previous) = previous.filter(|previous| !previous.is_current(kind)) {
        let old: Json = serde_json::from_str(&previous.state).unwrap_or_default();
        let is_new =
            |path: &Path, _: &Field| old.pointer(&format!("/{path}").replace('.', "/")).is_none();
        take_in(kind, origin, inputs, state, &is_new);
        origin.is_first_hand = false;
    }
    elements::realign(kind, origin, &inputs.desired.enforced);
    Ok(())
}

/// Starts the origin of an object that was there before the record knew of it.
pub async fn adopt(
    pass: &mut Pass<'_, impl Cluster>,
    record: &mut Record,
    inputs: &Inputs,
    state: &Value,
) -> Result<(), Halt> {
    let kind = pass.kind();
    let has_history =
        naming::once_existed(kind, pass.resource(), record) && !record.provenance.is_foreign();
    capture(kind, record, inputs, state, Birth::Adopted);
    if let Some(origin) = record.origin.as_mut().filter(|_| has_history) {
        inherit(kind, origin, &inputs.desired.enforced, &pass.world.field_owners().await?);
    }
    Ok(())
}

/// Notes the values that only controllers have written to the spec: upjet, or we before the record was lost.
fn inherit(kind: &Kind, origin: &mut Origin, spec: &Value, owners: &[Json]) {
    let mut taken: Vec<Path> = Vec::new();
    each_argument(kind, spec, |path, field, given| {
        let Some((names, _)) = spec_place(kind, path) else { return };
        let owners =
            owners.iter().filter(|owner| !under(&owner["fieldsV1"], "f:", &names).is_null());
        let by_controller =
            |owner: &Json| Writer::CONTROLLERS.iter().any(|name| owner["manager"] == *name);
        let is_ours = owners.map(by_controller).reduce(|all, one| all && one) == Some(true);
        if is_ours
            && is_remembered(field)
            && !field.computed
            && !given.is_null()
            && !is_inside(path, &taken)
        {
            if let Some(first) = FirstValue::new(field, given, Role::Kept) {
                origin.values.entry(path.to_string()).or_insert(first);
            }
            taken.push(path.clone());
        }
    });
}

/// Notes which fields the author has set, now that the object matches them. Those have no first value.
pub fn note_match(kind: &Kind, resource: &Resource, record: &mut Record, spec: &Value) {
    let mut ours = ours_in_spec(kind, record, spec);
    if !ours.is_empty() {
        // An author who writes down the value that we chose makes it their own.
        let applied = resource.annotation(annotation::LAST_APPLIED).unwrap_or_default();
        let applied: Json = serde_json::from_str(applied).unwrap_or_default();
        ours.retain(|path, _| {
            spec_place(kind, path).is_some_and(|(names, _)| under(&applied, "", &names).is_null())
        });
    }
    let mut left_out = BTreeMap::new();
    record.authored.clear();
    kind.block().walk(spec, &mut |path, field, value| {
        let is_authored = !value.is_null() && !ours.contains_key(path);
        if is_authored {
            record.authored.insert(path.to_string());
        } else {
            left_out.insert(path.to_string(), field);
        }
        is_authored && !matches!(value, Value::Set(_))
    });
    if let Some(origin) = &mut record.origin {
        // A computed field that has needed no help is the cloud's to change.
        origin.values.retain(|path, first| {
            left_out.get(path).is_some_and(|field| !field.computed || first.role != Role::Seen)
        });
        origin.elements = elements::digests(kind, spec);
    }
}

/// Takes in a change that is made: the values that gave way to it are gone for good.
pub fn forget(record: &mut Record, dropped: &BTreeSet<Path>) {
    if let Some(origin) = &mut record.origin {
        dropped.iter().for_each(|path| drop(origin.values.remove(&path.to_string())));
    }
}

/// Notes that these first values have needed our help, before any match has shown it.
pub fn note_needed<'a>(record: &mut Record, paths: impl IntoIterator<Item = &'a Path>) {
    let Some(origin) = &mut record.origin else { return };
    for path in paths {
        let first =
            origin.values.get_mut(&path.to_string()).filter(|first| first.role == Role::Seen);
        first.into_iter().for_each(|first| first.role = Role::Kept);
    }
}
