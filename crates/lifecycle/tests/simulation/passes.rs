//! Running passes by hand. A crash is a future that is dropped.

use std::{
    cell::{Cell, RefCell},
    pin::Pin,
    task::{Context, Waker},
};

use jiff::SignedDuration;

use crate::{
    replica::{Replica, Strike},
    world::World,
};

/// A pass that advances only when it is told to.
pub struct Running<'a> {
    /// `None` once it has ended or crashed.
    future: Option<Pin<Box<dyn Future<Output = ()> + 'a>>>,
    has_crashed: &'a Cell<bool>,
}

impl<'a> Running<'a> {
    /// It starts from the copy of the resource that is `staleness` versions old.
    pub fn start(
        world: &'a RefCell<&mut World>,
        number: usize,
        staleness: usize,
        strike: Strike<'a>,
        has_crashed: &'a Cell<bool>,
    ) -> Self {
        let mut shared = world.borrow_mut();
        shared.now += SignedDuration::from_secs(7);
        shared.finished = None;
        let seen = shared.versions[(shared.versions.len() - 1).saturating_sub(staleness)].clone();
        if seen.is_null() {
            return Self { future: None, has_crashed };
        }
        let replica =
            Replica { world, number, seen: seen.into(), seen_record: 0, strike, has_crashed };
        Self { future: Some(Box::pin(replica.run())), has_crashed }
    }

    /// Carries out one effect. Returns whether the pass goes on.
    pub fn step(&mut self) -> bool {
        let Some(future) = &mut self.future else { return false };
        let is_done = future.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_ready();
        if is_done || self.has_crashed.get() {
            self.future = None;
        }
        self.future.is_some()
    }

    pub fn finish(mut self) {
        while self.step() {}
    }
}

impl World {
    pub fn pass(&mut self, staleness: usize, strike: Strike<'_>) {
        let (world, has_crashed) = (RefCell::new(self), Cell::new(false));
        Running::start(&world, 0, staleness, &mut |effect| strike(effect), &has_crashed).finish();
    }

    pub fn clean_passes(&mut self, count: usize) {
        (0..count).for_each(|_| self.pass(0, &mut |_| None));
    }

    /// The second replica stands still after so many effects, for `meanwhile`, and then goes on.
    /// Returns whether its pass was long enough for that.
    pub fn frozen_pass(&mut self, effects: usize, meanwhile: impl FnOnce(&mut World)) -> bool {
        let (world, has_crashed, mut strike) = (RefCell::new(self), Cell::new(false), |_| None);
        let mut frozen = Running::start(&world, 1, 0, &mut strike, &has_crashed);
        let is_under_way = (0..effects).all(|_| frozen.step());
        if is_under_way {
            meanwhile(&mut world.borrow_mut());
        }
        frozen.finish();
        is_under_way
    }
}
