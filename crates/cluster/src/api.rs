//! The Kubernetes client, and its errors in the lifecycle's terms.

use std::{net::IpAddr, time::Duration};

use anyhow::{Context, Result, anyhow};
use bytes::Bytes;
use futures::FutureExt;
use http_body_util::BodyExt;
use jetbridge_lifecycle::{Fault, Resource, Sentence};
use kube::{
    Api, Client,
    api::{ApiResource, DynamicObject, ListParams, ObjectList, PatchParams, PostParams, Request},
    client::ClientBuilder,
};
use serde_json::Value as Json;
use tokio::time::timeout;
use tower::util::MapResponseLayer;

use crate::trim::Trimmer;

pub const MANAGER: &str = "jetbridge";
pub(crate) const PAGE: u32 = 500;
const REQUEST_TIMEOUT: Duration = Duration::from_secs(30);

pub async fn connect() -> Result<Client> {
    let config = kube::Config::infer().await;
    let mut config = config.map_err(|error| {
        anyhow!("found no cluster; set KUBECONFIG, or run in a pod ({})", root_cause(&error))
    })?;
    let url = config.cluster_url.clone();
    // As for kubectl, a proxy from the environment does not count for a cluster on this machine.
    let host = url.host().unwrap_or_default().trim_matches(['[', ']']);
    if host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback()) {
        let from_environment =
            ["HTTPS_PROXY", "https_proxy"].map(|name| std::env::var(name).ok()?.parse().ok());
        config.proxy_url.take_if(|proxy| from_environment.contains(&Some(proxy.clone())));
    }
    let builder = ClientBuilder::try_from(config).context("cannot use the kubeconfig")?;
    let client = builder.with_layer(&MapResponseLayer::new(trimmed)).build();
    let cause = match timeout(Duration::from_secs(15), client.apiserver_version()).await {
        Ok(Ok(_)) => return Ok(client),
        Ok(Err(error)) => describe(&error),
        Err(_) => "no answer in 15s".to_owned(),
    };
    Err(anyhow!(
        "cannot reach the cluster at {url} ({cause}); check that it is up and that KUBECONFIG is right"
    ))
}

fn trimmed<B: BodyExt<Data = Bytes>>(
    response: http::Response<B>,
) -> http::Response<impl BodyExt<Data = Bytes, Error = B::Error>> {
    let mut trimmer = Trimmer::default();
    response.map(|body| {
        body.map_frame(move |frame| frame.map_data(|piece| Bytes::from(trimmer.trim(&piece))))
    })
}

fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    std::iter::successors(Some(error), |error| error.source()).last().unwrap_or(error).to_string()
}

pub fn describe(error: &kube::Error) -> String {
    match error {
        kube::Error::Api(status) => status.message.clone(),
        other => root_cause(other),
    }
}

/// Bounds a request in time. `doing` completes "cannot ...".
pub async fn request<T>(
    doing: impl std::fmt::Display,
    call: impl Future<Output = kube::Result<T>>,
) -> Result<T, Fault> {
    match timeout(REQUEST_TIMEOUT, call).await {
        Ok(Ok(value)) => Ok(value),
        Ok(Err(kube::Error::Api(status))) if status.code == 409 => Err(Fault::Conflict),
        Ok(Err(error)) => Err(Fault::Failed(Sentence::quoting(
            &format!("cannot {doing}: "),
            &describe(&error),
            "",
        ))),
        Err(_) => Err(Fault::Failed(
            format!("cannot {doing}: the API server gave no answer in {REQUEST_TIMEOUT:?}").into(),
        )),
    }
}

/// Takes "not found" for `None`.
pub fn optional<T>(
    call: impl Future<Output = kube::Result<T>>,
) -> impl Future<Output = kube::Result<Option<T>>> {
    // Unboxed, the call would be copied into the future of each of its many callers.
    Box::pin(call).map(|answer| match answer {
        Err(kube::Error::Api(status)) if status.code == 404 => Ok(None),
        other => other.map(Some),
    })
}

pub fn dynamic(
    client: &Client,
    resource: &ApiResource,
    namespace: Option<&str>,
) -> Api<DynamicObject> {
    match namespace {
        Some(namespace) => Api::namespaced_with(client.clone(), namespace, resource),
        None => Api::all_with(client.clone(), resource),
    }
}

pub fn crd_name(resource: &ApiResource) -> String {
    format!("{}.{}", resource.plural, resource.group)
}

pub fn to_resource(mut object: DynamicObject) -> Resource {
    object.metadata.managed_fields = None;
    serde_json::to_value(object).unwrap_or_default().into()
}

/// Takes an item of a list or a watch as it is. Typed metadata would refuse some that a tenant can
/// store, such as a time at the end of the year 9999.
pub fn item(mut object: Json) -> Resource {
    if let Some(metadata) = object.get_mut("metadata").and_then(Json::as_object_mut) {
        metadata.remove("managedFields");
    }
    object.into()
}

/// Returns one page, which no single item can fail.
pub async fn list<K: kube::Resource + Clone>(
    api: &Api<K>,
    params: &ListParams,
) -> kube::Result<ObjectList<Resource>> {
    let request = Request::new(api.resource_url());
    let request =
        if K::metadata_api() { request.list_metadata(params) } else { request.list(params) };
    let ObjectList { types, metadata, items } =
        api.clone().into_client().request(request.map_err(kube::Error::BuildRequest)?).await?;
    Ok(ObjectList { types, metadata, items: items.into_iter().map(item).collect() })
}

/// Lists in pages. There are none if the kind has no CRD.
pub async fn list_all<K: kube::Resource + Clone>(
    doing: &str,
    api: &Api<K>,
    params: ListParams,
) -> Result<Vec<Resource>, Fault> {
    let (mut found, mut params) = (Vec::new(), params.limit(PAGE));
    while let Some(page) = request(doing, optional(list(api, &params))).await? {
        found.extend(page.items);
        params.continue_token = page.metadata.continue_.filter(|token| !token.is_empty());
        if params.continue_token.is_none() {
            break;
        }
    }
    Ok(found)
}

/// Replaces the status, unless the object has changed since `current`.
pub async fn write_status(
    api: &Api<DynamicObject>,
    current: &Resource,
    status: &Json,
) -> kube::Result<Resource> {
    let mut object = current.json().clone();
    object["status"] = status.clone();
    let object: DynamicObject = serde_json::from_value(object).map_err(kube::Error::SerdeError)?;
    api.replace_status(current.name(), &post(), &object).await.map(to_resource)
}

/// An owner reference that makes `resource` the controller.
pub fn owner(resource: &Resource) -> Json {
    let mut owner = object_ref(resource);
    (owner["controller"], owner["blockOwnerDeletion"]) = (true.into(), true.into());
    owner
}

pub fn object_ref(resource: &Resource) -> Json {
    serde_json::json!({"apiVersion": resource.json()["apiVersion"], "kind": resource.kind(), "name": resource.name(), "uid": resource.uid()})
}

pub fn post() -> PostParams {
    PostParams { field_manager: Some(MANAGER.to_owned()), ..PostParams::default() }
}

pub fn patch_as(manager: &str) -> PatchParams {
    PatchParams { field_manager: Some(manager.to_owned()), ..PatchParams::default() }
}

/// Whether a name from a manifest is safe as part of a URL.
pub fn is_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-.".contains(c))
}
