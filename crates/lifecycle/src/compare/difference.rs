//! How an existing object differs from one configuration.

use jetbridge_model::Kind;
use jetbridge_value::{Change, Instance, Path, Planned, Shape, Value, diff};

use crate::{
    desired::Desired, halt::Halt, ignored::Ignored, immaterial::field_at, origin::Supplement,
    pass::Pass, resource::Resource, world::Plugin,
};

/// One plan for an object that exists.
pub struct Difference {
    pub config: Value,
    pub planned: Planned,
    pub(super) all_changes: Vec<Change>,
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
