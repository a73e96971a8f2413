//! The image at work: pushed, pulled by crane, and run in its own root file system.

use std::{
    fs,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use jetbridge_testkit::{
    Access, Cluster, ControlPlane, Object, OciRegistry, Pod, Pulled, Tools, Workload, eventually,
};
use serde_json::json;

use crate::*;

async fn pulled_tls() -> Result<Pulled> {
    let registry = OciRegistry::start(Access::Password).await?;
    let reference = format!("{}/team/provider-tls:v1.0.0", registry.host);
    publisher(&registry).succeed(&format!("package push tls.xpkg {reference}"));
    Pulled::from(&registry, &reference)
}

/// A namespaced key with a connection Secret of the same name, and the ProviderConfig for it.
pub async fn private_key(cluster: &Cluster, name: &str) -> Result<Object> {
    let config = json!({"apiVersion": "tls.m.jetbridge.io/v1beta1", "kind": "ClusterProviderConfig", "metadata": {"name": "default"}});
    cluster.apply(&config).await?;
    let key = json!({
        "apiVersion": "tls.m.jetbridge.io/v1alpha1", "kind": "PrivateKey",
        "metadata": {"name": name, "namespace": "default"},
        "spec": {"forProvider": {"algorithm": "ED25519"}, "writeConnectionSecretToRef": {"name": name}},
    });
    cluster.apply(&key).await
}

async fn lives_and_dies(plane: &ControlPlane, name: &str) -> Result<()> {
    let key = private_key(plane, name).await?;
    key.settled().await?;
    let published = plane.secret("default", name).data().await?;
    assert!(published["attribute.private_key_pem"].contains("BEGIN PRIVATE KEY"));
    key.event("CreatedExternalResource").await?;
    assert_eq!(plane.state_of(&key).await?.len(), 1);
    key.delete_and_wait().await?;
    assert_eq!(plane.state_of(&key).await?.len(), 0);
    Ok(())
}

async fn stops_without_a_complaint(pod: Pod) -> Result<()> {
    let log = pod.stop().await?;
    // The API server's check of owner references learns of a new kind up to 30 s late.
    let mut lines = log.lines().filter(|line| !line.contains("cannot find RESTMapping"));
    ensure!(lines.all(|line| line.contains(" INFO ")), "{log}");
    Ok(())
}

/// How many watches of a kind the API server has open, whoever asked for them.
async fn watches(plane: &ControlPlane, group: &str, plural: &str) -> Result<u32> {
    let metrics = plane.kubectl(&["get", "--raw", "/metrics"], &[]).await?;
    let marks = [
        "apiserver_longrunning_requests{".into(),
        format!("group=\"{group}\""),
        format!("resource=\"{plural}\""),
    ];
    let lines = metrics.lines().filter(|line| marks.iter().all(|mark| line.contains(mark)));
    Ok(lines.map(|line| line.rsplit(' ').next().unwrap().parse::<u32>().unwrap()).sum())
}

#[test]
fn under_crossplanes_terms_it_serves_kinds_as_their_crds_come_and_go() {
    run(async {
        let (plane, image) = (ControlPlane::start().await?, pulled_tls().await?);
        let (crds, late) = (plane.folder().join("crds"), "privatekeys.tls.jetbridge.io");
        image.save_crds(&crds, |name| {
            name.contains("providerconfig") || name.starts_with("privatekeys.")
        })?;
        let workload = plane.install_provider("provider-tls", &crds).await?;
        // Like a definition that is not active yet: the rights are there, and the CRD is not.
        let crd = plane.object("apiextensions.k8s.io/v1", "CustomResourceDefinition", None, late);
        crd.delete_and_wait().await?;

        let pod = Pod::start(&image, &plane, &workload).await?;
        assert_eq!(pod.user()?, 2000);
        lives_and_dies(&plane, "first").await?;
        for probe in ["/healthz", "/readyz"] {
            assert!(pod.get(8081, probe).await?.contains(" 200 OK"), "{probe}");
        }

        let config = json!({"apiVersion": "tls.jetbridge.io/v1beta1", "kind": "ProviderConfig", "metadata": {"name": "default"}});
        plane.apply(&config).await?;
        let manifest = json!({
            "apiVersion": "tls.jetbridge.io/v1alpha1", "kind": "PrivateKey",
            "metadata": {"name": "late"}, "spec": {"forProvider": {"algorithm": "ED25519"}},
        });
        let (definition, gauge) =
            (Cluster::read(&crds.join(format!("{late}.yaml")))?, "ready{gvk=\"tls.jetbridge.io/");
        // Twice, to show that a kind comes back.
        for _ in 0..2 {
            plane.apply(&definition[0]).await?;
            let installed = Instant::now();
            let key = eventually("the API server to take the kind", async || {
                plane.apply(&manifest).await
            })
            .await?;
            key.wait("to be taken up", |key| key["status"]["conditions"].is_array()).await?;
            let waited = installed.elapsed();
            assert!(waited < Duration::from_secs(5), "{waited:?}");
            key.settled().await?;
            println!("a late CRD: served after {waited:?}, Ready after {:?}", installed.elapsed());
            assert!(pod.get(8080, "/metrics").await?.contains(gauge));
            assert_eq!(watches(&plane, "tls.jetbridge.io", "privatekeys").await?, 1);

            key.delete_and_wait().await?;
            crd.delete_and_wait().await?;
            let stopped = async || {
                ensure!(
                    watches(&plane, "tls.jetbridge.io", "privatekeys").await? == 0,
                    "it is still watched"
                );
                ensure!(!pod.get(8080, "/metrics").await?.contains(gauge), "it is still counted");
                Ok(())
            };
            eventually("the kind to stop", stopped).await?;
        }

        lives_and_dies(&plane, "last").await?;
        stops_without_a_complaint(pod).await?;
        let lease = plane.object(
            "coordination.k8s.io/v1",
            "Lease",
            Some("crossplane-system"),
            "jetbridge-provider-tls",
        );
        assert!(lease.get().await?["spec"]["holderIdentity"].as_str().is_none_or(str::is_empty));
        Ok(())
    });
}

#[test]
fn the_kustomization_runs_it_without_crossplane_and_with_fewer_rights() {
    run(async {
        let (plane, image) = (ControlPlane::start().await?, pulled_tls().await?);
        let (crds, folder) =
            (plane.folder().join("crds"), Tools::workspace().join("examples/deploy"));
        image.save_crds(&crds, |_| true)?;
        plane
            .establish(&fs::read_dir(crds)?.map(|file| file.unwrap().path()).collect::<Vec<_>>())
            .await?;
        // The namespace has the API server warn of anything outside the restricted profile.
        let apply = [
            "apply",
            "--validate=strict",
            "--warnings-as-errors",
            "--kustomize",
            folder.to_str().unwrap(),
        ];
        plane.kubectl(&apply, &[]).await?;

        let deployment =
            plane.object("apps/v1", "Deployment", Some("jetbridge"), "provider-tls").get().await?;
        let spec = &deployment["spec"]["template"]["spec"];
        let container = &spec["containers"][0];
        assert_eq!(container["image"], "registry.example.org/team/provider-tls:v1.0.0");
        let variable = |it: &Json| ["name", "value"].map(|key| it[key].as_str().unwrap()).join("=");
        let workload = Workload {
            namespace: "jetbridge".into(),
            service_account: spec["serviceAccountName"].as_str().unwrap().into(),
            arguments: serde_json::from_value(container["args"].clone())?,
            environment: container["env"].as_array().unwrap().iter().map(variable).collect(),
            ..Workload::default()
        };
        let pod = Pod::start(&image, &plane, &workload).await?;
        for probe in ["livenessProbe", "readinessProbe"].map(|name| &container[name]["httpGet"]) {
            let port = container["ports"]
                .as_array()
                .unwrap()
                .iter()
                .find(|port| port["name"] == probe["port"]);
            let port = serde_json::from_value(port.unwrap()["containerPort"].clone())?;
            assert!(pod.get(port, probe["path"].as_str().unwrap()).await?.contains(" 200 OK"));
        }
        lives_and_dies(&plane, "alone").await?;
        plane
            .object("tls.m.jetbridge.io/v1beta1", "ClusterProviderConfig", None, "default")
            .delete_and_wait()
            .await?;

        let account = "--as=system:serviceaccount:jetbridge:provider-tls";
        for (verb, what) in [
            ("delete", "secrets"),
            ("get", "configmaps"),
            ("get", "leases"),
            ("delete", "privatekeys.tls.m.jetbridge.io"),
        ] {
            let refusal =
                plane.kubectl(&[verb, what, "any", "--namespace=default", account], &[]).await;
            assert!(refusal.unwrap_err().to_string().contains("Forbidden"), "{verb} {what}");
        }
        stops_without_a_complaint(pod).await
    });
}
