//! Which files a confined process gets, and which it never does.

use std::{
    env,
    path::{Path, PathBuf},
};

use super::programs::is_program;

const SERVICE_ACCOUNT: &str = "/var/run/secrets/kubernetes.io/serviceaccount";
/// What lies beside the service account's token, and is no secret.
const BESIDE_TOKEN: [&str; 2] = ["ca.crt", "namespace"];

/// `/etc/ssl` and `/etc/pki` also hold private keys, so only parts of them are here.
const COMMON: &[&str] = &[
    // Shared libraries.
    "/etc/ld.so.cache",
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/lib",
    // Certificate authorities.
    "/etc/ca-certificates",
    "/etc/pki/ca-trust/extracted",
    "/etc/pki/tls/cacert.pem",
    "/etc/pki/tls/certs",
    "/etc/ssl/ca-bundle.pem",
    "/etc/ssl/cert.pem",
    "/etc/ssl/certs",
    "/usr/local/share/ca-certificates",
    "/usr/share/ca-certificates",
    // The names of hosts, services and users.
    "/etc/gai.conf",
    "/etc/group",
    "/etc/host.conf",
    "/etc/hosts",
    "/etc/nsswitch.conf",
    "/etc/passwd",
    "/etc/protocols",
    "/etc/resolv.conf",
    "/etc/services",
    // Time zones and media types.
    "/etc/localtime",
    "/etc/mime.types",
    "/usr/share/mime",
    "/usr/share/zoneinfo",
    // Devices.
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",
];

/// A right to a file, or to all beneath a folder.
#[derive(Debug, PartialEq)]
pub struct Grant {
    pub path: PathBuf,
    pub right: Right,
}

/// Each includes reading.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Right {
    Read,
    Run,
    Write,
}

/// What any program needs.
pub fn common() -> impl Iterator<Item = Grant> {
    let variables = ["SSL_CERT_FILE", "SSL_CERT_DIR"].into_iter().filter_map(env::var_os);
    let authorities = variables.flat_map(|paths| Vec::from_iter(env::split_paths(&paths)));
    let authorities = authorities
        .map(|path| path.canonicalize().ok().and_then(|real| volume_of(&real)).unwrap_or(path));
    let readable = COMMON.iter().map(PathBuf::from).chain(authorities);
    let null = Grant { path: "/dev/null".into(), right: Right::Write };
    readable.map(|path| Grant { path, right: Right::Read }).chain([null])
}

/// What no grant may cover. All its paths are free of links.
pub struct Guarded {
    service_account: Option<PathBuf>,
    /// The controller's kubeconfigs, and the parent of every plugin's own folder.
    others: Vec<PathBuf>,
}

impl Guarded {
    pub fn of_this_process() -> Self {
        let given = env::var_os("KUBECONFIG").unwrap_or_default();
        let usual = env::home_dir().map(|home| home.join(".kube/config"));
        let others = env::split_paths(&given).chain(usual).chain([env::temp_dir()]);
        Self::new(Path::new(SERVICE_ACCOUNT), others)
    }

    fn new(service_account: &Path, others: impl Iterator<Item = PathBuf>) -> Self {
        Self {
            service_account: service_account.canonicalize().ok(),
            others: others.filter_map(|path| path.canonicalize().ok()).collect(),
        }
    }

    /// Returns the grant with its real path, unless it is for nothing or for too much.
    pub fn allow(&self, Grant { path, right }: Grant) -> Option<Grant> {
        let path = path.canonicalize().ok()?;
        let is_beside_token = path.is_file() && BESIDE_TOKEN.iter().any(|it| path.ends_with(it));
        let is_guarded = path.starts_with("/proc")
            || self.service_account.iter().chain(&self.others).any(|it| it.starts_with(&path))
            || self.service_account.iter().any(|it| path.starts_with(it) && !is_beside_token);
        (!is_guarded).then_some(Grant { path, right })
    }

    /// Nothing that is merely named can be written, since other processes may rely on it.
    pub fn grant_named(&self, path: &Path) -> Option<Grant> {
        let path = path.canonicalize().ok()?;
        let right = if !path.is_dir() && is_program(&path) { Right::Run } else { Right::Read };
        let whole = volume_of(&path).and_then(|path| self.allow(Grant { path, right }));
        whole.or_else(|| self.allow(Grant { path, right }))
    }
}

/// The kubelet renews a token or Secret by writing a new folder `..DATE` in its volume, and pointing
/// `..data` there. Only a grant for the volume outlasts that.
fn volume_of(file: &Path) -> Option<PathBuf> {
    let is_dated = |folder: &&Path| {
        folder.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".."))
    };
    let volume = file.ancestors().find(is_dated)?.parent()?;
    volume.join("..data").is_symlink().then(|| volume.to_owned())
}

#[cfg(test)]
mod tests {
    use std::{fs, os::unix::fs::symlink};

    use super::*;

    fn mount(volume: &Path, files: &[&str]) {
        fs::create_dir_all(volume.join("..1")).unwrap();
        symlink("..1", volume.join("..data")).unwrap();
        for file in files {
            fs::write(volume.join("..1").join(file), "").unwrap();
            symlink(format!("..data/{file}"), volume.join(file)).unwrap();
        }
    }

    #[test]
    fn no_name_leads_to_the_controllers_credentials_or_to_other_plugins_folders() {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().canonicalize().unwrap();
        mount(&root.join("run/account"), &["token", "ca.crt"]);
        mount(&root.join("run/cloud"), &["token"]);
        for folder in ["tmp", "home", "cache"] {
            fs::create_dir(root.join(folder)).unwrap();
        }
        fs::write(root.join("home/kubeconfig"), "").unwrap();
        symlink(root.join("run/account/token"), root.join("alias")).unwrap();
        let others = ["tmp", "home/kubeconfig"].map(|path| root.join(path));
        let guarded = Guarded::new(&root.join("run/account"), others.into_iter());

        for (named, granted) in [
            ("run/cloud/token", Some(("run/cloud", Right::Read))),
            ("run/account/ca.crt", Some(("run/account/..1/ca.crt", Right::Read))),
            ("cache", Some(("cache", Right::Read))),
            ("run/account/token", None),
            ("run/account/..data", None),
            ("run/account", None),
            ("run", None),
            ("alias", None),
            ("cache/../home", None),
            ("home/kubeconfig", None),
            ("tmp", None),
            ("missing", None),
            ("/", None),
            ("/proc/self", None),
        ] {
            let granted = granted.map(|(path, right)| Grant { path: root.join(path), right });
            assert_eq!(guarded.grant_named(&root.join(named)), granted, "{named}");
        }
    }
}
