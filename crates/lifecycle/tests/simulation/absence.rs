//! A cloud that denies an object for a while.

use jetbridge_lifecycle::{Awaited, End, Hold, annotation};
use jiff::SignedDuration;
use serde_json::json;

use crate::{
    case::{Case, Trace},
    kinds::kind,
    replica::Mishap,
    world::{Sabotage, World},
};

/// At each stage of the life, the cloud denies two reads, from the one after `honest` passes on.
fn with_lies(case: Case, honest: usize) -> Result<(), String> {
    case.live(&mut |world| {
        world.now += SignedDuration::from_mins(1);
        world.clean_passes(honest);
        world.now += SignedDuration::from_mins(1);
        // An object that was never ours, or is yet to be, has no absence to confirm.
        world.lies = if world.record.is_some() { 2 } else { 0 };
        world.clean_passes(2);
        world.lies = 0;
    })
}

#[test]
fn two_denials_in_a_row_double_and_forget_nothing() {
    for case in Case::all() {
        for honest in 0..3 {
            with_lies(case, honest).unwrap_or_else(|fault| panic!("{case:?}, {honest}: {fault}"));
        }
    }
}

#[test]
fn believing_one_denial_doubles_the_object() {
    let case = Case {
        sabotage: Some(Sabotage::BelieveOneRead),
        ..Case::new(Trace::Nothing, "OnApproval")
    };
    assert!(with_lies(case, 2).unwrap_err().contains("doubled"));
}

fn aged(patch: &serde_json::Value) -> World {
    let mut world = World::new(kind(false), patch);
    world.clean_passes(2);
    world.now += SignedDuration::from_mins(1);
    world
}

#[test]
fn reads_that_follow_each_other_at_once_count_as_one() {
    let mut world = aged(&json!({}));
    world.lies = 10;
    for _ in 0..10 {
        world.clean_passes(1);
        world.now -= SignedDuration::from_secs(7);
    }
    world.clean_passes(1);
    assert!(matches!(world.end(), Some(End::Settled(_))) && world.applies == 1);
}

#[test]
fn a_vanished_object_is_named_in_a_warning_and_its_record_is_kept() {
    for is_deleted in [false, true] {
        let mut world = aged(&json!({}));
        world.cloud.clear();
        if is_deleted {
            world.delete();
        }
        world.clean_passes(2);
        assert!(world.cloud.is_empty() && world.resource().is_held());
        world.clean_passes(2);
        assert_eq!(
            (world.cloud.is_empty(), world.resource().json().is_null()),
            (is_deleted, is_deleted)
        );
        let warnings = Vec::from_iter(
            world.events.iter().filter(|event| event.reason == "ExternalResourceVanished"),
        );
        assert!(matches!(warnings[..], [only] if only.warning && only.message.contains("id-1")));
        assert_eq!(world.aside.len(), 1);
    }
}

#[test]
fn a_delete_without_state_does_not_let_go_on_two_denials() {
    let mut world = aged(&json!({}));
    (world.record, world.lies) = (None, 2);
    world.delete();
    world.clean_passes(3);
    assert!(world.cloud.is_empty() && world.resource().json().is_null());
}

#[test]
fn a_create_and_a_delete_wait_for_no_further_read() {
    let mut world = World::new(kind(true), &json!({}));
    world.clean_passes(1);
    assert_eq!(world.cloud.len(), 1);
    world.delete();
    world.clean_passes(1);
    assert!(world.resource().json().is_null() && world.aside.is_empty());
}

#[test]
fn an_object_that_must_not_return_by_itself_waits_for_approval() {
    let mut world = aged(&json!({"metadata": {"annotations": {annotation::RECREATE: "Never"}}}));
    world.cloud.clear();
    world.clean_passes(6);
    let Some(End::Held(Hold::Approval { plan, of: Awaited::Recreate })) = world.end().cloned()
    else {
        panic!()
    };
    assert!(world.cloud.is_empty());
    world.annotate(annotation::APPROVED_PLAN, plan);
    world.pass(0, &mut |_| Some(Mishap::Rejected));
    world.clean_passes(2);
    assert_eq!(world.cloud.len(), 1);

    world.now += SignedDuration::from_mins(1);
    world.cloud.clear();
    world.clean_passes(6);
    assert!(world.cloud.is_empty(), "an approval counts once");
}

#[test]
fn a_resource_that_changes_during_its_delete_goes_with_no_wait_and_no_warning() {
    let mut world = World::new(kind(false), &json!({}));
    world.clean_passes(2);
    world.delete();
    let cell = std::cell::RefCell::new(&mut world);
    let (crashed, mut strike) = (std::cell::Cell::new(false), |_| None);
    let mut pass = crate::passes::Running::start(&cell, 0, 0, &mut strike, &crashed);
    while !cell.borrow().cloud.is_empty() {
        assert!(pass.step());
    }
    cell.borrow_mut().annotate("label", "new");
    pass.finish();
    world.clean_passes(1);
    assert!(world.is_gone() && world.events.iter().all(|event| !event.warning));
}
