//! Plugins by address, from mirrors.

use std::fs;

use jetbridge_testkit::{ProviderRegistry, Reply, Signer, Tools};
use serde_json::json;

use crate::{download::*, *};

/// It also shows that OpenTofu accepts the tests' registry.
#[test]
fn a_mirror_that_opentofu_has_filled_serves_from_disk_and_over_https() {
    run(async {
        let shop = Shop::open(Signer::new("rsa2048", false)?).await?;
        let (registry, user) = (&shop.registry, &shop.user);
        let (source, version) = shop.release.address.split_once('@').unwrap();
        let providers = json!({"tls": {"source": source, "version": version}});
        user.write(
            "main.tf.json",
            json!({"terraform": {"required_providers": providers}}).to_string(),
        );
        let tofu = user.run(Tools::packaging()?.program("tofu"), "providers mirror mirror", true);
        assert!(tofu.stdout.contains("signed"), "{}", tofu.stdout);
        registry.serve("/.well-known/terraform.json", Reply::Status(500));

        let (folder, target) = (format!("mirror/{source}"), ProviderRegistry::target());
        let archive = format!("{folder}/terraform-provider-tls_{version}_{target}.zip");
        let (genuine, listing) =
            (fs::read(user.path(&archive))?, format!("/{folder}/{version}.json"));
        let impostor = [("terraform-provider-tls", Path::new(SMALL_PROGRAM))];
        user.write(
            &archive,
            registry.body(&registry.publish("other", &impostor, &shop.signer)?.archive)?,
        );
        registry.serve_folder("/mirror", &user.path("mirror"))?;
        let [from_disk, over_https] =
            ["mirror".into(), format!("https://{}/mirror", registry.host())]
                .map(|mirror| format!("{} --plugin-mirror {mirror}", shop.generate()));
        for command in [&from_disk, &over_https] {
            shop.refuses(command, "the archive has the wrong checksum");
            shop.refuses(&command.replace("@1.2.3", "@1.2.4"), "has no such release");
        }

        user.write(&archive, genuine);
        registry.serve_folder("/mirror", &user.path("mirror"))?;
        let keep_hashes = |scheme: &str| {
            registry.edit_json(&listing, |listing| {
                let hashes = listing["archives"][target]["hashes"].as_array_mut().unwrap();
                hashes.retain(|hash| hash.as_str().unwrap().starts_with(scheme));
            })
        };
        keep_hashes("h1:")?;
        user.succeed(&over_https);
        user.succeed(&from_disk);
        fs::remove_dir_all(user.path(CACHE))?;
        keep_hashes("none:")?;
        shop.refuses(&over_https, "lists no h1 or zh hash");
        user.succeed(&format!("{over_https} --allow-unverified"));
        fs::remove_dir_all(user.path(CACHE))?;
        user.write(&listing[1..], r#"{"archives": {}}"#);
        shop.refuses(&from_disk, "lists no h1 or zh hash");
        Ok(())
    });
}

#[test]
fn a_built_in_definition_needs_no_plugin_flag() {
    // conda-forge's folder of plugins is a mirror in the unpacked layout.
    let mirror = plugin("azurerm").ancestors().nth(6).unwrap().to_owned();
    let user = User::new().with("JETBRIDGE_PLUGIN_MIRROR", mirror);
    let said = user.succeed("generate --provider azure --include azurerm_resource_group --out out");
    assert!(!said.stderr.contains("warning"), "{}", said.stderr);
    assert!(user.files("out/crds").contains(&"azure.upbound.io_resourcegroups.yaml".into()));
    assert!(!user.path(CACHE).exists(), "an unpacked plugin is used where it is");

    fs::create_dir(user.path("empty")).unwrap();
    for (provider, pin) in [("aws", "hashicorp/aws@6.46.0"), ("google", "hashicorp/google@7.33.0")]
    {
        user.fail(
            &format!("run --provider {provider} --plugin-mirror empty"),
            &format!("cannot get the plugin {pin}"),
        );
    }
    user.fail("generate --provider aws --plugin-mirror absent --out out", "neither a folder nor");
}
