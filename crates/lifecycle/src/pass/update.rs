//! Changing an object in place, or replacing it.

use jetbridge_value::{Instance, Path, Value};
use jiff::SignedDuration;
use sha2::{Digest, Sha256};

use super::{
    Flow, Pass, Stage, approval::Replacement, converge::Difference, desired::Desired, fail,
};
use crate::{
    Action, Next, annotation,
    immaterial::field_at,
    record::Repeat,
    status::{field_list, whole_seconds},
};

/// After this many updates that each leave a difference, the next waits for [`LOOP_INTERVAL`].
const LOOP_TRIES: u32 = 3;
const LOOP_INTERVAL: SignedDuration = SignedDuration::from_hours(6);

impl<'a> Pass<'a> {
    pub(super) fn update(
        &mut self,
        observed: &Instance,
        mut difference: Difference<'a>,
        desired: &Desired,
    ) -> Flow<Next> {
        let id = self.show_plan(Action::Update, &difference.changes, &[])?;
        let paths: Vec<Path> =
            difference.changes.iter().map(|change| change.path.clone()).collect();
        let fields = field_list(self.kind, &paths);
        if self.all_changes_wait()? && !self.is_approved(&id) {
            return Ok(self.await_approval(&format!("{fields} would change"), &id));
        }
        let Some(repeat) = self.damp(&paths, desired)? else { return Ok(Next::Poll) };

        let tagged = self.with_own_tags(difference.config.clone(), None);
        if tagged != difference.config {
            let with_tags =
                self.plan_difference(observed, tagged, difference.write_only.clone())?;
            if with_tags.forced.is_empty() {
                difference = with_tags;
            }
        }
        self.admit()?;
        let applied = self.apply(&observed.state, difference.planned, &difference.config)?;
        let mut updated = applied.instance.clone();
        if !updated.exists() {
            // Only a read may say that an object is gone.
            self.succeeded(applied)?;
            return fail("the plugin returned no object");
        }
        if applied.errors.is_empty() {
            self.note_converged(&desired.enforced, difference.write_only);
            (self.record.repeat, self.record.plans_applied) =
                (Some(repeat), self.record.plans_applied + 1);
        } else {
            // A failed update may report the planned values. A read restores those that
            // took, and could never correct the unreadable ones.
            for change in &difference.changes {
                match field_at(self.kind.block(), &change.path) {
                    Some((path, field)) if change.sensitive || !field.computed => {
                        updated.state.replace_at(&path, observed.state.at(&path).clone());
                    }
                    _ => {}
                }
            }
        }
        self.keep(&updated)?;
        if self.name_of(&updated) != self.name_of(observed) {
            self.rename(self.name_of(&updated));
        }
        self.save_result()?;
        self.announce()?;
        self.succeeded(applied)?;
        self.event("UpdatedExternalResource", format!("Updated {fields}"));
        self.show_applied(&updated.state)
    }

    /// Counts this try, or reports an update loop and returns `None`.
    fn damp(&mut self, paths: &[Path], desired: &Desired) -> Flow<Option<Repeat>> {
        let spec = jetbridge_value::msgpack::encode(
            &self.kind.block().without_write_only(&desired.initial),
            &self.kind.state_type,
        )?;
        let write_only = self.with_write_only_versions(&desired.initial, &Value::Null)?.1;
        let spelled: Vec<String> = paths.iter().map(|path| self.kind.spell(path)).collect();
        // Not the fields: mending one may disturb another, and that is a loop too.
        let context = serde_json::json!([write_only, self.resource.generation()]).to_string();
        let digest = hex::encode(Sha256::new().chain_update(spec).chain_update(context).finalize());
        let earlier = self.record.repeat.clone().filter(|repeat| repeat.digest == digest);
        let count = earlier.as_ref().map_or(0, |repeat| repeat.count);
        if count >= LOOP_TRIES
            && earlier.is_some_and(|repeat| self.now.duration_since(repeat.last) < LOOP_INTERVAL)
        {
            let message = format!(
                "{} still differs after {count} tries, so it is now tried only every {LOOP_INTERVAL:#}. Write it as the cloud \
                 reports it, or list it in the annotation {}",
                field_list(self.kind, paths),
                annotation::IGNORE_FIELDS
            );
            self.condition("UpToDate", "False", "UpdateLoop", &message);
            self.report_failure(&message);
            self.looping = spelled;
            return Ok(None);
        }
        Ok(Some(Repeat { digest, count: count.saturating_add(1), last: whole_seconds(self.now) }))
    }

    pub(super) fn replace(
        &mut self,
        observed: &Instance,
        difference: &Difference<'_>,
        desired: &Desired,
    ) -> Flow<Next> {
        let id = self.show_plan(Action::Replace, &difference.changes, &difference.forced)?;
        let why = format!(
            "changing {} forces a replacement, which would destroy the object",
            field_list(self.kind, &difference.forced)
        );
        if !(self.policies.delete && self.policies.create) {
            return Ok(self.stall(&format!(
                "{why}. This resource's policies forbid that; change the field back"
            )));
        }
        if self.record.deposed.is_some() {
            return Ok(self.stall(&format!("{why}, but an earlier replacement is not finished; change the field back until it is")));
        }
        let order = self.replacement()?;
        let name = &self.kind.rules.external_name;
        let is_nameless = self.kind.external_name_of(&observed.state, &self.site.facts).is_none();
        if order == Replacement::CreateFirst
            && (name.argument.is_some() || name.id.is_some() || is_nameless)
        {
            return Ok(self.stall(&format!("{why}. The new object could take the old one's ID, so it cannot be created first; use DeleteFirst")));
        }
        if (order == Replacement::OnApproval || self.all_changes_wait()?) && !self.is_approved(&id)
        {
            return Ok(self.await_approval(&format!("refused: {why}"), &id));
        }
        let Some(repeat) = self.damp(&difference.forced, desired)? else { return Ok(Next::Poll) };

        // Nothing is destroyed unless its successor can be planned.
        let creation = self.plan_creation(desired)?;
        self.admit()?;
        self.event("ReplacingExternalResource", format!("Replacing the object under plan {id}"));
        if order == Replacement::CreateFirst {
            self.record.deposed = self.record.object.take();
        } else {
            // After a crash from here on, the old object reads as absent and the new one is created.
            self.record.approved_plan = Some(id);
            self.record.approved_generation = Some(self.resource.generation());
            self.save()?;
            self.condition("Ready", "False", "Creating", "The object is being replaced");
            self.destroy(observed, desired)?;
        }
        self.stage = Stage::Create;
        let next = self.create(&creation, desired)?;
        // Only what succeeded can be a loop. A failure must keep showing its own error.
        self.record.repeat = Some(repeat);
        self.save().map(|()| next)
    }
}
