//! Bringing an existing object to its ProviderConfig's default tags.
//!
//! The spec is compared first, with those tags as the cloud has them. So a default is never taken
//! for a field that the spec leaves out, and never stands in the way of what the spec says.

use jetbridge_value::{Change, Instance, Value, diff};

use super::difference::Difference;
use crate::{
    desired::Inputs,
    halt::{Halt, Halting, Problem},
    pass::Pass,
    record::Record,
    tag_map::TagMap,
    world::{Cluster, Plugin},
};

/// Adds the changes that the defaults call for, unless they would force a replacement.
pub async fn added_to<W: Cluster + Plugin>(
    difference: Difference,
    pass: &mut Pass<'_, W>,
    (record, inputs): (&Record, &Inputs),
    object: &Instance,
    is_excused: impl Fn(&Change) -> bool,
) -> Result<Difference, Halt> {
    // The defaults may be why the last update failed, so the spec's changes go alone.
    let has_failed = record.repeat.as_ref().is_some_and(|repeat| repeat.error.is_some());
    // Whether another resource's record is this one's goes by the spec alone.
    let is_due = inputs.policies.update
        && difference.forced.is_empty()
        && (difference.changes.is_empty() || !has_failed)
        && record.uid == pass.resource().uid();
    let Some(map) = TagMap::of(pass.kind(), &inputs.tags).filter(|_| is_due) else {
        return Ok(difference);
    };
    let (spec, held) = (&inputs.desired.initial, map.read(&object.state));
    let mut due = map.defaults(spec, &held);
    for key in inputs.tags.borne.iter().filter(|key| !map.is_set_in(spec, key)) {
        due.entry(key.clone()).or_default();
    }
    let with_only = |key: &str, value: &Value| {
        let mut state = object.state.clone();
        state.replace_at(&map.path, Value::object([(key, value.clone())]));
        state
    };
    let block = pass.kind().block();
    due.retain(|key, value| {
        let before = object.state.at(&map.path).get(key);
        before != value
            && !map.is_ignored(key)
            && !diff(block, &with_only(key, before), &with_only(key, value)).iter().all(&is_excused)
    });
    if due.is_empty() {
        return Ok(difference);
    }

    let mut config = difference.config.clone();
    let keeps_all = map.is_computed() && config.at(&map.path).is_null();
    let mut tags = if keeps_all { held } else { map.read(&config) };
    let count = tags.len();
    tags.extend(due);
    tags.retain(|_, value| !value.is_null());
    let added = tags.len().saturating_sub(count);
    config.replace_at(&map.path, Value::Map(tags));
    let tagged = match map.require_room(&config, added) {
        Ok(()) => Difference::plan(pass, object, config).await.tolerated()?,
        Err(error) => Err(Problem::Stated(error.to_string())),
    };
    let tagged = match tagged {
        Ok(tagged) => tagged,
        Err(problem) if difference.changes.is_empty() => return Err(problem.into()),
        Err(_) => return Ok(difference),
    };
    let takes = tagged.changes.iter().any(|change| change.path.starts_with(&map.path));
    Ok(if takes && tagged.forced.is_empty() { tagged } else { difference })
}
