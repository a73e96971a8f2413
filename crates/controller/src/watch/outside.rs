//! The watches on kinds that references lead to and another controller serves, as in a family of
//! packages. They see only metadata, and keep nothing.

use std::sync::Arc;

use futures::{StreamExt, stream::FuturesUnordered};
use jetbridge_cluster::api::crd_name;
use kube::{
    Api, Client,
    api::{ApiResource, DynamicObject, ListParams, PartialObjectMeta},
};
use kube_runtime::watcher::Event;

use super::follow::Followed;
use crate::index::Index;

/// Starts a watch for each kind that a pass has asked for.
pub async fn follow_outside(client: Client, index: Arc<Index>) {
    let mut running = FuturesUnordered::new();
    loop {
        tokio::select! {
            kind = index.next_wanted_watch() => running.push(follow(client.clone(), &index, kind)),
            Some(()) = running.next() => {}
        }
    }
}

async fn follow(client: Client, index: &Index, kind: ApiResource) {
    let crd = crd_name(&kind);
    let handle = |event| match event {
        Event::Apply(target) | Event::InitApply(target) | Event::Delete(target) => {
            index.saw_outside(&crd, &target)
        }
        Event::Init | Event::InitDone => {}
    };
    let api = Api::<PartialObjectMeta<DynamicObject>>::all_with(client, &kind);
    let params = ListParams::default().limit(500);
    Followed { what: &crd, api, params }.follow(index, handle).await;
}
