//! A replacement carries along the resources that refer to its object.

use std::{
    path::PathBuf,
    sync::{Arc, LazyLock},
};

use anyhow::Result;
use jetbridge_model::Bundle;
use jetbridge_testkit::{
    ControlPlane, Controller, Fault, Metrics, Object, Tools, condition, eventually,
};
use serde_json::{Value as Json, json};

use crate::{
    changes::approve,
    plan::{plan, stream},
    world::*,
};

const REPLACEMENT: &str = "jetbridge.io/replacement";

static BALANCERS: LazyLock<PathBuf> = LazyLock::new(|| {
    Stack::generate("aws-balancers", "aws_{vpc,subnet,lb,lb_listener,lb_target_group}")
});

fn group(user: &User, name: &str, description: &str) -> Json {
    let spec = json!({"name": format!("{name}-{description}"), "description": description});
    user.manifest("ec2/v1beta1/SecurityGroup", name, spec)
}

fn rule(user: &User, name: &str, port: u16) -> Json {
    let spec = json!({
        "securityGroupIdRef": {"name": user.named("g")},
        "cidrIpv4": "10.0.0.0/8", "ipProtocol": "tcp", "fromPort": port, "toPort": port,
    });
    user.manifest("ec2/v1beta1/SecurityGroupIngressRule", name, spec)
}

async fn open_ports(user: &User, group: &str) -> Result<Vec<String>> {
    let call = format!("DescribeSecurityGroups&GroupId.1={group}");
    let mut ports = user.cloud.values("ec2", &call, "fromPort").await?;
    ports.sort();
    Ok(ports)
}

async fn settle(plane: &ControlPlane, manifest: &Json) -> Result<Object> {
    let resource = plane.apply(manifest).await?;
    resource.settled().await?;
    Ok(resource)
}

async fn says(resource: &Object, kind: &str, part: &str) -> Result<Json> {
    let holds = |seen: &Json| {
        condition(seen, kind)["message"].as_str().is_some_and(|all| all.contains(part))
    };
    resource.wait(&format!("to say {part:?}"), holds).await
}

fn effects(plan: &Json) -> Vec<(&str, bool)> {
    let rows = plan["dependants"].as_array().into_iter().flatten();
    rows.map(|row| (row["effect"].as_str().unwrap(), row["needsApproval"] == true)).collect()
}

#[test]
fn both_plans_name_the_rules_of_a_replaced_group_and_each_does_as_they_said() {
    run(async {
        let (plane, user) = shared().await?;
        let live = settle(plane, &group(&user, "g", "first")).await?;
        let old = live.external_name().await?;
        let mut authored = rule(&user, "c", 3);
        authored["spec"]["forProvider"]["securityGroupId"] = old.as_str().into();
        let rules = [
            rule(&user, "a", 1),
            rule(&user, "b", 2).annotated(REPLACEMENT, "DeleteFirst"),
            authored,
        ];
        let (waiting, standing, authored) = (
            settle(plane, &rules[0]).await?,
            settle(plane, &rules[1]).await?,
            settle(plane, &rules[2]).await?,
        );
        let expected = [("Replace", true), ("Replace", false), ("DoesNotFollow", false)];

        // Only one of the rules is in the files.
        let (next, writes) = (group(&user, "g", "second"), user.cloud.writes());
        let files = stream(&[&rules[0], &next]);
        let said = plan(&user.cloud, Some(plane), &["-f", "-", "-o", "json"], &files).await?;
        let planned: Json = serde_json::from_str(&said.out)?;
        assert_eq!(effects(&planned["resources"][1]), expected, "{}", said.out);
        assert_eq!(
            [&planned["summary"]["replace"], &planned["summary"]["unchanged"]],
            [3, 0],
            "{}",
            said.out
        );
        let said = plan(&user.cloud, Some(plane), &["-f", "-"], &files).await?;
        let row = format!(
            "SecurityGroupIngressRule {} (securityGroupId) must itself be replaced",
            waiting.name
        );
        for part in [&row, "the cloud may refuse", "-> (known after apply)  # forces replacement"] {
            assert!(said.out.contains(part), "{part}: {}", said.out);
        }

        plane.apply(&next).await?;
        live.wait("to name its dependants", |seen| effects(&seen["status"]["plan"]) == expected)
            .await?;
        assert_eq!(user.cloud.writes(), writes);
        approve(&live).await?;
        live.settled().await?;
        let new = live.external_name().await?;
        // The cloud has deleted the rules along with their group, and that is believed after a while.
        for resource in [&waiting, &standing] {
            resource
                .wait("to follow", |seen| seen["spec"]["forProvider"]["securityGroupId"] == new)
                .await?;
            resource.event("FollowedReference").await?;
        }
        eventually("the rules", async || holds(open_ports(&user, &new).await? == ["1", "2"]))
            .await?;
        let seen = says(&authored, "ReferencesInEffect", "its author wrote").await?;
        assert_eq!(seen["spec"]["forProvider"]["securityGroupId"], old);
        Ok(())
    });
}

#[test]
fn an_old_group_waits_for_a_rules_own_approval_and_for_a_paused_rule_until_told_not_to() {
    run(async {
        let (plane, user) = shared().await?;
        let first =
            |description| group(&user, "g", description).annotated(REPLACEMENT, "CreateFirst");
        let live = settle(plane, &first("first")).await?;
        let old = live.external_name().await?;
        let paused = settle(plane, &rule(&user, "b", 2)).await?;
        paused.annotate("crossplane.io/paused", "true").await?;
        // This one is as upjet leaves it: the value is in the spec, under its resolver's name.
        let taken =
            plane.apply(&rule(&user, "a", 1).annotated("crossplane.io/paused", "true")).await?;
        let resolved = json!({
            "apiVersion": "ec2.aws.upbound.io/v1beta1", "kind": taken.kind, "metadata": {"name": taken.name},
            "spec": {"forProvider": {"securityGroupId": old}},
        });
        let resolver =
            kube::api::PatchParams::apply("managed.crossplane.io/api-simple-reference-resolver");
        let api = plane.api("ec2.aws.upbound.io/v1beta1", &taken.kind, None);
        api.patch(&taken.name, &resolver, &kube::api::Patch::Apply(resolved)).await?;
        taken.annotate("crossplane.io/paused", "false").await?;
        taken.settled().await?;

        plane.apply(&first("second")).await?;
        says(&live, "UpToDate", &format!("{} (must itself be replaced, which waits", taken.name))
            .await?;
        assert_eq!(open_ports(&user, &old).await?, ["1", "2"]);
        approve(&taken).await?;
        let only = format!(
            "successor: SecurityGroupIngressRule {} (does not follow, since it is paused).",
            paused.name
        );
        says(&live, "UpToDate", &only).await?;
        taken.settled().await?;
        assert_eq!(open_ports(&user, &live.external_name().await?).await?, ["1"]);
        assert_eq!(user.cloud.count("DeleteSecurityGroup"), 0);
        approve(&live).await?;
        live.settled().await?;
        assert!(
            !user.cloud.values("ec2", "DescribeSecurityGroups", "groupId").await?.contains(&old)
        );
        Ok(())
    });
}

/// Two controllers share the kinds, as two packages of a family do.
#[test]
fn a_listener_of_another_controller_moves_before_its_old_target_group_goes() {
    run(async {
        let (whole, folder) =
            (Bundle::from_bytes(&std::fs::read(BALANCERS.join("bundle"))?)?, tempfile::tempdir()?);
        for (name, has_listeners) in [("bundle", false), ("listeners", true)] {
            let part =
                whole.subset(|entry| (entry.type_name == "aws_lb_listener") == has_listeners);
            std::fs::write(folder.path().join(name), part.to_bytes()?)?;
        }
        std::os::unix::fs::symlink(BALANCERS.join("crds"), folder.path().join("crds"))?;
        let stack = Stack::start(folder.path(), &[]).await?;
        let _other = Controller::new(BINARY, &Tools::get()?.plugin("aws")?)
            .behind(&moto().await?.proxy)
            .with(&[
                "--bundle",
                &folder.path().join("listeners").to_string_lossy(),
                "--poll",
                "10h",
            ])
            .start(&stack.plane)
            .await?;
        let (plane, user) = (&stack.plane, stack.user().await?);
        let vpc = user.cloud.create_vpc("10.1.0.0/16").await?;
        let mut subnets = Vec::new();
        for (at, zone) in ["a", "b"].into_iter().enumerate() {
            let call = format!(
                "CreateSubnet&VpcId={vpc}&CidrBlock=10.1.{at}.0/24&AvailabilityZone=us-east-1{zone}"
            );
            subnets.extend(user.cloud.values("ec2", &call, "subnetId").await?);
        }
        let balancer = json!({"Name": "lb", "Subnets": subnets});
        let made = user.cloud.sdk([("elbv2", "create_load_balancer", balancer)]).await?;
        let targets = |port: u16| {
            let spec = json!({"name": format!("to-{port}"), "port": port, "protocol": "HTTP", "vpcId": vpc});
            user.manifest("elbv2/v1beta2/LBTargetGroup", "t", spec)
        };
        let action = json!({"type": "forward", "targetGroupArnRef": {"name": user.named("t")}});
        let spec = json!({
            "loadBalancerArn": made[0]["LoadBalancers"][0]["LoadBalancerArn"],
            "port": 80, "protocol": "HTTP", "defaultAction": [action],
        });
        let listener = plane.apply(&user.manifest("elbv2/v1beta2/LBListener", "l", spec)).await?;
        let live = settle(plane, &targets(80)).await?;
        listener.settled().await?;

        plane.apply(&targets(81)).await?;
        live.wait("to name the listener", |seen| {
            effects(&seen["status"]["plan"]) == [("Update", false)]
        })
        .await?;
        let before = user.cloud.writes().len();
        live.annotate(REPLACEMENT, "CreateFirst").await?;
        user.saw("DeleteTargetGroup", 1).await?;
        live.settled().await?;
        let mut writes = user.cloud.writes().split_off(before);
        writes.retain(|action| action.ends_with("TargetGroup") || action.ends_with("Listener"));
        writes.retain(|action| action != "ModifyTargetGroup");
        assert_eq!(writes, ["CreateTargetGroup", "ModifyListener", "DeleteTargetGroup"]);
        let asked = json!({"ListenerArns": [listener.external_name().await?]});
        let held = user.cloud.sdk([("elbv2", "describe_listeners", asked)]).await?;
        assert_eq!(
            held[0]["Listeners"][0]["DefaultActions"][0]["TargetGroupArn"],
            live.external_name().await?
        );
        user.assert_quiet(&listener).await
    });
}

#[test]
fn the_status_and_the_plan_say_that_an_edited_reference_has_no_effect() {
    run(async {
        let (plane, user) = shared().await?;
        let mut keys = Vec::new();
        for name in ["a", "b"] {
            keys.push(plane.apply(&user.manifest("kms/v1beta1/Key", name, json!({}))).await?);
        }
        let under = |key: &Object| user.secret("s", json!({"kmsKeyIdRef": {"name": key.name}}));
        let secret = settle(plane, &under(&keys[0])).await?;
        keys[1].settled().await?;
        let words = "spec.forProvider.kmsKeyIdRef has no effect: spec.forProvider.kmsKeyId has a value already";
        let said =
            plan(&user.cloud, Some(plane), &["-f", "-"], &stream(&[&under(&keys[1])])).await?;
        assert!(said.code == 0 && said.out.contains(words), "{}", said.out);
        plane.apply(&under(&keys[1])).await?;
        says(&secret, "ReferencesInEffect", words).await?;
        assert_eq!(user.describe_secret("s").await?["KmsKeyId"], keys[0].external_name().await?);

        secret.edit(json!({"kmsKeyId": null})).await?;
        assert!(condition(&secret.settled().await?, "ReferencesInEffect").is_null());
        assert_eq!(user.describe_secret("s").await?["KmsKeyId"], keys[1].external_name().await?);
        Ok(())
    });
}

#[test]
fn a_secret_version_that_may_not_delete_gets_a_successor_and_is_let_go() {
    run(async {
        let (plane, user) = shared().await?;
        let arn = user.create_secret(json!({"Name": "s"})).await?;
        plane.put_secret("default", &user.named("input"), "value", "first").await?;
        let input = json!({"namespace": "default", "name": user.named("input"), "key": "value"});
        let manifest = user
            .manifest(
                "secretsmanager/v1beta1/SecretVersion",
                "v",
                json!({"secretId": arn, "secretStringSecretRef": input}),
            )
            .spec("managementPolicies", json!(["Observe", "Create", "Update", "LateInitialize"]))
            .annotated(REPLACEMENT, "CreateFirst");
        let version = settle(plane, &manifest).await?;
        let (old, writes) = (version.external_name().await?, user.cloud.writes().len());
        plane.put_secret("default", &user.named("input"), "value", "second").await?;
        version.event(&format!("OrphanedExternalResource: {old} has a successor")).await?;
        version.settled().await?;
        assert_eq!(user.cloud.writes()[writes..], ["PutSecretValue"]);
        for (name, value) in [(old, "first"), (version.external_name().await?, "second")] {
            let asked = json!({"SecretId": arn, "VersionId": name.rsplit('|').next()});
            assert_eq!(
                user.cloud.json("secretsmanager", "GetSecretValue", asked).await?["SecretString"],
                value
            );
        }
        Ok(())
    });
}

#[test]
fn a_difference_that_never_settles_destroys_only_once() {
    run(async {
        let (plane, user) = shared().await?;
        let manifest = group(&user, "g", "wanted").annotated(REPLACEMENT, "DeleteFirst");
        let live = settle(plane, &manifest).await?;
        let (proxy, key) = (&user.cloud.proxy, &user.cloud.access_key);
        let garbled = Fault::Rewrite(Arc::new(|reply| reply.replace(">wanted<", ">garbled<")));
        for _ in 0..2 {
            proxy.inject(key, "DescribeSecurityGroups", usize::MAX, garbled.clone());
            live.reconcile().await?;
            live.failing("still differs although the object was made for this very value").await?;
            proxy.heal(key);
            live.reconcile().await?;
            live.settled().await?;
        }
        assert_eq!(
            ["DeleteSecurityGroup", "CreateSecurityGroup"].map(|call| user.cloud.count(call)),
            [1, 2]
        );
        Ok(())
    });
}

#[test]
fn two_references_in_a_set_that_lead_to_one_object_give_one_value() {
    run(async {
        let (plane, user) = shared().await?;
        let vpc = user.cloud.create_vpc("10.1.0.0/16").await?;
        let subnet = |name: &str, at: u8, zone: &str| {
            let spec = json!({"vpcId": vpc, "cidrBlock": format!("10.1.{at}.0/24"), "availabilityZone": zone});
            user.manifest("ec2/v1beta1/Subnet", name, spec)
        };
        let mut ids = Vec::new();
        for manifest in [subnet("a", 1, "us-east-1a"), subnet("b", 2, "us-east-1b")] {
            ids.push(settle(plane, &manifest).await?.external_name().await?);
        }
        plane.apply(&subnet("c", 1, "us-east-1a").observing(&ids[0])).await?;
        let pointers = ["a", "b", "c"].map(|name| json!({"name": user.named(name)}));
        let manifest =
            user.manifest("rds/v1beta1/SubnetGroup", "g", json!({"subnetIdRefs": pointers}));
        let seen = plane.apply(&manifest).await?.settled().await?;
        assert_eq!(seen["spec"]["forProvider"]["subnetIds"], json!(ids));
        let mut held =
            user.cloud.values("rds", "DescribeDBSubnetGroups", "SubnetIdentifier").await?;
        held.sort();
        ids.sort();
        assert_eq!(held, ids);
        Ok(())
    });
}

#[test]
fn selectors_are_answered_from_the_cache_and_a_write_wakes_only_those_that_it_concerns() {
    run(async {
        let stack = Stack::start(&BALANCERS, &[]).await?;
        let (plane, user) = (&stack.plane, stack.user().await?);
        let slow = json!({"exponentialFailureRateLimiter": {"baseDelay": "1h", "maxDelay": "1h"}});
        plane.apply(&user.provider_config().spec("reconciliationPolicy", slow)).await?;
        let vpc = settle(plane, &user.vpc("v", "10.1.0.0/16")).await?;
        let reads = async || anyhow::Ok(plane.requests(false).await?["vpcs"]);
        let passes = async || {
            anyhow::Ok(Metrics::of(&stack.process).await?.sum("jetbridge_passes_total", ""))
        };
        let (before, mut waiters) = (reads().await?, Vec::new());
        for at in 0..20 {
            let labels = json!({"app": "shop", "tier": at.to_string()});
            let spec = json!({"cidrBlock": format!("10.1.{at}.0/24"), "vpcIdSelector": {"matchLabels": labels}});
            waiters.push(
                plane.apply(&user.manifest("ec2/v1beta1/Subnet", &format!("n{at}"), spec)).await?,
            );
        }
        for waiter in &waiters {
            waiter.failing("waiting for a VPC that matches").await?;
        }
        assert_eq!(reads().await?, before);

        let before = passes().await?;
        vpc.patch(json!({"metadata": {"labels": {"app": "shop", "tier": "7"}}})).await?;
        vpc.reconcile().await?;
        waiters[7].settled().await?;
        let made = passes().await? - before;
        assert!((3.0..10.0).contains(&made), "{made} passes");
        let call = format!(
            "DescribeSubnets&Filter.1.Name=vpc-id&Filter.1.Value.1={}",
            vpc.external_name().await?
        );
        assert_eq!(user.cloud.values("ec2", &call, "cidrBlock").await?, ["10.1.7.0/24"]);
        Ok(())
    });
}
