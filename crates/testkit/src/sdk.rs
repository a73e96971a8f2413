//! Acting on moto as a person with their own keys would.

use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use serde_json::Value as Json;
use tokio::{io::AsyncWriteExt, process::Command};

use crate::{Account, Tools};

/// boto3 comes with moto.
const DISPATCH: &str = "import boto3, functools, json, sys
client = functools.cache(boto3.client)
json.dump([getattr(client(s), o)(**p) for s, o, p in json.load(sys.stdin)], sys.stdout, default=str)";

impl Account {
    /// A command whose environment holds only this account's keys, and sends everything to the proxy.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let (mut command, proxy) = (Command::new(program), self.proxy.url());
        command.env_clear().kill_on_drop(true).stdin(Stdio::null());
        command
            .envs(["AWS_ENDPOINT_URL", "HTTP_PROXY", "HTTPS_PROXY"].map(|name| (name, &proxy)))
            .envs([
                ("AWS_ACCESS_KEY_ID", self.access_key.as_str()),
                ("AWS_SECRET_ACCESS_KEY", "own-secret-key"),
                ("AWS_DEFAULT_REGION", self.region),
                ("AWS_EC2_METADATA_DISABLED", "true"),
                ("NO_PROXY", "localhost"),
                ("HOME", "/nonexistent"),
                ("KUBECONFIG", "/nonexistent"),
            ]);
        command
    }

    /// Makes calls through the AWS SDK for Python, each as service, operation and parameters.
    pub async fn sdk(
        &self,
        calls: impl IntoIterator<Item = (&str, &str, Json)>,
    ) -> Result<Vec<Json>> {
        let mut python = self.command(Tools::get()?.program("python"));
        python
            .args(["-c", DISPATCH])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let (mut child, input) = (python.spawn()?, serde_json::to_vec(&Vec::from_iter(calls))?);
        child.stdin.take().context("no standard input")?.write_all(&input).await?;
        let output = child.wait_with_output().await?;
        ensure!(
            output.status.success(),
            "the SDK failed: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(serde_json::from_slice(&output.stdout)?)
    }
}
