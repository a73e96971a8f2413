//! The whole life of one resource, and what must hold throughout.

use jetbridge_lifecycle::{
    Awaited, End, Event, Failure, Halt, Hold, Problem, annotation, condition,
};
use jetbridge_value::Value;
use serde_json::{Value as Json, json};

use crate::{
    kinds::{kind, tagged_kind, upgraded, with_secret_and_references},
    replica::Mishap,
    world::{Sabotage, World, password_ref, secret},
};

const MISHAPS: [Mishap; 7] = [
    Mishap::Crash,
    Mishap::Error,
    Mishap::LostAnswer,
    Mishap::Partial,
    Mishap::TimedOut,
    Mishap::Dropped,
    Mishap::Denied,
];
const POLICIES: [&str; 15] = [
    "*", "", "O", "OD", "OU", "OL", "OUL", "OC", "OCD", "OCL", "OCDL", "OCU", "OCUD", "OCUL",
    "OCUDL",
];

/// What an object can be found by once its create's result is lost.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Trace {
    Name,
    Token,
    Nothing,
}

#[derive(Debug, Clone, Copy)]
pub struct Case {
    pub policies: &'static str,
    pub trace: Trace,
    pub replacement: &'static str,
    /// It has a secret and references, its creates are checked at once, and its plugin is upgraded along the way.
    pub is_rich: bool,
    pub sabotage: Option<Sabotage>,
}

impl Case {
    pub fn new(trace: Trace, replacement: &'static str) -> Self {
        Self { policies: "*", trace, replacement, is_rich: false, sabotage: None }
    }

    pub fn all() -> impl Iterator<Item = Case> + Clone {
        let styles = [
            (Trace::Name, "DeleteFirst"),
            (Trace::Token, "DeleteFirst"),
            (Trace::Token, "CreateFirst"),
            (Trace::Nothing, "DeleteFirst"),
            (Trace::Nothing, "CreateFirst"),
            (Trace::Nothing, "OnApproval"),
        ];
        let plain = styles.map(|(trace, replacement)| Case::new(trace, replacement));
        POLICIES
            .into_iter()
            .flat_map(move |policies| plain.map(|case| Case { policies, ..case }))
            .filter(|case| case.trace != Trace::Token || case.allows('C'))
            .chain(plain.map(|case| Case { is_rich: true, ..case }))
    }

    /// Without a trace, nothing can tell that a denied create made an object.
    pub fn mishaps(&self) -> &'static [Mishap] {
        &MISHAPS[..MISHAPS.len() - usize::from(self.trace == Trace::Nothing || !self.allows('C'))]
    }

    pub fn allows(&self, letter: char) -> bool {
        self.policies == "*" || self.policies.contains(letter)
    }

    /// Whether a replacement leaves the old object in the cloud.
    fn lets_go(&self) -> bool {
        self.replacement == "CreateFirst"
            && self.allows('C')
            && self.allows('U')
            && !self.allows('D')
    }

    pub fn world(&self) -> World {
        let names = ["*", "Observe", "Create", "Update", "Delete", "LateInitialize"];
        let policies: Vec<&str> =
            names.into_iter().filter(|name| self.policies.contains(&name[..1])).collect();
        let mut annotations = json!({annotation::REPLACEMENT: self.replacement});
        if !self.allows('C') {
            annotations[annotation::EXTERNAL_NAME] = "thing".into();
        }
        let mut world = World::new(
            if self.trace == Trace::Token {
                tagged_kind()
            } else {
                kind(self.trace == Trace::Name)
            },
            &json!({"metadata": {"annotations": annotations}, "spec": {"managementPolicies": policies}}),
        );
        if !self.allows('C') {
            let name = (self.trace == Trace::Name).then_some("thing").into();
            world.cloud.insert(
                "thing".into(),
                Value::object([
                    ("id", "thing".into()),
                    ("name", name),
                    ("zone", "a".into()),
                    ("size", "1".into()),
                ]),
            );
        }
        if self.is_rich {
            enrich(&mut world);
        }
        world.sabotage = self.sabotage;
        if self.sabotage == Some(Sabotage::BelieveOneRead) {
            world.options.absence_reads = 1;
        }
        world
    }

    /// Create, update, replace and delete, with `trouble` making troubled passes before each comes to rest.
    pub fn live(&self, trouble: &mut dyn FnMut(&mut World)) -> Result<(), String> {
        let mut world = self.world();
        let changes = [
            json!({}),
            json!({"spec": {"forProvider": {"size": "2"}}}),
            json!({"spec": {"forProvider": {"zone": "b"}}}),
        ];
        for (stage, change) in changes.iter().enumerate() {
            world.patch(change);
            if self.is_rich && stage == 1 {
                world.kind = upgraded(&world.kind);
                world.set_password("marker-2");
            }
            self.come_to_rest(&mut world, trouble)?;
            if self.is_rich {
                check_rich(&world, stage)?;
            }
            let resource = world.resource();
            let is_waiting =
                self.replacement == "OnApproval" || !self.allows('D') || !self.allows('C');
            if condition(resource.status(), "Ready")["status"] != "True" && !is_waiting {
                return Err(format!("it is not Ready: {}", resource.json()));
            }
            let mut held: Vec<&str> = world.cloud.keys().map(String::as_str).collect();
            if stage == 2 && self.lets_go() {
                let old = held.remove(0);
                let is_named = |event: &Event| event.message.starts_with(&format!("{old} has a"));
                if world.cloud[old].get("zone") != &"a".into() || !world.events.iter().any(is_named)
                {
                    return Err(format!("{old} was not let go: {}", resource.json()));
                }
            }
            if !self.policies.is_empty() && held != [resource.external_name().unwrap_or_default()] {
                return Err(format!("the cloud holds {held:?} for {}", resource.json()));
            }
        }
        let (was_held, had_finalizer) =
            (world.cloud.clone(), world.resource().finalizers().next().is_some());
        let may_replace = self.allows('C')
            && self.allows('U')
            && (self.allows('D') || self.lets_go())
            && self.replacement != "OnApproval";
        if was_held.values().skip(self.lets_go().into()).any(|object| {
            (object.get("size") == &"2".into()) != self.allows('U')
                || (object.get("zone") == &"b".into()) != may_replace
        }) {
            return Err(format!("the cloud holds {was_held:?}"));
        }
        world.delete();
        self.come_to_rest(&mut world, trouble)?;
        let expected =
            if self.allows('D') && had_finalizer { Default::default() } else { was_held };
        if !world.resource().json().is_null() || world.cloud != expected {
            return Err(format!(
                "after the delete the cloud holds {:?} for {}",
                world.cloud,
                world.resource().json()
            ));
        }
        match "CUD".chars().any(|letter| self.allows(letter)) || world.applies == 0 {
            true => Ok(()),
            false => Err("it wrote to the cloud".into()),
        }
    }

    /// Lets passes run clean, with a person who does what a condition asks.
    fn come_to_rest(
        &self,
        world: &mut World,
        trouble: &mut dyn FnMut(&mut World),
    ) -> Result<(), String> {
        let before: Vec<String> = world.cloud.keys().cloned().collect();
        trouble(world);
        for _ in 0..32 {
            let earlier = (world.versions.len(), world.applies);
            world.pass(0, &mut |_| None);
            let at_most =
                if self.replacement == "CreateFirst" && !before.is_empty() { 2 } else { 1 };
            if world.cloud.len() > at_most {
                return Err(format!("doubled: {:?}", world.cloud.keys()));
            }
            match world.end().cloned() {
                Some(End::Held(Hold::Approval { plan, of: Awaited::DeleteDeposed })) => {
                    world.annotate(annotation::APPROVED_PLAN, plan)
                }
                Some(End::Halted(Halt::Failed(Failure {
                    problem: Problem::Unfinished { .. },
                    ..
                }))) => match world.cloud.keys().find(|id| !before.contains(id)).cloned() {
                    made if self.trace != Trace::Nothing => {
                        return Err(format!("a create that made {made:?} waits for a person"));
                    }
                    Some(id) => world.annotate(annotation::EXTERNAL_NAME, id),
                    None => world.annotate(annotation::CREATE_PENDING, Json::Null),
                },
                // Only the wait for a slow cloud ends by itself.
                Some(End::Halted(Halt::Failed(Failure {
                    problem: Problem::Lagging(_) | Problem::Searching { .. },
                    ..
                }))) => {}
                _ if earlier == (world.versions.len(), world.applies) => break,
                _ => {}
            }
        }
        Ok(())
    }

    /// One mishap, at each effect of the whole life in turn.
    pub fn with_each_mishap(&self) -> Result<(), String> {
        for &mishap in self.mishaps() {
            for at in 0.. {
                let mut count = 0;
                let mut strike = |_| (count += 1, (count == at + 1).then_some(mishap)).1;
                self.live(&mut |world| (0..2).for_each(|_| world.pass(0, &mut strike)))
                    .map_err(|fault| format!("{self:?}, {mishap:?} at effect {at}: {fault}"))?;
                if count <= at {
                    break;
                }
            }
        }
        Ok(())
    }
}

fn enrich(world: &mut World) {
    world.kind = with_secret_and_references(&world.kind);
    world.checks_creates = true;
    world.set_password("marker-1");
    world.add_target("a");
    world.add_target("b");
    world.patch(&json!({"spec": {
        "forProvider": {
            "passwordSecretRef": password_ref(),
            "networkSelector": {"matchLabels": {}},
        },
        "writeConnectionSecretToRef": {"namespace": "default", "name": "details"},
    }}));
}

fn check_rich(world: &World, stage: usize) -> Result<(), String> {
    let shown = format!("{:?} {}", world.events, Json::from(world.versions.clone()));
    let held = world.cloud.values().next().cloned().unwrap_or_default();
    let password = held.get("password").to_text().unwrap_or_default().into_bytes();
    let stored = |name, key: &str| world.secrets.0.get(&secret(name))?.get(key);
    let holds = [
        ("a secret value shows", !shown.contains("marker")),
        ("the cloud has another password", stored("input", "password") == Some(&password)),
        (
            "another password is published",
            stored("details", "attribute.password") == Some(&password),
        ),
        (
            "a reference is lost",
            *held.get("networks") == Value::set(["net-a".into(), "net-b".into()]),
        ),
        ("the state was not upgraded", (world.upgrades > 0) == (stage > 0)),
    ];
    holds.into_iter().find(|(_, holds)| !holds).map_or(Ok(()), |(fault, _)| Err(fault.into()))
}
