//! Finding the other resources that may stand for the same object.

use std::time::Duration;

use jetbridge_cluster::api::{self, crd_name, optional, request};
use jetbridge_lifecycle::{Currency, Fault, Resource};
use jetbridge_model::Scope;
use kube::api::ListParams;

use crate::{
    catalog::{Key, KindId, Kinds, Watched},
    index::{Dependency, Index},
};

/// A watch gets this long, so many times, to catch up with the API server.
const CATCH_UP: (Duration, usize) = (Duration::from_millis(100), 30);

pub async fn find(
    kinds: &Kinds,
    index: &Index,
    own: &Key,
    traces: &[String],
    currency: Currency,
) -> Result<Vec<Resource>, Fault> {
    let mut found = Vec::new();
    for kind in Scope::ALL.map(|scope| own.kind.in_scope(scope)) {
        if currency == Currency::Checked {
            catch_up(kinds, index, kind).await?;
        }
        let keys = index.cache().traced(kind, traces).into_iter().filter(|key| key != own);
        found.extend(keys.filter_map(|key| index.cache().get(&key)));
    }
    Ok(found)
}

/// Has `own` woken when its rival changes. Mere namesakes can be many, and wake nobody.
pub fn follow(index: &Index, own: &Key, rival: &Resource) -> Result<(), Fault> {
    let key = Key::of(own.kind.in_scope(rival.config_ref().scope), rival);
    index.will_read(own, Dependency::Resource(key.clone()));
    let is_current = index.cache().get(&key).is_some_and(|now| now.version() == rival.version());
    if is_current { Ok(()) } else { Err(Fault::Conflict) }
}

/// Waits until the cache holds as many resources as the API server. To list them all would make
/// a wave of deletes quadratic.
async fn catch_up(kinds: &Kinds, index: &Index, kind: KindId) -> Result<(), Fault> {
    let resource = kinds.catalog.api_resource(Watched::Managed(kind));
    let (all, name) = (api::dynamic(&kinds.client, &resource, None), crd_name(&resource));
    let (pause, tries) = CATCH_UP;
    for _ in 0..tries {
        let (before, first) = (index.cache().count(kind), ListParams::default().limit(1));
        let page = request(format!("count {name}"), optional(api::list(&all, &first))).await?;
        let live = page.map_or(0, |page| {
            let rest = page.metadata.remaining_item_count.unwrap_or_default();
            page.items.len() + usize::try_from(rest).unwrap_or_default()
        });
        if before.max(index.cache().count(kind)) >= live {
            return Ok(());
        }
        tokio::time::sleep(pause).await;
        if index.cache().count(kind) >= live {
            return Ok(());
        }
    }
    Err(Fault::Failed(
        format!(
            "the watch of {name} is behind, so another resource for this object could be missed"
        )
        .into(),
    ))
}
