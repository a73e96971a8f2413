//! One replica's view of the world, for one pass. Each effect can go wrong, and others can act between any two.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeSet,
    future::poll_fn,
    task::Poll,
};

use jetbridge_lifecycle::{
    Applier, Apply, ApplyReply, Cluster, Connected, Currency, Details, Fault, Fence, Found, Plugin,
    Record, Report, Resource, Store, Subject, Target, TargetQuery, Writer, annotation, check,
    reconcile, report, traces,
};
use jetbridge_model::{ACCOUNT, Fate, SETTING, SecretName, SecretRef, Secrets, Tagged};
use jetbridge_value::{Applied, Diagnostic, Instance, Path, Planned, Value, json, proposed_state};
use jiff::Timestamp;
use serde_json::{Value as Json, json};

use crate::world::{Sabotage, World, merge};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Effect {
    /// Any request that no test singles out.
    Other,
    Admit,
    MarkPending,
    Swap,
    Search,
    Create,
    Update,
    Delete,
}

impl Effect {
    pub fn is_apply(self) -> bool {
        matches!(self, Self::Create | Self::Update | Self::Delete)
    }
}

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
    /// A create makes the object, and reports only an error that leaves this open.
    TimedOut,
    /// An apply has no effect, and reports the same error.
    Dropped,
    /// A create makes the object, and then fails to tag it.
    Untagged,
    /// The cloud turns an apply or a listing down.
    Rejected,
}

pub type Strike<'a> = &'a mut dyn FnMut(Effect) -> Option<Mishap>;

pub struct Replica<'a, 'w> {
    pub world: &'a RefCell<&'w mut World>,
    pub number: usize,
    pub seen: Resource,
    pub seen_record: u64,
    pub strike: Strike<'a>,
    pub has_crashed: &'a Cell<bool>,
}

/// Hands control back to the test, once.
async fn pause() {
    let mut is_resumed = false;
    poll_fn(
        |_| if std::mem::replace(&mut is_resumed, true) { Poll::Ready(()) } else { Poll::Pending },
    )
    .await
}

impl Replica<'_, '_> {
    pub async fn run(mut self) {
        let subject = {
            let world = self.world.borrow();
            Subject { kind: world.kind.clone(), hooks: world.hooks.clone(), options: world.options }
        };
        let mut outcome = reconcile(&mut self, &subject).await;
        if outcome.awaits_check() && self.world.borrow().checks_creates {
            check(&mut self, &subject, &mut outcome).await;
        }
        let report = report(&outcome, &self.seen, self.world.borrow().now);
        if self.show(report).await.is_ok() {
            self.world.borrow_mut().finished = Some(outcome);
        }
    }

    async fn show(&mut self, report: Report) -> Result<(), Fault> {
        self.world.borrow_mut().events.extend(report.events);
        let written = self.perform(Effect::Other, |world, seen| {
            if let Some(status) = report.status.filter(|status| status != seen.status()) {
                is_current(world, seen)?;
                world.patch(&json!({"status": null}));
                world.versions.last_mut().unwrap()["status"] = status;
                *seen = world.resource();
            }
            Ok(())
        });
        written.await
    }

    async fn perform<T>(
        &mut self,
        effect: Effect,
        act: impl FnOnce(&mut World, &mut Resource) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let mishap = (self.strike)(effect);
        let answer = match mishap {
            Some(Mishap::Error) => Err(Fault::Failed("an error".into())),
            Some(Mishap::Rejected) if effect == Effect::Search => {
                Err(Fault::Refused(vec![Diagnostic::new("denied")]))
            }
            _ => act(&mut self.world.borrow_mut(), &mut self.seen),
        };
        self.deliver(mishap, answer).await
    }

    async fn deliver<T>(
        &self,
        mishap: Option<Mishap>,
        answer: Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.has_crashed.set(mishap == Some(Mishap::Crash));
        pause().await;
        match mishap {
            Some(Mishap::LostAnswer) => Err(Fault::Failed("no answer".into())),
            _ => answer,
        }
    }

    async fn ask<T>(&mut self, answer: impl FnOnce(&mut World) -> T) -> Result<T, Fault> {
        self.perform(Effect::Other, |world, _| Ok(answer(world))).await
    }

    async fn write_record(&mut self, envelope: Option<&[u8]>) -> Result<(), Fault> {
        let seen = self.seen_record;
        let written = self.perform(Effect::Swap, |world, _| {
            if world.record_version != seen && world.sabotage != Some(Sabotage::BlindWrites) {
                return Err(Fault::Conflict);
            }
            world.record = envelope.map(<[u8]>::to_vec);
            world.record_version += 1;
            Ok(world.record_version)
        });
        self.seen_record = written.await?;
        Ok(())
    }
}

fn is_current(world: &World, seen: &Resource) -> Result<(), Fault> {
    let live = &world.versions.last().unwrap()["metadata"]["resourceVersion"];
    if live == seen.version() { Ok(()) } else { Err(Fault::Conflict) }
}

/// Whoever changes a field takes it from its owner.
fn still_owned(written: &Json, spec: &Json) -> Json {
    let fields = written.as_object().into_iter().flatten();
    let kept = fields.filter(|(name, value)| value.is_object() || spec[name] == **value);
    kept.map(|(name, value)| (format!("f:{name}"), still_owned(value, &spec[name]))).collect()
}

fn id(state: &Value) -> String {
    state.get("id").to_text().unwrap_or_default()
}

fn listed(world: &World) -> impl Iterator<Item = &Value> {
    world.cloud.values().filter(|object| !world.unlisted.contains(&id(object)))
}

impl jetbridge_lifecycle::World for Replica<'_, '_> {
    fn now(&self) -> Timestamp {
        self.world.borrow().now
    }

    fn random(&mut self) -> [u8; 32] {
        std::array::from_fn(|_| self.world.borrow_mut().random.u8(..))
    }
}

impl Cluster for Replica<'_, '_> {
    fn resource(&self) -> &Resource {
        &self.seen
    }

    fn fence(&self) -> Fence {
        let world = self.world.borrow();
        match world.sabotage {
            Some(Sabotage::IgnoreLease) => Fence::Open,
            _ => world.fences[self.number],
        }
    }

    async fn confirm(&mut self) -> Result<(), Fault> {
        self.perform(Effect::Other, |world, seen| is_current(world, seen)).await
    }

    async fn patch(&mut self, mut patch: Json, writer: Writer) -> Result<(), Fault> {
        let marks_pending =
            patch["metadata"]["annotations"][annotation::CREATE_PENDING].is_string();
        let before = self.seen.clone();
        let effect = if marks_pending { Effect::MarkPending } else { Effect::Other };
        let patched = self.perform(effect, |world, seen| {
            is_current(world, seen)?;
            if marks_pending && world.sabotage == Some(Sabotage::ForgetIntent) {
                patch["metadata"]["annotations"][annotation::CREATE_PENDING].take();
            }
            if writer == Writer::ReferenceResolver {
                merge(world.resolved.entry(seen.uid().into()).or_default(), &patch["spec"]);
            }
            world.patch(&patch);
            *seen = world.resource();
            Ok(())
        });
        // A write whose answer is lost leaves us with the copy from before it.
        patched.await.inspect_err(|_| self.seen = before)
    }

    async fn is_kind_being_removed(&mut self) -> Result<bool, Fault> {
        self.ask(|world| world.is_kind_being_removed).await
    }

    async fn field_owners(&mut self) -> Result<Vec<Json>, Fault> {
        let seen = self.seen.clone();
        let written = self.ask(|world| world.resolved.get(seen.uid()).cloned()).await?;
        let fields = json!({"f:spec": still_owned(&written.unwrap_or_default(), seen.spec())});
        let resolver = json!({"manager": Writer::RESOLVER_NAME, "fieldsV1": fields});
        Ok([self.world.borrow().field_owners.clone(), vec![resolver]].concat())
    }

    async fn find_targets(&mut self, query: TargetQuery) -> Result<Vec<Found>, Fault> {
        let found = self.ask(|world| {
            let parties = world.others.iter().map(|party| party.versions.last().unwrap().clone());
            let parties = parties.filter(Json::is_object).map(Resource::from);
            match &query.target {
                Target::Named(name) => match world.targets.get(name) {
                    Some(target) => vec![target.clone()],
                    None => parties.filter(|party| party.name() == name).collect(),
                },
                Target::Labelled(_) => world.targets.values().cloned().chain(parties).collect(),
            }
        });
        Ok(found.await?.into_iter().map(Found::Existing).collect())
    }

    async fn namesakes(
        &mut self,
        wanted: Vec<String>,
        _: Currency,
    ) -> Result<Vec<Resource>, Fault> {
        self.ask(|world| {
            let all = world.others.iter().map(|party| party.versions.last().unwrap().clone());
            let mut found: Vec<_> = all.filter(Json::is_object).map(Resource::from).collect();
            found.retain(|other| traces(other).iter().any(|one| wanted.contains(&(*one).into())));
            found.retain(|_| world.sabotage != Some(Sabotage::NoNamesakes));
            found
        })
        .await
    }

    async fn read_secrets(&mut self, names: Vec<SecretName>) -> Result<Secrets, Fault> {
        let mut secrets = self.ask(|world| world.secrets.clone()).await?;
        secrets.0.retain(|name, _| names.contains(name));
        Ok(secrets)
    }

    async fn seed_secret(&mut self, reference: SecretRef, value: String) -> Result<(), Fault> {
        self.ask(|world| {
            let data = world.secrets.0.entry(reference.secret).or_default();
            data.entry(reference.key.unwrap()).or_insert(value.into_bytes());
        })
        .await
    }

    async fn publish(&mut self, Details { secret, data, .. }: Details) -> Result<(), Fault> {
        self.ask(|world| world.secrets.0.entry(secret).or_default().extend(data)).await
    }
}

impl Store for Replica<'_, '_> {
    fn place(&self) -> String {
        "the store".into()
    }

    async fn load(&mut self) -> Result<Option<Vec<u8>>, Fault> {
        let (record, version) =
            self.ask(|world| (world.record.clone(), world.record_version)).await?;
        self.seen_record = version;
        Ok(record)
    }

    async fn load_other(&mut self, other: &Resource) -> Result<Option<Vec<u8>>, Fault> {
        self.ask(|world| {
            let mut others = world.others.iter();
            others.find(|party| party.versions[0]["metadata"]["uid"] == other.uid())?.record.clone()
        })
        .await
    }

    async fn load_target(&mut self, target: &Resource) -> Result<Option<Vec<u8>>, Fault> {
        self.load_other(target).await
    }

    async fn load_referrers(&mut self, mark: &str) -> Result<Vec<Vec<u8>>, Fault> {
        self.ask(|world| {
            let records = world.others.iter().filter_map(|party| party.record.clone());
            records
                .filter(|one| Record::from_bytes(one).unwrap().targets().contains(mark))
                .collect()
        })
        .await
    }

    async fn swap(&mut self, envelope: &[u8], _: &BTreeSet<&str>) -> Result<(), Fault> {
        self.write_record(Some(envelope)).await
    }

    async fn remove(&mut self) -> Result<(), Fault> {
        self.write_record(None).await
    }

    async fn copy_aside(&mut self, envelope: &[u8]) -> Result<(), Fault> {
        self.ask(|world| world.aside.push(envelope.to_vec())).await
    }

    async fn digest_key(&mut self) -> Result<Vec<u8>, Fault> {
        self.ask(|_| vec![1; 32]).await
    }
}

impl Plugin for Replica<'_, '_> {
    async fn connect(&mut self, _: Option<String>) -> Result<Connected, Fault> {
        let fact = self.ask(|world| match world.host.clone() {
            Some(host) => (format!("{SETTING}host"), host),
            None => (ACCOUNT.into(), world.account.clone()),
        });
        let facts = [fact.await?].into();
        Ok(Connected { facts, secrets: Vec::new(), tags: self.world.borrow().tags.clone() })
    }

    async fn upgrade(&mut self, version: i64, state: &str) -> Result<Value, Fault> {
        self.ask(|world| {
            world.upgrades += usize::from(version < world.kind.schema.version);
            world.kind.block().complete(&json::decode(state, &world.kind.state_type).unwrap())
        })
        .await
    }

    async fn import(&mut self, id: &str) -> Result<Instance, Fault> {
        self.ask(|_| Value::object([("id", id.into())]).into()).await
    }

    async fn search(
        &mut self,
        _: &Value,
        path: &Path,
        value: &Value,
    ) -> Result<Vec<Instance>, Fault> {
        self.perform(Effect::Search, |world, _| {
            let found = listed(world).filter(|object| object.at(path) == value);
            Ok(found.map(|object| Value::object([("id", id(object).into())]).into()).collect())
        })
        .await
    }

    async fn search_tags(
        &mut self,
        _: Option<&str>,
        key: &str,
        value: &str,
    ) -> Result<Option<Vec<Tagged>>, Fault> {
        if !self.world.borrow().has_tag_search {
            return Ok(None);
        }
        self.perform(Effect::Search, |world, _| {
            let found =
                listed(world).filter(|one| one.get("tags").get(key).as_str() == Some(value));
            let tagged = |object| {
                let name = format!("urn:{}", id(object));
                Tagged { ids: vec![name.clone(), id(object)], name }
            };
            Ok(Some(found.map(tagged).collect()))
        })
        .await
    }

    async fn read(&mut self, current: &Instance) -> Result<Instance, Fault> {
        self.ask(|world| {
            if world.lies > 0 && world.cloud.contains_key(&id(&current.state)) {
                world.lies -= 1;
                return Instance::default();
            }
            // As in Google's projects, a name may be in use in several zones.
            let zone = current.state.get("zone").to_text().unwrap_or_default();
            let zonal = world.cloud.get(&format!("{zone}:{}", id(&current.state)));
            let Some(held) = zonal.or(world.cloud.get(&id(&current.state))) else {
                return Instance::default();
            };
            let mut read = world.kind.block().complete(held);
            if !read.get("password").is_null() {
                read.insert("password", current.state.get("password").clone());
            }
            read.into()
        })
        .await
    }

    async fn validate(&mut self, config: &Value) -> Result<(), Fault> {
        match self.ask(|world| world.conflict).await? {
            Some(both) if both.iter().all(|name| !config.get(name).is_null()) => {
                Err(Fault::Refused(vec![Diagnostic::new(both.join(" conflicts with "))]))
            }
            _ => Ok(()),
        }
    }

    async fn plan(&mut self, prior: &Instance, config: &Value) -> Result<Planned, Fault> {
        self.ask(|world| {
            let block = world.kind.block();
            let complete = if config.is_null() { Value::Null } else { block.complete(config) };
            let mut state = proposed_state(block, &prior.state, &complete);
            // As in the legacy SDK, an unset number reads as 0.
            if *prior.state.get("count") == 0.into()
                && !config.is_null()
                && config.get("count").is_null()
            {
                state.insert("count", 0.into());
            }
            for (name, default) in world.defaults.entries() {
                if !config.is_null() && config.get(name).is_null() {
                    state.insert(name, default.clone());
                }
            }
            let requires_replace = vec![Path::of("zone"), Path::of("engine")];
            Planned { instance: state.into(), requires_replace }
        })
        .await
    }
}

impl Applier for Replica<'_, '_> {
    async fn admit(&mut self) -> Result<(), Fault> {
        self.perform(Effect::Admit, |_, _| Ok(())).await
    }

    async fn apply(&mut self, apply: Apply<'_>) -> Result<ApplyReply, Fault> {
        let fence = self.world.borrow().fences[self.number];
        assert!(fence != Fence::Closed, "an apply was sent without the Lease");
        let (prior, planned) = (apply.prior, &apply.planned.state);
        let effect = match (prior, planned) {
            (Value::Null, _) => Effect::Create,
            (_, Value::Null) => Effect::Delete,
            _ => Effect::Update,
        };
        let mishap = (self.strike)(effect);
        self.world
            .borrow_mut()
            .sent
            .push(if planned.is_null() { prior } else { apply.config }.clone());
        // The request takes a while to reach the cloud.
        pause().await;
        let carry_out = || carry_out(&mut self.world.borrow_mut(), prior, planned.clone());
        let (state, has_failed) = match (mishap, effect) {
            (Some(Mishap::Error | Mishap::Rejected | Mishap::Dropped), _) => (prior.clone(), true),
            (Some(Mishap::Untagged), Effect::Create) => {
                let id = id(&carry_out());
                self.world.borrow_mut().cloud.get_mut(&id).unwrap().insert("tags", Value::Null);
                (Value::Null, true)
            }
            (Some(Mishap::Denied | Mishap::TimedOut), Effect::Create) => {
                carry_out();
                (Value::Null, true)
            }
            _ => (carry_out(), mishap == Some(Mishap::Partial) && effect != Effect::Delete),
        };
        // Clouds quote what they were sent.
        let password = planned.get("password").to_text().map(|password| format!(" {password}"));
        let error = Diagnostic::new(format!("refused{}", password.unwrap_or_default()));
        let applied =
            Applied { instance: state.into(), errors: Vec::from_iter(has_failed.then_some(error)) };
        let fate = match mishap {
            Some(Mishap::Rejected) => Fate::Rejected,
            Some(Mishap::TimedOut | Mishap::Dropped) => Fate::InDoubt,
            Some(Mishap::Untagged) => Fate::Accepted,
            _ => Fate::Failed,
        };
        self.deliver(mishap, Ok(ApplyReply { applied, fate })).await
    }

    async fn fetch(&mut self) -> Result<Option<Resource>, Fault> {
        self.ask(|world| Some(world.resource()).filter(|live| !live.json().is_null())).await
    }

    fn go_on_with(&mut self, resource: Resource) {
        self.seen = resource;
    }

    async fn tell(&mut self, report: Report) {
        self.show(report).await.ok();
    }

    async fn back_off(&mut self, _: usize, _: &Fault) {
        pause().await
    }
}

fn carry_out(world: &mut World, prior: &Value, mut planned: Value) -> Value {
    world.applies += 1;
    if planned.is_null() {
        world.cloud.remove(&id(prior));
        return planned;
    }
    if prior.is_null() {
        let name = planned.get("name").to_text();
        planned.insert("id", name.unwrap_or_else(|| format!("id-{}", world.applies)).into());
        world.made_up.into_iter().for_each(|password| planned.insert("password", password.into()));
        assert!(!world.cloud.contains_key(&id(&planned)), "a blind second create");
    } else if !world.cloud.contains_key(&id(prior)) {
        return Value::Null;
    }
    let planned = world.kind.block().without_write_only(&planned);
    world.cloud.insert(id(&planned), planned.clone());
    planned
}
