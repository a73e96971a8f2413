//! The first draft of a definition.

use std::collections::BTreeMap;

use jetbridge_model::definition::{Definition, Mistake, common_prefix};
use jetbridge_value::{PluginSchema, Shape, Type};

use crate::Files;

/// Up to this many types read well without groups.
const FEW: usize = 30;

const SECTIONS: &str = "
# In each section a key with `*` is a rule, and a key without is an exception.
# A file with `group: NAME` holds one service; its rules reach only that group.
#
# kinds:
#   TYPE: Thing
# externalNames:
#   TYPE:
#     argument: name
#     id: \"{project}/{externalName}\"
# references:
#   \"*\":
#     \"**.thing_id\": TYPE.id
# fields:
#   TYPE:
#     omit: [managed_elsewhere]
#     secret: [token]
#     localAccess: [source_file]
# connection:
#   TYPE:
#     url: \"https://{host}:{port}\"
# diff:
#   TYPE:
#     equalAsJson: [policy]
";

/// `pin` is the address of the plugin, if it has one.
pub fn starter_definition(schema: &PluginSchema, pin: Option<&str>) -> Result<Files, Mistake> {
    let prefix = common_prefix(schema);
    let defaults = Definition::parse([])?.resolve(schema).provider;
    let sample = schema.resources.keys().next().map_or("TYPE", String::as_str);
    let pin = pin.map(|address| format!("\n  plugin: {address:?}")).unwrap_or_default();
    let provider = format!(
        "format: 1

provider:
  name: {}{pin}
  typePrefix: {prefix:?}
  # Use a domain that you own, before anyone applies a manifest.
  domain: {}
  version: v1alpha1
  # Words that kinds spell in their own way, such as [ID, DNS, IPv6].
  acronyms: []
{}{}",
        defaults.name,
        defaults.cluster_domain,
        SECTIONS.replace("TYPE", sample),
        file_arguments(schema),
    );
    let mut files = vec![("provider.yaml".to_owned(), provider)];
    if schema.resources.len() > FEW {
        files.extend(services(schema, &prefix));
    }
    Ok(files)
}

/// A file for each first word that several types share.
fn services(schema: &PluginSchema, prefix: &str) -> Files {
    let mut counts = BTreeMap::<&str, usize>::new();
    for (word, _) in
        schema.resources.keys().filter_map(|name| name.strip_prefix(prefix)?.split_once('_'))
    {
        *counts.entry(word).or_default() += 1;
    }
    let is_group = |word: &str| {
        word != "provider"
            && word.starts_with(|c: char| c.is_ascii_lowercase())
            && word.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit())
    };
    let file = |(word, _)| {
        (format!("{word}.yaml"), format!("group: {word:?}\n\nkinds:\n  {prefix}{word}_*: \"*\"\n"))
    };
    counts.into_iter().filter(|(word, count)| *count > 1 && is_group(word)).map(file).collect()
}

/// No schema says which arguments reach into the controller's files, so a person has to.
fn file_arguments(schema: &PluginSchema) -> String {
    let mut lines = String::new();
    for (type_name, resource) in &schema.resources {
        for (name, field) in &resource.block.fields {
            let hints = name
                .split('_')
                .any(|word| ["file", "filename", "dir", "command", "program"].contains(&word));
            if hints && field.is_argument() && field.shape == Shape::Typed(Type::String) {
                lines += &format!("#   {type_name}: {name}\n");
            }
        }
    }
    match lines.is_empty() {
        true => lines,
        false => format!(
            "\n# List under `localAccess` those of these that read a local file or run a program:\n{lines}"
        ),
    }
}
