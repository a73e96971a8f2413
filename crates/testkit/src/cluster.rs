//! Acting on a cluster as a user would.

use std::{
    collections::HashMap,
    path::Path,
    sync::{Arc, Mutex},
};

use anyhow::{Context, Result, anyhow, ensure};
use base64::{Engine, prelude::BASE64_STANDARD};
use kube::{
    Api, Client,
    api::{ApiResource, DynamicObject, GroupVersionKind, ListParams, Patch, PatchParams},
};
use serde_json::{Value as Json, json};

use crate::eventually;

#[derive(Clone)]
pub struct Cluster {
    client: Client,
    /// By group and kind, from the CRDs that were installed.
    plurals: Arc<Mutex<HashMap<(String, String), String>>>,
}

/// A handle on one object, which need not exist.
#[derive(Clone)]
pub struct Object {
    api: Api<DynamicObject>,
    client: Client,
    pub kind: String,
    pub name: String,
}

/// Null if there is none of that type.
pub fn condition<'a>(object: &'a Json, kind: &str) -> &'a Json {
    let mut all = object["status"]["conditions"].as_array().into_iter().flatten();
    all.find(|condition| condition["type"] == kind).unwrap_or(&Json::Null)
}

fn text(json: &Json) -> &str {
    json.as_str().unwrap_or_default()
}

impl Cluster {
    pub(crate) fn new(client: Client) -> Self {
        Self { client, plurals: Arc::default() }
    }

    pub fn client(&self) -> Client {
        self.client.clone()
    }

    pub fn api(
        &self,
        api_version: &str,
        kind: &str,
        namespace: Option<&str>,
    ) -> Api<DynamicObject> {
        let (group, version) = api_version.rsplit_once('/').unwrap_or(("", api_version));
        let mut resource = ApiResource::from_gvk(&GroupVersionKind::gvk(group, version, kind));
        if let Some(plural) = self
            .plurals
            .lock()
            .ok()
            .and_then(|plurals| plurals.get(&(group.into(), kind.into())).cloned())
        {
            resource.plural = plural;
        }
        match namespace {
            Some(namespace) => Api::namespaced_with(self.client(), namespace, &resource),
            None => Api::all_with(self.client(), &resource),
        }
    }

    pub fn object(
        &self,
        api_version: &str,
        kind: &str,
        namespace: Option<&str>,
        name: &str,
    ) -> Object {
        Object {
            api: self.api(api_version, kind, namespace),
            client: self.client(),
            kind: kind.into(),
            name: name.into(),
        }
    }

    /// Server-side apply, with strict validation and without force.
    pub async fn apply(&self, manifest: &Json) -> Result<Object> {
        let metadata = &manifest["metadata"];
        let object = self.object(
            text(&manifest["apiVersion"]),
            text(&manifest["kind"]),
            metadata["namespace"].as_str(),
            text(&metadata["name"]),
        );
        let params = PatchParams::apply("user").validation_strict();
        object
            .api
            .patch(&object.name, &params, &Patch::Apply(manifest))
            .await
            .with_context(|| format!("cannot apply {} {}", object.kind, object.name))?;
        Ok(object)
    }

    /// The manifests in a YAML file, or in those of a folder.
    pub fn read(path: &Path) -> Result<Vec<Json>> {
        if path.is_file() {
            return serde_saphyr::from_multiple(&std::fs::read_to_string(path)?)
                .with_context(|| path.display().to_string());
        }
        let mut files: Vec<_> =
            std::fs::read_dir(path)?.flatten().map(|entry| entry.path()).collect();
        files.retain(|file| file.extension().is_some_and(|extension| extension == "yaml"));
        files.sort();
        Ok(files.iter().map(|file| Self::read(file)).collect::<Result<Vec<_>>>()?.concat())
    }

    /// Installs a folder of CRDs, and gives the controller's user what Crossplane would grant for them.
    pub async fn install(&self, folder: &Path) -> Result<()> {
        let (crds, mut installed) = (Self::read(folder)?, Vec::new());
        for crd in &crds {
            let (group, names) = (text(&crd["spec"]["group"]), &crd["spec"]["names"]);
            let mut plurals = self.plurals.lock().map_err(|_| anyhow!("poisoned"))?;
            plurals
                .insert((group.into(), text(&names["kind"]).into()), text(&names["plural"]).into());
        }
        for crd in &crds {
            installed.push(self.apply(crd).await?);
        }
        for crd in installed {
            crd.wait("to be established", |crd| condition(crd, "Established")["status"] == "True")
                .await?;
        }
        let groups: std::collections::BTreeSet<&str> =
            crds.iter().map(|crd| text(&crd["spec"]["group"])).collect();
        let own = |suffix: &str| {
            crds.iter()
                .map(|crd| format!("{}{suffix}", text(&crd["spec"]["names"]["plural"])))
                .collect::<Vec<_>>()
        };
        let (rbac, name) = ("rbac.authorization.k8s.io", groups.first().context("no CRDs")?);
        let rules = json!([
            {"apiGroups": groups, "resources": ([own(""), own("/status")].concat()), "verbs": ["get", "list", "watch", "create", "update", "patch"]},
            {"apiGroups": groups, "resources": ["*/finalizers"], "verbs": ["update"]},
            {"apiGroups": ["", "coordination.k8s.io"], "resources": ["secrets", "configmaps", "events", "leases"], "verbs": ["*"]},
            {"apiGroups": ["apiextensions.k8s.io"], "resources": ["customresourcedefinitions"], "verbs": ["get", "list", "watch"]},
        ]);
        self.apply(&json!({"apiVersion": format!("{rbac}/v1"), "kind": "ClusterRole", "metadata": {"name": name}, "rules": rules})).await?;
        let binding = json!({
            "apiVersion": format!("{rbac}/v1"), "kind": "ClusterRoleBinding", "metadata": {"name": name},
            "roleRef": {"apiGroup": rbac, "kind": "ClusterRole", "name": name},
            "subjects": [{"apiGroup": rbac, "kind": "User", "name": "controller"}],
        });
        self.apply(&binding).await.map(drop)
    }

    pub async fn namespace(&self, name: &str) -> Result<Object> {
        self.apply(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}))
            .await
    }

    pub async fn put_secret(
        &self,
        namespace: &str,
        name: &str,
        key: &str,
        value: &str,
    ) -> Result<Object> {
        let (metadata, data) = (
            json!({"name": name, "namespace": namespace}),
            json!({key: BASE64_STANDARD.encode(value)}),
        );
        self.apply(
            &json!({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "data": data}),
        )
        .await
    }

    pub fn secret(&self, namespace: &str, name: &str) -> Object {
        self.object("v1", "Secret", Some(namespace), name)
    }

    /// The Secrets that hold state for a resource: its own first, then any that were set aside.
    pub async fn state_of(&self, resource: &Object) -> Result<Vec<Object>> {
        let list = self
            .api("v1", "Secret", None)
            .list(&ListParams::default().fields("type=jetbridge.io/state"))
            .await?;
        let is_its = |subject: &String| {
            subject.contains(&format!("/{}/", resource.kind))
                && subject.ends_with(&format!("/{}", resource.name))
        };
        let found = list.into_iter().map(|secret| secret.metadata);
        let found = found.filter(|meta| {
            meta.annotations
                .as_ref()
                .and_then(|all| all.get("jetbridge.io/resource"))
                .is_some_and(is_its)
        });
        Ok(found
            .map(|meta| {
                self.secret(&meta.namespace.unwrap_or_default(), &meta.name.unwrap_or_default())
            })
            .collect())
    }
}

impl Object {
    pub async fn get(&self) -> Result<Json> {
        Ok(serde_json::to_value(self.api.get(&self.name).await?)?)
    }

    pub async fn get_if_there(&self) -> Result<Option<Json>> {
        Ok(self.api.get_opt(&self.name).await?.map(serde_json::to_value).transpose()?)
    }

    /// A Secret's keys and values.
    pub async fn data(&self) -> Result<HashMap<String, String>> {
        let decode = |(key, value): (&String, &Json)| {
            Ok((
                key.clone(),
                String::from_utf8_lossy(&BASE64_STANDARD.decode(text(value))?).into_owned(),
            ))
        };
        self.get().await?["data"].as_object().into_iter().flatten().map(decode).collect()
    }

    pub async fn wait(&self, what: &str, holds: impl Fn(&Json) -> bool) -> Result<Json> {
        let check = async || {
            let object = self.get().await?;
            ensure!(holds(&object), "it has the status {}", object["status"]);
            Ok(object)
        };
        eventually(&format!("{} {} {what}", self.kind, self.name), check).await
    }

    /// Waits until the current spec is Ready, Synced and up to date.
    pub async fn settled(&self) -> Result<Json> {
        self.wait("to settle", |object| {
            let holds = |kind| {
                condition(object, kind)["status"] == "True"
                    && condition(object, kind)["observedGeneration"]
                        == object["metadata"]["generation"]
            };
            ["Ready", "Synced", "UpToDate"].into_iter().all(holds)
        })
        .await
    }

    /// Waits for `Synced=False` with a message that holds `part`, and returns the message.
    pub async fn failing(&self, part: &str) -> Result<String> {
        let holds = |object: &Json| {
            condition(object, "Synced")["status"] == "False"
                && text(&condition(object, "Synced")["message"]).contains(part)
        };
        Ok(text(&condition(&self.wait(&format!("to fail with {part:?}"), holds).await?, "Synced")["message"]).to_owned())
    }

    pub async fn external_name(&self) -> Result<String> {
        let object = self.get().await?;
        Ok(object["metadata"]["annotations"]["crossplane.io/external-name"]
            .as_str()
            .context("no external name")?
            .to_owned())
    }

    pub async fn patch(&self, patch: Json) -> Result<()> {
        let params =
            PatchParams { field_manager: Some("user-edit".into()), ..PatchParams::default() };
        Ok(self
            .api
            .patch(&self.name, &params.validation_strict(), &Patch::Merge(patch))
            .await
            .map(drop)?)
    }

    pub async fn set_status(&self, status: Json) -> Result<()> {
        Ok(self
            .api
            .patch_status(
                &self.name,
                &PatchParams::default(),
                &Patch::Merge(json!({"status": status})),
            )
            .await
            .map(drop)?)
    }

    /// Changes `spec.forProvider`. Null removes a field.
    pub async fn edit(&self, for_provider: Json) -> Result<()> {
        self.patch(json!({"spec": {"forProvider": for_provider}})).await
    }

    pub async fn annotate(&self, name: &str, value: impl Into<Json>) -> Result<()> {
        self.patch(json!({"metadata": {"annotations": {name: value.into()}}})).await
    }

    /// Asks for a pass, and waits until it has been made.
    pub async fn reconcile(&self) -> Result<Json> {
        let token = rand::random::<u64>().to_string();
        self.annotate("crossplane.io/reconcile-requested-at", token.as_str()).await?;
        self.wait("to be reconciled", |object| object["status"]["lastHandledReconcileAt"] == token)
            .await
    }

    pub async fn delete(&self) -> Result<()> {
        Ok(self.api.delete(&self.name, &Default::default()).await.map(drop)?)
    }

    pub async fn gone(&self) -> Result<()> {
        let check = async || match self.api.get_opt(&self.name).await? {
            Some(object) => Err(anyhow!("it has the status {}", object.data["status"])),
            None => Ok(()),
        };
        eventually(&format!("{} {} to go", self.kind, self.name), check).await
    }

    pub async fn delete_and_wait(&self) -> Result<()> {
        self.delete().await?;
        self.gone().await
    }

    /// Each as `Reason: message`.
    pub async fn events(&self) -> Result<Vec<String>> {
        let events: Api<k8s_openapi::api::core::v1::Event> = Api::all(self.client.clone());
        let about = ListParams::default().fields(&format!(
            "involvedObject.name={},involvedObject.kind={}",
            self.name, self.kind
        ));
        Ok(events
            .list(&about)
            .await?
            .into_iter()
            .map(|event| {
                format!(
                    "{}: {}",
                    event.reason.unwrap_or_default(),
                    event.message.unwrap_or_default()
                )
            })
            .collect())
    }

    pub async fn event(&self, part: &str) -> Result<String> {
        let check = async || {
            self.events()
                .await?
                .into_iter()
                .find(|event| event.contains(part))
                .context("not among its events")
        };
        eventually(&format!("an event with {part:?}"), check).await
    }
}
