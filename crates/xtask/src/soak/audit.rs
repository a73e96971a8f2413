//! Comparing the cloud with the cluster, once the kills are over.

use anyhow::{Result, ensure};
use jetbridge_testkit::condition;
use serde_json::Value as Json;

use super::{
    churn::{Churn, Subject},
    kinds::inventory,
    site::{EXTERNAL_NAME, REQUESTED, Site, asks_for_person, conditions, is_settled},
    tally::{Harm, UNTRACEABLE_MADE, UNTRACEABLE_UNMADE},
};

const PENDING: &str = "crossplane.io/external-create-pending";

/// Each resource has its one object, and a deleted one has none.
pub async fn of_the_living(site: &Site<'_>, subjects: &[Subject]) -> Result<()> {
    answer(site, rest(site, subjects.iter().collect(), "healed").await).await?;
    let held = inventory(&site.cloud).await?;
    for Subject { kind, revision, is_deleted, object } in subjects {
        let objects = held.get(&object.name).map_or(&[][..], Vec::as_slice);
        let found = |harm| {
            site.tally.found(
                harm,
                &object.name,
                format!("{}: {}", object.kind, Json::from(objects)),
            )
        };
        if objects.len() > 1 {
            found(Harm::Doubled);
        }
        if !is_deleted {
            let name = object.external_name().await.unwrap_or_default();
            if !objects.iter().any(|one| one[kind.id] == name && kind.shows(one, *revision)) {
                found(Harm::Lost);
            }
        }
    }
    Ok(())
}

/// Once every resource is deleted, the account is empty.
pub async fn of_the_end(site: &Site<'_>, churn: &mut Churn<'_>) -> Result<()> {
    let mut living = Vec::new();
    for subject in churn.subjects.iter_mut().filter(|subject| !subject.is_deleted) {
        subject.delete(site).await?;
        living.push(&*subject);
    }
    answer(site, rest(site, living, "deleted").await).await?;
    for (name, objects) in inventory(&site.cloud).await? {
        site.tally.found(Harm::Leaked, &name, Json::from(objects));
    }
    Ok(())
}

/// Waits until nothing more will happen by itself. Returns those that ask for a person.
async fn rest<'a>(site: &Site<'_>, mut open: Vec<&'a Subject>, token: &str) -> Vec<&'a Subject> {
    let mut asking = Vec::new();
    while !open.is_empty() {
        let were_open = open.len();
        let some_at_rest = async || {
            for subject in std::mem::take(&mut open) {
                match subject.standing(token).await {
                    Ok(Standing::Done) => {}
                    // The controller may yet find out about a traceable one.
                    Ok(Standing::Asking) if !subject.kind.is_traceable => asking.push(subject),
                    Ok(Standing::Asking) | Err(_) => open.push(subject),
                }
            }
            ensure!(open.len() < were_open);
            Ok(())
        };
        if site.until(some_at_rest).await.is_err() {
            break;
        }
    }
    for subject in open {
        match subject.standing(token).await {
            Ok(Standing::Done) => {}
            Ok(Standing::Asking) => asking.push(subject),
            Err(error) => site.tally.found(Harm::Stuck, &subject.object.name, error),
        }
    }
    asking
}

/// Plays the person whom a condition asks for.
async fn answer(site: &Site<'_>, asking: Vec<&Subject>) -> Result<()> {
    [UNTRACEABLE_MADE, UNTRACEABLE_UNMADE].into_iter().for_each(|what| site.tally.count(what, 0));
    if asking.is_empty() {
        return Ok(());
    }
    let held = inventory(&site.cloud).await?;
    for Subject { kind, object, .. } in &asking {
        let current = object.external_name().await.unwrap_or_default();
        let is_new = |one: &&Json| !kind.is_replaced_by_a_change() || one[kind.id] != current;
        let made = held.get(&object.name).and_then(|objects| objects.iter().find(is_new));
        if kind.is_traceable {
            let made = made.map_or("no object".into(), Json::to_string);
            let detail =
                format!("{} has {made}: {}", object.kind, conditions(&object.get().await?));
            site.tally.found(Harm::Waiting, &object.name, detail);
        } else {
            site.tally.count(if made.is_some() { UNTRACEABLE_MADE } else { UNTRACEABLE_UNMADE }, 1);
        }
        match made {
            Some(made) => object.annotate(EXTERNAL_NAME, made[kind.id].clone()).await?,
            None => object.annotate(PENDING, Json::Null).await?,
        }
    }
    for subject in rest(site, asking, "answered").await {
        site.tally.found(Harm::Stuck, &subject.object.name, "it still asks for a person");
    }
    Ok(())
}

enum Standing {
    Done,
    Asking,
}

impl Subject {
    /// Goes by a pass that began after `token` was set, and fails while it is neither.
    async fn standing(&self, token: &str) -> Result<Standing> {
        let Some(resource) = self.object.get_if_there().await? else {
            ensure!(self.is_deleted, "it is gone, though nobody deleted it");
            return Ok(Standing::Done);
        };
        if resource["metadata"]["annotations"][REQUESTED] != token {
            self.object.annotate(REQUESTED, token).await?;
        }
        let message = condition(&resource, "Synced")["message"].as_str().unwrap_or_default();
        let is_asking = asks_for_person(message);
        ensure!(
            resource["status"]["lastHandledReconcileAt"] == token
                && (is_asking || is_settled(&resource) && !self.is_deleted),
            "{} has {}",
            self.object.kind,
            conditions(&resource)
        );
        Ok(if is_asking { Standing::Asking } else { Standing::Done })
    }
}
