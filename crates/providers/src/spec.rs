//! Parts that every ProviderConfig format has: credential sources, and the schemas that describe them.

use jetbridge_model::{ConfigRequest, FieldError, SecretRef, Secrets, decode_text};
use serde_json::{Value as Json, json};

/// A `{source, secretRef, env, fs}` object at a dotted path under the spec.
pub struct Source<'a> {
    request: &'a ConfigRequest<'a>,
    pub json: &'a Json,
    pub field: String,
}

impl<'a> Source<'a> {
    pub fn at(request: &'a ConfigRequest<'a>, path: &str) -> Self {
        Self {
            request,
            json: path.split('.').fold(request.spec, |json, name| &json[name]),
            field: format!("spec.{path}"),
        }
    }

    pub fn kind(&self) -> &'a str {
        self.json["source"].as_str().unwrap_or("None")
    }

    pub fn secret_ref(&self) -> Result<Option<SecretRef>, FieldError> {
        let parse = || {
            SecretRef::parse(
                &self.json["secretRef"],
                &format!("{}.secretRef", self.field),
                self.request.namespace,
            )
        };
        (self.kind() == "Secret").then(parse).transpose()
    }

    /// Refuses a source that draws on the pod, unless the configuration may do so.
    pub fn require_trust(&self) -> Result<(), FieldError> {
        if self.request.trusted {
            return Ok(());
        }
        let problem = format!(
            "{} would use the controller's own identity or files, which a namespaced ProviderConfig may not; \
             use a Secret or a ClusterProviderConfig, or have the operator pass --trust-namespaces",
            self.kind()
        );
        Err(FieldError::new(format!("{}.source", self.field), problem))
    }

    /// The text that the source holds, however its editor encoded it.
    pub fn text(&self, secrets: &Secrets) -> Result<String, FieldError> {
        let bytes = match self.secret_ref()? {
            Some(reference) => secrets.bytes(&reference)?.to_vec(),
            None => self.require_trust().and_then(|()| self.local_bytes())?,
        };
        decode_text(&bytes).map_err(|problem| self.invalid(&format!("what it names {problem}")))
    }

    fn local_bytes(&self) -> Result<Vec<u8>, FieldError> {
        let (group, name) =
            if self.kind() == "Environment" { ("env", "name") } else { ("fs", "path") };
        let error =
            |problem: String| FieldError::new(format!("{}.{group}.{name}", self.field), problem);
        let given = self.json[group][name].as_str().ok_or_else(|| error("is required".into()))?;
        match group {
            "env" => (self.request.variable)(given)
                .map(String::into_bytes)
                .ok_or_else(|| error(format!("{given} is not set in the controller"))),
            _ => (self.request.file)(given)
                .map_err(|cause| error(format!("cannot read {given}: {cause}"))),
        }
    }

    pub fn invalid(&self, problem: &str) -> FieldError {
        FieldError::new(&self.field, problem)
    }
}

pub fn string() -> Json {
    json!({"type": "string"})
}

pub fn boolean() -> Json {
    json!({"type": "boolean"})
}

pub fn one_of(choices: &[&str]) -> Json {
    json!({"type": "string", "enum": choices})
}

pub fn list(items: Json) -> Json {
    json!({"type": "array", "items": items})
}

pub fn object(required: &[&str], properties: Json) -> Json {
    match required {
        [] => json!({"type": "object", "properties": properties}),
        _ => json!({"type": "object", "properties": properties, "required": required}),
    }
}

/// An object of required strings.
pub fn strings(names: &[&str]) -> Json {
    object(names, names.iter().map(|name| (*name, string())).collect())
}

pub fn source_schema(sources: &[&str]) -> Json {
    let properties = json!({
        "source": one_of(sources),
        "secretRef": strings(&["key", "name", "namespace"]),
        "env": strings(&["name"]),
        "fs": strings(&["path"]),
    });
    object(&["source"], properties)
}

pub fn reconciliation_policy() -> Json {
    let limiter = object(&[], json!({"baseDelay": string(), "maxDelay": string()}));
    object(&[], json!({"exponentialFailureRateLimiter": limiter}))
}
