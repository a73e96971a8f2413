//! Objects that someone else made, and objects that the cloud denies.

use anyhow::Result;
use jetbridge_testkit::{Account, Fault, Object, condition};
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
