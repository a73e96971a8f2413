//! A provider registry on loopback, by the published protocol. GnuPG signs its releases.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use anyhow::{Context, Result};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use crate::{
    Reply, Tools,
    tools::run,
    web::{Certificate, Request, Web},
};

/// Everything is published as `acme/NAME`, at this version.
const VERSION: &str = "1.2.3";

/// A signing key. Its agent ends with it.
pub struct Signer(TempDir);

impl Signer {
    /// Signs with the primary key, or with a subkey as HashiCorp does. `algorithm` is GnuPG's.
    pub fn new(algorithm: &str, with_subkey: bool) -> Result<Self> {
        // Not under the checkout, where the path of the agent's socket may be too long.
        let signer = Self(TempDir::new()?);
        let usage = if with_subkey { "cert" } else { "sign" };
        run(signer.gpg()?.args(["--quick-generate-key", "test@example.org", algorithm, usage]))?;
        if with_subkey {
            let fingerprint = signer.fingerprint()?;
            run(signer.gpg()?.args(["--quick-add-key", &fingerprint, algorithm, "sign"]))?;
        }
        Ok(signer)
    }

    fn gpg(&self) -> Result<Command> {
        let mut gpg = Command::new(Tools::packaging()?.program("gpg"));
        gpg.env("GNUPGHOME", self.0.path()).args(["--batch", "--yes", "--passphrase", ""]);
        Ok(gpg)
    }

    fn fingerprint(&self) -> Result<String> {
        let listing = String::from_utf8(run(self.gpg()?.args(["--list-keys", "--with-colons"]))?)?;
        let line = listing.lines().find_map(|line| line.strip_prefix("fpr:")).context("no key")?;
        Ok(line.trim_matches(':').to_owned())
    }

    pub fn sign(&self, document: &[u8]) -> Result<Vec<u8>> {
        let path = self.0.path().join("document");
        fs::write(&path, document)?;
        run(self.gpg()?.args(["--output", "-", "--detach-sign"]).arg(path))
    }

    /// As a registry lists it.
    pub fn key(&self) -> Result<Json> {
        let armor = String::from_utf8(run(self.gpg()?.args(["--armor", "--export"]))?)?;
        Ok(json!({"key_id": self.fingerprint()?.get(24..), "ascii_armor": armor}))
    }
}

impl Drop for Signer {
    fn drop(&mut self) {
        if let Ok(tools) = Tools::packaging() {
            let mut gpgconf = Command::new(tools.program("gpgconf"));
            run(gpgconf.env("GNUPGHOME", self.0.path()).args(["--kill", "gpg-agent"])).ok();
        }
    }
}

pub struct ProviderRegistry {
    web: Web,
    certificate: Certificate,
    site: Arc<Mutex<Site>>,
    folder: TempDir,
}

#[derive(Default)]
struct Site {
    replies: HashMap<String, Reply>,
    token: Option<String>,
    /// Each path, and whether the request had a token.
    requests: Vec<(String, bool)>,
}

/// A release's address, and the paths at which its parts are served.
pub struct Release {
    pub address: String,
    pub description: String,
    pub archive: String,
    pub checksums: String,
    pub signature: String,
}

impl Site {
    fn answer(&mut self, Request { path, authorization, .. }: Request) -> Reply {
        self.requests.push((path.clone(), authorization.is_some()));
        let wanted = self.token.as_ref().map(|token| format!("Bearer {token}"));
        if path.starts_with("/v1/") && wanted.is_some() && authorization != wanted {
            return Reply::Status(401);
        }
        self.replies.get(&path).cloned().unwrap_or(Reply::Status(404))
    }
}

fn locked(site: &Mutex<Site>) -> MutexGuard<'_, Site> {
    site.lock().unwrap_or_else(PoisonError::into_inner)
}

impl ProviderRegistry {
    pub async fn start() -> Result<Self> {
        let (folder, site) = (crate::process::scratch()?, Arc::<Mutex<Site>>::default());
        let (certificate, served) = (Certificate::create(folder.path()).await?, site.clone());
        let web = Web::start(&certificate, move |request| locked(&served).answer(request)).await?;
        let registry = Self { web, certificate, site, folder };
        registry
            .serve_json("/.well-known/terraform.json", &json!({"providers.v1": "/v1/providers/"}));
        Ok(registry)
    }

    pub fn host(&self) -> &str {
        &self.web.host
    }

    /// For `SSL_CERT_FILE`.
    pub fn certificate(&self) -> &Path {
        &self.certificate.path
    }

    /// The name of this machine's platform in archives and mirrors.
    pub fn target() -> &'static str {
        if cfg!(target_arch = "aarch64") { "linux_arm64" } else { "linux_amd64" }
    }

    /// Publishes a signed release whose archive has these entries, each with a file's contents.
    pub fn publish(
        &self,
        name: &str,
        entries: &[(&str, &Path)],
        signer: &Signer,
    ) -> Result<Release> {
        let (stem, target) = (format!("terraform-provider-{name}_{VERSION}"), Self::target());
        let (file_name, (os, arch)) = (format!("{stem}_{target}.zip"), target.split_at(5));
        let (archive, arch) = (self.zip(&file_name, entries)?, &arch[1..]);
        let checksums = run(Command::new("sha256sum").arg(&file_name).current_dir(&self.folder))?;
        let release = Release {
            address: format!("{}/acme/{name}@{VERSION}", self.host()),
            description: format!("/v1/providers/acme/{name}/{VERSION}/download/{os}/{arch}"),
            archive: format!("/storage/{file_name}"),
            checksums: format!("/releases/{stem}_SHA256SUMS"),
            signature: format!("/releases/{stem}_SHA256SUMS.sig"),
        };
        let versions = [VERSION, "1.10.0", "0.9.0"].map(|version| {
            json!({"version": version, "protocols": ["5.0"], "platforms": [{"os": os, "arch": arch}]})
        });
        self.serve_json(
            &format!("/v1/providers/acme/{name}/versions"),
            &json!({"versions": versions}),
        );
        let description = json!({
            "protocols": ["5.0"], "os": os, "arch": arch, "filename": file_name,
            "download_url": format!("https://{}/releases/{file_name}", self.host()),
            "shasums_url": release.checksums,
            "shasums_signature_url": release.signature,
            "shasum": String::from_utf8_lossy(&checksums).get(..64),
            "signing_keys": {"gpg_public_keys": [signer.key()?]},
        });
        self.serve_json(&release.description, &description);
        // As GitHub does, where most releases are.
        self.serve(&format!("/releases/{file_name}"), Reply::Redirect(release.archive.clone()));
        self.serve(&release.archive, Reply::Body(fs::read(archive)?));
        self.serve(&release.signature, Reply::Body(signer.sign(&checksums)?));
        self.serve(&release.checksums, Reply::Body(checksums));
        Ok(release)
    }

    /// Python writes any name that it is given. One that ends in `@` becomes a symbolic link.
    fn zip(&self, file_name: &str, entries: &[(&str, &Path)]) -> Result<PathBuf> {
        const SCRIPT: &str = "
import sys, zipfile
with zipfile.ZipFile(sys.argv[1], 'w') as archive:
    for name, source in zip(sys.argv[2::2], sys.argv[3::2]):
        entry = zipfile.ZipInfo(name.removesuffix('@'))
        entry.external_attr = (0o120777 if name.endswith('@') else 0o100755) << 16
        archive.writestr(entry, open(source, 'rb').read(), zipfile.ZIP_DEFLATED, 1)
";
        let (path, mut python) =
            (self.folder.path().join(file_name), Command::new(Tools::get()?.program("python")));
        python.args(["-c", SCRIPT]).arg(&path);
        for (name, source) in entries {
            python.arg(name).arg(source);
        }
        run(&mut python).map(|_| path)
    }

    pub fn serve(&self, path: &str, reply: Reply) {
        locked(&self.site).replies.insert(path.to_owned(), reply);
    }

    pub fn serve_json(&self, path: &str, json: &Json) {
        self.serve(path, Reply::Body(json.to_string().into()));
    }

    /// Serves every file under `folder`, as a static web site would.
    pub fn serve_folder(&self, path: &str, folder: &Path) -> Result<()> {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let path = format!("{path}/{}", entry.file_name().to_string_lossy());
            match entry.file_type()?.is_dir() {
                true => self.serve_folder(&path, &entry.path())?,
                false => self.serve(&path, Reply::Body(fs::read(entry.path())?)),
            }
        }
        Ok(())
    }

    pub fn body(&self, path: &str) -> Result<Vec<u8>> {
        match locked(&self.site).replies.get(path) {
            Some(Reply::Body(body) | Reply::Cut(body)) => Ok(body.clone()),
            _ => anyhow::bail!("nothing is served at {path}"),
        }
    }

    pub fn edit_json(&self, path: &str, edit: impl FnOnce(&mut Json)) -> Result<()> {
        let mut json = serde_json::from_slice(&self.body(path)?)?;
        edit(&mut json);
        self.serve_json(path, &json);
        Ok(())
    }

    pub fn require_token(&self, token: &str) {
        locked(&self.site).token = Some(token.to_owned());
    }

    /// Each path that was asked for, and whether a token came with it.
    pub fn requests(&self) -> Vec<(String, bool)> {
        locked(&self.site).requests.clone()
    }
}
