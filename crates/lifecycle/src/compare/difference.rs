//! Working out how an existing object differs from its spec.

use std::collections::BTreeMap;

use jetbridge_model::{HookInput, Kind};
use jetbridge_value::{Change, Instance, Path, Planned, Shape, Step, Value, diff};

use super::{
    default_tags,
    give_way::{Attempt, Paths, give_way},
};
use crate::{
    desired::{Desired, Inputs},
    halt::Halt,
    ignored::Ignored,
    immaterial::{excused, field_at, match_elements},
    origin::{Supplement, Supplier},
    pass::{Pass, Subject},
    record::Record,
    resource::Resource,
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
    pub supplement: Supplement,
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
        Ok(Self {
            config,
            planned,
            all_changes,
            changes,
            forced,
            supplement: Supplement::default(),
        })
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
                && Ignored::of(resource).around(kind, path).is_none()
            {
                unemptied.push(path.clone());
            }
            !matches!(value, Value::Set(_))
        });
        unemptied
    }
}

/// Plans, and plans again without what is immaterial, and with our values for what the spec leaves out.
pub async fn material<W: Cluster + Plugin>(
    pass: &mut Pass<'_, W>,
    record: &Record,
    inputs: &Inputs,
    object: &Instance,
) -> Result<Difference, Halt> {
    let (kind, state) = (pass.kind(), &object.state);
    let arguments = kind.block().arguments_of(state);
    let mut config =
        tags::with_observed(kind, inputs, inputs.desired.for_existing(kind, state), state);
    match_elements(kind, &arguments, &mut config);
    let input = HookInput::new(&kind.type_name, state);
    pass.subject.hooks.iter().for_each(|hook| hook.adjust(&input, &mut config));
    give_way(Rounds { pass, record, inputs, object, arguments, config }).await
}

/// The plans for one configuration.
struct Rounds<'a, 'p, W> {
    pass: &'a mut Pass<'p, W>,
    record: &'a Record,
    inputs: &'a Inputs,
    object: &'a Instance,
    arguments: Value,
    config: Value,
}

impl<W: Cluster + Plugin> Attempt for Rounds<'_, '_, W> {
    type Plan = Difference;

    async fn without(&mut self, refused: &Paths) -> (Result<Difference, Halt>, Paths) {
        let (kind, state) = (self.pass.kind(), &self.object.state);
        let mut supplier = Supplier::new(kind, self.record, self.inputs, state, refused);
        (self.run(&mut supplier).await, supplier.supplement.paths().cloned().collect())
    }
}

impl<W: Cluster + Plugin> Rounds<'_, '_, W> {
    async fn run(&mut self, supplier: &mut Supplier<'_>) -> Result<Difference, Halt> {
        let Self { pass, record, inputs, object, arguments, .. } = self;
        let (subject, kind, resource) = (pass.subject, pass.kind(), pass.resource().clone());
        let (input, ignored) =
            (HookInput::new(&kind.type_name, &object.state), Ignored::of(&resource));
        let immaterial = |change: &Change| immaterial(subject, &ignored, &input, change);

        let mut config = self.config.clone();
        supplier.begin(&mut config);
        let mut difference = Difference::plan(pass, object, config).await?;
        for _ in 0..MAX_ROUNDS {
            let (mut config, mut material) = (difference.config.clone(), Vec::new());
            for change in &difference.all_changes {
                match immaterial(change) {
                    Some(path) => keep_observed(&mut config, arguments, &path),
                    None => material.push(change),
                }
            }
            let Difference { planned, .. } = &difference;
            supplier.answer(&mut config, &material, planned);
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
        let mut difference =
            default_tags::added_to(difference, pass, (record, inputs), object, is_excused).await?;
        difference.supplement = supplier.supplement.clone();
        // Without a change to make, no value of ours is in the author's way.
        if inputs.policies.update && !difference.changes.is_empty() {
            difference
                .supplement
                .validate(pass, &inputs.desired, &object.state, &difference.config)
                .await?;
        }
        Ok(difference)
    }
}

/// The path at which the configuration should take the observed value, if anything excuses `change`.
fn immaterial(
    subject: &Subject,
    ignored: &Ignored<'_>,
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
        .or_else(|| ignored.around(&subject.kind, &change.path))
        .or_else(by_hook)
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
