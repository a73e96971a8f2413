//! `jetbridge package build`

use std::{collections::BTreeMap, path::PathBuf};

use anyhow::{Context, Result, ensure};
use indicatif::HumanBytes;
use jetbridge_model::{Bundle, Hooks};
use jetbridge_value::PluginSchema;
use jetbridge_xpkg::{Built, Metadata, Platform, Reference, Runtime, RuntimeFiles};

use super::contents;
use crate::{
    plugin::Plugin,
    progress,
    source::{Selection, SourceFlags, listed, read_bundle},
};

#[derive(clap::Args)]
pub struct Build {
    #[command(flatten)]
    source: SourceFlags,
    /// The bundle that `generate` wrote for this plugin, where the plugin cannot run on this machine
    #[arg(long, value_name = "FILE", conflicts_with_all = ["provider", "include"])]
    bundle: Option<PathBuf>,
    /// The file to write
    #[arg(long, value_name = "FILE.xpkg")]
    out: PathBuf,
    /// Make one package for each service, and one for the ProviderConfig kinds, in the same file
    #[arg(long)]
    family: bool,
    /// Where the family will be pushed, so that each service brings the configuration package along
    #[arg(long, value_name = "HOST/NAME:TAG", requires = "family")]
    destination: Option<Reference>,
    /// linux/amd64 or linux/arm64 [default: Linux on this machine's processor]
    #[arg(long, value_name = "OS/ARCH")]
    platform: Option<Platform>,
    /// The jetbridge binary for the image, of this same release [default: this one]
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
    /// The root file system that has the loader and libraries of the binary and the plugin
    #[arg(long, value_name = "DIR", default_value = "/")]
    sysroot: PathBuf,
    /// A PEM file of authorities that the image trusts besides Mozilla's. May be repeated
    #[arg(long, value_name = "FILE")]
    ca_certificate: Vec<PathBuf>,
    /// An annotation of the package, such as meta.crossplane.io/license=MPL-2.0. May be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = annotation)]
    annotation: Vec<(String, String)>,
}

/// Crossplane copies annotations to the revision, so a key has to suit the API server.
fn annotation(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write it as KEY=VALUE")?;
    let is_name = |part: &str, longest: usize| {
        let is_edge = |c: char| c.is_ascii_alphanumeric();
        (part.starts_with(is_edge) && part.ends_with(is_edge) && part.len() <= longest)
            && part.chars().all(|c| is_edge(c) || "-._".contains(c))
    };
    let is_key = key.split_once('/').map_or(is_name(key, 63), |(domain, name)| {
        is_name(domain, 253) && !domain.contains('_') && is_name(name, 63)
    });
    is_key
        .then(|| (key.to_owned(), value.to_owned()))
        .ok_or("the key must be [DOMAIN/]NAME, of letters and digits joined by . _ or -")
}

impl Build {
    pub async fn execute(self, hooks: &Hooks) -> Result<()> {
        ensure!(
            self.destination.as_ref().is_none_or(Reference::has_version_tag),
            "--destination needs a tag such as v1.0.0: Crossplane finds dependencies by version"
        );
        let selection = Selection::new(self.source.provider.as_deref(), &self.source.include)?;
        // Another binary may have other hooks.
        if self.binary.is_none() {
            selection.definition.unknown_hook(hooks).map_or(Ok(()), Err)?;
        }
        let plugin = self.source.plugin.choose(Some(&selection.definition))?;
        let runtime = self.runtime(&plugin)?;
        let bundle = self.bundle(&selection, &plugin).await?;
        let metadata = Metadata {
            name: format!("provider-{}", bundle.provider.name),
            annotations: self.annotations(&bundle, &plugin),
            destination: self.destination,
        };
        let packages = contents::packages(&bundle, self.family)?;
        let built =
            jetbridge_xpkg::build(&self.out, &runtime, &metadata, packages, &progress::transfer)?;

        built.iter().filter_map(|it| it.warning.as_ref()).for_each(|it| eprintln!("warning: {it}"));
        let describe = |built: &Built| {
            let [size, cached] =
                [built.stream_bytes, built.cached_bytes].map(|it| HumanBytes(it as u64));
            format!(
                "{} {} (package.yaml: {size}, gzipped about {cached})",
                built.name, built.digest
            )
        };
        eprintln!(
            "Kinds: {}. Wrote {} ({}):{}",
            bundle.entries().len(),
            self.out.display(),
            HumanBytes(self.out.metadata()?.len()),
            listed(&built.iter().map(describe).collect::<Vec<_>>())
        );
        Ok(())
    }

    fn platform(&self) -> Platform {
        self.platform.unwrap_or_else(Platform::host_container)
    }

    fn runtime(&self, plugin: &Plugin) -> Result<Runtime> {
        let binary = self.binary.clone().map_or_else(std::env::current_exe, Ok);
        Runtime::collect(&RuntimeFiles {
            platform: self.platform(),
            binary: &binary.context("cannot find this program's own file; give --binary")?,
            plugin: &plugin.fetch(self.platform())?,
            whole_release: plugin.address().is_some(),
            sysroot: &self.sysroot,
            ca_certificates: &self.ca_certificate,
        })
    }

    async fn bundle(&self, selection: &Selection, plugin: &Plugin) -> Result<Bundle> {
        let can_ask = plugin.address().is_some() || self.platform() == Platform::host();
        if let Some(path) = &self.bundle {
            let bundle = read_bundle(path)?;
            if can_ask {
                check_bundle(&bundle, &schema_of(plugin).await?)?;
            } else {
                eprintln!(
                    "warning: the plugin cannot run here, so nothing shows that the bundle is its own"
                );
            }
            return Ok(bundle);
        }
        ensure!(
            can_ask,
            "a plugin for {} cannot tell its schema on {}; give --plugin an address, or --bundle \
             what `jetbridge generate` writes from the same release",
            self.platform(),
            Platform::host()
        );
        selection.bundle(schema_of(plugin).await?)
    }

    fn annotations(&self, bundle: &Bundle, plugin: &Plugin) -> BTreeMap<String, String> {
        let name = &bundle.provider.name;
        let own = [
            (
                "meta.crossplane.io/description",
                Some(format!("The {name} Terraform provider, run by jetbridge.")),
            ),
            ("jetbridge.io/version", Some(env!("CARGO_PKG_VERSION").to_owned())),
            ("jetbridge.io/plugin", plugin.address().map(ToString::to_string)),
        ];
        let own = own.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?)));
        own.chain(self.annotation.iter().cloned()).collect()
    }
}

async fn schema_of(plugin: &Plugin) -> Result<PluginSchema> {
    // A bare name would be looked up on the PATH, and might not be the file that is packed.
    let path = std::path::absolute(plugin.fetch(Platform::host())?)?;
    let _step = progress::step("Reading the schema", None);
    Ok(jetbridge_plugin::fetch_schema(&path).await?)
}

fn check_bundle(bundle: &Bundle, schema: &PluginSchema) -> Result<()> {
    for entry in bundle.entries() {
        let kind = entry.unpack()?;
        ensure!(
            schema
                .resources
                .get(&kind.type_name)
                .is_some_and(|own| own.version == kind.schema.version
                    && own.block.implied_type() == kind.state_type),
            "--bundle is of another plugin or release: they differ in {}; generate it from this one",
            kind.type_name
        );
    }
    Ok(())
}
