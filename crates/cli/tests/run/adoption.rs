//! Objects that exist already: orphans, imports, observation, and lost or foreign state.

use jetbridge_testkit::condition;
use kube::{
    ResourceExt,
    api::{WatchEvent, WatchParams},
};
use serde_json::json;

use crate::world::*;

#[test]
fn an_orphaned_bucket_is_adopted_again_and_left_in_peace() {
    run(async {
        let (plane, user) = shared().await?;
        let manifest = |tags| {
            user.manifest("s3/v1beta2/Bucket", "b", json!({"tags": tags}))
                .spec("deletionPolicy", "Orphan".into())
        };
        let bucket = plane.apply(&manifest(json!({"a": "1"}))).await?;
        bucket.settled().await?;
        bucket.delete_and_wait().await?;
        assert!(plane.state_of(&bucket).await?.is_empty());
        let encryption = "<ServerSideEncryptionConfiguration><Rule><ApplyServerSideEncryptionByDefault><SSEAlgorithm>AES256</SSEAlgorithm>\
            </ApplyServerSideEncryptionByDefault></Rule></ServerSideEncryptionConfiguration>";
        user.cloud.s3("PUT", &format!("/{}?encryption", bucket.name), encryption).await?;

        let before = user.cloud.writes();
        let adopted = plane.apply(&manifest(json!({"a": "1"}))).await?.settled().await?;
        assert!(
            adopted["status"]["atProvider"]["serverSideEncryptionConfiguration"]
                .to_string()
                .contains("AES256")
        );
        user.assert_quiet(&bucket).await?;
        assert_eq!(user.cloud.writes(), before);

        // With a spec that differs, and an update that has to wait, it is Ready all the same.
        bucket.delete_and_wait().await?;
        plane
            .apply(&manifest(json!({"a": "changed"})).annotated("jetbridge.io/approval", "All"))
            .await?;
        bucket.failing("waits for approval").await?;
        assert_eq!(condition(&bucket.get().await?, "Ready")["status"], "True");
        bucket.annotate("jetbridge.io/approval", json!(null)).await?;
        bucket.settled().await?;
        assert!(
            user.cloud
                .s3("GET", &format!("/{}?tagging", bucket.name), "")
                .await?
                .contains("changed")
        );
        assert!(
            user.cloud
                .s3("GET", &format!("/{}?encryption", bucket.name), "")
                .await?
                .contains("AES256")
        );
        user.assert_quiet(&bucket).await
    });
}

#[test]
fn an_observed_vpc_is_ready_with_its_first_status_and_never_written_to() {
    run(async {
        use futures::TryStreamExt;
        let (plane, user) = shared().await?;
        let cloud = user.cloud.in_region("eu-west-1");
        let id = cloud.create_vpc("10.4.0.0/16").await?;
        cloud
            .query("ec2", &format!("CreateTags&ResourceId.1={id}&Tag.1.Key=a&Tag.1.Value=1"))
            .await?;
        let vpcs = plane.api("ec2.aws.upbound.io/v1beta1", "VPC", None);
        let since = vpcs.list(&Default::default()).await?.metadata.resource_version.unwrap();
        let vpc = plane
            .apply(
                &user
                    .manifest("ec2/v1beta1/VPC", "v", json!({"region": "eu-west-1"}))
                    .observing(&id),
            )
            .await?;

        vpc.settled().await?;
        let mut events = Box::pin(vpcs.watch(&WatchParams::default(), &since).await?);
        let first = loop {
            match events.try_next().await?.expect("the watch ended") {
                WatchEvent::Modified(seen)
                    if seen.name_any() == vpc.name && !seen.data["status"].is_null() =>
                {
                    break seen.data;
                }
                _ => {}
            }
        };
        assert!(
            ["Ready", "Synced", "UpToDate"]
                .iter()
                .all(|kind| condition(&first, kind)["status"] == "True"),
            "{first}"
        );
        assert_eq!(first["status"]["atProvider"]["cidrBlock"], "10.4.0.0/16");
        assert_eq!(first["status"]["atProvider"]["tags"], json!({"a": "1"}));

        // What the spec does set makes a drift report.
        vpc.edit(json!({"tags": {"a": "2"}})).await?;
        let drifted = vpc
            .wait("to report drift", |vpc| condition(vpc, "UpToDate")["status"] == "False")
            .await?;
        assert_eq!(
            drifted["status"]["plan"]["changes"],
            json!([{"path": "spec.forProvider.tags[a]", "before": "\"1\"", "after": "\"2\""}])
        );
        assert_eq!(condition(&drifted, "Synced")["status"], "True");
        vpc.delete_and_wait().await?;
        assert_eq!(cloud.vpcs("10.4.0.0/16").await?, [id]);
        assert!(user.cloud.writes().is_empty());
        Ok(())
    });
}

#[test]
fn an_imported_secret_keeps_its_recovery_window_when_deleted_at_once() {
    run(async {
        let (plane, user) = shared().await?;
        for (name, policies) in
            [("full", json!(["*"])), ("delete-only", json!(["Observe", "Delete"]))]
        {
            let arn = user.create_secret(json!({"Name": name})).await?;
            let secret = plane
                .apply(
                    &user
                        .secret(name, json!({}))
                        .annotated(EXTERNAL_NAME, &arn)
                        .spec("managementPolicies", policies),
                )
                .await?;
            secret.settled().await?;
            secret.delete_and_wait().await?;
            assert!(
                !user.describe_secret(name).await?["DeletedDate"].is_null(),
                "{name} can still be restored"
            );
            let call =
                user.cloud.calls().into_iter().rfind(|call| call.action == "DeleteSecret").unwrap();
            assert!(call.body.contains(r#""RecoveryWindowInDays":30"#), "{}", call.body);
        }
        assert_eq!(user.cloud.writes(), ["DeleteSecret", "DeleteSecret"]);
        Ok(())
    });
}

#[test]
fn a_delete_goes_by_the_deletion_arguments_of_the_latest_spec() {
    run(async {
        let (plane, user) = shared().await?;
        let secret = plane.apply(&user.secret("s", json!({"recoveryWindowInDays": 0}))).await?;
        secret.settled().await?;
        secret.annotate("crossplane.io/paused", "true").await?;
        secret.failing("Paused").await?;
        secret.edit(json!({"recoveryWindowInDays": null})).await?;
        secret.delete().await?;
        secret.annotate("crossplane.io/paused", json!(null)).await?;
        secret.gone().await?;
        assert!(
            !user.describe_secret("s").await?["DeletedDate"].is_null(),
            "it can still be restored"
        );
        Ok(())
    });
}

#[test]
fn a_newcomer_with_an_old_name_never_touches_the_old_object() {
    run(async {
        let (plane, user) = shared().await?;
        let vpc = plane.apply(&user.vpc("v", "10.5.0.0/16")).await?;
        vpc.settled().await?;
        let first = vpc.external_name().await?;
        vpc.annotate("crossplane.io/paused", "true").await?;
        vpc.failing("Paused").await?;
        vpc.patch(json!({"metadata": {"finalizers": null}})).await?;
        vpc.delete_and_wait().await?;
        let since = user.cloud.calls().len();

        plane.apply(&user.vpc("v", "10.6.0.0/16")).await?.settled().await?;
        assert_eq!(user.cloud.vpcs("10.6.0.0/16").await?, [vpc.external_name().await?]);
        vpc.delete_and_wait().await?;
        assert_eq!(user.cloud.vpcs("10.5.0.0/16").await?, std::slice::from_ref(&first));
        assert!(!user.cloud.calls()[since..].iter().any(|call| call.body.contains(&first)));
        let kept = plane.state_of(&vpc).await?;
        assert!(kept.len() == 1 && kept[0].name.contains("-aside-"));
        Ok(())
    });
}

#[test]
fn lost_state_and_restores_from_backup_write_nothing_to_the_cloud() {
    run(async {
        let (plane, user) = shared().await?;
        let secret = plane
            .apply(&user.secret("s", json!({"recoveryWindowInDays": 7, "tags": {"a": "1"}})))
            .await?;
        secret.settled().await?;
        lose_state(plane, &secret).await?;
        user.assert_quiet(&secret).await?;
        secret.event("AdoptedExternalResource").await?;

        for with_state in [true, false] {
            secret.annotate("crossplane.io/paused", "true").await?;
            secret.failing("Paused").await?;
            let mut backup = secret.get().await?;
            secret.patch(json!({"metadata": {"finalizers": null}})).await?;
            secret.delete_and_wait().await?;
            if !with_state {
                lose_state(plane, &secret).await?;
            }
            backup.as_object_mut().unwrap().remove("status");
            backup["metadata"] =
                json!({"name": secret.name, "annotations": backup["metadata"]["annotations"]});
            plane
                .apply(&backup.annotated("crossplane.io/paused", "false"))
                .await?
                .settled()
                .await?;
            assert_eq!(plane.state_of(&secret).await?.len(), 1);
        }
        assert_eq!(user.cloud.writes(), ["CreateSecret"]);
        Ok(())
    });
}

#[test]
fn an_object_that_cannot_be_found_is_never_made_anew() {
    run(async {
        let (plane, user) = shared().await?;
        let vpc = plane
            .apply(&user.vpc("v", "10.7.0.0/16").annotated(EXTERNAL_NAME, "vpc-0badc0de"))
            .await?;
        assert!(vpc.failing("cannot be recovered").await?.contains("vpc-0badc0de"));
        vpc.delete_and_wait().await?;
        assert!(user.cloud.writes().is_empty());
        Ok(())
    });
}

#[test]
fn a_whole_id_finds_an_object_and_never_creates_one() {
    run(async {
        let (plane, user) = shared().await?;
        let arn = format!("arn:aws:sns:us-east-1:{}:mistyped", user.cloud.id);
        let topic = plane
            .apply(
                &user.manifest("sns/v1beta1/Topic", "t", json!({})).annotated(EXTERNAL_NAME, &arn),
            )
            .await?;
        topic.failing("set it to the bare name").await?;
        assert!(user.cloud.writes().is_empty());
        Ok(())
    });
}

#[test]
fn changing_the_external_name_moves_on_and_leaves_the_old_object() {
    run(async {
        let (plane, user) = shared().await?;
        let vpc = plane.apply(&user.vpc("v", "10.8.0.0/16")).await?;
        vpc.settled().await?;
        let (first, second) =
            (vpc.external_name().await?, user.cloud.create_vpc("10.8.0.0/16").await?);
        vpc.annotate(EXTERNAL_NAME, second.as_str()).await?;
        vpc.wait("to move on", |vpc| vpc["status"]["atProvider"]["id"] == second).await?;
        vpc.delete_and_wait().await?;
        assert_eq!(user.cloud.vpcs("10.8.0.0/16").await?, [first]);
        Ok(())
    });
}

#[test]
fn unreadable_state_is_refused_and_left_untouched() {
    run(async {
        let (plane, user) = shared().await?;
        let secret = plane.apply(&user.secret("s", json!({}))).await?;
        secret.settled().await?;
        let state = plane.state_of(&secret).await?.remove(0);
        for (envelope, message) in
            [("jetbridge-state 2\nx", "upgrade jetbridge"), ("jetbridge-state 1\nx", "damaged")]
        {
            state.patch(json!({"stringData": {"state": envelope}})).await?;
            secret.reconcile().await?;
            assert!(secret.failing(message).await?.contains(&state.name));
            assert_eq!(state.data().await?["state"], envelope);
        }
        assert_eq!(user.cloud.writes(), ["CreateSecret"]);
        Ok(())
    });
}

#[test]
fn a_table_is_observed_by_name_alone() {
    run(async {
        let (plane, user) = shared().await?;
        let keys = |hash: &str| json!([{"AttributeName": hash, "KeyType": "HASH"}, {"AttributeName": "sort", "KeyType": "RANGE"}]);
        let attributes = ["id", "sort", "other"]
            .map(|name| json!({"AttributeName": name, "AttributeType": "S"}));
        let index = json!({"IndexName": "by-other", "KeySchema": keys("other"), "Projection": {"ProjectionType": "ALL"}});
        let table = json!({"TableName": "orders", "BillingMode": "PAY_PER_REQUEST", "KeySchema": keys("id"), "AttributeDefinitions": attributes, "GlobalSecondaryIndexes": [index]});
        user.cloud.json("dynamodb", "CreateTable", table).await?;
        let table = plane
            .apply(&user.manifest("dynamodb/v1beta2/Table", "t", json!({})).observing("orders"))
            .await?;
        let seen = table
            .wait("to be Synced", |table| condition(table, "Synced")["status"] == "True")
            .await?;
        assert_eq!(condition(&seen, "Ready")["status"], "True");
        assert_eq!(seen["status"]["atProvider"]["rangeKey"], "sort");
        assert_eq!(seen["status"]["atProvider"]["globalSecondaryIndex"][0]["name"], "by-other");
        assert!(user.cloud.writes().is_empty());
        Ok(())
    });
}

#[test]
fn a_policy_is_observed_by_its_arn_and_a_wrong_name_shows_the_id_tried() {
    run(async {
        let (plane, user) = shared().await?;
        let policy = |name, id| user.manifest("iam/v1beta1/Policy", name, json!({})).observing(id);
        let owned = plane.apply(&policy("a", "arn:aws:iam::aws:policy/ReadOnlyAccess")).await?;
        let seen = owned
            .wait("to be Ready", |policy| condition(policy, "Ready")["status"] == "True")
            .await?;
        assert!(seen["status"]["atProvider"]["policy"].as_str().unwrap().contains("Statement"));
        plane
            .apply(&policy("b", "nothing"))
            .await?
            .failing(&format!("arn:aws:iam::{}:policy/nothing", user.cloud.id))
            .await
            .map(drop)
    });
}

#[test]
fn a_topic_is_observed_by_a_second_resource_and_a_missing_id_input_is_named() {
    run(async {
        let (plane, user) = shared().await?;
        let topic = plane.apply(&user.manifest("sns/v1beta1/Topic", "t", json!({}))).await?;
        let created = topic.settled().await?;
        let observed = plane
            .apply(&user.manifest("sns/v1beta1/Topic", "o", json!({})).observing(&topic.name))
            .await?
            .settled()
            .await?;
        assert_eq!(observed["status"]["atProvider"]["arn"], created["status"]["atProvider"]["arn"]);

        let lifecycle = user
            .manifest("ecr/v1beta1/LifecyclePolicy", "l", json!({}))
            .spec("managementPolicies", json!(["Observe"]));
        plane.apply(&lifecycle).await?.failing("crossplane.io/external-name").await?;
        assert!(!user.cloud.calls().iter().any(|call| call.service == "ecr"));
        Ok(())
    });
}
