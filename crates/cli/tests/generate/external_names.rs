//! The built-in external-name rules, against the real AWS plugin and moto.

use anyhow::{Context, Result};
use jetbridge_testkit::{Cluster, Tools};
use serde_json::{Value as Json, json};

use crate::{AwsStack, Workspace};

const TYPES: &str = "aws_{iam_role,iam_policy,iam_role_policy,iam_role_policy_attachment,s3_bucket,\
    s3_bucket_versioning,vpc,subnet,internet_gateway,route_table,route_table_association,route,\
    security_group,vpc_security_group_ingress_rule,lb_target_group,db_parameter_group,kms_key,\
    kms_alias,sns_topic,ecs_cluster,ecs_task_definition,cloudwatch_event_rule,sfn_activity,\
    apigatewayv2_api,apigatewayv2_integration,apigatewayv2_route}";

#[tokio::test]
async fn what_was_created_is_found_again_by_its_external_name_alone() -> Result<()> {
    let workspace = Workspace::new();
    std::os::unix::fs::symlink(Tools::get()?.plugin("aws")?, workspace.path("plugin"))?;
    workspace
        .succeed(&format!("generate --provider aws --plugin ./plugin --include {TYPES} --out out"));
    let stack = AwsStack::start(&workspace.path("out/crds"), TYPES).await?;
    workspace.write("cases.yaml", include_str!("external_names.yaml"));
    let cases = Cluster::read(&workspace.path("cases.yaml"))?.remove(0);
    let text = |json: &Json| json.as_str().unwrap_or_default().to_owned();

    let mut created = Vec::new();
    for case in cases.as_array().context("no cases")? {
        let mut manifest = json!({
            "apiVersion": format!("{}.aws.m.upbound.io/v1beta1", text(&case["group"])),
            "kind": case["kind"],
            "metadata": {"namespace": "default", "name": case["called"].as_str().unwrap_or("it")},
            "spec": {"forProvider": case["forProvider"]},
        });
        if case["group"] != "iam" {
            manifest["spec"]["forProvider"]["region"] = "us-east-1".into();
        }
        created.push((case, stack.plane.apply(&manifest).await?, manifest));
    }
    let mut twins = Vec::new();
    for (case, object, mut manifest) in created {
        let (settled, name) = (object.settled().await?, object.external_name().await?);
        assert!(name.starts_with(&text(&case["name"])), "{} is called {name}", object.kind);
        if case["group"] == "apigatewayv2" && object.kind == "Route" {
            assert!(text(&settled["status"]["atProvider"]["target"]).starts_with("integrations/"));
        }
        // Another resource, so it has neither state nor status to go by.
        manifest["metadata"]["name"] = "twin".into();
        manifest["metadata"]["annotations"] = json!({"crossplane.io/external-name": name});
        manifest["spec"]["managementPolicies"] = json!(["Observe"]);
        twins.push((stack.plane.apply(&manifest).await?, settled["status"]["atProvider"].clone()));
    }
    for (twin, original) in twins {
        let is_ready =
            |seen: &Json| jetbridge_testkit::condition(seen, "Ready")["status"] == "True";
        let seen = twin.wait("to be found", is_ready).await?["status"]["atProvider"].clone();
        // Importing an attachment makes up a new ID.
        let fields =
            if twin.kind == "RolePolicyAttachment" { ["role", "policyArn"] } else { ["id", "arn"] };
        assert_eq!(
            fields.map(|name| &seen[name]),
            fields.map(|name| &original[name]),
            "{}",
            twin.kind
        );
    }
    Ok(())
}
