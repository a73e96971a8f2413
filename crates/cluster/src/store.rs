//! Stored state: one Secret for each resource, written by compare-and-swap. See docs/state.md.

use std::{collections::BTreeMap, time::Duration};

use jetbridge_lifecycle::{Fault, Record, Resource};
use k8s_openapi::{ByteString, api::core::v1::Secret};
use kube::{
    Api, Client,
    api::{DeleteParams, ObjectMeta, Preconditions},
};
use sha2::{Digest, Sha256};
use tokio::sync::OnceCell;
use tracing::{info, warn};

use crate::api::{self, optional, request};

pub const SECRET_TYPE: &str = "jetbridge.io/state";
const STATE: &str = "state";
/// The names of the Secrets that hold the rest of a large envelope, one a line.
const CHUNKS: &str = "chunks";
/// A Secret holds 1 MiB.
const CHUNK_SIZE: usize = 900 << 10;
const KEY_SECRET: &str = "jetbridge-digest-key";

pub struct Store {
    secrets: Api<Secret>,
    namespace: String,
    digest_key: OnceCell<Vec<u8>>,
}

/// One resource's place in the store, and what was last seen there.
pub struct Slot<'a> {
    store: &'a Store,
    name: String,
    /// Group, kind, namespace and name. No UID, since a restore from backup changes those.
    subject: String,
    loaded: Option<Loaded>,
}

struct Loaded {
    version: Option<String>,
    chunks: Vec<String>,
    envelope: Vec<u8>,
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

impl Store {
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

    pub fn slot(&self, resource: &Resource) -> Slot<'_> {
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
        Slot {
            store: self,
            name: format!("jetbridge-{readable}-{}", short_hash(subject.as_bytes())),
            subject,
            loaded: None,
        }
    }

    /// Kept apart from every record, so that a record alone does not let anyone test guesses.
    pub async fn digest_key(&self) -> Result<Vec<u8>, Fault> {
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
                Fault::Failed(format!(
                    "Secret {}/{KEY_SECRET} holds no key; delete it",
                    self.namespace
                ))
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

    /// For Secrets whose name says what they hold.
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

impl Slot<'_> {
    pub async fn load(&mut self) -> Result<Option<Record>, Fault> {
        self.fetch().await?;
        self.last_seen()
    }

    /// The Secret's name and version, as last read or written.
    pub fn revision(&self) -> Option<(&str, &str)> {
        Some((&self.name, self.loaded.as_ref()?.version.as_deref()?))
    }

    /// The record as last read or written.
    pub fn last_seen(&self) -> Result<Option<Record>, Fault> {
        let refused = |error| {
            Fault::Failed(format!(
                "cannot open the state Secret {}/{}, and leaves it untouched: {error}",
                self.store.namespace, self.name
            ))
        };
        self.loaded
            .as_ref()
            .map(|loaded| Record::from_bytes(&loaded.envelope))
            .transpose()
            .map_err(refused)
    }

    async fn fetch(&mut self) -> Result<(), Fault> {
        self.loaded = None;
        let Some(head) = self.store.get(&self.name).await? else { return Ok(()) };
        let chunks: Vec<String> =
            String::from_utf8_lossy(&field(&head, CHUNKS)).lines().map(str::to_owned).collect();
        let mut envelope = field(&head, STATE);
        for chunk in
            chunks.iter().filter(|chunk| chunk.starts_with(&self.name) && api::is_name(chunk))
        {
            // A missing chunk shows as a damaged envelope.
            envelope.extend(
                self.store.get(chunk).await?.map(|chunk| field(&chunk, STATE)).unwrap_or_default(),
            );
        }
        self.loaded = Some(Loaded { version: head.metadata.resource_version, chunks, envelope });
        Ok(())
    }

    pub async fn save(&mut self, record: &Record) -> Result<(), Fault> {
        let envelope = pack(record)?;
        let (mut head, chunks) = self.prepare(&self.name, &envelope).await?;
        head.metadata.resource_version =
            self.loaded.as_ref().and_then(|loaded| loaded.version.clone());
        let version = self.store.put(&head).await?.metadata.resource_version;
        let old = self.loaded.replace(Loaded { version, chunks: chunks.clone(), envelope });
        for chunk in old.iter().flat_map(|old| &old.chunks).filter(|chunk| !chunks.contains(chunk))
        {
            self.store.delete(chunk, None).await.ok();
        }
        Ok(())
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

    /// The result of an apply exists nowhere else, so this never gives up.
    pub async fn save_result(&mut self, record: &Record) -> Result<(), Fault> {
        let before = self.loaded.as_ref().map(|loaded| loaded.envelope.clone());
        let (mut contested, mut delay) = (false, Duration::from_millis(100));
        loop {
            let tried = if contested {
                self.save_over_rival(record, before.as_deref()).await
            } else {
                self.save(record).await
            };
            match tried {
                Ok(()) => return Ok(()),
                Err(Fault::Failed(problem)) if delay < Duration::from_millis(200) => {
                    warn!("holding the result of an apply: {problem}")
                }
                Err(Fault::Conflict) => contested = true,
                Err(_) => {}
            }
            tokio::time::sleep(delay).await;
            delay = (delay * 2).min(Duration::from_secs(2));
        }
    }

    /// Someone else wrote during our apply. Neither their record nor ours may be lost.
    async fn save_over_rival(
        &mut self,
        record: &Record,
        before: Option<&[u8]>,
    ) -> Result<(), Fault> {
        self.fetch().await?;
        if !record.holds_object() && self.loaded.as_ref().map(|now| &now.envelope[..]) != before {
            // Our create made nothing, and a successor has carried on since.
            return Ok(());
        }
        let before = before.and_then(|bytes| Record::from_bytes(bytes).ok()).unwrap_or_default();
        let Some(rival) = &self.loaded else {
            // The resource has gone since. Only a new object would be lost without its record.
            return if before.awaits_create() { self.save(record).await } else { Ok(()) };
        };
        match Record::from_bytes(&rival.envelope) {
            // Our own write, whose answer never came.
            Ok(rival) if rival == *record => return Ok(()),
            Ok(rival) if rival.uid() == record.uid() && !rival.holds_object() => {}
            // A successor that has only adopted the object knows less than we do. One that went on knows more.
            Ok(other) if other.uid() == record.uid() && !other.supersedes(record, &before) => {
                self.copy_aside(&rival.envelope).await?
            }
            _ => return self.copy_aside(&pack(record)?).await,
        }
        self.save(record).await
    }

    pub async fn set_aside(&mut self) -> Result<(), Fault> {
        if let Some(loaded) = &self.loaded {
            self.copy_aside(&loaded.envelope).await?;
        }
        self.remove().await
    }

    async fn copy_aside(&self, envelope: &[u8]) -> Result<(), Fault> {
        let name = format!("{}-aside-{}", self.name, short_hash(envelope));
        self.store.create_if_absent(&self.prepare(&name, envelope).await?.0).await?;
        info!("set state aside in Secret {}/{name}", self.store.namespace);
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
}

fn pack(record: &Record) -> Result<Vec<u8>, Fault> {
    record.to_bytes().map_err(|error| Fault::Failed(format!("cannot pack the state: {error}")))
}
