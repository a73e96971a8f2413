//! From `--provider`, `--plugin` and `--include` to a bundle.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, bail, ensure};
use globset::{Glob, GlobMatcher};
use jetbridge_generator::read_text;
use jetbridge_model::{
    Bundle, ConfigFormat, Entry, Rules,
    definition::{Definition, Mistake, Resolved, suggestion},
};
use jetbridge_providers::{
    config_format, config_format_names, definition_files, definition_names, migrate_bundle,
    parse_definition,
};
use jetbridge_value::PluginSchema;
use jetbridge_xpkg::{Address, Platform};
use rayon::prelude::*;

use crate::plugin::PluginFlags;

/// How many items of a long list a message shows.
const SHOWN: usize = 30;

#[derive(clap::Args)]
pub struct SourceFlags {
    /// A built-in definition (aws, azure, google), or the path of your own
    #[arg(long, value_name = "NAME|PATH")]
    pub provider: Option<String>,
    #[command(flatten)]
    pub plugin: PluginFlags,
    /// Only the Terraform types that match, such as 'aws_s3_*'. May be repeated
    #[arg(long, value_name = "GLOB")]
    pub include: Vec<String>,
}

/// All that it takes to run a plugin.
pub struct Runnable {
    pub plugin: PathBuf,
    pub bundle: Bundle,
    pub format: Arc<dyn ConfigFormat>,
}

impl SourceFlags {
    /// `bundle` is the file that stands in for the definition and the plugin's schema.
    pub async fn load(&self, bundle: Option<&Path>) -> Result<Runnable> {
        let selection = Selection::new(self.provider.as_deref(), &self.include)?;
        let plugin = self.plugin.choose(Some(&selection.definition))?.fetch(Platform::host())?;
        let bundle = match bundle {
            None => selection.bundle(jetbridge_plugin::fetch_schema(&plugin).await?)?,
            Some(path) if plugin.is_file() => read_bundle(path)?,
            Some(_) => bail!(
                "cannot start the plugin {}: no such file; --plugin must name a Terraform provider binary",
                plugin.display()
            ),
        };
        let format = bundle.provider.config_format.as_deref();
        let format = config_format(format).with_context(|| {
            format!("this build has no ProviderConfig format {format:?}; upgrade jetbridge")
        })?;
        Ok(Runnable { plugin, bundle, format })
    }
}

pub fn read_bundle(path: &Path) -> Result<Bundle> {
    let read = || anyhow::Ok(Bundle::from_bytes(&std::fs::read(path)?)?);
    let bundle = read().with_context(|| format!("cannot use --bundle {}", path.display()))?;
    Ok(migrate_bundle(bundle)?)
}

/// A definition and the types to take. Read before the plugin starts, so that mistakes show at once.
pub struct Selection {
    pub definition: Definition,
    built_in: bool,
    include: Vec<GlobMatcher>,
}

impl Selection {
    pub fn new(provider: Option<&str>, include: &[String]) -> Result<Self> {
        let built_in = provider.and_then(definition_files);
        let glob =
            |glob: &String| Ok(Glob::new(glob).context("cannot use --include")?.compile_matcher());
        Ok(Self {
            built_in: built_in.is_some(),
            include: include.iter().map(glob).collect::<Result<_>>()?,
            definition: match (built_in, provider) {
                (Some(files), _) => parse_definition(files)?,
                (None, Some(path)) => read_definition(path)?,
                (None, None) => parse_definition([])?,
            },
        })
    }

    pub fn bundle(&self, mut schema: PluginSchema) -> Result<Bundle> {
        let Some(first) = schema.resources.keys().next() else {
            bail!("the plugin has no resource types, so there is nothing to manage");
        };
        if let Some(prefix) = self.definition.type_prefix() {
            ensure!(
                schema.resources.keys().any(|name| name.starts_with(prefix)),
                "the definition is for types that start with `{prefix}`, and the plugin has types \
                 such as `{first}`; change --provider or the plugin"
            );
        }
        let Resolved { mut provider, rules, mistakes } = self.definition.resolve(&schema);
        self.judge(&mistakes)?;

        let Some(format) = config_format(provider.config_format.as_deref()) else {
            let names = config_format_names().collect::<Vec<_>>().join(" or ");
            let problem =
                format!("this build has no such `configFormat`; use {names}, or leave it out");
            bail!(self.definition.config_format_mistake(problem.clone()).context(problem)?);
        };

        let data_sources = format.data_sources().iter();
        provider
            .data_sources
            .extend(data_sources.filter_map(|name| schema.data_sources.remove_entry(*name)));

        let included = self.included(rules)?;
        let resources = schema.resources.into_par_iter();
        let entries = resources.filter_map(|(name, resource)| {
            Some(Entry::pack(&name, &resource, included.get(&name)?))
        });
        Ok(Bundle::new(provider, entries.collect::<Result<_, _>>()?))
    }

    /// A built-in definition has to serve other releases of its plugin than the one it was written for.
    fn judge(&self, mistakes: &[Mistake]) -> Result<()> {
        match mistakes {
            [] => {}
            [first, ..] if self.built_in => eprintln!(
                "warning: {} entries of the built-in definition do not fit this release of the \
                 plugin and were left out, such as {first}",
                mistakes.len()
            ),
            _ => bail!("the definition does not fit the plugin:{}", listed(mistakes)),
        }
        Ok(())
    }

    fn included(&self, mut rules: BTreeMap<String, Rules>) -> Result<BTreeMap<String, Rules>> {
        for glob in &self.include {
            let pattern = glob.glob().glob();
            ensure!(
                rules.keys().any(|name| glob.is_match(name)),
                "--include {pattern} matches no Terraform type of this plugin{}",
                suggestion(pattern, rules.keys().map(String::as_str))
            );
        }
        rules.retain(|name, _| {
            self.include.is_empty() || self.include.iter().any(|glob| glob.is_match(name))
        });
        Ok(rules)
    }
}

/// One indented line for each of the first items.
pub fn listed(items: &[impl ToString]) -> String {
    let shown = items.iter().take(SHOWN).map(ToString::to_string);
    let rest = (items.len() > SHOWN).then(|| format!("and {} more", items.len() - SHOWN));
    shown.chain(rest).map(|line| format!("\n  {line}")).collect()
}

/// One file, or the YAML files of a folder.
fn read_definition(given: &str) -> Result<Definition> {
    let path = Path::new(given);
    ensure!(
        path.exists(),
        "--provider {given} is neither a path nor one of {}{}",
        definition_names().collect::<Vec<_>>().join(", "),
        suggestion(given, definition_names().map(|name| -> &str { name }))
    );
    let mut paths = vec![path.to_owned()];
    if path.is_dir() {
        let entries = std::fs::read_dir(path).with_context(|| format!("cannot list {given}"))?;
        paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
        // Editors and macOS leave hidden files next to the real ones.
        paths.retain(|path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            !name.starts_with('.') && (name.ends_with(".yaml") || name.ends_with(".yml"))
        });
        paths.sort();
        ensure!(
            !paths.is_empty(),
            "{given} holds no .yaml files; `jetbridge init` starts a definition"
        );
    }
    let file = |path: &PathBuf| Ok((path.display().to_string(), read_text(path)?));
    let files: Vec<_> = paths.iter().map(file).collect::<Result<_>>()?;
    // It would pass for the defaults, whose API groups are other ones.
    ensure!(
        files.iter().any(|(_, text)| !text.trim().is_empty()),
        "{given} is empty; `jetbridge init` starts a definition"
    );
    Ok(parse_definition(files.iter().map(|(name, text)| (name.as_str(), text.as_str())))?)
}

/// Where a command that needs no running plugin gets the schema.
#[derive(clap::Args)]
pub struct SchemaSource {
    #[command(flatten)]
    plugin: PluginFlags,
    /// The output of `terraform providers schema -json`, in place of the binary
    #[arg(long, value_name = "FILE", conflicts_with = "plugin")]
    schema: Option<PathBuf>,
}

impl SchemaSource {
    /// The schema, and the address that it came from, if any.
    pub async fn read(
        &self,
        definition: Option<&Definition>,
    ) -> Result<(PluginSchema, Option<Address>)> {
        let step = || crate::progress::step("Reading the schema", None);
        if let Some(file) = &self.schema {
            let (_step, type_prefix) = (step(), definition.and_then(Definition::type_prefix));
            return Ok((jetbridge_generator::read_schema(file, type_prefix)?, None));
        }
        let plugin = self.plugin.choose(definition)?;
        let (path, _step) = (plugin.fetch(Platform::host())?, step());
        Ok((jetbridge_plugin::fetch_schema(&path).await?, plugin.address().cloned()))
    }
}
