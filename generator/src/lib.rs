//! Turns a plugin's schema and a definition into CRDs, Rust types and reference pages.
//!
//! ```text
//! Bundle ──▶ Kind ──▶ api::Api ──▶ CRD · Rust module · page ──▶ Output ──compare, write──▶ disk
//! ```
//!
//! This crate is internal to jetbridge: the stable surface is the `jetbridge generate` command.

mod api;
mod breaking;
mod crd;
mod docs;
mod output;
mod rust;
mod schema_file;
mod starter;
mod text;
mod yaml;

use anyhow::Result;
use jetbridge_model::{Bundle, Entry, Kind, Provider, Scope};
use rayon::prelude::*;
use serde_json::Value as Json;

pub use self::{
    breaking::breaking_changes,
    docs::reference_pages,
    output::{Difference, Output},
    rust::{RustCrate, rust_crate},
    schema_file::read_schema,
    starter::starter_definition,
    text::read_text,
    yaml::to_readable_string as to_yaml,
};
use self::{crd::Crd, output::MARK};

/// Paths relative to some folder, each with its text.
pub type Files = Vec<(String, String)>;

/// Called once for each kind that is done.
pub type Tick<'a> = &'a (dyn Fn() + Sync);

/// One file for each kind and scope, and for the ProviderConfig kinds, whose spec is `config_spec`.
pub fn crds(bundle: &Bundle, config_spec: Option<&Json>, tick: Tick<'_>) -> Result<Files> {
    let file = |(name, yaml): (String, String)| {
        let (plural, group) = name.split_once('.').unwrap_or_default();
        (format!("{group}_{plural}.yaml"), format!("# {MARK}\n---\n{yaml}"))
    };
    let configs = config_crds(&bundle.provider, config_spec).into_iter();
    Ok(configs.chain(managed_crds(bundle, tick)?).map(file).collect())
}

/// The name and YAML document of each CRD of the ProviderConfig kinds.
pub fn config_crds(provider: &Provider, config_spec: Option<&Json>) -> Vec<(String, String)> {
    crd::provider_configs(provider, config_spec).into_iter().map(document).collect()
}

/// The same for each kind and scope.
pub fn managed_crds(bundle: &Bundle, tick: Tick<'_>) -> Result<Vec<(String, String)>> {
    let both_scopes =
        |kind: &Kind| Scope::ALL.map(|scope| document(crd::managed(&bundle.provider, kind, scope)));
    Ok(each_kind(bundle, tick, both_scopes)?.into_iter().flatten().collect())
}

fn document(crd: Crd) -> (String, String) {
    (crd.name(), yaml::to_string(&crd.into_json()))
}

fn each_kind<T: Send>(
    bundle: &Bundle,
    tick: Tick<'_>,
    make: impl Fn(&Kind) -> T + Sync,
) -> Result<Vec<T>> {
    let one = |entry: &Entry| {
        let made = make(&entry.unpack()?);
        tick();
        Ok(made)
    };
    bundle.entries().par_iter().map(one).collect()
}

/// What a kind is, in the plugin's words if it has any.
fn summary(kind: &Kind) -> String {
    let summary = format!(
        "Manages the Terraform resource {}. {}",
        kind.type_name,
        kind.block().description.trim()
    );
    summary.trim_end().to_owned()
}
