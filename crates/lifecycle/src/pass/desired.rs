//! The spec as a Terraform configuration.

use base64::{Engine, prelude::BASE64_STANDARD};
use jetbridge_model::{
    FieldError, SecretRef, Secrets,
    manifest::{self, Reader, Source},
};
use jetbridge_value::Value;
use serde_json::Value as Json;
use sha2::{Digest, Sha512};

use super::{Flow, Pass, Stage, fail};
use crate::Effect;

pub(super) const FOR_PROVIDER: &str = "spec.forProvider";
pub(super) const INIT_PROVIDER: &str = "spec.initProvider";

/// In both, whatever the spec leaves out is null, blocks included.
pub(super) struct Desired {
    /// `forProvider` and the external name.
    pub enforced: Value,
    /// The same, laid over `initProvider`.
    pub initial: Value,
}

impl Pass<'_> {
    pub(super) fn desired(&mut self) -> Flow<Desired> {
        self.stage = Stage::References;
        let spec = self.resolve_references()?;
        self.stage = Stage::Initialize;
        let (enforced, initial) =
            (&spec["forProvider"], &merged(&spec["forProvider"], &spec["initProvider"]));

        // A delete needs no secret inputs: they are in the state, and their Secrets may be gone.
        let secrets =
            if self.resource.is_deleted() { None } else { Some(self.secret_inputs(initial)?) };
        let own_namespace = self.resource.namespace();
        let reader =
            Reader(secrets.as_ref().map_or(Source::SpecWithoutSecrets, |secrets| Source::Spec {
                secrets,
                own_namespace,
            }));
        let read = |json: &Json| {
            reader.object(&self.kind.layout, json, FOR_PROVIDER).map(|config| self.named(config))
        };
        let mut desired = Desired { enforced: read(enforced)?, initial: read(initial)? };

        let is_guarded = own_namespace.is_some() && !self.known.options.trust_namespaces;
        let local = |config: &Value| {
            manifest::first_set(self.kind.block(), config, &self.kind.rules.fields.local_access)
        };
        while is_guarded && let Some(path) = local(&desired.initial) {
            // A delete goes ahead without it.
            if !(self.resource.is_deleted() && desired.initial.replace_at(&path, Value::Null)) {
                return fail(format!(
                    "{}: would read the controller's files or run a program there, which a namespaced resource may not; \
                     remove it, or have the operator pass --trust-namespaces",
                    self.kind.spell(&path)
                ));
            }
        }
        self.hide(&desired.initial);
        Ok(desired)
    }

    fn named(&self, mut config: Value) -> Value {
        let rule = &self.kind.rules.external_name;
        let (Some(argument), Some(name)) = (&rule.argument, self.external_name()) else {
            return config;
        };
        let value = if rule.whole_id_prefix.as_ref().is_some_and(|prefix| name.starts_with(prefix))
        {
            // The name is somewhere inside; observing the object will tell.
            None
        } else if let Some(template) = &rule.argument_value {
            template.render(&self.kind.placeholders(&config, &self.site.facts, Some(&name))).ok()
        } else {
            Some(name)
        };
        let path = self.kind.name_path().unwrap_or_else(|| jetbridge_value::Path::of(argument));
        if value.is_none() && !config.is_wholly_known() {
            config.replace_at(&path, Value::unknown());
            return config;
        }
        let is_number = self
            .kind
            .layout
            .property(argument)
            .is_some_and(|property| property.form == jetbridge_model::Form::Number);
        let number = value
            .as_ref()
            .filter(|_| is_number)
            .and_then(|text| text.parse().ok())
            .map(Value::Number);
        config.replace_at(&path, number.unwrap_or_else(|| value.into()));
        config
    }

    fn secret_inputs(&mut self, spec: &Json) -> Flow<Secrets> {
        let references = manifest::secret_refs(
            &self.kind.layout,
            spec,
            FOR_PROVIDER,
            self.resource.namespace(),
        )?;
        let names: Vec<_> = references.iter().map(|reference| reference.secret.clone()).collect();
        let secrets = self.read_secrets(names.clone())?;
        let is_unset =
            |reference: &SecretRef| !secrets.bytes(reference).is_ok_and(|bytes| !bytes.is_empty());
        match self
            .secret_to_generate(spec, &references)?
            .filter(|(reference, _)| is_unset(reference))
        {
            Some((reference, value)) => {
                self.ask(|| Effect::SeedSecret { reference, value })?;
                self.read_secrets(names)
            }
            None => Ok(secrets),
        }
    }

    /// The value for `autoGeneratePassword` and its like. An object that exists keeps the one it has.
    fn secret_to_generate(
        &self,
        spec: &Json,
        references: &[SecretRef],
    ) -> Flow<Option<(SecretRef, String)>> {
        let rule = self
            .kind
            .rules
            .fields
            .generated
            .as_ref()
            .filter(|rule| spec[&rule.flag] == true && self.policies.writes());
        let Some(rule) = rule else { return Ok(None) };
        let field = self.kind.spell(&jetbridge_value::Path::of(&rule.argument));
        let Some(reference) = references.iter().find(|reference| reference.field == field) else {
            return Err(FieldError::new(
                field,
                format!("is required with {}, to say where the value goes", rule.flag),
            )
            .into());
        };
        let fresh = || {
            BASE64_STANDARD
                .encode(Sha512::digest(self.known.entropy))
                .chars()
                .filter(char::is_ascii_alphanumeric)
                .take(27)
                .collect()
        };
        let value = match &self.record.object {
            Some(object) => Some(object.text(&rule.argument).unwrap_or_else(fresh)),
            None => (!self.once_existed()).then(fresh),
        };
        Ok(value.map(|value| (reference.clone(), value)))
    }
}

/// `forProvider` wins, and lists merge by position.
fn merged(enforced: &Json, initial: &Json) -> Json {
    match (enforced, initial) {
        (Json::Null, _) => initial.clone(),
        (Json::Object(own), Json::Object(other)) => own
            .keys()
            .chain(other.keys())
            .map(|key| (key.clone(), merged(&enforced[key], &initial[key])))
            .collect(),
        (Json::Array(own), Json::Array(_)) => {
            own.iter().enumerate().map(|(i, item)| merged(item, &initial[i])).collect()
        }
        _ => enforced.clone(),
    }
}

/// The configuration for an object that exists: what only `initProvider` sets stays as it is observed.
pub(super) fn settled(enforced: &Value, initial: &Value, observed: &Value) -> Value {
    match (enforced, initial) {
        _ if enforced == initial => initial.clone(),
        (Value::Null, _) => observed.clone(),
        (Value::Map(own), Value::Map(all)) => {
            let entry = |(key, initial): (&String, &Value)| {
                let value = settled(enforced.get(key), initial, observed.get(key));
                (own.contains_key(key) || !value.is_null()).then(|| (key.clone(), value))
            };
            Value::Map(all.iter().filter_map(entry).collect())
        }
        (Value::List(own), Value::List(all)) => {
            let observed = observed.elements().iter().chain(std::iter::repeat(&Value::Null));
            Value::List(
                own.iter()
                    .zip(all)
                    .zip(observed)
                    .map(|((own, all), observed)| settled(own, all, observed))
                    .collect(),
            )
        }
        _ => initial.clone(),
    }
}
