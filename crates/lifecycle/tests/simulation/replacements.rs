//! How often a replacement may destroy, and what becomes of the old object.

use jetbridge_lifecycle::{Awaited, End, Hold, annotation};
use jiff::SignedDuration;
use serde_json::json;

use crate::{
    case::{Case, Trace},
    replica::Mishap,
    world::World,
};

const STANDING: [(Trace, &str); 3] =
    [(Trace::Name, "DeleteFirst"), (Trace::Token, "DeleteFirst"), (Trace::Token, "CreateFirst")];

/// Its spec has just come to call for a replacement.
fn outdated(case: Case) -> World {
    let mut world = case.world();
    world.clean_passes(2);
    world.edit(json!({"zone": "b"}));
    world
}

fn move_all_to(world: &mut World, zone: &str) {
    world.cloud.values_mut().for_each(|object| object.insert("zone", zone.into()));
}

fn zones(world: &World) -> Vec<&str> {
    world.cloud.values().filter_map(|object| object.get("zone").as_str()).collect()
}

fn awaited_plan(world: &World) -> String {
    match world.end() {
        Some(End::Held(Hold::Approval { plan, of: Awaited::ReplaceAgain(_) })) => plan.clone(),
        _ => panic!("it does not wait: {}", world.resource().status()),
    }
}

#[test]
fn a_difference_that_never_settles_destroys_once_through_a_crash_at_any_point() {
    for trace in [Trace::Name, Trace::Token] {
        for at in 0..50 {
            let (mut world, mut effects) = (outdated(Case::new(trace, "DeleteFirst")), 0);
            for _ in 0..30 {
                world.pass(0, &mut |_| {
                    (effects += 1, (effects == at + 1).then_some(Mishap::Crash)).1
                });
                move_all_to(&mut world, "a");
                world.now += SignedDuration::from_hours(7);
            }
            awaited_plan(&world);
            assert_eq!((world.applies, world.cloud.len()), (3, 1), "{trace:?}, effect {at}");
        }
    }
}

#[test]
fn reads_that_match_in_between_and_edits_of_other_fields_bring_no_second_replacement() {
    for (trace, order) in STANDING {
        let mut world = outdated(Case::new(trace, order));
        world.clean_passes(3);
        for _ in 0..10 {
            for zone in ["b", "a"] {
                move_all_to(&mut world, zone);
                world.clean_passes(1);
                world.now += SignedDuration::from_hours(10);
            }
        }
        world.edit(json!({"size": "2"}));
        world.clean_passes(2);
        assert_eq!(world.applies, 3, "{order}");

        // An approval is good for one more, and a new value needs none.
        world.annotate(annotation::APPROVED_PLAN, awaited_plan(&world));
        world.clean_passes(3);
        move_all_to(&mut world, "a");
        world.clean_passes(3);
        assert_eq!(world.applies, 5, "{order}");
        world.edit(json!({"zone": "c"}));
        world.clean_passes(3);
        assert_eq!(zones(&world), ["c"]);
    }
}

#[test]
fn drift_long_after_a_replacement_is_mended_under_a_standing_policy() {
    for (trace, order) in STANDING {
        let mut world = outdated(Case::new(trace, order));
        world.clean_passes(3);
        world.now += SignedDuration::from_hours(25);
        move_all_to(&mut world, "a");
        world.clean_passes(3);
        assert_eq!((zones(&world), world.applies), (vec!["b"], 5), "{order}");
    }
}

#[test]
fn without_delete_the_old_object_is_let_go_and_named_through_a_crash_at_any_point() {
    for at in 0.. {
        let case = Case { policies: "OCU", ..Case::new(Trace::Token, "CreateFirst") };
        let (mut world, mut effects) = (outdated(case), 0);
        for _ in 0..2 {
            world.pass(0, &mut |_| (effects += 1, (effects == at + 1).then_some(Mishap::Crash)).1);
        }
        world.clean_passes(15);
        assert_eq!(zones(&world), ["a", "b"], "effect {at}");
        assert!(matches!(world.end(), Some(End::Settled(_))), "effect {at}");
        let mut let_go = world.events.iter().filter(|one| one.reason == "OrphanedExternalResource");
        assert!(let_go.any(|event| event.message.contains("id-1")), "effect {at}");

        // It is no longer this resource's, whatever the policies come to allow.
        world.patch(&json!({"spec": {"managementPolicies": ["*"]}}));
        world.delete();
        world.clean_passes(2);
        assert_eq!(zones(&world), ["a"]);
        if effects <= at {
            break;
        }
    }
}
