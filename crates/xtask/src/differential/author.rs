//! One resource, as its author works with it.

use std::time::Duration;

use anyhow::{Context, Result};
use futures::{StreamExt, stream::BoxStream};
use jetbridge_model::Scope;
use jetbridge_testkit::condition;
use kube::api::{Api, DynamicObject, Patch, PatchParams, PostParams};
use kube_runtime::{WatchStreamExt, watcher};
use serde_json::{Value as Json, json};
use tokio::time::{Instant, timeout_at};

use super::{rig::Rig, scene::Scene};

const REQUESTED: &str = "crossplane.io/reconcile-requested-at";
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
const PATIENCE: Duration = Duration::from_secs(240);
/// A resource has failed once this many requested passes have each left it unsynced for a while.
const TRIES: usize = 3;
const WHILE: Duration = Duration::from_secs(2);

pub struct Author {
    api: Api<DynamicObject>,
    name: String,
    /// With no spec.
    manifest: Json,
    /// `forProvider` as the author last wrote it. Null before the resource exists.
    written: Json,
    requests: usize,
    /// Polling would cost the API server more than the controller does.
    news: BoxStream<'static, watcher::Result<Option<DynamicObject>>>,
    /// The resource as last seen.
    pub resource: Json,
}

impl Author {
    pub fn new(rig: &Rig, scene: &Scene) -> Self {
        let (names, name) = (&scene.kind.rules.names, scene.name.clone());
        let group = rig.cloud.bundle.provider.group(names, Scope::Cluster);
        let version = format!("{group}/{}", names.cluster_version);
        let api = rig.plane.api(&version, &names.kind, None);
        Self {
            news: watcher::watch_object(api.clone(), &name).default_backoff().boxed(),
            manifest: json!({"apiVersion": version, "kind": names.kind, "metadata": {"name": name}}),
            api,
            name,
            written: Json::Null,
            requests: 0,
            resource: Json::Null,
        }
    }

    pub fn name_object(&mut self, external_name: &str) {
        self.manifest["metadata"]["annotations"]["crossplane.io/external-name"] =
            external_name.into();
    }

    /// Does what `kubectl apply` does, and asks for a pass. Returns `forProvider` as it then stands.
    pub async fn apply(&mut self, for_provider: &Json) -> Result<Json> {
        self.requests += 1;
        let mut body = if self.written.is_null() { self.manifest.clone() } else { json!({}) };
        body["metadata"]["annotations"][REQUESTED] = self.requests.to_string().into();
        let mut whole = self.manifest.clone();
        whole["spec"]["forProvider"] = for_provider.clone();
        body["metadata"]["annotations"][LAST_APPLIED] = whole.to_string().into();
        body["spec"]["forProvider"] = merge_patch(&self.written, for_provider);
        let mut applied = if self.written.is_null() {
            self.api.create(&PostParams::default(), &serde_json::from_value(body)?).await?
        } else {
            self.api.patch(&self.name, &PatchParams::default(), &Patch::Merge(body)).await?
        };
        self.written = for_provider.clone();
        Ok(applied.data["spec"]["forProvider"].take())
    }

    /// Whether the resource comes to be Ready, Synced and up to date.
    pub async fn settles(&mut self) -> Result<bool> {
        let (end, mut tries) = (Instant::now() + PATIENCE, 1);
        let mut deadline = end;
        loop {
            let Ok(news) = timeout_at(deadline, self.news.next()).await else {
                if deadline == end || tries == TRIES {
                    return Ok(false);
                }
                self.apply(&self.written.clone()).await?;
                (deadline, tries) = (end, tries + 1);
                continue;
            };
            // The watch mends its own errors.
            let Ok(resource) = news.context("the watch has ended")? else { continue };
            self.resource = serde_json::to_value(resource)?;
            if ["Ready", "Synced", "UpToDate"].iter().all(|kind| self.says(kind, "True")) {
                return Ok(true);
            }
            let is_failing = self.says("Synced", "False");
            deadline = if is_failing { deadline.min(Instant::now() + WHILE) } else { end };
        }
    }

    /// Only the answer to the latest request counts.
    fn says(&self, kind: &str, status: &str) -> bool {
        let (resource, found) = (&self.resource, condition(&self.resource, kind));
        resource["status"]["lastHandledReconcileAt"].as_str() == Some(&self.requests.to_string())
            && found["observedGeneration"] == resource["metadata"]["generation"]
            && found["status"] == status
    }

    /// The conditions that are not true.
    pub fn complaints(&self) -> String {
        let all =
            ["Synced", "UpToDate", "Ready"].map(|kind| (kind, condition(&self.resource, kind)));
        let all = all.iter().filter(|(_, found)| found["status"] != "True");
        let line = |(kind, found): &(&str, &Json)| {
            format!("{kind}={} {} {}", found["status"], found["reason"], found["message"])
        };
        all.map(line).collect::<Vec<_>>().join("; ")
    }
}

/// Writes `new`, and removes what only `old` has. What others have added stays.
fn merge_patch(old: &Json, new: &Json) -> Json {
    let (Some(old_entries), Some(entries)) = (old.as_object(), new.as_object()) else {
        return new.clone();
    };
    let keys = old_entries.keys().chain(entries.keys());
    Json::Object(keys.map(|key| (key.clone(), merge_patch(&old[key], &new[key]))).collect())
}
