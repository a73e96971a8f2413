//! The manifests that install pushed packages.

use anyhow::{Context, Result, ensure};
use globset::Glob;

use crate::{Archive, Image, Reference};

/// What an installed CRD costs the API server, as measured with AWS's.
const MIB_PER_CRD: f64 = 3.5;
/// Activation cannot be undone, so more CRDs than this are never activated unasked.
const MAX_ACTIVATED_UNASKED: usize = 100;

pub struct Installation {
    /// A `Provider` for each package that is needed, then the activation policy.
    pub manifests: String,
    pub warnings: Vec<String>,
}

impl Installation {
    /// `activate` holds names of CRDs, in which `*` stands for anything.
    pub fn new(archive: &Archive, destination: &Reference, activate: &[String]) -> Result<Self> {
        let mut warnings = doubts(archive, destination);
        let all: Vec<&str> = archive.images.iter().flat_map(managed).collect();
        let example = all.first().context("the package has no managed resources")?;
        let mut active = matching(activate, &all, example)?;
        if activate.is_empty() && all.len() <= MAX_ACTIVATED_UNASKED {
            active = all.clone();
        } else if activate.is_empty() {
            active = vec![example];
            warnings.push(format!(
                "all {} CRDs would cost the API server about {:.1} GiB, so the policy activates one \
                 as an example; choose yours with --activate. Crossplane's default policy activates \
                 everything, so install it with --set 'provider.defaultActivations={{}}'",
                all.len(),
                all.len() as f64 * MIB_PER_CRD / 1024.0
            ));
        }

        let dependency = archive.images.iter().find_map(|image| image.contents.depends_on.as_ref());
        let mut manifests = String::new();
        for image in &archive.images {
            let reference = image.reference(destination);
            let is_needed = match dependency {
                _ if !image.contents.configures_family => {
                    managed(image).any(|crd| active.contains(&crd))
                }
                None => true,
                // Crossplane installs a dependency itself, and a second copy would conflict with it.
                Some(dependency) => {
                    if *dependency != reference.to_string() {
                        warnings.push(format!(
                            "the services depend on {dependency}, and not on {reference}; build \
                             with --destination {destination}, unless an ImageConfig redirects it"
                        ));
                    }
                    active.iter().all(|crd| managed(image).any(|own| own == *crd))
                }
            };
            if is_needed {
                manifests += &provider(&reference);
            }
        }
        Ok(Self { manifests: manifests + &policy(destination, &active), warnings })
    }
}

/// What a registry accepts and Crossplane does not.
fn doubts(archive: &Archive, destination: &Reference) -> Vec<String> {
    let host = (!destination.host.contains('.')).then(|| {
        format!(
            "Crossplane refuses a package whose host has no dot; in the manifest, replace {} by a name \
             or address with one, under which the cluster reaches this registry",
            destination.host
        )
    });
    let family = (archive.images.len() > 1 && !destination.repository.contains('/')).then(|| {
        format!(
            "Crossplane lets a family's members read its ProviderConfigs only if their repositories \
             start with the same folder; push to {}/team/{}:{} instead",
            destination.host, destination.repository, destination.tag
        )
    });
    host.into_iter().chain(family).collect()
}

fn managed(image: &Image) -> impl Iterator<Item = &str> {
    image.contents.managed.iter().map(String::as_str)
}

/// Globs are spelled out, or they would also activate other providers' CRDs, and later ones.
fn matching<'a>(patterns: &[String], all: &[&'a str], example: &str) -> Result<Vec<&'a str>> {
    let mut found = Vec::new();
    for pattern in patterns {
        let glob = Glob::new(pattern).context("cannot use --activate")?.compile_matcher();
        let count = found.len();
        found.extend(all.iter().filter(|name| glob.is_match(name)));
        ensure!(
            found.len() > count,
            "--activate {pattern} matches no CRD of this package; they have names such as {example}"
        );
    }
    found.sort_unstable();
    found.dedup();
    Ok(found)
}

fn object_name(reference: &Reference) -> String {
    reference.repository.rsplit('/').next().unwrap_or_default().replace(['_', '.'], "-")
}

fn provider(reference: &Reference) -> String {
    let name = object_name(reference);
    format!(
        "apiVersion: pkg.crossplane.io/v1\nkind: Provider\nmetadata:\n  name: {name:?}\n\
         spec:\n  package: \"{reference}\"\n---\n"
    )
}

fn policy(destination: &Reference, active: &[&str]) -> String {
    let name = object_name(destination);
    let entries: String = active.iter().map(|crd| format!("    - {crd}\n")).collect();
    format!(
        "apiVersion: apiextensions.crossplane.io/v1alpha1\nkind: ManagedResourceActivationPolicy\n\
         metadata:\n  name: {name:?}\nspec:\n  activate:\n{entries}"
    )
}
