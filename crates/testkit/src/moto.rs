//! moto, the stand-in for AWS.

use std::net::SocketAddr;

use anyhow::{Context, Result, ensure};
use http::Request;
use http_body_util::Full;
use serde_json::Value as Json;
use tempfile::TempDir;
use tokio::process::Command;

use crate::{
    Call, Process, Proxy, Tools, eventually,
    process::{free_port, scratch},
    proxy::send,
};

const KEY_PREFIX: &str = "AKIATEST";

pub struct Moto {
    pub proxy: Proxy,
    address: SocketAddr,
    process: Process,
    _folder: TempDir,
}

/// One AWS account. Its own calls go straight to moto, past the proxy's record.
#[derive(Clone)]
pub struct Account {
    pub id: String,
    pub access_key: String,
    pub region: &'static str,
    pub proxy: Proxy,
    moto: SocketAddr,
}

/// A test key holds its account's ID, and may go on with anything.
pub(crate) fn account_of(access_key: &str) -> Option<&str> {
    access_key.strip_prefix(KEY_PREFIX)?.get(..12)
}

impl Moto {
    pub async fn start() -> Result<Self> {
        let (folder, address) = (scratch()?, SocketAddr::from(([127, 0, 0, 1], free_port()?)));
        let mut command = Command::new(Tools::get()?.program("python"));
        command.args(["-m", "moto.server", "-H", "127.0.0.1", "-p", &address.port().to_string()]);
        command
            .env("MOTO_IAM_LOAD_MANAGED_POLICIES", "true")
            .env("MOTO_EC2_LOAD_DEFAULT_AMIS", "false");
        let process = Process::start(command, &folder.path().join("moto.log")).await?;
        eventually("moto", async || Ok(tokio::net::TcpStream::connect(address).await?))
            .await
            .with_context(|| process.log())?;
        Ok(Self { proxy: Proxy::start(address).await?, address, process, _folder: folder })
    }

    pub fn process_id(&self) -> Result<i32> {
        self.process.id()
    }

    pub fn new_account(&self) -> Account {
        self.account(&rand::random_range(100_000_000_000u64..1_000_000_000_000).to_string())
    }

    pub fn account(&self, id: &str) -> Account {
        Account {
            id: id.into(),
            access_key: format!("{KEY_PREFIX}{id}"),
            region: "us-east-1",
            proxy: self.proxy.clone(),
            moto: self.address,
        }
    }
}

impl Account {
    pub fn in_region(&self, region: &'static str) -> Self {
        Self { region, ..self.clone() }
    }

    /// As in `~/.aws/credentials`.
    pub fn credentials(&self) -> String {
        format!(
            "[default]\naws_access_key_id = {}\naws_secret_access_key = secret-of-{}\n",
            self.access_key, self.id
        )
    }

    /// What the proxy saw under any of this account's keys.
    pub fn calls(&self) -> Vec<Call> {
        self.proxy
            .calls()
            .into_iter()
            .filter(|call| account_of(&call.access_key) == Some(&self.id))
            .collect()
    }

    pub fn count(&self, action: &str) -> usize {
        self.calls().iter().filter(|call| call.action == action).count()
    }

    /// The mutating actions, in order.
    pub fn writes(&self) -> Vec<String> {
        self.calls().into_iter().filter(Call::is_write).map(|call| call.action).collect()
    }

    /// Calls a JSON service: `secretsmanager`, `kms`, `logs` and their like.
    pub async fn json(&self, service: &str, action: &str, mut body: Json) -> Result<Json> {
        if service == "secretsmanager" {
            // The SDKs add this by themselves.
            body["ClientRequestToken"] = format!("{:032x}", rand::random::<u128>()).into();
        }
        let target = match service {
            "kms" => "TrentService",
            "logs" => "Logs_20140328",
            "ssm" => "AmazonSSM",
            "dynamodb" => "DynamoDB_20120810",
            "ecr" => "AmazonEC2ContainerRegistry_V20150921",
            "sqs" => "AmazonSQS",
            other => other,
        };
        let request =
            self.request(service, "POST", "/").header("x-amz-target", format!("{target}.{action}"));
        let reply =
            checked(request.header("content-type", "application/x-amz-json-1.1"), body.to_string())
                .await?;
        Ok(serde_json::from_str(&reply).unwrap_or_default())
    }

    /// Calls a query service, such as `ec2` or `iam`, with `Action&Name=value`. Returns XML.
    pub async fn query(&self, service: &str, call: &str) -> Result<String> {
        let version = match service {
            "ec2" => "2016-11-15",
            "rds" => "2014-10-31",
            "sns" => "2010-03-31",
            _ => "2010-05-08",
        };
        let request = self
            .request(service, "POST", "/")
            .header("content-type", "application/x-www-form-urlencoded");
        checked(request, format!("Action={call}&Version={version}")).await
    }

    /// The text of each `<tag>` in the answer to a query.
    pub async fn values(&self, service: &str, call: &str, tag: &str) -> Result<Vec<String>> {
        let (xml, open) = (self.query(service, call).await?, format!("<{tag}>"));
        Ok(xml
            .split(&open)
            .skip(1)
            .filter_map(|rest| rest.split('<').next())
            .map(str::to_owned)
            .collect())
    }

    /// The IDs of the VPCs with this CIDR block.
    pub async fn vpcs(&self, cidr: &str) -> Result<Vec<String>> {
        self.values(
            "ec2",
            &format!("DescribeVpcs&Filter.1.Name=cidr&Filter.1.Value.1={cidr}"),
            "vpcId",
        )
        .await
    }

    pub async fn create_vpc(&self, cidr: &str) -> Result<String> {
        self.values("ec2", &format!("CreateVpc&CidrBlock={cidr}"), "vpcId")
            .await?
            .pop()
            .context("no VPC")
    }

    pub async fn s3(&self, method: &str, path: &str, body: &str) -> Result<String> {
        checked(self.request("s3", method, path), body.to_owned()).await
    }

    fn request(&self, service: &str, method: &str, path: &str) -> http::request::Builder {
        let signature = format!(
            "AWS4-HMAC-SHA256 Credential={}/20260101/{}/{service}/aws4_request, SignedHeaders=host, Signature=0",
            self.access_key, self.region
        );
        let request = Request::builder().method(method).uri(format!("http://{}{path}", self.moto));
        request.header("authorization", signature).header("x-moto-account-id", &self.id)
    }
}

async fn checked(request: http::request::Builder, body: String) -> Result<String> {
    let response = send(request.body(Full::from(body))?).await?;
    let text = String::from_utf8_lossy(response.body()).into_owned();
    ensure!(response.status().is_success(), "moto answered {}: {text}", response.status());
    Ok(text)
}
