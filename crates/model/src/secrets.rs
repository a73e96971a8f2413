use std::collections::BTreeMap;

use serde_json::Value as Json;

use crate::FieldError;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SecretName {
    pub namespace: String,
    pub name: String,
}

impl std::fmt::Display for SecretName {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}", self.namespace, self.name)
    }
}

/// A manifest's pointer to a Secret, or to one of its keys.
#[derive(Debug, Clone, PartialEq)]
pub struct SecretRef {
    /// Where the manifest says so.
    pub field: String,
    pub secret: SecretName,
    pub key: Option<String>,
}

impl SecretRef {
    /// A namespaced object's `own_namespace` overrides whatever the reference says.
    pub fn parse(
        json: &Json,
        field: &str,
        own_namespace: Option<&str>,
    ) -> Result<Self, FieldError> {
        let text = |name: &str| json[name].as_str().filter(|text| !text.is_empty());
        let checked = |name: &str, value: Option<&str>| {
            // These become parts of a URL.
            let valid =
                |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-' || c == '.';
            match value {
                Some(value) if value.chars().all(valid) && !value.starts_with('.') => {
                    Ok(value.to_owned())
                }
                Some(_) => Err(FieldError::new(
                    format!("{field}.{name}"),
                    "is not a valid Kubernetes name",
                )),
                None => Err(FieldError::new(format!("{field}.{name}"), "is required")),
            }
        };
        let name = checked("name", text("name"))?;
        let namespace = checked("namespace", own_namespace.or(text("namespace")))?;
        Ok(Self {
            field: field.to_owned(),
            secret: SecretName { namespace, name },
            key: text("key").map(str::to_owned),
        })
    }
}

/// The contents of the Secrets that were found. Has no `Debug`, on purpose.
#[derive(Clone, Default, PartialEq)]
pub struct Secrets(pub BTreeMap<SecretName, BTreeMap<String, Vec<u8>>>);

impl Secrets {
    pub fn whole(&self, reference: &SecretRef) -> Result<&BTreeMap<String, Vec<u8>>, FieldError> {
        self.0.get(&reference.secret).ok_or_else(|| {
            let problem =
                format!("Secret {} does not exist; create it, or name another", reference.secret);
            FieldError::new(&reference.field, problem)
        })
    }

    pub fn bytes(&self, reference: &SecretRef) -> Result<&[u8], FieldError> {
        let SecretRef { field, secret, key } = reference;
        let key =
            key.as_ref().ok_or_else(|| FieldError::new(format!("{field}.key"), "is required"))?;
        let missing = || {
            FieldError::new(
                field,
                format!("Secret {secret} has no key `{key}`; add it, or name another"),
            )
        };
        self.whole(reference)?.get(key).map(Vec::as_slice).ok_or_else(missing)
    }

    pub fn text(&self, reference: &SecretRef) -> Result<&str, FieldError> {
        std::str::from_utf8(self.bytes(reference)?).map_err(|_| {
            let problem = format!(
                "the value in Secret {} is not UTF-8 text; save it as UTF-8",
                reference.secret
            );
            FieldError::new(&reference.field, problem)
        })
    }
}
