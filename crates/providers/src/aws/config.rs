//! upjet's AWS ProviderConfig as settings for the plugin.

use jetbridge_model::{
    ACCOUNT, ConfigFormat, ConfigRequest, DEFAULT_REGION, FieldError, REGION, SecretRef, Secrets,
    Settings,
};
use jetbridge_value::Value;
use serde_json::Value as Json;

use super::{credentials, schema};

const CALLER: &str = "aws_caller_identity";

/// Each partition with the prefix of its regions and the region that serves its global services.
const PARTITIONS: [(&str, &str, &str); 7] = [
    ("aws-cn", "cn-", "cn-northwest-1"),
    ("aws-us-gov", "us-gov-", "us-gov-west-1"),
    ("aws-iso", "us-iso-", "us-iso-east-1"),
    ("aws-iso-b", "us-isob-", "us-isob-east-1"),
    ("aws-iso-e", "eu-isoe-", "eu-isoe-west-1"),
    ("aws-iso-f", "us-isof-", "us-isof-south-1"),
    ("aws-eusc", "eusc-", "eusc-de-east-1"),
];

pub struct Config;

impl ConfigFormat for Config {
    fn spec_schema(&self) -> Option<Json> {
        Some(schema::spec())
    }

    fn fact_names(&self) -> &'static [&'static str] {
        &["account_id", "partition", REGION]
    }

    fn data_sources(&self) -> &'static [&'static str] {
        &[CALLER]
    }

    fn secret_refs(&self, request: &ConfigRequest<'_>) -> Result<Vec<SecretRef>, FieldError> {
        credentials::secret_refs(request)
    }

    fn settings(
        &self,
        request: &ConfigRequest<'_>,
        secrets: &Secrets,
    ) -> Result<Settings, FieldError> {
        let mut settings = Settings::default();
        credentials::apply(request, secrets, &mut settings)?;
        for name in schema::SWITCHES {
            // The plugin declares one of these as a string.
            let flag = request.spec[name].as_bool();
            let value = if name == "skip_metadata_api_check" {
                flag.map(|flag| flag.to_string()).into()
            } else {
                flag.into()
            };
            settings.config.insert(name, value);
        }
        // Throttled, six tries take up to a minute, and each further one doubles that. The error must
        // reach us before the call times out, for the queue to slow the account down and try again.
        settings.config.insert("max_retries", 6.into());

        // Resources name their own region, so one process serves a whole partition.
        let endpoint = &request.spec["endpoint"];
        let of_resource = |(id, prefix, _): &(&str, &str, &str)| match request.region {
            Some(region) => region.starts_with(prefix),
            None => endpoint["partitionId"] == *id,
        };
        let (partition, _, home) =
            PARTITIONS.into_iter().find(of_resource).unwrap_or(("aws", "", "us-east-1"));
        let region = if endpoint["url"]["type"] == "Dynamic" {
            request.region.unwrap_or(home)
        } else {
            home
        };
        settings.config.insert("region", region.into());
        settings
            .facts
            .extend([("partition".into(), partition.into()), (REGION.into(), region.into())]);
        override_endpoints(request, region, &mut settings)?;

        if request.spec["skip_credentials_validation"] == true {
            settings.facts.insert("account_id".into(), "000000000000".into());
        } else {
            settings.probe(ACCOUNT, CALLER, "account_id");
            settings.probe("account_id", CALLER, "account_id");
        }
        Ok(settings)
    }

    fn own_settings(&self, request: &ConfigRequest<'_>) -> Result<Settings, FieldError> {
        // Global kinds name no region, and the user's own tells the partition.
        let own = ["AWS_REGION", "AWS_DEFAULT_REGION"].into_iter().find_map(request.variable);
        let spec = serde_json::json!({"credentials": {"source": "None"}});
        let request =
            ConfigRequest { spec: &spec, region: request.region.or(own.as_deref()), ..*request };
        let mut settings = self.settings(&request, &Secrets::default())?;
        settings.facts.extend(own.clone().map(|region| (DEFAULT_REGION.to_owned(), region)));
        Ok(settings)
    }
}

/// Without `services` the override holds for every service, so that nothing meant for a stand-in reaches AWS.
fn override_endpoints(
    request: &ConfigRequest<'_>,
    region: &str,
    settings: &mut Settings,
) -> Result<(), FieldError> {
    let endpoint = &request.spec["endpoint"];
    let text = |pointer: &str| {
        let missing = || {
            FieldError::new(
                format!("spec.endpoint.url{}", pointer.replace('/', ".")),
                "is required for this type",
            )
        };
        endpoint["url"]
            .pointer(pointer)
            .and_then(Json::as_str)
            .filter(|text| !text.is_empty())
            .ok_or_else(missing)
    };
    let is_static = match endpoint["url"]["type"].as_str() {
        Some("Static") => true,
        Some("Dynamic") => false,
        _ => return Ok(()),
    };
    let listed: Vec<&str> =
        endpoint["services"].as_array().into_iter().flatten().filter_map(Json::as_str).collect();
    if is_static && listed.is_empty() {
        settings.environment.insert("AWS_ENDPOINT_URL".into(), text("/static")?.into());
        return Ok(());
    }
    let known = request.provider.config.fields.get("endpoints").and_then(|field| field.nested());
    let known: Vec<&str> = known
        .into_iter()
        .flat_map(|nested| nested.block.fields.keys())
        .map(String::as_str)
        .collect();
    let mut urls = Value::Null;
    for service in if listed.is_empty() { &known } else { &listed } {
        let name = service.to_lowercase().replace([' ', '-'], "");
        if !known.contains(&name.as_str()) {
            let problem = format!(
                "the plugin knows no service `{service}`; use the names of its `endpoints` block"
            );
            return Err(FieldError::new("spec.endpoint.services", problem));
        }
        let url = match (is_static, name.as_str()) {
            (true, _) => text("/static")?.to_owned(),
            (false, "iam") => {
                format!("{}://iam.{}", text("/dynamic/protocol")?, text("/dynamic/host")?)
            }
            (false, _) => format!(
                "{}://{name}.{region}.{}",
                text("/dynamic/protocol")?,
                text("/dynamic/host")?
            ),
        };
        urls.insert(&name, url.into());
    }
    settings.config.insert("endpoints", Value::set([urls]));
    Ok(())
}
