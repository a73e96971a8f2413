//! Minimal late initialisation: only what would otherwise change the live object.

use jetbridge_model::{
    Form,
    manifest::{Section, form_to_json},
};
use jetbridge_value::{Change, Path, Step, Value};
use serde_json::{Value as Json, json};

use super::{Flow, Pass, desired::Desired, write_only::Digests};
use crate::{Writer, immaterial::field_at};

impl Pass<'_> {
    /// The unset field whose observed value `change` would wipe, unless its author just removed it.
    pub(super) fn to_initialize(
        &self,
        change: &Change,
        desired: &Desired,
        state: &Value,
    ) -> Option<Path> {
        let (path, field) = field_at(self.kind.block(), &change.path)?;
        let root = path.root()?;
        let is_eligible = self.policies.late_initialize
            && desired.initial.at(&path).is_null()
            && field.is_argument()
            && !field.computed
            && !self.kind.rules.lifecycle.deletion_arguments.contains(root)
            && !self.record.authored.contains(&path.to_string())
            && !self.is_write_only_version(&path);
        let is_unset =
            state.at(&path).is_null() || change.before.is_zero() && change.after.is_zero();
        (is_eligible && !is_unset).then_some(path)
    }

    /// Writes observed values into the spec. Secrets, and fields inside lists, which a composer owns
    /// whole, are left out: they stay as they are without being written down.
    pub(super) fn late_initialize(&mut self, paths: &[Path], state: &Value) -> Flow<()> {
        let minimal = self.kind.block().rebuild(
            &self.without_tags(state, &super::tags::OWN),
            &|field, value| {
                if field.computed || !field.required && value.is_zero() {
                    Value::Null
                } else {
                    value
                }
            },
        );
        let mut patch = Json::Null;
        for path in paths {
            let Some((names, form)) = self.spec_place(path) else { continue };
            let value = Some(minimal.at(path))
                .filter(|value| !value.is_null() || !form.is_scalar())
                .unwrap_or(state.at(path));
            if let Some(json) = form_to_json(form, value, Section::Spec) {
                *names.iter().fold(&mut patch, |object, name| &mut object[name]) = json;
                self.record.authored.insert(path.to_string());
            }
        }
        if !patch.is_null() {
            self.patch(json!({"spec": {"forProvider": patch}}), Writer::Controller)?;
            // It holds for the new generation too, and `kubectl wait` checks that.
            self.condition("Ready", "True", "Available", "");
        }
        Ok(())
    }

    /// The JSON names that lead to `path`, if it can be written on its own.
    fn spec_place(&self, path: &Path) -> Option<(Vec<String>, &Form)> {
        let (_, field) = field_at(self.kind.block(), path)?;
        if field.is_secret() || field.nested().is_some_and(|nested| nested.block.holds_secrets()) {
            return None;
        }
        let (mut names, mut form) = (Vec::new(), None);
        for step in &path.0 {
            let object = match (form, step) {
                (Some(&Form::Embedded { .. }), Step::Index(_)) => continue,
                (None, _) => &self.kind.layout,
                (Some(Form::Object(object) | Form::Embedded { object, .. }), _) => object,
                _ => return None,
            };
            let Step::Name(name) = step else { return None };
            let property =
                object.property(name).filter(|property| property.in_spec && !property.secret)?;
            names.push(property.json.clone());
            form = Some(&property.form);
        }
        Some((names, form?))
    }

    /// Notes what the spec said when the object matched it, to tell later what its author removed.
    pub(super) fn note_converged(&mut self, enforced: &Value, write_only: Digests) {
        // Late initialisation in this pass has added to the spec.
        let earlier =
            self.stored.as_ref().map(|stored| stored.authored.clone()).unwrap_or_default();
        self.record.authored.retain(|path| !earlier.contains(path));
        self.kind.block().walk(enforced, &mut |path, _, value| {
            if !value.is_null() {
                self.record.authored.insert(path.to_string());
            }
            !matches!(value, Value::Set(_))
        });
        self.record.write_only = write_only;
    }
}
