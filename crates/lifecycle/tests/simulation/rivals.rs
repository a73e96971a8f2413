//! Two replicas at one resource: after a lost Lease, and with no Lease at all.

use std::cell::{Cell, RefCell};

use jetbridge_lifecycle::{End, Fence, Halt, Record, annotation};
use serde_json::{Value as Json, json};

use crate::{
    case::{Case, Trace},
    kinds::{kind, tagged_kind},
    passes::Running,
    world::{Sabotage, World},
};

fn full_cases() -> impl Iterator<Item = Case> + Clone {
    Case::all().filter(|case| case.policies == "*")
}

/// At each stage of the life, a replica stands still after `effects`, and loses its Lease to another.
fn with_each_takeover(case: Case) -> Result<(), String> {
    for passes in 0..4 {
        for effects in 0.. {
            let mut was_frozen = false;
            let mut takeover = |world: &mut World| {
                for _ in 0..2 {
                    world.fences[1] = Fence::Open;
                    was_frozen |= world.frozen_pass(effects, |world| {
                        world.fences[1] = Fence::Closed;
                        world.clean_passes(passes);
                    });
                }
            };
            case.live(&mut takeover).map_err(|fault| {
                format!("{case:?}, {passes} passes after effect {effects}: {fault}")
            })?;
            if !was_frozen {
                break;
            }
        }
    }
    Ok(())
}

#[test]
fn a_lease_lost_after_any_effect_doubles_and_loses_nothing() {
    full_cases().for_each(|case| with_each_takeover(case).unwrap());
}

#[test]
#[should_panic(expected = "an apply was sent without the Lease")]
fn a_replica_that_ignores_its_lease_is_noticed() {
    let case = Case::new(Trace::Token, "DeleteFirst");
    with_each_takeover(Case { sabotage: Some(Sabotage::IgnoreLease), ..case }).ok();
}

/// Both replicas serve at once, and take their effects in any order, with mishaps.
fn race(world: &mut World, case: Case, random: &mut fastrand::Rng) {
    let (world, has_crashed) = (RefCell::new(world), [false; 2].map(Cell::new));
    let [mut first, mut second] = [random.fork(), random.fork()]
        .map(|mut random| move |_| case.mishaps().get(random.usize(..60)).copied());
    let mut passes = [
        Running::start(&world, 0, 0, &mut first, &has_crashed[0]),
        Running::start(&world, 1, 0, &mut second, &has_crashed[1]),
    ];
    for _ in 0..20 {
        let pass = &mut passes[random.usize(..2)];
        for _ in 0..random.usize(..6) {
            pass.step();
        }
    }
    passes.into_iter().for_each(Running::finish);
}

fn with_races(case: Case) -> Result<(), String> {
    (0..150).try_for_each(|seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        case.live(&mut |world| (0..3).for_each(|_| race(world, case, &mut random)))
            .map_err(|fault| format!("{case:?}, seed {seed}: {fault}"))
    })
}

#[test]
fn two_writers_with_no_lease_double_and_lose_nothing() {
    full_cases().for_each(|case| with_races(case).unwrap());
}

#[test]
fn without_compare_and_swap_two_writers_go_wrong() {
    let blind = |case| Case { sabotage: Some(Sabotage::BlindWrites), ..case };
    assert!(full_cases().any(|case| with_races(blind(case)).is_err()));
}

fn stored(envelope: &[u8]) -> Json {
    serde_json::to_value(Record::from_bytes(envelope).unwrap()).unwrap()
}

/// The second replica's create reaches the cloud, and its answer comes only after `meanwhile`.
fn late_create(mut world: World, meanwhile: impl FnOnce(&mut World)) -> World {
    let has_applied = |effects: &usize| {
        let (mut probe, mut applies) = (World::new(world.kind.clone(), &json!({})), 0);
        probe.frozen_pass(*effects, |probe| applies = probe.applies);
        applies == 1
    };
    let effects = (0..100).find(has_applied).unwrap();
    assert!(world.frozen_pass(effects, |world| {
        world.fences[1] = Fence::Closed;
        meanwhile(world)
    }));
    world
}

fn adopt_and_update(world: &mut World) {
    world.clean_passes(1);
    world.edit(json!({"size": "2"}));
    world.clean_passes(2);
}

#[test]
fn a_late_result_displaces_a_mere_adoption_and_both_are_kept() {
    let world = late_create(World::new(tagged_kind(), &json!({})), |world| world.clean_passes(2));
    let (record, aside) = (stored(world.record.as_ref().unwrap()), stored(&world.aside[0]));
    assert_eq!(
        (&record["external_name"], &aside["external_name"]),
        (&json!("id-1"), &json!("id-1"))
    );
    assert_ne!(record["create"]["ended"], aside["create"]["ended"]);
    assert_eq!((world.aside.len(), world.applies), (1, 1));
}

#[test]
fn a_late_result_yields_to_a_later_update() {
    for (sabotage, is_kept) in [(None, true), (Some(Sabotage::BlindWrites), false)] {
        let (world, mut newer) =
            (World { sabotage, ..World::new(tagged_kind(), &json!({})) }, None);
        let world = late_create(world, |world| {
            adopt_and_update(world);
            newer = world.record.clone();
        });
        assert_eq!((world.record == newer, world.aside.len() == 1), (is_kept, is_kept));
    }
}

#[test]
fn a_result_that_yields_is_still_shown_on_the_resource_and_never_overwrites_its_rival() {
    let newer_format = b"jetbridge-state 2\n".to_vec();
    let world = late_create(World::new(kind(false), &json!({})), |world| {
        world.record = Some(newer_format.clone());
        world.record_version += 1;
    });
    assert_eq!(
        (&world.record, world.resource().external_name()),
        (&Some(newer_format), Some("id-1"))
    );
    assert_eq!(stored(&world.aside[0])["external_name"], "id-1");
    assert!(matches!(world.end(), Some(End::Halted(Halt::Conflict))));
}

#[test]
fn a_late_result_is_stored_though_its_resource_was_let_go_meanwhile() {
    let world = late_create(World::new(kind(false), &json!({})), |world| {
        world.patch(&json!({"spec": {"deletionPolicy": "Orphan"}}));
        world.delete();
        world.clean_passes(1);
        assert!(world.record.is_none());
    });
    assert_eq!(stored(world.record.as_ref().unwrap())["external_name"], "id-1");
}

#[test]
fn a_create_that_a_lost_lease_holds_back_waits_for_nobody() {
    let mut held_back = 0;
    for effects in 0.. {
        let mut world = World::new(kind(false), &json!({}));
        if !world.frozen_pass(effects, |world| world.fences[1] = Fence::Closed) || world.applies > 0
        {
            break;
        }
        held_back += usize::from(world.resource().annotation(annotation::CREATE_PENDING).is_some());
        world.clean_passes(2);
        assert_eq!(Vec::from_iter(world.cloud.keys()), ["id-1"], "after effect {effects}");
    }
    assert!(held_back > 0);
}

#[test]
fn a_handover_lets_an_admitted_replacement_end_and_begins_nothing() {
    let mut ended = 0;
    for effects in 0.. {
        let mut world = Case::new(Trace::Name, "DeleteFirst").world();
        world.clean_passes(2);
        world.edit(json!({"zone": "b"}));
        if !world.frozen_pass(effects, |world| world.fences[1] = Fence::Closing) {
            break;
        }
        let is_replaced = world.cloud["thing"].get("zone") == &"b".into();
        assert_eq!(world.applies, if is_replaced { 3 } else { 1 });
        assert!(effects > 0 || !is_replaced);
        ended += usize::from(is_replaced);
    }
    assert!(ended > 0);
}
