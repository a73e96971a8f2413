//! Credentials, accounts, usages and tenants.

use anyhow::{Result, ensure};
use jetbridge_testkit::{Fault, condition, eventually};
use serde_json::{Value as Json, json};
use tokio::sync::watch;

use crate::world::*;

#[test]
fn accounts_and_regions_stay_apart() {
    run(async {
        let ((plane, one), (_, other)) = (shared().await?, shared().await?);
        let mut all = Vec::new();
        for (user, region) in [(&one, "us-east-1"), (&one, "eu-west-1"), (&other, "us-east-1")] {
            let manifest = user.manifest(
                "ec2/v1beta1/VPC",
                region,
                json!({"cidrBlock": "10.1.0.0/16", "region": region}),
            );
            all.push((plane.apply(&manifest).await?, user.cloud.in_region(region)));
        }
        for round in 0..3 {
            futures::future::try_join_all(
                all.iter().map(|(vpc, _)| vpc.edit(json!({"tags": {"round": round.to_string()}}))),
            )
            .await?;
            futures::future::try_join_all(all.iter().map(|(vpc, _)| vpc.settled())).await?;
        }
        for (vpc, cloud) in &all {
            let id = vpc.external_name().await?;
            assert_eq!(cloud.vpcs("10.1.0.0/16").await?, std::slice::from_ref(&id));
            let about_it = cloud.proxy.calls().into_iter().filter(|call| call.body.contains(&id));
            assert!(
                about_it
                    .into_iter()
                    .all(|call| call.access_key == cloud.access_key && call.region == cloud.region)
            );
        }
        Ok(())
    });
}

#[test]
fn a_resource_pointed_at_another_account_neither_creates_nor_lets_go() {
    run(async {
        let ((plane, home), (_, other)) = (shared().await?, shared().await?);
        let vpc = plane.apply(&home.vpc("v", "10.1.0.0/16")).await?;
        vpc.settled().await?;
        vpc.patch(json!({"spec": {"providerConfigRef": {"name": other.name}}})).await?;
        assert!(
            vpc.failing(&format!("account {}", home.cloud.id))
                .await?
                .contains(&format!("account {}", other.cloud.id))
        );
        vpc.delete().await?;
        vpc.reconcile().await?;
        assert!(other.cloud.writes().is_empty());
        assert_eq!(home.cloud.vpcs("10.1.0.0/16").await?.len(), 1);

        vpc.patch(json!({"spec": {"providerConfigRef": {"name": home.name}}})).await?;
        vpc.gone().await?;
        assert!(home.cloud.vpcs("10.1.0.0/16").await?.is_empty());
        Ok(())
    });
}

#[test]
fn keys_are_rotated_without_a_restart_even_during_a_create() {
    run(async {
        let (plane, user) = shared().await?;
        let (old, proxy) = (&user.cloud.access_key, &user.cloud.proxy);
        let secret = plane.apply(&user.secret("s", json!({}))).await?;
        secret.settled().await?;
        let (release, released) = watch::channel(false);
        proxy.inject(old, "CreateVpc", 1, Fault::HoldReply(released));
        let vpc = plane.apply(&user.vpc("v", "10.1.0.0/16")).await?;
        user.saw("CreateVpc", 1).await?;

        proxy.inject(old, "", usize::MAX, Fault::Reject("InvalidClientTokenId"));
        secret.reconcile().await?;
        secret.failing("InvalidClientTokenId").await?;
        let rotated =
            user.cloud.credentials().replace(old, &format!("{old}NEW")).replace('\n', "\r\n");
        plane
            .put_secret("default", &user.name, "credentials", &format!("\u{feff}{rotated}"))
            .await?;
        secret.settled().await?;
        release.send(true)?;
        vpc.settled().await?;
        assert_eq!(user.cloud.vpcs("10.1.0.0/16").await?, [vpc.external_name().await?]);
        assert_eq!(user.cloud.count("CreateVpc"), 1);
        Ok(())
    });
}

#[test]
fn a_provider_config_outlasts_its_users() {
    run(async {
        let (plane, user) = shared().await?;
        let secret = plane.apply(&user.secret("s", json!({}))).await?;
        let uid = secret.settled().await?["metadata"]["uid"].as_str().unwrap().to_owned();
        let usage =
            plane.object("aws.upbound.io/v1beta1", "ProviderConfigUsage", None, &uid).get().await?;
        assert_eq!(usage["metadata"]["labels"]["crossplane.io/provider-config"], user.name);
        let ownerless = json!({"apiVersion": usage["apiVersion"], "kind": usage["kind"], "metadata": {"name": user.name}, "providerConfigRef": usage["providerConfigRef"], "resourceRef": usage["resourceRef"]});
        plane.apply(&ownerless).await?;

        let config = plane.object("aws.upbound.io/v1beta1", "ProviderConfig", None, &user.name);
        config.wait("to count its user", |config| config["status"]["users"] == 1).await?;
        config.delete().await?;
        config
            .wait("to say why it stays", |config| {
                condition(config, "Terminating")["reason"] == "InUse"
            })
            .await?;
        secret.delete_and_wait().await?;
        assert_eq!(user.cloud.count("DeleteSecret"), 1);
        config.gone().await
    });
}

#[test]
fn web_identity_and_a_role_chain_lead_to_the_last_roles_account() {
    run(async {
        let (plane, user) = shared().await?;
        let (first, last) = (moto().await?.new_account(), moto().await?.new_account());
        let role = |account: &str| format!("arn:aws:iam::{account}:role/hop");
        plane
            .put_secret("default", &user.named("token"), "jwt", "header.payload.signature\n")
            .await?;
        let token = json!({"source": "Secret", "secretRef": {"namespace": "default", "name": user.named("token"), "key": "jwt"}});
        let config = user
            .provider_config()
            .spec("credentials", json!({"source": "WebIdentity", "webIdentity": {"roleARN": role(&user.cloud.id), "tokenConfig": token}}))
            .spec("assumeRoleChain", json!([{"roleARN": role(&first.id), "externalID": "shibboleth"}, {"roleARN": role(&last.id), "tags": [{"key": "k", "value": "v"}]}]));
        plane.apply(&config).await?;
        plane
            .object("aws.upbound.io/v1beta1", "ProviderConfig", None, &user.name)
            .wait("to be seen", |config| !config["status"].is_null())
            .await?;

        let vpc = plane.apply(&user.vpc("v", "10.1.0.0/16")).await?;
        vpc.settled().await?;
        assert_eq!(last.vpcs("10.1.0.0/16").await?, [vpc.external_name().await?]);
        let calls = user.cloud.proxy.calls();
        let sent = |action: &str, parts: [&str; 2]| {
            calls.iter().any(|call| {
                call.action == action && parts.iter().all(|part| call.body.contains(part))
            })
        };
        assert!(sent("AssumeRoleWithWebIdentity", [&user.cloud.id, "header.payload.signature"]));
        assert!(
            sent("AssumeRole", [&first.id, "shibboleth"])
                && sent("AssumeRole", [&last.id, "Tags.member.1.Key=k"])
        );
        Ok(())
    });
}

fn in_namespace(mut manifest: Json, namespace: &str) -> Json {
    manifest["apiVersion"] = manifest["apiVersion"]
        .as_str()
        .unwrap()
        .replace("aws.upbound.io/v1beta2", "aws.upbound.io/v1beta1")
        .replace("aws.upbound", "aws.m.upbound")
        .into();
    manifest["metadata"]["namespace"] = namespace.into();
    if !manifest["spec"]["providerConfigRef"].is_null() {
        manifest["spec"]["providerConfigRef"]["kind"] = "ProviderConfig".into();
    }
    manifest
}

async fn no_call_holds(user: &User, marker: &str) -> Result<()> {
    ensure!(!user.cloud.proxy.calls().iter().any(|call| call.body.contains(marker)));
    Ok(())
}

#[test]
fn a_tenant_reaches_neither_other_secrets_nor_the_pod() {
    run(async {
        let (plane, user) = shared().await?;
        let tenant = &user.name;
        plane.namespace(tenant).await?;
        // Its secretRef names the namespace `default`, where the Secret does exist.
        let config = plane.apply(&in_namespace(user.provider_config(), tenant)).await?;
        let bucket = user
            .manifest("s3/v1beta1/Bucket", "b", json!({}))
            .spec("writeConnectionSecretToRef", json!({"name": "out"}));
        let bucket = plane.apply(&in_namespace(bucket, tenant)).await?;
        bucket.failing(&format!("Secret {tenant}/{tenant} does not exist")).await?;
        config.patch(json!({"spec": {"credentials": {"source": "IRSA"}}})).await?;
        bucket
            .failing("spec.credentials.source: IRSA would use the controller's own identity")
            .await?;
        assert!(user.cloud.calls().is_empty());

        plane.put_secret(tenant, tenant, "credentials", &user.cloud.credentials()).await?;
        config.patch(json!({"spec": {"credentials": {"source": "Secret"}}})).await?;
        bucket.settled().await?;
        assert_eq!(plane.secret(tenant, "out").data().await?["id"], bucket.name);

        let (file, marker) = (plane.folder().join(tenant), user.named("marker"));
        std::fs::write(&file, &marker)?;
        let object = user.manifest(
            "s3/v1beta2/Object",
            "o",
            json!({"bucket": bucket.name, "key": "k", "source": file}),
        );
        plane
            .apply(&in_namespace(object.clone(), tenant))
            .await?
            .failing("spec.forProvider.source: would read the controller's files")
            .await?;
        no_call_holds(&user, &marker).await?;

        // The cluster's administrator may.
        plane.apply(&object).await?;
        eventually("the upload", async || {
            holds(user.cloud.s3("GET", &format!("/{}/k", bucket.name), "").await?.contains(&marker))
        })
        .await
    });
}

#[test]
fn pod_identity_reaches_only_the_plugins_that_ask_for_it() {
    run(async {
        let mut stack = Stack::own(&[]).await?;
        let (user, pod) = (stack.user().await?, moto().await?.new_account());
        let token = stack.plane.folder().join("token");
        std::fs::write(&token, "projected.service.account")?;
        let role = format!("arn:aws:iam::{}:role/pod", pod.id);
        stack.controller = stack
            .controller
            .clone()
            .env("AWS_ROLE_ARN", &role)
            .env("AWS_WEB_IDENTITY_TOKEN_FILE", &token.to_string_lossy())
            .env("UNRELATED", "x");
        stack.restart().await?;

        stack.plane.apply(&user.secret("s", json!({}))).await?.settled().await?;
        let environment = String::from_utf8(std::fs::read(format!(
            "/proc/{}/environ",
            stack.process.children()[0]
        ))?)?;
        assert!(
            !["AWS_ROLE_ARN", "UNRELATED", "KUBECONFIG"]
                .iter()
                .any(|name| environment.contains(name)),
            "{environment}"
        );
        let folder = environment
            .split('\0')
            .find_map(|pair| pair.strip_prefix("PLUGIN_UNIX_SOCKET_DIR="))
            .unwrap();
        assert_eq!(
            std::os::unix::fs::MetadataExt::mode(&std::fs::metadata(folder)?) & 0o777,
            0o700
        );

        let mut config = user.provider_config().spec("credentials", json!({"source": "IRSA"}));
        config["metadata"]["name"] = "irsa".into();
        stack.plane.apply(&config).await?;
        let vpc = stack
            .plane
            .apply(&user.vpc("v", "10.1.0.0/16").spec("providerConfigRef", json!({"name": "irsa"})))
            .await?;
        vpc.settled().await?;
        assert_eq!(pod.vpcs("10.1.0.0/16").await?, [vpc.external_name().await?]);

        // A tenant's process is confined, and still reads the token that its ClusterProviderConfig needs.
        config["apiVersion"] = "aws.m.upbound.io/v1beta1".into();
        config["kind"] = "ClusterProviderConfig".into();
        stack.plane.apply(&config).await?;
        let shared = json!({"kind": "ClusterProviderConfig", "name": "irsa"});
        let vpc = in_namespace(user.vpc("t", "10.2.0.0/16"), "default");
        let vpc = stack.plane.apply(&vpc.spec("providerConfigRef", shared)).await?;
        vpc.settled().await?;
        assert_eq!(pod.vpcs("10.2.0.0/16").await?, [vpc.external_name().await?]);
        Ok(())
    });
}
