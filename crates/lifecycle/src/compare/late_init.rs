//! Minimal late initialisation: only what would otherwise change the live object.

use std::collections::BTreeSet;

use jetbridge_model::{
    Form, Kind,
    manifest::{Section, form_to_json},
};
use jetbridge_value::{Change, Path, Step, Value};
use serde_json::Value as Json;

use crate::{desired::Inputs, immaterial::field_at, record::Record, tags, write_only};

/// The unset fields that keep their observed values.
#[derive(Default)]
pub struct LateInit(Vec<Path>);

impl LateInit {
    /// Takes the unset field whose observed value `change` would wipe, unless its author just removed it.
    pub fn offer(
        &mut self,
        kind: &Kind,
        record: &Record,
        inputs: &Inputs,
        state: &Value,
        change: &Change,
    ) -> Option<Path> {
        let (path, field) = field_at(kind.block(), &change.path)?;
        let is_eligible = inputs.policies.late_initialize
            && inputs.desired.initial.at(&path).is_null()
            && field.is_argument()
            && !field.computed
            && !kind.rules.lifecycle.deletion_arguments.contains(path.root()?)
            && !record.authored.contains(&path.to_string())
            && !write_only::is_version(kind, &path);
        let is_unset =
            state.at(&path).is_null() || change.before.is_zero() && change.after.is_zero();
        if !is_eligible || is_unset {
            return None;
        }
        self.0.push(path.clone());
        Some(path)
    }

    /// Returns a patch for `forProvider` with the fields that it sets. Secrets, and fields inside lists,
    /// which a composer owns whole, stay as they are without being written down.
    pub fn to_patch(&self, kind: &Kind, state: &Value) -> Option<(Json, BTreeSet<String>)> {
        if self.0.is_empty() {
            return None;
        }
        let minimal =
            kind.block().rebuild(&tags::without(kind, state, &tags::OWN), &|field, value| {
                if field.computed || !field.required && value.is_zero() {
                    Value::Null
                } else {
                    value
                }
            });
        let (mut patch, mut fields) = (Json::Null, BTreeSet::new());
        for path in &self.0 {
            let Some((names, form)) = spec_place(kind, path) else { continue };
            let value = match minimal.at(path) {
                Value::Null if form.is_scalar() => state.at(path),
                value => value,
            };
            if let Some(json) = form_to_json(form, value, Section::Spec) {
                *names.iter().fold(&mut patch, |object, name| &mut object[name]) = json;
                fields.insert(path.to_string());
            }
        }
        (!fields.is_empty()).then_some((patch, fields))
    }
}

/// The JSON names that lead to `path`, if it can be written on its own.
fn spec_place<'a>(kind: &'a Kind, path: &Path) -> Option<(Vec<&'a str>, &'a Form)> {
    let (_, field) = field_at(kind.block(), path)?;
    if field.is_secret() || field.nested().is_some_and(|nested| nested.block.holds_secrets()) {
        return None;
    }
    let (mut names, mut form) = (Vec::new(), None);
    for step in &path.0 {
        let object = match (form, step) {
            (Some(&Form::Embedded { .. }), Step::Index(_)) => continue,
            (None, _) => &kind.layout,
            (Some(Form::Object(object) | Form::Embedded { object, .. }), _) => object,
            _ => return None,
        };
        let Step::Name(name) = step else { return None };
        let property =
            object.property(name).filter(|property| property.in_spec && !property.secret)?;
        names.push(property.json.as_str());
        form = Some(&property.form);
    }
    Some((names, form?))
}
