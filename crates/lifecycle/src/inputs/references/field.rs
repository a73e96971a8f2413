//! The fields of a spec that can take their values from other resources.

use jetbridge_model::{
    Kind, Reference,
    manifest::{self, Holder},
};
use serde_json::{Value as Json, json};

use super::value::{fitted, reference_value};
use crate::{
    desired::{FOR_PROVIDER, INIT_PROVIDER},
    record::Record,
    resource::Resource,
    world::{Reads, Target, TargetQuery},
};

pub struct ReferenceField<'a> {
    pub resource: &'a Resource,
    pub section: &'static str,
    pub holder: Holder<'a>,
    pub reference: &'a Reference,
    /// The value that the record has for the same reference and selector, if the spec has none.
    pub remembered: Option<Json>,
}

/// Where a field's value is to come from.
pub enum ValueSource<'a> {
    /// It keeps the value that it has.
    Settled,
    Selector(&'a Json),
    Pointers(Vec<&'a Json>),
}

pub fn referrers<'a>(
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
    pub fn key(&self) -> String {
        self.spell(&self.holder.property.json)
    }

    pub fn spell(&self, field: &str) -> String {
        format!("{}.{field}", self.holder.place.field)
    }

    /// A JSON pointer from the spec.
    pub fn place(&self) -> String {
        format!("/{}{}/{}", self.section, self.holder.place.pointer, self.holder.property.json)
    }

    /// The keys and positions that lead from the spec to this field, or to its sibling `name`.
    pub fn steps(&self, name: &str) -> Vec<String> {
        let inner = self.holder.place.pointer.split('/').skip(1);
        let inner = inner.map(|step| step.replace("~1", "/").replace("~0", "~"));
        [self.section.to_owned()].into_iter().chain(inner).chain([name.to_owned()]).collect()
    }

    /// Terraform's name for the top-level argument that holds the field.
    pub fn argument(&self, kind: &Kind) -> String {
        let root = self.holder.place.pointer.split('/').nth(1);
        let outer = kind.layout.properties.iter().find(|property| Some(&*property.json) == root);
        outer.unwrap_or(self.holder.property).name.clone()
    }

    pub fn given(&self) -> &'a Json {
        &self.holder.json[&self.reference.ref_field]
    }

    pub fn pointers(&self) -> Vec<&'a Json> {
        match self.given() {
            Json::Null => Vec::new(),
            Json::Array(all) => all.iter().collect(),
            one => vec![one],
        }
    }

    pub fn selector(&self) -> &'a Json {
        &self.holder.json[&self.reference.selector_field]
    }

    pub fn pointer_fields(&self) -> Json {
        json!([self.given(), self.selector()])
    }

    fn is_set(&self) -> bool {
        let value = &self.holder.json[&self.holder.property.json];
        !value.is_null() && *value != json!([]) && *value != ""
    }

    /// The value that it has so far.
    pub fn value(&self) -> Option<Json> {
        let in_spec = self.is_set().then(|| self.holder.json[&self.holder.property.json].clone());
        in_spec.or_else(|| self.remembered.clone())
    }

    /// Whether the spec has its value, and no policy says to resolve it anew.
    pub fn is_kept_in_spec(&self) -> bool {
        self.is_set() && matches!(self.source(), ValueSource::Settled)
    }

    pub fn source(&self) -> ValueSource<'a> {
        let (pointers, selector) = (self.pointers(), self.selector());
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

    pub fn named(&self, pointer: &Json) -> TargetQuery {
        self.query(pointer, Target::Named(pointer["name"].as_str().unwrap_or_default().to_owned()))
    }

    pub fn labelled(&self, selector: &Json) -> TargetQuery {
        let labels = serde_json::from_value(selector["matchLabels"].clone()).unwrap_or_default();
        let own = self.resource.controller_uid().filter(|_| selector["matchControllerRef"] == true);
        TargetQuery {
            controller: own.map(str::to_owned),
            ..self.query(selector, Target::Labelled(labels))
        }
    }

    fn query(&self, pointer: &Json, target: Target) -> TargetQuery {
        let given = pointer["namespace"].as_str().filter(|given| !given.is_empty());
        let namespace = self.resource.namespace().map(|own| given.unwrap_or(own).to_owned());
        let reads = Reads::Value(self.reference.value.clone());
        TargetQuery { kind: self.reference.to.clone(), namespace, target, controller: None, reads }
    }

    /// Whether the selector would take this target.
    pub fn selects(&self, target: &Resource) -> bool {
        let (own, selector) = (self.resource, self.selector());
        let is_sibling =
            target.controller_uid().is_some() && target.controller_uid() == own.controller_uid();
        let mut labels = selector["matchLabels"].as_object().into_iter().flatten();
        target.uid() != own.uid()
            && (is_sibling || selector["matchControllerRef"] != true)
            && labels.all(|(label, value)| target.metadata()["labels"][label] == *value)
    }

    pub fn pointer_to(&self, target: &Resource) -> Json {
        let mut pointer = json!({"name": target.name()});
        if target.namespace() != self.resource.namespace() {
            pointer["namespace"] = target.namespace().into();
        }
        pointer
    }

    pub fn describe(&self, target: &Resource) -> String {
        format!("{} {}", self.reference.to.kind, target.name())
    }

    /// What the field takes from this target, or else what it waits for.
    pub fn value_in(&self, target: &Resource) -> Result<Json, String> {
        reference_value(self.reference, target)
            .map(|value| fitted(value, &self.holder.property.form))
    }
}
