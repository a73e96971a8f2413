//! What goes into a package, and what is refused.

use std::{fs, os::unix::fs::PermissionsExt};

use jetbridge_testkit::{Access, OciRegistry, Pulled, Tools};
use serde_json::json;

use crate::*;

const BUILD: &str = "package build --plugin ./terraform-provider-tls --out tls.xpkg";

/// The 64 bytes that are all of a static program with no code.
fn empty_program(machine: u8, os_abi: u8) -> Vec<u8> {
    let mut header = vec![0; 64];
    header[..8].copy_from_slice(&[0x7f, b'E', b'L', b'F', 2, 1, 1, os_abi]);
    (header[16], header[18], header[20], header[52]) = (2, machine, 1, 64);
    header
}

/// This machine's processor, then the other one, each with its ELF number.
fn processors() -> [(&'static str, u8); 2] {
    let (amd, arm) = (("amd64", 62), ("arm64", 183));
    if cfg!(target_arch = "aarch64") { [arm, amd] } else { [amd, arm] }
}

#[test]
fn the_same_inputs_give_the_same_file_wherever_and_whenever() {
    let elsewhere = User::new().with("RAYON_NUM_THREADS", "1").with("TZ", "Asia/Tokyo");
    for (from, to) in [(plugin("tls"), "terraform-provider-tls"), (JETBRIDGE.into(), "renamed")] {
        fs::copy(from, elsewhere.path(to)).unwrap();
        fs::set_permissions(elsewhere.path(to), fs::Permissions::from_mode(0o700)).unwrap();
    }
    elsewhere.succeed(&format!("{BUILD} --binary renamed"));
    assert!(fs::read(elsewhere.path("tls.xpkg")).unwrap() == fs::read(tls_package()).unwrap());
}

#[test]
fn the_file_suits_tools_that_read_dockers_format_and_ocis() {
    run(async {
        let (registry, user) = (OciRegistry::start(Access::Open).await?, User::new());
        let (file, layout) = (tls_package().to_str().unwrap(), user.home.path().to_str().unwrap());
        assert!(registry.crane(&["validate", "--tarball", file])?.starts_with("PASS"));
        let reference = format!("{}/by-crane:v1", registry.host);
        registry.shell(
            r#"tar -xf "$1" -C "$2" && crane push "$2" "$3""#,
            &[file, layout, &reference],
        )?;
        assert_eq!(
            Pulled::from(&registry, &reference)?.meta()?["metadata"]["name"],
            "provider-tls"
        );
        Ok(())
    });
}

#[test]
fn a_package_holds_what_crossplane_and_a_node_need_and_what_was_asked_for() {
    run(async {
        let registry = OciRegistry::start(Access::Open).await?;
        let user = User::of(&registry).with_plugin("tls");
        let certificate = fs::read_to_string(registry.environment()[1].1)?;
        let key = fs::read_to_string(registry.environment()[1].1.with_file_name("key.pem"))?;
        user.write("private.pem", format!("{key}{certificate}").replace('\n', "\r\n"));
        user.succeed(&format!(
            "{BUILD} --binary {SMALL_PROGRAM} --include tls_private_key --ca-certificate private.pem \
             --annotation meta.crossplane.io/license=MPL-2.0"
        ));
        let reference = format!("{}/provider-tls:v1.0.0", registry.host);
        user.succeed(&format!("package push tls.xpkg {reference}"));
        let image = Pulled::from(&registry, &reference)?;

        let meta = image.meta()?;
        assert_eq!(
            json!([meta["apiVersion"], meta["kind"]]),
            json!(["meta.pkg.crossplane.io/v1", "Provider"])
        );
        assert_eq!(meta["spec"]["capabilities"], json!(["safe-start"]));
        assert_eq!(meta["metadata"]["annotations"]["meta.crossplane.io/license"], "MPL-2.0");
        image.save_crds(&user.path("crds"), |_| true)?;
        let (configs, managed): (Vec<_>, Vec<_>) =
            user.files("crds").into_iter().partition(|name| name.contains("providerconfig"));
        assert_eq!(
            managed,
            ["privatekeys.tls.jetbridge.io.yaml", "privatekeys.tls.m.jetbridge.io.yaml"]
        );
        assert_eq!((configs.len(), image.documents.len()), (5, 8));

        let list = r#"crane blob "$1" | tar -tz | grep -v '/$' | tail -n 1"#;
        let last_file = |digest: &str| {
            let found = registry.shell(list, &[&format!("{reference}@{digest}")]).unwrap();
            String::from_utf8(found).unwrap().trim().rsplit('/').next().unwrap().to_owned()
        };
        let files: Vec<_> = layer_digests(&image.manifest).into_iter().map(last_file).collect();
        assert_eq!(
            [&files[..1], &files[2..]].concat(),
            ["terraform-provider-tls", "jetbridge", "bundle", "package.yaml"]
        );
        assert_eq!(image.root().join("tmp").metadata()?.permissions().mode() & 0o7777, 0o1777);

        let roots = image.root().join("etc/ssl/certs/ca-certificates.crt");
        let text = fs::read_to_string(&roots)?;
        assert!(text.ends_with(&certificate) && !text.contains("PRIVATE KEY"));
        let listing = format!("storeutl -noout -text {}", roots.display());
        let parsed = user.run(Tools::get()?.program("openssl"), &listing, true).stdout;
        assert!(parsed.contains("Amazon Root CA 1") && parsed.contains("ISRG Root X1"));
        Ok(())
    });
}

#[test]
fn libraries_from_a_programs_own_search_path_go_where_its_loader_looks() {
    run(async {
        let registry = OciRegistry::start(Access::Open).await?;
        let user = User::of(&registry).with_plugin("tls");
        // It finds libjq by `$ORIGIN/../lib`, and libjq finds libonig likewise.
        std::os::unix::fs::symlink(Tools::get()?.program("jq"), user.path("jq"))?;
        user.succeed(&format!("{BUILD} --binary jq"));
        let reference = format!("{}/provider-jq:v1.0.0", registry.host);
        user.succeed(&format!("package push tls.xpkg {reference}"));
        let image = Pulled::from(&registry, &reference)?;
        std::os::unix::fs::symlink(image.root(), user.path("root"))?;
        let inside = r#"--map-root-user --root=root /usr/local/bin/jetbridge -n "abc"|test("b+")"#;
        assert_eq!(user.run("unshare", inside, true).stdout, "true\n");
        Ok(())
    });
}

#[test]
fn what_cannot_run_in_the_image_is_refused_with_the_reason() {
    let (user, [(_, own), (other, foreign)]) = (User::new().with_plugin("tls"), processors());
    user.write("tls.xpkg", "the last good one");
    let whole = fs::read(SMALL_PROGRAM).unwrap();
    for (contents, reason) in [
        (empty_program(foreign, 0), format!("it is for linux/{other}").as_str()),
        (empty_program(own, 9), "it is for another Unix"),
        (b"\x7fELF\x01".into(), "it is a 32-bit program"),
        (b"\xcf\xfa\xed\xfe\x0c".into(), "it is for macOS"),
        (b"MZ\x90\0".into(), "it is for Windows"),
        (b"#!/bin/sh\n".into(), "it is a script"),
        (b"PK\x03\x04".into(), "it is a zip archive"),
        (whole[..whole.len() / 2].into(), "it is damaged"),
        (Vec::new(), "it is not a program"),
    ] {
        user.write("wrong", contents);
        assert!(
            user.fail("package build --plugin wrong --out tls.xpkg", reason)
                .contains("the plugin wrong")
        );
        assert!(user.fail(&format!("{BUILD} --binary wrong"), reason).contains("give --binary"));
    }
    fs::create_dir(user.path("empty")).unwrap();
    for (flags, expected) in [
        (format!("--platform linux/{other}").as_str(), "the jetbridge binary"),
        ("--platform windows/amd64", "linux/amd64 or linux/arm64"),
        ("--sysroot empty", "it needs /lib"),
        ("--ca-certificate tls.xpkg", "holds no PEM certificate"),
        ("--annotation a/b/c=d", "the key must be"),
        ("--family", "these kinds are in none"),
        ("--family --destination example.org/a:latest", "a tag such as v1.0.0"),
    ] {
        user.fail(&format!("{BUILD} {flags}"), expected);
    }
    user.fail(&BUILD.replace("tls.xpkg", "empty"), "it is not a file");
    assert_eq!(user.files("."), ["terraform-provider-tls", "tls.xpkg", "wrong"]);
    assert_eq!(fs::read_to_string(user.path("tls.xpkg")).unwrap(), "the last good one");
}

#[test]
fn a_package_for_another_processor_takes_its_schema_from_a_bundle_or_by_address() {
    let (user, [(own, _), (other, machine)]) = (User::new().with_plugin("tls"), processors());
    user.write("foreign", empty_program(machine, 0));
    let build = format!("package build --platform linux/{other} --binary foreign --out tls.xpkg");
    let architecture = || {
        let config = user
            .command("bash", "-c")
            .arg("tar -xOf tls.xpkg | grep -ao '\"architecture\":\"[^\"]*'")
            .output();
        String::from_utf8(config.unwrap().stdout)
            .unwrap()
            .trim()
            .rsplit('"')
            .next()
            .unwrap()
            .to_owned()
    };
    user.fail(&format!("{build} --plugin foreign"), "give --plugin an address, or --bundle");
    user.succeed("generate --plugin ./terraform-provider-tls --out out");
    user.succeed(&format!("{build} --plugin foreign --bundle out/bundle"));
    assert_eq!(architecture(), other);
    let mismatch = format!(
        "package build --plugin {} --bundle out/bundle --out x.xpkg",
        plugin("random").display()
    );
    user.fail(&format!("{mismatch} --binary {SMALL_PROGRAM}"), "--bundle is of another plugin");

    let in_mirror = |arch| {
        format!("mirror/registry.opentofu.org/acme/tls/1.0.0/linux_{arch}/terraform-provider-tls")
    };
    user.write(&in_mirror(other), empty_program(machine, 0));
    fs::copy(plugin("tls"), user.write(&in_mirror(own), "")).unwrap();
    let said = user.succeed(&format!("{build} --plugin acme/tls@1.0.0 --plugin-mirror mirror"));
    assert!(said.stderr.contains("Kinds: 4"), "{}", said.stderr);
    assert!(
        user.path("tls.xpkg").metadata().unwrap().len() < 1 << 20,
        "it packed this machine's plugin"
    );
}
