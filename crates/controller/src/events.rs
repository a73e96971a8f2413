//! Core Events. Crossplane grants no access to `events.k8s.io`, which kube's recorder writes to.

use jetbridge_cluster::api::{self, optional, request};
use jetbridge_lifecycle::{Event, Fault, Resource};
use jiff::Timestamp;
use k8s_openapi::api::core::v1::Event as CoreEvent;
use kube::{Api, Client, api::Patch};
use serde_json::json;
use sha2::{Digest, Sha256};
use tracing::{debug, info, warn};

/// Logs the event too. A repeat raises the first one's count; warnings count as one by their reason,
/// since clouds put a new request ID into each message.
pub async fn record(client: &Client, resource: &Resource, event: &Event) {
    let Event { warning, reason, message } = event;
    let identity = json!([resource.uid(), reason, (!warning).then_some(message)]).to_string();
    let prefix: String = resource.name().replace('.', "-").chars().take(200).collect();
    let name = format!("{prefix}-{}", hex::encode(&Sha256::digest(identity)[..8]));
    let events: Api<CoreEvent> =
        Api::namespaced(client.clone(), resource.namespace().unwrap_or("default"));

    let read = async || request("read an event", optional(events.get(&name))).await.ok().flatten();
    // Warnings mostly repeat, and other events mostly do not.
    let mut earlier = if *warning { read().await } else { None };
    match (
        warning,
        earlier.as_ref().is_some_and(|earlier| earlier.message.as_ref() == Some(message)),
    ) {
        (true, true) => debug!(reason, "{message}"),
        (true, false) => warn!(reason, "{message}"),
        (false, _) => info!(reason, "{message}"),
    }
    let now = json!(Timestamp::now());
    let mut involved = api::object_ref(resource);
    involved["namespace"] = resource.namespace().into();
    let body = |earlier: Option<CoreEvent>| {
        json!({
            "apiVersion": "v1",
            "kind": "Event",
            "metadata": {"name": name},
            "involvedObject": involved,
            "type": if *warning { "Warning" } else { "Normal" },
            "reason": reason,
            "message": message,
            "source": {"component": api::MANAGER},
            "count": earlier.as_ref().and_then(|earlier| earlier.count).unwrap_or(0).saturating_add(1),
            "firstTimestamp": earlier.and_then(|earlier| earlier.first_timestamp).map_or(now.clone(), |first| json!(first)),
            "lastTimestamp": now,
        })
    };
    let mut written = Err(Fault::Conflict);
    if earlier.is_none()
        && let Ok(first) = serde_json::from_value(body(None))
    {
        written = request("write an event", events.create(&api::post(), &first)).await;
    }
    if let Err(Fault::Conflict) = written {
        if earlier.is_none() {
            earlier = read().await;
        }
        let (params, repeat) = (api::patch_as(api::MANAGER).force(), Patch::Apply(body(earlier)));
        written = request("write an event", events.patch(&name, &params, &repeat)).await;
    }
    if let Err(Fault::Failed(problem)) = written {
        debug!("{problem}");
    }
}
