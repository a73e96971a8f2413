//! Builds packages that are their own controller images. The same inputs give the same digest.

mod elf;
mod gzip;
mod layer;
mod libraries;
mod package;
mod runtime;

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::json;

use self::layer::{Layer, Node, Written};
pub use self::{
    package::{Crd, Metadata, Package, Role},
    runtime::{Runtime, RuntimeFiles},
};
use crate::{Progress, archive::Writer};

/// With the value `base`, it marks the layer that Crossplane reads.
const XPKG_ANNOTATION: &str = "io.crossplane.xpkg";

pub struct Built {
    pub name: String,
    pub digest: String,
    /// Of `package.yaml`.
    pub stream_bytes: usize,
    pub cached_bytes: usize,
    pub warning: Option<String>,
}

/// Writes all packages into one file, which holds each shared layer once.
pub fn build(
    out: &Path,
    runtime: &Runtime,
    metadata: &Metadata,
    packages: Vec<Package>,
    progress: Progress<'_>,
) -> Result<Vec<Built>> {
    // First, so that a package that is too large fails before the slow part.
    let streams = packages.iter().map(|package| package.stream(metadata));
    let streams: Vec<String> = streams.collect::<Result<_>>()?;
    let write = || {
        let (mut archive, mut shared) = (Writer::create(out)?, Vec::new());
        for (what, layer) in &runtime.layers {
            let advance = progress(&format!("Packing {what}"), Some(layer.size()));
            shared.push(layer.write(&mut archive, &advance)?);
        }
        let bundles = packages.iter().map(|package| package.bundle.len());
        let size: usize = streams.iter().map(String::len).chain(bundles).sum();
        let (advance, mut built) = (progress("Packing the CRDs", Some(size as u64)), Vec::new());
        for (package, stream) in packages.into_iter().zip(streams) {
            let (name, contents) = (metadata.name_of(&package.role), package.contents(metadata));
            let (stream_bytes, cached_bytes) = (stream.len(), package::cached_size(&stream)?);
            let mut write =
                |path, data| Layer::of(path, Node::Data(data)).write(&mut archive, &advance);
            let bundle = write(runtime::BUNDLE, package.bundle)?;
            let mut base = write("package.yaml", stream.into_bytes())?;
            base.descriptor.annotations.insert(XPKG_ANNOTATION.into(), "base".into());

            let layers: Vec<&Written> = shared.iter().chain([&bundle, &base]).collect();
            let descriptors: Vec<_> = layers.iter().map(|layer| layer.descriptor.clone()).collect();
            let config = image_config(runtime, &layers, &base);
            let digest = archive.add_image(&name, &config, &descriptors, &contents)?;
            let warning = package::cache_warning(&name, cached_bytes);
            built.push(Built { name, digest, stream_bytes, cached_bytes, warning });
        }
        archive.finish().map(|()| built)
    };
    write().with_context(|| format!("cannot write {}", out.display()))
}

fn image_config(runtime: &Runtime, layers: &[&Written], base: &Written) -> serde_json::Value {
    let mut container = runtime.container();
    // Docker's format has no layer annotations, so Crossplane's own CLI restores them from this.
    container["Labels"] = json!({format!("{XPKG_ANNOTATION}:{}", base.descriptor.digest): "base"});
    let diff_ids: Vec<_> = layers.iter().map(|layer| &layer.diff_id).collect();
    json!({
        "os": runtime.platform.os,
        "architecture": runtime.platform.arch,
        "config": container,
        "rootfs": {"type": "layers", "diff_ids": diff_ids},
    })
}
