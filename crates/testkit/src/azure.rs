//! A stand-in for Azure's resource manager: it keeps what it is sent, over HTTPS on loopback.

use std::{
    collections::BTreeMap,
    convert::Infallible,
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use anyhow::Result;
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use http::{Request, Response};
use http_body_util::BodyExt;
use hyper::{body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::TokioIo;
use serde_json::{Value as Json, json};
use tempfile::TempDir;
use tokio::net::TcpListener;

use crate::{process::scratch, web::Certificate};

#[derive(Clone)]
pub struct Azure {
    pub host: String,
    folder: Arc<TempDir>,
    held: Arc<Mutex<Held>>,
}

#[derive(Default)]
struct Held {
    /// By ID in lower case.
    objects: BTreeMap<String, Json>,
    writes: Vec<String>,
    /// The method and the name of the calls that get no answer.
    hung: Option<(String, String)>,
}

impl Azure {
    /// Serves as tenant, client and subscription ID.
    pub const ID: &str = "11111111-2222-3333-4444-555555555555";

    pub async fn start() -> Result<Self> {
        let (folder, listener) = (scratch()?, TcpListener::bind("127.0.0.1:0").await?);
        let acceptor = Certificate::create(folder.path()).await?.acceptor()?;
        let azure = Self {
            host: listener.local_addr()?.to_string(),
            folder: Arc::new(folder),
            held: Arc::default(),
        };
        let serving = azure.clone();
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                let (accepted, azure) = (acceptor.accept(stream), serving.clone());
                let service = service_fn(move |request| azure.clone().serve(request));
                tokio::spawn(async move {
                    http1::Builder::new()
                        .serve_connection(TokioIo::new(accepted.await.ok()?), service)
                        .await
                        .ok()
                });
            }
        });
        Ok(azure)
    }

    pub fn certificate(&self) -> PathBuf {
        self.folder.path().join("cert.pem")
    }

    fn held(&self) -> MutexGuard<'_, Held> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get(&self, id: &str) -> Option<Json> {
        self.held().objects.get(&id.to_lowercase()).cloned()
    }

    pub fn put(&self, id: &str, mut object: Json) -> Json {
        (object["id"], object["name"]) = (id.into(), id.rsplit('/').next().into());
        object["properties"]["provisioningState"] = "Succeeded".into();
        self.held().objects.insert(id.to_lowercase(), object.clone());
        object
    }

    /// The groups or the networks of the subscription.
    fn collection(&self, path: &str) -> Option<Json> {
        let name = path.rsplit('/').next()?.to_lowercase();
        let held = self.held();
        let members = held.objects.iter().filter(|(id, _)| id.rsplit('/').nth(1) == Some(&name));
        let members: Vec<&Json> = members.map(|(_, object)| object).collect();
        ["resourcegroups", "virtualnetworks"]
            .contains(&name.as_str())
            .then(|| json!({"value": members}))
    }

    /// Each as `METHOD name`.
    pub fn writes(&self) -> Vec<String> {
        self.held().writes.clone()
    }

    /// From now on, calls of this method for this name are neither carried out nor answered.
    pub fn hang(&self, method: &str, name: &str) {
        self.held().hung = Some((method.into(), name.into()));
    }

    /// Further calls are answered again.
    pub fn heal(&self) {
        self.held().hung = None;
    }

    async fn serve(self, request: Request<Incoming>) -> Result<Response<String>, Infallible> {
        let (parts, body) = request.into_parts();
        let body = body
            .collect()
            .await
            .ok()
            .and_then(|body| serde_json::from_slice(&body.to_bytes()).ok());
        let is_hung = self.held().hung.as_ref().is_some_and(|(method, name)| {
            parts.method == **method && parts.uri.path().rsplit('/').next() == Some(name)
        });
        if is_hung {
            std::future::pending::<()>().await;
        }
        let answer = self.answer(parts.method.as_str(), parts.uri.path(), body.unwrap_or_default());
        let status = if answer.is_some() { 200 } else { 404 };
        let answer = answer.unwrap_or_else(
            || json!({"error": {"code": "ResourceNotFound", "message": "not found"}}),
        );
        Ok(Response::builder()
            .status(status)
            .header("content-type", "application/json")
            .body(answer.to_string())
            .unwrap_or_default())
    }

    fn answer(&self, method: &str, path: &str, body: Json) -> Option<Json> {
        let url = format!("https://{}", self.host);
        if path == "/metadata/endpoints" {
            let authentication = json!({"loginEndpoint": url, "audiences": [url], "tenant": "common", "identityProvider": "AAD"});
            let suffixes = json!({"keyVaultDns": "vault.invalid", "storage": "storage.invalid"});
            return Some(
                json!({"name": "standin", "resourceManager": url, "microsoftGraphResourceId": url, "authentication": authentication, "suffixes": suffixes}),
            );
        }
        if path.ends_with("/oauth2/v2.0/token") {
            let claims = BASE64_URL_SAFE_NO_PAD
                .encode(json!({"oid": Self::ID, "tid": Self::ID, "appid": Self::ID}).to_string());
            return Some(
                json!({"access_token": format!("e30.{claims}.e30"), "token_type": "Bearer", "expires_in": 3600}),
            );
        }
        if method != "GET" {
            self.held().writes.push(format!("{method} {}", path.rsplit('/').next()?));
        }
        match method {
            "GET" if path.ends_with("/resources") || path.ends_with("/providers") => {
                Some(json!({"value": []}))
            }
            "GET" => self.get(path).or_else(|| self.collection(path)),
            "PUT" => Some(self.put(path, body)),
            "PATCH" => {
                let mut object = self.get(path)?;
                object.as_object_mut()?.extend(body.as_object()?.clone());
                Some(self.put(path, object))
            }
            "DELETE" => self.held().objects.remove(&path.to_lowercase()).map(|_| json!({})),
            _ => None,
        }
    }
}
