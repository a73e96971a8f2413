//! The compiled-in parts that definitions call for by name.

use std::sync::Arc;

use jetbridge_model::{
    ConfigFormat, ConfigRequest, DiffHook, FieldError, Hooks, SecretRef, Secrets, Settings,
};
use serde_json::Value as Json;

use crate::{aws, azure, generic};

const FORMATS: [(&str, &dyn ConfigFormat); 2] = [("aws", &aws::Config), ("azure", &azure::Config)];

/// No name gives the format that follows the plugin's own schema. The settings of any format
/// include the facts that the provider's definition declares.
pub fn config_format(name: Option<&str>) -> Option<Arc<dyn ConfigFormat>> {
    let format = match name {
        None => &generic::Generic,
        Some(name) => FORMATS.into_iter().find(|(known, _)| *known == name)?.1,
    };
    Some(Arc::new(WithDeclaredFacts(format)))
}

pub fn config_format_names() -> impl Iterator<Item = &'static str> {
    FORMATS.into_iter().map(|(name, _)| name)
}

/// The facts that some format supplies.
pub(crate) fn supplied_facts() -> impl Iterator<Item = &'static str> {
    FORMATS.into_iter().flat_map(|(_, format)| format.fact_names()).copied()
}

pub fn hooks() -> Hooks {
    [("aws-secret-replicas".to_owned(), Arc::new(aws::SecretReplicas) as Arc<dyn DiffHook>)].into()
}

struct WithDeclaredFacts(&'static dyn ConfigFormat);

impl ConfigFormat for WithDeclaredFacts {
    fn spec_schema(&self) -> Option<Json> {
        self.0.spec_schema()
    }

    fn fact_names(&self) -> &'static [&'static str] {
        self.0.fact_names()
    }

    fn data_sources(&self) -> &'static [&'static str] {
        self.0.data_sources()
    }

    fn secret_refs(&self, request: &ConfigRequest<'_>) -> Result<Vec<SecretRef>, FieldError> {
        self.0.secret_refs(request)
    }

    fn settings(
        &self,
        request: &ConfigRequest<'_>,
        secrets: &Secrets,
    ) -> Result<Settings, FieldError> {
        let settings = self.0.settings(request, secrets)?.with_declared_facts(request.provider);
        Ok(settings.with_site(&request.provider.config, request.region))
    }

    fn own_settings(&self, request: &ConfigRequest<'_>) -> Result<Settings, FieldError> {
        Ok(self.0.own_settings(request)?.with_declared_facts(request.provider))
    }
}
