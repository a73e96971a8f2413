//! Which plugin processes each ProviderConfig has used, so that they can go when it does.

use std::{collections::HashMap, sync::Arc};

use jetbridge_lifecycle::ConfigRef;
use jetbridge_plugin::ProcessKey;
use jetbridge_session::Connector;
use parking_lot::Mutex;

pub struct Processes {
    pub connector: Arc<Connector>,
    /// The latest process of each ProviderConfig, by region.
    used: Mutex<HashMap<ConfigRef, HashMap<Option<String>, ProcessKey>>>,
}

impl Processes {
    pub fn new(connector: Arc<Connector>) -> Self {
        Self { connector, used: Mutex::default() }
    }

    pub fn note_use(&self, config: ConfigRef, region: Option<String>, process: ProcessKey) {
        self.used.lock().entry(config).or_default().insert(region, process);
    }

    /// Ends the idle processes of a ProviderConfig that is no longer served here.
    pub fn retire(&self, config: &ConfigRef) {
        let processes = self.used.lock().remove(config).unwrap_or_default();
        processes.into_values().for_each(|process| self.connector.pool.retire(process));
    }
}
