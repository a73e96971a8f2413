//! The plugin's schema, and values that follow it.

use anyhow::{Context, Result};
use jetbridge_value::{Type, Value, json, msgpack};
use prost::Message;
use serde_json::{Value as Json, json};

use super::wire::{tfplugin::*, tfplugin6::Attribute};

pub const THING: &str = "test_thing";
pub const FORCE_REPLACEMENT: [&str; 2] = ["name", "zone"];

/// The attributes of one block.
pub struct Shape(Vec<Attribute>);

fn optional(name: &str, ty: Json) -> Attribute {
    let r#type = ty.to_string().into_bytes();
    Attribute { name: name.into(), r#type, optional: true, ..Attribute::default() }
}

fn required(name: &str) -> Attribute {
    Attribute { required: true, optional: false, ..optional(name, json!("string")) }
}

pub fn provider() -> Shape {
    Shape(vec![required("cloud"), optional("rules", json!("dynamic"))])
}

pub fn thing() -> Shape {
    Shape(vec![
        Attribute { computed: true, optional: false, ..optional("id", json!("string")) },
        required("name"),
        optional("zone", json!("string")),
        optional("size", json!("number")),
        Attribute { sensitive: true, ..optional("password", json!("string")) },
        optional("tags", json!(["map", "string"])),
        optional("rules", json!("dynamic")),
    ])
}

pub fn whole() -> SchemaReply {
    let capabilities =
        ServerCapabilities { plan_destroy: false, get_provider_schema_optional: true };
    SchemaReply {
        provider: Some(provider().schema()),
        resources: [(THING.into(), thing().schema())].into(),
        lists: [(THING.into(), Shape(Vec::new()).schema())].into(),
        capabilities: Some(capabilities),
        ..SchemaReply::default()
    }
}

impl Shape {
    fn schema(&self) -> Schema {
        let attributes = self.0.iter().map(Message::encode_to_vec).collect();
        Schema { version: 0, block: Some(Block { attributes, ..Block::default() }) }
    }

    fn ty(&self) -> Result<Type> {
        let typed = |field: &Attribute| Ok((field.name.clone(), Type::parse(&field.r#type)?));
        Ok(Type::Object(self.0.iter().map(typed).collect::<Result<_>>()?))
    }

    pub fn decode(&self, encoded: Option<Encoded>) -> Result<Value> {
        Ok(msgpack::decode(&encoded.context("a value is missing")?.msgpack, &self.ty()?)?)
    }

    pub fn encode(&self, value: &Value) -> Result<Option<Encoded>> {
        Ok(Some(Encoded { msgpack: msgpack::encode(value, &self.ty()?)?, json: Vec::new() }))
    }

    pub fn parse(&self, text: &str) -> Result<Value> {
        Ok(json::decode(text, &self.ty()?)?)
    }

    pub fn json(&self, value: &Value) -> Result<Json> {
        Ok(serde_json::from_str(&json::encode(value, &self.ty()?)?)?)
    }
}
