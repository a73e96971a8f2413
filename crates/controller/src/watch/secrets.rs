//! The watches on Secrets. They see only metadata, and keep no more than a version.

use std::{collections::HashSet, sync::Arc};

use jetbridge_model::SecretName;
use k8s_openapi::api::core::v1::Secret;
use kube::{Api, ResourceExt, api::PartialObjectMeta};
use kube_runtime::watcher::{Config, Event};

use crate::{
    Context, baselines::Revision, dependents::Dependency, follow::follow, queue::Priority,
    store::SECRET_TYPE, watch::wake,
};

type Metadata = PartialObjectMeta<Secret>;

fn name(secret: &Metadata) -> SecretName {
    SecretName { namespace: secret.namespace().unwrap_or_default(), name: secret.name_any() }
}

fn version(secret: &Metadata) -> Option<u64> {
    secret.metadata.resource_version.as_ref()?.parse().ok()
}

/// Wakes the resources that read a Secret.
pub async fn follow_users(context: Arc<Context>) {
    let doubt = |dependency: Dependency| {
        context.dependents.of(&dependency).iter().for_each(|key| context.baselines.discard(key));
    };
    let changed = |name: SecretName, priority| {
        doubt(Dependency::ConnectionSecret(name.clone()));
        wake(&context, &Dependency::Secret(name), priority);
    };
    // The newest version that was seen, and the same from before a second list began.
    let (mut newest, mut before_list, mut has_listed) = (None, None, false);
    let mut unlisted = HashSet::new();
    let config = Config::default().fields(&format!("type!={SECRET_TYPE}"));
    follow(
        &context,
        "Secrets",
        Api::all(context.client.clone()),
        config,
        |event: Event<Metadata>| {
            if let Event::Apply(secret) | Event::InitApply(secret) | Event::Delete(secret) = &event
            {
                newest = newest.max(version(secret));
            }
            match event {
                Event::Apply(secret) => changed(name(&secret), Priority::Change),
                Event::Delete(secret) => {
                    wake(&context, &Dependency::Secret(name(&secret)), Priority::Change);
                    wake(&context, &Dependency::ConnectionSecret(name(&secret)), Priority::Change);
                }
                Event::Init => {
                    unlisted = context.dependents.secrets();
                    before_list = before_list.or(newest).filter(|_| has_listed);
                }
                // A pass may have read it just before the list did.
                Event::InitApply(secret) if !has_listed => doubt(Dependency::Secret(name(&secret))),
                Event::InitApply(secret) => {
                    unlisted.remove(&name(&secret));
                    if version(&secret).is_none_or(|version| Some(version) > before_list) {
                        changed(name(&secret), Priority::Poll);
                    }
                }
                Event::InitDone => {
                    for name in unlisted.drain().filter(|_| has_listed) {
                        changed(name, Priority::Poll);
                    }
                    (has_listed, before_list) = (true, None);
                }
            }
        },
    )
    .await;
}

/// Lets a poll know, without asking, that the stored state is as the last pass left it.
pub async fn follow_state(context: Arc<Context>) {
    let secrets = Api::namespaced(context.client.clone(), context.store.namespace());
    let config = Config::default().fields(&format!("type={SECRET_TYPE}"));
    let note = |secret: Metadata, exists| {
        let version = secret.resource_version().unwrap_or_default();
        if let Some(revision) = Revision::of(&secret.name_any(), &version) {
            context.baselines.note_record(revision, exists);
        }
    };
    follow(&context, "state Secrets", secrets, config, |event| match event {
        Event::Init => context.baselines.forget_records(),
        Event::Apply(secret) | Event::InitApply(secret) => note(secret, true),
        Event::Delete(secret) => note(secret, false),
        Event::InitDone => {}
    })
    .await;
}
