//! One package for each service.

use jetbridge_testkit::{Access, ControlPlane, OciRegistry, Pod, Pulled};
use serde_json::json;

use crate::*;

const DEFINITION: &str = "
kinds:
  random_pet: names/Pet
  random_integer: numbers/Integer
  random_shuffle: lists/Shuffle
references:
  random_pet:
    prefix: random_integer.id
";
const BUILD: &str = "package build --provider random.yaml --plugin ./terraform-provider-random --family \
                     --include random_pet --include random_integer --include random_shuffle --out random.xpkg";

fn gardener(registry: &OciRegistry) -> User {
    let user = User::of(registry).with_plugin("random");
    user.write("random.yaml", DEFINITION);
    user
}

fn providers(user: &User, said: &Said) -> Vec<Json> {
    let providers = manifests(user, said).into_iter().filter(|it| it["kind"] == "Provider");
    providers.map(|provider| provider["metadata"]["name"].clone()).collect()
}

#[test]
fn members_share_the_plugin_and_work_together() {
    run(async {
        let (plane, registry) =
            (ControlPlane::start().await?, OciRegistry::start(Access::Password).await?);
        let (user, name) = (gardener(&registry), format!("{}/team/provider-random", registry.host));
        user.succeed(&format!("{BUILD} --destination {name}:v1.0.0"));
        let said = user.succeed(&format!(
            "package push random.xpkg {name}:v1.0.0 --activate pets.* --activate integers.*"
        ));
        assert_eq!(providers(&user, &said), ["provider-random-names", "provider-random-numbers"]);
        assert_eq!(
            registry.uploads().len(),
            3 + 4 * 3,
            "three shared layers, and three blobs a member"
        );

        let pull = |member| Pulled::from(&registry, &format!("{name}-{member}:v1.0.0"));
        let members @ [family, names, numbers] =
            &[pull("family")?, pull("names")?, pull("numbers")?];
        for member in members {
            assert_eq!(layer_digests(&member.manifest)[..3], layer_digests(&family.manifest)[..3]);
            let labels = json!({"pkg.crossplane.io/provider-family": "provider-random-family"});
            assert_eq!(member.meta()?["metadata"]["labels"], labels);
            member.save_crds(&user.path("crds"), |_| true)?;
        }
        assert_eq!(members.each_ref().map(|member| member.documents.len() - 1), [5, 2, 2]);
        assert_eq!(family.meta()?["spec"]["dependsOn"], Json::Null);
        let dependency = json!({"apiVersion": "pkg.crossplane.io/v1", "kind": "Provider", "package": format!("{name}-family"), "version": ">=v1.0.0"});
        assert_eq!(names.meta()?["spec"]["dependsOn"], json!([dependency]));

        // Crossplane gives each member the rights to the whole family's kinds.
        let mut pods = Vec::new();
        for (member, name) in [(family, "family"), (names, "names"), (numbers, "numbers")] {
            pods.push(
                Pod::start(
                    member,
                    &plane,
                    &plane.install_provider(name, &user.path("crds")).await?,
                )
                .await?,
            );
        }
        let apply = async |api_version: &str, kind: &str, spec: Json| {
            plane.apply(&json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "default"}, "spec": spec})).await
        };
        let config = apply("random.jetbridge.io/v1beta1", "ProviderConfig", json!({})).await?;
        let number = apply(
            "numbers.random.jetbridge.io/v1alpha1",
            "Integer",
            json!({"forProvider": {"min": 7, "max": 7}}),
        )
        .await?;
        let pet = apply(
            "names.random.jetbridge.io/v1alpha1",
            "Pet",
            json!({"forProvider": {"prefixRef": {"name": "default"}}}),
        )
        .await?;
        assert!(
            pet.settled().await?["status"]["atProvider"]["id"].as_str().unwrap().starts_with("7-")
        );
        config.wait("to count both users", |config| config["status"]["users"] == 2).await?;
        pet.delete_and_wait().await?;
        number.delete_and_wait().await?;
        for pod in pods {
            pod.stop().await?;
        }
        Ok(())
    });
}

#[test]
fn the_configuration_package_is_printed_unless_the_services_bring_it() {
    run(async {
        let registry = OciRegistry::start(Access::Token).await?;
        let (user, build) = (gardener(&registry), format!("{BUILD} --binary {SMALL_PROGRAM}"));
        let push = format!(
            "package push random.xpkg {}/random:v1.0.0 --activate shuffles.*",
            registry.host
        );
        user.succeed(&build);
        assert_eq!(providers(&user, &user.succeed(&push)), ["random-family", "random-lists"]);
        assert_eq!(registry.uploads().len(), 3 + 4 * 3, "each token also allows the mounts");

        user.succeed(&format!("{build} --destination {}/elsewhere:v1.0.0", registry.host));
        let said = user.succeed(&push);
        assert_eq!(providers(&user, &said), ["random-lists"]);
        assert!(said.stderr.contains("/team/random:v1.0.0 instead"), "{}", said.stderr);
        assert!(said.stderr.contains("/elsewhere-family:v1.0.0, and not on"), "{}", said.stderr);
        Ok(())
    });
}

#[test]
fn a_large_package_is_not_activated_whole_unless_asked() {
    run(async {
        let registry = OciRegistry::start(Access::Open).await?;
        let user = User::of(&registry).with_plugin("kubernetes");
        user.succeed(&format!("package build --plugin ./terraform-provider-kubernetes --binary {SMALL_PROGRAM} --out k.xpkg"));
        let push = format!("package push k.xpkg {}/kubernetes:v1.0.0", registry.host);
        let activated =
            |said: &Said| manifests(&user, said)[1]["spec"]["activate"].as_array().unwrap().len();
        let said = user.succeed(&push);
        assert!(said.stderr.contains("would cost the API server about"), "{}", said.stderr);
        assert_eq!(activated(&said), 1);
        assert!(activated(&user.succeed(&format!("{push} --activate *"))) > 100);
        Ok(())
    });
}
