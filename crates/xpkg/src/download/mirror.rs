//! Network mirrors, and filesystem mirrors in both layouts. They carry hashes, but no signatures.

use std::{
    collections::BTreeMap,
    fmt, fs,
    path::{Path, PathBuf},
    str::FromStr,
};

use anyhow::{Context, Error, Result, bail, ensure};
use serde::Deserialize;
use url::Url;

use super::{Address, Location, Release, ask, link};
use crate::{
    Platform,
    http::{self, Http},
};

#[derive(Debug, Clone)]
pub enum Mirror {
    Network(Url),
    Folder(PathBuf),
}

/// `VERSION.json`
#[derive(Deserialize)]
struct Listing {
    archives: BTreeMap<String, Listed>,
}

#[derive(Deserialize)]
struct Listed {
    url: String,
    hashes: Option<Vec<String>>,
}

impl Listed {
    fn known_hashes(&self) -> Vec<String> {
        let all = self.hashes.iter().flatten().cloned();
        all.filter(|hash| hash.starts_with("h1:") || hash.starts_with("zh:")).collect()
    }
}

impl Mirror {
    /// The binary, if a folder has it unpacked. It is used where it is.
    pub(super) fn unpacked(&self, address: &Address, platform: Platform) -> Option<PathBuf> {
        let Self::Folder(root) = self else { return None };
        address.mirror_folders().iter().find_map(|folder| {
            let folder = root.join(folder).join(&address.version).join(platform.target());
            let files = fs::read_dir(folder).ok()?.flatten();
            let binaries =
                files.filter(|file| address.is_binary(&file.file_name().to_string_lossy()));
            binaries.map(|file| file.path()).filter(|path| path.is_file()).min()
        })
    }

    pub(super) fn find(
        &self,
        http: &Http,
        address: &Address,
        platform: Platform,
        allow_unhashed: bool,
    ) -> Result<Release> {
        let folders = address.mirror_folders();
        for folder in &folders {
            let found = match self {
                Self::Network(base) => {
                    on_network(http, base, folder, address, platform, allow_unhashed)?
                }
                Self::Folder(root) => {
                    packed(&root.join(folder), address, platform, allow_unhashed)?
                }
            };
            if let Some(release) = found {
                return Ok(release);
            }
        }
        bail!(
            "the mirror {self} has no such release under {}; `tofu providers mirror` adds one",
            folders.join(" or ")
        )
    }
}

fn on_network(
    http: &Http,
    base: &Url,
    folder: &str,
    address: &Address,
    platform: Platform,
    allow_unhashed: bool,
) -> Result<Option<Release>> {
    // Without the dot, a host with a port would read as a scheme.
    let url = link(base, &format!("./{folder}/{}.json", address.version))?;
    let Some((listing, url)) = ask::<Listing>(http, http::authority(base), &url)? else {
        return Ok(None);
    };
    let Some(listed) = listing.archives.get(&platform.target()) else { return Ok(None) };
    let hashes = listed.known_hashes();
    require_hashes(&hashes, allow_unhashed, http::shown(&url))?;
    Ok(Some(Release { archive: Location::Url(link(&url, &listed.url)?), hashes }))
}

fn require_hashes(
    hashes: &[String],
    allow_unhashed: bool,
    listing: impl fmt::Display,
) -> Result<()> {
    ensure!(
        allow_unhashed || !hashes.is_empty(),
        "{listing} lists no h1 or zh hash for it; pass --allow-unverified to take it unchecked"
    );
    Ok(())
}

/// Trusted like any local file, but checked if `tofu providers mirror` has left hashes beside it.
fn packed(
    folder: &Path,
    address: &Address,
    platform: Platform,
    allow_unhashed: bool,
) -> Result<Option<Release>> {
    let (version, target) = (&address.version, platform.target());
    let archive = folder.join(format!("{}_{version}_{target}.zip", address.file_prefix()));
    if !archive.is_file() {
        return Ok(None);
    }
    let (path, mut hashes) = (folder.join(format!("{version}.json")), Vec::new());
    if path.exists() {
        let read = || anyhow::Ok(serde_json::from_slice::<Listing>(&fs::read(&path)?)?);
        let listing = read().with_context(|| format!("cannot read {}", path.display()))?;
        hashes = listing.archives.get(&target).map(Listed::known_hashes).unwrap_or_default();
        require_hashes(&hashes, allow_unhashed, path.display())?;
    }
    Ok(Some(Release { archive: Location::File(archive), hashes }))
}

impl FromStr for Mirror {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if !text.contains("://") {
            let folder = fs::canonicalize(text).ok().filter(|path| path.is_dir());
            return folder.map(Self::Folder).context("it is neither a folder nor an https:// URL");
        }
        let url = Url::parse(&format!("{}/", text.trim_end_matches('/')))?;
        Http::new(false).check(&url)?;
        Ok(Self::Network(url))
    }
}

impl fmt::Display for Mirror {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Network(url) => formatter.write_str(&http::shown(url)),
            Self::Folder(path) => path.display().fmt(formatter),
        }
    }
}
