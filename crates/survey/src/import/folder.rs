//! The output folder. A file's first line holds a digest of the rest, which tells whether it was edited.

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use jetbridge_generator::read_text;
use sha2::{Digest, Sha256};

const OPENING: &str = "# Written by jetbridge import";

/// What a file's first line says.
#[derive(Clone)]
pub struct Stamp {
    pub is_full: bool,
    account: Option<String>,
    pub is_edited: bool,
}

impl Stamp {
    /// Whether the file was written from this account, if it says from which.
    pub fn is_from(&self, account: &str) -> Option<bool> {
        Some(*self.account.as_ref()? == one_word(account))
    }
}

/// A definition may take the account from any argument, and the first line has room for one word.
fn one_word(account: &str) -> String {
    account.replace(|c: char| c.is_whitespace() || c.is_control(), "_")
}

fn first_line(is_full: bool, account: Option<&str>, body: &str) -> String {
    let full = if is_full { " --full" } else { "" };
    let account =
        account.map(|account| format!(" from account {}", one_word(account))).unwrap_or_default();
    let digest = hex::encode(&Sha256::digest(body)[..6]);
    format!("{OPENING}{full}{account} ({digest}). A rerun keeps any edit.")
}

pub fn stamp_of(file: &Path) -> Option<Stamp> {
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
pub fn write(file: &Path, is_full: bool, account: Option<&str>, body: &str) -> Result<bool> {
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

pub fn file_for(folder: &Path, type_name: &str, name: &str) -> PathBuf {
    folder.join(format!("{type_name}.{name}.yaml"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stamp_holds_any_account() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("a.yaml");
        assert!(write(&file, false, Some("Acme Inc\nEU"), "kind: A\n").unwrap());
        let stamp = stamp_of(&file).unwrap();
        assert!(!stamp.is_edited);
        assert_eq!(stamp.is_from("Acme Inc\nEU"), Some(true));
        assert_eq!(stamp.is_from("Acme"), Some(false));
    }
}
