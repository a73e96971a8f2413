//! From a ProviderConfig to a configured plugin, for `run`, `plan` and `import` alike.
//!
//! ```text
//! Origin ──secret_refs, resolve──▶ Resolved ──a permit from the pool, open──▶ Session
//! ```
//!
//! This crate is internal to jetbridge: the stable surface is what the `jetbridge` crate re-exports.

mod connector;
mod entitlement;
mod session;
mod timeouts;

pub use connector::{Ambient, Connector, Origin, Resolved};
pub use session::{Pressure, Session};
