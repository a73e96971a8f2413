//! Keeps a plugin process, and all that it starts, away from this machine's files.
//!
//! [`grants`] works out what it may still reach, and [`kernel`] has Landlock hold it to that.

mod grants;
#[cfg(target_os = "linux")]
mod kernel;
mod programs;

#[cfg(not(target_os = "linux"))]
mod kernel {
    pub fn is_available() -> bool {
        false
    }

    pub fn restrict(_: &mut super::Command, _: &[super::grants::Grant]) -> Result<(), String> {
        Err("only Linux can".into())
    }
}

use std::{
    collections::BTreeSet,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

use tokio::process::Command;

use self::grants::{Grant, Guarded, Right};

/// What a confined process may reach, besides its own folder and what any program needs.
#[derive(Clone, Default)]
pub struct Confinement {
    /// Files and folders to read, and programs to run. One that is missing, or that would give
    /// away the controller's own credentials, is passed over.
    pub named: BTreeSet<PathBuf>,
    /// Folders to write in.
    pub writable: BTreeSet<PathBuf>,
}

impl Confinement {
    /// Whether this kernel can confine a process.
    pub fn is_available() -> bool {
        kernel::is_available()
    }

    /// Differs whenever a running process would lack a right. The kernel knows a file by its inode,
    /// so one that is replaced calls for a new process.
    pub fn fingerprint(&self) -> String {
        if self.named.is_empty() && self.writable.is_empty() {
            return String::new();
        }
        let inode = |path: &Path| path.metadata().map(|file| (file.dev(), file.ino())).ok();
        let grants = self.grants(&Guarded::of_this_process());
        grants.iter().map(|grant| format!("{grant:?}{:?}", inode(&grant.path))).collect()
    }

    fn grants(&self, guarded: &Guarded) -> Vec<Grant> {
        let writable =
            self.writable.iter().map(|path| Grant { path: path.clone(), right: Right::Write });
        let named = self.named.iter().filter_map(|path| guarded.grant_named(path));
        named.chain(writable.filter_map(|grant| guarded.allow(grant))).collect()
    }

    /// Has `command` start confined, or not at all. `folder` is the process's own.
    pub(crate) fn impose(&self, command: &mut Command, folder: &Path) -> Result<(), String> {
        let guarded = Guarded::of_this_process();
        let plugin = Path::new(command.as_std().get_program());
        let plugin = find_program(plugin).unwrap_or_else(|| plugin.to_owned());
        let named = self.named.iter().filter(|path| programs::is_program(path));
        let mut grants = self.grants(&guarded);
        let programs = named.chain([&plugin]).flat_map(|program| programs::needs(program));
        grants.extend(grants::common().chain(programs).filter_map(|grant| guarded.allow(grant)));
        grants.push(Grant { path: folder.to_owned(), right: Right::Write });
        kernel::restrict(command, &grants)
    }
}

/// Where the `PATH`, which plugins inherit, leads for a bare name.
pub fn find_program(name: &Path) -> Option<PathBuf> {
    let search = std::env::var_os("PATH").filter(|_| name.components().count() == 1)?;
    let mut candidates = std::env::split_paths(&search).map(|folder| folder.join(name));
    candidates.find(|path| path.is_absolute() && programs::is_program(path))
}
