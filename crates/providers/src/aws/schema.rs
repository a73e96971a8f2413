//! The spec of upjet's AWS ProviderConfig.

use serde_json::{Value as Json, json};

use crate::spec::{
    boolean, list, object, one_of, reconciliation_policy, source_schema, string, strings,
};

/// Passed to the plugin under the same names.
pub const SWITCHES: [&str; 5] = [
    "s3_use_path_style",
    "skip_credentials_validation",
    "skip_metadata_api_check",
    "skip_region_validation",
    "skip_requesting_account_id",
];

pub fn spec() -> Json {
    let token = source_schema(&["Secret", "Filesystem"]);
    let web_identity = object(
        &[],
        json!({"roleARN": string(), "roleSessionName": string(), "tokenConfig": token}),
    );
    let mut credentials =
        source_schema(&["None", "Secret", "IRSA", "WebIdentity", "PodIdentity", "Upbound"]);
    credentials["properties"]["upbound"] = object(&[], json!({"webIdentity": web_identity}));
    credentials["properties"]["webIdentity"] = web_identity;

    let role = json!({
        "roleARN": string(),
        "externalID": string(),
        "tags": list(strings(&["key", "value"])),
        "transitiveTagKeys": list(string()),
    });
    let url = json!({
        "type": one_of(&["Static", "Dynamic", "Auto"]),
        "static": string(),
        "dynamic": object(&["host", "protocol"], json!({"host": string(), "protocol": one_of(&["http", "https"])})),
    });
    let endpoint = json!({
        "url": object(&["type"], url),
        "services": list(string()),
        "hostnameImmutable": boolean(),
        "partitionId": string(),
        "signingMethod": string(),
        "signingName": string(),
        "signingRegion": string(),
        "source": one_of(&["ServiceMetadata", "Custom"]),
    });
    let mut properties = json!({
        "credentials": credentials,
        "assumeRoleChain": list(object(&[], role)),
        "endpoint": object(&["url"], endpoint),
        "reconciliationPolicy": reconciliation_policy(),
    });
    for name in SWITCHES {
        properties[name] = boolean();
    }
    object(&["credentials"], properties)
}
