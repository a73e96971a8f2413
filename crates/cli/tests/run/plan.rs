//! `jetbridge plan`

use std::process::Stdio;

use anyhow::Result;
use jetbridge_testkit::{Account, ControlPlane, Tools};
use serde_json::{Value as Json, json};
use tokio::io::AsyncWriteExt;

use crate::world::*;

pub struct Said {
    pub code: i32,
    pub out: String,
}

/// With the keys of `own` in the environment, and `input` on standard input.
pub async fn plan(
    own: &Account,
    plane: Option<&ControlPlane>,
    arguments: &[&str],
    input: &str,
) -> Result<Said> {
    let mut command = own.command(BINARY);
    command
        .arg("plan")
        .arg("--plugin")
        .arg(Tools::get()?.plugin("aws")?)
        .arg("--bundle")
        .arg(Stack::shared_bundle())
        .args(arguments);
    command.envs(plane.map(|plane| ("KUBECONFIG", plane.kubeconfig())));
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    child.stdin.take().unwrap().write_all(input.as_bytes()).await.ok();
    let output = child.wait_with_output().await?;
    let shown = if output.stdout.is_empty() { output.stderr } else { output.stdout };
    Ok(Said { code: output.status.code().unwrap(), out: String::from_utf8(shown)? })
}

pub fn stream(manifests: &[&Json]) -> String {
    manifests.iter().map(|manifest| format!("---\n{manifest}\n")).collect()
}

const ESTATE: &str = "\u{feff}# The subnet comes before its VPC.
apiVersion: ec2.aws.upbound.io/v1beta1
kind: Subnet
metadata: {name: inner}
spec:
  forProvider:
    region: us-east-1
    cidrBlock: 10.1.1.0/24
    vpcIdSelector: {matchLabels: {tier: new}}
---
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: ConfigMap, metadata: {name: other}}
- {apiVersion: v1, kind: Secret, metadata: {name: input}, stringData: {value: marker-1}}
- apiVersion: ec2.aws.upbound.io/v1beta1
  kind: VPC
  metadata: {name: new, labels: {tier: new}}
  spec:
    forProvider: {region: &region us-east-1, cidrBlock: 10.1.0.0/16}
- apiVersion: ec2.aws.upbound.io/v1beta1
  kind: VPC
  metadata: {name: old, annotations: {crossplane.io/external-name: OLD}}
  spec:
    forProvider: {region: *region, cidrBlock: 10.3.0.0/16}
- apiVersion: ssm.aws.upbound.io/v1beta1
  kind: Parameter
  metadata: {name: hidden}
  spec:
    forProvider: {region: *region, type: SecureString, valueSecretRef: {namespace: default, name: input, key: value}}
";

#[test]
fn without_a_cluster_it_plans_from_the_files_and_the_users_own_keys() {
    run(async {
        let cloud = moto().await?.new_account();
        let (id, folder) = (cloud.create_vpc("10.2.0.0/16").await?, tempfile::tempdir()?);
        std::fs::write(
            folder.path().join("estate.yml"),
            ESTATE.replace("OLD", &id).replace('\n', "\r\n"),
        )?;
        std::fs::write(folder.path().join("notes.txt"), "not: [yaml")?;
        let group = json!({
            "apiVersion": "ec2.aws.upbound.io/v1beta1", "kind": "SecurityGroup", "metadata": {"name": "web"},
            "spec": {"forProvider": {"region": "us-east-1", "vpcIdRef": {"name": "old"}}},
        });
        std::fs::write(folder.path().join("group.json"), format!("{group:#}"))?;
        let files = ["--skip-default-tags", "-f", folder.path().to_str().unwrap()];

        let said = plan(&cloud, None, &files, "").await?;
        assert_eq!((said.out.as_str(), said.code), (include_str!("plan.txt"), 2));
        let said = plan(&cloud, None, &[&files[..], &["-o", "json"]].concat(), "").await?;
        let json: Json = serde_json::from_str(&said.out)?;
        assert_eq!(
            json["summary"],
            json!({"create": 4, "update": 0, "replace": 1, "delete": 0, "unchanged": 0, "failed": 0})
        );
        assert_eq!(
            json["resources"][0]["changes"][2],
            json!({"path": "spec.forProvider.vpcId", "before": null, "afterUnknown": true, "forcesReplacement": false})
        );
        assert!(!said.out.contains("marker"));
        assert_eq!(cloud.writes(), [""; 0]);
        assert_eq!(std::fs::read_dir(&folder)?.count(), 3);
        Ok(())
    });
}

#[test]
fn a_reference_to_an_object_that_is_yet_to_be_created_shows_its_chosen_name() {
    run(async {
        let manifest = |kind: &str, for_provider: Json| json!({"apiVersion": "iam.aws.upbound.io/v1beta1", "kind": kind, "metadata": {"name": "app"}, "spec": {"forProvider": for_provider}});
        let policy = "arn:aws:iam::aws:policy/ReadOnlyAccess";
        let attachment = manifest(
            "RolePolicyAttachment",
            json!({"roleRef": {"name": "app"}, "policyArn": policy}),
        );
        let input = stream(&[&attachment, &manifest("Role", json!({"assumeRolePolicy": TRUST}))]);
        let said = plan(&moto().await?.new_account(), None, &["-f", "-"], &input).await?;
        assert!(said.code == 2 && said.out.contains(r#"+ role      = "app""#), "{}", said.out);
        Ok(())
    });
}

#[test]
fn an_object_that_someone_else_made_under_the_same_name_is_pointed_out() {
    run(async {
        let cloud = moto().await?.new_account();
        let name = format!("theirs-{}", cloud.id);
        cloud.s3("PUT", &format!("/{name}"), "").await?;
        let bucket = json!({
            "apiVersion": "s3.aws.upbound.io/v1beta2", "kind": "Bucket", "metadata": {"name": name},
            "spec": {"forProvider": {"region": "us-east-1", "tags": {"a": "1"}}},
        });
        for (which, is_strangers) in [("Marked", true), ("Always", false)] {
            let said =
                plan(&cloud, None, &["-f", "-", "--adoption", which], &stream(&[&bucket])).await?;
            let shown = ["Adoption: ", "Held: "].map(|label| said.out.contains(label));
            assert_eq!((said.code, shown), (2, [is_strangers; 2]), "{}", said.out);
        }
        Ok(())
    });
}

#[test]
fn a_mistake_exits_with_1_and_names_the_field() {
    run(async {
        let cloud = moto().await?.new_account();
        let vpc = |name: &str, spec: Json| json!({"apiVersion": "ec2.aws.upbound.io/v1beta1", "kind": "VPC", "metadata": {"name": name}, "spec": spec});
        let with = |field: &str, value: Json| json!({"forProvider": {"region": "us-east-1", field: value}});
        let mistakes = [
            (with("cidrBlok", "x".into()), "spec.forProvider.cidrBlok: is not a field"),
            (with("cidrBlock", "x".into()), "spec.forProvider.cidrBlock: "),
            (
                with("ipv4IpamPoolIdRef", json!({"name": "none"})),
                "spec.forProvider.ipv4IpamPoolIdRef: waiting for",
            ),
            (json!({"forProvider": {}}), "spec.forProvider.region: is required"),
            (
                json!({"forProvider": {}, "managementPolicy": "ObserveOnly"}),
                "spec.managementPolicy: is not a field",
            ),
            (
                json!({"forProvider": {}, "managementPolicies": "Observe"}),
                "spec.managementPolicies: must be a list",
            ),
            (
                with("cidrBlock", "10.1.0.0/16".into()),
                "1 to create, 0 to update, 0 to replace, 0 to delete; 0 unchanged, 6 failed",
            ),
        ];
        let input: String = mistakes
            .iter()
            .enumerate()
            .map(|(at, (spec, _))| stream(&[&vpc(&format!("v{at}"), spec.clone())]))
            .collect();
        let said = plan(&cloud, None, &["-f", "-"], &input).await?;
        assert!(
            said.code == 1 && mistakes.iter().all(|(_, part)| said.out.contains(part)),
            "{}",
            said.out
        );
        let misspelt =
            stream(&[&vpc("v", with("cidrBlock", "10.1.0.0/16".into()))]).replace("VPC", "Vpc");
        assert_eq!(plan(&cloud, None, &["-f", "-"], &misspelt).await?.code, 1);
        for arguments in [&["--no-such-flag"][..], &["-f", "missing.yaml"], &["-f", "-"]] {
            assert_eq!(plan(&cloud, None, arguments, "").await?.code, 1, "{arguments:?}");
        }
        Ok(())
    });
}

async fn versions(
    plane: &ControlPlane,
    resources: &[&jetbridge_testkit::Object],
) -> Result<Vec<Json>> {
    let mut versions = Vec::new();
    for resource in resources {
        for object in [*resource, &plane.state_of(resource).await?[0]] {
            versions.push(object.get().await?["metadata"]["resourceVersion"].clone());
        }
    }
    Ok(versions)
}

#[test]
fn with_a_cluster_it_comes_to_the_controllers_own_plan_and_writes_nothing() {
    run(async {
        let (plane, user) = shared().await?;
        let stranger = moto().await?.new_account();
        let mut vpc = user.vpc("v", "10.1.0.0/16");
        let mut secret = user
            .secret("s", json!({"description": "first", "tags": {"a": "1", "b": "2"}}))
            .annotated("jetbridge.io/approval", "Replacements");
        let subnet = user.manifest(
            "ec2/v1beta1/Subnet",
            "n",
            json!({"cidrBlock": "10.1.1.0/24", "vpcIdRef": {"name": user.named("v")}}),
        );
        let live =
            [plane.apply(&vpc).await?, plane.apply(&secret).await?, plane.apply(&subnet).await?];
        for resource in &live {
            resource.settled().await?;
        }
        let said =
            plan(&stranger, Some(plane), &["-f", "-"], &stream(&[&vpc, &secret, &subnet])).await?;
        assert_eq!((said.out.as_str(), said.code), ("No changes. 3 unchanged.\n", 0));

        // A replacement, so that the controller has made its key for plan IDs.
        vpc["spec"]["forProvider"]["cidrBlock"] = "10.2.0.0/16".into();
        plane.apply(&vpc).await?.failing("forces a replacement").await?;
        let has_heard = |vpc: &Json| vpc["status"]["plan"]["dependants"][0]["effect"] == "Replace";
        live[0].wait("to hear from its subnet", has_heard).await?;
        vpc["spec"]["forProvider"]["cidrBlock"] = "10.3.0.0/16".into();
        secret["spec"]["forProvider"] =
            json!({"name": "s", "region": "us-east-1", "tags": {"a": "3"}});
        let secret = secret.annotated("jetbridge.io/approval", "All");
        let before = (user.cloud.writes(), versions(plane, &live.each_ref()).await?);
        let said =
            plan(&stranger, Some(plane), &["-f", "-", "-o", "json"], &stream(&[&vpc, &secret]))
                .await?;
        assert_eq!(said.code, 2, "{}", said.out);
        assert_eq!(before, (user.cloud.writes(), versions(plane, &live.each_ref()).await?));
        assert!(stranger.calls().is_empty());

        let planned: Json = serde_json::from_str(&said.out)?;
        let paths = |plan: &Json| {
            Vec::from_iter(
                plan["changes"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|change| change["path"].as_str().unwrap().to_owned()),
            )
        };
        assert_eq!(
            paths(&planned["resources"][1]),
            ["description", "tags[a]", "tags[b]"].map(|field| format!("spec.forProvider.{field}"))
        );
        for (manifest, ours) in
            [&vpc, &secret].into_iter().zip(planned["resources"].as_array().unwrap())
        {
            let resource = plane.apply(manifest).await?;
            resource.failing(ours["held"].as_str().unwrap()).await?;
            let theirs = resource.get().await?["status"]["plan"].clone();
            assert_eq!(
                (&ours["id"], &ours["action"], paths(ours)),
                (&theirs["id"], &theirs["action"], paths(&theirs))
            );
        }
        Ok(())
    });
}

#[test]
fn a_policy_is_compared_line_by_line_under_a_provider_config_from_the_files() {
    run(async {
        let user = User::new().await?;
        user.cloud
            .sdk([(
                "iam",
                "create_role",
                json!({"RoleName": "r", "AssumeRolePolicyDocument": TRUST}),
            )])
            .await?;
        let role = user
            .manifest(
                "iam/v1beta1/Role",
                "r",
                json!({"assumeRolePolicy": TRUST.replace("ec2", "eks")}),
            )
            .annotated(EXTERNAL_NAME, "r");
        let stranger = moto().await?.new_account();
        let said =
            plan(&stranger, None, &["-f", "-"], &stream(&[&role, &user.provider_config()])).await?;
        assert!(
            said.code == 1 && said.out.contains("spec.credentials.secretRef: Secret"),
            "{}",
            said.out
        );

        let said = plan(
            &stranger,
            None,
            &["-f", "-"],
            &stream(&[&role, &user.provider_config(), &user.credentials()]),
        )
        .await?;
        let signed: Vec<String> = said
            .out
            .lines()
            .map(|line| line.split_whitespace().collect())
            .filter(|line: &String| line.starts_with(['+', '-']))
            .collect();
        assert_eq!(
            signed,
            [r#"-"Service":"ec2.amazonaws.com""#, r#"+"Service":"eks.amazonaws.com""#],
            "{}",
            said.out
        );
        assert!(stranger.calls().is_empty());
        Ok(())
    });
}
