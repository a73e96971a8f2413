//! Rust identifiers that are legal and distinct.

use std::collections::HashSet;

use heck::ToSnakeCase;

const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else \
    enum extern false final fn for gen if impl in let loop macro match mod move mut override priv \
    pub ref return self Self static struct super trait true try type typeof unsafe unsized use \
    virtual where while yield";

/// The names of one namespace.
pub struct Identifiers(HashSet<String>);

impl Identifiers {
    pub fn without(reserved: &[&str]) -> Self {
        Self(reserved.iter().map(|name| name.to_string()).collect())
    }

    /// For a field or a module. `type` becomes `type_`, as in k8s-openapi.
    pub fn snake(&mut self, name: &str) -> String {
        self.unique(name.to_snake_case(), "n", "_")
    }

    pub fn structure(&mut self, name: &str) -> String {
        self.unique(name.replace('_', ""), "N", "Type")
    }

    fn unique(&mut self, mut name: String, lead: &str, suffix: &str) -> String {
        name.retain(|c| c.is_ascii_alphanumeric() || c == '_');
        if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
            name.insert_str(0, lead);
        }
        while KEYWORDS.split(' ').any(|keyword| keyword == name) || !self.0.insert(name.clone()) {
            name += suffix;
        }
        name
    }
}
