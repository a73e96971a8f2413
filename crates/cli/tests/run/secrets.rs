//! Secret inputs and connection Secrets.

use std::io::Read;

use anyhow::Result;
use jetbridge_testkit::{Fault, eventually};
use serde_json::{Value as Json, json};

use crate::world::*;

async fn parameter(user: &User, name: &str) -> Result<Json> {
    Ok(user
        .cloud
        .json("ssm", "GetParameter", json!({"Name": name, "WithDecryption": true}))
        .await?["Parameter"]["Value"]
        .clone())
}

fn input(user: &User) -> Json {
    json!({"namespace": "default", "name": user.named("input"), "key": "value"})
}

#[test]
fn a_secret_input_is_followed_never_shown_and_not_needed_for_a_delete() {
    run(async {
        let (plane, user) = shared().await?;
        let resource = plane
            .apply(&user.manifest(
                "ssm/v1beta1/Parameter",
                "p",
                json!({"type": "SecureString", "valueSecretRef": input(&user)}),
            ))
            .await?;
        resource.failing("spec.forProvider.valueSecretRef: Secret default/input-").await?;
        assert!(user.cloud.writes().is_empty());
        let put = async |value: &str| {
            plane.put_secret("default", &user.named("input"), "value", value).await
        };
        for value in ["marker-one", "marker-two"] {
            put(value).await?;
            eventually("the new value", async || {
                holds(parameter(&user, &resource.name).await? == value)
            })
            .await?;
            resource.settled().await?;
        }

        // A cloud that quotes the value in its refusal, and a plan that has to show the change.
        user.cloud.proxy.inject(
            &user.cloud.access_key,
            "PutParameter",
            1,
            Fault::Reject("NoGood-marker-three"),
        );
        put("marker-three").await?;
        resource.event("NoGood-(sensitive)").await?;
        eventually("the retry", async || {
            holds(parameter(&user, &resource.name).await? == "marker-three")
        })
        .await?;
        resource.annotate("jetbridge.io/approval", "All").await?;
        let secret = put("marker-four").await?;
        resource.failing("waits for approval").await?;
        let seen = resource.get().await?;
        assert_eq!(seen["status"]["plan"]["changes"][0]["after"], "(sensitive)");
        let log = Stack::shared().await?.process.log();
        for shown in [seen.to_string(), resource.events().await?.join("\n"), log] {
            assert!(
                !["marker-one", "marker-two", "marker-three", "marker-four", "secret-of-"]
                    .iter()
                    .any(|marker| shown.contains(marker))
            );
        }

        secret.delete_and_wait().await?;
        resource.delete_and_wait().await?;
        assert!(parameter(&user, &resource.name).await.is_err());
        Ok(())
    });
}

#[test]
fn a_write_only_value_is_sent_when_it_changes_and_never_stored() {
    run(async {
        let (plane, user) = shared().await?;
        plane.put_secret("default", &user.named("input"), "value", "write-only-1").await?;
        let resource = plane
            .apply(&user.manifest(
                "ssm/v1beta1/Parameter",
                "p",
                json!({"type": "SecureString", "valueWoSecretRef": input(&user)}),
            ))
            .await?;
        resource.settled().await?;
        user.assert_quiet(&resource).await?;
        plane.put_secret("default", &user.named("input"), "value", "write-only-2").await?;
        resource
            .wait("to advance", |seen| seen["status"]["atProvider"]["valueWoVersion"] == 2)
            .await?;
        assert_eq!(parameter(&user, &resource.name).await?, "write-only-2");
        resource.settled().await?;
        user.assert_quiet(&resource).await?;

        let stored: k8s_openapi::api::core::v1::Secret =
            serde_json::from_value(plane.state_of(&resource).await?[0].get().await?)?;
        let (envelope, mut record) = (&stored.data.unwrap()["state"].0, String::new());
        flate2::read::GzDecoder::new(envelope.strip_prefix(b"jetbridge-state 1\n").unwrap())
            .read_to_string(&mut record)?;
        assert!(record.contains("value_wo") && !record.contains("write-only-"));
        Ok(())
    });
}

#[test]
fn both_kinds_of_parameter_can_be_observed_and_only_the_plain_one_in_status() {
    run(async {
        let (plane, user) = shared().await?;
        for kind in ["String", "SecureString"] {
            let (name, value) = (kind.to_lowercase(), format!("value-of-{kind}"));
            user.cloud
                .json("ssm", "PutParameter", json!({"Name": name, "Type": kind, "Value": value}))
                .await?;
            let output = json!({"namespace": "default", "name": user.named(&name)});
            let manifest = user
                .manifest("ssm/v1beta1/Parameter", &name, json!({}))
                .observing(&name)
                .spec("writeConnectionSecretToRef", output);
            let seen = plane
                .apply(&manifest)
                .await?
                .wait("to be observed", |seen| !seen["status"]["atProvider"].is_null())
                .await?;
            assert_eq!(
                plane.secret("default", &user.named(&name)).data().await?["attribute.value"],
                value
            );
            assert!(kind == "String" || !seen.to_string().contains(&value));
        }
        Ok(())
    });
}

#[test]
fn a_connection_secret_never_takes_over_someone_elses() {
    run(async {
        let (plane, user) = shared().await?;
        let output = json!({"namespace": "default", "name": user.name});
        let bucket = plane
            .apply(
                &user
                    .manifest("s3/v1beta2/Bucket", "b", json!({}))
                    .spec("writeConnectionSecretToRef", output),
            )
            .await?;
        bucket.failing("is no connection Secret").await?;
        assert_eq!(plane.secret("default", &user.name).data().await?.len(), 1);
        Ok(())
    });
}

#[test]
fn a_generated_password_reaches_the_cloud_and_comes_back_when_deleted() {
    run(async {
        let (plane, user) = shared().await?;
        let spec = json!({"identifier": "db", "engine": "postgres", "instanceClass": "db.t3.micro", "allocatedStorage": 20, "username": "admin1", "autoGeneratePassword": true, "passwordSecretRef": input(&user)});
        let database = plane.apply(&user.manifest("rds/v1beta3/Instance", "db", spec)).await?;
        database.settled().await?;
        let secret = plane.secret("default", &user.named("input"));
        let password = secret.data().await?["value"].clone();
        assert_eq!(password.len(), 27);
        assert!(
            user.cloud
                .calls()
                .iter()
                .any(|call| call.action == "CreateDBInstance" && call.body.contains(&password))
        );

        secret.delete().await?;
        eventually("the Secret", async || holds(secret.data().await?["value"] == password)).await?;
        user.assert_quiet(&database).await
    });
}
