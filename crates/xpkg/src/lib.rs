//! Downloads plugins, and builds and pushes Crossplane packages.
//!
//! ```text
//! provider registry or mirror ──Downloads──▶ plugin ─┐
//!                             jetbridge, libraries ──┼─▶ Runtime ─┐
//!                                         CA roots ──┘            ├─build─▶ Archive ──push──▶ OCI registry
//!                                     CRDs, bundle ─────▶ Package ┘
//! ```
//!
//! Every call blocks. This crate is internal to jetbridge: the stable surface is the command line.

mod archive;
mod build;
mod digest;
mod download;
mod http;
mod install;
mod platform;
mod progress;
mod push;
mod reference;

pub use self::{
    archive::{Archive, Image},
    build::{Built, Crd, Metadata, Package, Role, Runtime, RuntimeFiles, build},
    download::{Address, Downloads, Mirror},
    install::Installation,
    platform::Platform,
    progress::{Advance, Progress},
    push::{Login, Pushed, push},
    reference::Reference,
};
