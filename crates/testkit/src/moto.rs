//! moto, the stand-in for AWS.

use std::{collections::HashMap, net::SocketAddr, sync::Arc};

use anyhow::{Context, Result, ensure};
use bytes::Bytes;
use http::{Request, Response};
use http_body_util::Full;
use serde_json::Value as Json;
use tempfile::TempDir;
use tokio::{process::Command, sync::Mutex};

use crate::{
    Call, Process, Proxy, Tools, eventually,
    process::{free_port, scratch},
    proxy::send,
};

const KEY_PREFIX: &str = "AKIATEST";

pub struct Moto {
    pub proxy: Proxy,
    door: Door,
    process: Process,
    _folder: TempDir,
}

/// The way to moto. Its stores have no locks, so it answers 500 now and then to requests that
/// meet in one account, and the SDK sends those again. Taking turns keeps counts of calls exact.
#[derive(Clone)]
pub(crate) struct Door {
    pub address: SocketAddr,
    takes_turns: bool,
    /// By account.
    turns: Arc<Mutex<HashMap<String, Arc<Mutex<()>>>>>,
}

/// One AWS account. Its own calls go straight to moto, past the proxy's record.
#[derive(Clone)]
pub struct Account {
    pub id: String,
    pub access_key: String,
    pub region: &'static str,
    pub proxy: Proxy,
    moto: Door,
}

/// A test key holds its account's ID, and may go on with anything.
pub(crate) fn account_of(access_key: &str) -> Option<&str> {
    access_key.strip_prefix(KEY_PREFIX)?.get(..12)
}

impl Door {
    pub async fn send(
        &self,
        account: Option<&str>,
        mut request: Request<Full<Bytes>>,
    ) -> Result<Response<Bytes>> {
        let Some(account) = account else { return send(request).await };
        request.headers_mut().insert("x-moto-account-id", account.parse()?);
        let turn = self.turns.lock().await.entry(account.into()).or_default().clone();
        let _turn = if self.takes_turns { Some(turn.lock().await) } else { None };
        send(request).await
    }
}

impl Moto {
    pub async fn start() -> Result<Self> {
        Self::launch(true).await
    }

    /// For benchmarks, whose floor must not wait for turns. Some requests will fail.
    pub async fn start_without_turns() -> Result<Self> {
        Self::launch(false).await
    }

    async fn launch(takes_turns: bool) -> Result<Self> {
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
        let door = Door { address, takes_turns, turns: Arc::default() };
        Ok(Self { proxy: Proxy::start(door.clone()).await?, door, process, _folder: folder })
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
            moto: self.door.clone(),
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
        let reply = self
            .checked(request.header("content-type", "application/x-amz-json-1.1"), body.to_string())
            .await?;
        Ok(serde_json::from_str(&reply).unwrap_or_default())
    }

    /// Calls a query service, such as `ec2` or `iam`, with `Action&Name=value`. Returns XML.
    pub async fn query(&self, service: &str, call: &str) -> Result<String> {
        let version = match service {
            "ec2" => "2016-11-15",
            "rds" => "2014-10-31",
            "elasticloadbalancing" => "2015-12-01",
            "sns" => "2010-03-31",
            _ => "2010-05-08",
        };
        let request = self
            .request(service, "POST", "/")
            .header("content-type", "application/x-www-form-urlencoded");
        self.checked(request, format!("Action={call}&Version={version}")).await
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
        self.checked(self.request("s3", method, path), body.to_owned()).await
    }

    fn request(&self, service: &str, method: &str, path: &str) -> http::request::Builder {
        let signature = format!(
            "AWS4-HMAC-SHA256 Credential={}/20260101/{}/{service}/aws4_request, SignedHeaders=host, Signature=0",
            self.access_key, self.region
        );
        let uri = format!("http://{}{path}", self.moto.address);
        Request::builder().method(method).uri(uri).header("authorization", signature)
    }

    async fn checked(&self, request: http::request::Builder, body: String) -> Result<String> {
        let response = self.moto.send(Some(&self.id), request.body(Full::from(body))?).await?;
        let text = String::from_utf8_lossy(response.body()).into_owned();
        ensure!(response.status().is_success(), "moto answered {}: {text}", response.status());
        Ok(text)
    }
}
