//! Judging whose an object is that was found with no record of it.

use jetbridge_model::Kind;
use jetbridge_value::Instance;

use super::lookup::Finder;
use crate::{
    naming,
    pass::{AdoptionPolicy, Subject},
    policy::Policies,
    record::{Provenance, Standing, Trial},
    resource::{Resource, annotation},
    status::{OWNED, condition},
    tags,
};

pub fn judge(
    Subject { kind, options, .. }: &Subject,
    resource: &Resource,
    finder: &Finder<'_>,
    object: &Instance,
) -> Provenance {
    let policies = finder.inputs.policies;
    let is_marked = tags::mark(kind, resource, &object.state);
    // A create whose result was lost has left its object at its destination, or with our tags.
    let is_in_doubt = Standing::of(finder.record, resource).may_have_made_object();
    if finder.may_have_made_it(kind, resource) || is_in_doubt && is_marked {
        return Provenance::Created;
    }
    if let Some(earlier) = by_status(resource, policies, object) {
        return earlier;
    }
    // Tags name no namespace, so they may be those of the resource that had taken the object.
    let is_marked = is_marked && !naming::shows_foreign(resource);
    let takes_all = options.adoption == AdoptionPolicy::Always;
    let trial = if takes_all { Trial::Passed } else { Trial::Pending };
    // A resource that may not create can only mean an object that exists.
    if !policies.create || is_named_by_user(kind, resource) {
        Provenance::Named(trial)
    } else if takes_all || kind.rules.lifecycle.setting || is_marked {
        Provenance::Found(trial)
    } else {
        Provenance::Stranger
    }
}

/// The status outlives a lost record, and speaks only of the object that it shows.
fn by_status(resource: &Resource, policies: Policies, object: &Instance) -> Option<Provenance> {
    let shown_id = resource.status()["atProvider"]["id"].as_str();
    if !resource.shows_object() || shown_id != object.state.get("id").as_str() {
        return None;
    }
    let owned = condition(resource.status(), OWNED);
    let ours = [
        Provenance::Inherited,
        Provenance::Created,
        Provenance::Named(Trial::Passed),
        Provenance::Found(Trial::Passed),
        Provenance::Received(Trial::Passed),
    ];
    match owned["status"].as_str() {
        Some("True") => ours.into_iter().find(|one| owned["reason"] == one.reason()),
        Some(_) => None,
        // This release never shows an object without that condition.
        None => (resource.is_held() && policies.writes()).then_some(Provenance::Inherited),
    }
}

/// Before a create, we write the default name into the annotation ourselves. After one that succeeded, it stands.
fn is_named_by_user(kind: &Kind, resource: &Resource) -> bool {
    let may_be_ours = kind.rules.external_name.argument.is_some()
        && resource.external_name() == Some(resource.name())
        && resource.annotation(annotation::CREATE_PENDING).is_some()
        && resource.annotation(annotation::CREATE_SUCCEEDED).is_none();
    resource.external_name().is_some() && !may_be_ours
}
