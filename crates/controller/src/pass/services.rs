//! All that a pass may touch.

use std::sync::Arc;

use jetbridge_cluster::store::StateStore;
use jetbridge_lifecycle::Options;
use jetbridge_model::Hooks;
use tokio_util::sync::CancellationToken;

use super::schedule::Schedule;
use crate::{
    catalog::Kinds,
    index::{Index, WorkQueue},
    processes::Processes,
    replicas::Tenure,
    telemetry::Metrics,
};

pub struct Services {
    pub kinds: Kinds,
    pub index: Arc<Index>,
    pub queue: Arc<WorkQueue>,
    pub tenure: Arc<Tenure>,
    pub processes: Arc<Processes>,
    pub metrics: Arc<Metrics>,
    pub store: StateStore,
    pub hooks: Hooks,
    pub options: Options,
    pub schedule: Schedule,
    /// Once it is cancelled, no pass and no apply starts.
    pub stopping: CancellationToken,
}
