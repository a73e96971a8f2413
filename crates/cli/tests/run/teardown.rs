//! A whole namespace is deleted, on real parts. `cued/teardown.rs` has the rules.

use jetbridge_testkit::{Fault, eventually};
use serde_json::{Value as Json, json};

use crate::world::*;

#[test]
fn a_deleted_namespace_takes_its_vpcs_and_what_refers_to_them_across_a_restart() {
    run(async {
        let generated = Stack::generate("aws-teardown", "aws_{subnet,vpc}");
        let (mut stack, user) = (Stack::start(&generated, &[]).await?, User::new().await?);
        let _collectors = stack.plane.start_collectors().await?;
        let namespace = stack.plane.namespace("team").await?;
        let apply = async |mut manifest: Json| {
            let version = manifest["apiVersion"].as_str().unwrap().replace("aws.", "aws.m.");
            manifest["apiVersion"] = version.into();
            manifest["metadata"]["namespace"] = "team".into();
            if manifest["spec"]["providerConfigRef"].is_object() {
                manifest["spec"]["providerConfigRef"]["kind"] = "ProviderConfig".into();
            }
            stack.plane.apply(&manifest).await
        };
        let secret = apply(user.credentials()).await?;
        apply(user.provider_config()).await?;
        let (cidr, mut resources) = ("10.1.0.0/16", Vec::new());
        for name in ["a", "b", "c"] {
            resources.push(apply(user.vpc(name, cidr)).await?);
        }
        // Its VPC is another, so that moto lets the target of its reference go first.
        let (target, elsewhere) = (user.named("a"), user.cloud.create_vpc("10.2.0.0/16").await?);
        let subnet =
            json!({"cidrBlock": "10.2.1.0/24", "vpcId": elsewhere, "vpcIdRef": {"name": target}});
        resources.push(apply(user.manifest("ec2/v1beta1/Subnet", "s", subnet)).await?);
        for resource in &resources {
            resource.settled().await?;
        }
        let subnets = format!("DescribeSubnets&Filter.1.Name=vpc-id&Filter.1.Value.1={elsewhere}");
        assert_eq!(user.cloud.values("ec2", &subnets, "subnetId").await?.len(), 1);

        let (proxy, key) = (&user.cloud.proxy, &user.cloud.access_key);
        proxy.inject(key, "DeleteSubnet", usize::MAX, Fault::Reject("UnauthorizedOperation"));
        namespace.delete().await?;
        for vpc in &resources[..3] {
            vpc.gone().await?;
        }
        eventually("the Secret's deletion", async || {
            holds(secret.get().await?["metadata"]["deletionTimestamp"].is_string())
        })
        .await?;
        stack.process.kill().await?;
        proxy.heal(key);
        stack.process = stack.controller.start(&stack.plane).await?;

        namespace.gone().await?;
        assert_eq!(user.cloud.vpcs(cidr).await?, [""; 0]);
        assert_eq!(user.cloud.values("ec2", &subnets, "subnetId").await?, [""; 0]);
        Ok(())
    });
}
