//! Telling apart objects whose ID is unique only under a parent, such as the stages of two APIs.

use std::collections::BTreeSet;

use jetbridge_model::Kind;
use jetbridge_value::{Instance, Path, Value};

use crate::{
    halt::{Halt, Halting},
    pass::Pass,
    resource::{Resource, annotation},
    world::Plugin,
};

/// Two objects are not one if they differ in a needed argument that no update can change.
pub struct Parents<'a> {
    /// Each such argument that may be, with our object's value.
    candidates: Vec<(&'a str, &'a str)>,
    /// With it, the plugin can say which they are. Without it, their names have to.
    probe: Option<&'a Instance>,
    confirmed: BTreeSet<&'a str>,
}

impl<'a> Parents<'a> {
    pub fn of(kind: &'a Kind, state: &'a Value, probe: Option<&'a Instance>) -> Self {
        let rules = &kind.rules;
        let needed = kind.block().fields.iter().filter(|(name, field)| {
            let in_id = rules.external_name.id.as_ref().is_some_and(|id| id.uses(name));
            !field.sensitive && (field.required || in_id)
        });
        let candidates =
            needed.filter_map(|(name, _)| Some((name.as_str(), state.get(name).as_str()?)));
        Self { candidates: candidates.collect(), probe, confirmed: BTreeSet::new() }
    }

    /// Whether the object of `other` is under another parent, as far as that resource shows.
    pub async fn differ(
        &mut self,
        pass: &mut Pass<'_, impl Plugin>,
        other: &Resource,
    ) -> Result<bool, Halt> {
        let kind = pass.kind();
        let has_tried = other.annotation(annotation::CREATE_PENDING).is_some()
            && !other.status()["conditions"].is_null();
        let shown = match other.shows_object() || !has_tried {
            true => &other.status()["atProvider"],
            false => &other.spec()["forProvider"],
        };
        for &(name, own) in &self.candidates {
            let theirs = kind.layout.property(name).and_then(|field| shown[&field.json].as_str());
            let Some(theirs) = theirs.filter(|theirs| *theirs != own) else { continue };
            let is_parent = match self.probe {
                _ if self.confirmed.contains(name) => true,
                Some(object) => is_fixed(pass, object, name, theirs).await?,
                None => {
                    kind.rules.fields.references.contains_key(name)
                        || ["_id", "_name", "_identifier"].iter().any(|end| name.ends_with(end))
                }
            };
            if is_parent {
                self.confirmed.insert(name);
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Whether only a replacement could give the object this value.
async fn is_fixed(
    pass: &mut Pass<'_, impl Plugin>,
    object: &Instance,
    name: &str,
    value: &str,
) -> Result<bool, Halt> {
    let mut config = pass.kind().block().arguments_of(&object.state);
    config.insert(name, value.into());
    let planned = pass.plan(object, &config).await.tolerated()?;
    Ok(planned.is_ok_and(|planned| {
        planned.requires_replace.contains(&Path::of(name))
            && planned.instance.state.get(name) != object.state.get(name)
    }))
}
