//! The loader and the shared libraries that a program needs, found without running it.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Component, Path, PathBuf},
};

use anyhow::{Context, Result, ensure};

use super::elf::{self, Needs};
use crate::Platform;

/// Before version 2.34, glibc opens these by itself to look up hosts and users.
const OPENED_BY_GLIBC: [&str; 2] = ["libnss_dns.so.2", "libnss_files.so.2"];
const MAX_LINKS: usize = 40;

/// A root file system to take libraries from.
pub struct Sysroot<'a> {
    pub root: &'a Path,
    pub platform: Platform,
}

impl Sysroot<'_> {
    /// Each path in the image, with the file to put there.
    pub fn files_for(&self, program: &Path, needs: Needs) -> Result<BTreeMap<PathBuf, PathBuf>> {
        let Some(loader) = needs.loader.clone() else { return Ok(BTreeMap::new()) };
        ensure!(
            loader.is_absolute() && !loader.components().any(|part| part == Component::ParentDir),
            "its loader {} is no plain path",
            loader.display()
        );
        let real_loader = self.resolve(&loader).filter(|real| self.inspect(real).is_some());
        let real_loader = real_loader.with_context(|| self.lacks(&loader.to_string_lossy()))?;
        // The image has no ld.so.cache, but every loader searches the folder that it really is in.
        let home = real_loader.parent().unwrap_or(&real_loader);
        let mut files = BTreeMap::from([(loader.clone(), self.on_disk(&real_loader))]);
        let mut seen =
            BTreeSet::from_iter(loader.file_name().map(|it| it.to_string_lossy().into_owned()));

        let mut waiting = vec![(fs::canonicalize(program)?, needs)];
        while let Some((user, needs)) = waiting.pop() {
            let uses_glibc = needs.libraries.iter().any(|name| name == "libc.so.6");
            let optional = OPENED_BY_GLIBC.into_iter().filter(|_| uses_glibc);
            for name in needs.libraries.iter().map(String::as_str).chain(optional) {
                ensure!(!name.contains('/'), "it names the library {name} by a path; link it anew");
                if !seen.insert(name.to_owned()) {
                    continue;
                }
                match self.find(name, &user, &needs, home) {
                    Some((file, needs)) => {
                        files.insert(home.join(name), file.clone());
                        waiting.push((file, needs));
                    }
                    None => ensure!(OPENED_BY_GLIBC.contains(&name), self.lacks(name)),
                }
            }
        }
        Ok(files)
    }

    fn find(
        &self,
        name: &str,
        user: &Path,
        needs: &Needs,
        home: &Path,
    ) -> Option<(PathBuf, Needs)> {
        let in_root = |folder: &Path| Some(self.on_disk(&self.resolve(&folder.join(name))?));
        let origin = user.parent()?.to_string_lossy();
        let own = needs.search_path.iter().filter_map(|folder| {
            match folder.replace("${ORIGIN}", "$ORIGIN").strip_prefix("$ORIGIN") {
                Some(rest) => Some(PathBuf::from(format!("{origin}{rest}/{name}"))),
                None => in_root(Path::new(folder)),
            }
        });
        let triple = if self.platform.arch == "arm64" { "aarch64" } else { "x86_64" };
        let multiarch = ["/lib", "/usr/lib"].map(|folder| format!("{folder}/{triple}-linux-gnu"));
        let others = ["/lib64", "/usr/lib64", "/lib", "/usr/lib", "/usr/local/lib"].map(Path::new);
        let usual = [home].into_iter().chain(multiarch.iter().map(Path::new)).chain(others);
        own.chain(usual.filter_map(in_root))
            .find_map(|file| Some((file.clone(), elf::inspect(&file, self.platform).ok()?)))
    }

    /// Follows links as if the root were `/`, since an absolute one would lead out of it.
    fn resolve(&self, path: &Path) -> Option<PathBuf> {
        let (mut path, mut links) = (path.to_owned(), 0);
        'restart: while links < MAX_LINKS {
            let (mut resolved, mut rest) = (PathBuf::from("/"), path.components());
            while let Some(part) = rest.next() {
                match part {
                    Component::ParentDir => drop(resolved.pop()),
                    Component::Normal(name) => {
                        match fs::read_link(self.on_disk(&resolved.join(name))) {
                            Ok(target) => {
                                (path, links) =
                                    (resolved.join(target).join(rest.as_path()), links + 1);
                                continue 'restart;
                            }
                            Err(_) => resolved.push(name),
                        }
                    }
                    _ => {}
                }
            }
            return Some(resolved);
        }
        None
    }

    fn on_disk(&self, path: &Path) -> PathBuf {
        self.root.join(path.strip_prefix("/").unwrap_or(path))
    }

    fn inspect(&self, path: &Path) -> Option<Needs> {
        elf::inspect(&self.on_disk(path), self.platform).ok()
    }

    fn lacks(&self, name: &str) -> String {
        format!(
            "it needs {name}, and there is none for {} under {}; give --sysroot a root file system \
             that has it, or use a static build",
            self.platform,
            self.root.display()
        )
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn links_are_followed_inside_the_sysroot_and_a_loop_ends() {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir_all(root.path().join("usr/lib64")).unwrap();
        for (link, target) in [
            ("lib", "usr/lib"),
            ("lib64", "../../usr/lib64"),
            ("usr/lib64/ld.so", "/lib/arch/ld-2.so"),
            ("loop", "/loop"),
        ] {
            symlink(target, root.path().join(link)).unwrap();
        }
        let sysroot = Sysroot { root: root.path(), platform: Platform::host_container() };
        assert_eq!(
            sysroot.resolve(Path::new("/lib64/ld.so")),
            Some("/usr/lib/arch/ld-2.so".into())
        );
        assert_eq!(sysroot.resolve(Path::new("/loop/x")), None);
    }
}
