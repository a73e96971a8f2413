//! Judging whose an object is that was found with no record of it.

use jetbridge_model::Kind;
use jetbridge_value::Instance;

use crate::{
    naming,
    pass::{AdoptionPolicy, Subject},
    policy::Policies,
    record::{Object, Provenance, Record, Standing, Trial},
    resource::{Resource, annotation},
    status::{OWNED, condition},
    tags,
};

pub fn judge(
    Subject { kind, options, .. }: &Subject,
    resource: &Resource,
    record: &Record,
    policies: Policies,
    object: &Instance,
) -> Provenance {
    // Its name was free just before a create of ours that the cloud did not reject.
    if Standing::of(record, resource).may_have_made_object() && !naming::cloud_assigns_name(kind) {
        return Provenance::Created;
    }
    // What the resource says of its past is about another object once a record has been set aside.
    if let Some(earlier) = before_the_record_was_lost(resource)
        && record.object != Object::Disowned
    {
        return earlier;
    }
    let takes_all = options.adoption == AdoptionPolicy::Always;
    let trial = if takes_all { Trial::Passed } else { Trial::Pending };
    // A resource that may not create can only mean an object that exists.
    if !policies.create || is_named_by_user(kind, resource) {
        Provenance::Named(trial)
    } else if takes_all || kind.rules.lifecycle.setting || tags::mark(kind, resource, &object.state)
    {
        Provenance::Found(trial)
    } else {
        Provenance::Stranger
    }
}

fn before_the_record_was_lost(resource: &Resource) -> Option<Provenance> {
    let owned = condition(resource.status(), OWNED);
    let ours = [
        Provenance::Inherited,
        Provenance::Created,
        Provenance::Named(Trial::Passed),
        Provenance::Found(Trial::Passed),
    ];
    match owned["status"].as_str() {
        Some("True") => ours.into_iter().find(|one| owned["reason"] == one.reason()),
        Some(_) => None,
        None if resource.annotation(annotation::CREATE_SUCCEEDED).is_some() => {
            Some(Provenance::Created)
        }
        // This release never shows an object without that condition.
        None => (resource.is_held() && resource.shows_object()).then_some(Provenance::Inherited),
    }
}

/// Before a create, we write the default name into the annotation ourselves.
fn is_named_by_user(kind: &Kind, resource: &Resource) -> bool {
    let may_be_ours = kind.rules.external_name.argument.is_some()
        && resource.external_name() == Some(resource.name())
        && resource.annotation(annotation::CREATE_PENDING).is_some();
    resource.external_name().is_some() && !may_be_ours
}
