//! jetbridge's side: one object through the steps of a trial, with all that can be judged without its twin.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use jetbridge_model::{
    Facts,
    manifest::{Reader, Section, Source, to_json},
};
use jetbridge_value::{Instance, Path, Value};

use super::{
    author::Author,
    cases::{Action, Arguments, Origin, Step, Trial, overlaid, root},
    cloud::without_own_tags,
    compare::{same, show, unheld, within},
    rig::Rig,
    scene::{Scene, import_id},
};

pub enum Outcome {
    Played(Played),
    /// The change in the cloud could not be made, for this reason.
    Unplayed(String),
}

#[derive(Default)]
pub struct Played {
    pub faults: Vec<String>,
    /// The trial's field in the cloud.
    pub before: Value,
    pub after: Value,
    /// The author's arguments that the cloud does not show as they were written.
    pub unheld: BTreeSet<String>,
    /// `forProvider` at the end.
    pub spec: String,
}

struct Subject<'a> {
    rig: &'a Rig,
    trial: &'a Trial<'a>,
    scene: &'a Scene,
    field: Path,
    author: Author,
    /// What others gave an adopted object besides, and the manifest never mentions.
    theirs: Arguments,
    id: Option<String>,
    /// As last read.
    object: Instance,
}

pub async fn run(rig: &Rig, trial: &Trial<'_>, scene: &Scene) -> Vec<Outcome> {
    let mut theirs = Arguments::new();
    if trial.origin == Origin::Adopted {
        theirs.clone_from(&trial.cases.theirs);
        if scene.kind.layout.property("tags").is_some_and(|tags| tags.in_spec) {
            theirs.insert("tags".into(), serde_json::json!({"owner": "others"}));
        }
        theirs.retain(|name, _| trial.steps.iter().all(|step| !step.spec.contains_key(name)));
    }
    let (field, author) = (Path::parse(trial.field), Author::new(rig, scene));
    let object = Instance::default();
    let mut subject = Subject { rig, trial, scene, field, author, theirs, id: None, object };
    let mut outcomes = Vec::new();
    for step in &trial.steps {
        let failed = |error| Played { faults: vec![format!("{error:#}")], ..Played::default() };
        let outcome = subject.take(step).await;
        outcomes.push(outcome.unwrap_or_else(|error| Outcome::Played(failed(error))));
    }
    outcomes
}

impl Subject<'_> {
    async fn take(&mut self, step: &Step) -> Result<Outcome> {
        let (kind, earlier, before) = (&self.scene.kind, self.object.clone(), self.value());
        if let Err(reason) = self.let_others_act(step).await {
            return Ok(Outcome::Unplayed(format!("{reason:#}")));
        }
        let (config, found) = (self.scene.config(&step.spec)?, self.object.clone());
        if step.action == Action::Start && step.cloud.is_none() && kind.name_path().is_some() {
            self.name_object(&config)?;
        }
        let written = to_json(&kind.layout, &config, Section::Spec);
        let applied = self.author.apply(&written).await?;
        let mut faults = Vec::new();
        if !self.author.settles().await? {
            faults.push(format!("it does not settle: {}", self.author.complaints()));
        }
        let spec = self.author.resource["spec"]["forProvider"].clone();
        if !within(&written, &spec) {
            faults.push("the spec no longer says what the author wrote".into());
        }
        if step.action != Action::Start && !within(&spec, &applied) {
            faults.push(format!("a value has entered the spec, which was {applied}"));
        }
        if let Err(error) = self.read().await {
            faults.push(format!("the object cannot be read: {error:#}"));
        }

        let (state, writes) = (without_own_tags(&self.object), self.take_writes(&found));
        let (was, after) = (without_own_tags(&found), self.value());
        let is_as_found = same(was.at(&self.field), &after);
        let theirs = self.scene.config(&self.theirs)?;
        for name in &unheld(kind, &theirs, &state) - &unheld(kind, &theirs, &was) {
            faults.push(format!("{name}, which others had set, is now {}", show(state.get(&name))));
        }
        if step.action == Action::Start && step.cloud.is_some() && !self.trial.displaces {
            if !writes.is_empty() || !is_as_found {
                faults.push(format!("adopting an object that matches wrote {writes:?}"));
            }
        } else if found.exists() && !is_as_found && writes.is_empty() {
            // Or else the check above could pass for seeing nothing.
            faults.push("the object changed, and the test saw no write that names it".into());
        }
        if step.action == Action::DriftWhileLeftOut && !self.trial.displaces {
            let due = self.is_put_back(step, &earlier, &found).await?.map(|is| match is {
                true => ("put back to", &before),
                false => ("left as", was.at(&self.field)),
            });
            if let Some((verb, due)) = due.filter(|(_, due)| !same(due, &after)) {
                faults.push(format!("it should be {verb} {}, and is {}", show(due), show(&after)));
            }
        }
        let (unheld, spec) = (unheld(kind, &config, &state), spec.to_string());
        Ok(Outcome::Played(Played { faults, before, after, unheld, spec }))
    }

    async fn let_others_act(&mut self, step: &Step) -> Result<()> {
        let (cloud, kind) = (&self.rig.cloud, &self.scene.kind);
        anyhow::ensure!(step.action == Action::Start || self.object.exists(), "there is no object");
        let Some(arguments) = &step.cloud else { return Ok(()) };
        let (config, before) =
            (self.scene.config(&overlaid(&self.theirs, arguments))?, self.value());
        if step.action == Action::Start {
            let made = cloud.create(kind, &config).await?.state;
            self.id = Some(import_id(self.trial.cases, &made)?);
            self.read().await?;
            return self.name_object(&self.object.state.clone());
        }
        let earlier = self.object.clone();
        cloud.change(kind, &earlier, &config).await?;
        self.read().await?;
        // Some reads keep what the state has where the cloud has nothing, and then no tool can tell.
        let is_gone = !before.is_empty() && self.value().is_empty();
        if is_gone && cloud.refresh(kind, &earlier).await?.state == earlier.state {
            cloud.change(kind, &self.object, &kind.block().arguments_of(&earlier.state)).await?;
            self.read().await?;
            anyhow::bail!("the plugin's read does not see the change, so it was undone");
        }
        let argument = root(self.trial.field);
        anyhow::ensure!(!same(&before, &self.value()), "the cloud shows no change in {argument}");
        Ok(())
    }

    fn name_object(&mut self, object: &Value) -> Result<()> {
        let account = &self.rig.cloud.account;
        let facts =
            [("account_id", &*account.id), ("partition", "aws"), ("region", account.region)];
        let facts: Facts = facts.map(|(name, fact)| (name.into(), fact.into())).into();
        let name = self.scene.kind.external_name_of(object, &facts);
        self.author.name_object(&name.context("it has no external name")?);
        Ok(())
    }

    /// The rule for a field that the spec leaves out, given the object before and after others changed it.
    /// It has no answer where the plugin rejects the first value unless other left-out fields go with it.
    async fn is_put_back(
        &self,
        step: &Step,
        first: &Instance,
        found: &Instance,
    ) -> Result<Option<bool>> {
        let (cloud, kind, field) = (&self.rig.cloud, &self.scene.kind, &self.field);
        let config = &self.scene.config(&step.spec)?;
        let planned = async |prior: &Instance| {
            anyhow::Ok(cloud.plan(kind, prior, config).await?.instance.state.at(field).clone())
        };
        // A schema does not say which blocks are computed, nor what has a default. Plans show both.
        // One of the two values may be the default, which a plan leaves too.
        let stays = async |prior| anyhow::Ok(same(&planned(prior).await?, prior.state.at(field)));
        if stays(first).await? && stays(found).await? {
            return Ok(Some(false));
        }
        // Whether the plugin rejects the spec with the value that others gave the field in a step.
        let is_rejected = async |step: &Step| {
            let theirs = self.scene.config(step.cloud.as_ref().unwrap_or(&step.spec))?;
            let mut both = config.clone();
            both.replace_at(field, theirs.at(field).clone());
            let is_valid = cloud.validate(kind, &both).await.is_ok();
            anyhow::Ok(!is_valid || cloud.plan(kind, found, &both).await.is_err())
        };
        let original = without_own_tags(first).at(field).clone();
        if !original.is_zero() || original == Value::Bool(false) {
            return Ok((!is_rejected(&self.trial.steps[0]).await?).then_some(true));
        }
        let default = planned(&Instance::default()).await?;
        Ok(Some(default.is_wholly_known() && !default.is_empty() || is_rejected(step).await?))
    }

    /// The status is asked only where the object is, and only once.
    async fn read(&mut self) -> Result<()> {
        let (kind, shown) = (&self.scene.kind, &self.author.resource["status"]["atProvider"]);
        let id = match &self.id {
            Some(id) => id,
            None => {
                let shown = Reader(Source::Status).object(&kind.layout, shown, "")?;
                self.id.insert(import_id(self.trial.cases, &shown)?)
            }
        };
        self.object = self.rig.cloud.read(kind, id).await?;
        Ok(())
    }

    fn value(&self) -> Value {
        without_own_tags(&self.object).at(&self.field).clone()
    }

    /// `found` is the object as it was before them.
    fn take_writes(&self, found: &Instance) -> Vec<String> {
        let attributes = found.state.entries().chain(self.object.state.entries());
        let ids = attributes.filter(|(name, _)| *name == "id" || name.ends_with("association_id"));
        let ids = ids.filter_map(|(_, id)| id.to_text()).chain(self.scene.own_ids.iter().cloned());
        // The end of an ARN looks the same in every encoding.
        let ends =
            ids.filter_map(|id| id.rsplit(['/', ':']).find(|end| end.len() > 7).map(Into::into));
        self.rig.take_writes(&ends.chain([self.scene.name.clone()]).collect::<Vec<_>>())
    }
}
