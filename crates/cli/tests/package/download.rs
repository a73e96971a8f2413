//! Plugins by address, from a provider registry.

use std::{fs, process::Stdio};

use jetbridge_testkit::{ControlPlane, Controller, ProviderRegistry, Release, Reply, Signer};
use serde_json::json;

use crate::*;

pub const CACHE: &str = ".cache/jetbridge/plugins";

/// A registry with the real tls plugin, and someone who trusts its certificate.
pub struct Shop {
    pub registry: ProviderRegistry,
    pub signer: Signer,
    pub release: Release,
    pub user: User,
}

impl Shop {
    pub async fn open(signer: Signer) -> anyhow::Result<Self> {
        let registry = ProviderRegistry::start().await?;
        let user = User::new().with("SSL_CERT_FILE", registry.certificate());
        let (binary, licence) = (plugin("tls"), user.write("licence", "The terms."));
        let entries = [("terraform-provider-tls_v1.2.3_x5", &*binary), ("LICENSE.txt", &licence)];
        Ok(Self { release: registry.publish("tls", &entries, &signer)?, registry, signer, user })
    }

    pub fn generate(&self) -> String {
        format!("generate --plugin {} --out out", self.release.address)
    }

    #[track_caller]
    pub fn refuses(&self, arguments: &str, expected: &str) {
        self.user.fail(arguments, expected);
        let left = fs::read_dir(self.user.path(CACHE)).unwrap().map(|entry| entry.unwrap().path());
        assert_eq!(left.collect::<Vec<_>>(), [] as [PathBuf; 0], "after {expected:?}");
    }

    /// Generating is refused while `path` is answered with `reply`.
    #[track_caller]
    fn refuses_with(&self, path: &str, reply: Reply, expected: &str) {
        let original = self.registry.body(path).unwrap();
        self.registry.serve(path, reply);
        self.refuses(&self.generate(), expected);
        self.registry.serve(path, Reply::Body(original));
    }

    fn described_with(&self, field: &str, value: Json) -> Reply {
        let original = self.registry.body(&self.release.description).unwrap();
        let mut description: Json = serde_json::from_slice(&original).unwrap();
        description[field] = value;
        Reply::Body(description.to_string().into())
    }
}

#[test]
fn an_address_serves_every_command_and_is_downloaded_once() {
    run(async {
        let (shop, plane) =
            tokio::try_join!(Shop::open(Signer::new("rsa2048", true)?), ControlPlane::start())?;
        let (user, address) = (&shop.user, &shop.release.address);
        user.write(&format!("{CACHE}/partial/left-by-a-killed-process"), "");
        let racers = ["first", "second"].map(|out| {
            let init = format!("init --plugin {address} --out {out}");
            user.command(JETBRIDGE, &init).stderr(Stdio::piped()).spawn().unwrap()
        });
        for output in racers.map(|racer| racer.wait_with_output().unwrap()) {
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        }
        let folder =
            format!("registries/{}/{}", address.replace('@', "/"), ProviderRegistry::target());
        assert_eq!(
            user.files(CACHE),
            ["LICENSE.txt", "terraform-provider-tls_v1.2.3"].map(|name| format!("{folder}/{name}"))
        );
        let requests = shop.registry.requests();
        assert_eq!(requests.iter().filter(|(path, _)| *path == shop.release.archive).count(), 1);

        // `init` has pinned the address, so the definition alone will do.
        user.succeed("generate --provider ./first --out out");
        user.succeed(&format!(
            "package build --provider ./first --binary {SMALL_PROGRAM} --out tls.xpkg"
        ));
        user.fail("import --provider ./first --no-cluster", "the plugin can list none");
        assert_eq!(shop.registry.requests(), requests);
        let layers = "mkdir image && tar -xf tls.xpkg -C image && for blob in image/blobs/*/*; do tar -tf $blob; done";
        let listing = String::from_utf8(user.command("bash", "-c").arg(layers).output()?.stdout)?;
        assert!(listing.contains("libexec/jetbridge/LICENSE.txt"), "{listing}");

        plane.install(&user.path("out/crds")).await?;
        let (bundle, cache) = (user.path("out/bundle"), user.path("another cache"));
        let controller = Controller::new(JETBRIDGE, Path::new(address))
            .with(&[
                "--bundle",
                bundle.to_str().unwrap(),
                "--plugin-cache",
                cache.to_str().unwrap(),
            ])
            .env("SSL_CERT_FILE", shop.registry.certificate().to_str().unwrap());
        let _process = controller.start(&plane).await?;
        cluster::private_key(&plane, "fetched").await?.settled().await.map(drop)
    });
}

#[test]
fn a_release_that_fails_a_check_leaves_nothing_in_the_cache() {
    run(async {
        let shop = Shop::open(Signer::new("ed25519", false)?).await?;
        let Release { description, archive, checksums, signature, address } = &shop.release;
        let (zip, sums) = (shop.registry.body(archive)?, shop.registry.body(checksums)?);
        let stranger = Signer::new("ed25519", false)?;
        let forged = [&[b'0'; 64], &sums[64..]].concat();
        let describe = |field, value| shop.described_with(field, value);
        for (path, reply, expected) in [
            (
                archive,
                Reply::Body([&zip[..], b"more"].concat()),
                "the archive has the wrong checksum",
            ),
            (archive, Reply::Cut(zip.clone()), "was cut short after"),
            (archive, Reply::Status(503), "answered 503"),
            (checksums, Reply::Body(forged), "the signature on its checksums is wrong"),
            (checksums, Reply::Cut(sums.clone()), "was cut short"),
            (signature, Reply::Body(stranger.sign(&sums)?), "by no key that the registry lists"),
            (signature, Reply::Body(b"<html>".into()), "is unreadable"),
            (signature, Reply::Body(Vec::new()), "is unreadable"),
            (signature, Reply::Status(404), "SHA256SUMS.sig does not exist"),
            (description, describe("shasum", json!("0".repeat(64))), "and its publisher"),
            (description, describe("filename", json!("other.zip")), "checksums lacks other.zip"),
            (description, describe("protocols", json!(["4.0"])), "it speaks protocol 4.0"),
            (
                description,
                describe("signing_keys", json!({"gpg_public_keys": []})),
                "--allow-unverified",
            ),
            (
                description,
                describe("signing_keys", json!({"gpg_public_keys": [{"ascii_armor": "x"}]})),
                "none of the signing keys",
            ),
            (description, Reply::Body(b"<html>".into()), "does not follow the protocol"),
            (description, Reply::Status(404), "has that version only for"),
        ] {
            shop.refuses_with(path, reply, expected);
        }
        shop.refuses_with(
            "/.well-known/terraform.json",
            Reply::Status(404),
            "is no provider registry",
        );
        shop.refuses(
            &shop.generate().replace("@1.2.3", "@9.9.9"),
            "its newest are [1.10.0, 1.2.3, 0.9.0]",
        );
        shop.refuses(&shop.generate().replace("/tls@", "/tsl@"), "has no provider acme/tsl");
        User::new().fail(&shop.generate(), "set SSL_CERT_FILE");
        shop.user.fail(&shop.generate().replace("@1.2.3", ""), "one exact version");
        shop.user.fail("generate --out out", "give --plugin a binary or an address");
        shop.user.write("loose.yaml", "provider:\n  name: tls\n  plugin: acme/tls@~>1.2\n");
        shop.user.fail(
            "run --provider loose.yaml",
            "loose.yaml:3: an address ends in one exact version",
        );

        // The flag covers a missing key, and neither a wrong signature nor later runs without it.
        let trusting = format!("{} --allow-unverified", shop.generate());
        let signed = describe("os", json!("linux"));
        shop.registry.serve(signature, Reply::Body(stranger.sign(&sums)?));
        shop.refuses(&trusting, "the signature on its checksums is wrong");
        shop.registry.serve(description, describe("signing_keys", Json::Null));
        shop.user.succeed(&trusting);
        shop.user.fail(&shop.generate(), "lists no signing key");

        shop.registry.serve(description, signed);
        shop.registry.serve(signature, Reply::Body(shop.signer.sign(&sums)?));
        assert!(
            shop.user.succeed(&shop.generate()).stderr.contains(&format!("Fetching {address}"))
        );
        Ok(())
    });
}

#[test]
fn a_signed_archive_still_may_not_leave_its_folder() {
    run(async {
        let shop = Shop::open(Signer::new("ed25519", false)?).await?;
        let (file, outside) = (shop.user.write("target", ".."), shop.user.path("escaped"));
        for (name, expected) in [
            ("../../../../escaped", "escapes its folder"),
            ("docs/../../escaped", "escapes its folder"),
            (outside.to_str().unwrap(), "escapes its folder"),
            ("..\\escaped", "escapes its folder"),
            ("link@", "is a link"),
            ("terraform-provider-other", "holds no file named terraform-provider-bad"),
        ] {
            let release =
                shop.registry.publish("bad", &[("README", &file), (name, &file)], &shop.signer)?;
            shop.refuses(&format!("generate --plugin {} --out out", release.address), expected);
        }
        assert_eq!(shop.user.files("."), ["licence", "target"]);
        Ok(())
    });
}

#[test]
fn a_private_registry_gets_terraforms_token_and_the_file_server_does_not() {
    run(async {
        let mut shop = Shop::open(Signer::new("ed25519", true)?).await?;
        shop.registry.require_token("letmein");
        let variable = format!("TF_TOKEN_{}", shop.registry.host().replace(['.', ':'], "_"));
        shop.refuses(&shop.generate(), &format!("wants a login; put a token in {variable}"));
        shop.user = shop.user.with(&variable, "hunter2");
        shop.refuses(&shop.generate(), &format!("refused the token in {variable}"));
        assert!(!shop.user.fail(&shop.generate(), "401").contains("hunter2"));
        shop.user = shop.user.with(&variable, "letmein");
        shop.user.succeed(&shop.generate());
        let mut files = shop.registry.requests();
        files.retain(|(path, _)| path.starts_with("/releases/") || path.starts_with("/storage/"));
        assert_eq!(files.iter().map(|(_, had_token)| *had_token).collect::<Vec<_>>(), [false; 4]);
        Ok(())
    });
}
