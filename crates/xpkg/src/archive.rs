//! The `.xpkg` file: an OCI image layout in a tar archive, with one image for each package.
//!
//! It also has Docker's `manifest.json`, for the tools that read only that.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::{self, File, Permissions},
    io::{self, BufWriter, Read, Seek, SeekFrom},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::{
    Reference,
    digest::{Hashing, sha256},
};

pub const MANIFEST_TYPE: &str = "application/vnd.oci.image.manifest.v1+json";
const CONFIG_TYPE: &str = "application/vnd.oci.image.config.v1+json";
const MAX_DOCUMENT_BYTES: u64 = 16 << 20;

/// Annotations of the index, which stay in the file.
const NAME: &str = "org.opencontainers.image.ref.name";
const CONTENTS: &str = "io.jetbridge.contents";

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Descriptor {
    pub media_type: String,
    pub digest: String,
    pub size: u64,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub annotations: BTreeMap<String, String>,
}

impl Descriptor {
    pub fn new(media_type: &str, sha256: &str, size: u64) -> Self {
        let (media_type, digest) = (media_type.to_owned(), format!("sha256:{sha256}"));
        Self { media_type, digest, size, annotations: BTreeMap::new() }
    }

    fn path(&self) -> String {
        format!("blobs/{}", self.digest.replacen(':', "/", 1))
    }
}

/// What `push` has to know of a package without reading its CRDs.
#[derive(Debug, Default, Clone, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Contents {
    /// What its repository's name ends in, if it is one of a family.
    pub member: Option<String>,
    pub configures_family: bool,
    /// The package that Crossplane installs along with it.
    pub depends_on: Option<String>,
    /// The CRDs that an activation policy can name.
    pub managed: Vec<String>,
}

/// The header of an entry that is the same whoever writes it, and whenever.
pub fn plain_header(kind: tar::EntryType, mode: u32, size: u64) -> tar::Header {
    let mut header = tar::Header::new_gnu();
    header.set_entry_type(kind);
    header.set_mode(mode);
    header.set_size(size);
    header.set_uid(0);
    header.set_gid(0);
    header.set_mtime(0);
    header
}

/// The file has no name until [`Writer::finish`], so an interrupted build leaves nothing behind.
pub struct Writer {
    path: PathBuf,
    tar: tar::Builder<BufWriter<File>>,
    blobs: BTreeSet<String>,
    index: Vec<Descriptor>,
    docker_manifest: Vec<Json>,
}

impl Writer {
    pub fn create(path: &Path) -> Result<Self> {
        ensure!(
            path.is_file() || !path.exists(),
            "it is not a file; name one, such as provider.xpkg"
        );
        let path = std::path::absolute(path)?;
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)?;
        Ok(Self {
            tar: tar::Builder::new(BufWriter::with_capacity(
                1 << 16,
                tempfile::tempfile_in(folder)?,
            )),
            path,
            blobs: BTreeSet::new(),
            index: Vec::new(),
            docker_manifest: Vec::new(),
        })
    }

    /// A file without a name, on the disk that has to have room for the package anyway.
    pub fn spool(&self) -> io::Result<File> {
        tempfile::tempfile_in(self.path.parent().unwrap_or(&self.path))
    }

    pub fn add_blob(&mut self, descriptor: &Descriptor, contents: impl Read) -> io::Result<()> {
        match self.blobs.insert(descriptor.digest.clone()) {
            true => self.add(&descriptor.path(), descriptor.size, contents),
            false => Ok(()),
        }
    }

    /// Its layers have to be there already. Returns its digest.
    pub fn add_image(
        &mut self,
        name: &str,
        config: &Json,
        layers: &[Descriptor],
        contents: &Contents,
    ) -> Result<String> {
        let config = self.add_document(CONFIG_TYPE, config)?;
        let manifest = json!({"schemaVersion": 2, "mediaType": MANIFEST_TYPE, "config": config, "layers": layers});
        let mut manifest = self.add_document(MANIFEST_TYPE, &manifest)?;
        manifest.annotations =
            [(NAME.into(), name.into()), (CONTENTS.into(), serde_json::to_string(contents)?)]
                .into();
        let paths: Vec<_> = layers.iter().map(Descriptor::path).collect();
        self.docker_manifest
            .push(json!({"Config": config.path(), "RepoTags": [], "Layers": paths}));
        self.index.push(manifest.clone());
        Ok(manifest.digest)
    }

    pub fn finish(mut self) -> Result<()> {
        for (name, document) in [
            ("oci-layout", json!({"imageLayoutVersion": "1.0.0"})),
            ("index.json", json!({"schemaVersion": 2, "manifests": self.index})),
            ("manifest.json", json!(self.docker_manifest)),
        ] {
            let text = document.to_string();
            self.add(name, text.len() as u64, text.as_bytes())?;
        }
        let mut whole =
            self.tar.into_inner()?.into_inner().map_err(io::IntoInnerError::into_error)?;
        let mut named = tempfile::Builder::new()
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(self.path.parent().unwrap_or(&self.path))?;
        whole.rewind()?;
        io::copy(&mut whole, named.as_file_mut())?;
        Ok(named.persist(self.path).map(drop)?)
    }

    fn add_document(&mut self, media_type: &str, document: &Json) -> io::Result<Descriptor> {
        let text = document.to_string();
        let descriptor = Descriptor::new(media_type, &sha256(&text), text.len() as u64);
        self.add_blob(&descriptor, text.as_bytes()).map(|()| descriptor)
    }

    fn add(&mut self, path: &str, size: u64, contents: impl Read) -> io::Result<()> {
        self.tar.append_data(
            &mut plain_header(tar::EntryType::Regular, 0o644, size),
            path,
            contents,
        )
    }
}

pub struct Archive {
    file: File,
    /// The position and size of each entry.
    entries: BTreeMap<String, (u64, u64)>,
    pub(crate) images: Vec<Image>,
}

pub struct Image {
    pub(crate) digest: String,
    pub(crate) manifest: Vec<u8>,
    /// The layers, then the configuration.
    pub(crate) blobs: Vec<Descriptor>,
    pub(crate) contents: Contents,
}

impl Image {
    pub(crate) fn reference(&self, destination: &Reference) -> Reference {
        destination.of_member(self.contents.member.as_deref())
    }
}

#[derive(Deserialize)]
struct Index {
    manifests: Vec<Descriptor>,
}

#[derive(Deserialize)]
struct Manifest {
    config: Descriptor,
    layers: Vec<Descriptor>,
}

impl Archive {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        Self::read(file).with_context(|| {
            format!("{} is not a whole package from `jetbridge package build`", path.display())
        })
    }

    fn read(file: File) -> Result<Self> {
        let mut entries = BTreeMap::new();
        for entry in tar::Archive::new(&file).entries_with_seek()? {
            // The cause would quote the bytes that it took for a header.
            let entry = entry.ok().context("it is no tar archive")?;
            let name = entry.path()?.to_string_lossy().into_owned();
            entries.insert(name, (entry.raw_file_position(), entry.size()));
        }
        let mut archive = Self { file, entries, images: Vec::new() };
        let index: Index = serde_json::from_slice(&archive.document("index.json")?)?;
        archive.images =
            index.manifests.iter().map(|it| archive.image(it)).collect::<Result<_>>()?;
        ensure!(!archive.images.is_empty(), "it holds no image");
        Ok(archive)
    }

    fn image(&self, descriptor: &Descriptor) -> Result<Image> {
        let contents = descriptor.annotations.get(CONTENTS).context("another tool made it")?;
        let (manifest, digest) = (self.document(&descriptor.path())?, descriptor.digest.clone());
        ensure!(digest == format!("sha256:{}", sha256(&manifest)), "{digest} is damaged");
        let Manifest { config, layers: mut blobs } = serde_json::from_slice(&manifest)?;
        blobs.push(config);
        for blob in &blobs {
            ensure!(self.blob(blob)?.limit() == blob.size, "{} has the wrong size", blob.digest);
        }
        Ok(Image { digest, manifest, blobs, contents: serde_json::from_str(contents)? })
    }

    /// Only one reader may be in use at a time.
    pub(crate) fn blob(&self, descriptor: &Descriptor) -> Result<io::Take<&File>> {
        self.entry(&descriptor.path())
    }

    pub(crate) fn is_intact(&self, descriptor: &Descriptor) -> Result<bool> {
        let mut hashing = Hashing::new(io::sink());
        io::copy(&mut self.blob(descriptor)?, &mut hashing)?;
        Ok(descriptor.digest == format!("sha256:{}", hashing.finish().1))
    }

    fn entry(&self, name: &str) -> Result<io::Take<&File>> {
        let (position, size) =
            self.entries.get(name).with_context(|| format!("it lacks {name}"))?;
        let mut file = &self.file;
        file.seek(SeekFrom::Start(*position))?;
        Ok(file.take(*size))
    }

    fn document(&self, name: &str) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.entry(name)?.take(MAX_DOCUMENT_BYTES).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}
