//! Finds a type's fields by the paths that definitions use.

use std::collections::HashMap;

use jetbridge_value::{Block, Nesting, Shape, Type};

use super::mistake::suggestion;
use crate::FieldRules;

/// Every field of one type, at any depth.
pub struct Fields<'a> {
    owner: &'a str,
    by_name: HashMap<&'a str, Vec<FieldInfo>>,
}

pub struct FieldInfo {
    pub path: String,
    pub holds: Holds,
    pub is_argument: bool,
    pub is_secret: bool,
    pub deprecated: bool,
}

impl FieldInfo {
    /// Whether the schema or `rules` make a secret of it, or of a block around it.
    pub fn is_secret_under(&self, rules: &FieldRules) -> bool {
        let covers = |path: &String| {
            self.path
                .strip_prefix(path)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        self.is_secret || rules.secret.iter().chain(&rules.hidden).any(covers)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Holds {
    String,
    Number,
    /// A list or set of strings or numbers.
    Scalars,
    StringMap,
    /// A list or set of objects.
    Objects,
    Other,
}

/// What a setting asks of the field that it names.
#[derive(Clone, Copy)]
pub enum Need {
    Field,
    Argument,
    Objects,
    Referable,
    TopArgument,
    String,
    TopString,
    StringMap,
    TopStringMap,
    Scalar,
    TopStringField,
}

impl Need {
    pub fn is_met(self, field: &FieldInfo) -> bool {
        let top = || field.is_argument && !field.path.contains('.');
        match self {
            Need::Field => true,
            Need::Argument => field.is_argument,
            Need::Objects => field.holds == Holds::Objects,
            Need::Referable => {
                field.is_argument
                    && matches!(field.holds, Holds::String | Holds::Number | Holds::Scalars)
            }
            Need::TopArgument => top(),
            Need::String => field.is_argument && field.holds == Holds::String,
            Need::TopString => top() && field.holds == Holds::String,
            Need::StringMap => field.is_argument && field.holds == Holds::StringMap,
            Need::TopStringMap => top() && field.holds == Holds::StringMap,
            Need::Scalar => matches!(field.holds, Holds::String | Holds::Number),
            Need::TopStringField => !field.path.contains('.') && field.holds == Holds::String,
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Need::Field => "a field",
            Need::Argument => "an argument",
            Need::Objects => "a list or set of objects",
            Need::Referable => "an argument that holds a string, a number or a list of them",
            Need::TopArgument => "a top-level argument",
            Need::String => "a string argument",
            Need::TopString => "a top-level string argument",
            Need::StringMap => "an argument that holds a map of strings",
            Need::TopStringMap => "a top-level argument that holds a map of strings",
            Need::Scalar => "a string or a number",
            Need::TopStringField => "a top-level string",
        }
    }
}

impl<'a> Fields<'a> {
    pub fn of(owner: &'a str, block: &'a Block) -> Self {
        let mut fields = Self { owner, by_name: HashMap::new() };
        fields.add_block(block, "", true, false);
        fields
    }

    /// `a.b` is one field; `**.b` is every `b`, at any depth.
    pub fn find(&self, path: &str) -> impl Iterator<Item = &FieldInfo> {
        let named = self.by_name.get(path.rsplit('.').next().unwrap_or_default());
        named.into_iter().flatten().filter(move |field| match path.strip_prefix("**.") {
            Some(end) => {
                field.path.strip_suffix(end).is_some_and(|s| s.is_empty() || s.ends_with('.'))
            }
            None => field.path == path,
        })
    }

    pub fn get(&self, path: &str) -> Option<&FieldInfo> {
        self.find(path).next()
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.by_name.keys().copied()
    }

    /// Why `path` gives nothing that meets `need`.
    pub fn explain(&self, path: &str, need: Need) -> String {
        if self.get(path).is_some() {
            return format!("`{path}` of {} is not {}", self.owner, need.noun());
        }
        let paths = self.by_name.values().flatten().map(|field| field.path.as_str());
        format!("{} has no field `{path}`{}", self.owner, suggestion(path, paths))
    }

    pub fn explain_secret_fact(&self, path: &str) -> String {
        format!(
            "`{path}` of {} is secret, and facts appear in IDs and messages; choose another field",
            self.owner
        )
    }

    fn add_block(&mut self, block: &'a Block, prefix: &str, settable: bool, secret: bool) {
        for (name, field) in &block.fields {
            let mut info = FieldInfo {
                path: format!("{prefix}{name}"),
                holds: Holds::Other,
                is_argument: settable && field.is_argument(),
                is_secret: secret || field.is_secret(),
                deprecated: field.deprecated,
            };
            match &field.shape {
                Shape::Typed(ty) => self.add_typed(name, ty, info),
                Shape::Attributes(nested) | Shape::Blocks(nested) => {
                    self.add_block(
                        &nested.block,
                        &format!("{}.", info.path),
                        info.is_argument,
                        info.is_secret,
                    );
                    if matches!(nested.nesting, Nesting::List | Nesting::Set) {
                        info.holds = Holds::Objects;
                    }
                    self.by_name.entry(name).or_default().push(info);
                }
            }
        }
    }

    fn add_typed(&mut self, name: &'a str, ty: &'a Type, info: FieldInfo) {
        let mut element = ty;
        while let Type::List(inner) | Type::Set(inner) | Type::Map(inner) = element {
            element = inner;
        }
        if let Type::Object(attributes) = element {
            for (name, ty) in attributes {
                self.add_typed(
                    name,
                    ty,
                    FieldInfo { path: format!("{}.{name}", info.path), ..info },
                );
            }
        }
        let holds = match ty {
            Type::String => Holds::String,
            Type::Number => Holds::Number,
            Type::Map(inner) if **inner == Type::String => Holds::StringMap,
            Type::List(inner) | Type::Set(inner) => match **inner {
                Type::String | Type::Number => Holds::Scalars,
                Type::Object(_) => Holds::Objects,
                _ => Holds::Other,
            },
            _ => Holds::Other,
        };
        self.by_name.entry(name).or_default().push(FieldInfo { holds, ..info });
    }
}
