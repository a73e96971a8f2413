use std::collections::BTreeMap;

use crate::{Number, Path, Step, Type};

/// A Terraform value. Its type comes from a schema, except under [`Value::Dynamic`].
///
/// Values hold secrets: never log one.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value {
    #[default]
    Null,
    /// Known only after apply.
    Unknown(Box<Refinements>),
    Bool(bool),
    Number(Number),
    String(String),
    /// A list or a tuple.
    List(Vec<Value>),
    /// In canonical order; build it with [`Value::set`].
    Set(Vec<Value>),
    /// A map or an object.
    Map(BTreeMap<String, Value>),
    Dynamic(Box<(Type, Value)>),
}

/// What is already known of an unknown value. A bound's flag says whether it is inclusive.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Refinements {
    pub null: Option<bool>,
    pub prefix: Option<String>,
    pub lower: Option<(Number, bool)>,
    pub upper: Option<(Number, bool)>,
    pub min_length: Option<u64>,
    pub max_length: Option<u64>,
}

impl Value {
    pub fn unknown() -> Self {
        Value::Unknown(Box::default())
    }

    /// Sorts and deduplicates. Elements with unknown parts all stay, since they may turn out to differ.
    pub fn set(elements: impl IntoIterator<Item = Value>) -> Self {
        let mut elements: Vec<Value> = elements.into_iter().collect();
        elements.sort();
        elements.dedup_by(|a, b| a == b && a.is_wholly_known());
        Value::Set(elements)
    }

    pub fn object<'a>(attributes: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        Value::Map(attributes.into_iter().map(|(name, value)| (name.to_owned(), value)).collect())
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Value::Null)
    }

    /// Null, or a collection without elements.
    pub fn is_empty(&self) -> bool {
        match self {
            Value::Null => true,
            Value::List(elements) | Value::Set(elements) => elements.is_empty(),
            Value::Map(entries) => entries.is_empty(),
            _ => false,
        }
    }

    /// Empty, or what the legacy plugin SDK stores for an unset scalar.
    pub fn is_zero(&self) -> bool {
        match self {
            Value::Bool(flag) => !flag,
            Value::Number(number) => number.as_i64() == Some(0),
            Value::String(text) => text.is_empty(),
            _ => self.is_empty(),
        }
    }

    pub fn is_wholly_known(&self) -> bool {
        match self {
            Value::Unknown(_) => false,
            Value::List(elements) | Value::Set(elements) => {
                elements.iter().all(Value::is_wholly_known)
            }
            Value::Map(entries) => entries.values().all(Value::is_wholly_known),
            Value::Dynamic(typed) => typed.1.is_wholly_known(),
            _ => true,
        }
    }

    /// The value itself, without the type that a dynamic one carries.
    pub fn concrete(&self) -> &Value {
        match self {
            Value::Dynamic(typed) => typed.1.concrete(),
            other => other,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        match self.concrete() {
            Value::String(text) => Some(text),
            _ => None,
        }
    }

    /// A known string, number or boolean as text.
    pub fn to_text(&self) -> Option<String> {
        match self.concrete() {
            Value::String(text) => Some(text.clone()),
            Value::Number(number) => Some(number.to_string()),
            Value::Bool(flag) => Some(flag.to_string()),
            _ => None,
        }
    }

    /// The elements of a list or set. Anything else, null included, has none.
    pub fn elements(&self) -> &[Value] {
        match self.concrete() {
            Value::List(elements) | Value::Set(elements) => elements,
            _ => &[],
        }
    }

    /// The entries of a map or object. Anything else, null included, has none.
    pub fn entries(&self) -> impl Iterator<Item = (&String, &Value)> {
        let entries = match self.concrete() {
            Value::Map(entries) => Some(entries),
            _ => None,
        };
        entries.into_iter().flatten()
    }

    /// An attribute or map entry; null where there is none.
    pub fn get(&self, name: &str) -> &Value {
        match self.concrete() {
            Value::Map(entries) => entries.get(name).unwrap_or(&Value::Null),
            _ => &Value::Null,
        }
    }

    /// The value at `path`; null where there is none.
    pub fn at(&self, path: &Path) -> &Value {
        path.0.iter().fold(self, |value, step| match step {
            Step::Name(name) => value.get(name),
            Step::Index(index) => value.elements().get(*index).unwrap_or(&Value::Null),
        })
    }

    /// Sets an attribute or map entry, making a map of null.
    pub fn insert(&mut self, name: &str, value: Value) {
        if self.is_null() {
            *self = Value::Map(BTreeMap::new());
        }
        if let Value::Map(entries) = self {
            entries.insert(name.to_owned(), value);
        }
    }

    /// Replaces the value at `path`. Returns false, and changes nothing, if its parent is missing.
    pub fn replace_at(&mut self, path: &Path, value: Value) -> bool {
        self.replace_under(&path.0, value)
    }

    fn replace_under(&mut self, steps: &[Step], value: Value) -> bool {
        let Some((step, rest)) = steps.split_first() else {
            *self = value;
            return true;
        };
        match (&mut *self, step) {
            (Value::Map(entries), Step::Name(name)) if rest.is_empty() => {
                entries.insert(name.clone(), value);
                true
            }
            (Value::Map(entries), Step::Name(name)) => {
                entries.get_mut(name).is_some_and(|inner| inner.replace_under(rest, value))
            }
            (Value::List(elements), Step::Index(index)) => {
                elements.get_mut(*index).is_some_and(|inner| inner.replace_under(rest, value))
            }
            (Value::Set(elements), Step::Index(index)) => {
                let replaced =
                    elements.get_mut(*index).is_some_and(|inner| inner.replace_under(rest, value));
                *self = Value::set(std::mem::take(elements));
                replaced
            }
            _ => false,
        }
    }

    /// Turns unknowns into nulls. A failed apply may leave some, and stored state cannot hold them.
    pub fn without_unknowns(self) -> Value {
        match self {
            Value::Unknown(_) => Value::Null,
            Value::List(elements) => {
                Value::List(elements.into_iter().map(Value::without_unknowns).collect())
            }
            Value::Set(elements) => Value::set(elements.into_iter().map(Value::without_unknowns)),
            Value::Map(entries) => {
                Value::Map(entries.into_iter().map(|(k, v)| (k, v.without_unknowns())).collect())
            }
            Value::Dynamic(typed) => {
                Value::Dynamic(Box::new((typed.0, typed.1.without_unknowns())))
            }
            known => known,
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Value::String(text.to_owned())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Value::String(text)
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Value::Bool(flag)
    }
}

impl From<i64> for Value {
    fn from(integer: i64) -> Self {
        Value::Number(integer.into())
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(option: Option<T>) -> Self {
        option.map_or(Value::Null, Into::into)
    }
}
