//! Watches managed resources and carries out their lifecycle.
//!
//! ```text
//! watch ─▶ index ─▶ queue ─▶ pass ─▶ poll: one read, against a baseline
//!   ▲                         └────▶ driver: the world of the lifecycle ─▶ plugin session
//!   └──── API server ◀─────────────────┘
//! ```
//!
//! This crate is internal to jetbridge: the stable surface is what the `jetbridge` crate re-exports.

mod catalog;
mod configs;
mod events;
mod index;
mod pass;
mod processes;
mod queue;
mod replicas;
mod run;
mod suspects;
mod tasks;
mod telemetry;
mod watch;
mod workload;

pub use queue::Limits;
pub use run::{Config, run};
