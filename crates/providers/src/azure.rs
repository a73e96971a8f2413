//! upjet's Azure ProviderConfig as settings for the plugin.

use jetbridge_model::{
    ACCOUNT, ConfigFormat, ConfigRequest, FieldError, Object, SecretRef, Secrets, Settings,
    decode_text,
    manifest::{self, Reader},
};
use jetbridge_value::Value;
use serde_json::{Value as Json, json};

use crate::spec::{Source, boolean, object, reconciliation_policy, source_schema, string};

const DEFAULT_TOKEN_FILE: &str = "/var/run/secrets/azure/tokens/azure-identity-token";

/// Spec fields with the plugin's argument for each. They override the credentials.
const OVERRIDES: [(&str, &str); 5] = [
    ("clientID", "client_id"),
    ("tenantID", "tenant_id"),
    ("subscriptionID", "subscription_id"),
    ("environment", "environment"),
    ("metadataHost", "metadata_host"),
];

/// The plugin's arguments with their keys in `az ad sp create-for-rbac` output, with and without `--sdk-auth`.
const CREDENTIALS: [(&str, &[&str]); 6] = [
    ("client_id", &["clientId", "appId"]),
    ("client_secret", &["clientSecret", "password"]),
    ("tenant_id", &["tenantId", "tenant"]),
    ("subscription_id", &["subscriptionId"]),
    ("client_certificate", &["clientCertificate"]),
    ("client_certificate_password", &["clientCertificatePassword"]),
];

pub struct Config;

impl ConfigFormat for Config {
    fn spec_schema(&self) -> Option<Json> {
        let identities = [
            "UserAssignedManagedIdentity",
            "SystemAssignedManagedIdentity",
            "OIDCTokenFile",
            "Upbound",
        ];
        let mut properties = json!({
            "credentials": source_schema(&[&["None", "Secret", "Filesystem"], &identities[..]].concat()),
            "msiEndpoint": string(),
            "oidcTokenFilePath": string(),
            "storageUseAzureAD": boolean(),
            "features": {"type": "object", "x-kubernetes-preserve-unknown-fields": true},
            "reconciliationPolicy": reconciliation_policy(),
        });
        for (field, _) in OVERRIDES {
            properties[field] = string();
        }
        Some(object(&["credentials"], properties))
    }

    fn fact_names(&self) -> &'static [&'static str] {
        &["subscription_id"]
    }

    fn secret_refs(&self, request: &ConfigRequest<'_>) -> Result<Vec<SecretRef>, FieldError> {
        Ok(Source::at(request, "credentials").secret_ref()?.into_iter().collect())
    }

    fn settings(
        &self,
        request: &ConfigRequest<'_>,
        secrets: &Secrets,
    ) -> Result<Settings, FieldError> {
        let spec = request.spec;
        let mut config = Value::object([
            ("features", features(request)?),
            ("use_cli", false.into()),
            ("resource_provider_registrations", "none".into()),
            ("storage_use_azuread", spec["storageUseAzureAD"].as_bool().into()),
        ]);
        let source = Source::at(request, "credentials");
        match source.kind() {
            "Secret" | "Filesystem" => service_principal(&source, secrets, &mut config)?,
            "UserAssignedManagedIdentity" | "SystemAssignedManagedIdentity" => {
                source.require_trust()?;
                config.insert("use_msi", true.into());
                config.insert("msi_endpoint", spec["msiEndpoint"].as_str().into());
            }
            "OIDCTokenFile" => {
                source.require_trust()?;
                config.insert("use_oidc", true.into());
                // The plugin would read the file only once. Read here, a renewed token gets a new process.
                let path = spec["oidcTokenFilePath"].as_str().unwrap_or(DEFAULT_TOKEN_FILE);
                config.insert("oidc_token", read_token(request, path)?.trim().into());
            }
            other => return Err(source.invalid(&format!("the source {other} is not supported; use Secret, OIDCTokenFile or a managed identity"))),
        }
        for (field, argument) in OVERRIDES {
            if let Some(value) = spec[field].as_str().filter(|value| !value.is_empty()) {
                config.insert(argument, value.into());
            }
        }
        let missing = || {
            FieldError::new(
                "spec.subscriptionID",
                "is required, since the credentials name no subscription",
            )
        };
        in_subscription(config).ok_or_else(missing)
    }

    fn own_settings(&self, request: &ConfigRequest<'_>) -> Result<Settings, FieldError> {
        let config = Value::object([
            ("features", features(request)?),
            ("resource_provider_registrations", "none".into()),
            ("subscription_id", (request.variable)("ARM_SUBSCRIPTION_ID").into()),
        ]);
        in_subscription(config).ok_or_else(|| {
            FieldError::new(
                "ARM_SUBSCRIPTION_ID",
                "is not set; set it to the subscription to look at",
            )
        })
    }
}

fn read_token(request: &ConfigRequest<'_>, path: &str) -> Result<String, FieldError> {
    let invalid = |problem| FieldError::new("spec.oidcTokenFilePath", problem);
    let bytes =
        (request.file)(path).map_err(|cause| invalid(format!("cannot read {path}: {cause}")))?;
    decode_text(&bytes).map_err(|problem| invalid(format!("{path} {problem}")))
}

/// `None` if `config` names no subscription.
fn in_subscription(config: Value) -> Option<Settings> {
    let subscription = config.get("subscription_id").to_text()?;
    let hidden =
        ["oidc_token", "client_secret", "client_certificate", "client_certificate_password"];
    Some(Settings {
        secrets: hidden.iter().filter_map(|name| config.get(name).to_text()).collect(),
        facts: [ACCOUNT, "subscription_id"]
            .map(|fact| (fact.to_owned(), subscription.clone()))
            .into(),
        // That validation downloads the list of locations at every start.
        environment: [("ARM_PROVIDER_ENHANCED_VALIDATION".to_owned(), "false".to_owned())].into(),
        config,
        probes: Vec::new(),
    })
}

/// Of several service principals, the first counts: one configuration is one process.
fn service_principal(
    source: &Source<'_>,
    secrets: &Secrets,
    config: &mut Value,
) -> Result<(), FieldError> {
    let json: Json = serde_json::from_str(&source.text(secrets)?).map_err(|_| {
        source.invalid(
            "the credentials are not valid JSON; save the output of `az ad sp create-for-rbac`",
        )
    })?;
    let given = json.get(0).unwrap_or(&json).as_object();
    for (argument, keys) in CREDENTIALS {
        let found = given
            .into_iter()
            .flatten()
            .find(|(name, _)| keys.iter().any(|key| key.eq_ignore_ascii_case(name)));
        config.insert(
            argument,
            found.and_then(|(_, value)| value.as_str()).filter(|value| !value.is_empty()).into(),
        );
    }
    if config.get("client_secret").is_null() && config.get("client_certificate").is_null() {
        return Err(source
            .invalid("the credentials have neither clientSecret nor clientCertificate; add one"));
    }
    Ok(())
}

fn features(request: &ConfigRequest<'_>) -> Result<Value, FieldError> {
    let block = request
        .provider
        .config
        .fields
        .get("features")
        .and_then(|field| field.nested())
        .map(|nested| &nested.block);
    let block = block.ok_or_else(|| {
        FieldError::new("spec.features", "this plugin is not azurerm; check --plugin")
    })?;
    // Each group of features is one object, whether or not the schema says so.
    let mut rules = jetbridge_model::FieldRules::default();
    rules.as_object.extend(block.fields.keys().cloned());
    let features = Reader(manifest::Source::Plain).object(
        &Object::new(block, &rules),
        &request.spec["features"],
        "spec.features",
    )?;
    Ok(Value::List(vec![features]))
}
