//! From one real release of a plugin to another.

use anyhow::Result;
use jetbridge_testkit::{ControlPlane, Controller, Tools};
use serde_json::json;

use crate::Workspace;

#[tokio::test]
async fn breaks_between_releases_are_reported_and_a_stored_resource_carries_on() -> Result<()> {
    let (workspace, plane) = (Workspace::new(), ControlPlane::start().await?);
    let (old, new) = (Tools::older()?.plugin("tls")?, Tools::get()?.plugin("tls")?);
    std::os::unix::fs::symlink(&old, workspace.path("old"))?;
    std::os::unix::fs::symlink(&new, workspace.path("new"))?;
    let controller = |plugin| Controller::new(env!("CARGO_BIN_EXE_jetbridge"), plugin);

    workspace.succeed("generate --plugin ./old --out out");
    plane.install(&workspace.path("out/crds")).await?;
    let mut process = controller(&old).start(&plane).await?;
    let config = json!({"apiVersion": "tls.jetbridge.io/v1beta1", "kind": "ProviderConfig", "metadata": {"name": "default"}});
    plane.apply(&config).await?;
    let spec = json!({
        "forProvider": {"algorithm": "ECDSA", "ecdsaCurve": "P256"},
        "writeConnectionSecretToRef": {"namespace": "default", "name": "key"},
    });
    let key = json!({"apiVersion": "tls.jetbridge.io/v1alpha1", "kind": "PrivateKey", "metadata": {"name": "key"}, "spec": spec});
    let (key, published) = (plane.apply(&key).await?, plane.secret("default", "key"));
    let before = key.settled().await?["status"]["atProvider"].clone();
    let pem = published.data().await?["attribute.private_key_pem"].clone();
    assert!(before["publicKeyPem"].is_string() && before["publicKeyFingerprintSha256"].is_null());
    process.kill().await?;

    let upgrade = "generate --plugin ./new --out out";
    workspace
        .fail(upgrade, "SelfSignedCert.tls.jetbridge.io: spec.forProvider.keyAlgorithm is removed");
    workspace.succeed("generate --plugin ./old --out out --check");
    assert!(!workspace.succeed(&format!("{upgrade} --allow-breaking")).contains("PrivateKey."));
    plane.install(&workspace.path("out/crds")).await?;

    let _process = controller(&new).start(&plane).await?;
    key.reconcile().await?;
    let after = key.settled().await?["status"]["atProvider"].clone();
    assert!(
        after["publicKeyFingerprintSha256"].is_string(),
        "the new release fills its new field: {after}"
    );
    assert_eq!([&after["id"], &after["publicKeyPem"]], [&before["id"], &before["publicKeyPem"]]);
    assert!(published.data().await?["attribute.private_key_pem"] == pem);
    key.delete_and_wait().await
}
