//! Resources that stand for an object already: in the cluster, or in the output folder.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use jetbridge_lifecycle::Resource;
use jetbridge_model::{Entry, ImportRules, Scope};
use serde_json::{Value as Json, json};

use super::{
    backend::Backend,
    folder::{Stamp, stamp_of},
    locate::Located,
};
use crate::documents;

pub struct Existing {
    pub type_name: String,
    pub resource: Resource,
    pub place: Place,
}

pub enum Place {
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

    /// Whether it is the resource of an object that goes by one of its handles.
    pub fn stands_for(&self, object: &Located, rules: &ImportRules) -> bool {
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
            Place::Cluster => object.found.is_shown_in(shown, rules),
            Place::File(_, stamp) => stamp
                .as_ref()
                .zip(object.found.account())
                .and_then(|(stamp, ours)| stamp.is_from(ours)),
        };
        is_there && is_same != Some(false)
    }

    pub fn only_observes(&self) -> bool {
        self.resource.spec()["managementPolicies"] == json!(["Observe"])
    }
}

/// The cluster's resources of the kinds that were found, in both scopes.
pub async fn in_cluster(
    backend: &Backend<'_>,
    objects: &[Located],
    namespace: Option<&str>,
) -> Vec<Existing> {
    let kinds: BTreeMap<_, _> = objects
        .iter()
        .map(|object| (&object.found.kind.type_name, &object.found.kind.rules.names))
        .collect();
    let mut existing = Vec::new();
    for ((type_name, names), scope) in
        kinds.into_iter().flat_map(|kind| Scope::ALL.map(|scope| (kind, scope)))
    {
        let mut listed = backend.resources(names, scope, None).await;
        // The user may be allowed to list in their own namespace alone.
        if listed.is_err() && scope == Scope::Namespaced && namespace.is_some() {
            listed = backend.resources(names, scope, namespace).await;
        }
        match listed {
            Ok(all) => existing.extend(all.into_iter().map(|resource| Existing {
                type_name: type_name.clone(),
                resource,
                place: Place::Cluster,
            })),
            Err(problem) => backend
                .progress
                .note(&format!("warning: some of these may be managed already: {problem}")),
        }
    }
    existing
}

/// The resources in the output folder, whatever their files are called by now. Creates the folder.
pub fn in_folder<'a>(
    folder: &Path,
    kind_of: impl Fn(&Json) -> Option<&'a Entry>,
) -> Result<Vec<Existing>> {
    std::fs::create_dir_all(folder)
        .with_context(|| format!("cannot use --out {}", folder.display()))?;
    let mut existing = Vec::new();
    for file in documents::manifest_files(folder, true)? {
        let stamp = stamp_of(&file);
        // Other files may lie there too.
        for document in documents::read_file(&file).unwrap_or_default() {
            if let Some(entry) = kind_of(&document.json) {
                existing.push(Existing {
                    type_name: entry.type_name.clone(),
                    resource: document.json.into(),
                    place: Place::File(file.clone(), stamp.clone()),
                });
            }
        }
    }
    Ok(existing)
}
