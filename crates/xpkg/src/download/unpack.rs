//! A release's zip archive, which is not trusted to stay in its folder.

use std::{
    collections::BTreeMap,
    ffi::OsStr,
    fs::{self, File, Permissions},
    io::{self, BufReader, BufWriter, Read, Write},
    os::unix::fs::{OpenOptionsExt, PermissionsExt},
    path::{Component, Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use base64::{Engine, prelude::BASE64_STANDARD};
use sha2::{Digest, Sha256};
use zip::ZipArchive;

use super::{Address, MAX_RELEASE_BYTES};
use crate::{
    Progress,
    digest::{Hashing, sha256},
    progress::Counted,
};

pub struct Unpacked {
    folder: PathBuf,
    /// The SHA-256 of each entry, by its name. That of a folder ends in a slash.
    entries: BTreeMap<String, String>,
}

pub fn unpack(archive: File, folder: &Path, progress: Progress<'_>) -> Result<Unpacked> {
    let mut archive =
        ZipArchive::new(BufReader::new(archive)).context("the archive is not a whole zip file")?;
    let size = archive.decompressed_size().and_then(|size| size.try_into().ok());
    let (advance, mut room) = (progress("Unpacking", size), MAX_RELEASE_BYTES);
    let mut entries = BTreeMap::new();
    for index in 0..archive.len() {
        let entry = archive.by_index(index).context("the archive is damaged")?;
        let name = entry.name()?.into_owned();
        ensure!(
            stays_inside(&name) && !entry.is_symlink(),
            "the archive's entry {name:?} is a link or escapes its folder; do not use this release, \
             and tell whoever publishes it"
        );
        if entry.is_dir() {
            entries.insert(name, sha256([]));
            continue;
        }
        let is_executable = entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
        let mut contents = Counted(entry, &advance).take(room);
        let hash = write(&mut contents, &folder.join(&name), is_executable)
            .with_context(|| format!("cannot unpack {name:?}"))?;
        room = contents.limit();
        ensure!(room > 0, "the archive unpacks to more than {} GiB", MAX_RELEASE_BYTES >> 30);
        entries.insert(name, hash);
    }
    Ok(Unpacked { folder: folder.to_owned(), entries })
}

fn stays_inside(name: &str) -> bool {
    let is_plain = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    Path::new(name).components().all(is_plain) && !name.contains(['\\', '\n'])
}

fn write(contents: &mut impl Read, path: &Path, is_executable: bool) -> io::Result<String> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mode = if is_executable { 0o755 } else { 0o644 };
    let file = File::options().write(true).create_new(true).mode(mode).open(path)?;
    let mut writer = BufWriter::with_capacity(1 << 16, Hashing::new(file));
    io::copy(contents, &mut writer)?;
    writer.flush()?;
    let (file, hash) = writer.into_parts().0.finish();
    // The rename that publishes it must not reach the disk first.
    file.sync_all().map(|()| hash)
}

impl Unpacked {
    /// Terraform's `h1:` hash counts folders when taken from an archive, and not when taken from disk.
    pub fn hashes(&self) -> Vec<String> {
        let hash = |with_folders: bool| {
            let entries =
                self.entries.iter().filter(|(name, _)| with_folders || !name.ends_with('/'));
            let lines: String = entries.map(|(name, hash)| format!("{hash}  {name}\n")).collect();
            format!("h1:{}", BASE64_STANDARD.encode(Sha256::digest(lines)))
        };
        let mut hashes = vec![hash(false), hash(true)];
        hashes.dedup();
        hashes
    }

    /// Gives the binary the name `file_name`, and the mode that some archives lack.
    pub fn make_runnable(&self, address: &Address, file_name: &OsStr) -> Result<()> {
        let mut names = self.entries.keys().map(|name| name.trim_start_matches("./"));
        let name = names.find(|name| !name.contains('/') && address.is_binary(name)).with_context(
            || format!("the archive holds no file named {}", address.file_prefix()),
        )?;
        let binary = self.folder.join(file_name);
        fs::rename(self.folder.join(name), &binary)?;
        Ok(fs::set_permissions(binary, Permissions::from_mode(0o755))?)
    }
}
