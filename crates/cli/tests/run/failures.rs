//! Each failure gives one clear message, and harms nothing else.

use std::process::Command;

use jetbridge_testkit::{Fault, Tools, condition};
use serde_json::json;

use crate::world::*;

/// The one line with which `run` refuses to start.
fn refusal(plugin: &std::path::Path) -> String {
    let folder = tempfile::tempdir().unwrap();
    let kubeconfig = json!({
        "current-context": "c",
        "clusters": [{"name": "c", "cluster": {"server": "http://127.0.0.1:1"}}],
        "contexts": [{"name": "c", "context": {"cluster": "c"}}],
    });
    std::fs::write(folder.path().join("config"), kubeconfig.to_string()).unwrap();
    let output = Command::new(BINARY)
        .arg("run")
        .arg("--plugin")
        .arg(plugin)
        .env_clear()
        .env("KUBECONFIG", folder.path().join("config"))
        .output()
        .unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), message.lines().count()), (Some(1), 1), "{message}");
    message
}

#[test]
fn a_missing_or_false_plugin_and_an_unreachable_cluster_stop_the_start() {
    assert!(
        refusal("/no/such/plugin".as_ref())
            .contains("cannot start the plugin /no/such/plugin: No such file")
    );
    assert!(refusal("/bin/false".as_ref()).contains("ended (exit status: 1) before its handshake"));
    assert!(refusal("/bin/pwd".as_ref()).contains("instead of a handshake"));
    assert!(
        refusal(&Tools::get().unwrap().plugin("random").unwrap())
            .contains("cannot reach the cluster at http://127.0.0.1:1")
    );
}

#[test]
fn a_missing_provider_config_and_an_invalid_field_are_named() {
    run(async {
        let (plane, user) = shared().await?;
        let late = user.named("late");
        let waiting = plane
            .apply(
                &user.secret("waiting", json!({})).spec("providerConfigRef", json!({"name": late})),
            )
            .await?;
        let invalid =
            plane.apply(&user.secret("invalid", json!({"recoveryWindowInDays": 3}))).await?;
        let nested =
            plane.apply(&user.secret("nested", json!({"replica": [{"kmsKeyId": "k"}]}))).await?;
        waiting
            .failing(&format!("spec.providerConfigRef: ProviderConfig {late} does not exist"))
            .await?;
        invalid.failing("spec.forProvider.recoveryWindowInDays: ").await?;
        nested.failing("spec.forProvider.replica").await?;
        plane.apply(&user.secret("fine", json!({}))).await?.settled().await?;
        assert_eq!(user.cloud.writes(), ["CreateSecret"]);
        invalid.reconcile().await?;
        assert_eq!(
            invalid.events().await?.iter().filter(|event| event.starts_with("Cannot")).count(),
            1
        );
        invalid.delete_and_wait().await?;

        let mut config = user.provider_config();
        config["metadata"]["name"] = late.into();
        plane.apply(&config).await?;
        waiting.settled().await.map(drop)
    });
}

#[test]
fn a_create_that_fails_halfway_is_finished_in_place() {
    run(async {
        let (plane, user) = shared().await?;
        user.cloud.proxy.inject(
            &user.cloud.access_key,
            "PutRetentionPolicy",
            1,
            Fault::Reject("InvalidParameterException"),
        );
        let group = plane
            .apply(&user.manifest(
                "cloudwatchlogs/v1beta1/Group",
                "g",
                json!({"retentionInDays": 14}),
            ))
            .await?;
        group.event("rejected by the proxy").await?;
        group.settled().await?;
        let held = user.cloud.json("logs", "DescribeLogGroups", json!({})).await?;
        assert_eq!(held["logGroups"][0]["retentionInDays"], 14);
        assert_eq!(
            user.cloud.writes(),
            ["CreateLogGroup", "PutRetentionPolicy", "PutRetentionPolicy"]
        );
        assert!(
            !group.events().await?.iter().any(|event| event.starts_with("Adopted")),
            "the partial state was kept"
        );
        Ok(())
    });
}

#[test]
fn a_create_that_the_cloud_refuses_is_tried_again() {
    run(async {
        let (plane, user) = shared().await?;
        user.cloud.proxy.inject(
            &user.cloud.access_key,
            "CreateVpc",
            2,
            Fault::Reject("VpcLimitExceeded"),
        );
        let vpc = plane.apply(&user.vpc("v", "10.1.0.0/16")).await?;
        vpc.event("VpcLimitExceeded").await?;
        vpc.settled().await?;
        assert_eq!(user.cloud.vpcs("10.1.0.0/16").await?, [vpc.external_name().await?]);
        Ok(())
    });
}

#[test]
fn a_rejected_update_shows_without_flapping_and_clears_when_repaired() {
    run(async {
        let (plane, user) = shared().await?;
        let document = |effect: &str| {
            json!({"Version": "2012-10-17", "Statement": [{"Effect": effect, "Action": "s3:*", "Resource": "*"}]}).to_string()
        };
        let policy = plane
            .apply(&user.manifest("iam/v1beta1/Policy", "p", json!({"policy": document("Allow")})))
            .await?;
        policy.settled().await?;
        policy.edit(json!({"policy": document("Perhaps")})).await?;
        policy.failing("MalformedPolicyDocument").await?;
        let (first, later) = (policy.get().await?, policy.reconcile().await?);
        for (kind, status) in [("Ready", "True"), ("Synced", "False")] {
            assert_eq!(condition(&later, kind)["status"], status);
            assert_eq!(
                condition(&later, kind)["lastTransitionTime"],
                condition(&first, kind)["lastTransitionTime"]
            );
        }
        policy.edit(json!({"policy": document("Deny")})).await?;
        let repaired = policy.settled().await?;
        assert!(
            repaired["status"]["conditions"]
                .as_array()
                .unwrap()
                .iter()
                .all(|condition| condition["status"] == "True")
        );
        Ok(())
    });
}
