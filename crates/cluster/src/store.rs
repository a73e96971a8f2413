//! Stored state: one Secret for each resource, written by compare-and-swap. See docs/state.md.

use std::collections::{BTreeMap, BTreeSet};

use jetbridge_lifecycle::{Fault, Resource};
use k8s_openapi::{ByteString, api::core::v1::Secret};
use kube::{
    Api, Client,
    api::{DeleteParams, ListParams, ObjectMeta, Preconditions},
};
use sha2::{Digest, Sha256};
use tokio::sync::OnceCell;
use tracing::info;

use crate::api::{self, optional, request};

pub const SECRET_TYPE: &str = "jetbridge.io/state";
/// A record's Secret has a label for each of its targets: this, and the target's mark.
pub const TARGET_LABEL: &str = "target.jetbridge.io/";
const STATE: &str = "state";
/// The names of the Secrets that hold the rest of a large envelope, one a line.
const CHUNKS: &str = "chunks";
/// A Secret holds 1 MiB.
const CHUNK_SIZE: usize = 900 << 10;
const KEY_SECRET: &str = "jetbridge-digest-key";

pub struct StateStore {
    secrets: Api<Secret>,
    namespace: String,
    digest_key: OnceCell<Vec<u8>>,
}

/// One resource's place in the store, and what was last seen there.
pub struct StateSecret<'a> {
    store: &'a StateStore,
    name: String,
    /// It holds group, kind, namespace and name. It has no UID, since a restore from backup changes those.
    subject: String,
    loaded: Option<Loaded>,
}

struct Loaded {
    version: Option<String>,
    chunks: Vec<String>,
}

pub fn short_hash(bytes: &[u8]) -> String {
    hex::encode(&Sha256::digest(bytes)[..10])
}

fn field(secret: &Secret, key: &str) -> Vec<u8> {
    secret
        .data
        .as_ref()
        .and_then(|data| data.get(key))
        .map(|bytes| bytes.0.clone())
        .unwrap_or_default()
}

impl StateStore {
    pub fn new(client: Client, namespace: &str) -> Self {
        Self {
            secrets: Api::namespaced(client, namespace),
            namespace: namespace.to_owned(),
            digest_key: OnceCell::new(),
        }
    }

    pub fn namespace(&self) -> &str {
        &self.namespace
    }

    pub fn secret_of(&self, resource: &Resource) -> StateSecret<'_> {
        let subject = [
            resource.group(),
            resource.kind(),
            resource.namespace().unwrap_or_default(),
            resource.name(),
        ]
        .join("/");
        let readable: String = format!("{}-{}", resource.kind(), resource.name())
            .to_lowercase()
            .replace('.', "-")
            .chars()
            .take(100)
            .collect();
        StateSecret {
            store: self,
            name: format!("jetbridge-{readable}-{}", short_hash(subject.as_bytes())),
            subject,
            loaded: None,
        }
    }

    /// The records that have this mark among their targets, each after the name of its Secret.
    pub async fn referrers(&self, mark: &str) -> Result<Vec<(String, Vec<u8>)>, Fault> {
        let params = ListParams::default().fields(&format!("type={SECRET_TYPE}"));
        let mut params = params.labels(&format!("{TARGET_LABEL}{mark}")).limit(api::PAGE);
        let (doing, mut found) =
            (format!("list the state in namespace {}", self.namespace), Vec::new());
        loop {
            let page = request(&doing, self.secrets.list(&params)).await?;
            for head in &page.items {
                let name = head.metadata.name.clone().unwrap_or_default();
                let (envelope, _) = self.assemble(&name, head).await?;
                found.push((name, envelope));
            }
            params.continue_token = page.metadata.continue_.filter(|token| !token.is_empty());
            if params.continue_token.is_none() {
                return Ok(found);
            }
        }
    }

    /// Returns the whole envelope that `head` begins, and the names of its chunks.
    async fn assemble(&self, name: &str, head: &Secret) -> Result<(Vec<u8>, Vec<String>), Fault> {
        let chunks: Vec<String> =
            String::from_utf8_lossy(&field(head, CHUNKS)).lines().map(str::to_owned).collect();
        let mut envelope = field(head, STATE);
        for chunk in chunks.iter().filter(|chunk| chunk.starts_with(name) && api::is_name(chunk)) {
            // A missing chunk shows as a damaged envelope.
            envelope.extend(
                self.get(chunk).await?.map(|chunk| field(&chunk, STATE)).unwrap_or_default(),
            );
        }
        Ok((envelope, chunks))
    }

    /// The key is kept apart from every record, so that a record alone does not let anyone test guesses.
    async fn digest_key(&self) -> Result<Vec<u8>, Fault> {
        let fetch = async || {
            if self.get(KEY_SECRET).await?.is_none() {
                self.create_if_absent(&secret(
                    KEY_SECRET,
                    "",
                    [("key", rand::random::<[u8; 32]>().to_vec())],
                ))
                .await?;
            }
            self.existing_digest_key().await?.ok_or_else(|| {
                Fault::Failed(
                    format!("Secret {}/{KEY_SECRET} holds no key; delete it", self.namespace)
                        .into(),
                )
            })
        };
        self.digest_key.get_or_try_init(fetch).await.cloned()
    }

    pub async fn existing_digest_key(&self) -> Result<Option<Vec<u8>>, Fault> {
        let secret = self.get(KEY_SECRET).await?;
        Ok(secret.map(|secret| field(&secret, "key")).filter(|key| !key.is_empty()))
    }

    async fn get(&self, name: &str) -> Result<Option<Secret>, Fault> {
        request(
            format!("read the state Secret {}/{name}", self.namespace),
            optional(self.secrets.get(name)),
        )
        .await
    }

    async fn put(&self, secret: &Secret) -> Result<Secret, Fault> {
        let doing = format!("store state in namespace {} (see --state-namespace)", self.namespace);
        match secret.metadata.name.as_ref().filter(|_| secret.metadata.resource_version.is_some()) {
            Some(name) => {
                request(doing, optional(self.secrets.replace(name, &api::post(), secret)))
                    .await?
                    .ok_or(Fault::Conflict)
            }
            None => request(doing, self.secrets.create(&api::post(), secret)).await,
        }
    }

    /// This suits a Secret whose name says what it holds.
    async fn create_if_absent(&self, secret: &Secret) -> Result<(), Fault> {
        match self.put(secret).await {
            Ok(_) | Err(Fault::Conflict) => Ok(()),
            Err(fault) => Err(fault),
        }
    }

    async fn delete(&self, name: &str, resource_version: Option<String>) -> Result<(), Fault> {
        let params = DeleteParams {
            preconditions: Some(Preconditions { resource_version, uid: None }),
            ..DeleteParams::default()
        };
        request(
            format!("remove the state Secret {}/{name}", self.namespace),
            optional(self.secrets.delete(name, &params)),
        )
        .await
        .map(drop)
    }
}

fn secret<const N: usize>(name: &str, subject: &str, data: [(&str, Vec<u8>); N]) -> Secret {
    let pair = |key: &str, value: &str| Some(BTreeMap::from([(key.to_owned(), value.to_owned())]));
    Secret {
        metadata: ObjectMeta {
            name: Some(name.to_owned()),
            labels: pair("app.kubernetes.io/managed-by", "jetbridge"),
            annotations: pair("jetbridge.io/resource", subject).filter(|_| !subject.is_empty()),
            ..ObjectMeta::default()
        },
        type_: Some(SECRET_TYPE.to_owned()),
        data: Some(
            data.into_iter()
                .filter(|(_, bytes)| !bytes.is_empty())
                .map(|(key, bytes)| (key.to_owned(), ByteString(bytes)))
                .collect(),
        ),
        ..Secret::default()
    }
}

impl StateSecret<'_> {
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The Secret's name and version, as last read or written.
    pub fn revision(&self) -> Option<(&str, &str)> {
        Some((&self.name, self.loaded.as_ref()?.version.as_deref()?))
    }

    /// Writes the chunks, under names that follow from their content, and returns the head that names them.
    async fn prepare(&self, name: &str, envelope: &[u8]) -> Result<(Secret, Vec<String>), Fault> {
        let mut pieces = envelope.chunks(CHUNK_SIZE);
        let (first, mut chunks) = (pieces.next().unwrap_or_default(), Vec::new());
        for piece in pieces {
            let chunk = format!("{name}-chunk-{}", short_hash(piece));
            self.store
                .create_if_absent(&secret(&chunk, &self.subject, [(STATE, piece.to_vec())]))
                .await?;
            chunks.push(chunk);
        }
        Ok((
            secret(
                name,
                &self.subject,
                [(STATE, first.to_vec()), (CHUNKS, chunks.join("\n").into_bytes())],
            ),
            chunks,
        ))
    }

    pub fn place(&self) -> String {
        format!("the state Secret {}/{}", self.store.namespace, self.name)
    }

    pub async fn load(&mut self) -> Result<Option<Vec<u8>>, Fault> {
        self.loaded = None;
        let Some(head) = self.store.get(&self.name).await? else { return Ok(None) };
        let (envelope, chunks) = self.store.assemble(&self.name, &head).await?;
        self.loaded = Some(Loaded { version: head.metadata.resource_version, chunks });
        Ok(Some(envelope))
    }

    pub async fn swap(&mut self, envelope: &[u8], targets: &BTreeSet<&str>) -> Result<(), Fault> {
        let (mut head, chunks) = self.prepare(&self.name, envelope).await?;
        let labels = targets.iter().map(|mark| (format!("{TARGET_LABEL}{mark}"), String::new()));
        head.metadata.labels.get_or_insert_default().extend(labels);
        head.metadata.resource_version =
            self.loaded.as_ref().and_then(|loaded| loaded.version.clone());
        let version = self.store.put(&head).await?.metadata.resource_version;
        let old = self.loaded.replace(Loaded { version, chunks: chunks.clone() });
        for chunk in old.iter().flat_map(|old| &old.chunks).filter(|chunk| !chunks.contains(chunk))
        {
            self.store.delete(chunk, None).await.ok();
        }
        Ok(())
    }

    pub async fn remove(&mut self) -> Result<(), Fault> {
        let Some(loaded) = self.loaded.take() else { return Ok(()) };
        self.store.delete(&self.name, loaded.version).await?;
        for chunk in &loaded.chunks {
            self.store.delete(chunk, None).await?;
        }
        Ok(())
    }

    pub async fn copy_aside(&mut self, envelope: &[u8]) -> Result<(), Fault> {
        let name = format!("{}-aside-{}", self.name, short_hash(envelope));
        self.store.create_if_absent(&self.prepare(&name, envelope).await?.0).await?;
        info!("set state aside in Secret {}/{name}", self.store.namespace);
        Ok(())
    }

    pub async fn digest_key(&self) -> Result<Vec<u8>, Fault> {
        self.store.digest_key().await
    }
}
