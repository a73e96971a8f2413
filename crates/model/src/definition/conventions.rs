//! Applies the `errors`, `refusedTags` and `import` sections, whose lists add up over all files.

use std::collections::BTreeSet;

use super::{
    findings::Findings,
    mistake::suggestion,
    syntax::{File, Table, Text},
};
use crate::{
    ErrorPhrases, ImportRules, RefusedTags,
    import_rules::{REGION_PLACEHOLDER, whole_match},
};

pub fn errors(files: &[File], findings: &mut Findings) -> ErrorPhrases {
    let mut lists = Lists { files, findings };
    ErrorPhrases {
        throttling: lists.gather(|file| &file.errors.throttling, |_| Ok(())),
        rejection: lists.gather(|file| &file.errors.rejection, |_| Ok(())),
        acceptance: lists.gather(|file| &file.errors.acceptance, |_| Ok(())),
        uncertainty: lists.gather(|file| &file.errors.uncertainty, |_| Ok(())),
    }
}

pub fn refused_tags(files: &[File], findings: &mut Findings) -> RefusedTags {
    let mut gather = |table: fn(&File) -> &Table<Text>| {
        let mut rules = Vec::new();
        for file in files {
            for (pattern, reason) in &table(file).0 {
                match is_pattern(&pattern.value) {
                    Ok(()) => rules.push((pattern.value.clone(), reason.value.clone())),
                    Err(problem) => findings.add(file.mistake(pattern, problem)),
                }
            }
        }
        rules
    };
    RefusedTags {
        keys: gather(|file| &file.refused_tags.keys),
        values: gather(|file| &file.refused_tags.values),
    }
}

/// `top_fields` are the top-level fields of all the plugin's types.
pub fn import(files: &[File], top_fields: &BTreeSet<&str>, findings: &mut Findings) -> ImportRules {
    let is_field = |name: &str| {
        if top_fields.contains(name) {
            return Ok(());
        }
        let near = suggestion(name, top_fields.iter().copied());
        Err(format!("no type of this plugin has a top-level field `{name}`{near}"))
    };
    let starts_at_field = |path: &str| is_field(path.split('.').next().unwrap_or_default());
    let mut lists = Lists { files, findings };
    ImportRules {
        whole_id_prefixes: lists.gather(|file| &file.import.whole_id_prefixes, |_| Ok(())),
        region_in_id: lists.gather(|file| &file.import.region_in_id, holds_region),
        region_names: lists.gather(|file| &file.import.region_names, is_pattern),
        unique_fields: lists.gather(|file| &file.import.unique_fields, is_field),
        location_fields: lists.gather(|file| &file.import.location_fields, is_field),
        tag_fields: lists.gather(|file| &file.import.tag_fields, is_field),
        name_fields: lists.gather(|file| &file.import.name_fields, starts_at_field),
        review_fields: lists.gather(|file| &file.import.review_fields, is_field),
    }
}

fn holds_region(form: &str) -> Result<(), String> {
    if form.contains(REGION_PLACEHOLDER) {
        return Ok(());
    }
    Err(format!("`{form}` needs `{REGION_PLACEHOLDER}` where the region stands"))
}

fn is_pattern(pattern: &str) -> Result<(), String> {
    let compiled = whole_match(pattern).map(drop);
    compiled.map_err(|error| format!("`{pattern}` must be a regular expression ({error})"))
}

struct Lists<'a> {
    files: &'a [File],
    findings: &'a mut Findings,
}

impl Lists<'_> {
    /// The items of one list in all files, less those that `check` finds fault with.
    fn gather(
        &mut self,
        list: fn(&File) -> &Vec<Text>,
        check: impl Fn(&str) -> Result<(), String>,
    ) -> Vec<String> {
        let mut items = Vec::new();
        for file in self.files {
            for item in list(file) {
                let checked = if file.is_defaults {
                    // The defaults serve every plugin, so they name fields that this one lacks.
                    Ok(())
                } else if item.value.trim_start_matches('^').trim().is_empty() {
                    Err("an empty item would match anything; remove it".to_owned())
                } else {
                    check(&item.value)
                };
                match checked {
                    Ok(()) => items.push(item.value.clone()),
                    Err(problem) => self.findings.add(file.mistake(item, problem)),
                }
            }
        }
        items
    }
}
