//! The watches, which tell the index what has changed.

mod follow;
mod list_reader;
mod outside;
mod resources;
mod secrets;

pub use self::{
    outside::follow_outside,
    resources::Watches,
    secrets::{follow_state, follow_users},
};
