//! Policies, `initProvider`, late initialisation and ignored differences.

use std::sync::Arc;

use anyhow::Result;
use jetbridge_testkit::{Fault, condition};
use serde_json::{Value as Json, json};

use crate::world::*;

#[test]
fn each_policy_set_does_only_what_it_allows() {
    run(async {
        let (plane, user) = shared().await?;
        let names = [
            ('O', "Observe"),
            ('C', "Create"),
            ('U', "Update"),
            ('D', "Delete"),
            ('L', "LateInitialize"),
        ];
        for set in [
            "O", "OD", "OU", "OL", "OUL", "OC", "OCD", "OCL", "OCDL", "OCU", "OCUD", "OCUL",
            "OCUDL",
        ] {
            let policies: Vec<&str> = names
                .iter()
                .filter(|(letter, _)| set.contains(*letter))
                .map(|(_, name)| *name)
                .collect();
            let name = set.to_lowercase();
            let mut manifest = user
                .secret(&name, json!({"tags": {"stage": "ours"}}))
                .spec("managementPolicies", json!(policies));
            if !set.contains('C') {
                manifest = manifest.annotated(
                    EXTERNAL_NAME,
                    &user.create_secret(json!({"Name": name, "Description": "first"})).await?,
                );
            }
            let secret = plane.apply(&manifest).await?;
            secret
                .wait("to be Ready", |secret| condition(secret, "Ready")["status"] == "True")
                .await?;
            secret.reconcile().await?;
            secret.annotate("crossplane.io/paused", "true").await?;
            secret.failing("Paused").await?;
            let theirs = json!({"SecretId": name, "Description": "theirs", "Tags": [{"Key": "stage", "Value": "theirs"}]});
            user.cloud.json("secretsmanager", "TagResource", theirs.clone()).await?;
            user.cloud.json("secretsmanager", "UpdateSecret", theirs).await?;
            secret.annotate("crossplane.io/paused", Json::Null).await?;

            let (seen, held) = (secret.reconcile().await?, user.describe_secret(&name).await?);
            assert_eq!(tag(&held, "stage") == Some("ours"), set.contains('U'), "{set} updates");
            let first = (set.contains('L') && !set.contains('C')).then_some("first");
            assert_eq!(
                seen["spec"]["forProvider"]["description"].as_str(),
                first,
                "{set} initialises late"
            );
            if set.contains('L') {
                let expected = first.filter(|_| set.contains('U')).unwrap_or("theirs");
                assert_eq!(held["Description"], expected, "{set} meets drift");
            }
            secret.delete_and_wait().await?;
            assert_eq!(
                user.describe_secret(&name).await?["DeletedDate"].is_null(),
                !set.contains('D'),
                "{set} deletes"
            );
        }
        assert_eq!(user.cloud.count("CreateSecret"), 8);

        let odd = plane
            .apply(&user.secret("odd", json!({})).spec("managementPolicies", json!(["Create"])))
            .await?;
        odd.failing("spec.managementPolicies").await?;
        odd.patch(json!({"spec": {"managementPolicies": []}})).await?;
        odd.failing("Paused").await?;
        assert!(user.describe_secret("odd").await.is_err());
        Ok(())
    });
}

#[test]
fn a_removed_field_is_unset_and_not_initialised_again() {
    run(async {
        let (plane, user) = shared().await?;
        let group = plane
            .apply(&user.manifest(
                "cloudwatchlogs/v1beta1/Group",
                "g",
                json!({"retentionInDays": 14, "tags": {"a": "1"}}),
            ))
            .await?;
        group.settled().await?;
        group.edit(json!({"retentionInDays": null, "tags": null})).await?;
        let seen = group.settled().await?;
        assert_eq!(seen["spec"]["forProvider"], json!({"region": "us-east-1"}));
        assert!(seen["status"]["atProvider"]["tags"]["a"].is_null());
        assert_eq!(seen["status"]["observedGeneration"], seen["metadata"]["generation"]);
        assert!(user.cloud.json("logs", "DescribeLogGroups", json!({})).await?["logGroups"][0]["retentionInDays"].is_null());
        Ok(())
    });
}

#[test]
fn an_import_initialises_only_what_would_otherwise_change() {
    run(async {
        let (plane, user) = shared().await?;
        let arn = user
            .create_secret(
                json!({"Name": "s", "Description": "theirs", "Tags": [{"Key": "a", "Value": "1"}]}),
            )
            .await?;
        let secret =
            plane.apply(&user.secret("s", json!({})).annotated(EXTERNAL_NAME, &arn)).await?;
        let expected = json!({"name": "s", "region": "us-east-1", "description": "theirs", "tags": {"a": "1"}});
        assert_eq!(secret.settled().await?["spec"]["forProvider"], expected);
        user.assert_quiet(&secret).await?;
        assert!(user.cloud.writes().is_empty(), "our own tags cause no update");

        secret.edit(json!({"tags": {}, "description": "ours"})).await?;
        secret.settled().await?;
        assert_eq!(
            tag(&user.describe_secret("s").await?, "crossplane-kind"),
            Some("secret.secretsmanager.aws.upbound.io")
        );
        Ok(())
    });
}

#[test]
fn a_role_leaves_attached_policies_to_their_own_resources() {
    run(async {
        let (plane, user) = shared().await?;
        let role = plane
            .apply(&user.manifest("iam/v1beta1/Role", "r", json!({"assumeRolePolicy": TRUST})))
            .await?;
        for policy in ["ReadOnlyAccess", "SecurityAudit"] {
            let spec = json!({"roleRef": {"name": role.name}, "policyArn": format!("arn:aws:iam::aws:policy/{policy}")});
            plane
                .apply(&user.manifest(
                    "iam/v1beta1/RolePolicyAttachment",
                    &policy.to_lowercase(),
                    spec,
                ))
                .await?
                .settled()
                .await?;
            user.assert_quiet(&role).await?;
        }
        assert_eq!(
            user.cloud
                .values(
                    "iam",
                    &format!("ListAttachedRolePolicies&RoleName={}", role.name),
                    "PolicyName"
                )
                .await?
                .len(),
            2
        );
        assert_eq!(role.get().await?["spec"]["forProvider"], json!({"assumeRolePolicy": TRUST}));
        Ok(())
    });
}

async fn read_capacity(user: &User, table: &str) -> Result<Json> {
    Ok(user.cloud.json("dynamodb", "DescribeTable", json!({"TableName": table})).await?["Table"]["ProvisionedThroughput"]["ReadCapacityUnits"].clone())
}

#[test]
fn what_an_autoscaler_owns_is_left_to_it() {
    run(async {
        let (plane, user) = shared().await?;
        let table = |name| {
            user.manifest("dynamodb/v1beta2/Table", name, json!({"hashKey": "id", "attribute": [{"name": "id", "type": "S"}], "writeCapacity": 3}))
        };
        let initial = |name| table(name).spec("initProvider", json!({"readCapacity": 3}));
        let mut ignoring =
            table("ignoring").annotated("jetbridge.io/ignore-fields", "tags[owner], readCapacity");
        ignoring["spec"]["forProvider"]["readCapacity"] = 3.into();
        let without_late_init = initial("early")
            .spec("managementPolicies", json!(["Observe", "Create", "Update", "Delete"]));

        for manifest in [initial("late"), without_late_init, ignoring] {
            let table = plane.apply(&manifest).await?;
            table.settled().await?;
            assert_eq!(read_capacity(&user, &table.name).await?, 3);
            let raised = json!({"TableName": table.name, "ProvisionedThroughput": {"ReadCapacityUnits": 12, "WriteCapacityUnits": 3}});
            user.cloud.json("dynamodb", "UpdateTable", raised).await?;
            user.assert_quiet(&table).await?;
            lose_state(plane, &table).await?;
            user.assert_quiet(&table).await?;
            assert_eq!(table.get().await?["spec"]["forProvider"], manifest["spec"]["forProvider"]);

            table.edit(json!({"writeCapacity": 4})).await?;
            table.settled().await?;
            assert_eq!(
                read_capacity(&user, &table.name).await?,
                12,
                "another update carries the live value along"
            );
        }
        Ok(())
    });
}

#[test]
fn a_policy_with_its_keys_reordered_is_no_drift() {
    run(async {
        let (plane, user) = shared().await?;
        let statement = r#""Statement":[{"Effect":"Allow","Principal":"*","Action":"sqs:SendMessage","Resource":"*"}]"#;
        let policy = format!(r#"{{"Version":"2012-10-17",{statement}}}"#);
        let queue = plane
            .apply(&user.manifest("sqs/v1beta1/Queue", "q", json!({"name": "q", "policy": policy})))
            .await?;
        queue.settled().await?;
        let reorder = move |body: String| {
            let mut reply: Json = serde_json::from_str(&body).unwrap();
            reply["Attributes"]["Policy"] =
                format!(r#"{{ {statement}, "Version": "2012-10-17" }}"#).into();
            reply.to_string()
        };
        user.cloud.proxy.inject(
            &user.cloud.access_key,
            "GetQueueAttributes",
            usize::MAX,
            Fault::Rewrite(Arc::new(reorder)),
        );
        user.assert_quiet(&queue).await
    });
}

#[test]
fn a_build_with_its_own_hook_passes_over_what_the_hook_excuses() {
    run(async {
        let mut stack = Stack::own(&[]).await?;
        let user = stack.user().await?;
        let manifest = user
            .secret("s", json!({"description": "Ours"}))
            .spec("initProvider", json!({"tags": {"stage": "first"}}));
        let secret = stack.plane.apply(&manifest).await?;
        secret.settled().await?;
        // What only `initProvider` sets stays unenforced across the restart, too.
        let tags = json!({"SecretId": "s", "Tags": [{"Key": "stage", "Value": "theirs"}]});
        user.cloud.json("secretsmanager", "TagResource", tags).await?;
        stack.controller.binary = std::path::Path::new(BINARY).with_file_name("examples/own_hook");
        stack.restart().await?;

        for (wanted, held) in [("Ours.", "Ours"), ("Other.", "Other.")] {
            secret.edit(json!({"description": wanted})).await?;
            secret.settled().await?;
            assert_eq!(user.describe_secret("s").await?["Description"], held);
        }
        assert_eq!(tag(&user.describe_secret("s").await?, "stage"), Some("theirs"));
        Ok(())
    });
}
