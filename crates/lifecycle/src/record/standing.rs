//! Where the creates of a resource stand, by its record and its annotations together.

use jiff::{SignedDuration, Timestamp};

use super::states::{Attempt, Create, Doubt, Record};
use crate::resource::{Resource, annotation};

/// Clouds can deny for this long that a new object exists.
pub const CONSISTENCY_GRACE: SignedDuration = SignedDuration::from_secs(30);

#[derive(Debug, Clone, PartialEq)]
pub enum Standing {
    /// No create can have left an object that we do not know.
    Clear,
    /// Our latest create may have been sent, and nothing is known of its result.
    Unfinished(Doubt),
    /// The same for a create that only the annotations know: another controller's, or one whose record is lost.
    Unrecorded,
    /// Our latest create showed no object.
    Failed(Option<Doubt>),
    /// The retry of a failed create was never sent, and the doubt from before it stands.
    Unsent(Doubt),
}

impl Standing {
    pub fn of(record: &Record, resource: &Resource) -> Self {
        // A person who has looked in the cloud removes this annotation, and so ends all doubt.
        let Some(pending) = resource.time(annotation::CREATE_PENDING) else { return Self::Clear };
        let started = record.create.started();
        if started == Some(pending) {
            return match record.create.clone() {
                Create::Open { attempt: Attempt::Intended { token, .. }, .. } => {
                    Self::Unfinished(Doubt { token })
                }
                Create::Open { attempt: Attempt::Failed { .. }, doubt } => Self::Failed(doubt),
                Create::Made { .. } | Create::None => Self::Clear,
            };
        }
        let has_failed = resource.time(annotation::CREATE_FAILED) >= Some(pending);
        match &record.create {
            _ if Some(pending) > resource.last_create_outcome() => Self::Unrecorded,
            Create::Open { doubt: Some(doubt), .. } if has_failed && started > Some(pending) => {
                Self::Unsent(doubt.clone())
            }
            _ => Self::Clear,
        }
    }

    pub fn doubt(&self) -> Option<&Doubt> {
        match self {
            Self::Failed(doubt) => doubt.as_ref(),
            Self::Unfinished(doubt) | Self::Unsent(doubt) => Some(doubt),
            Self::Clear | Self::Unrecorded => None,
        }
    }

    /// The token to search for.
    pub fn token(&self) -> Option<&str> {
        self.doubt()?.token.as_deref()
    }

    pub fn may_have_made_object(&self) -> bool {
        self.is_unfinished() || self.doubt().is_some()
    }

    /// Whether another create could double the object.
    pub fn is_unfinished(&self) -> bool {
        matches!(self, Self::Unfinished(_) | Self::Unrecorded)
    }

    /// Whether our latest create may have been sent, and no object has come of it so far.
    pub fn has_shown_no_object(&self) -> bool {
        matches!(self, Self::Unfinished(_) | Self::Failed(_))
    }
}

impl Create {
    /// Whether the cloud may not show the object of the latest try yet.
    pub fn is_recent(&self, now: Timestamp) -> bool {
        let latest = self.ended().or(self.started());
        latest.is_some_and(|latest| now.duration_since(latest) <= CONSISTENCY_GRACE)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::record::states::Completion;

    #[test]
    fn record_and_annotations_together_say_where_a_create_stands() {
        let at = |second| Timestamp::from_second(second).unwrap();
        let doubt = || Doubt { token: Some("t".into()) };
        let made = Create::Made { started: at(5), ended: at(6), completion: Completion::Partial };
        let intended = Create::intended(at(5), doubt().token, Some(doubt()));
        for (create, pending, failed, expected) in [
            (intended.clone(), None, None, Standing::Clear),
            (intended.clone(), Some(5), None, Standing::Unfinished(doubt())),
            (intended.clone(), Some(2), Some(3), Standing::Unsent(doubt())),
            (Create::intended(at(5), doubt().token, None), Some(2), Some(3), Standing::Clear),
            (intended, Some(7), Some(8), Standing::Clear),
            (Create::failed(at(5), at(6), None), Some(5), None, Standing::Failed(None)),
            (made.clone(), Some(5), None, Standing::Clear),
            (made, Some(7), Some(6), Standing::Unrecorded),
            (Create::None, Some(5), None, Standing::Unrecorded),
            (Create::None, Some(5), Some(5), Standing::Clear),
        ] {
            let annotations = json!({
                annotation::CREATE_PENDING: pending.map(at),
                annotation::CREATE_FAILED: failed.map(at),
            });
            let resource = json!({"metadata": {"annotations": annotations}}).into();
            let record = Record { create, ..Record::default() };
            assert_eq!(Standing::of(&record, &resource), expected, "{annotations}");
        }
    }
}
