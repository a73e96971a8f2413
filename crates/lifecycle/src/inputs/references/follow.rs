//! A field that has its value: whether that is still its target's, and whether it is to follow.

use std::collections::{HashMap, HashSet};

use serde_json::Value as Json;

use super::{
    authorship::Authorship,
    field::ReferenceField,
    look_up::Bond,
    value::{is_about_to_be_replaced, value_in_outline},
};
use crate::{
    halt::{Halt, Halting},
    outcome::{Mismatch, Unheeded},
    record::{Link, Outline, Record, Source, text},
    resolution::substitute,
    resource::Resource,
    world::{Cluster, Found, Store},
};

#[derive(Default)]
pub struct Review {
    pub value: Json,
    pub bonds: Vec<Bond>,
    /// The earlier links whose targets could not be asked.
    pub unchecked: Vec<Link>,
    /// Describes a target that the value has just followed.
    pub followed: Option<String>,
    pub unheeded: Option<Unheeded>,
}

impl ReferenceField<'_> {
    pub async fn review<W: Cluster + Store>(
        &self,
        world: &mut W,
        authorship: &mut Authorship,
        value: Json,
        earlier: &[&Link],
    ) -> Result<Review, Halt> {
        let mut review = Review { value, ..Review::default() };
        if self.resource.is_deleted() {
            return Ok(review);
        }
        // The field has its value, so a target that cannot be read holds nothing up.
        let Ok((targets, missing)) = self.targets(world, earlier).await.tolerated()? else {
            review.unchecked = earlier.iter().map(|link| (*link).clone()).collect();
            return Ok(review);
        };
        let held: HashMap<String, Json> =
            elements(&review.value).iter().map(|one| (text(one), one.clone())).collect();
        let by_name: HashMap<&str, &Link> = earlier
            .iter()
            .filter(|link| link.source != Source::Former && held.contains_key(&text(&link.value)))
            .filter_map(|link| Some((link.pointer["name"].as_str()?, *link)))
            .collect();
        let targets = targets.into_iter().map(|one| (self.value_in(one.resource()).ok(), one));
        let targets: Vec<(Option<Json>, Found)> = targets.collect();
        // What some target has now is no other's to move.
        let offered: HashSet<String> =
            targets.iter().flat_map(|(value, _)| value).map(text).collect();
        let (mut moves, mut mismatch) = (HashMap::new(), None);

        // A value outlives its target.
        for pointer in &missing {
            let name = pointer["name"].as_str().unwrap_or_default();
            match by_name.get(name) {
                Some(link) => review.unchecked.push((*link).clone()),
                None if pointer["policy"]["resolution"] == "Optional" => {}
                None => {
                    mismatch = Some(Mismatch::Missing(format!("{} {name}", self.reference.to.kind)))
                }
            }
        }
        let mut is_complete = missing.is_empty();
        for (current, target) in targets {
            let (resource, link) = (target.resource(), by_name.get(target.resource().name()));
            let Some(current) = current else {
                review.unchecked.extend(link.map(|link| (*link).clone()));
                is_complete = false;
                continue;
            };
            let described = self.describe(resource);
            let lineage = match held.contains_key(&text(&current)) {
                true => None,
                false => world.load_target(resource).await?,
            };
            let lineage = lineage.and_then(|envelope| Record::from_bytes(&envelope).ok());
            let former = lineage.iter().flat_map(|record| self.former_values(record));
            let mut former = former.filter(|value| !offered.contains(value));
            let (value, is_behind) = match held.get(&text(&current)) {
                Some(value) => (value, false),
                None => match former.find_map(|value| held.get(&value)) {
                    Some(value) => (value, true),
                    None => {
                        mismatch.get_or_insert(Mismatch::OtherValue(described));
                        continue;
                    }
                },
            };
            if !self.selector().is_null() && !self.selects(resource) {
                mismatch.get_or_insert(Mismatch::Unselected(described.clone()));
            }
            let was_resolved = self.remembered.is_some()
                || link.is_some_and(|link| link.source == Source::Resolved && link.value == *value);
            // The answer takes a request, so it is sought only where something hangs on it.
            let matters = is_behind
                || is_about_to_be_replaced(resource)
                || matches!(target, Found::Replaced { .. });
            let is_authored = matters
                && self.remembered.is_none()
                && authorship.is_authors(world, self, value, was_resolved).await?;
            let is_usable = lineage.is_some_and(|record| shows_usable(resource, &record));
            if is_behind && is_authored {
                mismatch.get_or_insert(Mismatch::Authored(described));
            } else if is_behind && is_usable {
                moves.insert(text(value), current.clone());
                review.followed = Some(described);
                review.bonds.push(Bond::resolved(target, current));
                continue;
            }
            let source = if was_resolved { Source::Resolved } else { Source::Found };
            review.bonds.push(Bond { target, value: value.clone(), source, is_authored });
        }

        substitute(&mut review.value, &moves);
        review.value = self.without_repeats(review.value);
        let bound: HashSet<String> = review.bonds.iter().map(|bond| text(&bond.value)).collect();
        if is_complete && elements(&review.value).iter().any(|one| !bound.contains(&text(one))) {
            mismatch.get_or_insert(Mismatch::Surplus);
        }
        // Inside a list, a changed reference is resolved anew.
        let mismatch = mismatch.filter(|_| self.remembered.is_none() && !self.given().is_null());
        review.unheeded = mismatch.map(|mismatch| Unheeded {
            field: self.key(),
            reference: self.spell(&self.reference.ref_field),
            selector: self.spell(&self.reference.selector_field),
            mismatch,
        });
        Ok(review)
    }

    /// The targets that the value may be from, and the pointers that lead to none.
    async fn targets(
        &self,
        cluster: &mut impl Cluster,
        earlier: &[&Link],
    ) -> Result<(Vec<Found>, Vec<Json>), Halt> {
        let (mut pointers, selector) = (self.pointers(), self.selector());
        if pointers.is_empty() && !selector.is_null() {
            // Inside a list, only the record says what a selector chose.
            let current = earlier.iter().filter(|link| link.source != Source::Former);
            pointers = current.map(|link| &link.pointer).collect();
            if pointers.is_empty() {
                let mut targets = cluster.find_targets(self.labelled(selector)).await?;
                targets.retain(|target| self.selects(target.resource()));
                return Ok((targets, Vec::new()));
            }
        }
        let (mut targets, mut missing) = (Vec::new(), Vec::new());
        for pointer in pointers {
            match cluster.find_targets(self.named(pointer)).await?.pop() {
                Some(target) => targets.push(target),
                None => missing.push(pointer.clone()),
            }
        }
        Ok((targets, missing))
    }

    /// What the field would have taken from the earlier objects of the target that has this record.
    fn former_values(&self, record: &Record) -> Vec<String> {
        let (path, prefix) = (self.reference.value.as_deref(), self.reference.prefix.as_deref());
        let shown =
            record.lineage.predecessors.iter().map(|one| value_in_outline(one, path, prefix));
        let named = record.replaced_names.iter().map(|name| {
            let object = Outline { external_name: Some(name.clone()), shown: Json::Null };
            value_in_outline(&object, None, prefix)
        });
        shown.chain(named).flatten().map(|value| text(&value)).collect()
    }
}

/// A status may lag behind its record, and then shows an object that has been replaced in turn.
fn shows_usable(target: &Resource, record: &Record) -> bool {
    let id = record.object.stored().and_then(|stored| stored.texts().remove("id"));
    let shown = target.status()["atProvider"]["id"].as_str();
    record.aftermath.probation.is_none()
        && record.external_name.as_deref() == target.external_name()
        && id.as_deref().zip(shown).is_none_or(|(id, shown)| id == shown)
}

fn elements(value: &Json) -> &[Json] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}
