//! Credentials for a registry, from where `docker login` keeps them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use docker_credential::{CredentialRetrievalError as Failure, DockerCredential};
use jetbridge_model::decode_text;

use crate::Reference;

/// Has no `Debug`, on purpose.
pub struct Login {
    pub(super) credential: Option<DockerCredential>,
    host: String,
    config: PathBuf,
}

impl Login {
    /// Reads `config.json` in `DOCKER_CONFIG` or `~/.docker`, and asks the helper that it names.
    pub fn from_docker_config(destination: &Reference) -> Result<Self> {
        let folder = std::env::var_os("DOCKER_CONFIG").filter(|folder| !folder.is_empty());
        let folder =
            folder.map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(".docker")));
        let (config, host) = (folder.unwrap_or_default().join("config.json"), &destination.host);
        let credential = match config.exists() {
            true => read(&config).and_then(|text| find(&text, host)),
            false => Ok(None),
        };
        let credential = credential.with_context(|| {
            format!("cannot get the login for {host} from {}", config.display())
        })?;
        Ok(Self { credential, host: host.clone(), config })
    }

    /// Why a refusal may have come, and what to do.
    pub(super) fn advice(&self) -> String {
        let (host, config) = (&self.host, self.config.display());
        let problem = match &self.credential {
            None => format!("{host} wants a login, and {config} has none for it"),
            Some(DockerCredential::UsernamePassword(user, _)) => {
                format!(
                    "{host} refused the login of {user} from {config}, or it may not push there"
                )
            }
            Some(_) => format!("{host} refused the token from {config}, or it may not push there"),
        };
        format!("{problem}; run `docker login {host}`")
    }
}

fn read(file: &Path) -> Result<String> {
    decode_text(&std::fs::read(file)?).map_err(|problem| anyhow!("it {problem}"))
}

fn find(config: &str, host: &str) -> Result<Option<DockerCredential>> {
    if config.trim().is_empty() {
        return Ok(None);
    }
    let mut config: serde_json::Value = serde_json::from_str(config).context("it is not JSON")?;
    drop_empty_strings(&mut config);
    let server = if super::is_docker_hub(host) { "https://index.docker.io/v1/" } else { host };
    match docker_credential::get_credential_from_reader(config.to_string().as_bytes(), server) {
        Ok(credential) => Ok(Some(credential)),
        Err(Failure::NoCredentialConfigured) => Ok(None),
        Err(Failure::HelperFailure { stdout, .. }) if stdout.contains("credentials not found") => {
            Ok(None)
        }
        Err(Failure::HelperFailure { helper, stdout, stderr }) => {
            // A helper reports errors where it would print the login.
            let stdout = if stdout.contains("Secret") { "" } else { &stdout };
            bail!("{helper} failed: {}", format!("{} {}", stdout.trim(), stderr.trim()).trim())
        }
        Err(Failure::HelperCommunicationError) => {
            let helper = config["credHelpers"][server].as_str().or(config["credsStore"].as_str());
            bail!("cannot run docker-credential-{}; put it on the PATH", helper.unwrap_or_default())
        }
        Err(Failure::ConfigReadError) => {
            bail!("its `auths`, `credHelpers` or `credsStore` is not as `docker login` writes it")
        }
        Err(Failure::CredentialDecodingError) => {
            bail!("its `auth` is not USER:PASSWORD in base64; run `docker login {host}`")
        }
        Err(other) => Err(other.into()),
    }
}

/// Docker takes an empty setting for an absent one.
fn drop_empty_strings(json: &mut serde_json::Value) {
    if let Some(object) = json.as_object_mut() {
        object.retain(|_, value| *value != "");
        object.values_mut().for_each(drop_empty_strings);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_login_is_found_however_docker_has_spelled_its_host() {
        let found = Some(DockerCredential::UsernamePassword("me".into(), "a:b".into()));
        for (key, host) in [
            ("example.org:5000", "example.org:5000"),
            ("https://example.org/v2/", "example.org"),
            ("https://index.docker.io/v1/", "docker.io"),
        ] {
            let config =
                format!(r#"{{"credsStore": "", "auths": {{"{key}": {{"auth": "bWU6YTpi"}}}}}}"#);
            assert_eq!(find(&config, host).unwrap(), found, "{key}");
            assert_eq!(find(&config, "other.example.org").unwrap(), None, "{key}");
        }
    }
}
