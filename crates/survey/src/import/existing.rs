//! Resources that stand for an object already: in the cluster, or in the output folder.

use std::{collections::BTreeMap, path::PathBuf};

use jetbridge_lifecycle::Resource;
use jetbridge_model::Scope;
use serde_json::json;

use super::{Import, folder::Stamp, locate::Located};
use crate::access::explain;

pub(super) struct Existing {
    pub type_name: String,
    pub resource: Resource,
    pub place: Place,
}

pub(super) enum Place {
    Cluster,
    File(PathBuf, Option<Stamp>),
}

impl Existing {
    /// The names that it may go by.
    pub fn handles(&self) -> impl Iterator<Item = &str> {
        [self.resource.external_name(), self.resource.status()["atProvider"]["id"].as_str()]
            .into_iter()
            .flatten()
    }

    /// Given that one of its handles fits.
    pub fn stands_for(&self, object: &Located) -> bool {
        let (spec, shown) =
            (&self.resource.spec()["forProvider"], &self.resource.status()["atProvider"]);
        let mut identifiers = object.identifiers.as_object().into_iter().flatten();
        let is_there = identifiers.all(|(name, value)| {
            [&spec[name], &shown[name]]
                .into_iter()
                .find(|given| !given.is_null())
                .is_none_or(|given| given == value)
        });
        // Another account may hold an object of the same name. In doubt it is the same: two resources
        // for one object are the greater harm.
        let is_same = match &self.place {
            Place::Cluster => object.found.is_shown_in(shown),
            Place::File(_, stamp) => {
                let theirs = stamp.as_ref().and_then(|stamp| stamp.account.as_deref());
                theirs.zip(object.found.account()).map(|(theirs, ours)| theirs == ours)
            }
        };
        is_there && is_same != Some(false)
    }

    pub fn only_observes(&self) -> bool {
        self.resource.spec()["managementPolicies"] == json!(["Observe"])
    }
}

impl Import<'_> {
    /// Of the kinds that were found, in both scopes.
    pub(super) async fn in_cluster(&self, objects: &[Located]) -> Vec<Existing> {
        let (Some(cluster), mut existing) = (&self.survey.setup.cluster, Vec::new()) else {
            return Vec::new();
        };
        let kinds: BTreeMap<_, _> = objects
            .iter()
            .map(|object| (&object.found.kind.type_name, &object.found.kind.rules.names))
            .collect();
        for ((type_name, names), scope) in
            kinds.into_iter().flat_map(|kind| Scope::ALL.map(|scope| (kind, scope)))
        {
            let address = self.survey.address(names, scope);
            let mut listed = cluster.list(&address, None).await;
            if listed.is_err() && scope == Scope::Namespaced && self.request.namespace.is_some() {
                listed = cluster.list(&address, self.request.namespace.as_deref()).await;
            }
            match listed {
                Ok(all) => existing.extend(all.into_iter().map(|resource| Existing {
                    type_name: type_name.clone(),
                    resource,
                    place: Place::Cluster,
                })),
                Err(fault) => self.progress.note(&format!(
                    "warning: some of these may be managed already: {}",
                    explain(&fault, &[])
                )),
            }
        }
        existing
    }
}
