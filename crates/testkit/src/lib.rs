//! Real parts on loopback, for the tests and the demo: etcd, kube-apiserver, moto behind a proxy
//! that records calls and injects faults, and the controller itself. A test plugin with a [`Cloud`]
//! of its own misbehaves on cue, as no real one will.

mod azure;
mod cloud;
mod cluster;
mod control_plane;
mod controller;
mod kubectl;
mod moto;
mod oci_registry;
mod pod;
mod postgres;
mod process;
mod provider_registry;
mod proxy;
mod pulled;
mod sdk;
pub mod test_plugin;
mod tofu;
mod tools;
mod web;

use std::time::Duration;

use anyhow::{Result, bail};
pub use azure::Azure;
pub use cloud::{Cloud, Cue, Hold, Op, Visit};
pub use cluster::{Cluster, Object, condition};
pub use control_plane::ControlPlane;
pub use controller::{Controller, Metrics};
pub use moto::{Account, Moto};
pub use oci_registry::{Access, OciRegistry};
pub use pod::{Pod, Workload};
pub use postgres::Postgres;
pub use process::{Process, children_of};
pub use provider_registry::{ProviderRegistry, Release, Signer};
pub use proxy::{Call, Fault, Proxy};
pub use pulled::Pulled;
pub use tofu::Tofu;
pub use tools::Tools;
pub use web::Reply;

/// Generous, because many stacks share few cores. Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(240);

/// Tries until `check` succeeds. Fails with its last error.
pub async fn eventually<T>(what: &str, mut check: impl AsyncFnMut() -> Result<T>) -> Result<T> {
    let patience =
        std::env::var("JETBRIDGE_TEST_PATIENCE").ok().and_then(|seconds| seconds.parse().ok());
    let deadline = tokio::time::Instant::now() + patience.map_or(PATIENCE, Duration::from_secs);
    loop {
        match check().await {
            Ok(value) => return Ok(value),
            Err(error) if tokio::time::Instant::now() > deadline => {
                bail!("gave up waiting for {what}: {error:#}")
            }
            Err(_) => tokio::time::sleep(Duration::from_millis(200)).await,
        }
    }
}
