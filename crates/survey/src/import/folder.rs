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

fn stamp(body: &str) -> String {
    let digest = hex::encode(&Sha256::digest(body)[..6]);
    format!("# Written by jetbridge import ({digest}). A rerun keeps this file once it is edited.")
}

/// Git may have changed the line ends.
fn is_unedited(file: &Path) -> bool {
    let text = read_text(file).unwrap_or_default().replace("\r\n", "\n");
    text.split_once('\n').is_some_and(|(first, body)| first == stamp(body))
}

/// Returns false if an edited file is in the way.
pub(super) fn write(file: &Path, body: &str) -> Result<bool> {
    if file.exists() && !is_unedited(file) {
        return Ok(false);
    }
    let write = || {
        let folder = file.parent().unwrap_or(Path::new("."));
        let readable = std::os::unix::fs::PermissionsExt::from_mode(0o666);
        let mut draft = tempfile::Builder::new().permissions(readable).tempfile_in(folder)?;
        write!(draft, "{}\n{body}", stamp(body))?;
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
            let place = if is_unedited(&file) { Place::OwnFile } else { Place::EditedFile };
            // Other files may lie there too.
            for document in documents::read_file(&file).unwrap_or_default() {
                if let Some((entry, _)) = self.survey.kind_of(&document.json) {
                    existing.push(Existing {
                        type_name: entry.type_name.clone(),
                        resource: document.json.into(),
                        place: place(file.clone()),
                    });
                }
            }
        }
        Ok(existing)
    }
}
