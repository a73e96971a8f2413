//! Metrics and probes.

mod metrics;
mod serve;

pub use self::{
    metrics::{Gauges, Metrics},
    serve::serve,
};
