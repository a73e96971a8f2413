//! Pushing to a real registry.

use std::{fs, os::unix::fs::PermissionsExt};

use jetbridge_testkit::{Access, OciRegistry};
use serde_json::json;
use tokio::{
    io::AsyncReadExt,
    net::{TcpListener, TcpStream},
};

use crate::*;

#[test]
fn a_push_prints_what_to_apply_and_uploads_only_what_is_missing() {
    run(async {
        let registry = OciRegistry::start(Access::Password).await?;
        let user = publisher(&registry).with_plugin("tls");
        let reference = format!("{}/team/provider-tls:v1.0.0", registry.host);
        let said = user.succeed(&format!("package push tls.xpkg {reference}"));
        assert!(said.stderr.contains("Uploading sha256:"), "{}", said.stderr);
        assert!(
            said.stderr.contains(registry.crane(&["digest", &reference])?.trim()),
            "{}",
            said.stderr
        );
        assert!(registry.crane(&["validate", "--remote", &reference])?.starts_with("PASS"));
        let [provider, policy] = &manifests(&user, &said)[..] else { panic!("{}", said.stdout) };
        let expected = json!({
            "apiVersion": "pkg.crossplane.io/v1", "kind": "Provider",
            "metadata": {"name": "provider-tls"}, "spec": {"package": reference},
        });
        assert_eq!(*provider, expected);
        assert_eq!(policy["kind"], "ManagedResourceActivationPolicy");
        assert_eq!(policy["spec"]["activate"].as_array().unwrap().len(), 8);
        assert_eq!(registry.uploads().len(), 6, "five layers and the configuration");

        let said = user
            .succeed(&format!("package push tls.xpkg {reference} --activate privatekeys.*.m.*"));
        assert_eq!(
            manifests(&user, &said)[1]["spec"]["activate"],
            json!(["privatekeys.tls.m.jetbridge.io"])
        );
        assert_eq!(registry.uploads().len(), 6);

        user.succeed("package build --plugin ./terraform-provider-tls --include tls_private_key --out less.xpkg");
        user.succeed(&format!("package push less.xpkg {reference}-less"));
        assert_eq!(registry.uploads().len(), 9, "the bundle, the base layer and the configuration");

        user.write("cut.xpkg", &fs::read(tls_package())?[..1 << 20]);
        let mut flipped = fs::read(tls_package())?;
        flipped[1 << 20] ^= 1;
        user.write("flipped.xpkg", flipped);
        for (arguments, expected) in [
            (format!("flipped.xpkg {}/other:v1", registry.host), "the package's file is damaged"),
            (format!("cut.xpkg {reference}"), "cut.xpkg is not a whole package"),
            (format!("printed.yaml {reference}"), "printed.yaml is not a whole package"),
            (
                format!("tls.xpkg {reference} --activate buckets.*"),
                "matches no CRD of this package",
            ),
            (format!("tls.xpkg {}/provider-tls", registry.host), "end with a tag"),
        ] {
            user.fail(&format!("package push {arguments}"), expected);
        }
        Ok(())
    });
}

#[test]
fn a_refused_login_says_whose_it_was_and_pushes_nothing() {
    run(async {
        for access in [Access::Password, Access::Token] {
            let registry = OciRegistry::start(access).await?;
            let (user, host) = (publisher(&registry).with("DOCKER_CONFIG", ""), &registry.host);
            let push = format!("package push tls.xpkg {host}/provider-tls:v1.0.0");
            assert!(
                user.fail(&push, "wants a login").contains(&format!("run `docker login {host}`"))
            );
            user.write(
                ".docker/config.json",
                OciRegistry::docker_config(host, "hunter2").to_string(),
            );
            assert!(!user.fail(&push, "refused the login of pusher").contains("hunter2"));
            user.write(".docker/config.json", "{\n  \"auths\": {,}\n}");
            user.fail(&push, "it is not JSON: key must be a string at line 2");
            assert_eq!(registry.uploads(), [""; 0]);

            // The password is right, but the server is not to be trusted with it.
            publisher(&registry)
                .with("SSL_CERT_FILE", "/etc/ssl/certs/ca-certificates.crt")
                .fail(&push, "set SSL_CERT_FILE");
        }
        Ok(())
    });
}

#[test]
fn a_login_comes_from_each_place_where_docker_keeps_one() {
    run(async {
        let registry = OciRegistry::start(Access::Token).await?;
        let (user, host) = (publisher(&registry).with("DOCKER_CONFIG", ""), &registry.host);
        let search_path = user.path("bin");
        let user = user.with("PATH", search_path);
        let helper = |name: &str, answer: String| {
            let script =
                format!("#!/bin/sh\nread -r host\n[ \"$1 $host\" = 'get {host}' ] && {answer}\n");
            let path = user.write(&format!("bin/docker-credential-{name}"), script);
            fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
        };
        let answer =
            |name, secret| format!("echo '{}'", json!({"Username": name, "Secret": secret}));
        helper("keychain", answer(OciRegistry::USER, OciRegistry::PASSWORD));
        helper("cloud", answer("<token>", OciRegistry::IDENTITY_TOKEN));
        helper("empty", "echo credentials not found in native keychain; exit 1".into());
        helper("locked", "echo the keyring is locked; exit 1".into());

        let push = format!("package push tls.xpkg {host}/provider-tls:v1.0.0");
        let login =
            OciRegistry::docker_config(&format!("https://{host}/v2/"), OciRegistry::PASSWORD);
        for config in [
            format!("\u{feff}{login:#}").replace('\n', "\r\n"),
            json!({"auths": {host: {}}, "credsStore": "keychain"}).to_string(),
            json!({"credHelpers": {host: "cloud"}, "credsStore": "locked"}).to_string(),
            json!({"auths": {host: {"auth": "", "identitytoken": OciRegistry::IDENTITY_TOKEN}}})
                .to_string(),
        ] {
            user.write(".docker/config.json", config);
            user.succeed(&push);
        }
        for (store, expected) in [
            ("empty", "wants a login"),
            ("locked", "docker-credential-locked failed: the keyring is locked"),
            ("absent", "cannot run docker-credential-absent"),
        ] {
            user.write(".docker/config.json", json!({"credsStore": store}).to_string());
            user.fail(&push, expected);
        }
        Ok(())
    });
}

#[test]
fn an_upload_that_is_cut_is_made_again() {
    run(async {
        let (registry, front) =
            (OciRegistry::start(Access::Open).await?, TcpListener::bind("127.0.0.1:0").await?);
        let (host, behind) = (front.local_addr()?, registry.host.clone());
        let (report_cut, mut cuts) = tokio::sync::mpsc::unbounded_channel();
        tokio::spawn(async move {
            // The first connection to carry a whole mebibyte ends there.
            let mut limit = 1 << 20;
            loop {
                let (mut client, mut server) =
                    (front.accept().await?.0, TcpStream::connect(&behind).await?);
                let ((from_client, mut to_client), (mut from_server, mut to_server)) =
                    (client.split(), server.split());
                let mut from_client = from_client.take(limit);
                tokio::select! {
                    _ = tokio::io::copy(&mut from_client, &mut to_server) => {}
                    _ = tokio::io::copy(&mut from_server, &mut to_client) => {}
                }
                if from_client.limit() == 0 {
                    limit = u64::MAX;
                    if report_cut.send(()).is_err() {
                        return anyhow::Ok(());
                    }
                }
            }
        });
        publisher(&registry).succeed(&format!("package push tls.xpkg {host}/provider-tls:v1.0.0"));
        assert!(cuts.try_recv().is_ok());
        let reference = format!("{}/provider-tls:v1.0.0", registry.host);
        assert!(registry.crane(&["validate", "--remote", &reference])?.starts_with("PASS"));
        Ok(())
    });
}
