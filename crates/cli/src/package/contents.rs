//! Which kinds go into which package.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use jetbridge_generator::{config_crds, managed_crds};
use jetbridge_model::{Bundle, Entry};
use jetbridge_xpkg::{Crd, Package, Role};

use crate::progress;

/// One package, or the configuration package and then one for each service.
pub fn packages(bundle: &Bundle, family: bool) -> Result<Vec<Package>> {
    let role_of = |entry: &Entry| match entry.names.group.as_str() {
        _ if !family => Role::Alone,
        // They share their API group with the ProviderConfig kinds.
        "" => Role::Configuration,
        service => Role::Service(service.to_owned()),
    };
    let mut roles: BTreeSet<Role> = bundle.entries().iter().map(role_of).collect();
    if family {
        roles.insert(Role::Configuration);
        ensure!(
            roles.len() > 1,
            "--family makes a package for each group, and these kinds are in none; leave it out, or \
             give --provider a definition with groups"
        );
        ensure!(
            !roles.contains(&Role::Service(Role::CONFIGURATION.into())),
            "the group `{}` would have the name of the configuration package; rename it",
            Role::CONFIGURATION
        );
    }
    let format = bundle.provider.config_format.as_deref();
    let format = jetbridge_providers::config_format(format).with_context(|| {
        format!("this build has no ProviderConfig format {format:?}; upgrade jetbridge")
    })?;

    let bar = progress::step("Generating CRDs", Some(bundle.entries().len()));
    let package = |role: Role| {
        let own = bundle.subset(|entry| role_of(entry) == role);
        let crd = |is_managed| move |(name, yaml)| Crd { name, is_managed, yaml };
        let mut crds = Vec::new();
        if !matches!(role, Role::Service(_)) {
            let configs = config_crds(&bundle.provider, format.spec_schema().as_ref());
            crds.extend(configs.into_iter().map(crd(false)));
        }
        crds.extend(managed_crds(&own, &|| bar.inc(1))?.into_iter().map(crd(true)));
        Ok(Package { role, crds, bundle: own.to_bytes()? })
    };
    roles.into_iter().map(package).collect()
}
