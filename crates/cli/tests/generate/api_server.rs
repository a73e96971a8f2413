//! What a real API server makes of the CRDs.

use anyhow::{Context, Result};
use jetbridge_model::{
    Bundle, Entry, Scope,
    manifest::{Reader, Source},
};
use jetbridge_testkit::{ControlPlane, Tools};
use jetbridge_value::Path;
use kube::api::{Patch, PatchParams};
use serde_json::{Value as Json, json};

use crate::{ACME, Workspace};

const GIANTS: [&str; 6] = [
    "aws_quicksight_analysis",
    "aws_quicksight_dashboard",
    "aws_quicksight_template",
    "aws_wafv2_rule_group",
    "aws_wafv2_web_acl",
    "aws_wafv2_web_acl_rule",
];
const SEED: u64 = 1;
const SAMPLE: usize = 20;

fn manifest(api_version: &str, kind: &str, name: &str, spec: Json) -> Json {
    let mut metadata = json!({"name": name});
    if api_version.contains(".m.") {
        metadata["namespace"] = "default".into();
    }
    json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec})
}

fn entry<'a>(bundle: &'a Bundle, type_name: &'static str) -> Result<&'a Entry> {
    bundle.entries().iter().find(|entry| entry.type_name == type_name).context(type_name)
}

/// Writes every kind to a folder named after the provider.
fn generate_all(workspace: &Workspace, provider: &str, plugin: &str) -> Result<Bundle> {
    let plugin = Tools::get()?.plugin(plugin)?;
    std::os::unix::fs::symlink(plugin, workspace.path(&format!("{provider}-plugin")))?;
    let said = workspace.succeed(&format!(
        "generate --provider {provider} --plugin ./{provider}-plugin --out {provider} --docs"
    ));
    assert!(
        !said.contains("warning"),
        "the definition has to fit the pinned plugin exactly:\n{said}"
    );
    Ok(Bundle::from_bytes(&std::fs::read(workspace.path(&format!("{provider}/bundle")))?)?)
}

#[tokio::test]
async fn the_giants_and_a_sample_of_the_rest_are_accepted_with_their_examples() -> Result<()> {
    let (workspace, plane) = (Workspace::new(), ControlPlane::start().await?);
    let mut random = fastrand::Rng::with_seed(SEED);
    let (mut crds, mut examples, mut undescribed) = (Vec::new(), Vec::new(), Vec::new());
    for (provider, plugin, kinds) in [("aws", "aws", 1659), ("azure", "azurerm", 1132)] {
        let bundle = generate_all(&workspace, provider, plugin)?;
        assert_eq!(bundle.entries().len(), kinds);
        let sample: Vec<_> = (0..SAMPLE).map(|_| random.usize(..kinds)).collect();
        for (at, Entry { type_name, names, .. }) in bundle.entries().iter().enumerate() {
            let files = Scope::ALL.map(|scope| {
                format!(
                    "{provider}/crds/{}_{}.yaml",
                    bundle.provider.group(names, scope),
                    names.plural
                )
            });
            if workspace.read(&files[0]).contains("x-kubernetes-preserve-unknown-fields") {
                undescribed.push(type_name.clone());
            }
            // The Lex intent is the largest kind that is described in full.
            if sample.contains(&at)
                || GIANTS.contains(&&**type_name)
                || type_name == "aws_lexv2models_intent"
            {
                crds.extend(files.map(|file| workspace.path(&file)));
                let group = if names.group.is_empty() { "_" } else { &names.group };
                examples.push(
                    workspace.path(&format!(
                        "{provider}/docs/{group}/{}.yaml",
                        names.kind.to_lowercase()
                    )),
                );
            }
        }
        the_api_is_upjets(&bundle)?;
    }
    assert_eq!(undescribed, GIANTS);
    plane.establish(&crds).await?;
    plane.kubectl(&["create", "--validate=strict"], &examples).await?;

    // What lies below the described depth is stored as given, and the controller can map it.
    let leaf = json!({"geoMatchStatement": [{"countryCodes": ["NL"]}]});
    let statement = (0..2).fold(leaf, |inner, _| json!({"notStatement": [{"statement": [inner]}]}));
    let for_provider = json!({"region": "us-east-1", "name": "deep", "priority": 1, "webAclArn": "arn", "statement": [statement]});
    let rule = manifest(
        "wafv2.aws.upbound.io/v1beta1",
        "WebACLRule",
        "deep",
        json!({"forProvider": for_provider}),
    );
    assert_eq!(plane.apply(&rule).await?.get().await?["spec"]["forProvider"], for_provider);
    let bundle = Bundle::from_bytes(&std::fs::read(workspace.path("aws/bundle"))?)?;
    let kind = entry(&bundle, "aws_wafv2_web_acl_rule")?.kind()?;
    let config = Reader(Source::SpecWithoutSecrets).object(&kind.layout, &for_provider, "spec")?;
    let path = "statement.0.not_statement.0.statement.0.not_statement.0.statement.0.geo_match_statement.0.country_codes.0";
    assert_eq!(config.at(&Path::parse(path)).as_str(), Some("NL"));
    Ok(())
}

/// One case for each sort of irregularity in the built-in definitions.
fn the_api_is_upjets(bundle: &Bundle) -> Result<()> {
    let cases = [
        ("aws_db_instance", "instances.rds.aws.upbound.io/v1beta3 Instance"),
        ("aws_vpc_dhcp_options", "vpcdhcpoptions.ec2.aws.upbound.io/v1beta1 VPCDHCPOptions"),
        ("aws_cloudwatch_log_group", "groups.cloudwatchlogs.aws.upbound.io/v1beta1 Group"),
        ("aws_kendra_index", "indices.kendra.aws.upbound.io/v1beta2 Index"),
        ("azurerm_resource_group", "resourcegroups.azure.upbound.io/v1beta1 ResourceGroup"),
        ("azurerm_mssql_server", "mssqlservers.sql.azure.upbound.io/v1beta2 MSSQLServer"),
    ];
    for (type_name, expected) in
        cases.iter().filter(|(name, _)| name.starts_with(&bundle.provider.name))
    {
        let names = &entry(bundle, type_name)?.names;
        let group = bundle.provider.group(names, Scope::Cluster);
        assert_eq!(
            format!("{}.{group}/{} {}", names.plural, names.cluster_version, names.kind),
            *expected
        );
    }
    Ok(())
}

#[tokio::test]
async fn the_crds_enforce_crossplanes_contract() -> Result<()> {
    let (workspace, plane) = (Workspace::new(), ControlPlane::start().await?);
    workspace.succeed(ACME);
    plane.install(&workspace.path("out/crds")).await?;
    let (cluster, namespaced) = ("acme.example.org/v1alpha1", "acme.m.example.org/v1alpha1");
    let key = json!({"name": "s", "key": "k"});
    let widget = |api_version, spec| manifest(api_version, "Widget", "w", spec);
    let with = |name: &str, value: Json| json!({"forProvider": {"namespace": "n", "passwordSecretRef": key, name: value}});

    for (object, expected) in [
        (
            widget(namespaced, json!({"forProvider": {"passwordSecretRef": key}})),
            "spec.forProvider.namespace is a required parameter",
        ),
        (
            widget(namespaced, json!({"forProvider": {"namespace": "n"}})),
            "spec.forProvider.passwordSecretRef is a required parameter",
        ),
        (widget(namespaced, with("password", json!("plain"))), "password: field not declared"),
        (widget(namespaced, with("tokenWo", json!("plain"))), "tokenWo: field not declared"),
        (widget(namespaced, with("timeouts", json!({"read": "1m"}))), "read: field not declared"),
        (
            widget(namespaced, with("timeouts", json!({"create": "1 hour"}))),
            "spec.forProvider.timeouts.create in body should match",
        ),
        (widget(namespaced, with("ports", json!([1, 1]))), "uplicate"),
        (
            widget(
                namespaced,
                with("headersSecretRef", json!({"name": "s", "namespace": "other"})),
            ),
            "namespace: field not declared",
        ),
        (
            widget(namespaced, json!({"forProvider": {}, "deletionPolicy": "Orphan"})),
            "deletionPolicy: field not declared",
        ),
        (widget(cluster, with("on", json!(true))), "passwordSecretRef.namespace: Required"),
        (
            manifest(cluster, "String", "s", json!({"forProvider": {"name": "x"}})),
            "name: field not declared",
        ),
        (
            manifest(
                cluster,
                "String",
                "s",
                json!({"forProvider": {}, "initProvider": {"zone": "z"}}),
            ),
            "zone: field not declared",
        ),
    ] {
        let refusal = format!("{:#}", plane.apply(&object).await.err().context(expected)?);
        assert!(refusal.contains(expected), "{refusal}");
    }

    let observed = json!({"managementPolicies": ["Observe"], "forProvider": {}});
    let stored = plane.apply(&widget(cluster, observed)).await?.get().await?;
    assert_eq!(stored["spec"]["deletionPolicy"], "Delete");
    assert_eq!(stored["spec"]["providerConfigRef"], json!({"name": "default"}));

    let mut spec = json!({"initProvider": {"namespace": "n"}, "forProvider": {
        "anything": [1, {"a": null}],
        "keysSecretRef": [key],
        "option": {"a": {"value": "b"}},
        "pair": ["a", 1.5],
        "passwordSecretRef": key,
        "rule": [{"index": "a", "port": 80}],
        "spec": {"match": "m"},
        "stringIdSelector": {"matchLabels": {"a": "b"}, "namespace": "other"},
    }});
    let object = plane.apply(&widget(namespaced, spec.clone())).await?;
    spec["managementPolicies"] = json!(["*"]);
    spec["providerConfigRef"] = json!({"kind": "ClusterProviderConfig", "name": "default"});
    assert_eq!(object.get().await?["spec"], spec);

    // A second author adds to the indexed list, and takes nothing from the first.
    let more = widget(namespaced, json!({"forProvider": {"rule": [{"index": "b", "port": 443}]}}));
    let api = plane.api(namespaced, "Widget", Some("default"));
    api.patch("w", &PatchParams::apply("other"), &Patch::Apply(more)).await?;
    assert_eq!(
        object.get().await?["spec"]["forProvider"]["rule"],
        json!([{"index": "a", "port": 80}, {"index": "b", "port": 443}])
    );

    let listing = plane.kubectl(&["get", "managed"], &[]).await?;
    assert_eq!(
        listing.split_whitespace().take(5).collect::<Vec<_>>(),
        ["NAME", "SYNCED", "READY", "EXTERNAL-NAME", "AGE"]
    );
    plane.apply(&json!({"apiVersion": "acme.example.org/v1beta1", "kind": "ProviderConfig", "metadata": {"name": "bare"}})).await?;
    Ok(())
}
