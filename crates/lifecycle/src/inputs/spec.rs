//! Reading the spec, with its Secrets, as a Terraform configuration.

use base64::{Engine, prelude::BASE64_STANDARD};
use jetbridge_model::{
    Facts, FieldError, Form, Kind, SecretRef, Secrets,
    manifest::{self, Reader, Source},
    timeouts::TIMEOUTS,
};
use jetbridge_value::{Path, Value};
use serde_json::Value as Json;
use sha2::{Digest, Sha512};

use crate::{
    desired::{Desired, FOR_PROVIDER, INIT_PROVIDER},
    halt::{Halt, fail},
    naming,
    pass::Pass,
    policy::Policies,
    record::Record,
    resource::Resource,
    world::World,
    write_only::WriteOnly,
};

const GENERATED_LENGTH: usize = 27;

/// `spec` has its references resolved.
pub async fn read(
    pass: &mut Pass<'_, impl World>,
    record: &Record,
    policies: Policies,
    spec: &Json,
) -> Result<Desired, Halt> {
    let (kind, resource) = (pass.kind(), pass.resource().clone());
    let initial = merged(&spec["forProvider"], &spec["initProvider"]);
    // A delete needs no secret inputs: they are in the state, and their Secrets may be gone.
    let secrets = match resource.is_deleted() {
        true => None,
        false => Some(secret_inputs(pass, record, policies, &initial).await?),
    };
    let own_namespace = resource.namespace();
    let reader = Reader(match &secrets {
        Some(secrets) => Source::Spec { secrets, own_namespace },
        None => Source::SpecWithoutSecrets,
    });
    let timeouts = timeouts(kind, spec)?;
    let configuration = |json: &Json| {
        let config = reader.object(&kind.layout, json, FOR_PROVIDER);
        config.map(|config| kind.with_timeouts(named(kind, &resource, config), &timeouts))
    };
    let (enforced, mut initial) = (configuration(&spec["forProvider"])?, configuration(&initial)?);
    if own_namespace.is_some() && !pass.subject.options.trust_namespaces {
        deny_local_access(kind, &resource, &mut initial)?;
    }
    pass.hide(&initial);
    pass.timeouts = timeouts;

    let mut write_only = WriteOnly::default();
    if WriteOnly::is_set_in(kind, &initial) {
        let key = pass.world.digest_key().await?;
        write_only = WriteOnly::new(kind, &initial, &key, resource.name(), &record.write_only)?;
    }
    Ok(Desired { enforced, initial, write_only })
}

fn timeouts(kind: &Kind, spec: &Json) -> Result<Value, FieldError> {
    if kind.timed_operations().is_empty() {
        return Ok(Value::Null);
    }
    if !spec["initProvider"][TIMEOUTS].is_null() {
        let problem = format!("is not a field of this kind; move it to {FOR_PROVIDER}");
        return Err(FieldError::new(format!("{INIT_PROVIDER}.{TIMEOUTS}"), problem));
    }
    kind.read_timeouts(&spec["forProvider"][TIMEOUTS], &format!("{FOR_PROVIDER}.{TIMEOUTS}"))
}

fn deny_local_access(kind: &Kind, resource: &Resource, config: &mut Value) -> Result<(), Halt> {
    let local_access = &kind.rules.fields.local_access;
    while let Some(path) = manifest::first_set(kind.block(), config, local_access) {
        // A delete goes ahead without the argument.
        if !(resource.is_deleted() && config.replace_at(&path, Value::Null)) {
            return fail(format!(
                "{}: would read the controller's files or run a program there, which a namespaced resource may not; \
                 remove it, or have the operator pass --trust-namespaces",
                kind.spell(&path)
            ));
        }
    }
    Ok(())
}

/// Sets the argument that the external name fills.
fn named(kind: &Kind, resource: &Resource, mut config: Value) -> Value {
    let rule = &kind.rules.external_name;
    let (Some(argument), Some(name)) = (&rule.argument, naming::chosen_name(kind, resource)) else {
        return config;
    };
    let text = if rule.whole_id_prefix.as_ref().is_some_and(|prefix| name.starts_with(prefix)) {
        // The name is somewhere inside, and observing the object will tell.
        None
    } else if let Some(template) = &rule.argument_value {
        template.render(&kind.placeholders(&config, &Facts::new(), Some(&name))).ok()
    } else {
        Some(name)
    };
    let is_number =
        kind.layout.property(argument).is_some_and(|property| property.form == Form::Number);
    let value = match text {
        None if !config.is_wholly_known() => Value::unknown(),
        Some(text) if is_number => text.parse().map_or_else(|_| text.into(), Value::Number),
        text => text.into(),
    };
    config.replace_at(&kind.name_path().unwrap_or_else(|| Path::of(argument)), value);
    config
}

async fn secret_inputs(
    pass: &mut Pass<'_, impl World>,
    record: &Record,
    policies: Policies,
    spec: &Json,
) -> Result<Secrets, Halt> {
    let (kind, resource) = (pass.kind(), pass.resource().clone());
    let references = manifest::secret_refs(&kind.layout, spec, FOR_PROVIDER, resource.namespace())?;
    let names: Vec<_> = references.iter().map(|reference| reference.secret.clone()).collect();
    let secrets = pass.read_secrets(names.clone()).await?;

    let generated = kind.rules.fields.generated.as_ref();
    let Some(rule) = generated.filter(|rule| spec[&rule.flag] == true && policies.writes()) else {
        return Ok(secrets);
    };
    let field = kind.spell(&Path::of(&rule.argument));
    let Some(reference) = references.into_iter().find(|reference| reference.field == field) else {
        let problem = format!("is required with {}, to say where the value goes", rule.flag);
        return Err(FieldError::new(field, problem).into());
    };
    // An object that exists keeps the value that it has.
    let value = match record.object.stored() {
        _ if is_set(&secrets, &reference) => return Ok(secrets),
        None if naming::once_existed(kind, &resource, record) => return Ok(secrets),
        stored => stored.and_then(|stored| stored.texts().remove(&rule.argument)),
    };
    let value = value.unwrap_or_else(|| password(pass.world.random()));
    pass.world.seed_secret(reference, value).await?;
    pass.read_secrets(names).await
}

fn is_set(secrets: &Secrets, reference: &SecretRef) -> bool {
    secrets.bytes(reference).is_ok_and(|bytes| !bytes.is_empty())
}

fn password(random: [u8; 32]) -> String {
    let text = BASE64_STANDARD.encode(Sha512::digest(random));
    text.chars().filter(char::is_ascii_alphanumeric).take(GENERATED_LENGTH).collect()
}

/// `forProvider` wins, and lists merge by position.
fn merged(enforced: &Json, initial: &Json) -> Json {
    match (enforced, initial) {
        (Json::Null, _) => initial.clone(),
        (Json::Object(own), Json::Object(other)) => own
            .keys()
            .chain(other.keys().filter(|key| !own.contains_key(*key)))
            .map(|key| (key.clone(), merged(&enforced[key], &initial[key])))
            .collect(),
        (Json::Array(own), Json::Array(_)) => {
            own.iter().enumerate().map(|(i, item)| merged(item, &initial[i])).collect()
        }
        _ => enforced.clone(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn levels_that_both_parts_share_are_merged_once() {
        let deep = |leaf| (0..90).fold(leaf, |inner, _| json!({"a": inner}));
        let both = merged(&deep(json!({"x": 1})), &deep(json!({"x": 2, "y": 2})));
        assert_eq!(both, deep(json!({"x": 1, "y": 2})));
    }
}
