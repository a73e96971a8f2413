//! Working out which differences between an object and its spec call for a change.

use std::collections::BTreeMap;

use jetbridge_model::HookInput;
use jetbridge_value::{Change, Instance, Path, Step, Value};

use super::{
    default_tags,
    difference::Difference,
    give_way::{Attempt, Paths, give_way},
};
use crate::{
    desired::Inputs,
    halt::Halt,
    ignored::Ignored,
    immaterial::{excused, match_elements},
    origin::Supplier,
    pass::{Pass, Subject},
    record::Record,
    tags,
    world::{Cluster, Plugin},
};

/// Each round excuses at least one difference, and most need only one.
const MAX_ROUNDS: usize = 5;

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

    async fn without(&mut self, refused: &Paths) -> (Result<Difference, Halt>, Vec<Path>) {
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
        // A first value may hold a tag that has since come under the ProviderConfig's policy.
        let tagged = |config| tags::with_observed(kind, inputs, config, &object.state);
        supplier.begin(&mut config);
        let mut difference = Difference::plan(pass, object, tagged(config)).await?;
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
            let config = tagged(config);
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
        if inputs.policies.update {
            let Difference { config, changes, .. } = &difference;
            supplier
                .supplement
                .validate(pass, &inputs.desired, &object.state, config, !changes.is_empty())
                .await?;
        }
        let is_excused = |change: &Change| immaterial(change).is_some();
        let mut difference =
            default_tags::added_to(difference, pass, (record, inputs), object, is_excused).await?;
        difference.supplement = supplier.supplement.clone();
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
