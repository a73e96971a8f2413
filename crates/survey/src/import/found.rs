//! An object in the cloud, with how it was found.

use std::sync::Arc;

use jetbridge_model::{ACCOUNT, Facts, ImportRules, Kind, manifest};
use jetbridge_value::Instance;
use serde_json::Value as Json;

pub struct Found {
    pub kind: Arc<Kind>,
    pub object: Instance,
    /// A listing may give less than a read.
    pub is_listed: bool,
    pub facts: Facts,
    /// The ID that imported it.
    pub imported_by: Option<String>,
    /// Its address in a state file.
    pub address: Option<String>,
    /// The text that the state file marks as sensitive.
    pub sensitive: Vec<String>,
}

impl Found {
    pub fn new(kind: &Arc<Kind>, object: Instance, facts: &Facts) -> Self {
        Self {
            kind: kind.clone(),
            object,
            is_listed: false,
            facts: facts.clone(),
            imported_by: None,
            address: None,
            sensitive: Vec::new(),
        }
    }

    pub fn region(&self) -> Option<&str> {
        let region = self.object.state.get(region_argument(&self.kind)?);
        region.as_str().filter(|region| !region.is_empty())
    }

    /// The Terraform ID, unless it is secret.
    pub fn id(&self) -> Option<String> {
        if self.kind.block().fields.get("id")?.is_secret() {
            return None;
        }
        self.object.state.get("id").to_text().filter(|id| !id.is_empty())
    }

    pub fn account(&self) -> Option<&str> {
        self.facts.get(ACCOUNT).map(String::as_str)
    }

    /// Whether a status describes this object, if that can be told.
    pub fn is_shown_in(&self, at_provider: &Json, rules: &ImportRules) -> Option<bool> {
        // One object may have several IDs, and some clouds spell one ID in several cases.
        let by_unique_field = rules.unique_fields.iter().find_map(|name| {
            let shown = &at_provider[&self.kind.layout.property(name)?.json];
            let theirs = shown.as_str().filter(|theirs| !theirs.is_empty())?;
            Some(theirs == self.object.state.get(name).as_str()?)
        });
        let by_id = || Some(at_provider["id"].as_str()?.eq_ignore_ascii_case(&self.id()?));
        by_unique_field.or_else(by_id)
    }

    /// All the text that no message about it may quote.
    pub fn secrets(&self) -> Vec<String> {
        let own = manifest::secret_values(self.kind.block(), &self.object.state);
        own.into_iter().map(|(_, _, text)| text).chain(self.sensitive.clone()).collect()
    }

    /// What messages call it.
    pub fn label(&self) -> String {
        let name =
            || self.id().or_else(|| self.kind.external_name_of(&self.object.state, &self.facts));
        self.address
            .clone()
            .unwrap_or_else(|| format!("{} {}", self.kind.type_name, name().unwrap_or_default()))
    }
}

pub fn region_argument(kind: &Kind) -> Option<&str> {
    Some(&kind.rules.lifecycle.region.as_ref()?.argument)
}

/// The import ID for `id` in a region.
pub fn in_region(kind: &Kind, id: &str, region: Option<&str>) -> String {
    let separator =
        kind.rules.lifecycle.region.as_ref().and_then(|rule| rule.import_separator.as_ref());
    separator
        .zip(region)
        .map_or_else(|| id.to_owned(), |(separator, region)| format!("{id}{separator}{region}"))
}
