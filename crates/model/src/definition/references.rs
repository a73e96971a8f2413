//! Applies the `references` section.

use std::collections::{BTreeMap, HashMap};

use super::{
    draft::Draft,
    fields::{Holds, Need},
    findings::{Checker, Findings},
    syntax::{File, ReferenceEntry, Table},
};
use crate::{FieldRules, Names, Reference, Rules, camel_case};

/// Each `type` or `type.attribute` that a definition refers to: the kind, and the value's path.
pub struct Targets<'a>(HashMap<&'a str, (Names, Option<String>)>);

impl<'a> Targets<'a> {
    pub fn find(
        files: &'a [File],
        drafts: &BTreeMap<&str, Draft<'_>>,
        findings: &mut Findings,
    ) -> Self {
        let mut targets = HashMap::new();
        for file in files {
            for (key, entry) in file.references.0.iter().flat_map(|(_, fields)| &fields.0) {
                let Some(ReferenceEntry(target)) = entry else { continue };
                let (type_name, path) = match target.to.split_once('.') {
                    Some((type_name, path)) => (type_name, Some(path)),
                    None => (target.to.as_str(), None),
                };
                let Some(draft) = drafts.get(type_name) else {
                    findings.unknown_type(file, key, type_name, drafts.keys().copied());
                    continue;
                };
                if let Some(path) = path.filter(|path| draft.fields.get(path).is_none()) {
                    findings.add(file.mistake(key, draft.fields.explain(path, Need::Field)));
                    continue;
                }
                let value = path.map(|path| spell(path, &draft.rules.fields).join("."));
                targets.insert(target.to.as_str(), (draft.rules.names.clone(), value));
            }
        }
        Self(targets)
    }
}

/// The steps of a Terraform path, as manifests name them.
fn spell(path: &str, rules: &FieldRules) -> Vec<String> {
    let ends = path.match_indices('.').map(|(at, _)| at).chain([path.len()]);
    let step = |(name, end): (&str, usize)| {
        rules.renamed.get(&path[..end]).cloned().unwrap_or_else(|| camel_case(name))
    };
    path.split('.').zip(ends).map(step).collect()
}

pub fn apply(
    entries: &Table<Option<ReferenceEntry>>,
    targets: &Targets<'_>,
    rules: &mut Rules,
    checker: &mut Checker<'_>,
) {
    let Rules { names, fields: rules, .. } = rules;
    for (path, entry) in &entries.0 {
        for field in checker.select(path, Need::Referable) {
            // Whatever a rule said of this field no longer holds.
            rules.references.remove(&field.path);
            let Some(ReferenceEntry(target)) = entry else { continue };
            let Some((to, value)) = targets.0.get(target.to.as_str()) else { continue };
            let is_own_name = to == names && !field.path.contains('.');
            if checker.is_rule && is_own_name {
                continue;
            }
            let name = spell(&field.path, rules).pop().unwrap_or_default();
            let suffix = if field.holds == Holds::Scalars { "Refs" } else { "Ref" };
            let reference = Reference {
                to: to.clone(),
                value: value.clone(),
                prefix: target.prefix.clone(),
                ref_field: target.ref_field.clone().unwrap_or_else(|| format!("{name}{suffix}")),
                selector_field: target
                    .selector
                    .clone()
                    .unwrap_or_else(|| format!("{name}Selector")),
            };
            if target
                .ref_field
                .iter()
                .chain(&target.selector)
                .all(|name| checker.check_field_name(path, name))
            {
                rules.references.insert(field.path.clone(), reference);
            }
        }
    }
}
