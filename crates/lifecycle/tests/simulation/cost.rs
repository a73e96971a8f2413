//! A pass does each piece of work once.

use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use jetbridge_model::{DiffHook, HookInput};
use jetbridge_value::Value;
use rustix::time::{ClockId, clock_gettime};
use serde_json::{Value as Json, json};

use crate::{
    kinds::{kind, with_secret_and_references},
    world::World,
};

fn cpu_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap()
}

fn cpu_to_create(references: usize) -> Duration {
    let names: Vec<String> = (0..references).map(|at| at.to_string()).collect();
    let pointers: Json = names.iter().map(|name| json!({"name": name})).collect();
    let spec = json!({"spec": {"forProvider": {"networkRefs": pointers}}});
    let mut world = World::new(with_secret_and_references(&kind(false)), &spec);
    names.iter().for_each(|name| world.add_target(name));
    let began = cpu_time();
    world.clean_passes(2);
    let took = cpu_time() - began;
    assert_eq!(world.cloud["id-1"].get("networks").elements().len(), references);
    took
}

#[test]
fn ten_times_the_references_cost_at_most_fifteen_times_the_cpu() {
    // The sizes take turns and the least of each counts, so that a busy spell slows both or neither.
    let rounds = [(); 9].map(|()| [200, 2000].map(cpu_to_create));
    let [few, many] = [0, 1].map(|size| rounds.iter().map(|round| round[size]).min().unwrap());
    assert!(many <= few * 15, "{few:?} and {many:?}");
}

#[derive(Default)]
struct Counter(AtomicUsize);

impl DiffHook for Counter {
    fn adjust(&self, _: &HookInput<'_>, _: &mut Value) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }
}

#[test]
fn a_hook_runs_once_for_an_update() {
    let (mut world, hook) = (World::new(kind(false), &json!({})), Arc::new(Counter::default()));
    world.clean_passes(1);
    world.hooks = vec![hook.clone()];
    world.edit(json!({"size": "2"}));
    world.clean_passes(1);
    assert_eq!((world.applies, hook.0.load(Ordering::Relaxed)), (2, 1));
}
