use std::collections::BTreeMap;

use jetbridge_value::{Number, Type, Value};
use serde_json::Value as Json;

use crate::{FieldError, Form, Object, Property, SecretForm, SecretRef, Secrets};

/// What kind of JSON is being read.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// A spec, whose secret references are resolved.
    Spec { secrets: &'a Secrets, own_namespace: Option<&'a str> },
    /// A spec whose secret arguments are taken as absent.
    SpecWithoutSecrets,
    /// A `status.atProvider`, perhaps another controller's. What does not fit is taken as absent.
    Status,
    /// The JSON inside a Secret, which holds even secret fields as plain values.
    Plain,
}

/// Turns manifest JSON into a Terraform object. Whatever is absent, blocks included, is null.
pub struct Reader<'a>(pub Source<'a>);

/// Stands in a previewed spec for a value that only an apply will supply. No CRD admits it.
pub fn unknown() -> Json {
    serde_json::json!({"known after apply": true})
}

fn expected(at: &str, what: &str) -> FieldError {
    FieldError::new(at, format!("must be {what}"))
}

impl Reader<'_> {
    pub fn object(&self, object: &Object, json: &Json, at: &str) -> Result<Value, FieldError> {
        if !json.is_object() && !json.is_null() {
            return Err(expected(at, "an object"));
        }
        let mut given = json.as_object().into_iter().flat_map(|fields| fields.keys());
        if let Some(name) = given.find(|name| !self.knows(object, name)) {
            return Err(FieldError::new(
                format!("{at}.{name}"),
                "is not a field of this kind; remove it",
            ));
        }
        let property =
            |property: &Property| Ok((property.name.clone(), self.property(property, json, at)?));
        object.properties.iter().map(property).collect::<Result<_, _>>().map(Value::Map)
    }

    fn knows(&self, object: &Object, name: &str) -> bool {
        let is_property = |property: &Property| {
            let reference = property.reference.as_ref();
            match self.0 {
                Source::Plain => property.json == name,
                _ if !property.in_spec => false,
                _ if property.secret => name.strip_suffix("SecretRef") == Some(&property.json),
                _ => {
                    property.json == name
                        || reference
                            .is_some_and(|r| r.ref_field == name || r.selector_field == name)
                }
            }
        };
        matches!(self.0, Source::Status)
            || object.properties.iter().any(is_property)
            || object.extras.iter().any(|extra| extra.name() == name)
    }

    fn property(&self, property: &Property, parent: &Json, at: &str) -> Result<Value, FieldError> {
        let plain = || match &parent[&property.json] {
            Json::Null => Ok(Value::Null),
            json => self.form(&property.form, json, &format!("{at}.{}", property.json)),
        };
        match self.0 {
            Source::Plain => plain(),
            Source::Status => Ok(plain().unwrap_or_default()),
            _ if !property.in_spec => Ok(Value::Null),
            _ if !property.secret => plain(),
            Source::SpecWithoutSecrets => Ok(Value::Null),
            Source::Spec { secrets, own_namespace } => {
                let name = property.spec_name();
                secret(property, &parent[&name], &format!("{at}.{name}"), secrets, own_namespace)
            }
        }
    }

    pub fn form(&self, form: &Form, json: &Json, at: &str) -> Result<Value, FieldError> {
        let elements = |element: &Form, items: &[Json]| -> Result<Vec<Value>, FieldError> {
            items
                .iter()
                .enumerate()
                .map(|(i, item)| self.form(element, item, &format!("{at}[{i}]")))
                .collect()
        };
        Ok(match (form, json) {
            (_, Json::Null) => Value::Null,
            (Form::String, Json::String(text)) => text.as_str().into(),
            (Form::Bool, Json::Bool(flag)) => Value::Bool(*flag),
            (Form::Number, Json::Number(number)) => Value::Number(exact(number, at)?),
            (Form::String | Form::Number, Json::Object(_)) if *json == unknown() => {
                Value::unknown()
            }
            (Form::Any, json) => Value::Dynamic(Box::new(infer(json, at)?)),
            (Form::List(element), Json::Array(items)) => Value::List(elements(element, items)?),
            (Form::Set(element), Json::Array(items)) => Value::set(elements(element, items)?),
            (Form::Tuple(forms), Json::Array(items)) if forms.len() == items.len() => {
                let item = |(i, (form, item)): (usize, (&Form, &Json))| {
                    self.form(form, item, &format!("{at}[{i}]"))
                };
                Value::List(
                    forms.iter().zip(items).enumerate().map(item).collect::<Result<_, _>>()?,
                )
            }
            (Form::Map(element), Json::Object(entries)) => {
                let entry = |(key, json): (&String, &Json)| {
                    Ok((key.clone(), self.form(element, json, &format!("{at}[{key}]"))?))
                };
                Value::Map(entries.iter().map(entry).collect::<Result<_, FieldError>>()?)
            }
            (Form::Object(object), json) => self.object(object, json, at)?,
            (Form::Embedded { object, set: true }, json) => {
                Value::set([self.object(object, json, at)?])
            }
            (Form::Embedded { object, set: false }, json) => {
                Value::List(vec![self.object(object, json, at)?])
            }
            (Form::String, _) => return Err(expected(at, "a string")),
            (Form::Bool, _) => return Err(expected(at, "true or false")),
            (Form::Number, _) => return Err(expected(at, "a number")),
            (Form::List(_) | Form::Set(_), _) => return Err(expected(at, "a list")),
            (Form::Tuple(forms), _) => {
                return Err(expected(at, &format!("a list of {} values", forms.len())));
            }
            (Form::Map(_), _) => return Err(expected(at, "a map")),
        })
    }
}

fn exact(number: &serde_json::Number, at: &str) -> Result<Number, FieldError> {
    number.to_string().parse().map_err(|_| expected(at, "a number"))
}

/// Types free-form JSON as Terraform types a literal: arrays are tuples, and maps are objects.
fn infer(json: &Json, at: &str) -> Result<(Type, Value), FieldError> {
    Ok(match json {
        Json::Null => (Type::Dynamic, Value::Null),
        Json::Bool(flag) => (Type::Bool, Value::Bool(*flag)),
        Json::Number(number) => (Type::Number, Value::Number(exact(number, at)?)),
        Json::String(text) => (Type::String, text.as_str().into()),
        Json::Array(items) => {
            let (types, values) =
                items.iter().map(|item| infer(item, at)).collect::<Result<_, _>>()?;
            (Type::Tuple(types), Value::List(values))
        }
        Json::Object(entries) => {
            let entry = |(key, json): (&String, &Json)| {
                infer(json, at).map(|(ty, v)| ((key.clone(), ty), (key.clone(), v)))
            };
            let (types, values) = entries.iter().map(entry).collect::<Result<_, _>>()?;
            (Type::Object(types), Value::Map(values))
        }
    })
}

fn secret(
    property: &Property,
    json: &Json,
    at: &str,
    secrets: &Secrets,
    own_namespace: Option<&str>,
) -> Result<Value, FieldError> {
    if json.is_null() {
        return Ok(Value::Null);
    }
    let text = |json: &Json| secrets.text(&SecretRef::parse(json, at, own_namespace)?);
    match property.secret_form() {
        SecretForm::Key if property.form == Form::String => Ok(text(json)?.into()),
        SecretForm::Key => {
            // The reader's own message could name keys that are part of the secret.
            let unfit =
                || FieldError::new(at, "the Secret's value must be JSON that fits this field");
            let inner = serde_json::from_str(text(json)?).map_err(|_| unfit())?;
            Reader(Source::Plain).form(&property.form, &inner, at).map_err(|_| unfit())
        }
        SecretForm::Keys => {
            let items = json.as_array().ok_or_else(|| expected(at, "a list"))?;
            let items = items
                .iter()
                .map(|item| text(item).map(Value::from))
                .collect::<Result<Vec<_>, _>>()?;
            Ok(if matches!(property.form, Form::Set(_)) {
                Value::set(items)
            } else {
                Value::List(items)
            })
        }
        SecretForm::Whole => {
            let whole = SecretRef::parse(json, at, own_namespace)?;
            let entry = |key: &String| {
                Ok((
                    key.clone(),
                    secrets.text(&SecretRef { key: Some(key.clone()), ..whole.clone() })?.into(),
                ))
            };
            secrets
                .whole(&whole)?
                .keys()
                .map(entry)
                .collect::<Result<BTreeMap<_, _>, _>>()
                .map(Value::Map)
        }
    }
}
