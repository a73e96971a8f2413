use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};
use serde_json::Value as Json;

use crate::ValueError;

/// A Terraform type. Serialises in Terraform's own notation, such as `["list","string"]`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Type {
    String,
    Number,
    Bool,
    /// Decided by each value, which then carries its type along.
    Dynamic,
    List(Box<Type>),
    Set(Box<Type>),
    Map(Box<Type>),
    Object(BTreeMap<String, Type>),
    Tuple(Vec<Type>),
}

impl Type {
    pub fn parse(notation: &[u8]) -> Result<Self, ValueError> {
        serde_json::from_slice(notation).map_err(|_| ValueError::new("not a Terraform type"))
    }

    pub(crate) fn notation(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    pub(crate) fn noun(&self) -> &'static str {
        match self {
            Type::String => "a string",
            Type::Number => "a number",
            Type::Bool => "a boolean",
            Type::Dynamic => "a value with its type",
            Type::List(_) => "a list",
            Type::Set(_) => "a set",
            Type::Map(_) => "a map",
            Type::Object(_) => "an object",
            Type::Tuple(_) => "a tuple of the declared length",
        }
    }

    pub(crate) fn mismatch(&self) -> ValueError {
        ValueError::new(format!("expected {}", self.noun()))
    }

    fn from_json(json: &Json) -> Option<Self> {
        if let Some(name) = json.as_str() {
            return match name {
                "string" => Some(Type::String),
                "number" => Some(Type::Number),
                "bool" => Some(Type::Bool),
                "dynamic" => Some(Type::Dynamic),
                _ => None,
            };
        }
        // An object type may list optional attributes third; they do not change the encoding.
        let (kind, argument) = (json.get(0)?.as_str()?, json.get(1)?);
        let element = || Self::from_json(argument).map(Box::new);
        Some(match kind {
            "list" => Type::List(element()?),
            "set" => Type::Set(element()?),
            "map" => Type::Map(element()?),
            "tuple" => Type::Tuple(
                argument.as_array()?.iter().map(Self::from_json).collect::<Option<_>>()?,
            ),
            "object" => {
                let attribute =
                    |(name, ty): (&String, &Json)| Some((name.clone(), Self::from_json(ty)?));
                Type::Object(argument.as_object()?.iter().map(attribute).collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }
}

impl Serialize for Type {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Type::String => "string".serialize(serializer),
            Type::Number => "number".serialize(serializer),
            Type::Bool => "bool".serialize(serializer),
            Type::Dynamic => "dynamic".serialize(serializer),
            Type::List(element) => ("list", element).serialize(serializer),
            Type::Set(element) => ("set", element).serialize(serializer),
            Type::Map(element) => ("map", element).serialize(serializer),
            Type::Object(attributes) => ("object", attributes).serialize(serializer),
            Type::Tuple(elements) => ("tuple", elements).serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Type {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_json(&Json::deserialize(deserializer)?)
            .ok_or_else(|| D::Error::custom("not a Terraform type"))
    }
}
