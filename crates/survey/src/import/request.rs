//! What the user asks of an import.

use std::path::PathBuf;

use super::{ids::Wanted, state_file::StateFile};

pub struct Request {
    /// With neither these nor state files, every kind that can be listed is.
    pub ids: Option<Vec<Wanted>>,
    pub states: Vec<StateFile>,
    pub regions: Vec<String>,
    /// Each key, with the value that it must have, if any.
    pub tags: Vec<(String, Option<String>)>,
    /// `None` for the cluster scope.
    pub namespace: Option<String>,
    /// The name of the ProviderConfig that the manifests name.
    pub config_name: Option<String>,
    pub name_prefix: String,
    pub full: bool,
    /// `None` leaves the manifests in the summary.
    pub out: Option<PathBuf>,
    /// Whether the user chose the kinds.
    pub is_narrowed: bool,
}
