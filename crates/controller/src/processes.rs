//! Which plugin processes each ProviderConfig has used, and which resources have been turned away.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use jetbridge_lifecycle::ConfigRef;
use jetbridge_plugin::ProcessKey;
use jetbridge_session::Connector;
use parking_lot::Mutex;

use crate::{catalog::Key, suspects::Suspects};

pub struct Processes {
    pub connector: Arc<Connector>,
    pub suspects: Suspects,
    /// The latest process of each ProviderConfig, by region.
    used: Mutex<HashMap<ConfigRef, HashMap<Option<String>, ProcessKey>>>,
    refused: Mutex<HashSet<Key>>,
}

impl Processes {
    pub fn new(connector: Arc<Connector>) -> Self {
        let suspects = Suspects::new(connector.pool.limits.processes);
        Self { connector, suspects, used: Mutex::default(), refused: Mutex::default() }
    }

    pub fn note_use(&self, config: ConfigRef, region: Option<String>, process: ProcessKey) {
        self.used.lock().entry(config).or_default().insert(region, process);
    }

    pub fn note_refusal(&self, key: Key) {
        self.refused.lock().insert(key);
    }

    /// Returns those that should try again now, and not only after their back-off.
    pub fn take_refused_if_room(&self) -> HashSet<Key> {
        let mut refused = self.refused.lock();
        let has_room = !refused.is_empty() && !self.connector.pool.is_stuck();
        let mut due = if has_room { std::mem::take(&mut *refused) } else { HashSet::new() };
        due.extend(self.suspects.next_in_line());
        due
    }

    /// Ends the idle processes of a ProviderConfig that is no longer served here.
    pub fn retire(&self, config: &ConfigRef) {
        let processes = self.used.lock().remove(config).unwrap_or_default();
        processes.into_values().for_each(|process| self.connector.pool.retire(process));
    }
}
