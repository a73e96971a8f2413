//! Most tests share one stack, each in an AWS account and under a ProviderConfig of its own.
//! A test that kills or removes something starts its own.

use std::{path::PathBuf, process::Command, sync::LazyLock};

use anyhow::Result;
use jetbridge_testkit::{
    Account, ControlPlane, Controller, Fault, Moto, Object, Process, Tools, condition, eventually,
};
use serde_json::{Value as Json, json};
use tokio::{
    runtime::Runtime,
    sync::{OnceCell, watch},
};

pub const BINARY: &str = env!("CARGO_BIN_EXE_jetbridge");
pub const EXTERNAL_NAME: &str = "crossplane.io/external-name";
pub const TRUST: &str = r#"{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Principal":{"Service":"ec2.amazonaws.com"},"Action":"sts:AssumeRole"}]}"#;

const TYPES: &str = "aws_{cloudwatch_log_group,lb_listener,route,db_instance,db_subnet_group,dynamodb_table,ecr_lifecycle_policy,iam_access_key,\
    iam_policy,iam_role,iam_role_policy_attachment,kms_key,route_table,s3_bucket,s3_object,secretsmanager_secret,\
    secretsmanager_secret_version,security_group,sns_topic,ssm_parameter,subnet,vpc,vpc_security_group_ingress_rule,sqs_queue,vpc_ipv4_cidr_block_association,ec2_managed_prefix_list}";

static SHARED: LazyLock<PathBuf> = LazyLock::new(|| Stack::generate("aws", TYPES));

pub fn run(test: impl Future<Output = Result<()>>) {
    static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().unwrap());
    RUNTIME.block_on(test).unwrap();
}

/// Runs `jetbridge generate`, and returns its folder.
pub fn generate(name: &str, plugin: &std::path::Path, arguments: &[&str]) -> PathBuf {
    let out = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("run-{name}"));
    std::fs::remove_dir_all(&out).ok();
    let output = Command::new(BINARY)
        .arg("generate")
        .arg("--plugin")
        .arg(plugin)
        .arg("--out")
        .arg(&out)
        .args(arguments)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    out
}

/// For `eventually`.
pub fn holds(condition: bool) -> Result<()> {
    anyhow::ensure!(condition, "it does not hold");
    Ok(())
}

pub async fn moto() -> Result<&'static Moto> {
    static MOTO: OnceCell<Moto> = OnceCell::const_new();
    MOTO.get_or_try_init(Moto::start).await
}

pub fn metrics(process: &Process) -> Result<String> {
    let log = process.log();
    let address = log.split("probes on ").nth(1).and_then(|rest| rest.lines().next()).unwrap();
    let mut stream = std::net::TcpStream::connect(address)?;
    std::io::Write::write_all(&mut stream, b"GET /metrics HTTP/1.0\r\n\r\n")?;
    Ok(std::io::read_to_string(stream)?)
}

pub struct Stack {
    pub plane: ControlPlane,
    pub controller: Controller,
    pub process: Process,
    generated: PathBuf,
}

impl Stack {
    pub async fn shared() -> Result<&'static Stack> {
        static STACK: OnceCell<Stack> = OnceCell::const_new();
        STACK.get_or_try_init(|| Self::start(&SHARED, &[])).await
    }

    pub fn shared_bundle() -> PathBuf {
        SHARED.join("bundle")
    }

    /// With the kinds Secret and VPC.
    pub async fn own(arguments: &[&str]) -> Result<Stack> {
        static GENERATED: LazyLock<PathBuf> =
            LazyLock::new(|| Stack::generate("aws-few", "aws_{secretsmanager_secret,vpc}"));
        Self::start(&GENERATED, arguments).await
    }

    pub fn generate(name: &str, types: &str) -> PathBuf {
        generate(
            name,
            &Tools::get().unwrap().plugin("aws").unwrap(),
            &["--provider", "aws", "--include", types],
        )
    }

    pub async fn start(generated: &std::path::Path, arguments: &[&str]) -> Result<Stack> {
        let controller = Controller::new(BINARY, &Tools::get()?.plugin("aws")?);
        Self::around(controller.behind(&moto().await?.proxy), generated, arguments).await
    }

    pub async fn around(
        controller: Controller,
        generated: &std::path::Path,
        arguments: &[&str],
    ) -> Result<Stack> {
        let plane = ControlPlane::start().await?;
        plane.install(&generated.join("crds")).await?;
        // With a poll of hours, all that a test sees is owed to an event or to its own annotation.
        let controller = controller
            .with(&[
                "--bundle",
                &generated.join("bundle").to_string_lossy(),
                "--poll",
                "10h",
                "--debug",
            ])
            .with(&["--metrics-bind-address", "127.0.0.1:0"])
            .with(arguments);
        Ok(Stack {
            process: controller.start(&plane).await?,
            plane,
            controller,
            generated: generated.to_owned(),
        })
    }

    /// SIGKILL, and a new controller.
    pub async fn restart(&mut self) -> Result<()> {
        self.process.kill().await?;
        self.process = self.controller.start(&self.plane).await?;
        Ok(())
    }

    pub fn metrics(&self) -> Result<String> {
        metrics(&self.process)
    }

    pub async fn reinstall(&self) -> Result<()> {
        self.plane.install(&self.generated.join("crds")).await
    }

    pub async fn user(&self) -> Result<User> {
        let user = User::new().await?;
        self.plane
            .put_secret("default", &user.name, "credentials", &user.cloud.credentials())
            .await?;
        self.plane.apply(&user.provider_config()).await?;
        Ok(user)
    }
}

/// An account, with a ProviderConfig and a credentials Secret called `name`.
pub struct User {
    pub cloud: Account,
    pub name: String,
}

pub async fn shared() -> Result<(&'static ControlPlane, User)> {
    let stack = Stack::shared().await?;
    Ok((&stack.plane, stack.user().await?))
}

impl User {
    /// Known to no cluster yet.
    pub async fn new() -> Result<Self> {
        let cloud = moto().await?.new_account();
        Ok(Self { name: format!("t{}", cloud.id), cloud })
    }

    pub fn credentials(&self) -> Json {
        json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"namespace": "default", "name": self.name}, "stringData": {"credentials": self.cloud.credentials()}})
    }

    pub fn provider_config(&self) -> Json {
        json!({
            "apiVersion": "aws.upbound.io/v1beta1", "kind": "ProviderConfig", "metadata": {"name": self.name},
            "spec": {
                "credentials": {"source": "Secret", "secretRef": {"namespace": "default", "name": self.name, "key": "credentials"}},
                "endpoint": {"url": {"type": "Static", "static": self.cloud.proxy.url()}},
                "s3_use_path_style": true,
            },
        })
    }

    pub fn named(&self, name: &str) -> String {
        format!("{name}-{}", self.name)
    }

    /// A cluster-scoped manifest. `kind` reads `ec2/v1beta1/VPC`.
    pub fn manifest(&self, kind: &str, name: &str, mut for_provider: Json) -> Json {
        let [group, version, kind] = kind.split('/').collect::<Vec<_>>()[..] else {
            panic!("{kind}")
        };
        if group != "iam" && for_provider["region"].is_null() {
            for_provider["region"] = "us-east-1".into();
        }
        json!({
            "apiVersion": format!("{group}.aws.upbound.io/{version}"), "kind": kind, "metadata": {"name": self.named(name)},
            "spec": {"forProvider": for_provider, "providerConfigRef": {"name": self.name}},
        })
    }

    pub fn vpc(&self, name: &str, cidr: &str) -> Json {
        self.manifest("ec2/v1beta1/VPC", name, json!({"cidrBlock": cidr}))
    }

    /// A Secrets Manager secret whose name in the cloud is `name`.
    pub fn secret(&self, name: &str, mut for_provider: Json) -> Json {
        for_provider["name"] = name.into();
        self.manifest("secretsmanager/v1beta1/Secret", name, for_provider)
    }

    pub async fn describe_secret(&self, name: &str) -> Result<Json> {
        self.cloud.json("secretsmanager", "DescribeSecret", json!({"SecretId": name})).await
    }

    /// Returns its ARN.
    pub async fn create_secret(&self, mut request: Json) -> Result<String> {
        request["SecretString"] = "x".into();
        Ok(self.cloud.json("secretsmanager", "CreateSecret", request).await?["ARN"]
            .as_str()
            .unwrap()
            .to_owned())
    }

    pub async fn saw(&self, action: &str, times: usize) -> Result<()> {
        eventually(&format!("{times} calls of {action}"), async || {
            holds(self.cloud.count(action) >= times)
        })
        .await
    }

    /// Has several passes made, and checks that they write nothing to the cloud.
    pub async fn assert_quiet(&self, resource: &Object) -> Result<()> {
        let before = self.cloud.writes();
        for _ in 0..2 {
            resource.reconcile().await?;
        }
        assert_eq!(self.cloud.writes(), before, "{} {} is not quiet", resource.kind, resource.name);
        Ok(())
    }
}

/// Builds on a manifest.
pub trait Manifest {
    fn spec(self, field: &str, value: Json) -> Json;
    fn annotated(self, name: &str, value: &str) -> Json;
    fn observing(self, external_name: &str) -> Json;
}

impl Manifest for Json {
    fn spec(mut self, field: &str, value: Json) -> Json {
        self["spec"][field] = value;
        self
    }

    fn annotated(mut self, name: &str, value: &str) -> Json {
        self["metadata"]["annotations"][name] = value.into();
        self
    }

    fn observing(self, external_name: &str) -> Json {
        self.annotated(EXTERNAL_NAME, external_name).spec("managementPolicies", json!(["Observe"]))
    }
}

/// One tag from a JSON service's list of them.
pub fn tag<'a>(described: &'a Json, key: &str) -> Option<&'a str> {
    described["Tags"].as_array()?.iter().find(|tag| tag["Key"] == key)?["Value"].as_str()
}

pub async fn lose_state(plane: &ControlPlane, resource: &Object) -> Result<()> {
    plane.state_of(resource).await?[0].delete_and_wait().await
}

/// Applies a VPC, and returns once the cloud has made it but the plugin has not heard so.
pub async fn begin_create(
    stack: &Stack,
    user: &User,
    name: &str,
    cidr: &str,
) -> Result<(Object, watch::Sender<bool>)> {
    let (release, released) = watch::channel(false);
    user.cloud.proxy.inject(&user.cloud.access_key, "CreateVpc", 1, Fault::HoldReply(released));
    let vpc = stack.plane.apply(&user.vpc(name, cidr)).await?;
    eventually("the create", async || holds(user.cloud.vpcs(cidr).await?.len() == 1)).await?;
    vpc.wait("to say so", |vpc| condition(vpc, "Ready")["reason"] == "Creating").await?;
    Ok((vpc, release))
}

pub async fn is_the_only_one(user: &User, vpc: &Object, cidr: &str) -> Result<()> {
    vpc.settled().await?;
    assert_eq!(user.cloud.vpcs(cidr).await?, [vpc.external_name().await?]);
    Ok(())
}
