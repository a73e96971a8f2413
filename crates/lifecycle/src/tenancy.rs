//! What one resource may get from another, given whose they are.

use crate::{
    connection,
    resource::{Resource, annotation},
};

/// Crossplane sets this label on the cluster-scoped resources of a namespace's claim.
const CLAIM_NAMESPACE: &str = "crossplane.io/claim-namespace";

/// `None` stands for those who run the cluster.
fn tenant(resource: &Resource) -> Option<&str> {
    resource.namespace().or(resource.metadata()["labels"][CLAIM_NAMESPACE].as_str())
}

/// Whether the object goes to `heir` when `manager` is deleted.
pub fn may_inherit(manager: &Resource, heir: &Resource) -> bool {
    match (manager.annotation(annotation::HAND_OVER), tenant(manager), tenant(heir)) {
        (Some("Never"), ..) => false,
        (_, None, Some(_)) if heir.config_ref().namespace.is_none() => true,
        _ => is_confidant(manager, heir),
    }
}

/// Whether the manager's secret values may go along with its object.
pub fn may_know_secrets(manager: &Resource, heir: &Resource) -> bool {
    let published = connection::secret_name(manager).ok().flatten();
    is_confidant(manager, heir)
        || published.is_some_and(|secret| Some(secret.namespace.as_str()) == tenant(heir))
}

fn is_confidant(manager: &Resource, heir: &Resource) -> bool {
    let named = manager.annotation(annotation::HAND_OVER);
    tenant(heir).is_none() || [tenant(manager), named].contains(&tenant(heir))
}

/// A tenant's own ProviderConfig can pretend to lead anywhere, so its word counts only at home.
pub fn is_believed(rival: &Resource, by: &Resource) -> bool {
    rival.config_ref().namespace.is_none_or(|namespace| Some(namespace.as_str()) == by.namespace())
}

/// A tenant learns no name from outside its namespace.
pub fn may_name(other: &Resource, reader: &Resource) -> bool {
    tenant(reader).is_none() || tenant(reader) == tenant(other)
}

/// Whether a dependant may keep its target's old object in the cloud for as long as it needs.
pub fn may_pin(dependant: &Resource, target: &Resource) -> bool {
    may_name(dependant, target) || tenant(dependant).is_none()
}

/// What messages of `reader` call `other`.
pub fn describe(other: &Resource, reader: &Resource) -> String {
    let (kind, name) = (other.kind(), other.name());
    match other.namespace() {
        _ if !may_name(other, reader) => "a resource outside this namespace".into(),
        Some(namespace) => format!("{kind} {namespace}/{name}"),
        None => format!("the cluster-scoped {kind} {name}"),
    }
}
