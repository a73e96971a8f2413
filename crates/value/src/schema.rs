use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Path, Type, Value};

/// What a plugin says of itself.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct PluginSchema {
    pub provider: Block,
    pub resources: BTreeMap<String, ResourceSchema>,
    pub data_sources: BTreeMap<String, Block>,
    /// The shape of the module metadata that some plugins expect along with each call.
    pub provider_meta: Option<Block>,
    pub capabilities: Capabilities,
}

/// The defaults are safe for a plugin of which nothing is known.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Capabilities {
    /// A process works without having been asked for its schema.
    pub schema_optional: bool,
    pub plans_destroy: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ResourceSchema {
    pub version: i64,
    pub block: Block,
    /// The arguments with which the type can be listed, if it can.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub list: Option<Block>,
    /// The attributes by which it can be imported in place of an ID.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub identity: Option<Block>,
}

/// The attributes and nested blocks of one object, which share one namespace.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Block {
    pub fields: BTreeMap<String, Field>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
}

/// An attribute or a nested block. A block counts as required if it has a minimum, else as optional.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Field {
    pub shape: Shape,
    #[serde(default, skip_serializing_if = "is_default")]
    pub required: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub optional: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub computed: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub sensitive: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub write_only: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub deprecated: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    /// An attribute of a plain type.
    Typed(Type),
    /// An attribute whose objects have attributes with flags of their own (protocol 6).
    Attributes(Nested),
    /// A nested block. Unlike an attribute, a collection of blocks is never null on the wire.
    Blocks(Nested),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Nested {
    pub nesting: Nesting,
    pub block: Block,
    #[serde(default, skip_serializing_if = "is_default")]
    pub min_items: u64,
    /// Zero means no limit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub max_items: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Nesting {
    Single,
    /// Like `Single`, but an absent block is sent as an object of nulls.
    Group,
    List,
    Set,
    Map,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Field {
    /// An optional field. Set other flags with struct update syntax.
    pub fn optional(shape: Shape) -> Self {
        Self {
            shape,
            required: false,
            optional: true,
            computed: false,
            sensitive: false,
            write_only: false,
            deprecated: false,
            description: String::new(),
        }
    }

    pub fn blocks(nested: Nested) -> Self {
        let required = nested.min_items > 0;
        Self { required, optional: !required, ..Self::optional(Shape::Blocks(nested)) }
    }

    /// Whether a configuration may set it.
    pub fn is_argument(&self) -> bool {
        self.required || self.optional
    }

    pub fn is_secret(&self) -> bool {
        self.sensitive || self.write_only
    }

    pub fn nested(&self) -> Option<&Nested> {
        match &self.shape {
            Shape::Typed(_) => None,
            Shape::Attributes(nested) | Shape::Blocks(nested) => Some(nested),
        }
    }

    pub fn implied_type(&self) -> Type {
        let nested = match &self.shape {
            Shape::Typed(ty) => return ty.clone(),
            Shape::Attributes(nested) | Shape::Blocks(nested) => nested,
        };
        let object = nested.block.implied_type();
        match nested.nesting {
            Nesting::Single | Nesting::Group => object,
            Nesting::List => Type::List(Box::new(object)),
            Nesting::Set => Type::Set(Box::new(object)),
            Nesting::Map => Type::Map(Box::new(object)),
        }
    }
}

impl Nested {
    /// Rebuilds `value` with each of its objects changed. Null and unknown parts stay as they are.
    pub fn map_objects(&self, value: &Value, change: &mut dyn FnMut(&Value) -> Value) -> Value {
        let mut each = |object: &Value| match object {
            Value::Map(_) => change(object),
            other => other.clone(),
        };
        match (self.nesting, value) {
            (Nesting::Single | Nesting::Group, _) => each(value),
            (_, Value::List(objects)) => Value::List(objects.iter().map(each).collect()),
            (_, Value::Set(objects)) => Value::set(objects.iter().map(each)),
            (_, Value::Map(objects)) => {
                Value::Map(objects.iter().map(|(k, v)| (k.clone(), each(v))).collect())
            }
            _ => value.clone(),
        }
    }

    /// The objects in `value`, which lies at `path`, each with its own path.
    pub fn objects<'a>(&self, value: &'a Value, path: &Path) -> Vec<(Path, &'a Value)> {
        match self.nesting {
            Nesting::Single | Nesting::Group if value.is_null() => Vec::new(),
            Nesting::Single | Nesting::Group => vec![(path.clone(), value)],
            Nesting::Map => value.entries().map(|(key, object)| (path.join(key), object)).collect(),
            Nesting::List | Nesting::Set => {
                value.elements().iter().enumerate().map(|(i, o)| (path.join(i), o)).collect()
            }
        }
    }
}

impl Block {
    pub fn implied_type(&self) -> Type {
        Type::Object(
            self.fields.iter().map(|(name, field)| (name.clone(), field.implied_type())).collect(),
        )
    }

    /// Rebuilds `object` field by field, innermost first. Missing fields count as null.
    pub fn rebuild(&self, object: &Value, change: &dyn Fn(&Field, Value) -> Value) -> Value {
        let field = |(name, field): (&String, &Field)| {
            let value = match field.nested() {
                Some(nested) => nested.map_objects(object.get(name), &mut |inner| {
                    nested.block.rebuild(inner, change)
                }),
                None => object.get(name).clone(),
            };
            (name.clone(), change(field, value))
        };
        Value::Map(self.fields.iter().map(field).collect())
    }

    /// Calls `visit` for each field of `object`, outermost first. It returns whether to go deeper.
    pub fn walk<'a>(
        &'a self,
        object: &'a Value,
        visit: &mut dyn FnMut(&Path, &'a Field, &'a Value) -> bool,
    ) {
        self.walk_at(object, &Path::default(), visit);
    }

    fn walk_at<'a>(
        &'a self,
        object: &'a Value,
        at: &Path,
        visit: &mut dyn FnMut(&Path, &'a Field, &'a Value) -> bool,
    ) {
        for (name, field) in &self.fields {
            let (path, value) = (at.join(name), object.get(name));
            if let (true, Some(nested)) = (visit(&path, field, value), field.nested()) {
                for (path, inner) in nested.objects(value, &path) {
                    nested.block.walk_at(inner, &path, visit);
                }
            }
        }
    }

    /// Puts a configuration in wire form: every field is present, and absent blocks become empty ones.
    pub fn complete(&self, config: &Value) -> Value {
        self.rebuild(config, &|field, value| match (&field.shape, value) {
            (Shape::Blocks(nested), Value::Null) => match nested.nesting {
                Nesting::Single => Value::Null,
                Nesting::Group => nested.block.complete(&Value::Null),
                Nesting::List => Value::List(Vec::new()),
                Nesting::Set => Value::Set(Vec::new()),
                Nesting::Map => Value::Map(BTreeMap::new()),
            },
            (_, value) => value,
        })
    }

    /// What a configuration could say of `state`: computed-only attributes become null.
    pub fn arguments_of(&self, state: &Value) -> Value {
        self.rebuild(state, &|field, value| if field.is_argument() { value } else { Value::Null })
    }

    /// Write-only values must never reach a plan or a stored state.
    pub fn without_write_only(&self, object: &Value) -> Value {
        self.rebuild(object, &|field, value| if field.write_only { Value::Null } else { value })
    }

    pub fn without_secrets(&self, object: &Value) -> Value {
        self.rebuild(object, &|field, value| if field.is_secret() { Value::Null } else { value })
    }

    /// Whether any field, at any depth, is sensitive or write-only.
    pub fn holds_secrets(&self) -> bool {
        self.fields.values().any(|field| {
            field.is_secret() || field.nested().is_some_and(|n| n.block.holds_secrets())
        })
    }
}
