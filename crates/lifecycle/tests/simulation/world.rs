//! A cluster, a store and a cloud in memory, with a plugin for one resource type.

use std::{collections::BTreeMap, sync::Arc};

use jetbridge_lifecycle::{
    Answer, Effect, Fault, Known, Options, Outcome, Record, Resource, Site, annotation, step,
};
use jetbridge_model::{Kind, Rules};
use jetbridge_value::{Applied, Diagnostic, Instance, Path, Planned, Value, proposed_state};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value as Json, json};

/// What goes wrong at one effect.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mishap {
    /// The effect happens, and the controller dies.
    Crash,
    /// The effect does not happen.
    Error,
    /// The effect happens, and its answer is lost.
    LostAnswer,
    /// An apply makes the object, and reports an error with it.
    Partial,
    /// A create makes the object, and reports only an error.
    Denied,
    /// The cloud answers an apply with a 4xx status.
    Rejected,
}

pub struct World {
    pub kind: Arc<Kind>,
    /// Every version so far. Null once it is gone.
    pub versions: Vec<Json>,
    pub record: Option<Vec<u8>>,
    pub cloud: BTreeMap<String, Value>,
    pub applies: usize,
    /// Drops what a create writes beforehand, to show that the simulation would notice.
    pub forget_intent: bool,
    /// All that the latest pass knew, if it came to its end.
    pub finished: Option<Known>,
    now: Timestamp,
}

/// `zone` forces a replacement, and `size` changes in place.
pub fn kind(name_is_chosen: bool) -> Arc<Kind> {
    let argument = json!({"shape": {"typed": "string"}, "optional": true});
    let computed = json!({"shape": {"typed": "string"}, "optional": true, "computed": true});
    let fields = json!({"id": computed, "name": argument, "zone": argument, "size": argument});
    let mut rules = Rules::default();
    rules.external_name.argument = name_is_chosen.then(|| "name".into());
    Arc::new(Kind::new(
        "thing",
        serde_json::from_value(json!({"version": 0, "block": {"fields": fields}})).unwrap(),
        rules,
    ))
}

/// The cloud assigns its ID, and it has tags and can be listed.
pub fn tagged_kind() -> Arc<Kind> {
    let plain = kind(false);
    let (mut schema, mut rules) = (plain.schema.clone(), plain.rules.clone());
    let tags = json!({"shape": {"typed": ["map", "string"]}, "optional": true});
    schema.block.fields.insert("tags".into(), serde_json::from_value(tags).unwrap());
    (schema.list, rules.lifecycle.tags) = (Some(Default::default()), Some("tags".into()));
    rules.lifecycle.tag_limits = vec![10, 50];
    Arc::new(Kind::new("thing", schema, rules))
}

pub fn merge(target: &mut Json, patch: &Json) {
    let Json::Object(fields) = patch else { return *target = patch.clone() };
    for (name, value) in fields {
        merge(&mut target[name], value);
    }
    if let Some(fields) = target.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
}

impl World {
    pub fn new(kind: Arc<Kind>, patch: &Json) -> Self {
        let now = "2026-01-01T00:00:00Z".parse().unwrap();
        let first = json!({"metadata": {"name": "thing", "uid": "u"}, "spec": {"forProvider": {"zone": "a", "size": "1"}}});
        let mut world = Self {
            kind,
            versions: vec![first],
            record: None,
            cloud: BTreeMap::new(),
            applies: 0,
            forget_intent: false,
            finished: None,
            now,
        };
        world.patch(patch);
        world.versions.remove(0);
        world
    }

    pub fn resource(&self) -> Resource {
        self.versions.last().unwrap().clone().into()
    }

    pub fn patch(&mut self, patch: &Json) {
        let mut next = self.resource().json().clone();
        if next.is_null() {
            return;
        }
        let version: u64 = self.resource().version().parse().unwrap_or(0);
        merge(&mut next, patch);
        next["metadata"]["resourceVersion"] = (version + 1).to_string().into();
        next["metadata"]["generation"] =
            (self.resource().generation() + i64::from(patch.get("spec").is_some())).into();
        let changed = Resource::from(next.clone());
        self.versions.push(if changed.is_deleted() && changed.finalizers().next().is_none() {
            Json::Null
        } else {
            next
        });
    }

    /// One pass, from the copy that is `staleness` versions old.
    pub fn pass(&mut self, staleness: usize, mishap_at: &mut dyn FnMut(&Effect) -> Option<Mishap>) {
        self.now += SignedDuration::from_secs(7);
        self.finished = None;
        let mut seen: Resource =
            self.versions[(self.versions.len() - 1).saturating_sub(staleness)].clone().into();
        if seen.json().is_null() {
            return;
        }
        let options =
            Options { management_policies: true, default_tags: true, trust_namespaces: false };
        let (kind, resource) = (self.kind.clone(), seen.clone());
        let mut known = Known {
            kind,
            hooks: Vec::new(),
            options,
            resource,
            now: self.now,
            entropy: fastrand::Rng::with_seed(self.now.as_second().unsigned_abs())
                .u128(..)
                .to_le_bytes()
                .repeat(2)
                .try_into()
                .unwrap(),
            outcomes: Vec::new(),
        };
        loop {
            let effect = step(&known);
            let (mishap, is_last) = (mishap_at(&effect), matches!(effect, Effect::Finish(_)));
            // The driver never gives up on a result.
            let mishap = mishap.filter(|mishap| {
                *mishap == Mishap::Crash
                    || !matches!(effect, Effect::SaveRecord { holds_result: true, .. })
            });
            let outcome = match (mishap, effect) {
                (Some(Mishap::Error), Effect::Apply { prior, .. }) => Ok(self.applied(prior, true)),
                (Some(Mishap::Rejected), Effect::Apply { prior, .. }) => {
                    let errors = vec![Diagnostic::new("StatusCode: 400")];
                    Ok(Answer::Applied(Applied { instance: prior.into(), errors }, self.now))
                }
                (Some(Mishap::Denied), Effect::Apply { prior, planned, .. }) if prior.is_null() => {
                    self.apply(prior, planned, false);
                    Ok(self.applied(Value::Null, true))
                }
                (Some(Mishap::Error), _) => Err(Fault::Failed("an error".into())),
                (_, effect) => self.perform(effect, &mut seen, mishap == Some(Mishap::Partial)),
            };
            match mishap {
                _ if is_last => return self.finished = outcome.is_ok().then_some(known),
                Some(Mishap::Crash) => return,
                Some(Mishap::LostAnswer) => known.learn(Err(Fault::Failed("no answer".into()))),
                _ => known.learn(outcome),
            }
        }
    }

    fn perform(&mut self, effect: Effect, seen: &mut Resource, partial: bool) -> Outcome {
        let is_current = !seen.json().is_null() && seen.version() == self.resource().version();
        Ok(match effect {
            Effect::Confirm | Effect::Admit | Effect::Patch { .. } | Effect::Finish(_)
                if !is_current =>
            {
                return Err(Fault::Conflict);
            }
            Effect::Patch { mut patch, .. } => {
                if let Some(annotations) =
                    patch["metadata"]["annotations"].as_object_mut().filter(|_| self.forget_intent)
                {
                    annotations.remove(annotation::CREATE_PENDING);
                }
                patch["metadata"]
                    .as_object_mut()
                    .into_iter()
                    .for_each(|metadata| metadata.retain(|_, value| !value.is_null()));
                self.patch(&patch);
                *seen = self.resource();
                Answer::Resource(seen.clone())
            }
            Effect::Finish(report) => {
                if let Some(status) = report.status.filter(|status| status != seen.status()) {
                    self.patch(&json!({"status": null}));
                    self.versions.last_mut().unwrap()["status"] = status;
                }
                Answer::Done
            }
            Effect::LoadRecord => Answer::Record(
                self.record.as_ref().map(|bytes| Box::new(Record::from_bytes(bytes).unwrap())),
            ),
            Effect::SaveRecord { record, .. } => {
                self.record = Some(record.to_bytes().unwrap());
                Answer::Done
            }
            Effect::RemoveRecord | Effect::SetRecordAside => {
                self.record = None;
                Answer::Done
            }
            Effect::Confirm | Effect::Admit | Effect::Validate(_) => Answer::Done,
            Effect::IsKindBeingRemoved => Answer::Flag(false),
            Effect::DigestKey => Answer::Key(vec![1; 32]),
            Effect::Connect { .. } => {
                let mut site = Site::default();
                site.errors.rejection.push("StatusCode: 4".into());
                Answer::Site(site)
            }
            Effect::Import { id } => Answer::Instance(Value::object([("id", id.into())]).into()),
            Effect::Read(current) => Answer::Instance(
                self.cloud.get(&id(&current.state)).cloned().unwrap_or_default().into(),
            ),
            Effect::Search { path, value, .. } => {
                let found = self.cloud.values().filter(|object| *object.at(&path) == value);
                Answer::Instances(found.cloned().map(Instance::from).collect())
            }
            Effect::Plan { prior, config } => {
                let planned = proposed_state(self.kind.block(), &prior.state, &config);
                Answer::Planned(Planned {
                    instance: planned.into(),
                    requires_replace: vec![Path::of("zone")],
                })
            }
            Effect::Apply { prior, planned, .. } => self.apply(prior, planned, partial),
            _ => unreachable!("this kind has no secrets, references or older schema"),
        })
    }

    fn apply(
        &mut self,
        prior: Value,
        Instance { state: mut planned, .. }: Instance,
        partial: bool,
    ) -> Answer {
        self.applies += 1;
        if planned.is_null() {
            self.cloud.remove(&id(&prior));
            return self.applied(planned, false);
        }
        if prior.is_null() {
            planned.insert(
                "id",
                planned
                    .get("name")
                    .to_text()
                    .unwrap_or_else(|| format!("id-{}", self.applies))
                    .into(),
            );
            assert!(!self.cloud.contains_key(&id(&planned)), "a blind second create");
        }
        self.cloud.insert(id(&planned), planned.clone());
        self.applied(planned, partial)
    }

    fn applied(&self, state: Value, failed: bool) -> Answer {
        Answer::Applied(
            Applied {
                instance: state.into(),
                errors: Vec::from_iter(failed.then(|| Diagnostic::new("refused"))),
            },
            self.now,
        )
    }
}

fn id(state: &Value) -> String {
    state.get("id").to_text().unwrap_or_default()
}
