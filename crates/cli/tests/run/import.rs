//! `jetbridge import`

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use anyhow::Result;
use jetbridge_testkit::{
    Account, Azure, Cluster, ControlPlane, Fault, Tofu, Tools, condition, eventually,
};
use serde_json::{Value as Json, json};
use tokio::process::Command;

use crate::world::*;

const TYPES: &str = "aws_{vpc,subnet,security_group,vpc_security_group_ingress_rule,route_table,s3_bucket,s3_object,secretsmanager_secret,\
    iam_role,iam_policy,iam_role_policy,cloudwatch_log_group,sns_topic,ssm_parameter,ecr_repository,kms_key,dynamodb_table,db_subnet_group,vpn_gateway,cloudwatch_event_rule,route}";
static GENERATED: LazyLock<PathBuf> = LazyLock::new(|| Stack::generate("aws-import", TYPES));

const AWKWARD: [&str; 9] = [
    "say \"hi\" it's",
    "two\n  lines\n",
    "日本語 עברית 🙂",
    "yes",
    "0123",
    "${x}",
    "a: b # c",
    " padded ",
    "~",
];
const DOCUMENT: &str = r#"{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"s3:GetObject","Resource":"*"}]}"#;

struct Said {
    succeeded: bool,
    manifests: String,
    summary: String,
}

async fn said(command: &mut Command) -> Result<Said> {
    let output = command.output().await?;
    Ok(Said {
        succeeded: output.status.success(),
        manifests: String::from_utf8(output.stdout)?,
        summary: String::from_utf8(output.stderr)?,
    })
}

fn import(cloud: &Account, arguments: &[&str]) -> Command {
    let mut command = cloud.command(BINARY);
    command.args(["import", "--plugin"]).arg(Tools::get().unwrap().plugin("aws").unwrap());
    command.arg("--bundle").arg(GENERATED.join("bundle")).args(arguments);
    command
}

impl Said {
    #[track_caller]
    fn says(self, part: &str) -> Self {
        assert!(self.summary.contains(part), "{}", self.summary);
        assert_eq!(
            self.succeeded,
            !self.summary.contains("Failed (") && !self.summary.contains("error: "),
            "{}",
            self.summary
        );
        self
    }

    fn parsed(&self) -> Vec<Json> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, &self.manifests).unwrap();
        Cluster::read(file.path()).unwrap()
    }
}

fn files(folder: &Path) -> BTreeMap<PathBuf, String> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

/// Thirteen objects for each `n`. The names repeat from region to region, where they may.
async fn fill(cloud: &Account, count: usize) -> Result<()> {
    let awkward: Vec<Json> =
        AWKWARD.iter().map(|text| json!({"Key": text.trim(), "Value": text})).collect();
    let tags = |kind: &str, n: usize| json!([{"ResourceType": kind, "Tags": ([&awkward[..], &[json!({"Key": "Name", "Value": AWKWARD[n % 9]})]].concat())}]);
    let vpcs = (0..count).map(|n| {
        (
            "ec2",
            "create_vpc",
            json!({"CidrBlock": format!("10.{n}.0.0/16"), "TagSpecifications": tags("vpc", n)}),
        )
    });
    let mut calls = Vec::new();
    for (n, vpc) in cloud.sdk(vpcs).await?.iter().enumerate() {
        let (vpc, name, global) = (
            &vpc["Vpc"]["VpcId"],
            format!("app-{n}"),
            format!("app-{n}-{}-{}", cloud.region, cloud.id),
        );
        let key = json!({"AttributeDefinitions": [{"AttributeName": "k", "AttributeType": "S"}], "KeySchema": [{"AttributeName": "k", "KeyType": "HASH"}], "TableName": name, "BillingMode": "PAY_PER_REQUEST"});
        calls.extend([
            ("ec2", "create_subnet", json!({"VpcId": vpc, "CidrBlock": format!("10.{n}.1.0/24")})),
            ("ec2", "create_security_group", json!({"VpcId": vpc, "GroupName": name, "Description": "0123"})),
            ("s3", "create_bucket", json!({"Bucket": global, "CreateBucketConfiguration": {"LocationConstraint": cloud.region}})),
            ("secretsmanager", "create_secret", json!({"Name": format!("App/{n}"), "SecretString": "marker", "Description": AWKWARD[n % 9]})),
            ("iam", "create_role", json!({"RoleName": format!("Role_{global}"), "AssumeRolePolicyDocument": TRUST, "MaxSessionDuration": 3600 * (n % 2 + 1)})),
            ("iam", "put_role_policy", json!({"RoleName": format!("Role_{global}"), "PolicyName": "inline", "PolicyDocument": DOCUMENT})),
            ("iam", "create_policy", json!({"PolicyName": global, "Path": "/team/", "PolicyDocument": DOCUMENT})),
            ("logs", "create_log_group", json!({"logGroupName": format!("/app/{n}")})),
            ("sns", "create_topic", json!({"Name": if n == 0 { "yes".to_owned() } else { format!("0{n}") }})),
            ("kms", "create_key", json!({"Description": AWKWARD[n % 9]})),
            ("ecr", "create_repository", json!({"repositoryName": name})),
            ("dynamodb", "create_table", key),
        ]);
    }
    cloud.sdk(calls).await.map(drop)
}

async fn managed(plane: &ControlPlane) -> Result<Vec<Json>> {
    let mut listed: Json = serde_json::from_str(
        &plane.kubectl(&["get", "managed", "--all-namespaces", "-o", "json"], &[]).await?,
    )?;
    Ok(serde_json::from_value(listed["items"].take())?)
}

/// Through kubectl, whose YAML parser is the one that counts. Returns the resources once all have settled.
async fn apply(plane: &ControlPlane, folder: &Path) -> Result<Vec<Json>> {
    plane.kubectl(&["apply", "--server-side", "--validate=strict"], &[folder.to_owned()]).await?;
    let settled = async || {
        tokio::time::sleep(std::time::Duration::from_secs(1)).await;
        let all = managed(plane).await?;
        for resource in &all {
            let is_true = |kind| {
                condition(resource, kind)["status"] == "True"
                    && condition(resource, kind)["observedGeneration"]
                        == resource["metadata"]["generation"]
            };
            anyhow::ensure!(["Ready", "Synced", "UpToDate"].into_iter().all(is_true), "{resource}");
        }
        Ok(all)
    };
    eventually("all to settle", settled).await
}

/// The one edit.
fn take_over(folder: &Path) {
    for (file, text) in files(folder) {
        assert!(!text.contains("# Taking over"), "{text}");
        std::fs::write(file, text.replacen("  managementPolicies: [Observe]\n", "", 1)).unwrap();
    }
}

async fn assert_never_failed(plane: &ControlPlane) -> Result<()> {
    // At its start, the API server may warn of its own Service.
    let ours = "--field-selector=type=Warning,involvedObject.kind!=Service";
    let warnings = plane.kubectl(&["get", "events", "--all-namespaces", ours], &[]).await?;
    assert_eq!(warnings, "");
    Ok(())
}

#[test]
fn an_account_is_observed_and_then_taken_over_with_no_write() {
    run(async {
        let stack = Stack::start(&GENERATED, &[]).await?;
        let (plane, user, out) = (&stack.plane, stack.user().await?, tempfile::tempdir()?);
        for region in ["eu-west-1", "us-west-2"] {
            fill(&user.cloud.in_region(region), 8).await?;
        }
        let writes = user.cloud.writes();
        let arguments = [
            "--region",
            "eu-west-1",
            "--region",
            "us-west-2",
            "--provider-config-name",
            &user.name,
            "--out",
            out.path().to_str().unwrap(),
        ];
        let with_cluster = |more: &[&str]| {
            let mut command = import(&user.cloud, &[&arguments[..], more].concat());
            command.env("KUBECONFIG", plane.kubeconfig());
            command
        };
        said(&mut import(&user.cloud, &arguments))
            .await?
            .says("Cannot be listed (1):\n  aws_vpn_gateway\n  Import these by ID");
        let observed = apply(plane, out.path()).await?;
        assert_never_failed(plane).await?;
        let mut kinds = BTreeMap::<&str, usize>::new();
        observed.iter().for_each(|resource| {
            *kinds.entry(resource["kind"].as_str().unwrap()).or_default() += 1
        });
        assert!(kinds.values().filter(|count| **count >= 16).count() >= 13, "{kinds:?}");
        assert!(
            observed
                .iter()
                .all(|resource| resource["spec"]["managementPolicies"] == json!(["Observe"]))
        );

        said(&mut with_cluster(&["--full"]))
            .await?
            .says(&format!("Wrote {} manifests, 18 left to the cloud", observed.len()));
        take_over(out.path());
        assert!(files(out.path()).values().all(|text| !text.contains("marker")));
        let taken = apply(plane, out.path()).await?;
        assert_eq!((taken.len(), user.cloud.writes()), (observed.len(), writes));
        assert!(
            taken.iter().all(|resource| resource["spec"]["managementPolicies"] == json!(["*"]))
        );

        let manifests = Cluster::read(out.path())?;
        let named = |kind: &str, name: &Json| {
            manifests
                .iter()
                .find(|it| it["kind"] == kind && it["metadata"]["name"] == *name)
                .unwrap()
        };
        let subnet = manifests
            .iter()
            .map(|it| &it["spec"]["forProvider"])
            .find(|spec| spec["cidrBlock"] == "10.3.1.0/24" && spec["region"] == "eu-west-1")
            .unwrap();
        let vpc = &named("VPC", &subnet["vpcIdRef"]["name"])["spec"]["forProvider"];
        assert!(subnet["vpcId"].is_null() && vpc["instanceTenancy"].is_null(), "{subnet} {vpc}");
        assert_eq!((&vpc["cidrBlock"], &vpc["region"]), (&json!("10.3.0.0/16"), &subnet["region"]));
        let in_cluster =
            taken.iter().find(|it| it["metadata"]["name"] == subnet["vpcIdRef"]["name"]).unwrap();
        assert!(
            AWKWARD
                .iter()
                .all(|text| in_cluster["spec"]["forProvider"]["tags"][text.trim()] == *text),
            "{in_cluster}"
        );
        assert_eq!(
            named("Topic", &json!("01-us-west-2"))["metadata"]["annotations"][EXTERNAL_NAME],
            "01"
        );

        let before = files(out.path());
        said(&mut with_cluster(&["--tag", "Name=yes"]))
            .await?
            .says("Wrote 0 manifests, 2 in the cluster already, ");
        assert_eq!(files(out.path()), before);
        Ok(())
    });
}

#[test]
fn a_failure_stops_nothing_else_and_a_rerun_keeps_names_and_edits() {
    run(async {
        let (cloud, out) = (moto().await?.new_account(), tempfile::tempdir()?);
        let named = |name: &str| json!({"CidrBlock": "10.1.0.0/16", "TagSpecifications": [{"ResourceType": "vpc", "Tags": [{"Key": "Name", "Value": name}]}]});
        let made = cloud
            .sdk([
                ("ec2", "create_vpc", named("Main")),
                ("ec2", "create_vpc", named("Main")),
                ("secretsmanager", "create_secret", json!({"Name": "s"})),
            ])
            .await?;
        let [first, second] = [0, 1].map(|at| made[at]["Vpc"]["VpcId"].as_str().unwrap());
        cloud.proxy.inject(
            &cloud.access_key,
            "ListSecrets",
            1,
            Fault::Reject("AccessDeniedException"),
        );
        let arguments = ["--tag", "Name", "--out", out.path().to_str().unwrap()];
        said(&mut import(&cloud, &arguments))
            .await?
            .says("Failed (1):\n  listing aws_secretsmanager_secret in us-east-1: ")
            .says("Wrote 2 manifests, ");

        // The name that a run on its own would give.
        let alone = said(&mut import(&cloud, &[&format!("aws_vpc={first}")]))
            .await?
            .says("Wrote 1")
            .parsed();
        let file = out
            .path()
            .join(format!("aws_vpc.{}.yaml", alone[0]["metadata"]["name"].as_str().unwrap()));
        let mut expected = files(out.path());
        let edited = expected.remove(&file).unwrap() + "# ours\n";
        std::fs::remove_file(file)?;
        std::fs::write(out.path().join("renamed.yaml"), &edited)?;
        expected.insert(out.path().join("renamed.yaml"), edited);
        cloud
            .query(
                "ec2",
                &format!("CreateTags&ResourceId.1={second}&Tag.1.Key=Name&Tag.1.Value=other"),
            )
            .await?;
        said(&mut import(&cloud, &arguments))
            .await?
            .says("renamed.yaml: it was edited")
            .says("Wrote 1 manifests, ");
        assert_eq!(files(out.path()), expected);
        Ok(())
    });
}

#[test]
fn ids_and_identities_are_imported_under_a_provider_config_file() {
    run(async {
        let (user, stranger, folder) =
            (User::new().await?, moto().await?.new_account(), tempfile::tempdir()?);
        let far = user.cloud.in_region("eu-west-1");
        let (vpc, other) =
            (far.create_vpc("10.1.0.0/16").await?, user.cloud.create_vpc("10.2.0.0/16").await?);
        let secure = json!({"Name": "token", "Type": "SecureString", "Value": "marker"});
        user.cloud
            .sdk([
                ("logs", "create_log_group", json!({"logGroupName": "logs"})),
                ("ssm", "put_parameter", secure),
            ])
            .await?;
        let ids = format!(
            "\u{feff}aws_vpc {vpc}@eu-west-1 \r\n\r\n aws_vpc={other}\r\naws_vpc=vpc-00000000\r\naws_vcp={vpc}\r\naws_ssm_parameter=token\r\naws_vpc={{\"id\": \"{other}\"}}"
        );
        std::fs::write(folder.path().join("ids"), ids)?;
        std::fs::write(
            folder.path().join("config"),
            format!("{}\n{}", user.provider_config(), user.credentials()),
        )?;
        let arguments = [
            "--full",
            "-n",
            "team",
            "--ids",
            "ids",
            "--provider-config",
            "config",
            r#"aws_cloudwatch_log_group={"name": "logs"}"#,
        ];
        let writes = user.cloud.writes();
        let said = said(import(&stranger, &arguments).current_dir(&folder)).await?;
        let said = said
            .says("aws_vpc vpc-00000000: it does not exist in us-east-1")
            .says("did you mean `aws_vpc`")
            .says("their manifests (1):\n  Parameter token-us-east-1")
            .says("Wrote 4 manifests, 2 failed.");
        assert_eq!(
            said.parsed()[0],
            json!({
                "apiVersion": "cloudwatchlogs.aws.m.upbound.io/v1beta1", "kind": "Group",
                "metadata": {"name": "logs-us-east-1", "namespace": "team", "annotations": {EXTERNAL_NAME: "logs"}},
                "spec": {"managementPolicies": ["Observe"], "providerConfigRef": {"kind": "ClusterProviderConfig", "name": user.name}, "forProvider": {"region": "us-east-1"}},
            })
        );
        assert!(
            said.manifests.contains("# spec.forProvider.valueSecretRef is left out")
                && !said.manifests.contains("marker"),
            "{}",
            said.manifests
        );
        assert!(stranger.calls().is_empty() && user.cloud.writes() == writes);
        Ok(())
    });
}

#[test]
fn a_rerun_neither_doubles_an_object_nor_overwrites_another_accounts_or_a_fuller_file() {
    run(async {
        let (clouds, out) =
            ([moto().await?.new_account(), moto().await?.new_account()], tempfile::tempdir()?);
        let into = async |cloud: &Account, more: &[&str]| {
            said(
                import(cloud, &["aws_cloudwatch_event_rule=nightly", "--out"])
                    .arg(out.path())
                    .args(more),
            )
            .await
        };
        for cloud in &clouds {
            cloud.sdk([("events", "put_rule", json!({"Name": "nightly", "ScheduleExpression": "rate(1 day)", "Description": cloud.id}))]).await?;
            into(cloud, &["--full"]).await?.says("Wrote 1 manifests.");
        }
        let written = files(out.path());
        assert!(
            clouds.iter().all(|cloud| written
                .values()
                .any(|text| text.contains(&format!("description: \"{}\"", cloud.id)))),
            "{written:?}"
        );
        into(&clouds[0], &[]).await?.says("it holds the full spec");
        into(&clouds[0], &["--full", "-n", "team"]).await?.says("another scope");
        assert_eq!(files(out.path()), written);
        take_over(out.path());
        into(&clouds[1], &["--full", "--provider-config-name", "other"])
            .await?
            .says("Wrote 0 manifests, 1 kept.");

        let group = &clouds[0]
            .sdk([("ec2", "create_security_group", json!({"GroupName": "g", "Description": "g"}))])
            .await?[0]["GroupId"];
        let ping = json!([{"IpProtocol": "icmp", "FromPort": 0, "ToPort": 0, "IpRanges": [{"CidrIp": "10.0.0.0/8"}]}]);
        let rules = clouds[0]
            .sdk([(
                "ec2",
                "authorize_security_group_ingress",
                json!({"GroupId": group, "IpPermissions": ping}),
            )])
            .await?;
        let rule = format!(
            "aws_vpc_security_group_ingress_rule={}",
            rules[0]["SecurityGroupRules"][0]["SecurityGroupRuleId"].as_str().unwrap()
        );
        let rule = said(&mut import(&clouds[0], &[&rule, "--full", "--name-prefix", "prod"]))
            .await?
            .says("Wrote 1")
            .parsed()
            .remove(0);
        assert_eq!(rule["spec"]["forProvider"]["fromPort"], 0);
        assert!(rule["metadata"]["name"].as_str().unwrap().starts_with("prod-sgr-"));
        Ok(())
    });
}

const ROOT: &str = r#"
variable "hushed" {
  default   = "marker"
  sensitive = true
}
data "aws_caller_identity" "me" {}
resource "random_pet" "name" {}
resource "aws_secretsmanager_secret" "app" {
  count                   = 2
  name                    = "app-${count.index}"
  recovery_window_in_days = 7
  tags                    = { template = "$${x}", token = var.hushed }
}
resource "aws_iam_role" "noted" {
  name               = "noted"
  description        = var.hushed
  assume_role_policy = jsonencode(TRUST)
}
module "net" { source = "./net" }
"#;
const MODULE: &str = r#"
resource "aws_vpc" "main" { cidr_block = "10.1.0.0/16" }
resource "aws_subnet" "private" {
  for_each          = { a = 1, b = 2 }
  vpc_id            = aws_vpc.main.id
  cidr_block        = "10.1.${each.value}.0/24"
  availability_zone = "us-east-1${each.key}"
}
resource "aws_db_subnet_group" "db" {
  name       = "db"
  subnet_ids = [for subnet in aws_subnet.private : subnet.id]
}
"#;

#[test]
fn a_state_that_opentofu_wrote_is_taken_over_with_no_write() {
    run(async {
        let stack = Stack::start(&GENERATED, &[]).await?;
        let user = stack.user().await?;
        let tofu = Tofu::new(&user.cloud)?;
        tofu.write("main.tf", &ROOT.replace("TRUST", TRUST))?;
        tofu.write("net/main.tf", MODULE)?;
        tofu.run(&["get"]).await?;
        tofu.run(&["apply", "-auto-approve"]).await?;
        let rotated = json!({"SecretId": "app-1", "Tags": [{"Key": "token", "Value": "marker-2"}]});
        user.cloud.json("secretsmanager", "TagResource", rotated).await?;
        tofu.write("shown.json", &tofu.run(&["show", "-json"]).await?)?;
        let (writes, out) = (user.cloud.writes(), tofu.folder().join("out"));
        let from = async |arguments: &[&str]| {
            let said = said(
                import(&user.cloud, arguments)
                    .args(["--provider-config-name", &user.name])
                    .current_dir(tofu.folder()),
            )
            .await?;
            anyhow::Ok(
                said.says("data sources (1):\n  data.aws_caller_identity.me")
                    .says("(1):\n  random_pet.name")
                    .says("Wrote 7 manifests."),
            )
        };
        from(&["--state", "terraform.tfstate", "--out", "out"]).await?;
        let mut names: Vec<Json> = apply(&stack.plane, &out)
            .await?
            .iter()
            .map(|resource| resource["metadata"]["name"].clone())
            .collect();
        names.sort_by_key(Json::to_string);
        assert_eq!(
            names,
            ["app-0", "app-1", "net-db", "net-main", "net-private-a", "net-private-b", "noted"]
        );
        assert_never_failed(&stack.plane).await?;

        let shown = from(&["--state", "shown.json", "--full"]).await?;
        from(&["--state", "terraform.tfstate", "--full", "--out", "out"]).await?;
        assert_eq!(shown.parsed(), Cluster::read(&out)?);
        assert!(
            shown.manifests.contains("# spec.forProvider.description is left out")
                && !shown.manifests.contains("marker"),
            "{}",
            shown.manifests
        );
        let spec = |name: &str| {
            shown.parsed().into_iter().find(|it| it["metadata"]["name"] == name).unwrap()["spec"]["forProvider"].clone()
        };
        assert_eq!(
            spec("app-1"),
            json!({"name": "app-1", "recoveryWindowInDays": 7, "region": "us-east-1", "tags": {"template": "${x}"}})
        );
        assert_eq!(spec("net-db")["subnetIdRefs"].as_array().unwrap().len(), 2);
        for name in ["app-0", "app-1"] {
            let file = out.join(format!("aws_secretsmanager_secret.{name}.yaml"));
            assert!(std::fs::read_to_string(&file)?.contains(
                "# Taking over would change spec.forProvider.tags[token]: \"(sensitive)\" -> null"
            ));
            std::fs::remove_file(file)?;
        }
        take_over(&out);
        apply(&stack.plane, &out).await?;
        assert_eq!(user.cloud.writes(), writes);
        Ok(())
    });
}

#[test]
fn azure_networks_are_listed_and_refer_to_their_group() {
    run(async {
        let (azure, cloud) = (Azure::start().await?, moto().await?.new_account());
        let group = format!("/subscriptions/{}/resourceGroups/Shared", Azure::ID);
        azure.put(&group, json!({"location": "westeurope"}));
        for (name, location) in [("hub", "westeurope"), ("far", "eastus")] {
            let network = json!({"location": location, "properties": {"privateEndpointVNetPolicies": "Disabled", "addressSpace": {"addressPrefixes": ["10.0.0.0/16"]}}});
            azure.put(
                &format!("{group}/providers/Microsoft.Network/virtualNetworks/{name}"),
                network,
            );
        }
        let mut command = cloud.command(BINARY);
        command.args([
            "import",
            "--provider",
            "azure",
            "--include",
            "azurerm_{resource_group,virtual_network}",
            "--region",
            "West Europe",
            "--full",
        ]);
        command
            .arg("--plugin")
            .arg(Tools::get()?.plugin("azurerm")?)
            .env("SSL_CERT_FILE", azure.certificate());
        command.envs(
            ["ARM_SUBSCRIPTION_ID", "ARM_TENANT_ID", "ARM_CLIENT_ID", "ARM_CLIENT_SECRET"]
                .map(|name| (name, Azure::ID)),
        );
        let said =
            said(command.env("ARM_METADATA_HOSTNAME", &azure.host).env("ARM_USE_CLI", "false"))
                .await?
                .says("Wrote 2 manifests, 1 left out by --region");
        let [group, network] = &said.parsed()[..] else { panic!("{}", said.manifests) };
        assert_eq!(network["metadata"]["annotations"][EXTERNAL_NAME], "hub");
        assert_eq!(
            network["spec"]["forProvider"],
            json!({"addressSpace": ["10.0.0.0/16"], "location": "westeurope", "resourceGroupName": "Shared", "resourceGroupNameRef": {"name": group["metadata"]["name"]}})
        );
        assert!(
            !said.manifests.contains("# Taking over") && azure.writes().is_empty(),
            "{}",
            said.manifests
        );
        Ok(())
    });
}
