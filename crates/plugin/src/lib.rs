//! Runs unmodified Terraform provider binaries and speaks protocols 5 and 6 to them behind one API.
//!
//! ```text
//! Pool ──permit──▶ Plugin (calls) ──▶ Link (gRPC, timeouts) ──▶ Process (handshake, logs, exit) ──▶ unix socket
//! ```
//!
//! This crate is internal to jetbridge: the stable surface is what the `jetbridge` crate re-exports.

mod client;
mod confinement;
mod error;
mod handshake;
mod link;
mod pool;
mod process;
mod schema;
mod spawn;
mod wire;

use std::path::Path;

pub use client::{Plugin, ResourceType};
pub use confinement::{Confinement, find_program};
pub use error::Error;
use jetbridge_value::PluginSchema;
pub use pool::{Answer, Permit, Pool, PoolLimits, ProcessKey, Purpose, Running, STALLED};
pub use process::{Environment, Launch};
pub use spawn::spawn;

impl Plugin {
    /// How the process has died, hung or broken during a call, if it has.
    pub fn crash(&self) -> Option<Error> {
        self.link.crash()
    }
}

/// Asks a process of its own for the schema, which doubles a plugin's memory for good.
pub async fn fetch_schema(path: &Path) -> Result<PluginSchema, Error> {
    let plugin =
        Plugin::start(&Launch { path: path.to_owned(), environment: Default::default() }).await?;
    let schema = plugin.schema().await;
    plugin.link.shut_down().await;
    schema
}
