//! Stopping a resource that no longer leads to the account in which its object lives.

use jetbridge_model::Kind;
use jetbridge_value::Value;
use serde_json::json;

use crate::{
    address, approval,
    halt::{Halt, Problem},
    record::{Location, Record, Standing},
    resource::Resource,
};

/// Returns the location to record. Another account may hold an object of the same name.
pub fn admit(resource: &Resource, record: &Record, here: Location) -> Result<Location, Halt> {
    let there = &record.location;
    let is_unfinished = Standing::of(record, resource).is_unfinished();
    let is_tied = record.holds_object() || is_unfinished && *there != Location::default();
    let (from, changed) = match (is_tied, &there.account, &here.account) {
        (true, Some(old), Some(new)) if old != new => return Err(moved(there.clone(), here)),
        (true, Some(_), Some(_)) => return Ok(here),
        (true, ..) => match changes(there, &here) {
            changed if changed.is_empty() => {
                return Ok(Location { account: here.account.or(there.account.clone()), ..here });
            }
            changed => (address::site(there), changed),
        },
        (false, ..) => match address::annotated_site(resource) {
            Some(site) if site != address::site(&here) => (site.to_owned(), Vec::new()),
            _ => return Ok(here),
        },
    };
    let approval = address::digest(&json!([from, address::site(&here)]));
    match approval::is_approved(resource, &approval) {
        true => Ok(here),
        false => Err(Problem::MayHaveMoved { changed, approval }.into()),
    }
}

/// Says what differs. A record of the first release has no settings to compare.
fn changes(there: &Location, here: &Location) -> Vec<String> {
    if there.provider_config != here.provider_config {
        return vec![format!("{} became {}", there.provider_config, here.provider_config)];
    }
    let Some((old, new)) = there.settings.as_ref().zip(here.settings.as_ref()) else {
        return Vec::new();
    };
    let names = old.keys().chain(new.keys().filter(|name| !old.contains_key(*name)));
    let changed = names.filter(|name| old.get(*name) != new.get(*name));
    changed.map(|name| format!("the setting {name} of {} changed", here.provider_config)).collect()
}

/// Fails if an output names the account, and the status has another there, as an ARN would.
pub fn match_status(
    kind: &Kind,
    shown: &Value,
    found: &Value,
    account: Option<&str>,
) -> Result<(), Halt> {
    let Some(account) = account else { return Ok(()) };
    for (name, _) in kind.block().fields.iter().filter(|(_, field)| !field.is_argument()) {
        if let Some((old, new)) = shown.get(name).as_str().zip(found.get(name).as_str())
            && new.contains(account)
            && !old.is_empty()
            && !old.contains(account)
        {
            return Err(Problem::Namesake { old: old.to_owned(), new: new.to_owned() }.into());
        }
    }
    Ok(())
}

pub fn moved(there: Location, here: Location) -> Halt {
    Problem::Moved { there: there.into(), here: here.into() }.into()
}
