//! Terraform's MessagePack encoding, which plugin calls use.

mod decode;
mod encode;

pub use decode::decode;
pub use encode::encode;

/// Extension types. Any extension is an unknown value; only the refined one has a payload to read.
const PLAIN_UNKNOWN: i8 = 0;
const REFINED_UNKNOWN: i8 = 12;

/// Keys in a refined unknown's payload.
const NULLNESS: u64 = 1;
const PREFIX: u64 = 2;
const LOWER_BOUND: u64 = 3;
const UPPER_BOUND: u64 = 4;
const MIN_LENGTH: u64 = 5;
const MAX_LENGTH: u64 = 6;
