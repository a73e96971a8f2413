//! Carrying planned replacements on to the resources that refer to their objects.

use std::collections::{BTreeMap, HashMap, HashSet};

use jetbridge_lifecycle::{Dependant, Record, Resource};
use jetbridge_model::Scope;

use super::{manifests::Manifest, report::ResourcePlan};
use crate::{Survey, driver::Successors};

pub(super) type Done = BTreeMap<usize, ResourcePlan>;

/// The successors that the previews so far have planned.
pub(super) fn note_successors(done: &Done, successors: &mut Successors) {
    let planned = done.values().filter_map(|entry| entry.successor.clone());
    successors.extend(planned.map(|successor| (successor.now.uid().to_owned(), successor)));
}

/// Drops the previews that took a target to stay, which has turned out to be replaced.
pub(super) fn drop_outdated(done: &mut Done, successors: &Successors) {
    done.retain(|_, entry| !entry.taken_to_stay.iter().any(|uid| successors.contains_key(uid)));
}

/// The records that the previews have left, by the marks of their targets.
pub(super) fn records_by_target(done: &Done) -> HashMap<String, Vec<Vec<u8>>> {
    let mut records: HashMap<String, Vec<Vec<u8>>> = HashMap::new();
    let replaced = done.values().filter(|entry| entry.successor.is_some());
    let replaced: HashSet<String> = replaced.map(|entry| entry.resource.mark()).collect();
    for envelope in done.values().flat_map(|entry| &entry.record) {
        let record = Record::from_bytes(envelope).unwrap_or_default();
        for mark in record.targets().into_iter().filter(|mark| replaced.contains(*mark)) {
            records.entry(mark.to_owned()).or_default().push(envelope.clone());
        }
    }
    records
}

impl Survey {
    /// The dependants that are only in the cluster. One that cannot be read is merely named by its target.
    pub(super) async fn further_manifests(
        &self,
        manifests: &[Manifest],
        done: &Done,
    ) -> Vec<Manifest> {
        let Some(cluster) = &self.setup.cluster else { return Vec::new() };
        let mut known: HashSet<String> = manifests.iter().map(|one| one.resource.mark()).collect();
        let replaced = done.values().filter(|entry| entry.successor.is_some());
        let dependants = replaced.flat_map(|entry| &entry.dependants).flat_map(|all| &all.named);
        let mut further = Vec::new();
        for Dependant { kind, namespace, name, .. } in dependants {
            let scope = if namespace.is_some() { Scope::Namespaced } else { Scope::Cluster };
            let (address, namespace) = (self.address(kind, scope), namespace.as_deref());
            if known.insert(Resource::mark_of(&address.group, &address.kind, namespace, name))
                && let Ok(Some(live)) = cluster.get(&address, namespace, name).await
                && let Some((entry, _)) = self.kind_of(&live)
                && let Ok(kind) = entry.kind()
            {
                further.push(Manifest { resource: live.into(), kind: Ok(kind), is_given: false });
            }
        }
        further
    }
}
