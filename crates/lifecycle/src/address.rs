//! The annotations by which a resource says which object it stands for, even without its record.
//!
//! Anyone who can edit the resource can forge them. So they lead to rivals and can stop the
//! resource itself, but only a record or a status gives a claim.

use jetbridge_model::{Kind, Template};
use jetbridge_value::Value;
use serde_json::{Value as Json, json};
use sha2::{Digest, Sha256};

use crate::{
    record::{Location, Record, Stored},
    resource::{Resource, annotation},
};

/// The trace of every resource that has had no pass yet.
pub const UNSEEN: &str = "";

/// What tells an object from the others of its kind in one account, unless their parents differ.
#[derive(PartialEq)]
pub struct Identity(Vec<Option<String>>);

impl Identity {
    /// `None` if nothing in the object identifies it.
    fn new(kind: &Kind, text: impl Fn(&str) -> Option<String>) -> Option<Self> {
        let is_open = |name: &str| kind.block().fields.get(name).is_some_and(|one| !one.sensitive);
        let text = |name: &str| text(name).filter(|_| is_open(name));
        let (rule, id) = (&kind.rules.external_name, text("id"));
        // An ID that is not enough for an import is unique only under the object's parents.
        let instead = rule.id.iter().chain(&rule.from_state).filter(|_| id.is_none());
        let templates = rule.import_id.iter().chain(instead);
        let fields = templates.flat_map(Template::placeholders).chain(rule.argument.as_deref());
        let mut parts: Vec<_> = [id.clone()].into_iter().chain(fields.map(&text)).collect();
        parts.iter().any(Option::is_some).then(|| {
            let region = kind.rules.lifecycle.region.as_ref();
            parts.push(region.and_then(|region| text(&region.argument)));
            Self(parts)
        })
    }

    pub fn of_record(kind: &Kind, record: &Record) -> Option<Self> {
        let texts = record.object.stored()?.texts();
        Self::new(kind, |name| texts.get(name).cloned())
    }

    pub fn of_state(kind: &Kind, state: &Value) -> Option<Self> {
        let text = |name: &str| state.get(name).as_str().filter(|text| !text.is_empty());
        Self::new(kind, |name| text(name).map(Into::into))
    }

    pub fn id(&self) -> Option<&str> {
        self.0.first()?.as_deref()
    }

    /// It is the same under every ProviderConfig that is known to lead to the same account.
    pub fn digest(&self, location: &Location) -> String {
        match &location.account {
            Some(account) => digest(&json!([self.0, account])),
            None => digest(&json!([self.0, location.settings])),
        }
    }
}

pub fn digest(parts: &Json) -> String {
    hex::encode(&Sha256::digest(parts.to_string())[..8])
}

/// The digest of the account, or of all that stands in for it.
pub fn site(location: &Location) -> String {
    match &location.account {
        Some(account) => digest(&json!(account)),
        None => digest(&json!([location.provider_config, location.settings])),
    }
}

/// The value of the annotation. An object that is not the resource's own ties it to no account.
pub fn of(kind: &Kind, record: &Record) -> Option<String> {
    record.object.stored().and(record.location.settings.as_ref())?;
    let object = Identity::of_record(kind, record).map(|one| one.digest(&record.location));
    match record.provenance.is_foreign() {
        true => object,
        false => Some(format!("{}.{}", object.unwrap_or_default(), site(&record.location))),
    }
}

pub fn annotated_object(resource: &Resource) -> Option<&str> {
    resource.annotation(annotation::ADDRESS)?.split('.').next()
}

pub fn annotated_site(resource: &Resource) -> Option<&str> {
    Some(resource.annotation(annotation::ADDRESS)?.split_once('.')?.1)
}

/// What others find a resource by when they look for rivals for their object.
pub fn traces(resource: &Resource) -> Vec<&str> {
    if let Some(object) = annotated_object(resource) {
        return Vec::from_iter(Some(object).filter(|object| !object.is_empty()));
    }
    let name = resource.external_name().unwrap_or(resource.name());
    let id = resource.status()["atProvider"]["id"].as_str().filter(|id| *id != name);
    let is_unseen = resource.status()["conditions"].is_null();
    [Some(name), id, is_unseen.then_some(UNSEEN)].into_iter().flatten().collect()
}

/// The secret values that only the cloud or the plugin can have made, and that the object has.
pub fn secret_outputs(kind: &Kind, stored: &Stored) -> Vec<String> {
    let is_secret_output = |name: &String| {
        kind.block().fields.get(name).is_some_and(|field| field.sensitive && !field.is_argument())
    };
    stored.texts().into_keys().filter(is_secret_output).collect()
}
