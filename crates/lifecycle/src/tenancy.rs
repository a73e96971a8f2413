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

/// What messages of `reader` call `other`. A tenant learns no name from outside its namespace.
pub fn describe(other: &Resource, reader: &Resource) -> String {
    let (kind, name) = (other.kind(), other.name());
    match (tenant(reader), other.namespace()) {
        (own @ Some(_), _) if own != tenant(other) => "a resource outside this namespace".into(),
        (_, Some(namespace)) => format!("{kind} {namespace}/{name}"),
        (_, None) => format!("the cluster-scoped {kind} {name}"),
    }
}
