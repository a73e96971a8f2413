//! The watches, which tell the index what has changed.

mod follow;
mod list_reader;
mod resources;
mod secrets;

pub use self::{
    resources::Watches,
    secrets::{follow_state, follow_users},
};
