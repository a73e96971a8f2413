//! Timeouts on real plugins. Their own defaults are many minutes, which no test would wait for.

use jetbridge_testkit::{Fault, eventually};
use serde_json::json;

use crate::{
    azure_stack::{AzureStack, group_id},
    world::*,
};

const DEFINITION: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/run/timeouts.yaml");

/// How the plugin's error names a request that got no answer.
fn unanswered(method: &str) -> String {
    format!("{method} \"https://")
}

#[test]
fn a_timeout_ends_each_operation_that_hangs_and_is_no_change_itself() {
    run(async {
        let azure = AzureStack::start("azure-timeouts", DEFINITION).await?;
        let cloud = &azure.cloud;
        cloud.put(&group_id("adopted"), json!({"location": "westeurope"}));
        let group = azure.group("adopted", json!({})).await?;
        group.settled().await?;

        // The kind's default holds.
        cloud.hang("PATCH", "adopted");
        group.edit(json!({"tags": {"stage": "changed"}})).await?;
        group.failing(&unanswered("Patch")).await?;
        cloud.heal();
        group.settled().await?;
        assert_eq!(cloud.get(&group_id("adopted")).unwrap()["tags"], json!({"stage": "changed"}));

        let writes = cloud.writes();
        group.annotate("jetbridge.io/approval", "All").await?;
        group.edit(json!({"timeouts": {"read": "0s"}})).await?;
        group.failing("spec.forProvider.timeouts.read: must be a duration above zero").await?;
        group.edit(json!({"timeouts": {"read": "2s", "update": "1h"}})).await?;
        let status = &group.settled().await?["status"];
        assert!(status["atProvider"]["timeouts"].is_null() && status["plan"].is_null(), "{status}");
        cloud.hang("GET", "adopted");
        group.reconcile().await?;
        group.failing(&unanswered("Get")).await?;

        cloud.hang("DELETE", "adopted");
        group.edit(json!({"timeouts": {"read": null}})).await?;
        group.settled().await?;
        assert_eq!(cloud.writes(), writes);
        group.edit(json!({"timeouts": {"delete": "2s"}})).await?;
        group.delete().await?;
        group.failing(&unanswered("Delete")).await?;
        assert!(cloud.get(&group_id("adopted")).is_some());

        cloud.hang("PUT", "new");
        group.edit(json!({"timeouts": null})).await?;
        let new = azure.group("new", json!({"timeouts": {"create": "2s"}})).await?;
        new.event(&unanswered("Put")).await?;
        assert!(cloud.get(&group_id("new")).is_none());
        group.gone().await?;
        assert!(cloud.get(&group_id("adopted")).is_none());
        Ok(())
    });
}

#[test]
fn timeouts_reach_both_halves_of_the_aws_plugin() {
    run(async {
        let generated =
            Stack::generate("aws-timeouts", "aws_{subnet,s3_bucket_lifecycle_configuration}");
        let stack = Stack::start(&generated, &[]).await?;
        let (plane, user) = (&stack.plane, stack.user().await?);

        // The framework's half waits most of a minute for these rules to settle.
        user.cloud.s3("PUT", &format!("/{}", user.name), "").await?;
        let rule = json!({"id": "all", "status": "Enabled", "filter": [{"prefix": "a"}], "expiration": [{"days": 1}]});
        let spec = json!({"bucket": user.name, "rule": [rule], "timeouts": {"create": "1s"}});
        let kind = "s3/v1beta2/BucketLifecycleConfiguration";
        let rules = plane.apply(&user.manifest(kind, "rules", spec)).await?;
        rules.event("timeout while waiting").await?;

        // The SDK's half would try this delete for 20 minutes.
        let vpc = user.cloud.create_vpc("10.0.0.0/16").await?;
        let spec = json!({"vpcId": vpc, "cidrBlock": "10.0.1.0/24", "timeouts": {"delete": "1h"}});
        let subnet = plane.apply(&user.manifest("ec2/v1beta1/Subnet", "inner", spec)).await?;
        subnet.settled().await?;
        let in_use = Fault::Reject("DependencyViolation");
        user.cloud.proxy.inject(&user.cloud.access_key, "DeleteSubnet", usize::MAX, in_use);
        subnet.edit(json!({"timeouts": {"delete": "1s"}})).await?;
        subnet.delete().await?;
        subnet.failing("DependencyViolation").await?;
        user.cloud.proxy.heal(&user.cloud.access_key);
        subnet.gone().await?;
        let call = format!("DescribeSubnets&Filter.1.Name=vpc-id&Filter.1.Value.1={vpc}");
        eventually("no subnet", async || {
            holds(user.cloud.values("ec2", &call, "subnetId").await?.is_empty())
        })
        .await
    });
}
