//! Finding the object of a create whose result was lost, by the token in its tags.

use jetbridge_value::{Instance, Path};
use sha2::{Digest, Sha256};

use super::{Flow, Pass, desired::Desired, fail, tags::TOKEN};
use crate::{Answer, Effect, Fault, annotation};

impl Pass<'_> {
    /// For a create whose object could not be found by its name.
    pub(super) fn new_token(&self) -> Option<String> {
        let is_wanted = self.known.options.default_tags
            && self.kind.rules.lifecycle.tags.is_some()
            && (self.cloud_assigns_name() || self.kind.rules.external_name.unverified);
        let random = Sha256::new().chain_update(TOKEN).chain_update(self.known.entropy).finalize();
        is_wanted.then(|| hex::encode(&random[..16]))
    }

    /// The token of the latest create, if that may have made an object of which we never heard.
    /// A person who has looked in the cloud removes the annotation, and so ends the search.
    pub(super) fn open_token(&self) -> Option<&str> {
        let create = self.record.create.as_ref()?;
        let is_pending = self.resource.time(annotation::CREATE_PENDING) == Some(create.started);
        create.token.as_deref().filter(|_| is_pending && !create.succeeded && !create.partial)
    }

    pub(super) fn recover(&mut self, desired: &Desired) -> Flow<Option<Instance>> {
        let (Some(token), Some(tags), Some(Ok(arguments))) = (
            self.open_token().map(str::to_owned),
            &self.kind.rules.lifecycle.tags,
            self.kind.list_arguments(&desired.initial),
        ) else {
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
        let found = match &listed[..] {
            [] => return Ok(None),
            [only] => self.read_listed(only)?,
            several => {
                let names: Vec<String> = several.iter().map(|one| self.name_of(one)).collect();
                return fail(format!(
                    "the cloud made several objects for one create: {}. Delete all but one of them there",
                    names.join(", ")
                ));
            }
        };
        let Some(found) = found else { return Ok(None) };
        let name = self.name_of(&found);
        self.event(
            "AdoptedExternalResource",
            format!("Adopted {name}, which carries the token of a create whose result was lost"),
        );
        self.rename(name);
        self.record.needs_fill = true;
        self.note_lost_create();
        Ok(Some(found))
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

/// Whether a create's error shows that the cloud turned it down. Only then is a search not worth its cost.
pub(super) fn is_refusal(message: &str) -> bool {
    message.contains("StatusCode: 4")
}
