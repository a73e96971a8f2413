//! The step function under crashes, errors and stale reads.
#![cfg(test)]

mod baseline;
mod envelope;
mod world;

use jetbridge_lifecycle::{Effect, annotation};
use jetbridge_value::Value;
use serde_json::{Value as Json, json};
use world::{Mishap, World, kind, tagged_kind};

const MISHAPS: [Mishap; 5] =
    [Mishap::Crash, Mishap::Error, Mishap::LostAnswer, Mishap::Partial, Mishap::Denied];
const POLICIES: [&str; 15] = [
    "*", "", "O", "OD", "OU", "OL", "OUL", "OC", "OCD", "OCL", "OCDL", "OCU", "OCUD", "OCUL",
    "OCUDL",
];

/// What an object can be found by once its create's result is lost.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Trace {
    Name,
    Token,
    Nothing,
}

#[derive(Debug, Clone, Copy)]
struct Case {
    policies: &'static str,
    trace: Trace,
    replacement: &'static str,
    forget_intent: bool,
}

impl Case {
    fn all() -> impl Iterator<Item = Case> + Clone {
        let styles = [
            (Trace::Name, "DeleteFirst"),
            (Trace::Token, "DeleteFirst"),
            (Trace::Token, "CreateFirst"),
            (Trace::Nothing, "DeleteFirst"),
            (Trace::Nothing, "CreateFirst"),
            (Trace::Nothing, "OnApproval"),
        ];
        let case = move |policies| {
            styles.map(|(trace, replacement)| Case {
                policies,
                trace,
                replacement,
                forget_intent: false,
            })
        };
        POLICIES
            .into_iter()
            .flat_map(case)
            .filter(|case| case.trace != Trace::Token || case.allows('C'))
    }

    /// Without a trace, nothing can tell that a denied create made an object.
    fn mishaps(&self) -> &'static [Mishap] {
        &MISHAPS[..MISHAPS.len() - usize::from(self.trace == Trace::Nothing || !self.allows('C'))]
    }

    fn allows(&self, letter: char) -> bool {
        self.policies == "*" || self.policies.contains(letter)
    }

    fn world(&self) -> World {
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
        world.forget_intent = self.forget_intent;
        world
    }

    /// Create, update, replace and delete, with `trouble` making troubled passes before each comes to rest.
    fn live(&self, trouble: &mut dyn FnMut(&mut World)) -> Result<(), String> {
        let mut world = self.world();
        let changes = [
            json!({}),
            json!({"spec": {"forProvider": {"size": "2"}}}),
            json!({"spec": {"forProvider": {"zone": "b"}}}),
        ];
        for change in changes {
            world.patch(&change);
            self.come_to_rest(&mut world, trouble)?;
            let resource = world.resource();
            let held: Vec<&str> = world.cloud.keys().map(String::as_str).collect();
            if !self.policies.is_empty() && held != [resource.external_name().unwrap_or_default()] {
                return Err(format!("the cloud holds {held:?} for {}", resource.json()));
            }
        }
        let (was_held, had_finalizer) =
            (world.cloud.clone(), world.resource().finalizers().next().is_some());
        let may_replace = self.allows('C')
            && self.allows('U')
            && self.allows('D')
            && self.replacement != "OnApproval";
        if was_held.values().any(|object| {
            (object.get("size") == &"2".into()) != self.allows('U')
                || (object.get("zone") == &"b".into()) != may_replace
        }) {
            return Err(format!("the cloud holds {was_held:?}"));
        }
        world.patch(&json!({"metadata": {"deletionTimestamp": "2026-01-01T00:00:00Z"}}));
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
        for _ in 0..10 {
            let earlier = (world.versions.len(), world.applies);
            world.pass(0, &mut |_| None);
            let at_most =
                if self.replacement == "CreateFirst" && !before.is_empty() { 2 } else { 1 };
            if world.cloud.len() > at_most {
                return Err(format!("doubled: {:?}", world.cloud.keys()));
            }
            let status = world.resource().status().clone();
            // Only the wait for a slow cloud ends by itself.
            let is_still = earlier == (world.versions.len(), world.applies);
            if is_still
                && !status["conditions"].to_string().contains("just created")
                && !status["conditions"].to_string().contains("annotat")
            {
                break;
            }
            if status["conditions"].to_string().contains("create ended in an error") {
                world.patch(&json!({"metadata": {"annotations": {annotation::APPROVED_PLAN: status["plan"]["id"]}}}));
            }
            if status["conditions"].to_string().contains("cannot determine the result") {
                let answer = match world.cloud.keys().find(|id| !before.contains(id)) {
                    Some(id) if self.trace != Trace::Nothing => {
                        return Err(format!("{id} waits for a person"));
                    }
                    Some(id) => json!({annotation::EXTERNAL_NAME: id}),
                    None => json!({annotation::CREATE_PENDING: Json::Null}),
                };
                world.patch(&json!({"metadata": {"annotations": answer}}));
            }
        }
        Ok(())
    }

    /// One mishap, at each effect of the whole life in turn.
    fn with_each_mishap(&self) -> Result<(), String> {
        for &mishap in self.mishaps() {
            for at in 0.. {
                let mut count = 0;
                let mut strike = |_: &_| (count += 1, (count == at + 1).then_some(mishap)).1;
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

#[test]
fn a_mishap_after_any_effect_doubles_and_loses_nothing() {
    std::thread::scope(|scope| {
        for case in Case::all() {
            scope.spawn(move || case.with_each_mishap().unwrap());
        }
    });
}

#[test]
fn storms_of_mishaps_and_stale_reads_double_and_lose_nothing() {
    for (seed, case) in Case::all().cycle().take(1200).enumerate() {
        let mut random = fastrand::Rng::with_seed(seed as u64);
        let mut storm = |world: &mut World| {
            for _ in 0..6 {
                let staleness = if random.u8(..3) == 0 { random.usize(..6) } else { 0 };
                world.pass(staleness, &mut |_| case.mishaps().get(random.usize(..30)).copied());
            }
        };
        case.live(&mut storm).unwrap_or_else(|fault| panic!("{case:?}, seed {seed}: {fault}"));
    }
}

/// As when the next controller's first list comes from a cache that lags.
#[test]
fn a_stale_copy_after_a_crash_doubles_and_loses_nothing() {
    for case in Case::all().filter(|case| case.policies == "*") {
        for staleness in 1..5 {
            for at in 0.. {
                let mut count = 0;
                let mut crash = |_: &_| (count += 1, (count == at + 1).then_some(Mishap::Crash)).1;
                let mut trouble = |world: &mut World| {
                    world.pass(0, &mut crash);
                    let stored = world.record.clone();
                    let is_stale = world.versions.len() > 1;
                    world.pass(staleness, &mut |_| None);
                    assert!(!is_stale || world.record == stored, "a stale copy changed the record");
                };
                case.live(&mut trouble).unwrap_or_else(|fault| {
                    panic!("{case:?}, {staleness} behind after effect {at}: {fault}")
                });
                if count <= at {
                    break;
                }
            }
        }
    }
}

fn marks_pending(effect: &Effect) -> bool {
    matches!(effect, Effect::Patch { patch, .. } if patch.to_string().contains(annotation::CREATE_PENDING))
}

#[test]
fn a_retry_that_never_began_does_not_end_the_search_for_an_object_that_is_listed_late() {
    for mishap in [Mishap::Error, Mishap::LostAnswer] {
        let (mut world, mut struck) = (World::new(tagged_kind(), &json!({})), false);
        world.pass(0, &mut |_| Some(Mishap::Denied));
        let unlisted = std::mem::take(&mut world.cloud);
        for _ in 0..10 {
            world.pass(0, &mut |effect| {
                struck |= marks_pending(effect);
                marks_pending(effect).then_some(mishap)
            });
        }
        assert!(struck);
        world.cloud = unlisted;
        (0..3).for_each(|_| world.pass(0, &mut |_| None));
        assert_eq!((world.resource().external_name(), world.applies), (Some("id-1"), 1));
    }
}

#[test]
fn a_retry_that_the_cloud_rejects_does_not_end_that_search_either() {
    let mut world = World::new(tagged_kind(), &json!({}));
    world.pass(0, &mut |_| Some(Mishap::Denied));
    let (unlisted, mut rejections) = (std::mem::take(&mut world.cloud), 0);
    for _ in 0..10 {
        world.pass(0, &mut |effect| {
            rejections += usize::from(matches!(effect, Effect::Apply { .. }));
            Some(Mishap::Rejected)
        });
    }
    assert!(rejections > 1);
    world.cloud = unlisted;
    (0..3).for_each(|_| world.pass(0, &mut |_| None));
    assert_eq!((world.resource().external_name(), world.cloud.len()), (Some("id-1"), 1));
}

#[test]
fn a_delete_soon_after_a_create_in_doubt_finds_an_object_that_is_listed_late() {
    for is_made in [true, false] {
        let mut world = World::new(tagged_kind(), &json!({}));
        world.pass(0, &mut |_| Some(Mishap::Denied));
        let unlisted = std::mem::take(&mut world.cloud);
        world.patch(&json!({"metadata": {"deletionTimestamp": "2026-01-01T00:00:00Z"}}));
        (0..2).for_each(|_| world.pass(0, &mut |_| None));
        if is_made {
            world.cloud = unlisted;
        }
        (0..3).for_each(|_| world.pass(0, &mut |_| None));
        assert!(world.cloud.is_empty() && world.versions.last().unwrap().is_null());
    }
}

fn searches(world: &mut World, mishap: Option<Mishap>) -> bool {
    let mut searched = false;
    world.pass(0, &mut |effect| {
        searched |= matches!(effect, Effect::Search { .. });
        mishap
    });
    searched
}

#[test]
fn a_create_that_was_only_ever_rejected_is_not_searched_for() {
    let mut world = World::new(tagged_kind(), &json!({}));
    assert!(!(0..5).any(|_| searches(&mut world, Some(Mishap::Rejected))));
    assert!(world.resource().annotation(annotation::CREATE_FAILED).is_some());
}

#[test]
fn the_search_for_a_successor_that_is_no_longer_wanted_comes_to_an_end() {
    let first = json!({"metadata": {"annotations": {annotation::REPLACEMENT: "CreateFirst"}}});
    let mut world = World::new(tagged_kind(), &first);
    world.pass(0, &mut |_| None);
    world.patch(&json!({"spec": {"forProvider": {"zone": "b"}}}));
    world.pass(0, &mut |effect| matches!(effect, Effect::Apply { .. }).then_some(Mishap::Error));
    // The retry gets no further than its intent.
    let (mut is_admitted, mut crashed) = (false, false);
    world.pass(0, &mut |effect| {
        is_admitted |= matches!(effect, Effect::Admit);
        crashed |= is_admitted && matches!(effect, Effect::SaveRecord { .. });
        crashed.then_some(Mishap::Crash)
    });
    world.patch(&json!({"spec": {"forProvider": {"zone": "a"}}}));
    assert!(crashed && searches(&mut world, None));
    (0..10).for_each(|_| world.pass(0, &mut |_| None));
    assert!(!searches(&mut world, None));
    assert_eq!(Vec::from_iter(world.cloud.keys()), ["id-1"]);
}

#[test]
fn a_create_that_was_never_sent_waits_for_nobody() {
    for case in Case::all().filter(|case| case.policies == "*" && case.replacement != "OnApproval")
    {
        let mut world = case.world();
        for zone in ["a", "b"] {
            world.patch(&json!({"spec": {"forProvider": {"zone": zone}}}));
            let mut struck = false;
            world.pass(0, &mut |effect| {
                struck |= marks_pending(effect);
                marks_pending(effect).then_some(Mishap::LostAnswer)
            });
            assert!(struck);
            (0..10).for_each(|_| world.pass(0, &mut |_| None));
            let zones = Vec::from_iter(world.cloud.values().map(|held| held.get("zone").clone()));
            assert_eq!(zones, [zone.into()], "{case:?}: {}", world.resource().json());
        }
    }
}

#[test]
fn without_the_intent_a_crash_doubles_the_object() {
    let case = Case {
        policies: "*",
        trace: Trace::Nothing,
        replacement: "OnApproval",
        forget_intent: true,
    };
    assert!(case.with_each_mishap().unwrap_err().contains("doubled"));
}

#[test]
fn a_successor_whose_create_failed_does_not_cost_the_old_object() {
    let case = Case {
        policies: "*",
        trace: Trace::Nothing,
        replacement: "CreateFirst",
        forget_intent: false,
    };
    let mut world = case.world();
    world.pass(0, &mut |_| None);
    world.patch(&json!({"spec": {"forProvider": {"zone": "b"}}}));
    world.pass(0, &mut |_| Some(Mishap::Partial));
    (0..3).for_each(|_| world.pass(0, &mut |_| None));
    assert_eq!(world.cloud.len(), 2);
}

#[test]
fn a_hidden_field_is_set_from_the_spec_and_never_shown() {
    let plain = kind(false);
    let mut rules = plain.rules.clone();
    rules.fields.hidden.insert("size".into());
    let hiding = jetbridge_model::Kind::new("thing", plain.schema.clone(), rules);
    let mut world =
        World::new(hiding.into(), &json!({"spec": {"forProvider": {"size": "marker-1"}}}));
    world.pass(0, &mut |_| None);
    world.patch(&json!({"metadata": {"annotations": {annotation::APPROVAL: "All"}}, "spec": {"forProvider": {"size": "marker-2"}}}));
    world.pass(0, &mut |_| None);
    assert_eq!(world.cloud["id-1"].get("size"), &"marker-1".into());
    assert_eq!(world.resource().status()["plan"]["changes"][0]["path"], "spec.forProvider.size");
    assert!(!world.resource().status().to_string().contains("marker"));
}

#[test]
fn the_token_is_never_the_one_tag_too_many() {
    let tags: Json = (0..7).map(|at| (at.to_string(), "x")).collect();
    let mut world = World::new(tagged_kind(), &json!({"spec": {"forProvider": {"tags": tags}}}));
    (0..3).for_each(|_| world.pass(0, &mut |_| None));
    let held = world.cloud["id-1"].get("tags");
    assert_eq!((held.entries().count(), world.applies), (10, 1));
    assert!(!held.get("jetbridge-create-token").is_null());
}

#[test]
fn a_manifest_that_still_names_the_replaced_object_does_not_cost_its_successor() {
    for replacement in ["DeleteFirst", "CreateFirst"] {
        let mut world =
            Case { policies: "*", trace: Trace::Token, replacement, forget_intent: false }.world();
        world.pass(0, &mut |_| None);
        for _ in 0..4 {
            world.patch(&json!({"metadata": {"annotations": {annotation::EXTERNAL_NAME: "id-1"}}, "spec": {"forProvider": {"zone": "b"}}}));
            world.pass(0, &mut |_| None);
        }
        assert_eq!(Vec::from_iter(world.cloud.keys()), [world.resource().external_name().unwrap()]);
        assert_eq!(world.applies, 3);
    }
}

#[test]
fn a_failing_replacement_keeps_showing_its_error_and_its_approval_covers_no_later_spec() {
    let mut world =
        Case { policies: "*", trace: Trace::Name, replacement: "OnApproval", forget_intent: false }
            .world();
    world.pass(0, &mut |_| None);
    world.patch(&json!({"metadata": {"annotations": {annotation::APPROVAL: "All"}}, "spec": {"forProvider": {"zone": "b"}}}));
    world.pass(0, &mut |_| None);
    world.patch(&json!({"metadata": {"annotations": {annotation::APPROVED_PLAN: world.resource().status()["plan"]["id"]}}}));
    for _ in 0..5 {
        world
            .pass(0, &mut |effect| matches!(effect, Effect::Apply { .. }).then_some(Mishap::Error));
        assert!(world.resource().status().to_string().contains("update failed: refused\""));
    }
    world.pass(0, &mut |effect| {
        matches!(effect, Effect::Apply { prior, .. } if prior.is_null()).then_some(Mishap::Error)
    });
    world.patch(&json!({"spec": {"forProvider": {"size": "9"}}}));
    world.pass(0, &mut |_| None);
    assert!(
        world.cloud.is_empty()
            && world.resource().status().to_string().contains("waits for approval")
    );
}

#[test]
fn an_object_that_a_person_named_is_not_displaced_by_that_of_a_denied_create() {
    let mut world = World::new(tagged_kind(), &json!({}));
    world.pass(0, &mut |_| Some(Mishap::Denied));
    let mut theirs = world.cloud["id-1"].clone();
    theirs.insert("id", "theirs".into());
    theirs.insert("tags", Value::Null);
    world.cloud.insert("theirs".into(), theirs);
    world.patch(&json!({"metadata": {"annotations": {annotation::EXTERNAL_NAME: "theirs"}}}));
    (0..3).for_each(|_| world.pass(0, &mut |_| None));
    assert_eq!((world.resource().external_name(), world.applies), (Some("theirs"), 1));
}
