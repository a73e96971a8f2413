//! Working out how an existing object differs from its spec.

use std::collections::BTreeMap;

use jetbridge_model::{HookInput, Kind};
use jetbridge_value::{Change, Instance, Path, Planned, Shape, Step, Value, diff};

use super::{default_tags, late_init::LateInit};
use crate::{
    desired::{Desired, FOR_PROVIDER, Inputs},
    halt::Halt,
    immaterial::{excused, field_at, match_elements},
    pass::{Pass, Subject},
    record::Record,
    resource::{Resource, annotation},
    tags,
    world::{Cluster, Plugin},
};

/// Each round excuses at least one difference, and most need only one.
const MAX_ROUNDS: usize = 5;

/// One plan for an object that exists.
pub struct Difference {
    pub config: Value,
    pub planned: Planned,
    all_changes: Vec<Change>,
    /// The changes without those that merely follow from others.
    pub changes: Vec<Change>,
    /// The changed fields that force a replacement.
    pub forced: Vec<Path>,
}

impl Difference {
    pub async fn plan(
        pass: &mut Pass<'_, impl Plugin>,
        object: &Instance,
        config: Value,
    ) -> Result<Self, Halt> {
        let (block, planned) = (pass.kind().block(), pass.plan(object, &config).await?);
        let (before, after) = (&object.state, &planned.instance.state);
        let all_changes = diff(block, before, after);
        let mut changes = all_changes.clone();
        let mut forced = planned.requires_replace.clone();
        forced.retain(|path| before.at(path) != after.at(path));
        forced.sort();

        let follows = |path: &Path| {
            field_at(block, path)
                .is_some_and(|(at, field)| field.computed && config.at(&at).is_null())
        };
        if !changes.iter().all(|change| follows(&change.path)) {
            changes.retain(|change| !follows(&change.path));
        }
        if !forced.iter().all(follows) {
            forced.retain(|path| !follows(path));
        }
        Ok(Self { config, planned, all_changes, changes, forced })
    }

    pub fn paths(&self) -> Vec<Path> {
        self.changes.iter().map(|change| change.path.clone()).collect()
    }

    /// The blocks that the spec says are to be empty, and that the plan leaves standing.
    pub fn unemptied(&self, kind: &Kind, resource: &Resource, desired: &Desired) -> Vec<Path> {
        let mut unemptied = Vec::new();
        kind.block().walk(&desired.enforced, &mut |path, field, value| {
            if matches!(field.shape, Shape::Blocks(_))
                && !value.is_null()
                && value.is_empty()
                && !self.planned.instance.state.at(path).is_empty()
                && ignored_by_author(kind, resource, path).is_none()
            {
                unemptied.push(path.clone());
            }
            !matches!(value, Value::Set(_))
        });
        unemptied
    }
}

/// Plans, and plans again without what is immaterial or is to be initialised late.
pub async fn material<W: Cluster + Plugin>(
    pass: &mut Pass<'_, W>,
    record: &Record,
    inputs: &Inputs,
    object: &Instance,
) -> Result<(Difference, LateInit), Halt> {
    let (subject, kind, resource) = (pass.subject, pass.kind(), pass.resource().clone());
    let (state, arguments) = (&object.state, kind.block().arguments_of(&object.state));
    let mut config =
        tags::with_observed(kind, inputs, inputs.desired.for_existing(kind, state), state);
    match_elements(kind, &arguments, &mut config);
    let input = HookInput::new(&kind.type_name, state);
    subject.hooks.iter().for_each(|hook| hook.adjust(&input, &mut config));

    let immaterial = |change: &Change| immaterial(subject, &resource, &input, change);
    let mut late_init = LateInit::default();
    let mut difference = Difference::plan(pass, object, config).await?;
    for _ in 0..MAX_ROUNDS {
        let mut config = difference.config.clone();
        for change in &difference.all_changes {
            let kept =
                immaterial(change).or_else(|| late_init.offer(kind, record, inputs, state, change));
            if let Some(path) = kept {
                keep_observed(&mut config, &arguments, &path);
            }
        }
        if config == difference.config {
            break;
        }
        difference = Difference::plan(pass, object, config).await?;
    }
    // The plugin may insist on a difference whatever the configuration says.
    if difference.forced.is_empty()
        && difference.changes.iter().all(|change| immaterial(change).is_some())
    {
        difference.changes.clear();
    }
    let is_excused = |change: &Change| immaterial(change).is_some();
    let tagged = default_tags::added_to(difference, pass, (record, inputs), object, is_excused);
    Ok((tagged.await?, late_init))
}

/// The path at which the configuration should take the observed value, if anything excuses `change`.
fn immaterial(
    subject: &Subject,
    resource: &Resource,
    input: &HookInput<'_>,
    change: &Change,
) -> Option<Path> {
    let by_hook = || {
        subject
            .hooks
            .iter()
            .any(|hook| hook.is_immaterial(input, change))
            .then(|| change.path.clone())
    };
    excused(&subject.kind, change)
        .or_else(|| ignored_by_author(&subject.kind, resource, &change.path))
        .or_else(by_hook)
}

/// The annotation lists fields in manifest spelling: `desiredCount, scalingConfig.desiredSize, tags[owner]`.
fn ignored_by_author(kind: &Kind, resource: &Resource, path: &Path) -> Option<Path> {
    let listed = resource.annotation(annotation::IGNORE_FIELDS)?.split(',').map(str::trim);
    let is_listed = |prefix: &Path| {
        let spelled = kind.layout.spell(FOR_PROVIDER, prefix);
        listed.clone().any(|field| spelled == field || spelled == format!("{FOR_PROVIDER}.{field}"))
    };
    (1..=path.0.len()).map(|length| Path(path.0[..length].to_vec())).find(is_listed)
}

/// Sets `path` to its observed value. A map entry that is not observed goes away.
fn keep_observed(config: &mut Value, observed: &Value, path: &Path) {
    let (parent, last) = (Path(path.0[..path.0.len().saturating_sub(1)].to_vec()), path.0.last());
    match (last, observed.at(&parent)) {
        (Some(Step::Name(key)), live @ (Value::Map(_) | Value::Null)) => {
            let mut entries: BTreeMap<String, Value> = config
                .at(&parent)
                .entries()
                .map(|(key, value)| (key.clone(), value.clone()))
                .collect();
            match live.entries().find(|(name, _)| *name == key) {
                Some((_, value)) => entries.insert(key.clone(), value.clone()),
                None => entries.remove(key),
            };
            config.replace_at(&parent, Value::Map(entries));
        }
        _ => {
            config.replace_at(path, observed.at(path).clone());
        }
    }
}
