//! A Rust crate of typed resources: a feature and a module for each group, a module for each kind.

mod kind;
mod names;

use std::collections::BTreeMap;

use anyhow::Result;
use jetbridge_model::Bundle;

use self::names::Identifiers;
use crate::{Files, Tick, each_kind, output::MARK};

/// Stands for the group of the kinds that have none.
const NO_GROUP: &str = "core";
const VERSION_FEATURE: &str = "k8s-v1_34";

pub struct RustCrate {
    /// The files beside `src`.
    pub root: Files,
    pub src: Files,
}

pub fn rust_crate(bundle: &Bundle, tick: Tick<'_>) -> Result<RustCrate> {
    let modules = each_kind(bundle, tick, |kind| kind::module(&bundle.provider, kind))?;
    let mut groups = BTreeMap::<&str, Vec<_>>::new();
    for (entry, module) in bundle.entries().iter().zip(modules) {
        let group = Some(entry.names.group.as_str()).filter(|group| !group.is_empty());
        groups.entry(group.unwrap_or(NO_GROUP)).or_default().push((&entry.names.kind, module));
    }

    let mut src = vec![
        ("common.rs".to_owned(), include_str!("../../templates/common.rs").to_owned()),
        ("macros.rs".to_owned(), include_str!("../../templates/macros.rs").to_owned()),
    ];
    let mut lib = lib_header(&bundle.provider.name);
    let mut features = Vec::new();
    let mut group_names =
        Identifiers::without(&["common", "macros", "lib", "main", "default", "full"]);
    for (group, kinds) in groups {
        let group_module = group_names.snake(group);
        lib += &format!("#[cfg(feature = \"{group_module}\")]\npub mod {group_module};\n");
        let mut index = format!("//! The `{group}` group.\n\n");
        let mut kind_names = Identifiers::without(&[]);
        for (kind, text) in kinds {
            let module = kind_names.snake(kind);
            index += &format!("pub mod {module};\n");
            src.push((format!("{group_module}/{module}.rs"), text));
        }
        src.push((format!("{group_module}/mod.rs"), index));
        features.push(group_module);
    }
    src.push(("lib.rs".to_owned(), lib));
    Ok(RustCrate {
        root: vec![
            ("Cargo.toml".to_owned(), manifest(&bundle.provider.name, &features)),
            ("rustfmt.toml".to_owned(), format!("# {MARK}\ndisable_all_formatting = true\n")),
        ],
        src: src.into_iter().map(|(path, text)| (path, format!("// {MARK}\n\n{text}"))).collect(),
    })
}

fn lib_header(provider: &str) -> String {
    format!(
        "//! The managed resources of the `{provider}` provider, for use with `kube`.
//!
//! Each group is a module, behind a feature of the same name. In it each kind has a module with
//! the namespaced resource, its `Cluster` twin, its `Parameters` and its `Observation`.

// The prose is the plugin's own, and was not written for rustdoc.
#![allow(rustdoc::bare_urls, rustdoc::broken_intra_doc_links, rustdoc::invalid_html_tags)]
#![allow(clippy::doc_lazy_continuation, clippy::module_inception, clippy::type_complexity)]

#[macro_use]
mod macros;

pub mod common;
"
    )
}

fn manifest(provider: &str, features: &[String]) -> String {
    let all: String = features.iter().map(|feature| format!("    \"{feature}\",\n")).collect();
    let each: String = features.iter().map(|feature| format!("{feature} = []\n")).collect();
    format!(
        r#"# {MARK}
[package]
name = "{provider}-apis"
description = "Rust types for the managed resources of the {provider} provider"
version = "0.1.0"
edition = "2024"

[lib]
doctest = false
test = false

[dependencies]
k8s-openapi = "0.29"
serde = {{ version = "1", features = ["derive"] }}
serde_json = "1"

[features]
# Turn the default off if your program picks another Kubernetes version.
default = ["{VERSION_FEATURE}"]
{VERSION_FEATURE} = ["k8s-openapi/v1_34"]
full = [
{all}]
{each}"#
    )
}
