//! Whether an object lies where the spec says. An import goes by the plugin's defaults instead.

use jetbridge_model::Kind;
use jetbridge_value::{Instance, Path, Value};

use crate::{
    desired::with_required,
    halt::{Halt, Halting},
    pass::Pass,
    world::Plugin,
};

/// The usual names of the arguments that say where an object is.
const ARGUMENTS: [&str; 12] = [
    "database",
    "datacenter",
    "folder",
    "location",
    "namespace",
    "org_id",
    "organization",
    "parent",
    "project",
    "project_id",
    "region",
    "zone",
];

/// The arguments of place for which both have a value, and not the same.
pub fn differences(kind: &Kind, object: &Value, spec: &Value) -> Vec<Path> {
    let region = kind.rules.lifecycle.region.as_ref().map(|region| region.argument.as_str());
    let differs = |name: &&str| {
        let both = object.get(name).as_str().zip(spec.get(name).as_str());
        both.is_some_and(|(one, other)| one != other && !one.is_empty() && !other.is_empty())
    };
    ARGUMENTS.into_iter().chain(region).filter(differs).map(Path::of).collect()
}

/// Returns an argument in which the object lies elsewhere. Only the plugin knows whether two
/// spellings mean one place, and whether an argument of such a name is a place at all.
pub async fn elsewhere(
    pass: &mut Pass<'_, impl Plugin>,
    object: &Instance,
    spec: &Value,
) -> Result<Option<Path>, Halt> {
    let mut differing = differences(pass.kind(), &object.state, spec);
    if !differing.is_empty() {
        let config = with_required(pass.kind(), spec.clone(), &object.state);
        if let Ok(planned) = pass.plan(object, &config).await.tolerated()? {
            differing.retain(|path| {
                planned.requires_replace.contains(path)
                    && planned.instance.state.at(path) != object.state.at(path)
            });
        }
    }
    Ok(differing.into_iter().next())
}
