//! Decides which replica serves which ProviderConfig: a lone leader all of them, or each replica its share.
//!
//! Replicas agree through Leases alone. Every write is a compare-and-swap, and no two clocks are compared.

mod assignment;
mod handover;
mod heartbeat;
mod leases;
mod membership;
mod shards;
mod silence;
mod tenure;

pub use self::{
    handover::Activity,
    membership::Membership,
    shards::{Usage, Workload},
    tenure::Tenure,
};
