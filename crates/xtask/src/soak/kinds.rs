//! The kinds in the soak, and how the SDK finds their objects.

use std::collections::BTreeMap;

use anyhow::Result;
use jetbridge_testkit::Account;
use serde_json::{Value as Json, json};

pub struct SoakKind {
    pub type_name: &'static str,
    /// Group, version and kind.
    api: [&'static str; 3],
    /// With `NAME`, `REVISION` and its `NUMBER` to fill in.
    for_provider: &'static str,
    /// The SDK's service and operation, and the list in its answer.
    listing: [&'static str; 3],
    /// Where a listed object holds its external name.
    pub id: &'static str,
    /// By a chosen name, or by a token and a listing.
    pub is_traceable: bool,
}

const TAGGED: &str = r#"{"region": "us-east-1", "tags": {"Name": "NAME", "revision": "REVISION"}}"#;

pub static KINDS: [SoakKind; 8] = [
    SoakKind {
        type_name: "aws_vpc",
        api: ["ec2", "v1beta1", "VPC"],
        for_provider: r#"{"region": "us-east-1", "cidrBlock": "10.NUMBER.0.0/16", "tags": {"Name": "NAME", "revision": "REVISION"}}"#,
        listing: ["ec2", "describe_vpcs", "Vpcs"],
        id: "VpcId",
        is_traceable: true,
    },
    SoakKind {
        type_name: "aws_security_group",
        api: ["ec2", "v1beta1", "SecurityGroup"],
        for_provider: TAGGED,
        listing: ["ec2", "describe_security_groups", "SecurityGroups"],
        id: "GroupId",
        is_traceable: true,
    },
    SoakKind {
        type_name: "aws_secretsmanager_secret",
        api: ["secretsmanager", "v1beta1", "Secret"],
        for_provider: r#"{"region": "us-east-1", "recoveryWindowInDays": 0, "description": "NAME REVISION"}"#,
        listing: ["secretsmanager", "list_secrets", "SecretList"],
        id: "ARN",
        is_traceable: true,
    },
    SoakKind {
        type_name: "aws_iam_role",
        api: ["iam", "v1beta1", "Role"],
        for_provider: r#"{"description": "REVISION", "assumeRolePolicy": "{\"Version\":\"2012-10-17\",\"Statement\":[{\"Effect\":\"Allow\",\"Principal\":{\"Service\":\"ec2.amazonaws.com\"},\"Action\":\"sts:AssumeRole\"}]}"}"#,
        listing: ["iam", "list_roles", "Roles"],
        id: "RoleName",
        is_traceable: true,
    },
    SoakKind {
        type_name: "aws_ssm_parameter",
        api: ["ssm", "v1beta1", "Parameter"],
        for_provider: r#"{"region": "us-east-1", "type": "String", "insecureValue": "x", "description": "REVISION"}"#,
        listing: ["ssm", "describe_parameters", "Parameters"],
        id: "Name",
        is_traceable: true,
    },
    SoakKind {
        type_name: "aws_s3_bucket",
        api: ["s3", "v1beta2", "Bucket"],
        for_provider: TAGGED,
        listing: ["s3", "list_buckets", "Buckets"],
        id: "Name",
        is_traceable: true,
    },
    SoakKind {
        type_name: "aws_cloudwatch_log_group",
        api: ["cloudwatchlogs", "v1beta1", "Group"],
        for_provider: TAGGED,
        listing: ["logs", "describe_log_groups", "logGroups"],
        id: "logGroupName",
        is_traceable: true,
    },
    SoakKind {
        type_name: "aws_vpn_gateway",
        api: ["ec2", "v1beta1", "VPNGateway"],
        for_provider: TAGGED,
        listing: ["ec2", "describe_vpn_gateways", "VpnGateways"],
        id: "VpnGatewayId",
        is_traceable: false,
    },
];

/// It holds the round, since a bucket's name must be free in all accounts.
pub fn name(round: usize, number: usize) -> String {
    format!("soak-{round:04}-{number:04}")
}

fn marker(revision: usize) -> String {
    format!("revision-{revision}.")
}

impl SoakKind {
    pub fn manifest(&self, name: &str, revision: usize) -> Json {
        let [group, version, kind] = self.api;
        let spec = self
            .for_provider
            .replace("NAME", name)
            .replace("NUMBER", &revision.to_string())
            .replace("REVISION", &marker(revision));
        let spec: Json = serde_json::from_str(&spec).unwrap_or_default();
        let order = if name.ends_with(['0', '4']) { "CreateFirst" } else { "DeleteFirst" };
        let metadata = json!({"name": name, "annotations": {"jetbridge.io/replacement": order}});
        json!({"apiVersion": format!("{group}.aws.upbound.io/{version}"), "kind": kind, "metadata": metadata, "spec": {"forProvider": spec}})
    }

    pub fn is_replaced_by_a_change(&self) -> bool {
        self.for_provider.contains("NUMBER")
    }

    /// The listings of buckets and log groups show nothing that changes.
    pub fn shows(&self, object: &Json, revision: usize) -> bool {
        ["s3", "logs"].contains(&self.listing[0]) || object.to_string().contains(&marker(revision))
    }
}

/// Every object but the account's defaults, by the resource whose name it carries, or else by its ID.
pub async fn inventory(cloud: &Account) -> Result<BTreeMap<String, Vec<Json>>> {
    let mut held: BTreeMap<String, Vec<Json>> = BTreeMap::new();
    let mut open: Vec<(&SoakKind, Json)> = KINDS.iter().map(|kind| (kind, json!({}))).collect();
    // The SDK takes a second to start, so it is asked for a page of every kind at once.
    while !open.is_empty() {
        let calls =
            open.iter().map(|(kind, from)| (kind.listing[0], kind.listing[1], from.clone()));
        let pages = cloud.sdk(calls).await?;
        for ((kind, _), page) in std::mem::take(&mut open).into_iter().zip(pages) {
            let counts = |object: &&Json| {
                object["IsDefault"] != true
                    && object["GroupName"] != "default"
                    && object["State"] != "deleted"
            };
            for object in page[kind.listing[2]].as_array().into_iter().flatten().filter(counts) {
                let text = object.to_string();
                let name = text.find("soak-").and_then(|at| text.get(at..at + name(0, 0).len()));
                let name = name.or(object[kind.id].as_str()).unwrap_or(&text);
                held.entry(name.to_owned()).or_default().push(object.clone());
            }
            let mut tokens = ["NextToken", "nextToken", "Marker"].into_iter();
            if let Some(token) = tokens.find(|token| page[token].is_string()) {
                open.push((kind, json!({token: page[token]})));
            }
        }
    }
    Ok(held)
}
