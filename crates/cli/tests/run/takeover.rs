//! Resources as upjet leaves them: annotations, status and a connection Secret, but no stored state.

use anyhow::Result;
use jetbridge_testkit::{ControlPlane, Object, condition};
use serde_json::{Value as Json, json};

use crate::world::*;

/// Makes a settled resource look as upjet would have left it, and checks the takeover.
pub async fn assert_taken_over(
    plane: &ControlPlane,
    user: &User,
    resource: &Object,
    connection_secret: &str,
) -> Result<()> {
    resource.annotate("crossplane.io/paused", "true").await?;
    resource.failing("Paused").await?;
    lose_state(plane, resource).await?;
    let mut left = resource.get().await?;
    // upjet copies every observed value into the spec, its own tags included.
    let observed = left["status"]["atProvider"].as_object().unwrap().clone();
    for field in [
        "tags",
        "port",
        "status",
        "storageType",
        "engineVersion",
        "autoMinorVersionUpgrade",
        "backupWindow",
    ] {
        if let Some(value) = observed.get(field) {
            // Not every kind has each as an argument.
            resource.edit(json!({field: value})).await.ok();
        }
    }
    let failure = json!({"type": "LastAsyncOperation", "status": "False", "reason": "AsyncUpdateFailure", "lastTransitionTime": "2026-01-01T00:00:00Z"});
    left["status"]["conditions"] = json!([failure]);
    resource.set_status(left["status"].clone()).await?;
    let published = plane.secret("default", connection_secret);
    published.patch(json!({"stringData": {"only-upjet-writes": "this"}})).await?;
    let (keys, writes) = (published.data().await?, user.cloud.writes());

    resource.annotate("crossplane.io/paused", Json::Null).await?;
    let taken = resource.settled().await?;
    user.assert_quiet(resource).await?;
    assert_eq!(user.cloud.writes(), writes);
    assert_eq!(published.data().await?, keys);
    assert!(condition(&taken, "LastAsyncOperation").is_null());
    assert_eq!(
        taken["status"]["atProvider"]["id"], observed["id"],
        "upjet needs it to take over again"
    );

    // The stored state now holds what only the Secret knew.
    published.delete().await?;
    published.wait("to come back", |secret| secret["data"]["only-upjet-writes"].is_null()).await?;
    let mut restored = published.data().await?;
    restored.insert("only-upjet-writes".into(), "this".into());
    assert_eq!(restored, keys);
    Ok(())
}

#[test]
fn an_access_key_keeps_the_secret_that_no_read_returns() {
    run(async {
        let (plane, user) = shared().await?;
        user.cloud.query("iam", "CreateUser&UserName=ci").await?;
        let output = json!({"namespace": "default", "name": user.named("key")});
        let key = plane
            .apply(
                &user
                    .manifest("iam/v1beta1/AccessKey", "k", json!({"user": "ci"}))
                    .spec("writeConnectionSecretToRef", output),
            )
            .await?;
        key.settled().await?;
        assert_eq!(plane.secret("default", &user.named("key")).data().await?["password"].len(), 40);
        assert_taken_over(plane, &user, &key, &user.named("key")).await
    });
}
