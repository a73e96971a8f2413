//! The watches on Secrets. They see only metadata, and keep no more than a version.

use std::{collections::HashSet, sync::Arc};

use jetbridge_cluster::store::SECRET_TYPE;
use jetbridge_model::SecretName;
use k8s_openapi::api::core::v1::Secret;
use kube::{Api, Client, ResourceExt, api::PartialObjectMeta};
use kube_runtime::watcher::{Config, Event};

use super::follow::follow;
use crate::{
    index::{Dependency, Index, Revision},
    queue::Lane,
};

type Metadata = PartialObjectMeta<Secret>;

fn name(secret: &Metadata) -> SecretName {
    SecretName { namespace: secret.namespace().unwrap_or_default(), name: secret.name_any() }
}

fn version(secret: &Metadata) -> Option<u64> {
    secret.metadata.resource_version.as_ref()?.parse().ok()
}

/// Wakes the resources that read a Secret.
pub async fn follow_users(client: Client, index: Arc<Index>) {
    let changed = |name: SecretName, lane| {
        index.doubt(&Dependency::ConnectionSecret(name.clone()));
        index.changed(&Dependency::Secret(name), lane);
    };
    // A second list brings news only in versions above the newest from before it began.
    let (mut newest, mut before_list, mut has_listed) = (None, None, false);
    let mut unlisted = HashSet::new();
    let config = Config::default().fields(&format!("type!={SECRET_TYPE}"));
    follow(&index, "Secrets", Api::all(client), config, |event: Event<Metadata>| {
        if let Event::Apply(secret) | Event::InitApply(secret) | Event::Delete(secret) = &event {
            newest = newest.max(version(secret));
        }
        match event {
            Event::Apply(secret) => changed(name(&secret), Lane::Change),
            Event::Delete(secret) => {
                index.changed(&Dependency::Secret(name(&secret)), Lane::Change);
                index.changed(&Dependency::ConnectionSecret(name(&secret)), Lane::Change);
            }
            Event::Init => {
                unlisted = index.secrets_in_use();
                before_list = before_list.or(newest).filter(|_| has_listed);
            }
            // A pass may have read it just before the list did.
            Event::InitApply(secret) if !has_listed => {
                index.doubt(&Dependency::Secret(name(&secret)))
            }
            Event::InitApply(secret) => {
                unlisted.remove(&name(&secret));
                if version(&secret).is_none_or(|version| Some(version) > before_list) {
                    changed(name(&secret), Lane::Poll);
                }
            }
            Event::InitDone => {
                for name in unlisted.drain().filter(|_| has_listed) {
                    changed(name, Lane::Poll);
                }
                (has_listed, before_list) = (true, None);
            }
        }
    })
    .await;
}

/// Lets a poll know, without asking, that the stored state is as the last pass left it.
pub async fn follow_state(client: Client, namespace: String, index: Arc<Index>) {
    let secrets = Api::namespaced(client, &namespace);
    let config = Config::default().fields(&format!("type={SECRET_TYPE}"));
    let note = |secret: Metadata, exists| {
        let version = secret.resource_version().unwrap_or_default();
        if let Some(revision) = Revision::of(&secret.name_any(), &version) {
            index.note_record(revision, exists);
        }
    };
    follow(&index, "state Secrets", secrets, config, |event| match event {
        Event::Init => index.forget_records(),
        Event::Apply(secret) | Event::InitApply(secret) => note(secret, true),
        Event::Delete(secret) => note(secret, false),
        Event::InitDone => {}
    })
    .await;
}
