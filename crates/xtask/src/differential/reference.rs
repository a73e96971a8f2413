//! OpenTofu's side. Each trial has a twin object, and all twins take each step in one `tofu apply`,
//! because starting OpenTofu costs far more than a resource does.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use futures::future::{join_all, try_join_all};
use jetbridge_testkit::Tofu;
use jetbridge_value::{Instance, Path, json::decode};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::{
    cases::{Action, Step, Trial},
    cloud::{Cloud, without_own_tags},
    compare::{show, unheld},
    scene::{Scene, Stage, import_id},
};

/// moto answers 500 to what it has not implemented, and by default the plugin tries that for minutes.
const PROVIDER: &str = "provider \"aws\" {\n s3_use_path_style = true\n max_retries = 2\n}\n";

/// The twin after a step on which OpenTofu converged.
#[derive(Serialize, Deserialize)]
pub struct Converged {
    /// The trial's field.
    pub before: Json,
    pub after: Json,
    /// The arguments that the cloud does not show as they were written.
    pub unheld: BTreeSet<String>,
}

/// For each step of a trial, the twin or else why OpenTofu did not converge.
type Outcomes = Vec<Result<Converged, String>>;

struct Twin<'a> {
    trial: &'a Trial<'a>,
    scene: &'a Scene,
    /// As last read.
    object: Instance,
    outcomes: Outcomes,
}

/// The outcomes of trials, by their keys.
#[derive(Default, Serialize, Deserialize)]
pub struct Reference(BTreeMap<String, Outcomes>);

impl Reference {
    pub fn of(&self, trial: &Trial) -> &[Result<Converged, String>] {
        self.0.get(&trial.key()).map_or(&[], Vec::as_slice)
    }

    /// Runs the trials of which it has no outcomes yet.
    pub async fn complete(&mut self, stage: &Stage<'_>, trials: &[Trial<'_>]) -> Result<()> {
        // Twins move in step, so the slow ones have an OpenTofu of their own.
        let missing = trials.iter().filter(|trial| self.of(trial).is_empty());
        let (slow, quick): (Vec<_>, Vec<_>) = missing.partition(|trial| trial.cases.slow);
        let (slow, quick) = tokio::try_join!(run(stage, &slow), run(stage, &quick))?;
        self.0.extend(slow.into_iter().chain(quick));
        Ok(())
    }
}

async fn run(stage: &Stage<'_>, trials: &[&Trial<'_>]) -> Result<Vec<(String, Outcomes)>> {
    let scenes = try_join_all(trials.iter().map(|trial| stage.for_trial("tofu", trial))).await?;
    let cloud = stage.cloud;
    let tofu = Tofu::new(&cloud.account)?;
    tofu.write("provider.tf", PROVIDER)?;
    let twin =
        |(trial, scene)| Twin { trial, scene, object: Instance::default(), outcomes: vec![] };
    let mut twins: Vec<Twin> = trials.iter().copied().zip(&scenes).map(twin).collect();
    let rounds = trials.iter().map(|trial| trial.steps.len()).max().unwrap_or_default();
    for round in 0..rounds {
        let prepared = join_all(twins.iter().map(|twin| twin.prepare(cloud, &tofu))).await;
        // By address, the twins that are out of this round, and why.
        let mut out = BTreeMap::new();
        for (twin, prepared) in twins.iter().zip(prepared) {
            out.extend(prepared.err().map(|error| (twin.address(), format!("{error:#}"))));
        }
        for (address, action) in command(&tofu, &["apply", "-auto-approve"], &mut out).await? {
            if action == "replace" {
                out.entry(address).or_insert_with(|| "it replaces the object".into());
            }
        }
        for (address, action) in command(&tofu, &["plan"], &mut out).await? {
            out.entry(address).or_insert_with(|| format!("after the apply it plans to {action}"));
        }
        let state = std::fs::read(tofu.folder().join("terraform.tfstate")).unwrap_or_default();
        let state: Json = serde_json::from_slice(&state).unwrap_or_default();
        join_all(twins.iter_mut().map(|twin| twin.conclude(cloud, &state, &out))).await;
        eprintln!(
            "OpenTofu has taken {} twins through step {} of {rounds}",
            twins.len(),
            round + 1
        );
    }
    Ok(twins.into_iter().map(|twin| (twin.trial.key(), twin.outcomes)).collect())
}

/// Returns the planned action by address, and adds the twins that fail to `out`. One error in a plan
/// stops all twins, so the command is then repeated without those at fault.
async fn command(
    tofu: &Tofu,
    words: &[&str],
    out: &mut BTreeMap<String, String>,
) -> Result<Vec<(String, String)>> {
    loop {
        let mut command = tofu.command()?;
        command.args(words).args(["-json", "-parallelism=100"]);
        command.args(out.keys().map(|address| format!("-exclude={address}")));
        command.envs([("GOGC", "400"), ("TF_LOG_SDK", "off"), ("TF_LOG_PROVIDER_AWS", "off")]);
        let output = command.output().await?;
        let events = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Json>();
        let events: Vec<Json> = events.flatten().collect();
        let text = |json: &Json| json.as_str().unwrap_or_default().to_owned();
        let known = out.len();
        let errors = events.iter().map(|event| &event["diagnostic"]);
        let errors: Vec<_> = errors.filter(|found| found["severity"] == "error").collect();
        for error in &errors {
            let file = text(&error["range"]["filename"]);
            let address = error["address"].as_str().or(file.strip_suffix(".tf.json"));
            let message = format!("{} {}", text(&error["summary"]), text(&error["detail"]));
            out.extend(address.map(|address| (address.to_owned(), message)));
        }
        if output.status.success() || events.iter().any(|event| event["type"] == "apply_start") {
            let changes = events.iter().filter(|event| event["type"] == "planned_change");
            let changes = changes.map(|event| &event["change"]);
            return Ok(changes
                .map(|c| (text(&c["resource"]["addr"]), text(&c["action"])))
                .collect());
        }
        let printed = String::from_utf8_lossy(&output.stderr);
        ensure!(out.len() > known, "tofu {words:?} failed: {} {printed}", json!(errors));
    }
}

impl<'a> Twin<'a> {
    fn address(&self) -> String {
        format!("{}.{}", self.trial.type_name, self.scene.name)
    }

    fn step(&self) -> Option<&'a Step> {
        self.trial.steps.get(self.outcomes.len())
    }

    /// Lets others do their part of the next step, and writes the author's.
    async fn prepare(&self, cloud: &Cloud, tofu: &Tofu) -> Result<()> {
        let (step, scene) = (self.step().context("it has no more steps")?, self.scene);
        ensure!(step.action == Action::Start || self.object.exists(), "it has no object");
        let arguments = scene.arguments(&step.spec)?;
        let mut file = json!({"resource": {self.trial.type_name: {&scene.name: arguments}}});
        match step.cloud.as_ref().map(|theirs| scene.config(theirs)).transpose()? {
            Some(config) if step.action == Action::Start => {
                let made = cloud.create(&scene.kind, &config).await.context("others failed")?;
                let id = import_id(self.trial.cases, &made.state)?;
                file["import"] = json!([{"to": self.address(), "id": id}]);
            }
            Some(config) => {
                cloud.change(&scene.kind, &self.object, &config).await.context("others failed")?
            }
            None => {}
        }
        tofu.write(&format!("{}.tf.json", self.address()), &file.to_string())
    }

    async fn conclude(&mut self, cloud: &Cloud, state: &Json, out: &BTreeMap<String, String>) {
        let Some(step) = self.step() else { return };
        let outcome = self.read(cloud, state, step).await.map_err(|error| format!("{error:#}"));
        self.outcomes.push(out.get(&self.address()).cloned().map_or(outcome, Err));
    }

    async fn read(&mut self, cloud: &Cloud, state: &Json, step: &Step) -> Result<Converged> {
        let (kind, field) = (&self.scene.kind, Path::parse(self.trial.field));
        let mut resources = state["resources"].as_array().into_iter().flatten();
        let stored = resources.find(|resource| resource["name"] == self.scene.name);
        let stored = &stored.context("it is not in the state")?["instances"][0]["attributes"];
        let id = import_id(self.trial.cases, &decode(&stored.to_string(), &kind.state_type)?)?;
        let before = std::mem::replace(&mut self.object, cloud.read(kind, &id).await?);
        let after = without_own_tags(&self.object);
        Ok(Converged {
            before: show(without_own_tags(&before).at(&field)),
            after: show(after.at(&field)),
            unheld: unheld(kind, &self.scene.config(&step.spec)?, &after),
        })
    }
}
