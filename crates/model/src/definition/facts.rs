//! Applies the `facts` and `account` sections.

use std::collections::BTreeMap;

use jetbridge_value::PluginSchema;

use super::{
    fields::{Fields, Need},
    findings::Findings,
    mistake::{Mistake, suggestion},
    syntax::{FactEntry, FactKeys, File, Text},
};
use crate::{ACCOUNT, FactSource, FieldRules};

/// The source of each fact that fits the plugin. `config_rules` are those of its provider block.
pub fn resolve(
    files: &[File],
    schema: &PluginSchema,
    config_rules: &FieldRules,
    findings: &mut Findings,
) -> BTreeMap<String, FactSource> {
    let mut sources = BTreeMap::new();
    for file in files {
        for (name, FactEntry(entry)) in &file.facts.0 {
            match source(file, name, entry, schema, config_rules) {
                Ok(source) => drop(sources.insert(name.value.clone(), source)),
                Err(mistake) => findings.add(mistake),
            }
        }
    }
    match account(files) {
        Ok(name) => {
            let source = name.and_then(|name| sources.get(name)).cloned();
            sources.extend(source.map(|source| (ACCOUNT.to_owned(), source)));
        }
        Err(mistake) => findings.add(mistake),
    }
    sources
}

/// The name of each declared fact, with the file that declares it.
pub fn declared(files: &[File]) -> impl Iterator<Item = (&File, &Text)> {
    files.iter().flat_map(|file| file.facts.0.iter().map(move |(name, _)| (file, name)))
}

/// The name of the fact that is the account.
fn account(files: &[File]) -> Result<Option<&str>, Mistake> {
    let chosen = files.iter().rev().find_map(|file| Some((file, file.account.as_ref()?)));
    let chosen_name = chosen.map(|(_, name)| name.value.as_str());
    if let Some((file, name)) = declared(files).find(|(_, name)| name.value == ACCOUNT)
        && chosen_name != Some(ACCOUNT)
    {
        let problem = format!(
            "only the account may be called `{ACCOUNT}`; write `account: {ACCOUNT}`, or rename the fact"
        );
        return Err(file.mistake(name, problem));
    }
    let names = || declared(files).map(|(_, name)| name.value.as_str());
    match chosen {
        Some((file, name)) if !names().any(|declared| declared == name.value) => {
            let near = suggestion(&name.value, names());
            let help = if near.is_empty() { "; declare it there" } else { &near };
            Err(file.mistake(name, format!("`facts` has no `{}`{help}", name.value)))
        }
        _ => Ok(chosen_name),
    }
}

fn source(
    file: &File,
    name: &Text,
    entry: &FactKeys,
    schema: &PluginSchema,
    config_rules: &FieldRules,
) -> Result<FactSource, Mistake> {
    let is_name = name.value.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.value.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if !is_name {
        let problem = format!("`{}` must be a name of letters, digits and `_`", name.value);
        return Err(file.mistake(name, problem));
    }
    match entry {
        FactKeys { argument: Some(argument), data_source: None, attribute: None } => {
            let fields = Fields::of("the provider block", &schema.provider);
            open_field(file, argument, &fields, config_rules).map(FactSource::Argument)
        }
        FactKeys { argument: None, data_source: Some(source), attribute: Some(attribute) } => {
            let name = &source.value;
            let Some(block) = schema.data_sources.get(name) else {
                let near = suggestion(name, schema.data_sources.keys().map(String::as_str));
                let problem = format!("the plugin has no data source `{name}`{near}");
                return Err(file.mistake(source, problem));
            };
            if let Some((argument, _)) = block.fields.iter().find(|(_, field)| field.required) {
                let problem = format!(
                    "{name} requires the argument `{argument}`; choose a data source that requires none"
                );
                return Err(file.mistake(source, problem));
            }
            let attribute =
                open_field(file, attribute, &Fields::of(name, block), &FieldRules::default())?;
            Ok(FactSource::DataSource { name: name.clone(), attribute })
        }
        _ => {
            let problem = format!(
                "the fact `{}` needs either `argument`, or `dataSource` and `attribute`",
                name.value
            );
            Err(file.mistake(name, problem))
        }
    }
}

/// The path of a field whose value may be shown and stored.
fn open_field(
    file: &File,
    path: &Text,
    fields: &Fields<'_>,
    rules: &FieldRules,
) -> Result<String, Mistake> {
    match fields.find(&path.value).find(|field| Need::Scalar.is_met(field)) {
        None => Err(file.mistake(path, fields.explain(&path.value, Need::Scalar))),
        Some(field) if field.is_secret_under(rules) => {
            Err(file.mistake(path, fields.explain_secret_fact(&field.path)))
        }
        Some(field) => Ok(field.path.clone()),
    }
}
