//! References and selectors.

use std::collections::BTreeMap;

use jetbridge_model::{
    FieldError, Form, Reference,
    manifest::{self, Holder},
};
use serde_json::{Value as Json, json};

use super::{
    Flow, Pass,
    ask::answer,
    desired::{FOR_PROVIDER, INIT_PROVIDER},
};
use crate::{
    Answer, Effect, Resource, Target, TargetQuery, Writer, policy::Policies, record::Resolved,
};

fn has_policy(pointer: &Json, name: &str, value: &str) -> bool {
    pointer["policy"][name] == value
}

impl Pass<'_> {
    /// The spec with every reference's value filled in.
    ///
    /// Values inside lists go to the record instead of the resource. A composer owns a list whole, so
    /// each of its applies would conflict with ours or undo it.
    pub(super) fn resolve_references(&mut self) -> Flow<Json> {
        let given = self.resource.spec().clone();
        let (mut spec, mut patch, mut remembered) = (given.clone(), Json::Null, BTreeMap::new());
        for (section, root) in [("forProvider", FOR_PROVIDER), ("initProvider", INIT_PROVIDER)] {
            for holder in manifest::visit(&self.kind.layout, &given[section], root) {
                let Some(reference) = &holder.property.reference else { continue };
                let (name, place) = (&holder.property.json, &holder.place);
                let key = format!("{}.{name}", place.field);
                let source = json!([
                    holder.json[&reference.ref_field],
                    holder.json[&reference.selector_field]
                ]);
                let earlier = self
                    .record
                    .resolved
                    .get(&key)
                    .filter(|earlier| earlier.source == source)
                    .map(|earlier| earlier.value.clone());
                let current = Some(holder.json[name].clone())
                    .filter(|value| *value != json!([]) && *value != "" && !value.is_null());
                let (value, pointers) = match self.resolve(
                    &holder,
                    reference,
                    current.is_some() || earlier.is_some(),
                )? {
                    Some(resolved) => resolved,
                    None => match earlier.filter(|_| current.is_none()) {
                        Some(earlier) => (earlier, Json::Null),
                        None => continue,
                    },
                };
                if let Some(object) = spec[section].pointer_mut(&place.pointer) {
                    object[name] = value.clone();
                }
                if place.in_list {
                    remembered.insert(key, Resolved { source, value });
                } else if value != holder.json[name]
                    || pointers != holder.json[&reference.ref_field]
                {
                    let steps = place
                        .pointer
                        .split('/')
                        .skip(1)
                        .map(|step| step.replace("~1", "/").replace("~0", "~"));
                    let object = steps.fold(&mut patch[section], |object, step| &mut object[step]);
                    (object[name], object[&reference.ref_field]) = (value, pointers);
                }
            }
        }
        self.record.resolved = remembered;
        if !patch.is_null() {
            self.patch(json!({"spec": patch}), Writer::ReferenceResolver)?;
        }
        Ok(spec)
    }

    /// The value and the references that give it, or `None` to leave the field as it is.
    fn resolve(
        &mut self,
        holder: &Holder<'_>,
        reference: &Reference,
        has_value: bool,
    ) -> Flow<Option<(Json, Json)>> {
        let (given, selector) =
            (&holder.json[&reference.ref_field], &holder.json[&reference.selector_field]);
        let pointers = given.as_array().map_or_else(
            || Vec::from_iter((!given.is_null()).then_some(given)),
            |all| all.iter().collect(),
        );
        let always = |pointer: &Json| has_policy(pointer, "resolve", "Always");
        if self.resource.is_deleted()
            || has_value && !always(selector) && !pointers.iter().any(|pointer| always(pointer))
        {
            return Ok(None);
        }
        let many = holder.property.form.is_array();
        let at = |field: &str| format!("{}.{field}", holder.place.field);
        let mut found = Vec::new();
        if !selector.is_null() && (pointers.is_empty() || always(selector)) {
            found = self.select(reference, selector, many, &at(&reference.selector_field))?;
        } else {
            for pointer in pointers {
                let value = self.follow(reference, pointer, &at(&reference.ref_field))?;
                found.extend(value.map(|value| (value, pointer.clone())));
            }
        }
        let (values, pointers): (Vec<Json>, Vec<Json>) = found
            .into_iter()
            .map(|(value, pointer)| (fitted(value, &holder.property.form), pointer))
            .unzip();
        // An optional reference that found nothing stays in the spec.
        let selected =
            !selector.is_null() && (given.is_null() || *given == json!([]) || always(selector));
        Ok(match (values.first(), pointers.first()) {
            (Some(_), _) if many => {
                Some((values.into(), if selected { pointers.into() } else { given.clone() }))
            }
            (Some(value), Some(pointer)) => Some((value.clone(), pointer.clone())),
            _ => None,
        })
    }

    fn follow(&mut self, reference: &Reference, pointer: &Json, field: &str) -> Flow<Option<Json>> {
        let name = pointer["name"].as_str().unwrap_or_default();
        let value = match self.find(reference, pointer, Target::Named(name.to_owned()))?.first() {
            Some(target) => self.value_of(reference, target),
            None => Err(format!("waiting for {} {name}, which does not exist", reference.to.kind)),
        };
        unless_optional(value, pointer, field)
    }

    fn select(
        &mut self,
        reference: &Reference,
        selector: &Json,
        many: bool,
        field: &str,
    ) -> Flow<Vec<(Json, Json)>> {
        let labels: BTreeMap<String, String> =
            serde_json::from_value(selector["matchLabels"].clone()).unwrap_or_default();
        let mut targets = self.find(reference, selector, Target::Labelled(labels))?;
        let siblings_only = selector["matchControllerRef"] == true;
        let is_sibling = |target: &Resource| {
            target.controller_uid().is_some()
                && target.controller_uid() == self.resource.controller_uid()
        };
        targets.retain(|target| {
            target.uid() != self.resource.uid() && (!siblings_only || is_sibling(target))
        });
        targets.sort_by(|a, b| a.name().cmp(b.name()));
        targets.truncate(if many { usize::MAX } else { 1 });
        if targets.is_empty() {
            let siblings = if siblings_only { " and has the same controller" } else { "" };
            unless_optional(
                Err(format!("waiting for a {} that matches{siblings}", reference.to.kind)),
                selector,
                field,
            )?;
        }
        let mut found = Vec::new();
        for target in &targets {
            let mut pointer = json!({"name": target.name()});
            if target.namespace() != self.resource.namespace() {
                pointer["namespace"] = target.namespace().into();
            }
            found.extend(
                unless_optional(self.value_of(reference, target), selector, field)?
                    .map(|value| (value, pointer)),
            );
        }
        found.sort_by_key(|(value, _)| value.to_string());
        found.dedup_by(|a, b| a.0 == b.0 && a.0 != manifest::unknown());
        Ok(found)
    }

    /// A preview need not wait for a target that is yet to be created.
    fn value_of(&self, reference: &Reference, target: &Resource) -> Result<Json, String> {
        let is_to_come = self.previewing
            && target.status()["plan"]["action"] == "Create"
            && Policies::of(target, true)
                .is_ok_and(|policies| policies.is_some_and(|may| may.create));
        reference_value(reference, target)
            .or_else(|problem| if is_to_come { Ok(manifest::unknown()) } else { Err(problem) })
    }

    fn find(
        &mut self,
        reference: &Reference,
        pointer: &Json,
        target: Target,
    ) -> Flow<Vec<Resource>> {
        let namespace = self.resource.namespace().map(|own| {
            pointer["namespace"]
                .as_str()
                .filter(|given| !given.is_empty())
                .unwrap_or(own)
                .to_owned()
        });
        let query = TargetQuery { kind: reference.to.clone(), namespace, target };
        Ok(answer!(self, Effect::FindTargets(query), Answer::Targets(targets) => targets.clone()))
    }
}

fn unless_optional(value: Result<Json, String>, pointer: &Json, field: &str) -> Flow<Option<Json>> {
    match value {
        Err(problem) if !has_policy(pointer, "resolution", "Optional") => {
            Err(FieldError::new(field, problem).into())
        }
        value => Ok(value.ok()),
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
