//! The reference OCI registry, Distribution, on loopback, and crane to read from it.

use std::{
    fs,
    path::Path,
    process::Command,
    time::{SystemTime, UNIX_EPOCH},
};

use anyhow::{Context, Result};
use base64::{
    Engine,
    prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD},
};
use serde_json::{Value as Json, json};
use tempfile::{NamedTempFile, TempDir};

use crate::{
    Process, Reply, Tools, eventually,
    process::{free_port, scratch},
    tools::run,
    web::{Certificate, Request, Web},
};

/// bcrypt of [`OciRegistry::PASSWORD`], at the lowest cost.
const PASSWORD_HASH: &str = "$2b$04$b8BTFEtNESGBc4sC6r.bX.YyR/lnvU4DEVYJUlj3I.kqOxvpvAJV6";
const ISSUER: &str = "loopback";

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// Without TLS too.
    Open,
    Password,
    /// Bearer tokens from a separate service, as most hosted registries have it. crane refuses
    /// such a service on loopback, so it cannot read from this one.
    Token,
}

pub struct OciRegistry {
    pub host: String,
    process: Process,
    certificate: Certificate,
    _tokens: Web,
    folder: TempDir,
}

impl OciRegistry {
    pub const USER: &str = "pusher";
    pub const PASSWORD: &str = "correct:horse";
    /// The token service takes it in place of user and password.
    pub const IDENTITY_TOKEN: &str = "an identity/token";

    pub async fn start(access: Access) -> Result<Self> {
        let (folder, host) = (scratch()?, format!("127.0.0.1:{}", free_port()?));
        let (path, certificate) = (folder.path(), Certificate::create(folder.path()).await?);
        let (chain, key) = (BASE64_STANDARD.encode(certificate.der()?), certificate.key.clone());
        let answer =
            move |request| issue_token(&request, &chain, &key).unwrap_or(Reply::Status(500));
        let tokens = Web::start(&certificate, answer).await?;

        let mut config = json!({
            "version": "0.1",
            "log": {"level": "error"},
            "storage": {"filesystem": {"rootdirectory": path.join("storage")}},
            "http": {"addr": host, "secret": "loopback"},
        });
        if access != Access::Open {
            config["http"]["tls"] =
                json!({"certificate": certificate.path, "key": certificate.key});
            config["auth"] = match access {
                Access::Token => json!({"token": {
                    "realm": format!("https://{}/token", tokens.host),
                    "service": host, "issuer": ISSUER, "rootcertbundle": certificate.path,
                }}),
                _ => json!({"htpasswd": {"realm": "loopback", "path": path.join("htpasswd")}}),
            };
        }
        fs::write(path.join("htpasswd"), format!("{}:{PASSWORD_HASH}\n", Self::USER))?;
        fs::write(path.join("registry.yaml"), config.to_string())?;
        fs::write(
            path.join("config.json"),
            Self::docker_config(&host, Self::PASSWORD).to_string(),
        )?;
        let mut command = tokio::process::Command::new(Tools::oci_registry()?);
        command.arg("serve").arg(path.join("registry.yaml")).env_clear();
        // Version 3 would send traces.
        command.env("OTEL_TRACES_EXPORTER", "none");
        let process = Process::start(command, &path.join("registry.log")).await?;
        eventually("the registry", async || Ok(tokio::net::TcpStream::connect(&host).await?))
            .await
            .with_context(|| process.log())?;
        Ok(Self { host, process, certificate, _tokens: tokens, folder })
    }

    /// What `docker login` would write.
    pub fn docker_config(host: &str, password: &str) -> Json {
        json!({"auths": {host: {"auth": BASE64_STANDARD.encode(format!("{}:{password}", Self::USER))}}})
    }

    /// With these, a program trusts this registry and is logged in to it.
    pub fn environment(&self) -> [(&'static str, &Path); 2] {
        [("DOCKER_CONFIG", self.folder.path()), ("SSL_CERT_FILE", &self.certificate.path)]
    }

    /// Runs a bash pipeline in which `crane` is logged in, and returns what it printed.
    pub fn shell(&self, pipeline: &str, arguments: &[&str]) -> Result<Vec<u8>> {
        let path = format!("{}:/usr/bin:/bin", Tools::packaging()?.program("").display());
        let mut bash = Command::new("bash");
        bash.args(["-o", "pipefail", "-c", pipeline, "bash"]).args(arguments);
        tokio::task::block_in_place(|| {
            run(bash.env_clear().env("PATH", path).envs(self.environment()))
        })
    }

    pub fn crane(&self, arguments: &[&str]) -> Result<String> {
        Ok(String::from_utf8(self.shell(r#"crane "$@""#, arguments)?)?)
    }

    /// The digest of each blob that was uploaded, in order, by the registry's own log.
    pub fn uploads(&self) -> Vec<String> {
        let log = self.process.log();
        let puts =
            log.lines().filter(|line| line.contains("\"PUT /v2/") && line.contains("\" 201 "));
        let digests = puts.filter_map(|line| line.split_once("digest=sha256%3A")?.1.get(..64));
        digests.map(|hash| format!("sha256:{hash}")).collect()
    }
}

/// Grants the user every scope that is asked for, and strangers none.
fn issue_token(request: &Request, chain: &str, key: &Path) -> Result<Reply> {
    let values = |name: &'static str| {
        request
            .parameters
            .iter()
            .filter(move |(key, _)| key == name)
            .map(|(_, value)| value.as_str())
    };
    let login = BASE64_STANDARD.encode(format!("{}:{}", OciRegistry::USER, OciRegistry::PASSWORD));
    let (is_user, field) = match (&request.authorization, values("refresh_token").next()) {
        (Some(header), _) if *header == format!("Basic {login}") => (true, "token"),
        (_, Some(OciRegistry::IDENTITY_TOKEN)) => (true, "access_token"),
        (None, None) => (false, "token"),
        _ => return Ok(Reply::Status(401)),
    };
    let scopes = values("scope").flat_map(str::split_whitespace).filter(|_| is_user);
    let grants = scopes.filter_map(|scope| {
        let (name, actions) = scope.strip_prefix("repository:")?.rsplit_once(':')?;
        Some(json!({"type": "repository", "name": name, "actions": actions.split(',').collect::<Vec<_>>()}))
    });
    let now = SystemTime::now().duration_since(UNIX_EPOCH)?.as_secs();
    let claims = json!({
        "iss": ISSUER, "sub": OciRegistry::USER, "aud": values("service").next(),
        "nbf": now, "iat": now, "exp": now + 300, "access": grants.collect::<Vec<_>>(),
    });
    let parts = [json!({"typ": "JWT", "alg": "RS256", "x5c": [chain]}), claims];
    let signed = parts.map(|part| BASE64_URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
    let file = NamedTempFile::new()?;
    fs::write(&file, &signed)?;
    let mut openssl = Command::new(Tools::get()?.program("openssl"));
    let signature = run(openssl.args(["dgst", "-sha256", "-sign"]).arg(key).arg(file.path()))?;
    let token = format!("{signed}.{}", BASE64_URL_SAFE_NO_PAD.encode(signature));
    Ok(Reply::Body(json!({field: token}).to_string().into()))
}
