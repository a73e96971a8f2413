//! References and selectors.
//!
//! A reference is resolved once, as Crossplane has it. After that its value changes only to follow
//! the same target from one object to that object's successor.

mod authorship;
mod field;
mod follow;
mod look_up;
mod value;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use jetbridge_model::{Kind, manifest};
use serde_json::{Value as Json, json};

use self::{
    authorship::Authorship,
    field::{ReferenceField, ValueSource, referrers},
    look_up::Bond,
    value::is_about_to_be_replaced,
};
pub use self::{
    authorship::is_applier,
    value::{offer, reference_value, value_in_outline},
};
use crate::{
    halt::Halt,
    outcome::Notice,
    pass::Pass,
    record::{Forecast, Holdings, Link, Links, Record, Resolved, Source, text},
    resolution::{Resolution, Upcoming},
    resource::Resource,
    world::{Cluster, Found, Store, TargetQuery, Writer},
};

/// Resolves and follows references, and notes in the record what they lead to.
///
/// Values inside lists go to the record instead of the resource. A composer owns a list whole, so
/// each of its applies would conflict with ours or undo it.
pub async fn resolve<W: Cluster + Store>(
    pass: &mut Pass<'_, W>,
    record: &mut Record,
) -> Result<Resolution, Halt> {
    let (kind, resource) = (pass.kind(), pass.resource().clone());
    let mut earlier: HashMap<&str, Vec<&Link>> = HashMap::new();
    record.all_links().iter().for_each(|link| earlier.entry(&link.field).or_default().push(link));
    let mut resolution = Resolution { spec: resource.spec().clone(), ..Resolution::default() };
    let (mut edits, mut authorship) = (Edits::of(&resource), Authorship::default());
    let (mut resolved, mut links, mut followed) = (BTreeMap::new(), Vec::new(), Vec::new());

    for field in referrers(kind, &resource, record) {
        let earlier = earlier.get(field.key().as_str()).map_or(&[][..], Vec::as_slice);
        let (value, bonds) = match field.look_up(pass.world).await? {
            Some((value, pointers, bonds)) => {
                if !field.holder.place.in_list {
                    edits.set(&field, &field.reference.ref_field, pointers);
                }
                (value, bonds)
            }
            None => {
                let Some(value) = field.value() else { continue };
                let review = field.review(pass.world, &mut authorship, value, earlier).await?;
                resolution.unheeded.extend(review.unheeded);
                links.extend(review.unchecked);
                if let Some(target) = review.followed {
                    followed.push(Notice::Followed { field: field.key(), target });
                }
                (review.value, review.bonds)
            }
        };
        if field.holder.place.in_list && !field.is_kept_in_spec() {
            let source = field.pointer_fields();
            resolved.insert(field.key(), Resolved { source, value: value.clone() });
        } else {
            edits.set(&field, &field.holder.property.json, value.clone());
        }
        if let Some(object) =
            resolution.spec[field.section].pointer_mut(&field.holder.place.pointer)
        {
            object[&field.holder.property.json] = value;
        }
        link_up(kind, &field, bonds, earlier, &mut links, &mut resolution.upcoming);
    }

    // A deleted resource reads no target, and its object uses them until it is gone.
    if !resource.is_deleted() {
        links.extend(former_links(record, &links));
        let (namespace, name) = (resource.namespace().map(Into::into), resource.name().into());
        let kind = kind.rules.names.clone();
        record.links = (!links.is_empty()).then_some(Links { kind, namespace, name, all: links });
    }
    record.resolved = resolved;
    if let Some(patch) = edits.into_patch() {
        pass.patch(json!({"spec": patch}), Writer::ReferenceResolver).await?;
    }
    pass.notices.append(&mut followed);
    Ok(resolution)
}

fn link_up(
    kind: &Kind,
    field: &ReferenceField<'_>,
    bonds: Vec<Bond>,
    earlier: &[&Link],
    links: &mut Vec<Link>,
    upcoming: &mut Vec<Upcoming>,
) {
    let earlier: HashMap<&str, &Link> = earlier.iter().map(|link| (&*link.mark, *link)).collect();
    for Bond { target, value, source, is_authored } in bonds {
        let (resource, mark) = (target.resource(), target.resource().mark());
        let new = match &target {
            Found::Replaced { successor, .. } => {
                Some(field.value_in(successor).unwrap_or_else(|_| manifest::unknown()))
            }
            _ => is_about_to_be_replaced(resource).then(manifest::unknown),
        };
        let new = new.filter(|new| *new != value && !is_authored);
        let same = earlier.get(&*mark).filter(|link| link.value == value && new.is_some());
        let forecast = same.and_then(|link| link.forecast).filter(|it| *it != Forecast::Authored);
        upcoming.extend(new.map(|new| Upcoming {
            link: links.len(),
            place: field.place(),
            old: value.clone(),
            new,
            foreseen: matches!(target, Found::Replaced { .. }).then(|| field.describe(resource)),
        }));
        let previous =
            earlier.get(&*mark).and_then(|link| link.previous.clone().or(Some(link.value.clone())));
        links.push(Link {
            previous: previous.filter(|previous| *previous != value),
            field: field.key(),
            argument: field.argument(kind),
            mark,
            pointer: field.pointer_to(resource),
            path: field.reference.value.clone(),
            prefix: field.reference.prefix.clone(),
            value,
            source,
            forecast: if is_authored { Some(Forecast::Authored) } else { forecast },
        });
    }
}

/// The links that the spec has dropped, and the object has not.
fn former_links(record: &Record, current: &[Link]) -> Vec<Link> {
    let key = |link: &Link| (link.argument.clone(), link.mark.clone(), link.path.clone());
    let current: HashSet<_> = current.iter().map(key).collect();
    let mut dropped =
        record.all_links().iter().filter(|link| !current.contains(&key(link))).peekable();
    if dropped.peek().is_none() {
        return Vec::new();
    }
    let holdings = Holdings::of(record);
    let former = |link: &Link| {
        let mut values = [&link.value].into_iter().chain(&link.previous);
        let value = values.find(|value| holdings.have(&link.argument, &text(value)))?.clone();
        Some(Link { value, previous: None, source: Source::Former, forecast: None, ..link.clone() })
    };
    dropped.filter_map(former).collect()
}

/// The changes to a spec.
struct Edits {
    spec: Json,
    /// The steps to each changed field, or to the list that holds it: a merge patch sends lists whole.
    changed: BTreeSet<Vec<String>>,
}

impl Edits {
    fn of(resource: &Resource) -> Self {
        Self { spec: resource.spec().clone(), changed: BTreeSet::new() }
    }

    fn set(&mut self, field: &ReferenceField<'_>, name: &str, value: Json) {
        let object = self.spec[field.section].pointer_mut(&field.holder.place.pointer);
        let Some(object) = object.filter(|object| object[name] != value) else { return };
        object[name] = value;
        let mut json = &self.spec;
        let steps = field.steps(name).into_iter().take_while(|step| {
            let is_outside_lists = !json.is_array();
            json = &json[step];
            is_outside_lists
        });
        self.changed.insert(steps.collect());
    }

    fn into_patch(self) -> Option<Json> {
        let mut patch = Json::Null;
        for steps in &self.changed {
            *steps.iter().fold(&mut patch, |json, step| &mut json[step]) =
                steps.iter().fold(&self.spec, |json, step| &json[step]).clone();
        }
        Some(patch).filter(|patch| !patch.is_null())
    }
}

/// What a pass would ask for to resolve references, so that a caller can see to those resources first.
pub fn target_queries(kind: &Kind, resource: &Resource, record: &Record) -> Vec<TargetQuery> {
    let queries = |referrer: &ReferenceField<'_>| match referrer.source() {
        ValueSource::Settled => Vec::new(),
        ValueSource::Selector(selector) => vec![referrer.labelled(selector)],
        ValueSource::Pointers(pointers) => {
            pointers.into_iter().map(|one| referrer.named(one)).collect()
        }
    };
    referrers(kind, resource, record).iter().flat_map(queries).collect()
}
