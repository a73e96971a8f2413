//! Create, drift, update and delete, judged by what the cloud holds.

use anyhow::{Result, ensure};
use jetbridge_testkit::{ControlPlane, Object, eventually};
use serde_json::{Value as Json, json};

use crate::world::*;

/// `held` gives the object's `stage` tag, or an error once the object is gone. `drift` sets the tag by hand.
async fn whole_lifecycle(
    plane: &ControlPlane,
    user: &User,
    mut manifest: Json,
    create: &str,
    held: impl AsyncFn(&str) -> Result<String>,
    drift: impl AsyncFn(&str) -> Result<()>,
) -> Result<Object> {
    manifest["spec"]["forProvider"]["tags"] = json!({"stage": "first"});
    let resource = plane.apply(&manifest).await?;
    let settled = resource.settled().await?;
    let id = resource.external_name().await?;
    assert_eq!(settled["status"]["atProvider"]["id"], id);
    assert_eq!(
        settled["metadata"]["finalizers"],
        json!(["finalizer.managedresource.crossplane.io"])
    );
    let tags = held(&id).await?;
    assert!(
        tags.contains("first") && tags.contains("crossplane-kind") && tags.contains(&user.name),
        "{tags}"
    );
    user.assert_quiet(&resource).await?;
    assert_eq!(
        resource.get().await?["spec"],
        settled["spec"],
        "nothing needed late initialisation"
    );

    drift(&id).await?;
    assert!(held(&id).await?.contains("drifted"));
    resource.annotate("crossplane.io/poll-interval", "1s").await?;
    eventually("the drift to go", async || holds(held(&id).await?.contains("first"))).await?;
    resource.event("UpdatedExternalResource").await?;
    resource.settled().await?;
    drift(&id).await?;
    eventually("a poll to find the drift", async || holds(held(&id).await?.contains("first")))
        .await?;
    resource.annotate("crossplane.io/poll-interval", Json::Null).await?;

    resource.edit(json!({"tags": {"stage": "second"}})).await?;
    assert_eq!(resource.settled().await?["status"]["atProvider"]["tags"]["stage"], "second");
    assert!(held(&id).await?.contains("second"));
    resource.event("UpdatedExternalResource: Updated spec.forProvider.tags[stage]").await?;

    assert_eq!(plane.state_of(&resource).await?.len(), 1);
    resource.delete_and_wait().await?;
    assert!(held(&id).await.is_err(), "{id} is still there");
    assert!(plane.state_of(&resource).await?.is_empty());
    assert_eq!(user.cloud.count(create), 1);
    resource.event("CreatedExternalResource").await?;
    resource.event("DeletedExternalResource").await?;
    Ok(resource)
}

async fn ec2_drift(user: &User, id: &str) -> Result<()> {
    user.cloud
        .query("ec2", &format!("CreateTags&ResourceId.1={id}&Tag.1.Key=stage&Tag.1.Value=drifted"))
        .await
        .map(drop)
}

#[test]
fn a_secret_lives_its_whole_life() {
    run(async {
        let (plane, user) = shared().await?;
        let held = async |id: &str| {
            let secret = user.describe_secret(id).await?;
            ensure!(secret["DeletedDate"].is_null());
            Ok(secret["Tags"].to_string())
        };
        let drift = async |id: &str| {
            let request = json!({"SecretId": id, "Tags": [{"Key": "stage", "Value": "drifted"}]});
            user.cloud.json("secretsmanager", "TagResource", request).await.map(drop)
        };
        whole_lifecycle(plane, &user, user.secret("s", json!({})), "CreateSecret", held, drift)
            .await
            .map(drop)
    });
}

#[test]
fn a_bucket_lives_its_whole_life() {
    run(async {
        let (plane, user) = shared().await?;
        let held = async |id: &str| user.cloud.s3("GET", &format!("/{id}?tagging"), "").await;
        let drift = async |id: &str| {
            let tags = "<Tagging><TagSet><Tag><Key>stage</Key><Value>drifted</Value></Tag></TagSet></Tagging>";
            user.cloud.s3("PUT", &format!("/{id}?tagging"), tags).await.map(drop)
        };
        let (manifest, create) = (
            user.manifest("s3/v1beta2/Bucket", "b", json!({})),
            format!("PUT /{}", user.named("b")),
        );
        whole_lifecycle(plane, &user, manifest, &create, held, drift).await.map(drop)
    });
}

#[test]
fn a_vpc_lives_its_whole_life() {
    run(async {
        let (plane, user) = shared().await?;
        let held =
            async |id: &str| user.cloud.query("ec2", &format!("DescribeVpcs&VpcId.1={id}")).await;
        whole_lifecycle(plane, &user, user.vpc("v", "10.1.0.0/16"), "CreateVpc", held, async |id| {
            ec2_drift(&user, id).await
        })
        .await
        .map(drop)
    });
}

#[test]
fn a_subnet_lives_its_whole_life() {
    run(async {
        let (plane, user) = shared().await?;
        let vpc = user.cloud.create_vpc("10.2.0.0/16").await?;
        let manifest = user.manifest(
            "ec2/v1beta1/Subnet",
            "s",
            json!({"vpcId": vpc, "cidrBlock": "10.2.1.0/24"}),
        );
        let held = async |id: &str| {
            user.cloud.query("ec2", &format!("DescribeSubnets&SubnetId.1={id}")).await
        };
        whole_lifecycle(plane, &user, manifest, "CreateSubnet", held, async |id| {
            ec2_drift(&user, id).await
        })
        .await
        .map(drop)
    });
}

#[test]
fn a_role_lives_its_whole_life() {
    run(async {
        let (plane, user) = shared().await?;
        let manifest = user.manifest("iam/v1beta1/Role", "r", json!({"assumeRolePolicy": TRUST}));
        let held =
            async |id: &str| user.cloud.query("iam", &format!("ListRoleTags&RoleName={id}")).await;
        let drift = async |id: &str| {
            user.cloud
                .query(
                    "iam",
                    &format!(
                        "TagRole&RoleName={id}&Tags.member.1.Key=stage&Tags.member.1.Value=drifted"
                    ),
                )
                .await
                .map(drop)
        };
        whole_lifecycle(plane, &user, manifest, "CreateRole", held, drift).await.map(drop)
    });
}

#[test]
fn a_key_lives_its_whole_life() {
    run(async {
        let (plane, user) = shared().await?;
        let held = async |id: &str| {
            let key = user.cloud.json("kms", "DescribeKey", json!({"KeyId": id})).await?;
            ensure!(key["KeyMetadata"]["KeyState"] != "PendingDeletion");
            Ok(user.cloud.json("kms", "ListResourceTags", json!({"KeyId": id})).await?.to_string())
        };
        let drift = async |id: &str| {
            let request =
                json!({"KeyId": id, "Tags": [{"TagKey": "stage", "TagValue": "drifted"}]});
            user.cloud.json("kms", "TagResource", request).await.map(drop)
        };
        whole_lifecycle(
            plane,
            &user,
            user.manifest("kms/v1beta1/Key", "k", json!({})),
            "CreateKey",
            held,
            drift,
        )
        .await
        .map(drop)
    });
}

#[test]
fn an_object_removed_in_the_cloud_is_created_again() {
    run(async {
        let (plane, user) = shared().await?;
        let vpc = user.cloud.create_vpc("10.3.0.0/16").await?;
        let group = user
            .cloud
            .values(
                "ec2",
                &format!("CreateSecurityGroup&GroupName=g&GroupDescription=g&VpcId={vpc}"),
                "groupId",
            )
            .await?
            .remove(0);
        let spec = json!({"securityGroupId": group, "cidrIpv4": "10.0.0.0/8", "ipProtocol": "tcp", "fromPort": 80, "toPort": 80});
        let rule =
            plane.apply(&user.manifest("ec2/v1beta1/SecurityGroupIngressRule", "r", spec)).await?;
        rule.settled().await?;
        let first = rule.external_name().await?;
        user.cloud
            .query(
                "ec2",
                &format!(
                    "RevokeSecurityGroupIngress&GroupId={group}&SecurityGroupRuleId.1={first}"
                ),
            )
            .await?;

        rule.reconcile().await?;
        rule.wait("to get a new ID", |rule| rule["status"]["atProvider"]["id"] != first).await?;
        rule.settled().await?;
        let held =
            user.cloud.values("ec2", "DescribeSecurityGroupRules", "securityGroupRuleId").await?;
        assert!(held.contains(&rule.external_name().await?) && !held.contains(&first));
        assert_eq!(user.cloud.count("AuthorizeSecurityGroupIngress"), 2);
        Ok(())
    });
}
