//! How Terraform resources appear in Kubernetes: names, field shapes, the mapping in both
//! directions, and the hook trait.
//!
//! Generator and controller both work from a [`Kind`], so a CRD and its mapping cannot disagree.
//! Nothing here does I/O. This crate is internal to jetbridge: the stable surface is what the
//! `jetbridge` crate re-exports.

mod bundle;
pub mod definition;
mod error;
mod facts;
mod hook;
mod import_rules;
mod kind;
mod layout;
pub mod manifest;
mod phrases;
mod provider;
mod rules;
mod secrets;
mod site;
mod tag_policy;
mod tag_search;
mod template;
mod text;
pub mod timeouts;

pub use bundle::{Bundle, BundleError, Conventions, Entry};
pub use error::FieldError;
pub use facts::{ACCOUNT, DEFAULT_REGION, FactSource, Facts, Probe, REGION};
pub use hook::{DiffHook, HookInput, Hooks};
pub use import_rules::ImportRules;
pub use kind::Kind;
pub use layout::{Extra, Form, Object, Property, SecretForm, camel_case};
pub use phrases::{ErrorPhrases, Fate};
pub use provider::{ConfigFormat, ConfigRequest, Provider, Scope, Settings};
pub use rules::{
    DiffRule, ExternalName, FieldRules, GeneratedSecret, LifecycleRules, Names, Reference, Region,
    Rules,
};
pub use secrets::{SecretName, SecretRef, Secrets};
pub use site::SETTING;
pub use tag_policy::{RefusedTags, TagPolicy};
pub use tag_search::{TagSearch, Tagged};
pub use template::{EXTERNAL_NAME, Template};
pub use text::{NotText, decode_text};
