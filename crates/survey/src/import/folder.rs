//! The output folder. A file's first line holds a digest of the rest, which tells whether it was edited.

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use jetbridge_generator::read_text;
use sha2::{Digest, Sha256};

use super::{
    Import,
    existing::{Existing, Place},
};
use crate::documents;

const OPENING: &str = "# Written by jetbridge import";

/// What a file's first line says.
#[derive(Clone)]
pub(super) struct Stamp {
    pub is_full: bool,
    pub account: Option<String>,
    pub is_edited: bool,
}

fn first_line(is_full: bool, account: Option<&str>, body: &str) -> String {
    let full = if is_full { " --full" } else { "" };
    let account = account.map(|account| format!(" from account {account}")).unwrap_or_default();
    let digest = hex::encode(&Sha256::digest(body)[..6]);
    format!("{OPENING}{full}{account} ({digest}). A rerun keeps any edit.")
}

fn stamp_of(file: &Path) -> Option<Stamp> {
    // Git may have changed the line ends.
    let text = read_text(file).ok()?.replace("\r\n", "\n");
    let (first, body) = text.split_once('\n')?;
    let rest = first.strip_prefix(OPENING)?;
    let is_full = rest.starts_with(" --full");
    let account = rest.split_once(" from account ").and_then(|(_, rest)| rest.split(' ').next());
    let is_edited = first != first_line(is_full, account, body);
    Some(Stamp { is_full, account: account.map(str::to_owned), is_edited })
}

/// Returns false if an edited file is in the way.
pub(super) fn write(file: &Path, is_full: bool, account: Option<&str>, body: &str) -> Result<bool> {
    if file.exists() && stamp_of(file).is_none_or(|stamp| stamp.is_edited) {
        return Ok(false);
    }
    let write = || {
        let folder = file.parent().unwrap_or(Path::new("."));
        let readable = std::os::unix::fs::PermissionsExt::from_mode(0o666);
        let mut draft = tempfile::Builder::new().permissions(readable).tempfile_in(folder)?;
        write!(draft, "{}\n{body}", first_line(is_full, account, body))?;
        draft.persist(file)?;
        anyhow::Ok(true)
    };
    write().with_context(|| format!("cannot write {}", file.display()))
}

pub(super) fn file_for(folder: &Path, type_name: &str, name: &str) -> PathBuf {
    folder.join(format!("{type_name}.{name}.yaml"))
}

impl Import<'_> {
    /// Whatever the files are called by now.
    pub(super) fn in_folder(&self) -> Result<Vec<Existing>> {
        let (Some(folder), mut existing) = (&self.request.out, Vec::new()) else {
            return Ok(Vec::new());
        };
        std::fs::create_dir_all(folder)
            .with_context(|| format!("cannot use --out {}", folder.display()))?;
        for file in documents::manifest_files(folder, true)? {
            let stamp = stamp_of(&file);
            // Other files may lie there too.
            for document in documents::read_file(&file).unwrap_or_default() {
                if let Some((entry, _)) = self.survey.kind_of(&document.json) {
                    existing.push(Existing {
                        type_name: entry.type_name.clone(),
                        resource: document.json.into(),
                        place: Place::File(file.clone(), stamp.clone()),
                    });
                }
            }
        }
        Ok(existing)
    }
}
