//! Working out how an existing object differs from its spec.

use jetbridge_model::HookInput;
use jetbridge_value::{Change, Instance, Path, Planned, Shape, Value, diff};

use super::{
    Flow, Pass, Stage,
    desired::{Desired, FOR_PROVIDER, settled},
    write_only::Digests,
};
use crate::{
    Action, Next, annotation,
    immaterial::{excused, field_at, match_elements},
    status::field_list,
};

/// Each round excuses at least one difference, and most need only one.
const MAX_ROUNDS: usize = 5;

pub(super) struct Difference<'a> {
    pub config: Value,
    pub planned: &'a Planned,
    all_changes: Vec<Change>,
    /// Without those that merely follow from others.
    pub changes: Vec<Change>,
    /// The changed fields that force a replacement.
    pub forced: Vec<Path>,
    pub write_only: Digests,
}

impl<'a> Pass<'a> {
    pub(super) fn converge(&mut self, mut observed: Instance, desired: &Desired) -> Flow<Next> {
        // Readiness never waits for the diff.
        self.show_available(&observed.state)?;
        let fills = self.record.needs_fill && self.policies.writes();
        if fills || self.policies.update {
            self.validate_existing(&observed, desired)?;
        }
        if fills {
            observed = self.fill_adopted(observed, desired)?;
            self.show_available(&observed.state)?;
        }
        if !self.policies.update {
            return self.report_drift(&observed, desired);
        }
        let difference = self.difference(&observed, desired)?;
        self.stage = Stage::Update;
        let unmet = self.unmet(desired, &difference.planned.instance.state);
        let next = if difference.changes.is_empty() {
            (self.record.repeat, self.record.approved_plan) = (None, None);
            self.note_converged(&desired.enforced, difference.write_only);
            self.save()?;
            if let Some(waiting) = self.hold_deposed()? {
                return Ok(waiting);
            }
            self.delete_deposed(&observed, desired)?;
            self.show_up_to_date();
            self.synced(Next::Poll)
        } else if difference.forced.is_empty() {
            self.update(&observed, difference, desired)?
        } else {
            return self.replace(&observed, &difference, desired);
        };
        if !unmet.is_empty() {
            let message = format!(
                "{}: is empty, but the plugin cannot remove the last of these from the cloud; remove them there, or leave the field out",
                field_list(self.kind, &unmet)
            );
            self.condition("UpToDate", "False", "CannotConverge", &message);
            self.report_failure(&message);
        }
        Ok(next)
    }

    fn validate_existing(&mut self, observed: &Instance, desired: &Desired) -> Flow<()> {
        let config = self.with_write_only_versions(&desired.initial, &observed.state)?.0;
        self.validate(&self.with_required(config, &observed.state))
    }

    /// Without Update, a plan is only a report, and one that cannot be made fails nothing.
    fn report_drift(&mut self, observed: &Instance, desired: &Desired) -> Flow<Next> {
        let dry_run = |pass: &mut Self| {
            pass.validate_given(observed, desired)?;
            pass.difference(observed, desired)
        };
        match self.attempt(dry_run)? {
            Ok(Difference { mut changes, forced, .. }) => {
                let unreadable = |change: &Change| {
                    self.record.needs_fill
                        && change.before.is_null()
                        && change.path.0.len() == 1
                        && change.after.to_text().is_some()
                };
                let is_set = |change: &Change| {
                    field_at(self.kind.block(), &change.path)
                        .is_some_and(|(at, _)| !desired.enforced.at(&at).is_null())
                };
                changes.retain(|change| is_set(change) && !unreadable(change));
                if changes.is_empty() {
                    self.show_up_to_date();
                } else {
                    self.show_plan(
                        if forced.is_empty() { Action::Update } else { Action::Replace },
                        &changes,
                        &forced,
                    )?;
                }
            }
            Err(problem) => {
                self.show_no_plan();
                self.condition("UpToDate", "Unknown", "CannotPlan", &problem);
            }
        }
        Ok(self.synced(Next::Poll))
    }

    fn difference(&mut self, observed: &Instance, desired: &Desired) -> Flow<Difference<'a>> {
        let arguments = self.kind.block().arguments_of(&observed.state);
        let mut config = self.with_required(
            settled(&desired.enforced, &desired.initial, &arguments),
            &observed.state,
        );
        let write_only;
        (config, write_only) = self.with_write_only_versions(&config, &observed.state)?;
        config = self.with_observed_tags(config, &observed.state);
        match_elements(self.kind, &arguments, &mut config);
        let input = HookInput::new(&self.kind.type_name, &observed.state);
        self.known.hooks.iter().for_each(|hook| hook.adjust(&input, &mut config));

        let mut initialized = Vec::new();
        let mut difference = self.plan_difference(observed, config, write_only)?;
        for _ in 0..MAX_ROUNDS {
            let mut config = difference.config.clone();
            for change in &difference.all_changes {
                if let Some(path) = self.immaterial(&input, change) {
                    keep_observed(&mut config, &arguments, &path);
                } else if let Some(path) = self.to_initialize(change, desired, &observed.state) {
                    keep_observed(&mut config, &arguments, &path);
                    initialized.push(path);
                }
            }
            if config == difference.config {
                break;
            }
            difference = self.plan_difference(observed, config, difference.write_only)?;
        }
        self.late_initialize(&initialized, &observed.state)?;
        // The plugin may insist on a difference whatever the configuration says.
        if difference.forced.is_empty()
            && difference.changes.iter().all(|change| self.immaterial(&input, change).is_some())
        {
            difference.changes.clear();
        }
        Ok(difference)
    }

    pub(super) fn plan_difference(
        &mut self,
        observed: &Instance,
        config: Value,
        write_only: Digests,
    ) -> Flow<Difference<'a>> {
        let planned = self.plan(observed, &config)?;
        let (before, after) = (&observed.state, &planned.instance.state);
        self.hide(after);
        let all_changes = diff(self.kind.block(), before, after);
        let mut changes = all_changes.clone();
        let mut forced: Vec<Path> = planned
            .requires_replace
            .iter()
            .filter(|path| before.at(path) != after.at(path))
            .cloned()
            .collect();
        forced.sort();

        let follows = |path: &Path| {
            field_at(self.kind.block(), path)
                .is_some_and(|(at, field)| field.computed && config.at(&at).is_null())
        };
        if !changes.iter().all(|change| follows(&change.path)) {
            changes.retain(|change| !follows(&change.path));
        }
        if !forced.iter().all(follows) {
            forced.retain(|path| !follows(path));
        }
        Ok(Difference { config, planned, all_changes, changes, forced, write_only })
    }

    fn immaterial(&self, input: &HookInput<'_>, change: &Change) -> Option<Path> {
        let by_hook = || {
            self.known
                .hooks
                .iter()
                .any(|hook| hook.is_immaterial(input, change))
                .then(|| change.path.clone())
        };
        excused(self.kind, change).or_else(|| self.ignored_by_author(&change.path)).or_else(by_hook)
    }

    /// The annotation lists fields in manifest spelling: `desiredCount, scalingConfig.desiredSize, tags[owner]`.
    fn ignored_by_author(&self, path: &Path) -> Option<Path> {
        let listed: Vec<&str> = self
            .resource
            .annotation(annotation::IGNORE_FIELDS)?
            .split(',')
            .map(str::trim)
            .collect();
        let is_listed = |prefix: &Path| {
            let spelled = self.kind.layout.spell(FOR_PROVIDER, prefix);
            listed
                .iter()
                .any(|field| spelled == *field || spelled == format!("{FOR_PROVIDER}.{field}"))
        };
        (1..=path.0.len()).map(|length| Path(path.0[..length].to_vec())).find(is_listed)
    }

    /// Blocks that the spec says are to be empty and that the plan leaves standing.
    fn unmet(&self, desired: &Desired, planned: &Value) -> Vec<Path> {
        let mut unmet = Vec::new();
        self.kind.block().walk(&desired.enforced, &mut |path, field, value| {
            let is_empty_block =
                matches!(field.shape, Shape::Blocks(_)) && !value.is_null() && value.is_empty();
            if is_empty_block
                && !planned.at(path).is_empty()
                && self.ignored_by_author(path).is_none()
            {
                unmet.push(path.clone());
            }
            !matches!(value, Value::Set(_))
        });
        unmet
    }
}

/// Sets `path` to its observed value. A map entry that is not observed goes away.
fn keep_observed(config: &mut Value, observed: &Value, path: &Path) {
    let (parent, last) = (Path(path.0[..path.0.len().saturating_sub(1)].to_vec()), path.0.last());
    match (last, observed.at(&parent)) {
        (Some(jetbridge_value::Step::Name(key)), live @ (Value::Map(_) | Value::Null)) => {
            let mut entries: std::collections::BTreeMap<String, Value> = config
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
