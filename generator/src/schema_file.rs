//! Reads the output of `terraform providers schema -json`.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Context, Result, bail, ensure};
use jetbridge_value::{Block, Field, Nested, Nesting, PluginSchema, ResourceSchema, Shape, Type};
use serde::Deserialize;

use crate::read_text;

#[derive(Deserialize)]
struct Document {
    format_version: String,
    #[serde(default)]
    provider_schemas: BTreeMap<String, ProviderJson>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ProviderJson {
    provider: SchemaJson,
    resource_schemas: BTreeMap<String, SchemaJson>,
    data_source_schemas: BTreeMap<String, SchemaJson>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SchemaJson {
    version: i64,
    block: BlockJson,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct BlockJson {
    attributes: BTreeMap<String, AttributeJson>,
    block_types: BTreeMap<String, NestedJson>,
    description: String,
    deprecated: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct AttributeJson {
    r#type: Option<Type>,
    nested_type: Option<NestedJson>,
    description: String,
    required: bool,
    optional: bool,
    computed: bool,
    sensitive: bool,
    write_only: bool,
    deprecated: bool,
}

/// A nested block has `block`; a nested attribute has `attributes`.
#[derive(Deserialize)]
struct NestedJson {
    nesting_mode: Nesting,
    #[serde(default)]
    block: BlockJson,
    #[serde(default)]
    attributes: BTreeMap<String, AttributeJson>,
    #[serde(default)]
    min_items: u64,
    #[serde(default)]
    max_items: u64,
}

/// Where the file describes several plugins, takes the one whose types start with `type_prefix`.
pub fn read_schema(path: &Path, type_prefix: Option<&str>) -> Result<PluginSchema> {
    parse(&read_text(path)?, type_prefix).with_context(|| {
        format!("cannot use {} as the output of `terraform providers schema -json`", path.display())
    })
}

fn parse(text: &str, type_prefix: Option<&str>) -> Result<PluginSchema> {
    let Document { format_version, provider_schemas: mut plugins } =
        match serde_json::from_str(text) {
            Err(error) if error.is_eof() => {
                bail!("it ends too early, at line {}; write it again", error.line())
            }
            other => other?,
        };
    ensure!(
        format_version.starts_with(['0', '1']),
        "its format is {format_version}, and this release reads 1.x"
    );
    ensure!(!plugins.is_empty(), "it describes no plugin; run `terraform init` first");
    let all = plugins.keys().cloned().collect::<Vec<_>>().join(", ");
    if let Some(prefix) = type_prefix.filter(|_| plugins.len() > 1) {
        plugins.retain(|_, plugin| {
            plugin.resource_schemas.keys().any(|name| name.starts_with(prefix))
        });
    }
    let (Some((_, plugin)), true) = (plugins.pop_first(), plugins.is_empty()) else {
        bail!("it describes {all}; keep one, or give a definition whose `typePrefix` picks one");
    };
    let resource = |(name, schema): (String, SchemaJson)| {
        let block = block(schema.block).with_context(|| format!("in {name}"))?;
        Ok((name, ResourceSchema { version: schema.version, block, ..Default::default() }))
    };
    let data_source = |entry| resource(entry).map(|(name, schema)| (name, schema.block));
    Ok(PluginSchema {
        provider: block(plugin.provider.block)?,
        resources: plugin.resource_schemas.into_iter().map(resource).collect::<Result<_>>()?,
        data_sources: plugin
            .data_source_schemas
            .into_iter()
            .map(data_source)
            .collect::<Result<_>>()?,
        ..PluginSchema::default()
    })
}

fn block(json: BlockJson) -> Result<Block> {
    let mut fields = BTreeMap::new();
    for (name, attribute) in json.attributes {
        let AttributeJson {
            description,
            required,
            optional,
            computed,
            sensitive,
            write_only,
            deprecated,
            ..
        } = attribute;
        let shape = match (attribute.r#type, attribute.nested_type) {
            (_, Some(inner)) => Shape::Attributes(nested(inner)?),
            (Some(ty), None) => Shape::Typed(ty),
            (None, None) => bail!("attribute `{name}` has no type"),
        };
        let field = Field {
            shape,
            required,
            optional,
            computed,
            sensitive,
            write_only,
            deprecated,
            description,
        };
        fields.insert(name, field);
    }
    for (name, mut inner) in json.block_types {
        let (deprecated, description) =
            (inner.block.deprecated, std::mem::take(&mut inner.block.description));
        fields.insert(name, Field { deprecated, description, ..Field::blocks(nested(inner)?) });
    }
    Ok(Block { fields, description: json.description })
}

fn nested(mut json: NestedJson) -> Result<Nested> {
    json.block.attributes.append(&mut json.attributes);
    let NestedJson { nesting_mode: nesting, min_items, max_items, .. } = json;
    Ok(Nested { nesting, block: block(json.block)?, min_items, max_items })
}
