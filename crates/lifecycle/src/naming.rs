//! What an object is called, and where it is.

use jetbridge_model::{ACCOUNT, EXTERNAL_NAME, Facts, Kind, SETTING};
use jetbridge_value::{Instance, Value};

use crate::{
    record::{Create, Location, Provenance, Record},
    resource::{Resource, annotation},
    status::{OWNED, condition},
};

pub fn cloud_assigns_name(kind: &Kind) -> bool {
    let rule = &kind.rules.external_name;
    rule.argument.is_none() && rule.id.as_ref().is_none_or(|id| id.uses(EXTERNAL_NAME))
}

/// The name of an object whose kind lets the author choose one. It defaults to the resource's.
pub fn chosen_name(kind: &Kind, resource: &Resource) -> Option<String> {
    kind.rules.external_name.argument.as_ref()?;
    Some(resource.external_name().unwrap_or(resource.name()).to_owned())
}

/// The annotation, or else the chosen name.
pub fn external_name(kind: &Kind, resource: &Resource) -> Option<String> {
    resource.external_name().map(str::to_owned).or_else(|| chosen_name(kind, resource))
}

/// Every object gets an external name, since a restored resource finds its record by it.
pub fn name_of(kind: &Kind, resource: &Resource, facts: &Facts, object: &Instance) -> String {
    chosen_name(kind, resource)
        .or_else(|| kind.external_name_of(&object.state, facts))
        .unwrap_or_else(|| resource.name().to_owned())
}

/// Whether the object in the status is someone else's, and so says nothing of the resource's own.
pub fn shows_foreign(resource: &Resource) -> bool {
    let reason = &condition(resource.status(), OWNED)["reason"];
    *reason == Provenance::Stranger.reason() || *reason == Provenance::Taken.reason()
}

/// Missing state proves nothing. These traces say that there was an object.
pub fn once_existed(kind: &Kind, resource: &Resource, record: &Record) -> bool {
    let is_guessed = kind.rules.external_name.unverified && record.create == Create::None;
    let shows_id = resource.status()["atProvider"]["id"].as_str().is_some_and(|id| !id.is_empty());
    resource.annotation(annotation::CREATE_SUCCEEDED).is_some()
        || shows_id && !shows_foreign(resource)
        || resource.external_name().is_some() && (cloud_assigns_name(kind) || is_guessed)
}

pub fn region(kind: &Kind, object: &Value) -> Option<String> {
    let argument = &kind.rules.lifecycle.region.as_ref()?.argument;
    object.get(argument).to_text().filter(|region| !region.is_empty())
}

/// Where a configuration says that the object is.
pub fn location(kind: &Kind, resource: &Resource, facts: &Facts, config: &Value) -> Location {
    let setting = |(name, digest): (&String, &String)| {
        Some((name.strip_prefix(SETTING)?.to_owned(), digest.clone()))
    };
    Location {
        settings: Some(facts.iter().filter_map(setting).collect()),
        provider_config: resource.config_ref().to_string(),
        account: facts.get(ACCOUNT).cloned(),
        region: region(kind, config),
    }
}

/// Where a create would put an object, as the record has it.
pub fn destination(id: &str, Location { region, account, .. }: &Location) -> String {
    serde_json::json!([id, region, account]).to_string()
}
