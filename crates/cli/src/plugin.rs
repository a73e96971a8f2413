//! From `--plugin`, or a definition's pin, to a binary on this machine.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use jetbridge_model::definition::Definition;
use jetbridge_xpkg::{Address, Downloads, Mirror, Platform};

use crate::progress;

#[derive(clap::Args)]
pub struct PluginFlags {
    /// The Terraform provider: its binary, or an address such as hashicorp/tls@4.3.0
    /// [default: the release that the definition pins]
    #[arg(long, value_name = "PATH|ADDRESS")]
    plugin: Option<PathBuf>,
    /// Fetch addresses from this network or filesystem mirror, in place of their registry
    #[arg(long, value_name = "URL|DIR", env = "JETBRIDGE_PLUGIN_MIRROR", hide_env_values = true)]
    plugin_mirror: Option<String>,
    /// Where fetched plugins are kept [default: ~/.cache/jetbridge/plugins]
    #[arg(long, value_name = "DIR", env = "JETBRIDGE_PLUGIN_CACHE")]
    plugin_cache: Option<PathBuf>,
    /// Accept a release for which its registry lists no signing key, or its mirror no hash
    #[arg(long)]
    allow_unverified: bool,
}

pub enum Plugin {
    File(PathBuf),
    Release(Address, Box<Downloads>),
}

impl PluginFlags {
    /// Fetches nothing yet. `definition` is used only without `--plugin`.
    pub fn choose(&self, definition: Option<&Definition>) -> Result<Plugin> {
        let address = match (&self.plugin, definition.and_then(Definition::plugin)) {
            (Some(given), _) if !is_address(given) => return Ok(Plugin::File(given.clone())),
            (Some(given), _) => given.to_string_lossy().parse().with_context(|| {
                format!("--plugin {} is neither a file nor an address", given.display())
            })?,
            (None, Some(pin)) => pin.parse().map_err(|problem: anyhow::Error| {
                let mistake = definition.and_then(|it| it.plugin_mistake(problem.to_string()));
                mistake.map_or(problem, Into::into)
            })?,
            (None, None) => bail!(
                "give --plugin a binary or an address such as hashicorp/tls@4.3.0, or --provider a \
                 definition that pins one"
            ),
        };
        let mirror = self.plugin_mirror.as_deref().filter(|given| !given.is_empty());
        let downloads = Downloads {
            cache: self.plugin_cache.clone().map_or_else(default_cache, Ok)?,
            mirror: mirror
                .map(str::parse::<Mirror>)
                .transpose()
                .context("cannot use --plugin-mirror")?,
            allow_unverified: self.allow_unverified,
        };
        Ok(Plugin::Release(address, downloads.into()))
    }
}

/// A file wins. `hashicorp/tls` counts, so that its error asks for the version.
fn is_address(given: &Path) -> bool {
    let text = given.to_string_lossy();
    let names_a_source = text.contains('/')
        && !text.contains("terraform-provider")
        && !given.parent().is_some_and(Path::exists);
    !given.exists() && !text.starts_with(['.', '/', '~']) && (text.contains('@') || names_a_source)
}

fn default_cache() -> Result<PathBuf> {
    let given = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|it| it.is_absolute());
    let caches = given.or_else(|| Some(std::env::home_dir()?.join(".cache")));
    Ok(caches.context("there is no home folder; give --plugin-cache")?.join("jetbridge/plugins"))
}

impl Plugin {
    /// A file is taken as it is, whatever the platform.
    pub fn fetch(&self, platform: Platform) -> Result<PathBuf> {
        match self {
            Self::File(path) => Ok(path.clone()),
            Self::Release(address, downloads) => {
                downloads.fetch(address, platform, &progress::transfer)
            }
        }
    }

    pub fn address(&self) -> Option<&Address> {
        match self {
            Self::File(_) => None,
            Self::Release(address, _) => Some(address),
        }
    }
}
