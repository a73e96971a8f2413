//! References and selectors, with the test in the part of Crossplane's composer.

use anyhow::Result;
use jetbridge_testkit::{ControlPlane, condition};
use serde_json::{Value as Json, json};

use crate::world::*;

/// Makes `manifest` a resource of the composite `owner`.
fn composed(mut manifest: Json, owner: &str) -> Json {
    manifest["metadata"]["ownerReferences"] = json!([{"apiVersion": "example.org/v1", "kind": "XThing", "name": owner, "uid": owner, "controller": true}]);
    manifest["metadata"]["labels"] = json!({"composite": owner});
    manifest
}

/// Applies without force until the resource is Ready and some more, and returns it as it first was Ready.
async fn compose(plane: &ControlPlane, manifest: &Json) -> Result<Json> {
    let ready = jetbridge_testkit::eventually("readiness", async || {
        let seen = plane.apply(manifest).await.expect("no field conflict").get().await?;
        anyhow::ensure!(condition(&seen, "Ready")["status"] == "True", "{}", seen["status"]);
        Ok(seen)
    });
    let ready = ready.await?;
    let generation =
        plane.apply(manifest).await?.reconcile().await?["metadata"]["generation"].clone();
    for _ in 0..3 {
        assert_eq!(
            plane.apply(manifest).await?.reconcile().await?["metadata"]["generation"],
            generation
        );
    }
    Ok(ready)
}

#[test]
fn a_composer_finds_all_it_needs_at_readiness_and_is_never_fought() {
    run(async {
        let (plane, user) = shared().await?;
        let bucket = compose(
            plane,
            &composed(
                user.manifest("s3/v1beta2/Bucket", "b", json!({"tags": {"a": "1"}})),
                &user.name,
            ),
        )
        .await?;
        assert_eq!(
            bucket["status"]["atProvider"]["arn"],
            format!("arn:aws:s3:::{}", user.named("b"))
        );
        assert_eq!(bucket["metadata"]["annotations"][EXTERNAL_NAME], user.named("b"));

        let block = json!({"vpcId": user.cloud.create_vpc("10.8.0.0/16").await?, "cidrBlock": "10.9.0.0/16"});
        plane
            .apply(&composed(
                user.manifest("ec2/v1beta1/VPCIPv4CidrBlockAssociation", "a", block),
                &user.name,
            ))
            .await?;
        let entries = json!([{"cidrSelector": {"matchControllerRef": true}, "description": "ours"}, {"cidr": "192.168.0.0/24"}]);
        let list = user.manifest(
            "ec2/v1beta1/ManagedPrefixList",
            "l",
            json!({"name": "l", "addressFamily": "IPv4", "maxEntries": 5, "entry": entries}),
        );
        let list = compose(plane, &composed(list, &user.name)).await?;
        let call = format!(
            "GetManagedPrefixListEntries&PrefixListId={}",
            list["status"]["atProvider"]["id"].as_str().unwrap()
        );
        assert!(user.cloud.values("ec2", &call, "cidr").await?.contains(&"10.9.0.0/16".to_owned()));
        Ok(())
    });
}

#[test]
fn a_reference_says_what_it_waits_for_and_follows_its_policy() {
    run(async {
        let (plane, user) = shared().await?;
        let pointer = |name: &str, policy: Json| json!({"kmsKeyIdRef": {"name": user.named(name), "policy": policy}});
        let optional = plane
            .apply(&user.secret("optional", pointer("none", json!({"resolution": "Optional"}))))
            .await?;
        assert!(optional.settled().await?["spec"]["forProvider"]["kmsKeyId"].is_null());

        let once = plane.apply(&user.secret("once", pointer("a", json!({})))).await?;
        let always =
            plane.apply(&user.secret("always", pointer("a", json!({"resolve": "Always"})))).await?;
        once.failing(&format!("spec.forProvider.kmsKeyIdRef: waiting for Key {}", user.named("a")))
            .await?;
        let mut keys = Vec::new();
        for name in ["a", "b"] {
            let key = plane.apply(&user.manifest("kms/v1beta1/Key", name, json!({}))).await?;
            key.settled().await?;
            keys.push(key.external_name().await?);
        }
        for (secret, name, expected) in [(&once, "once", &keys[0]), (&always, "always", &keys[1])] {
            secret.settled().await?;
            secret.edit(json!({"kmsKeyIdRef": {"name": user.named("b")}})).await?;
            assert_eq!(secret.settled().await?["spec"]["forProvider"]["kmsKeyId"], *expected);
            assert_eq!(user.describe_secret(name).await?["KmsKeyId"], *expected);
        }
        Ok(())
    });
}

#[test]
fn a_database_binds_to_its_own_siblings_and_is_taken_over_without_a_write() {
    run(async {
        let (plane, user) = shared().await?;
        // Retries are an hour apart, so only a target's change can wake what waits for it.
        let slow = json!({"exponentialFailureRateLimiter": {"baseDelay": "1h", "maxDelay": "1h"}});
        plane.apply(&user.provider_config().spec("reconciliationPolicy", slow)).await?;
        plane.put_secret("default", &user.named("password"), "value", "hunter2-hunter2").await?;
        let (ours, theirs) = (user.named("ours"), user.named("theirs"));
        let spec = json!({
            "identifier": "db", "engine": "postgres", "instanceClass": "db.t3.micro", "allocatedStorage": 20, "username": "admin1",
            "passwordSecretRef": {"namespace": "default", "name": user.named("password"), "key": "value"},
            "dbSubnetGroupNameSelector": {"matchControllerRef": true}, "skipFinalSnapshot": true, "applyImmediately": true,
        });
        let output = json!({"namespace": "default", "name": user.named("db")});
        let database = plane
            .apply(
                &composed(user.manifest("rds/v1beta3/Instance", "db", spec), &ours)
                    .spec("writeConnectionSecretToRef", output),
            )
            .await?;
        database
            .failing("waiting for a SubnetGroup that matches and has the same controller")
            .await?;
        let malformed = user.manifest(
            "rds/v1beta3/Instance",
            "bad",
            json!({"instanceClass": "db.t3.micro", "s3Import": {"bucketName": "b"}}),
        );
        let malformed = plane.apply(&malformed).await?;

        // The look-alikes sort first, so a selector that overlooked the owner would take them.
        for (prefix, owner) in [("a", &theirs), ("b", &ours)] {
            let vpc = plane.apply(&user.vpc(prefix, "10.1.0.0/16")).await?;
            for (zone, cidr) in [("a", "10.1.1.0/24"), ("b", "10.1.2.0/24")] {
                let spec = json!({"vpcIdRef": {"name": vpc.name}, "cidrBlock": cidr, "availabilityZone": format!("us-east-1{zone}")});
                plane
                    .apply(&composed(
                        user.manifest("ec2/v1beta1/Subnet", &format!("{prefix}{zone}"), spec),
                        owner,
                    ))
                    .await?;
            }
            let group = user.manifest(
                "rds/v1beta1/SubnetGroup",
                prefix,
                json!({"subnetIdSelector": {"matchLabels": {"composite": owner}}}),
            );
            let group = plane.apply(&composed(group, owner)).await?.settled().await?;
            let mut chosen: Vec<&str> = group["spec"]["forProvider"]["subnetIdRefs"]
                .as_array()
                .unwrap()
                .iter()
                .map(|r| r["name"].as_str().unwrap())
                .collect();
            chosen.sort_unstable();
            assert_eq!(chosen, ["a", "b"].map(|zone| user.named(&format!("{prefix}{zone}"))));
        }
        malformed.failing("spec.forProvider.s3Import").await?;
        database.settled().await?;
        assert_eq!(
            user.cloud.values("rds", "DescribeDBInstances", "DBSubnetGroupName").await?,
            [user.named("b")]
        );
        let published = plane.secret("default", &user.named("db")).data().await?;
        assert_eq!(
            [&published["username"], &published["password"], &published["port"]],
            ["admin1", "hunter2-hunter2", "5432"]
        );
        assert!(published["endpoint"].contains("rds.amazonaws.com"));
        crate::takeover::assert_taken_over(plane, &user, &database, &user.named("db")).await
    });
}
