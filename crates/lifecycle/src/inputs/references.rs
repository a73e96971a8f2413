//! References and selectors.

use std::collections::BTreeMap;

use jetbridge_model::{
    FieldError, Form, Kind, Reference,
    manifest::{self, Holder},
};
use serde_json::{Value as Json, json};

use crate::{
    desired::{FOR_PROVIDER, INIT_PROVIDER},
    halt::Halt,
    pass::Pass,
    record::{Record, Resolved},
    resource::Resource,
    world::{Cluster, Found, Target, TargetQuery, Writer},
};

/// One field of a spec that can take its value from other resources.
struct ReferenceField<'a> {
    resource: &'a Resource,
    section: &'static str,
    holder: Holder<'a>,
    reference: &'a Reference,
    /// The value that the record has for the same reference and selector, if the spec has none.
    remembered: Option<Json>,
}

/// Where a field's value is to come from.
enum ValueSource<'a> {
    /// It keeps the value that it has.
    Settled,
    Selector(&'a Json),
    Pointers(Vec<&'a Json>),
}

/// A value, with the pointer to the resource that gives it.
type Pointed = (Json, Json);

/// Returns the spec with every reference's value filled in.
///
/// Values inside lists go to the record instead of the resource. A composer owns a list whole, so
/// each of its applies would conflict with ours or undo it.
pub async fn resolve(pass: &mut Pass<'_, impl Cluster>, record: &mut Record) -> Result<Json, Halt> {
    let resource = pass.resource().clone();
    let (mut spec, mut patch, mut resolved) =
        (resource.spec().clone(), Json::Null, BTreeMap::new());
    for referrer in referrers(pass.kind(), &resource, record) {
        let (value, pointers) = match (referrer.look_up(pass.world).await?, &referrer.remembered) {
            (Some(found), _) => found,
            (None, Some(remembered)) => (remembered.clone(), Json::Null),
            (None, None) => continue,
        };
        let Holder { property, json, place } = &referrer.holder;
        if let Some(object) = spec[referrer.section].pointer_mut(&place.pointer) {
            object[&property.json] = value.clone();
        }
        if place.in_list {
            resolved.insert(referrer.key(), Resolved { source: referrer.pointer_fields(), value });
        } else if value != json[&property.json] || pointers != *referrer.given() {
            let steps = place.pointer.split('/').skip(1);
            let steps = steps.map(|step| step.replace("~1", "/").replace("~0", "~"));
            let object = steps.fold(&mut patch[referrer.section], |object, step| &mut object[step]);
            object[&property.json] = value;
            object[&referrer.reference.ref_field] = pointers;
        }
    }
    record.resolved = resolved;
    if !patch.is_null() {
        pass.patch(json!({"spec": patch}), Writer::ReferenceResolver).await?;
    }
    Ok(spec)
}

/// What a pass would ask for, so that a caller can see to those resources first.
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

fn referrers<'a>(
    kind: &'a Kind,
    resource: &'a Resource,
    record: &Record,
) -> Vec<ReferenceField<'a>> {
    let mut referrers = Vec::new();
    for (section, root) in [("forProvider", FOR_PROVIDER), ("initProvider", INIT_PROVIDER)] {
        for holder in manifest::visit(&kind.layout, &resource.spec()[section], root) {
            let Some(reference) = &holder.property.reference else { continue };
            let mut referrer =
                ReferenceField { resource, section, holder, reference, remembered: None };
            if let Some(earlier) = record.resolved.get(&referrer.key())
                && earlier.source == referrer.pointer_fields()
                && !referrer.is_set()
            {
                referrer.remembered = Some(earlier.value.clone());
            }
            referrers.push(referrer);
        }
    }
    referrers
}

impl<'a> ReferenceField<'a> {
    fn key(&self) -> String {
        self.spell(&self.holder.property.json)
    }

    fn spell(&self, field: &str) -> String {
        format!("{}.{field}", self.holder.place.field)
    }

    fn given(&self) -> &'a Json {
        &self.holder.json[&self.reference.ref_field]
    }

    fn selector(&self) -> &'a Json {
        &self.holder.json[&self.reference.selector_field]
    }

    fn pointer_fields(&self) -> Json {
        json!([self.given(), self.selector()])
    }

    fn is_set(&self) -> bool {
        let value = &self.holder.json[&self.holder.property.json];
        !value.is_null() && *value != json!([]) && *value != ""
    }

    fn source(&self) -> ValueSource<'a> {
        let pointers: Vec<&Json> = match self.given() {
            Json::Null => Vec::new(),
            Json::Array(all) => all.iter().collect(),
            one => vec![one],
        };
        let selector = self.selector();
        let is_always = |pointer: &Json| pointer["policy"]["resolve"] == "Always";
        let follows = is_always(selector) || pointers.iter().any(|pointer| is_always(pointer));
        let has_value = self.is_set() || self.remembered.is_some();
        if self.resource.is_deleted() || has_value && !follows {
            ValueSource::Settled
        } else if !selector.is_null() && (pointers.is_empty() || is_always(selector)) {
            ValueSource::Selector(selector)
        } else {
            ValueSource::Pointers(pointers)
        }
    }

    fn named(&self, pointer: &Json) -> TargetQuery {
        self.query(pointer, Target::Named(pointer["name"].as_str().unwrap_or_default().to_owned()))
    }

    fn labelled(&self, selector: &Json) -> TargetQuery {
        let labels = serde_json::from_value(selector["matchLabels"].clone()).unwrap_or_default();
        self.query(selector, Target::Labelled(labels))
    }

    fn query(&self, pointer: &Json, target: Target) -> TargetQuery {
        let given = pointer["namespace"].as_str().filter(|given| !given.is_empty());
        let namespace = self.resource.namespace().map(|own| given.unwrap_or(own).to_owned());
        TargetQuery { kind: self.reference.to.clone(), namespace, target }
    }

    /// The field's value and its reference, or `None` to leave both as they are.
    async fn look_up(&self, cluster: &mut impl Cluster) -> Result<Option<Pointed>, Halt> {
        let (source, mut found) = (self.source(), Vec::new());
        match &source {
            ValueSource::Settled => {}
            ValueSource::Selector(selector) => {
                found =
                    self.select(selector, cluster.find_targets(self.labelled(selector)).await?)?
            }
            ValueSource::Pointers(pointers) => {
                for pointer in pointers {
                    let targets = cluster.find_targets(self.named(pointer)).await?;
                    found.extend(self.follow(pointer, targets.first())?);
                }
            }
        }
        let form = &self.holder.property.form;
        let mut found = found.into_iter().map(|(value, pointer)| (fitted(value, form), pointer));
        if !form.is_array() || found.len() == 0 {
            return Ok(found.next());
        }
        let (values, pointers): (Vec<Json>, Vec<Json>) = found.unzip();
        Ok(Some(match source {
            ValueSource::Selector(_) => (values.into(), pointers.into()),
            // An optional reference that found nothing stays in the spec.
            _ => (values.into(), self.given().clone()),
        }))
    }

    fn follow(
        &self,
        pointer: &Json,
        target: Option<&Found>,
    ) -> Result<Option<Pointed>, FieldError> {
        let value = match target {
            Some(target) => self.value_of(target),
            None => Err(format!(
                "waiting for {} {}, which does not exist",
                self.reference.to.kind,
                pointer["name"].as_str().unwrap_or_default()
            )),
        };
        let value = self.unless_optional(value, pointer, &self.reference.ref_field)?;
        Ok(value.map(|value| (value, pointer.clone())))
    }

    fn select(&self, selector: &Json, mut targets: Vec<Found>) -> Result<Vec<Pointed>, FieldError> {
        let (own, field) = (self.resource, &self.reference.selector_field);
        let siblings_only = selector["matchControllerRef"] == true;
        let is_sibling = |target: &Resource| {
            target.controller_uid().is_some() && target.controller_uid() == own.controller_uid()
        };
        targets.retain(|target| {
            target.resource().uid() != own.uid()
                && (!siblings_only || is_sibling(target.resource()))
        });
        targets.sort_by(|a, b| a.resource().name().cmp(b.resource().name()));
        if !self.holder.property.form.is_array() {
            targets.truncate(1);
        }
        if targets.is_empty() {
            let siblings = if siblings_only { " and has the same controller" } else { "" };
            let problem =
                format!("waiting for a {} that matches{siblings}", self.reference.to.kind);
            self.unless_optional(Err(problem), selector, field)?;
        }
        let mut found = Vec::new();
        for target in &targets {
            let mut pointer = json!({"name": target.resource().name()});
            if target.resource().namespace() != own.namespace() {
                pointer["namespace"] = target.resource().namespace().into();
            }
            let value = self.unless_optional(self.value_of(target), selector, field)?;
            found.extend(value.map(|value| (value, pointer)));
        }
        found.sort_by_cached_key(|(value, _)| value.to_string());
        found.dedup_by(|a, b| a.0 == b.0 && a.0 != manifest::unknown());
        Ok(found)
    }

    fn value_of(&self, target: &Found) -> Result<Json, String> {
        match (reference_value(self.reference, target.resource()), target) {
            (Err(_), Found::Planned(_)) => Ok(manifest::unknown()),
            (value, _) => value,
        }
    }

    fn unless_optional(
        &self,
        value: Result<Json, String>,
        pointer: &Json,
        field: &str,
    ) -> Result<Option<Json>, FieldError> {
        match value {
            Err(problem) if pointer["policy"]["resolution"] != "Optional" => {
                Err(FieldError::new(self.spell(field), problem))
            }
            value => Ok(value.ok()),
        }
    }
}

/// What a reference takes from its target, or else what it waits for.
pub fn reference_value(reference: &Reference, target: &Resource) -> Result<Json, String> {
    fn under<'a>(json: &'a Json, path: &str) -> &'a Json {
        // An embedded list has no position, and a definition may leave a position out.
        path.split('.').fold(json, |json, step| match (step.parse::<usize>(), json.is_array()) {
            (Ok(index), true) => &json[index],
            (Ok(_), false) => json,
            (Err(_), true) => &json[0][step],
            (Err(_), false) => &json[step],
        })
    }
    let is_value = |json: &&Json| !json.is_null() && **json != "";
    let value = match &reference.value {
        None => target.external_name().map(Json::from),
        Some(path) => [&target.status()["atProvider"], &target.spec()["forProvider"]]
            .map(|json| under(json, path))
            .into_iter()
            .find(is_value)
            .cloned(),
    };
    let value = value.map(|value| match (&reference.prefix, value.as_str()) {
        (Some(prefix), Some(text)) => format!("{prefix}{text}").into(),
        _ => value,
    });
    let wanted = reference
        .value
        .as_ref()
        .map_or("an external name".to_owned(), |path| format!("status.atProvider.{path}"));
    value.ok_or_else(|| {
        format!("waiting for {} {} to have {wanted}", reference.to.kind, target.name())
    })
}

/// An external name is always text, even where the field wants a number, and the other way round.
fn fitted(value: Json, form: &Form) -> Json {
    match (form, &value) {
        (Form::List(element) | Form::Set(element), _) => fitted(value, element),
        (Form::String, Json::Number(number)) => number.to_string().into(),
        (Form::Number, Json::String(text)) => text.parse().map_or(value.clone(), Json::Number),
        _ => value,
    }
}
