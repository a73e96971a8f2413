//! `[HOST/]NAMESPACE/TYPE@VERSION`

use std::{fmt, str::FromStr};

use anyhow::{Error, Result, ensure};

/// Downloads use the first. A mirror is searched under both, since either tool may have filled it.
const PUBLIC_REGISTRIES: [&str; 2] = ["registry.opentofu.org", "registry.terraform.io"];

/// One release of a plugin. Every part is safe in a path and in a URL.
#[derive(Debug, Clone, PartialEq)]
pub struct Address {
    host: Option<String>,
    namespace: String,
    pub(super) name: String,
    pub(super) version: String,
}

impl Address {
    pub(super) fn host(&self) -> &str {
        self.host.as_deref().unwrap_or(PUBLIC_REGISTRIES[0])
    }

    /// False where a mirror may answer from under either public registry.
    pub(super) fn has_host(&self) -> bool {
        self.host.is_some()
    }

    /// `NAMESPACE/TYPE`
    pub(super) fn provider(&self) -> String {
        format!("{}/{}", self.namespace, self.name)
    }

    /// Where in a mirror it may be.
    pub(super) fn mirror_folders(&self) -> Vec<String> {
        let hosts = self.host.as_deref().map_or(PUBLIC_REGISTRIES.to_vec(), |host| vec![host]);
        hosts.iter().map(|host| format!("{host}/{}", self.provider())).collect()
    }

    /// What the name of its binary, and of its archives, starts with.
    pub(super) fn file_prefix(&self) -> String {
        format!("terraform-provider-{}", self.name)
    }

    pub(super) fn is_binary(&self, file_name: &str) -> bool {
        let rest = file_name.strip_prefix(&self.file_prefix());
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('_'))
    }
}

fn is_word(text: &str, further: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || further.contains(c))
}

impl FromStr for Address {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (source, version) = text.trim().split_once('@').unwrap_or((text, ""));
        let source = source.to_lowercase();
        let mut parts = source.rsplitn(3, '/');
        let (name, namespace) = (parts.next().unwrap_or(""), parts.next().unwrap_or(""));
        let host = parts.next();
        ensure!(
            is_word(name, "-_")
                && is_word(namespace, "-_")
                && host.is_none_or(|host| is_word(host, "-.:")),
            "an address is [HOST/]NAMESPACE/TYPE@VERSION, such as hashicorp/tls@4.3.0"
        );
        let version = version.strip_prefix('v').unwrap_or(version);
        ensure!(
            semver::Version::parse(version).is_ok(),
            "an address ends in one exact version, as in {source}@1.2.3"
        );
        Ok(Self {
            host: host.map(str::to_owned),
            namespace: namespace.to_owned(),
            name: name.to_owned(),
            version: version.to_owned(),
        })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let host = self.host.as_ref().map(|host| format!("{host}/")).unwrap_or_default();
        write!(formatter, "{host}{}@{}", self.provider(), self.version)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_registry_is_opentofus_unless_one_is_named() {
        for (text, host, normal) in [
            ("hashicorp/aws@6.46.0", "registry.opentofu.org", "hashicorp/aws@6.46.0"),
            ("DataDog/datadog@v3.1.0-rc.1", "registry.opentofu.org", "datadog/datadog@3.1.0-rc.1"),
            ("Example.org:8443/a/b@1.0.0", "example.org:8443", "example.org:8443/a/b@1.0.0"),
        ] {
            let address: Address = text.parse().unwrap();
            assert_eq!((address.host(), address.to_string().as_str()), (host, normal));
        }
    }

    #[test]
    fn what_is_inexact_or_could_leave_the_cache_is_no_address() {
        let inexact = ["", "tls@4.3.0", "a/b", "a/b@", "a/b@1.2", "a/b@~> 1.2.3", "a/b@latest"];
        let escaping = ["../a/b@1.2.3", "a/..@1.2.3", "h/x/a/b@1.2.3", "a/b@1.2.3-/../x"];
        for text in inexact.into_iter().chain(escaping) {
            assert!(text.parse::<Address>().is_err(), "{text}");
        }
    }
}
