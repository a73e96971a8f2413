//! Where the left-out fields of a spec lie, and the forms that their values take.

use std::collections::BTreeSet;

use jetbridge_model::{Form, Kind, Property};
use jetbridge_value::{Field, Path, Step, Value, json};
use serde_json::Value as Json;

use crate::{
    desired::Inputs,
    record::{FirstValue, Origin, Role},
    tags, write_only,
};

/// Calls `visit` for each argument that a spec could set, down to where `config` ends. It does not
/// enter sets, whose elements have no address.
pub fn each_argument<'a>(
    kind: &'a Kind,
    config: &'a Value,
    mut visit: impl FnMut(&Path, &'a Field, &'a Value),
) {
    kind.block().walk(config, &mut |path, field, value| {
        let is_settable = property_at(kind, path).is_some_and(|property| property.in_spec)
            && !path
                .root()
                .is_some_and(|root| kind.rules.lifecycle.deletion_arguments.contains(root))
            && !write_only::is_version(kind, path);
        if is_settable {
            visit(path, field, value);
        }
        is_settable && !matches!(value, Value::Set(_))
    });
}

fn property_at<'a>(kind: &'a Kind, path: &Path) -> Option<&'a Property> {
    let (Step::Name(name), parent) = path.0.split_last()? else { return None };
    match parent {
        [] => kind.layout.property(name),
        _ => kind.layout.form_at(&Path(parent.to_vec()))?.object()?.property(name),
    }
}

/// A secret may be rotated, so none is ever put back.
pub fn is_remembered(field: &Field) -> bool {
    !field.is_secret() && !field.nested().is_some_and(|nested| nested.block.holds_secrets())
}

/// The state without the tags that other rules see to.
pub fn plain(kind: &Kind, inputs: &Inputs, state: &Value) -> Value {
    tags::foreign(kind, &inputs.tags, state)
}

/// The legacy plugin SDK shows an unset field as 0, as empty text or as an empty collection. It shows
/// `false` too, but a switch that is off has a value.
pub fn has_value(value: &Value) -> bool {
    matches!(value, Value::Bool(_)) || !value.is_zero() && value.is_wholly_known()
}

/// Leaves out what is computed or `blank` inside a value of this field.
pub fn sparse(field: &Field, value: &Value, blank: fn(&Value) -> bool) -> Value {
    let Some(nested) = field.nested() else { return value.clone() };
    nested.map_objects(value, &mut |object| {
        nested.block.rebuild(object, &|field, value| match field.computed
            || !field.required && blank(&value)
        {
            true => Value::Null,
            false => value,
        })
    })
}

/// As a person would write it.
pub fn tidy(field: &Field, value: &Value) -> Value {
    sparse(field, value, |value| !has_value(value))
}

/// We write no computed field, so one that is set shows the author's hand.
pub fn sets_computed(field: &Field, value: &Value) -> bool {
    let mut is_set = false;
    if let Some(nested) = field.nested() {
        for (_, object) in nested.objects(value, &Path::default()) {
            nested.block.walk(object, &mut |_, field, value| {
                is_set |= field.computed && !value.is_null();
                !is_set
            });
        }
    }
    is_set
}

pub fn is_same(field: &Field, one: &Value, other: &Value) -> bool {
    one.is_zero() && other.is_zero()
        || sparse(field, one, Value::is_zero) == sparse(field, other, Value::is_zero)
}

impl FirstValue {
    pub fn new(field: &Field, value: &Value, role: Role) -> Option<Self> {
        Some(Self {
            json: json::encode(&sparse(field, value, Value::is_null), &field.implied_type())
                .ok()?,
            role,
        })
    }
}

impl Origin {
    /// A value that no longer fits the plugin's schema is forgotten.
    pub fn value(&self, path: &Path, field: &Field) -> Option<(Value, Role)> {
        let FirstValue { json, role } = self.values.get(&path.to_string())?;
        Some((json::decode(json, &field.implied_type()).ok()?, *role))
    }
}

/// The JSON names that lead to `path`, unless it lies inside a list, which a composer owns whole.
pub fn spec_place<'a>(kind: &'a Kind, path: &Path) -> Option<(Vec<&'a str>, &'a Form)> {
    let (mut names, mut form) = (Vec::new(), None);
    for step in &path.0 {
        let object = match (form, step) {
            (Some(&Form::Embedded { .. }), Step::Index(_)) => continue,
            (None, _) => &kind.layout,
            (Some(Form::Object(object) | Form::Embedded { object, .. }), _) => object,
            _ => return None,
        };
        let Step::Name(name) = step else { return None };
        let property = object.property(name)?;
        names.push(property.json.as_str());
        form = Some(&property.form);
    }
    Some((names, form?))
}

/// What `json` holds under these names, each with the prefix.
pub fn under<'a>(json: &'a Json, prefix: &str, names: &[&str]) -> &'a Json {
    let path = ["spec", "forProvider"].iter().chain(names);
    path.fold(json, |json, name| &json[format!("{prefix}{name}")])
}

pub fn is_inside<'a>(path: &Path, places: impl IntoIterator<Item = &'a Path>) -> bool {
    places.into_iter().any(|place| path.starts_with(place))
}

/// The arguments that the spec leaves out or that are `left`, and in which two states of the object differ.
pub fn changed_in_cloud(
    kind: &Kind,
    inputs: &Inputs,
    left: &BTreeSet<Path>,
    states: [&Value; 2],
) -> Vec<Path> {
    let [before, after] = states.map(|state| plain(kind, inputs, state));
    let mut changed = Vec::new();
    each_argument(kind, &inputs.desired.initial, |path, field, given| {
        if (given.is_null() || left.contains(path))
            && !is_same(field, before.at(path), after.at(path))
        {
            changed.push(path.clone());
        }
    });
    changed
}
