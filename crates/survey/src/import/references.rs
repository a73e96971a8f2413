//! Turns values that point at other imported objects into references.

use std::collections::HashMap;

use jetbridge_lifecycle::{Resource, annotation, reference_value};
use jetbridge_model::{
    ImportRules, Names, Reference,
    manifest::{self, Section, to_json},
};
use serde_json::{Value as Json, json};

use super::{found::Found, naming::Member};

/// An object as a reference would see its resource.
pub fn as_target(found: &Found, name: &str, external_name: Option<&str>) -> Resource {
    let shown = to_json(
        &found.kind.layout,
        &found.kind.block().without_secrets(&found.object.state),
        Section::Status,
    );
    let metadata = json!({"name": name, "uid": name, "annotations": {annotation::EXTERNAL_NAME: external_name}});
    json!({"metadata": metadata, "status": {"atProvider": shown}}).into()
}

/// What a reference is to, and how it takes its value.
type Lookup = (String, String, Option<String>, Option<String>);

fn lookup(reference: &Reference) -> Lookup {
    (
        reference.to.group.clone(),
        reference.to.kind.clone(),
        reference.value.clone(),
        reference.prefix.clone(),
    )
}

pub struct Targets<'a> {
    rules: &'a ImportRules,
    /// The keys are group, kind and name.
    resources: HashMap<(&'a str, &'a str, &'a str), Resource>,
    by_value: HashMap<Lookup, HashMap<String, Vec<&'a Member>>>,
}

fn key(member: &Member) -> (&str, &str, &str) {
    let names = &member.object.found.kind.rules.names;
    (&names.group, &names.kind, &member.name)
}

impl<'a> Targets<'a> {
    pub fn new(members: &'a [Member], rules: &'a ImportRules) -> Self {
        let target = |member: &Member| {
            as_target(&member.object.found, &member.name, Some(&member.object.external_name))
        };
        let resources: HashMap<_, _> =
            members.iter().map(|member| (key(member), target(member))).collect();
        let mut by_value: HashMap<Lookup, HashMap<String, Vec<&Member>>> = HashMap::new();
        for reference in members
            .iter()
            .flat_map(|member| member.object.found.kind.rules.fields.references.values())
        {
            by_value.entry(lookup(reference)).or_insert_with(|| {
                let mut values: HashMap<String, Vec<&Member>> = HashMap::new();
                for member in members
                    .iter()
                    .filter(|member| member.object.found.kind.rules.names == reference.to)
                {
                    if let Some(Ok(Json::String(value))) =
                        resources.get(&key(member)).map(|target| reference_value(reference, target))
                    {
                        values.entry(value).or_default().push(member);
                    }
                }
                values
            });
        }
        Self { rules, resources, by_value }
    }

    pub fn find(&self, kind: &Names, name: &str) -> Option<Resource> {
        self.resources.get(&(kind.group.as_str(), kind.kind.as_str(), name)).cloned()
    }

    /// Adds a reference beside each value that one would supply, and returns those values' JSON pointers.
    pub fn link(&self, from: &Member, for_provider: &mut Json) -> Vec<String> {
        let (given, mut linked) = (for_provider.clone(), Vec::new());
        for holder in manifest::visit(&from.object.found.kind.layout, &given, "") {
            let Some(reference) = &holder.property.reference else { continue };
            let pointer = |value: &Json| {
                Some(json!({"name": self.only_target(from, reference, value.as_str()?)?.name}))
            };
            let pointers = match &holder.json[&holder.property.json] {
                // References replace a list whole.
                Json::Array(values) if !values.is_empty() => values.iter().map(pointer).collect(),
                value => pointer(value),
            };
            if let (Some(pointers), Some(object)) =
                (pointers, for_provider.pointer_mut(&holder.place.pointer))
            {
                object[&reference.ref_field] = pointers;
                linked.push(format!("{}/{}", holder.place.pointer, holder.property.json));
            }
        }
        linked
    }

    /// A bare name means the object in the same region and under the same parents.
    fn only_target(&self, from: &Member, reference: &Reference, value: &str) -> Option<&Member> {
        let candidates = self.by_value.get(&lookup(reference))?.get(value)?;
        // An absolute path, like a whole ID, needs no region or parent beside it.
        let is_whole_id = self.rules.is_whole_id(value) || value.starts_with('/');
        let is_beside = |target: &Member| {
            let mut theirs = target.object.identifiers.as_object().into_iter().flatten();
            theirs.all(|(name, value)| {
                from.object.identifiers.get(name).is_none_or(|ours| ours == value)
            })
        };
        let mut fitting = candidates.iter().filter(|target| {
            !std::ptr::eq(**target, from)
                && (is_whole_id && candidates.len() == 1 || is_beside(target))
        });
        fitting.next().copied().filter(|_| fitting.next().is_none())
    }
}
