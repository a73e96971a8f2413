//! A plugin's schema and the resolved definition, stored so that one kind loads without the rest.
//!
//! The line `jetbridge-bundle 2`, one line of JSON for the index, then each kind's gzipped JSON in
//! the order of the index. Format 1 is laid out alike, and lacks the [`Conventions`].

use std::{
    collections::BTreeMap,
    io::{Read, Write},
    sync::{Arc, OnceLock},
};

use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use jetbridge_value::ResourceSchema;
use serde::{Deserialize, Serialize};

use crate::{ErrorPhrases, ImportRules, Kind, Names, Provider, Rules};

const MAGIC: &str = "jetbridge-bundle ";
/// A release that reads only format 1 would ignore a declared account, so it has to refuse these.
const FORMAT: &str = "2";
const FORMAT_1: &str = "1";
const MAX_KIND_BYTES: u64 = 256 << 20;

#[derive(Debug, Clone, thiserror::Error)]
pub enum BundleError {
    #[error("not a jetbridge bundle; `jetbridge generate` writes one")]
    NotABundle,
    #[error(
        "the bundle has format {0}, and this release reads up to format {FORMAT}; upgrade jetbridge"
    )]
    NewerFormat(String),
    #[error("the bundle is damaged ({0}); generate it again")]
    Damaged(String),
}

fn damaged(error: impl ToString) -> BundleError {
    BundleError::Damaged(error.to_string())
}

pub struct Bundle {
    pub provider: Provider,
    entries: Vec<Entry>,
    /// Kinds are written as they were read, so a bundle keeps its format.
    format: &'static str,
}

/// What the defaults say of every plugin and kind, and a bundle of format 1 does not store.
pub struct Conventions {
    pub errors: ErrorPhrases,
    pub import: ImportRules,
    pub tag_limits: Vec<usize>,
    pub fact_fields: BTreeMap<String, String>,
}

/// One kind of a bundle, unpacked on first use.
#[derive(Clone)]
pub struct Entry {
    pub type_name: String,
    pub names: Names,
    packed: Box<[u8]>,
    /// Completes the rules of a kind that was packed in format 1.
    conventions: Option<Arc<Conventions>>,
    loaded: OnceLock<Result<Arc<Kind>, BundleError>>,
}

#[derive(Serialize, Deserialize)]
struct Index {
    provider: Provider,
    /// Type name, names and packed length.
    kinds: Vec<(String, Names, usize)>,
}

impl Entry {
    pub fn pack(
        type_name: &str,
        schema: &ResourceSchema,
        rules: &Rules,
    ) -> Result<Self, BundleError> {
        // Level 1 does without Huffman tables, and every controller holds these bytes.
        let mut encoder = GzEncoder::new(Vec::new(), Compression::new(2));
        encoder
            .write_all(&serde_json::to_vec(&(schema, rules)).map_err(damaged)?)
            .map_err(damaged)?;
        let packed = encoder.finish().map_err(damaged)?.into();
        Ok(Self {
            type_name: type_name.to_owned(),
            names: rules.names.clone(),
            packed,
            conventions: None,
            loaded: OnceLock::new(),
        })
    }

    /// Unpacks the kind and keeps it.
    pub fn kind(&self) -> Result<Arc<Kind>, BundleError> {
        self.loaded.get_or_init(|| self.unpack().map(Arc::new)).clone()
    }

    /// Unpacks the kind without keeping it.
    pub fn unpack(&self) -> Result<Kind, BundleError> {
        let mut json = Vec::new();
        GzDecoder::new(&*self.packed)
            .take(MAX_KIND_BYTES)
            .read_to_end(&mut json)
            .map_err(damaged)?;
        let (schema, mut rules): (ResourceSchema, Rules) =
            serde_json::from_slice(&json).map_err(damaged)?;
        if let Some(conventions) = &self.conventions {
            rules.lifecycle.tag_limits.clone_from(&conventions.tag_limits);
            // Its release took any object that it found, and only tags can show whose one is.
            rules.lifecycle.setting = !schema.block.fields.contains_key("tags");
            rules.lifecycle.fact_fields.clone_from(&conventions.fact_fields);
        }
        Ok(Kind::new(&self.type_name, schema, rules))
    }
}

impl Bundle {
    pub fn new(provider: Provider, entries: Vec<Entry>) -> Self {
        Self { provider, entries, format: FORMAT }
    }

    /// Completes a bundle of format 1, and leaves a later one as it is.
    pub fn migrated(mut self, conventions: Conventions) -> Self {
        if self.format == FORMAT_1 {
            self.provider.errors = conventions.errors.clone();
            self.provider.import = conventions.import.clone();
            let conventions = Arc::new(conventions);
            for entry in &mut self.entries {
                entry.conventions = Some(conventions.clone());
                entry.loaded.take();
            }
        }
        self
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn retain(&mut self, keep: impl FnMut(&Entry) -> bool) {
        self.entries.retain(keep);
    }

    pub fn subset(&self, keep: impl Fn(&Entry) -> bool) -> Self {
        let entries = self.entries.iter().filter(|entry| keep(entry)).cloned();
        Self { provider: self.provider.clone(), entries: entries.collect(), format: self.format }
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>, BundleError> {
        let kinds = self
            .entries
            .iter()
            .map(|entry| (entry.type_name.clone(), entry.names.clone(), entry.packed.len()));
        let index = serde_json::to_string(&Index {
            provider: self.provider.clone(),
            kinds: kinds.collect(),
        });
        let mut bytes =
            format!("{MAGIC}{}\n{}\n", self.format, index.map_err(damaged)?).into_bytes();
        self.entries.iter().for_each(|entry| bytes.extend(&entry.packed));
        Ok(bytes)
    }

    /// Whether `bytes` start as a bundle of any format does.
    pub fn is_bundle(bytes: &[u8]) -> bool {
        bytes.starts_with(MAGIC.as_bytes())
    }

    /// A bundle that is to be run also has to be [`migrated`](Self::migrated).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, BundleError> {
        let mut parts = bytes
            .strip_prefix(MAGIC.as_bytes())
            .ok_or(BundleError::NotABundle)?
            .splitn(3, |b| *b == b'\n');
        let (Some(format), Some(index), Some(mut rest)) =
            (parts.next(), parts.next(), parts.next())
        else {
            return Err(damaged("it ends too early"));
        };
        let Some(format) = [FORMAT_1, FORMAT].into_iter().find(|known| known.as_bytes() == format)
        else {
            return Err(BundleError::NewerFormat(
                String::from_utf8_lossy(format).chars().take(10).collect(),
            ));
        };
        let index: Index = serde_json::from_slice(index).map_err(damaged)?;
        let entry = |(type_name, names, length): (String, Names, usize)| {
            let packed =
                rest.split_off(..length).ok_or_else(|| damaged("it ends too early"))?.into();
            Ok(Entry { type_name, names, packed, conventions: None, loaded: OnceLock::new() })
        };
        Ok(Self {
            entries: index.kinds.into_iter().map(entry).collect::<Result<_, _>>()?,
            provider: index.provider,
            format,
        })
    }
}
