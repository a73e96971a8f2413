//! Plugins by address: from a provider registry or a mirror, into a cache.
//!
//! A release enters the cache by one rename, after every check. Until then its archive is a file
//! without a name, and its contents are in a staging folder that the next download empties.

mod address;
mod mirror;
mod registry;
mod signature;
mod unpack;

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use url::Url;

pub use self::{address::Address, mirror::Mirror};
use crate::{
    Platform, Progress,
    digest::{Hashing, sha256},
    http::{self, Http, Refused},
    progress::Counted,
};

/// The largest plugins are a sixth of this, unpacked.
const MAX_RELEASE_BYTES: u64 = 8 << 30;

pub struct Downloads {
    pub cache: PathBuf,
    /// Used in place of every registry.
    pub mirror: Option<Mirror>,
    /// Accepts a release for which its source lists no signing key, or no hash.
    pub allow_unverified: bool,
}

/// An archive, and the hashes of which it has to match one.
struct Release {
    archive: Location,
    /// In Terraform's notation: `zh:` of the archive, or `h1:` of its files.
    hashes: Vec<String>,
}

enum Location {
    Url(Url),
    File(PathBuf),
}

impl Downloads {
    /// Where the binary is once it has been fetched. Its folder holds the rest of the release.
    fn path(&self, address: &Address, platform: Platform) -> PathBuf {
        let in_place = self.mirror.as_ref().and_then(|mirror| mirror.unpacked(address, platform));
        in_place.unwrap_or_else(|| {
            let name = format!("{}_v{}", address.file_prefix(), address.version);
            self.folder(address, platform).join(name)
        })
    }

    /// Each source has its own, so that what was checked less never stands in for what is signed.
    fn folder(&self, address: &Address, platform: Platform) -> PathBuf {
        let source = match &self.mirror {
            Some(mirror) => format!("mirror-{}", &sha256(mirror.to_string())[..12]),
            None => "registries".to_owned(),
        };
        let source = if self.allow_unverified { source + "-unverified" } else { source };
        let host = if self.mirror.is_none() || address.has_host() { address.host() } else { "_" };
        let release = [host, &address.provider(), &address.version, &platform.target()];
        self.cache.join(source).join(release.join("/"))
    }

    /// Uses no network if the cache has the release.
    pub fn fetch(
        &self,
        address: &Address,
        platform: Platform,
        progress: Progress<'_>,
    ) -> Result<PathBuf> {
        let binary = self.path(address, platform);
        if !binary.is_file() {
            self.install(address, platform, &binary, progress)
                .with_context(|| format!("cannot get the plugin {address} for {platform}"))?;
        }
        Ok(binary)
    }

    fn install(
        &self,
        address: &Address,
        platform: Platform,
        binary: &Path,
        progress: Progress<'_>,
    ) -> Result<()> {
        let _lock = self.lock().with_context(|| {
            format!(
                "cannot use the cache {}; choose another with --plugin-cache",
                self.cache.display()
            )
        })?;
        if binary.is_file() {
            // Another process has fetched it while we waited.
            return Ok(());
        }
        let http = Http::new(false);
        let release = match &self.mirror {
            Some(mirror) => mirror.find(&http, address, platform, self.allow_unverified)?,
            None => registry::find(&http, address, platform, self.allow_unverified)?,
        };
        let (archive, archive_hash) = self.receive(&http, &release.archive, address, progress)?;
        let matches = |found: &[String]| {
            let is_listed = found.iter().any(|hash| release.hashes.contains(hash));
            ensure!(
                is_listed || release.hashes.is_empty(),
                "the archive has the wrong checksum ({}, where its source lists {}); it was \
                 damaged or replaced, so try again, or tell whoever publishes it",
                found.join(" "),
                release.hashes.join(" ")
            );
            Ok(())
        };
        let mut found = vec![format!("zh:{archive_hash}")];
        if !release.hashes.iter().any(|hash| hash.starts_with("h1:")) {
            matches(&found)?;
        }

        let staging = self.staging()?;
        let files = unpack::unpack(archive, staging.path(), progress)?;
        found.extend(files.hashes());
        matches(&found)?;
        files.make_runnable(address, binary.file_name().unwrap_or_default())?;

        let folder = self.folder(address, platform);
        let publish = || {
            fs::create_dir_all(folder.parent().unwrap_or(&folder))?;
            // Someone may have deleted only the binary.
            fs::remove_dir_all(&folder).ok();
            fs::rename(staging.path(), &folder)
        };
        publish().with_context(|| format!("cannot write {}", folder.display()))
    }

    fn lock(&self) -> io::Result<File> {
        fs::create_dir_all(&self.cache)?;
        let folder = File::open(&self.cache)?;
        folder.lock().map(|()| folder)
    }

    /// Only the holder of the lock uses it, so what is there was left by a process that died.
    fn staging(&self) -> Result<tempfile::TempDir> {
        const NAME: &str = "partial";
        fs::remove_dir_all(self.cache.join(NAME)).ok();
        Ok(tempfile::Builder::new().prefix(NAME).rand_bytes(0).tempdir_in(&self.cache)?)
    }

    /// The archive and its SHA-256.
    fn receive(
        &self,
        http: &Http,
        archive: &Location,
        address: &Address,
        progress: Progress<'_>,
    ) -> Result<(File, String)> {
        let (name, length, body): (_, _, Box<dyn io::Read>) = match archive {
            Location::Url(url) => {
                let body = http.get_existing(url)?.into_body();
                (http::shown(url), body.content_length(), Box::new(body.into_reader()))
            }
            Location::File(path) => {
                let name = path.display().to_string();
                let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
                (name, Some(file.metadata()?.len()), Box::new(file))
            }
        };
        let advance = progress(&format!("Fetching {address}"), length);
        let mut body = io::Read::take(Counted(body, &advance), MAX_RELEASE_BYTES);
        let mut saved = BufWriter::new(Hashing::new(tempfile::tempfile_in(&self.cache)?));
        if let Err(error) = io::copy(&mut body, &mut saved).and_then(|_| saved.flush()) {
            let of = length.map(|length| format!(" of {length}")).unwrap_or_default();
            let received = MAX_RELEASE_BYTES - body.limit();
            anyhow::bail!(
                "the download of {name} was cut short after {received}{of} bytes ({error}); try again"
            );
        }
        Ok(saved.into_parts().0.finish())
    }
}

/// Asks a registry or a mirror, with the token that Terraform would send it. `None` for "not found".
fn ask<T: DeserializeOwned>(http: &Http, host: &str, url: &Url) -> Result<Option<(T, Url)>> {
    let variable = format!("TF_TOKEN_{}", host.replace('-', "__").replace(['.', ':'], "_"));
    let token = [&variable, &variable.replace("__", "-")]
        .into_iter()
        .find_map(|name| std::env::var(name).ok());
    let response = http.get(url, token.as_deref().map(str::trim)).map_err(|error| {
        match (error.is::<Refused>(), &token) {
            (true, Some(_)) => error.context(format!("{host} refused the token in {variable}")),
            (true, None) => {
                error.context(format!("{host} wants a login; put a token in {variable}"))
            }
            (false, _) => error,
        }
    })?;
    let Some(response) = response else { return Ok(None) };
    let location = http::location(&response)?;
    Ok(Some((http::json(response)?, location)))
}

fn link(base: &Url, link: &str) -> Result<Url> {
    base.join(link)
        .with_context(|| format!("{} links to `{link}`, which is no URL", http::shown(base)))
}
