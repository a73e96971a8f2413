//! Applies the `tagSearch` section.

use jetbridge_value::PluginSchema;

use super::{
    fields::{Fields, Need},
    mistake::{Mistake, suggestion},
    syntax::{File, Text},
};
use crate::{TagSearch, import_rules::whole_match};

/// The last file that has the section decides.
pub fn resolve(files: &[File], schema: &PluginSchema) -> Result<Option<TagSearch>, Mistake> {
    let mut sections = files.iter().filter_map(|file| Some((file, file.tag_search.as_ref()?)));
    let Some((file, section)) = sections.next_back() else { return Ok(None) };
    let name = &section.data_source.value;
    let Some(block) = schema.data_sources.get(name) else {
        let near = suggestion(name, schema.data_sources.keys().map(String::as_str));
        let problem = format!("the plugin has no data source `{name}`{near}");
        return Err(file.mistake(&section.data_source, problem));
    };
    let fields = Fields::of(name, block);
    let field = |path: &Text, need: Need| {
        let found = fields.find(&path.value).find(|field| need.is_met(field));
        let found = found.map(|field| field.path.clone());
        found.ok_or_else(|| file.mistake(path, fields.explain(&path.value, need)))
    };
    let pattern = |pattern: &Text| match whole_match(&pattern.value) {
        Ok(compiled) if compiled.captures_len() > 1 => Ok(pattern.value.clone()),
        _ => Err(file.mistake(
            pattern,
            format!("`{}` must be a regular expression with a group around the ID", pattern.value),
        )),
    };
    let mut ids: Vec<String> = section.ids.iter().map(pattern).collect::<Result<_, _>>()?;
    if ids.is_empty() {
        ids.push("(.*)".into());
    }
    Ok(Some(TagSearch {
        data_source: name.clone(),
        key: field(&section.key, Need::Referable)?,
        value: field(&section.value, Need::Referable)?,
        region: section.region.as_ref().map(|path| field(path, Need::String)).transpose()?,
        found: field(&section.found, Need::Field)?,
        ids,
    }))
}
