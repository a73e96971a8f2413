//! `package.yaml`: all that Crossplane itself reads of a package.

use std::{collections::BTreeMap, io::Write};

use anyhow::{Result, ensure};
use flate2::Compression;
use serde_json::json;

use super::gzip::Gzip;
use crate::{Reference, archive::Contents};

/// Crossplane's parser stops reading here.
const MAX_BYTES: usize = 200 << 20;
/// Two revisions share a cache of 20 MiB while one replaces the other.
const MAX_CACHED_BYTES: usize = 10 << 20;
/// Namespaced resources and `safe-start` came with version 2.
const CROSSPLANE_VERSIONS: &str = ">=v2.0.0-0";

/// What the packages of one build have in common.
pub struct Metadata {
    pub name: String,
    pub annotations: BTreeMap<String, String>,
    /// Where a family will be pushed. With it, each service depends on the configuration package.
    pub destination: Option<Reference>,
}

pub struct Package {
    pub role: Role,
    pub crds: Vec<Crd>,
    pub bundle: Vec<u8>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Alone,
    /// Holds a family's ProviderConfig kinds.
    Configuration,
    Service(String),
}

pub struct Crd {
    pub name: String,
    /// Not so for the ProviderConfig kinds, which Crossplane installs without activation.
    pub is_managed: bool,
    /// One document, without a separator.
    pub yaml: String,
}

impl Role {
    /// What the name of a family's configuration package ends in.
    pub const CONFIGURATION: &str = "family";

    fn member(&self) -> Option<&str> {
        match self {
            Self::Alone => None,
            Self::Configuration => Some(Self::CONFIGURATION),
            Self::Service(service) => Some(service),
        }
    }
}

impl Metadata {
    pub(super) fn name_of(&self, role: &Role) -> String {
        role.member().map_or_else(|| self.name.clone(), |member| format!("{}-{member}", self.name))
    }

    fn dependency_of(&self, role: &Role) -> Option<Reference> {
        let destination = self.destination.as_ref().filter(|_| matches!(role, Role::Service(_)))?;
        Some(destination.of_member(Role::Configuration.member()))
    }
}

impl Package {
    pub(super) fn stream(&self, metadata: &Metadata) -> Result<String> {
        let name = metadata.name_of(&self.role);
        let mut meta = json!({
            "apiVersion": "meta.pkg.crossplane.io/v1",
            "kind": "Provider",
            "metadata": {"name": name, "annotations": metadata.annotations},
            "spec": {"capabilities": ["safe-start"], "crossplane": {"version": CROSSPLANE_VERSIONS}},
        });
        if self.role != Role::Alone {
            let family = metadata.name_of(&Role::Configuration);
            meta["metadata"]["labels"] = json!({"pkg.crossplane.io/provider-family": family});
        }
        if let Some(dependency) = metadata.dependency_of(&self.role) {
            meta["spec"]["dependsOn"] = json!([{
                "apiVersion": "pkg.crossplane.io/v1",
                "kind": "Provider",
                "package": dependency.source(),
                // Members are upgraded one by one, so an exact version would block the first.
                "version": format!(">={}", dependency.tag),
            }]);
        }
        let mut stream = serde_saphyr::to_string(&meta)?;
        self.crds.iter().for_each(|crd| stream.extend(["---\n", &crd.yaml]));
        ensure!(
            stream.len() <= MAX_BYTES,
            "the package.yaml of {name} would be {}, and Crossplane reads only {}; choose fewer \
             kinds with --include, or split them with --family",
            mebibytes(stream.len()),
            mebibytes(MAX_BYTES)
        );
        Ok(stream)
    }

    pub(super) fn contents(&self, metadata: &Metadata) -> Contents {
        let managed = self.crds.iter().filter(|crd| crd.is_managed);
        Contents {
            member: self.role.member().map(str::to_owned),
            configures_family: self.role == Role::Configuration,
            depends_on: metadata.dependency_of(&self.role).as_ref().map(Reference::to_string),
            managed: managed.map(|crd| crd.name.clone()).collect(),
        }
    }
}

/// About what Crossplane's cache will hold. That is Go's fastest gzip, which on CRDs comes out a
/// sixth larger than our level 2.
pub fn cached_size(stream: &str) -> Result<usize> {
    let mut gzip = Gzip::new(Vec::new(), Compression::new(2))?;
    gzip.write_all(stream.as_bytes())?;
    Ok(gzip.finish()?.len() * 7 / 6)
}

pub fn cache_warning(name: &str, cached_size: usize) -> Option<String> {
    (cached_size > MAX_CACHED_BYTES).then(|| {
        format!(
            "the package.yaml of {name} is about {} gzipped, so two revisions overflow Crossplane's \
             cache of 20 MiB; raise packageCache.sizeLimit in its chart, or use --include or --family",
            mebibytes(cached_size)
        )
    })
}

fn mebibytes(bytes: usize) -> String {
    format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stream_with(yaml: String) -> Result<String> {
        let metadata = Metadata { name: "big".into(), annotations: [].into(), destination: None };
        let crds = vec![Crd { name: "a".into(), is_managed: true, yaml }];
        Package { role: Role::Alone, crds, bundle: Vec::new() }.stream(&metadata)
    }

    #[test]
    fn a_stream_may_fill_the_parsers_limit_and_no_more() {
        let room = (200 << 20) - stream_with(String::new()).unwrap().len();
        assert!(stream_with("x".repeat(room)).is_ok());
        let error = stream_with("x".repeat(room + 1)).map(drop).unwrap_err().to_string();
        assert!(error.contains("reads only 200.0 MiB") && error.contains("--family"), "{error}");
    }

    #[test]
    fn the_warning_goes_by_the_gzipped_size() {
        let warning = |text: &str| cache_warning("big", cached_size(text).unwrap());
        assert_eq!(warning(&"x".repeat(30 << 20)), None);
        // Repeats that lie further apart than gzip looks back.
        let noise: String = std::iter::repeat_with(fastrand::alphanumeric).take(1 << 20).collect();
        assert!(warning(&noise.repeat(15)).unwrap().contains("packageCache.sizeLimit"));
    }
}
