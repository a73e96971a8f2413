//! Serving one resource: a quick poll, or a full pass of the lifecycle in the real world.

mod driver;
mod link;
mod managed;
mod namesakes;
mod poll;
mod schedule;
mod secrets;
mod services;
mod targets;
mod worker;

pub use self::{schedule::Schedule, services::Services, worker::dispatch};
