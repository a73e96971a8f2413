//! The watches on Secrets. They see only metadata, and keep no more than a version of each, and
//! the finalizers of those that are held.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use jetbridge_cluster::store::{SECRET_TYPE, TARGET_LABEL};
use jetbridge_lifecycle::Resource;
use jetbridge_model::SecretName;
use k8s_openapi::api::core::v1::Secret;
use kube::{
    Api, Client,
    api::{ListParams, PartialObjectMeta},
};
use kube_runtime::watcher::Event;

use super::follow::Followed;
use crate::{
    index::{Dependency, Index, Revision},
    queue::Lane,
};

type Metadata = PartialObjectMeta<Secret>;

fn name(secret: &Resource) -> SecretName {
    let namespace = secret.namespace().unwrap_or_default().to_owned();
    SecretName { namespace, name: secret.name().to_owned() }
}

fn selecting(fields: &str) -> ListParams {
    ListParams::default().fields(fields).limit(500)
}

/// Wakes the resources that read a Secret.
pub async fn follow_users(client: Client, index: Arc<Index>) {
    let changed = |name: SecretName, lane| {
        index.doubt(&Dependency::ConnectionSecret(name.clone()));
        index.changed(&Dependency::Secret(name), lane);
    };
    // Any other version than the known one is news, since a restore sets versions back.
    let revision = |secret: &Resource| Revision::of(secret.uid(), secret.version());
    let (mut known, mut listed) = (HashMap::new(), HashMap::new());
    let (mut unlisted, mut has_listed) = (HashSet::new(), false);
    let handle = |event: Event<Resource>| match event {
        Event::Apply(secret) => {
            let was_known = revision(&secret).and_then(|new| known.insert(new.name, new.version));
            if index.configs().note_secret(name(&secret), Some(&secret)) && was_known.is_some() {
                // This is a provider's own write, which leaves the data as it was.
                index.doubt(&Dependency::Secret(name(&secret)));
            } else {
                changed(name(&secret), Lane::Change);
            }
        }
        Event::Delete(secret) => {
            revision(&secret).and_then(|last| known.remove(&last.name));
            index.configs().note_secret(name(&secret), None);
            index.changed(&Dependency::Secret(name(&secret)), Lane::Change);
            index.changed(&Dependency::ConnectionSecret(name(&secret)), Lane::Change);
        }
        Event::Init => {
            index.configs().forget_secrets();
            (unlisted, listed) = (index.secrets_in_use(), HashMap::new());
        }
        Event::InitApply(secret) => {
            index.configs().note_secret(name(&secret), Some(&secret));
            let new = revision(&secret);
            listed.extend(new.map(|new| (new.name, new.version)));
            unlisted.remove(&name(&secret));
            if !has_listed {
                // A pass may have read it just before the list did.
                index.doubt(&Dependency::Secret(name(&secret)));
            } else if new.is_none_or(|new| known.get(&new.name) != Some(&new.version)) {
                changed(name(&secret), Lane::Poll);
            }
        }
        Event::InitDone => {
            for name in unlisted.drain().filter(|_| has_listed) {
                changed(name, Lane::Poll);
            }
            (known, has_listed) = (std::mem::take(&mut listed), true);
        }
    };
    let (api, params) = (Api::<Metadata>::all(client), selecting(&format!("type!={SECRET_TYPE}")));
    Followed { what: "Secrets", api, params }.follow(&index, handle).await;
}

/// Lets a poll know, without asking, that the stored state is as the last pass left it. Wakes
/// those that read the record of another resource.
pub async fn follow_state(client: Client, namespace: String, index: Arc<Index>) {
    let note = |secret: Resource, exists| {
        if let Some(revision) = Revision::of(secret.name(), secret.version()) {
            index.note_record(revision, exists);
        }
        index.changed(&Dependency::Record(secret.name().into()), Lane::Change);
        let labels = secret.metadata()["labels"].as_object().into_iter().flatten();
        for mark in labels.filter_map(|(label, _)| label.strip_prefix(TARGET_LABEL)) {
            index.changed(&Dependency::Referrers(mark.into()), Lane::Change);
        }
    };
    let handle = |event| match event {
        Event::Init => index.forget_records(),
        Event::Apply(secret) | Event::InitApply(secret) => note(secret, true),
        Event::Delete(secret) => note(secret, false),
        Event::InitDone => {}
    };
    let api = Api::<Metadata>::namespaced(client, &namespace);
    let params = selecting(&format!("type={SECRET_TYPE}"));
    Followed { what: "state Secrets", api, params }.follow(&index, handle).await;
}
