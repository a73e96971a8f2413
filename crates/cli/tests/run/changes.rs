//! Plans, approval and replacement.

use anyhow::Result;
use jetbridge_testkit::{Object, condition};
use serde_json::json;

use crate::world::*;

pub async fn approve(resource: &Object) -> Result<()> {
    resource
        .annotate(
            "jetbridge.io/approved-plan",
            resource.get().await?["status"]["plan"]["id"].clone(),
        )
        .await
}

#[test]
fn a_replacement_is_refused_until_that_very_plan_is_approved() {
    run(async {
        let (plane, user) = shared().await?;
        let vpc = plane.apply(&user.vpc("v", "10.1.0.0/16")).await?;
        vpc.settled().await?;
        let (first, writes) = (vpc.external_name().await?, user.cloud.writes());
        vpc.edit(json!({"cidrBlock": "10.2.0.0/16", "tags": {"a": "1"}})).await?;
        vpc.failing("changing spec.forProvider.cidrBlock forces a replacement").await?;
        let plan = vpc.get().await?["status"]["plan"].clone();
        assert_eq!(
            plan["changes"][0],
            json!({"path": "spec.forProvider.cidrBlock", "before": "\"10.1.0.0/16\"", "after": "\"10.2.0.0/16\"", "forcesReplacement": true})
        );

        let other_plan = json!({"metadata": {"annotations": {"jetbridge.io/approved-plan": plan["id"]}}, "spec": {"forProvider": {"cidrBlock": "10.3.0.0/16"}}});
        vpc.patch(other_plan).await?;
        vpc.reconcile().await?;
        assert_eq!(user.cloud.writes(), writes);

        vpc.patch(json!({"spec": {"deletionPolicy": "Orphan"}})).await?;
        vpc.failing("policies forbid").await?;
        approve(&vpc).await?;
        vpc.reconcile().await?;
        assert_eq!(user.cloud.vpcs("10.1.0.0/16").await?, [first]);

        vpc.patch(json!({"spec": {"deletionPolicy": "Delete"}})).await?;
        vpc.settled().await?;
        assert_eq!(user.cloud.vpcs("10.3.0.0/16").await?, [vpc.external_name().await?]);
        assert!(user.cloud.vpcs("10.1.0.0/16").await?.is_empty());
        user.assert_quiet(&vpc).await
    });
}

#[test]
fn a_standing_policy_can_create_the_successor_first() {
    run(async {
        let (plane, user) = shared().await?;
        let vpc = plane
            .apply(
                &user.vpc("v", "10.1.0.0/16").annotated("jetbridge.io/replacement", "CreateFirst"),
            )
            .await?;
        vpc.settled().await?;
        vpc.edit(json!({"cidrBlock": "10.2.0.0/16"})).await?;
        user.saw("DeleteVpc", 1).await?;
        vpc.reconcile().await?;
        let mut writes = user.cloud.writes();
        writes.retain(|action| action.ends_with("Vpc"));
        assert_eq!(writes, ["CreateVpc", "CreateVpc", "DeleteVpc"]);
        assert_eq!(user.cloud.vpcs("10.2.0.0/16").await?, [vpc.external_name().await?]);
        Ok(())
    });
}

#[test]
fn every_change_can_be_made_to_wait_and_no_approval_counts_twice() {
    run(async {
        let (plane, user) = shared().await?;
        let secret = plane
            .apply(
                &user
                    .secret("s", json!({"description": "ours"}))
                    .annotated("jetbridge.io/approval", "All"),
            )
            .await?;
        secret.failing("waits for approval").await?;
        assert!(user.cloud.writes().is_empty());
        approve(&secret).await?;
        secret.settled().await?;
        for _ in 0..2 {
            user.cloud
                .json(
                    "secretsmanager",
                    "UpdateSecret",
                    json!({"SecretId": "s", "Description": "theirs"}),
                )
                .await?;
            secret.reconcile().await?;
            secret.failing("spec.forProvider.description would change").await?;
            assert_eq!(user.describe_secret("s").await?["Description"], "theirs");
            approve(&secret).await?;
            secret.settled().await?;
            assert_eq!(user.describe_secret("s").await?["Description"], "ours");
        }
        Ok(())
    });
}

#[test]
fn observing_a_whole_spec_is_a_dry_run() {
    run(async {
        let (plane, user) = shared().await?;
        let dry =
            |manifest: serde_json::Value| manifest.spec("managementPolicies", json!(["Observe"]));
        let vpc = plane.apply(&dry(user.vpc("new", "10.1.0.0/16"))).await?;
        vpc.failing("does not exist").await?;
        let plan = vpc.get().await?["status"]["plan"].clone();
        assert_eq!(plan["action"], "Create");
        assert_eq!(
            plan["changes"][0],
            json!({"path": "spec.forProvider.cidrBlock", "before": "null", "after": "\"10.1.0.0/16\""})
        );

        let id = user.cloud.create_vpc("10.2.0.0/16").await?;
        let names_the_field = |vpc: &serde_json::Value| {
            condition(vpc, "UpToDate")["message"]
                .as_str()
                .is_some_and(|message| message.contains("spec.forProvider.instanceTenancy: "))
        };
        for vpc in [vpc, plane.apply(&user.vpc("old", "10.2.0.0/16").observing(&id)).await?] {
            vpc.edit(json!({"instanceTenancy": "shared"})).await?;
            vpc.wait("to name the invalid field", names_the_field).await?;
        }
        assert!(user.cloud.writes().is_empty());
        Ok(())
    });
}
