//! Keeping a watch open, whatever becomes of the API server.

use std::{
    fmt::Debug,
    pin::pin,
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use backon::{BackoffBuilder, ExponentialBuilder};
use futures::StreamExt;
use jetbridge_cluster::api;
use kube::{
    Api, ResourceExt,
    api::{DynamicObject, ListParams, Request, WatchEvent, WatchParams},
};
use kube_runtime::watcher::{self, Event};
use tokio::time::{Instant, sleep, sleep_until, timeout};
use tracing::{info, warn};

use super::list_reader::read_list;
use crate::index::Index;

/// This is a little longer than the API server keeps a watch open.
const SILENCE: Duration = Duration::from_secs(300);
const LIST_TIMEOUT: Duration = Duration::from_secs(120);
const BETWEEN_WATCHES: Duration = Duration::from_secs(1);
/// The jitter adds up to as much again.
const BACK_OFF: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(100))
    .with_max_delay(Duration::from_secs(3))
    .with_jitter()
    .without_max_times();

/// It is set while the API server is away, so that a thousand watches report it once.
static UNREACHABLE: AtomicBool = AtomicBool::new(false);

/// Lists from the API server's cache, in one piece, and then watches. A list in pages may be decoded
/// from etcd, which takes several times as long.
///
/// That cache may lag, so this suits only a caller that knows no object yet. Returns at the first
/// trouble, for [`follow`] to take over.
pub async fn follow_from_cache(
    api: &Api<DynamicObject>,
    mut handle: impl FnMut(Event<DynamicObject>),
) -> Option<()> {
    let request = Request::new(api.resource_url()).list(&ListParams::default().match_any()).ok()?;
    let client = api.clone().into_client();
    let list = async {
        let body = client.request_stream(request).await.ok()?;
        read_list(pin!(body), |object| handle(Event::Apply(object))).await
    };
    let mut reached = timeout(LIST_TIMEOUT, list).await.ok()??;
    loop {
        let (params, from) = (WatchParams::default(), reached.clone());
        let mut events = api::request("watch", api.watch(&params, &from)).await.ok()?.boxed();
        let began = Instant::now();
        while let Some(event) = timeout(SILENCE, events.next()).await.ok()? {
            match event.ok()? {
                WatchEvent::Added(object) | WatchEvent::Modified(object) => {
                    reached = object.resource_version()?;
                    handle(Event::Apply(object));
                }
                WatchEvent::Deleted(object) => {
                    reached = object.resource_version()?;
                    handle(Event::Delete(object));
                }
                WatchEvent::Bookmark(mark) => reached = mark.metadata.resource_version,
                WatchEvent::Error(_) => return None,
            }
        }
        sleep_until(began + BETWEEN_WATCHES).await;
    }
}

/// Feeds `handle` for ever. Each new kind of failure is logged once.
pub async fn follow<K>(
    index: &Index,
    what: &str,
    api: Api<K>,
    config: watcher::Config,
    mut handle: impl FnMut(Event<K>),
) where
    K: kube::Resource + Clone + serde::de::DeserializeOwned + Debug + Send + 'static,
{
    let mut events = watcher::watcher(api, config).boxed();
    let (mut delays, mut reported) = (BACK_OFF.build(), None);
    while let Some(event) = events.next().await {
        let error = match event {
            Ok(Event::Init) => {
                handle(Event::Init);
                continue;
            }
            Ok(event) => {
                if UNREACHABLE.swap(false, Ordering::Relaxed) {
                    info!("the cluster is reachable again");
                }
                delays = BACK_OFF.build();
                reported = None;
                handle(event);
                continue;
            }
            Err(
                watcher::Error::InitialListFailed(error) | watcher::Error::WatchStartFailed(error),
            ) => Some(error),
            Err(watcher::Error::WatchError(status)) if status.code == 410 => {
                Some(kube::Error::Api(status))
            }
            Err(_) => None,
        };
        // A list follows a watch that is out of date, and a CRD may not be served yet.
        if !matches!(&error, Some(kube::Error::Api(status)) if [404, 410].contains(&status.code)) {
            index.watch_failed();
        }
        match &error {
            // The CRD is not served yet, or the watch is merely out of date.
            Some(kube::Error::Api(status)) if [404, 410, 429].contains(&status.code) => {}
            Some(kube::Error::Api(status))
                if reported.replace(status.code) != Some(status.code) =>
            {
                warn!("cannot watch {what}, and will keep trying: {}", status.message);
            }
            Some(kube::Error::Api(_)) | None => {}
            Some(error) if !UNREACHABLE.swap(true, Ordering::Relaxed) => {
                warn!("cannot reach the cluster, and will keep trying: {}", api::describe(error));
            }
            Some(_) => {}
        }
        sleep(delays.next().unwrap_or_default()).await;
    }
}
