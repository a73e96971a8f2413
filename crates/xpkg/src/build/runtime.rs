//! What makes a package its own controller image. All packages of a family share it.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use base64::{Engine, prelude::BASE64_STANDARD};
use rustls::pki_types::{CertificateDer, pem::PemObject};
use serde_json::{Value as Json, json};

use super::{
    elf,
    layer::{Layer, Node},
    libraries::Sysroot,
};
use crate::Platform;

const BINARY: &str = "/usr/local/bin/jetbridge";
const PLUGIN_FOLDER: &str = "/usr/local/libexec/jetbridge";
pub const BUNDLE: &str = "/usr/local/share/jetbridge/bundle";
/// Where both Go and rustls look first.
const CA_ROOTS: &str = "/etc/ssl/certs/ca-certificates.crt";
/// The user and group that Crossplane runs a provider as.
const ID: u32 = 2000;

pub struct RuntimeFiles<'a> {
    pub platform: Platform,
    pub binary: &'a Path,
    pub plugin: &'a Path,
    /// Whether the plugin's folder is its release, whose licence and other files go along.
    pub whole_release: bool,
    pub sysroot: &'a Path,
    /// PEM files to trust besides Mozilla's roots.
    pub ca_certificates: &'a [PathBuf],
}

pub struct Runtime {
    pub(super) platform: Platform,
    plugin: PathBuf,
    /// What changes least comes first: a node unpacks a layer again whenever one below it differs.
    pub(super) layers: [(&'static str, Layer); 3],
}

impl Runtime {
    /// Checks that both programs can start in the image, and reads only their headers.
    pub fn collect(files: &RuntimeFiles<'_>) -> Result<Self> {
        let platform = files.platform;
        let sysroot = Sysroot { root: files.sysroot, platform };
        let mut system = system_files(files.ca_certificates)?;
        for (what, program, way_out) in [
            ("jetbridge binary", files.binary, "give --binary a build for that platform"),
            ("plugin", files.plugin, "give --plugin a build for that platform, or an address"),
        ] {
            let name = program.display();
            ensure!(program.is_file(), "the {what} {name} is not a file; {way_out}");
            let needs = elf::inspect(program, platform).map_err(|reason| {
                anyhow::anyhow!("the {what} {name} cannot run on {platform}: {reason:#}; {way_out}")
            })?;
            let libraries = sysroot.files_for(program, needs);
            for (path, source) in
                libraries.with_context(|| format!("cannot pack the {what} {name}"))?
            {
                system.add(path, Node::Program(source));
            }
        }
        let plugin = Path::new(PLUGIN_FOLDER).join(files.plugin.file_name().unwrap_or_default());
        let mut release = Layer::of(&plugin, Node::Program(files.plugin.into()));
        if let Some(folder) = files.plugin.parent().filter(|_| files.whole_release) {
            add_folder(&mut release, Path::new(PLUGIN_FOLDER), folder)
                .with_context(|| format!("cannot list {}", folder.display()))?;
        }
        let binary = Layer::of(BINARY, Node::Program(files.binary.into()));
        let layers = [("the plugin", release), ("system files", system), ("jetbridge", binary)];
        Ok(Self { platform, plugin, layers })
    }

    /// The flags are in the entrypoint, so that a container's `args` add to them.
    pub(super) fn container(&self) -> Json {
        json!({
            "User": format!("{ID}:{ID}"),
            "Entrypoint": [BINARY, "run", "--plugin", self.plugin.to_string_lossy(), "--bundle", BUNDLE],
            "Env": ["PATH=/usr/local/bin:/usr/bin:/bin"],
            "WorkingDir": "/",
            "ExposedPorts": {"8080/tcp": {}, "8081/tcp": {}},
        })
    }
}

fn add_folder(layer: &mut Layer, inside: &Path, folder: &Path) -> std::io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = inside.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            add_folder(layer, &path, &entry.path())?;
        } else if entry.path().is_file() {
            layer.add(path, Node::Program(entry.path()));
        }
    }
    Ok(())
}

fn system_files(ca_certificates: &[PathBuf]) -> Result<Layer> {
    let mut layer = Layer::of("/tmp", Node::Folder { mode: 0o1777 });
    for (path, text) in [
        (
            "/etc/passwd",
            format!("root:x:0:0::/:/sbin/nologin\njetbridge:x:{ID}:{ID}::/tmp:/sbin/nologin\n"),
        ),
        ("/etc/group", format!("root:x:0:\njetbridge:x:{ID}:\n")),
        ("/etc/nsswitch.conf", "passwd: files\ngroup: files\nhosts: files dns\n".to_owned()),
        (CA_ROOTS, ca_roots(ca_certificates)?),
    ] {
        layer.add(path, Node::Data(text.into_bytes()));
    }
    Ok(layer)
}

/// Not this machine's roots, which differ from the next one's and may be private.
fn ca_roots(further: &[PathBuf]) -> Result<String> {
    let mut roots = webpki_root_certs::TLS_SERVER_ROOT_CERTS.to_vec();
    for path in further {
        let read = || {
            let bytes = std::fs::read(path)?;
            // PEM allows any bytes between its sections, so a file that is no text is searched as it is.
            let pem = jetbridge_model::decode_text(&bytes).map_or(bytes, String::into_bytes);
            // Only certificates are taken, so a key in the same file stays out of the image.
            let found: Vec<_> = CertificateDer::pem_slice_iter(&pem).collect::<Result<_, _>>()?;
            ensure!(
                !found.is_empty(),
                "it holds no PEM certificate; `openssl x509 -inform der` converts one"
            );
            Ok(found)
        };
        roots.extend(
            read().with_context(|| format!("cannot use --ca-certificate {}", path.display()))?,
        );
    }
    let pem = |root: &CertificateDer<'_>| {
        let lines: String =
            root.chunks(48).map(|line| BASE64_STANDARD.encode(line) + "\n").collect();
        format!("-----BEGIN CERTIFICATE-----\n{lines}-----END CERTIFICATE-----\n")
    };
    Ok(roots.iter().map(pem).collect())
}
