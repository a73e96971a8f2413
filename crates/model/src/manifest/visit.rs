use jetbridge_value::{Path, Value};
use serde_json::Value as Json;

use crate::{FieldError, Form, Object, Property, SecretForm, SecretRef};

/// Where an object lies in a spec.
#[derive(Debug, Clone, Default)]
pub struct Place {
    /// In manifest spelling, from the root that the visit was given.
    pub field: String,
    /// As a JSON pointer from the visited JSON.
    pub pointer: String,
    /// Server-side apply treats a list as one value, which its author owns whole.
    pub in_list: bool,
}

/// A property, with the object of the spec that could set it.
pub struct Holder<'a> {
    pub property: &'a Property,
    pub json: &'a Json,
    pub place: Place,
}

/// The secret properties and those with references, in every object that a spec holds.
pub fn visit<'a>(object: &'a Object, json: &'a Json, root: &str) -> Vec<Holder<'a>> {
    let mut found = Vec::new();
    visit_object(object, json, &Place { field: root.to_owned(), ..Place::default() }, &mut found);
    found
}

impl Place {
    fn child(&self, spelled: &str, key: &str, in_list: bool) -> Place {
        Place {
            field: format!("{}{spelled}", self.field),
            pointer: format!("{}/{}", self.pointer, key.replace('~', "~0").replace('/', "~1")),
            in_list: self.in_list || in_list,
        }
    }
}

fn visit_object<'a>(
    object: &'a Object,
    json: &'a Json,
    place: &Place,
    found: &mut Vec<Holder<'a>>,
) {
    for property in object.properties.iter().filter(|property| property.in_spec) {
        if property.secret || property.reference.is_some() {
            found.push(Holder { property, json, place: place.clone() });
        } else if let (Some(inner), Some(_)) = (json.get(&property.json), property.form.object()) {
            visit_form(
                &property.form,
                inner,
                &place.child(&format!(".{}", property.json), &property.json, false),
                found,
            );
        }
    }
}

fn visit_form<'a>(form: &'a Form, json: &'a Json, place: &Place, found: &mut Vec<Holder<'a>>) {
    match (form, json) {
        (Form::Object(object) | Form::Embedded { object, .. }, Json::Object(_)) => {
            visit_object(object, json, place, found)
        }
        (Form::List(element) | Form::Set(element), Json::Array(items)) => {
            for (i, item) in items.iter().enumerate() {
                visit_form(
                    element,
                    item,
                    &place.child(&format!("[{i}]"), &i.to_string(), true),
                    found,
                );
            }
        }
        (Form::Map(element), Json::Object(entries)) => {
            for (key, entry) in entries {
                visit_form(element, entry, &place.child(&format!("[{key}]"), key, false), found);
            }
        }
        _ => {}
    }
}

/// The Secrets that a spec refers to.
pub fn secret_refs(
    object: &Object,
    json: &Json,
    root: &str,
    own_namespace: Option<&str>,
) -> Result<Vec<SecretRef>, FieldError> {
    let mut references = Vec::new();
    for Holder { property, json, place } in
        visit(object, json, root).into_iter().filter(|held| held.property.secret)
    {
        let name = property.spec_name();
        let given = match (&json[&name], property.secret_form()) {
            (Json::Null, _) => &[],
            (Json::Array(items), SecretForm::Keys) => items.as_slice(),
            (one, _) => std::slice::from_ref(one),
        };
        for json in given {
            references.push(SecretRef::parse(
                json,
                &format!("{}.{name}", place.field),
                own_namespace,
            )?);
        }
    }
    Ok(references)
}

/// Every scalar in the secret fields of a Terraform object: the field's path, the rest of the path, and the text.
pub fn secret_values(block: &jetbridge_value::Block, object: &Value) -> Vec<(Path, Path, String)> {
    fn scalars(value: &Value, at: Path, found: &mut dyn FnMut(Path, String)) {
        value.elements().iter().enumerate().for_each(|(i, item)| scalars(item, at.join(i), found));
        value.entries().for_each(|(key, entry)| scalars(entry, at.join(key), found));
        value.to_text().into_iter().for_each(|text| found(at.clone(), text));
    }
    let mut values = Vec::new();
    block.walk(object, &mut |path, field, value| {
        if field.is_secret() {
            scalars(value, Path::default(), &mut |rest, text| {
                values.push((path.clone(), rest, text))
            });
        }
        !field.is_secret()
    });
    values
}

/// The first of `patterns`, dotted paths without positions, at which a Terraform object has a value.
pub fn first_set(
    block: &jetbridge_value::Block,
    object: &Value,
    patterns: &std::collections::BTreeSet<String>,
) -> Option<Path> {
    let mut found = None;
    block.walk(object, &mut |path, _, value| {
        if found.is_none() && !value.is_zero() {
            found = patterns.iter().find_map(|pattern| path.prefix_matching(pattern));
        }
        found.is_none() && !patterns.is_empty()
    });
    found
}
