//! What the controller reads and writes for ProviderConfigs.

mod accounting;
mod credentials;
mod usages;
mod users;

pub use self::{
    accounting::account_for_usages,
    usages::{find, track_usage},
};
