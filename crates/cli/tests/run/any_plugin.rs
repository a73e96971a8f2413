//! Plugins that have no definition.

use std::path::Path;

use anyhow::Result;
use jetbridge_testkit::{ControlPlane, Controller, Process, Tools};
use serde_json::{Value as Json, json};

use crate::world::{BINARY, generate, lose_state, run};

async fn serve(
    plane: &ControlPlane,
    name: &str,
    plugin: &Path,
    include: &[&str],
) -> Result<Process> {
    let label = format!(
        "{}-{}",
        plugin.file_name().unwrap().display(),
        plane.folder().file_name().unwrap().display()
    );
    let generated = generate(&label, plugin, include);
    plane.install(&generated.join("crds")).await?;
    std::fs::remove_dir_all(generated)?;
    let config = json!({"apiVersion": format!("{name}.jetbridge.io/v1beta1"), "kind": "ProviderConfig", "metadata": {"name": "default"}});
    plane.apply(&config).await?;
    Controller::new(BINARY, plugin).with(include).with(&["--debug"]).start(plane).await
}

/// Its connection Secret has its name.
fn manifest(plugin: &str, kind: &str, name: &str, for_provider: Json) -> Json {
    let spec = json!({"forProvider": for_provider, "writeConnectionSecretToRef": {"namespace": "default", "name": name}});
    json!({"apiVersion": format!("{plugin}.jetbridge.io/v1alpha1"), "kind": kind, "metadata": {"name": name}, "spec": spec})
}

#[test]
fn a_password_survives_a_plugin_upgrade_and_is_never_generated_anew() {
    run(async {
        let (plane, include) =
            (ControlPlane::start().await?, ["--include", "random_{password,pet,bytes}"]);
        let mut process =
            serve(&plane, "random", &Tools::older()?.plugin("random")?, &include).await?;
        let password =
            plane.apply(&manifest("random", "Password", "p", json!({"length": 24}))).await?;
        assert!(password.settled().await?["status"]["atProvider"]["bcryptHash"].is_null());
        let published = plane.secret("default", "p");
        let value = published.data().await?["attribute.result"].clone();
        assert_eq!(value.len(), 24);

        process.kill().await?;
        process = serve(&plane, "random", &Tools::get()?.plugin("random")?, &include).await?;
        password.reconcile().await?;
        let upgraded = password.settled().await?;
        let data = published.data().await?;
        assert_eq!(data["attribute.result"], value);
        assert!(
            data["attribute.bcrypt_hash"].starts_with("$2"),
            "the plugin's upgrade adds the hash"
        );
        assert!(
            !format!("{upgraded}{:?}{}", password.events().await?, process.log()).contains(&value)
        );

        // Its import would take the ID for the password. The connection Secret is the way back.
        lose_state(&plane, &password).await?;
        password.reconcile().await?;
        password.settled().await?;
        assert_eq!(published.data().await?["attribute.result"], value);

        password.annotate("crossplane.io/paused", "true").await?;
        password.failing("Paused").await?;
        lose_state(&plane, &password).await?;
        published.delete_and_wait().await?;
        password.annotate("crossplane.io/paused", Json::Null).await?;
        password.failing("cannot be recovered by its ID (\"none\")").await?;
        assert!(published.get().await.is_err());
        password.delete_and_wait().await?;

        let pet = plane.apply(&manifest("random", "Pet", "pet", json!({"length": 3}))).await?;
        pet.settled().await?;
        assert_eq!(pet.external_name().await?.split('-').count(), 3);
        pet.delete_and_wait().await?;

        // Too large for one Secret, however it is compressed.
        let large = manifest("random", "Bytes", "large", json!({"length": 1_200_000}));
        let large = plane.apply(&large).await?;
        large.failing("cannot publish connection details").await?;
        large.patch(json!({"spec": {"writeConnectionSecretToRef": null}})).await?;
        large.settled().await?;
        assert!(plane.state_of(&large).await?.len() > 1);
        large.delete_and_wait().await?;
        assert!(plane.state_of(&large).await?.is_empty());
        Ok(())
    });
}

#[test]
fn a_private_key_signs_a_certificate() {
    run(async {
        let plane = ControlPlane::start().await?;
        let mut process = serve(&plane, "tls", &Tools::get()?.plugin("tls")?, &[]).await?;
        let key = plane
            .apply(&manifest(
                "tls",
                "PrivateKey",
                "key",
                json!({"algorithm": "ECDSA", "ecdsaCurve": "P256"}),
            ))
            .await?;
        let spec = json!({
            "privateKeyPemSecretRef": {"namespace": "default", "name": "key", "key": "attribute.private_key_pem"},
            "allowedUses": ["server_auth"], "validityPeriodHours": 24, "subject": [{"commonName": "example.com"}],
        });
        let certificate = plane.apply(&manifest("tls", "SelfSignedCert", "cert", spec)).await?;
        let issued = certificate.settled().await?;
        assert!(
            issued["status"]["atProvider"]["certPem"]
                .as_str()
                .unwrap()
                .starts_with("-----BEGIN CERTIFICATE")
        );
        assert!(
            !format!("{issued}{}{}", key.settled().await?, process.log()).contains("PRIVATE KEY")
        );
        assert_eq!(
            certificate.reconcile().await?["status"]["atProvider"],
            issued["status"]["atProvider"]
        );

        let plugins = process.children();
        process.terminate()?;
        assert!(process.wait().await?.success());
        assert!(
            !plugins.is_empty()
                && plugins.iter().all(|id| !Path::new(&format!("/proc/{id}")).exists())
        );
        Ok(())
    });
}

#[test]
fn a_protocol_6_plugin_manages_nested_and_dynamic_attributes() {
    run(async {
        let plane = ControlPlane::start().await?;
        let include =
            ["--include", "kubernetes_{config_map_v1,manifest,validating_admission_policy_v1}"];
        let process =
            serve(&plane, "kubernetes", &Tools::get()?.plugin("kubernetes")?, &include).await?;
        plane
            .put_secret("default", "access", "json", &json!({"token": plane.token()}).to_string())
            .await?;
        let credentials = json!({"source": "Secret", "secretRef": {"namespace": "default", "name": "access", "key": "json"}});
        let config =
            plane.object("kubernetes.jetbridge.io/v1beta1", "ProviderConfig", None, "default");
        config.patch(json!({"spec": {"configuration": {"host": plane.url(), "insecure": true}, "credentials": credentials}})).await?;

        let rules = json!([{"apiGroups": ["example.com"], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["things"]}]);
        let policy = json!({
            "metadata": {"name": "made"},
            "spec": {"failurePolicy": "Fail", "auditAnnotations": [{"key": "k", "valueExpression": "'v'"}], "matchConstraints": {"resourceRules": rules}, "validations": [{"expression": "true", "message": "m"}]},
        });
        let raw = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "raw", "namespace": "default"}, "data": {"snake_key": "1"}});
        let cases = [
            (
                "ValidatingAdmissionPolicyV1",
                policy,
                plane.object(
                    "admissionregistration.k8s.io/v1",
                    "ValidatingAdmissionPolicy",
                    None,
                    "made",
                ),
                json!({"spec": {"failurePolicy": "Ignore"}}),
                "/spec/failurePolicy",
                "Ignore",
            ),
            (
                "ConfigMapV1",
                json!({"metadata": {"name": "made"}, "data": {"a": "1"}}),
                plane.object("v1", "ConfigMap", Some("default"), "made"),
                json!({"data": {"a": "2"}}),
                "/data/a",
                "2",
            ),
            (
                "Manifest",
                json!({"manifest": raw}),
                plane.object("v1", "ConfigMap", Some("default"), "raw"),
                json!({"manifest": {"data": {"snake_key": "2"}}}),
                "/data/snake_key",
                "2",
            ),
        ];
        for (kind, spec, made, edit, pointer, expected) in cases {
            let resource =
                plane.apply(&manifest("kubernetes", kind, &kind.to_lowercase(), spec)).await?;
            resource.settled().await?;
            resource.reconcile().await?;
            assert!(
                !resource.events().await?.iter().any(|event| event.starts_with("Updated")),
                "{kind} shows a false diff"
            );
            resource.edit(edit).await?;
            resource.settled().await?;
            assert_eq!(made.get().await?.pointer(pointer), Some(&json!(expected)));
            resource.delete_and_wait().await?;
            made.gone().await?;
        }
        assert!(!process.log().contains(plane.token()));
        Ok(())
    });
}
