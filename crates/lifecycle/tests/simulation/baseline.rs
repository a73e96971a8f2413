//! A poll may stop after its read only where a full pass would have done nothing.

use jetbridge_lifecycle::{Baseline, End};
use jetbridge_value::{Instance, Value};
use serde_json::json;

use crate::{case::Case, kinds::tagged_kind, world::World};

fn baseline(world: &World) -> Option<Baseline> {
    match world.end()? {
        End::Settled(baseline) => baseline.clone(),
        _ => None,
    }
}

fn cloud_object(world: &World) -> Instance {
    world.cloud.values().next().cloned().unwrap_or_default().into()
}

#[test]
fn after_a_pass_that_leaves_a_baseline_another_changes_nothing() {
    let mut baselines = 0;
    for (seed, case) in Case::all().cycle().take(300).enumerate() {
        let mut random = fastrand::Rng::with_seed(seed as u64);
        let mut storm = |world: &mut World| {
            for _ in 0..6 {
                world.pass(0, &mut |_| case.mishaps().get(random.usize(..40)).copied());
                if baseline(world).is_some() {
                    let before = (world.versions.len(), world.applies, world.record.clone());
                    world.pass(0, &mut |_| None);
                    let after = (world.versions.len(), world.applies, world.record.clone());
                    assert!(before == after, "{case:?}, seed {seed}");
                    baselines += 1;
                }
            }
        };
        case.live(&mut storm).unwrap();
    }
    assert!(baselines > 1000, "{baselines}");
}

#[test]
fn only_the_very_same_object_confirms_a_baseline() {
    let mut world = World::new(tagged_kind(), &json!({}));
    world.pass(0, &mut |_| None);
    assert!(matches!(world.end(), Some(End::Changed)));
    assert!(baseline(&world).is_none(), "the create is yet to be checked");
    world.pass(0, &mut |_| None);
    let (at_rest, same) = (baseline(&world).unwrap(), cloud_object(&world));
    assert!(at_rest.is_confirmed_by(&world.kind, &same));

    let mut drifted = same.clone();
    drifted.state.insert("size", "2".into());
    for other in [drifted, Instance { private: vec![1], ..same }, Value::Null.into()] {
        assert!(!at_rest.is_confirmed_by(&world.kind, &other));
    }
}
