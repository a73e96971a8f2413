//! `jetbridge package` and plugins by address, run as a user runs them.

#![allow(clippy::unwrap_used, clippy::panic)]

mod build;
mod cluster;
mod download;
mod family;
mod mirrors;
mod push;

use std::{
    ffi::{OsStr, OsString},
    fs,
    path::{Path, PathBuf},
    process::Command,
    sync::OnceLock,
};

use jetbridge_testkit::{OciRegistry, Tools};
use serde_json::Value as Json;
use tempfile::TempDir;

const JETBRIDGE: &str = env!("CARGO_BIN_EXE_jetbridge");
/// Stands in for the binary where the image is never run, and is a thousandth of its size.
const SMALL_PROGRAM: &str = "/usr/bin/true";

/// Someone with an empty home folder, in which they run jetbridge.
struct User {
    home: TempDir,
    environment: Vec<(String, OsString)>,
}

struct Said {
    stdout: String,
    stderr: String,
}

impl User {
    fn new() -> Self {
        Self { home: TempDir::new().unwrap(), environment: Vec::new() }
    }

    fn of(registry: &OciRegistry) -> Self {
        let with = |user: Self, (name, value)| user.with(name, value);
        registry.environment().into_iter().fold(Self::new(), with)
    }

    fn with(mut self, variable: &str, value: impl AsRef<OsStr>) -> Self {
        self.environment.push((variable.into(), value.as_ref().into()));
        self
    }

    fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    /// Puts a real plugin at `./terraform-provider-NAME`.
    fn with_plugin(self, name: &str) -> Self {
        let link = self.path(&format!("terraform-provider-{name}"));
        std::os::unix::fs::symlink(plugin(name), link).unwrap();
        self
    }

    fn command(&self, program: impl AsRef<OsStr>, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(&self.home).env_clear();
        command.env("HOME", self.home.path()).envs(self.environment.iter().cloned());
        command
    }

    #[track_caller]
    fn run(&self, program: impl AsRef<OsStr>, arguments: &str, succeeds: bool) -> Said {
        let output = self.command(program, arguments).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        let expected = if succeeds { 0..=0 } else { 1..=2 };
        assert!(expected.contains(&output.status.code().unwrap()), "{arguments}\n{stdout}{stderr}");
        Said { stdout, stderr }
    }

    #[track_caller]
    fn succeed(&self, arguments: &str) -> Said {
        self.run(JETBRIDGE, arguments, true)
    }

    #[track_caller]
    fn fail(&self, arguments: &str, expected: &str) -> String {
        let said = self.run(JETBRIDGE, arguments, false).stderr;
        assert!(said.contains(expected), "no {expected:?} in:\n{said}");
        said
    }

    /// Every file under a folder, relative to it.
    fn files(&self, folder: &str) -> Vec<String> {
        let found = self
            .command("/usr/bin/find", folder)
            .args(["!", "-type", "d", "-printf", "%P\n"])
            .output();
        let mut files: Vec<_> =
            String::from_utf8(found.unwrap().stdout).unwrap().lines().map(Into::into).collect();
        files.sort();
        files
    }
}

fn plugin(name: &str) -> PathBuf {
    Tools::get().unwrap().plugin(name).unwrap()
}

/// The whole tls package, built once.
fn tls_package() -> &'static Path {
    static PACKAGE: OnceLock<PathBuf> = OnceLock::new();
    PACKAGE.get_or_init(|| {
        let (user, kept) = (User::new().with_plugin("tls"), Path::new(env!("CARGO_TARGET_TMPDIR")));
        user.succeed("package build --plugin ./terraform-provider-tls --out tls.xpkg");
        // Moved into place, since another process may be reading the last one.
        let copy = tempfile::NamedTempFile::new_in(kept).unwrap();
        fs::copy(user.path("tls.xpkg"), &copy).unwrap();
        copy.persist(kept.join("tls.xpkg")).unwrap();
        kept.join("tls.xpkg")
    })
}

/// Someone who is logged in to `registry`, and has that package as `tls.xpkg`.
fn publisher(registry: &OciRegistry) -> User {
    let user = User::of(registry);
    std::os::unix::fs::symlink(tls_package(), user.path("tls.xpkg")).unwrap();
    user
}

fn manifests(user: &User, said: &Said) -> Vec<Json> {
    jetbridge_testkit::Cluster::read(&user.write("printed.yaml", &said.stdout)).unwrap()
}

fn layer_digests(manifest: &Json) -> Vec<&str> {
    let layers = manifest["layers"].as_array().unwrap();
    layers.iter().map(|layer| layer["digest"].as_str().unwrap()).collect()
}

/// Runs a test on this thread, while the servers that it starts answer on others.
fn run(test: impl Future<Output = anyhow::Result<()>>) {
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build();
    runtime.unwrap().block_on(test).unwrap();
}
