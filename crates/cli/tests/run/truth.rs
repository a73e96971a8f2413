//! Conditions, plans and approvals say what holds now, and updates that do not last slow down.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use jetbridge_testkit::{ControlPlane, Controller, Fault, Postgres, Tools, condition, eventually};
use serde_json::{Value as Json, json};
use tokio::sync::watch;

use crate::world::*;

const APPROVED_PLAN: &str = "jetbridge.io/approved-plan";
const PAUSED: &str = "crossplane.io/paused";

#[test]
fn an_approval_does_not_wait_for_its_plan_to_come_back() {
    run(async {
        let (plane, user) = shared().await?;
        let vpc = plane.apply(&user.vpc("v", "10.1.0.0/16")).await?;
        vpc.settled().await?;
        vpc.edit(json!({"cidrBlock": "10.2.0.0/16"})).await?;
        vpc.failing("waits for approval").await?;
        let id = vpc.get().await?["status"]["plan"]["id"].clone();
        let back = json!({"metadata": {"annotations": {APPROVED_PLAN: id}}, "spec": {"forProvider": {"cidrBlock": "10.1.0.0/16"}}});
        vpc.patch(back).await?;
        vpc.settled().await?;
        vpc.edit(json!({"cidrBlock": "10.2.0.0/16"})).await?;
        vpc.failing("waits for approval").await?;
        assert_eq!(user.cloud.count("DeleteVpc"), 0);
        vpc.annotate(APPROVED_PLAN, vpc.get().await?["status"]["plan"]["id"].clone()).await?;
        is_the_only_one(&user, &vpc, "10.2.0.0/16").await
    });
}

#[test]
fn a_plan_shows_the_difference_at_the_end_of_a_long_policy() {
    run(async {
        let (plane, user) = shared().await?;
        let policy = |last: &str| {
            let statement = |n: usize, action| json!({"Sid": format!("s{n}"), "Effect": "Allow", "Action": action, "Resource": "*"});
            let statements =
                (0..12).map(|n| statement(n, if n == 11 { last } else { "s3:GetObject" }));
            json!({"policy": format!("{:#}", json!({"Version": "2012-10-17", "Statement": Vec::from_iter(statements)}))})
        };
        let resource =
            plane.apply(&user.manifest("iam/v1beta1/Policy", "p", policy("s3:PutObject"))).await?;
        resource.settled().await?;
        resource.annotate("jetbridge.io/approval", "All").await?;
        resource.edit(policy("*")).await?;
        resource.failing("waits for approval").await?;
        let change = resource.get().await?["status"]["plan"]["changes"][0].clone();
        assert_eq!(
            [&change["before"], &change["after"]],
            [
                r#"{"Statement":["…",{"Action":"s3:PutObject"}]}"#,
                r#"{"Statement":["…",{"Action":"*"}]}"#
            ]
        );
        Ok(())
    });
}

#[test]
fn alternating_reads_and_failing_updates_both_slow_down() {
    run(async {
        let is_odd = AtomicBool::new(false);
        let alternate = move |body: String| match is_odd.fetch_not(Ordering::Relaxed) {
            true => body.replace("\"second\"", "\"stale\""),
            false => body,
        };
        for (action, fault, words) in [
            ("DescribeSecret", Fault::Rewrite(Arc::new(alternate)), "still differs after"),
            ("UpdateSecret", Fault::Reject("InvalidRequestException"), "InvalidRequestException"),
        ] {
            let (plane, user) = shared().await?;
            let secret = plane.apply(&user.secret("s", json!({"description": "first"}))).await?;
            secret.settled().await?;
            user.cloud.proxy.inject(&user.cloud.access_key, action, usize::MAX, fault);
            secret.edit(json!({"description": "second"})).await?;
            let damped = async || {
                let seen = secret.reconcile().await?;
                holds(condition(&seen, "UpToDate")["reason"] == "UpdateLoop").map(|()| seen)
            };
            let seen = eventually("the damping", damped).await?;
            assert!(
                condition(&seen, "Synced")["message"].as_str().unwrap().contains(words),
                "{seen}"
            );
            let updates = user.cloud.count("UpdateSecret");
            for _ in 0..12 {
                secret.reconcile().await?;
            }
            // On a slow machine, the first two waits may end meanwhile.
            assert!(user.cloud.count("UpdateSecret") <= updates + 2);
            user.cloud.proxy.heal(&user.cloud.access_key);
            secret.edit(json!({"description": "third"})).await?;
            secret.settled().await?;
            assert_eq!(user.describe_secret("s").await?["Description"], "third");
        }
        Ok(())
    });
}

#[test]
fn no_condition_outlives_its_cause() {
    run(async {
        let (plane, user) = shared().await?;
        let is = |kind, status| move |seen: &Json| condition(seen, kind)["status"] == status;
        let hold = |action| {
            let (release, released) = watch::channel(false);
            user.cloud.proxy.inject(&user.cloud.access_key, action, 1, Fault::HoldReply(released));
            release
        };
        let spec = json!({"cidrBlock": "10.1.1.0/24", "vpcIdRef": {"name": user.named("v")}});
        let subnet = plane.apply(&user.manifest("ec2/v1beta1/Subnet", "s", spec)).await?;
        subnet.failing("which does not exist").await?;
        let create = hold("CreateSubnet");
        plane.apply(&user.vpc("v", "10.1.0.0/16")).await?;
        subnet.wait("to drop the reference's error", is("Synced", "Unknown")).await?;
        drop(create);
        subnet.settled().await?;

        subnet.edit(json!({"cidrBlock": "nonsense"})).await?;
        subnet.failing("cidrBlock").await?;
        assert!(is("UpToDate", "Unknown")(&subnet.get().await?));

        let delete = hold("DeleteSubnet");
        subnet.annotate("jetbridge.io/replacement", "DeleteFirst").await?;
        subnet.edit(json!({"cidrBlock": "10.1.2.0/24"})).await?;
        user.saw("DeleteSubnet", 1).await?;
        subnet.annotate(PAUSED, "true").await?;
        drop(delete);
        subnet.failing("Paused").await?;
        assert_eq!(user.cloud.count("CreateSubnet"), 1);
        assert!(is("Ready", "False")(&subnet.get().await?));
        subnet.annotate(PAUSED, Json::Null).await?;
        assert_eq!(subnet.settled().await?["status"]["atProvider"]["cidrBlock"], "10.1.2.0/24");
        Ok(())
    });
}

#[test]
fn a_hook_that_never_says_the_same_twice_runs_once_for_each_update() {
    run(async {
        let mut stack = Stack::own(&[]).await?;
        stack.controller.binary =
            std::path::Path::new(BINARY).with_file_name("examples/fickle_hook");
        stack.restart().await?;
        let user = stack.user().await?;
        let secret = stack.plane.apply(&user.secret("s", json!({"description": "d"}))).await?;
        secret.failing("still differs after 3 tries").await?;
        let (held, shown) = (user.describe_secret("s").await?, secret.get().await?);
        assert_eq!(held["Description"], shown["status"]["atProvider"]["description"]);
        // The check after the create may or may not have been quick enough to call it too.
        let calls = user.cloud.calls().into_iter().filter(|call| call.action == "UpdateSecret");
        let number = |body: &str| {
            serde_json::from_str::<Json>(body).unwrap()["Description"]
                .as_str()
                .unwrap()
                .parse()
                .unwrap()
        };
        let sent: Vec<usize> = calls.map(|call| number(&call.body)).collect();
        assert_eq!(sent, [sent[0], sent[0] + 1, sent[0] + 2]);
        Ok(())
    });
}

#[test]
fn an_adopted_role_gets_a_new_password_only_on_approval() {
    run(async {
        let (plane, server) = (ControlPlane::start().await?, Postgres::start("admin").await?);
        let (plugin, include) =
            (Tools::peers()?.plugin("postgresql")?, ["--include", "postgresql_role"]);
        plane.install(&generate("postgresql-adoption", &plugin, &include).join("crds")).await?;
        let _process = Controller::new(BINARY, &plugin).with(&include).start(&plane).await?;
        server.query("create role app login password 'old'").await?;
        plane.put_secret("default", "admin", "password", "admin").await?;
        plane.put_secret("default", "app", "password", "new").await?;
        let secret = |name: &str| json!({"namespace": "default", "name": name, "key": "password"});
        // Only a superuser could read a password's hash.
        let configuration = json!({"host": "127.0.0.1", "port": server.port, "username": "admin", "sslmode": "disable", "superuser": false, "passwordSecretRef": secret("admin")});
        plane.apply(&json!({"apiVersion": "postgresql.jetbridge.io/v1beta1", "kind": "ProviderConfig", "metadata": {"name": "default"}, "spec": {"configuration": configuration}})).await?;
        let manifest = json!({
            "apiVersion": "postgresql.jetbridge.io/v1alpha1", "kind": "Role", "metadata": {"name": "app"},
            "spec": {
                "forProvider": {"name": "app", "login": true, "passwordSecretRef": secret("app")},
                "writeConnectionSecretToRef": {"namespace": "default", "name": "details"},
            },
        });
        let role = plane.apply(&manifest.annotated(EXTERNAL_NAME, "app")).await?;
        let seen = role
            .wait("to say so", |role| condition(role, "UpToDate")["reason"] == "SecretNeverSent")
            .await?;
        let details = plane.secret("default", "details");
        assert!(details.data().await.unwrap_or_default().is_empty());
        server.query_as("app", "old", "select 1").await?;

        role.annotate(APPROVED_PLAN, seen["status"]["plan"]["id"].clone()).await?;
        role.settled().await?;
        server.query_as("app", &details.data().await?["attribute.password"], "select 1").await?;
        assert!(server.query_as("app", "old", "select 1").await.is_err());
        Ok(())
    });
}
