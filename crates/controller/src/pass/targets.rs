//! Finding the resources that references lead to: in the cache, wherever that has their kind.

use jetbridge_cluster::api::{self, crd_name, optional, request};
use jetbridge_lifecycle::{Fault, Resource, Target, TargetQuery};
use kube::api::{ApiResource, ListParams};

use crate::{
    catalog::{Key, Kinds, Watched},
    index::{Dependency, Index, marks},
};

/// Has `own` woken when the answer changes.
pub async fn find(
    kinds: &Kinds,
    index: &Index,
    own: &Key,
    query: TargetQuery,
) -> Result<Vec<Resource>, Fault> {
    let TargetQuery { kind, namespace, target, reads, .. } = &query;
    let name = if let Target::Named(name) = target { Some(name.as_str()) } else { None };
    if !namespace.as_deref().into_iter().chain(name).all(api::is_name) {
        return Ok(Vec::new());
    }
    let resource = kinds.catalog.named(kind, own.kind.scope);
    let crd = crd_name(&resource);
    let Some(Watched::Managed(kind)) = kinds.catalog.defined_by(&crd) else {
        index.will_read(own, Dependency::Targets(marks::of_query(&crd, &query), reads.clone()));
        let found = ask(kinds, &resource, &query).await?;
        index.want_watch(resource);
        return Ok(found);
    };
    let marks = marks::of_query(kind, &query);
    index.will_read(own, Dependency::Targets(marks.clone(), reads.clone()));
    let cache = index.cache();
    // Part of a list would have a selector settle on the wrong targets for good.
    if !cache.is_whole(kind) {
        return ask(kinds, &resource, &query).await;
    }
    let keys = match name {
        Some(name) => {
            vec![Key { kind, namespace: namespace.as_deref().map(Into::into), name: name.into() }]
        }
        None => cache.marked(kind, &marks),
    };
    Ok(keys.iter().filter_map(|key| cache.get(key)).collect())
}

async fn ask(
    kinds: &Kinds,
    kind: &ApiResource,
    query: &TargetQuery,
) -> Result<Vec<Resource>, Fault> {
    let targets = api::dynamic(&kinds.client, kind, query.namespace.as_deref());
    let doing = format!("read {}", crd_name(kind));
    match &query.target {
        Target::Named(name) => {
            let found = request(doing, optional(targets.get(name))).await?;
            Ok(Vec::from_iter(found.map(api::to_resource)))
        }
        Target::Labelled(labels) => {
            let selector: Vec<String> =
                labels.iter().map(|(label, value)| format!("{label}={value}")).collect();
            api::list_all(&doing, &targets, ListParams::default().labels(&selector.join(","))).await
        }
    }
}
