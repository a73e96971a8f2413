//! Kills, outages and removals at the worst moment.

use std::sync::Arc;

use jetbridge_testkit::{Fault, condition, eventually};
use serde_json::json;
use tokio::sync::watch;

use crate::world::*;

#[test]
fn a_create_whose_result_was_lost_is_found_by_its_token() {
    run(async {
        let mut stack = Stack::own(&[]).await?;
        let user = stack.user().await?;
        // The same manifest made this one in another cluster. Only the token tells them apart.
        let twin = user.cloud.create_vpc("10.9.0.0/16").await?;
        let tag = format!("Tag.1.Key=crossplane-name&Tag.1.Value={}", user.named("a"));
        user.cloud.query("ec2", &format!("CreateTags&ResourceId.1={twin}&{tag}")).await?;

        let (vpc, _held) = begin_create(&stack, &user, "a", "10.1.0.0/16").await?;
        stack.restart().await?;
        is_the_only_one(&user, &vpc, "10.1.0.0/16").await?;
        user.assert_quiet(&vpc).await?;

        let (vpc, _held) = begin_create(&stack, &user, "b", "10.2.0.0/16").await?;
        stack.process.kill_children()?;
        is_the_only_one(&user, &vpc, "10.2.0.0/16").await?;

        let lie = Fault::FailAfterwards(501, "NotImplemented");
        user.cloud.proxy.inject(&user.cloud.access_key, "CreateVpc", 1, lie);
        let vpc = stack.plane.apply(&user.vpc("c", "10.3.0.0/16")).await?;
        vpc.event("StatusCode: 501").await?;
        is_the_only_one(&user, &vpc, "10.3.0.0/16").await?;

        let (vpc, _held) = begin_create(&stack, &user, "d", "10.4.0.0/16").await?;
        stack.process.kill().await?;
        vpc.delete().await?;
        stack.process = stack.controller.start(&stack.plane).await?;
        vpc.gone().await?;
        assert!(user.cloud.vpcs("10.4.0.0/16").await?.is_empty());
        assert_eq!(user.cloud.count("CreateVpc"), 4);
        Ok(())
    });
}

#[test]
fn an_approved_replacement_happens_once_though_each_half_is_cut_off() {
    run(async {
        let generated = Stack::generate("aws-ecr", "aws_ecr_{lifecycle_policy,repository}");
        let mut stack = Stack::start(&generated, &[]).await?;
        let user = stack.user().await?;
        let repository = json!({"repositoryName": "images"});
        user.cloud.json("ecr", "CreateRepository", repository.clone()).await?;
        let keeping = |count: u32| {
            let selection = json!({"tagStatus": "any", "countType": "imageCountMoreThan", "countNumber": count});
            json!({"rules": [{"rulePriority": 1, "selection": selection, "action": {"type": "expire"}}]}).to_string()
        };
        let spec = json!({"repository": "images", "policy": keeping(30)});
        let policy =
            stack.plane.apply(&user.manifest("ecr/v1beta1/LifecyclePolicy", "p", spec)).await?;
        policy.settled().await?;
        policy.edit(json!({"policy": keeping(77)})).await?;
        policy.failing("spec.forProvider.policy forces a replacement").await?;
        assert_eq!(user.cloud.writes(), ["PutLifecyclePolicy"]);

        let (_held, released) = watch::channel(false);
        for action in ["DeleteLifecyclePolicy", "PutLifecyclePolicy"] {
            user.cloud.proxy.inject(
                &user.cloud.access_key,
                action,
                1,
                Fault::HoldReply(released.clone()),
            );
        }
        let in_cloud =
            async || user.cloud.json("ecr", "GetLifecyclePolicy", repository.clone()).await;
        policy
            .annotate(
                "jetbridge.io/approved-plan",
                policy.get().await?["status"]["plan"]["id"].clone(),
            )
            .await?;
        eventually("the delete", async || holds(in_cloud().await.is_err())).await?;
        stack.restart().await?;
        eventually("the create", in_cloud).await?;
        stack.restart().await?;
        policy.settled().await?;
        user.assert_quiet(&policy).await?;
        assert!(in_cloud().await?["lifecyclePolicyText"].as_str().unwrap().contains("77"));
        assert_eq!(
            user.cloud.writes(),
            ["PutLifecyclePolicy", "DeleteLifecyclePolicy", "PutLifecyclePolicy"]
        );

        // The same where the successor has another ID.
        let moving = user
            .manifest("ecr/v1beta2/Repository", "r", json!({}))
            .annotated("jetbridge.io/replacement", "DeleteFirst");
        let moving = stack.plane.apply(&moving).await?;
        moving.settled().await?;
        for action in ["DeleteRepository", "CreateRepository"] {
            user.cloud.proxy.inject(
                &user.cloud.access_key,
                action,
                1,
                Fault::HoldReply(released.clone()),
            );
        }
        let is_in = async |region| {
            let named = json!({"repositoryNames": [moving.name]});
            user.cloud.in_region(region).json("ecr", "DescribeRepositories", named).await.is_ok()
        };
        moving.edit(json!({"region": "eu-west-1"})).await?;
        eventually("the delete", async || holds(!is_in("us-east-1").await)).await?;
        stack.restart().await?;
        eventually("the create", async || holds(is_in("eu-west-1").await)).await?;
        stack.restart().await?;
        moving.settled().await?;
        assert_eq!(user.cloud.count("CreateRepository"), 2);
        Ok(())
    });
}

#[test]
fn without_a_token_an_unfinished_create_stops_until_a_person_says_what_happened() {
    run(async {
        let mut stack = Stack::own(&["--skip-default-tags"]).await?;
        let user = stack.user().await?;
        let bystander = stack.plane.apply(&user.secret("s", json!({}))).await?;
        bystander.settled().await?;

        let (vpc, _held) = begin_create(&stack, &user, "a", "10.1.0.0/16").await?;
        stack.restart().await?;
        assert!(
            vpc.failing("cannot determine the result of the create").await?.contains(EXTERNAL_NAME)
        );
        user.assert_quiet(&vpc).await?;
        let id = user.cloud.vpcs("10.1.0.0/16").await?.remove(0);
        vpc.annotate(EXTERNAL_NAME, id.as_str()).await?;
        assert_eq!(vpc.settled().await?["status"]["atProvider"]["id"], id);

        let (vpc, _held) = begin_create(&stack, &user, "b", "10.2.0.0/16").await?;
        stack.process.kill_children()?;
        vpc.event("the plugin ended (signal: 9").await?;
        vpc.failing("cannot determine the result of the create").await?;
        bystander.edit(json!({"description": "served by a new process"})).await?;
        bystander.settled().await?;
        assert_eq!(user.cloud.count("CreateVpc"), 2);

        let stray = user.cloud.vpcs("10.2.0.0/16").await?.remove(0);
        user.cloud.query("ec2", &format!("DeleteVpc&VpcId={stray}")).await?;
        vpc.annotate("crossplane.io/external-create-pending", json!(null)).await?;
        vpc.settled().await?;
        assert_eq!(user.cloud.vpcs("10.2.0.0/16").await?, [vpc.external_name().await?]);
        Ok(())
    });
}

#[test]
fn a_shutdown_interrupts_a_stuck_create_and_stores_its_partial_state() {
    run(async {
        let mut stack = Stack::own(&[]).await?;
        let user = stack.user().await?;
        let (_held, released) = watch::channel(false);
        user.cloud.proxy.inject(
            &user.cloud.access_key,
            "DescribeVpcs",
            1,
            Fault::HoldReply(released),
        );
        let vpc = stack.plane.apply(&user.vpc("v", "10.1.0.0/16")).await?;
        user.saw("DescribeVpcs", 1).await?;
        let since = std::time::Instant::now();
        stack.process.terminate()?;
        assert!(stack.process.wait().await?.success());
        assert!(since.elapsed().as_secs() < 30, "a pod gets 30 s");

        stack.process = stack.controller.start(&stack.plane).await?;
        is_the_only_one(&user, &vpc, "10.1.0.0/16").await?;
        Ok(())
    });
}

#[test]
fn a_database_whose_create_was_interrupted_is_not_ready_until_it_is_available() {
    run(async {
        let mut stack = Stack::start(&Stack::generate("aws-db", "aws_db_instance"), &[]).await?;
        let user = stack.user().await?;
        let show = |status: &'static str| {
            let edit = move |reply: String| {
                reply.replace("<DBInstanceStatus>available", &format!("<DBInstanceStatus>{status}"))
            };
            let (proxy, key) = (&user.cloud.proxy, &user.cloud.access_key);
            proxy.heal(key);
            proxy.inject(key, "DescribeDBInstances", usize::MAX, Fault::Rewrite(Arc::new(edit)));
        };
        show("creating");
        let spec = json!({
            "identifier": "db", "engine": "postgres", "instanceClass": "db.t3.micro", "allocatedStorage": 20, "username": "app",
            "autoGeneratePassword": true, "passwordSecretRef": {"namespace": "default", "name": "db", "key": "password"},
        });
        let database =
            stack.plane.apply(&user.manifest("rds/v1beta3/Instance", "db", spec)).await?;
        database.wait("to be under way", |_| user.cloud.count("CreateDBInstance") == 1).await?;
        database.wait("to say so", |db| condition(db, "Ready")["reason"] == "Creating").await?;
        stack.process.terminate()?;
        stack.process.wait().await?;
        stack.process = stack.controller.start(&stack.plane).await?;

        let creating = database.reconcile().await?;
        assert_eq!(creating["status"]["atProvider"]["status"], "creating");
        let ready = condition(&creating, "Ready");
        let why = ready["message"].as_str().unwrap();
        assert!(ready["status"] == "False" && why.contains("status is available"), "{ready}");
        assert!(why.contains("Its create ended in an error: waiting for RDS"), "{why}");
        for status in ["available", "modifying"] {
            show(status);
            let later = database.reconcile().await?;
            assert_eq!(later["status"]["atProvider"]["status"], status);
            assert_eq!(condition(&later, "Ready")["status"], "True", "{}", later["status"]);
        }
        assert_eq!(user.cloud.count("CreateDBInstance"), 1);
        Ok(())
    });
}

#[test]
fn a_lost_create_of_a_kind_that_cannot_be_listed_is_found_through_the_tagging_api() {
    run(async {
        let generated = Stack::generate("aws-gateway", "aws_customer_gateway");
        let stack = Stack::start(&generated, &[]).await?;
        let user = stack.user().await?;
        let lie = Fault::FailAfterwards(501, "NotImplemented");
        user.cloud.proxy.inject(&user.cloud.access_key, "CreateCustomerGateway", 1, lie);
        let spec = json!({"region": "eu-west-1", "bgpAsn": "65000", "ipAddress": "192.0.2.1", "type": "ipsec.1"});
        let gateway = user.manifest("ec2/v1beta1/CustomerGateway", "g", spec);
        let gateway = stack.plane.apply(&gateway).await?;
        gateway.event("carries the token").await?;
        gateway.settled().await?;
        let there = user.cloud.in_region("eu-west-1");
        let held = there.values("ec2", "DescribeCustomerGateways", "customerGatewayId").await?;
        assert_eq!(held, [gateway.external_name().await?]);
        Ok(())
    });
}

#[test]
fn deleting_a_crd_deletes_nothing_in_the_cloud() {
    run(async {
        let stack = Stack::own(&[]).await?;
        let user = stack.user().await?;
        let vpc = stack.plane.apply(&user.vpc("v", "10.1.0.0/16")).await?;
        vpc.settled().await?;
        let id = vpc.external_name().await?;
        stack
            .plane
            .object(
                "apiextensions.k8s.io/v1",
                "CustomResourceDefinition",
                None,
                "vpcs.ec2.aws.upbound.io",
            )
            .delete_and_wait()
            .await?;
        assert_eq!(user.cloud.vpcs("10.1.0.0/16").await?, std::slice::from_ref(&id));

        // The kind is served again as soon as its CRD is back.
        let writes = user.cloud.writes();
        stack.reinstall().await?;
        stack
            .plane
            .apply(&user.vpc("v", "10.1.0.0/16").annotated(EXTERNAL_NAME, &id))
            .await?
            .settled()
            .await?;
        assert_eq!(user.cloud.writes(), writes);
        assert_eq!(user.cloud.count("DeleteVpc"), 0);
        Ok(())
    });
}

#[test]
fn a_create_whose_read_back_fails_is_finished_in_place() {
    run(async {
        let stack = Stack::own(&[]).await?;
        let user = stack.user().await?;
        let proxy = &user.cloud.proxy;
        proxy.inject(&user.cloud.access_key, "DescribeSecret", usize::MAX, Fault::Unavailable);
        let secret = stack.plane.apply(&user.secret("s", json!({}))).await?;
        secret.failing("DescribeSecret").await?;
        proxy.heal(&user.cloud.access_key);
        secret.settled().await?;
        assert_eq!(user.describe_secret("s").await?["ARN"], secret.external_name().await?);
        assert_eq!(user.cloud.count("CreateSecret"), 1);
        Ok(())
    });
}
