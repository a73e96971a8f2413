//! Users' Secrets: inputs, generated passwords and connection details. None is ever cached.

use std::collections::BTreeMap;

use jetbridge_lifecycle::{Fault, Resource};
use jetbridge_model::{SecretName, SecretRef, Secrets};
use k8s_openapi::{ByteString, api::core::v1::Secret};
use kube::{Api, api::ObjectMeta};

use crate::{
    Context,
    api::{self, optional, request},
    catalog::Key,
    dependents::Dependency,
};

const CONNECTION_TYPE: &str = "connection.crossplane.io/v1alpha1";

async fn get(context: &Context, name: &SecretName) -> Result<Option<Secret>, Fault> {
    let secrets: Api<Secret> = Api::namespaced(context.client.clone(), &name.namespace);
    request(format!("read Secret {name}"), optional(secrets.get(&name.name))).await
}

/// Creates the Secret, or replaces the version that it was read at.
async fn put(context: &Context, name: &SecretName, secret: &Secret) -> Result<(), Fault> {
    let (secrets, doing) =
        (Api::namespaced(context.client.clone(), &name.namespace), format!("write Secret {name}"));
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

pub async fn read(
    context: &Context,
    reader: &Key,
    names: Vec<SecretName>,
) -> Result<Secrets, Fault> {
    let mut found = Secrets::default();
    for name in names {
        context.dependents.add(reader, Dependency::Secret(name.clone()));
        if let Some(secret) = get(context, &name).await? {
            found.0.insert(
                name,
                secret.data.into_iter().flatten().map(|(key, bytes)| (key, bytes.0)).collect(),
            );
        }
    }
    Ok(found)
}

/// The Secret gets no owner: the password must outlive a resource that orphans its database.
pub async fn seed(context: &Context, reference: &SecretRef, value: String) -> Result<(), Fault> {
    let mut secret =
        get(context, &reference.secret).await?.unwrap_or_else(|| empty(&reference.secret));
    let held = secret
        .data
        .get_or_insert_default()
        .entry(reference.key.clone().unwrap_or_default())
        .or_default();
    if !held.0.is_empty() {
        return Ok(());
    }
    *held = ByteString(value.into_bytes());
    put(context, &reference.secret, &secret).await
}

/// Adds and changes keys, and never removes one.
pub async fn publish(
    context: &Context,
    key: &Key,
    owner: &Resource,
    name: SecretName,
    data: BTreeMap<String, Vec<u8>>,
) -> Result<(), Fault> {
    context.dependents.add(key, Dependency::ConnectionSecret(name.clone()));
    let current = get(context, &name).await?;
    let mut secret = current
        .clone()
        .unwrap_or_else(|| Secret { type_: Some(CONNECTION_TYPE.into()), ..empty(&name) });
    let owners = secret.metadata.owner_references.get_or_insert_default();
    let refuse = |why: String| {
        Err(Fault::Failed(format!(
            "spec.writeConnectionSecretToRef: Secret {name} {why}; name another"
        )))
    };
    match owners.iter().find(|other| other.controller == Some(true)) {
        Some(other) if other.uid == owner.uid() => {}
        // An earlier resource of this very name, as after a restore from backup.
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
    for (key, bytes) in data {
        secret.data.get_or_insert_default().insert(key, ByteString(bytes));
    }
    if current.as_ref() == Some(&secret) { Ok(()) } else { put(context, &name, &secret).await }
}
