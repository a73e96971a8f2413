//! The pinned tools, installed into `.tools/` on first use.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, bail, ensure};

/// One conda environment. Several releases of one plugin need one each.
struct Environment {
    folder: &'static str,
    conda: &'static [&'static str],
    pip: &'static [&'static str],
}

const MAIN: Environment = Environment {
    folder: "main",
    conda: &[
        "etcd=3.4.16",
        "jq=1.8.2",
        "kubernetes-client=1.34.3",
        "kubernetes-server=1.34.3",
        "pip",
        "python=3.12",
        "terraform-provider-aws=6.46.0",
        "terraform-provider-azurerm=4.74.0",
        "terraform-provider-kubernetes=3.1.0",
        "terraform-provider-random=3.9.0",
        "terraform-provider-tls=4.3.0",
    ],
    pip: &["moto[server]==5.2.7"],
};

const OLDER: Environment = Environment {
    folder: "older",
    conda: &["terraform-provider-random=3.1.0", "terraform-provider-tls=3.1.0"],
    pip: &[],
};

const PEERS: Environment = Environment {
    folder: "peers",
    conda: &["opentofu=1.11.5", "postgresql=17", "terraform-provider-postgresql=1.26.0"],
    pip: &[],
};

const EXTRA: Environment = Environment {
    folder: "extra",
    conda: &["opentofu=1.11.5", "terraform-provider-google=7.33.0"],
    pip: &[],
};

const PACKAGING: Environment = Environment {
    folder: "packaging",
    conda: &["crane=0.21.6", "gnupg=2.5.18", "opentofu=1.11.5", "socat=1.8.1.3"],
    pip: &[],
};

pub struct Tools {
    prefix: PathBuf,
}

impl Tools {
    pub fn get() -> Result<Self> {
        MAIN.install()
    }

    /// Earlier releases of some plugins, to upgrade from.
    pub fn older() -> Result<Self> {
        OLDER.install()
    }

    /// OpenTofu, and PostgreSQL with its plugin.
    pub fn peers() -> Result<Self> {
        PEERS.install()
    }

    /// What only the long checks and the benchmarks need.
    pub fn extra() -> Result<Self> {
        EXTRA.install()
    }

    /// What signs, mirrors, pulls and runs, in the tests of packages.
    pub fn packaging() -> Result<Self> {
        PACKAGING.install()
    }

    /// Distribution's server. conda-forge lacks it, so it is the system's, or unpacked from apt's.
    pub fn oci_registry() -> Result<PathBuf> {
        if let Some(installed) = ["docker-registry", "registry"].into_iter().find_map(on_path) {
            return Ok(installed);
        }
        let (root, _lock) = lock()?;
        let (folder, program) = (root.join("registry"), "usr/bin/docker-registry");
        if !folder.join(program).is_file() {
            unpack_with_apt("docker-registry", &root, &folder).context(
                "cannot get Debian's docker-registry; without apt, install Distribution so that \
                 `registry` is on the PATH",
            )?;
        }
        Ok(folder.join(program))
    }

    /// The top of the checkout.
    pub fn workspace() -> &'static Path {
        let manifest = Path::new(env!("CARGO_MANIFEST_DIR"));
        manifest.ancestors().nth(2).unwrap_or(manifest)
    }

    pub fn program(&self, name: &str) -> PathBuf {
        self.prefix.join("bin").join(name)
    }

    pub fn plugin(&self, name: &str) -> Result<PathBuf> {
        let wanted = format!("terraform-provider-{name}_");
        let mut folders = vec![self.prefix.join("plugins"), self.prefix.join("bin")];
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                if entry.path().is_dir() {
                    folders.push(entry.path());
                } else if entry.file_name().to_string_lossy().starts_with(&wanted) {
                    return Ok(entry.path());
                }
            }
        }
        bail!(
            "no plugin {name} under {}; delete that folder to install it again",
            self.prefix.display()
        )
    }
}

impl Environment {
    fn install(&self) -> Result<Tools> {
        let (root, _lock) = lock()?;
        let tools = Tools { prefix: root.join(self.folder) };
        // Scripts in an environment hold its path, so a moved checkout installs anew.
        let (stamp, pins) = (
            tools.prefix.join("pins"),
            format!("{:?} {:?} {:?}", tools.prefix, self.conda, self.pip),
        );
        if fs::read_to_string(&stamp).is_ok_and(|installed| installed == pins) {
            return Ok(tools);
        }
        let installer = installer()?;
        eprintln!(
            "Installing into {}: {}",
            tools.prefix.display(),
            [self.conda, self.pip].concat().join(" ")
        );
        if tools.prefix.exists() {
            fs::remove_dir_all(&tools.prefix)?;
        }
        let create = [
            "create",
            "--yes",
            "--quiet",
            "--override-channels",
            "--channel",
            "conda-forge",
            "--prefix",
        ];
        run(Command::new(installer).args(create).arg(&tools.prefix).args(self.conda))?;
        if !self.pip.is_empty() {
            run(Command::new(tools.program("python"))
                .args(["-m", "pip", "install", "--quiet"])
                .args(self.pip))?;
        }
        fs::write(stamp, pins)?;
        Ok(tools)
    }
}

/// `.tools/`, which is ours to change while the file is open.
fn lock() -> Result<(PathBuf, File)> {
    let root = Tools::workspace().join(".tools");
    fs::create_dir_all(&root)?;
    let lock = File::create(root.join("lock"))?;
    lock.lock()?;
    Ok((root, lock))
}

pub(crate) fn on_path(name: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH")?;
    std::env::split_paths(&path).map(|folder| folder.join(name)).find(|file| file.is_file())
}

/// With package lists of its own, so that it needs no root and leaves the system as it is.
fn unpack_with_apt(package: &str, root: &Path, destination: &Path) -> Result<()> {
    eprintln!("Installing into {}: {package}", destination.display());
    let work = tempfile::tempdir_in(root)?;
    fs::create_dir(work.path().join("partial"))?;
    for task in [&["update"][..], &["download", package]] {
        let mut apt = Command::new("apt-get");
        for setting in ["Dir::State::Lists", "Dir::Cache"] {
            apt.arg("-o").arg(format!("{setting}={}", work.path().display()));
        }
        run(apt.args(["-o", "Debug::NoLocking=1", "-qq"]).args(task).current_dir(&work))?;
    }
    run(Command::new("sh").args(["-c", "dpkg-deb --extract *.deb unpacked"]).current_dir(&work))?;
    fs::remove_dir_all(destination).ok();
    Ok(fs::rename(work.path().join("unpacked"), destination)?)
}

fn installer() -> Result<&'static str> {
    let works = |name: &&str| {
        Command::new(name).arg("--version").output().is_ok_and(|output| output.status.success())
    };
    ["micromamba", "mamba", "conda"].into_iter().find(works).context(
        "found none of micromamba, mamba and conda on the PATH, and one of them has to install the test tools. \
         micromamba is a single file: see https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html",
    )
}

/// Returns what it printed.
pub(crate) fn run(command: &mut Command) -> Result<Vec<u8>> {
    let output =
        command.stdin(Stdio::null()).output().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(
        output.status.success(),
        "{command:?} failed:\n{}{}",
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(output.stdout)
}
