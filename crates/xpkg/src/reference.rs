//! `HOST/REPOSITORY:TAG`

use std::{fmt, str::FromStr};

use anyhow::{Context, Error, Result, ensure};

const EXAMPLE: &str = "registry.example.org/team/provider-tls:v1.0.0";

/// Where a package is pushed. Crossplane takes no name without a host, or without a tag.
#[derive(Debug, Clone, PartialEq)]
pub struct Reference {
    pub(crate) host: String,
    pub(crate) repository: String,
    pub(crate) tag: String,
}

impl Reference {
    /// That of a family's member, or this one for a package that stands alone.
    pub fn of_member(&self, member: Option<&str>) -> Self {
        let suffix = member.map(|member| format!("-{member}")).unwrap_or_default();
        Self { repository: format!("{}{suffix}", self.repository), ..self.clone() }
    }

    /// Without the tag.
    pub(crate) fn source(&self) -> String {
        format!("{}/{}", self.host, self.repository)
    }

    /// Crossplane resolves a dependency only to such a tag.
    pub fn has_version_tag(&self) -> bool {
        semver::Version::parse(self.tag.strip_prefix('v').unwrap_or(&self.tag)).is_ok()
    }
}

impl FromStr for Reference {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        ensure!(!text.contains("://"), "leave out the scheme, as in {EXAMPLE}");
        ensure!(!text.contains('@'), "give a tag in place of the digest, as in {EXAMPLE}");
        let is_host = |host: &str| {
            (host.contains(['.', ':']) || host == "localhost")
                && host.chars().all(|c| c.is_ascii_alphanumeric() || "-.:[]".contains(c))
        };
        let (host, rest) = text
            .split_once('/')
            .filter(|(host, _)| is_host(host))
            .with_context(|| format!("start with the registry's host, as in {EXAMPLE}"))?;
        let (repository, tag) =
            rest.split_once(':').with_context(|| format!("end with a tag, as in {EXAMPLE}"))?;
        let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
        let is_part = |part: &str| {
            part.starts_with(is_plain)
                && part.ends_with(is_plain)
                && part.chars().all(|c| is_plain(c) || "-._".contains(c))
        };
        ensure!(
            repository.split('/').all(is_part),
            "the repository `{repository}` must be lower-case letters and digits, joined by . _ - or /"
        );
        ensure!(
            (1..=128).contains(&tag.len())
                && !tag.starts_with(['.', '-'])
                && tag.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c)),
            "the tag `{tag}` must be up to 128 letters and digits, joined by . _ or -"
        );
        Ok(Self { host: host.to_lowercase(), repository: repository.into(), tag: tag.into() })
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", self.source(), self.tag)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_mistake_in_a_reference_is_named() {
        for (text, advice) in [
            ("team/provider:v1", "registry's host"),
            ("https://example.org/provider:v1", "scheme"),
            ("example.org:5000/provider", "end with a tag"),
            ("example.org/Team/provider:v1", "lower-case"),
            ("example.org/../provider:v1", "lower-case"),
            ("example.org/provider:v1+build", "the tag"),
            ("example.org/provider@sha256:00", "in place of the digest"),
        ] {
            let error = text.parse::<Reference>().unwrap_err().to_string();
            assert!(error.contains(advice), "{text}: {error}");
        }
    }

    #[test]
    fn a_member_lives_beside_its_family() {
        let family: Reference = "localhost:5000/team/provider-aws:v1.2.3".parse().unwrap();
        let member = family.of_member(Some("s3"));
        assert_eq!(member.to_string(), "localhost:5000/team/provider-aws-s3:v1.2.3");
    }
}
