//! The ProviderConfig of any plugin: `spec.configuration` follows the plugin's own schema, and
//! `spec.credentials` may add a JSON object of further arguments in Terraform's names.

use jetbridge_model::{
    ConfigFormat, ConfigRequest, FieldError, SecretRef, Secrets, Settings,
    manifest::{self, Reader},
};
use jetbridge_value::json;
use serde_json::Value as Json;

use crate::spec::Source;

const CONFIGURATION: &str = "spec.configuration";

pub struct Generic;

impl ConfigFormat for Generic {
    fn spec_schema(&self) -> Option<Json> {
        None
    }

    fn secret_refs(&self, request: &ConfigRequest<'_>) -> Result<Vec<SecretRef>, FieldError> {
        let layout = request.provider.config_layout();
        let mut references = manifest::secret_refs(
            &layout,
            &request.spec["configuration"],
            CONFIGURATION,
            request.namespace,
        )?;
        references.extend(Source::at(request, "credentials").secret_ref()?);
        Ok(references)
    }

    fn settings(
        &self,
        request: &ConfigRequest<'_>,
        secrets: &Secrets,
    ) -> Result<Settings, FieldError> {
        let (provider, layout) = (request.provider, request.provider.config_layout());
        let reader = Reader(manifest::Source::Spec { secrets, own_namespace: request.namespace });
        let mut config = reader.object(&layout, &request.spec["configuration"], CONFIGURATION)?;
        let mut hidden = Vec::new();

        let credentials = Source::at(request, "credentials");
        match credentials.kind() {
            "None" => {}
            "InjectedIdentity" => credentials.require_trust()?,
            _ => {
                let given = json::decode(&credentials.text(secrets)?, &provider.config.implied_type()).map_err(|error| {
                    credentials.invalid(&format!("must hold a JSON object of the plugin's arguments, in Terraform's names ({error})"))
                })?;
                for (name, value) in given.entries().filter(|(_, value)| !value.is_null()) {
                    hidden.extend(value.as_str().map(str::to_owned));
                    config.insert(name, value.clone());
                }
            }
        }
        if !request.trusted
            && let Some(path) =
                manifest::first_set(&provider.config, &config, &provider.config_rules.local_access)
        {
            let problem = "would read the controller's files or run a program there, which a namespaced ProviderConfig may not; \
                           use a ClusterProviderConfig, or have the operator pass --trust-namespaces";
            return Err(FieldError::new(layout.spell(CONFIGURATION, &path), problem));
        }
        hidden.extend(
            manifest::secret_values(&provider.config, &config).into_iter().map(|(_, _, text)| text),
        );
        Ok(Settings { config, secrets: hidden, ..Settings::default() })
    }
}
