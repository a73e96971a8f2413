//! Keeping a watch open, whatever becomes of the API server.
//!
//! A watch is resumed from its version only if it ran its full term. After any other end comes a new
//! list, since etcd may have been restored meanwhile. The API server would then accept our version
//! without complaint, and pass over every change until its own versions had caught up.

use std::{
    ops::RangeInclusive,
    pin::pin,
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use backon::{BackoffBuilder, ExponentialBuilder};
use futures::StreamExt;
use jetbridge_cluster::api;
use jetbridge_lifecycle::Resource;
use kube::{
    Api,
    api::{ListParams, Request, WatchEvent, WatchParams},
};
use kube_runtime::watcher::Event;
use serde_json::Value as Json;
use tokio::time::{Instant, sleep, timeout};
use tracing::{debug, info, warn};

use super::list_reader::read_list;
use crate::index::Index;

/// The API server is asked to end each watch after this many seconds.
const TERM: u32 = 290;
/// A watch that ends within this span has run its term, as our own clock measures it.
const FULL_TERM: RangeInclusive<Duration> =
    Duration::from_secs(TERM as u64 - 1)..=Duration::from_secs(TERM as u64 + 10);
const LIST_TIMEOUT: Duration = Duration::from_secs(120);
/// A watch that lasts this long was sound, so the back-off starts afresh.
const STEADY: Duration = Duration::from_secs(10);
/// The jitter adds up to as much again.
const BACK_OFF: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(100))
    .with_max_delay(Duration::from_secs(3))
    .with_jitter()
    .without_max_times();

/// It is set while the API server is away, so that a thousand watches report it once.
static UNREACHABLE: AtomicBool = AtomicBool::new(false);

/// The objects that one watch follows.
pub struct Followed<'a, K> {
    /// What the log calls them.
    pub what: &'a str,
    pub api: Api<K>,
    /// The field selector and the size of a page.
    pub params: ListParams,
}

/// Why a watch cannot be resumed.
enum Break {
    /// It ended in good order, but out of turn.
    Untimely,
    /// An answer broke off, or did not come in time.
    Severed,
    Failed(kube::Error),
}

impl From<kube::Error> for Break {
    fn from(error: kube::Error) -> Self {
        Self::Failed(error)
    }
}

impl<K: kube::Resource + Clone> Followed<'_, K> {
    /// Lists from the API server's cache, in one piece, and then watches. A list in pages may be decoded
    /// from etcd, which takes several times as long.
    ///
    /// That cache may lag, so this suits only a caller that knows no object yet. Returns at the first
    /// trouble, for [`Self::follow`] to take over.
    pub async fn follow_from_cache(&self, mut handle: impl FnMut(Event<Resource>)) {
        let list = async {
            let params = ListParams { limit: None, ..self.params.clone() }.match_any();
            let request = Request::new(self.api.resource_url()).list(&params).ok()?;
            let body = self.api.clone().into_client().request_stream(request).await.ok()?;
            handle(Event::Init);
            read_list(pin!(body), |object| handle(Event::InitApply(object))).await
        };
        if let Ok(Some(version)) = timeout(LIST_TIMEOUT, list).await {
            handle(Event::InitDone);
            self.watch(version, &mut handle).await;
        }
    }

    /// Feeds `handle` for ever. Each new kind of failure is logged once.
    pub async fn follow(&self, index: &Index, mut handle: impl FnMut(Event<Resource>)) {
        let (mut delays, mut reported) = (BACK_OFF.build(), None);
        loop {
            let broken = match self.list(&mut handle).await {
                Ok(version) => {
                    let began = Instant::now();
                    let broken = self.watch(version, &mut handle).await;
                    if began.elapsed() > STEADY {
                        (delays, reported) = (BACK_OFF.build(), None);
                    }
                    broken
                }
                Err(broken) => broken,
            };
            self.report(index, broken, &mut reported);
            sleep(delays.next().unwrap_or_default()).await;
        }
    }

    fn report(&self, index: &Index, broken: Break, reported: &mut Option<u16>) {
        match broken {
            Break::Untimely => return,
            // The CRD is not served yet, or the watch is merely out of date.
            Break::Failed(kube::Error::Api(status)) if [404, 410].contains(&status.code) => return,
            Break::Failed(kube::Error::Api(status)) => {
                if status.code != 429 && reported.replace(status.code) != Some(status.code) {
                    warn!("cannot watch {}, and will keep trying: {}", self.what, status.message);
                }
            }
            Break::Failed(error) if !UNREACHABLE.swap(true, Ordering::Relaxed) => {
                warn!("cannot reach the cluster, and will keep trying: {}", api::describe(&error));
            }
            Break::Failed(_) | Break::Severed => {}
        }
        index.watch_failed();
    }

    /// Makes a consistent list in pages, and returns its version.
    async fn list(&self, handle: &mut impl FnMut(Event<Resource>)) -> Result<String, Break> {
        debug!("listing {} in pages", self.what);
        handle(Event::Init);
        let mut params = self.params.clone();
        loop {
            let page = timeout(LIST_TIMEOUT, api::list(&self.api, &params)).await;
            let page = page.map_err(|_| Break::Severed)??;
            if UNREACHABLE.swap(false, Ordering::Relaxed) {
                info!("the cluster is reachable again");
            }
            page.items.into_iter().for_each(|object| handle(Event::InitApply(object)));
            params.continue_token = page.metadata.continue_.filter(|token| !token.is_empty());
            if params.continue_token.is_none() {
                handle(Event::InitDone);
                return page.metadata.resource_version.ok_or(Break::Severed);
            }
        }
    }

    /// Watches from `version`, term after term.
    async fn watch(&self, mut version: String, handle: &mut impl FnMut(Event<Resource>)) -> Break {
        loop {
            let began = Instant::now();
            match timeout(*FULL_TERM.end(), self.watch_once(&mut version, handle)).await {
                Ok(Ok(())) if FULL_TERM.contains(&began.elapsed()) => {}
                Ok(Ok(())) => return Break::Untimely,
                Ok(Err(broken)) => return broken,
                Err(_) => return Break::Severed,
            }
        }
    }

    async fn watch_once(
        &self,
        version: &mut String,
        handle: &mut impl FnMut(Event<Resource>),
    ) -> Result<(), Break> {
        let field_selector = self.params.field_selector.clone();
        let params = WatchParams { field_selector, ..WatchParams::default() }.timeout(TERM);
        let request = Request::new(self.api.resource_url());
        let request = match K::metadata_api() {
            true => request.watch_metadata(&params, version),
            false => request.watch(&params, version),
        };
        let (client, request) =
            (self.api.clone().into_client(), request.map_err(kube::Error::BuildRequest)?);
        let mut events = pin!(client.request_events::<Json>(request).await?);
        while let Some(event) = events.next().await {
            let mut reach = |object| {
                let object = api::item(object);
                object.version().clone_into(version);
                object
            };
            match event.map_err(|_| Break::Severed)? {
                WatchEvent::Added(object) | WatchEvent::Modified(object) => {
                    handle(Event::Apply(reach(object)))
                }
                WatchEvent::Deleted(object) => handle(Event::Delete(reach(object))),
                WatchEvent::Bookmark(mark) => *version = mark.metadata.resource_version,
                WatchEvent::Error(status) => return Err(kube::Error::Api(status).into()),
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::{convert::Infallible, sync::Arc};

    use futures::{StreamExt, stream};
    use http_body_util::StreamBody;
    use hyper::body::{Bytes, Frame};
    use k8s_openapi::api::core::v1::Secret;
    use parking_lot::Mutex;
    use serde_json::json;

    use super::*;
    use crate::{
        queue::{Limits, Queue},
        replicas::Tenure,
    };

    /// The first three requests to a server that lists at version 5, and whose watches bring version 6
    /// and end after `lasting` seconds.
    async fn requests(lasting: u64) -> Vec<String> {
        let asked = Arc::new(Mutex::new(Vec::new()));
        let log = asked.clone();
        let server = tower::service_fn(move |request: http::Request<kube::client::Body>| {
            let from = request.uri().query().unwrap().split_once("resourceVersion=");
            log.lock().push(from.map_or("list".into(), |(_, from)| format!("watch from {from}")));
            let at = |version| json!({"metadata": {"resourceVersion": version}, "items": []});
            let (answer, lasting) = match from {
                Some(_) => (json!({"type": "ADDED", "object": at("6")}), lasting),
                None => (at("5"), 0),
            };
            let frames = stream::iter([(0, format!("{answer}\n")), (lasting, String::new())]);
            let frames = frames.then(|(wait, text)| async move {
                sleep(Duration::from_secs(wait)).await;
                Ok::<_, Infallible>(Frame::data(Bytes::from(text)))
            });
            async { Ok::<_, Infallible>(http::Response::new(StreamBody::new(frames))) }
        });
        let api: Api<Secret> = Api::all(kube::Client::new(server, "default"));
        let limits = Limits { reads: 1, passes_per_lane: 1, applies_per_group: 1 };
        let index = Index::new(Queue::new(limits, STEADY).into(), Tenure::default().into());
        let followed = Followed { what: "Secrets", api, params: ListParams::default() };
        timeout(Duration::from_secs(400), followed.follow(&index, drop)).await.unwrap_err();
        asked.lock()[..3].to_vec()
    }

    #[tokio::test(start_paused = true)]
    async fn only_a_watch_that_ran_its_term_is_resumed_without_a_list() {
        assert_eq!(requests(TERM.into()).await, ["list", "watch from 5", "watch from 6"]);
        for lasting in [0, 100, 10_000] {
            assert_eq!(requests(lasting).await, ["list", "watch from 5", "list"], "{lasting} s");
        }
    }
}
