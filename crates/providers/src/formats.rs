//! The compiled-in parts that definitions call for by name.

use std::sync::Arc;

use jetbridge_model::{ConfigFormat, DiffHook, Hooks};

use crate::{aws, azure, generic};

/// No name gives the format that follows the plugin's own schema.
pub fn config_format(name: Option<&str>) -> Option<Arc<dyn ConfigFormat>> {
    match name {
        None => Some(Arc::new(generic::Generic)),
        Some("aws") => Some(Arc::new(aws::Config)),
        Some("azure") => Some(Arc::new(azure::Config)),
        Some(_) => None,
    }
}

pub fn hooks() -> Hooks {
    [("aws-secret-replicas".to_owned(), Arc::new(aws::SecretReplicas) as Arc<dyn DiffHook>)].into()
}
