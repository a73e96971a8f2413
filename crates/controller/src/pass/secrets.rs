//! Users' Secrets: inputs, generated passwords and connection details. None is ever cached.

use jetbridge_cluster::api::{self, optional, request};
use jetbridge_lifecycle::{Details, Fault, Resource};
use jetbridge_model::{SecretName, SecretRef, Secrets};
use k8s_openapi::{ByteString, api::core::v1::Secret};
use kube::{Api, Client, api::ObjectMeta};

const CONNECTION_TYPE: &str = "connection.crossplane.io/v1alpha1";
/// This annotation holds the external name of the object that a connection Secret describes.
const OBJECT: &str = "jetbridge.io/object";

async fn get(client: &Client, name: &SecretName) -> Result<Option<Secret>, Fault> {
    let secrets: Api<Secret> = Api::namespaced(client.clone(), &name.namespace);
    request(format!("read Secret {name}"), optional(secrets.get(&name.name))).await
}

/// Creates the Secret, or replaces the version that it was read at.
async fn put(client: &Client, name: &SecretName, secret: &Secret) -> Result<(), Fault> {
    let (secrets, doing) =
        (Api::namespaced(client.clone(), &name.namespace), format!("write Secret {name}"));
    match secret.metadata.resource_version {
        Some(_) => {
            request(doing, secrets.replace(&name.name, &api::post(), secret)).await.map(drop)
        }
        None => request(doing, secrets.create(&api::post(), secret)).await.map(drop),
    }
}

fn empty(name: &SecretName) -> Secret {
    Secret {
        metadata: ObjectMeta { name: Some(name.name.clone()), ..ObjectMeta::default() },
        ..Secret::default()
    }
}

pub async fn read(client: &Client, names: Vec<SecretName>) -> Result<Secrets, Fault> {
    let mut found = Secrets::default();
    for name in names {
        if let Some(secret) = get(client, &name).await? {
            found.0.insert(
                name,
                secret.data.into_iter().flatten().map(|(key, bytes)| (key, bytes.0)).collect(),
            );
        }
    }
    Ok(found)
}

/// The Secret gets no owner: the password must outlive a resource that orphans its database.
pub async fn seed(client: &Client, reference: &SecretRef, value: String) -> Result<(), Fault> {
    let mut secret =
        get(client, &reference.secret).await?.unwrap_or_else(|| empty(&reference.secret));
    let held = secret
        .data
        .get_or_insert_default()
        .entry(reference.key.clone().unwrap_or_default())
        .or_default();
    if !held.0.is_empty() {
        return Ok(());
    }
    *held = ByteString(value.into_bytes());
    put(client, &reference.secret, &secret).await
}

/// Adds and changes keys, and removes only those of another object.
pub async fn publish(
    client: &Client,
    owner: &Resource,
    Details { secret: name, object, data }: Details,
) -> Result<(), Fault> {
    let current = get(client, &name).await?;
    let mut secret = current
        .clone()
        .unwrap_or_else(|| Secret { type_: Some(CONNECTION_TYPE.into()), ..empty(&name) });
    let owners = secret.metadata.owner_references.get_or_insert_default();
    let refuse = |why: String| {
        Err(Fault::Failed(
            format!("spec.writeConnectionSecretToRef: Secret {name} {why}; name another").into(),
        ))
    };
    match owners.iter().find(|other| other.controller == Some(true)) {
        Some(other) if other.uid == owner.uid() => {}
        // This is an earlier resource of this very name, as after a restore from backup.
        Some(other)
            if other.name == owner.name()
                && other.kind == owner.kind()
                && other.api_version.split('/').next() == Some(owner.group()) =>
        {
            owners.retain(|other| other.controller != Some(true));
        }
        Some(other) => return refuse(format!("belongs to {} {}", other.kind, other.name)),
        None if secret.type_.as_deref() == Some(CONNECTION_TYPE) => {}
        None => return refuse("exists and is no connection Secret".into()),
    }
    if !owners.iter().any(|other| other.uid == owner.uid()) {
        owners.extend(serde_json::from_value(api::owner(owner)).ok());
    }
    let annotations = secret.metadata.annotations.get_or_insert_default();
    if annotations.insert(OBJECT.into(), object.clone()).is_some_and(|earlier| earlier != object) {
        secret.data = None;
    }
    for (key, bytes) in data {
        secret.data.get_or_insert_default().insert(key, ByteString(bytes));
    }
    if current.as_ref() == Some(&secret) { Ok(()) } else { put(client, &name, &secret).await }
}
