//! The values that we add to the author's configuration, in the fields that it leaves out.
//!
//! A field goes back to its first value, or else to the plugin's default. With neither, it stays as
//! the cloud has it, since a sibling resource or an autoscaler may have set it.

use std::collections::{BTreeMap, BTreeSet};

use jetbridge_model::Kind;
use jetbridge_value::{Change, Field, Path, Planned, Value};

use super::{
    elements::{self, element_around},
    places::{
        each_argument, has_value, is_inside, is_remembered, is_same, plain, sets_computed, sparse,
        tidy,
    },
};
use crate::{
    desired::{Desired, Inputs, with_required},
    halt::Halt,
    immaterial::field_at,
    pass::Pass,
    record::{Record, Role},
    world::Plugin,
};

/// What has become of the left-out fields in one configuration.
#[derive(Clone, Default)]
pub struct Supplement {
    /// These have their first values.
    pub kept: BTreeSet<Path>,
    /// These stay as the cloud has them.
    pub left: BTreeSet<Path>,
    /// Those of `left` that someone has set since, and that could be unset again.
    strayed: BTreeSet<Path>,
    /// These would have a value of ours, but for what the author wrote.
    pub dropped: BTreeSet<Path>,
}

impl Supplement {
    /// What was merely left comes first, and so gives way first.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.left.iter().chain(&self.kept)
    }

    /// Has the plugin validate the spec together with our values, as `planned` has them.
    ///
    /// With no change to make, only drift can be in the author's way: a plugin may go on showing
    /// the author's field after the cloud has dropped it for one that excludes it.
    pub async fn validate(
        &self,
        pass: &mut Pass<'_, impl Plugin>,
        desired: &Desired,
        state: &Value,
        planned: &Value,
        has_changes: bool,
    ) -> Result<(), Halt> {
        let kind = pass.kind();
        let mut config = with_required(kind, desired.given(kind, state), state);
        let places = self
            .paths()
            .chain(&self.dropped)
            .filter(|path| has_changes || self.strayed.contains(path));
        let places = Vec::from_iter(places.filter_map(|path| field_at(kind.block(), path)));
        for (path, field) in &places {
            // A state has zeros where nothing is set, and a validation would take them for values.
            config.replace_at(path, sparse(field, planned.at(path), Value::is_zero));
        }
        if places.is_empty() { Ok(()) } else { Ok(pass.world.validate(&config).await?) }
    }
}

/// Works the supplement out, as the plans for one configuration come in.
pub struct Supplier<'a> {
    kind: &'a Kind,
    record: &'a Record,
    inputs: &'a Inputs,
    /// The arguments of the object. A new one has none.
    observed: Value,
    /// The same without the tags that other rules see to.
    plain: Value,
    /// The fields that the author leaves out, and that may take a value of ours.
    open: BTreeMap<Path, &'a Field>,
    pub supplement: Supplement,
}

impl<'a> Supplier<'a> {
    /// The plugin has `refused` our values in these fields.
    pub fn new(
        kind: &'a Kind,
        record: &'a Record,
        inputs: &'a Inputs,
        state: &Value,
        refused: &BTreeSet<Path>,
    ) -> Self {
        let (mut open, ours) =
            (BTreeMap::new(), ours_in_spec(kind, record, &inputs.desired.enforced));
        each_argument(kind, &inputs.desired.initial, |path, field, given| {
            // A field that the author has just removed is to be unset.
            let is_left_out = given.is_null() && !record.authored.contains(&path.to_string());
            let is_written = ours.get(path).is_some_and(|(_, role)| *role == Role::Written);
            if inputs.policies.late_initialize
                && (is_left_out || is_written)
                && !refused.contains(path)
            {
                open.insert(path.clone(), field);
            }
        });
        let (observed, plain) = (kind.block().arguments_of(state), plain(kind, inputs, state));
        let supplement = Supplement { dropped: refused.clone(), ..Supplement::default() };
        Self { kind, record, inputs, observed, plain, open, supplement }
    }

    /// Adds what no plan would ask for: a value that has drifted to the default shows no change.
    pub fn begin(&mut self, config: &mut Value) {
        for (path, field, first) in self.written(config) {
            self.keep(config, &path, field, first);
        }
        for (path, field, first) in self.needed() {
            if !is_same(field, &first, self.plain.at(&path)) {
                self.keep(config, &path, field, first);
            }
        }
    }

    /// Hands what was kept in an object on to its successor.
    pub fn bequeath(&mut self, config: &mut Value) {
        self.written(config);
        for (path, field, first) in self.needed() {
            self.keep(config, &path, field, tidy(field, &first));
        }
    }

    /// The values that we have written to the spec. Those that are refused leave `config`.
    fn written(&self, config: &mut Value) -> Vec<(Path, &'a Field, Value)> {
        let mut written = Vec::new();
        for (path, (first, role)) in
            ours_in_spec(self.kind, self.record, &self.inputs.desired.enforced)
        {
            match field_at(self.kind.block(), &path).filter(|_| role == Role::Written) {
                Some(_) if self.supplement.dropped.contains(&path) => lift(config, &path, &first),
                Some((_, field)) => written.push((path, field, first)),
                None => {}
            }
        }
        written
    }

    /// The first values that would not last by themselves.
    fn needed(&self) -> Vec<(Path, &'a Field, Value)> {
        let Some(origin) = &self.record.origin else { return Vec::new() };
        let needed = |(path, field): (&Path, &&'a Field)| {
            let (first, role) = origin.value(path, field)?;
            (role != Role::Seen && self.has_same_element(path))
                .then(|| (path.clone(), *field, first))
        };
        self.open.iter().filter_map(needed).collect()
    }

    /// Answers the material `changes` of a plan.
    pub fn answer(&mut self, config: &mut Value, changes: &[&Change], plan: &Planned) {
        let planned = plain(self.kind, self.inputs, &plan.instance.state);
        let places = changes.iter().filter_map(|change| field_at(self.kind.block(), &change.path));
        let places: BTreeSet<Path> = places.map(|(path, _)| path).collect();
        let is_authored = |path: &&Path| {
            !self.inputs.desired.initial.at(path).is_null()
                || self.record.authored.contains(&path.to_string())
        };
        let disturbed: BTreeSet<Path> = places
            .iter()
            .filter(is_authored)
            .filter_map(|path| element_around(self.kind, path))
            .collect();

        for (path, field) in self.open.clone() {
            if !places.iter().any(|place| place.starts_with(&path)) {
                continue;
            }
            let (live, first) = (self.plain.at(&path), self.first(&path, field));
            let (is_disturbed, has_default) =
                (is_inside(&path, &disturbed), is_default(planned.at(&path)));
            let has_drifted = !first.as_ref().is_some_and(|first| is_same(field, first, live));
            if field.computed && !(has_default && first.is_some()) {
                continue;
            } else if is_disturbed && !self.has_same_element(&path) {
                self.supplement.dropped.insert(path);
            } else if has_drifted
                && plan.requires_replace.iter().any(|place| place.starts_with(&path))
            {
                // What nobody asked for must never cost the object.
                self.leave(config, &path);
            } else if is_inside(&path, self.supplement.paths()) {
                continue;
            } else if let Some(first) = first.filter(|first| has_default || has_value(first)) {
                if !is_same(field, &first, planned.at(&path)) {
                    self.keep(config, &path, field, first);
                }
            } else if !(has_default && is_remembered(field)
                || is_disturbed
                || is_unset(live, planned.at(&path)))
            {
                self.leave(config, &path);
                self.supplement.strayed.extend(is_remembered(field).then_some(path));
            }
        }
    }

    /// Until the record has an origin, the object is as it first was.
    fn first(&self, path: &Path, field: &Field) -> Option<Value> {
        match &self.record.origin {
            Some(origin) => origin.value(path, field).map(|(first, _)| first),
            None => Some(self.plain.at(path).clone()).filter(|live| !live.is_null()),
        }
    }

    fn has_same_element(&self, path: &Path) -> bool {
        let (origin, spec) = (self.record.origin.as_ref(), &self.inputs.desired.enforced);
        origin.is_some_and(|origin| elements::is_unchanged(self.kind, origin, spec, path))
    }

    fn keep(&mut self, config: &mut Value, path: &Path, field: &Field, first: Value) {
        // In a set, the plugin knows an element again only with its computed parts.
        let is_intact = field.nested().is_some() && is_same(field, &first, self.plain.at(path));
        lay(config, path, if is_intact { self.observed.at(path).clone() } else { first });
        self.supplement.kept.insert(path.clone());
    }

    fn leave(&mut self, config: &mut Value, path: &Path) {
        lay(config, path, self.observed.at(path).clone());
        self.supplement.kept.remove(path);
        self.supplement.left.insert(path.clone());
    }
}

/// A plan has null, or an empty collection, for a left-out field that has no default.
fn is_default(planned: &Value) -> bool {
    !planned.is_empty() && planned.is_wholly_known()
}

fn is_unset(live: &Value, planned: &Value) -> bool {
    live.is_null() || live.is_zero() && planned.is_zero()
}

/// The entries that a map has already, such as our own tags, stay.
fn lay(config: &mut Value, path: &Path, mut value: Value) {
    for (key, own) in config.at(path).entries().filter(|(_, own)| !own.is_null()) {
        value.insert(key, own.clone());
    }
    config.replace_at(path, value);
}

fn lift(config: &mut Value, path: &Path, ours: &Value) {
    let others =
        config.at(path).entries().filter(|(key, own)| !own.is_null() && ours.get(key).is_null());
    let others: BTreeMap<String, Value> =
        others.map(|(key, own)| (key.clone(), own.clone())).collect();
    config.replace_at(path, if others.is_empty() { Value::Null } else { Value::Map(others) });
}

/// The fields in which the spec has the very value that the record has as ours.
pub fn ours_in_spec(kind: &Kind, record: &Record, spec: &Value) -> BTreeMap<Path, (Value, Role)> {
    let mut ours = BTreeMap::new();
    each_argument(kind, spec, |path, field, given| {
        let first = record
            .origin
            .as_ref()
            .filter(|_| !given.is_null())
            .and_then(|origin| origin.value(path, field));
        let first = first.filter(|(first, role)| match role {
            Role::Seen => false,
            Role::Kept => is_same(field, first, given),
            Role::Written => is_same(field, first, given) && !sets_computed(field, given),
        });
        ours.extend(first.map(|first| (path.clone(), first)));
    });
    ours
}

/// `config` as its author wrote it, if we have added to it.
pub fn without_written(kind: &Kind, record: &Record, config: &Value) -> Option<Value> {
    let mut own = config.clone();
    for (path, (first, role)) in ours_in_spec(kind, record, config) {
        if role == Role::Written {
            lift(&mut own, &path, &first);
        }
    }
    (own != *config).then_some(own)
}

/// Those of the changed fields that no author has set, and in which the object has left its first value.
pub fn put_back(
    kind: &Kind,
    record: &Record,
    inputs: &Inputs,
    state: &Value,
    mut changed: Vec<Path>,
) -> Vec<Path> {
    let supplier = Supplier::new(kind, record, inputs, state, &BTreeSet::new());
    let has_drifted = |(path, field): &(&Path, &&Field)| {
        let first = supplier.first(path, field).unwrap_or_default();
        supplier.has_same_element(path) && !is_same(field, &first, supplier.plain.at(path))
    };
    let drifted =
        Vec::from_iter(supplier.open.iter().filter(has_drifted).map(|(path, _)| path.clone()));
    changed.retain(|path| is_inside(path, &drifted));
    changed
}
