//! One layer of an image. Its bytes depend only on the names and contents of its files.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, BufWriter, Read, Seek, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use flate2::Compression;
use tar::EntryType;

use super::gzip::Gzip;
use crate::{
    Advance,
    archive::{Descriptor, Writer, plain_header},
    digest::Hashing,
    progress::Counted,
};

const LAYER_TYPE: &str = "application/vnd.oci.image.layer.v1.tar+gzip";

pub enum Node {
    /// Copied from this machine.
    Program(PathBuf),
    Data(Vec<u8>),
    Folder {
        mode: u32,
    },
}

/// Everything belongs to root, so the controller can change only what a mode opens to all.
#[derive(Default)]
pub struct Layer(BTreeMap<PathBuf, Node>);

pub struct Written {
    pub descriptor: Descriptor,
    /// The digest before compression.
    pub diff_id: String,
}

impl Layer {
    pub fn of(path: impl AsRef<Path>, node: Node) -> Self {
        let mut layer = Self::default();
        layer.add(path, node);
        layer
    }

    pub fn add(&mut self, path: impl AsRef<Path>, node: Node) {
        let path = path.as_ref().strip_prefix("/").unwrap_or(path.as_ref());
        for folder in path.ancestors().skip(1).filter(|folder| *folder != Path::new("")) {
            self.0.entry(folder.to_owned()).or_insert(Node::Folder { mode: 0o755 });
        }
        self.0.insert(path.to_owned(), node);
    }

    pub fn size(&self) -> u64 {
        let size = |node: &Node| match node {
            Node::Program(source) => source.metadata().map_or(0, |metadata| metadata.len()),
            Node::Data(bytes) => bytes.len() as u64,
            Node::Folder { .. } => 0,
        };
        self.0.values().map(size).sum()
    }

    pub fn write(&self, archive: &mut Writer, advance: &Advance) -> Result<Written> {
        let gzip = Gzip::new(Hashing::new(archive.spool()?), Compression::default())?;
        let mut tar = tar::Builder::new(BufWriter::with_capacity(1 << 16, Hashing::new(gzip)));
        for (path, node) in &self.0 {
            let mut append = |kind, mode, size, contents: &mut dyn Read| {
                tar.append_data(
                    &mut plain_header(kind, mode, size),
                    path,
                    Counted(contents, advance),
                )
            };
            match node {
                Node::Folder { mode } => append(EntryType::Directory, *mode, 0, &mut io::empty())?,
                Node::Data(bytes) => {
                    append(EntryType::Regular, 0o644, bytes.len() as u64, &mut bytes.as_slice())?
                }
                Node::Program(source) => {
                    let name = source.display();
                    let file = File::open(source).with_context(|| format!("cannot read {name}"))?;
                    let size = file.metadata()?.len();
                    let mut contents = file.take(size);
                    append(EntryType::Regular, 0o755, size, &mut contents)?;
                    ensure!(contents.limit() == 0, "{name} changed while it was read; try again");
                }
            }
        }
        let mut buffered = tar.into_inner()?;
        buffered.flush()?;
        let (gzip, unpacked_hash) = buffered.into_parts().0.finish();
        let (mut spool, hash) = gzip.finish()?.finish();
        let descriptor = Descriptor::new(LAYER_TYPE, &hash, spool.stream_position()?);
        spool.rewind()?;
        archive.add_blob(&descriptor, spool)?;
        Ok(Written { descriptor, diff_id: format!("sha256:{unpacked_hash}") })
    }
}
