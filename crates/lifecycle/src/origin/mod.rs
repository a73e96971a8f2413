//! The fields that a spec leaves out: what the object first held in them, and what becomes of that.
//!
//! The spec belongs to its author, so the record keeps these values. Late initialisation only copies
//! some of them to the spec, once.

mod capture;
mod elements;
mod late_init;
mod places;
mod supplement;

pub use self::{
    capture::{Birth, adopt, capture, forget, note_match, note_needed, refresh},
    late_init::{initialize, withdraw},
    places::changed_in_cloud,
    supplement::{Supplement, Supplier, put_back, without_written},
};
