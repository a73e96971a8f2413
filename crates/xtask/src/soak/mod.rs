//! `cargo xtask soak`: resources live through kills, outages and cloud errors. Then the cloud is counted.

use std::{collections::BTreeMap, time::Duration};

use anyhow::{Result, ensure};
use jetbridge_testkit::{
    Account, ControlPlane, Controller, Fault, Moto, Object, Tools, condition, eventually,
};
use serde_json::{Value as Json, json};

use crate::soak_kinds::{KINDS, SoakKind, inventory};

const PENDING: &str = "crossplane.io/external-create-pending";
const KILLS_PER_OUTAGE: usize = 10;

#[derive(clap::Args)]
pub struct Soak {
    #[arg(long, default_value = "200")]
    resources: usize,
    #[arg(long, default_value = "50")]
    kills: usize,
    /// Fixes the user's actions and the kinds of kill. Where a kill lands is up to the machine
    #[arg(long, default_value = "1")]
    seed: u64,
}

struct Subject {
    kind: &'static SoakKind,
    name: String,
    revision: usize,
    is_deleted: bool,
    object: Object,
}

#[derive(Default)]
struct Tally {
    doubled: usize,
    leaked: usize,
    /// Missing, or not as the spec says.
    wrong: usize,
    waited_with_object: usize,
    waited_without_object: usize,
}

impl Soak {
    pub async fn run(self) -> Result<()> {
        let (binary, plugin) = (crate::build_jetbridge(&[])?, Tools::get()?.plugin("aws")?);
        let (mut plane, moto) = (ControlPlane::start().await?, Moto::start().await?);
        let (cloud, out) = (moto.new_account(), plane.folder().join("out"));
        let mut generate = tokio::process::Command::new(&binary);
        generate
            .args(["generate", "--provider", "aws", "--plugin"])
            .arg(&plugin)
            .arg("--out")
            .arg(&out);
        ensure!(
            generate
                .args(KINDS.iter().flat_map(|kind| ["--include", kind.type_name]))
                .status()
                .await?
                .success(),
            "generate failed"
        );
        plane.install(&out.join("crds")).await?;
        plane.put_secret("default", "aws", "credentials", &cloud.credentials()).await?;
        plane.apply(&provider_config(&cloud)).await?;
        let controller = Controller::new(&binary, &plugin)
            .with(&["--bundle", &out.join("bundle").to_string_lossy(), "--poll", "1m"])
            .behind(&moto.proxy);
        let mut process = controller.start(&plane).await?;

        let (mut random, mut subjects) = (fastrand::Rng::with_seed(self.seed), Vec::new());
        for kill in 1..=self.kills {
            cloud.proxy.inject(&cloud.access_key, "", random.usize(..3), Fault::Unavailable);
            cloud.proxy.inject(
                &cloud.access_key,
                "",
                random.usize(..3),
                Fault::Reject("ThrottlingException"),
            );
            let writes = cloud.writes().len();
            act(&plane, &mut subjects, self.resources * kill / self.kills, &mut random).await?;
            // A kill counts most in the middle of a write.
            let due = writes + random.usize(1..=6);
            let deadline = tokio::time::Instant::now() + Duration::from_secs(20);
            while cloud.writes().len() < due && tokio::time::Instant::now() < deadline {
                tokio::time::sleep(Duration::from_millis(5)).await;
            }
            if kill % KILLS_PER_OUTAGE == 0 {
                plane.kill_api_server().await?;
                plane.restart_api_server().await?;
            }
            let whole = random.bool() || process.children().is_empty();
            println!(
                "kill {kill}: the {}, with {} resources",
                if whole { "controller" } else { "plugin" },
                subjects.len()
            );
            if whole {
                process.kill().await?;
                process = controller.start(&plane).await?;
            } else {
                process.kill_children()?;
            }
        }
        cloud.proxy.heal(&cloud.access_key);
        let tally = count(&cloud, &subjects).await?;
        let adoptions = plane
            .kubectl(
                &[
                    "get",
                    "events",
                    "--no-headers",
                    "--field-selector=reason=AdoptedExternalResource",
                ],
                &[],
            )
            .await?;
        println!(
            "resources: {}, of which deleted: {}",
            subjects.len(),
            subjects.iter().filter(|subject| subject.is_deleted).count()
        );
        let changes = |replacing: bool| {
            subjects
                .iter()
                .filter(|subject| subject.kind.is_replaced_by_a_change() == replacing)
                .map(|subject| subject.revision)
                .sum::<usize>()
        };
        println!("changes: {} in place, {} by replacement", changes(false), changes(true));
        println!(
            "adopted after a kill: {}, of which by token: {}",
            adoptions.lines().count(),
            adoptions.matches("token").count()
        );
        println!(
            "doubled: {}\nleaked: {}\nmissing or out of date: {}",
            tally.doubled, tally.leaked, tally.wrong
        );
        println!(
            "waiting for a person, with an object: {}\nwaiting for a person, with no object: {}",
            tally.waited_with_object, tally.waited_without_object
        );
        ensure!(
            tally.doubled + tally.leaked + tally.wrong == 0,
            "the cloud does not match the cluster; the controller's last log:\n{}",
            process.log()
        );
        Ok(())
    }
}

fn provider_config(cloud: &Account) -> Json {
    json!({
        "apiVersion": "aws.upbound.io/v1beta1", "kind": "ProviderConfig", "metadata": {"name": "default"},
        "spec": {
            "credentials": {"source": "Secret", "secretRef": {"namespace": "default", "name": "aws", "key": "credentials"}},
            "endpoint": {"url": {"type": "Static", "static": cloud.proxy.url()}},
            "s3_use_path_style": true,
        },
    })
}

/// Changes three resources, deletes one, and creates until there have been `total`.
async fn act(
    plane: &ControlPlane,
    subjects: &mut Vec<Subject>,
    total: usize,
    random: &mut fastrand::Rng,
) -> Result<()> {
    let mut living: Vec<&mut Subject> =
        subjects.iter_mut().filter(|subject| !subject.is_deleted).collect();
    random.shuffle(&mut living);
    for (at, subject) in living.into_iter().take(4).enumerate() {
        if at == 0 {
            subject.is_deleted = true;
            subject.object.delete().await?;
        } else {
            subject.revision += 1;
            plane.apply(&subject.kind.manifest(&subject.name, subject.revision)).await?;
        }
    }
    for at in subjects.len()..total {
        let (kind, name) = (&KINDS[at % KINDS.len()], format!("soak-{at:05}"));
        let object = plane.apply(&kind.manifest(&name, 0)).await?;
        subjects.push(Subject { kind, name, revision: 0, is_deleted: false, object });
    }
    Ok(())
}

impl Subject {
    /// Waits until nothing more will happen by itself, and says whether that is for want of a person.
    async fn rest(&self, may_wait: bool) -> Result<bool> {
        let token = if may_wait { "healed" } else { "answered" };
        let check = async || {
            let Some(resource) = self.object.get_if_there().await? else { return Ok(false) };
            // A pass that begins after the last fault, and so has the last word.
            if resource["status"]["lastHandledReconcileAt"] != token {
                self.object.annotate("crossplane.io/reconcile-requested-at", token).await?;
                anyhow::bail!("it has the status {}", resource["status"]);
            }
            let waits = condition(&resource, "Synced")["message"]
                .as_str()
                .is_some_and(|message| message.contains("cannot determine the result"));
            let is_settled = ["Ready", "Synced", "UpToDate"]
                .iter()
                .all(|kind| condition(&resource, kind)["status"] == "True");
            ensure!(
                waits && may_wait || is_settled && !self.is_deleted,
                "it has the status {}",
                resource["status"]
            );
            Ok(waits)
        };
        eventually(&format!("{} to come to rest", self.name), check).await
    }
}

/// Plays the person whom a condition asks for, and then compares.
async fn count(cloud: &Account, subjects: &[Subject]) -> Result<Tally> {
    let (mut tally, mut waiting) = (Tally::default(), Vec::new());
    for subject in subjects {
        waiting.extend(subject.rest(true).await?.then_some(subject));
    }
    let held: BTreeMap<String, Vec<Json>> = inventory(cloud).await?;
    for subject in waiting {
        let current = subject.object.external_name().await.unwrap_or_default();
        let is_new = |object: &&Json| {
            !subject.kind.is_replaced_by_a_change() || object[subject.kind.id] != current
        };
        match held.get(&subject.name).and_then(|objects| objects.iter().find(is_new)) {
            Some(object) => {
                ensure!(
                    !subject.kind.is_traceable,
                    "{} waits for a person, though its object could be found",
                    subject.name
                );
                tally.waited_with_object += 1;
                subject
                    .object
                    .annotate("crossplane.io/external-name", object[subject.kind.id].clone())
                    .await?;
            }
            None => {
                tally.waited_without_object += 1;
                subject.object.annotate(PENDING, Json::Null).await?;
            }
        }
        subject.rest(false).await?;
    }
    let held = inventory(cloud).await?;
    for subject in subjects {
        let objects = held.get(&subject.name).map_or(&[][..], Vec::as_slice);
        tally.doubled += objects.len().saturating_sub(1);
        if subject.is_deleted {
            tally.leaked += objects.len().min(1);
        } else {
            let name = subject.object.external_name().await?;
            let is_right = |object: &Json| {
                object[subject.kind.id] == name && subject.kind.shows(object, subject.revision)
            };
            tally.wrong += usize::from(!objects.iter().any(is_right));
        }
    }
    Ok(tally)
}
