//! A plugin's schema, from the wire.

use jetbridge_value::{
    Block, Capabilities, Field, Nested, Nesting, PluginSchema, ResourceSchema, Shape, Type,
    ValueError,
};
use prost::Message;

use crate::{
    handshake::Protocol,
    wire::{tfplugin, tfplugin5, tfplugin6},
};

pub fn convert(
    mut reply: tfplugin::SchemaReply,
    mut identities: tfplugin::IdentitySchemasReply,
    protocol: Protocol,
) -> Result<PluginSchema, ValueError> {
    let top = |schema: tfplugin::Schema| block(schema.block.unwrap_or_default(), protocol);
    let mut lists = std::mem::take(&mut reply.lists);
    let resource = |(name, schema): (String, tfplugin::Schema)| {
        let version = schema.version;
        let block = top(schema).map_err(|error| error.under(&name))?;
        let list = lists.remove(&name).map(top).transpose()?;
        let identity = identities.identities.remove(&name).map(identity).transpose()?;
        Ok((name, ResourceSchema { version, block, list, identity }))
    };
    let data_source = |(name, schema)| Ok((name, top(schema)?));
    Ok(PluginSchema {
        capabilities: capabilities(&reply),
        provider: top(reply.provider.unwrap_or_default())?,
        resources: reply.resources.into_iter().map(resource).collect::<Result<_, ValueError>>()?,
        data_sources: reply
            .data_sources
            .into_iter()
            .map(data_source)
            .collect::<Result<_, ValueError>>()?,
        provider_meta: reply
            .provider_meta
            .filter(|schema| schema.block.is_some())
            .map(top)
            .transpose()?,
    })
}

fn identity(wire: tfplugin::identity_schemas_reply::IdentitySchema) -> Result<Block, ValueError> {
    let field = |wire: tfplugin::identity_schemas_reply::Attribute| {
        let (field, required) =
            (Field::optional(Shape::Typed(Type::parse(&wire.r#type)?)), wire.required_for_import);
        Ok((wire.name, Field { required, optional: !required, ..field }))
    };
    let fields = wire.attributes.into_iter().map(field).collect::<Result<_, ValueError>>()?;
    Ok(Block { fields, ..Block::default() })
}

pub fn capabilities(reply: &tfplugin::SchemaReply) -> Capabilities {
    let given = reply.capabilities.unwrap_or_default();
    Capabilities {
        schema_optional: given.get_provider_schema_optional,
        plans_destroy: given.plan_destroy,
    }
}

fn block(wire: tfplugin::Block, protocol: Protocol) -> Result<Block, ValueError> {
    let attributes =
        wire.attributes.iter().map(|bytes| attribute(decode_attribute(bytes, protocol)?));
    let blocks = wire.blocks.into_iter().map(|wire| {
        let nesting = nesting(wire.nesting())?;
        let inner = wire.block.unwrap_or_default();
        let (deprecated, description) = (inner.deprecated, inner.description.clone());
        let (min_items, max_items) =
            (wire.min_items.max(0).unsigned_abs(), wire.max_items.max(0).unsigned_abs());
        let field =
            Field::blocks(Nested { nesting, block: block(inner, protocol)?, min_items, max_items });
        Ok((wire.name, Field { deprecated, description, ..field }))
    });
    Ok(Block {
        fields: attributes.chain(blocks).collect::<Result<_, _>>()?,
        description: wire.description,
    })
}

fn decode_attribute(bytes: &[u8], protocol: Protocol) -> Result<tfplugin6::Attribute, ValueError> {
    let decoded = match protocol {
        Protocol::V6 => tfplugin6::Attribute::decode(bytes),
        Protocol::V5 => tfplugin5::Attribute::decode(bytes).map(|old| tfplugin6::Attribute {
            name: old.name,
            r#type: old.r#type,
            description: old.description,
            required: old.required,
            optional: old.optional,
            computed: old.computed,
            sensitive: old.sensitive,
            deprecated: old.deprecated,
            write_only: old.write_only,
            nested: None,
        }),
    };
    decoded.map_err(|error| ValueError::new(error.to_string()))
}

fn attribute(wire: tfplugin6::Attribute) -> Result<(String, Field), ValueError> {
    let tfplugin6::Attribute {
        name,
        required,
        optional,
        computed,
        sensitive,
        write_only,
        deprecated,
        description,
        ..
    } = wire;
    let shape = match wire.nested {
        None => Shape::Typed(Type::parse(&wire.r#type).map_err(|error| error.under(&name))?),
        Some(nested) => {
            let nesting = nesting(nested.nesting())?;
            let fields = nested.attributes.into_iter().map(attribute).collect::<Result<_, _>>()?;
            Shape::Attributes(Nested {
                nesting,
                block: Block { fields, ..Block::default() },
                min_items: 0,
                max_items: 0,
            })
        }
    };
    Ok((
        name,
        Field {
            shape,
            required,
            optional,
            computed,
            sensitive,
            write_only,
            deprecated,
            description,
        },
    ))
}

fn nesting(wire: tfplugin::Nesting) -> Result<Nesting, ValueError> {
    match wire {
        tfplugin::Nesting::Single => Ok(Nesting::Single),
        tfplugin::Nesting::Group => Ok(Nesting::Group),
        tfplugin::Nesting::List => Ok(Nesting::List),
        tfplugin::Nesting::Set => Ok(Nesting::Set),
        tfplugin::Nesting::Map => Ok(Nesting::Map),
        tfplugin::Nesting::Unset => Err(ValueError::new("unknown nesting mode")),
    }
}
