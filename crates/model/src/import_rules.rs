//! What `jetbridge import` has to know of a cloud's IDs and fields.

use regex_lite::Regex;
use serde::{Deserialize, Serialize};

/// Stands for the region in [`ImportRules::region_in_id`].
pub(crate) const REGION_PLACEHOLDER: &str = "{region}";

/// These hold for every kind of a provider. A kind need not have the fields.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ImportRules {
    /// An ID that starts with one of these names its object without a region or a parent.
    pub whole_id_prefixes: Vec<String>,
    /// The text around a region inside an ID, such as `:{region}:`.
    pub region_in_id: Vec<String>,
    /// Regular expressions, one of which matches the whole name of each region.
    pub region_names: Vec<String>,
    /// Top-level outputs that identify an object better than `id` does.
    pub unique_fields: Vec<String>,
    /// Where a kind without a region rule says where it is.
    pub location_fields: Vec<String>,
    /// Top-level maps that hold tags.
    pub tag_fields: Vec<String>,
    /// Dotted paths to what people call an object, best first.
    pub name_fields: Vec<String>,
    /// Top-level arguments in which people put passwords, though no schema says so.
    pub review_fields: Vec<String>,
}

impl ImportRules {
    pub fn is_whole_id(&self, id: &str) -> bool {
        self.whole_id_prefixes.iter().any(|prefix| id.starts_with(prefix))
    }

    /// Whether `id` says that its object is in `region`.
    pub fn names_region(&self, id: &str, region: &str) -> bool {
        self.region_in_id.iter().any(|form| id.contains(&form.replace(REGION_PLACEHOLDER, region)))
    }

    pub fn is_region(&self, text: &str) -> bool {
        let mut patterns = self.region_names.iter();
        patterns.any(|pattern| whole_match(pattern).is_ok_and(|regex| regex.is_match(text)))
    }
}

pub(crate) fn whole_match(pattern: &str) -> Result<Regex, regex_lite::Error> {
    Regex::new(&format!("^(?:{pattern})$"))
}
