//! Finding the object of a create whose result was lost, by its name or the token in its tags.

use jetbridge_value::{Instance, Path};
use sha2::{Digest, Sha256};

use super::{Flow, Pass, desired::Desired, fail, observe::CONSISTENCY_GRACE, tags::TOKEN};
use crate::{Answer, Effect, Fault, annotation, record::Create};

impl Pass<'_> {
    /// For a create whose object could not be found by its name.
    pub(super) fn new_token(&self) -> Option<String> {
        let is_wanted = self.known.options.default_tags
            && self.kind.rules.lifecycle.tags.is_some()
            && (self.cloud_assigns_name() || self.kind.rules.external_name.unverified);
        let random = Sha256::new().chain_update(TOKEN).chain_update(self.known.entropy).finalize();
        // A retry keeps the token, so that a twin from a try before it can be told.
        is_wanted
            .then(|| self.open_token().map_or_else(|| hex::encode(&random[..16]), str::to_owned))
    }

    /// The token of the latest create, if that may have made an object of which we never heard.
    /// A person who has looked in the cloud removes the annotation, and so ends the search.
    pub(super) fn open_token(&self) -> Option<&str> {
        let create = self.record.create.as_ref()?;
        let pending = self.resource.time(annotation::CREATE_PENDING)?;
        // The intent of a retry that never began holds the token of the failed create before it.
        let is_kept = pending < create.started
            && self.resource.time(annotation::CREATE_FAILED) >= Some(pending);
        create.token.as_deref().filter(|_| is_kept || self.create_made_nothing())
    }

    /// Also while its result is not known.
    pub(super) fn create_made_nothing(&self) -> bool {
        let is_pending = |create: &&Create| {
            self.resource.time(annotation::CREATE_PENDING) == Some(create.started)
        };
        self.record
            .create
            .as_ref()
            .filter(is_pending)
            .is_some_and(|create| !create.succeeded && !create.partial)
    }

    /// The cloud may not show its object yet.
    fn create_is_recent(&self) -> bool {
        self.record.create.as_ref().is_some_and(|create| {
            self.now.duration_since(create.ended.unwrap_or(create.started)) <= CONSISTENCY_GRACE
        })
    }

    /// A delete ends the search, so it waits until a listing that finds nothing can be believed.
    pub(super) fn await_late_listing(&mut self) -> Flow<()> {
        if self.open_token().is_some() && self.kind.schema.list.is_some() && self.create_is_recent()
        {
            return self
                .await_cloud("a create that just failed may have made an object all the same");
        }
        Ok(())
    }

    /// The object of a lost create, if there is one, and else what was `observed`.
    pub(super) fn recover(
        &mut self,
        observed: Option<Instance>,
        desired: &Desired,
    ) -> Flow<Option<Instance>> {
        let had_state = self.record.object.is_some();
        if observed.is_some()
            && !had_state
            && let Some(create) = &mut self.record.create
        {
            // An adopted object is not to be displaced by one that turns up later.
            create.token = None;
        }
        // After a failed attempt to create first, the old object is back in its place.
        let may_have_successor =
            had_state && !self.create_is_unfinished() && self.record.deposed.is_none();
        let is_open = self.create_made_nothing() || self.open_token().is_some();
        if !is_open || observed.is_some() && !may_have_successor {
            return Ok(observed);
        }
        let mut found =
            self.search(observed.is_none(), desired)?.map(|found| (found, "carries the token"));
        let may_have_name = had_state && self.create_made_nothing() && !self.cloud_assigns_name();
        if found.is_none() && observed.is_none() && may_have_name {
            found = self.look_up_desired(desired)?.map(|found| (found, "has the name"));
        }
        let Some((found, proof)) = found else {
            if observed.is_some()
                && !self.create_is_recent()
                && let Some(create) = &mut self.record.create
            {
                create.token = None;
            }
            return Ok(observed);
        };
        if observed.is_some() {
            self.record.deposed = self.record.object.take();
        }
        let name = self.name_of(&found);
        self.event(
            "AdoptedExternalResource",
            format!("Adopted {name}, which {proof} of a create whose result was lost"),
        );
        self.name_successor(&found);
        self.record.needs_fill = true;
        self.note_lost_create();
        Ok(Some(found))
    }

    /// Where no other object stands in the record (`alone`), its region is that of the create.
    fn search(&mut self, alone: bool, desired: &Desired) -> Flow<Option<Instance>> {
        let (rules, mut beside) = (&self.kind.rules.lifecycle, desired.initial.clone());
        if let Some((rule, region)) =
            rules.region.as_ref().zip(self.record.location.region.as_deref().filter(|_| alone))
        {
            beside.insert(&rule.argument, region.into());
        }
        let (Some(token), Some(tags), Some(Ok(arguments))) =
            (self.open_token().map(str::to_owned), &rules.tags, self.kind.list_arguments(&beside))
        else {
            return Ok(None);
        };
        let (path, value) = (Path::of(tags).join(TOKEN), token.as_str().into());
        let listed = match self.outcome(|| Effect::Search { arguments, path, value })? {
            Ok(Answer::Instances(listed)) => listed,
            // Credentials that may not list must still be able to repeat a failed create.
            Err(Fault::Refused(_)) if !self.create_is_unfinished() => return Ok(None),
            Err(Fault::Refused(diagnostics)) => {
                return self
                    .unfinished(&format!(", and listing failed ({})", self.explain(diagnostics)));
            }
            Err(fault) => return Err(self.halt(fault)),
            Ok(_) => return Ok(None),
        };
        match &listed[..] {
            [] => Ok(None),
            [only] => self.read_listed(only),
            several => {
                let names: Vec<String> = several.iter().map(|one| self.name_of(one)).collect();
                fail(format!(
                    "the cloud made several objects for one create: {}. Delete all but one of them there",
                    names.join(", ")
                ))
            }
        }
    }

    /// Stops the resource. `searched` continues the first sentence.
    pub(super) fn unfinished<T>(&mut self, searched: &str) -> Flow<T> {
        self.stage = super::Stage::Initialize;
        self.condition("Ready", "False", "Creating", "");
        let tagged =
            self.open_token().map(|token| format!(" for an object with the tag {TOKEN}={token}"));
        fail(format!(
            "cannot determine the result of the create that began at {}{searched}, so it is not repeated. Look in the cloud{}: \
             if the object is there, set the annotation {} to its ID; if it is not, remove the annotation {}",
            self.resource.annotation(annotation::CREATE_PENDING).unwrap_or_default(),
            tagged.unwrap_or_default(),
            annotation::EXTERNAL_NAME,
            annotation::CREATE_PENDING,
        ))
    }
}
