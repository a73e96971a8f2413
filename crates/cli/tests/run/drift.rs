//! Fields that the spec leaves out: late initialisation, drift, and the author's changes.

use std::sync::Arc;

use anyhow::{Context, Result};
use jetbridge_testkit::{ControlPlane, Fault, Object, condition, eventually};
use serde_json::{Value as Json, json};

use crate::world::*;

/// Makes something by hand, and returns the text of `tag` in the answer.
async fn make(user: &User, service: &str, call: &str, tag: &str) -> Result<String> {
    user.cloud.values(service, call, tag).await?.into_iter().next().context("no ID in the answer")
}

async fn has_only(resource: &Object, manifest: &Json) -> Result<()> {
    assert_eq!(resource.settled().await?["spec"]["forProvider"], manifest["spec"]["forProvider"]);
    Ok(())
}

/// `kubectl replace`, with the finalizer that a careful user keeps.
async fn replace(plane: &ControlPlane, resource: &Object, manifest: &Json) -> Result<()> {
    let mut manifest = manifest.clone();
    manifest["metadata"]["finalizers"] = resource.get().await?["metadata"]["finalizers"].clone();
    let file = plane.folder().join(format!("{}.json", resource.name));
    std::fs::write(&file, manifest.to_string())?;
    eventually("the replace", async || {
        plane.kubectl(&["replace"], std::slice::from_ref(&file)).await
    })
    .await?;
    Ok(())
}

#[test]
fn a_key_that_someone_disables_is_enabled_again_and_its_spec_stays() {
    run(async {
        let (plane, user) = shared().await?;
        let manifest = user.manifest("kms/v1beta1/Key", "k", json!({}));
        let key = plane.apply(&manifest).await?;
        key.settled().await?;
        let id = json!({"KeyId": key.external_name().await?});
        user.cloud.json("kms", "DisableKey", id.clone()).await?;
        key.reconcile().await?;
        key.event("CorrectedDrift: Put back spec.forProvider.isEnabled").await?;
        assert_eq!(
            user.cloud.json("kms", "DescribeKey", id).await?["KeyMetadata"]["Enabled"],
            true
        );
        has_only(&key, &manifest).await?;
        user.assert_quiet(&key).await
    });
}

#[test]
fn a_route_that_is_pointed_at_another_kind_of_target_is_put_back_each_time() {
    run(async {
        let (plane, user) = shared().await?;
        let vpc = user.cloud.create_vpc("10.1.0.0/16").await?;
        let table =
            make(&user, "ec2", &format!("CreateRouteTable&VpcId={vpc}"), "routeTableId").await?;
        let transit = make(&user, "ec2", "CreateTransitGateway", "transitGatewayId").await?;
        let internet = make(&user, "ec2", "CreateInternetGateway", "internetGatewayId").await?;
        let spec = json!({"routeTableId": table, "destinationCidrBlock": "0.0.0.0/0", "transitGatewayId": transit});
        let manifest = user.manifest("ec2/v1beta2/Route", "r", spec);
        let route = plane.apply(&manifest).await?;
        route.settled().await?;
        for _ in 0..2 {
            let call = format!(
                "ReplaceRoute&RouteTableId={table}&DestinationCidrBlock=0.0.0.0/0&GatewayId={internet}"
            );
            user.cloud.query("ec2", &call).await?;
            route.reconcile().await?;
            has_only(&route, &manifest).await?;
            let held = user
                .cloud
                .query("ec2", &format!("DescribeRouteTables&RouteTableId.1={table}"))
                .await?;
            assert!(held.contains(&transit) && !held.contains(&internet), "{held}");
        }
        Ok(())
    });
}

#[test]
fn an_adopted_listener_is_retargeted_though_the_cloud_also_reports_a_forward_block() {
    run(async {
        let (plane, user) = shared().await?;
        let (elb, vpc) = ("elasticloadbalancing", user.cloud.create_vpc("10.1.0.0/16").await?);
        let subnet = make(
            &user,
            "ec2",
            &format!("CreateSubnet&VpcId={vpc}&CidrBlock=10.1.1.0/24"),
            "subnetId",
        )
        .await?;
        let balancer = make(
            &user,
            elb,
            &format!("CreateLoadBalancer&Name=l&Subnets.member.1={subnet}"),
            "LoadBalancerArn",
        )
        .await?;
        let mut groups = Vec::new();
        for name in ["a", "b"] {
            let call = format!("CreateTargetGroup&Name={name}&Protocol=HTTP&Port=80&VpcId={vpc}");
            groups.push(make(&user, elb, &call, "TargetGroupArn").await?);
        }
        let call = format!(
            "CreateListener&LoadBalancerArn={balancer}&Protocol=HTTP&Port=80&DefaultActions.member.1.Type=forward\
             &DefaultActions.member.1.TargetGroupArn={}",
            groups[0]
        );
        let arn = make(&user, elb, &call, "ListenerArn").await?;
        let as_aws_does = |body: String| match body.split("<TargetGroupArn>").nth(1) {
            Some(rest) => {
                let group = rest.split('<').next().unwrap();
                let forward = format!(
                    "</TargetGroupArn><ForwardConfig><TargetGroups><member><TargetGroupArn>{group}</TargetGroupArn><Weight>1</Weight>\
                     </member></TargetGroups><TargetGroupStickinessConfig><Enabled>false</Enabled></TargetGroupStickinessConfig></ForwardConfig>"
                );
                body.replacen("</TargetGroupArn>", &forward, 1)
            }
            None => body,
        };
        let rewrite = Fault::Rewrite(Arc::new(as_aws_does));
        user.cloud.proxy.inject(&user.cloud.access_key, "DescribeListeners", usize::MAX, rewrite);

        let manifest = |group: &str| {
            let action = json!({"index": "default", "type": "forward", "targetGroupArn": group});
            let spec = json!({"loadBalancerArn": balancer, "port": 80, "protocol": "HTTP", "defaultAction": [action]});
            user.manifest("elbv2/v1beta2/LBListener", "l", spec).annotated(EXTERNAL_NAME, &arn)
        };
        let listener = plane.apply(&manifest(&groups[0])).await?;
        assert!(
            listener.settled().await?["status"]["atProvider"]["defaultAction"][0]["forward"]
                .is_object()
        );
        assert!(user.cloud.writes().is_empty());
        has_only(&plane.apply(&manifest(&groups[1])).await?, &manifest(&groups[1])).await?;
        let held = user
            .cloud
            .query(elb, &format!("DescribeListeners&ListenerArns.member.1={arn}"))
            .await?;
        assert!(held.contains(&groups[1]) && !held.contains(&groups[0]), "{held}");
        user.assert_quiet(&listener).await
    });
}

const BOUNDARY: &str = "arn:aws:iam::aws:policy/ReadOnlyAccess";

/// The manifest of a role that exists, with a boundary that the manifest leaves out.
async fn bounded_role(user: &User) -> Result<Json> {
    let name = user.named("r");
    let call = format!(
        "CreateRole&RoleName={name}&AssumeRolePolicyDocument={TRUST}&PermissionsBoundary={BOUNDARY}"
    );
    user.cloud.query("iam", &call).await?;
    let manifest = user.manifest("iam/v1beta1/Role", "r", json!({"assumeRolePolicy": TRUST}));
    Ok(manifest.annotated(EXTERNAL_NAME, &name))
}

async fn role_field(user: &User, tag: &str) -> Result<Vec<String>> {
    user.cloud.values("iam", &format!("GetRole&RoleName={}", user.named("r")), tag).await
}

#[test]
fn a_boundary_outlives_a_replace_of_the_manifest_and_a_later_description_is_left() {
    run(async {
        let (plane, user) = shared().await?;
        let manifest = bounded_role(&user).await?;
        let role = plane.apply(&manifest).await?;
        role.event("LateInitialized: Wrote the object's spec.forProvider.permissionsBoundary")
            .await?;
        assert_eq!(role.settled().await?["spec"]["forProvider"]["permissionsBoundary"], BOUNDARY);
        replace(plane, &role, &manifest).await?;
        has_only(&role, &manifest).await?;
        assert!(user.cloud.writes().is_empty());

        for call in [
            "DeleteRolePermissionsBoundary",
            "UpdateRole&Description=theirs&MaxSessionDuration=3600",
        ] {
            user.cloud.query("iam", &format!("{call}&RoleName={}", role.name)).await?;
        }
        role.reconcile().await?;
        role.event("UnmanagedDrift: spec.forProvider.description").await?;
        has_only(&role, &manifest).await?;
        assert_eq!(role_field(&user, "PermissionsBoundaryArn").await?, [BOUNDARY]);
        assert_eq!(role_field(&user, "Description").await?, ["theirs"]);
        Ok(())
    });
}

#[test]
fn what_upjet_wrote_to_a_spec_stays_there_and_outlives_a_replace() {
    run(async {
        let (plane, user) = shared().await?;
        let manifest = bounded_role(&user).await?;
        let role = plane.apply(&manifest.clone().annotated("crossplane.io/paused", "true")).await?;
        let patch = json!({
            "metadata": {"annotations": {"crossplane.io/external-create-succeeded": "2026-01-01T00:00:00Z"}},
            "spec": {"forProvider": {"permissionsBoundary": BOUNDARY}},
        });
        let (name, patch) = (format!("roles.iam.aws.upbound.io/{}", role.name), patch.to_string());
        plane
            .kubectl(
                &["patch", &name, "--type=merge", "--field-manager=provider", "-p", &patch],
                &[],
            )
            .await?;
        role.annotate("crossplane.io/paused", Json::Null).await?;
        assert_eq!(role.settled().await?["spec"]["forProvider"]["permissionsBoundary"], BOUNDARY);
        replace(plane, &role, &manifest).await?;
        has_only(&role, &manifest).await?;
        assert!(user.cloud.writes().is_empty());
        Ok(())
    });
}

#[test]
fn ignored_fields_take_patterns_and_a_misspelt_one_is_reported() {
    run(async {
        let (plane, user) = shared().await?;
        let manifest = user.secret("s", json!({"tags": {"stage": "ours"}}));
        let secret = plane
            .apply(&manifest.annotated("jetbridge.io/ignore-fields", "tags[audit:*], descripton"))
            .await?;
        let settled = secret.settled().await?;
        assert!(
            condition(&settled, "UpToDate")["message"]
                .as_str()
                .unwrap()
                .contains("lists \"descripton\"")
        );
        secret.event("UnknownIgnoredField").await?;
        let tags = ["audit:by", "audit:on", "audited"].map(|key| json!({"Key": key, "Value": "x"}));
        user.cloud
            .json("secretsmanager", "TagResource", json!({"SecretId": "s", "Tags": tags}))
            .await?;
        secret.reconcile().await?;
        let held = user.describe_secret("s").await?;
        assert_eq!(
            ["audit:by", "audit:on", "audited"].map(|key| tag(&held, key)),
            [Some("x"), Some("x"), None]
        );
        Ok(())
    });
}
