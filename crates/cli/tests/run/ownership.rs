//! Objects that someone else made or manages, and objects that the cloud denies.

use anyhow::Result;
use jetbridge_testkit::{Account, ControlPlane, Fault, Object, condition};
use serde_json::{Value as Json, json};

use crate::world::*;

/// Makes a table by hand, with the key `id` and one item.
async fn make_table(cloud: &Account, name: &str) -> Result<()> {
    let table = json!({
        "TableName": name, "BillingMode": "PAY_PER_REQUEST",
        "KeySchema": [{"AttributeName": "id", "KeyType": "HASH"}],
        "AttributeDefinitions": [{"AttributeName": "id", "AttributeType": "S"}],
    });
    cloud.json("dynamodb", "CreateTable", table).await?;
    let item = json!({"TableName": name, "Item": {"id": {"S": "precious"}}});
    cloud.json("dynamodb", "PutItem", item).await.map(drop)
}

async fn items(cloud: &Account, name: &str) -> Result<Json> {
    Ok(cloud.json("dynamodb", "Scan", json!({"TableName": name})).await?["Count"].take())
}

fn table(user: &User, name: &str, key: &str) -> Json {
    let fields = json!({"hashKey": key, "attribute": [{"name": key, "type": "S"}], "billingMode": "PAY_PER_REQUEST", "tags": {"a": "1"}});
    user.manifest("dynamodb/v1beta2/Table", name, fields)
}

async fn owned(resource: &Object, status: &str, reason: &str) -> Result<Json> {
    let holds = |seen: &Json| {
        condition(seen, "Owned")["status"] == status && condition(seen, "Owned")["reason"] == reason
    };
    resource.wait(&format!("to be Owned={status}, {reason}"), holds).await
}

#[test]
fn withdrawing_a_manifest_leaves_a_table_that_it_never_managed() {
    run(async {
        let (plane, user) = shared().await?;
        for (name, key, is_named) in
            [("same", "id", false), ("other", "key", false), ("named", "key", true)]
        {
            let (mut manifest, name) = (table(&user, name, key), user.named(name));
            make_table(&user.cloud, &name).await?;
            if is_named {
                manifest = manifest.annotated(EXTERNAL_NAME, &name);
            }
            let resource =
                plane.apply(&manifest.annotated("jetbridge.io/replacement", "DeleteFirst")).await?;
            resource.failing("waits for approval").await?;
            let seen =
                owned(&resource, "False", if is_named { "Named" } else { "Stranger" }).await?;
            assert_eq!(condition(&seen, "Ready")["status"], "True");
            resource.delete_and_wait().await?;
            resource.event("is left in the cloud").await?;
            assert_eq!(items(&user.cloud, &name).await?, 1);
            assert!(plane.state_of(&resource).await?.is_empty());
        }
        assert_eq!(user.cloud.writes(), [""; 0]);
        Ok(())
    });
}

#[test]
fn a_table_that_the_user_names_is_taken_over_and_then_deleted_with_its_resource() {
    run(async {
        let (plane, user) = shared().await?;
        let name = user.named("t");
        make_table(&user.cloud, &name).await?;
        let resource = plane.apply(&table(&user, "t", "id")).await?;
        resource.event("NotOwned").await?;
        resource.annotate(EXTERNAL_NAME, name.as_str()).await?;
        resource.settled().await?;
        owned(&resource, "True", "Named").await?;
        assert_eq!(
            (user.cloud.count("TagResource"), items(&user.cloud, &name).await?),
            (1, 1.into())
        );
        resource.delete_and_wait().await?;
        assert!(items(&user.cloud, &name).await.is_err());
        Ok(())
    });
}

#[test]
fn a_move_to_a_region_where_the_name_is_taken_is_refused_before_anything_is_deleted() {
    run(async {
        let (plane, user) = shared().await?;
        let (name, there) = (user.named("t"), user.cloud.in_region("eu-west-1"));
        make_table(&there, &name).await?;
        let manifest = table(&user, "t", "id").annotated("jetbridge.io/replacement", "DeleteFirst");
        let resource = plane.apply(&manifest).await?;
        resource.settled().await?;
        resource.edit(json!({"region": "eu-west-1"})).await?;
        resource.failing("so nothing is deleted").await?;
        assert_eq!(
            (items(&user.cloud, &name).await?, items(&there, &name).await?),
            (0.into(), 1.into())
        );

        resource.edit(json!({"region": "us-west-2"})).await?;
        resource.settled().await?;
        assert_eq!(items(&user.cloud.in_region("us-west-2"), &name).await?, 0);
        assert_eq!((user.cloud.count("DeleteTable"), items(&there, &name).await?), (1, 1.into()));
        Ok(())
    });
}

#[test]
fn a_bucket_whose_name_holds_in_every_region_is_not_in_its_own_way() {
    run(async {
        let (plane, user) = shared().await?;
        let manifest = user.manifest("s3/v1beta2/Bucket", "b", json!({}));
        let bucket =
            plane.apply(&manifest.annotated("jetbridge.io/replacement", "DeleteFirst")).await?;
        bucket.settled().await?;
        bucket.edit(json!({"region": "eu-west-1"})).await?;
        bucket.settled().await?;
        let location = user.cloud.s3("GET", &format!("/{}?location", bucket.name), "").await?;
        assert!(location.contains("eu-west-1"), "{location}");
        Ok(())
    });
}

#[test]
fn an_object_that_the_cloud_denies_twice_is_neither_made_again_nor_left_behind() {
    run(async {
        let (plane, user) = shared().await?;
        // It is adopted, since any absence just after a create is doubted anyway.
        let arn = user.create_secret(json!({"Name": "s"})).await?;
        let manifest = user.secret("s", json!({"recoveryWindowInDays": 0}));
        let secret = plane.apply(&manifest.annotated(EXTERNAL_NAME, &arn)).await?;
        secret.settled().await?;
        let deny_twice = || {
            let denial = Fault::Reject("ResourceNotFoundException");
            user.cloud.proxy.inject(&user.cloud.access_key, "DescribeSecret", 2, denial)
        };
        deny_twice();
        secret.annotate("woken", "yes").await?;
        secret.failing("believed only after further reads").await?;
        secret.settled().await?;
        deny_twice();
        secret.delete_and_wait().await?;
        assert_eq!(user.cloud.writes(), ["DeleteSecret"]);
        assert!(user.describe_secret("s").await.is_err());
        Ok(())
    });
}

#[test]
fn a_connection_secret_never_pairs_one_keys_name_with_anothers_password() {
    run(async {
        let (plane, user) = shared().await?;
        user.cloud.query("iam", "CreateUser&UserName=ci").await?;
        let other =
            user.cloud.values("iam", "CreateAccessKey&UserName=ci", "AccessKeyId").await?.remove(0);
        let output = json!({"namespace": "default", "name": user.named("key")});
        let manifest = user.manifest("iam/v1beta1/AccessKey", "k", json!({"user": "ci"}));
        let key = plane.apply(&manifest.spec("writeConnectionSecretToRef", output)).await?;
        key.settled().await?;
        let published = plane.secret("default", &user.named("key"));
        assert!(published.data().await?.contains_key("password"));

        key.annotate(EXTERNAL_NAME, other.as_str()).await?;
        key.wait("to move on", |key| key["status"]["atProvider"]["id"] == other).await?;
        let data = published.data().await?;
        assert_eq!((&data["username"], data.get("password")), (&other, None));
        Ok(())
    });
}

/// Moves a manifest into a namespace, under a ClusterProviderConfig for the same account.
async fn namespaced(
    plane: &ControlPlane,
    user: &User,
    mut manifest: Json,
    namespace: &str,
) -> Result<Json> {
    let mut config = user.provider_config();
    config["apiVersion"] = "aws.m.upbound.io/v1beta1".into();
    config["kind"] = "ClusterProviderConfig".into();
    plane.apply(&config).await?;
    let service = manifest["apiVersion"].as_str().unwrap().split('.').next().unwrap().to_owned();
    manifest["apiVersion"] = format!("{service}.aws.m.upbound.io/v1beta1").into();
    manifest["metadata"]["namespace"] = plane.namespace(&user.named(namespace)).await?.name.into();
    manifest["spec"]["providerConfigRef"]["kind"] = "ClusterProviderConfig".into();
    Ok(manifest)
}

#[test]
fn a_table_survives_a_rename_and_a_move_into_a_namespace_with_no_write() {
    run(async {
        let (plane, user) = shared().await?;
        let name = user.named("t");
        let old = plane.apply(&table(&user, "t", "id")).await?;
        old.settled().await?;
        let item = json!({"TableName": name, "Item": {"id": {"S": "precious"}}});
        user.cloud.json("dynamodb", "PutItem", item).await?;
        let before = user.cloud.writes();

        // The old one is pruned at once, before the new one has had a pass.
        let manifest = table(&user, "renamed", "id").annotated(EXTERNAL_NAME, &name);
        let renamed = plane.apply(&manifest).await?;
        old.delete_and_wait().await?;
        owned(&renamed, "True", "HandedOver").await?;

        let moved = plane.apply(&namespaced(plane, &user, manifest, "team").await?).await?;
        owned(&moved, "False", "Taken").await?;
        renamed.delete_and_wait().await?;
        owned(&moved, "True", "HandedOver").await?;
        user.assert_quiet(&moved).await?;
        assert_eq!((user.cloud.writes(), items(&user.cloud, &name).await?), (before, 1.into()));

        moved.delete_and_wait().await?;
        assert!(items(&user.cloud, &name).await.is_err());
        Ok(())
    });
}

#[test]
fn of_two_tenants_with_one_role_the_later_writes_nothing_and_neither_deletes_nor_pins_it() {
    run(async {
        let (plane, user) = shared().await?;
        let role = async |namespace, service| {
            let policy = json!({"assumeRolePolicy": TRUST.replace("ec2", service)});
            let manifest = user.manifest("iam/v1beta1/Role", "app", policy);
            plane.apply(&namespaced(plane, &user, manifest, namespace).await?).await
        };
        let first = role("first", "ec2").await?;
        first.settled().await?;
        let (before, request) = (user.cloud.writes(), format!("GetRole&RoleName={}", first.name));

        let second = role("second", "lambda").await?;
        second.failing("taken by a resource outside this namespace").await?;
        assert!(!second.get().await?.to_string().contains("first"));
        second.delete_and_wait().await?;
        assert!(user.cloud.query("iam", &request).await?.contains("ec2.amazonaws.com"));
        assert_eq!(user.cloud.writes(), before);

        let third = role("third", "ec2").await?;
        owned(&third, "False", "Taken").await?;
        third.annotate("crossplane.io/paused", "true").await?;
        third.failing("Paused").await?;
        first.delete_and_wait().await?;
        assert!(user.cloud.query("iam", &request).await.is_err());
        Ok(())
    });
}

#[test]
fn the_stages_of_two_apis_share_a_name_and_are_two_objects() {
    run(async {
        let generated = Stack::generate("aws-stages", "aws_apigatewayv2_{api,stage}");
        let stack = Stack::start(&generated, &[]).await?;
        let (plane, user, mut stages) = (&stack.plane, stack.user().await?, Vec::new());
        for name in ["a", "b"] {
            let spec = json!({"name": name, "protocolType": "HTTP"});
            let api = plane.apply(&user.manifest("apigatewayv2/v1beta2/API", name, spec)).await?;
            let spec = json!({"apiIdRef": {"name": api.name}});
            let stage = user.manifest("apigatewayv2/v1beta2/Stage", name, spec);
            stages.push(plane.apply(&stage.annotated(EXTERNAL_NAME, "live")).await?);
            stages.last().unwrap().settled().await?;
        }
        for stage in &stages {
            stage.reconcile().await?;
            owned(stage, "True", "Created").await?;
        }
        stages[0].delete_and_wait().await?;
        stages[0].event("DeletedExternalResource").await.map(drop)
    });
}

#[test]
fn after_a_loss_of_state_a_role_of_the_same_name_in_another_account_is_left_alone() {
    run(async {
        let ((plane, user), (_, other)) = (shared().await?, shared().await?);
        let manifest = user.manifest("iam/v1beta1/Role", "app", json!({"assumeRolePolicy": TRUST}));
        let role = plane.apply(&manifest).await?;
        role.settled().await?;
        let create = format!("CreateRole&RoleName={}&AssumeRolePolicyDocument=%7B%7D", role.name);
        other.cloud.query("iam", &create).await?;
        role.annotate("crossplane.io/paused", "true").await?;
        role.failing("Paused").await?;
        lose_state(plane, &role).await?;
        role.patch(json!({"spec": {"providerConfigRef": {"name": other.name}}})).await?;
        role.annotate("crossplane.io/paused", Json::Null).await?;
        role.failing("may lead to another account").await?;
        // A resource that upjet left has no such annotation.
        role.annotate("jetbridge.io/address", Json::Null).await?;
        role.failing(&format!("the status shows arn:aws:iam::{}", user.cloud.id)).await?;
        assert_eq!(other.cloud.writes(), [""; 0]);
        Ok(())
    });
}

#[test]
fn a_mistyped_external_name_loses_no_secret_and_lets_nothing_go_in_silence() {
    run(async {
        let (plane, user) = shared().await?;
        user.cloud.query("iam", "CreateUser&UserName=ci").await?;
        let output = json!({"namespace": "default", "name": user.named("key")});
        let manifest = user.manifest("iam/v1beta1/AccessKey", "k", json!({"user": "ci"}));
        let key = plane.apply(&manifest.spec("writeConnectionSecretToRef", output)).await?;
        key.settled().await?;
        let (id, published) =
            (key.external_name().await?, plane.secret("default", &user.named("key")));
        let data = published.data().await?;

        key.annotate(EXTERNAL_NAME, "AKIAMISTYPED00000000").await?;
        key.failing("AKIAMISTYPED").await?;
        published.delete_and_wait().await?;
        key.annotate(EXTERNAL_NAME, id.as_str()).await?;
        key.settled().await?;
        assert_eq!(published.data().await?, data);

        key.annotate(EXTERNAL_NAME, "AKIAMISTYPED00000000").await?;
        key.failing("AKIAMISTYPED").await?;
        key.delete_and_wait().await?;
        key.event(&format!("{id}, whose state was set aside earlier, is left")).await?;
        assert_eq!(
            user.cloud.values("iam", "ListAccessKeys&UserName=ci", "AccessKeyId").await?,
            [id]
        );
        Ok(())
    });
}
