//! Secrets Manager replicas, and the hook for them.

use std::sync::Arc;

use anyhow::Result;
use jetbridge_testkit::{Fault, condition};
use serde_json::{Value as Json, json};

use crate::world::*;

async fn regions(user: &User, name: &str) -> Result<Vec<Json>> {
    let secret = user.describe_secret(name).await?;
    Ok(secret["ReplicationStatus"]
        .as_array()
        .into_iter()
        .flatten()
        .map(|replica| replica["Region"].clone())
        .collect())
}

#[test]
fn tags_are_updated_whatever_spec_and_cloud_say_of_replicas() {
    run(async {
        let (plane, user) = shared().await?;
        let one = json!([{"region": "eu-west-1"}]);
        for (shape, in_spec) in [
            ("absent", None),
            ("null", Some(json!(null))),
            ("empty", Some(json!([]))),
            ("present", Some(one)),
        ] {
            for is_replicated in [false, true] {
                let name = format!("{shape}-{is_replicated}");
                let replicas =
                    Vec::from_iter(is_replicated.then(|| json!({"Region": "eu-west-1"})));
                let request = json!({"Name": name, "Tags": [{"Key": "stage", "Value": "theirs"}], "AddReplicaRegions": replicas});
                let arn = user.create_secret(request).await?;
                let mut manifest = user
                    .secret(&name, json!({"recoveryWindowInDays": 0, "tags": {"stage": "ours"}}))
                    .annotated(EXTERNAL_NAME, &arn);
                if let Some(in_spec) = &in_spec {
                    manifest["spec"]["forProvider"]["replica"] = in_spec.clone();
                }
                // Server-side apply refuses a null, which a plain create drops.
                let secrets = plane.api("secretsmanager.aws.upbound.io/v1beta1", "Secret", None);
                secrets.create(&Default::default(), &serde_json::from_value(manifest)?).await?;
                let secret = plane.object(
                    "secretsmanager.aws.upbound.io/v1beta1",
                    "Secret",
                    None,
                    &user.named(&name),
                );

                for stage in ["ours", "changed"] {
                    secret.edit(json!({"tags": {"stage": stage}})).await?;
                    secret
                        .wait("to be updated", |secret| {
                            secret["status"]["atProvider"]["tags"]["stage"] == stage
                        })
                        .await?;
                    assert_eq!(
                        tag(&user.describe_secret(&name).await?, "stage"),
                        Some(stage),
                        "{name}"
                    );
                }
                if shape == "empty" && is_replicated {
                    secret.failing("spec.forProvider.replica: is empty").await?;
                    assert_eq!(
                        condition(&secret.reconcile().await?, "UpToDate")["status"],
                        "False"
                    );
                } else {
                    secret.settled().await?;
                }
                assert_eq!(
                    regions(&user, &name).await?.len(),
                    usize::from(is_replicated || shape == "present"),
                    "{name}"
                );
            }
        }
        assert_eq!(user.cloud.count("RemoveRegionsFromReplication"), 0);
        Ok(())
    });
}

#[test]
fn a_key_id_and_its_arn_are_one_key() {
    run(async {
        let (plane, user) = shared().await?;
        // moto forgets a replica's key. AWS reports it, as an ARN.
        let report_arn = |body: String| {
            let mut secret: Json = serde_json::from_str(&body).unwrap();
            for replica in secret["ReplicationStatus"].as_array_mut().into_iter().flatten() {
                replica["KmsKeyId"] =
                    format!("arn:aws:kms:{}:1:key/key-1", replica["Region"].as_str().unwrap())
                        .into();
            }
            secret.to_string()
        };
        user.cloud.proxy.inject(
            &user.cloud.access_key,
            "DescribeSecret",
            usize::MAX,
            Fault::Rewrite(Arc::new(report_arn)),
        );
        let first = json!({"region": "eu-west-1", "kmsKeyId": "key-1"});
        let secret = plane.apply(&user.secret("s", json!({"replica": [first]}))).await?;
        secret.settled().await?;
        user.assert_quiet(&secret).await?;

        secret.edit(json!({"replica": [{"region": "us-west-2"}, first]})).await?;
        secret.settled().await?;
        assert_eq!(regions(&user, "s").await?.len(), 2);
        assert_eq!(user.cloud.writes(), ["CreateSecret", "ReplicateSecretToRegions"]);
        Ok(())
    });
}

#[test]
fn an_update_that_never_takes_is_damped_until_the_spec_changes() {
    run(async {
        let (plane, user) = shared().await?;
        let secret = plane
            .apply(&user.secret(
                "s",
                json!({"replica": [{"region": "eu-west-1", "kmsKeyId": "forgotten"}]}),
            ))
            .await?;
        secret.failing("spec.forProvider.replica still differs after 3 tries").await?;
        assert_eq!(condition(&secret.get().await?, "UpToDate")["reason"], "UpdateLoop");
        user.assert_quiet(&secret).await?;
        assert_eq!(user.cloud.count("ReplicateSecretToRegions"), 3);
        assert!(
            Stack::shared()
                .await?
                .metrics()?
                .contains(r#"Kind=Secret",field="spec.forProvider.replica"} 1"#)
        );

        secret.edit(json!({"description": "new"})).await?;
        user.saw("UpdateSecret", 1).await
    });
}

#[test]
fn polls_and_a_restart_write_nothing() {
    run(async {
        let mut stack = Stack::own(&[]).await?;
        let user = stack.user().await?;
        let manifest = user
            .secret("s", json!({"replica": [{"region": "eu-west-1"}]}))
            .annotated("crossplane.io/poll-interval", "1s");
        let (secret, vpc) = (
            stack.plane.apply(&manifest).await?,
            stack.plane.apply(&user.vpc("v", "10.0.0.0/16")).await?,
        );
        secret.settled().await?;
        vpc.settled().await?;
        let writes = user.cloud.writes();
        user.saw("DescribeSecret", user.cloud.count("DescribeSecret") + 10).await?;
        let state = stack.plane.state_of(&secret).await?.remove(0);
        let before = (secret.get().await?, state.get().await?);

        let plugins = stack.process.children();
        assert_eq!(plugins.len(), 1, "one process serves one configuration");
        stack.restart().await?;
        user.saw("DescribeVpcs", user.cloud.count("DescribeVpcs") + 1).await?;
        user.saw("DescribeSecret", user.cloud.count("DescribeSecret") + 10).await?;
        assert_eq!(user.cloud.writes(), writes);
        assert_eq!(regions(&user, "s").await?, ["eu-west-1"]);
        assert_eq!((secret.get().await?, state.get().await?), before, "nor to the cluster");
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", plugins[0])).unwrap_or_default();
        assert!(
            status.is_empty() || status.contains("zombie"),
            "the plugin outlived its controller's SIGKILL"
        );
        Ok(())
    });
}
