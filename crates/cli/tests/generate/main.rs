//! `jetbridge generate` and `jetbridge init`, run as a user runs them.

#![allow(clippy::unwrap_used, clippy::panic)]

mod api_server;
mod bundle;
mod credentials;
mod external_names;
mod files;
mod rust_types;
mod upgrade;

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use jetbridge_testkit::{Cluster, ControlPlane, Controller, Moto, Process, Tools};
use tempfile::TempDir;

const SCHEMA: &str = include_str!("acme.json");
const DEFINITION: &str = include_str!("acme.yaml");
const ACME: &str = "generate --provider acme.yaml --schema acme.json --out out";

/// A folder to run in, which starts with the two acme files.
struct Workspace(TempDir);

impl Workspace {
    fn new() -> Self {
        let workspace = Self(TempDir::new().unwrap());
        workspace.write("acme.json", SCHEMA);
        workspace.write("acme.yaml", DEFINITION);
        workspace
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs jetbridge, and returns what it said.
    fn run(&self, arguments: &str, exit_code: i32) -> String {
        let mut command = Command::new(env!("CARGO_BIN_EXE_jetbridge"));
        let output =
            command.args(arguments.split_whitespace()).current_dir(&self.0).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(exit_code), "{arguments}\n{said}");
        said
    }

    fn succeed(&self, arguments: &str) -> String {
        self.run(arguments, 0)
    }

    #[track_caller]
    fn fail(&self, arguments: &str, expected: &str) -> String {
        let said = self.run(arguments, 1);
        assert!(said.contains(expected), "no {expected:?} in:\n{said}");
        said
    }

    /// Every file under a folder.
    fn snapshot(&self, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        fn collect(root: &Path, folder: &Path, files: &mut BTreeMap<PathBuf, Vec<u8>>) {
            for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                if path.is_dir() {
                    collect(root, &path, files);
                } else {
                    files.insert(
                        path.strip_prefix(root).unwrap().to_owned(),
                        fs::read(&path).unwrap(),
                    );
                }
            }
        }
        let (root, mut files) = (self.path(folder), BTreeMap::new());
        collect(&root, &root, &mut files);
        files
    }
}

/// A controller for some AWS types, with the ProviderConfigs of examples/ aimed at moto.
struct AwsStack {
    _controller: Process,
    plane: ControlPlane,
    moto: Moto,
}

impl AwsStack {
    async fn start(crds: &Path, types: &str) -> anyhow::Result<Self> {
        let (plane, moto) = tokio::try_join!(ControlPlane::start(), Moto::start())?;
        plane.install(crds).await?;
        let controller =
            Controller::new(env!("CARGO_BIN_EXE_jetbridge"), &Tools::get()?.plugin("aws")?);
        let controller =
            controller.with(&["--provider", "aws", "--include", types]).behind(&moto.proxy);
        for manifest in Cluster::read(&Tools::workspace().join("examples/00-provider-config.yaml"))?
        {
            let local = manifest.to_string().replace("http://127.0.0.1:5000", &moto.proxy.url());
            plane.apply(&serde_json::from_str(&local)?).await?;
        }
        Ok(Self { _controller: controller.start(&plane).await?, plane, moto })
    }
}
